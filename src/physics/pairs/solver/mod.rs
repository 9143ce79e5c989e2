//! The solver for lasting contacts: sequential impulses over short substeps.
//!
//! Each contact starts from the force that it bore last, so one pass a substep is enough. Overlap is
//! removed by moving bodies, never by giving them speed.

mod contact;
mod lanes;
mod strip;
mod wall_contact;
mod work;

use bevy::math::DVec2;

use super::{
    islands::Islands,
    links::{Link, LinkTable, Links, Partner},
    member::{Member, Mode},
    neighbours::Batch,
    report::Report,
};
use crate::physics::{
    Threads, Work,
    geometry::{Bounds, Path, RoundedBox},
    threads::scratch,
    walls::{StepContext, WallIndex},
};
use strip::{Hit, Strip};

/// The overlap that is left alone, as a share of the smaller body's radius.
pub(super) const SLOP: f64 = 0.002;
/// Bodies are solved in strips of at least this many, and in no more strips than this. Thinner
/// ones would leave most contacts between strips, where one thread must solve them.
const LEAST_STRIP: usize = 1280;
const MOST_STRIPS: usize = 32;
/// In one substep, the pull alone moves a body by no more than this share of its radius.
const SUBSTEP_FALL: f64 = 2.2e-4;
const SUBSTEPS_PER_SECOND: std::ops::RangeInclusive<f64> = 480.0..=1920.0;
/// Few bodies may take more substeps than that, up to this many in all.
const BODY_SUBSTEPS_PER_SECOND: f64 = 3e6;
/// A contact is as stiff as its lighter body, so a heavier load than this needs shorter substeps.
const EASY_MASS_RATIO: f64 = 10.0;
/// An island lies still when each body is slower than the pull would make it in this many seconds.
const STILL_SECONDS: f64 = 5e-5;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Solver {
    /// By index, the slot of each body that it holds. They ascend, so indices are sorted by place.
    slots: Vec<u32>,
    /// By slot.
    indices: Vec<u32>,
    bodies: Vec<Body>,
    details: Vec<Details>,
    strips: Vec<Strip>,
    /// Contacts between strips.
    seams: Strip,
    strip_size: usize,
    step: Step,
    /// By island's root.
    is_restless: Vec<bool>,
    hits: Vec<Hit>,
    /// By index, while the ledger is open.
    paces: Vec<work::Pace>,
}

/// What every contact reads and writes: one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Body {
    position: DVec2,
    velocity: DVec2,
    /// What the velocity would be in this substep with no lasting contact.
    unsupported: DVec2,
    inverse_mass: f64,
    /// The size of its pull.
    weight: f64,
}

#[derive(Clone, Copy, Default)]
struct Details {
    pull: DVec2,
    hitbox: RoundedBox,
    restitution: f64,
}

#[derive(Clone, Copy, Default)]
struct Step {
    count: u32,
    seconds: f64,
    per_second: f64,
    /// When the current one starts, in seconds from the start of the slice.
    time: f64,
    tick: f64,
    friction: f64,
    /// The share of its velocity that drag leaves a body in a substep.
    coasting: f64,
}

impl Solver {
    pub(super) fn clear(&mut self) {
        self.slots.clear();
    }

    pub(super) fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// The position and velocity that a body ends the slice with.
    #[inline]
    pub(super) fn outcome(&self, slot: u32) -> (DVec2, DVec2) {
        let body = &self.bodies[self.indices[slot as usize] as usize];
        (body.position, body.velocity)
    }

    pub(super) fn set_velocity(&mut self, slot: u32, velocity: DVec2) {
        self.bodies[self.indices[slot as usize] as usize].velocity = velocity;
    }

    pub(super) fn set_up(
        &mut self,
        slots: impl Iterator<Item = u32>,
        members: &[Member],
        batches: &[Batch],
        table: &LinkTable,
        context: &StepContext,
        threads: &Threads,
    ) {
        self.slots.extend(slots);
        self.indices.clear();
        self.indices.resize(members.len(), NONE);
        self.bodies.clear();
        self.details.clear();
        let (mut sharpest, mut fastest_squared) = (0.0f64, 0.0f64);
        for (index, &slot) in (0..).zip(&self.slots) {
            let Member { path, pull, hitbox, inverse_mass, restitution, .. } =
                members[slot as usize];
            let (position, velocity, weight) = (path.position, path.velocity, pull.length());
            self.indices[slot as usize] = index;
            self.bodies.push(Body {
                position,
                velocity,
                unsupported: velocity,
                inverse_mass,
                weight,
            });
            self.details.push(Details { pull, hitbox, restitution });
            fastest_squared = fastest_squared.max(velocity.length_squared());
            sharpest = sharpest.max(weight / hitbox.inradius());
        }
        let inverse_masses = self.bodies.iter().map(|body| body.inverse_mass);
        let mass_ratio =
            inverse_masses.clone().fold(0.0, f64::max) / inverse_masses.fold(f64::MAX, f64::min);
        self.step =
            step(context, sharpest * (mass_ratio / EASY_MASS_RATIO).max(1.0), self.bodies.len());
        self.strip_size = self.slots.len().div_ceil(MOST_STRIPS).max(LEAST_STRIP);

        let setting = strip::Setting {
            members,
            slots: &self.slots,
            indices: &self.indices,
            table,
            step: self.step,
            fastest: fastest_squared.sqrt(),
        };
        let strips = scratch(&mut self.strips, self.slots.len().div_ceil(self.strip_size));
        threads.for_each(strips.iter_mut().enumerate(), |(number, strip)| {
            strip.set_up(
                number * self.strip_size..self.slots.len().min((number + 1) * self.strip_size),
                &setting,
                batches,
                context,
            );
        });
        self.seams.take_seams(strips);
    }

    pub(super) fn run(
        &mut self,
        context: &StepContext,
        threads: &Threads,
        mut work: Option<&mut Work>,
    ) {
        if work.is_some() {
            self.start_tally();
        }
        let mut step = self.step;
        self.seams.warm_start(&mut self.bodies);
        for substep in 0..=step.count {
            step.time = f64::from(substep) * step.seconds;
            let strips = &mut self.strips[..self.slots.len().div_ceil(self.strip_size)];
            let shares =
                (self.bodies.chunks_mut(self.strip_size).zip(self.details.chunks(self.strip_size)))
                    .zip(strips.iter_mut());
            threads.for_each(shares, |((bodies, details), strip)| {
                if substep == 0 {
                    strip.warm_start(bodies);
                    bodies.iter_mut().for_each(Body::take_back_warm_start);
                } else {
                    bodies
                        .iter_mut()
                        .zip(details)
                        .for_each(|(body, details)| body.drift(details, &step));
                }
                if substep < step.count {
                    bodies
                        .iter_mut()
                        .zip(details)
                        .for_each(|(body, details)| body.accelerate(details, &step));
                    strip.solve(bodies, details, &step, context);
                }
            });
            if substep < step.count {
                self.seams.solve(&mut self.bodies, &self.details, &step, context);
                if let Some(work) = &mut work {
                    self.tally_substep(&step, context, work);
                }
            }
        }
    }

    /// Gives the members their paths, reports the impacts, and keeps the contacts that bear a load.
    pub(super) fn finish(
        &mut self,
        members: &mut [Member],
        islands: &Islands,
        context: &StepContext,
        links: &mut Links,
        report: &mut Report,
    ) {
        self.is_restless.clear();
        self.is_restless.resize(members.len(), false);
        for (body, &slot) in self.bodies.iter_mut().zip(&self.slots) {
            let member = &members[slot as usize];
            let start = member.path.position;
            let area = Bounds::between(start, body.position).grown(member.hitbox.half_size());
            if context.walls.moving.top_speed(area).is_some() {
                body.position = report.carry(context, member, body.position - start);
                let walls = context.walls.at(context.start + context.span);
                self.is_restless[islands.root(slot)] |= !walls.has_room(start, member.hitbox);
            } else {
                body.position = keep_out_of_walls(context.walls, member, body.position);
            }
            let drift = (body.position - start) / context.span;
            let fastest = [drift, body.velocity, member.path.velocity].map(DVec2::length_squared);
            let still = STILL_SECONDS * body.weight;
            self.is_restless[islands.root(slot)] |=
                fastest.iter().any(|&speed| speed >= still * still);
        }
        let is_still = |index: u32| !self.is_restless[islands.root(self.slots[index as usize])];
        for (index, (body, &slot)) in (0..).zip(self.bodies.iter_mut().zip(&self.slots)) {
            let member = &mut members[slot as usize];
            let start = member.path.position;
            if is_still(index) {
                (body.position, body.velocity) = (start, DVec2::ZERO);
            }
            member.place(start, (body.position - start) / context.span, 0.0);
            (member.mode, member.until, member.ends_early) = (Mode::Packed, context.span, false);
        }

        let id = |index: u32| members[self.slots[index as usize] as usize].id;
        // A still island keeps its old forces too, so that the next tick repeats this one exactly.
        let carried = |index: u32, brought: DVec2, impulse: DVec2| {
            Some(if is_still(index) { brought } else { impulse * self.step.per_second })
                .filter(|&force| force != DVec2::ZERO)
        };
        let strips = &mut self.strips[..self.slots.len().div_ceil(self.strip_size)];
        for strip in strips.iter_mut().chain([&mut self.seams]) {
            links.all.extend(strip.pair_forces().filter_map(|([a, b], brought, impulse)| {
                Some(Link::between(id(a), id(b), carried(a, brought, impulse)?))
            }));
            links.all.extend(strip.wall_forces().filter_map(|(body, piece, brought, impulse)| {
                Some(Link {
                    body: id(body),
                    partner: Partner::Wall(piece),
                    force: carried(body, brought, impulse)?,
                })
            }));
            strip.hand_over_hits(&mut self.hits);
        }
        self.hits.sort_unstable_by_key(Hit::order);
        for hit in self.hits.drain(..) {
            hit.send(&self.slots, members, report);
        }
    }
}

/// `sharpest` is the largest pull that a body must bear, divided by its radius.
fn step(context: &StepContext, sharpest: f64, bodies: usize) -> Step {
    let (least, most) = SUBSTEPS_PER_SECOND.into_inner();
    let most = most.max(BODY_SUBSTEPS_PER_SECOND / bodies.max(8) as f64);
    let count =
        ((sharpest / SUBSTEP_FALL).sqrt().clamp(least, most) * context.span - 1e-9).ceil().max(2.0);
    let seconds = context.span / count;
    Step {
        count: count as u32,
        seconds,
        per_second: seconds.recip(),
        time: 0.0,
        tick: context.settings.tick_seconds(),
        friction: context.settings.friction,
        coasting: libm::exp(-context.settings.drag * seconds),
    }
}

impl Body {
    /// Warm starting has added each contact's impulse. This leaves them as if from a substep before.
    fn take_back_warm_start(&mut self) {
        let support = self.velocity - self.unsupported;
        (self.velocity, self.unsupported) = (self.unsupported, self.unsupported - support);
    }

    /// Starts a substep with the pull, and with the same support as in the last one.
    #[inline]
    fn accelerate(&mut self, details: &Details, step: &Step) {
        let support = self.velocity - self.unsupported;
        self.unsupported = (self.velocity + details.pull * step.seconds) * step.coasting;
        self.velocity = self.unsupported + support;
    }

    #[inline]
    fn drift(&mut self, details: &Details, step: &Step) {
        // A body in free flight keeps to its parabola, and so to its energy.
        let lag = if self.velocity == self.unsupported { 0.5 * step.seconds } else { 0.0 };
        self.position += (self.velocity - details.pull * lag) * step.seconds;
    }

    /// An impact is over at once, so it must not be repeated as support in the next substep.
    #[inline]
    fn strike(&mut self, velocity: DVec2) {
        let support = self.velocity - self.unsupported;
        (self.velocity, self.unsupported) = (velocity + support, velocity);
    }
}

/// However hard a pile pushes, a body ends clear of every wall, and on the side where it began.
fn keep_out_of_walls(walls: &WallIndex, member: &Member, wanted: DVec2) -> DVec2 {
    let (start, hitbox) = (member.path.position, member.hitbox);
    let path = Path::straight(start, wanted - start);
    if walls.is_open(&path.bounds(1.0).grown(hitbox.half_size())) {
        return wanted;
    }
    let fixed = walls.fixed();
    fixed.pushed_clear(wanted, hitbox).filter(|&clear| fixed.in_sight(start, clear)).unwrap_or_else(
        || walls.sweep(&path, 1.0, hitbox, None).map_or(start, |(time, _)| path.position_at(time)),
    )
}
