//! Decides how many ticks each frame runs: pause, single steps, slow motion, and falling behind.

use bevy::{platform::time::Instant, prelude::*};

use super::FrameSystems;
use crate::app::history::History;
use crate::physics::WorldSettings;

/// A longer frame, in seconds, is a stall. The time past this is dropped instead of caught up.
const LONGEST_FRAME: f64 = 0.125;
/// No new tick starts once a frame has spent this many seconds on ticks.
const TICK_BUDGET: f64 = 0.025;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Playback>().add_systems(Update, run_ticks.in_set(FrameSystems::Simulate));
}

#[derive(Resource)]
pub(crate) struct Playback {
    pub paused: bool,
    /// Whether time waits for a dialog, so that the answer is about what the user saw.
    pub is_held: bool,
    /// Whether the window is minimised or covered, which holds time too.
    pub is_hidden: bool,
    /// Whether the window has nothing new to show, and waits between its frames.
    pub is_idle: bool,
    /// Simulated seconds for each real one.
    pub speed: f64,
    /// Single steps that were asked for and have not run yet.
    steps: u32,
    /// The part of a tick that is due but has not run.
    accumulator: f64,
    pub pace: Pace,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            paused: false,
            is_held: false,
            is_hidden: false,
            is_idle: false,
            speed: 1.0,
            steps: 0,
            accumulator: 0.0,
            pace: Pace::default(),
        }
    }
}

impl Playback {
    /// A playback that stands at this [`blend`](Self::blend), for drawing with no window.
    pub fn showing(blend: f64) -> Self {
        Self { accumulator: blend, ..default() }
    }

    pub fn is_running(&self) -> bool {
        !self.paused && !self.is_held
    }

    /// Pauses, and runs one tick.
    pub fn step(&mut self) {
        self.paused = true;
        self.steps += 1;
    }

    /// How far from the previous tick's state to the latest one this frame should be drawn.
    pub fn blend(&self) -> f64 {
        if self.paused { 1.0 } else { self.accumulator }
    }

    /// The seconds from the latest tick's end to the moment that is drawn: zero or less.
    pub fn lag(&self, settings: &WorldSettings) -> f64 {
        (self.blend() - 1.0) * settings.tick_seconds()
    }

    /// The ticks to run after a frame of `seconds`, of which no more than `longest` count.
    fn ticks_due(&mut self, seconds: f64, longest: f64, tick_rate: f64) -> u32 {
        if self.paused {
            // The picture shows the latest tick, so playing on must start from there.
            self.accumulator = 1.0;
            return std::mem::take(&mut self.steps);
        }
        if self.speed == 0.0 {
            return 0;
        }
        self.accumulator += seconds.min(longest) * self.speed * tick_rate;
        let due = self.accumulator.floor();
        self.accumulator -= due;
        due as u32
    }
}

/// How fast things have been running, over the last half second.
#[derive(Default)]
pub(crate) struct Pace {
    pub frames_per_second: f64,
    pub tick_seconds: f64,
    /// The fraction of the chosen speed that is reached, if that is clearly less than all.
    pub lag: Option<f64>,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    frames: f64,
    seconds: f64,
    ticks: f64,
    ticks_wanted: f64,
    tick_seconds: f64,
}

impl Pace {
    fn record(&mut self, seconds: f64, ticks_wanted: f64, ticks: u32, tick_seconds: f64) {
        let tally = &mut self.tally;
        tally.frames += 1.0;
        tally.seconds += seconds;
        tally.ticks += f64::from(ticks);
        tally.ticks_wanted += ticks_wanted;
        tally.tick_seconds += tick_seconds;
        if tally.seconds >= 0.5 {
            self.frames_per_second = tally.frames / tally.seconds;
            if tally.ticks > 0.0 {
                self.tick_seconds = tally.tick_seconds / tally.ticks;
            }
            let is_behind = tally.ticks + 1.0 < 0.9 * tally.ticks_wanted;
            self.lag = is_behind.then(|| tally.ticks / tally.ticks_wanted);
            *tally = Tally::default();
        }
    }
}

pub(crate) fn play_at_normal_speed(mut playback: ResMut<Playback>) {
    (playback.paused, playback.speed) = (false, 1.0);
}

fn run_ticks(world: &mut World) {
    let (seconds, start) = (world.resource::<Time<Real>>().delta_secs_f64(), Instant::now());
    let ticks = run_for(world, seconds, LONGEST_FRAME);
    let tick_rate = world.resource::<WorldSettings>().tick_rate;
    let mut playback = world.resource_mut::<Playback>();
    if !(playback.is_held || playback.is_idle) {
        let wanted = if playback.paused { 0.0 } else { seconds * playback.speed * tick_rate };
        playback.pace.record(seconds, wanted, ticks, start.elapsed().as_secs_f64());
    }
}

/// Runs the ticks that fall due in this many real `seconds`, up to `longest`, and returns their number.
pub(crate) fn run_for(world: &mut World, seconds: f64, longest: f64) -> u32 {
    let tick_rate = world.resource::<WorldSettings>().tick_rate;
    let seconds = if world.resource::<Playback>().is_held { 0.0 } else { seconds };
    let due = world.resource_mut::<Playback>().ticks_due(seconds, longest, tick_rate);
    let start = Instant::now();
    let (mut ticks, was_paused) = (0, world.resource::<Playback>().paused);
    while ticks < due && start.elapsed().as_secs_f64() < TICK_BUDGET {
        world.resource_scope(|world, mut history: Mut<History>| history.advance(world));
        ticks += 1;
        // The lab pauses on the very tick of a bounce.
        if world.resource::<Playback>().paused && !was_paused {
            break;
        }
    }
    ticks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_holds_the_same_ticks_at_any_frame_rate() {
        for frames in [16, 32, 256] {
            let mut playback = Playback::default();
            let ticks: u32 = (0..frames)
                .map(|_| playback.ticks_due(1.0 / f64::from(frames), LONGEST_FRAME, 60.0))
                .sum();
            assert_eq!(ticks, 60);
        }
    }

    #[test]
    fn a_stall_is_not_caught_up() {
        let mut playback = Playback::default();
        assert_eq!(playback.ticks_due(30.0, LONGEST_FRAME, 64.0), 8);
        assert_eq!(playback.ticks_due(1.0 / 64.0, LONGEST_FRAME, 64.0), 1);
    }

    #[test]
    fn a_step_pauses_and_runs_one_tick() {
        let mut playback = Playback::default();
        playback.step();
        assert_eq!(playback.ticks_due(0.1, LONGEST_FRAME, 60.0), 1);
        assert_eq!(playback.ticks_due(0.1, LONGEST_FRAME, 60.0), 0);
    }
}
