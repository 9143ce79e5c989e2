//! What the wall index holds of a hinged wall, beyond its motion.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::math::DVec2;

use crate::physics::{
    Hinge, WallMotion,
    geometry::{Bounds, Piece, Pose, direction},
};

/// A wall with limits is placed at angles this many degrees apart, to find where it can be.
const ENVELOPE_STEP: f64 = 10.0;

pub(crate) struct HingedWall {
    pub hinge: Hinge,
    /// The distance from the pivot to the tip, which is the furthest point.
    pub reach: f64,
    /// The bits of the angle and the rate that stand in for the motion's. The contact solver changes
    /// them between its stages, and its threads read them within one.
    swing: [AtomicU64; 2],
}

impl Clone for HingedWall {
    fn clone(&self) -> Self {
        let swing = self.swing.each_ref().map(|it| AtomicU64::new(it.load(Relaxed)));
        Self { swing, ..*self }
    }
}

impl HingedWall {
    pub(super) fn new(hinge: Hinge, motion: &WallMotion, pieces: &[(Piece, u32)]) -> Self {
        let furthest = |(piece, _): &(Piece, u32)| match *piece {
            Piece::Arc { center, radius, .. } => center.distance(motion.pivot) + radius,
            _ => {
                piece.point(0.0).distance(motion.pivot).max(piece.point(1.0).distance(motion.pivot))
            }
        };
        let wall = Self {
            hinge,
            reach: pieces.iter().map(furthest).fold(0.0, f64::max),
            swing: Default::default(),
        };
        wall.set_swing(motion.turned, motion.spin);
        wall
    }

    /// Gives the wall this angle at the start of the tick, and this rate.
    pub fn set_swing(&self, turned: f64, spin: f64) {
        self.swing[0].store(turned.to_bits(), Relaxed);
        self.swing[1].store(spin.to_bits(), Relaxed);
    }

    pub(super) fn swung(&self, motion: WallMotion) -> WallMotion {
        let [turned, spin] = self.swing.each_ref().map(|it| f64::from_bits(it.load(Relaxed)));
        WallMotion { turned, spin, ..motion }
    }

    /// Everywhere that a wall with these `pieces` can be.
    pub(super) fn envelope(&self, motion: &WallMotion, pieces: &[(Piece, u32)]) -> Bounds {
        let range =
            self.hinge.range_from(motion.turned).filter(|[least, most]| most - least < 360.0);
        let Some([least, most]) = range else {
            return Bounds::around(motion.pivot, DVec2::splat(self.reach));
        };
        let steps = ((most - least) / ENVELOPE_STEP).ceil().max(1.0);
        let mut bounds = Bounds::EMPTY;
        for step in 0..=steps as u32 {
            let pose = Pose::new(
                motion.pivot,
                least + (most - least) * f64::from(step) / steps,
                DVec2::ZERO,
            );
            bounds =
                pieces.iter().fold(bounds, |all, (piece, _)| all.union(pose.piece(piece).bounds()));
        }
        // The tip's arc bulges this far from its chord.
        bounds.grown(DVec2::splat(self.reach * (1.0 - direction(0.5 * ENVELOPE_STEP).x)))
    }
}
