//! Making the arena taller, and moving around in a tall one.

use super::*;
use crate::app::view::camera::Viewpoint;

const TALL: &str = "world.size = [6, 24]";

#[test]
fn dragging_the_floor_down_scrolls_and_leaves_what_is_built_under_the_ceiling() {
    let mut rig = Rig::open(
        "world.gravity = [0, -1]\nball = [{ position = [1, 1] }]\nwall = [{ center = [-1, 1.5], radius = 0.1 }]",
    );
    rig.keys("Space 2");
    let (grip, metre) = (rig.place(0.0, -2.0), rig.place(1.0, 0.0).x);
    rig.move_mouse(grip);
    rig.frames(1);
    rig.mouse_down(MouseButton::Left);
    rig.move_mouse(grip.with_y(715.0));
    rig.wait_until(|rig| rig.settings().size.y > 12.0);
    rig.mouse_up(MouseButton::Left);
    rig.settle();
    assert_eq!(rig.place(1.0, 0.0).x, metre);
    rig.keys("r");
    let scene = Scene::parse(&rig.save(), "saved").unwrap();
    let ceiling = 0.5 * scene.world.size.y;
    near(scene.fixtures[0].wall().unwrap().shape.center().y, ceiling - 0.5, 1e-6);
    near(scene.balls[0].motion.position.y, ceiling - 1.0, 1e-6);
    rig.keys("Ctrl+z Ctrl+z r");
    assert_eq!((rig.settings().size.y, rig.motions()[0].position.y), (4.0, 1.0));
}

#[test]
fn the_floor_stops_at_what_is_built() {
    let mut rig = Rig::open("wall = [{ center = [-1, -0.4], radius = 0.1 }]");
    rig.keys("2");
    rig.drag(rig.place(0.0, -2.0), rig.place(0.0, 1.5));
    near(rig.settings().size.y, 2.5, 1e-9);
}

#[test]
fn a_tall_arena_opens_at_its_top_and_the_wheel_the_keys_and_the_bar_scroll_it() {
    let mut rig = Rig::open(TALL);
    let world = rig.get::<Viewpoint>().viewport;
    let is_in_sight = |rig: &Rig, y: f64| world.contains(rig.place(2.9, y));
    let width = |rig: &Rig| rig.place(3.0, 0.0).x - rig.place(-3.0, 0.0).x;
    let fitted = width(&rig);
    assert!(is_in_sight(&rig, 12.0) && fitted > 0.9 * world.width());
    rig.move_mouse(world.center());
    rig.scroll(-1.0);
    assert!(!is_in_sight(&rig, 12.0) && is_in_sight(&rig, 8.0) && width(&rig) == fitted);
    rig.keys("PageDown");
    assert!(!is_in_sight(&rig, 9.0) && is_in_sight(&rig, 5.0));
    rig.click(world.max - Vec2::splat(6.0));
    assert!(is_in_sight(&rig, -12.0) && rig.body_count() == 0);
    rig.keys("f");
    assert!(is_in_sight(&rig, 12.0) && is_in_sight(&rig, -12.0));
    rig.keys("f");
    assert_eq!(width(&rig), fitted);
}

#[test]
fn a_floor_that_is_raised_to_a_bob_leaves_a_scene_that_opens() {
    let mut rig = Rig::open("ball = [{ position = [1, -1], rod = { anchor = [1, 1] } }]");
    rig.keys("Space 2");
    rig.drag(rig.place(0.0, -2.0), rig.place(0.0, -0.5));
    let scene = Scene::parse(&rig.save(), "saved").unwrap();
    let bob = &scene.balls[0];
    near(bob.motion.position.distance(bob.rope.as_ref().unwrap().anchor), 2.0, 1e-6);
}

#[test]
fn the_view_follows_a_falling_body_until_the_user_scrolls() {
    let mut rig =
        Rig::open(&format!("{TALL}\nball = [{{ position = [0, 11], velocity = [0, -3] }}]"));
    let world = rig.get::<Viewpoint>().viewport;
    let is_in_sight = |rig: &Rig| world.contains(rig.place(0.0, rig.motions()[0].position.y));
    rig.wait_until(|rig| rig.motions()[0].position.y < 2.0);
    assert!(is_in_sight(&rig));
    rig.move_mouse(world.center());
    rig.scroll(1.0);
    rig.wait_until(|rig| rig.motions()[0].position.y < -6.0);
    assert!(!is_in_sight(&rig));
}
