//! Runs the same scenes in Rebond, Box2D, Rapier and Avian, and prints accuracy and speed side by side.

mod avian;
mod box2d;
mod rapier;
#[allow(dead_code, reason = "only the main workloads are compared")]
#[path = "../../workloads/mod.rs"]
mod workloads;

use std::time::Instant;

use rebond::{Scene, prelude::*};
use workloads::Workload;

/// Single timings swing threefold. So the engines take this many turns each, and the best counts.
const TURNS: usize = 10;
/// Those that are many times slower take fewer.
const SLOW_TURNS: usize = 2;
/// A pile is firm if no two balls overlap by this share of their diameter, once it has settled.
const FIRM: f64 = 0.02;

/// The position and velocity of a ball.
type Motion = (DVec2, DVec2);

trait Engine {
    fn tick(&mut self);
    /// In the order of the scene's ids.
    fn motions(&self) -> Vec<Motion>;

    fn run(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.tick());
    }
}

impl Engine for Simulation {
    fn tick(&mut self) {
        Simulation::run(self, 1);
    }

    fn motions(&self) -> Vec<Motion> {
        self.bodies().map(|body| (body.position, body.velocity)).collect()
    }
}

/// A scene as Rebond placed it, for the others to copy.
struct Setup<'a> {
    world: &'a WorldSettings,
    balls: Vec<BodyState<'a>>,
    /// The first ball's.
    rod: Option<Rope>,
    /// Whether to give up speed, and the stillness of piles, for accuracy.
    is_for_accuracy: bool,
}

impl Setup<'_> {
    /// The centre and half-size of a thick slab along each side of the arena.
    fn slabs(&self) -> [(DVec2, DVec2); 4] {
        let edge = self.world.size * 0.5;
        [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y]
            .map(|side| (side * (edge + 1.0), side.abs() + side.perp().abs() * (edge + 2.0)))
    }
}

#[derive(Clone, Copy)]
enum Rival {
    /// On so many threads, or else on every core.
    Rebond(Option<usize>),
    /// With so many substeps.
    Box2d(i32),
    Rapier,
    Avian,
}

const RIVALS: [Rival; 4] =
    [Rival::Rebond(None), Rival::Box2d(box2d::USUAL_SUBSTEPS), Rival::Rapier, Rival::Avian];

impl Rival {
    fn name(self) -> String {
        match self {
            Self::Rebond(_) => "Rebond".to_owned(),
            Self::Box2d(substeps) => format!("Box2D 3, {substeps} substeps"),
            Self::Rapier => "Rapier 0.36".to_owned(),
            Self::Avian => "Avian 0.7".to_owned(),
        }
    }

    /// What `measure` finds in it. Each starts from the same bodies.
    fn try_on<T: Send>(
        self,
        text: &str,
        is_for_accuracy: bool,
        measure: impl Fn(&mut dyn Engine) -> T + Sync,
    ) -> T {
        let scene = Scene::parse(text, "comparison").expect("the scenes here are valid");
        let placed = Simulation::new(&scene).expect("the scenes here fit");
        let balls: Vec<BodyState> = placed.bodies().collect();
        let rod = placed.world().get(balls[0].entity).copied();
        let setup = Setup { world: scene.settings(), balls, rod, is_for_accuracy };
        match self {
            // On a thread of its own, or Rapier's work would land in Rebond's pool.
            Self::Rebond(count) => std::thread::scope(|scope| {
                let threads = count.map_or_else(Threads::default, Threads::new).including_caller();
                let start = || Simulation::with_threads(&scene, threads).expect("it was placed");
                scope.spawn(|| measure(&mut start())).join().expect("Rebond does not panic")
            }),
            Self::Box2d(substeps) => measure(&mut box2d::start(&setup, substeps)),
            Self::Rapier => measure(&mut rapier::start(&setup)),
            Self::Avian => measure(&mut avian::start(&setup)),
        }
    }
}

fn row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
}

fn header(name: &str, columns: &[String]) {
    println!("\n| {name} | {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len()));
}

fn accuracy(name: &str, text: &str, measure: fn(&mut dyn Engine) -> String) {
    row(name, RIVALS.map(|rival| rival.try_on(text, true, measure)));
}

fn energy_left(engine: &mut dyn Engine) -> String {
    let energy =
        |engine: &dyn Engine| engine.motions().iter().map(|(_, v)| v.length_squared()).sum::<f64>();
    let before = energy(engine);
    engine.run(3600);
    percentage(energy(engine) / before)
}

fn position_error(engine: &mut dyn Engine) -> String {
    engine.run(3600);
    // Each coordinate is a triangle wave: 150 m folded into ±2.8, and 90 m into ±1.8.
    format!("{:.1e} m", engine.motions()[0].0.distance(DVec2::new(1.2, 0.0)))
}

fn ramp_error(engine: &mut dyn Engine) -> String {
    engine.run(90);
    let exact = 4.905 * 1.5 / 1.5;
    format!("{:.1e} m/s", (engine.motions()[0].1.length() - exact).abs())
}

fn swing_left(engine: &mut dyn Engine) -> String {
    engine.run(36_000);
    let (position, velocity) = engine.motions()[0];
    percentage(position.y + 1.0 + 0.5 * velocity.length_squared() / 9.81)
}

fn percentage(share: f64) -> String {
    match (share - 1.0).abs() {
        error if error < 1e-3 => format!("100%, within {error:.0e}"),
        _ => format!("{:.0}%", 100.0 * share),
    }
}

fn cradle(engine: &mut dyn Engine) -> String {
    engine.run(90);
    let speeds: Vec<f64> = engine.motions().iter().map(|(_, velocity)| velocity.x).collect();
    let is_right =
        speeds.iter().zip([0.0, 0.0, 0.0, 0.0, 2.0]).all(|(got, right)| (got - right).abs() < 0.02);
    if is_right { "right" } else { "wrong" }.to_owned()
}

/// The deepest overlap between two balls of a workload, as a share of their diameter.
fn overlap(engine: &dyn Engine) -> f64 {
    let diameter = 2.0 * workloads::RADIUS;
    let mut places: Vec<DVec2> = engine.motions().iter().map(|&(place, _)| place).collect();
    places.sort_by(|a, b| a.x.total_cmp(&b.x));
    let distances = places.iter().enumerate().flat_map(|(index, a)| {
        let near = places[index + 1..].iter().take_while(|b| b.x - a.x < diameter);
        near.map(|b| a.distance(*b))
    });
    1.0 - distances.fold(diameter, f64::min) / diameter
}

fn tick_milliseconds(engine: &mut dyn Engine, ticks: u64) -> f64 {
    let start = Instant::now();
    engine.run(ticks);
    1e3 * start.elapsed().as_secs_f64() / ticks as f64
}

/// Prints each one's best time for a tick, and how many times the first one's that is.
fn speed(name: &str, rivals: &[Rival], workload: &Workload) {
    let text = (workload.scene)(1);
    let time = |engine: &mut dyn Engine| {
        engine.run(workload.warm_up);
        tick_milliseconds(engine, workload.timed)
    };
    let mut times = vec![f64::INFINITY; rivals.len()];
    for turn in 0..TURNS {
        for (best, rival) in times.iter_mut().zip(rivals) {
            if turn < SLOW_TURNS || !matches!(rival, Rival::Rapier | Rival::Avian) {
                *best = best.min(rival.try_on(&text, false, time));
            }
        }
    }
    let others = times[1..].iter().map(|time| format!("{time:.2} ({:.1}×)", time / times[0]));
    row(name, [format!("{:.2}", times[0])].into_iter().chain(others));
}

/// Compares piles, and adds Box2D with as many substeps as make its pile firm.
fn compare_piles(rivals: &[Rival], workload: &Workload) {
    let settle = |engine: &mut dyn Engine| {
        engine.run(workloads::RESTED.warm_up);
        (overlap(engine), tick_milliseconds(engine, workloads::RESTED.timed))
    };
    let end = |rival: Rival| (rival, rival.try_on(&(workload.scene)(1), false, settle));
    let mut ends: Vec<_> = rivals.iter().copied().map(end).collect();
    let mut doubled =
        (1..=4).map(|doublings| end(Rival::Box2d(box2d::USUAL_SUBSTEPS << doublings)));
    ends.insert(2, doubled.find(|(_, (overlap, _))| *overlap < FIRM).expect("Box2D gets firm"));
    let (rivals, ends): (Vec<_>, Vec<_>) = ends.into_iter().unzip();
    header(&format!("`{}`", workload.name), &Vec::from_iter(rivals.iter().map(|it| it.name())));
    speed("Settling, ms a tick", &rivals, workload);
    row("After 20 s, ms a tick", ends.iter().map(|(_, time)| format!("{time:.2}")));
    row(
        "Deepest overlap then, of a diameter",
        ends.iter().map(|it| format!("{:.1}%", 100.0 * it.0)),
    );
}

fn compare_accuracy() {
    header("", &RIVALS.map(Rival::name));
    let gas = "world = { size = [10, 10], ball_collisions = true }
        swarm = [{ count = 1000, radius = 0.05, speed = 2 }]";
    accuracy("Energy left, 1,000 elastic balls after 60 s", gas, energy_left);
    let lone = "ball = [{ position = [0, 0], velocity = [2.5, 1.5] }]";
    accuracy("Position error, one ball in a box after 60 s", lone, position_error);
    let resting: String = (0..4)
        .map(|n| format!("{{ position = [{}, 0], radius = 0.25 }},", f64::from(n) / 2.0))
        .collect();
    let balls = format!(
        "world = {{ size = [20, 4], ball_collisions = true }}
        ball = [{{ position = [-1.5, 0], velocity = [2, 0] }}, {resting}]"
    );
    accuracy("Newton's cradle", &balls, cradle);
    // Gravity leans by 30°, which makes the floor a ramp.
    let disc =
        "world = { size = [20, 4], gravity = [4.905, -8.4957], restitution = 0, friction = 0.6 }
        ball = [{ position = [-5, -1.9], radius = 0.1, inertia = 'disc' }]";
    accuracy("Speed error, a disc at the foot of a ramp", disc, ramp_error);
    let pendulum = "world.gravity = [0, -9.81]
        ball = [{ position = [1, 0], radius = 0.1, rod = { anchor = [0, 0] } }]";
    accuracy("Energy left, a pendulum after 10 minutes", pendulum, swing_left);
}

fn main() {
    let arguments = std::env::args().skip(1);
    let (flags, names): (Vec<_>, Vec<_>) = arguments.partition(|word| word.starts_with('-'));
    let rivals = if flags.contains(&"--box2d".to_owned()) { &RIVALS[..2] } else { &RIVALS };
    let is_chosen = |it: &&Workload| names.is_empty() || names.iter().any(|name| name == it.name);
    if names.is_empty() {
        compare_accuracy();
    }
    let [swarm, gas, pile, discs] = &workloads::MAIN;
    header("Ms a tick", &Vec::from_iter(rivals.iter().map(|it| it.name())));
    for workload in [swarm, gas].into_iter().filter(is_chosen) {
        speed(&format!("`{}`", workload.name), rivals, workload);
    }
    [pile, discs].into_iter().filter(is_chosen).for_each(|it| compare_piles(rivals, it));
    header("Rebond, ms a tick", &["Two threads", "One"].map(str::to_owned));
    for workload in [gas, pile].into_iter().filter(is_chosen) {
        speed(&format!("`{}`", workload.name), &[2, 1].map(|it| Rival::Rebond(Some(it))), workload);
    }
}
