//! What a newcomer meets: the prompt, the gallery, a lesson's panel, and a phone.

use bevy::prelude::*;
use egui_phosphor::regular as icon;

use super::{FRAMES_PER_SECOND, K, REVERSE_ANGLE, Rig};
use crate::app::{
    files::Document,
    session::{Notices, Tone},
};
use crate::scene::Scene;

const PHONE: Vec2 = Vec2::new(390.0, 844.0);

#[test]
fn the_prompt_moves_on_as_each_step_is_done_and_does_not_come_back() {
    let prompts = ["Click anywhere", "Now drag K", "Drag the reverse", "to pull", "to let go"];
    let step = |rig: &Rig| prompts.iter().position(|prompt| rig.shows(prompt));
    let mut rig = Rig::launch("welcome");
    let middle = rig.in_arena(0.5, 0.2);
    assert!(step(&rig) == Some(0) && rig.shows(icon::X));
    rig.click(middle);
    assert_eq!(step(&rig), Some(1));
    rig.slide(K, 0.2);
    assert_eq!(step(&rig), Some(2));
    rig.slide(REVERSE_ANGLE, 0.2);
    assert_eq!(step(&rig), Some(3));
    rig.right_click(middle);
    assert_eq!(step(&rig), Some(4));
    rig.right_click(middle);
    assert_eq!(step(&rig), None);
    let rig = rig.relaunch("welcome");
    assert!(step(&rig).is_none() && !rig.shows(icon::X));
}

#[test]
fn each_bounce_of_a_wheel_shows_its_turn_beside_the_reverse_angle_even_in_a_pause() {
    let mut rig = Rig::open(
        "ball = [{ position = [2, -1], velocity = [3, 3], look = 'wheel' }]\nworld.reverse_angle = 60",
    );
    rig.wait_for_text("90° > 60°\nreverses");
    rig.keys("Space");
    rig.slide(REVERSE_ANGLE, 0.995);
    assert!(rig.shows("90° ≤ 180°\nno change"), "{:?}", rig.texts());
}

#[test]
fn the_gallery_works_by_keyboard_and_one_undo_brings_back_what_was_played_with() {
    let mut rig = Rig::launch("gravity");
    rig.click(rig.place(0.0, 1.0));
    rig.keys("F2 Right Enter");
    assert_eq!(rig.body_count(), Scene::load("k-row", &[]).unwrap().body_count());
    rig.keys("Ctrl+z");
    assert!(rig.body_count() == 2 && !rig.shows("Save your changes"));
}

#[test]
fn typing_in_the_gallery_searches_every_mode_and_enter_opens_the_first_match() {
    let mut rig = Rig::launch("welcome");
    rig.keys("F2 z z z");
    assert!(rig.shows("No scene has those words") && !rig.shows("Galton"));
    rig.keys("Backspace Backspace Backspace");
    rig.type_text("BOYLE");
    assert!(rig.shows("Boyle's law") && !rig.shows("Galton"), "{:?}", rig.texts());
    rig.keys("Enter");
    assert_eq!(rig.get::<Document>().built_in().unwrap().name, "lesson-boyle");
    rig.keys("F2");
    assert!(rig.shows("Search"));
}

#[test]
fn a_lessons_task_and_both_sliders_stay_put_while_a_wall_is_selected() {
    let mut rig = Rig::launch("lesson-reflection");
    rig.skip_questions();
    rig.resize(1100.0, 700.0, 1.0);
    rig.keys("2");
    rig.drag(rig.in_arena(0.02, 0.02), rig.in_arena(0.98, 0.98));
    let (task, inspector) = (rig.paragraph("Try it: "), rig.control("Delete"));
    let bottoms = [rig.slider(K), rig.slider(REVERSE_ANGLE), inspector, task].map(|it| it.max.y);
    assert!(bottoms.is_sorted() && bottoms[0] > 0.0 && bottoms[3] < 700.0, "{bottoms:?}");
}

#[test]
fn on_a_phone_the_world_fills_most_of_the_screen_and_controls_fit_a_finger() {
    #[track_caller]
    fn fits_a_finger(control: Rect) {
        let pixels = control.max.round() - control.min.round();
        assert!(pixels.min_element() >= 44.0 && control.max.x <= PHONE.x, "{control:?}");
    }
    let mut rig = Rig::launch("welcome");
    rig.resize(PHONE.x, PHONE.y, 1.0);
    let arena = rig.in_arena(1.0, 1.0) - rig.in_arena(0.0, 0.0);
    assert!(arena.element_product() > 0.55 * PHONE.element_product());
    assert!(rig.slider(K).min.y > 0.75 * PHONE.y);
    let open_sheet = |rig: &mut Rig, tab: &str, controls: &[&str]| {
        rig.tap(rig.control(tab).center());
        rig.frames(FRAMES_PER_SECOND);
        controls.iter().chain([&tab]).for_each(|label| fits_a_finger(rig.control(label)));
    };
    let (undo, reset) = ("Undo", "Reset");
    let tools = ["Line", "Ruler", "Bounce and turn", undo, reset];
    open_sheet(&mut rig, "Tools", &tools);
    let lab = ["Bounce", "Pause on the next bounce", "One step forward"];
    open_sheet(&mut rig, "Lab", &lab);
    fits_a_finger(rig.slider("One step forward"));
    open_sheet(&mut rig, "More", &["File", "Bodies collide with each other", "World"]);
    fits_a_finger(rig.slider(K));
    fits_a_finger(rig.field(REVERSE_ANGLE));
}

#[test]
fn a_long_name_pushes_no_button_off_a_phone() {
    let mut rig = Rig::open(&format!("name = '{}'", "A long name. ".repeat(5)));
    rig.resize(PHONE.x, PHONE.y, 1.0);
    assert!(rig.control("Reset").max.x <= PHONE.x);
}

#[test]
fn no_notice_and_no_prompt_covers_the_arena() {
    for (scene, size) in
        [("welcome", PHONE), ("cascade", PHONE), ("cascade", Vec2::new(900.0, 600.0))]
    {
        let mut rig = Rig::launch(scene);
        rig.resize(size.x, size.y, 1.0);
        let text = "A notice of some length. ".repeat(8);
        rig.change(|notices: &mut Notices| notices.tell(Tone::Error, text.clone()));
        assert!(rig.paragraph(&text).max.y < rig.in_arena(0.0, 0.0).y, "{scene}");
        assert!(!rig.shows("fps"));
        if scene == "welcome" {
            assert!(rig.painted("Tap anywhere").min.y > rig.in_arena(0.0, 1.0).y);
        }
    }
}

#[test]
fn a_wide_scene_is_enlarged_on_a_phone_and_the_view_keeps_up_with_its_ball() {
    let mut rig =
        Rig::open("world.size = [12, 4]\nball = [{ position = [0, 0], velocity = [2, 0] }]");
    rig.resize(PHONE.x, PHONE.y, 1.0);
    let width = |rig: &Rig| rig.in_arena(1.0, 0.0).x - rig.in_arena(0.0, 0.0).x;
    assert!(width(&rig) > 1.6 * PHONE.x);
    for _ in 0..10 * FRAMES_PER_SECOND {
        rig.frames(1);
        assert!((0.0..PHONE.x).contains(&rig.place(rig.motions()[0].position.x, 0.0).x));
    }
    rig.press("Show it all");
    assert!(rig.in_arena(0.0, 0.0).x > 0.0 && (0.97..1.0).contains(&(width(&rig) / PHONE.x)));
    assert_eq!(rig.body_count(), 1);
}
