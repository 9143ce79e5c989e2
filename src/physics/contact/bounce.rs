//! What a surface does to a body that meets it, and the record of that.

use bevy::math::DVec2;

use super::{Contact, comes_to_rest, wake_speed};
use crate::physics::{
    Law, Mover, Surface, WorldSettings,
    geometry::{Facet, SKIN},
    ledger::kinetic,
};

/// A landing from less than this height, in metres, is the step between two facets and no impact.
const SILENT_DROP: f64 = 100.0 * SKIN;

#[derive(Clone, Copy)]
pub(crate) struct Response {
    pub velocity: DVec2,
    pub restitution: f64,
    pub applied: Applied,
    /// The energy that friction added, in joules for each kilogram, while the ledger is open. The
    /// rest of the change in kinetic energy is the bounce's.
    pub friction_work: f64,
    /// Whether the body stays on the wall.
    pub settles: bool,
    /// Whether it is too slight to count as an impact.
    pub is_silent: bool,
}

/// Which rules made an impact. Its [`Bounce`](crate::physics::Bounce) carries this to the lab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Applied {
    pub rule: Rule,
    pub source: RestitutionSource,
    /// Whether a spring then set the velocity.
    pub is_launched: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Rebound,
    /// It rebounds too little to leave.
    Rest,
    /// It comes too slowly to rebound, and so keeps its sliding speed under either law.
    Land,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RestitutionSource {
    Wall,
    /// The body's own K, or else the world's.
    Body,
    /// The mean of two bodies'.
    Pair,
}

impl Applied {
    pub const BETWEEN_BODIES: Self =
        Self { rule: Rule::Rebound, source: RestitutionSource::Pair, is_launched: false };
}

/// The law acts on the velocity relative to the wall.
pub(crate) fn bounce(
    mover: &Mover,
    contact: &Contact,
    surface: &Surface,
    settings: &WorldSettings,
) -> Response {
    let Contact { normal, pressing, wall_velocity, .. } = *contact;
    let (restitution, source) = match surface.restitution {
        Some(own) => (own, RestitutionSource::Wall),
        None => (mover.restitution, RestitutionSource::Body),
    };
    let (tick, grazing) = (settings.tick_seconds(), Facet::grazing_speed(mover.velocity));
    let rests = |speed| speed <= grazing || comes_to_rest(speed, pressing, restitution, tick);

    let (relative, approach) = (mover.velocity - wall_velocity, contact.approach(mover.velocity));
    let friction = surface.friction_in(settings);
    let (mut velocity, mut rule) = match rests(approach) {
        true => (Law::Normal.rebound(relative, normal, 0.0, friction), Rule::Land),
        false => (settings.law.rebound(relative, normal, restitution, friction), Rule::Rebound),
    };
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
    let launched = surface.launch(velocity);
    let leaving = -contact.approach(launched);
    let is_launched =
        surface.is_spring() && leaving > grazing && !comes_to_rest(leaving, pressing, 1.0, tick);
    if is_launched {
        (velocity, settles) = (launched, false);
    }
    let applied = Applied { rule, source, is_launched };
    let velocity = settings.within_speed_limit(velocity);
    let mut friction_work = 0.0;
    if friction > 0.0 && mover.work.is_some() {
        let smooth = Surface { friction: Some(0.0), ..*surface };
        friction_work =
            kinetic(velocity) - kinetic(bounce(mover, contact, &smooth, settings).velocity);
    }
    let is_negligible = approach <= grazing || approach * approach < 2.0 * pressing * SILENT_DROP;
    let is_silent = settles && is_negligible;
    Response { velocity, restitution, applied, friction_work, settles, is_silent }
}
