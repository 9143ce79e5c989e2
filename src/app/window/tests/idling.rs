//! The window waits for input while it has nothing new to show.

use std::time::Duration;

use bevy::{
    time::TimeUpdateStrategy,
    winit::{UpdateMode, WinitSettings},
};

use super::{FRAME, FRAMES_PER_SECOND, REVERSE_ANGLE, Rig};
use crate::app::session::{Notices, Tone};

const RESTING: &str = "world = { gravity = [0, -10], restitution = 0 }
    view.trails = true
    ball = [{ position = [0, -1.7] }]";

impl Rig {
    fn is_waiting(&self) -> bool {
        self.get::<WinitSettings>().focused_mode != UpdateMode::Continuous
    }

    /// Runs one frame that comes after this long, and gives its ticks.
    fn ticks_after(&mut self, seconds: u64) -> u64 {
        let before = self.ticks();
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(seconds)));
        self.frames(1);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        self.ticks() - before
    }
}

#[test]
fn a_pause_lets_the_window_wait_and_playing_on_skips_nothing() {
    let mut rig = Rig::open("ball = [{ position = [0, 0], velocity = [1, 0] }]");
    rig.frames(3 * FRAMES_PER_SECOND);
    assert!(!rig.is_waiting());
    rig.keys("Space");
    let slider = rig.slider(REVERSE_ANGLE).center();
    rig.move_mouse(slider);
    rig.wait_until(Rig::is_waiting);
    rig.queue_chord("Space");
    let ticks = rig.ticks_after(1) + rig.ticks_after(0);
    assert!(!rig.is_waiting() && ticks <= 3, "{ticks}");
}

#[test]
fn a_world_at_rest_lets_the_window_wait_and_keeps_its_time() {
    let mut rig = Rig::open(RESTING);
    rig.wait_until(Rig::is_waiting);
    // A frame stops at its budget, which a busy machine may reach.
    let ticks = rig.ticks_after(1);
    assert!(rig.is_waiting() && (2..=61).contains(&ticks), "{ticks}");
    rig.spawn(1.0, 1.0);
    assert!(!rig.is_waiting());
}

#[test]
fn a_slow_emitter_and_a_notice_keep_the_frames_coming() {
    let mut rig = Rig::open("emitter = [{ position = [0, 0], rate = 0.1 }]");
    rig.frames(3 * FRAMES_PER_SECOND);
    assert!(!rig.is_waiting());
    let mut rig = Rig::open(RESTING);
    rig.change(|notices: &mut Notices| notices.tell(Tone::News, "News".to_owned()));
    rig.wait_until(Rig::is_waiting);
    assert!(!rig.shows("News"));
}

#[test]
fn a_covered_window_holds_time_until_it_is_seen_again() {
    let mut rig = Rig::open("ball = [{ position = [0, 0], velocity = [1, 0] }]");
    rig.set_covered(true);
    rig.wait_until(Rig::is_waiting);
    assert_eq!(rig.ticks_after(1), 0);
    rig.set_covered(false);
    let before = rig.ticks();
    rig.settle();
    assert!(!rig.is_waiting() && rig.ticks() > before);
}

#[test]
fn a_stall_is_not_caught_up() {
    let mut rig = Rig::open("ball = [{ position = [0, 0], velocity = [1, 0] }]");
    assert!((1..=8).contains(&rig.ticks_after(30)));
}

#[test]
fn a_gate_that_will_open_keeps_the_window_awake() {
    let text = format!("{RESTING}\nwall = [{{ points = [[1, 0], [2, 0]], opens_at = 4 }}]");
    let mut rig = Rig::open(&text);
    rig.wait_until(Rig::is_waiting);
    assert!(rig.ticks() > 4 * 60);
}
