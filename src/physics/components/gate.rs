//! A wall that is there or not, and the message of its change.

use bevy::prelude::*;

/// Opens and closes a [`Wall`](crate::physics::Wall) by a timer of its own. Bodies pass through an
/// open gate.
///
/// It changes between two ticks, at those nearest to its time. It does not close on a body: it waits.
/// Before its first time it is closed if that opens it, and otherwise open.
///
/// ```
/// use rebond::{Scene, prelude::*};
///
/// let mut simulation = Simulation::new(&Scene::default())?;
/// let gate = Wall::line(DVec2::NEG_X, DVec2::X).with_gate(Gate::opening_at(1.0));
/// let gate = simulation.world_mut().spawn(gate).id();
/// simulation.run(60);
/// assert!(simulation.world().get::<Gate>(gate).unwrap().is_open());
/// # Ok::<(), rebond::SceneError>(())
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Gate {
    /// In seconds on its timer.
    pub opens_at: Option<f64>,
    /// In seconds on its timer.
    pub closes_at: Option<f64>,
    /// Both happen again after each this many seconds. One that has no time then has the time 0.
    pub repeats: Option<f64>,
    /// The name of a [`Switch`](crate::scene::Switch). The gate is closed until that is set. Its timer
    /// starts then, and with no `opens_at`, it opens at once.
    pub opened_by: Option<String>,
    /// Whether that switch is set. If there is none of that name, a program may set this itself.
    pub is_released: bool,
    /// The seconds on its timer.
    pub(crate) elapsed: f64,
    pub(crate) is_open: bool,
}

impl Gate {
    /// A gate that opens after this many seconds.
    pub fn opening_at(seconds: f64) -> Self {
        Self { opens_at: Some(seconds), ..default() }
    }

    /// A gate that opens and closes at these times, again after each `period`. All are in seconds.
    pub fn repeating(opens_at: f64, closes_at: f64, period: f64) -> Self {
        Self { closes_at: Some(closes_at), repeats: Some(period), ..Self::opening_at(opens_at) }
    }

    /// A gate that opens when the switch of this name is set.
    pub fn opened_by(switch: impl Into<String>) -> Self {
        Self { opened_by: Some(switch.into()), ..default() }
    }

    /// Whether bodies pass through it now.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub(crate) fn is_timing(&self) -> bool {
        self.is_released || self.opened_by.is_none()
    }

    /// The times at which it first opens and first closes.
    pub(crate) fn times(&self) -> [Option<f64>; 2] {
        let at_start = |is_implied: bool| is_implied.then_some(0.0);
        let repeats = self.repeats.is_some();
        [
            self.opens_at.or(at_start(repeats || self.opened_by.is_some())),
            self.closes_at.or(at_start(repeats)),
        ]
    }

    /// Whether its timer has it open in `seconds` from now.
    pub(crate) fn is_due_open(&self, seconds: f64) -> bool {
        let now = self.elapsed + seconds;
        let age = |first: Option<f64>| {
            let age = first.map(|first| now - first).filter(|&age| age >= 0.0);
            age.map(|age| self.repeats.map_or(age, |period| age % period))
        };
        let [opens, closes] = self.times();
        self.is_timing()
            && match (age(opens), age(closes)) {
                (Some(opened), Some(closed)) => opened < closed,
                (None, None) => closes.is_some_and(|closes| opens.is_none_or(|it| closes < it)),
                (opened, _) => opened.is_some(),
            }
    }

    /// The gate as it is at this time on its timer, with no body in its way.
    pub(crate) fn at(self, elapsed: f64) -> Self {
        let gate = Self { elapsed, ..self };
        Self { is_open: gate.is_due_open(0.0), ..gate }
    }

    /// Whether it is told to open and to close at one time.
    pub(crate) fn has_equal_times(&self) -> bool {
        matches!(self.times(), [Some(opens), Some(closes)] if opens == closes)
    }

    /// Whether it is told to start again before it has both opened and closed.
    pub(crate) fn repeats_too_soon(&self) -> bool {
        let [opens, closes] = self.times().map(Option::unwrap_or_default);
        self.repeats.is_some_and(|period| period <= (opens - closes).abs())
    }
}

/// A [`Gate`] has opened or closed.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GateMoved {
    /// The wall with the [`Gate`].
    pub gate: Entity,
    /// The simulated time, in seconds.
    pub time: f64,
    /// Whether it has opened.
    pub is_open: bool,
}
