//! Shares out a large gas among threads, as strips of the grid's rows.
//!
//! Each strip is taken through the tick on its own, with some rows of its neighbours. If neighbours
//! agree on every body near their seam, the result is what one queue would have given, bit for bit.
//! Otherwise it is dropped, and one queue does the tick.

use std::ops::Range;

use bevy::prelude::Query;

use super::{
    columns::{self, Bodies},
    crowd::{Crowd, Outcome},
    grid::Layout,
    sleep::Sleepers,
};
use crate::physics::{
    Bounce, Mass, Obstacle, SolverDiagnostics, Threads, Work,
    components::bounce::{MESSAGES_PER_TICK, shrink},
    diagnostics::ledger::kinetic,
    sensors::Entries,
    storage::buffers::scratch,
    walls::StepContext,
};

/// Near a seam a body may go one row from its own, so it meets none from more than this many away.
const BAND: u32 = 2;
/// The rows borrowed from a neighbour. What is missing beyond them seldom gets to the band in a tick.
const HALO: u32 = BAND + 3;
const LEAST_ROWS: u32 = 6 * HALO;
const LEAST_BODIES: usize = 2048;
/// More bodies than this outgrow the processor's cache.
const CACHE_BODIES: usize = 32_768;
/// After a failure, strips are left alone for up to this many ticks.
const LONGEST_PAUSE: u32 = 32;

#[derive(Default)]
pub(crate) struct Strips {
    strips: Vec<Strip>,
    /// Each thread has one crowd.
    crowds: Vec<Crowd>,
    count: usize,
    /// The strip of each impact, in time order, and the indices of its messages there.
    order: Vec<(u32, Range<u32>)>,
    /// By strip, the bits of the time of its next impact to be merged.
    next_times: Vec<u64>,
    pause: u32,
    ticks_to_wait: u32,
}

#[derive(Default)]
struct Strip {
    rows: Range<u32>,
    /// Whether the strip had only impacts of one or two bodies, and no body went far near a seam.
    is_valid: bool,
    /// The row in the ECS's tables and the outcome of each of the strip's own bodies that moved.
    outcomes: Vec<(u32, Outcome)>,
    /// The outcomes of all bodies near the lower seam, and of those near the upper one.
    bands: [Vec<(u32, Outcome)>; 2],
    messages: Vec<Bounce>,
    entries: Entries,
    /// The time of each impact in the strip's rows, latest first, and the indices of its messages.
    impacts: Vec<(f64, Range<u32>)>,
}

impl Strips {
    /// Tries the tick of a `whole` crowd that is sorted and has no lasting contact. Returns whether
    /// it succeeded.
    pub(super) fn collide(
        &mut self,
        whole: &Crowd,
        bodies: &Bodies,
        context: &StepContext,
        threads: &Threads,
        diagnostics: &mut SolverDiagnostics,
    ) -> bool {
        if self.ticks_to_wait > 0 {
            self.ticks_to_wait -= 1;
            diagnostics.fallbacks.strips += 1;
            return false;
        }
        if !self.cut(whole, threads.count(), context) {
            return false;
        }
        let each = self.count.div_ceil(threads.count());
        let groups = self.strips[..self.count].chunks_mut(each);
        let work = scratch(&mut self.crowds, groups.len()).iter_mut().zip(groups);
        threads.for_each(work, |(crowd, strips)| {
            strips.iter_mut().for_each(|strip| strip.run(crowd, whole, bodies, context));
        });
        let stands = self.agree() && self.merge_impacts();
        self.ticks_to_wait = if stands { 0 } else { self.pause };
        self.pause = if stands { 0 } else { (2 * self.pause + 1).min(LONGEST_PAUSE) };
        diagnostics.strip_ticks += u64::from(stands);
        diagnostics.fallbacks.strips += u64::from(!stands);
        stands
    }

    pub(super) fn outcomes(&self) -> impl Iterator<Item = &[(u32, Outcome)]> {
        self.strips[..self.count].iter().map(|strip| &strip.outcomes[..])
    }

    pub(super) fn messages(&self) -> impl Iterator<Item = Bounce> {
        self.order.iter().flat_map(|(strip, Range { start, end })| {
            self.strips[*strip as usize].messages[*start as usize..*end as usize].iter().copied()
        })
    }

    pub(super) fn entries(&mut self) -> impl Iterator<Item = &mut Entries> {
        self.strips[..self.count].iter_mut().map(|strip| &mut strip.entries)
    }

    /// All that the tick has to enter in the ledger.
    pub(super) fn work(&self, masses: &Query<&Mass>) -> Work {
        let of_bounce = |bounce: Bounce| {
            let gain = kinetic(bounce.velocity_after) - kinetic(bounce.velocity_before);
            masses.get(bounce.body).map_or(0.0, |mass| mass.0 * gain)
        };
        let impacts = self.messages().filter(|bounce| !bounce.applied.is_repeat);
        Work { bounces: impacts.map(of_bounce).sum(), ..Work::default() }
    }

    /// Gives each strip about as many bodies, and returns whether strips are worth using.
    fn cut(&mut self, whole: &Crowd, threads: usize, context: &StepContext) -> bool {
        let (layout, bodies) = (whole.grid.layout(), whole.rows.len());
        let last_row = layout.cell(context.walls.extent().max).y.min(1 << 30);
        let wanted = bodies.div_ceil(CACHE_BODIES).next_multiple_of(threads);
        let most = (bodies / LEAST_BODIES).min((last_row / LEAST_ROWS) as usize);
        self.count = wanted.min(if most > threads { most - most % threads } else { most });
        // In a grid that wraps round, one row holds bodies from distant places.
        if self.count < 2 || last_row + 2 > layout.shape.y || !whole.window.is_whole() {
            return false;
        }
        let (count, mut row) = (self.count, 0);
        (1..).zip(scratch(&mut self.strips, count)).all(|(number, strip)| {
            let (first, end) = (row, (bodies * number / count) as u32);
            let is_full = |row: &u32| number < count && whole.grid.first_slot(*row) >= end;
            row = (first..layout.shape.y).find(is_full).unwrap_or(layout.shape.y);
            strip.rows = first..row;
            row - first > HALO
        })
    }

    fn agree(&self) -> bool {
        let strips = &self.strips[..self.count];
        strips.iter().all(|strip| strip.is_valid)
            && strips.array_windows().all(|[low, high]| low.bands[1] == high.bands[0])
    }

    /// Fails where two impacts tie, since one queue might have had them the other way round.
    fn merge_impacts(&mut self) -> bool {
        let (strips, mut latest, mut messages) = (&mut self.strips[..self.count], u64::MAX, 0);
        let next_time =
            |strip: &Strip| strip.impacts.last().map_or(u64::MAX, |next| next.0.to_bits());
        self.next_times.clear();
        self.next_times.extend(strips.iter().map(next_time));
        self.order.clear();
        loop {
            let sooner =
                |a: (u64, usize), b: (u64, usize)| std::hint::select_unpredictable(b.0 < a.0, b, a);
            let (time, strip) =
                self.next_times.iter().copied().zip(0..).fold((u64::MAX, 0), sooner);
            let Some((_, indices)) = strips[strip].impacts.pop() else {
                return messages < MESSAGES_PER_TICK;
            };
            if std::mem::replace(&mut latest, time) == time {
                return false;
            }
            self.next_times[strip] = next_time(&strips[strip]);
            messages += indices.len();
            self.order.push((strip as u32, indices));
        }
    }
}

impl Strip {
    fn run(&mut self, crowd: &mut Crowd, whole: &Crowd, bodies: &Bodies, context: &StepContext) {
        let (layout, Range { start, end }) = (whole.grid.layout(), self.rows.clone());
        let rows = start.saturating_sub(HALO)..(end + HALO).min(layout.shape.y);
        let slots = whole.grid.first_slot(rows.start)..whole.grid.first_slot(rows.end);
        crowd.grid.copy_rows(&whole.grid, rows.clone());
        whole.rows[slots.start as usize..slots.end as usize].clone_into(&mut crowd.rows);
        crowd.window = whole.window;
        crowd.report.open(whole.report.output.start, whole.report.keeps_ledger());
        let slot = |row: u32| whole.grid.first_slot(row.min(layout.shape.y)) - slots.start;
        crowd.report.own_slots = Some(slot(start)..slot(end));
        let alone = Threads::new(1);
        columns::gather(bodies, context, &alone, crowd);
        crowd.take_events(context, &alone, Sleepers::default().wake_detector());
        crowd.finish_paths(context);
        let work = crowd.report.work();

        let mut seams = [start, end].into_iter().filter(|&row| row > 0 && row < layout.shape.y);
        self.is_valid = crowd.was_plain()
            // Neighbours would enter a shared body twice, and only an impact's work shows in a message.
            && [work.friction, work.drag, work.seek] == [0.0; 3]
            && crowd.report.output.bounces.len() < MESSAGES_PER_TICK
            && !seams.any(|seam| crowd.grid.has_distant_body_in(seam - 1..=seam))
            && !crowd.grid.has_distant_body_in(layout.shape.y..=u32::MAX);
        self.note_outcomes(crowd, slot, context);
        std::mem::swap(&mut self.messages, &mut crowd.report.output.bounces);
        shrink(&mut self.messages);
        std::mem::swap(&mut self.entries, &mut crowd.report.output.entries);
        self.note_impacts(layout);
    }

    /// `slot` gives the `crowd`'s first slot in a row.
    fn note_outcomes(&mut self, crowd: &Crowd, slot: impl Fn(u32) -> u32, context: &StepContext) {
        let Range { start, end } = self.rows;
        let bands = [start, end].map(|seam| slot(seam.saturating_sub(BAND))..slot(seam + BAND));
        let own = slot(start)..slot(end);
        crowd.outcomes(own, context, &mut self.outcomes);
        for (outcomes, band) in self.bands.iter_mut().zip(bands) {
            crowd.outcomes(band, context, outcomes);
        }
    }

    fn note_impacts(&mut self, layout: Layout) {
        self.impacts.clear();
        let mut end = self.messages.len();
        while let Some(last) = self.messages[..end].iter().rposition(|it| !it.applied.is_repeat) {
            let Bounce { time, point, other, .. } = self.messages[last];
            let start = last.saturating_sub(usize::from(matches!(other, Obstacle::Body(_))));
            if self.rows.contains(&layout.cell(point).y) {
                self.impacts.push((time, start as u32..end as u32));
            }
            end = start;
        }
        self.is_valid &= end == 0;
    }
}
