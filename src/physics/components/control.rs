//! How the player moves a wall, and what they are doing.

use bevy::{math::DVec2, prelude::*};

use super::wall_motion::Stride;

/// How the player moves a [`Wall`](crate::physics::Wall). It strikes bodies with its true speed.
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
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Stride)]
#[non_exhaustive]
pub enum Control {
    /// The wall turns about its pivot while a key is held, and back when the key is let go.
    Flipper {
        /// The key.
        key: Arrow,
        /// How far, in degrees counter-clockwise, from -170 to 170.
        flip: f64,
        /// In degrees per second.
        speed: f64,
    },
    /// The wall's middle goes toward the pointer, as far as the arena allows.
    Follow {
        /// The ways that it can go.
        axis: Axis,
        /// In metres per second.
        speed: f64,
    },
    /// The wall's middle goes along x to a target, and stays there.
    Piston {
        /// The target's x, in metres.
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
