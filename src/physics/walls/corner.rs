//! A lone body that meets several walls at one instant.

use std::cell::RefCell;

use bevy::{math::DVec2, prelude::default};

use super::{
    StepContext,
    impact::{facet_contact, message},
    touch::WallTouches,
};
use crate::physics::{
    Bounce, Law, Mover, Work,
    contact::{Applied, Blow, Budget, Constraints, Contact, Response, Rule, solve_wave},
    geometry::Facet,
    speed_limit::clamp_speed,
};

thread_local! {
    /// Kept, so that a steady tick allocates nothing.
    static SCRATCH: RefCell<(Constraints, Vec<Blow>)> = RefCell::default();
}

/// Takes a body that fits exactly between two walls along them: its endless bounces have no other
/// limit.
pub(super) fn pinch(context: &StepContext, mover: &mut Mover, contact: &Contact) -> Option<Bounce> {
    let (before, normal) = (mover.velocity, contact.normal);
    let response = context.respond(mover, contact);
    mover.velocity -= normal * normal.dot(before);
    let applied = Applied { rule: Rule::Land, is_launched: false, rub: None, ..response.applied };
    message(context, mover, contact, &Response { applied, ..response }, before)
}

/// Bounces `mover` off all the walls that it approaches, and says whether it did. It leaves those
/// that give the same in any order, and springs, to be taken one by one.
pub(super) fn strike_together(
    context: &StepContext,
    mover: &mut Mover,
    (touches, acceleration): (&WallTouches, DVec2),
    mut report: impl FnMut(Bounce),
) -> bool {
    let before = *mover;
    let contacts = (touches.iter())
        .filter(|touch| -touch.normal.dot(before.velocity) > Facet::grazing_speed(before.velocity))
        .map(|touch| facet_contact(context, &before, &touch.wall, touch.normal, acceleration));
    let interfere = |a: &Contact, b: Contact| {
        a.normal.dot(b.normal).abs() > 1e-12
            || context.friction(a.piece).max(context.friction(b.piece)) > 0.0
            || context.settings.law == Law::Whole
    };
    let mut numbered = contacts.clone().enumerate();
    if !numbered.any(|(index, a)| contacts.clone().take(index).any(|b| interfere(&a, b)))
        || contacts.clone().any(|contact| context.surface(contact.piece).is_spring())
    {
        return false;
    }
    SCRATCH.with_borrow_mut(|(bodies, blows)| {
        let responses = contacts.clone().map(|contact| context.respond(&before, &contact));
        bodies.clear();
        let body = bodies.add_body(1.0, before.velocity, before.rotor);
        blows.clear();
        blows.extend(contacts.clone().zip(responses.clone()).map(|(contact, response)| {
            Blow::on_wall(body, &before, &contact, &response, context.traction(contact.piece))
        }));
        let Ok(friction) = solve_wave(bodies, blows, &mut Budget(1000)) else { return false };
        // A hollow that stops a body must not leave it the rounding of the solve.
        let is_stopped = bodies.velocity(body).length() < Facet::grazing_speed(before.velocity);
        let velocity = if is_stopped { DVec2::ZERO } else { bodies.velocity(body) };
        let restitution = responses.clone().map(|it| it.restitution).fold(0.0, f64::max);
        let limit = context.settings.runaway_limit(restitution, || before.velocity.length());
        mover.velocity = context.settings.within_speed_limit(clamp_speed(velocity, limit));
        mover.rotor.rim = bodies.rim(body);
        mover.enter(|_| Work { friction, ..default() });
        for ((contact, response), blow) in contacts.zip(responses).zip(&*blows) {
            let applied =
                Applied { is_shared: true, is_repeat: blow.impulse <= 0.0, ..response.applied };
            let response = Response { applied, ..response };
            message(context, mover, &contact, &response, before.velocity)
                .into_iter()
                .for_each(&mut report);
        }
        true
    })
}
