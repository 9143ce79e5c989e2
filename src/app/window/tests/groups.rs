//! Several things selected, and then arranged, changed, repeated or copied as one.

use bevy::input::ButtonState;

use super::*;
use crate::app::{edit::Group, files::parts::Part, tools::selection::Selection};
use crate::physics::{CollisionLayers, LayerMask, Rope, Surface, WallShape, geometry::Bounds};
use crate::scene::fixture::Fixture;

const MIX: &str = "ball = [{ position = [-1, 0.5], radius = 0.1 }]
    wall = [{ points = [[-2, 0], [-1, 0]], belt = 1 }, { center = [-2, 1], radius = 0.1 }]
    drain = [{ region = [-1, -1, 0, -0.5] }]\nlabel = [{ position = [-1.5, -0.5], text = 'a' }]";

impl Rig {
    /// Pauses on this scene, and draws a box round all of it.
    fn with_all_selected(text: &str) -> Self {
        let mut rig = Self::open(text);
        rig.resize(1280.0, 1000.0, 1.0);
        rig.keys("Space 2");
        rig.drag(rig.place(-2.8, 1.8), rig.place(2.8, -1.8));
        rig
    }

    pub fn selected(&self) -> Group {
        self.get::<Selection>().group()
    }

    #[track_caller]
    fn assert_selection_spans(&self, min: [f64; 2], max: [f64; 2]) {
        let Bounds { min: low, max: high } = self.selected().bounds();
        assert!(
            low.abs_diff_eq(min.into(), 1e-6) && high.abs_diff_eq(max.into(), 1e-6),
            "{low} {high}"
        );
    }

    #[track_caller]
    fn assert_one_undo_gives(&mut self, before: &Group) {
        assert_ne!(self.selected(), *before);
        self.keys("Ctrl+z");
        assert_eq!(self.selected(), *before);
    }
}

#[test]
fn a_box_selects_every_kind_and_shift_takes_one_out() {
    let mut rig = Rig::with_all_selected(MIX);
    assert_eq!(rig.selected().len(), 5);
    rig.key("Shift", ButtonState::Pressed);
    rig.click(rig.place(-2.0, 1.0));
    rig.key("Shift", ButtonState::Released);
    assert_eq!(rig.selected().len(), 4);
    rig.press("1 body");
    assert!(rig.get::<Selection>().lone_body().is_some());
}

#[test]
fn a_mix_is_moved_scaled_turned_mirrored_and_deleted_with_one_undo_each() {
    let mut rig = Rig::with_all_selected(MIX);
    let before = rig.selected();
    rig.assert_selection_spans([-2.1, -1.0], [0.0, 1.1]);
    // The drag starts on empty space within the frame.
    rig.drag(rig.place(-0.3, 0.8), rig.place(1.7, 0.8));
    rig.assert_selection_spans([-0.1, -1.0], [2.0, 1.1]);
    rig.assert_one_undo_gives(&before);

    let outward = Vec2::new(10.0, -10.0);
    rig.drag(rig.place(0.0, 1.1) + outward, rig.place(-1.05, 0.05) + outward);
    rig.assert_selection_spans([-2.1, -1.0], [-1.05, 0.05]);
    assert_eq!(rig.selected().bodies[0].kind.hitbox, Hitbox::Circle { radius: 0.05 });
    rig.assert_one_undo_gives(&before);

    rig.drag(rig.place(-1.05, 1.1) - Vec2::Y * 34.0, rig.place(2.0, 0.05));
    assert!(rig.motions()[0].position.abs_diff_eq(DVec2::new(-0.6, 0.0), 1e-6));
    rig.assert_one_undo_gives(&before);

    rig.press("Mirror left to right");
    near(rig.motions()[0].position.x, -1.1, 1e-9);
    rig.assert_one_undo_gives(&before);

    rig.press("Align right edges");
    assert!(rig.get::<Selection>().each_bounds().all(|bounds| bounds.max.x.abs() < 1e-9));
    rig.assert_one_undo_gives(&before);

    rig.keys("Delete");
    assert_eq!((rig.body_count(), rig.wall_count()), (0, 0));
    rig.keys("Ctrl+z");
    assert_eq!((rig.body_count(), rig.wall_count()), (1, 2));
}

#[test]
fn a_shared_property_changes_all_that_have_it_in_one_step() {
    let mut rig = Rig::with_all_selected(MIX);
    let before = rig.selected();
    rig.enter("Own K", "0.3");
    let Group { bodies, fixtures } = rig.selected();
    let surfaces = Vec::from_iter(fixtures.iter().filter_map(Fixture::wall).map(|it| it.surface));
    let plain = Surface { restitution: Some(0.3), ..default() };
    assert_eq!(surfaces, [Surface { belt: Some(1.0), ..plain }, plain]);
    assert_eq!(bodies[0].kind.restitution, Some(0.3));
    rig.assert_one_undo_gives(&before);

    rig.enter("Radius", "0.25");
    assert_eq!(rig.save().matches("radius = 0.25").count(), 2);
    rig.assert_one_undo_gives(&before);
}

#[test]
fn gates_share_their_times_and_hinges_only_the_value_that_is_changed() {
    let mut rig = Rig::with_all_selected(
        "wall = [{ points = [[-2, 0], [-1, 0]], opens_at = 50 }, { points = [[-2, 1], [-1, 1]], opens_at = 60 },
        { points = [[0, 0], [1, 0]], hinge = { inertia = 1 } }, { points = [[0, 1], [1, 1]], hinge = { inertia = 2 } }]",
    );
    rig.enter("Opens after", "70");
    rig.enter("Damping", "3");
    let saved = rig.save();
    assert_eq!(saved.matches("opens_at = 70").count(), 2, "{saved}");
    assert!(
        [1, 2].iter().all(|it| saved.contains(&format!("inertia = {it}, damping = 3"))),
        "{saved}"
    );
}

#[test]
fn a_gate_that_is_copied_without_its_switch_still_pastes() {
    let mut rig = Rig::open(
        "wall = [{ points = [[0, 0], [1, 0]], opened_by = 'A' }]
        switch = [{ name = 'A', region = [-2, 1, -1, 1.5] }]",
    );
    rig.keys("2");
    rig.click(rig.place(0.5, 0.0));
    let text = Part::text(rig.selected(), rig.settings()).unwrap();
    rig.request(FileRequest::OpenText(text));
    assert_eq!(Rig::open(&rig.save()).wall_count(), 2);
}

#[test]
fn the_first_value_can_be_given_to_the_rest() {
    let mut rig = Rig::with_all_selected(
        "wall = [{ center = [0, 0], radius = 0.1 }, { center = [1, 0], radius = 0.2 }]",
    );
    rig.press("They differ. Give this to all");
    assert!(rig.save().matches("radius = 0.1").count() == 2 && !rig.shows("They differ"));
}

#[test]
fn a_peg_becomes_a_staggered_field_of_sixty_that_stays_selected() {
    let mut rig = Rig::with_all_selected("wall = [{ center = [-2.5, 1.5], radius = 0.05 }]");
    rig.press("Repeat");
    rig.enter("Columns", "12");
    rig.enter("Rows", "5");
    assert_eq!(rig.wall_count(), 1);
    rig.press("Add 59 copies");
    let centers =
        Vec::from_iter(rig.selected().fixtures.iter().map(|it| it.wall().unwrap().shape.center()));
    assert_eq!((rig.wall_count(), centers.len()), (60, 60));
    near(centers[12].x, 0.5 * (centers[0].x + centers[1].x), 1e-9);
    assert!(centers[12].y < centers[0].y && centers[24].x == centers[0].x);
    rig.keys("Ctrl+z");
    assert_eq!(rig.wall_count(), 1);
}

#[test]
fn a_ring_turns_its_copies_and_a_repeat_past_the_limits_says_so() {
    let mut rig = Rig::with_all_selected("wall = [{ points = [[0, 1], [0, 1.5]] }]");
    rig.press("Repeat");
    rig.enter("Columns", "100000");
    rig.enter("Rows", "100000");
    assert!(rig.shows("A scene can hold 100,000 wall segments"));
    rig.press("Row");
    rig.enter("How many", "100");
    assert!(rig.shows("outside the arena"));
    rig.press("Ring");
    rig.enter("How many", "4");
    rig.enter("Radius", "1.25");
    rig.press("Add 3 copies");
    let points = vec![DVec2::new(-1.0, 0.0), DVec2::new(-1.5, 0.0)];
    assert_eq!(
        rig.selected().fixtures[1].wall().unwrap().shape,
        WallShape::Polyline { points, closed: false }
    );
}

#[test]
fn a_copied_selection_is_a_scene_that_pastes_at_the_pointer_of_another() {
    let source = Rig::with_all_selected(MIX);
    let text = Part::text(source.selected(), source.settings()).unwrap();
    assert_eq!(Scene::parse(&text, "part").unwrap().fixtures.len(), 4);
    let mut rig = Rig::open("world.size = [12, 8]\nwall = [{ center = [5, 3], radius = 0.1 }]");
    rig.move_mouse(rig.place(1.95, -0.95));
    rig.keys("Space");
    rig.request(FileRequest::OpenText(text.clone()));
    assert_eq!((rig.wall_count(), rig.selected().len()), (3, 5));
    rig.assert_selection_spans([0.9, -2.0], [3.0, 0.1]);

    let saved = rig.save();
    rig.request(FileRequest::OpenText(text.replace("belt = 1", "belt = 'fast'")));
    assert!(rig.shows("The part could not be added") && rig.shows("wall.belt"));
    assert_eq!(rig.save(), saved);
    rig.keys("Ctrl+z");
    assert_eq!((rig.wall_count(), rig.body_count()), (1, 0));
}

#[test]
fn an_anchor_is_dragged_and_its_body_stays() {
    let mut rig = Rig::open(
        "ball = [{ position = [0, 0], string = { anchor = [0, 1], restitution = 0.5 } }]",
    );
    rig.keys("Space 2");
    rig.drag(rig.place(0.0, 1.0), rig.place(1.5, 0.0));
    let body = &rig.selected().bodies[0];
    let rope = Rope { restitution: 0.5, ..Rope::string(DVec2::X * 1.5, 1.5) };
    assert_eq!((body.motion.position, body.rope.as_deref()), (DVec2::ZERO, Some(&rope)));
}

#[test]
fn own_friction_drag_and_gravity_are_set_for_one_body_several_and_an_emitter() {
    for (things, count) in [
        ("ball = [{ position = [0, 0] }]", 1),
        ("ball = [{ position = [0, 0] }, { position = [1, 0] }]", 2),
        ("emitter = [{ position = [0, 0], rate = 0 }]", 1),
    ] {
        let mut rig = Rig::with_all_selected(things);
        rig.resize(1280.0, 1400.0, 1.0);
        rig.press("Friction, drag and gravity");
        rig.frames(FRAMES_PER_SECOND);
        for (name, key) in
            [("Own friction", "friction"), ("Own air drag", "drag"), ("Gravity ×", "gravity_scale")]
        {
            rig.enter(name, "0.25");
            assert_eq!(
                rig.save().matches(&format!("{key} = 0.25")).count(),
                count,
                "{key} of {things}"
            );
        }
    }
}

#[test]
fn layers_are_set_for_a_body_an_emitter_and_a_wall() {
    for thing in [
        "ball = [{ position = [0, 0] }]",
        "emitter = [{ position = [0, 0], rate = 0 }]",
        "wall = [{ center = [0, 0], radius = 0.1 }]",
    ] {
        let mut rig = Rig::with_all_selected(thing);
        rig.resize(1280.0, 1400.0, 1.0);
        rig.press("Collision layers");
        rig.frames(FRAMES_PER_SECOND);
        let third = rig.controls().into_iter().find(|(label, _)| *label == "3").unwrap().1;
        rig.click(third.center());
        let scene = Scene::parse(&rig.save(), "saved").unwrap();
        let layers = match scene.fixtures.first() {
            Some(Fixture::Emitter(emitter)) => emitter.kind.layers,
            Some(other) => other.wall().unwrap().surface.layers,
            None => scene.balls[0].kind.layers,
        };
        assert_eq!(layers, CollisionLayers::new(LayerMask(0b1001), LayerMask::ALL), "{thing}");
    }
}

#[test]
fn a_mirrored_seesaw_starts_tilted_the_other_way_until_that_is_undone() {
    let mut rig = Rig::with_all_selected(
        "wall = [{ points = [[-1, 0], [1, 0]], turned = 20, spin = 5, hinge = { inertia = 1 } }]",
    );
    let at_start = |rig: &mut Rig| {
        let start = crate::app::history::Start::scene(rig.app.world());
        let motion = start.fixtures[0].wall().unwrap().motion.unwrap();
        (motion.turned, motion.spin)
    };
    rig.press("Mirror left to right");
    assert_eq!(at_start(&mut rig), (-20.0, -5.0));
    rig.keys("Ctrl+z");
    assert_eq!(at_start(&mut rig), (20.0, 5.0));
}
