//! How a body meets a moving wall, and how it rides on one.
//!
//! A body that lies on the wall takes short free legs, and is depenetrated at the end of each.

use bevy::math::DVec2;

use super::{
    StepContext,
    back_off::{back_off_from_fixed, back_off_from_moving},
    clearance::Clearance,
    impact::bounce,
    leg::{Encounter, Leg},
};
use crate::physics::{
    Bounce, SolverBody, Work,
    contact::Contact,
    geometry::{Bounds, Facet, Path, RoundedBox, Separation},
    tolerances::{INSTANT, LOOK_AHEAD, RIDE_DEPTH, RIDE_GAP, RIDE_STEP},
};

const RIDES_PER_TICK: f64 = 8.0;

/// Adjusts a `leg` that was planned among the fixed walls to the moving ones.
pub(super) fn plan_among_moving(
    context: &StepContext,
    body: &SolverBody,
    leg: Leg,
    remaining: f64,
) -> Leg {
    let now = context.span - remaining;
    let area = leg.path.bounds(leg.duration).grown(body.hitbox.half_size());
    let Some(wall_speed) = context.walls.moving.top_speed(area) else { return leg };
    let encounter = Some(Encounter::Ride { since: now });
    // Impacts with other bodies can cut each leg short before its depenetration.
    let overlap = context.walls.at(now).overlap(body.position, body.hitbox);
    if overlap > RIDE_DEPTH * body.hitbox.inradius() {
        return Leg { duration: 0.0, hit: None, encounter, ..leg };
    }
    if remaining > INSTANT && rides(context, body, &leg.path, now) {
        let tick = context.settings.tick_seconds();
        let closing =
            body.velocity.length() + body.applied_acceleration.length() * tick + wall_speed;
        let duration = (RIDE_STEP * body.hitbox.inradius() / closing).min(tick / RIDES_PER_TICK);
        let mut leg = Leg::new(context, body, duration.min(remaining));
        back_off_from_fixed(context, body, &mut leg);
        return Leg { encounter, ..leg };
    }
    back_off_from_moving(context, body, leg, now)
}

pub(super) fn finish_encounter(
    context: &StepContext,
    leg: &Leg,
    body: &mut SolverBody,
) -> Option<Bounce> {
    match leg.encounter? {
        Encounter::Hit { piece, time } => {
            let contact = contact_after(context, leg, body, piece, time);
            let impact = bounce(context, body, &contact);
            snap_to_wall(context, piece, time, body);
            impact
        }
        Encounter::Ride { since } => depenetrate(context, leg, body, since),
    }
}

/// Whether a moving wall has left `body` no way to go on: it is squeezed, or cannot outrun it.
pub(crate) fn is_overrun(context: &StepContext, leg: &Leg, body: &SolverBody) -> bool {
    match leg.encounter {
        None => false,
        Some(Encounter::Ride { since }) => {
            !walls_after(context, leg, since).has_room(body.position, body.hitbox)
        }
        Some(Encounter::Hit { piece, time }) => {
            let contact = contact_after(context, leg, body, piece, time);
            contact.approach(body.velocity) > 1e3 * Facet::grazing_speed(body.velocity)
        }
    }
}

/// The walls at the end of a `leg` that began at the time `since`.
fn walls_after<'a>(context: &StepContext<'a>, leg: &Leg, since: f64) -> Clearance<'a> {
    context.walls.at(since + leg.duration).since(leg.path.position, since)
}

fn rides(context: &StepContext, body: &SolverBody, path: &Path, now: f64) -> bool {
    let near = RIDE_GAP * body.hitbox.inradius();
    let area = Bounds::around(body.position, body.hitbox.half_size() + near);
    let mut rides = false;
    context.walls.moving.search(area, now, 0.0, |piece, _| {
        if rides
            || context.walls.lets_through(piece, now, body.position, body.hitbox)
            || context.walls.separation(piece, now, body.position, body.hitbox).gap > near
        {
            return;
        }
        let contact = contact_with(context, piece, now, path, body.hitbox);
        let approach = contact.approach(path.velocity);
        // A body that is leaving comes back just as fast.
        let velocity = path.velocity + contact.normal * 2.0 * approach.min(0.0);
        let surface = context.surface(piece);
        let is_lossy = surface.restitution_with(body.restitution) < 1.0;
        rides = context.respond(&SolverBody { velocity, ..*body }, &contact).settles
            || (is_lossy && !surface.is_spring() && approach.abs() < creep_speed(context, body));
    });
    rides
}

/// Takes the body out of the walls that it sank into during a leg, and gives it their push.
fn depenetrate(
    context: &StepContext,
    leg: &Leg,
    body: &mut SolverBody,
    since: f64,
) -> Option<Bounce> {
    let (now, walls) = (since + leg.duration, walls_after(context, leg, since));
    let mut impact = None;
    for _ in 0..8 {
        let Some((piece, _)) = walls.deepest(body.position, body.hitbox) else {
            return impact;
        };
        let contact = contact_after(context, leg, body, piece, now);
        let approach = contact.approach(body.velocity);
        let is_impact =
            approach > 2.0 * contact.pressing * leg.duration + creep_speed(context, body);
        if is_impact && !context.respond(body, &contact).settles {
            impact = bounce(context, body, &contact);
        } else if approach > 0.0 {
            let earlier = normal_at_start(context, leg, body.hitbox, since, contact.normal);
            apply_support(
                context,
                body,
                &contact,
                (earlier + contact.normal).normalize(),
                leg.duration,
            );
        }
        snap_to_wall(context, piece, now, body);
    }
    let clear = walls.pushed_clear(body.position, body.hitbox);
    body.position = clear.unwrap_or(body.position);
    impact
}

/// The normal, where the leg began, of the surface that now has `normal`. The body may then have
/// been on the previous piece.
fn normal_at_start(
    context: &StepContext,
    leg: &Leg,
    hitbox: RoundedBox,
    since: f64,
    normal: DVec2,
) -> DVec2 {
    let mut nearest = Separation { gap: RIDE_GAP * hitbox.inradius(), normal };
    let area = Bounds::around(leg.path.position, hitbox.half_size() + nearest.gap);
    context.walls.moving.search(area, since, 0.0, |piece, _| {
        let separation = context.walls.separation(piece, since, leg.path.position, hitbox);
        if separation.gap < nearest.gap
            && separation.normal.dot(normal) > 0.9
            && !context.walls.lets_through(piece, since, leg.path.position, hitbox)
        {
            nearest = separation;
        }
    });
    nearest.normal
}

/// Applies the push and the friction that a wall gave steadily over `duration`. Along the final
/// normal instead of the mean one, the push would take energy from a body that rounds a curve.
fn apply_support(
    context: &StepContext,
    body: &mut SolverBody,
    contact: &Contact,
    mean_normal: DVec2,
    duration: f64,
) {
    let normal = contact.normal;
    let push = contact.approach(body.velocity) / mean_normal.dot(normal);
    let borne = body.velocity + mean_normal * push;
    let (traction, rotor) = (context.traction(contact.piece, &body.settings), body.rotor);
    let (speed, most) = (normal.perp_dot(borne - contact.wall_velocity), push * traction.friction);
    let loss = match rotor.rotates() {
        true => -traction.bear(speed, &mut body.rotor, push).impulse(),
        false => speed.max(-most).min(most),
    };
    let gripped = borne - normal.perp() * loss;
    body.rotor.turned += (body.rotor.surface_speed - rotor.surface_speed) * (0.5 * duration);
    let friction = (gripped - borne).dot(gripped.midpoint(body.velocity))
        + (body.rotor.kinetic() - rotor.kinetic());
    body.enter(|_| Work { friction, ..Work::default() });
    body.position += (gripped - body.velocity) * (0.5 * duration);
    body.velocity = context.settings.within_speed_limit(gripped);
}

fn creep_speed(context: &StepContext, body: &SolverBody) -> f64 {
    RIDE_GAP * body.hitbox.inradius() * context.settings.tick_rate
}

fn snap_to_wall(context: &StepContext, piece: u32, time: f64, body: &mut SolverBody) {
    let Separation { gap, normal } =
        context.walls.separation(piece, time, body.position, body.hitbox);
    body.position -= normal * gap;
}

fn contact_after(
    context: &StepContext,
    leg: &Leg,
    body: &SolverBody,
    piece: u32,
    time: f64,
) -> Contact {
    let path = Path { position: body.position, velocity: body.velocity, ..leg.path };
    contact_with(context, piece, time, &path, body.hitbox)
}

/// How a body that starts along `path` at `time` touches `piece`.
fn contact_with(
    context: &StepContext,
    piece: u32,
    time: f64,
    path: &Path,
    hitbox: RoundedBox,
) -> Contact {
    let Separation { gap, normal } = context.walls.separation(piece, time, path.position, hitbox);
    let wall_velocity = context.walls.surface_velocity(piece, time, path.position, hitbox, normal);
    let relative = path.velocity - wall_velocity;
    // Looking a moment ahead covers the body's acceleration, the wall's curve and its acceleration
    // at once.
    let moment = (0.01 * hitbox.inradius() / relative.length()).min(LOOK_AHEAD);
    let later =
        context.walls.separation(piece, time + moment, path.position_at(moment), hitbox).gap;
    let pressing = 2.0 * (gap + normal.dot(relative) * moment - later) / (moment * moment);
    Contact { piece, normal, pressing: pressing.max(0.0), wall_velocity, time }
}
