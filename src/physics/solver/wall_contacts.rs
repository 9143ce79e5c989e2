//! Finds the walls and ropes near an island's bodies. Only a hinged wall yields to a push.

use std::cmp::Reverse;

use bevy::math::DVec2;

use super::{
    Island, IslandBody,
    contact::{Contact, ContactShape, WallContact},
    hinge_contacts::hinged_facets,
};
use crate::physics::{
    Surface, WallMotion,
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
        let surface = (!self.is_limit()).then(|| context.surface(self.piece));
        let bodies = [self.body, self.hinge.map_or(WALL, |side| side.tip)];
        let restitution = surface.map_or(0.0, |it| it.restitution_with(body.restitution));
        let mut contact = Contact::new(
            bodies,
            index,
            self.separation,
            body.size(),
            restitution,
            body.is_loaded,
            || body.settings.friction,
        );
        // A wall's overlap is mended by moving the body, so only a pair needs to know of its pile.
        (contact.is_with_wall, contact.is_in_pile) = (true, false);
        contact.is_spring = surface.is_some_and(Surface::is_spring) && self.hinge.is_none();
        contact.is_curved = self.facet.curvature() != 0.0 || self.hinge.is_some();
        if self.facet.spans(body.position) {
            contact.classify(body, &obstacle, self.closed_gap(body), context.span);
        }
        // A rod cannot open, so its speed along itself is the solver's residual.
        let rings = context.walls.ring_pieces(body.ring);
        contact.is_rigid = rings.len() == 2 && rings.contains(&self.piece);
        contact.is_lasting |= contact.is_rigid;
        contact.predict(body, &obstacle, 0.0, duration);
        // The time of an impact on a moving wall is found by degrees. The last of the gap must not be
        // taken for none, or the body would stop there with no rebound.
        let is_on_its_way = !contact.is_lasting && contact.closing_time > 0.0;
        let may_rebound = !self.moves || restitution > 0.0 || contact.is_spring;
        contact.is_closed &= !(is_on_its_way && may_rebound && self.may_move());
        contact
    }

    /// The contact of `body` with a wall that has this `motion`, in a step that begins `now`.
    fn moved_by(mut self, motion: &WallMotion, body: &IslandBody, now: f64, duration: f64) -> Self {
        // A box touches with a corner. A circle's own turning does not move it off the wall.
        let normal = self.separation.normal;
        let point =
            body.position + body.hitbox.contact_offset(normal) + normal * body.hitbox.radius;
        (self.velocity, self.spin, self.moves) =
            (motion.velocity(now, point), motion.spin.to_radians(), true);
        if duration > 0.0 {
            let later = motion.velocity(now + duration, point + self.velocity * duration);
            self.acceleration = (later - self.velocity) / duration;
        }
        self
    }

    /// Whether the contact has to do with a wall that is not fixed.
    fn may_move(&self) -> bool {
        self.moves || self.hinge.is_some() || self.is_limit()
    }

    /// The gap up to which the contact counts as closed. A body that slides on a curve, rides a
    /// moving wall or is pressed by others keeps to its wall only roughly, but a falling body must
    /// really get there.
    fn closed_gap(&self, body: &IslandBody) -> f64 {
        let is_rough = self.may_move() || body.is_loaded || self.facet.curvature() < 0.0;
        if is_rough { CONTACT_GAP * body.size() } else { TOUCH }
    }
}

impl Island {
    /// Finds the facets that each body may meet in a step. A shift takes no time, and so takes no body
    /// through an entrance.
    pub(super) fn find_walls(&mut self, duration: f64, context: &StepContext) {
        let (mut found, walls, now) =
            (std::mem::take(&mut self.contacts.walls), context.walls, self.time);
        found.clear();
        for &index in &self.contacts.near_walls {
            let body = &self.bodies[index as usize];
            let (margin, area) = search_area(body);
            let first = found.len();
            solid_pieces(body, (body.position, now), area, [now, now + duration], walls, |piece| {
                if body.is_held_by_portal || duration == 0.0 || !walls.portals.has(piece) {
                    self.add_facets(index, piece, duration, margin, context, &mut found);
                }
            });
            let body = &mut self.bodies[index as usize];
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
        self.contacts.walls = found;
        self.find_limits(context);
    }

    /// Adds the facets of a `piece` that the body with this `index` comes within a `margin` of.
    fn add_facets(
        &self,
        index: u32,
        piece: u32,
        duration: f64,
        margin: f64,
        context: &StepContext,
        found: &mut Vec<WallContact>,
    ) {
        let (body, walls) = (&self.bodies[index as usize], context.walls);
        let fixed = |facet: Facet| WallContact::fixed(index, piece, facet, body.position);
        let mut offer = |wall: WallContact| {
            let path = wall.relative_path(body);
            let is_near = wall
                .facet
                .within(margin + path.velocity.length() * duration, body.position)
                .is_some();
            if is_near || wall.facet.first_hit(&path, duration).is_some() {
                found.push(wall);
            }
        };
        let (posed, motion) = (walls.piece_at(piece, self.time), walls.moving.motion(piece));
        let hinge = walls.moving.hinge_of(piece).and_then(|view| self.tip_of(view.number));
        if let Some((hinge, tip)) = hinge {
            let least_pressing =
                Self::hinge_pressing(self.strongest_acceleration, body.size(), context);
            return hinged_facets(posed, body, &mut |facet, touch| {
                let mut wall = WallContact {
                    hinge: Some(hinge.side(tip, body, touch)),
                    least_pressing,
                    ..fixed(facet)
                };
                wall.follow_hinge(&self.bodies);
                offer(wall);
            });
        }
        let mut visit = |facet: Facet| match &motion {
            Some(motion) => offer(fixed(facet).moved_by(motion, body, self.time, duration)),
            None => offer(fixed(facet)),
        };
        match body.hitbox.is_circle() {
            true => posed.facets(body.hitbox, &mut visit),
            false => posed.by_quadrant().for_each(|part| part.facets(body.hitbox, &mut visit)),
        }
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
        if !walls[..kept].iter().any(|nearer| nearer.hinge == wall.hinge && covers(nearer)) {
            walls.swap(kept, index);
            kept += 1;
        }
    }
    kept
}
