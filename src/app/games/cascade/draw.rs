//! What Cascade draws over the world: the cannon, the bucket, the shots, and the preview.

use std::f32::consts::PI;

use bevy::{math::DVec2, prelude::*};

use super::game::{Cascade, SHOTS_IN_A_ROW, shot_place};
use super::peg_marks;
use super::rules::{
    board::{ARENA, CANNON, DRAIN_HEIGHT},
    bucket::HALF_WIDTH,
    rehearsal::Flight,
    run::Stage,
    shot::Event,
};
use crate::app::{
    language::tr,
    session::playback::Playback,
    view::{
        camera::{Lens, Viewpoint, screen_direction},
        canvas::Canvas,
        effects::Effects,
        labels::{Label, Placement},
        palette::{blend, colors, faded},
    },
};
use crate::physics::geometry::direction;

const FLASH_SECONDS: f32 = 0.55;
const LONG_FLASH_SECONDS: f32 = 1.4;
/// The least distance between the dots of a preview, in points.
const DOT_SPACING: f32 = 9.0;
const MOST_SHOWN_SHOTS: u32 = 2 * SHOTS_IN_A_ROW;

pub(super) fn draw(
    view: Res<Viewpoint>,
    time: Res<Time<Real>>,
    effects: Res<Effects>,
    playback: Res<Playback>,
    mut cascade: ResMut<Cascade>,
    mut canvas: ResMut<Canvas>,
) {
    let lens = &view.lens;
    peg_marks::draw(&mut canvas, lens, &cascade.shot);
    let x = match cascade.run.stage {
        Stage::Flying => cascade.shot.bucket().after(playback.blend() - 1.0).x(),
        _ => cascade.run.bucket.x(),
    };
    bucket(&mut canvas, lens, x, cascade.shot.is_caught);
    shots(&mut canvas, lens, &cascade);
    cannon(&mut canvas, lens, cascade.run.aim().tilt);
    for (rank, flight) in cascade.preview.1.iter().enumerate() {
        preview(&mut canvas, lens, flight, if rank == 0 { 0.9 } else { 0.4 });
    }
    cascade.flashes.retain_mut(|(event, age)| {
        let life = if let Event::Caught(_) = event { LONG_FLASH_SECONDS } else { FLASH_SECONDS };
        flash(&mut canvas, lens, *event, if effects.is_off { 0.3 } else { *age / life });
        *age += time.delta_secs().min(0.05);
        *age < life
    });
    cascade.close_up.draw(&mut canvas, &view, effects.is_off);
}

/// Draws the shots that are left, and after them the extra one that the score is earning.
fn shots(canvas: &mut Canvas, lens: &Lens, cascade: &Cascade) {
    let (left, radius) = (cascade.shots_left().min(MOST_SHOWN_SHOTS - 1), lens.points(0.14));
    for rank in 0..left {
        canvas.disc(lens.screen(shot_place(rank)), radius, colors().bodies[0]);
    }
    if matches!(cascade.run.stage, Stage::Aiming | Stage::Flying) {
        let share = cascade.run.earnings(&cascade.board, cascade.pending()).share as f32;
        let (center, width) = (lens.screen(shot_place(left)), 0.4 * radius);
        canvas.circle(center, 0.8 * radius, width, colors().control_lit);
        if share > 0.0 {
            let sweep = [PI * (share - 0.5), PI * share];
            canvas.arc(center, 0.8 * radius, sweep, width, colors().bodies[0]);
        }
    }
}

/// The rim is a little above the drain, so that a ball is seen to drop inside.
fn bucket(canvas: &mut Canvas, lens: &Lens, x: f64, is_full: bool) {
    let corner = |across: f64, y: f64| lens.screen(DVec2::new(x + across * HALF_WIDTH, y));
    let [left, right] = [-1.08, 1.08].map(|side| corner(side, DRAIN_HEIGHT + 0.2));
    let [low_left, low_right] = [-0.85, 0.85].map(|side| corner(side, 0.07 - 0.5 * ARENA.y));
    let color = if is_full { colors().cone } else { colors().bodies[0] };
    let (fill, width) = (blend(colors().arena, color, 0.35), lens.points(0.08));
    canvas.glow(left.midpoint(right), lens.size(DVec2::new(HALF_WIDTH, 0.4)), faded(color, 0.25));
    canvas.triangle([left, low_left, low_right], fill);
    canvas.triangle([left, right, low_right], fill);
    // This line hides the seam between the two triangles.
    canvas.line(left, low_right, 2.0, fill);
    for [from, to] in [[left, low_left], [low_left, low_right], [low_right, right]] {
        canvas.line(from, to, width, color);
    }
    let (center, size) = (left.midpoint(low_right).with_x(corner(0.0, 0.0).x), lens.points(0.36));
    let (text, placement) = ("+1".to_owned(), Placement::Fixed);
    let size = size.round().clamp(11.0, 24.0);
    canvas.labels.push(Label { center, text, color: colors().text, placement, size });
}

fn cannon(canvas: &mut Canvas, lens: &Lens, tilt: f64) {
    let (center, way) = (lens.screen(CANNON), screen_direction(direction(tilt - 90.0)));
    let [radius, width] = [0.44, 0.07].map(|metres| lens.points(metres));
    canvas.arc(center, radius, [(-way).to_angle(), 0.72 * PI], width, colors().wall);
    for side in [way.perp(), -way.perp()] {
        let root = center + radius * (0.64 * way + 0.77 * side);
        canvas.line(root, root + 0.85 * radius * way, width, colors().wall);
    }
}

/// A bounce that reverses the wheel has the colour of a reversal, and is filled.
fn preview(canvas: &mut Canvas, lens: &Lens, flight: &Flight, strength: f32) {
    let mut gap = lens.points(0.5);
    for leg in flight.path.windows(2) {
        let [from, to] = [leg[0], leg[1]].map(|place| lens.screen(place));
        while gap < from.distance(to) {
            canvas.disc(from.move_towards(to, gap), 1.8, faded(colors().text, strength));
            gap += DOT_SPACING.max(lens.points(0.1));
        }
        gap -= from.distance(to);
    }
    for &(place, reverses) in &flight.bounces {
        let color = faded(if reverses { colors().reversal } else { colors().text }, strength);
        canvas.circle(lens.screen(place), lens.points(flight.radius), 1.5, color);
        if reverses {
            canvas.disc(lens.screen(place), 0.55 * lens.points(flight.radius), color);
        }
    }
}

/// `age` goes from 0 to 1.
fn flash(canvas: &mut Canvas, lens: &Lens, event: Event, age: f32) {
    let color = faded(colors().warning, 1.0 - age);
    match event {
        Event::Blast(center, radius) => {
            let reach = lens.points(radius) * (1.0 - (1.0 - age).powi(4));
            canvas.glow(
                lens.screen(center),
                Vec2::splat(1.3 * reach),
                faded(color, 0.4 * (1.0 - age)),
            );
            canvas.circle(lens.screen(center), reach, 3.0, color);
        }
        Event::Spark(ends) => {
            let [from, to] = ends.map(|end| lens.screen(end));
            let aside = (to - from).normalize_or_zero().perp() * 7.0;
            let corner = |step: u8| {
                from.lerp(to, f32::from(step) / 6.0)
                    + aside * [0.0, 1.0, -0.7, 0.5, -1.0, 0.7, 0.0][usize::from(step)]
            };
            (0..6).for_each(|step| canvas.line(corner(step), corner(step + 1), 2.5, color));
        }
        Event::Charged(place) => {
            let (center, color) = (lens.screen(place), faded(colors().reversal, 1.0 - age * age));
            canvas.circle(center, lens.points(0.25 + 0.3 * f64::from(age)), 2.5, color);
        }
        Event::Caught(place) => {
            let (center, color) = (lens.screen(place), faded(colors().cone, 1.0 - age.powi(4)));
            canvas.circle(center, lens.points(0.3 + 0.9 * f64::from(age)), 3.0, color);
            let center = center - Vec2::Y * lens.points(0.8 + 0.4 * f64::from(age));
            let (text, placement) = (tr!("cascade-caught"), Placement::Pinned);
            canvas.labels.push(Label { center, text, color, placement, size: 20.0 });
        }
        Event::Scored(..) | Event::Crushed(_) => {}
    }
}
