//! Flight and bounces, against closed-form answers.

use rebond::prelude::*;

use crate::support::*;

const DIAGONAL: &str = "points = [[-1.5, 1.5], [1.5, -1.5]]";

#[test]
fn four_walls_make_triangle_waves_at_any_tick_rate() {
    for rate in [30, 60, 144] {
        let ball = "position = [0, 0], velocity = [2.5, 1.5]";
        let end = run(&scene(&format!("tick_rate = {rate}"), &[ball], &[]), 60.0);
        at(body(&end, 0).position, 1.2, 0.0);
        at(body(&end, 0).velocity, -2.5, -1.5);
    }
}

#[test]
fn an_elastic_drop_keeps_its_energy_and_rhythm_for_ten_minutes() {
    let end = run_conserving(&scene(EARTH, &["position = [0, 1.2]"], &[]), 600.0, 1e-9);
    near(body(&end, 0).position.y, -0.7070085183, 1e-5);
    near(body(&end, 0).velocity.y, 6.116821652, 1e-5);
    assert_eq!(body(&end, 0).bounces, 384);
}

#[test]
fn a_lossy_drop_is_the_same_at_any_tick_rate() {
    for rate in [30, 60, 240] {
        let world = format!("{EARTH}, restitution = 0.8, tick_rate = {rate}");
        let end = run(&scene(&world, &["position = [0, 0.2]"], &[]), 2.0);
        at(body(&end, 0).position, 0.0, -1.004088293);
        at(body(&end, 0).velocity, 0.0, 0.6759558533);
        assert_eq!(body(&end, 0).bounces, 2);
    }
}

#[test]
fn the_two_laws_differ_along_the_wall() {
    for (law, x, vx) in [("normal", 1.0, 1.0), ("whole", 0.75, 0.5)] {
        let world = format!("restitution = 0.5, law = '{law}'");
        let end = run(&scene(&world, &["position = [0, -1.3], velocity = [1, -1]"], &[]), 1.0);
        at(body(&end, 0).position, x, -1.55);
        at(body(&end, 0).velocity, vx, 0.5);
    }
}

#[test]
fn the_whole_law_acts_once_in_a_corner_with_or_without_friction() {
    for friction in [0.0, 1e-9] {
        let world = format!("restitution = 0.5, law = 'whole', friction = {friction}");
        let end = run(&scene(&world, &["position = [-2.3, -1.3], velocity = [-1, -1]"], &[]), 1.0);
        at(body(&end, 0).velocity, 0.5, 0.5);
    }
}

#[test]
fn the_whole_law_acts_on_a_body_that_another_strikes_at_the_same_instant() {
    let balls =
        ["position = [0, -1.3], velocity = [1, -1]", "position = [0, -0.4], velocity = [1, -2]"];
    let end =
        run(&scene(&format!("{COLLIDING}, restitution = 0.5, law = 'whole'"), &balls, &[]), 1.0);
    at(body(&end, 0).velocity, 0.5, 0.5);
    at(body(&end, 1).velocity, 1.0, 1.0);
}

#[test]
fn k_is_the_walls_then_the_bodys_then_the_worlds() {
    let balls = [
        "position = [-2, -0.3], velocity = [0, -1], restitution = 0.25",
        "position = [0, -1.3], velocity = [0, -1], restitution = 0.25",
        "position = [2, -1.3], velocity = [0, -1]",
    ];
    let wall = "points = [[-2.5, -1], [-1.5, -1]], restitution = 1.5";
    let end = run(&scene("restitution = 0.5", &balls, &[wall]), 1.0);
    for (id, speed) in [1.5, 0.25, 0.5].into_iter().enumerate() {
        at(body(&end, id).velocity, 0.0, speed);
    }
}

#[test]
fn friction_takes_its_share_of_the_normal_impulse_and_never_reverses() {
    for (friction, vx) in [(0.2, 1.7), (5.0, 0.0)] {
        let world = format!("restitution = 0.5, friction = {friction}");
        let end = run(&scene(&world, &["position = [-2, -1.3], velocity = [2, -1]"], &[]), 1.0);
        at(body(&end, 0).velocity, vx, 0.5);
    }
}

#[test]
fn a_spring_acts_only_on_the_side_that_it_throws_toward() {
    let balls =
        ["position = [0, 0.7], velocity = [0.5, -1]", "position = [0, -0.7], velocity = [0, 1]"];
    let end = run(&scene("", &balls, &["points = [[-1, 0], [1, 0]], launch_vy = 2"]), 1.0);
    at(body(&end, 0).position, 0.5, 1.2);
    at(body(&end, 0).velocity, 0.5, 2.0);
    at(body(&end, 1).velocity, 0.0, -1.0);
}

#[test]
fn headings_follow_scratch() {
    let balls = [
        "position = [2.5, -1], heading = 30, speed = 2",
        "position = [0, 1], heading = 30, speed = 2",
    ];
    let end = run(&scene("", &balls, &[]), 1.0);
    at(body(&end, 0).velocity, -1.0, 3f64.sqrt());
    at(body(&end, 1).velocity, 1.0, -(3f64.sqrt()));
    near(Velocity(body(&end, 1).velocity).heading(), 150.0, 1e-9);
}

#[test]
fn a_slanted_wall_mirrors_the_velocity() {
    let end = run(&scene("", &["position = [1, 1], velocity = [-5, -3]"], &[DIAGONAL]), 0.4);
    at(body(&end, 0).position, 0.4828427125, 1.282842712);
    at(body(&end, 0).velocity, 3.0, 5.0);
}

#[test]
fn a_peg_and_a_walls_end_are_round() {
    let peg = scene(
        "",
        &["position = [-2, 0.35], velocity = [2, 0]"],
        &["center = [0, 0], radius = 0.5"],
    );
    at(body(&run(&peg, 1.0), 0).velocity, -1.0, 3f64.sqrt());
    let tip =
        scene("", &["position = [0.1, 1], velocity = [0, -2]"], &["points = [[0, 0], [0, -1]]"]);
    at(body(&run(&tip, 1.0), 0).velocity, 3f64.sqrt(), 1.0);
}

#[test]
fn a_ring_keeps_the_ball_and_its_energy() {
    let ball = "position = [0.4, 0.6], velocity = [1, 0], radius = 0.1";
    let end =
        run_conserving(&scene(EARTH, &[ball], &["center = [0, 0], radius = 1.8"]), 120.0, 1e-9);
    assert!(body(&end, 0).position.length() <= 1.700001);
}

#[test]
fn an_arc_is_open_where_it_is_not() {
    let balls = ["position = [0, 0], velocity = [1, 0]", "position = [0, 0], velocity = [-1, 0]"];
    let end = run(&scene("", &balls, &["center = [0, 0], radius = 1, arc = [300, 60]"]), 1.5);
    at(body(&end, 0).position, 0.1, 0.0);
    at(body(&end, 1).position, -1.5, 0.0);
}

#[test]
fn a_box_meets_the_border_with_its_sides() {
    let end = run(&scene("", &["position = [0, 0], velocity = [1, -1], box = [1, 0.2]"], &[]), 3.0);
    at(body(&end, 0).position, 2.0, -0.8);
    at(body(&end, 0).velocity, -1.0, 1.0);
}

#[test]
fn a_box_meets_a_slant_with_its_corner() {
    let end = run(
        &scene("", &["position = [1, 0], velocity = [-1, 0], box = [0.4, 0.2]"], &[DIAGONAL]),
        1.0,
    );
    at(body(&end, 0).position, 0.3, 0.3);
    at(body(&end, 0).velocity, 0.0, 1.0);
}

#[test]
fn a_box_meets_a_circle_with_a_side_or_a_corner() {
    let circle = ["center = [0, 0], radius = 1"];
    for (start, vx, vy) in
        [("[-2, 0.1]", -1.0, 0.0), ("[-2, 0.8]", -0.28, 0.96), ("[0, 0.4]", -0.28, -0.96)]
    {
        let block = format!("position = {start}, velocity = [1, 0], box = [0.4, 0.4]");
        at(body(&run(&scene("", &[&block], &circle), 1.1), 0).velocity, vx, vy);
    }
}

#[test]
fn a_box_that_meets_a_walls_end_corner_to_corner_bounces() {
    let block = "position = [1, 1], velocity = [-1, -1], box = [0.5, 0.5]";
    let end = run(&scene("", &[block], &["points = [[0, 0], [-1, -1]]"]), 1.0);
    assert_eq!(body(&end, 0).bounces, 1);
}

#[test]
fn both_walls_of_a_corner_act_once() {
    let end = run(
        &scene("restitution = 0.5", &["position = [-2.3, -1.3], velocity = [-1, -1]"], &[]),
        1.0,
    );
    at(body(&end, 0).position, -2.55, -1.55);
    at(body(&end, 0).velocity, 0.5, 0.5);
}

#[test]
fn of_coincident_walls_only_the_last_acts() {
    let (plain, lively) =
        ("points = [[-3, -2], [-3, 2]]", "points = [[-3, 1], [-3, -1]], restitution = 2");
    for (walls, speed) in [(&[plain][..], 1.0), (&[plain, lively], 4.0), (&[lively, plain], 1.0)] {
        let end = run(
            &scene("restitution = 0.5", &["position = [-1.8, 0], velocity = [-2, 0]"], walls),
            1.0,
        );
        at(body(&end, 0).position, -2.8 + 0.5 * speed, 0.0);
        assert_eq!(body(&end, 0).bounces, 1);
    }
}

#[test]
fn a_joint_in_a_floor_deflects_nothing() {
    let balls = ["position = [0, 1]", "position = [0.01, 1]", "position = [-0.01, 1]"];
    let floor = ["points = [[-2, -1], [0, -1]]", "points = [[0, -1], [2, -1]]"];
    let end = run_conserving(&scene(EARTH, &balls, &floor), 5.0, 1e-9);
    assert!(end.bodies().all(|ball| ball.velocity.x == 0.0));
}

#[test]
fn a_bullet_neither_tunnels_nor_loses_time() {
    let bullet = "position = [-1.013, 0], velocity = [900, 0], radius = 0.01";
    let end = run(&scene("", &[bullet], &["points = [[0, -2], [0, 2]]"]), 2.0);
    at(body(&end, 0).position, -0.933, 0.0);
    at(body(&end, 0).velocity, 900.0, 0.0);
}

#[test]
fn a_slow_graze_reflects() {
    let end = run(&scene("", &["position = [-2.795, 0], velocity = [-0.01, 1]"], &[]), 1.0);
    at(body(&end, 0).position, -2.795, 1.0);
    at(body(&end, 0).velocity, 0.01, 1.0);
}

#[test]
fn a_ball_with_too_many_impacts_loses_their_speed_and_no_time() {
    let mut simulation =
        start(&scene("size = [0.4000001, 4]", &["position = [0, 0], velocity = [50, 6]"], &[]));
    assert!(simulation.tick().count() >= 1000);
    at(body(&simulation, 0).position, 0.0, 0.1);
    at(body(&simulation, 0).velocity, 0.0, 6.0);
    assert_eq!(
        simulation
            .world()
            .resource::<rebond::physics::SolverDiagnostics>()
            .fallbacks
            .trapped_bodies,
        1
    );
}

#[test]
fn an_overlap_is_mended_with_no_speed_added() {
    let end = run(&scene("", &["position = [0, -1.9]"], &[]), 1.0);
    at(body(&end, 0).position, 0.0, -1.8);
    assert_eq!(body(&end, 0).velocity, DVec2::ZERO);
}

#[test]
fn drag_slows_exponentially_even_across_bounces() {
    let coast = run(&scene("drag = 0.5", &["position = [-2, 0], velocity = [2, 0]"], &[]), 2.0);
    near(body(&coast, 0).velocity.x, 2.0 / 1f64.exp(), 1e-9);
    near(body(&coast, 0).position.x, 0.5284822353, 1e-3);
    let rattle = run(&scene("drag = 0.5", &["position = [0, 0], velocity = [90, 0]"], &[]), 2.0);
    near(body(&rattle, 0).velocity.length() / 90.0, 1.0 / 1f64.exp(), 1e-4);
    let syrup = run(&scene("drag = 5000", &["position = [0, 0], velocity = [2, 0]"], &[]), 0.1);
    assert!(body(&syrup, 0).velocity.x > -1e-15);
}

#[test]
fn seek_pulls_evenly_and_not_at_all_on_the_target() {
    let end = run(
        &(scene("", &["position = [-2, 0]", "position = [2, 0]"], &[]) + "seek.target = [2, 0]"),
        1.0,
    );
    at(body(&end, 0).position, -0.75, 0.0);
    at(body(&end, 0).velocity, 2.5, 0.0);
    at(body(&end, 1).position, 2.0, 0.0);
}

#[test]
fn an_orbit_neither_grows_nor_decays() {
    let text =
        scene("", &["position = [1, 0], velocity = [0, 1.5811388300841898]"], &[]) + "[seek]";
    near(body(&run_conserving(&text, 600.0, 2e-3), 0).position.length(), 1.0, 1e-3);
}

#[test]
fn a_bounce_message_describes_the_impact() {
    let mut simulation =
        start(&scene("restitution = 0.5", &["position = [0, -1.79], velocity = [1, -1]"], &[]));
    let bounces: Vec<Bounce> = simulation.tick().copied().collect();
    let [bounce] = bounces[..] else { panic!("{bounces:?}") };
    assert_eq!((bounce.body, bounce.other), (body(&simulation, 0).entity, Obstacle::Border));
    assert_eq!((bounce.normal, bounce.restitution), (DVec2::Y, 0.5));
    near(bounce.time, 0.01, 1e-12);
    at(bounce.position, 0.01, -1.8);
    at(bounce.point, 0.01, -2.0);
    at(bounce.velocity_before, 1.0, -1.0);
    at(bounce.velocity_after, 1.0, 0.5);
}

#[test]
fn a_wall_spawned_on_a_body_moves_it_clear() {
    let mut simulation = start(&scene("", &["position = [0, 0.1]"], &[]));
    simulation.world_mut().spawn(Wall::line(DVec2::NEG_X, DVec2::X));
    simulation.run(1);
    at(body(&simulation, 0).position, 0.0, 0.2);
}

#[test]
fn a_body_that_grows_is_moved_clear() {
    let mut simulation = run(&scene("", &["position = [0, -1.8]"], &[]), 0.1);
    let ball = body(&simulation, 0).entity;
    simulation.world_mut().entity_mut(ball).insert(Hitbox::Circle { radius: 0.5 });
    simulation.run(1);
    at(body(&simulation, 0).position, 0.0, -1.5);
}

#[test]
fn a_pull_far_beyond_the_speed_limit_takes_only_what_the_limit_cuts() {
    for (gravity, limit) in [(10_000.0, 100.0), (10_000.0, 30.0), (500.0, 20.0)] {
        let world = format!("gravity = [0, -{gravity}], max_speed = {limit}");
        let end = run(&scene(&world, &["position = [0, 0]"], &[]), 2.0);
        // The ball meets the floor at the limit, and keeps that energy ever after.
        let floor = gravity * 0.2;
        near((energy(&end) - floor) / (0.5 * limit * limit), 1.0, 1e-6);
    }
}

#[test]
fn a_ball_that_meets_two_pegs_at_once_goes_straight_back() {
    let pegs = ["center = [-0.15, 0], radius = 0.1", "center = [0.15, 0], radius = 0.1"];
    let end =
        run(&scene("size = [20, 20]", &["position = [0, 1], velocity = [0, -2]"], &pegs), 1.0);
    assert_eq!(body(&end, 0).velocity.x, 0.0);
    near(body(&end, 0).velocity.y, 2.0, 1e-12);
}

#[test]
fn a_ball_goes_on_along_a_channel_that_it_fits_exactly() {
    let sides = ["points = [[-2, 0.1], [2, 0.1]]", "points = [[-2, -0.1], [2, -0.1]]"];
    let ball = "position = [-1, 0], velocity = [2, 0.01], radius = 0.1";
    for restitution in [0.0, 0.5, 1.0, 2.0] {
        let end = run(&scene(&format!("restitution = {restitution}"), &[ball], &sides), 1.0);
        at(body(&end, 0).position, 1.0, 0.0);
    }
}
