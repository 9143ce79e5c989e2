//! The bodies as a gas: its temperature, its pressure, its chamber, and heating it.

use bevy::prelude::*;

use super::Rules;
use crate::physics::{
    Control, Ledger, Mass, Velocity, WallParts, WallPartsItem, WorldSettings,
    diagnostics::ledger::kinetic, exact_sum::exact_sum, geometry::Bounds,
};

/// Each tick leaves its readings in this resource, if it exists.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Gauge {
    /// The normal impulse on the chamber's sides, for each metre and second.
    pub pressure: f64,
    /// The chamber's area.
    pub area: f64,
}

pub(crate) fn is_piston(wall: &WallPartsItem) -> bool {
    matches!(wall.control, Some(Control::Piston { .. })) && !wall.is_broken()
}

/// The arena, up to the leftmost piston.
pub(crate) fn chamber(settings: &WorldSettings, walls: &Query<WallParts>) -> Bounds {
    let arena = Bounds::around(default(), 0.5 * settings.size);
    let pistons = walls.iter().filter(is_piston);
    let right = pistons.map(|wall| wall.shape().bounds().min.x).fold(arena.max.x, f64::min);
    Bounds { max: arena.max.with_x(right.max(arena.min.x)), ..arena }
}

/// kT: the mean kinetic energy of the bodies' translation. The sum is exact, so order does not matter.
pub(crate) fn temperature(bodies: &Query<(&Velocity, &Mass)>) -> f64 {
    let energies: Vec<f64> =
        bodies.iter().map(|(velocity, mass)| mass.0 * kinetic(velocity.0)).collect();
    exact_sum(energies.iter().copied()) / energies.len().max(1) as f64
}

/// Multiplies each body's kinetic energy, as far as the speed limit allows. Gives the energy added.
pub(crate) fn heat(world: &mut World, factor: f64) -> f64 {
    let (settings, mut added) = (world.resource::<WorldSettings>().clone(), 0.0);
    for (mut velocity, mass) in world.query::<(&mut Velocity, &Mass)>().iter_mut(world) {
        let new = Velocity(settings.within_speed_limit(velocity.0 * factor.sqrt()));
        added += mass.0 * (kinetic(new.0) - kinetic(velocity.0));
        velocity.set_if_neq(new);
    }
    if let Some(mut ledger) = world.get_resource_mut::<Ledger>() {
        ledger.heat += added;
    }
    added
}

pub(super) fn has_thermostat(rules: Option<Res<Rules>>) -> bool {
    rules.is_some_and(|rules| rules.experiment.thermostat.is_some())
}

pub(super) fn hold_temperature(world: &mut World, bodies: &mut QueryState<(&Velocity, &Mass)>) {
    let wanted = world.resource::<Rules>().experiment.thermostat;
    let factor = wanted.map(|wanted| wanted / temperature(&bodies.query(world)));
    // A gas at rest has no motion to scale.
    let added =
        factor.filter(|factor| factor.is_finite()).map_or(0.0, |factor| heat(world, factor));
    if let Some(mut ledger) = world.get_resource_mut::<Ledger>() {
        ledger.work.edits += added;
    }
}
