//! A rectangle that opens gates once enough bodies have come into it.

use bevy::{math::DVec2, prelude::*};

use super::fixture_id::number;
use crate::physics::{Rollback, geometry::Bounds};

/// A rectangle that is set once the centres of so many bodies have been in it. It then releases each
/// [`Gate`](crate::physics::Gate) that names it.
///
/// It needs the [`FlowPlugin`](super::FlowPlugin), and sends [`SwitchSet`].
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[component(on_add = number)]
#[require(Rollback)]
pub struct Switch {
    /// What its gates call it. Of several switches with one name, any releases them.
    pub name: String,
    pub(crate) region: Bounds,
    /// How many bodies set it. A body that comes back does not count again.
    pub needs: usize,
    /// The ids of the bodies that it has counted, in rising order.
    pub(crate) entered: Vec<u64>,
}

impl Switch {
    /// Of this width and height in metres. One body sets it.
    pub fn new(name: impl Into<String>, center: DVec2, size: DVec2) -> Self {
        let region = Bounds::around(center, 0.5 * size.abs());
        Self { name: name.into(), region, needs: 1, entered: Vec::new() }
    }

    /// Set by this many bodies.
    pub fn needing(self, needs: usize) -> Self {
        Self { needs, ..self }
    }

    /// How many bodies it has counted. It stops counting once it is set.
    pub fn count(&self) -> usize {
        self.entered.len()
    }

    /// Whether enough bodies have come.
    pub fn is_set(&self) -> bool {
        self.count() >= self.needs
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.name.len() + size_of_val(&*self.entered)
    }
}

/// A [`Switch`] has been set.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SwitchSet {
    /// The entity with the [`Switch`].
    pub switch: Entity,
    /// The simulated time at which the last body came in, in seconds.
    pub time: f64,
}
