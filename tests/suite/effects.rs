//! What a hit does, one-way walls, and the walls that a player moves.

use rand::{RngExt, SeedableRng};
use rebond::{
    Scene,
    physics::{Arrow, Input, Score},
    prelude::*,
};

use crate::support::*;

const SHOT: &str = "position = [-1, 0], velocity = [1.5, 0], radius = 0.1";
const UPRIGHT: &str = "points = [[0, -1], [0, 1]]";
const FLOOR: &str = "points = [[-1, 0], [1, 0]], one_way = true";
const DEAD: &str = "gravity = [0, -9.81], restitution = 0";

fn score(simulation: &Simulation) -> u64 {
    simulation.world().resource::<Score>().0
}

fn radius(body: BodyState) -> f64 {
    body.hitbox.half_size().x
}

#[test]
fn the_last_hit_still_bounces_and_then_the_way_is_clear() {
    let end =
        run(&scene("size = [4, 4]", &[SHOT], &[&format!("{UPRIGHT}, hits = 2, score = 10")]), 6.6);
    assert_eq!((body(&end, 0).bounces, score(&end)), (4, 20));
    near(body(&end, 0).position.x, 1.7, 1e-9);
}

#[test]
fn of_two_hits_in_a_tick_only_the_first_counts_once_the_wall_is_broken() {
    let later = "position = [-1.001, 0.5], velocity = [1.5, 0], radius = 0.1";
    let wall = format!("{UPRIGHT}, hits = 1, score = 7, grow = 2");
    let end = run(&scene("", &[later, &SHOT.replace("-1,", "-1.0005,")], &[&wall]), 1.0);
    assert_eq!((score(&end), end.bodies().map(radius).collect()), (7, vec![0.1, 0.2]));
}

#[test]
fn lying_on_a_wall_is_no_hit_and_a_pile_falls_when_its_brick_breaks() {
    let floor = "points = [[-1, 0], [1, 0]], hits = 1, score = 1";
    let balls = ["position = [0, 0.2]", "position = [0, 0.6]", "position = [0.6, -1.8]"];
    let mut simulation = run(&scene(&format!("{DEAD}, {COLLIDING}"), &balls, &[floor]), 3.0);
    assert_eq!((score(&simulation), body(&simulation, 0).position.y), (0, 0.2));
    let thrown = body(&simulation, 2).entity;
    simulation.world_mut().get_mut::<Velocity>(thrown).unwrap().y = 8.0;
    advance(&mut simulation, 3.0);
    assert!(score(&simulation) == 1 && body(&simulation, 1).position.y < -1.0);
}

#[test]
fn a_growing_ball_fills_its_ring_and_never_leaves_it() {
    let ball = "position = [0.3, 0], velocity = [2, 1], radius = 0.1";
    let mut simulation =
        start(&scene(EARTH, &[ball], &["center = [0, 0], radius = 1.5, grow = 1.1"]));
    for _ in 0..3600 {
        simulation.run(1);
        let ball = body(&simulation, 0);
        assert!(ball.position.length() + radius(ball) <= 1.5 + 1e-9 && ball.mass == 1.0);
    }
    assert!(radius(body(&simulation, 0)) > 1.49);
}

#[test]
fn a_shrinking_ball_stops_at_the_least_radius() {
    let ball = "position = [0, 0], velocity = [9, 0]";
    let end = run(&scene("", &[ball], &["center = [0, 0], radius = 1, grow = 0.1"]), 3.0);
    assert_eq!(radius(body(&end, 0)), 0.001);
    near(body(&end, 0).velocity.length(), 9.0, 1e-12);
}

#[test]
fn a_split_fans_out_at_one_speed_in_the_new_colour_and_keeps_to_the_limit() {
    let wall = format!("{UPRIGHT}, split = 3, paint = '#123456'");
    for (world, count) in [("", 3), (COLLIDING, 3), ("body_limit = 2", 2)] {
        let end = run(&scene(world, &[SHOT], &[&wall]), 1.0);
        let mut headings: Vec<_> = end.bodies().map(|it| (it.velocity.y * 1e6) as i64).collect();
        headings.dedup();
        assert_eq!((end.bodies().count(), headings.len()), (count, count), "{world}");
        end.bodies().for_each(|body| near(body.velocity.length(), 1.5, 1e-12));
        assert!(world != COLLIDING || closest(&end) >= 0.2);
        assert_eq!(end.capture().to_toml().unwrap().matches("color = \"#123456\"").count(), count);
    }
}

#[test]
fn a_one_way_floor_lets_a_body_up_and_then_bears_it_unless_it_is_only_partway() {
    for shape in ["radius = 0.1", "box = [0.2, 0.2]"] {
        // The ball's centre gets to 0.83 m, or to 0.08 m.
        for (speed, rest) in [(6.0, 0.1), (4.6, -1.9)] {
            let ball = format!("position = [0, -1], velocity = [0, {speed}], {shape}");
            let end = run(&scene(DEAD, &[&ball], &[FLOOR]), 4.0);
            near(body(&end, 0).position.y, rest, 1e-9);
        }
    }
}

#[test]
fn a_body_within_a_one_way_wall_passes_its_joints_and_a_circle_only_lets_out() {
    let joined = "points = [[-2, 0], [0, 0], [2, 0]], one_way = true";
    let end = run(&scene("", &["position = [-1, 0.05], velocity = [1, 0]"], &[joined]), 2.0);
    assert_eq!(body(&end, 0).bounces, 0);
    let ring = "center = [0, 0], radius = 1, one_way = true";
    let end = run(&scene("", &["position = [0, 0], velocity = [2, 0]"], &[ring]), 2.7);
    assert_eq!(body(&end, 0).bounces, 2);
    near(body(&end, 0).position.x, 2.2, 1e-9);
}

#[test]
fn a_one_way_floor_bears_a_pile() {
    let world = format!("{EARTH}, restitution = 0.2, size = [2, 6]");
    let text = swarm(&world, "count = 150, radius = 0.06, region = [-1, 0.1, 1, 3]");
    let end = run(&format!("{text}wall = [{{ {FLOOR} }}]"), 6.0);
    assert_eq!(end.bodies().filter(|ball| ball.position.y > 0.059).count(), 150);
}

#[test]
fn a_flipper_strikes_with_its_true_speed_stops_at_its_angle_and_falls_back() {
    let flipper =
        "points = [[0, 0], [2, 0]], pivot = [0, 0], key = 'left', flip = 45, flip_speed = 180";
    let mut simulation = start(&scene("size = [20, 20]", &["position = [1, 0.21]"], &[flipper]));
    let turned_after = |simulation: &mut Simulation, is_held| {
        simulation.world_mut().resource_mut::<Input>().hold(Arrow::Left, is_held);
        advance(simulation, 0.5);
        let world = simulation.world_mut();
        let turned = world.query::<&WallMotion>().single(world).unwrap().turned;
        (turned + 180.0) % 360.0 - 180.0
    };
    near(turned_after(&mut simulation, true), 45.0, 1e-9);
    let arm = (1.0f64 + 0.21 * 0.21 - 0.2 * 0.2).sqrt();
    near(body(&simulation, 0).velocity.length(), 2.0 * std::f64::consts::PI * arm, 1e-6);
    near(turned_after(&mut simulation, false), 0.0, 1e-9);
}

#[test]
fn a_paddle_keeps_to_its_axis_and_to_the_arena() {
    let mut simulation = start(&scene("", &[], &["points = [[-1, -1], [1, -1]], follow = 'x'"]));
    simulation.world_mut().resource_mut::<Input>().pointer = Some(DVec2::new(50.0, 1.0));
    advance(&mut simulation, 1.0);
    let mut walls = simulation.world_mut().query::<&Wall>();
    let WallShape::Polyline { points, .. } = &walls.single(simulation.world()).unwrap().shape
    else {
        unreachable!()
    };
    near(points[0].distance(DVec2::new(1.0, -1.0)), 0.0, 1e-12);
    near(points[1].distance(DVec2::new(3.0, -1.0)), 0.0, 1e-12);
}

#[test]
fn games_and_effects_resume_from_a_saved_file_bit_for_bit() {
    let in_ring = |ball: &str, effect: &str| {
        let arcs = [0, 1, 2, 3, 4, 5].map(|it| {
            let arc = format!("arc = [{}, {}], paint = '#ff{it}04b'", 60 * it, 60 * it + 60);
            format!("center = [0, 0], radius = 3.7, {arc}, {effect}")
        });
        let world = format!("{EARTH}, size = [9, 8], body_limit = 5000");
        let ball = format!("position = [-1.4, 2.2], {ball}");
        scene(&world, &[&ball], &arcs.each_ref().map(String::as_str))
    };
    let games = ["pinball", "breakout"].map(|name| (name, Scene::load(name, &[])));
    let rings = [
        ("growing", in_ring("velocity = [8, 3], radius = 0.25", "grow = 1.09")),
        ("splitting", in_ring("velocity = [3, 0], radius = 0.05", "split = 2")),
    ];
    let rings = rings.map(|(name, text)| (name, Scene::parse(&text, name)));
    for (seed, (name, scene)) in (0..).zip(games.into_iter().chain(rings)) {
        let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut first = Simulation::new(&scene.unwrap()).unwrap();
        for _ in 0..24 {
            let mut second = start(&first.capture().to_toml().unwrap());
            let mut input = Input::default();
            input.pointer = first.bodies().next().map(|ball| ball.position);
            input.hold([Arrow::Left, Arrow::Right][random.random_range(0..2)], true);
            for simulation in [&mut first, &mut second] {
                simulation.world_mut().insert_resource(input);
                advance(simulation, 0.4);
            }
            assert_eq!(
                (first.state_hash(), score(&first)),
                (second.state_hash(), score(&second)),
                "{name}"
            );
        }
    }
}

#[test]
fn a_wall_that_a_program_moves_or_despawns_acts_where_it_now_is() {
    let mut simulation = start(&scene("", &[SHOT], &[]));
    let line = |x: f64| Wall::line(DVec2::new(x, -1.0), DVec2::new(x, 1.0));
    let [moved, gone] = [-0.5, 0.0].map(|x| simulation.world_mut().spawn(line(x)).id());
    simulation.run(1);
    simulation.world_mut().entity_mut(moved).insert(line(1.0));
    simulation.world_mut().despawn(gone);
    let bounce =
        std::iter::repeat_with(|| simulation.tick().next().copied()).flatten().next().unwrap();
    assert_eq!((bounce.other, bounce.point.x), (Obstacle::Wall(moved), 1.0));
}

#[test]
fn a_board_that_splits_and_grows_fills_up_and_comes_to_rest() {
    let (ring, funnel) = (
        "center = [0, 0], radius = 1.9",
        "points = [[-2, 1.5], [2, 1.5], [0, -1.9]], closed = true",
    );
    for (hitbox, board, size) in [
        ("radius = 0.2", ring, 1.88),
        ("box = [0.3, 0.3]", ring, 1.33),
        ("radius = 0.2", funnel, 1.13),
    ] {
        let ball = format!("position = [0.3, 0], velocity = [5, 3], {hitbox}");
        let board = format!("{board}, split = 2, grow = 1.1");
        let mut simulation =
            start(&scene(&format!("{EARTH}, body_limit = 200"), &[&ball], &[&board]));
        Ledger::open(simulation.world_mut());
        let busiest = (0..1800).map(|_| simulation.tick().count()).max().unwrap();
        assert!(busiest < 2 * 200, "{busiest}");
        assert_eq!((simulation.bodies().count(), fastest(&simulation)), (200, 0.0));
        assert!(simulation.bodies().all(|ball| ball.hitbox.half_size().x > size));
        let world = simulation.world();
        near(world.resource::<Ledger>().error(&Totals::of(world)), 0.0, 1e-6);
    }
}

#[test]
fn a_ball_that_has_filled_a_corridor_goes_on_along_it() {
    let corridor =
        "points = [[-2.9, -0.3], [2.9, -0.3], [2.9, 0.3], [-2.9, 0.3]], closed = true, grow = 1.2";
    let end = run(&scene("", &["position = [0, 0], velocity = [2, 3]"], &[corridor]), 10.0);
    at(body(&end, 0).velocity.abs(), 2.0, 0.0);
    near(body(&end, 0).hitbox.half_size().x, 0.3, 0.002);
}

#[test]
fn a_ball_that_grows_in_a_corner_or_on_a_floor_keeps_its_speed() {
    let wall = "points = [[-1, 1], [-2, 0], [-1, -1]], grow = 1.2";
    for (ball, wall) in [
        ("velocity = [0, -2]", "points = [[-3, -1], [3, -1]], grow = 1.2"),
        ("velocity = [-2, 0.1]", wall),
    ] {
        let end = run(&scene("", &[&format!("position = [0, 0], {ball}")], &[wall]), 5.0);
        assert!(body(&end, 0).hitbox.half_size().x > 0.23 && fastest(&end) >= 2.0);
    }
}

#[test]
fn a_body_that_only_its_neighbours_keep_from_growing_keeps_its_speed() {
    let text = swarm("", "count = 40, radius = 0.1, speed = 3")
        + "wall = [{ center = [0, 0], radius = 0.5, grow = 1.5 }]";
    let end = run_conserving(&text, 5.0, 1e-9);
    assert!(end.bodies().any(|ball| ball.hitbox.half_size().x > 0.3));
}
