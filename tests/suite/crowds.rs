//! Contact between bodies, against closed-form answers and conservation laws.

use rebond::prelude::*;

use crate::support::*;

#[test]
fn a_head_on_impact_uses_the_masses_and_the_mean_k() {
    let balls =
        ["position = [-1, 0], velocity = [2, 0], restitution = 0.9", "position = [0, 0], mass = 3"];
    let end =
        run(&scene(&format!("{COLLIDING}, restitution = 0.1, law = 'whole'"), &balls, &[]), 1.0);
    at(body(&end, 0).position, -0.575, 0.0);
    at(body(&end, 0).velocity, -0.25, 0.0);
    at(body(&end, 1).position, 0.525, 0.0);
    at(body(&end, 1).velocity, 0.75, 0.0);
}

#[test]
fn a_glancing_impact_turns_both_by_a_right_angle() {
    let balls = [
        "position = [-0.6414213562373094, -0.1414213562373095], velocity = [1, 0]",
        "position = [0.6414213562373094, 0.1414213562373095], velocity = [-1, 0]",
    ];
    let end = run(&scene(COLLIDING, &balls, &[]), 1.0);
    at(body(&end, 0).velocity, 0.0, -1.0);
    at(body(&end, 1).velocity, 0.0, 1.0);
}

#[test]
fn friction_acts_between_bodies() {
    let blocks = [
        "position = [-1, -0.3], velocity = [2, 1], box = [0.4, 0.4]",
        "position = [0, 0], box = [0.4, 0.4]",
    ];
    let end = run(&scene(&format!("{COLLIDING}, friction = 0.1"), &blocks, &[]), 0.5);
    at(body(&end, 0).velocity, 0.0, 0.8);
    at(body(&end, 1).velocity, 2.0, 0.2);
}

#[test]
fn a_ball_meets_a_boxs_corner_as_a_point() {
    let bodies = ["position = [-2, 0.6], velocity = [2, 0]", "position = [0, 0], box = [1, 1]"];
    let end = run(&scene(COLLIDING, &bodies, &[]), 1.0);
    at(body(&end, 0).velocity, 0.5, 0.75f64.sqrt());
    at(body(&end, 1).velocity, 1.5, -(0.75f64.sqrt()));
}

#[test]
fn a_very_slow_lossy_impact_still_bounces() {
    let balls = ["position = [-0.401, 0], velocity = [0.002, 0]", "position = [0, 0]"];
    let end = run(&scene(&format!("{COLLIDING}, restitution = 0.5"), &balls, &[]), 1.0);
    near(body(&end, 1).velocity.x, 0.0015, 1e-15);
}

#[test]
fn bullets_do_not_pass_through_each_other() {
    let balls = [
        "position = [-2, 0], velocity = [90, 0], radius = 0.01",
        "position = [2, 0], velocity = [-90, 0], radius = 0.01",
    ];
    let end = run(&scene(&format!("{COLLIDING}, size = [20, 4]"), &balls, &[]), 0.05);
    at(body(&end, 0).position, -2.52, 0.0);
    at(body(&end, 1).velocity, 90.0, 0.0);
}

#[test]
fn in_the_cradle_only_the_last_ball_leaves() {
    let row = [-0.75, -0.25, 0.25, 0.75].map(|x| format!("position = [{x}, 0], radius = 0.25"));
    let mut balls = vec!["position = [-2.5, 0], velocity = [3, 0], radius = 0.25"];
    balls.extend(row.iter().map(String::as_str));
    let end = run(&scene(COLLIDING, &balls, &[]), 0.75);
    assert_eq!(
        end.bodies().map(|ball| ball.velocity.x).collect::<Vec<_>>(),
        [0.0, 0.0, 0.0, 0.0, 3.0]
    );
}

#[test]
fn the_blocks_count_the_digits_of_pi() {
    let blocks = [
        "position = [-5.1, -1.75], box = [0.5, 0.5]",
        "position = [-2.5, -1.2], velocity = [-0.6, 0], box = [1.6, 1.6], mass = 10000",
    ];
    let end = run(&scene(&format!("{COLLIDING}, size = [12, 4]"), &blocks, &[]), 18.0);
    assert_eq!(body(&end, 0).bounces, 314);
    for (mass, count) in [(1e4, 314), (1e6, 3141), (1e8, 31415)] {
        let heavy = format!("position = [-47, 0], velocity = [-1, 0], mass = {mass}");
        let world = format!("{COLLIDING}, size = [100, 4]");
        let end = run_conserving(&scene(&world, &["position = [-49, 0]", &heavy], &[]), 30.0, 1e-9);
        assert_eq!(body(&end, 0).bounces, count);
    }
}

#[test]
fn a_gas_keeps_its_energy_for_a_minute() {
    for (world, count) in [("gravity = [0, 0]", 1000), (EARTH, 300)] {
        let text = swarm(
            &format!("size = [10, 10], {world}"),
            &format!("count = {count}, radius = 0.05, speed = 2"),
        );
        let end = run_conserving(&text, 60.0, 1e-9);
        assert!(closest(&end) > 0.1 - 1e-9 && end.bodies().all(|ball| ball.bounces > 0));
        assert!(end.bodies().all(|ball| ball.position.abs().max_element() <= 4.950001));
    }
}

#[test]
fn a_fast_gas_of_mixed_shapes_and_sizes_is_exact_too() {
    let text = format!(
        "world = {{ {COLLIDING}, {EARTH} }}
        ball = [{{ position = [0, 0], radius = 1, mass = 50 }}]
        swarm = [{{ count = 100, box = [0.2, 0.1], speed = 30 }}, {{ count = 300, radius = 0.02, speed = 30 }}]"
    );
    let end = run_conserving(&text, 2.0, 1e-9);
    assert!(end.bodies().all(|body| body.bounces > 20));
    assert!(closest(&end) > 0.04 - 1e-9);
}

#[test]
fn a_pile_settles_lies_still_and_wakes() {
    let world = format!("size = [6, 6], {EARTH}, restitution = 0.5, friction = 0.2");
    let mut pile = run(&swarm(&world, "count = 2000, radius = 0.05, speed = 1"), 20.0);
    assert!(
        fastest(&pile) == 0.0 && closest(&pile) > 0.097,
        "{} {}",
        fastest(&pile),
        closest(&pile)
    );
    assert!(pile.bodies().all(|ball| ball.position.abs().max_element() <= 2.950001));
    let still = pile.state_hash();
    assert_eq!(pile.tick().count(), 0);
    assert_eq!(pile.state_hash(), still);

    let hammer = (
        Hitbox::Circle { radius: 0.3 },
        Mass(50.0),
        Position(DVec2::Y * 1.5),
        Velocity(DVec2::Y * -10.0),
    );
    pile.world_mut().spawn(hammer);
    // The hammer lands after a tenth of a second.
    advance(&mut pile, 0.15);
    assert!(pile.bodies().filter(|ball| ball.velocity.length() > 0.5).count() > 20);
}

#[test]
fn raising_k_wakes_a_pile() {
    let mut pile = run(
        &swarm(
            &format!("{EARTH}, restitution = 0.2, friction = 0.3"),
            "count = 150, radius = 0.15",
        ),
        10.0,
    );
    assert_eq!(fastest(&pile), 0.0);
    pile.world_mut().resource_mut::<WorldSettings>().restitution = 1.5;
    advance(&mut pile, 3.0);
    assert!(pile.bodies().filter(|ball| ball.velocity.length() > 1.0).count() > 75);
}

#[test]
fn a_stack_slides_over_a_joint_in_the_floor_unhindered() {
    let stack = [
        "position = [-2, -0.8], velocity = [1, 0], box = [0.4, 0.4]",
        "position = [-2, -0.4], velocity = [1, 0]",
    ];
    let world = format!("{COLLIDING}, {EARTH}, restitution = 0.3");
    let end = run(&scene(&world, &stack, &["points = [[-3, -1], [-1, -1], [3, -1]]"]), 3.0);
    end.bodies().for_each(|slider| near(slider.position.x, 1.0, 1e-6));
}

#[test]
fn balls_on_one_spot_are_moved_apart_with_no_speed() {
    let end = run(&scene(COLLIDING, &["position = [0, 0]"; 5], &[]), 2.0);
    assert!(closest(&end) > 0.3999 && fastest(&end) == 0.0);
}

#[test]
fn a_program_may_spawn_a_heap_on_one_spot() {
    let mut simulation = start(&scene(COLLIDING, &[], &[]));
    simulation.world_mut().spawn_batch([Hitbox::Circle { radius: 0.05 }; 200]);
    advance(&mut simulation, 2.0);
    assert!(closest(&simulation) > 0.099 && fastest(&simulation) == 0.0);
}

#[test]
fn each_body_gets_its_own_message() {
    let mut simulation = start(&scene(
        COLLIDING,
        &["position = [-0.41, 0], velocity = [1, 0]", "position = [0, 0]"],
        &[],
    ));
    let bounces: Vec<Bounce> = simulation.tick().copied().collect();
    let [a, b] = bounces[..] else { panic!("{bounces:?}") };
    assert_eq!((a.other, b.other), (Obstacle::Body(b.body), Obstacle::Body(a.body)));
    assert_eq!((a.point, a.normal, a.velocity_after), (b.point, -b.normal, b.velocity_before));
    at(a.point, -0.2, 0.0);
}

const TWO_STACKED: [&str; 2] = ["position = [0, -1.8]", "position = [0, -1.4]"];

#[test]
fn a_light_body_bears_a_far_heavier_one() {
    for (mass, height) in [(200, -1.0), (10_000, -1.0), (10_000, -1.4), (1_000_000, -1.4)] {
        let heavy = format!("position = [0, {height}], box = [0.4, 0.4], mass = {mass}");
        let world = format!("{COLLIDING}, {EARTH}, restitution = 0.5");
        let mut stack =
            start(&scene(&world, &["position = [0, -1.8], box = [0.4, 0.4]", &heavy], &[]));
        for _ in 0..120 {
            stack.run(1);
            assert!(body(&stack, 1).position.y > -1.4 - 0.012, "{mass} kg: {:?}", body(&stack, 1));
        }
        near(body(&stack, 1).position.y, -1.4, 0.002);
    }
}

#[test]
fn an_elastic_stack_that_is_struck_adds_no_energy() {
    let balls = [TWO_STACKED[0], TWO_STACKED[1], "position = [0, 1]"];
    let mut stack = run(&scene(&format!("{COLLIDING}, {EARTH}"), &balls, &[]), 0.5);
    let settled = energy(&stack);
    for _ in 0..30 {
        advance(&mut stack, 1.0);
        let ratio = energy(&stack) / settled;
        assert!((0.999..1.0 + 1e-9).contains(&ratio), "{ratio}");
    }
}

#[test]
fn an_impact_goes_down_a_resting_stack_and_comes_back() {
    let balls = [TWO_STACKED[0], TWO_STACKED[1], "position = [0, 1]"];
    let end = run(&scene(&format!("{COLLIDING}, {EARTH}, restitution = 0.9"), &balls, &[]), 0.65);
    assert!(body(&end, 2).velocity.y > 4.0, "{:?}", body(&end, 2));
}

#[test]
fn a_ricochet_does_not_pass_through_a_resting_stack() {
    let bodies = [
        "position = [2, -1.8], box = [0.4, 0.4]",
        "position = [2, -1.4], box = [0.4, 0.4]",
        "position = [2.6, -1.4], velocity = [90, 0], radius = 0.1, mass = 100, restitution = 1",
    ];
    let mut simulation =
        start(&scene(&format!("{COLLIDING}, {EARTH}, restitution = 0.5"), &bodies, &[]));
    for _ in 0..2 {
        simulation.run(1);
        assert!(body(&simulation, 2).position.x - body(&simulation, 1).position.x > 0.29);
    }
}

#[test]
fn a_body_that_fits_between_two_walls_can_be_struck() {
    let bodies = [
        "position = [0, 0], velocity = [0, 50], box = [0.4, 4]",
        "position = [-1, 0], velocity = [2, 0]",
    ];
    at(body(&run(&scene(COLLIDING, &bodies, &[]), 0.5), 1).velocity, 0.0, 0.0);
}

#[test]
fn a_stack_rests_on_a_finely_cut_floor() {
    let points: String =
        (0..=10_000).map(|step| format!("[{}, -1],", f64::from(step) / 5000.0 - 1.0)).collect();
    let boxes = ["position = [0, -0.5], box = [1, 1]", "position = [0, 0.5], box = [1, 1]"];
    let world = format!("{COLLIDING}, {EARTH}, restitution = 0.5");
    let end = run(&scene(&world, &boxes, &[&format!("points = [{points}]")]), 0.5);
    near(body(&end, 1).position.y, 0.5, 0.002);
}

#[test]
fn a_thousand_balls_on_one_spot_all_find_room() {
    assert!(
        closest(&start(&scene(COLLIDING, &["position = [0, 0], radius = 0.04"; 1000], &[])))
            > 0.0799
    );
}
