//! What the open gas page adds to a frame of 20,000 bodies: the ledger in the tick, and the page.

use std::time::Instant;

use rebond::{GasRig, Scene, SceneError};

const FRAMES: usize = 600;
const DENSE: &str = "world = { size = [40, 20], ball_collisions = true }
    swarm = [{ count = 20000, radius = 0.05, speed = 3 }]";

fn main() -> Result<(), SceneError> {
    println!("| Scene | Lab closed, ms | Speeds, ms more | Pressure, ms more |\n|---|--:|--:|--:|");
    for (name, scene) in [
        ("`gas-lab`", Scene::load("gas-lab", &[])?),
        ("A fifth full", Scene::parse(DENSE, "dense")?),
    ] {
        let [closed, speeds, pressure] =
            ["", "gas", "pressure"].map(|page| GasRig::new(&scene, page));
        let mut runs = [closed?, speeds?, pressure?].map(|rig| (rig, Vec::new()));
        // In turns, so that all meet the same load on the machine.
        for _ in 0..FRAMES / 20 {
            for (rig, times) in &mut runs {
                times.extend((0..20).map(|_| {
                    let start = Instant::now();
                    std::hint::black_box(rig.frame());
                    start.elapsed()
                }));
            }
        }
        let [closed, speeds, pressure] =
            runs.map(|(_, mut times)| 1e3 * times.select_nth_unstable(FRAMES / 2).1.as_secs_f64());
        println!("| {name} | {closed:.2} | {:.2} | {:.2} |", speeds - closed, pressure - closed);
    }
    Ok(())
}
