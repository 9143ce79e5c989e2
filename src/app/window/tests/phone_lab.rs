//! The lab on the smallest phones.

use bevy::prelude::*;
use bevy_egui::egui::accesskit::Role;

use super::{FRAMES_PER_SECOND, K, Rig};
use crate::app::{catalogue, mode::Mode};
use crate::scene::lesson::Page;

/// The least height of the world, and of what the lab's page shows, in points.
const LEAST_WORLD: f32 = 130.0;
const LEAST_PAGE: f32 = 170.0;

#[test]
fn each_lessons_lab_has_room_and_no_control_lies_on_another_or_off_the_side() {
    for phone in [Vec2::new(360.0, 640.0), Vec2::new(390.0, 664.0)] {
        let mut rig = Rig::launch("gravity");
        rig.resize(phone.x, phone.y, 1.0);
        for entry in catalogue::of(Mode::Learn) {
            let (name, lesson) = (entry.built_in.name, entry.scene.presentation.lesson.as_ref());
            rig.pick(name);
            rig.press("Lab");
            rig.keys("Space");
            rig.frames(FRAMES_PER_SECOND / 2);
            let (timeline, k) = (rig.slider("One step forward"), rig.slider(K));
            let menu = rig.widget_after("One step forward", Role::Button);
            assert!(timeline.min.y - rig.control("Reset").max.y > LEAST_WORLD);
            assert!(k.min.y - menu.max.y > LEAST_PAGE, "{name}: {menu:?}");
            // What starts under the sheet's foot is scrolled out of sight.
            let mut controls = rig.controls();
            controls.retain(|(_, it)| (timeline.min.y..k.min.y - 10.0).contains(&it.min.y));
            for (index, (label, control)) in controls.iter().enumerate() {
                assert!(control.max.x <= phone.x && control.height() >= 43.5, "{name}: {label}");
                let is_clear =
                    |(_, it): &(&str, Rect)| it.intersect(control.inflate(-0.5)).is_empty();
                assert!(controls[..index].iter().all(is_clear), "{name}: {label}");
            }
            if matches!(lesson.unwrap().page, Some(Page::Plot(_) | Page::Gas(_))) {
                assert!(
                    rig.control("Copies the numbers, to paste into a spreadsheet.").max.y < k.min.y,
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn one_menu_reaches_every_page_and_a_gas_page_scrolls_to_its_readings() {
    let mut rig = Rig::launch("lesson-velocity");
    rig.resize(360.0, 640.0, 1.0);
    rig.press("Lab");
    rig.press("Plots  ·  vx, vy");
    rig.press("Temperature");
    rig.keys("Space");
    rig.wait_for_text("CSV");
    assert!(!rig.shows("Area"));
    rig.move_mouse(rig.control("CSV").center() - Vec2::X * 100.0);
    rig.scroll(-20.0);
    rig.frames(FRAMES_PER_SECOND);
    assert!(rig.shows("Area"), "{:?}", rig.texts());
}

#[test]
fn no_tap_on_the_lab_of_a_small_phone_reaches_the_world() {
    for tap in [Rig::click, Rig::tap] {
        let mut rig = Rig::launch("lesson-velocity");
        rig.resize(360.0, 640.0, 1.0);
        rig.press("Lab");
        let bodies = rig.body_count();
        for fraction in [0.1, 0.5, 0.9] {
            // The lab's menu lies one row under the timeline.
            for down in [0.0, 50.0] {
                let timeline = rig.slider("One step forward");
                let x = timeline.min.x + fraction * timeline.width();
                tap(&mut rig, Vec2::new(x, timeline.center().y + down));
                assert_eq!(rig.body_count(), bodies);
            }
        }
    }
}
