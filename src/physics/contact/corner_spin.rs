//! A body that spins on the spot, in a corner that holds it.

use bevy::math::DVec2;

use super::Traction;
use crate::physics::{Rotor, tolerances::CORNER_SLIP};

/// One of the two walls that hold the body.
#[derive(Clone, Copy)]
pub(crate) struct CornerWall {
    pub normal: DVec2,
    pub traction: Traction,
    /// The belt's speed along the tangent.
    pub belt: f64,
}

/// Returns the body's surface acceleration between two walls, and how long that lasts.
pub(crate) fn spin_in_corner(
    rotor: Rotor,
    acceleration: DVec2,
    walls: [CornerWall; 2],
) -> (f64, f64) {
    // A force reverses where the surface speed passes one of these.
    let turns = [0.0, -walls[0].belt, -walls[1].belt];
    for way in [1.0, -1.0] {
        let surface_speed = rotor.surface_speed + way * 2.0 * CORNER_SLIP;
        let gain = torque(surface_speed, acceleration, walls) * rotor.inverse_inertia();
        let distances = turns.iter().map(|turn| (turn - rotor.surface_speed) * way);
        let nearest = distances.filter(|&distance| distance > 0.0).fold(f64::INFINITY, f64::min);
        if gain * way > 0.0 {
            return (gain, nearest / gain.abs());
        }
    }
    // The last trace of slip goes in a moment.
    let mut slips = turns.iter().map(|turn| turn - rotor.surface_speed);
    match slips.find(|slip| slip.abs() <= 2.0 * CORNER_SLIP) {
        Some(slip) if slip.abs() > 1e-15 => (slip * 1e6, 1e-6),
        _ => (0.0, f64::INFINITY),
    }
}

/// The torque, divided by the radius and the mass, while the body slips on both walls.
fn torque(surface_speed: f64, acceleration: DVec2, walls: [CornerWall; 2]) -> f64 {
    let frictions = walls.map(|wall| wall.traction.friction * (surface_speed + wall.belt).signum());
    let [a, b] =
        [0, 1].map(|side| walls[side].normal + walls[side].normal.perp() * frictions[side]);
    let loads =
        [b.perp_dot(acceleration), acceleration.perp_dot(a)].map(|part| part / a.perp_dot(b));
    let is_valid = loads.iter().all(|load| (0.0..=100.0 * acceleration.length()).contains(load));
    // If friction jams the body, or one wall alone bears it, each wall takes its share of the weight.
    let shares = walls.map(|wall| (-wall.normal.dot(acceleration)).max(0.0));
    let term = |side: usize| {
        let load = if is_valid { loads[side] } else { shares[side] };
        -load * (frictions[side] + walls[side].traction.rolling_resistance * surface_speed.signum())
    };
    term(0) + term(1)
}
