//! The marker that sets an entity with a bad value aside.

use bevy::prelude::*;

/// Marks a body, a wall, a portal or a sensor that has a value out of range: one that is not finite, a size or
/// a mass that is not above zero, or a negative K or friction.
///
/// One warning in the log names it. It stands still and meets nothing, until the value is mended.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Faulty;

pub(crate) type Valid = Without<Faulty>;
