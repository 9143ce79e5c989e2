//! The friction, drag and gravity that a body may have in place of the world's.

use bevy::{math::DVec2, prelude::*};

use crate::physics::WorldSettings;

/// A body's own friction coefficient. Without this component it has the world's.
///
/// It is chosen as K is: a wall's own wins over it, and two bodies take their mean. It does nothing on a
/// wall; see [`Wall::with_friction`](crate::physics::Wall::with_friction).
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct Friction(pub f64);

/// A body's own air drag, per second. Without this component it has [`WorldSettings::drag`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct AirDrag(pub f64);

/// Multiplies the gravity on a body. At 0 it floats, and below that it rises.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct GravityScale(pub f64);

/// What a query must fetch for a body's [`BodySettings`].
pub(crate) type SettingParts<'a> =
    (Option<&'a Friction>, Option<&'a AirDrag>, Option<&'a GravityScale>);

pub(crate) type HasOwnSettings = Or<(With<Friction>, With<AirDrag>, With<GravityScale>)>;

/// The settings that hold for one body: its own, or else the world's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BodySettings {
    pub friction: f64,
    pub drag: f64,
    pub gravity: DVec2,
}

impl BodySettings {
    #[inline]
    pub fn of((friction, drag, scale): SettingParts, world: &WorldSettings) -> Self {
        Self {
            friction: friction.map_or(world.friction, |own| own.0),
            drag: drag.map_or(world.drag, |own| own.0),
            gravity: world.gravity_on(scale),
        }
    }

    #[inline]
    pub fn of_world(world: &WorldSettings) -> Self {
        Self::of((None, None, None), world)
    }
}

impl WorldSettings {
    /// The gravity on a body with this `scale`, if any.
    #[inline]
    pub(crate) fn gravity_on(&self, scale: Option<&GravityScale>) -> DVec2 {
        scale.map_or(self.gravity, |scale| self.gravity * scale.0)
    }
}
