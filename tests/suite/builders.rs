//! What a program builds acts as the same thing in a scene file does.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use rebond::{
    Scene,
    physics::{Control, Effects, Score},
    prelude::*,
    scene::Emitter,
};

use crate::support::*;

const BALL: &str = "position = [0, 1], velocity = [0.3, -4.1]";
const FLOOR: &str = "points = [[-2, 0], [2, 0]]";

/// Sums up the state after two seconds.
fn outcome(mut simulation: Simulation) -> (u64, u64, usize) {
    simulation.run(120);
    let painted = simulation.capture().to_toml().unwrap().matches("#010203").count();
    (simulation.state_hash(), simulation.world().resource::<Score>().0, painted)
}

fn built(world: &str, thing: impl Bundle) -> Simulation {
    let mut simulation = start(&scene(world, &[BALL], &[]));
    simulation.world_mut().spawn(thing);
    simulation
}

#[test]
fn each_builder_of_a_wall_does_what_its_key_does() {
    let floor = || Wall::line(DVec2::new(-2.0, 0.0), DVec2::new(2.0, 0.0));
    let (effects, world) = (Effects::default(), "friction = 0.5");
    for (wall, key) in [
        (floor().with_belt(2.0), "belt = 2"),
        (floor().with_friction(0.01), "friction = 0.01"),
        (floor().with_control(Control::Piston { target: 3.0, speed: 1.0 }), "piston = 3"),
        (floor().with_effects(effects.breaking_after(1)), "hits = 1"),
        (floor().with_effects(effects.scoring(7)), "score = 7"),
        (floor().with_effects(effects.growing_by(1.5)), "grow = 1.5"),
        (floor().with_effects(effects.splitting_into(3)), "split = 3"),
        (floor().with_effects(effects.painting([1, 2, 3])), "paint = '#010203'"),
    ] {
        let written = outcome(start(&scene(world, &[BALL], &[&format!("{FLOOR}, {key}")])));
        assert_eq!(outcome(built(world, wall)), written, "{key}");
        assert_ne!(outcome(built(world, floor())), written, "{key}");
    }
}

#[test]
fn each_builder_of_an_emitter_does_what_its_key_does() {
    let plain = Emitter::new(DVec2::NEG_X, 5.0).aimed(80.0, 6.0);
    for (emitter, key) in [
        (plain.with_spread(40.0), "spread = 40"),
        (plain.with_limit(3), "limit = 3"),
        (plain.with_restitution(0.5), "restitution = 0.5"),
        (plain.with_friction(0.5), "friction = 0.5"),
        (plain.with_drag(2.0), "drag = 2"),
        (plain.with_gravity_scale(-1.0), "gravity_scale = -1"),
        (plain.of(Hitbox::Box { size: DVec2::splat(0.1) }, 9.0), "box = [0.1, 0.1], mass = 9"),
        (plain.with_layers(CollisionLayers::NONE), "layers = [], collides_with = []"),
    ] {
        let keys = format!("position = [-1, 0], rate = 5, heading = 80, speed = 6, {key}");
        let world = "ball_collisions = true, gravity = [0, -1]";
        let written =
            outcome(start(&format!("{}emitter = [{{ {keys} }}]", scene(world, &[BALL], &[]))));
        assert_eq!(outcome(built(world, emitter)), written, "{key}");
        assert_ne!(outcome(built(world, plain)), written, "{key}");
    }
}

#[test]
fn a_predicted_path_takes_what_a_body_has_of_its_own() {
    type Predict = for<'a> fn(&'a Predictor, Hitbox) -> PredictedPath<'a>;
    const START: DVec2 = DVec2::Y;
    const VELOCITY: DVec2 = DVec2::new(0.3, -4.1);
    let cases: [(Predict, &str); 7] = [
        (|it, ball| it.path(START, VELOCITY, ball).with_friction(0.0), "friction = 0"),
        (|it, ball| it.path(START, VELOCITY, ball).with_drag(1.5), "drag = 1.5"),
        (|it, ball| it.path(START, VELOCITY, ball).with_gravity_scale(3.0), "gravity_scale = 3"),
        (|it, ball| it.path(START, VELOCITY, ball).with_restitution(0.5), "restitution = 0.5"),
        (
            |it, ball| {
                it.path(START, VELOCITY, ball).with_spin(Spin::new(900.0), Some(Inertia::DISC))
            },
            "spin = 900, inertia = 'disc'",
        ),
        (
            |it, ball| it.path(START, VELOCITY, ball).with_rope(Rope::string(START, 0.5)),
            "string = { anchor = [0, 1], length = 0.5 }",
        ),
        (
            |it, ball| it.path_on_layers(START, VELOCITY, ball, CollisionLayers::NONE),
            "layers = [], collides_with = []",
        ),
    ];
    let world = "friction = 0.5, gravity = [0, -1]";
    for (predict, keys) in cases {
        let mut plain = start(&scene(world, &[BALL], &[FLOOR]));
        let end = move |predictor: Predictor| {
            predict(&predictor, Hitbox::default()).find(|it| it.time > 0.999).unwrap().position
        };
        let predicted = plain.world_mut().run_system_once(end).unwrap();
        let actual = run(&scene(world, &[&format!("{BALL}, {keys}")], &[FLOOR]), 1.0);
        plain.run(60);
        assert_eq!(predicted, body(&actual, 0).position, "{keys}");
        assert_ne!(predicted, body(&plain, 0).position, "{keys}");
    }
}

#[test]
fn threads_that_include_the_caller_give_the_same_bits() {
    let text = swarm("size = [20, 20]", "count = 5000, radius = 0.04, speed = 3");
    let scene = Scene::parse(&text, "gas").unwrap();
    // The caller stays in the pool for good, so it must be a thread that no other test uses.
    let shared = std::thread::spawn(move || {
        let mut gas = Simulation::with_threads(&scene, Threads::new(2).including_caller()).unwrap();
        gas.run(6);
        (gas.state_hash(), rayon::current_thread_index())
    });
    assert_eq!(shared.join().unwrap(), (run(&text, 0.1).state_hash(), Some(0)));
}
