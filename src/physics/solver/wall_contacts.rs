//! The walls and ropes near an island's bodies. They do not give at all.

use std::cmp::Reverse;

use bevy::math::DVec2;

use super::{
    Island, IslandBody,
    contacts::{Contact, Obstacle, is_damped_by_friction},
};
use crate::physics::{
    contact::{Constraints, comes_to_rest},
    geometry::{Bounds, Facet, Path, Separation},
    tolerances::{
        CONTACT_GAP, SAME_NORMAL, SHIFT_STEP, SHORTEST_HOP, SKIN, SPECULATIVE_MARGIN, TOUCH,
    },
    walls::{StepContext, WallIndex},
};

/// Of more facets than this near one body, only the nearest in each rough direction counts. A finely
/// cut wall then costs little more than a plain one.
const FEW_FACETS: usize = 16;
const ROUGH_DIRECTION: f64 = 0.1;
/// A step's path is checked against the walls at so many places at most, with so many pushes at each.
/// That is enough for a bead of a millimetre at 700 metres a second.
const MOST_SHIFTS: f64 = 1024.0;
const MOST_PUSHES: usize = 40;

/// A facet as it stands at the start of the step, and how it moves where it is nearest to a body.
#[derive(Clone, Copy)]
pub(super) struct WallContact {
    pub body: u32,
    pub piece: u32,
    pub facet: Facet,
    pub separation: Separation,
    pub velocity: DVec2,
    pub acceleration: DVec2,
    /// In radians a second.
    pub spin: f64,
    pub moves: bool,
}

impl WallContact {
    /// The path of `body` in the wall's own frame.
    #[inline]
    pub fn sees(&self, body: &IslandBody) -> Path {
        let Path { position, velocity, acceleration } = body.path();
        let velocity = velocity - self.velocity;
        let coriolis = velocity.perp() * (2.0 * self.spin);
        Path { position, velocity, acceleration: acceleration - self.acceleration - coriolis }
    }

    pub fn turned(&self, direction: DVec2, time: f64) -> DVec2 {
        let (sin, cos) = libm::sincos(self.spin * time);
        DVec2::new(cos, sin).rotate(direction)
    }

    /// The acceleration that would bring `body` back to the wall, if that did not hold it.
    pub fn pressing(&self, body: &IslandBody, normal: DVec2) -> f64 {
        let path = self.sees(body);
        let acceleration = path.acceleration - body.acceleration + body.applied_acceleration;
        self.facet.pressing(&Path { acceleration, ..path }, normal).max(0.0)
    }

    pub fn contact(
        &self,
        index: usize,
        bodies: &[IslandBody],
        duration: f64,
        context: &StepContext,
    ) -> Contact {
        let (body, obstacle) = (&bodies[self.body as usize], Obstacle::Wall(self));
        let restitution = context.surface(self.piece).restitution_with(body.restitution);
        let bodies = [self.body, Constraints::WALL];
        let mut contact = Contact::new(bodies, index, self.separation, body.size(), restitution);
        contact.is_spring = context.surface(self.piece).is_spring();
        contact.is_lossy |= body.is_loaded && is_damped_by_friction(restitution, context);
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

    /// A body that slides on a curve, rides a moving wall or is pressed by others keeps to its wall
    /// only roughly. One that falls toward it must really get there.
    fn closed_gap(&self, body: &IslandBody) -> f64 {
        let is_rough = self.moves || body.is_loaded || self.facet.curvature() < 0.0;
        if is_rough { CONTACT_GAP * body.size() } else { TOUCH }
    }
}

/// Visits the pieces that may stop `body` in an `area`, between two times of the tick.
fn solid_pieces(
    body: &IslandBody,
    from: DVec2,
    area: Bounds,
    times: [f64; 2],
    walls: &WallIndex,
    mut visit: impl FnMut(u32),
) {
    let mut note = |piece: u32| {
        if !walls.lets_through(piece, from, body.hitbox) {
            visit(piece);
        }
    };
    walls.search_with(body.ring, area, |piece, _| note(piece));
    walls.moving.search(area, times[0], times[1] - times[0], |piece, _| note(piece));
}

/// The margin within which a body looks for walls, and the area of that. Its neighbours may knock
/// it further than it is heading.
#[inline]
fn surroundings(body: &IslandBody) -> (f64, Bounds) {
    let margin = 4.0 * SPECULATIVE_MARGIN * body.size();
    (margin, body.reach.grown(DVec2::splat(margin)))
}

#[inline]
pub(super) fn is_near_walls(body: &IslandBody, context: &StepContext) -> bool {
    !body.is_crushed && (body.ring.is_some() || !context.walls.is_open(&surroundings(body).1))
}

impl Island {
    /// Finds the facets that each body may meet in a step.
    pub(super) fn find_walls(&mut self, duration: f64, context: &StepContext) {
        let (found, walls, now) = (&mut self.contacts.walls, context.walls, self.time);
        found.clear();
        for &index in &self.contacts.near_walls {
            let body = &mut self.bodies[index as usize];
            let (margin, area) = surroundings(body);
            let first = found.len();
            solid_pieces(body, body.position, area, [now, now + duration], walls, |piece| {
                add_facets(index, body, piece, [now, duration], margin, walls, found);
            });
            let kept = thin_out(&mut found[first..], body);
            found.truncate(first + kept);
            for wall in &found[first..] {
                // What lies on a wall is not expected to fall into it.
                if wall.separation.gap <= wall.closed_gap(body) && wall.facet.spans(body.position) {
                    let (path, normal) = (wall.sees(body), wall.separation.normal);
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
    [now, duration]: [f64; 2],
    margin: f64,
    walls: &WallIndex,
    found: &mut Vec<WallContact>,
) {
    let motion = walls.moving.motion(piece);
    let mut visit = |facet: Facet| {
        let separation = facet.separation(body.position);
        let (velocity, acceleration) = (DVec2::ZERO, DVec2::ZERO);
        let mut wall = WallContact {
            body: index,
            piece,
            facet,
            separation,
            velocity,
            acceleration,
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
        let path = wall.sees(body);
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

/// Brings to the front the facets that count, and returns how many those are. Of one surface's the
/// nearest counts, and of coincident walls, the last added.
fn thin_out(walls: &mut [WallContact], body: &IslandBody) -> usize {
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

/// Mends a move that `body` has made `from` a place, between two times of the tick. However hard it
/// is pushed, it ends clear of every wall, and on the side where it began.
#[inline]
pub(super) fn keep_out_of_walls(
    body: &mut IslandBody,
    from: DVec2,
    times: [f64; 2],
    context: &StepContext,
) {
    let area = Bounds::between(from, body.position).grown(body.hitbox.half_size());
    if !body.is_crushed && (body.ring.is_some() || !context.walls.is_open(&area)) {
        follow_walls(body, from, area, times, context);
    }
}

#[inline(never)]
fn follow_walls(
    body: &mut IslandBody,
    from: DVec2,
    area: Bounds,
    [start, end]: [f64; 2],
    context: &StepContext,
) {
    let (walls, hitbox, step) = (context.walls, body.hitbox, body.position - from);
    let wall_speed = walls.moving.top_speed(area);
    let travel = step.length() + wall_speed.unwrap_or(0.0) * (end - start);
    let shifts = (travel / (SHIFT_STEP * body.size())).ceil().clamp(1.0, MOST_SHIFTS) as u32;
    let (mut clear, mut pushed, mut shift) = (from, DVec2::ZERO, 0);
    while shift < shifts {
        shift += 1;
        let share = f64::from(shift) / f64::from(shifts);
        let (time, wanted) = (start + (end - start) * share, body.position - step * (1.0 - share));
        let deepest = |body: &IslandBody, position: DVec2| {
            let mut deepest = (Separation { gap: -SKIN, normal: DVec2::ZERO }, None);
            let area = Bounds::around(position, hitbox.half_size());
            solid_pieces(body, clear, area, [time; 2], walls, |piece| {
                let separation = walls.separation(piece, time, position, hitbox);
                deepest = if separation.gap < deepest.0.gap {
                    (separation, Some(piece))
                } else {
                    deepest
                };
            });
            Some((deepest.0, deepest.1?))
        };
        let mut position = wanted + pushed;
        let is_clear = (0..MOST_PUSHES).any(|_| {
            let Some((Separation { gap, normal }, piece)) = deepest(body, position) else {
                return true;
            };
            position -= normal * gap;
            // The solver's residual must not leave a pressed body a speed that it cannot move by.
            let approach = normal.dot(
                walls.velocity(piece, time, position + hitbox.contact_offset(normal))
                    - body.velocity,
            );
            let restitution = walls.owner(piece).1.restitution_with(body.restitution);
            // One that has only now arrived keeps its speed, for the impact of the next step.
            let has_lain =
                || walls.separation(piece, start, from, hitbox).gap <= CONTACT_GAP * body.size();
            let is_pressed = (body.is_loaded && has_lain())
                || comes_to_rest(
                    approach,
                    body.applied_acceleration.length(),
                    restitution < 1.0,
                    context.span,
                );
            if is_pressed && shift == shifts && end > start {
                body.velocity += normal * approach.max(0.0);
            }
            false
        });
        if !is_clear && deepest(body, clear).is_some() && wall_speed.is_some() {
            let way_out = walls.at(time).way_out(position, hitbox);
            body.is_crushed = way_out.is_none();
            position = way_out.unwrap_or(clear);
            shift = if body.is_crushed { shifts } else { shift };
        } else if !is_clear {
            (position, body.is_trapped) = (clear, true);
            body.velocity = if end > start { DVec2::ZERO } else { body.velocity };
        }
        (clear, pushed) = (position, position - wanted);
    }
    body.position = clear;
}
