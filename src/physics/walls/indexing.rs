//! Builds the wall index, and keeps it up with the walls.
//!
//! A wall that breaks or is removed is only marked as stale. A wall that is steered, or has changed its
//! place, is **loose**: it is kept out of the large tree and the map, so that moving it costs little.

use std::hash::BuildHasher;

use bevy::{
    ecs::{
        change_detection::Tick,
        entity_disabling::Disabled,
        system::{SystemChangeTick, SystemParam},
    },
    math::DVec2,
    platform::hash::FixedHasher,
    prelude::*,
};

use super::{
    WallIndex,
    moving::{MovingWall, MovingWalls},
    portals::Portals,
    records::{WallRecord, WallRecords},
    wall_map::WallMap,
};
use crate::physics::{
    Control, Effects, Gate, Hinge, Obstacle, Portal, Rope, Surface, Valid, Wall, WallDefinition,
    WallId, WallMotion, WallParts, WallPartsItem, WallShape, WorldSettings,
    components::{wall_motion::Stride, wall_parts::Divider},
    geometry::{Bounds, Piece, Tree},
    tolerances::SEARCH_MARGIN,
};

/// Roughly the most leaves that cutting up long pieces adds to the tree.
const EXTRA_LEAVES: f64 = 200_000.0;
/// Once this many more walls have come loose than are changing now, all are indexed anew.
const MOST_IDLE: usize = 256;
/// An open world has its border here, in metres, where no body lasts long enough to meet it.
const OUT_OF_REACH: f64 = 1e9;

type Walls<'w, 's> = Query<'w, 's, (&'static WallId, Entity, WallParts), Valid>;

type Indexed = (With<Wall>, With<WallId>, Valid);
type Changes<'w, 's, C> = Query<'w, 's, (Entity, Ref<'static, C>), (Changed<C>, Indexed)>;

/// The components whose changes concern the index. A query for each is much quicker than one for all.
#[derive(SystemParam)]
pub(crate) struct Watched<'w, 's> {
    shapes: Changes<'w, 's, Wall>,
    surfaces: Changes<'w, 's, Surface>,
    motions: Changes<'w, 's, WallMotion>,
    strides: Changes<'w, 's, Stride>,
    controls: Changes<'w, 's, Control>,
    effects: Changes<'w, 's, Effects>,
    dividers: Changes<'w, 's, Divider>,
    gates: Changes<'w, 's, Gate>,
    hinges: Changes<'w, 's, Hinge>,
    now: SystemChangeTick,
}

impl Watched<'_, '_> {
    /// Fills `changed` with the walls that have changed after the tick `since`.
    fn list(&self, since: Tick, changed: &mut Vec<Entity>) {
        changed.clear();
        self.add(&self.shapes, since, changed);
        self.add(&self.surfaces, since, changed);
        self.add(&self.motions, since, changed);
        self.add(&self.strides, since, changed);
        self.add(&self.controls, since, changed);
        self.add(&self.effects, since, changed);
        self.add(&self.dividers, since, changed);
        self.add(&self.gates, since, changed);
        self.add(&self.hinges, since, changed);
        changed.sort_unstable();
        changed.dedup();
    }

    fn add<C: Component>(&self, changes: &Changes<C>, since: Tick, changed: &mut Vec<Entity>) {
        changes.iter().for_each(|(wall, component)| {
            if component.last_changed().is_newer_than(since, self.now.this_run()) {
                changed.push(wall);
            }
        });
    }
}

/// What the index needs to know of a wall, whether or not that is in a world.
#[derive(Clone, Copy)]
pub(crate) struct Collider<'a> {
    shape: &'a WallShape,
    surface: &'a Surface,
    motion: Option<&'a WallMotion>,
    hinge: Option<&'a Hinge>,
    is_steered: bool,
    has_effects: bool,
    is_broken: bool,
}

impl<'a> From<WallPartsItem<'a, '_>> for Collider<'a> {
    fn from(wall: WallPartsItem<'a, '_>) -> Self {
        Self {
            shape: wall.shape(),
            surface: wall.surface,
            motion: wall.motion(),
            hinge: wall.hinge,
            is_steered: wall.control.is_some(),
            has_effects: wall.effects() != default(),
            is_broken: wall.is_broken(),
        }
    }
}

impl<'a> From<&'a WallDefinition> for Collider<'a> {
    fn from(wall: &'a WallDefinition) -> Self {
        Self {
            shape: &wall.shape,
            surface: &wall.surface,
            motion: wall.motion.as_ref(),
            hinge: wall.hinge.as_ref(),
            is_steered: wall.control.is_some(),
            has_effects: wall.effects != default(),
            is_broken: wall.is_broken(),
        }
    }
}

/// Change detection does not see a component go, so this marks its wall as changed.
pub(crate) fn note_removed_component(
    removal: On<Remove, (WallMotion, Control, Effects, Divider, Gate, Hinge)>,
    mut walls: Query<&mut Wall, Allow<Disabled>>,
) {
    walls.get_mut(removal.entity).into_iter().for_each(|mut wall| wall.set_changed());
}

/// Brings the index up to date now, and leaves it [patched](WallIndex::is_patched) if that is quicker.
pub(crate) fn update_walls(world: &mut World) {
    let _ = world.run_system_cached(index_walls);
}

/// Indexes the walls now, for what needs them before the next tick. The index is then the one that
/// a restored snapshot of them would have, so that a replay searches in the same order.
pub(crate) fn refresh_walls(world: &mut World) {
    update_walls(world);
    if let Some(mut index) = world.get_resource_mut::<WallIndex>()
        && index.is_patched()
    {
        *index = default();
        update_walls(world);
    }
}

#[cfg(test)]
thread_local! {
    /// How many times this thread has indexed every wall.
    static BUILDS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

pub(crate) fn index_walls(
    settings: Res<WorldSettings>,
    mut queries: ParamSet<(Watched, Walls, Query<&mut Wall>)>,
    entities: Query<Entity, Indexed>,
    ropes: Query<(Entity, &Rope)>,
    portals: Query<(&WallId, Entity, &Portal), Valid>,
    mut index: ResMut<WallIndex>,
    mut changed: Local<Vec<Entity>>,
) {
    // This system runs in several places, and only the first run to see a change should pay for it.
    queries.p0().list(index.last_changed(), &mut changed);
    let (mut known, mut is_in_known_order) = (index.records.query_order.iter(), true);
    entities.iter().for_each(|wall| is_in_known_order &= known.next() == Some(&wall));
    is_in_known_order &= known.len() == 0;
    let walls = queries.p1();
    let ropes = || ropes.iter().filter(|(_, rope)| rope.is_valid());
    let (rope_checksum, entries) = (checksum(ropes()), &index.records.entries);
    let has_same_walls = is_in_known_order
        || (entries.len() == walls.count() && entries.keys().all(|&wall| walls.contains(wall)));
    let has_portal =
        |(entity, known): &(Entity, Portal)| portals.get(*entity).is_ok_and(|it| it.2 == known);
    let has_same_portals_and_ropes = index.portals.all.len() == portals.count()
        && index.portals.all.iter().all(has_portal)
        && index.ropes == rope_checksum;
    let is_kept = index.is_for(&settings)
        && ((has_same_walls && changed.is_empty())
            || index.patch(&walls, &changed, has_same_walls));
    if !is_kept {
        let in_order = walls.iter().sort::<&WallId>().map(|(_, id, wall)| (id, wall));
        *index = WallIndex::new(&settings, in_order);
    }
    if !(is_kept && has_same_portals_and_ropes) {
        let portals = portals.iter().sort::<&WallId>().map(|(_, entity, &portal)| (entity, portal));
        index.set_portals_and_ropes(portals.collect(), ropes(), &walls);
        index.ropes = rope_checksum;
    }
    if !(is_kept && is_in_known_order) {
        index.bypass_change_detection().records.query_order = entities.iter().collect();
    }
    if !is_kept {
        changed.clone_from(&index.records.query_order);
    }
    for &entity in &changed {
        let derive = |wall: WallPartsItem| (wall.motion().map(|it| it.pose(0.0)), wall.is_broken());
        if let Ok(derived) = queries.p1().get(entity).map(|(.., wall)| derive(wall))
            && let Ok(mut wall) = queries.p2().get_mut(entity)
        {
            let wall = wall.bypass_change_detection();
            (wall.pose, wall.is_broken) = derived;
        }
    }
}

fn checksum<'a>(ropes: impl Iterator<Item = (Entity, &'a Rope)>) -> u64 {
    let hashes = ropes.map(|(body, rope)| {
        let numbers = [rope.anchor.x, rope.anchor.y, rope.length, rope.restitution];
        FixedHasher.hash_one((body, numbers.map(f64::to_bits), rope.is_rod))
    });
    hashes.fold(0, u64::wrapping_add)
}

/// Advances the moving walls. It marks nothing as changed, since the index is already up to date.
pub(crate) fn advance_walls(
    settings: Res<WorldSettings>,
    mut index: ResMut<WallIndex>,
    mut walls: Query<(&mut Wall, &mut WallMotion)>,
) {
    let moving = &mut index.bypass_change_detection().moving;
    moving.advance(settings.tick_seconds(), |wall| Some(*walls.get(wall).ok()?.1));
    for (entity, known) in moving.motions() {
        if let Ok((mut wall, mut motion)) = walls.get_mut(entity) {
            let motion = motion.bypass_change_detection();
            (motion.phase, motion.turned) = (known.phase, known.turned);
            wall.bypass_change_detection().pose = Some(motion.pose(0.0));
        }
    }
}

impl WallRecords {
    /// Notes a wall's features, and returns its surface.
    fn note(&mut self, wall: Collider) -> Surface {
        self.has_effects |= wall.has_effects;
        self.has_controls |= wall.is_steered;
        self.has_one_way |= wall.surface.one_way;
        self.has_layers |= wall.surface.layers != default();
        *wall.surface
    }
}

impl WallIndex {
    pub fn new<'a>(
        settings: &WorldSettings,
        walls: impl Iterator<Item = (Entity, impl Into<Collider<'a>>)>,
    ) -> Self {
        #[cfg(test)]
        BUILDS.set(BUILDS.get() + 1);
        let (size, is_open) = (settings.size, settings.open);
        let edge = if is_open { DVec2::splat(OUT_OF_REACH) } else { size * 0.5 };
        let border = |normal: DVec2| Piece::Border { normal, offset: -normal.abs().dot(edge) };
        let arena = Bounds::around(DVec2::ZERO, size * 0.5);
        let mut index = Self {
            size,
            extent: 2.0 * settings.reach(),
            is_open,
            interior: Bounds::around(DVec2::ZERO, edge).grown(DVec2::splat(-SEARCH_MARGIN)),
            pieces: [DVec2::Y, DVec2::NEG_Y, DVec2::X, DVec2::NEG_X]
                .map(|it| (border(it), 0))
                .into(),
            owners: vec![(Obstacle::Border, Surface::default())],
            is_stale: vec![false; 4],
            ..default()
        };
        let (mut fixed, mut envelopes, mut dynamic) = (Vec::new(), Vec::new(), Vec::new());
        for (entity, wall) in walls {
            let wall = wall.into();
            let (first, owner) = (index.pieces.len(), index.owners.len());
            wall.shape.pieces(|piece| index.pieces.push((piece, owner as u32)));
            index.owners.push((Obstacle::Wall(entity), index.records.note(wall)));
            index.is_stale.resize(index.pieces.len(), wall.is_broken);
            let (pieces, is_steered) = (first..index.pieces.len(), wall.is_steered);
            let is_dynamic = is_steered || wall.motion.is_some();
            let entry = WallRecord { owner, pieces, is_loose: is_steered, is_dynamic, is_steered };
            match index.as_moving(entity, wall, &entry) {
                _ if is_steered => {}
                Some(moving) => envelopes.push(moving.envelope),
                None => fixed.extend(index.numbered(&entry)),
            }
            dynamic.extend(is_dynamic.then(|| (entity, wall, entry.clone())));
            index.records.entries.insert(entity, entry);
            index.records.query_order.push(entity);
        }
        let mut leaves = leaves(&fixed, size);
        index.map = WallMap::new(arena, leaves.iter().map(|(bounds, _)| *bounds).chain(envelopes));
        index.tree = Tree::new(&mut leaves);
        index.portals = Portals::new(Vec::new(), index.pieces.len() as u32);
        index.records.wall_owners = index.owners.len();
        index.arrange_dynamic(dynamic);
        index
    }

    /// Their pieces come last, and are not in the large tree, so they change with no new index.
    fn set_portals_and_ropes<'a>(
        &mut self,
        portals: Vec<(Entity, Portal)>,
        ropes: impl Iterator<Item = (Entity, &'a Rope)>,
        walls: &Walls,
    ) {
        self.pieces.truncate(self.portals.first_piece as usize);
        self.owners.truncate(self.records.wall_owners);
        self.portals = Portals::new(portals, self.portals.first_piece);
        let surface = Surface { restitution: Some(0.0), one_way: true, ..default() };
        for ((_, piece), &(entity, _)) in self.portals.pieces().zip(&self.portals.all) {
            self.pieces.push((piece, self.owners.len() as u32));
            self.owners.push((Obstacle::Portal(entity), surface));
            self.records.has_one_way = true;
        }
        self.rings = ropes.filter_map(|(body, rope)| Some((body, self.add_rope(rope)?))).collect();
        self.rearrange_dynamic(walls);
    }

    /// Whether it differs from a fresh index of the same walls, and so searches in another order.
    pub fn is_patched(&self) -> bool {
        self.records.drift.is_some()
    }

    #[cfg(test)]
    pub fn builds_on_this_thread() -> usize {
        BUILDS.get()
    }

    /// Follows walls and roped bodies to the new entities that they have in `world`.
    pub fn map_entities(&mut self, mapper: &mut impl EntityMapper, world: &World) {
        for (obstacle, _) in &mut self.owners {
            if let Obstacle::Wall(wall) | Obstacle::Portal(wall) = obstacle {
                *wall = mapper.get_mapped(*wall);
            }
        }
        let WallRecords { entries, dynamic, query_order, .. } = &mut self.records;
        *entries = entries.drain().map(|(wall, entry)| (mapper.get_mapped(wall), entry)).collect();
        dynamic.iter_mut().chain(query_order).for_each(|wall| *wall = mapper.get_mapped(*wall));
        self.moving.map_entities(mapper);
        self.portals.all.iter_mut().for_each(|(portal, _)| *portal = mapper.get_mapped(*portal));
        self.rings =
            self.rings.drain().map(|(body, ring)| (mapper.get_mapped(body), ring)).collect();
        self.ropes = checksum(self.rings.keys().filter_map(|&it| Some((it, world.get(it)?))));
    }

    /// Updates the walls that have gone or `changed`. Returns `false` if all must be indexed anew
    /// instead.
    fn patch(&mut self, walls: &Walls, changed: &[Entity], has_same_walls: bool) -> bool {
        let mut is_dynamic_stale = false;
        if !has_same_walls {
            for (_, gone) in self.records.entries.extract_if(|&wall, _| !walls.contains(wall)) {
                self.is_stale[gone.pieces].fill(true);
                is_dynamic_stale |= gone.is_dynamic;
                self.records.drift.get_or_insert(0);
            }
        }
        if self.records.entries.len() != walls.count() {
            return false;
        }
        for (_, entity, wall) in walls.iter_many(changed) {
            let Some(is_dynamic) = self.patch_wall(entity, wall.into()) else { return false };
            is_dynamic_stale |= is_dynamic;
        }
        if is_dynamic_stale {
            self.rearrange_dynamic(walls);
        }
        self.records.drift.is_none_or(|loosened| loosened <= changed.len() + MOST_IDLE)
    }

    /// Updates one wall, and returns whether it is dynamic. Gives `None` if its pieces cannot keep
    /// their numbers.
    fn patch_wall(&mut self, entity: Entity, wall: Collider) -> Option<bool> {
        let surface = self.records.note(wall);
        let entry = self.records.entries.get_mut(&entity)?;
        let (mut next, mut has_moved) = (entry.pieces.start, false);
        wall.shape.pieces(|piece| {
            if next < entry.pieces.end {
                has_moved |= std::mem::replace(&mut self.pieces[next].0, piece) != piece;
            }
            next += 1;
        });
        if next != entry.pieces.end || entry.is_steered != wall.is_steered {
            return None;
        }
        // Breaking is the one change to a moving wall that is sure to leave the map true.
        let has_new_motion = (entry.is_dynamic || wall.motion.is_some()) && !wall.is_broken;
        if (has_moved || has_new_motion) && !entry.is_loose {
            self.records.dynamic.extend((!entry.is_dynamic).then_some(entity));
            (entry.is_loose, entry.is_dynamic) = (true, true);
            *self.records.drift.get_or_insert(0) += 1;
        }
        self.is_stale[entry.pieces.clone()].fill(entry.is_loose || wall.is_broken);
        self.owners[entry.owner].1 = surface;
        Some(entry.is_dynamic)
    }

    fn rearrange_dynamic(&mut self, walls: &Walls) {
        let known = self.records.dynamic.iter().filter_map(|&entity| {
            let wall = walls.get(entity).ok()?.2.into();
            Some((entity, wall, self.records.entries.get(&entity)?.clone()))
        });
        let mut dynamic: Vec<_> = known.collect();
        dynamic.sort_unstable_by_key(|(.., entry)| entry.owner);
        self.arrange_dynamic(dynamic);
    }

    fn arrange_dynamic(&mut self, walls: Vec<(Entity, Collider, WallRecord)>) {
        let (mut moving, mut still, mut unmapped) = (Vec::new(), Vec::new(), Vec::new());
        for (entity, wall, entry) in walls.iter().filter(|(_, wall, _)| !wall.is_broken) {
            match self.as_moving(*entity, *wall, entry) {
                Some(wall) => {
                    unmapped.extend(entry.is_loose.then_some((wall.envelope, 0)));
                    moving.push(wall);
                }
                None => still.extend(self.numbered(entry)),
            }
        }
        still.extend(self.portals.pieces());
        let mut leaves = leaves(&still, self.size);
        unmapped.extend(&leaves);
        (self.loose, self.unmapped) = (Tree::new(&mut leaves), Tree::new(&mut unmapped));
        self.moving = MovingWalls::new(moving);
        self.records.dynamic = walls.into_iter().map(|(entity, ..)| entity).collect();
    }

    fn as_moving(&self, entity: Entity, wall: Collider, entry: &WallRecord) -> Option<MovingWall> {
        let motion = *wall.motion.filter(|_| !entry.pieces.is_empty())?;
        let own = &self.pieces[entry.pieces.clone()];
        Some(MovingWall::new(entity, motion, wall.hinge, entry.pieces.start as u32, own))
    }

    fn numbered(&self, entry: &WallRecord) -> impl Iterator<Item = (u32, Piece)> {
        entry.pieces.clone().map(|piece| (piece as u32, self.pieces[piece].0))
    }
}

/// Bounds for the tree. A long slanted piece gets several, since one would be mostly empty.
fn leaves(pieces: &[(u32, Piece)], arena_size: DVec2) -> Vec<(Bounds, u32)> {
    let slant = |piece: &Piece| piece.bounds().size().min_element();
    let total_slant: f64 = pieces.iter().map(|(_, piece)| slant(piece)).sum();
    let leaf_size = (arena_size.max_element() / 64.0).max(total_slant / EXTRA_LEAVES);
    let mut leaves = Vec::new();
    for (index, piece) in pieces {
        let count = (slant(piece) / leaf_size).ceil().clamp(1.0, 256.0) as u32;
        let point = |step: u32| piece.point(f64::from(step) / f64::from(count));
        let bounds = (0..count).map(|step| Bounds::between(point(step), point(step + 1)));
        leaves.extend(bounds.map(|it| (it.grown(DVec2::splat(SEARCH_MARGIN)), *index)));
    }
    leaves
}
