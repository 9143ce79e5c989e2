//! Impacts between bodies and with walls, one at a time in the order they happen.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::math::DVec2;

use super::{
    grid::Grid,
    links::{Link, Links},
    meeting::{Meeting, PairImpact, exchange, relative_path, time_until_meeting},
    member::{Member, Mode},
    outbox::Outbox,
    solver::{SLOP, Solver},
};
use crate::physics::{
    geometry::{Facet, Path},
    threads::prefetch,
    walls::{Flight, LEG_LIMIT},
};

/// After this many impacts in a tick between them, two lossy bodies are taken to be collapsing into
/// lasting contact.
const COLLAPSE: u32 = 32;
/// The deepest that an impact which is let go may take a body, as a share of its radius.
const MOST_OVERRUN: f64 = 0.02;
/// A slice takes this many events for each body, and [`SPARE_EVENTS`] more. Then everything waits.
const EVENTS_PER_BODY: usize = 32;
const SPARE_EVENTS: usize = 100_000;

/// Something that will happen, unless a path changes first. Ordered by time, and then by slots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Event {
    /// The bits of a time that is not negative, which sort as the time does.
    time: u64,
    /// The same slot twice for the end of a leg.
    slots: [u32; 2],
    /// The sum of the two members' versions when it was foreseen.
    versions: u32,
}

impl Event {
    #[inline]
    pub fn meeting(time: f64, slots: [u32; 2], [a, b]: [&Member; 2]) -> Self {
        Self { time: time.abs().to_bits(), slots, versions: a.version + b.version }
    }

    pub fn is_meeting_of(&self, includes: impl Fn(u32) -> bool) -> bool {
        self.slots[0] != self.slots[1] && includes(self.slots[0])
    }

    #[inline]
    pub fn end_of_leg(slot: u32, member: &Member) -> Option<Self> {
        member.ends_early.then(|| Self::meeting(member.until, [slot; 2], [member; 2]))
    }
}

/// What the impacts work on.
pub(super) struct Stage<'a> {
    pub members: &'a mut [Member],
    pub grid: &'a mut Grid,
    pub solver: &'a mut Solver,
    pub outbox: &'a mut Outbox,
    pub links: &'a mut Links,
    pub flight: &'a Flight<'a>,
}

#[derive(Default)]
pub(super) struct Impacts {
    /// Those foreseen from the start, latest first. Knowing what comes lets its memory be fetched.
    agenda: Vec<Event>,
    /// Those foreseen since.
    queue: BinaryHeap<Reverse<Event>>,
    moved: Vec<u32>,
    waiting: Vec<u32>,
    /// By slot, the velocity that a waiting member takes into the next slice.
    held: Vec<DVec2>,
}

impl Impacts {
    pub fn run(&mut self, stage: &mut Stage, foreseen: impl Iterator<Item = Event>) {
        self.queue.clear();
        self.moved.clear();
        self.held.resize(stage.members.len(), DVec2::ZERO);
        self.agenda.clear();
        self.agenda.extend(foreseen);
        self.agenda.sort_unstable_by_key(|event| Reverse(*event));
        if stage.solver.slots().len() < stage.members.len() {
            for index in 0..stage.solver.slots().len() {
                self.follow_packed(stage, stage.solver.slots()[index]);
            }
        }
        let mut events_left = SPARE_EVENTS + EVENTS_PER_BODY * stage.members.len();
        while let Some(event) = self.next(stage) {
            if !stage.is_current(&event) {
                continue;
            }
            let ([a, b], now) = (event.slots, f64::from_bits(event.time));
            if events_left == 0 {
                for slot in 0..stage.members.len() as u32 {
                    self.halt(stage, slot, now);
                }
                break;
            }
            events_left -= 1;
            if a == b {
                self.end_leg(stage, a, now);
            } else {
                self.meet(stage, event.slots, now);
            }
        }
        for slot in self.waiting.drain(..) {
            let member = &mut stage.members[slot as usize];
            let carried = stage.outbox.carry(stage.flight, member, DVec2::ZERO);
            let shove = carried - std::mem::replace(&mut member.path.position, carried);
            stage.outbox.work.bounces -=
                stage.flight.settings.gravity.dot(shove) / member.inverse_mass;
            member.path.velocity = self.held[slot as usize];
        }
    }

    /// The slots of the members that it moved.
    pub fn moved(&self) -> &[u32] {
        &self.moved
    }

    #[inline]
    fn next(&mut self, stage: &Stage) -> Option<Event> {
        if self.queue.peek().is_some_and(|new| self.agenda.last().is_none_or(|old| new.0 < *old)) {
            return self.queue.pop().map(|event| event.0);
        }
        // Successive events lie far apart. Each step here needs what the one before it fetched.
        let ahead = |steps: usize| self.agenda.get(self.agenda.len().wrapping_sub(steps));
        for &slot in ahead(8).iter().flat_map(|event| &event.slots) {
            prefetch(stage.members, slot);
        }
        if let Some(event) = ahead(5) {
            stage.grid.expect_cells(stage.members[event.slots[0] as usize].cell);
        }
        if let Some(event) = ahead(2) {
            stage.grid.expect_entries(stage.members[event.slots[0] as usize].cell);
        }
        self.agenda.pop()
    }

    /// The solver may have taken a body where its neighbours did not expect it.
    fn follow_packed(&mut self, stage: &mut Stage, slot: u32) {
        let member = &stage.members[slot as usize];
        let bounds = member.path.bounds(member.until).grown(member.hitbox.half_size());
        if !stage.grid.bounds(slot).contains(&bounds) {
            self.foresee(stage, slot, None);
        }
    }

    fn end_leg(&mut self, stage: &mut Stage, slot: u32, now: f64) {
        let (flight, member) = (stage.flight, &mut stage.members[slot as usize]);
        let mut mover = member.mover();
        let leg = flight.plan(&mover, (flight.span - member.since).max(0.0));
        if let Some(impact) = flight.finish(&leg, &mut mover) {
            stage.outbox.send(member, impact.message(member.entity, now));
        }
        if member.legs + 1 >= LEG_LIMIT {
            flight.give_up(&leg, &mut mover);
        } else if flight.is_overrun(&leg, &mover) {
            member.legs = LEG_LIMIT;
        }
        if flight.is_tallying {
            stage.outbox.work += mover.work * member.inverse_mass.recip();
        }
        self.redirect(stage, slot, (mover.position, mover.velocity), now);
        self.foresee(stage, slot, None);
    }

    fn meet(&mut self, stage: &mut Stage, slots: [u32; 2], now: f64) {
        let flight = stage.flight;
        let pair = slots.map(|slot| &stage.members[slot as usize]);
        let [a, b] = pair;
        // Both wait, just short of the limit, so that next tick they go on as if there were none.
        if pair.iter().any(|body| !body.is_settled() && body.legs + 8 > LEG_LIMIT) {
            return self.halt_both(stage, slots, now);
        }
        // A body whose path is settled takes its share of an impact at the end of the slice.
        let [(at_a, velocity_a), (at_b, velocity_b)] = [0, 1].map(|side| {
            let (position, velocity) = pair[side].motion_at(flight, now);
            match pair[side].mode {
                Mode::Packed => (position, stage.solver.outcome(slots[side]).1),
                Mode::Waiting => (position, self.held[slots[side] as usize]),
                Mode::Coasting | Mode::Guided => (position, velocity),
            }
        });
        let acceleration = a.path.acceleration - b.path.acceleration;
        let relative =
            Path { position: at_a - at_b, velocity: velocity_a - velocity_b, acceleration };
        let meeting = Meeting::new(a, b, &relative);
        let lasts = meeting.lasts(flight.settings.tick_seconds())
            || is_collapsing(&meeting, a, b, flight.span);
        if lasts {
            stage.links.all.push(Link::between(a.id, b.id, DVec2::ZERO));
        }
        if lasts || meeting.approach <= Facet::grazing_speed(relative.velocity) {
            // The other may be leaving only from the next slice on, and be in the way until then.
            let overrun =
                -meeting.normal.dot(relative_path(a, b, now).velocity) * (flight.span - now);
            let is_blocked =
                (a.is_settled() || b.is_settled()) && overrun > MOST_OVERRUN * a.smaller_radius(b);
            if is_blocked {
                self.halt_both(stage, slots, now);
            }
            return;
        }
        let Meeting { normal, restitution, .. } = meeting;
        let (positions, before) = ([at_a, at_b], [velocity_a, velocity_b]);
        let masses = [a.inverse_mass, b.inverse_mass];
        let after = exchange(before, masses, normal, restitution, flight.settings.friction);
        let impact = PairImpact { time: now, normal, restitution, positions, before, after };
        if flight.is_tallying {
            pair.iter().for_each(|member| stage.outbox.tally_path(flight, member, now));
            stage.outbox.tally_impact(flight, &impact, masses);
        }
        let after = after.map(|velocity| flight.within_speed_limit(velocity));
        self.part(stage, slots, &PairImpact { after, ..impact });
    }

    /// Sends two members on from an impact.
    #[inline]
    fn part(&mut self, stage: &mut Stage, slots: [u32; 2], impact: &PairImpact) {
        let PairImpact { time: now, positions, after, .. } = *impact;
        stage.outbox.send_pair(stage.members, slots, impact);
        let is_free = slots.map(|slot| !stage.members[slot as usize].is_settled());
        for side in 0..2 {
            if is_free[side] {
                self.redirect(stage, slots[side], (positions[side], after[side]), now);
            } else if stage.members[slots[side] as usize].mode == Mode::Waiting {
                self.held[slots[side] as usize] = after[side];
            } else {
                stage.solver.set_velocity(slots[side], after[side]);
            }
        }
        for side in (0..2).filter(|&side| is_free[side]) {
            // The first search covers the pair itself, if it can: the second body is not refiled yet.
            self.foresee(stage, slots[side], Some(slots[1]).filter(|_| side == 0 && is_free[1]));
        }
    }

    /// Starts a member on a new path, or makes it wait if it has had too many.
    #[inline]
    fn redirect(
        &mut self,
        stage: &mut Stage,
        slot: u32,
        (position, velocity): (DVec2, DVec2),
        now: f64,
    ) {
        let member = &mut stage.members[slot as usize];
        self.moved.extend((member.version == 0).then_some(slot));
        stage.outbox.sense_path(stage.flight, member, now);
        member.place(position, velocity, now);
        member.legs += 1;
        if member.legs < LEG_LIMIT {
            member.plan(stage.flight);
        } else {
            self.halt(stage, slot, now);
        }
    }

    fn halt_both(&mut self, stage: &mut Stage, slots: [u32; 2], now: f64) {
        for slot in slots {
            if self.halt(stage, slot, now) {
                self.foresee(stage, slot, None);
            }
        }
    }

    /// Makes a member wait, unless its path is already settled. Says whether it did.
    fn halt(&mut self, stage: &mut Stage, slot: u32, now: f64) -> bool {
        let member = &mut stage.members[slot as usize];
        let halts = !member.is_settled();
        if halts {
            let (position, velocity) = member.motion_at(stage.flight, now);
            stage.outbox.tally_path(stage.flight, member, now);
            stage.outbox.sense_path(stage.flight, member, now);
            self.held[slot as usize] = velocity;
            self.waiting.push(slot);
            self.moved.push(slot);
            member.place(position, DVec2::ZERO, now);
            (member.mode, member.until, member.ends_early) =
                (Mode::Waiting, stage.flight.span, false);
        }
        halts
    }

    /// Files a member's new path, and queues what it leads to, except any meeting with `skipped`.
    #[inline]
    fn foresee(&mut self, stage: &mut Stage, slot: u32, skipped: Option<u32>) {
        let member = &stage.members[slot as usize];
        let (bounds, now) = (member.bounds(), member.since);
        stage.grid.refile(slot, bounds, member.cell);
        self.queue.extend(Event::end_of_leg(slot, member).map(Reverse));
        stage.grid.search(&bounds, |other_slot| {
            let other = &stage.members[other_slot as usize];
            if other_slot == slot
                || Some(other_slot) == skipped
                || (member.is_settled() && other.is_settled())
            {
                return;
            }
            if let Some(time) = time_until_meeting(member, other, now) {
                self.queue.push(Reverse(Event::meeting(
                    now + time,
                    [slot, other_slot],
                    [member, other],
                )));
            }
        });
    }
}

impl Stage<'_> {
    #[inline]
    fn is_current(&self, event: &Event) -> bool {
        let [a, b] = event.slots.map(|slot| self.members[slot as usize].version);
        a + b == event.versions
    }
}

/// Lossy bodies in a row can trade ever smaller impacts without end. Once they have traded many,
/// one is let go if the overlap that it leads to is slight; the more impacts, the less slight.
#[inline]
fn is_collapsing(meeting: &Meeting, a: &Member, b: &Member, span: f64) -> bool {
    let excess = f64::from((a.legs.min(b.legs) * 2) / COLLAPSE);
    let slight = (SLOP * excess * excess).min(MOST_OVERRUN) * a.smaller_radius(b);
    meeting.restitution < 1.0 && meeting.approach * span < slight
}
