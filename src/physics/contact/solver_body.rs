//! A body's working copy, which the contact rules read and change within a tick.

use std::num::NonZero;

use bevy::math::DVec2;

use crate::physics::{
    BodySettings, Motion, Rotor, Work, diagnostics::ledger::kinetic, geometry::RoundedBox,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct SolverBody {
    pub position: DVec2,
    pub velocity: DVec2,
    /// Gravity plus seek.
    pub applied_acceleration: DVec2,
    pub hitbox: RoundedBox,
    /// The body's own K, or else the world's.
    pub restitution: f64,
    pub settings: BodySettings,
    pub rotor: Rotor,
    /// The ring of the body's string or rod.
    pub ring: Option<Ring>,
    /// The work done on each kilogram, while the ledger is open.
    pub work: Option<Work>,
}

/// The number of a rope's first piece in the wall index. A rod has a second piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ring(pub NonZero<u32>);

impl SolverBody {
    #[inline]
    pub fn new(
        motion: Motion,
        applied_acceleration: DVec2,
        hitbox: RoundedBox,
        restitution: f64,
        settings: BodySettings,
    ) -> Self {
        let Motion { position, velocity } = motion;
        Self {
            position,
            velocity,
            applied_acceleration,
            hitbox,
            restitution,
            settings,
            rotor: Rotor::default(),
            ring: None,
            work: None,
        }
    }

    /// The linear and rotational kinetic energy of each kilogram.
    #[inline]
    pub fn kinetic(&self) -> f64 {
        kinetic(self.velocity) + self.rotor.kinetic()
    }

    /// Works out an entry only if the ledger is open.
    #[inline]
    pub fn enter(&mut self, entry: impl FnOnce(&Self) -> Work) {
        if let Some(mut work) = self.work {
            work += entry(self);
            self.work = Some(work);
        }
    }
}
