//! What can be done with no pointer at all.

use super::{lessons::TWO_QUESTIONS, *};
use crate::app::{games::race::Race, play::Phase};

impl Rig {
    #[track_caller]
    fn tab_to(&mut self, is_there: impl Fn(&Self) -> bool) {
        for _ in 0..40 {
            self.keys("Tab");
            assert!(self.focused().is_some());
            if is_there(self) {
                return;
            }
        }
        panic!("Tab does not get there");
    }

    #[track_caller]
    fn wait_for_focus_on(&mut self, name: &str) {
        self.wait_until(|rig| rig.has_focus_on(name));
    }
}

#[test]
fn the_first_minute_is_led_through_in_the_keyboards_words() {
    let mut rig = Rig::launch("welcome");
    rig.keys("Tab");
    assert!(rig.has_focus_on("World") && rig.shows("press Enter to drop a ball"));
    rig.keys("Enter");
    for (slider, next) in [(K, "Tab to the reverse angle"), (REVERSE_ANGLE, "Press G")] {
        rig.tab_to(|rig| rig.focused() == Some(rig.slider(slider)));
        rig.keys(&["Left"; 30].join(" "));
        assert!(rig.shows(next), "{:?}", rig.texts());
    }
    rig.keys("g");
    assert!(rig.shows("G again lets go"));
    rig.keys("g");
    assert!(!rig.shows("G again lets go"));
}

#[test]
fn the_cursor_drops_throws_and_sets_the_target_where_it_is() {
    let mut rig = Rig::open("world.gravity = [0, -1]");
    rig.keys("Tab Space Right Right Enter");
    assert!(rig.get::<Playback>().paused);
    let dropped = rig.motions()[0].position;
    assert!(dropped.x > 0.1 && dropped.y.abs() < 0.01, "{dropped}");

    rig.keys("Down Down Down Down");
    rig.key("Enter", bevy::input::ButtonState::Pressed);
    rig.keys("Left");
    rig.key("Enter", bevy::input::ButtonState::Released);
    rig.settle();
    near(rig.motions()[1].velocity.x, -2.0 * dropped.x, 1e-4);

    rig.keys("Shift+Enter");
    near(rig.get::<crate::physics::Seek>().target.x, 0.5 * dropped.x, 1e-4);
    assert_eq!(rig.body_count(), 2);
}

#[test]
fn a_lesson_passes_the_focus_from_step_to_step() {
    let mut rig = Rig::open(TWO_QUESTIONS);
    rig.keys("Tab");
    assert!(rig.has_focus_on("Your prediction"));
    rig.type_text("1.5");
    rig.keys("Enter");
    for step in ["Next question", "=Left", "My results"] {
        rig.wait_for_focus_on(step);
        rig.repeat_key("Enter");
        rig.settle();
        assert!(rig.has_focus_on(step));
        rig.keys("Enter");
    }
    assert!(rig.has_focus_on("Your name") && rig.shows("Right predictions: 1 of 2"));
}

#[test]
fn a_lessons_text_scrolls_by_the_page_keys() {
    let mut rig = Rig::launch("lesson-vector");
    rig.resize(900.0, 500.0, 1.0);
    let top = rig.paragraph("A vector is").min.y;
    rig.keys("PageDown");
    rig.frames(FRAMES_PER_SECOND);
    assert!(rig.paragraph("A vector is").min.y < top - 20.0);
}

#[test]
fn a_race_is_entered_started_and_run_again() {
    let mut rig = Rig::launch("welcome");
    rig.tab_to(|rig| rig.has_focus_on("Race"));
    rig.keys("Enter");
    rig.wait_for_focus_on(&crate::app::language::tr!("race-names-hint"));
    rig.keys("A Enter B Shift+Tab Shift+Tab Shift+Tab");
    assert!(rig.has_focus_on("Start the race"));
    rig.keys("Enter");
    rig.wait_for_focus_on("Pause");
    rig.keys("Tab Enter");
    rig.wait_until(|rig| rig.phase() == Phase::Over);
    rig.settle();
    assert_eq!(rig.get::<Race>().referee().finishers, 2);
    rig.keys("Enter");
    assert_eq!(rig.phase(), Phase::Running);
}

#[test]
fn the_focus_on_the_panels_foot_scrolls_nothing() {
    let mut rig = Rig::launch("gravity");
    rig.resize(1280.0, 500.0, 1.0);
    rig.tab_to(|rig| rig.has_focus_on("Picture"));
    rig.frames(FRAMES_PER_SECOND);
    rig.move_mouse(rig.control("Sound and effects").center());
    rig.scroll(20.0);
    rig.frames(FRAMES_PER_SECOND);
    let top = rig.control("Seek");
    assert!(rig.control("Language and preferences").max.y > rig.control("GIF").center().y);
    rig.keys("Tab");
    rig.frames(FRAMES_PER_SECOND);
    assert!(rig.has_focus_on("GIF") && rig.control("Seek") == top);
}
