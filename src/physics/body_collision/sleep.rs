//! Islands that are known to repeat the same tick, and so are not worked out again.
//!
//! Sleep changes no result. An island falls asleep only after a tick that left it exactly as it was,
//! and is woken before anything about it or near it differs. So sleep need not be saved.

use std::hash::{BuildHasher, Hash, Hasher};

use bevy::{math::DVec2, platform::hash::FixedHasher, prelude::*};

use super::{
    columns::Bodies,
    crowd::BATCH,
    islands::Group,
    link_table::Link,
    swept_body::SweptBody,
    wake_detector::{SleepingIsland, WakeDetector},
};
use crate::physics::{
    BodySettings, Inertia, Threads, WorldSettings,
    geometry::{Bounds, LazyTree, Path, RoundedBox, Tree},
    sensors::Entries,
    storage::columns::settings_in,
    walls::{StepContext, WallIndex},
};

const AWAKE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Sleepers {
    /// An island that has woken stays here, empty, until another takes its place.
    islands: Vec<SleepingIsland>,
    tree: Tree,
    /// The marks are indexed by the body's entity index.
    marks: Vec<Mark>,
    settings: Option<WorldSettings>,
    count: usize,
    /// Islands that are to be woken.
    disturbed: Vec<u32>,
    ticks: u64,
    /// Whether the latest tick began with sleepers, and has woken none.
    is_undisturbed: bool,
}

#[derive(Clone, Copy)]
struct Mark {
    island: u32,
    fingerprint: u64,
}

impl Sleepers {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn start_tick(&mut self) {
        (self.ticks, self.is_undisturbed) = (self.ticks + 1, self.count > 0);
    }

    pub fn is_undisturbed(&self) -> bool {
        self.is_undisturbed
    }

    /// Whether a body has been asleep for the whole of the latest tick.
    #[inline]
    pub fn has_slept(&self, body: Entity) -> bool {
        let island = self
            .marks
            .get(body.index_u32() as usize)
            .and_then(|mark| self.islands.get(mark.island as usize));
        island.is_some_and(|island| island.since < self.ticks)
    }

    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.islands.iter().flat_map(|island| &island.links)
    }

    pub fn wake_detector(&mut self) -> WakeDetector<'_> {
        WakeDetector { islands: &self.islands, tree: &self.tree, disturbed: &mut self.disturbed }
    }

    pub fn disturb_all(&mut self) {
        self.disturbed.extend(0..self.islands.len() as u32);
    }

    pub fn check_settings(&mut self, settings: &WorldSettings) {
        if self.settings.as_ref().is_some_and(|known| known != settings) {
            self.disturb_all();
        }
    }

    pub fn check_walls(&mut self, walls: &WallIndex) {
        for (number, island) in (0..).zip(&self.islands).filter(|(_, it)| !it.bodies.is_empty()) {
            let has_changed = wall_fingerprint(walls, island.bounds) != Some(island.walls);
            self.disturbed.extend(has_changed.then_some(number));
        }
    }

    /// Wakes the islands that are disturbed or have changed, and gives back their `links`. Then it
    /// marks each body that still sleeps as moved, and no other.
    pub fn wake_changed(&mut self, bodies: &mut Bodies, links: &mut Vec<Link>, threads: &Threads) {
        self.wake_disturbed(links);
        if self.mark_sleepers(bodies, threads) == self.count {
            return;
        }
        let mut present = vec![0; self.islands.len()];
        for (table, _, asleep) in bodies.contiguous_iter().into_iter().flatten() {
            for (entity, _) in table.entities.iter().zip(asleep).filter(|(_, asleep)| asleep.0) {
                present[self.marks[entity.index_u32() as usize].island as usize] += 1;
            }
        }
        for (number, (island, count)) in (0..).zip(self.islands.iter().zip(present)) {
            self.disturbed.extend((island.bodies.len() != count).then_some(number));
        }
        self.wake_disturbed(links);
        self.mark_sleepers(bodies, threads);
    }

    /// Marks the bodies that are as they fell asleep, and returns their number.
    fn mark_sleepers(&self, bodies: &mut Bodies, threads: &Threads) -> usize {
        let mut count = 0;
        let usual = WorldSettings::default();
        let settings = self.settings.as_ref().unwrap_or(&usual);
        for (table, ids, mut asleep) in bodies.contiguous_iter_mut().into_iter().flatten() {
            let asleep = asleep.bypass_change_detection();
            if self.count == 0 {
                asleep.fill(default());
                continue;
            }
            let (positions, velocities) = (&*table.positions, &*table.velocities);
            let spins = table.spins.as_deref();
            let is_unchanged = |row: usize, mark: &Mark| {
                let hitbox = &table.hitboxes[row];
                let state = RestingState {
                    id: ids[row].0,
                    position: positions[row].0,
                    applied_acceleration: table.accelerations[row].0,
                    hitbox: hitbox.on(table.layers.map(|own| &own[row])),
                    inverse_mass: table.masses[row].0.recip(),
                    restitution: table.restitutions.map_or(settings.restitution, |own| own[row].0),
                    inertia: Inertia::of(table.inertias.map(|own| &own[row]), hitbox, settings),
                    settings: BodySettings::of(settings_in(table.settings, row), settings),
                };
                mark.island != AWAKE
                    && velocities[row].0 == DVec2::ZERO
                    && spins.is_none_or(|spins| spins[row].rate == 0.0)
                    && mark.fingerprint == state.fingerprint()
            };
            threads.for_each(asleep.chunks_mut(BATCH).enumerate(), |(chunk, asleep)| {
                for (asleep, row) in asleep.iter_mut().zip(chunk * BATCH..) {
                    let mark = self.marks.get(table.entities[row].index_u32() as usize);
                    asleep.0 = mark.is_some_and(|mark| is_unchanged(row, mark));
                }
            });
            count += asleep.iter().filter(|asleep| asleep.0).count();
        }
        count
    }

    fn wake_disturbed(&mut self, links: &mut Vec<Link>) {
        for number in self.disturbed.drain(..) {
            let island = std::mem::take(&mut self.islands[number as usize]);
            island.bodies.iter().for_each(|&index| self.marks[index as usize].island = AWAKE);
            links.extend(island.links);
            self.count -= island.bodies.len();
            self.is_undisturbed = false;
        }
        if self.count == 0 {
            (self.islands, self.tree, self.settings) = default();
        }
    }

    /// Takes over the islands that their tick has left exactly as they were, with their links.
    pub fn put_to_sleep(
        &mut self,
        groups: &mut [Group],
        bodies: &[SweptBody],
        context: &StepContext,
    ) {
        let mut fallen = Vec::new();
        for group in groups.iter_mut().filter(|group| group.is_at_rest && !group.links.is_empty()) {
            let own = group.slots.iter().map(|&slot| &bodies[slot as usize]);
            if own.clone().all(|body| body.was_still)
                && let Some(island) = SleepingIsland::new(own, context)
            {
                let links = std::mem::take(&mut group.links);
                fallen.push((SleepingIsland { links, ..island }, &group.slots[..]));
            }
        }
        if !fallen.is_empty() {
            self.admit(fallen, bodies, context);
        }
    }

    fn admit(
        &mut self,
        fallen: Vec<(SleepingIsland, &[u32])>,
        bodies: &[SweptBody],
        context: &StepContext,
    ) {
        let mut free = 0;
        for (island, slots) in fallen {
            free +=
                self.islands[free..].iter().take_while(|island| !island.bodies.is_empty()).count();
            for body in slots.iter().map(|&slot| &bodies[slot as usize]) {
                let index = body.entity.index_u32() as usize;
                let awake = Mark { island: AWAKE, fingerprint: 0 };
                self.marks.resize(self.marks.len().max(index + 1), awake);
                let fingerprint = RestingState::of(body, context).fingerprint();
                self.marks[index] = Mark { island: free as u32, fingerprint };
            }
            self.count += slots.len();
            self.islands.resize_with(self.islands.len().max(free + 1), default);
            self.islands[free] = SleepingIsland { since: self.ticks, ..island };
        }
        let asleep = self.islands.iter().zip(0..).filter(|(island, _)| !island.bodies.is_empty());
        let mut leaves: Vec<_> = asleep.map(|(island, number)| (island.bounds, number)).collect();
        self.tree = Tree::new(&mut leaves);
        self.settings = Some(context.settings.clone());
    }
}

impl SleepingIsland {
    /// Gives `None` if a moving wall, a zone or a switch needs the island awake in every tick.
    fn new<'a>(
        bodies: impl Iterator<Item = &'a SweptBody> + Clone,
        context: &StepContext,
    ) -> Option<Self> {
        // An awake body's first path is a free fall, so the reach must cover that.
        let reach = |body: &SweptBody| {
            let fall = body.applied_acceleration.length() * context.span * context.span;
            let rounding = 1e-6 * body.path.position.abs().max_element();
            body.reach().grown(DVec2::splat(fall + rounding))
        };
        let bounds = bodies.clone().map(reach).fold(Bounds::EMPTY, Bounds::union);
        let widest = bodies.clone().map(|body| body.hitbox.inradius()).fold(0.0, f64::max);
        let bounds = bounds.grown(DVec2::splat(2.0 * widest));
        let walls = wall_fingerprint(context.walls, bounds)?;
        let mut entries = Entries::default();
        for body in bodies.clone() {
            let place = Path::straight(body.path.position, DVec2::ZERO);
            context.sense(body.entity, body.hitbox, &place, 0.0, 0.0, &mut entries);
        }
        entries.regions.is_empty().then(|| Self {
            bodies: bodies.clone().map(|body| body.entity.index_u32()).collect(),
            links: Vec::new(),
            bounds,
            tree: LazyTree::new(bodies.map(reach)),
            walls,
            since: 0,
        })
    }
}

/// All that decides what a body at rest does.
struct RestingState {
    id: u64,
    position: DVec2,
    applied_acceleration: DVec2,
    hitbox: RoundedBox,
    inverse_mass: f64,
    restitution: f64,
    inertia: f64,
    settings: BodySettings,
}

impl RestingState {
    fn of(body: &SweptBody, context: &StepContext) -> Self {
        let SweptBody {
            id, applied_acceleration, hitbox, inverse_mass, restitution, inertia, ..
        } = *body;
        let (position, settings) = (body.path.position, context.settings_of(body.entity));
        Self {
            id,
            position,
            applied_acceleration,
            hitbox,
            inverse_mass,
            restitution,
            inertia,
            settings,
        }
    }

    #[inline(always)]
    fn fingerprint(self) -> u64 {
        let Self { id, position, hitbox, inertia, .. } = self;
        let mut hasher = FixedHasher.build_hasher();
        hasher.write_u64(
            id.wrapping_add(hitbox.radius.to_bits()) ^ inertia.to_bits().rotate_left(32),
        );
        hitbox.layers.hash(&mut hasher);
        let material = DVec2::new(self.inverse_mass, self.restitution);
        let losses = DVec2::new(self.settings.friction, self.settings.drag);
        for pair in [position, self.applied_acceleration, hitbox.half_size(), material, losses] {
            hasher.write_u128(u128::from(pair.x.to_bits()) << 64 | u128::from(pair.y.to_bits()));
        }
        hasher.finish()
    }
}

/// Hashes the walls in `area`, in their order, and all ropes. Gives `None` if a moving wall can get
/// there, or if a portal is there, whose exit may be anywhere.
fn wall_fingerprint(walls: &WallIndex, area: Bounds) -> Option<u64> {
    if walls.moving.top_speed(area).is_some() || walls.portals.may_be_in(area) {
        return None;
    }
    let mut pieces = Vec::new();
    walls.search(area, |piece, _| pieces.push(piece));
    pieces.sort_unstable();
    pieces.dedup();
    let mut hasher = FixedHasher.build_hasher();
    hasher.write_u64(walls.ropes);
    for piece in pieces {
        format!("{:?}{:?}", walls.piece(piece), walls.owner(piece)).hash(&mut hasher);
    }
    Some(hasher.finish())
}
