//! An upright rectangle that is cast in a straight line.

use bevy::math::DVec2;

use super::Bounds;
use crate::physics::tolerances::TOUCH;

pub(crate) struct Ray {
    pub origin: DVec2,
    /// A unit vector.
    pub direction: DVec2,
    pub half_size: DVec2,
}

impl Ray {
    /// How far the ray goes until it overlaps `bounds`, or infinity if it never does.
    pub fn distance_to(&self, bounds: &Bounds) -> f64 {
        let Bounds { min, max } = bounds.grown(self.half_size + TOUCH);
        // On an axis that the ray does not move along, these are infinities of the right signs.
        let [a, b] = [min, max].map(|side| (side - self.origin) / self.direction);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        if enters <= leaves { enters } else { f64::INFINITY }
    }
}
