//! The contacts of a hinged wall: with bodies, and with its own limits.

use bevy::math::DVec2;

use super::{
    Island, IslandBody,
    contact::{HingeSide, WallContact},
    hinge::IslandHinge,
};
use crate::physics::{
    geometry::{Facet, Piece, RoundedBox},
    tolerances::{CONTACT_GAP, SKIN},
    walls::StepContext,
};

/// Where on a hinged wall a facet is touched.
#[derive(Clone, Copy)]
pub(super) enum TouchPoint {
    /// The body touches with the point that is this far from its centre. For a circle it is zero.
    OnBody(DVec2),
    /// A box's side meets this end of the wall.
    OnWall(DVec2),
}

/// Visits the facets of a hinged wall's `piece`. The torque depends on where a box is pushed, and a box
/// that lies flat is pushed at both its corners.
pub(super) fn hinged_facets(
    piece: Piece,
    body: &IslandBody,
    visit: &mut impl FnMut(Facet, TouchPoint),
) {
    let (hitbox, position) = (body.hitbox, body.position);
    let Piece::Segment { ends, normal } = piece else {
        return piece.by_quadrant().for_each(|part| {
            part.facets(hitbox, &mut |facet| {
                let core = RoundedBox { radius: 0.0, ..hitbox };
                visit(
                    facet,
                    TouchPoint::OnBody(core.contact_offset(facet.separation(position).normal)),
                )
            })
        });
    };
    if hitbox.is_circle() {
        return piece.facets(hitbox, &mut |facet| visit(facet, TouchPoint::OnBody(DVec2::ZERO)));
    }
    let normal = normal * normal.dot(position - ends[0]).signum();
    for signs in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let corner = hitbox.core * DVec2::from(signs);
        let [a, b] = ends.map(|end| normal.perp_dot(end - corner));
        let span = [a.min(b) - RoundedBox::TRIM, a.max(b) + RoundedBox::TRIM];
        let facet = Facet::flat(normal, normal.dot(ends[0] - corner), span, hitbox.depth());
        visit(facet, TouchPoint::OnBody(corner));
    }
    for end in ends {
        hitbox.shrunk(SKIN).facets(end, &mut |facet| visit(facet, TouchPoint::OnWall(end)));
    }
}

impl IslandHinge {
    /// The hinge's side of a contact with a `body`. The wall's tip has this `number`.
    pub(super) fn side(&self, number: u32, body: &IslandBody, touch: TouchPoint) -> HingeSide {
        let (point, is_at_end) = match touch {
            TouchPoint::OnBody(offset) => (body.position + offset, false),
            TouchPoint::OnWall(end) => (end, true),
        };
        let lever = (point - self.start.pivot).perp() / self.reach;
        HingeSide { tip: number, lever, reach: self.reach, is_at_end, angle: [0.0; 2] }
    }
}

impl Island {
    /// The acceleration that is taken to hold a contact of a hinged wall closed, for a body of this `size`.
    /// Any weight on the wall may press there, and with none, a creep is still no impact.
    pub(super) fn hinge_pressing(
        strongest_acceleration: f64,
        size: f64,
        context: &StepContext,
    ) -> f64 {
        strongest_acceleration.max(2.0 * CONTACT_GAP * size / (context.span * context.span))
    }

    /// Adds a contact for each limit of a hinged wall.
    pub(super) fn find_limits(&mut self, context: &StepContext) {
        let mut walls = std::mem::take(&mut self.contacts.walls);
        for (hinge, number, tip) in self.tips() {
            walls.extend(hinge.limits().map(|(x, normal)| {
                let endless = [f64::NEG_INFINITY, f64::INFINITY];
                let facet = Facet::flat(normal, normal.x * x, endless, f64::INFINITY);
                let least_pressing =
                    Self::hinge_pressing(self.strongest_acceleration, tip.size(), context);
                WallContact {
                    least_pressing,
                    ..WallContact::fixed(number, WallContact::LIMIT, facet, tip.position)
                }
            }));
        }
        self.contacts.walls = walls;
        self.is_near_walls |= !self.hinges.is_empty();
    }

    /// Brings the contacts of the hinged walls up to date, after their tips' paths have changed.
    pub(super) fn follow_hinges(&mut self) {
        for wall in self.contacts.walls.iter_mut().take_while(|_| !self.hinges.is_empty()) {
            wall.follow_hinge(&self.bodies);
        }
    }
}
