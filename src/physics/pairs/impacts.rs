//! Impacts between bodies and with walls, one at a time in the order they happen.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::math::DVec2;

use super::{
    grid::Grid,
    links::{Link, Links},
    meeting::{Meeting, PairImpact, exchange, relative_path, time_until_meeting},
    member::{Member, Mode},
    report::Report,
    solver::{SLOP, Solver},
};
use crate::physics::{
    Bounce, Mover, Work,
    geometry::{Facet, Path},
    threads::prefetch,
    walls::{
        StepContext,
        flight::{self, LEG_LIMIT},
        is_overrun,
    },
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
    /// The sum of the two members' versions when it was predicted.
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
pub(super) struct Workspace<'a> {
    pub members: &'a mut [Member],
    pub grid: &'a mut Grid,
    pub solver: &'a mut Solver,
    pub report: &'a mut Report,
    pub links: &'a mut Links,
    pub context: &'a StepContext<'a>,
}

#[derive(Default)]
pub(super) struct Impacts {
    /// Those predicted from the start, latest first. Knowing what comes lets its memory be fetched.
    agenda: Vec<Event>,
    /// Those predicted since.
    queue: BinaryHeap<Reverse<Event>>,
    moved: Vec<u32>,
    waiting: Vec<u32>,
    /// By slot, the velocity that a waiting member takes into the next slice.
    held: Vec<DVec2>,
}

impl Impacts {
    pub fn run(&mut self, space: &mut Workspace, predicted: impl Iterator<Item = Event>) {
        self.queue.clear();
        self.moved.clear();
        self.held.resize(space.members.len(), DVec2::ZERO);
        self.agenda.clear();
        self.agenda.extend(predicted);
        self.agenda.sort_unstable_by_key(|event| Reverse(*event));
        if space.solver.slots().len() < space.members.len() {
            for index in 0..space.solver.slots().len() {
                self.follow_packed(space, space.solver.slots()[index]);
            }
        }
        let mut events_left = SPARE_EVENTS + EVENTS_PER_BODY * space.members.len();
        while let Some(event) = self.next(space) {
            if !space.is_current(&event) {
                continue;
            }
            let ([a, b], now) = (event.slots, f64::from_bits(event.time));
            if events_left == 0 {
                for slot in 0..space.members.len() as u32 {
                    self.halt(space, slot, now);
                }
                break;
            }
            events_left -= 1;
            if a == b {
                self.end_leg(space, a, now);
            } else {
                self.meet(space, event.slots, now);
            }
        }
        for slot in self.waiting.drain(..) {
            let member = &mut space.members[slot as usize];
            let carried = space.report.carry(space.context, member, DVec2::ZERO);
            let shove = carried - std::mem::replace(&mut member.path.position, carried);
            let bounces = -(space.context.settings.gravity.dot(shove) / member.inverse_mass);
            space.report.enter(|| Work { bounces, ..Work::default() });
            member.path.velocity = self.held[slot as usize];
        }
    }

    /// The slots of the members that it moved.
    pub fn moved(&self) -> &[u32] {
        &self.moved
    }

    #[inline]
    fn next(&mut self, space: &Workspace) -> Option<Event> {
        if self.queue.peek().is_some_and(|new| self.agenda.last().is_none_or(|old| new.0 < *old)) {
            return self.queue.pop().map(|event| event.0);
        }
        // Successive events lie far apart. Each step here needs what the one before it fetched.
        let ahead = |steps: usize| self.agenda.get(self.agenda.len().wrapping_sub(steps));
        for &slot in ahead(8).iter().flat_map(|event| &event.slots) {
            prefetch(space.members, slot);
        }
        if let Some(event) = ahead(5) {
            space.grid.prefetch_cells(space.members[event.slots[0] as usize].cell);
        }
        if let Some(event) = ahead(2) {
            space.grid.prefetch_entries(space.members[event.slots[0] as usize].cell);
        }
        self.agenda.pop()
    }

    /// The solver may have taken a body where its neighbours did not expect it.
    fn follow_packed(&mut self, space: &mut Workspace, slot: u32) {
        let member = &space.members[slot as usize];
        let bounds = member.path.bounds(member.until).grown(member.hitbox.half_size());
        if !space.grid.bounds(slot).contains(&bounds) {
            self.predict(space, slot, None);
        }
    }

    fn end_leg(&mut self, space: &mut Workspace, slot: u32, now: f64) {
        let (context, member) = (space.context, &mut space.members[slot as usize]);
        let mut mover =
            Mover { work: space.report.work.map(|_| Work::default()), ..member.mover() };
        let leg = flight::plan(context, &mover, (context.span - member.since).max(0.0));
        flight::finish(context, &leg, &mut mover, |impact| {
            space.report.send(member, Bounce { time: now, ..impact });
        });
        if member.legs + 1 >= LEG_LIMIT {
            flight::give_up(context, &leg, &mut mover);
        } else if is_overrun(context, &leg, &mover) {
            member.legs = LEG_LIMIT;
        }
        space.report.enter(|| mover.work.unwrap_or_default() * member.inverse_mass.recip());
        self.redirect(space, slot, (mover.position, mover.velocity), now);
        self.predict(space, slot, None);
    }

    fn meet(&mut self, space: &mut Workspace, slots: [u32; 2], now: f64) {
        let context = space.context;
        let pair = slots.map(|slot| &space.members[slot as usize]);
        let [a, b] = pair;
        // Both wait, just short of the limit, so that next tick they go on as if there were none.
        if pair.iter().any(|body| !body.is_settled() && body.legs + 8 > LEG_LIMIT) {
            return self.halt_both(space, slots, now);
        }
        // A body whose path is settled takes its share of an impact at the end of the slice.
        let [(at_a, velocity_a), (at_b, velocity_b)] = [0, 1].map(|side| {
            let (position, velocity) = pair[side].motion_at(context, now);
            match pair[side].mode {
                Mode::Packed => (position, space.solver.outcome(slots[side]).1),
                Mode::Waiting => (position, self.held[slots[side] as usize]),
                Mode::Coasting | Mode::Guided => (position, velocity),
            }
        });
        let acceleration = a.path.acceleration - b.path.acceleration;
        let relative =
            Path { position: at_a - at_b, velocity: velocity_a - velocity_b, acceleration };
        let meeting = Meeting::new(a, b, &relative);
        let lasts = meeting.lasts(context.settings.tick_seconds())
            || is_collapsing(&meeting, a, b, context.span);
        if lasts {
            space.links.all.push(Link::between(a.id, b.id, DVec2::ZERO));
        }
        if lasts || meeting.approach <= Facet::grazing_speed(relative.velocity) {
            // The other may be leaving only from the next slice on, and be in the way until then.
            let overrun =
                -meeting.normal.dot(relative_path(a, b, now).velocity) * (context.span - now);
            let is_blocked =
                (a.is_settled() || b.is_settled()) && overrun > MOST_OVERRUN * a.smaller_radius(b);
            if is_blocked {
                self.halt_both(space, slots, now);
            }
            return;
        }
        let Meeting { normal, restitution, .. } = meeting;
        let (positions, before) = ([at_a, at_b], [velocity_a, velocity_b]);
        let masses = [a.inverse_mass, b.inverse_mass];
        let after = exchange(before, masses, normal, restitution, context.settings.friction);
        let impact = PairImpact { time: now, normal, restitution, positions, before, after };
        pair.iter().for_each(|member| space.report.tally_path(context, member, now));
        space.report.tally_impact(context, &impact, masses);
        let after = after.map(|velocity| context.settings.within_speed_limit(velocity));
        self.part(space, slots, &PairImpact { after, ..impact });
    }

    /// Sends two members on from an impact.
    #[inline]
    fn part(&mut self, space: &mut Workspace, slots: [u32; 2], impact: &PairImpact) {
        let PairImpact { time: now, positions, after, .. } = *impact;
        space.report.send_pair(space.members, slots, impact);
        let is_free = slots.map(|slot| !space.members[slot as usize].is_settled());
        for side in 0..2 {
            if is_free[side] {
                self.redirect(space, slots[side], (positions[side], after[side]), now);
            } else if space.members[slots[side] as usize].mode == Mode::Waiting {
                self.held[slots[side] as usize] = after[side];
            } else {
                space.solver.set_velocity(slots[side], after[side]);
            }
        }
        for side in (0..2).filter(|&side| is_free[side]) {
            // The first search covers the pair itself, if it can: the second body is not refiled yet.
            self.predict(space, slots[side], Some(slots[1]).filter(|_| side == 0 && is_free[1]));
        }
    }

    /// Starts a member on a new path, or makes it wait if it has had too many.
    #[inline]
    fn redirect(
        &mut self,
        space: &mut Workspace,
        slot: u32,
        (position, velocity): (DVec2, DVec2),
        now: f64,
    ) {
        let member = &mut space.members[slot as usize];
        self.moved.extend((member.version == 0).then_some(slot));
        space.report.sense_path(space.context, member, now);
        member.place(position, velocity, now);
        member.legs += 1;
        if member.legs < LEG_LIMIT {
            member.plan(space.context);
        } else {
            self.halt(space, slot, now);
        }
    }

    fn halt_both(&mut self, space: &mut Workspace, slots: [u32; 2], now: f64) {
        for slot in slots {
            if self.halt(space, slot, now) {
                self.predict(space, slot, None);
            }
        }
    }

    /// Makes a member wait, unless its path is already settled. Says whether it did.
    fn halt(&mut self, space: &mut Workspace, slot: u32, now: f64) -> bool {
        let member = &mut space.members[slot as usize];
        let halts = !member.is_settled();
        if halts {
            let (position, velocity) = member.motion_at(space.context, now);
            space.report.tally_path(space.context, member, now);
            space.report.sense_path(space.context, member, now);
            self.held[slot as usize] = velocity;
            self.waiting.push(slot);
            self.moved.push(slot);
            member.place(position, DVec2::ZERO, now);
            (member.mode, member.until, member.ends_early) =
                (Mode::Waiting, space.context.span, false);
        }
        halts
    }

    /// Files a member's new path, and queues what it leads to, except any meeting with `skipped`.
    #[inline]
    fn predict(&mut self, space: &mut Workspace, slot: u32, skipped: Option<u32>) {
        let member = &space.members[slot as usize];
        let (bounds, now) = (member.bounds(), member.since);
        space.grid.refile(slot, bounds, member.cell);
        self.queue.extend(Event::end_of_leg(slot, member).map(Reverse));
        space.grid.search(&bounds, |other_slot| {
            let other = &space.members[other_slot as usize];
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

impl Workspace<'_> {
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
