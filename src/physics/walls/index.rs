//! The border and every wall, cut into pieces and arranged for quick search.

use std::{hash::BuildHasher, num::NonZero, ops::Range};

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemChangeTick},
    math::DVec2,
    platform::hash::FixedHasher,
    prelude::*,
};

use super::{
    moving::{MovingWall, MovingWalls},
    wall_map::WallMap,
};
use crate::physics::{
    Mover, Obstacle, Rope, Surface, Wall, WallId, WorldSettings,
    geometry::{Bounds, Facet, Path, Piece, RoundedBox, SKIN, Separation, Tree},
};

/// Searches reach this much further, so that rounding hides nothing.
const MARGIN: f64 = 100.0 * SKIN;
const BORDERS: u32 = 4;
/// Roughly the most leaves that cutting up long pieces adds to the tree.
const EXTRA_LEAVES: f64 = 200_000.0;

/// Derived from the [`Wall`] components and the arena's size.
#[derive(Resource, Clone, Default)]
pub(crate) struct WallIndex {
    size: DVec2,
    /// The arena, less [`MARGIN`].
    interior: Bounds,
    /// The four borders, then the walls in the order they were added, then the ropes' rings. Each
    /// has its `owners` index.
    pieces: Vec<(Piece, u32)>,
    owners: Vec<(Obstacle, Surface)>,
    /// A checksum of the walls' entities. Disabling one and enabling another changes nothing else.
    roll: u64,
    /// By body, and a checksum of their ropes.
    rings: EntityHashMap<Ring>,
    pub ropes: u64,
    /// Of the fixed walls only.
    tree: Tree,
    /// Of the fixed walls, and of everywhere that the moving ones go.
    map: WallMap,
    pub moving: MovingWalls,
}

/// The first piece of a rope. A rod has one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ring(NonZero<u32>);

/// A facet of one of the index's pieces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallFacet {
    pub facet: Facet,
    pub piece: u32,
}

/// Indexes the walls now, for what needs them before the next tick.
pub(crate) fn refresh_walls(world: &mut World) {
    let _ = world.run_system_cached(index_walls);
}

pub(crate) fn index_walls(
    (settings, now): (Res<WorldSettings>, SystemChangeTick),
    walls: Query<(&WallId, Entity, Ref<Wall>)>,
    ropes: Query<(Entity, &Rope)>,
    mut index: ResMut<WallIndex>,
) {
    // It runs in several places, and only the first to see a change should pay for it.
    let built = index.last_changed();
    let is_newer = |wall: &Ref<Wall>| {
        wall.is_changed() && wall.last_changed().is_newer_than(built, now.this_run())
    };
    let present = (walls.iter())
        .fold(0, |sum: u64, (_, entity, _)| sum.wrapping_add(entity.to_bits().wrapping_pow(2)));
    let ropes = || ropes.iter().filter(|(_, rope)| rope.is_valid());
    let tied = ropes().fold(0, |sum: u64, (body, rope)| {
        let numbers = [rope.anchor.x, rope.anchor.y, rope.length, rope.restitution];
        sum.wrapping_add(FixedHasher.hash_one((body, numbers.map(f64::to_bits), rope.is_rod)))
    });
    let is_stale = index.size != settings.size
        || index.owners.len() != walls.count() + index.rings.len() + 1
        || index.ropes != tied
        || index.roll != present
        || walls.iter().any(|(_, _, wall)| is_newer(&wall));
    if is_stale {
        let in_order = walls.iter().sort::<&WallId>();
        *index =
            WallIndex::new(settings.size, in_order.map(|(_, id, wall)| (id, wall.into_inner())));
        (index.roll, index.ropes) = (present, tied);
        for (body, rope) in ropes() {
            let ring = index.add_rope(rope);
            index.rings.extend(ring.map(|ring| (body, ring)));
        }
    }
}

/// Marks nothing as changed, since that would index every wall anew.
pub(crate) fn advance_walls(
    settings: Res<WorldSettings>,
    mut index: ResMut<WallIndex>,
    mut walls: Query<&mut Wall>,
) {
    let moving = &mut index.bypass_change_detection().moving;
    moving.advance(settings.tick_seconds());
    for (entity, known) in moving.motions() {
        if let Ok(mut wall) = walls.get_mut(entity)
            && let Some(motion) = &mut wall.bypass_change_detection().motion
        {
            (motion.phase, motion.turned) = (known.phase, known.turned);
        }
    }
}

impl WallIndex {
    pub fn new<'a>(size: DVec2, walls: impl Iterator<Item = (Entity, &'a Wall)>) -> Self {
        let border =
            |normal: DVec2| Piece::Border { normal, offset: -0.5 * normal.abs().dot(size) };
        let sides = [DVec2::Y, DVec2::NEG_Y, DVec2::X, DVec2::NEG_X];
        let mut pieces = sides.map(|normal| (border(normal), 0)).to_vec();
        let mut owners = vec![(Obstacle::Border, Surface::default())];
        let (mut fixed, mut moving) = (Vec::new(), Vec::new());
        for (entity, wall) in walls {
            let first = pieces.len();
            wall.shape.pieces(|piece| pieces.push((piece, owners.len() as u32)));
            let own = &pieces[first..];
            match wall.motion.filter(|_| !own.is_empty()) {
                Some(motion) => moving.push(MovingWall::new(entity, motion, first as u32, own)),
                None => fixed.extend((first as u32..).zip(own.iter().map(|&(piece, _)| piece))),
            }
            owners.push((Obstacle::Wall(entity), wall.surface));
        }
        let arena = Bounds::around(DVec2::ZERO, size * 0.5);
        let mut leaves = leaves(&fixed, size);
        let envelopes = moving.iter().map(|wall| wall.envelope);
        Self {
            size,
            interior: arena.grown(DVec2::splat(-MARGIN)),
            pieces,
            owners,
            roll: 0,
            rings: default(),
            ropes: 0,
            map: WallMap::new(arena, leaves.iter().map(|(bounds, _)| *bounds).chain(envelopes)),
            tree: Tree::new(&mut leaves),
            moving: MovingWalls::new(moving),
        }
    }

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
            Piece::Border { .. } | Piece::Ring { .. } => DVec2::ZERO,
        };
        speed * normal.perp_dot(way)
    }

    /// The velocity of the surface that a `hitbox` at `position` touches with this `normal`.
    #[inline]
    pub fn surface_velocity(
        &self,
        piece: u32,
        time: f64,
        (position, hitbox): (DVec2, RoundedBox),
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

    pub fn piece(&self, piece: u32) -> &Piece {
        &self.pieces[piece as usize].0
    }

    /// Where a piece is at `time` seconds into the tick.
    #[inline]
    pub fn piece_at(&self, piece: u32, time: f64) -> Piece {
        let drawn = self.piece(piece);
        self.moving.motion(piece).map_or(*drawn, |motion| motion.pose(time).piece(drawn))
    }

    /// The velocity then of the part of it that is at `point`.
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

    /// A quick test. `false` means only that a wall may be in `area`.
    #[inline(always)]
    pub fn is_open(&self, area: &Bounds) -> bool {
        self.interior.contains(area) && self.map.is_free(area)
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
        if !self.map.is_free(&area) {
            // A piece's leaves are often neighbours in the tree.
            let mut last = u32::MAX;
            self.tree.search(area, |piece, area| {
                if std::mem::replace(&mut last, piece) != piece {
                    visit(piece, area);
                }
            });
        }
    }

    /// The same, and then the pieces of a body's own `ring`.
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

    /// Whether a moving wall may get to `area` in the first `seconds` of the tick.
    pub fn can_be_reached(&self, area: Bounds, seconds: f64) -> bool {
        let around = RoundedBox { core: DVec2::ZERO, radius: 0.5 * area.size().length() };
        let mut is_reached = false;
        self.moving.search(area, 0.0, seconds, |piece, speed| {
            is_reached |= self.separation(piece, 0.0, area.center(), around).gap < speed * seconds;
        });
        is_reached
    }

    /// Visits each facet that a body touches, with its normal.
    pub fn touching(
        &self,
        &Mover { position, hitbox, ring, .. }: &Mover,
        mut visit: impl FnMut(WallFacet, DVec2),
    ) {
        self.search_with(ring, Bounds::around(position, hitbox.half_size()), |piece, _| {
            self.piece(piece).facets(hitbox, &mut |facet| {
                if let Some(normal) = facet.touched_at(position) {
                    visit(WallFacet { facet, piece }, normal);
                }
            });
        });
    }

    /// The first facet that `hitbox` meets along `path`, and when. Ignores the circle it `rides`.
    pub fn sweep(
        &self,
        path: &Path,
        duration: f64,
        (hitbox, ring): (RoundedBox, Option<Ring>),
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
    normals.is_some_and(|(a, b)| a.abs_diff_eq(b, 1e-9))
}

/// Bounds for the tree. A long slanted piece gets several, since one would be mostly empty.
fn leaves(pieces: &[(u32, Piece)], arena_size: DVec2) -> Vec<(Bounds, u32)> {
    let walls = || pieces.iter().map(|(index, piece)| (*index, piece));
    let slant = |piece: &Piece| piece.bounds().size().min_element();
    let total_slant: f64 = walls().map(|(_, piece)| slant(piece)).sum();
    let leaf_size = (arena_size.max_element() / 64.0).max(total_slant / EXTRA_LEAVES);
    let mut leaves = Vec::new();
    for (index, piece) in walls() {
        let count = (slant(piece) / leaf_size).ceil().clamp(1.0, 256.0) as u32;
        let point = |step: u32| piece.point(f64::from(step) / f64::from(count));
        leaves.extend((0..count).map(|step| {
            (Bounds::between(point(step), point(step + 1)).grown(DVec2::splat(MARGIN)), index)
        }));
    }
    leaves
}
