//! Two players' worlds stay identical, though one of them gets its input late.
//!
//! `cargo run --release --example rollback`

use std::collections::VecDeque;

use rebond::{Scene, SceneError, physics::Input, prelude::*};

const TICKS: usize = 600;
/// How many ticks an input takes to reach the guest.
const LAG: usize = 7;

const COURT: &str = "
world = { gravity = [0, -9.81], restitution = 0.6, ball_collisions = true }
swarm = [{ count = 300, radius = 0.05, speed = 2, region = [-3, 0, 3, 2] }]
wall = [
    { points = [[-2, -0.5], [2, -0.5]], hits = 200, split = 2 },
    { points = [[0, -2], [0, -1]], follow = 'x' },
]";

/// Where the host points at this tick.
fn host_input(tick: usize) -> DVec2 {
    DVec2::X * [1.5, -1.0, 0.5, -1.5][tick / 45 % 4]
}

fn tick(simulation: &mut Simulation, pointer: DVec2) {
    simulation.world_mut().resource_mut::<Input>().pointer = Some(pointer);
    simulation.run(1);
}

fn main() -> Result<(), SceneError> {
    let scene = Scene::parse(COURT, "court")?;
    let (mut host, mut guest) = (Simulation::new(&scene)?, Simulation::new(&scene)?);
    // The guest's ticks whose input has not come: the state before each, and the input that it guessed.
    let mut unsure: VecDeque<(Checkpoint, DVec2)> = VecDeque::new();
    let (mut latest, mut rollbacks) = (DVec2::ZERO, 0);
    for now in 0..TICKS + LAG {
        if now < TICKS {
            tick(&mut host, host_input(now));
            unsure.push_back((Checkpoint::save(guest.world_mut()), latest));
            tick(&mut guest, latest);
        }
        let Some(then) = now.checked_sub(LAG) else { continue };
        latest = host_input(then);
        if let Some((before, _)) = unsure.pop_front().filter(|(_, guess)| *guess != latest) {
            before.restore(guest.world_mut());
            tick(&mut guest, latest);
            for later in &mut unsure {
                *later = (Checkpoint::save(guest.world_mut()), latest);
                tick(&mut guest, latest);
            }
            rollbacks += 1;
        }
    }
    let [ours, theirs] = [&host, &guest].map(Simulation::state_hash);
    println!("host {ours:016x}, guest {theirs:016x}, after {rollbacks} rollbacks");
    assert_eq!(ours, theirs);
    Ok(())
}
