//! Finds the walls and ropes near an island's bodies. Neither yields to a push.

use std::cmp::Reverse;

use bevy::math::DVec2;

use super::{
    Island, IslandBody,
    contact::{Contact, ContactShape, WallContact},
};
use crate::physics::{
    contact::WALL,
    geometry::{Bounds, Facet},
    tolerances::{CONTACT_GAP, SAME_NORMAL, SHORTEST_HOP, SKIN, SPECULATIVE_MARGIN, TOUCH},
    walls::{StepContext, WallIndex},
};

/// If more facets than this are near one body, only the nearest in each rough direction counts. A
/// finely cut wall then costs little more than a plain one.
const FEW_FACETS: usize = 16;
const ROUGH_DIRECTION: f64 = 0.1;

/// Visits the pieces that may stop `body` in an `area`, between two times of the tick. It was clear
/// of them at the place `from`, at the time `since`.
pub(super) fn solid_pieces(
    body: &IslandBody,
    (from, since): (DVec2, f64),
    area: Bounds,
    times: [f64; 2],
    walls: &WallIndex,
    mut visit: impl FnMut(u32),
) {
    walls.search_all(body.ring, area, times[0], times[1] - times[0], |piece| {
        if !walls.lets_through(piece, since, from, body.hitbox) {
            visit(piece);
        }
    });
}

/// The margin within which a body looks for walls, and the area searched. Its neighbours may knock
/// it further than it is heading.
#[inline]
fn search_area(body: &IslandBody) -> (f64, Bounds) {
    let margin = 4.0 * SPECULATIVE_MARGIN * body.size();
    (margin, body.reach.grown(DVec2::splat(margin)))
}

#[inline]
pub(super) fn is_near_walls(body: &IslandBody, context: &StepContext) -> bool {
    !body.is_crushed && (body.ring.is_some() || !context.walls.is_open(&search_area(body).1))
}

impl WallContact {
    pub fn contact(
        &self,
        index: usize,
        bodies: &[IslandBody],
        duration: f64,
        context: &StepContext,
    ) -> Contact {
        let (body, obstacle) = (&bodies[self.body as usize], ContactShape::Wall(self));
        let restitution = context.surface(self.piece).restitution_with(body.restitution);
        let bodies = [self.body, WALL];
        let mut contact = Contact::new(
            bodies,
            index,
            self.separation,
            body.size(),
            restitution,
            body.is_loaded,
            context,
        );
        contact.is_spring = context.surface(self.piece).is_spring();
        contact.is_curved = self.facet.curvature() != 0.0;
        if self.facet.spans(body.position) {
            contact.classify(body, &obstacle, self.closed_gap(body), context.span);
        }
        // A rod cannot open, so its speed along itself is the solver's residual.
        contact.is_rigid =
            context.walls.is_ring(self.piece) && context.walls.ring_pieces(body.ring).len() == 2;
        contact.is_lasting |= contact.is_rigid;
        contact.predict(body, &obstacle, 0.0, duration);
        contact
    }

    /// The gap up to which the contact counts as closed. A body that slides on a curve, rides a
    /// moving wall or is pressed by others keeps to its wall only roughly, but a falling body must
    /// really get there.
    fn closed_gap(&self, body: &IslandBody) -> f64 {
        let is_rough = self.moves || body.is_loaded || self.facet.curvature() < 0.0;
        if is_rough { CONTACT_GAP * body.size() } else { TOUCH }
    }
}

impl Island {
    /// Finds the facets that each body may meet in a step.
    pub(super) fn find_walls(&mut self, duration: f64, context: &StepContext) {
        let (found, walls, now) = (&mut self.contacts.walls, context.walls, self.time);
        found.clear();
        for &index in &self.contacts.near_walls {
            let body = &mut self.bodies[index as usize];
            let (margin, area) = search_area(body);
            let first = found.len();
            solid_pieces(body, (body.position, now), area, [now, now + duration], walls, |piece| {
                add_facets(index, body, piece, now, duration, margin, walls, found);
            });
            let kept = drop_redundant(&mut found[first..], body);
            found.truncate(first + kept);
            for wall in &found[first..] {
                // A body that lies on a wall is not expected to fall into it.
                if wall.separation.gap <= wall.closed_gap(body) && wall.facet.spans(body.position) {
                    let (path, normal) = (wall.relative_path(body), wall.separation.normal);
                    let pressing = wall.facet.pressing(&path, normal).max(0.0);
                    let is_lying = 2.0 * normal.dot(path.velocity).abs()
                        <= pressing * context.span * SHORTEST_HOP;
                    body.acceleration += normal * if is_lying { pressing } else { 0.0 };
                }
                self.is_near_walls = true;
                self.is_disturbed |= wall.moves;
            }
        }
    }
}

fn add_facets(
    index: u32,
    body: &IslandBody,
    piece: u32,
    now: f64,
    duration: f64,
    margin: f64,
    walls: &WallIndex,
    found: &mut Vec<WallContact>,
) {
    let motion = walls.moving.motion(piece);
    let mut visit = |facet: Facet| {
        let separation = facet.separation(body.position);

        let mut wall = WallContact {
            body: index,
            piece,
            facet,
            separation,
            velocity: DVec2::ZERO,
            acceleration: DVec2::ZERO,
            spin: 0.0,
            moves: false,
        };
        if let Some(motion) = motion {
            // A box touches with a corner. A circle's own turning does not move it off the wall.
            let point = body.position
                + body.hitbox.contact_offset(separation.normal)
                + separation.normal * body.hitbox.radius;
            (wall.velocity, wall.spin, wall.moves) =
                (motion.velocity(now, point), motion.spin.to_radians(), true);
            if duration > 0.0 {
                let later = motion.velocity(now + duration, point + wall.velocity * duration);
                wall.acceleration = (later - wall.velocity) / duration;
            }
        }
        let path = wall.relative_path(body);
        let is_near =
            facet.within(margin + path.velocity.length() * duration, body.position).is_some();
        if is_near || facet.first_hit(&path, duration).is_some() {
            found.push(wall);
        }
    };
    let posed = walls.piece_at(piece, now);
    match body.hitbox.is_circle() {
        true => posed.facets(body.hitbox, &mut visit),
        false => posed.by_quadrant().for_each(|part| part.facets(body.hitbox, &mut visit)),
    }
}

/// Moves the facets that matter to the front, and returns their number. Of one surface's facets the
/// nearest matters, and of coincident walls, the last added.
fn drop_redundant(walls: &mut [WallContact], body: &IslandBody) -> usize {
    let same = if walls.len() > FEW_FACETS { ROUGH_DIRECTION } else { SAME_NORMAL };
    walls.sort_unstable_by_key(|wall| {
        let gap = (wall.separation.gap.max(0.0) / (0.5 * SKIN)).round() as u64;
        (!wall.facet.spans(body.position), gap, Reverse(wall.piece))
    });
    let mut kept = 0;
    for index in 0..walls.len() {
        let wall = walls[index];
        let covers = |nearer: &WallContact| {
            let is_closed = nearer.separation.gap <= nearer.closed_gap(body);
            let is_alike = nearer.separation.normal.abs_diff_eq(wall.separation.normal, same);
            let is_same_circle = nearer.facet.shares_circle_with(&wall.facet)
                && nearer.facet.curvature() == wall.facet.curvature();
            nearer.facet == wall.facet
                || (is_closed && is_same_circle)
                || (is_alike
                    && (is_closed || same > SAME_NORMAL || wall.facet.spans(body.position))
                    && nearer.velocity == wall.velocity)
        };
        if !walls[..kept].iter().any(covers) {
            walls.swap(kept, index);
            kept += 1;
        }
    }
    kept
}
