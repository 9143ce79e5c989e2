//! Every tolerance of the physics, with its unit and its reason.
//!
//! A **size** is the radius of the largest circle in a body, or in the smaller of two. Limits on work
//! are not tolerances, and stand beside the work that they limit.

// Geometry

/// Distances below this, in metres, are rounding. It is a hundred times the spacing of `f64`s at
/// the edge of the largest arena.
pub(crate) const SKIN: f64 = 1e-10;
/// Things that are this many metres apart, or less, touch.
pub(crate) const TOUCH: f64 = 1e-9;
/// A shorter time, in seconds, is what rounding has left of a tick.
pub(crate) const INSTANT: f64 = 1e-12;
/// A smaller fraction of a speed, or of the terms that it was summed from, is rounding.
pub(crate) const SPEED_ROUNDING: f64 = 1e-12;
/// Unit normals that differ by less are one surface's, as on either side of a joint.
pub(crate) const SAME_NORMAL: f64 = 2e-3;

// Contact between bodies

/// The margin of a body's fat bounds, in sizes. Bodies whose fat bounds overlap are one island.
pub(crate) const FAT_MARGIN: f64 = 0.1;
/// The margin within which a step looks for a body's contacts, in sizes. It is less than the fat
/// bounds', so that a small change of speed needs no new search.
pub(crate) const SPECULATIVE_MARGIN: f64 = 0.07;
/// A lasting contact on a curve may open by this many sizes in a step, and is still closed.
pub(crate) const CONTACT_GAP: f64 = 1e-4;
/// Boxes whose corners overlap by fewer sizes slide past each other, as at a seam in a floor.
pub(crate) const SEAM_OVERLAP: f64 = 0.02;
/// In one step, bodies close in or slide past each other by this many sizes at most. A contact is
/// taken as flat for that long.
pub(crate) const STEP_TRAVEL: f64 = 1.0;
/// In one step a body falls this many sizes at most, so that weight cannot sink it far.
pub(crate) const STEP_FALL: f64 = 0.15;
/// The most that a contact turns in one step of an island that has work to spare, in radians.
pub(crate) const STEP_ANGLE: f64 = 0.02;
/// The contact solver has converged when no contact misses its speed by this fraction of the largest.
/// The first is for an impact. The second is for forces, whose residual the next step makes up.
pub(crate) const SOLVER_ROUNDING: [f64; 2] = [4e-15, 1e-10];
/// Out of spare work, it stops when no contact would sink by this many sizes in a step. The first is
/// for a small island.
pub(crate) const SOLVER_SINKING: [f64; 2] = [0.004, 0.02];
/// Its forces are scaled back if they are too strong by more than this fraction. Less would let a
/// deep pile sink, and its energy is taken back anyway.
pub(crate) const SOLVER_OVERSHOOT: f64 = 0.1;
/// Waves whose approach has fallen to this fraction of the first are taken to go on without end.
pub(crate) const SPENT_WAVE: f64 = 1e-7;
/// At K below 1, a loaded contact that would close by fewer sizes in a tick does not rebound. Such
/// a speed is the solver's residual, and no blow.
pub(crate) const RESIDUAL_APPROACH: f64 = 0.02;
/// The overlap that is left alone between two bodies that bear no load, in sizes.
pub(crate) const FREE_OVERLAP: f64 = 2e-4;
/// The same where one bears a load. Lifting a pile out of less would never let it rest.
pub(crate) const LOADED_OVERLAP: f64 = 0.012;
/// A loaded contact that is deeper recovers with this time constant, in seconds. A shorter one would
/// make a deep pile swing.
pub(crate) const RECOVERY_SECONDS: f64 = 0.1;
/// The deepest overlap with which an island may rest, in sizes.
pub(crate) const RESTING_OVERLAP: f64 = 0.017;
/// The deepest overlap that a moving island keeps beyond a step, in sizes.
pub(crate) const MOVING_OVERLAP: f64 = 0.09;
/// An overlap that a moving wall keeps deeper than this, in sizes, crushes a body.
pub(crate) const CRUSHING_OVERLAP: f64 = 0.05;
/// Only adding a body makes an overlap of so many sizes.
pub(crate) const ADDED_OVERLAP: f64 = 0.2;
/// A body is shifted this many sizes at most between two looks at the walls, and so never past one.
pub(crate) const SHIFT_STEP: f64 = 0.4;
/// An island is at rest when its bodies' root mean square speed is less than their weight gives them
/// in this fraction of a tick. The first is for one that was solved to rounding.
pub(crate) const RESTING: [f64; 2] = [1e-6, 0.002];
/// No one body may be over so many times as fast.
pub(crate) const RESTING_SPREAD: f64 = 16.0;
/// A step in which no body goes so many sizes makes no overlap that cannot wait for the next.
pub(crate) const CALM_TRAVEL: f64 = 0.1;
/// The forces of an island at rest are kept as they were, unless their sum has changed by this fraction.
pub(crate) const RESTING_LOAD: f64 = 1e-4;
