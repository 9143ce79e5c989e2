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
/// A time below this, in seconds, is the rounding left over from a tick.
pub(crate) const INSTANT: f64 = 1e-12;
/// A speed below this fraction of the terms that it was summed from is rounding.
pub(crate) const SPEED_ROUNDING: f64 = 1e-12;
/// Unit normals that differ by less than this belong to one surface, as on either side of a joint.
pub(crate) const SAME_NORMAL: f64 = 2e-3;
/// Searches for walls reach this many metres further, so that rounding hides nothing.
pub(crate) const SEARCH_MARGIN: f64 = 100.0 * SKIN;
/// A body that grazes its way under a facet, or starts on it, is stopped this many metres deeper.
pub(crate) const BACKSTOP: f64 = 2.0 * SKIN;
/// A centre that is up to this many metres behind a box's side meets that side. A deeper one came
/// in through a neighbouring side.
pub(crate) const SHARP_DEPTH: f64 = 1e-7;
/// Unit normals that differ by less than this are equal but for rounding, as on coincident walls.
pub(crate) const EQUAL_NORMAL: f64 = 1e-9;
/// Two directions whose cosine is below this are at a right angle, so that a box lies flat on a wall.
pub(crate) const RIGHT_ANGLE: f64 = 1e-12;
/// Searches for moving walls reach this many metres further, since turning a far point rounds it more.
pub(crate) const POSE_ROUNDING: f64 = 1e-6;
/// A search for room takes steps of at least this many metres, however small a program makes a body.
pub(crate) const LEAST_SEARCH_STEP: f64 = 1e-4;

// One body among walls

/// An overlap below this, in metres, is left alone, so that a resting body keeps its exact place.
pub(crate) const TOLERATED_OVERLAP: f64 = 100.0 * SKIN;
/// A rope's strain below this, in metres, is left alone, so that a hanging body keeps its exact place.
pub(crate) const TOLERATED_STRAIN: f64 = 5.0 * SKIN;
/// A body that is deeper in a one-way wall than this many sizes is on its way through.
pub(crate) const ONE_WAY_DEPTH: f64 = 0.01;
/// A centre that is more than this many metres past a portal's entrance is not on it. That is deeper
/// than the backstop, and less than a touch.
pub(crate) const PORTAL_DEPTH: f64 = 4.0 * SKIN;
/// At K of 1 or more, only a hop shorter than this fraction of a tick counts as lying still. It keeps
/// the hops in a tick well under the limit on legs.
pub(crate) const SHORTEST_HOP: f64 = 1.0 / 512.0;
/// A landing from less than this height, in metres, is the step between two facets and no impact.
pub(crate) const SILENT_DROP: f64 = 100.0 * SKIN;
/// The most that one leg turns along a curve, in radians. Its timing is second order in that.
pub(crate) const LEG_ANGLE: f64 = 0.04;
/// In one leg a body falls by at most this fraction of a curve's radius, so that a swing from rest
/// turns no further.
pub(crate) const LEG_FALL: f64 = 0.002;
/// A body stays on a curve for this many radians past the point of lift-off, so that it is sure to leave.
pub(crate) const LIFT_OFF_ANGLE: f64 = 1e-4;
/// A slip or a spin that is slower than this fraction of the speeds, plus as many metres a second,
/// is the rounding that a change of phase leaves.
pub(crate) const ROLLING_SLIP: f64 = 1e-10;
/// A slip below this, in metres per second, is rounding for a body that spins in a corner.
pub(crate) const CORNER_SLIP: f64 = 1e-9;
/// A hollow holds a ball still if its radius exceeds the ball's by less than this fraction of that.
/// A swing there would take dozens of legs, and move it by next to nothing.
pub(crate) const SOCKET_PLAY: f64 = 0.005;
/// An acceleration that adds more than this fraction of the speed limit in a tick is followed exactly
/// up to the limit. A weaker one is eased over the leg in which it gets there.
pub(crate) const STRONG_ACCELERATION: f64 = 0.05;
/// Samples of the gap to a moving wall are this many sizes apart, which is too little to cross it.
pub(crate) const SAMPLE_STEP: f64 = 0.1;
/// A body and the moving wall that it rides close in by this many sizes in a leg at most, so that it
/// stays on its side.
pub(crate) const RIDE_STEP: f64 = 0.25;
/// A body that is deeper in a moving wall than this many sizes is pushed out before it goes on.
pub(crate) const RIDE_DEPTH: f64 = 0.1;
/// A body that is within this many sizes of a moving wall, and would close no more in a tick, lies on it.
pub(crate) const RIDE_GAP: f64 = 1e-3;
/// A leg below this many seconds is not eased to the speed limit, since easing divides by its length.
pub(crate) const SHORTEST_EASING: f64 = 1e-9;
/// Drag that is held constant over a leg may add this many metres per second before that is cut.
pub(crate) const DRAG_GAIN: f64 = 1e-6;
/// Two forces, or two values of K that were worked out from speeds, are equal within this fraction.
pub(crate) const RATIO_ROUNDING: f64 = 1e-9;
/// The acceleration toward a moving wall is measured over at most this many seconds. A shorter time
/// would lose precision.
pub(crate) const LOOK_AHEAD: f64 = 1e-4;

// Contact between bodies

/// The margin of a body's fat bounds, in sizes. Bodies whose fat bounds overlap are one island.
pub(crate) const FAT_MARGIN: f64 = 0.1;
/// The margin within which a step looks for a body's contacts, in sizes. It is less than the fat
/// bounds', so that a small change of speed needs no new search.
pub(crate) const SPECULATIVE_MARGIN: f64 = 0.07;
/// A lasting contact on a curve may open by this many sizes in a step, and is still closed.
pub(crate) const CONTACT_GAP: f64 = 1e-4;
/// Boxes whose corners overlap by fewer sizes than this slide past each other, as at a seam in a floor.
pub(crate) const SEAM_OVERLAP: f64 = 0.02;
/// In one step, bodies close in or slide past each other by this many sizes at most. A contact is
/// taken as flat for that long.
pub(crate) const STEP_TRAVEL: f64 = 1.0;
/// In one step a body falls this many sizes at most, so that weight cannot sink it far.
pub(crate) const STEP_FALL: f64 = 0.15;
/// The most that a contact turns in one step of an island that has work to spare, in radians.
pub(crate) const STEP_ANGLE: f64 = 0.02;
/// The most that a hinged wall turns in any step among bodies, in radians. Its contacts would not be
/// found in a wider turn.
pub(crate) const HINGE_ANGLE: f64 = 0.25;
/// An impact has converged when no contact misses its speed by this fraction of the largest speed.
pub(crate) const IMPACT_ROUNDING: f64 = 4e-15;
/// Forces converge at this fraction instead, because the next step makes up their residual.
pub(crate) const FORCE_ROUNDING: f64 = 1e-10;
/// An impulse within this fraction of its cap is at the cap, which single precision may round.
pub(crate) const CAP_ROUNDING: f64 = 1e-6;
/// Out of spare work, a solve stops when no contact would sink by this many sizes in a step.
pub(crate) const SMALL_ISLAND_SINKING: f64 = 0.004;
pub(crate) const LARGE_ISLAND_SINKING: f64 = 0.02;
/// An inexact solve's forces are scaled back if they are too strong by more than this fraction. A
/// lower value would let a deep pile sink, and the energy gained is removed anyway.
pub(crate) const SOLVER_OVERSHOOT: f64 = 0.1;
/// An approach that would sink a contact by fewer sizes than this in a step is left to the forces.
pub(crate) const NEGLIGIBLE_SINKING: f64 = 1e-7;
/// Waves whose approach has fallen to this fraction of the first are taken to go on without end.
pub(crate) const SPENT_WAVE: f64 = 1e-7;
/// A lossy, loaded contact that would close by fewer sizes than this in a tick does not rebound.
/// Such a speed is the solver's residual.
pub(crate) const RESIDUAL_APPROACH: f64 = 0.02;
/// The overlap that is left alone between two bodies that bear no load, in sizes.
pub(crate) const FREE_OVERLAP: f64 = 2e-4;
/// The overlap that is left alone under a load, in sizes. A lower value would never let a pile rest.
pub(crate) const LOADED_OVERLAP: f64 = 0.012;
/// A deeper loaded contact recovers with this time constant, in seconds. A shorter one would make a
/// deep pile oscillate.
pub(crate) const RECOVERY_SECONDS: f64 = 0.1;
/// The deepest overlap with which an island may rest, in sizes.
pub(crate) const RESTING_OVERLAP: f64 = 0.017;
/// The deepest overlap that a moving island keeps beyond a step, in sizes.
pub(crate) const MOVING_OVERLAP: f64 = 0.09;
/// An overlap that a moving wall keeps deeper than this, in sizes, crushes a body.
pub(crate) const CRUSHING_OVERLAP: f64 = 0.05;
/// A body that begins a tick this many sizes deep in another is taken to have been added there.
pub(crate) const ADDED_OVERLAP: f64 = 0.2;
/// A body is shifted this many sizes at most between two looks at the walls, and so never past one.
pub(crate) const SHIFT_STEP: f64 = 0.4;
/// An island is at rest when its bodies' root mean square speed is less than their weight gives them
/// in this fraction of a tick.
pub(crate) const RESTING_SPEED: f64 = 0.002;
/// An island that was solved to rounding must meet this fraction instead.
pub(crate) const EXACT_RESTING_SPEED: f64 = 1e-6;
/// An island is not at rest if one of its bodies exceeds the resting speed by this factor.
pub(crate) const RESTING_SPREAD: f64 = 16.0;
/// If no body goes this many sizes in a step, its overlaps can wait for the next step.
pub(crate) const CALM_TRAVEL: f64 = 0.1;
/// The forces of an island at rest are kept as they were, unless their sum changes by this
/// fraction in a step.
pub(crate) const RESTING_LOAD: f64 = 1e-4;

// Loads, growth and wheels

/// The widest gap across which two things are listed as touching, or a wall's load counts, in sizes. A
/// body in a pile keeps to its wall only roughly.
pub(crate) const BEARING_GAP: f64 = 1e-3;
/// That gap for a body that bears others on a moving wall, which it follows less closely.
pub(crate) const RIDING_GAP: f64 = 0.02;
/// A slip below this, in metres per second, is a pile's creep, and gives friction no direction.
pub(crate) const LEAST_SLIP: f64 = 1e-4;
/// A growing body leaves this fraction of its size as play, since one that fitted exactly could never move.
pub(crate) const GROWTH_PLAY: f64 = 0.002;
/// A growing body is wedged if a body larger by this fraction would fit nowhere near.
pub(crate) const WEDGED_PLAY: f64 = 0.01;
/// A move below this many metres does not turn a wheel. The value is well above the corrections
/// that keep a sliding body on its wall.
pub(crate) const LEAST_MOVE: f64 = 1e-9;
