//! Finding room for a body that overlaps a wall.

use bevy::math::DVec2;

use super::{DraggedWalls, WallIndex};
use crate::physics::{
    CollisionLayers, Rope,
    geometry::{Bounds, Path, Piece, RoundedBox, Separation, direction},
    tolerances::{LEAST_SEARCH_STEP, SKIN, TOLERATED_OVERLAP, TOLERATED_STRAIN},
};

/// Stands for a body's centre, to test whether a wall lies between two places.
const PROBE: RoundedBox = RoundedBox::new(DVec2::ZERO, 1e-6);

/// The number of a piece that is being dragged, and so is not in the index.
const DRAGGED: u32 = u32::MAX;

/// The walls as they stand at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Clearance<'a> {
    walls: &'a WallIndex,
    /// The seconds since the start of the tick. With `None`, moving walls are left out.
    time: Option<f64>,
    /// The dragged walls, and the fraction of their way that they have gone.
    drag: Option<(&'a DraggedWalls, f64)>,
    /// Where and when the body was last clear. With `None`, it may be anywhere in a one-way wall.
    origin: Option<(DVec2, f64)>,
}

impl WallIndex {
    /// The walls as they stand between ticks.
    pub fn now(&self) -> Clearance<'_> {
        self.at(0.0)
    }

    pub fn at(&self, time: f64) -> Clearance<'_> {
        Clearance { walls: self, time: Some(time), drag: None, origin: None }
    }

    pub fn fixed(&self) -> Clearance<'_> {
        Clearance { walls: self, time: None, drag: None, origin: None }
    }
}

impl<'a> Clearance<'a> {
    pub(super) fn during(self, drag: &'a DraggedWalls, share: f64) -> Self {
        Self { drag: Some((drag, share)), ..self }
    }

    /// Makes solid the one-way walls that a body was in front of, at this `position` and `time`.
    pub fn since(self, position: DVec2, time: f64) -> Self {
        Self { origin: Some((position, time)), ..self }
    }

    /// Whether `hitbox` overlaps no wall at `position`.
    pub fn has_room(&self, position: DVec2, hitbox: RoundedBox) -> bool {
        self.overlap(position, hitbox) <= TOLERATED_OVERLAP
    }

    /// How deep `hitbox` is in a wall at `position`, or zero.
    pub fn overlap(&self, position: DVec2, hitbox: RoundedBox) -> f64 {
        self.deepest(position, hitbox).map_or(0.0, |(_, separation)| -separation.gap)
    }

    /// Whether the centre of `hitbox` could go straight from `from` to `to`.
    pub fn in_sight(&self, from: DVec2, to: DVec2, hitbox: RoundedBox) -> bool {
        let path = Path::straight(from, to - from);
        let mut is_clear = true;
        let area = Bounds::between(from, to).grown(PROBE.half_size());
        self.search(area, hitbox, |_, piece| {
            piece.facets(PROBE, &mut |facet| is_clear &= facet.first_hit(&path, 1.0).is_none());
            is_clear
        });
        is_clear
    }

    /// A clear place at or near `position`, on the same side of every wall.
    pub fn nearest_room(&self, position: DVec2, hitbox: RoundedBox) -> Option<DVec2> {
        if self.has_room(position, hitbox) {
            return Some(position);
        }
        let arena = self.walls.extent().grown(DVec2::splat(-2.0 * PROBE.radius));
        let position = position.max(arena.min).min(arena.max);
        // Pushing gives the nearest place, but gets nowhere in a narrow wedge or a tight gap.
        let spiral = search_outward(position, hitbox.inradius(), arena.size().length(), 0);
        self.first_room(position, hitbox, spiral)
    }

    /// Where a body goes when walls press on it: clear of them, or else sideways out from between them.
    pub fn way_out(&self, position: DVec2, hitbox: RoundedBox) -> Option<DVec2> {
        let Some((_, Separation { normal, .. })) = self.deepest(position, hitbox) else {
            return Some(position);
        };
        let reach = self.walls.extent().size().length();
        let first = hitbox.inradius().max(LEAST_SEARCH_STEP);
        let distances = std::iter::successors(Some(first), |distance| Some(distance * 1.3));
        let sideways = (distances.take_while(|&distance| distance < reach))
            .flat_map(|distance| [distance, -distance])
            .map(|distance| position + normal.perp() * distance)
            .filter(|&place| self.in_sight(position, place, hitbox));
        self.first_room(position, hitbox, sideways)
    }

    /// Where a few pushes out of the deepest overlap lead, if that is clear.
    pub fn pushed_clear(&self, mut position: DVec2, hitbox: RoundedBox) -> Option<DVec2> {
        let mut recent = [DVec2::NAN; 4];
        for push in 0..40 {
            let Some((_, Separation { gap, normal })) = self.deepest(position, hitbox) else {
                return Some(position);
            };
            // Pushes that go round in a circle would never end.
            if recent.iter().any(|known| known.abs_diff_eq(position, 1e-3 * SKIN)) {
                break;
            }
            recent[push % recent.len()] = position;
            position -= normal * gap;
        }
        None
    }

    /// The piece that `hitbox` is deepest in, unless that is only by rounding.
    pub(super) fn deepest(&self, position: DVec2, hitbox: RoundedBox) -> Option<(u32, Separation)> {
        let mut deepest: Option<(u32, Separation)> = None;
        self.search(Bounds::around(position, hitbox.half_size()), hitbox, |index, piece| {
            let separation = piece.separation(position, hitbox);
            if separation.gap < deepest.map_or(-SKIN, |(_, known)| known.gap) {
                deepest = Some((index, separation));
            }
            true
        });
        deepest
    }

    /// The distance to the nearest wall that moves or is dragged, from zero up to `most`.
    pub fn gap_to_moving(&self, position: DVec2, hitbox: RoundedBox, most: f64) -> f64 {
        let mut gap = most;
        let area = Bounds::around(position, hitbox.half_size() + most);
        self.search_moving(area, hitbox.layers, |_, piece| {
            gap = gap.min(piece.separation(position, hitbox).gap);
        });
        gap.max(0.0)
    }

    /// Tries `position`, and then the `others`.
    fn first_room(
        &self,
        position: DVec2,
        hitbox: RoundedBox,
        others: impl Iterator<Item = DVec2>,
    ) -> Option<DVec2> {
        std::iter::once(position).chain(others).find_map(|place| {
            self.pushed_clear(place, hitbox).filter(|&clear| self.in_sight(position, clear, hitbox))
        })
    }

    /// Visits the pieces that may be in `area`. The visitor says whether it wants more.
    #[inline]
    fn search(&self, area: Bounds, hitbox: RoundedBox, mut visit: impl FnMut(u32, &Piece) -> bool) {
        self.walls.search(area, |piece, area| {
            let is_solid = self.stands(piece, hitbox.layers) && self.holds(piece, hitbox);
            if is_solid && !visit(piece, self.walls.piece(piece)) {
                *area = Bounds::EMPTY;
            }
        });
        self.search_moving(area, hitbox.layers, |index, piece| {
            if index == DRAGGED || self.holds(index, hitbox) {
                visit(index, piece);
            }
        });
    }

    /// Whether a piece has two sides, or has had the body in front of it. An entrance must also have no
    /// room at its exit.
    #[inline]
    fn holds(&self, piece: u32, hitbox: RoundedBox) -> bool {
        let is_open = |at| {
            let exit = self.walls.portals.get(piece).map(|(_, portal)| portal.exit(at));
            exit.is_some_and(|exit| Self { origin: None, ..*self }.has_room(exit, hitbox))
        };
        let held = |(at, time)| !self.walls.lets_through(piece, time, at, hitbox) && !is_open(at);
        !self.walls.is_one_way(piece) || self.origin.is_some_and(held)
    }

    fn search_moving(
        &self,
        area: Bounds,
        layers: CollisionLayers,
        mut visit: impl FnMut(u32, &Piece),
    ) {
        if let Some(time) = self.time {
            self.walls.moving.search(area, time, 0.0, |piece, _| {
                if self.stands(piece, layers) {
                    visit(piece, &self.walls.piece_at(piece, time));
                }
            });
        }
        if let Some((drag, share)) = self.drag {
            drag.search(area, layers, share, |piece| visit(DRAGGED, piece));
        }
    }

    /// Whether a piece stops a body on these `layers`, and is not being dragged from its indexed place.
    #[inline]
    fn stands(&self, piece: u32, layers: CollisionLayers) -> bool {
        !self.walls.ignores(piece, layers)
            && !self.drag.is_some_and(|(drag, _)| drag.moves(self.walls.owner(piece).0))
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
    let first =
        direction(90.0 + 360.0 * angle) * (0.25 * size).max(LEAST_SEARCH_STEP) * (1.0 + stretch);
    std::iter::successors(Some(first), move |offset| Some(turn.rotate(*offset) * 1.04))
        .take_while(move |offset| offset.length() < reach)
        .map(move |offset| center + offset)
}

impl Rope {
    /// A place near `position` that the rope allows, clear of the walls and on the same side of them.
    pub(crate) fn room(
        &self,
        position: DVec2,
        hitbox: RoundedBox,
        walls: &WallIndex,
    ) -> Option<DVec2> {
        let step = |&place: &DVec2| walls.now().pushed_clear(self.nearest(place), hitbox);
        let mut places = std::iter::successors(Some(position), step).take(200);
        let found = places.find(|&place| self.strain(place) <= TOLERATED_STRAIN);
        found.filter(|&place| place == position || walls.now().in_sight(position, place, hitbox))
    }
}
