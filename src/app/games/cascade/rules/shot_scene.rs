//! The scene that a shot starts from.

use bevy::{math::DVec2, prelude::*};

use super::{
    board::{ARENA, Board, CANNON, DRAIN_HEIGHT, GRAVITY, Role, SPEED},
    run::{Aim, Run, Stage},
    upgrades::Upgrade,
};
use crate::physics::{
    BodyId, Hitbox, Motion, WorldSettings,
    geometry::{Bounds, direction},
};
use crate::scene::{
    Appearance, Body, BodyKind, Look, Palette, Scene,
    fixture::{Fixture, Role as ZoneRole, Zone},
};

/// The angle between the balls of one shot, in degrees.
const FAN_STEP: f64 = 7.0;

/// The scene's walls are the pegs, in their order. `template` gives its title and its rules.
pub(crate) fn shot_scene(run: &Run, board: &Board, template: &Scene) -> Scene {
    let Aim { restitution, reverse_angle, .. } = run.aim();
    let walls = board.pegs.iter().enumerate().map(|(index, peg)| {
        let mut wall = peg.wall.clone();
        // The net is mended for each shot.
        wall.effects.struck = if peg.role == Role::Fitting { 0 } else { run.struck(index) };
        Fixture::Wall(wall)
    });
    let region = Bounds::between(-0.5 * ARENA, DVec2::new(0.5 * ARENA.x, DRAIN_HEIGHT));
    let drain = Fixture::Zone(Zone { region, role: ZoneRole::Drain, sense: None });
    let mut presentation = template.presentation.clone();
    presentation.palette = [Palette::Night, Palette::Candy][run.board() / 2 % 2];
    let gravity = GRAVITY * DVec2::NEG_Y;
    Scene {
        presentation,
        rules: template.rules.clone(),
        world: WorldSettings {
            size: ARENA,
            gravity,
            restitution,
            reverse_angle,
            max_speed: 14.0,
            body_limit: 1000,
            ..default()
        },
        balls: if matches!(run.stage, Stage::Aiming | Stage::Flying) {
            balls(run)
        } else {
            Vec::new()
        },
        fixtures: walls.chain([drain]).collect(),
        ..default()
    }
}

fn balls(run: &Run) -> Vec<Body> {
    let hitbox = Hitbox::Circle { radius: run.upgrades.ball_radius() };
    let appearance = Appearance { look: Look::Wheel, color: None };
    let ball = |(id, turns): (u64, f64)| Body {
        id: BodyId(id),
        motion: Motion::new(CANNON, SPEED * direction(run.aim().tilt + turns * FAN_STEP - 90.0)),
        kind: BodyKind { appearance, ..BodyKind::plain(hitbox) },
        ..default()
    };
    let count = 1 + run.upgrades.level(Upgrade::Twin) as usize;
    (0..).zip([0.0, 1.0, -1.0, 2.0]).take(count).map(ball).collect()
}
