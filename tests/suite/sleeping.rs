//! The `Sleeping` mark.

use rebond::prelude::*;

use crate::support::*;

fn marks(simulation: &Simulation) -> Vec<bool> {
    simulation
        .bodies()
        .map(|body| simulation.world().entity(body.entity).contains::<Sleeping>())
        .collect()
}

#[test]
fn what_lies_still_is_marked_alone_or_in_a_pile_and_what_spins_or_turns_round_is_not() {
    let balls = [
        "position = [-2, -1.8]",
        "position = [0, -1.8]",
        "position = [0, -1.4]",
        "position = [1, -1.8], inertia = 'disc', spin = 90",
        "position = [2, 0], velocity = [0, 2]",
    ];
    let mut simulation = start_watched(&scene(
        "ball_collisions = true, gravity = [0, -8], tick_rate = 64, restitution = 0",
        &balls,
        &[],
    ));
    simulation.run(16);
    assert_eq!(body(&simulation, 4).velocity, DVec2::ZERO);
    assert_eq!(marks(&simulation), [true, true, true, false, false]);

    let (saved, top) = (Checkpoint::save(simulation.world_mut()), body(&simulation, 2).entity);
    simulation.world_mut().entity_mut(top).apply_impulse(DVec2::Y);
    simulation.run(1);
    assert!(!marks(&simulation)[2]);
    saved.restore(simulation.world_mut());
    for _ in 0..5 {
        assert_eq!(marks(&simulation), [true, true, true, false, false]);
        simulation.run(1);
    }
}
