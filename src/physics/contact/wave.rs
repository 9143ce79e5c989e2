//! One wave of an impact: the contacts that are approached at one instant, solved together.

use bevy::{math::DVec2, prelude::default};

use super::{Constraints, Contact, ContactConstraint, Convergence, Goal, Response, Traction, WALL};
use crate::physics::{Rotor, SolverBody, Threads, tolerances::RATIO_ROUNDING};

/// A contact in a wave.
#[derive(Clone, Copy, Default)]
pub(crate) struct WaveContact {
    /// The bodies' numbers among the [`Constraints`].
    pub bodies: [u32; 2],
    /// The normal points toward the first body.
    pub normal: DVec2,
    /// For a hinged wall this is only its belt's.
    pub wall_velocity: DVec2,
    /// The [`ContactConstraint::lever`], if the second body is a hinged wall.
    pub lever: Option<DVec2>,
    pub approach: f64,
    /// The speed at which the contact parts, if it takes an impulse.
    pub parting: f64,
    pub traction: Traction,
    /// See [`rolling_arms`].
    pub arms: [f64; 2],
    /// Under the whole law, the K that multiplies the first body's whole velocity.
    pub whole_restitution: Option<f64>,
    /// The solve leaves here what the contact gave its first body.
    pub impulse: DVec2,
}

impl WaveContact {
    /// The contact of `body`, which has this `index`, with a wall that alone would give this
    /// `response`.
    pub fn on_wall(
        index: u32,
        body: &SolverBody,
        contact: &Contact,
        response: &Response,
        traction: Traction,
    ) -> Self {
        let turns = body.rotor.rotates() && !response.is_whole;
        Self {
            bodies: [index, WALL],
            normal: contact.normal,
            wall_velocity: contact.wall_velocity,
            lever: None,
            approach: contact.approach(body.velocity),
            parting: response.parting(contact),
            traction,
            arms: [f64::from(u8::from(turns)), 0.0],
            whole_restitution: response.is_whole.then_some(response.restitution),
            impulse: DVec2::ZERO,
        }
    }

    /// Only surfaces that turn have grip, and only in a rebound.
    fn grip(&self) -> f64 {
        if self.parting > 0.0 && self.arms != [0.0; 2] { self.traction.grip } else { 0.0 }
    }

    fn constraint(&self, parting: f64) -> ContactConstraint {
        ContactConstraint {
            bodies: self.bodies,
            normal: self.normal,
            least_speed: parting + self.normal.dot(self.wall_velocity),
            wall_speed: self.normal.perp_dot(self.wall_velocity),
            ignores_spin: self.arms == [0.0; 2],
            arms: self.arms,
            lever: self.lever.unwrap_or_default(),
            is_hinged: self.lever.is_some(),
            ..default()
        }
    }
}

/// Takes each side's rotor and radius. Gives the radius at which rolling resistance acts, divided
/// by that side's own. The resistance acts at the smaller radius that turns.
#[inline]
pub(crate) fn rolling_arms(sides: [(Rotor, f64); 2]) -> [f64; 2] {
    let radii = sides.map(|(rotor, radius)| if rotor.rotates() { radius } else { f64::INFINITY });
    let smaller = radii[0].min(radii[1]);
    radii.map(|radius| if radius.is_finite() { smaller / radius } else { 0.0 })
}

pub(crate) struct WaveResult {
    pub convergence: Convergence,
    /// The energy that friction added.
    pub friction_work: f64,
}

/// Changes the velocities of the `bodies`, with up to this many `iterations` for each solve.
pub(crate) fn solve_wave(
    bodies: &mut Constraints,
    wave: &mut [WaveContact],
    iterations: u32,
) -> WaveResult {
    let before = bodies.free_kinetic_energy();
    apply_whole_law(bodies, wave);
    let result = exchange_impulses(bodies, wave, iterations, before);
    wave.iter_mut()
        .zip(&bodies.contacts)
        .for_each(|(contact, solved)| contact.impulse += solved.linear_impulse());
    result
}

/// The bodies came to the impact with the kinetic energy `before`.
fn exchange_impulses(
    bodies: &mut Constraints,
    wave: &[WaveContact],
    iterations: u32,
    before: f64,
) -> WaveResult {
    let (goal, threads) = (Goal::exact(iterations), Threads::new(1));
    let push = |bodies: &mut Constraints, parting: &dyn Fn(&WaveContact) -> f64| {
        bodies.contacts.clear();
        bodies.contacts.extend(wave.iter().map(|contact| contact.constraint(parting(contact))));
        bodies.solve(goal, &threads)
    };
    let mut convergence = push(bodies, &|contact| contact.parting);

    // Unequal K at one instant can make energy from nothing. All then take the least.
    let shares = || wave.iter().map(|it| it.parting / it.approach).filter(|k| !k.is_nan());
    let (least, most) = (shares().fold(1.0, f64::min), shares().fold(0.0, f64::max));
    let is_passive =
        most <= 1.0 + RATIO_ROUNDING && wave.iter().all(|it| it.wall_velocity == DVec2::ZERO);
    if most > least + RATIO_ROUNDING
        && is_passive
        && (!convergence.is_exact || bodies.kinetic_energy() > before)
    {
        let spent = convergence.iterations;
        convergence = push(bodies, &|contact| least * contact.approach.max(0.0));
        convergence.iterations += spent;
    }
    if !wave.iter().any(|contact| contact.traction.acts()) {
        return WaveResult { convergence, friction_work: 0.0 };
    }

    // Friction is solved afterward, because solved with the rebound it can make energy.
    // Overshooting the end of the slip by at most as much again cannot.
    let pushed = bodies.kinetic_energy();
    let frictions = wave.iter().zip(&bodies.contacts);
    let frictions =
        frictions.filter(|(contact, it)| contact.traction.friction * it.impulse.normal > 0.0);
    let overshoot =
        1.0 + frictions.map(|(contact, _)| contact.grip()).reduce(f64::min).unwrap_or(0.0);
    for (contact, constraint) in wave.iter().zip(&mut bodies.contacts) {
        constraint.friction = contact.traction.friction / overshoot;
        if contact.parting == 0.0 && overshoot == 1.0 {
            constraint.rolling_resistance = contact.traction.rolling_resistance;
        }
    }
    convergence.iterations +=
        bodies.solve(Goal { is_friction_only: true, ..goal }, &threads).iterations;
    if overshoot > 1.0 {
        bodies.contacts.iter_mut().for_each(|contact| contact.impulse.tangent *= overshoot);
        bodies.apply();
    }
    WaveResult { convergence, friction_work: bodies.kinetic_energy() - pushed }
}

/// Multiplies each body's velocity, once, by the least K of the walls that it meets under the whole
/// law. A body's contacts with walls come together.
fn apply_whole_law(bodies: &mut Constraints, wave: &mut [WaveContact]) {
    for own in wave.chunk_by_mut(|a, b| a.bodies == b.bodies) {
        let whole =
            own.iter_mut().filter_map(|contact| Some((contact.whole_restitution?, contact)));
        if let Some((restitution, contact)) = whole.min_by(|a, b| a.0.total_cmp(&b.0)) {
            contact.impulse =
                bodies.scale_velocity(contact.bodies[0], restitution, contact.wall_velocity);
        }
    }
}
