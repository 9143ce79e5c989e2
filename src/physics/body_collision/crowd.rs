//! Takes the bodies that are awake through a tick.

use std::{mem::take, ops::Range};

use super::{
    event_queue::EventQueue,
    grid::Grid,
    impacts::EventLoop,
    islands::Islands,
    link_table::LinkTable,
    neighbours::NeighbourBatch,
    report::Report,
    space::CrowdInTick,
    swept_body::{PastLeg, SweptBody},
    wake_detector::WakeDetector,
    window::Window,
};
use crate::physics::{
    BodyId, Motion, Rotor, SolverDiagnostics, Threads,
    storage::buffers::{prefetch, refill, scratch},
    walls::StepContext,
};

/// The number of bodies in one piece of parallel work.
pub(super) const BATCH: usize = 1024;

const NONE: u32 = u32::MAX;

/// Buffers that are kept, so that a steady tick allocates nothing.
///
/// A body has a row, its place in the ECS's tables, and a slot, its place when sorted by the grid.
#[derive(Default)]
pub(crate) struct Crowd {
    /// These three are indexed by row.
    pub(super) keys: Vec<u32>,
    pub(super) ranks: Vec<BodyId>,
    moved_slots: Vec<u32>,
    /// These three are indexed by slot.
    pub(super) rows: Vec<u32>,
    pub(super) bodies: Vec<SweptBody>,
    turned: Vec<f64>,
    /// Whether any body may rotate.
    pub(super) has_spin: bool,
    pub(super) has_layers: bool,

    /// The tick's first window.
    pub(super) window: Window,
    pub(super) grid: Grid,
    pub(super) table: LinkTable,
    pub(super) report: Report,
    history: Vec<PastLeg>,
    pub(super) islands: Islands,
    /// The batches of the first window, and those of the later ones.
    batches: [Vec<NeighbourBatch>; 2],
    queue: EventQueue,
    impacts: EventLoop,
    has_deferred: bool,
}

/// What a body that was moved ends the tick with.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Outcome {
    pub end: Motion,
    pub rotor: Rotor,
    pub bounces: u32,
}

impl Crowd {
    /// Takes the impacts of one or two bodies. A body that meets nothing is left where it is.
    pub(super) fn take_events(
        &mut self,
        context: &StepContext,
        threads: &Threads,
        wake_detector: WakeDetector,
    ) {
        let (count, has_layers) = (self.bodies.len(), self.has_layers);
        self.history.clear();
        self.queue.clear();
        self.islands.clear();
        refill(&mut self.turned, if self.has_spin { count } else { 0 }, 0.0);
        // Sleepers count too, or the limit would differ after a save.
        self.impacts.start_tick(count.max(self.keys.len()));
        self.has_deferred = !self.table.links().is_empty();
        let (mut batches, mut impacts, mut keys) =
            (take(&mut self.batches), take(&mut self.impacts), take(&mut self.keys));
        let mut space = self.space(context, threads, wake_detector);
        if space.wake_detector.has_sleepers() {
            space.bodies.iter().for_each(|body| space.wake_detector.watch(body.reach()));
        }
        for window in std::iter::successors(Some(space.window), |window| window.next()) {
            if space.wake_detector.has_found_any() {
                break;
            }
            let is_first = window.start() == 0.0;
            let batches = scratch(&mut batches[usize::from(!is_first)], count.div_ceil(BATCH));
            if !is_first {
                move_window(&mut space, window, &mut keys[..count]);
            }
            threads.for_each(batches.iter_mut().enumerate(), |(index, batch)| {
                let slots = (index * BATCH) as u32..count.min((index + 1) * BATCH) as u32;
                match context.settings.ball_collisions {
                    true => batch.search(slots, space.bodies, has_layers, space.grid, window),
                    false => batch.find_ends_of_legs(slots, space.bodies, window),
                }
            });
            batches.iter().flat_map(|batch| &batch.overlapping).for_each(|&slot| space.defer(slot));
            space.queue.schedule_all(batches.iter().flat_map(|batch| &batch.events).copied());
            impacts.run(&mut space);
        }
        self.has_deferred = space.has_deferred;
        (self.batches, self.impacts, self.keys) = (batches, impacts, keys);
    }

    /// Has the contact solver move the bodies that were deferred, and all that come near them.
    pub(super) fn solve_islands(
        &mut self,
        context: &StepContext,
        threads: &Threads,
        wake_detector: WakeDetector,
        diagnostics: &mut SolverDiagnostics,
    ) {
        diagnostics.fallbacks.event_limits += u64::from(self.impacts.is_spent());
        let has_islands = self.has_deferred || context.walls.moving.has_hinges();
        if (has_islands || self.islands.lists_contacts) && !wake_detector.has_found_any() {
            let (mut islands, batches) = (take(&mut self.islands), take(&mut self.batches[0]));
            let first = &batches[..self.bodies.len().div_ceil(BATCH)];
            let space = &mut self.space(context, threads, wake_detector);
            islands.find_pairs(space, first);
            if has_islands {
                islands.solve(space, diagnostics);
            }
            (self.islands, self.batches[0]) = (islands, batches);
        }
    }

    fn space<'a>(
        &'a mut self,
        context: &'a StepContext,
        threads: &'a Threads,
        wake_detector: WakeDetector<'a>,
    ) -> CrowdInTick<'a> {
        CrowdInTick {
            context,
            threads,
            window: self.window,
            bodies: &mut self.bodies,
            grid: &mut self.grid,
            queue: &mut self.queue,
            report: &mut self.report,
            table: &self.table,
            wake_detector,
            history: &mut self.history,
            has_deferred: self.has_deferred,
            turned: &mut self.turned,
        }
    }

    /// Reports the last path of each body that the event queue has moved.
    pub(super) fn finish_paths(&mut self, context: &StepContext) {
        let is_watched = self.report.keeps_ledger() || context.sensors.is_some();
        for leg in self.history.iter().take_while(|_| is_watched).filter(|leg| leg.is_first) {
            let body = &self.bodies[leg.slot as usize];
            if self.report.keeps_ledger() {
                let velocity = body.motion_at(context, context.span).velocity;
                let surface_speed = body.rotor_at(context, context.span).surface_speed;
                let (velocities, speeds) = ([velocity; 2], [surface_speed; 2]);
                self.report.tally_impact(leg.slot, context, body, context.span, velocities, speeds);
            }
            self.report.sense_path(leg.slot, context, body, context.span);
        }
    }

    /// Readies the memory that [`Self::outcome`] reads.
    #[inline]
    pub(super) fn prefetch(&self, row: usize) {
        let slot = self.moved_slots.get(row).copied().filter(|&slot| slot != NONE);
        prefetch(&self.bodies, slot.unwrap_or(0));
    }

    /// Must run before [`Self::outcome`].
    pub(super) fn index_outcomes(&mut self) {
        refill(&mut self.moved_slots, self.keys.len(), NONE);
        for slot in self.history.iter().map(|leg| leg.slot).chain(self.islands.slots()) {
            self.moved_slots[self.rows[slot as usize] as usize] = slot;
        }
    }

    #[inline]
    pub(super) fn outcome(&self, row: usize, context: &StepContext) -> Option<Outcome> {
        let slot = self.moved_slots[row];
        (slot != NONE).then(|| self.outcome_of_slot(slot, context))
    }

    /// Fills in the row and the outcome of each body in `slots` that was moved.
    pub(super) fn outcomes(
        &self,
        slots: Range<u32>,
        context: &StepContext,
        outcomes: &mut Vec<(u32, Outcome)>,
    ) {
        outcomes.clear();
        for first in slots.clone().step_by(64) {
            // Whether a body has moved is a coin's toss, so they are picked out with no branch.
            let run = self.bodies[first as usize..slots.end.min(first + 64) as usize].iter();
            let mut moved = run
                .zip(0..)
                .fold(0u64, |all, (body, bit)| all | u64::from(body.version > 0) << bit);
            while moved != 0 {
                let slot = first + moved.trailing_zeros();
                outcomes.push((self.rows[slot as usize], self.outcome_of_slot(slot, context)));
                moved &= moved - 1;
            }
        }
    }

    #[inline]
    fn outcome_of_slot(&self, slot: u32, context: &StepContext) -> Outcome {
        let body = &self.bodies[slot as usize];
        let Motion { position, velocity } = body.motion_at(context, context.span);
        let end = Motion::new(position, context.settings.within_speed_limit(velocity));
        let mut rotor = body.rotor_at(context, context.span);
        rotor.turned += self.turned.get(slot as usize).unwrap_or(&0.0);
        Outcome { end, rotor, bounces: body.bounces }
    }

    /// Whether the tick had only impacts of one or two bodies, and few for each.
    pub(super) fn was_plain(&self) -> bool {
        !self.has_deferred && self.impacts.has_spare_events()
    }
}

/// Files every body under where it is in a later window.
fn move_window(space: &mut CrowdInTick, window: Window, keys: &mut [u32]) {
    let layout = space.grid.layout();
    space.window = window;
    let work = space.bodies.chunks_mut(BATCH).zip(keys.chunks_mut(BATCH));
    space.threads.for_each(work, |(bodies, keys)| {
        for (body, key) in bodies.iter_mut().zip(keys) {
            body.cell = layout.cell(body.bounds(window).center());
            *key = layout.key(body.cell);
        }
    });
    space.grid.sort_again(keys, |slot| space.bodies[slot as usize].filing(window));
}
