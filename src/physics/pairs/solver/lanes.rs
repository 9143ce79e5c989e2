//! A block of contacts laid out as columns, for the processor's vector instructions.

use bevy::math::DVec2;

pub(super) const BLOCK: usize = 32;

#[derive(Default)]
pub(super) struct Lanes {
    pub offset: Vectors,
    pub velocity: Vectors,
    pub closing: Vectors,
    pub impulse: Vectors,
    pub shift: Vectors,
    pub radius: [f64; BLOCK],
    pub mass: [f64; BLOCK],
    pub slop: [f64; BLOCK],
    pub threshold: [f64; BLOCK],
    /// Not zero for a contact that must be solved on its own.
    pub is_odd: [u64; BLOCK],
}

#[derive(Default)]
pub(super) struct Vectors {
    x: [f64; BLOCK],
    y: [f64; BLOCK],
}

impl Vectors {
    #[inline]
    pub fn get(&self, lane: usize) -> DVec2 {
        DVec2::new(self.x[lane], self.y[lane])
    }

    #[inline]
    pub fn set(&mut self, lane: usize, value: DVec2) {
        (self.x[lane], self.y[lane]) = (value.x, value.y);
    }
}
