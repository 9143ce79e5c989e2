//! What a surface does to a body that meets it, and the record of that.

use bevy::math::DVec2;

use super::{Applied, Contact, RestitutionSource, Rule, Traction, comes_to_rest, wake_speed};
use crate::physics::{
    Law, SolverBody, Surface, WorldSettings, diagnostics::ledger::kinetic, geometry::Facet,
    tolerances::SILENT_DROP,
};

#[derive(Clone, Copy)]
pub(crate) struct Response {
    pub velocity: DVec2,
    /// The body's surface speed, before and after.
    pub surface_speeds: [f64; 2],
    pub restitution: f64,
    pub applied: Applied,
    /// Whether the whole law applied, so that K multiplied the whole velocity.
    pub is_whole: bool,
    /// The energy that friction added, in joules for each kilogram, while the ledger is open. The
    /// rest of the change in kinetic energy is the bounce's.
    pub friction_work: f64,
    /// Whether the body stays on the wall.
    pub settles: bool,
    /// Whether the touch is too slight to count as an impact.
    pub is_silent: bool,
}

impl Response {
    /// How fast the body leaves the wall of `contact`.
    pub fn parting(&self, contact: &Contact) -> f64 {
        if self.settles { 0.0 } else { (-contact.approach(self.velocity)).max(0.0) }
    }
}

/// Works out one bounce. The law acts on the velocity relative to the wall.
pub(crate) fn bounce(
    body: &SolverBody,
    contact: &Contact,
    surface: &Surface,
    law: Law,
    settings: &WorldSettings,
) -> Response {
    let Contact { normal, pressing, wall_velocity, .. } = *contact;
    let (restitution, source) = match surface.restitution {
        Some(own) => (own, RestitutionSource::Wall),
        None => (body.restitution, RestitutionSource::Body),
    };
    let (tick, grazing) = (settings.tick_seconds(), Facet::grazing_speed(body.velocity));
    let rests = |speed| speed <= grazing || comes_to_rest(speed, pressing, restitution < 1.0, tick);

    let (relative, approach) = (body.velocity - wall_velocity, contact.approach(body.velocity));
    let (traction, is_slow) =
        (Traction::of_wall(surface, &body.settings, settings), rests(approach));
    let turns = body.rotor.rotates() && traction.acts() && (is_slow || law == Law::Normal);
    let friction = if turns { 0.0 } else { traction.friction };
    let (mut velocity, mut rule) = match is_slow {
        true => (Law::Normal.rebound(relative, normal, 0.0, friction), Rule::Land),
        false => (law.rebound(relative, normal, restitution, friction), Rule::Rebound),
    };
    let (mut rotor, mut friction_impulse) = (body.rotor, None);
    if turns {
        let push = normal.dot(velocity - relative).max(0.0);
        let along = normal.perp_dot(relative);
        // A body that lands is supported from then on, so it has rolling resistance and no grip.
        let friction = if is_slow {
            traction.bear(along, &mut rotor, push)
        } else {
            let inverse_inertia = rotor.inverse_inertia();
            let friction =
                traction.friction_impulse(along - rotor.surface_speed, 1.0 + inverse_inertia, push);
            rotor.surface_speed -= friction.impulse() * inverse_inertia;
            friction
        };
        velocity += normal.perp() * friction.impulse();
        friction_impulse = Some(friction.per_kilogram(1.0));
    }
    let mut settles = rests(normal.dot(velocity));
    if settles {
        rule = if rule == Rule::Land { rule } else { Rule::Rest };
        velocity -= normal * normal.dot(velocity);
        if restitution > 1.0 && pressing > 0.0 {
            velocity += normal * wake_speed(pressing, restitution, tick);
            settles = normal.dot(velocity) <= grazing;
        }
    }
    velocity += wall_velocity;
    if settings.can_run_away(restitution) && velocity.length() > settings.runaway_speed() {
        (velocity, rotor.surface_speed) =
            stop_runaway(body, contact, surface, law, settings, velocity, rotor.surface_speed);
    }
    let launched = surface.launch(velocity);
    let leaving = -contact.approach(launched);
    let is_launched =
        surface.is_spring() && leaving > grazing && !comes_to_rest(leaving, pressing, false, tick);
    if is_launched {
        (velocity, settles) = (launched, false);
    }
    let applied =
        Applied { rule, source, is_launched, friction_impulse, is_shared: false, is_repeat: false };
    let velocity = settings.within_speed_limit(velocity);
    let mut friction_work = 0.0;
    if traction.acts() && body.work.is_some() {
        let smooth = Surface { friction: Some(0.0), rolling_resistance: Some(0.0), ..*surface };
        let without = bounce(&SolverBody { work: None, ..*body }, contact, &smooth, law, settings);
        friction_work = kinetic(velocity) - kinetic(without.velocity)
            + (rotor.kinetic() - body.rotor.kinetic());
    }
    let is_negligible = approach <= grazing || approach * approach < 2.0 * pressing * SILENT_DROP;
    let is_silent = settles && is_negligible;
    let surface_speeds = [body.rotor.surface_speed, rotor.surface_speed];
    let is_whole = law == Law::Whole && !is_slow;
    Response {
        velocity,
        surface_speeds,
        restitution,
        applied,
        is_whole,
        friction_work,
        settles,
        is_silent,
    }
}

/// Limits the velocity and surface speed that a K above 1 gave, but not below what K = 1 would give.
#[cold]
fn stop_runaway(
    body: &SolverBody,
    contact: &Contact,
    surface: &Surface,
    law: Law,
    settings: &WorldSettings,
    velocity: DVec2,
    surface_speed: f64,
) -> (DVec2, f64) {
    let elastic = Surface { restitution: Some(1.0), launch_vx: None, launch_vy: None, ..*surface };
    let elastic = bounce(&SolverBody { work: None, ..*body }, contact, &elastic, law, settings);
    let (speed, limit) = (elastic.velocity.length(), settings.runaway_speed());
    (
        velocity.clamp_length_max(speed.max(limit)),
        if speed < limit { surface_speed } else { elastic.surface_speeds[1] },
    )
}
