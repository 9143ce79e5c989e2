//! Walls that the player moves: flippers, paddles that follow the pointer, and pistons.

use bevy::{math::DVec2, prelude::*};

use super::paddle;
use crate::physics::{
    Wall, WallMotion, WorldSettings, diagnostics::audit::Valid, walls::WallIndex,
};

/// How the player moves a [`Wall`]. It strikes bodies with its true speed.
///
/// ```
/// use rebond::{Scene, physics::{Axis, Control, Input}, prelude::*};
///
/// let mut simulation = Simulation::new(&Scene::parse("ball = [{ position = [0, 0] }]", "bat")?)?;
/// let bat = Wall::line(DVec2::new(-1.0, -1.0), DVec2::new(-1.0, 1.0));
/// simulation.world_mut().spawn(bat.with_control(Control::Follow { axis: Axis::X, speed: 2.0 }));
/// simulation.world_mut().resource_mut::<Input>().pointer = Some(DVec2::ZERO);
/// simulation.run(30);
/// assert!(simulation.bodies().all(|ball| ball.velocity.abs_diff_eq(DVec2::new(4.0, 0.0), 1e-9)));
/// # Ok::<(), rebond::SceneError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Control {
    /// It turns about its pivot while a key is held, and back when that is let go.
    Flipper {
        /// The key.
        key: Arrow,
        /// How far, in degrees counter-clockwise, from -170 to 170.
        flip: f64,
        /// In degrees per second.
        speed: f64,
    },
    /// Its middle goes toward the pointer, as far as the arena allows.
    Follow {
        /// The ways that it can go.
        axis: Axis,
        /// In metres per second.
        speed: f64,
    },
    /// Its middle goes along x to a place, and stays there.
    Piston {
        /// That place's x, in metres.
        target: f64,
        /// In metres per second.
        speed: f64,
    },
}

impl Control {
    pub(crate) const FLIPPER: Self = Self::Flipper { key: Arrow::Left, flip: 60.0, speed: 720.0 };
    pub(crate) const PADDLE: Self = Self::Follow { axis: Axis::X, speed: 20.0 };
    pub(crate) const PISTON: Self = Self::Piston { target: 0.0, speed: 1.0 };
}

/// A key that works flippers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "their names say it")]
pub enum Arrow {
    Left,
    Right,
    Up,
    Down,
}

impl Arrow {
    pub(crate) const WORDS: [(&str, Self); 4] =
        [("left", Self::Left), ("right", Self::Right), ("up", Self::Up), ("down", Self::Down)];
}

/// The ways that a paddle can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "their names say it")]
pub enum Axis {
    X,
    Y,
    Both,
}

impl Axis {
    pub(crate) const WORDS: [(&str, Self); 3] =
        [("x", Self::X), ("y", Self::Y), ("both", Self::Both)];
}

/// What the player is doing. Each tick reads it, and none changes it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct Input {
    /// In metres. Without it, paddles stay where they are.
    pub pointer: Option<DVec2>,
    /// A bit for each [`Arrow`], from the lowest.
    pub(crate) keys: u8,
}

impl Input {
    /// Whether this key is down.
    pub fn holds(&self, key: Arrow) -> bool {
        self.keys >> key as u8 & 1 == 1
    }

    /// Presses a key, or lets it go.
    pub fn hold(&mut self, key: Arrow, is_down: bool) {
        self.keys = self.keys & !(1 << key as u8) | u8::from(is_down) << key as u8;
    }
}

pub(in crate::physics) fn any_wall_has_one(walls: Res<WallIndex>) -> bool {
    walls.roster.has_controls
}

pub(in crate::physics) fn start_moves(
    settings: Res<WorldSettings>,
    input: Res<Input>,
    mut walls: Query<&mut Wall, Valid>,
) {
    for wall in &mut walls {
        let motion = match wall.control {
            Some(Control::Flipper { key, flip, speed }) => {
                let motion = wall.motion.unwrap_or(WallMotion::about(wall.shape.center()));
                let goal = if input.holds(key) { flip } else { 0.0 };
                let way = (goal - motion.turned + 180.0).rem_euclid(360.0) - 180.0;
                // What rounding leaves of a swing is no reason to move.
                let spin = if way.abs() > 1e-9 { way * settings.tick_rate } else { 0.0 };
                Some(WallMotion { spin: spin.max(-speed.abs()).min(speed.abs()), ..motion })
            }
            Some(Control::Follow { axis, speed }) => input.pointer.and_then(|pointer| {
                let bounds = wall.shape.bounds();
                let room = (0.5 * (settings.size - bounds.size())).max(DVec2::ZERO);
                let free = BVec2::new(axis != Axis::Y, axis != Axis::X);
                let target = DVec2::select(free, pointer.clamp(-room, room), bounds.center());
                paddle::stride(bounds.center(), target, speed, &settings)
            }),
            Some(Control::Piston { target, speed }) => {
                let (middle, edge) = (wall.shape.bounds().center(), 0.5 * settings.size.x);
                paddle::stride(middle, middle.with_x(target.max(-edge).min(edge)), speed, &settings)
            }
            None => continue,
        };
        wall.map_unchanged(|wall| &mut wall.motion).set_if_neq(motion);
    }
}

/// Between ticks they stand still, which is what a prediction and a saved scene need.
pub(in crate::physics) fn finish_moves(
    settings: Res<WorldSettings>,
    mut walls: Query<&mut Wall, Valid>,
) {
    for mut wall in &mut walls {
        match (wall.control, wall.motion) {
            (Some(Control::Flipper { .. }), Some(motion)) if motion.spin != 0.0 => {
                wall.motion = Some(motion.spinning(0.0))
            }
            (Some(Control::Piston { .. }), Some(_)) => {
                wall.home = wall.home.or(Some(wall.shape.bounds().center().x));
                paddle::finish_stride(&mut wall, &settings)
            }
            (Some(Control::Follow { .. }), Some(_)) => paddle::finish_stride(&mut wall, &settings),
            _ => {}
        }
    }
}
