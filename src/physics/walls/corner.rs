//! A lone body that meets several walls at one instant.

use std::cell::RefCell;

use bevy::{math::DVec2, prelude::default};

use super::{
    StepContext,
    impact::{facet_contact, message},
    touch::WallTouches,
};
use crate::physics::{
    Bounce, Law, SolverBody, Work,
    contact::{Applied, Constraints, Contact, Response, Rule, WaveContact, solve_wave},
    geometry::Facet,
    speed_limit::clamp_speed,
    tolerances::RIGHT_ANGLE,
};

/// A wedge of a tenth of a degree takes about this many iterations.
const CORNER_ITERATIONS: u32 = 20_000;

thread_local! {
    /// The buffers are kept, so that a steady tick allocates nothing.
    static SCRATCH: RefCell<(Constraints, Vec<WaveContact>)> = RefCell::default();
}

/// Sends a body that fits exactly between two walls along them, which is the limit of its endless
/// bounces.
pub(super) fn pinch(
    context: &StepContext,
    body: &mut SolverBody,
    contact: &Contact,
) -> Option<Bounce> {
    let (before, normal) = (body.velocity, contact.normal);
    let response = context.respond(body, contact);
    body.velocity -= normal * normal.dot(before);
    let applied = Applied {
        rule: Rule::Land,
        is_launched: false,
        friction_impulse: None,
        ..response.applied
    };
    message(context, body, contact, &Response { applied, ..response }, before)
}

/// Bounces `body` off all the walls that it approaches, and returns whether it did. Springs, and
/// walls that give the same result in any order, are left to be taken one by one.
pub(super) fn bounce_off_all(
    context: &StepContext,
    body: &mut SolverBody,
    touches: &WallTouches,
    acceleration: DVec2,
    mut report: impl FnMut(Bounce),
) -> bool {
    let before = *body;
    let contacts = (touches.iter())
        .filter(|touch| -touch.normal.dot(before.velocity) > Facet::grazing_speed(before.velocity))
        .map(|touch| facet_contact(context, &before, &touch.wall, touch.normal, acceleration));
    let friction = |it: &Contact| context.traction(it.piece, &before.settings).friction;
    let interfere = |a: &Contact, b: Contact| {
        a.normal.dot(b.normal).abs() > RIGHT_ANGLE
            || friction(a).max(friction(&b)) > 0.0
            || context.settings.law == Law::Whole
    };
    let mut numbered = contacts.clone().enumerate();
    if !numbered.any(|(index, a)| contacts.clone().take(index).any(|b| interfere(&a, b)))
        || contacts.clone().any(|contact| context.surface(contact.piece).is_spring())
    {
        return false;
    }
    SCRATCH.with_borrow_mut(|(bodies, wave)| {
        let responses = contacts.clone().map(|contact| context.respond(&before, &contact));
        bodies.clear();
        let index = bodies.add_body(1.0, before.velocity, before.rotor);
        wave.clear();
        wave.extend(contacts.clone().zip(responses.clone()).map(|(contact, response)| {
            let traction = context.traction(contact.piece, &before.settings);
            WaveContact::on_wall(index, &before, &contact, &response, traction)
        }));
        let result = solve_wave(bodies, wave, CORNER_ITERATIONS);
        if !result.convergence.is_exact {
            return false;
        }
        // A hollow that stops a body must not leave it the rounding of the solve.
        let is_stopped = bodies.velocity(index).length() < Facet::grazing_speed(before.velocity);
        let velocity = if is_stopped { DVec2::ZERO } else { bodies.velocity(index) };
        let restitution = responses.clone().map(|it| it.restitution).fold(0.0, f64::max);
        let limit = context.settings.runaway_limit(restitution, || before.velocity.length());
        body.velocity = context.settings.within_speed_limit(clamp_speed(velocity, limit));
        body.rotor.surface_speed = bodies.surface_speed(index);
        body.enter(|_| Work { friction: result.friction_work, ..default() });
        for ((contact, response), (solved, own)) in
            contacts.zip(responses).zip(bodies.contacts.iter().zip(&*wave))
        {
            let is_repeat = solved.impulse.normal <= 0.0;
            let applied = Applied { is_shared: true, is_repeat, ..response.applied };
            let response = Response { applied, ..response };
            let bounce = message(context, body, &contact, &response, before.velocity);
            bounce.into_iter().for_each(|bounce| report(Bounce { impulse: own.impulse, ..bounce }));
        }
        true
    })
}
