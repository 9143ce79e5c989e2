//! The narrow phase: finds which bodies are near enough to matter in a step, and when they meet.

use bevy::math::DVec2;

use super::{
    Environment, Island, IslandBody, Pair,
    body::both,
    contact::{Contact, ContactShape, WallContact, is_seam, separation},
    wall_contacts::is_near_walls,
};
use crate::physics::{
    contact::{Impulse, mean_restitution},
    geometry::Separation,
    storage::buffers::scratch,
    tolerances::{CONTACT_GAP, INSTANT, SEAM_OVERLAP, SPECULATIVE_MARGIN, TOUCH},
    walls::StepContext,
};

/// The number of bodies, or of pairs, in one piece of parallel work.
pub(super) const BODY_CHUNK: usize = 1024;

pub(super) const PAIR_CHUNK: usize = 2048;

#[derive(Default)]
pub(super) struct Contacts {
    /// The contacts between bodies come first, and then those with walls, by body.
    pub all: Vec<Contact>,
    pub walls: Vec<WallContact>,
    /// By contact with a wall, its force in the latest solve. It is empty before the step's first
    /// solve.
    pub wall_forces: Vec<Impulse>,
    /// The weight of the velocity at the end of the step in the mean: a half, up to 1.
    pub end_weight: f64,
    /// By constraint, its contact.
    pub solved: Vec<u32>,
    /// The contacts that may have an impact. The rest are lasting, or do not close.
    pub candidates: Vec<u32>,
    /// The bodies that may meet a wall.
    pub near_walls: Vec<u32>,
    /// The deepest overlap as the step begins, in sizes.
    pub deepest: f64,
    chunks: Vec<ChunkResults>,
    pub found: Vec<u32>,
}

/// What one piece of parallel work has found.
#[derive(Default)]
struct ChunkResults {
    outgrown: Vec<u32>,
    near_walls: Vec<u32>,
    contacts: Vec<Contact>,
    candidates: Vec<u32>,
}

impl Contacts {
    fn coming(&self) -> impl Iterator<Item = f64> {
        let candidates = self.candidates.iter().map(|&index| &self.all[index as usize]);
        let times = candidates.filter(|it| !it.is_lasting).map(|it| it.closing_time);
        times.filter(|&time| time > 0.0 && time.is_finite())
    }

    pub fn first_impact(&self) -> f64 {
        self.coming().fold(f64::INFINITY, f64::min).max(INSTANT)
    }

    /// How many contacts are to close in the step. Those of the first instant count as one.
    pub fn coming_impacts(&self) -> usize {
        let first = self.first_impact();
        usize::from(first.is_finite())
            + self.coming().filter(|&time| time > first + INSTANT).count()
    }

    pub fn has_curves(&self) -> bool {
        self.all.iter().any(|contact| contact.is_lasting && contact.is_curved)
    }
}

/// The contact of a pair that is near enough, and whether it may have an impact.
#[inline(always)]
fn pair_contact(
    bodies: &[IslandBody],
    pair: &Pair,
    index: usize,
    duration: f64,
    context: &StepContext,
) -> Option<(Contact, bool)> {
    let [a, b] = both(bodies, pair.bodies);
    if !a.reach.overlaps(&b.reach) {
        return None;
    }
    let shape = a.hitbox.plus(b.hitbox);
    let (obstacle, size) = (ContactShape::Body(shape, b), a.size().min(b.size()));
    let path = obstacle.relative_path(a);
    let at_seam = || {
        (!a.is_crushed && !b.is_crushed)
            .then(|| Separation { gap: SEAM_OVERLAP * size, ..shape.separation(path.position) })
    };
    let separation = separation(a, b).or_else(at_seam)?;
    let toward = |vector: DVec2| (-separation.normal.dot(vector)).max(0.0);
    let (approach, pressing) = (toward(path.velocity), toward(path.acceleration));
    let closing = (approach + 0.5 * pressing * duration) * duration;
    if separation.gap > closing + SPECULATIVE_MARGIN * (a.size() + b.size()) {
        return None;
    }
    let mean = mean_restitution(a.restitution, b.restitution);
    let restitution = context.settings.acting_restitution(mean, [a.velocity, b.velocity]);
    let is_in_pile = a.is_loaded || b.is_loaded;
    let mut contact =
        Contact::new(pair.bodies, index, separation, size, restitution, is_in_pile, || {
            a.settings.friction.max(b.settings.friction)
        });
    contact.is_seam = is_seam(shape, path.position, size);
    contact.is_loaded = pair.is_loaded();
    contact.is_curved =
        shape.is_circle() || (shape.radius > 0.0 && separation.normal.element_product() != 0.0);
    let closed = if contact.is_loaded { CONTACT_GAP * size } else { TOUCH };
    contact.classify(a, &obstacle, closed, context.span);
    if contact.is_lasting {
        contact.closing_time = 0.0;
        return Some((contact, contact.may_rebound(approach, context.span)));
    }
    if contact.is_seam || separation.gap <= closing + closed {
        contact.predict(a, &obstacle, 0.0, duration);
    }
    Some((contact, contact.closing_time.is_finite()))
}

impl Island {
    /// Sets each body's reach for a step, and adds the pairs of those that leave their fat bounds.
    /// Returns the square of the top speed.
    pub(super) fn look_ahead(&mut self, duration: f64, env: &mut Environment) -> f64 {
        let (context, count) = (env.context, self.body_count());
        self.place_hinges(context);
        let chunks = scratch(&mut self.contacts.chunks, count.div_ceil(BODY_CHUNK));
        let work = self.bodies[..count].chunks_mut(BODY_CHUNK).zip(chunks.iter_mut()).enumerate();
        let look = |(number, (bodies, chunk)): (usize, (&mut [IslandBody], &mut ChunkResults))| {
            chunk.outgrown.clear();
            chunk.near_walls.clear();
            let mut fastest = 0.0f64;
            for (index, body) in ((number * BODY_CHUNK) as u32..).zip(bodies) {
                body.acceleration = match body.is_loaded {
                    true => DVec2::ZERO,
                    false => body.free_acceleration(duration, context),
                };
                chunk.outgrown.extend(body.look_ahead(duration).then_some(index));
                chunk.near_walls.extend(is_near_walls(body, context).then_some(index));
                fastest = fastest.max(body.velocity.length_squared());
            }
            fastest
        };
        let fastest = env.threads.fold(work, look, f64::max);
        let remaining = (context.span - self.time).max(duration);
        self.contacts.near_walls.clear();
        self.contacts.near_walls.extend(chunks.iter().flat_map(|chunk| &chunk.near_walls));
        for &index in chunks.iter().flat_map(|chunk| &chunk.outgrown) {
            let body = &mut self.bodies[index as usize];
            let (wider, hitbox) = (body.wider_bounds(duration, remaining), body.hitbox);
            let known = std::mem::replace(&mut body.fat_bounds, wider);
            body.has_outgrown_bounds = true;
            env.broad_phase.refile(index, wider, &mut self.contacts.found);
            let is_new = |other: &u32| {
                let other = &self.bodies[*other as usize];
                !other.fat_bounds.overlaps(&known) && other.hitbox.meets(&hitbox)
            };
            let others = self.contacts.found.drain(..).filter(is_new);
            self.pairs
                .extend(others.map(|other| Pair { bodies: [index, other], ..Pair::default() }));
        }
        fastest
    }

    /// Finds the contacts between bodies, after those with walls have been found.
    pub(super) fn find_contacts(&mut self, duration: f64, env: &Environment) {
        let Contacts { all, walls, chunks, wall_forces, candidates, .. } = &mut self.contacts;
        let bodies = &self.bodies;
        let chunks = scratch(chunks, self.pairs.len().div_ceil(PAIR_CHUNK));
        let context = env.context;
        let work = chunks.iter_mut().zip(self.pairs.chunks_mut(PAIR_CHUNK)).enumerate();
        let find = |(number, (chunk, pairs)): (usize, (&mut ChunkResults, &mut [Pair]))| {
            chunk.contacts.clear();
            chunk.candidates.clear();
            let mut deepest = 0.0f64;
            for (index, pair) in (number * PAIR_CHUNK..).zip(pairs) {
                let Some((contact, is_candidate)) =
                    pair_contact(bodies, pair, index, duration, context)
                else {
                    pair.unload();
                    continue;
                };
                if -contact.gap > deepest * contact.size {
                    deepest = -contact.gap / contact.size;
                }
                chunk.candidates.extend(is_candidate.then_some(chunk.contacts.len() as u32));
                chunk.contacts.push(contact);
            }
            deepest
        };
        let deepest = env.threads.fold(work, find, f64::max);
        candidates.clear();
        let mut first = 0;
        for chunk in chunks.iter() {
            candidates.extend(chunk.candidates.iter().map(|place| place + first));
            first += chunk.contacts.len() as u32;
        }
        env.threads.concatenate(chunks, |chunk| &chunk.contacts, all);
        candidates.extend(all.len() as u32..(all.len() + walls.len()) as u32);
        let numbered = walls.iter().enumerate();
        all.extend(numbered.map(|(index, wall)| wall.contact(index, bodies, duration, context)));
        wall_forces.clear();
        self.contacts.deepest = deepest;
    }

    /// Finds anew when each contact closes, after the accelerations have changed.
    pub(super) fn predict_impacts(&mut self, duration: f64) {
        let Contacts { all, walls, candidates, .. } = &mut self.contacts;
        candidates.clear();
        for (index, contact) in (0..).zip(all).filter(|(_, contact)| !contact.is_lasting) {
            let (body, obstacle) = contact.sides(&self.bodies, walls);
            contact.predict(body, &obstacle, 0.0, duration);
            candidates.push(index);
        }
    }
}
