//! The narrow phase: which bodies and walls are near enough to matter in a step, and when they meet.

use bevy::math::DVec2;

use super::{
    Island, IslandBody, Pair, Surroundings,
    body::both,
    wall_contacts::{WallContact, is_near_walls},
};
use crate::physics::{
    contact::{Constraints, Impulse, comes_to_rest, mean_restitution},
    geometry::{Facet, Path, RoundedBox, Separation, direction, time_of_impact},
    storage::threads::scratch,
    tolerances::{
        CONTACT_GAP, INSTANT, RESIDUAL_APPROACH, SEAM_OVERLAP, SKIN, SPECULATIVE_MARGIN, TOUCH,
    },
    walls::StepContext,
};

/// Bodies and pairs in one piece of parallel work.
pub(super) const BODY_CHUNK: usize = 1024;
pub(super) const PAIR_CHUNK: usize = 2048;

/// Two bodies, or a body and a wall, that touch or may come to in this step.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The second is [`Constraints::WALL`] for a wall or a rope.
    pub bodies: [u32; 2],
    /// Its index among the island's pairs, or among the [`Contacts::walls`].
    pub source: u32,
    /// As the step begins.
    pub is_closed: bool,
    /// Whether it is closed, and opens or closes too slowly to count as a flight or an impact.
    pub is_lasting: bool,
    /// Whether it came into the step with a force.
    pub is_loaded: bool,
    /// Whether one of its bodies bears a load.
    pub is_in_pile: bool,
    /// Whether K is below 1, or friction in a pile takes what a K of 1 leaves. Small bounces then end.
    pub is_lossy: bool,
    pub is_curved: bool,
    pub has_struck: bool,
    /// Whether it is with a wall that sets a velocity.
    pub is_spring: bool,
    /// Whether it is a rod's, which cannot open.
    pub is_rigid: bool,
    /// Whether it is between boxes that meet only at their corners, so that its plane means nothing.
    pub is_seam: bool,
    /// Whether an impact in this step has changed the path of one of its bodies.
    pub is_deflected: bool,
    /// The plane that stands for it, as seen from where the bodies began the step.
    pub normal: DVec2,
    pub gap: f64,
    pub size: f64,
    pub restitution: f64,
    /// When it next closes, in seconds into the step. It is infinite if it does not.
    pub closing_time: f64,
}

#[derive(Default)]
pub(super) struct Contacts {
    /// Those between bodies, and then those with walls, by body.
    pub all: Vec<Contact>,
    pub walls: Vec<WallContact>,
    /// By contact with a wall, what it gave in each second of the latest solve. Empty until then.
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
    chunks: Vec<Chunk>,
    found: Vec<u32>,
}

/// What one piece of parallel work has found.
#[derive(Default)]
struct Chunk {
    outgrown: Vec<u32>,
    near_walls: Vec<u32>,
    contacts: Vec<Contact>,
    candidates: Vec<u32>,
}

impl Contacts {
    fn coming(&self) -> impl Iterator<Item = f64> {
        let times = self
            .candidates
            .iter()
            .map(|&index| &self.all[index as usize])
            .filter(|it| !it.is_lasting)
            .map(|it| it.closing_time);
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

/// The geometry of a contact, from the first body's point of view.
#[derive(Clone, Copy)]
pub(super) enum Obstacle<'a> {
    /// The two hitboxes added together, round the second body.
    Body(RoundedBox, &'a IslandBody),
    Wall(&'a WallContact),
}

impl<'a> Obstacle<'a> {
    #[inline]
    pub fn of(contact: &Contact, bodies: &'a [IslandBody], walls: &'a [WallContact]) -> Self {
        match bodies.get(contact.bodies[1] as usize) {
            Some(other) => {
                Self::Body(bodies[contact.bodies[0] as usize].hitbox.plus(other.hitbox), other)
            }
            None => Self::Wall(&walls[contact.source as usize]),
        }
    }

    /// The path of `body` as the obstacle sees it.
    #[inline]
    pub fn sees(&self, body: &IslandBody) -> Path {
        match self {
            Self::Body(_, other) => body.path().seen_from(&other.path()),
            Self::Wall(wall) => wall.sees(body),
        }
    }

    #[inline]
    pub fn separation(&self, point: DVec2) -> Separation {
        match self {
            Self::Body(shape, _) => shape.separation(point),
            Self::Wall(wall) => wall.facet.separation(point),
        }
    }

    /// The world's direction for one that the obstacle sees at `time` into the step.
    #[inline]
    pub fn turned(&self, direction: DVec2, time: f64) -> DVec2 {
        match self {
            Self::Wall(wall) if wall.spin != 0.0 => wall.turned(direction, time),
            _ => direction,
        }
    }

    /// How far impacts within the step have moved the two apart.
    #[inline]
    pub fn offset(&self, body: &IslandBody) -> DVec2 {
        match self {
            Self::Body(_, other) => body.offset - other.offset,
            Self::Wall(_) => body.offset,
        }
    }

    /// The acceleration that closes a contact. Bodies that bear a load share theirs, which hides it.
    #[inline]
    pub fn pressing(&self, body: &IslandBody, path: &Path, normal: DVec2) -> f64 {
        let weight = |body: &IslandBody| {
            if body.is_loaded { body.applied_acceleration.length_squared() } else { 0.0 }
        };
        match self {
            Self::Body(_, other) => {
                (-normal.dot(path.acceleration)).max(weight(body).max(weight(other)).sqrt())
            }
            Self::Wall(wall) => wall.pressing(body, normal).max(weight(body).sqrt()),
        }
    }

    fn time_of_impact(&self, path: &Path, duration: f64, size: f64) -> Option<f64> {
        match self {
            Self::Body(shape, _) => time_of_impact(path, *shape, duration)
                .filter(|&time| !is_seam(*shape, path.position_at(time), size)),
            Self::Wall(wall) => wall.facet.first_hit(path, duration),
        }
    }
}

/// Whether friction alone brings a pile of this `restitution` to rest.
#[inline]
pub(super) fn is_damped_by_friction(restitution: f64, context: &StepContext) -> bool {
    restitution == 1.0 && context.settings.friction > 0.0
}

/// Whether two boxes that are `offset` apart meet only at their corners.
#[inline]
fn is_seam(shape: RoundedBox, offset: DVec2, size: f64) -> bool {
    shape.radius == 0.0 && (offset.abs() - shape.core).min_element() > -SEAM_OVERLAP * size
}

impl Contact {
    #[inline]
    pub fn new(
        bodies: [u32; 2],
        source: usize,
        separation: Separation,
        size: f64,
        restitution: f64,
    ) -> Self {
        Self {
            bodies,
            source: source as u32,
            is_closed: false,
            is_lasting: false,
            is_loaded: false,
            is_in_pile: false,
            is_lossy: restitution < 1.0,
            is_curved: false,
            has_struck: false,
            is_spring: false,
            is_rigid: false,
            is_seam: false,
            is_deflected: false,
            normal: separation.normal,
            gap: separation.gap,
            size,
            restitution,
            closing_time: f64::INFINITY,
        }
    }

    #[inline]
    pub fn is_with_wall(&self) -> bool {
        self.bodies[1] == Constraints::WALL
    }

    /// Its bodies, without the wall.
    #[inline]
    pub fn ends(&self) -> impl Iterator<Item = u32> + use<> {
        self.bodies.into_iter().filter(|&body| body != Constraints::WALL)
    }

    /// Whether a `speed` across it is too low for a hop or a bounce.
    #[inline]
    pub fn is_slow(&self, speed: f64, path: &Path, pressing: f64, tick: f64) -> bool {
        speed <= Facet::grazing_speed(path.velocity)
            || comes_to_rest(speed, pressing, self.is_lossy, tick)
    }

    /// Whether a lasting contact between bodies may rebound from this `approach`.
    #[inline]
    pub fn may_rebound(&self, approach: f64, tick: f64) -> bool {
        let is_residual =
            self.is_loaded && self.is_lossy && approach * tick <= RESIDUAL_APPROACH * self.size;
        !is_residual && (approach > 0.0 || self.restitution > 1.0)
    }

    /// Finds whether it lasts, given the gap up to which it is closed.
    #[inline]
    pub fn classify(&mut self, body: &IslandBody, obstacle: &Obstacle, closed: f64, tick: f64) {
        self.is_closed = self.gap <= closed;
        if self.is_closed {
            let path = obstacle.sees(body);
            let parting = self.normal.dot(path.velocity);
            let speed = if self.is_loaded { parting } else { parting.abs() };
            // Most are slow by far, which takes no square root to tell.
            let is_plain = body.is_loaded
                && self.is_lossy
                && 2.0 * speed <= body.applied_acceleration.abs().max_element() * tick;
            self.is_lasting = is_plain
                || self.is_slow(speed, &path, obstacle.pressing(body, &path, self.normal), tick);
        }
    }

    /// Finds when it closes, between `now` and the end of the step. One that lasts is closed now.
    #[inline]
    pub fn predict(&mut self, body: &IslandBody, obstacle: &Obstacle, now: f64, duration: f64) {
        self.closing_time = now;
        if self.is_lasting {
            return;
        }
        let path = obstacle.sees(body).later(now);
        let Separation { gap, normal } = obstacle.separation(path.position);
        let is_touching = match obstacle {
            Obstacle::Body(shape, _) => gap <= TOUCH && !is_seam(*shape, path.position, self.size),
            Obstacle::Wall(wall) => wall.facet.touch(TOUCH, path.position).is_some(),
        };
        if !(is_touching && -normal.dot(path.velocity) > Facet::grazing_speed(path.velocity)) {
            let delay = obstacle.time_of_impact(&path, duration - now, self.size);
            self.closing_time += delay.unwrap_or(f64::INFINITY);
        }
    }

    /// Makes its plane the one on which it closes.
    pub fn move_plane_to_closing(&mut self, body: &IslandBody, obstacle: &Obstacle) {
        let path = obstacle.sees(body);
        let point = path.position_at(self.closing_time);
        let Separation { gap, normal } = obstacle.separation(point);
        self.gap = gap.max(0.0) + normal.dot(path.position - obstacle.offset(body) - point);
        (self.normal, self.is_curved) = (normal, false);
    }
}

/// The separation of two bodies as they stand. Those that meet only at a seam have none.
#[inline(always)]
pub(super) fn separation(a: &IslandBody, b: &IslandBody) -> Option<Separation> {
    let (shape, offset) = (a.hitbox.plus(b.hitbox), a.position - b.position);
    if a.is_crushed || b.is_crushed {
        return None;
    }
    let separation = shape.separation(offset);
    if offset.abs().max_element() <= SKIN {
        return Some(Separation { normal: apart(a, b), ..separation });
    }
    (separation.gap > TOUCH || !is_seam(shape, offset, a.size().min(b.size())))
        .then_some(separation)
}

/// Bodies on one spot have nothing but their ids to tell them apart.
#[cold]
fn apart(a: &IslandBody, b: &IslandBody) -> DVec2 {
    (direction(137.5 * a.id as f64) - direction(137.5 * b.id as f64)).normalize_or(DVec2::Y)
}

/// With whether it may have an impact.
#[inline(always)]
fn between(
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
    let (obstacle, size) = (Obstacle::Body(shape, b), a.size().min(b.size()));
    let path = obstacle.sees(a);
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
    let mut contact = Contact::new(pair.bodies, index, separation, size, restitution);
    contact.is_in_pile = a.is_loaded || b.is_loaded;
    contact.is_lossy |= contact.is_in_pile && is_damped_by_friction(restitution, context);
    contact.is_seam = is_seam(shape, path.position, size);
    contact.is_loaded = pair.force != DVec2::ZERO;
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
    pub(super) fn look_ahead(&mut self, duration: f64, around: &mut Surroundings) -> f64 {
        let (context, chunks) = (
            around.context,
            scratch(&mut self.contacts.chunks, self.bodies.len().div_ceil(BODY_CHUNK)),
        );
        let work = self.bodies.chunks_mut(BODY_CHUNK).zip(chunks.iter_mut()).enumerate();
        let look = |(number, (bodies, chunk)): (usize, (&mut [IslandBody], &mut Chunk))| {
            chunk.outgrown.clear();
            chunk.near_walls.clear();
            let mut fastest = 0.0f64;
            for (index, body) in ((number * BODY_CHUNK) as u32..).zip(bodies) {
                body.acceleration = if body.is_loaded {
                    DVec2::ZERO
                } else {
                    body.free_acceleration(duration, context)
                };
                chunk.outgrown.extend(body.look_ahead(duration).then_some(index));
                chunk.near_walls.extend(is_near_walls(body, context).then_some(index));
                fastest = fastest.max(body.velocity.length_squared());
            }
            fastest
        };
        let fastest = around.threads.fold(work, look, f64::max);
        let remaining = (context.span - self.time).max(duration);
        self.contacts.near_walls.clear();
        self.contacts.near_walls.extend(chunks.iter().flat_map(|chunk| &chunk.near_walls));
        for &index in chunks.iter().flat_map(|chunk| &chunk.outgrown) {
            let body = &mut self.bodies[index as usize];
            let (wider, hitbox) = (body.wider_bounds(duration, remaining), body.hitbox);
            let known = std::mem::replace(&mut body.fat_bounds, wider);
            body.has_outgrown_bounds = true;
            around.broad_phase.refile(index, wider, &mut self.contacts.found);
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
    pub(super) fn find_contacts(&mut self, duration: f64, around: &Surroundings) {
        let (Contacts { all, walls, chunks, wall_forces, candidates, .. }, bodies) =
            (&mut self.contacts, &self.bodies);
        let (chunks, context) =
            (scratch(chunks, self.pairs.len().div_ceil(PAIR_CHUNK)), around.context);
        let work = chunks.iter_mut().zip(self.pairs.chunks_mut(PAIR_CHUNK)).enumerate();
        let find = |(number, (chunk, pairs)): (usize, (&mut Chunk, &mut [Pair]))| {
            chunk.contacts.clear();
            chunk.candidates.clear();
            let mut deepest = 0.0f64;
            for (index, pair) in (number * PAIR_CHUNK..).zip(pairs) {
                let Some((contact, is_candidate)) = between(bodies, pair, index, duration, context)
                else {
                    (pair.force, pair.rolling_force) = (DVec2::ZERO, 0.0);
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
        let deepest = around.threads.fold(work, find, f64::max);
        all.clear();
        candidates.clear();
        for chunk in chunks.iter() {
            candidates.extend(chunk.candidates.iter().map(|place| place + all.len() as u32));
            all.extend_from_slice(&chunk.contacts);
        }
        candidates.extend(all.len() as u32..(all.len() + walls.len()) as u32);
        all.extend(
            walls
                .iter()
                .enumerate()
                .map(|(index, wall)| wall.contact(index, bodies, duration, context)),
        );
        wall_forces.clear();
        self.contacts.deepest = deepest;
    }

    /// Finds anew when each contact closes, after the accelerations have changed.
    pub(super) fn predict_impacts(&mut self, duration: f64) {
        let Contacts { all, walls, candidates, .. } = &mut self.contacts;
        candidates.clear();
        for (index, contact) in (0..).zip(all).filter(|(_, contact)| !contact.is_lasting) {
            let obstacle = Obstacle::of(contact, &self.bodies, walls);
            contact.predict(&self.bodies[contact.bodies[0] as usize], &obstacle, 0.0, duration);
            candidates.push(index);
        }
    }
}
