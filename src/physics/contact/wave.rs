//! One wave of an impact: the contacts that are approached at one instant, solved together.

use bevy::math::DVec2;

use super::{Budget, Constraints, Contact, Response, Row, Traction, Unsolved};
use crate::physics::{Mover, Rotor};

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
    pub turning: Option<Turning>,
    /// Under the whole law, the K that multiplies the first body's whole velocity.
    pub whole_restitution: Option<f64>,
    /// What the wave gave it along the normal.
    pub impulse: f64,
}

impl Blow {
    /// Of `mover`, which is this `body`, on a fixed wall that alone would give this `response`.
    pub fn on_wall(
        body: u32,
        mover: &Mover,
        contact: &Contact,
        response: &Response,
        traction: Traction,
    ) -> Self {
        Self {
            bodies: [body, Constraints::WALL],
            normal: contact.normal,
            wall_velocity: contact.wall_velocity,
            approach: contact.approach(mover.velocity),
            parting: response.parting(contact),
            friction: traction.friction,
            turning: Turning::new(mover, None, traction, !response.settles)
                .filter(|_| !response.is_whole),
            whole_restitution: response.is_whole.then_some(response.restitution),
            impulse: 0.0,
        }
    }
}

/// What more there is to a contact in which a surface turns.
#[derive(Clone, Copy)]
pub(crate) struct Turning {
    pub grip: f64,
    pub rolling_resistance: f64,
    /// See [`Row::braking`].
    pub arms: [f64; 2],
}

impl Turning {
    /// `None` unless one of the two rotates. A wall is no body. Only a contact that `rebounds` has
    /// grip, and only one that does not has rolling resistance.
    pub fn new(
        body: &Mover,
        other: Option<&Mover>,
        traction: Traction,
        rebounds: bool,
    ) -> Option<Self> {
        let side = |mover: &Mover| (mover.rotor, mover.hitbox.radius);
        let sides = [side(body), other.map(side).unwrap_or_default()];
        let (grip, rolling_resistance) =
            if rebounds { (traction.grip, 0.0) } else { (0.0, traction.rolling_resistance) };
        Some(Self { grip, rolling_resistance, arms: Self::arms(sides)? })
    }

    /// From each side's rotor and radius. Resistance acts at the smaller radius that turns.
    #[inline]
    pub fn arms(sides: [(Rotor, f64); 2]) -> Option<[f64; 2]> {
        let radii =
            sides.map(|(rotor, radius)| if rotor.rotates() { radius } else { f64::INFINITY });
        let smaller = radii[0].min(radii[1]);
        smaller.is_finite().then(|| radii.map(|radius| smaller / radius))
    }
}

/// Changes the velocities of the `bodies`, and returns the energy that friction added.
pub(crate) fn solve_wave(
    bodies: &mut Constraints,
    blows: &mut [Blow],
    budget: &mut Budget,
) -> Result<f64, Unsolved> {
    let whole_law_gain = apply_whole_law(bodies, blows);
    // Unequal K at one instant can make energy from nothing. All then take the least.
    let shares = || blows.iter().map(|blow| blow.parting / blow.approach).filter(|k| !k.is_nan());
    let (least, most) = (shares().fold(1.0, f64::min), shares().fold(0.0, f64::max));
    let is_passive =
        most <= 1.0 + 1e-9 && blows.iter().all(|blow| blow.wall_velocity == DVec2::ZERO);
    let outcome = push(bodies, blows, |blow| blow.parting, budget);
    let has_gained = || is_passive && whole_law_gain + bodies.energy_gained() > 0.0;
    if most > least + 1e-9 && (outcome.is_err() || has_gained()) {
        push(bodies, blows, |blow| least * blow.approach.max(0.0), budget)?;
    } else {
        outcome?;
    }
    bodies.commit();
    blows.iter_mut().zip(&bodies.rows).for_each(|(blow, row)| blow.impulse = row.impulse);

    // Friction follows on its own, since solved with the rebound it too can make energy.
    bodies.rows.clear();
    let rubs = blows.iter().filter(|blow| blow.friction * blow.impulse > 0.0);
    // Going on past the end of the slip, by no more than as much again, cannot make energy either.
    let grips = rubs.clone().map(|blow| blow.turning.map_or(0.0, |turning| turning.grip));
    let overshoot = 1.0 + grips.reduce(f64::min).unwrap_or(0.0);
    for blow in rubs {
        let (along, most) = (blow.normal.perp(), blow.friction * blow.impulse / overshoot);
        let row = Row::gripping(blow.bodies, along, along.dot(blow.wall_velocity), most);
        bodies.rows.push(if blow.turning.is_some() { row.on_rims() } else { row });
    }
    bodies.rows.extend(blows.iter().filter_map(|blow| {
        let Turning { rolling_resistance, arms, .. } = blow.turning?;
        let most = rolling_resistance * blow.impulse;
        (most > 0.0 && overshoot == 1.0).then(|| Row::braking(blow.bodies, arms, most))
    }));
    bodies.solve(budget)?;
    bodies.scale(overshoot);
    let rubbing = bodies.energy_gained();
    bodies.commit();
    Ok(rubbing)
}

/// Multiplies each body's velocity, once, by the least K of the walls that it meets under the whole
/// law. Returns the energy that this adds.
fn apply_whole_law(bodies: &mut Constraints, blows: &[Blow]) -> f64 {
    let whole =
        || blows.iter().filter_map(|blow| Some((blow, blow.whole_restitution?))).enumerate();
    let mut gain = 0.0;
    for (place, (blow, restitution)) in whole() {
        let mut same_body = whole().filter(|(_, (other, _))| other.bodies == blow.bodies);
        if same_body.all(|(its_place, (_, its))| (restitution, place) <= (its, its_place)) {
            gain += bodies.scale_velocity(blow.bodies[0], restitution, blow.wall_velocity);
        }
    }
    gain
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
