//! Applies the bounce rule to a body that has met a wall, and words its message.

use bevy::{ecs::entity::Entity, math::DVec2, prelude::default};

use super::{
    StepContext,
    corner::{pinch, strike_together},
    index::WallFacet,
    touch::WallTouches,
};
use crate::physics::{
    Bounce, Mover, Work,
    contact::{Contact, Response},
    geometry::Facet,
    tolerances::SKIN,
};

/// Bounces `mover`, which has just reached a fixed `wall` under `acceleration`.
pub(super) fn strike(
    context: &StepContext,
    mover: &mut Mover,
    wall: WallFacet,
    acceleration: DVec2,
    mut report: impl FnMut(Bounce),
) {
    let (separation, before) = (wall.facet.separation(mover.position), mover.velocity);
    let contact = facet_contact(context, mover, &wall, separation.normal, acceleration);
    let touches = WallTouches::new(context.walls, mover);
    if touches.oppose(contact.normal) {
        mover.position = wall.facet.snap(mover.position);
        return pinch(context, mover, &contact).into_iter().for_each(report);
    }
    if touches.iter().count() > 1
        && strike_together(context, mover, (&touches, acceleration), &mut report)
    {
        return;
    }
    let response = apply(context, mover, &contact);
    if response.settles || separation.gap < -SKIN {
        mover.position = wall.facet.snap(mover.position);
    }
    // Rocking in a hollow would otherwise go on for ever on rounding alone.
    let is_spent = mover.velocity.length_squared() < mover.pull.length() * SKIN;
    if response.settles && (is_spent || is_wedged(context, mover, contact.normal, acceleration)) {
        mover.velocity = DVec2::ZERO;
    }
    message(context, mover, &contact, &response, before).into_iter().for_each(report);
}

/// Changes the velocity of `mover` as the wall that it touches does.
pub(super) fn bounce(
    context: &StepContext,
    mover: &mut Mover,
    contact: &Contact,
) -> Option<Bounce> {
    let (before, response) = (mover.velocity, apply(context, mover, contact));
    message(context, mover, contact, &response, before)
}

#[inline]
fn apply(context: &StepContext, mover: &mut Mover, contact: &Contact) -> Response {
    let response = context.respond(mover, contact);
    (mover.velocity, mover.rotor.rim) = (response.velocity, response.rims[1]);
    mover.enter(|_| Work { friction: response.friction_work, ..default() });
    response
}

/// Of a `response` that has just changed the velocity of `mover` from `before`. The caller knows
/// the body and the time.
pub(crate) fn message(
    context: &StepContext,
    mover: &Mover,
    contact: &Contact,
    response: &Response,
    before: DVec2,
) -> Option<Bounce> {
    let Contact { piece, normal, time, .. } = *contact;
    let wall = || context.walls.piece_at(piece, time);
    (!response.is_silent).then(|| Bounce {
        body: Entity::PLACEHOLDER,
        other: context.walls.owner(piece).0,
        time: 0.0,
        position: mover.position,
        point: wall().contact_point(mover.position, mover.hitbox, normal),
        normal,
        restitution: response.restitution,
        velocity_before: before,
        velocity_after: mover.velocity,
        other_velocity: contact.wall_velocity,
        spin_before: (response.rims[0] / mover.hitbox.inradius()).to_degrees(),
        spin_after: (mover.rotor.rim / mover.hitbox.inradius()).to_degrees(),
        applied: response.applied,
    })
}

/// Whether a body that has settled on one wall is now settling on a facing one. The two would
/// pass it back and forth without end, and the limit of that is a stop.
fn is_wedged(context: &StepContext, mover: &Mover, normal: DVec2, acceleration: DVec2) -> bool {
    let mut wedged = false;
    context.walls.touching(mover, |other, its_normal| {
        wedged |= its_normal.dot(normal) < 0.0
            && -its_normal.dot(mover.velocity) > Facet::grazing_speed(mover.velocity)
            && context
                .respond(mover, &facet_contact(context, mover, &other, its_normal, acceleration))
                .settles;
    });
    wedged
}

/// How `mover`, under `acceleration`, touches a fixed wall.
pub(crate) fn facet_contact(
    context: &StepContext,
    mover: &Mover,
    wall: &WallFacet,
    normal: DVec2,
    acceleration: DVec2,
) -> Contact {
    // A ramp can press a body against a wall that gravity alone would not, and so can a curve.
    let along = normal.perp_dot(mover.velocity);
    let pressing = (-normal.dot(mover.pull)).max(-normal.dot(acceleration))
        - wall.facet.curvature() * along * along;
    let (piece, pressing) = (wall.piece, pressing.max(0.0));
    let wall_velocity = match context.walls.belt(piece, 0.0, mover.position, normal) {
        0.0 => DVec2::ZERO,
        belt => normal.perp() * belt,
    };
    Contact { piece, normal, pressing, wall_velocity, time: 0.0 }
}
