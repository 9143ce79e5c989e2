//! Runs a minute of a gas with no app and no clock, and shows that it keeps its energy.
//!
//! `cargo run --release --example headless`

use rebond::{Scene, SceneError, prelude::*};

const GAS: &str = "
[world]
ball_collisions = true

[[swarm]]
count = 500
radius = 0.04
speed = 2
";

fn main() -> Result<(), SceneError> {
    let scene = Scene::parse(GAS, "gas")?;
    let mut simulation = Simulation::new(&scene)?;
    for _ in 0..6 {
        simulation.run(10 * scene.settings().tick_rate as u64);
        let energy = Totals::of(simulation.world()).energy();
        let impacts: u64 = simulation.bodies().map(|body| body.bounces).sum();
        println!("{:2} s: {energy:.9} J after {impacts} impacts", simulation.seconds());
    }
    Ok(())
}
