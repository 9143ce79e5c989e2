//! The bounce laws.

use bevy::{math::DVec2, reflect::Reflect};

/// What K multiplies in a bounce off a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Law {
    /// Only the motion across the wall: `v - (1 + K)(v·n) n`.
    #[default]
    Normal,
    /// The whole velocity, as in many Scratch games: `K (v - 2 (v·n) n)`.
    Whole,
}

impl Law {
    pub(crate) const WORDS: [(&str, Self); 2] = [("normal", Self::Normal), ("whole", Self::Whole)];

    /// The velocity after meeting a wall with this unit `normal`.
    ///
    /// Friction takes up to `friction` times the normal impulse from the motion along the wall,
    /// and never reverses it.
    ///
    /// ```
    /// # use rebond::prelude::*;
    /// let falling = DVec2::new(10.0, -10.0);
    /// assert_eq!(Law::Normal.rebound(falling, DVec2::Y, 0.5, 0.0), DVec2::new(10.0, 5.0));
    /// assert_eq!(Law::Whole.rebound(falling, DVec2::Y, 0.5, 0.0), DVec2::new(5.0, 5.0));
    /// ```
    #[inline]
    pub fn rebound(self, velocity: DVec2, normal: DVec2, restitution: f64, friction: f64) -> DVec2 {
        let approach = -velocity.dot(normal);
        let mut along = velocity + normal * approach;
        if self == Self::Whole {
            along *= restitution;
        }
        let grip = friction * (1.0 + restitution) * approach;
        if grip > 0.0 {
            along *= (1.0 - grip / along.length()).max(0.0);
        }
        along + normal * (restitution * approach)
    }
}
