//! One attempt at a level, and its referee. The window and `rebond check` play it alike.

use std::{collections::BTreeSet, time::Duration};

use bevy::{math::DVec2, platform::time::Instant, prelude::*};

use crate::{
    Simulation,
    app::{play::progress::MOST_STARS, view::gates::Countdown},
    physics::{
        Clock, Gate, Hinge, Input, PhysicsSystems, Position, Seek, Threads, Velocity,
        WallDefinition, WallMotion, WorldSettings,
    },
    scene::{
        Scene, SceneError,
        fixture::{Fixture, FixtureId, Role},
        flow::{Arrivals, Fate},
        game::{Level, Plan},
        tick::{Tick, TickSystems},
    },
};

/// Damping never quite stops a hinged wall. Below this many degrees a second, it counts as still.
const STILL_RATE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Won { stars: u8 },
    Lost(Loss),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    Hazard,
    WrongWay,
    Stopped,
    OutOfTime,
}

#[derive(Resource, Clone, Debug)]
pub(crate) struct Round {
    /// The player's moves and their times. The window adds each as it is made.
    pub targets: Vec<(f64, DVec2)>,
    pub pointer: Vec<(f64, DVec2)>,
    pub keys: Vec<(f64, u8)>,
    pub seconds: f64,
    pub needed: usize,
    pub saved: usize,
    pub gems: usize,
    pub collected: BTreeSet<FixtureId>,
    pub outcome: Option<Outcome>,
    /// Whether nothing but a gate or a swinging wall can start a body that has stopped.
    is_inert: bool,
    has_emitters: bool,
    /// The sum of the bodies' positions, if none was moving at the end of the last tick.
    still_at: Option<DVec2>,
}

/// The world must have the [`Tick`] schedule.
pub(crate) fn add_referee(world: &mut World) {
    let systems = (apply_moves.before(PhysicsSystems::Prepare), judge.in_set(TickSystems::Referee));
    world.resource_mut::<Schedules>().add_systems(Tick, systems.run_if(resource_exists::<Round>));
}

/// The level's scene with the player's choices in it, and its round.
pub(crate) fn set_up(scene: &Scene, level: &Level, plan: &Plan) -> (Scene, Round) {
    let mut scene = scene.clone();
    scene.world.restitution = plan.restitution.unwrap_or(scene.world.restitution);
    scene.world.reverse_angle = plan.reverse_angle.unwrap_or(scene.world.reverse_angle);
    if let (Some(ball), Some((heading, speed))) =
        (scene.balls.first_mut(), plan.heading.zip(level.shot))
    {
        ball.motion.velocity = Velocity::from_heading(heading, speed).0;
    }
    for &[from, to] in &plan.walls {
        let mut wall = WallDefinition::line(from, to);
        wall.surface.restitution = level.wall_restitution;
        scene.fixtures.push(Fixture::Wall(wall));
    }
    if level.lead {
        scene.seek.get_or_insert(Seek::noticeable_in(&scene.world));
    }
    let count = |is_one: fn(&Fixture) -> bool| {
        scene.fixtures.iter().filter(|fixture| is_one(fixture)).count()
    };
    let has_emitters = count(|fixture| matches!(fixture, Fixture::Emitter(_))) > 0;
    let has_motors = count(|fixture| {
        fixture.wall().is_some_and(|wall| match wall.hinge {
            Some(hinge) => hinge.torque > 0.0 && hinge.motor != 0.0,
            None => wall.motion.is_some() || wall.control.is_some(),
        })
    }) > 0;
    let round = Round {
        targets: plan.targets.clone(),
        pointer: plan.pointer.clone(),
        keys: plan.keys.clone(),
        seconds: level.seconds,
        needed: level.needed.unwrap_or(scene.body_count()).max(1),
        saved: 0,
        gems: count(|fixture| matches!(fixture, Fixture::Zone(zone) if zone.role == Role::Gem)),
        collected: default(),
        outcome: None,
        is_inert: !(has_emitters || has_motors || scene.seek.is_some()),
        has_emitters,
        still_at: None,
    };
    (scene, round)
}

/// Plays `plan` to its end with no window. `watch` sees the world after each tick.
pub(crate) fn play(
    scene: &Scene,
    level: &Level,
    plan: &Plan,
    mut watch: impl FnMut(&Simulation),
) -> Result<Outcome, SceneError> {
    let mut simulation = start(scene, level, plan, Threads::default())?;
    loop {
        simulation.run(1);
        watch(&simulation);
        if let Some(outcome) = simulation.world().resource::<Round>().outcome {
            return Ok(outcome);
        }
    }
}

fn start(
    scene: &Scene,
    level: &Level,
    plan: &Plan,
    threads: Threads,
) -> Result<Simulation, SceneError> {
    let (scene, round) = set_up(scene, level, plan);
    let mut simulation = Simulation::with_threads(&scene, threads)?;
    add_referee(simulation.world_mut());
    simulation.world_mut().insert_resource(round);
    Ok(simulation)
}

/// A level's stored solution, played a little at a time. It has no simulation if it cannot start.
pub(crate) struct Replay(Option<Simulation>);

impl Replay {
    /// `None` if the scene has no solution.
    pub fn of_solution(scene: &Scene) -> Option<Self> {
        let level = scene.rules.level()?;
        let plan = level.solution.as_ref()?;
        let is_allowed = level.forbids(plan).is_none();
        Some(Self(is_allowed.then(|| start(scene, level, plan, Threads::new(1)).ok()).flatten()))
    }

    /// Plays on for about this long. `None` if that does not reach the end.
    pub fn wins_within(&mut self, budget: Duration) -> Option<bool> {
        let (Some(simulation), start) = (&mut self.0, Instant::now()) else { return Some(false) };
        while simulation.world().resource::<Round>().outcome.is_none() && start.elapsed() < budget {
            simulation.run(1);
        }
        let outcome = simulation.world().resource::<Round>().outcome;
        outcome.map(|outcome| matches!(outcome, Outcome::Won { .. }))
    }
}

pub(super) fn record_move<T: PartialEq>(log: &mut Vec<(f64, T)>, now: f64, value: T) {
    log.pop_if(|(time, _)| *time == now);
    if log.last().is_none_or(|(_, last)| *last != value) {
        log.push((now, value));
    }
}

impl Round {
    /// Notes what the player does from `now` on.
    pub fn record(&mut self, now: f64, input: Input) {
        record_move(&mut self.keys, now, input.keys);
        input.pointer.into_iter().for_each(|place| record_move(&mut self.pointer, now, place));
    }

    /// The win gives one star, and the gems give the others.
    pub fn stars(&self) -> u8 {
        let extra = usize::from(MOST_STARS - 1);
        1 + (extra * self.collected.len()).checked_div(self.gems).unwrap_or(extra) as u8
    }
}

/// Plays the recorded moves that are due.
fn apply_moves(
    round: Res<Round>,
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    seek: Option<ResMut<Seek>>,
    mut input: ResMut<Input>,
) {
    fn latest<T: Copy>(log: &[(f64, T)], is_due: impl Fn(f64) -> bool) -> Option<T> {
        log[..log.partition_point(|&(time, _)| is_due(time))].last().map(|&(_, value)| value)
    }
    let is_due = |time: f64| (time * settings.tick_rate).round() <= clock.ticks as f64;
    if let (Some(mut seek), Some(target)) = (seek, latest(&round.targets, is_due)) {
        seek.target = target;
    }
    (input.pointer, input.keys) =
        (latest(&round.pointer, is_due), latest(&round.keys, is_due).unwrap_or(0));
}

fn judge(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    arrivals: Res<Arrivals>,
    bodies: Query<(&Position, &Velocity)>,
    hinged: Query<&WallMotion, With<Hinge>>,
    gates: Query<&Gate>,
    mut round: ResMut<Round>,
) {
    if round.outcome.is_some() {
        return;
    }
    let mut loss = Loss::Hazard;
    for arrival in &arrivals.0 {
        match arrival.fate {
            // An arrival after the win does not count, even in the same tick.
            _ if round.saved >= round.needed => break,
            Fate::Gem => _ = round.collected.insert(arrival.zone),
            Fate::Goal => round.saved += 1,
            Fate::WrongWay => loss = Loss::WrongWay,
            Fate::Hazard | Fate::Drain => {}
        }
    }
    // At the top of a throw a body is still too, but only for an instant.
    let is_still = round.is_inert
        && bodies.iter().all(|(_, velocity)| velocity.0 == DVec2::ZERO)
        && hinged.iter().all(|motion| motion.spin.abs() < STILL_RATE)
        && gates.iter().all(|gate| gate.is_open() || Countdown::of(gate).is_none());
    let still_at = is_still.then(|| bodies.iter().map(|(position, _)| position.0).sum());
    let has_stopped = std::mem::replace(&mut round.still_at, still_at) == still_at && is_still;
    round.outcome = if round.saved >= round.needed {
        Some(Outcome::Won { stars: round.stars() })
    } else if round.saved + bodies.count() < round.needed && !round.has_emitters {
        Some(Outcome::Lost(loss))
    } else if has_stopped {
        Some(Outcome::Lost(Loss::Stopped))
    } else {
        (clock.seconds(&settings) >= round.seconds).then_some(Outcome::Lost(Loss::OutOfTime))
    };
}
