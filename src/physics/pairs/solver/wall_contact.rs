//! The contacts between one packed body and the walls near it.

use std::cmp::Reverse;

use bevy::math::DVec2;

use super::{
    Body, Details, Step,
    contact::{holding_impulse, least_impact},
};
use crate::physics::{
    Bounce, Motion, Mover,
    contact::Contact,
    geometry::Separation,
    walls::{StepContext, impact},
};

/// Walls that are flush to within this many metres are one surface.
const FLUSH: f64 = 1e-7;
const FEW_PIECES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct WallContact {
    /// An index into its strip's bodies.
    pub body: u32,
    pub piece: u32,
    pub impulse: DVec2,
    /// The force that it brought from the last slice.
    pub force: DVec2,
    pub separation: Separation,
}

/// Drops repeats among the pieces near one body. Of very many, it keeps only the nearest in each
/// direction, so that a finely cut wall costs little more than a plain one.
pub(super) fn thin_out(pieces: &mut Vec<(u32, Separation)>) {
    if pieces.len() > FEW_PIECES {
        let direction =
            |separation: &Separation| (separation.normal * 8.0).round().as_ivec2().to_array();
        pieces.sort_unstable_by_key(|(piece, separation)| {
            (direction(separation), (separation.gap / FLUSH).round() as i64, Reverse(*piece))
        });
        pieces.dedup_by_key(|(_, separation)| direction(separation));
    }
    pieces.sort_unstable_by_key(|&(piece, _)| piece);
    pieces.dedup_by_key(|&mut (piece, _)| piece);
}

/// Solves all of one body's wall contacts for a substep.
pub(super) fn solve(
    contacts: &mut [WallContact],
    (body, details): (&mut Body, &Details),
    step: &Step,
    context: &StepContext,
    mut report: impl FnMut(Bounce, u32),
) {
    let (start, time) = (body.position, context.start + step.time);
    for contact in contacts.iter_mut() {
        contact.separation = context.walls.separation(contact.piece, time, start, details.hitbox);
    }
    for index in 0..contacts.len() {
        let WallContact { piece, impulse, separation, .. } = contacts[index];
        let Separation { gap, normal } = separation;
        let point = start + details.hitbox.contact_offset(normal);
        let wall_velocity = context.walls.velocity(piece, time, point);
        let pressing = (-normal.dot(details.pull)).max(0.0);
        let touch = Contact { piece, normal, pressing, wall_velocity, time };
        let approach = touch.approach(body.velocity).max(touch.approach(body.unsupported));
        let is_reached = approach * step.seconds > gap;
        if !is_reached && gap >= 0.0 && impulse == DVec2::ZERO {
            continue;
        }
        let mut holding = DVec2::ZERO;
        if !is_hidden(&contacts[index], contacts, (start, time), details, context) {
            if is_reached && let Some(impact) = bounce(body, details, &touch, step, context) {
                report(impact, piece);
            }
            let friction = context.friction(piece);
            let properties = [body.inverse_mass.recip(), friction];
            let relative = body.velocity - wall_velocity;
            holding = holding_impulse(impulse, relative, separation, properties, step);
            body.position -= normal * (gap + normal.dot(body.position - start)).min(0.0);
        }
        body.velocity += (holding - impulse) * body.inverse_mass;
        contacts[index].impulse = holding;
    }
}

/// Whether a nearer wall covers this one, as at a joint, or where two walls coincide.
fn is_hidden(
    contact: &WallContact,
    all: &[WallContact],
    (position, time): (DVec2, f64),
    details: &Details,
    context: &StepContext,
) -> bool {
    let point = |known: &WallContact| {
        let Separation { gap, normal } = known.separation;
        context.walls.piece_at(known.piece, time).contact_point(
            position - normal * gap,
            details.hitbox,
            normal,
        )
    };
    all.iter().filter(|other| other.piece != contact.piece).any(|other| {
        let lead = contact.separation.gap - other.separation.gap;
        let offset = point(contact) - point(other);
        // Of two that cover each other, the last added acts.
        let is_mutual = lead < FLUSH && contact.separation.normal.dot(offset) > -FLUSH;
        lead > -FLUSH
            && other.separation.normal.dot(offset) < FLUSH
            && (!is_mutual || other.piece > contact.piece)
    })
}

/// Applies the wall's own law, unless the body is only lying on it.
fn bounce(
    body: &mut Body,
    details: &Details,
    touch: &Contact,
    step: &Step,
    context: &StepContext,
) -> Option<Bounce> {
    let Details { pull, hitbox, restitution } = *details;
    let surface = context.surface(touch.piece);
    let in_effect = surface.restitution.unwrap_or(restitution);
    let before = body.unsupported;
    if touch.approach(before) <= least_impact(body.weight, hitbox.inradius(), in_effect, step)
        && !surface.can_throw()
    {
        return None;
    }
    let mut mover = Mover::new(Motion::new(body.position, before), pull, hitbox, restitution);
    let response = context.respond(&mover, touch);
    if response.settles {
        return None;
    }
    mover.velocity = response.velocity;
    body.strike(response.velocity);
    impact::message(context, &mover, touch, &response, before)
}
