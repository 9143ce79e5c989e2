//! Bounces a body off the fixed walls that it has reached.

use bevy::math::DVec2;

use super::{
    StepContext,
    corner::{pinch, strike_together},
    impact::{apply, facet_contact, message},
    index::WallFacet,
    touch::WallTouches,
};
use crate::physics::{Bounce, SolverBody, geometry::Facet, tolerances::SKIN};

/// Bounces `solver_body`, which has just reached a fixed `wall` under `acceleration`.
pub(super) fn strike(
    context: &StepContext,
    solver_body: &mut SolverBody,
    wall: WallFacet,
    acceleration: DVec2,
    mut report: impl FnMut(Bounce),
) {
    let (separation, before) = (wall.facet.separation(solver_body.position), solver_body.velocity);
    let contact = facet_contact(context, solver_body, &wall, separation.normal, acceleration);
    let touches = WallTouches::new(context.walls, solver_body);
    if touches.oppose(contact.normal) {
        solver_body.position = wall.facet.snap(solver_body.position);
        return pinch(context, solver_body, &contact).into_iter().for_each(report);
    }
    if touches.iter().count() > 1
        && strike_together(context, solver_body, (&touches, acceleration), &mut report)
    {
        return;
    }
    let response = apply(context, solver_body, &contact);
    if response.settles || separation.gap < -SKIN {
        solver_body.position = wall.facet.snap(solver_body.position);
    }
    // Rocking in a hollow would otherwise go on for ever on rounding alone.
    let is_spent =
        solver_body.velocity.length_squared() < solver_body.applied_acceleration.length() * SKIN;
    if response.settles
        && (is_spent || is_wedged(context, solver_body, contact.normal, acceleration))
    {
        solver_body.velocity = DVec2::ZERO;
    }
    message(context, solver_body, &contact, &response, before).into_iter().for_each(report);
}

/// Whether a body that has settled on one wall is now settling on a facing one. The two would
/// pass it back and forth without end, and the limit of that is a stop.
fn is_wedged(
    context: &StepContext,
    solver_body: &SolverBody,
    normal: DVec2,
    acceleration: DVec2,
) -> bool {
    let mut wedged = false;
    context.walls.touching(solver_body, |other, its_normal| {
        wedged |= its_normal.dot(normal) < 0.0
            && -its_normal.dot(solver_body.velocity) > Facet::grazing_speed(solver_body.velocity)
            && context
                .respond(
                    solver_body,
                    &facet_contact(context, solver_body, &other, its_normal, acceleration),
                )
                .settles;
    });
    wedged
}
