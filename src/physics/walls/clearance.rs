//! Finding room for a body that overlaps a wall.

use bevy::math::DVec2;

use super::WallIndex;
use crate::physics::geometry::{Bounds, Path, RoundedBox, SKIN, Separation, direction};

/// A smaller overlap is left alone, so that a body which rests on a wall keeps its exact place.
pub(crate) const TOLERATED_OVERLAP: f64 = 100.0 * SKIN;

/// Stands for a body's centre, to test whether a wall lies between two places.
const PROBE: RoundedBox = RoundedBox { core: DVec2::ZERO, radius: 1e-6 };

impl WallIndex {
    /// Whether `hitbox` overlaps no wall at `position`.
    pub fn has_room(&self, position: DVec2, hitbox: RoundedBox) -> bool {
        self.overlap(position, hitbox) <= TOLERATED_OVERLAP
    }

    /// How deep `hitbox` is in a wall at `position`, or zero.
    pub fn overlap(&self, position: DVec2, hitbox: RoundedBox) -> f64 {
        -self.deepest(position, hitbox).gap
    }

    /// Whether a point could go straight from `from` to `to`.
    pub fn in_sight(&self, from: DVec2, to: DVec2) -> bool {
        self.sweep(&Path::straight(from, to - from), 1.0, PROBE, None).is_none()
    }

    /// A clear place at or near `position`, on the same side of every wall.
    pub fn nearest_room(&self, position: DVec2, hitbox: RoundedBox) -> Option<DVec2> {
        if self.has_room(position, hitbox) {
            return Some(position);
        }
        let arena = self.arena().grown(DVec2::splat(-2.0 * PROBE.radius));
        let position = position.max(arena.min).min(arena.max);
        let reachable = |place: &DVec2| self.in_sight(position, *place);
        // Pushing gives the nearest place, but gets nowhere in a narrow wedge or a tight gap.
        self.pushed_clear(position, hitbox).filter(reachable).or_else(|| {
            search_outward(position, hitbox.inradius(), arena.size().length(), 0)
                .find_map(|place| self.pushed_clear(place, hitbox).filter(reachable))
        })
    }

    /// Where a few pushes out of the deepest overlap lead, if that is clear.
    pub fn pushed_clear(&self, mut position: DVec2, hitbox: RoundedBox) -> Option<DVec2> {
        for _ in 0..40 {
            let Separation { gap, normal } = self.deepest(position, hitbox);
            if -gap <= SKIN {
                return Some(position);
            }
            position -= normal * gap;
        }
        None
    }

    fn deepest(&self, position: DVec2, hitbox: RoundedBox) -> Separation {
        let mut deepest = Separation { gap: 0.0, normal: DVec2::ZERO };
        self.search(Bounds::around(position, hitbox.half_size()), |piece, _| {
            let separation = self.piece(piece).separation(position, hitbox);
            if separation.gap < deepest.gap {
                deepest = separation;
            }
        });
        deepest
    }
}

/// Places on a spiral round `center`, from a fraction of `size` away out to `reach`. Each
/// `variant` gives other places.
pub(crate) fn search_outward(
    center: DVec2,
    size: f64,
    reach: f64,
    variant: usize,
) -> impl Iterator<Item = DVec2> {
    // The golden angle spreads successive places evenly. Starting upward favours the open side.
    let turn = direction(137.507_764);
    let [angle, stretch] =
        [0.754_877_666, 0.569_840_291].map(|step| (variant as f64 * step).fract());
    let first = direction(90.0 + 360.0 * angle) * (0.25 * size).max(1e-4) * (1.0 + stretch);
    std::iter::successors(Some(first), move |offset| Some(turn.rotate(*offset) * 1.04))
        .take_while(move |offset| offset.length() < reach)
        .map(move |offset| center + offset)
}
