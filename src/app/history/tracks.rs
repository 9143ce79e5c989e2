//! Samples of a few bodies and of the world's totals over the timeline. A path that an edit has
//! replaced is kept as a ghost.

use std::collections::{BTreeMap, VecDeque};

use bevy::{math::DVec2, prelude::*};

use super::Moment;
use crate::physics::{
    BodyId, Bounce, Clock, Ledger, Teleported, Totals, WorldSettings,
    diagnostics::ledger::{EnergyParts, HingeParts},
};
use crate::scene::gas::Gauge;

/// This many bodies are followed, the watched one among them. Half are old, and half new.
const BODIES: usize = 16;
const SAMPLES_PER_TRACK: usize = 9000;
const SAMPLES_PER_SECOND: f64 = 60.0;
/// This many of a body's bounces and passages through portals are sampled in one tick.
const EVENTS_PER_TICK: usize = 4;
const SECONDS: f64 = 62.0;
/// In a larger crowd, only the watched body is followed.
const SMALL_CROWD: usize = 20_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample<T> {
    /// The moment on the timeline. A bounce lies between ticks, and has samples before and after it.
    pub moment: f64,
    /// The time on the clock, in seconds.
    pub time: f64,
    /// Whether an edit, a reset or a gap lies between this sample and the one before.
    pub is_start: bool,
    /// Whether a portal lies between this sample and the one before.
    pub is_exit: bool,
    pub value: T,
}

impl<T> Sample<T> {
    fn new(moment: f64, time: f64, value: T) -> Self {
        Self { moment, time, is_start: false, is_exit: false, value }
    }
}

/// A body at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodySample {
    pub position: DVec2,
    pub velocity: DVec2,
    /// In degrees a second.
    pub spin: f64,
}

/// The whole world at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WorldSample {
    pub totals: Totals,
    pub temperature: f64,
    /// The chamber's area in the tick before this moment.
    pub area: f64,
    /// The pressure's integral over time. Only its differences within a stretch mean anything.
    pub pressure_integral: f64,
}

/// A series of samples, the oldest first.
#[derive(Clone, Debug)]
pub(crate) struct Track<T> {
    pub samples: VecDeque<Sample<T>>,
    /// The state after the latest tick, which may not be among the samples.
    latest: Option<Sample<T>>,
}

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self { samples: VecDeque::new(), latest: None }
    }
}

impl<T: Copy + PartialEq> Track<T> {
    /// How many samples there are up to `moment`.
    pub fn until(&self, moment: f64) -> usize {
        self.samples.partition_point(|sample| sample.moment <= moment)
    }

    /// The unbroken stretch that `moment` is in, or that came last before it.
    pub fn run_at(&self, moment: f64) -> impl Iterator<Item = &Sample<T>> {
        let here = self.until(moment);
        let first = self.samples.range(..here).rposition(|sample| sample.is_start).unwrap_or(0);
        let later = self.samples.range(here..).take_while(|sample| !sample.is_start).count();
        self.samples.range(first..here + later)
    }

    /// Whether the tick that ends at `moment` has been followed before.
    fn has_seen(&self, moment: f64) -> bool {
        self.latest.is_some_and(|latest| latest.moment >= moment)
    }

    /// Takes the state before a tick. If that is not where the last one ended, a new stretch starts.
    fn begin_tick(&mut self, before: Sample<T>) {
        let continues = |latest: Sample<T>| {
            (latest.moment, latest.time, latest.value) == (before.moment, before.time, before.value)
        };
        if !self.has_seen(before.moment + 1.0) && !self.latest.is_some_and(continues) {
            self.samples.push_back(Sample { is_start: true, ..before });
        }
    }

    fn end_tick(&mut self, after: Sample<T>, tick_rate: f64) {
        if !self.has_seen(after.moment) {
            self.latest = Some(after);
            let stride = (tick_rate / SAMPLES_PER_SECOND).max(1.0) as u64;
            self.samples.extend((after.moment as u64).is_multiple_of(stride).then_some(after));
            let expired = self.until(after.moment - SECONDS * tick_rate);
            self.samples.drain(..expired.max(self.samples.len().saturating_sub(SAMPLES_PER_TRACK)));
        }
    }

    /// Cuts off all that came after `moment`, and returns it.
    fn branch(&mut self, moment: f64) -> Self {
        let mut samples = self.samples.split_off(self.until(moment));
        self.latest = self.samples.back().copied();
        if let Some(start) = self.latest.filter(|_| !samples.is_empty()) {
            samples.push_front(start);
        }
        Self { samples, latest: None }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Tracks {
    /// The body that the user has selected.
    pub watched: Option<BodyId>,
    /// The entity may be out of date, since a rewind spawns every body anew.
    pub live: BTreeMap<BodyId, (Entity, Track<BodySample>)>,
    pub ghosts: BTreeMap<BodyId, Track<BodySample>>,
    /// The totals are sampled only while the ledger is open.
    pub totals: Track<WorldSample>,
}

impl Tracks {
    /// Turns all that came after `moment` into ghosts.
    pub(super) fn branch(&mut self, moment: u64) {
        self.totals.branch(moment as f64);
        let ghosts =
            self.live.iter_mut().map(|(&id, (_, track))| (id, track.branch(moment as f64)));
        self.ghosts = ghosts.filter(|(_, ghost)| !ghost.samples.is_empty()).collect();
    }

    pub fn forget_ghosts(&mut self) {
        self.ghosts.clear();
    }

    /// Chooses the bodies to follow, and finds their entities.
    fn choose_bodies(&mut self, bodies: &Bodies, now: f64) {
        let is_small = bodies.count() <= SMALL_CROWD;
        if !is_small {
            self.live.retain(|&id, _| Some(id) == self.watched);
            let is_found = |id| {
                self.live
                    .get(&id)
                    .and_then(|(entity, _)| bodies.get(*entity).ok())
                    .is_some_and(|body| *body.1 == id)
            };
            if self.watched.is_none_or(is_found) {
                return;
            }
        }
        let mut newest: Option<(BodyId, Entity)> = None;
        for (entity, &id, ..) in bodies {
            if let Some((known, _)) = self.live.get_mut(&id) {
                *known = entity;
            } else if Some(id) == self.watched || (is_small && self.live.len() < BODIES) {
                self.live.insert(id, (entity, default()));
            } else if is_small {
                newest = newest.max(Some((id, entity)));
            }
        }
        let gone = self
            .live
            .iter()
            .find(|(_, (_, track))| track.latest.is_some_and(|latest| latest.moment < now - 1.0));
        let gone = gone.map(|(&id, _)| id);
        // A stream would otherwise push each body out before it had gone anywhere.
        let may_replace = |id| {
            self.live
                .last_key_value()
                .is_some_and(|(&known, (_, track))| id > known && track.samples.len() > 20)
        };
        if let Some((id, entity)) = newest.filter(|&(id, _)| gone.is_some() || may_replace(id)) {
            self.live.insert(id, (entity, default()));
        }
        if self.live.len() > BODIES {
            let spare = gone
                .into_iter()
                .chain(self.live.keys().copied().skip(BODIES / 2))
                .find(|&id| Some(id) != self.watched);
            spare.map(|id| self.live.remove(&id));
        }
    }

    fn followed<'a>(
        &'a mut self,
        bodies: &'a Bodies,
    ) -> impl Iterator<Item = (Entity, BodySample, &'a mut Track<BodySample>)> {
        self.live.iter_mut().filter_map(|(id, (entity, track))| {
            let (_, _, (position, velocity, .., (_, spin), _)) =
                bodies.get(*entity).ok().filter(|body| body.1 == id)?;
            let spin = spin.map_or(0.0, |spin| spin.rate);
            Some((*entity, BodySample { position: position.0, velocity: velocity.0, spin }, track))
        })
    }
}

type Bodies<'w, 's> = Query<'w, 's, (Entity, &'static BodyId, EnergyParts<'static>)>;

fn sample_world(
    bodies: &Bodies,
    hinges: &Query<HingeParts>,
    settings: &WorldSettings,
    area: f64,
    pressure_integral: f64,
) -> WorldSample {
    let mut totals = Totals::default();
    bodies.iter().for_each(|(.., parts)| totals.add(parts, settings));
    hinges.iter().for_each(|wall| totals.add_hinge(wall));
    WorldSample { totals, temperature: totals.temperature(bodies.count()), area, pressure_integral }
}

/// The straight pieces of the path through these samples, with none across a portal or an edit.
pub(crate) fn steps<'a>(
    samples: impl Iterator<Item = &'a Sample<BodySample>> + Clone,
) -> impl Iterator<Item = [&'a Sample<BodySample>; 2]> {
    let pairs = samples.clone().zip(samples.skip(1));
    pairs.filter(|(_, to)| !to.is_start && !to.is_exit).map(|(from, to)| [from, to])
}

impl Track<WorldSample> {
    fn pressure_integral(&self) -> f64 {
        self.latest.map_or(0.0, |latest| latest.value.pressure_integral)
    }

    /// The means of the pressure and of the area over the second up to `moment`, or what there is of it.
    pub fn pressure_and_area(&self, moment: f64) -> Option<[f64; 2]> {
        let run = self.samples.range(..self.until(moment));
        let last = run.clone().next_back()?;
        // The first sample of a stretch has had no tick.
        let ticked = run.rev().take_while(|it| !it.is_start && it.time > last.time - 1.0 + 1e-9);
        let (count, area) =
            ticked.fold((0, 0.0), |(count, sum), it| (count + 1, sum + it.value.area));
        let first =
            self.samples.get(self.until(moment).checked_sub(count + 1)?).filter(|_| count > 0)?;
        Some([
            (last.value.pressure_integral - first.value.pressure_integral)
                / (last.time - first.time),
            area / count as f64,
        ])
    }
}

pub(super) fn begin_tick(
    moment: Res<Moment>,
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    bodies: Bodies,
    hinges: Query<HingeParts>,
    ledger: Option<Res<Ledger>>,
    mut tracks: ResMut<Tracks>,
) {
    let (moment, time) = (moment.now as f64 - 1.0, clock.seconds(&settings));
    tracks.choose_bodies(&bodies, moment);
    for (_, value, track) in tracks.followed(&bodies) {
        track.begin_tick(Sample::new(moment, time, value));
    }
    // The totals are not broken at an edit, so that its effect shows as a jump.
    let continues =
        tracks.totals.latest.is_some_and(|latest| (latest.moment, latest.time) == (moment, time));
    if ledger.is_some() && !continues {
        let pressure_integral = tracks.totals.pressure_integral();
        let value = sample_world(&bodies, &hinges, &settings, 0.0, pressure_integral);
        tracks.totals.begin_tick(Sample::new(moment, time, value));
    }
}

pub(crate) fn end_tick(
    moment: Res<Moment>,
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    bodies: Bodies,
    hinges: Query<HingeParts>,
    ledger: Option<Res<Ledger>>,
    mut bounces: MessageReader<Bounce>,
    mut passages: MessageReader<Teleported>,
    gauge: Option<Res<Gauge>>,
    mut tracks: ResMut<Tracks>,
) {
    let (moment, time, rate) = (moment.now as f64, clock.seconds(&settings), settings.tick_rate);
    tracks.ghosts.retain(|_, ghost| {
        ghost.samples.back().is_some_and(|last| last.moment > moment - SECONDS * rate)
    });
    if ledger.is_some() && !tracks.totals.has_seen(moment) {
        let Gauge { pressure, area } = gauge.as_deref().copied().unwrap_or_default();
        let before = tracks.totals.pressure_integral();
        let value = sample_world(&bodies, &hinges, &settings, area, before + pressure / rate);
        tracks.totals.end_tick(Sample::new(moment, time, value), rate);
    }
    let followed = tracks.followed(&bodies).filter(|(.., track)| !track.has_seen(moment));
    let mut followed: Vec<_> = followed.map(|body| (body, Vec::new())).collect();
    if followed.is_empty() {
        passages.clear();
        return bounces.clear();
    }
    let sample = |then: f64, position, velocity, spin| {
        let moment = (moment - (time - then) * rate).clamp(moment - 1.0, moment);
        Sample::new(moment, then, BodySample { position, velocity, spin })
    };
    for it in passages.read() {
        if let Some(((_, now, _), events)) = followed.iter_mut().find(|(body, _)| body.0 == it.body)
        {
            let exit =
                Sample { is_exit: true, ..sample(it.time, it.to, it.velocity_after, now.spin) };
            // The last passage is always kept, since a line would otherwise lead to where it ends.
            events.truncate(2 * (EVENTS_PER_TICK - 1));
            events.extend([sample(it.time, it.from, it.velocity_before, now.spin), exit]);
        }
    }
    for it in bounces.read() {
        if let Some((_, events)) = followed.iter_mut().find(|(body, _)| body.0 == it.body)
            && events.len() < 2 * EVENTS_PER_TICK
        {
            events.push(sample(it.time, it.position, it.velocity_before, it.spin_before));
            events.push(sample(it.time, it.position, it.velocity_after, it.spin_after));
        }
    }
    for ((_, value, track), mut events) in followed {
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        track.samples.extend(events);
        track.end_tick(Sample::new(moment, time, value), rate);
    }
}
