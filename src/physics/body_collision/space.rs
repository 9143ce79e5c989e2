//! The bodies in the course of a tick, and the ways in which their paths change.

use super::{
    event_queue::{Event, EventQueue},
    grid::Grid,
    link_table::LinkTable,
    report::Report,
    swept_body::{Mode, PastLeg, SweptBody},
    wake_detector::WakeDetector,
    window::Window,
};
use crate::physics::{Threads, geometry::Bounds, storage::buffers::prefetch, walls::StepContext};

pub(super) struct CrowdInTick<'a> {
    pub context: &'a StepContext<'a>,
    pub threads: &'a Threads,
    pub window: Window,
    pub bodies: &'a mut [SweptBody],
    pub grid: &'a mut Grid,
    pub queue: &'a mut EventQueue,
    pub report: &'a mut Report,
    /// The links that the tick began with.
    pub table: &'a LinkTable,
    pub wake_detector: WakeDetector<'a>,
    /// The paths that have ended, in time order.
    pub history: &'a mut Vec<PastLeg>,
    /// Whether any body is left to the contact solver.
    pub has_deferred: bool,
    /// By slot, how far the body's surface turned before its latest path. It is empty if no body
    /// rotates.
    pub turned: &'a mut [f64],
}

impl CrowdInTick<'_> {
    #[inline]
    pub fn body(&self, slot: u32) -> &SweptBody {
        &self.bodies[slot as usize]
    }

    /// Ends a body's path `now`. It must then be given another.
    #[inline]
    pub fn end_path(&mut self, slot: u32, now: f64) {
        let body = &self.bodies[slot as usize];
        let (is_first, duration) = (body.version == 0, now - body.since);
        let SweptBody { path, surface_speed, .. } = *body;
        self.history.push(PastLeg { slot, is_first, path, duration, surface_speed });
        self.report.sense_path(slot, self.context, body, now);
        if body.inertia > 0.0 {
            self.turned[slot as usize] += body.rotor_at(self.context, now).turned;
        }
    }

    /// Leaves a body to the contact solver. Any body that goes on to meet it is deferred too.
    pub fn defer(&mut self, slot: u32) {
        let body = &mut self.bodies[slot as usize];
        (body.mode, body.ends_early, self.has_deferred) = (Mode::Deferred, false, true);
    }

    /// Puts a body's new path in the grid, and returns what it is filed under.
    #[inline]
    pub fn file(&mut self, slot: u32) -> Bounds {
        let body = &self.bodies[slot as usize];
        let bounds = body.bounds(self.window);
        self.grid.refile(slot, bounds, body.cell);
        if self.wake_detector.has_sleepers() {
            self.wake_detector.watch(body.reach());
        }
        bounds
    }

    /// Fills `found` with the bodies whose paths cross an `area`, apart from these `slots`.
    #[inline]
    pub fn others_in(&self, area: &Bounds, slots: [u32; 2], found: &mut Vec<u32>) {
        self.grid.search_into(area, found);
        // Each is soon looked at, and most are far from the cache.
        let mut kept = 0;
        for index in 0..found.len() {
            let slot = found[index];
            prefetch(self.bodies, slot);
            found[kept] = slot;
            kept += usize::from((slot != slots[0]) & (slot != slots[1]));
        }
        found.truncate(kept);
    }

    /// Queues what a body's new path leads to, except any meeting with one that is `skipped`.
    #[inline]
    pub fn predict(&mut self, slot: u32, skipped: impl Fn(u32) -> bool) {
        let (body, window) = (&self.bodies[slot as usize], self.window);
        self.queue.add(Event::end_of_leg(slot, body, window));
        if !self.context.settings.ball_collisions {
            return;
        }
        self.grid.search(&body.bounds(window), |other_slot| {
            if other_slot != slot && !skipped(other_slot) {
                self.queue.add(meeting(self.bodies, [slot, other_slot], window));
            }
        });
    }

    /// As [`Self::predict`], when every body within its `bounds` is among the `candidates`.
    #[inline]
    pub fn predict_among(&mut self, slot: u32, bounds: &Bounds, candidates: &[u32]) {
        self.queue.add(Event::end_of_leg(slot, self.body(slot), self.window));
        for &other in candidates {
            if self.grid.may_overlap(other, bounds) {
                self.predict_meeting([slot, other]);
            }
        }
    }

    #[inline]
    pub fn predict_meeting(&mut self, slots: [u32; 2]) {
        self.queue.add(meeting(self.bodies, slots, self.window));
    }
}

#[inline(always)]
fn meeting(bodies: &[SweptBody], slots: [u32; 2], window: Window) -> Option<Event> {
    let (a, b) = (&bodies[slots[0] as usize], &bodies[slots[1] as usize]);
    let time = if a.meets(b) { a.time_of_impact(b) } else { None };
    Event::meeting(time, slots, [a, b], window)
}
