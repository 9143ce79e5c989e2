//! A body that spins on the spot, in a corner that holds it.

use bevy::math::DVec2;

use super::Traction;
use crate::physics::{Rotor, tolerances::CORNER_SLIP};

/// One of the walls that hold it.
#[derive(Clone, Copy)]
pub(crate) struct Prop {
    pub normal: DVec2,
    pub traction: Traction,
    /// Along the tangent.
    pub belt: f64,
}

/// The rim's acceleration between two walls, and how long that lasts.
pub(crate) fn whirl(rotor: Rotor, pull: DVec2, props: [Prop; 2]) -> (f64, f64) {
    // Each force turns round where the rim passes one of these speeds.
    let turns = [0.0, -props[0].belt, -props[1].belt];
    for way in [1.0, -1.0] {
        let gain = torque(rotor.rim + way * 2.0 * CORNER_SLIP, pull, props) * rotor.give();
        let distances = turns.iter().map(|turn| (turn - rotor.rim) * way);
        let nearest = distances.filter(|&distance| distance > 0.0).fold(f64::INFINITY, f64::min);
        if gain * way > 0.0 {
            return (gain, nearest / gain.abs());
        }
    }
    // The last trace of slip goes in a moment.
    let trace =
        turns.iter().map(|turn| turn - rotor.rim).find(|trace| trace.abs() <= 2.0 * CORNER_SLIP);
    trace
        .filter(|trace| trace.abs() > 1e-15)
        .map_or((0.0, f64::INFINITY), |trace| (trace * 1e6, 1e-6))
}

/// Over the radius and the mass, while it slips on both walls with its `rim` at this speed.
fn torque(rim: f64, pull: DVec2, props: [Prop; 2]) -> f64 {
    let rubs = props.map(|prop| prop.traction.friction * (rim + prop.belt).signum());
    let [a, b] = [0, 1].map(|side| props[side].normal + props[side].normal.perp() * rubs[side]);
    let loads = [b.perp_dot(pull), pull.perp_dot(a)].map(|part| part / a.perp_dot(b));
    let is_sound = loads.iter().all(|load| (0.0..=100.0 * pull.length()).contains(load));
    // Where friction jams it, or one wall bears it alone, each bears its share of the weight.
    let shares = props.map(|prop| (-prop.normal.dot(pull)).max(0.0));
    let term = |side: usize| {
        let load = if is_sound { loads[side] } else { shares[side] };
        -load * (rubs[side] + props[side].traction.rolling_resistance * rim.signum())
    };
    term(0) + term(1)
}
