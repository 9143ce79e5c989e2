//! The border and every wall, cut into pieces and arranged for quick search.

use std::{num::NonZero, ops::Range};

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use super::{moving::MovingWalls, portals::Portals, records::WallRecords, wall_map::WallMap};
use crate::physics::{
    CollisionLayers, Obstacle, Rope, SolverBody, Surface, WorldSettings,
    contact::Ring,
    geometry::{Bounds, Facet, Path, Piece, Ray, RoundedBox, Separation, Tree, entrance_facet},
    tolerances::{EQUAL_NORMAL, ONE_WAY_DEPTH},
};

const BORDERS: u32 = 4;

/// Derived from the [`Wall`](crate::physics::Wall) components and the arena's size.
#[derive(Resource, Clone, Default)]
pub(crate) struct WallIndex {
    /// `size` is the arena's. `extent` covers all the room for bodies, which is more in an open world.
    pub(super) size: DVec2,
    pub(super) extent: DVec2,
    pub(super) is_open: bool,
    /// The area inside the border, less the search margin.
    pub(super) interior: Bounds,
    /// The four borders, then the walls in the order they were added, then the portals' entrances, and
    /// then the ropes' rings. Each has its `owners` index.
    pub(super) pieces: Vec<(Piece, u32)>,
    pub(super) owners: Vec<(Obstacle, Surface)>,
    /// The rings by body, and a checksum of their ropes.
    pub(super) rings: EntityHashMap<Ring>,
    pub ropes: u64,
    /// The tree holds the fixed walls as they stood at the latest full indexing.
    pub(super) tree: Tree,
    /// By piece, whether its leaves in `tree` are out of date.
    pub(super) is_stale: Vec<bool>,
    /// The map covers the walls in `tree`, and everywhere that the moving ones go.
    pub(super) map: WallMap,
    /// This tree holds the loose walls that stand still now, and the entrances.
    pub(super) loose: Tree,
    /// This tree covers everywhere that a loose wall can be in this tick.
    pub(super) unmapped: Tree,
    pub moving: MovingWalls,
    pub portals: Portals,
    pub records: WallRecords,
}

/// A facet of one of the index's pieces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallFacet {
    pub facet: Facet,
    pub piece: u32,
}

impl WallIndex {
    pub fn add_rope(&mut self, rope: &Rope) -> Option<Ring> {
        let ring = Ring(NonZero::new(self.pieces.len() as u32).filter(|_| rope.is_valid())?);
        let (center, radius, owner) = (rope.anchor, rope.length, self.owners.len() as u32);
        let sides = [-1.0, 1.0].into_iter().take(1 + usize::from(rope.is_rod));
        self.pieces.extend(sides.map(|side| (Piece::Ring { center, radius, side }, owner)));
        let restitution = Some(if rope.is_rod { 0.0 } else { rope.restitution });
        let (friction, rolling_resistance) = (Some(0.0), Some(0.0));
        let surface = Surface { restitution, friction, rolling_resistance, ..default() };
        self.owners.push((Obstacle::Rope, surface));
        Some(ring)
    }

    pub fn ring_of(&self, body: Entity) -> Option<Ring> {
        self.rings.get(&body).copied()
    }

    #[inline]
    pub fn ring_pieces(&self, ring: Option<Ring>) -> Range<u32> {
        let Some(first) = ring.map(|ring| ring.0.get()) else { return 0..0 };
        let owner = |piece: u32| self.pieces.get(piece as usize).map(|&(_, owner)| owner);
        first..first + 1 + u32::from(owner(first + 1) == owner(first))
    }

    #[inline]
    pub fn is_ring(&self, piece: u32) -> bool {
        matches!(self.piece(piece), Piece::Ring { .. })
    }

    /// How fast a piece's surface moves along the tangent, where it has this `normal` for a body at
    /// `position`. The tangent is the normal turned counter-clockwise.
    #[inline]
    pub fn belt(&self, piece: u32, time: f64, position: DVec2, normal: DVec2) -> f64 {
        let Some(speed) = self.owner(piece).1.belt else { return 0.0 };
        let way = match self.piece_at(piece, time) {
            Piece::Segment { normal: left, .. } => -left.perp(),
            Piece::Arc { center, .. } => (position - center).normalize_or_zero().perp(),
            Piece::Border { .. } | Piece::Ring { .. } | Piece::Entrance { .. } => DVec2::ZERO,
        };
        speed * normal.perp_dot(way)
    }

    /// The velocity of the surface that a `hitbox` at `position` touches with this `normal`.
    #[inline]
    pub fn surface_velocity(
        &self,
        piece: u32,
        time: f64,
        position: DVec2,
        hitbox: RoundedBox,
        normal: DVec2,
    ) -> DVec2 {
        let wall = self.velocity(piece, time, position + hitbox.contact_offset(normal));
        match self.belt(piece, time, position, normal) {
            0.0 => wall,
            belt => wall + normal.perp() * belt,
        }
    }

    pub fn arena(&self) -> Bounds {
        Bounds::around(DVec2::ZERO, self.size * 0.5)
    }

    /// Everywhere that a body can be between ticks.
    pub fn extent(&self) -> Bounds {
        Bounds::around(DVec2::ZERO, self.extent * 0.5)
    }

    /// An index that is not built has no pieces, not even a border.
    pub fn is_built(&self) -> bool {
        !self.pieces.is_empty()
    }

    pub fn is_for(&self, settings: &WorldSettings) -> bool {
        (self.size, self.is_open) == (settings.size, settings.open)
    }

    pub fn piece(&self, piece: u32) -> &Piece {
        &self.pieces[piece as usize].0
    }

    /// Where a piece is at `time` seconds into the tick.
    #[inline]
    pub fn piece_at(&self, piece: u32, time: f64) -> Piece {
        let drawn = self.piece(piece);
        self.moving.motion(piece).map_or(*drawn, |motion| motion.pose(time).piece(drawn))
    }

    /// The velocity at `time` of the part of a piece that is at `point`.
    #[inline]
    pub fn velocity(&self, piece: u32, time: f64, point: DVec2) -> DVec2 {
        self.moving.motion(piece).map_or(DVec2::ZERO, |motion| motion.velocity(time, point))
    }

    #[inline]
    pub fn separation(
        &self,
        piece: u32,
        time: f64,
        position: DVec2,
        hitbox: RoundedBox,
    ) -> Separation {
        self.piece_at(piece, time).separation(position, hitbox)
    }

    /// The wall that a piece belongs to.
    #[inline]
    pub fn owner(&self, piece: u32) -> &(Obstacle, Surface) {
        &self.owners[self.pieces[piece as usize].1 as usize]
    }

    /// Tests quickly that no wall is in `area`. A result of `false` means only that one may be.
    #[inline(always)]
    pub fn is_open(&self, area: &Bounds) -> bool {
        self.interior.contains(area)
            && self.map.is_free(area)
            && (self.unmapped.is_empty() || self.is_clear_of_loose_walls(area))
    }

    /// The area inside the border, if the border is the only wall. [`Self::is_open`] then tests
    /// nothing else.
    pub fn bare_interior(&self) -> Option<Bounds> {
        (self.map.is_empty() && self.unmapped.is_empty()).then_some(self.interior)
    }

    #[inline(never)]
    fn is_clear_of_loose_walls(&self, area: &Bounds) -> bool {
        !self.unmapped.overlaps(*area)
    }

    /// Whether a piece is on other layers, or of a one-way wall that a body at `position` is behind,
    /// or partway through, at `time`.
    #[inline]
    pub fn lets_through(&self, piece: u32, time: f64, position: DVec2, hitbox: RoundedBox) -> bool {
        self.ignores(piece, hitbox.layers)
            || (self.is_one_way(piece) && self.is_behind_or_within(piece, time, position, hitbox))
    }

    /// Whether a piece's layers let a body through. The border and ropes hold every body.
    #[inline]
    pub fn ignores(&self, piece: u32, layers: CollisionLayers) -> bool {
        (self.records.has_layers || layers != CollisionLayers::DEFAULT)
            && matches!(self.owner(piece), (Obstacle::Wall(_), it) if !it.layers.interacts_with(layers))
    }

    #[inline]
    pub fn is_one_way(&self, piece: u32) -> bool {
        self.records.has_one_way && self.owner(piece).1.one_way
    }

    #[inline(never)]
    fn is_behind_or_within(
        &self,
        piece: u32,
        time: f64,
        position: DVec2,
        hitbox: RoundedBox,
    ) -> bool {
        let (shape, owner) = (self.piece_at(piece, time), self.pieces[piece as usize].1);
        if let Piece::Entrance { ends, normal } = shape {
            return entrance_facet(ends, normal).within(f64::INFINITY, position).is_none();
        }
        let mut is_through =
            shape.front(position).dot(shape.separation(position, hitbox).normal) <= 0.0;
        // Otherwise the next piece's end would stop a body that is within this one.
        self.search_all(None, Bounds::around(position, hitbox.half_size()), time, 0.0, |other| {
            is_through |= self.pieces[other as usize].1 == owner
                && self.separation(other, time, position, hitbox).gap
                    < -ONE_WAY_DEPTH * hitbox.inradius();
        });
        is_through
    }

    /// Visits each fixed piece that may be in `area`, some more than once. The visitor may shrink
    /// the area.
    #[inline]
    pub fn search(&self, mut area: Bounds, mut visit: impl FnMut(u32, &mut Bounds)) {
        let Bounds { min, max } = self.interior;
        let reached =
            [area.min.y < min.y, area.max.y > max.y, area.min.x < min.x, area.max.x > max.x];
        for border in (0..BORDERS).filter(|&border| reached[border as usize]) {
            visit(border, &mut area);
        }
        let tiers = [(!self.map.is_free(&area), &self.tree), (!self.loose.is_empty(), &self.loose)];
        for (is_loose, (_, tree)) in [false, true].into_iter().zip(tiers).filter(|(_, it)| it.0) {
            tree.search(area, |piece, area| {
                if is_loose || !self.is_stale[piece as usize] {
                    visit(piece, area);
                }
            });
        }
    }

    /// As [`Self::search`], and then visits the pieces of a body's own `ring`.
    #[inline]
    pub fn search_with(
        &self,
        ring: Option<Ring>,
        mut area: Bounds,
        mut visit: impl FnMut(u32, &mut Bounds),
    ) {
        self.search(area, &mut visit);
        self.ring_pieces(ring).for_each(|piece| visit(piece, &mut area));
    }

    /// As [`Self::search_with`], and then visits the moving pieces near `area` within `duration` of
    /// `time`.
    #[inline]
    pub fn search_all(
        &self,
        ring: Option<Ring>,
        area: Bounds,
        time: f64,
        duration: f64,
        mut visit: impl FnMut(u32),
    ) {
        self.search_with(ring, area, |piece, _| visit(piece));
        self.moving.search(area, time, duration, |piece, _| visit(piece));
    }

    /// Visits each piece that `ray` may meet within `reach`, as the walls stand between ticks. The
    /// visitor may shorten the reach.
    pub fn cast(&self, ray: &Ray, reach: &mut f64, visit: &mut impl FnMut(u32, &mut f64)) {
        (0..BORDERS).filter(|_| !self.is_open).for_each(|border| visit(border, reach));
        self.tree.cast(ray, reach, &mut |piece, reach| {
            if !self.is_stale[piece as usize] {
                visit(piece, reach);
            }
        });
        self.loose.cast(ray, reach, visit);
        self.moving.cast(ray, reach, visit);
    }

    /// Visits each facet that a body touches, with its normal.
    pub fn touching(
        &self,
        &SolverBody { position, hitbox, ring, .. }: &SolverBody,
        mut visit: impl FnMut(WallFacet, DVec2),
    ) {
        self.search_with(ring, Bounds::around(position, hitbox.half_size()), |piece, _| {
            self.piece(piece).facets(hitbox, &mut |facet| {
                if let Some(normal) = facet.touched_at(position)
                    && !self.lets_through(piece, 0.0, position, hitbox)
                {
                    visit(WallFacet { facet, piece }, normal);
                }
            });
        });
    }

    /// The first facet that a body meets along `path`, and when. Ignores the circle it `rides`.
    pub fn sweep(
        &self,
        path: &Path,
        duration: f64,
        &SolverBody { hitbox, ring, .. }: &SolverBody,
        rides: Option<&Facet>,
    ) -> Option<(f64, WallFacet)> {
        let swept = |time: f64| path.bounds(time).grown(hitbox.half_size());
        let mut first: Option<(f64, WallFacet)> = None;
        self.search_with(ring, swept(duration), |piece, area| {
            self.piece(piece).facets(hitbox, &mut |facet| {
                if rides.is_some_and(|ridden| ridden.shares_circle_with(&facet)) {
                    return;
                }
                let Some(time) = facet.first_hit(path, duration) else { return };
                if self.lets_through(piece, 0.0, path.position_at(time), hitbox) {
                    return;
                }
                let wins = first.is_none_or(|(best_time, best)| {
                    if coincide(&facet, &best.facet, path.position_at(time.min(best_time))) {
                        piece > best.piece
                    } else {
                        (time, piece) < (best_time, best.piece)
                    }
                });
                if wins {
                    first = Some((time, WallFacet { facet, piece }));
                    *area = swept(time);
                }
            });
        });
        first
    }
}

/// Whether a body at `point` meets both facets as one surface.
fn coincide(a: &Facet, b: &Facet, point: DVec2) -> bool {
    let normals = a.touched_at(point).zip(b.touched_at(point));
    normals.is_some_and(|(a, b)| a.abs_diff_eq(b, EQUAL_NORMAL))
}
