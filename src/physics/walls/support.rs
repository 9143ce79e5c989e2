//! Lying and sliding on walls.
//!
//! Nothing is remembered from tick to tick: a body is on a wall when it touches it and does not move
//! across it. So a changed setting acts at once, and position, velocity and spin are the whole state.

use bevy::math::DVec2;

use super::{StepContext, impact::facet_contact, index::WallFacet, touch::WallTouches};
use crate::physics::{
    SolverBody,
    contact::{CornerWall, Slide, spin_in_corner},
    geometry::{Facet, Path},
    tolerances::{EQUAL_NORMAL, SOCKET_PLAY},
};

/// More distinct walls than this at one place add nothing that matters.
const MOST_SUPPORTS: usize = 6;

/// How the walls that a body touches decide its next leg.
pub(super) enum SupportState {
    Free,
    Sliding(Slide),
    /// A corner or friction keeps the body in place. The fields are its surface acceleration and
    /// how long that lasts.
    Held(f64, f64),
    /// The body lies on a spring or a trampoline, which acts at once.
    Thrown(WallFacet),
}

type Support = (WallFacet, DVec2);

#[inline(always)]
pub(super) fn support_state(
    context: &StepContext,
    body: &SolverBody,
    free: &Path,
    remaining: f64,
) -> SupportState {
    let mut supports = [None; MOST_SUPPORTS];
    find_supports(context, body, context.span - remaining, &mut supports);
    let supports = || supports.iter().flatten();
    let sinks_into = |path: &Path, (wall, normal): &Support| {
        let bend = wall.facet.curvature() * path.velocity.length_squared();
        normal.dot(path.acceleration) + bend < -Facet::grazing_speed(path.acceleration)
    };
    let mut state = SupportState::Free;
    for &(wall, normal) in supports().filter(|support| sinks_into(free, support)) {
        if sits_in_hollow(context, body, &(wall, normal)) {
            return SupportState::Held(0.0, remaining);
        }
        if !context.respond(body, &facet_contact(context, body, &wall, normal, DVec2::ZERO)).settles
            && !WallTouches::new(context.walls, body).oppose(normal)
        {
            return SupportState::Thrown(wall);
        }
        let CornerWall { traction, belt, .. } = corner_wall(context, body, &(wall, normal));

        let damping = |time| context.resistance(body.settings.drag, time).damping;
        let slide = Slide::new(
            body,
            wall.facet,
            normal,
            traction,
            belt,
            remaining,
            context.settings,
            damping,
        );
        let Some(slide) = slide else { return SupportState::Held(0.0, remaining) };
        let blocks =
            |other: &&Support| other.0.facet != wall.facet && sinks_into(&slide.path, other);
        let Some(other) = supports().find(blocks) else { return SupportState::Sliding(slide) };
        let (gain, duration) = match body.rotor.rotates() {
            true => {
                let walls = [&(wall, normal), other].map(|it| corner_wall(context, body, it));
                spin_in_corner(body.rotor, body.applied_acceleration, walls)
            }
            false => (0.0, remaining),
        };
        state = SupportState::Held(gain, duration.min(remaining));
    }
    state
}

/// Whether a body stands still in a hollow that it all but fills. A swing there would move it by
/// next to nothing, and take dozens of legs in a tick.
#[inline]
fn sits_in_hollow(context: &StepContext, body: &SolverBody, &(wall, normal): &Support) -> bool {
    let curvature = wall.facet.curvature();
    let is_close_fit = -curvature * SOCKET_PLAY * body.hitbox.inradius() > 1.0;
    if !(is_close_fit && body.velocity == DVec2::ZERO && body.rotor.surface_speed == 0.0) {
        return false;
    }
    let position =
        body.position - (normal + body.applied_acceleration.normalize_or_zero()) / curvature;
    if wall.facet.touched_at(position).is_some() {
        return true;
    }
    // The bottom may be on another piece of the same circle.
    let mut has_bottom = false;
    context.walls.touching(&SolverBody { position, ..*body }, |other, _| {
        has_bottom |= other.facet.shares_circle_with(&wall.facet);
    });
    has_bottom
}

#[inline]
fn corner_wall(context: &StepContext, body: &SolverBody, &(wall, normal): &Support) -> CornerWall {
    let belt = context.walls.belt(wall.piece, 0.0, body.position, normal);
    CornerWall { normal, traction: context.traction(wall.piece, &body.settings), belt }
}

/// The facets that `body` touches without moving across them, at `time`.
fn find_supports(
    context: &StepContext,
    body: &SolverBody,
    time: f64,
    supports: &mut [Option<Support>],
) {
    context.walls.touching(body, |wall, normal| {
        // A curve's normal is as uncertain as the position, times its curvature.
        let blur = 1.0 + 100.0 * wall.facet.curvature().abs();
        if normal.dot(body.velocity).abs() > blur * Facet::grazing_speed(body.velocity)
            || (context.walls.portals.has(wall.piece)
                && context.passage(wall.piece, body, time).is_some())
        {
            return;
        }
        let is_same = |(known, its_normal): &Support| {
            its_normal.abs_diff_eq(normal, EQUAL_NORMAL)
                && known.facet.curvature() == wall.facet.curvature()
        };
        // Of coincident walls, the last added acts.
        if let Some(slot) = supports.iter_mut().find(|slot| slot.as_ref().is_none_or(is_same))
            && slot.is_none_or(|(known, _)| known.piece < wall.piece)
        {
            *slot = Some((wall, normal));
        }
    });
}
