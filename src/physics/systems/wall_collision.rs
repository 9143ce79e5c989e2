//! Wall collision: sweep each body, back off to the last non-contact position, and bounce.

use bevy::prelude::*;

use super::chunk::{Bodies, Chunk, for_each_chunk};
use crate::physics::{
    SolverBody,
    tick_io::{OutputWriter, TickInputs, TickOutput},
    walls::{
        StepContext,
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
    inputs: TickInputs,
    mut bodies: Bodies,
    mut writer: OutputWriter,
    mut outputs: Local<Vec<TickOutput>>,
) {
    let (context, start) = (inputs.context(), writer.open(inputs.start(), bodies.count()));
    let collide = |chunk: Chunk| {
        chunk.move_bodies(&start, |body, log| collide_with_walls(body, &context, log))
    };
    let count = for_each_chunk(&mut bodies, &context, &inputs.threads, &mut outputs, collide);
    outputs[..count].iter_mut().for_each(|output| writer.publish(output));
}
