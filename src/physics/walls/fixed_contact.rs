//! Bounces a body off the fixed walls that it has reached.

use bevy::math::DVec2;

use super::{
    StepContext,
    corner::{bounce_off_all, pinch},
    impact::{apply, facet_contact, message},
    index::WallFacet,
    touch::WallTouches,
};
use crate::physics::{Bounce, SolverBody, geometry::Facet, tolerances::SKIN};

/// Bounces `body`, which has just reached a fixed `wall` under `acceleration`.
pub(super) fn bounce_off_fixed(
    context: &StepContext,
    body: &mut SolverBody,
    wall: WallFacet,
    acceleration: DVec2,
    mut report: impl FnMut(Bounce),
) {
    let (separation, before) = (wall.facet.separation(body.position), body.velocity);
    let contact = facet_contact(context, body, &wall, separation.normal, acceleration);
    let touches = WallTouches::new(context.walls, body);
    if touches.oppose(contact.normal) {
        body.position = wall.facet.snap(body.position);
        return pinch(context, body, &contact).into_iter().for_each(report);
    }
    if touches.iter().count() > 1
        && bounce_off_all(context, body, &touches, acceleration, &mut report)
    {
        return;
    }
    let response = apply(context, body, &contact);
    if response.settles || separation.gap < -SKIN {
        body.position = wall.facet.snap(body.position);
    }
    // Rocking in a hollow would otherwise go on for ever on rounding alone.
    let is_spent = body.velocity.length_squared() < body.applied_acceleration.length() * SKIN;
    if response.settles && (is_spent || is_wedged(context, body, contact.normal, acceleration)) {
        body.velocity = DVec2::ZERO;
    }
    message(context, body, &contact, &response, before).into_iter().for_each(report);
}

/// Whether a body that has settled on one wall is now settling on a facing one. The two would
/// pass it back and forth without end, and the limit of that is a stop.
fn is_wedged(context: &StepContext, body: &SolverBody, normal: DVec2, acceleration: DVec2) -> bool {
    let mut wedged = false;
    context.walls.touching(body, |other, its_normal| {
        let contact = || facet_contact(context, body, &other, its_normal, acceleration);
        wedged |= its_normal.dot(normal) < 0.0
            && -its_normal.dot(body.velocity) > Facet::grazing_speed(body.velocity)
            && context.respond(body, &contact()).settles;
    });
    wedged
}
