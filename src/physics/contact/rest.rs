//! When ever smaller hops end in rest, and what ends a rest.

use crate::physics::tolerances::SHORTEST_HOP;

/// Whether a body that leaves a surface at `speed` is to lie on it instead, when `pressing` is the
/// acceleration that brings it back. Hops that lose nothing go on until they are far shorter.
pub(crate) fn comes_to_rest(speed: f64, pressing: f64, is_lossy: bool, tick: f64) -> bool {
    let hop = if is_lossy { tick } else { tick * SHORTEST_HOP };
    2.0 * speed <= pressing * hop
}

/// The speed at which a surface with K above 1 throws off a body that lies on it.
pub(crate) fn wake_speed(pressing: f64, restitution: f64, tick: f64) -> f64 {
    pressing * tick * (restitution - 1.0).max(4.0 * SHORTEST_HOP)
}
