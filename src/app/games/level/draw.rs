//! What a level draws over the world: the aim, the preview, the player's walls, and the last attempt.

use bevy::prelude::*;

use super::game::LevelGame;
use crate::app::{
    language::fixed,
    play::Phase,
    session::Attempt,
    view::{
        camera::{Viewpoint, screen_direction},
        canvas::Canvas,
        forecast::{PathPreview, PreviewLimits},
        palette::{colors, faded},
    },
};
use crate::physics::{Motion, Velocity};
use crate::scene::Body;

/// The length of the aiming arrow, in points.
const ARROW_LENGTH: f32 = 46.0;

pub(super) fn draw(
    game: Res<LevelGame>,
    attempt: Res<Attempt>,
    phase: Res<State<Phase>>,
    view: Res<Viewpoint>,
    path_preview: PathPreview,
    mut canvas: ResMut<Canvas>,
) {
    let lens = &view.lens;
    for ends in game.plan.walls.iter().chain(&game.sketch) {
        let [from, to] = ends.map(|end| lens.screen(end));
        canvas.line(from, to, 4.0, colors().accent);
        if *phase == Phase::Ready {
            canvas.handle(from);
            canvas.handle(to);
        }
    }
    let (level, is_ready) = (&game.level, *phase == Phase::Ready);
    let Some(ball) = attempt.scene.balls.first().filter(|_| is_ready) else { return };
    for step in &game.last_path {
        canvas.line(lens.screen(step[0]), lens.screen(step[1]), 1.5, faded(colors().border, 0.5));
    }
    let mut velocity = ball.motion.velocity;
    if let Some((heading, speed)) = game.plan.heading.zip(level.shot) {
        velocity = Velocity::from_heading(heading, speed).0;
        let (center, radius) =
            (lens.screen(ball.motion.position), lens.points(ball.kind.hitbox.shape().inradius()));
        let forward = screen_direction(velocity);
        canvas.arrow(
            center + forward * (radius + 3.0),
            center + forward * (radius + ARROW_LENGTH),
            3.0,
            colors().accent,
        );
        canvas.label(
            center - forward * (radius + 24.0),
            format!("{}°", fixed(heading, 1)),
            colors().accent,
        );
    }
    if level.shot.is_none() || game.plan.heading.is_some() {
        let reach =
            PreviewLimits { bounces: 12, seconds: level.preview, shows_turns: level.choose_angle };
        let shot = Body { motion: Motion { velocity, ..ball.motion }, ..ball.clone() };
        path_preview.draw_path(&mut canvas, &shot, reach);
    }
}
