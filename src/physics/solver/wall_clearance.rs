//! Keeps an island's bodies out of the walls, whatever the solver's residual.

use bevy::math::DVec2;

use super::{IslandBody, wall_contacts::solid_pieces};
use crate::physics::{
    contact::comes_to_rest,
    geometry::{Bounds, Separation},
    tolerances::{CONTACT_GAP, LOADED_OVERLAP, SHIFT_STEP, SKIN},
    walls::StepContext,
};

/// A step's path is checked against the walls at this many places at most, with this many pushes at each.
/// That is enough for a bead of a millimetre at 700 metres a second.
const MOST_SHIFTS: f64 = 1024.0;

const MOST_PUSHES: usize = 40;

/// Corrects a move that `body` has made `from` a place, between two times of the tick. However hard
/// it is pushed, it ends clear of every wall, and on the side where it began. If hinges
/// `may_yield`, a body that has no room beside one is only marked as wedged.
#[inline]
pub(super) fn keep_out_of_walls(
    body: &mut IslandBody,
    from: DVec2,
    times: [f64; 2],
    may_yield: bool,
    context: &StepContext,
) {
    let area = Bounds::between(from, body.position).grown(body.hitbox.half_size());
    if !body.is_crushed && (body.ring.is_some() || !context.walls.is_open(&area)) {
        follow_walls(body, from, area, times, may_yield, context);
    }
}

#[inline(never)]
fn follow_walls(
    body: &mut IslandBody,
    from: DVec2,
    area: Bounds,
    [start, end]: [f64; 2],
    may_yield: bool,
    context: &StepContext,
) {
    let (walls, hitbox, step) = (context.walls, body.hitbox, body.position - from);
    let wall_speed = walls.moving.top_speed(area);
    let travel = step.length() + wall_speed.unwrap_or(0.0) * (end - start);
    let shifts = (travel / (SHIFT_STEP * body.size())).ceil().clamp(1.0, MOST_SHIFTS) as u32;
    let (mut clear, mut pushed, mut shift) = (from, DVec2::ZERO, 0);
    let mut since = start;
    while shift < shifts {
        shift += 1;
        let share = f64::from(shift) / f64::from(shifts);
        let (time, wanted) = (start + (end - start) * share, body.position - step * (1.0 - share));
        let deepest = |body: &IslandBody, position: DVec2| {
            let mut deepest: Option<(Separation, u32)> = None;
            let area = Bounds::around(position, hitbox.half_size());
            solid_pieces(body, (clear, since), area, [time; 2], walls, |piece| {
                let separation = walls.separation(piece, time, position, hitbox);
                let is_open = body.is_near_portal && walls.portals.has(piece);
                if !is_open && separation.gap < deepest.map_or(-SKIN, |(known, _)| known.gap) {
                    deepest = Some((separation, piece));
                }
            });
            deepest
        };
        let mut position = wanted + pushed;
        let (mut latest, mut is_shoved) = ([None; 2], false);
        let mut is_clear = (0..MOST_PUSHES).any(|_| {
            let Some((Separation { gap, normal }, piece)) = deepest(body, position) else {
                return true;
            };
            (position, latest) = (position - normal * gap, [latest[1], Some(piece)]);
            let hinge = walls.moving.hinge_of(piece);
            let is_hinged = hinge.is_some();
            body.is_displaced |= is_hinged;
            // The solver's residual must not leave a pressed body a speed that it cannot move by.
            let point = position + hitbox.contact_offset(normal);
            if let Some(hinge) = hinge.filter(|_| may_yield) {
                let advance = normal.dot(walls.velocity(piece, time, point)) * (time - start);
                let arm = (point - hinge.motion.pivot).perp_dot(normal);
                is_shoved |= hinge.wall.hinge.inertia * body.inverse_mass < arm * arm
                    && advance.min(normal.dot(position - wanted)) > LOADED_OVERLAP * body.size();
            }
            let approach = normal.dot(walls.velocity(piece, time, point) - body.velocity);
            let restitution = walls.owner(piece).1.restitution_with(body.restitution);
            // A body that has only now arrived keeps its speed, for the impact of the next step.
            let has_lain =
                || walls.separation(piece, start, from, hitbox).gap <= CONTACT_GAP * body.size();
            let pressing = body.applied_acceleration.length();
            // A lone body must push a hinged wall as it stops, which only the solver can do.
            let is_pressed = (body.is_loaded && has_lain())
                || (comes_to_rest(approach, pressing, restitution < 1.0, context.span)
                    && !is_hinged);
            let is_solid = body.is_held_by_portal || !walls.portals.has(piece);
            if is_pressed && is_solid && shift == shifts && end > start {
                // A hinged wall has a mass, so here it may stop the body, but not drive it.
                let most = if is_hinged { -normal.dot(body.velocity) } else { approach };
                body.velocity += normal * approach.min(most).max(0.0);
            }
            false
        });
        // Of a body and a hinged wall that the solver has left in each other, the lighter gives way.
        if is_shoved {
            return body.is_wedged = true;
        }
        if !is_clear && may_yield && walls.moving.may_have_hinge_in(area) {
            let sides =
                latest.map(|piece| piece.map(|it| walls.separation(it, time, position, hitbox)));
            let shift =
                out_of_wedge(sides).filter(|shift| shift.length() <= LOADED_OVERLAP * body.size());
            match shift.filter(|&shift| deepest(body, position + shift).is_none()) {
                Some(shift) => (position, is_clear) = (position + shift, true),
                None => return body.is_wedged = true,
            }
        }
        if !is_clear && deepest(body, clear).is_some() && wall_speed.is_some() {
            let way_out = walls.at(time).since(clear, since).way_out(position, hitbox);
            body.is_crushed = way_out.is_none();
            position = way_out.unwrap_or(clear);
            shift = if body.is_crushed { shifts } else { shift };
        } else if !is_clear {
            (position, body.is_trapped) = (clear, true);
            body.velocity = if end > start { DVec2::ZERO } else { body.velocity };
        }
        (clear, since, pushed) = (position, time, position - wanted);
    }
    body.position = clear;
}

/// The shift that clears both `sides` of a wedge. Pushing out of each in turn takes too long in a narrow one.
fn out_of_wedge(sides: [Option<Separation>; 2]) -> Option<DVec2> {
    let [a, b] = [sides[0]?, sides[1]?];
    let shift = (b.normal.perp() * a.gap - a.normal.perp() * b.gap) / a.normal.perp_dot(b.normal);
    shift.is_finite().then_some(shift)
}
