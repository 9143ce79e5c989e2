//! A body's passage through a portal.
//!
//! An entrance is a piece of wall with a K of 0. A body that meets it goes through if it has room at
//! the exit, and is otherwise stopped as by any wall.

use bevy::{math::DVec2, prelude::*};

use super::{StepContext, WallIndex, leg::Leg};
use crate::physics::{
    SolverBody, Teleported,
    contact::comes_to_rest,
    geometry::{Bounds, Facet, Path, Piece, entrance_facet},
    tolerances::{TOLERATED_OVERLAP, TOUCH},
};

impl WallIndex {
    /// Visits the piece and the facet of each entrance that may be in `area`.
    pub fn search_entrances(&self, area: Bounds, mut visit: impl FnMut(u32, Facet)) {
        self.portals.tree.search(area, |number, _| {
            let piece = self.portals.first_piece + number;
            if let Piece::Entrance { ends, normal } = *self.piece(piece) {
                visit(piece, entrance_facet(ends, normal));
            }
        });
    }

    /// The first entrance that a centre meets along `path`, and when. Of coincident ones, the last
    /// added acts.
    pub fn first_entrance(&self, path: &Path, duration: f64) -> Option<(f64, u32)> {
        let mut first: Option<(f64, u32)> = None;
        self.search_entrances(path.bounds(duration), |piece, facet| {
            let is_sooner =
                |&time: &f64| first.is_none_or(|(best, known)| (time, known) < (best, piece));
            first = facet
                .first_hit(path, duration)
                .filter(is_sooner)
                .map(|time| (time, piece))
                .or(first);
        });
        first
    }
}

impl StepContext<'_> {
    /// How a `body` that is on an entrance at `time` would go through, if the walls leave it room.
    /// The caller fills in the entity.
    pub fn passage(&self, piece: u32, body: &SolverBody, time: f64) -> Option<Teleported> {
        let walls = self.walls;
        let &(entity, portal) = walls.portals.get(piece)?;
        let rotation = portal.rotation();
        let velocity = rotation.rotate(body.velocity);
        let to = self.clear_of_entrances(portal.exit(body.position), velocity, body)?;
        let is_strained =
            |ring| walls.separation(ring, time, to, body.hitbox).gap < -TOLERATED_OVERLAP;
        let has_room = walls.at(time).has_room(to, body.hitbox)
            && !walls.ring_pieces(body.ring).any(is_strained);
        has_room.then_some(Teleported {
            body: Entity::PLACEHOLDER,
            portal: entity,
            time,
            from: body.position,
            to,
            velocity_before: body.velocity,
            velocity_after: velocity,
            rotation,
        })
    }

    /// An exit may lie on an entrance, and the two would then pass a body to and fro in no time. A body
    /// that heads across that entrance starts just beyond it. One that would only lie on it has no room.
    fn clear_of_entrances(&self, exit: DVec2, velocity: DVec2, body: &SolverBody) -> Option<DVec2> {
        let (mut place, mut lies) = (exit, false);
        self.walls.search_entrances(Bounds::between(exit, exit), |_, facet| {
            let Some(normal) = facet.touched_at(exit) else { return };
            let (parting, pressing) =
                (normal.dot(velocity), -normal.dot(body.applied_acceleration));
            if -parting > Facet::grazing_speed(velocity) {
                place = exit - normal * TOUCH;
            } else {
                lies |= pressing > 0.0
                    && comes_to_rest(parting, pressing, false, self.settings.tick_seconds());
            }
        });
        (!lies).then_some(place)
    }
}

/// The passage of a `body` that has come to the end of its `leg` at `time`, if it goes into a portal there.
pub(super) fn passage_after(
    context: &StepContext,
    leg: &Leg,
    body: &SolverBody,
    time: f64,
) -> Option<Teleported> {
    let mut piece = leg.hit?.piece;
    // The body may have met a wall at the very instant that it reached an entrance.
    context.walls.search_entrances(
        Bounds::between(body.position, body.position),
        |entrance, facet| {
            let approach = facet.touched_at(body.position).map(|normal| -normal.dot(body.velocity));
            if approach > Some(Facet::grazing_speed(body.velocity)) {
                piece = piece.max(entrance);
            }
        },
    );
    context.passage(piece, body, time)
}
