//! What the open gas page adds to a frame of 20,000 bodies: the ledger in the tick, and the page.

use std::time::Instant;

use rebond::{GasRig, Scene, SceneError};

const FRAMES: usize = 600;

fn main() -> Result<(), SceneError> {
    println!("| Scene | Closed, ms | Open, ms | More, ms |\n|---|--:|--:|--:|");
    let dense = "world = { size = [40, 20], ball_collisions = true }
        swarm = [{ count = 20000, radius = 0.05, speed = 3 }]";
    for (name, scene) in [
        ("`gas-lab`", Scene::load("gas-lab", &[])?),
        ("A fifth full", Scene::parse(dense, "dense")?),
    ] {
        let mut rigs = [GasRig::new(&scene, false)?, GasRig::new(&scene, true)?];
        let mut times = [Vec::new(), Vec::new()];
        // In turns, so that both meet the same load on the machine.
        for _ in 0..FRAMES / 20 {
            for (rig, times) in rigs.iter_mut().zip(&mut times) {
                times.extend((0..20).map(|_| {
                    let start = Instant::now();
                    std::hint::black_box(rig.frame());
                    start.elapsed()
                }));
            }
        }
        let [closed, open] =
            times.map(|mut times| 1e3 * times.select_nth_unstable(FRAMES / 2).1.as_secs_f64());
        println!("| {name} | {closed:.2} | {open:.2} | {:.2} |", open - closed);
    }
    Ok(())
}
