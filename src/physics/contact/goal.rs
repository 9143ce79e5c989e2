//! What a solve is asked for, and how near it has come.

use crate::physics::tolerances::IMPACT_ROUNDING;

/// The options of a solve, and when it stops if it does not converge to rounding sooner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub least_iterations: u32,
    pub most_iterations: u32,
    /// A residual that counts as rounding, as a fraction of the top speed.
    pub precision: f64,
    /// A residual that is enough after the least iterations, in metres per second.
    pub tolerance: f64,
    /// The speed that gravity adds in the time that is solved for.
    pub weight_speed: f64,
    /// Whether an answer for scaled masses will do, if the true ones take too long.
    pub may_scale_masses: bool,
    /// The fraction by which an answer that is not exact may push too hard.
    pub overshoot: f64,
    /// The cap on each normal impulse, in newton seconds.
    pub most_impulse: f64,
    /// Whether the normal impulses are given, so that only friction is solved for.
    pub is_friction_only: bool,
    /// Whether the change from the warm start may be found in single precision. That is twice as
    /// quick for many contacts, and takes more than one solve to get to rounding.
    pub is_single_precision: bool,
}

impl Goal {
    /// Asks for an answer that is exact to rounding, within this many `iterations`.
    pub fn exact(iterations: u32) -> Self {
        Self {
            least_iterations: iterations,
            most_iterations: iterations,
            precision: IMPACT_ROUNDING,
            tolerance: 0.0,
            weight_speed: 0.0,
            overshoot: 0.0,
            may_scale_masses: false,
            most_impulse: f64::INFINITY,
            is_friction_only: false,
            is_single_precision: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Convergence {
    pub iterations: u32,
    /// The most by which a contact misses its speed, in metres per second.
    pub residual: f64,
    /// Whether the residual is only rounding.
    pub is_exact: bool,
    /// Whether the answer is for masses that are not the true ones.
    pub is_scaled: bool,
    /// The highest speed that went into the solve, and a bound on the impulses that came out.
    pub(super) top_speed: f64,
    pub(super) largest_impulse: f64,
}
