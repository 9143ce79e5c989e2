//! The forces with which walls bear a body that lies, slides or rolls on them.
//!
//! The forces are worked out after a tick, from all the other forces on the body. So they are the
//! same whether the body moved alone or in an island, or slept.

use std::cmp::Reverse;

use bevy::math::DVec2;

use super::StepContext;
use crate::physics::{
    Obstacle, SolverBody,
    contact::comes_to_rest,
    geometry::{Bounds, Separation},
    tolerances::{BEARING_GAP, EQUAL_NORMAL, LEAST_SLIP, PARALLEL_SUPPORTS, RATIO_ROUNDING},
};

/// A wall's push on a body.
#[derive(Clone, Copy)]
pub(crate) struct Load {
    pub obstacle: Obstacle,
    pub normal: DVec2,
    /// The force along the normal, in newtons for each kilogram.
    pub force: f64,
}

#[derive(Clone, Copy)]
struct Support {
    piece: u32,
    normal: DVec2,
    /// The normal, plus the sliding friction that goes with a unit push.
    reaction: DVec2,
}

/// The loads on `body` as the tick ends. Its applied acceleration must include the forces of other
/// bodies, and `is_pressed` says whether there are any.
pub(crate) fn loads(
    context: &StepContext,
    body: &SolverBody,
    is_pressed: bool,
) -> impl Iterator<Item = Load> {
    let supports = supports(context, body, is_pressed);
    let shares = balance(body.applied_acceleration, &supports).into_iter().flatten();
    shares.filter(|&(_, force)| force > 0.0).map(|(Support { piece, normal, .. }, force)| Load {
        obstacle: context.walls.owner(piece).0,
        normal,
        force,
    })
}

/// The pieces that `body` is in lasting contact with, the last added first.
fn supports(context: &StepContext, body: &SolverBody, is_pressed: bool) -> Vec<Support> {
    let SolverBody { position, velocity, hitbox, .. } = *body;
    let acceleration = body.applied_acceleration.length();
    let (walls, now, reach) = (context.walls, context.span, BEARING_GAP * hitbox.inradius());
    let mut supports = Vec::new();
    let area = Bounds::around(position, hitbox.half_size() + reach);
    walls.search_all(body.ring, area, now, 0.0, |piece| {
        let Separation { gap, normal } = walls.separation(piece, now, position, hitbox);
        if gap > reach || walls.lets_through(piece, now, position, hitbox) {
            return;
        }
        let relative = velocity - walls.surface_velocity(piece, now, position, hitbox, normal);
        let landing = (normal.dot(relative).powi(2) + 2.0 * acceleration * gap.max(0.0)).sqrt();
        // A body under others does not hop, whatever its K.
        let own = context.surface(piece).restitution_with(body.restitution);
        if comes_to_rest(landing, acceleration, is_pressed || own < 1.0, now) {
            let slip = normal.perp_dot(relative) - body.rotor.surface_speed;
            let friction = if slip.abs() > LEAST_SLIP {
                context.traction(piece, &body.settings).friction.copysign(slip)
            } else {
                0.0
            };
            supports.push(Support { piece, normal, reaction: normal - normal.perp() * friction });
        }
    });
    supports.sort_unstable_by_key(|support| Reverse(support.piece));
    supports.dedup_by(|a, b| a.normal.abs_diff_eq(b.normal, EQUAL_NORMAL));
    supports
}

/// The pushes that keep a body under the `applied` acceleration out of all its `supports`. In a
/// plane, two are enough.
fn balance(applied: DVec2, supports: &[Support]) -> Option<[(Support, f64); 2]> {
    let alone = |&support: &Support| {
        let force = (-support.normal.dot(applied)).max(0.0);
        let left = applied + support.reaction * force;
        let holds =
            supports.iter().all(|it| it.normal.dot(left) >= -RATIO_ROUNDING * applied.length());
        holds.then_some([(support, force), (support, 0.0)])
    };
    let together = |(&a, &b): (&Support, &Support)| {
        let spread = a.reaction.perp_dot(b.reaction);
        let forces = [b.reaction.perp_dot(applied) / spread, applied.perp_dot(a.reaction) / spread];
        (spread.abs() > PARALLEL_SUPPORTS && forces[0] >= 0.0 && forces[1] >= 0.0)
            .then_some([(a, forces[0]), (b, forces[1])])
    };
    let pairs = (0..supports.len()).flat_map(|a| (0..a).map(move |b| (&supports[a], &supports[b])));
    let total = |shares: &[(Support, f64); 2]| shares[0].1 + shares[1].1;
    let least = || pairs.filter_map(together).min_by(|a, b| total(a).total_cmp(&total(b)));
    supports.iter().find_map(alone).or_else(least)
}
