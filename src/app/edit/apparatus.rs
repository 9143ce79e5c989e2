//! Edits by the lab's apparatus: the line, the heater, pistons and dividers.

use bevy::prelude::*;

use super::{Refusal, fixtures};
use crate::physics::{Control, WallDefinition, WorldSettings};
use crate::scene::{
    Experiment, Rules,
    fixture::{Fixture, fixtures_in_order},
    gas, limits, line,
};

pub(super) fn set_up(world: &mut World, experiment: Experiment) -> Result<(), Refusal> {
    if experiment.is_on_one_line && !world.resource::<Rules>().experiment.is_on_one_line {
        let settings = world.resource::<WorldSettings>().clone();
        check_row(world, &settings, 0.0)?;
        // The line would hold the bodies up against gravity, but a predicted path ignores the line.
        world.resource_mut::<WorldSettings>().gravity.y = 0.0;
    }
    world.resource_mut::<Rules>().experiment = experiment;
    Ok(())
}

/// Refuses if the scene is on one line, and that has no room for `more` metres of bodies.
pub(super) fn check_line(
    world: &mut World,
    settings: &WorldSettings,
    more: f64,
) -> Result<(), Refusal> {
    match world.resource::<Rules>().experiment.is_on_one_line {
        true => check_row(world, settings, more),
        false => Ok(()),
    }
}

fn check_row(world: &mut World, settings: &WorldSettings, more: f64) -> Result<(), Refusal> {
    line::has_room(settings, line::width(world) + more).then_some(()).ok_or(Refusal::NoRoomOnLine)
}

pub(super) fn heat(world: &mut World, factor: f64) {
    gas::heat(world, factor);
    if let Some(held) = &mut world.resource_mut::<Rules>().experiment.thermostat {
        *held = (*held * factor).clamp(*limits::TEMPERATURE.start(), *limits::TEMPERATURE.end());
    }
}

pub(super) fn send_pistons(world: &mut World, x: f64) {
    for mut control in world.query::<&mut Control>().iter_mut(world) {
        if let Control::Piston { speed, .. } = *control {
            *control = Control::Piston { target: x, speed };
        }
    }
}

pub(super) fn move_dividers(world: &mut World, is_taken_out: bool) -> Result<(), Refusal> {
    let moved = fixtures_in_order(world).into_iter().filter_map(|(id, fixture)| {
        let wall = fixture.wall().filter(|wall| wall.is_divider)?;
        Some((id, Fixture::Wall(WallDefinition { is_taken_out, ..wall.clone() })))
    });
    fixtures::change(world, &moved.collect::<Vec<_>>())
}
