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
                let target = goal_of_paddle(wall, axis, pointer, &settings);
                paddle::stride(wall.shape.bounds().center(), target, speed, &settings)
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

/// As near to the pointer as the paddle's axis and the arena let its middle go.
fn goal_of_paddle(wall: &Wall, axis: Axis, pointer: DVec2, settings: &WorldSettings) -> DVec2 {
    let bounds = wall.shape.bounds();
    let room = (0.5 * (settings.size - bounds.size())).max(DVec2::ZERO);
    let free = BVec2::new(axis != Axis::Y, axis != Axis::X);
    DVec2::select(free, pointer.clamp(-room, room), bounds.center())
}

/// Moves the paddles as far as they go in `seconds`, while the rest of the world stands still.
pub(crate) fn move_paddles_alone(
    In(seconds): In<f64>,
    settings: Res<WorldSettings>,
    input: Res<Input>,
    mut walls: Query<(&Control, &mut Wall), Valid>,
) {
    let Some(pointer) = input.pointer else { return };
    for (&control, mut wall) in &mut walls {
        let Control::Follow { axis, speed } = control else { continue };
        let (from, goal) =
            (wall.shape.bounds().center(), goal_of_paddle(&wall, axis, pointer, &settings));
        let speed = speed * seconds * settings.tick_rate;
        let mut stride = Stride(paddle::stride(from, goal, speed, &settings));
        if stride.0.is_some() {
            paddle::finish_stride(&mut wall, &mut stride, &settings);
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
