//! The target that bodies are steered toward.

use bevy::{math::DVec2, prelude::*};

use crate::physics::WorldSettings;

/// An acceleration of constant strength toward a target. Without this resource there is none.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct Seek {
    /// In metres.
    pub target: DVec2,
    /// In metres per second squared, at any distance.
    pub strength: f64,
}

impl Default for Seek {
    fn default() -> Self {
        Self { target: DVec2::ZERO, strength: 2.5 }
    }
}

impl Seek {
    /// Toward `target`, in metres, by `strength` metres per second squared.
    pub fn new(target: DVec2, strength: f64) -> Self {
        Self { target, strength }
    }

    /// A seek that is strong enough to lift bodies against this world's gravity, and its cloth.
    pub(crate) fn noticeable_in(settings: &WorldSettings) -> Self {
        let seek = Self::default();
        Self {
            strength: seek
                .strength
                .max((1.5 * (settings.gravity.length() + settings.cloth_deceleration())).round()),
            ..seek
        }
    }
}
