//! Judges a race: who has crossed the line and when, who leads, and when it is over.

use std::sync::Arc;

use bevy::{math::DVec2, platform::collections::HashMap, prelude::*};

use super::{
    distance_field::DistanceField,
    line_up::{LineUp, race_scene},
    slow_motion::SlowMotion,
    stall::StallDetector,
};
use crate::physics::{
    BodyId, Clock, Hitbox, Input, Position, Removals, Velocity, WorldSettings, geometry::Bounds,
};
use crate::scene::{
    Scene, SceneError,
    flow::{Arrivals, Fate},
    race::{End, RaceRules},
};

/// The standings are measured this many seconds apart. A crossing has its exact time all the same.
const MEASURING_INTERVAL: f64 = 0.1;
/// A body moves if it goes this share of a marble's radius in a second.
const LEAST_SPEED: f64 = 0.01;
/// A zone that shares an edge with the finish may take a marble this many metres short of it.
const FINISH_TOLERANCE: f64 = 1e-9;

#[derive(Clone)]
pub(crate) struct Racer {
    /// Its index among the entrants.
    pub entrant: usize,
    pub body: BodyId,
    pub status: Status,
    /// Where it was last measured, or where it left the world.
    pub position: DVec2,
    /// Its distance to the finish, how fast that has been falling, and the least that it has been.
    distance: f64,
    closing_speed: f64,
    least_distance: f64,
    /// Its distance when it last counted as making progress.
    distance_at_progress: f64,
}

impl Racer {
    fn seconds_to_line(&self) -> f64 {
        if self.closing_speed > 0.0 { self.distance / self.closing_speed } else { f64::INFINITY }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    Racing,
    /// It crossed the line at this time.
    Finished(f64),
    /// A zone or a wall has taken it, or it has left an open world.
    Lost,
}

#[derive(Resource, Clone)]
pub(crate) struct Referee {
    /// The race's scene, which has no marbles.
    course: Arc<Scene>,
    pub rules: RaceRules,
    pub hitbox: Hitbox,
    /// In the list's order.
    pub racers: Vec<Racer>,
    /// The racers by their places. The first `finishers` of them have crossed the line.
    pub order: Vec<usize>,
    pub finishers: usize,
    pub seconds: f64,
    /// The time at which the winners became known.
    pub decided_at: Option<f64>,
    pub is_over: bool,
    pub(super) slow_motion: SlowMotion,
    racer_of: HashMap<BodyId, usize>,
    field: Arc<DistanceField>,
    stall: StallDetector,
    last_measurement: f64,
}

impl Referee {
    /// Replaces all that is in `world` with the race that a scene holds. If it fails, nothing changes.
    pub fn begin(world: &mut World, course: Arc<Scene>) -> Result<Self, SceneError> {
        let rules = course.rules.race().cloned().unwrap_or_default();
        let LineUp { scene, hitbox, bodies } = LineUp::new(&course, &rules)?;
        scene.spawn(world)?;
        let entrants = rules.entrants.iter().enumerate();
        let entrants = entrants.flat_map(|(index, it)| std::iter::repeat_n(index, it.marbles));
        let racer = |(entrant, &body)| Racer {
            entrant,
            body,
            status: Status::Racing,
            position: DVec2::ZERO,
            distance: f64::INFINITY,
            closing_speed: 0.0,
            least_distance: f64::INFINITY,
            distance_at_progress: f64::INFINITY,
        };
        let mut referee = Self {
            hitbox,
            racers: entrants.zip(&bodies).map(racer).collect(),
            order: (0..bodies.len()).collect(),
            finishers: 0,
            seconds: 0.0,
            is_over: false,
            racer_of: bodies.iter().copied().zip(0..).collect(),
            field: Arc::new(DistanceField::new(&course, rules.finish, rules.kind.shape())),
            stall: StallDetector::new(&course),
            last_measurement: 0.0,
            decided_at: None,
            slow_motion: default(),
            rules,
            course,
        };
        referee.measure(world);
        referee.rank();
        referee.prepare_tick(world);
        Ok(referee)
    }

    /// Gives the next tick its K. Nobody may work a flipper or a paddle, which would favour a racer.
    pub fn prepare_tick(&self, world: &mut World) {
        let restitution = self.restitution();
        let settings = world.resource_mut::<WorldSettings>();
        settings.map_unchanged(|it| &mut it.restitution).set_if_neq(restitution);
        world.resource_mut::<Input>().set_if_neq(Input::default());
    }

    /// Takes note of the tick that has just run.
    pub fn observe(&mut self, world: &mut World) {
        if self.is_over {
            return;
        }
        let before = self.seconds;
        self.seconds = world.resource::<Clock>().seconds(world.resource());
        let has_departures = self.note_departures(world, before);
        let is_due = self.seconds - self.last_measurement > MEASURING_INTERVAL - 1e-9;
        if is_due {
            self.measure(world);
        }
        if is_due || has_departures {
            self.is_over = self.racing().next().is_none() || self.stall.has_stalled(self.seconds);
            self.rank();
            self.watch_for_close_finish();
            let is_won =
                self.rules.win.end == End::First && self.finishers >= self.winning_places();
            if is_won || self.is_over {
                self.decided_at.get_or_insert(self.seconds);
            }
        }
        self.prepare_tick(world);
    }

    /// K at this moment.
    pub fn restitution(&self) -> f64 {
        let latest = self.rules.restitution_changes[..self.changes_made()].last();
        latest.map_or(self.course.world.restitution, |&(_, k)| k)
    }

    /// Records a change of K, in place of any that a replay had yet to make.
    pub fn change_restitution(&mut self, k: f64) {
        let (made, now) = (self.changes_made(), self.seconds);
        self.rules.restitution_changes.truncate(made);
        self.rules.restitution_changes.pop_if(|&mut (time, _)| time == now);
        if k != self.restitution() {
            self.rules.restitution_changes.push((now, k));
        }
    }

    /// Whether K has been other than the course's.
    pub fn is_altered(&self) -> bool {
        self.changes_made() > 0
    }

    fn changes_made(&self) -> usize {
        self.rules.restitution_changes.partition_point(|&(time, _)| time <= self.seconds)
    }

    /// The scene that gives this same race again.
    pub fn replay(&self) -> Scene {
        race_scene(&self.course, self.rules.clone())
    }

    pub fn seed(&self) -> u64 {
        self.rules.seed.unwrap_or_default()
    }

    pub fn name(&self, racer: usize) -> &str {
        &self.rules.entrants[self.racers[racer].entrant].name
    }

    pub fn racer_of(&self, body: BodyId) -> Option<usize> {
        self.racer_of.get(&body).copied()
    }

    pub fn time(&self, racer: usize) -> Option<f64> {
        if let Status::Finished(time) = self.racers[racer].status { Some(time) } else { None }
    }

    /// Those who are still on the course, the leader first.
    pub fn racing(&self) -> impl DoubleEndedIterator<Item = usize> {
        let rest = self.order[self.finishers..].iter().copied();
        rest.filter(|&racer| self.racers[racer].status == Status::Racing)
    }

    /// Each place, from 1, with its racer, beginning with the place that wins.
    pub fn ranking(&self) -> impl Iterator<Item = (usize, usize)> {
        let count = self.order.len();
        let index =
            move |rank| if self.rules.win.end == End::Last { count - 1 - rank } else { rank };
        (0..count).map(move |rank| (index(rank) + 1, self.order[index(rank)]))
    }

    /// How many places win. At least one place does not.
    pub fn winning_places(&self) -> usize {
        self.rules.win.places.min(self.racers.len().saturating_sub(1))
    }

    pub fn winners(&self) -> impl Iterator<Item = usize> {
        self.ranking().take(self.winning_places()).map(|(_, racer)| racer)
    }

    /// The arrivals are in the order of their exact times, and of the shuffled bodies where those tie.
    fn note_departures(&mut self, world: &World, tick_start: f64) -> bool {
        let removals = &world.resource::<Removals>().done;
        let finish = self.rules.finish.grown(DVec2::splat(FINISH_TOLERANCE));
        for arrival in &world.resource::<Arrivals>().0 {
            if arrival.fate != Fate::Gem
                && finish.contains(&Bounds::around(arrival.position, DVec2::ZERO))
                && let Some(gone) = removals.iter().find(|gone| gone.entity == arrival.body)
                && let Some(index) = self.racer_of(gone.id)
            {
                let racer = &mut self.racers[index];
                (racer.status, racer.position) =
                    (Status::Finished(tick_start + arrival.time), arrival.position);
                self.order.retain(|&other| other != index);
                self.order.insert(self.finishers, index);
                self.finishers += 1;
                self.stall.last_progress = self.seconds;
            }
        }
        for gone in removals {
            let racer = self.racer_of(gone.id).map(|index| &mut self.racers[index]);
            if let Some(racer) = racer.filter(|racer| racer.status == Status::Racing) {
                let arrivals = &world.resource::<Arrivals>().0;
                let taken =
                    arrivals.iter().rfind(|it| it.body == gone.entity && it.fate != Fate::Gem);
                (racer.status, racer.position) =
                    (Status::Lost, taken.map_or(gone.position, |it| it.position));
                racer.least_distance = racer.least_distance.min(self.field.at(racer.position));
            }
        }
        !removals.is_empty()
    }

    fn measure(&mut self, world: &mut World) {
        let interval = self.seconds - std::mem::replace(&mut self.last_measurement, self.seconds);
        let step = self.hitbox.shape().inradius();
        for (&body, position, velocity) in
            world.query::<(&BodyId, &Position, &Velocity)>().iter(world)
        {
            // Any body may be on its way to a switch.
            if velocity.length() > LEAST_SPEED * step {
                self.stall.last_movement = self.seconds;
            }
            let Some(racer) = self.racer_of(body).map(|index| &mut self.racers[index]) else {
                continue;
            };
            let distance = self.field.at(position.0);
            racer.closing_speed =
                if interval > 0.0 { (racer.distance - distance) / interval } else { 0.0 };
            (racer.position, racer.distance) = (position.0, distance);
            racer.least_distance = racer.least_distance.min(distance);
            if distance < racer.distance_at_progress - step {
                (racer.distance_at_progress, self.stall.last_progress) = (distance, self.seconds);
            }
        }
    }

    fn watch_for_close_finish(&mut self) {
        let (next_place, winners) = (self.finishers + 1, self.winning_places());
        let is_decisive = match self.rules.win.end {
            End::First => next_place == 1 || next_place == winners,
            End::Last => next_place + winners == self.racers.len(),
        };
        let leaders = self.racing().next().zip(self.racing().nth(1));
        if let Some((leader, rival)) = leaders.filter(|_| is_decisive && !self.is_over) {
            let times = [leader, rival].map(|racer| self.racers[racer].seconds_to_line());
            self.slow_motion.observe(self.seconds, times);
        }
    }

    /// Those who will not finish are ranked by how far they got.
    fn rank(&mut self) {
        let (racers, is_over) = (&self.racers, self.is_over);
        let distance = |racer: &Racer| match racer.status == Status::Racing && !is_over {
            true => racer.distance,
            false => racer.least_distance,
        };
        self.order[self.finishers..].sort_by(|&a, &b| {
            let (a, b) = (&racers[a], &racers[b]);
            distance(a).total_cmp(&distance(b)).then(a.body.cmp(&b.body))
        });
    }
}
