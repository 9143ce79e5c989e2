//! Collision layers: which bodies, walls and sensors take notice of each other.

use std::ops::{BitOr, Not};

use bevy::prelude::*;

/// A set of the 32 layers, with a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LayerMask(pub u32);

impl LayerMask {
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Layer 0, which everything is on unless it says otherwise.
    pub const DEFAULT: Self = Self(1);

    /// The one layer with this number, from 0 to 31. A higher number gives none.
    pub const fn layer(number: u32) -> Self {
        if number < u32::BITS { Self(1 << number) } else { Self::NONE }
    }

    /// Whether the two have a layer in common.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for LayerMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for LayerMask {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The layers of a body, a [`Sensor`](crate::physics::Sensor) or a wall. On a wall it takes the place of
/// those from [`Wall::with_layers`](crate::physics::Wall::with_layers), until it is removed.
///
/// Two things meet only if each is on a layer that the other collides with. The border and a body's
/// own rope always hold it. Bodies meet each other only with
/// [`WorldSettings::ball_collisions`](crate::physics::WorldSettings::ball_collisions).
///
/// ```
/// use rebond::prelude::*;
///
/// const BULLETS: LayerMask = LayerMask::layer(1);
/// let bullet = CollisionLayers::new(BULLETS, !BULLETS);
/// assert!(bullet.interacts_with(CollisionLayers::default()) && !bullet.interacts_with(bullet));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct CollisionLayers {
    /// The layers that it is on.
    pub memberships: LayerMask,
    /// The layers that it collides with.
    pub filters: LayerMask,
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl CollisionLayers {
    /// On layer 0, and colliding with every layer.
    pub const DEFAULT: Self = Self::new(LayerMask::DEFAULT, LayerMask::ALL);
    /// On no layer, and colliding with none.
    pub const NONE: Self = Self::new(LayerMask::NONE, LayerMask::NONE);

    /// On the layers of `memberships`, and colliding with those of `filters`.
    pub const fn new(memberships: LayerMask, filters: LayerMask) -> Self {
        Self { memberships, filters }
    }

    /// Whether the two meet.
    #[inline]
    pub const fn interacts_with(self, other: Self) -> bool {
        self.memberships.intersects(other.filters) & other.memberships.intersects(self.filters)
    }
}
