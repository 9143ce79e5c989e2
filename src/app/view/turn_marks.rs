//! A mark at each bounce of a wheel, which shows the turn beside the reverse angle.

use bevy::{ecs::entity::EntityHashMap, prelude::*, window::RequestRedraw};

use super::{
    camera::screen_direction,
    context::DrawContext,
    labels::Label,
    palette::{colors, faded},
    wheel_overlay::{cone, verdict},
};
use crate::app::{history::Moment, session::SceneLoaded};
use crate::physics::{Bounce, Hitbox, Wheel, systems::wheel_reversal::TurnTest};
use crate::scene::Rules;

const WHEEL_BUDGET: usize = 100;
const MOST_MARKS: usize = 8;
/// How long a mark stays, and how much of that it takes to fade, in seconds.
const LIFE: f32 = 1.4;
const FADE: f32 = 0.3;
/// A slower wheel, in metres per second, is settling, and its hops are not marked.
const LEAST_SPEED: f64 = 0.5;
/// A smaller turn in flight, in degrees, is part of a curve. At a reverse angle near 0°, marking those
/// would crowd out the bounces.
const LEAST_CORNER: f64 = 20.0;
/// A mark's radius is this many of its wheel's, within a range of points.
const REACH: f32 = 3.2;
const ARMS: [f32; 2] = [26.0, 70.0];

#[derive(Resource, Default)]
pub(crate) struct TurnMarks {
    /// Whether the lab is drawing a bounce or a turn in its own way.
    pub are_hidden: bool,
    marks: Vec<TurnMark>,
    /// Each wheel's count of reversals, after the last tick.
    reversals: EntityHashMap<u64>,
}

struct TurnMark {
    test: TurnTest,
    /// The wheel's radius, in metres.
    radius: f64,
    age: f32,
}

impl TurnMarks {
    /// A stream of wheels keeps one mark alive. A turn that would crowd another mark gets none.
    fn add(&mut self, test: TurnTest, hitbox: &Hitbox) {
        let mark = TurnMark { test, radius: hitbox.shape().inradius(), age: 0.0 };
        let distance = |other: &TurnMark| other.test.f1.distance(test.f1) / mark.radius;
        let has_room = self.marks.len() < MOST_MARKS;
        match self.marks.iter_mut().find(|other| distance(other) < 1.5 * f64::from(REACH)) {
            Some(other) if distance(other) < 1.0 => *other = mark,
            None if has_room => self.marks.push(mark),
            _ => {}
        }
    }
}

pub(super) fn observe(
    moment: Res<Moment>,
    rules: Res<Rules>,
    wheels: Query<(Entity, &Wheel, &Hitbox)>,
    mut bounces: MessageReader<Bounce>,
    mut turns: ResMut<TurnMarks>,
) {
    if moment.is_scrubbing || rules.game_style().hides_reversals || wheels.is_empty() {
        turns.reversals.clear();
        return bounces.clear();
    }
    for bounce in bounces.read().take(WHEEL_BUDGET) {
        let Bounce { body, position: f1, velocity_before: v1, velocity_after: v2, .. } = *bounce;
        // A wheel that really spins has no test.
        if let Ok((_, Wheel { last_test: Some(_), .. }, hitbox)) = wheels.get(body)
            && v1.length() > LEAST_SPEED
            && v2 != default()
        {
            turns.add(TurnTest { f1, v1, v2 }, hitbox);
        }
    }
    bounces.clear();
    // A wheel can also reverse in flight, or where it rolls back.
    let known = std::mem::take(&mut turns.reversals);
    for (body, wheel, hitbox) in wheels.iter().take(WHEEL_BUDGET) {
        turns.reversals.insert(body, wheel.reversals);
        let has_reversed = known.get(&body).is_some_and(|&before| before < wheel.reversals);
        let is_corner =
            |test: &TurnTest| test.v1.angle_to(test.v2).abs().to_degrees() > LEAST_CORNER;
        if let Some(test) = wheel.last_reversal.filter(|_| has_reversed).filter(is_corner) {
            turns.add(test, hitbox);
        }
    }
}

/// Marks stay during a pause, where the reverse angle can be tried against them.
pub(super) fn age(
    DrawContext { playback, clock, .. }: DrawContext,
    time: Res<Time>,
    mut loaded: MessageReader<SceneLoaded>,
    mut turns: ResMut<TurnMarks>,
    mut ticks: Local<u64>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    let has_gone_back = std::mem::replace(&mut *ticks, clock.ticks) > clock.ticks;
    if loaded.read().count() > 0 || has_gone_back {
        turns.marks.clear();
    }
    if playback.is_running() && !turns.marks.is_empty() {
        let seconds = time.delta_secs() * playback.speed.min(1.0) as f32;
        turns.marks.iter_mut().for_each(|mark| mark.age += seconds);
        turns.marks.retain(|mark| mark.age < LIFE);
        redraws.write(RequestRedraw);
    }
}

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, .. }: DrawContext,
    turns: Res<TurnMarks>,
) {
    // The wheel test is a larger drawing of the same thing.
    if shown.overlays.wheels || turns.are_hidden {
        return;
    }
    for TurnMark { test, radius, age } in &turns.marks {
        let [before, after] = [test.v1, test.v2].map(screen_direction);
        let (corner, opacity) = (view.lens.screen(test.f1), ((LIFE - age) / FADE).min(1.0));
        let arm = (REACH * view.lens.points(*radius)).clamp(ARMS[0], ARMS[1]);
        cone(&mut canvas, corner, before * arm, settings.reverse_angle, opacity);
        let (words, color) = verdict(test, settings.reverse_angle);
        let (color, ink) = (faded(color, opacity), faded(colors().text, opacity));
        canvas.dashes(corner, corner + before * arm, 1.5, ink);
        canvas.line(corner - before * 0.6 * arm, corner, 2.0, ink);
        // The outline keeps the arrow plain where it lies on a wheel.
        let tip = corner + after * (arm + 8.0);
        canvas.arrow(corner, tip + after * 3.0, 5.0, faded(colors().arena, opacity));
        canvas.arrow(corner, tip, 3.0, color);
        // The words go above, unless the wheel leaves that way.
        let side = if after.y > -0.5 { Vec2::NEG_Y } else { Vec2::Y };
        let place = corner + side * (arm + 4.0 + 0.5 * Label::room_for(&words).y);
        canvas.label(place, words, color);
    }
}
