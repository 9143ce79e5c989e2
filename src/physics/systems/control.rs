//! Walls that the player moves: flippers, paddles that follow the pointer, and pistons.

use bevy::{math::DVec2, prelude::*};

use super::paddle;
use crate::physics::{
    Axis, Control, Input, Valid, Wall, WallMotion, WorldSettings,
    components::{wall_motion::Stride, wall_parts::PistonHome},
    walls::WallIndex,
};

pub(in crate::physics) fn any_wall_has_one(walls: Res<WallIndex>) -> bool {
    walls.records.has_controls
}

pub(in crate::physics) fn start_moves(
    settings: Res<WorldSettings>,
    input: Res<Input>,
    mut walls: Query<(Entity, &Control, &Wall, &mut Stride, Option<&mut WallMotion>), Valid>,
    mut commands: Commands,
) {
    for (entity, &control, wall, mut stride, own) in &mut walls {
        let motion = match control {
            Control::Flipper { key, flip, speed } => {
                let motion =
                    own.as_deref().copied().unwrap_or(WallMotion::about(wall.shape.center()));
                let goal = if input.holds(key) { flip } else { 0.0 };
                let way = (goal - motion.turned + 180.0).rem_euclid(360.0) - 180.0;
                // An angle that rounding has left over is no reason to move.
                let spin = if way.abs() > 1e-9 { way * settings.tick_rate } else { 0.0 };
                let motion = motion.spinning(spin.max(-speed.abs()).min(speed.abs()));
                match own {
                    Some(mut own) => _ = own.set_if_neq(motion),
                    None => _ = commands.entity(entity).insert(motion),
                }
                continue;
            }
            Control::Follow { axis, speed } => input.pointer.and_then(|pointer| {
                let bounds = wall.shape.bounds();
                let room = (0.5 * (settings.size - bounds.size())).max(DVec2::ZERO);
                let free = BVec2::new(axis != Axis::Y, axis != Axis::X);
                let target = DVec2::select(free, pointer.clamp(-room, room), bounds.center());
                paddle::stride(bounds.center(), target, speed, &settings)
            }),
            Control::Piston { target, speed } => {
                let (middle, edge) = (wall.shape.bounds().center(), 0.5 * settings.size.x);
                paddle::stride(middle, middle.with_x(target.max(-edge).min(edge)), speed, &settings)
            }
        };
        stride.set_if_neq(Stride(motion));
        if own.is_some() {
            commands.entity(entity).remove::<WallMotion>();
        }
    }
}

/// These walls stand still between ticks, which is what a prediction and a saved scene need.
pub(in crate::physics) fn finish_moves(
    settings: Res<WorldSettings>,
    mut walls: Query<(Entity, &Control, &mut Wall, &mut Stride, Option<&mut WallMotion>), Valid>,
    mut commands: Commands,
) {
    for (entity, control, mut wall, mut stride, motion) in &mut walls {
        if let Some(mut motion) = motion.filter(|motion| motion.spin != 0.0) {
            motion.spin = 0.0;
        }
        if stride.0.is_some() {
            if matches!(control, Control::Piston { .. }) {
                commands.entity(entity).insert_if_new(PistonHome(wall.shape.bounds().center().x));
            }
            paddle::finish_stride(&mut wall, &mut stride, &settings);
        }
    }
}
