//! Hinges, gates, switches and portals, as the tool and the inspector make them.

use bevy_egui::egui::accesskit::Role;

use super::*;
use crate::app::{edit::Item, history::History, tools::selection::Selection};
use crate::physics::{Gate, Portal, WallDefinition};
use crate::scene::{
    Switch,
    fixture::{Fixture, FixtureId},
};

const FALLING: &str = "world = { gravity = [0, -10], restitution = 0 }
    ball = [{ position = [1, 1.5], radius = 0.1, mass = 3 }]\n";
const SHELF: &str = "wall = [{ points = [[0, 0], [2, 0]] }]\n";

impl Rig {
    /// Opens a scene at its start, in a pause, with this option of the mechanism tool.
    fn building(option: &str, text: &str) -> Self {
        let mut rig = Self::open(&format!("{FALLING}{text}"));
        rig.resize(1280.0, 1100.0, 1.0);
        rig.keys("Space r x");
        rig.press(option);
        rig
    }

    fn drag_between(&mut self, [x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) {
        self.drag(self.place(x0, y0), self.place(x1, y1));
    }

    fn click_on(&mut self, x: f64, y: f64) {
        self.click(self.place(x, y));
    }

    fn fixtures(&self) -> Vec<Fixture> {
        Scene::of(self.world()).fixtures
    }

    fn wall(&self) -> WallDefinition {
        self.fixtures().iter().find_map(Fixture::wall).unwrap().clone()
    }

    fn only<C: Component + Clone>(&self) -> C {
        self.world().try_query::<&C>().unwrap().single(self.world()).unwrap().clone()
    }

    /// Runs until `has_acted`. Then it checks that a save, a rewind and undo each give what they should.
    #[track_caller]
    fn survives(&mut self, steps: usize, has_acted: impl Fn(&Self) -> bool) {
        let state = |rig: &Self| (rig.fixtures(), rig.motions());
        let (built, start) = (state(self), self.get::<History>().timeline.now());
        self.keys("Space");
        self.wait_until(has_acted);
        self.keys("Space");
        let (later, end) = (state(self), self.get::<History>().timeline.now());
        let saved = Scene::parse(&self.save(), "saved").unwrap();
        for (moment, expected) in [(start, &built), (end, &later)] {
            self.change(|edits: &mut EditQueue| edits.go_to(moment));
            self.wait_until(|rig| rig.get::<History>().timeline.now() == moment);
            assert_eq!(&state(self), expected);
        }
        let mut reopened = crate::Simulation::new(&saved).unwrap();
        reopened.run(1);
        self.keys("Right");
        assert_eq!(Scene::of(reopened.world()).fixtures, self.fixtures());
        self.keys("r");
        assert_eq!(state(self), built);
        (0..=steps).for_each(|_| self.keys("Ctrl+z"));
        assert_ne!(self.fixtures(), built.0);
        (0..=steps).for_each(|_| self.keys("Ctrl+y"));
        assert_eq!(state(self), built);
    }
}

#[test]
fn a_drawn_seesaw_suits_the_ball_and_tips_to_its_limit() {
    let mut rig = Rig::building("Hinge", "");
    rig.drag_between([-1.5, 0.0], [1.5, 0.0]);
    // A bar of 3 m with the mass of two balls.
    assert_eq!(rig.wall().hinge.unwrap().inertia, 4.5);
    rig.survives(1, |rig| rig.wall().motion.unwrap().turned < -19.99);
}

#[test]
fn a_wall_that_is_hinged_at_its_end_is_a_flap_and_its_axle_can_be_dragged() {
    let mut rig = Rig::building("Hinge", SHELF);
    rig.click(rig.place(0.0, 0.0) + Vec2::X * 5.0);
    let flap = rig.wall();
    assert!(flap.hinge.unwrap().spring > 0.0 && flap.motion.unwrap().pivot == DVec2::ZERO);
    rig.keys("2");
    rig.drag_between([0.0, 0.0], [0.5, 0.0]);
    assert_eq!((rig.wall().motion.unwrap().pivot.x, rig.wall().shape), (0.5, flap.shape));
}

#[test]
fn a_hinge_takes_the_place_of_a_slide_a_control_or_a_spring_and_gives_way_to_a_spring() {
    for other in ["slide = [1, 0]", "key = 'left', flip = 9", "follow = 'x'", "launch_vy = 3"] {
        let text = format!("wall = [{{ points = [[0, 0], [2, 0]], {other} }}]");
        let mut rig = Rig::building("Hinge", &text);
        rig.change(|selection: &mut Selection| {
            selection.items = [Item::Fixture(FixtureId(0))].into()
        });
        rig.press("Hinged");
        rig.press("Motor");
        rig.press("One-way");
        assert!(!rig.shows("Slides") && !rig.shows("Flipper"), "{other}");
        let saved = Scene::parse(&rig.save(), other).unwrap();
        let wall = saved.fixtures[0].wall().unwrap();
        assert!(wall.hinge.unwrap().torque > 0.0 && wall.surface.one_way, "{other}");
        rig.press("Spring");
        assert!(rig.wall().hinge.is_none() && rig.wall().surface.is_spring(), "{other}");
    }
}

#[test]
fn a_drawn_gate_holds_the_ball_and_counts_down_to_letting_it_through() {
    let mut rig = Rig::building("Gate", "");
    rig.drag_between([0.0, 0.0], [2.0, 0.0]);
    rig.keys("Escape");
    assert!(rig.shows("2.0 s"));
    rig.survives(1, |rig| {
        let has_fallen = rig.motions()[0].position.y < -1.0;
        assert!(!has_fallen || rig.ticks() > 120);
        has_fallen
    });
}

#[test]
fn an_open_gate_can_be_picked_and_takes_only_times_that_a_file_can_hold() {
    let mut rig = Rig::building("Gate", "wall = [{ points = [[0, 0], [2, 0]], closes_at = 3 }]");
    assert!(rig.only::<Gate>().is_open());
    rig.keys("2");
    rig.click_on(1.0, 0.0);
    rig.enter("Opens after", "3");
    assert!(rig.shows("at one time") && rig.only::<Gate>().opens_at != Some(3.0));
    rig.enter("Opens after", "1");
    assert!(!rig.only::<Gate>().is_open());
    rig.enter("Repeats every", "2");
    assert!(rig.shows("only after") && rig.only::<Gate>().repeats != Some(2.0));
    rig.enter("Repeats every", "4");
    rig.enter("Closes after", "9");
    assert_eq!(rig.only::<Gate>(), Gate::repeating(1.0, 9.0, 10.0));
}

#[test]
fn a_switch_is_linked_by_a_click_and_keeps_its_gate_when_it_is_renamed() {
    let mut rig = Rig::building("Switch", SHELF);
    rig.drag_between([0.5, 1.0], [1.5, 0.5]);
    assert!(rig.shows("A  ·  0 / 1") && rig.shows("opens nothing yet"));
    rig.click_on(0.3, 0.0);
    assert_eq!(rig.only::<Gate>(), Gate::opened_by("A"));
    rig.click(rig.widget_after("Name", Role::TextInput).center());
    rig.keys("Ctrl+a");
    rig.type_text(" door ");
    rig.keys("Enter");
    assert_eq!((&*rig.only::<Switch>().name, rig.only()), ("door", Gate::opened_by("door")));
    rig.survives(3, |rig| rig.shows("door  ·  1 / 1") && rig.motions()[0].position.y < -1.0);
}

#[test]
fn a_drag_from_a_switch_links_a_wall_and_a_gate_says_when_its_switch_has_gone() {
    let switch = "switch = [{ name = 'A', region = [-2, 0, -1, 1] }]";
    let mut rig = Rig::building("Switch", &format!("{SHELF}{switch}"));
    for is_linked in [true, false, true] {
        rig.drag_between([-1.5, 0.5], [0.3, 0.0]);
        assert_eq!(rig.wall().gate.is_some(), is_linked);
    }
    rig.keys("Delete");
    assert!(rig.shows("no switch"));
    rig.click_on(-1.5, -1.0);
    assert_eq!(rig.only::<Switch>().name, "B");
    Scene::parse(&rig.save(), "saved").unwrap();
}

#[test]
fn a_portal_on_the_floor_works_whichever_way_it_is_drawn() {
    for [first, second] in [[0.5, 1.5], [1.5, 0.5]] {
        let mut rig = Rig::building("Portal", "");
        rig.drag_between([first, -1.98], [second, -1.98]);
        rig.click_on(-2.0, 1.0);
        assert_eq!(rig.only::<Portal>().to, [DVec2::new(-2.5, 1.0), DVec2::new(-1.5, 1.0)]);
        rig.survives(2, |rig| rig.motions()[0].position.x == -2.0);
    }
}

#[test]
fn each_mouth_of_a_portal_and_each_end_can_be_dragged_and_a_mouth_flipped() {
    let text = "portal = [{ from = [[0, -1], [2, -1]], to = [[-2, 1], [0, 1]] }]";
    let mut rig = Rig::building("Portal", text);
    rig.keys("2");
    rig.click_on(0.5, -1.0);
    rig.drag_between([-1.0, 1.0], [-1.5, 0.5]);
    rig.drag_between([2.0, -1.0], [1.0, -1.0]);
    let mut flips = rig.controls().into_iter().filter(|(label, _)| label.ends_with("Flip"));
    rig.click(flips.next_back().unwrap().1.center());
    let [from, to] = [[[0.0, -1.0], [1.0, -1.0]], [[-0.5, 0.5], [-2.5, 0.5]]];
    assert_eq!(rig.only::<Portal>(), Portal::new(from.map(DVec2::from), to.map(DVec2::from)));
    // A mouth of no length could not be saved.
    rig.drag_between([1.0, -1.0], [0.0, -1.0]);
    assert!(rig.only::<Portal>().is_valid() && !rig.shows("too near a wall"));
    rig.drag_between([-1.5, 0.5], [-1.5, 2.0]);
    assert!(rig.shows("too near a wall"));
}

#[test]
fn on_a_phone_the_fields_of_a_hinge_fit_and_the_next_mechanism_can_be_chosen() {
    let mut rig = Rig::building("Hinge", SHELF);
    rig.click_on(1.0, 0.0);
    rig.resize(360.0, 640.0, 1.0);
    rig.press("Tools");
    assert_eq!(rig.field("Moment of inertia").width(), rig.field("Motor").width());
    rig.press("Portal");
    assert!(rig.shows("then tap where bodies should come out"));
}

#[test]
fn an_edit_refuses_what_the_reader_would() {
    let text = "wall = [{ points = [[0, 0], [2, 0]], hinge = { inertia = 1 }, opens_at = 1 }]
        switch = [{ name = 'A', region = [-2, 0, -1, 1] }]";
    let scene = Scene::parse(text, "test").unwrap();
    let [Fixture::Wall(wall), Fixture::Switch(switch)] = &scene.fixtures[..] else { panic!() };
    let faults: [fn(&mut WallDefinition); 9] = [
        |wall| wall.hinge.as_mut().unwrap().inertia = 0.0,
        |wall| wall.hinge.as_mut().unwrap().spring = f64::NAN,
        |wall| wall.hinge.as_mut().unwrap().limits = Some([5.0, 20.0]),
        |wall| wall.motion.as_mut().unwrap().slide = DVec2::X,
        |wall| wall.surface.launch_vy = Some(1.0),
        |wall| wall.gate.as_mut().unwrap().opens_at = None,
        |wall| wall.gate.as_mut().unwrap().closes_at = Some(1.0),
        |wall| wall.gate.as_mut().unwrap().repeats = Some(1.0),
        |wall| wall.gate.as_mut().unwrap().opened_by = Some(" ".into()),
    ];
    let walls = faults.map(|spoil| {
        let mut wall = wall.clone();
        spoil(&mut wall);
        Fixture::Wall(wall)
    });
    let names = [String::new(), "A ".into(), "A".repeat(201)];
    let switches = names.map(|name| Switch { name, ..switch.clone() });
    let switches = switches.into_iter().chain([switch.clone().needing(0)]).map(Fixture::Switch);
    let mut simulation = crate::Simulation::new(&scene).unwrap();
    assert_eq!(Edit::Add(scene.fixtures.clone()).apply(simulation.world_mut()), Ok(()));
    for fixture in walls.into_iter().chain(switches) {
        assert!(
            Edit::Add(vec![fixture.clone()]).apply(simulation.world_mut()).is_err(),
            "{fixture:?}"
        );
    }
}

#[test]
fn a_selected_seesaw_is_carried_by_its_middle() {
    let mut rig =
        Rig::building("Hinge", "wall = [{ points = [[-1, 0], [1, 0]], hinge = { inertia = 1 } }]");
    rig.keys("2");
    rig.click_on(0.5, 0.0);
    rig.drag_between([0.0, 0.0], [1.0, 1.0]);
    assert_eq!([rig.wall().motion.unwrap().pivot, rig.wall().shape.center()], [DVec2::ONE; 2]);
}
