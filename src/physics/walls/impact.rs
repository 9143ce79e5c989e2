//! Applies the bounce rule to a body that has met a wall, and builds its message.

use bevy::{ecs::entity::Entity, math::DVec2, prelude::default};

use super::{StepContext, index::WallFacet};
use crate::physics::{
    Bounce, SolverBody, Work,
    contact::{Contact, Response},
};

/// Changes the velocity of `body` as the wall that it touches does.
pub(super) fn bounce(
    context: &StepContext,
    body: &mut SolverBody,
    contact: &Contact,
) -> Option<Bounce> {
    let (before, response) = (body.velocity, apply(context, body, contact));
    message(context, body, contact, &response, before)
}

#[inline]
pub(super) fn apply(context: &StepContext, body: &mut SolverBody, contact: &Contact) -> Response {
    let response = context.respond(body, contact);
    (body.velocity, body.rotor.surface_speed) = (response.velocity, response.surface_speeds[1]);
    body.enter(|_| Work { friction: response.friction_work, ..default() });
    response
}

/// The message for a `response` that has just changed the velocity of `body` from `before`. The
/// caller fills in the entity and the time, and multiplies the impulse by the mass.
pub(crate) fn message(
    context: &StepContext,
    body: &SolverBody,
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
        position: body.position,
        point: wall().contact_point(body.position, body.hitbox, normal),
        normal,
        impulse: body.velocity - before,
        restitution: response.restitution,
        velocity_before: before,
        velocity_after: body.velocity,
        other_velocity: contact.wall_velocity,
        spin_before: (response.surface_speeds[0] / body.hitbox.inradius()).to_degrees(),
        spin_after: (body.rotor.surface_speed / body.hitbox.inradius()).to_degrees(),
        applied: response.applied,
    })
}

/// How `body`, under `acceleration`, touches a fixed wall.
pub(crate) fn facet_contact(
    context: &StepContext,
    body: &SolverBody,
    wall: &WallFacet,
    normal: DVec2,
    acceleration: DVec2,
) -> Contact {
    // A ramp can press a body against a wall that gravity alone would not, and so can a curve.
    let along = normal.perp_dot(body.velocity);
    let pressing = (-normal.dot(body.applied_acceleration)).max(-normal.dot(acceleration))
        - wall.facet.curvature() * along * along;
    let (piece, pressing) = (wall.piece, pressing.max(0.0));
    let wall_velocity = match context.walls.belt(piece, 0.0, body.position, normal) {
        0.0 => DVec2::ZERO,
        belt => normal.perp() * belt,
    };
    Contact { piece, normal, pressing, wall_velocity, time: 0.0 }
}
