//! What a game draws over the world: the aim, the preview, the player's walls, and the last attempt.

use bevy::prelude::*;

use super::{Game, Phase, input::Hand, rally::Rally};
use crate::app::{
    language::fixed,
    view::{
        camera::{Viewpoint, screen_direction},
        canvas::Canvas,
        forecast::{Forecaster, Reach},
        palette::{blend, colors, faded},
        walls,
    },
};
use crate::physics::{Clock, Motion, Velocity, Wall, WorldSettings};
use crate::scene::Body;
use crate::scene::fixture::FixtureId;

/// The length of the aiming arrow, in points.
const AIM: f32 = 46.0;

pub(super) fn draw(
    game: Res<Game>,
    hand: Res<Hand>,
    view: Res<Viewpoint>,
    rally: Option<Res<Rally>>,
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    forecaster: Forecaster,
    all_walls: Query<(&FixtureId, &Wall)>,
    mut canvas: ResMut<Canvas>,
) {
    let lens = &view.lens;
    for ends in game.plan.walls.iter().chain(&hand.sketch) {
        let [from, to] = ends.map(|end| lens.screen(end));
        canvas.line(from, to, 4.0, colors().accent);
        if game.phase == Phase::Planning && rally.is_none() {
            canvas.handle(from);
            canvas.handle(to);
        }
    }
    for &(id, drawn) in rally.iter().flat_map(|rally| &rally.walls) {
        let seconds = rally.as_ref().map_or(1.0, |rally| rally.rules.wall_seconds);
        let life = (1.0 - (clock.seconds(&settings) - drawn) / seconds).clamp(0.0, 1.0) as f32;
        for (_, wall) in all_walls.iter().filter(|(known, _)| **known == id) {
            let color = blend(colors().arena, colors().accent, 0.25 + 0.75 * life);
            walls::stroke(&mut canvas, lens, &wall.shape, 3.5 + 4.0 * life, color);
        }
    }
    let (Some(level), Some(ball)) =
        (game.level().filter(|_| game.phase == Phase::Planning), game.scene.balls.first())
    else {
        return;
    };
    for step in game.last_path.windows(2) {
        canvas.line(lens.screen(step[0]), lens.screen(step[1]), 1.5, faded(colors().border, 0.5));
    }
    let mut velocity = ball.motion.velocity;
    if let Some((heading, speed)) = game.plan.heading.zip(level.shot) {
        velocity = Velocity::from_heading(heading, speed).0;
        let (center, rim) =
            (lens.screen(ball.motion.position), lens.points(ball.kind.hitbox.shape().inradius()));
        let forward = screen_direction(velocity);
        canvas.arrow(
            center + forward * (rim + 3.0),
            center + forward * (rim + AIM),
            3.0,
            colors().accent,
        );
        canvas.label(
            center - forward * (rim + 24.0),
            format!("{}°", fixed(heading, 1)),
            colors().accent,
        );
    }
    if level.shot.is_none() || game.plan.heading.is_some() {
        let reach = Reach { bounces: 12, seconds: level.preview, shows_turns: level.choose_angle };
        let shot = Body { motion: Motion { velocity, ..ball.motion }, ..ball.clone() };
        forecaster.draw_path(&mut canvas, &shot, reach);
    }
}
