//! Runs the same scenes in Rebond, Rapier and Avian, and prints accuracy and speed side by side.

mod avian;
mod rapier;
#[allow(dead_code, reason = "only the main workloads are compared")]
#[path = "../../workloads/mod.rs"]
mod workloads;

use std::time::Instant;

use rebond::{Scene, prelude::*};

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

/// What `measure` finds in Rebond, Rapier and Avian, each started from the same bodies.
fn in_each<T: Send>(
    text: &str,
    is_for_accuracy: bool,
    measure: impl Fn(&mut dyn Engine) -> T + Sync,
) -> [T; 3] {
    let scene = Scene::parse(text, "comparison").expect("the scenes here are valid");
    let placed = Simulation::new(&scene).expect("the scenes here fit");
    let setup =
        Setup { world: scene.settings(), balls: placed.bodies().collect(), is_for_accuracy };
    // On a thread of its own, or Rapier's work would land in Rebond's pool.
    let ours = std::thread::scope(|scope| {
        let threads = Threads::default().including_caller();
        let run =
            || measure(&mut Simulation::with_threads(&scene, threads).expect("it was placed"));
        scope.spawn(run).join().expect("Rebond does not panic")
    });
    let rapier = measure(&mut rapier::start(&setup));
    [ours, rapier, measure(&mut avian::start(&setup))]
}

fn row(name: &str, cells: [String; 3]) {
    println!("| {name} | {} |", cells.join(" | "));
}

fn energy_left(engine: &mut dyn Engine) -> String {
    let energy =
        |engine: &dyn Engine| engine.motions().iter().map(|(_, v)| v.length_squared()).sum::<f64>();
    let before = energy(engine);
    engine.run(3600);
    match energy(engine) / before {
        left if (left - 1.0).abs() < 1e-3 => format!("100%, within {:.0e}", (left - 1.0).abs()),
        left => format!("{:.0}%", 100.0 * left),
    }
}

fn position_error(engine: &mut dyn Engine) -> String {
    engine.run(3600);
    // Each coordinate is a triangle wave: 150 m folded into ±2.8, and 90 m into ±1.8.
    format!("{:.1e} m", engine.motions()[0].0.distance(DVec2::new(1.2, 0.0)))
}

fn cradle(engine: &mut dyn Engine) -> String {
    engine.run(90);
    let speeds: Vec<f64> = engine.motions().iter().map(|(_, velocity)| velocity.x).collect();
    let is_right =
        speeds.iter().zip([0.0, 0.0, 0.0, 0.0, 2.0]).all(|(got, right)| (got - right).abs() < 0.02);
    if is_right { "right" } else { "wrong" }.to_owned()
}

fn main() {
    println!("| | Rebond | Rapier 0.36 | Avian 0.7 |\n|---|--:|--:|--:|");
    let gas = "world = { size = [10, 10], ball_collisions = true }
        swarm = [{ count = 1000, radius = 0.05, speed = 2 }]";
    row("Energy left, 1,000 elastic balls after 60 s", in_each(gas, true, energy_left));
    let lone = "ball = [{ position = [0, 0], velocity = [2.5, 1.5] }]";
    row("Position error, one ball in a box after 60 s", in_each(lone, true, position_error));
    let resting: String = (0..4)
        .map(|n| format!("{{ position = [{}, 0], radius = 0.25 }},", f64::from(n) / 2.0))
        .collect();
    let balls = format!(
        "world = {{ size = [20, 4], ball_collisions = true }}
        ball = [{{ position = [-1.5, 0], velocity = [2, 0] }}, {resting}]"
    );
    row("Newton's cradle", in_each(&balls, true, cradle));

    for workload in workloads::MAIN {
        let times = in_each(&(workload.scene)(1), false, |engine| {
            engine.run(workload.warm_up);
            let start = Instant::now();
            engine.run(workload.timed);
            1e3 * start.elapsed().as_secs_f64() / workload.timed as f64
        });
        let mut cells = times.map(|time| format!("{time:.1} ({:.1}×)", time / times[0]));
        cells[0] = format!("{:.2}", times[0]);
        row(&format!("`{}`, ms a tick", workload.name), cells);
    }
}
