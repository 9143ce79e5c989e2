//! The members in the course of a tick, and the ways in which their paths change.

use bevy::math::DVec2;

use super::{
    agenda::{Agenda, Event},
    cluster::Clusters,
    grid::Grid,
    links::{Link, LinkTable},
    meeting::time_of_meeting,
    member::{Member, Mode},
    report::Report,
    sleep::Alarm,
    window::Window,
};
use crate::physics::{
    Motion, Threads, Work,
    geometry::Bounds,
    walls::{StepContext, flight::LEG_LIMIT},
};

pub(super) struct Space<'a> {
    pub context: &'a StepContext<'a>,
    pub threads: &'a Threads,
    pub window: Window,
    pub members: &'a mut [Member],
    pub grid: &'a mut Grid,
    pub agenda: &'a mut Agenda,
    pub clusters: &'a mut Clusters,
    pub report: &'a mut Report,
    /// The links that the tick began with, and those that it will leave.
    pub table: &'a LinkTable,
    pub links: &'a mut Vec<Link>,
    pub alarm: Alarm<'a>,
    /// The slots of the members whose first path has been replaced.
    pub moved: &'a mut Vec<u32>,
    /// By slot, what a settled member ends the tick with.
    pub endings: &'a mut [Motion],
    /// By slot, how far the rim went before the latest path. It is empty if no member rotates.
    pub turned: &'a mut [f64],
}

impl Space<'_> {
    #[inline]
    pub fn member(&self, slot: u32) -> &Member {
        &self.members[slot as usize]
    }

    /// A settled member takes its share of an impact at the end of the tick, and so has that velocity.
    #[inline]
    pub fn motion(&self, slot: u32, now: f64) -> Motion {
        let member = self.member(slot);
        let (position, velocity) = member.motion_at(self.context, now);
        let ending = member.is_settled().then(|| self.endings[slot as usize].velocity);
        Motion::new(position, ending.unwrap_or(velocity))
    }

    /// Ends a member's path `now`, and puts it at the start of another, which is yet to be planned.
    #[inline]
    pub fn place(&mut self, slot: u32, motion: Motion, now: f64) -> &mut Member {
        let member = &mut self.members[slot as usize];
        self.moved.extend((member.version == 0).then_some(slot));
        self.report.sense_path(self.context, member, now);
        if member.inertia > 0.0 {
            let rotor = member.rotor_at(self.context, now);
            self.turned[slot as usize] += rotor.turned;
            (member.rim, member.rim_gain) = (rotor.rim, 0.0);
        }
        member.place(motion.position, motion.velocity, now);
        member
    }

    /// Changes the spin of a member whose path is settled.
    pub fn set_rim(&mut self, slot: u32, rim: f64, now: f64) {
        let member = &mut self.members[slot as usize];
        if member.inertia > 0.0 {
            self.turned[slot as usize] += (member.rim - rim) * (now - member.since);
            member.rim = rim;
        }
    }

    /// Starts a member on a path of its own, or makes it wait if it has had too many.
    #[inline]
    pub fn redirect(&mut self, slot: u32, motion: Motion, rim: f64, now: f64) {
        let context = self.context;
        let member = self.place(slot, motion, now);
        member.legs += 1;
        (member.is_linked, member.rim) = (false, rim);
        if member.legs < LEG_LIMIT {
            member.plan(context);
        } else {
            self.wait(slot);
        }
    }

    /// Makes a member wait from `now` on, unless its path is already settled.
    pub fn halt(&mut self, slot: u32, now: f64) {
        if !self.member(slot).is_settled() {
            self.report.tally_path(self.context, &self.members[slot as usize], now);
            self.place(slot, self.motion(slot, now), now);
            self.wait(slot);
        }
    }

    /// Ends a packed member's path `now`. It keeps the velocity that it was to end the tick with.
    pub fn cut_short(&mut self, slot: u32, now: f64) {
        let (context, member, end) = (self.context, self.member(slot), self.endings[slot as usize]);
        let (start, fixed) = (member.path.position, context.walls.fixed());
        let clear = fixed.pushed_clear(member.path.position_at(now - member.since), member.hitbox);
        let here =
            clear.filter(|&clear| fixed.in_sight(start, clear, member.hitbox)).unwrap_or(start);
        let bounces = context.settings.gravity.dot(end.position - here) / member.inverse_mass;
        self.report.enter(|| Work { bounces, ..Work::default() });
        self.place(slot, Motion::new(here, end.velocity), now);
        self.wait(slot);
    }

    fn wait(&mut self, slot: u32) {
        let member = &mut self.members[slot as usize];
        let velocity = std::mem::replace(&mut member.path.velocity, DVec2::ZERO);
        self.endings[slot as usize] = Motion::new(member.path.position, velocity);
        (member.mode, member.until, member.ends_early) = (Mode::Waiting, self.context.span, false);
    }

    /// Puts a member's new path in the grid, and returns what it is filed under.
    #[inline]
    pub fn file(&mut self, slot: u32) -> Bounds {
        let member = &self.members[slot as usize];
        let bounds = member.bounds(self.window);
        self.grid.refile(slot, bounds, member.cell);
        if self.alarm.is_set() {
            self.alarm.watch(member.reach());
        }
        bounds
    }

    /// Fills `found` with the members whose paths cross an `area`, apart from these `slots`.
    #[inline]
    pub fn others_in(&self, area: &Bounds, slots: [u32; 2], found: &mut Vec<u32>) {
        found.clear();
        self.grid.search(area, |slot| found.push(slot));
        found.retain(|slot| !slots.contains(slot));
    }

    pub fn predict_if_settled(&mut self, slot: u32) {
        if self.member(slot).is_settled() {
            self.predict(slot, |_| false);
        }
    }

    /// Queues what a member's new path leads to, except any meeting with one that is `skipped`.
    #[inline]
    pub fn predict(&mut self, slot: u32, skipped: impl Fn(u32) -> bool) {
        let (member, window) = (&self.members[slot as usize], self.window);
        self.agenda.add(Event::end_of_leg(slot, member, window));
        self.grid.search(&member.bounds(window), |other_slot| {
            if other_slot != slot && !skipped(other_slot) {
                self.agenda.add(meeting(self.members, [slot, other_slot], window));
            }
        });
    }

    /// The same, when all that lie within its `bounds` are among the `candidates`.
    #[inline]
    pub fn predict_among(&mut self, slot: u32, bounds: &Bounds, candidates: &[u32]) {
        self.agenda.add(Event::end_of_leg(slot, self.member(slot), self.window));
        for &other in candidates {
            if self.grid.may_overlap(other, bounds) {
                self.predict_meeting([slot, other]);
            }
        }
    }

    #[inline]
    pub fn predict_meeting(&mut self, slots: [u32; 2]) {
        self.agenda.add(meeting(self.members, slots, self.window));
    }
}

#[inline]
fn meeting(members: &[Member], slots: [u32; 2], window: Window) -> Option<Event> {
    let [a, b] = slots.map(|slot| &members[slot as usize]);
    let time = if a.is_settled_with(b) || !a.meets(b) { None } else { time_of_meeting(a, b) };
    Event::meeting(time, slots, [a, b], window)
}
