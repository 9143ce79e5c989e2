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
/// Searches for walls reach this many metres further, so that rounding hides nothing.
pub(crate) const SEARCH_MARGIN: f64 = 100.0 * SKIN;
/// A body that grazes its way under a facet, or starts on it, is stopped this many metres deeper.
pub(crate) const BACKSTOP: f64 = 2.0 * SKIN;
/// A centre that is up to so many metres behind a box's side meets that side. Any deeper, and it
/// came in through a neighbouring side.
pub(crate) const SHARP_DEPTH: f64 = 1e-7;
/// Unit normals that differ by less are equal but for rounding, as those of coincident walls are.
pub(crate) const EQUAL_NORMAL: f64 = 1e-9;
/// Two directions are at a right angle if their cosine is less, so that a box lies flat on a wall.
pub(crate) const RIGHT_ANGLE: f64 = 1e-12;
/// Searches for moving walls reach this many metres further, since turning a far point rounds it more.
pub(crate) const POSE_ROUNDING: f64 = 1e-6;
/// A search for room takes steps of at least so many metres, however small a program makes a body.
pub(crate) const LEAST_SEARCH_STEP: f64 = 1e-4;

// One body among walls

/// A smaller overlap, in metres, is left alone, so that a body which rests on a wall keeps its exact place.
pub(crate) const TOLERATED_OVERLAP: f64 = 100.0 * SKIN;
/// A smaller strain, in metres, is left alone, so that a body which hangs keeps its exact place.
pub(crate) const TOLERATED_STRAIN: f64 = 5.0 * SKIN;
/// A body that is deeper in a one-way wall than so many sizes is on its way through.
pub(crate) const ONE_WAY_DEPTH: f64 = 0.01;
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
/// A body stays on a curve for so many radians past the point of lift-off, so that it is sure to leave.
pub(crate) const LIFT_OFF_ANGLE: f64 = 1e-4;
/// A slip or a spin that is slower than this fraction of the speeds, plus as many metres a second,
/// is the rounding that a change of phase leaves.
pub(crate) const ROLLING_SLIP: f64 = 1e-10;
/// The same for a body that spins in a corner, in metres per second.
pub(crate) const CORNER_SLIP: f64 = 1e-9;
/// A hollow holds a ball still if its radius exceeds the ball's by less than this fraction of that.
/// A swing there would take dozens of legs, and move it by next to nothing.
pub(crate) const SOCKET_PLAY: f64 = 0.005;
/// An acceleration that adds more than this fraction of the speed limit in a tick is followed exactly
/// up to the limit. A weaker one is eased over the leg in which it gets there.
pub(crate) const STRONG_ACCELERATION: f64 = 0.05;
/// Samples of the gap to a moving wall are so many sizes apart, which is too little to cross it.
pub(crate) const SAMPLE_STEP: f64 = 0.1;
/// A body and the moving wall that it rides close in by so many sizes in a leg at most, so that it
/// stays on its side.
pub(crate) const RIDE_STEP: f64 = 0.25;
/// A body that is deeper in a moving wall than so many sizes is pushed out before it goes on.
pub(crate) const RIDE_DEPTH: f64 = 0.1;
/// A body that is within so many sizes of a moving wall, and would close no more in a tick, lies on it.
pub(crate) const RIDE_GAP: f64 = 1e-3;
/// A shorter leg, in seconds, is not eased to the speed limit, which would divide by its length.
pub(crate) const SHORTEST_EASING: f64 = 1e-9;
/// Drag that is held constant over a leg may add this many metres per second before that is cut.
pub(crate) const DRAG_GAIN: f64 = 1e-6;
/// Two forces, or two values of K that were worked out from speeds, are equal within this fraction.
pub(crate) const RATIO_ROUNDING: f64 = 1e-9;
/// The acceleration toward a moving wall is measured over so many seconds at most. Less would lose its digits.
pub(crate) const LOOK_AHEAD: f64 = 1e-4;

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
/// An impact has converged when no contact misses its speed by this fraction of the largest speed.
pub(crate) const IMPACT_ROUNDING: f64 = 4e-15;
/// Forces converge at this fraction instead, because the next step makes up their residual.
pub(crate) const FORCE_ROUNDING: f64 = 1e-10;
/// Out of spare work, a solve stops when no contact would sink by this many sizes in a step.
pub(crate) const SMALL_ISLAND_SINKING: f64 = 0.004;
pub(crate) const LARGE_ISLAND_SINKING: f64 = 0.02;
/// Its forces are scaled back if they are too strong by more than this fraction. Less would let a
/// deep pile sink, and its energy is taken back anyway.
pub(crate) const SOLVER_OVERSHOOT: f64 = 0.1;
/// An approach that would sink a contact by fewer sizes in a step is left to the forces.
pub(crate) const NEGLIGIBLE_SINKING: f64 = 1e-7;
/// Waves whose approach has fallen to this fraction of the first are taken to go on without end.
pub(crate) const SPENT_WAVE: f64 = 1e-7;
/// A lossy, loaded contact that would close by fewer sizes in a tick does not rebound. Such a
/// speed is the solver's residual, and no blow.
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
/// A body that begins a tick so many sizes deep in another is taken to have been added there.
pub(crate) const ADDED_OVERLAP: f64 = 0.2;
/// A body is shifted this many sizes at most between two looks at the walls, and so never past one.
pub(crate) const SHIFT_STEP: f64 = 0.4;
/// An island is at rest when its bodies' root mean square speed is less than their weight gives them
/// in this fraction of a tick.
pub(crate) const RESTING_SPEED: f64 = 0.002;
/// An island that was solved to rounding must meet this fraction instead.
pub(crate) const EXACT_RESTING_SPEED: f64 = 1e-6;
/// No one body may be over so many times as fast.
pub(crate) const RESTING_SPREAD: f64 = 16.0;
/// A step in which no body goes so many sizes makes no overlap that cannot wait for the next.
pub(crate) const CALM_TRAVEL: f64 = 0.1;
/// The forces of an island at rest are kept as they were, unless their sum changes by this
/// fraction in a step.
pub(crate) const RESTING_LOAD: f64 = 1e-4;

// Pressure, growth and wheels

/// The widest gap across which a wall counts as bearing a body for the pressure, in sizes. One in a
/// pile keeps to its wall only roughly.
pub(crate) const BEARING_GAP: f64 = 1e-3;
/// A slower slip, in metres per second, is a pile's creep, and gives friction no direction.
pub(crate) const LEAST_SLIP: f64 = 1e-4;
/// A growing body leaves this fraction of its size as play, since one that fitted exactly could never move.
pub(crate) const GROWTH_PLAY: f64 = 0.002;
/// It is wedged if one that is larger by this fraction would fit nowhere near.
pub(crate) const WEDGED_PLAY: f64 = 0.01;
/// A shorter step, in metres, does not turn a wheel. It is well above the nudges that keep a sliding
/// body on its wall.
pub(crate) const LEAST_MOVE: f64 = 1e-9;
/// Two walls share no load if the sine between their pushes is less, since the shares would have no bound.
pub(crate) const PARALLEL_SUPPORTS: f64 = 1e-6;
