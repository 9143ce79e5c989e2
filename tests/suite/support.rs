//! Helpers that most tests share.

use rebond::{Scene, prelude::*};

pub const EARTH: &str = "gravity = [0, -9.81]";
pub const COLLIDING: &str = "ball_collisions = true";

/// A scene from the keys of its world, its balls and its walls, each as in an inline table.
pub fn scene(world: &str, balls: &[&str], walls: &[&str]) -> String {
    let list =
        |tables: &[&str]| tables.iter().map(|keys| format!("{{ {keys} }},")).collect::<String>();
    format!("world = {{ {world} }}\nball = [{}]\nwall = [{}]\n", list(balls), list(walls))
}

pub fn start(text: &str) -> Simulation {
    let scene = Scene::parse(text, "test").unwrap_or_else(|error| panic!("{error}\n{text}"));
    Simulation::new(&scene).unwrap()
}

/// As [`start`], with contacts and the mark of sleep.
pub fn start_watched(text: &str) -> Simulation {
    let scene = Scene::parse(text, "test").unwrap_or_else(|error| panic!("{error}\n{text}"));
    Simulation::with_plugins(&scene, Threads::default(), (ContactPlugin, SleepPlugin)).unwrap()
}

pub fn settings(simulation: &Simulation) -> &WorldSettings {
    simulation.world().resource()
}

pub fn advance(simulation: &mut Simulation, seconds: f64) {
    simulation.run((seconds * settings(simulation).tick_rate).round() as u64);
}

pub fn run(text: &str, seconds: f64) -> Simulation {
    let mut simulation = start(text);
    advance(&mut simulation, seconds);
    simulation
}

pub fn body(simulation: &Simulation, id: usize) -> BodyState<'_> {
    simulation.bodies().nth(id).unwrap()
}

/// A scene of colliding bodies from the keys of its world and its one swarm.
pub fn swarm(world: &str, swarm: &str) -> String {
    format!("world = {{ {COLLIDING}, {world} }}\nswarm = [{{ {swarm} }}]\n")
}

/// The least distance between two centres.
pub fn closest(simulation: &Simulation) -> f64 {
    let places = finite(simulation.bodies().map(|body| body.position));
    let pairs = places
        .iter()
        .enumerate()
        .flat_map(|(index, a)| places[..index].iter().map(move |b| a.distance(*b)));
    pairs.fold(f64::INFINITY, f64::min)
}

pub fn fastest(simulation: &Simulation) -> f64 {
    let velocities = finite(simulation.bodies().map(|body| body.velocity));
    velocities.into_iter().map(DVec2::length).fold(0.0, f64::max)
}

/// `min` and `max` pass over what is not a number, and an empty world would meet any bound.
fn finite(vectors: impl Iterator<Item = DVec2>) -> Vec<DVec2> {
    let vectors: Vec<DVec2> = vectors.collect();
    assert!(!vectors.is_empty() && vectors.iter().all(|vector| vector.is_finite()));
    vectors
}

/// Kinetic plus potential energy, the latter counted from the arena's lowest corner.
pub fn energy(simulation: &Simulation) -> f64 {
    let WorldSettings { gravity, size, .. } = *settings(simulation);
    let lowest = gravity.abs().dot(size * 0.5);
    let per_kilogram = |body: &BodyState| {
        0.5 * body.velocity.length_squared() + lowest - gravity.dot(body.position)
    };
    let travel: f64 = simulation.bodies().map(|body| body.mass * per_kilogram(&body)).sum();
    travel + Totals::of(simulation.world()).rotation
}

/// Runs a scene, and checks that its energy stays within `tolerance` of the start's, as a fraction.
#[track_caller]
pub fn run_conserving(text: &str, seconds: f64, tolerance: f64) -> Simulation {
    let simulation = run(text, seconds);
    near(energy(&simulation) / energy(&start(text)), 1.0, tolerance);
    simulation
}

#[track_caller]
pub fn near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}

/// Asserts that a vector is within a millionth on each axis.
#[track_caller]
pub fn at(vector: DVec2, x: f64, y: f64) {
    assert!(vector.abs_diff_eq(DVec2::new(x, y), 1e-6), "{vector} is not [{x}, {y}]");
}

/// Takes out the messages of one kind that the latest tick has sent.
pub fn messages<M: bevy::prelude::Message>(world: &mut bevy::prelude::World) -> Vec<M> {
    world.resource_mut::<bevy::prelude::Messages<M>>().drain().collect()
}

/// A hitbox as half of a box's size and a radius round that.
pub fn rounded(hitbox: Hitbox) -> (DVec2, f64) {
    match hitbox {
        Hitbox::Circle { radius } => (DVec2::ZERO, radius),
        _ => (hitbox.half_size(), 0.0),
    }
}

/// The distance between two such shapes whose centres are `offset` apart. It is negative if they overlap.
pub fn gap(a: (DVec2, f64), b: (DVec2, f64), offset: DVec2) -> f64 {
    let beyond = offset.abs() - a.0 - b.0;
    beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - a.1 - b.1
}

/// Runs a scene with its ledger open.
pub fn run_with_ledger(text: &str, seconds: f64) -> Simulation {
    let mut simulation = start(text);
    Ledger::open(simulation.world_mut());
    advance(&mut simulation, seconds);
    simulation
}

/// The ledger's work and its error.
pub fn accounts(simulation: &Simulation) -> (rebond::physics::Work, f64) {
    let ledger = simulation.world().resource::<Ledger>();
    (ledger.work, ledger.error(&Totals::of(simulation.world())))
}

/// The scene's only component of this type.
pub fn only<C: bevy::prelude::Component + Clone>(simulation: &mut Simulation) -> C {
    let world = simulation.world_mut();
    world.query::<&C>().single(world).unwrap().clone()
}

/// Checks that a scene goes on to the bit from a file and from a checkpoint, made after so many `ticks`.
#[track_caller]
pub fn assert_resumes(text: &str, ticks: u64) {
    let mut simulation = start(text);
    simulation.run(ticks);
    let saved = simulation.capture().to_toml().unwrap();
    let checkpoint = Checkpoint::save(simulation.world_mut());
    let finish = |simulation: &mut Simulation| {
        simulation.run(90);
        simulation.capture().to_toml().unwrap()
    };
    let end = finish(&mut simulation);
    assert_eq!(finish(&mut start(&saved)), end);
    checkpoint.restore(simulation.world_mut());
    assert_eq!(finish(&mut simulation), end);
}

/// Checks that a scene is refused at this `line`, with these `words`.
#[track_caller]
pub fn assert_refused(text: &str, line: usize, words: &str) {
    let message = Scene::parse(text, "test").unwrap_err().to_string();
    assert!(
        message.contains(&format!("test, line {line}:")) && message.contains(words),
        "{message}"
    );
}
