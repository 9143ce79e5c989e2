//! Wall collision: sweep each body, back off to the last non-contact position, and bounce.

use bevy::prelude::*;

use crate::physics::{
    SolverBody,
    storage::output::{Outlets, Surroundings, TickOutput},
    walls::{
        StepContext,
        chunk::{Bodies, Chunk, for_each_chunk},
        flight::{Flight, FlightLog, FlightOutcome},
    },
};

/// Sweeps one body through a tick: it backs off to its last non-contact position, and bounces there.
#[inline]
pub(in crate::physics) fn collide_with_walls(
    body: &mut SolverBody,
    context: &StepContext,
    log: &mut impl FlightLog,
) -> FlightOutcome {
    let mut flight = Flight::new(context, body, log);
    while let Some(leg) = flight.sweep() {
        flight.back_off(&leg);
        flight.bounce(&leg);
    }
    flight.finish()
}

/// Sweeps each body that contact with other bodies has not moved already.
pub(in crate::physics) fn apply_wall_collision(
    world: Surroundings,
    mut bodies: Bodies,
    mut outlets: Outlets,
    mut outputs: Local<Vec<TickOutput>>,
) {
    let (context, start) = (world.context(), outlets.open(world.start(), bodies.count()));
    let collide = |chunk: Chunk| {
        chunk.move_bodies(&start, |body, log| collide_with_walls(body, &context, log))
    };
    let count = for_each_chunk(&mut bodies, &context, &world.threads, &mut outputs, collide);
    outputs[..count].iter_mut().for_each(|output| outlets.publish(output));
}
