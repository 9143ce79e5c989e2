//! One wave of an impact: the contacts that are approached at one instant, solved together.

use bevy::math::DVec2;

use super::{Budget, Constraints, Row, Unsolved};

/// A contact in a wave.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    /// By their numbers among the [`Constraints`].
    pub bodies: [u32; 2],
    /// Toward the first.
    pub normal: DVec2,
    pub wall_velocity: DVec2,
    pub approach: f64,
    /// The speed at which it parts, if it takes an impulse.
    pub parting: f64,
    pub friction: f64,
    /// What the wave gave it along the normal.
    pub impulse: f64,
}

/// Changes the velocities of the `bodies`, and returns the energy that friction added.
pub(crate) fn solve_wave(
    bodies: &mut Constraints,
    blows: &mut [Blow],
    budget: &mut Budget,
) -> Result<f64, Unsolved> {
    // Unequal K at one instant can make energy from nothing. All then take the least.
    let shares = || blows.iter().map(|blow| blow.parting / blow.approach).filter(|k| !k.is_nan());
    let (least, most) = (shares().fold(1.0, f64::min), shares().fold(0.0, f64::max));
    let is_passive =
        most <= 1.0 + 1e-9 && blows.iter().all(|blow| blow.wall_velocity == DVec2::ZERO);
    let outcome = push(bodies, blows, |blow| blow.parting, budget);
    if most > least + 1e-9 && (outcome.is_err() || (is_passive && bodies.energy_gained() > 0.0)) {
        push(bodies, blows, |blow| least * blow.approach.max(0.0), budget)?;
    } else {
        outcome?;
    }
    bodies.commit();
    blows.iter_mut().zip(&bodies.rows).for_each(|(blow, row)| blow.impulse = row.impulse);

    // Friction follows on its own, since solved with the rebound it too can make energy.
    bodies.rows.clear();
    for blow in blows.iter().filter(|blow| blow.friction * blow.impulse > 0.0) {
        let (along, grip) = (blow.normal.perp(), blow.friction * blow.impulse);
        bodies.rows.push(Row::gripping(blow.bodies, along, along.dot(blow.wall_velocity), grip));
    }
    bodies.solve(budget)?;
    let rubbing = bodies.energy_gained();
    bodies.commit();
    Ok(rubbing)
}

fn push(
    bodies: &mut Constraints,
    blows: &[Blow],
    parting: impl Fn(&Blow) -> f64,
    budget: &mut Budget,
) -> Result<(), Unsolved> {
    bodies.rows.clear();
    bodies.rows.extend(blows.iter().map(|blow| {
        Row::pushing(blow.bodies, blow.normal, parting(blow) + blow.normal.dot(blow.wall_velocity))
    }));
    bodies.solve(budget)
}
