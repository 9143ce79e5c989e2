//! Real rotation: bounces, rolling, belts, and spin between bodies.

use rebond::{Scene, prelude::*};

use crate::support::*;

const G: f64 = 9.81;

/// The keys of a ball of radius 0.1 whose surface moves at this speed, counter-clockwise.
fn spinning(inertia: &str, rim: f64) -> String {
    format!("radius = 0.1, inertia = '{inertia}', spin = {}", (rim / 0.1).to_degrees())
}

fn rim(simulation: &Simulation, id: usize) -> f64 {
    let ball = body(simulation, id);
    ball.spin.unwrap().rate.to_radians() * ball.hitbox.half_size().x
}

fn on_the_floor(world: &str, speed: f64, ball: &str, seconds: f64) -> Simulation {
    let ball = format!("position = [0, -1.9], velocity = [{speed}, 0], {ball}");
    run(
        &scene(&format!("{EARTH}, size = [40, 4], restitution = 0, {world}"), &[&ball], &[]),
        seconds,
    )
}

fn bounced(world: &str, velocity: [f64; 2], ball: &str) -> Simulation {
    let ball = format!("position = [0, 0], velocity = {velocity:?}, {ball}");
    run(&scene(&format!("size = [40, 4], {world}"), &[&ball], &[]), 1.5)
}

#[test]
fn a_superball_keeps_three_sevenths_of_its_speed_and_all_its_energy() {
    let end = bounced("friction = 10, grip = 1", [1.0, -2.0], &spinning("sphere", 0.0));
    near(body(&end, 0).velocity.x, 3.0 / 7.0, 1e-12);
    near(rim(&end, 0), -10.0 / 7.0, 1e-12);
    near(Totals::of(end.world()).kinetic, 2.5, 1e-12);
}

#[test]
fn friction_caps_the_impulse_along_the_surface() {
    let end = bounced("restitution = 0.8, friction = 0.1", [5.0, -2.0], &spinning("disc", 0.0));
    at(body(&end, 0).velocity, 4.64, 1.6);
    near(rim(&end, 0), -0.72, 1e-12);
}

#[test]
fn the_whole_law_leaves_spin_alone() {
    let world = "law = 'whole', restitution = 0.5, friction = 0.1";
    let [with, without] =
        [&spinning("disc", 3.0), "radius = 0.1"].map(|ball| bounced(world, [5.0, -2.0], ball));
    assert_eq!(body(&with, 0).velocity, body(&without, 0).velocity);
    near(rim(&with, 0), 3.0, 1e-12);
    near(body(&with, 0).spin.unwrap().angle, 45f64.to_degrees(), 1e-9);
}

#[test]
fn a_disc_slides_and_then_rolls_at_two_thirds_of_its_speed() {
    let end = on_the_floor("friction = 0.3", 3.0, &spinning("disc", 0.0), 2.0);
    let slide = 1.0 / (0.3 * G);
    near(body(&end, 0).velocity.x, 2.0, 1e-12);
    near(body(&end, 0).position.x, 4.0 + 0.5 * slide, 1e-12);
    near(rim(&end, 0), -2.0, 1e-12);
    near(body(&end, 0).spin.unwrap().angle.to_radians() * 0.1, slide - 4.0, 1e-12);
}

#[test]
fn a_hoop_with_backspin_comes_back() {
    let end = on_the_floor("friction = 0.4", 1.0, &spinning("hoop", 3.0), 2.0);
    near(body(&end, 0).velocity.x, -1.0, 1e-12);
    near(rim(&end, 0), 1.0, 1e-12);
}

#[test]
fn rolling_resistance_brings_a_disc_to_a_full_stop() {
    let end = on_the_floor(
        "friction = 0.5, rolling_resistance = 0.05",
        2.0,
        &spinning("disc", -2.0),
        8.0,
    );
    near(body(&end, 0).position.x, 2.0 * 1.5 / (0.05 * G), 1e-10);
    assert_eq!((body(&end, 0).velocity, rim(&end, 0)), (DVec2::ZERO, 0.0));
}

fn down_the_ramp(friction: f64, inertia: &str) -> Simulation {
    let (sin, cos) = 30f64.to_radians().sin_cos();
    let ball = format!("position = [{}, {}], {}", 0.1 * sin, 0.1 * cos, spinning(inertia, 0.0));
    let ramp = format!("points = [[{}, {sin}], [{}, {}]]", -cos, 12.0 * cos, -12.0 * sin);
    let world = format!("{EARTH}, size = [30, 30], restitution = 0, friction = {friction}");
    run(&scene(&world, &[&ball], &[&ramp]), 1.5)
}

#[test]
fn each_kind_of_ball_rolls_down_a_ramp_at_its_own_rate() {
    for (kind, inertia) in [("sphere", 0.4), ("disc", 0.5), ("shell", 2.0 / 3.0), ("hoop", 1.0)] {
        let (end, speed) = (down_the_ramp(0.6, kind), 0.5 * G * 1.5 / (1.0 + inertia));
        near(body(&end, 0).velocity.length(), speed, 1e-10);
        near(rim(&end, 0), -speed, 1e-10);
    }
}

#[test]
fn a_ramp_that_is_too_slippery_lets_it_slip() {
    let (end, rubbing) = (down_the_ramp(0.1, "hoop"), 0.1 * G * 0.75f64.sqrt());
    near(body(&end, 0).velocity.length(), (0.5 * G - rubbing) * 1.5, 1e-10);
    near(rim(&end, 0), -rubbing * 1.5, 1e-10);
}

#[test]
fn rolling_in_a_bowl_loses_no_energy_and_has_the_period_of_a_longer_pendulum() {
    let bowl = |angle: f64| {
        let place = DVec2::new(angle.sin(), -angle.cos());
        let ball = format!("position = {place}, {}", spinning("sphere", 0.0));
        scene(
            &format!("{EARTH}, restitution = 0, friction = 1"),
            &[&ball],
            &["center = [0, 0], radius = 1.1"],
        )
    };
    run_conserving(&bowl(1.0), 60.0, 1e-9);
    let phase = 4.0 * (G / 1.4).sqrt();
    near(body(&run(&bowl(0.001), 4.0), 0).position.x, 0.001 * phase.cos(), 2e-6);
}

#[test]
fn a_ball_that_rolls_off_a_dome_starts_to_slip_where_friction_gives_out() {
    let ball = format!("position = [0, 1], velocity = [0.01, 0], {}", spinning("disc", -0.01));
    let world = format!("{EARTH}, restitution = 0, friction = 0.2, tick_rate = 1000");
    let mut dome = start(&scene(&world, &[&ball], &["center = [0, 0], radius = 0.9"]));
    let slips = |dome: &Simulation| body(dome, 0).velocity.length() + rim(dome, 0) > 1e-9;
    while !slips(&dome) && dome.seconds() < 5.0 {
        dome.run(1);
    }
    // Rolling needs g sin θ / 3, and the dome bears g (7 cos θ - 4) / 3.
    let DVec2 { x: sin, y: cos } = body(&dome, 0).position;
    near(sin / (7.0 * cos - 4.0), 0.2, 1e-3);
}

#[test]
fn a_ball_that_spins_in_a_corner_has_friction_on_both_walls() {
    let ball = format!("position = [2.9, -1.9], {}", spinning("disc", -4.0));
    let text = scene(&format!("{EARTH}, restitution = 0, friction = 0.3"), &[&ball], &[]);
    let braking = 2.0 * G * 0.3 * 1.3 / 1.09;
    near(rim(&run(&text, 0.5), 0), 0.5 * braking - 4.0, 1e-12);
    let end = run(&text, 2.0);
    assert_eq!((body(&end, 0).position, rim(&end, 0)), (DVec2::new(2.9, -1.9), 0.0));
}

#[test]
fn a_belt_brings_a_crate_to_its_own_speed_and_a_disc_to_a_third_of_it() {
    let world = format!("{EARTH}, size = [20, 4], restitution = 0, friction = 0.5");
    let disc = format!("position = [-4, 0.1], {}", spinning("disc", 0.0));
    let bodies = ["position = [-4, 0.1], box = [0.2, 0.2]", &disc];
    for belt in
        ["points = [[-5, 0], [5, 0]], belt = 1.5", "points = [[5, 0], [-5, 0]], belt = -1.5"]
    {
        let end = run(&scene(&world, &bodies, &[belt]), 2.0);
        near(body(&end, 0).velocity.x, 1.5, 1e-12);
        near(body(&end, 1).velocity.x, 0.5, 1e-12);
        near(rim(&end, 1), 1.0, 1e-12);
    }
}

#[test]
fn a_belt_carries_a_stack_and_a_whole_heap() {
    for count in [3, 60] {
        let text = format!(
            "world = {{ {COLLIDING}, {EARTH}, size = [40, 4], restitution = 0, friction = 0.8 }}
            swarm = [{{ count = {count}, box = [0.2, 0.2], region = [-15, -1, {}, 1.5] }}]
            wall = [{{ points = [[-20, -1], [20, -1]], belt = 0.5 }}]",
            -14.75 + f64::from(count / 4) * 0.2
        );
        run(&text, 4.0).bodies().for_each(|body| near(body.velocity.x, 0.5, 1e-3));
    }
}

#[test]
fn a_platform_that_slides_under_a_disc_gives_it_a_third_of_its_speed() {
    let ball = format!("position = [0, 0.1], {}", spinning("disc", 0.0));
    let platform = "points = [[-2, 0], [2, 0]], slide = [1, 0], period = 4";
    let end = run(
        &scene(&format!("{EARTH}, restitution = 0, friction = 0.5"), &[&ball], &[platform]),
        1.0,
    );
    let speed = 0.25 * std::f64::consts::PI;
    near(body(&end, 0).velocity.x, speed / 3.0, 1e-6);
    near(rim(&end, 0), 2.0 * speed / 3.0, 1e-6);
}

fn struck(world: &str, striker: &str, struck: &str) -> Simulation {
    let striker = format!("position = [-1, 0], velocity = [2, 0], {striker}");
    let world = format!("{COLLIDING}, size = [20, 20], {world}");
    run(&scene(&world, &[&striker, &format!("position = [0, 0], {struck}")], &[]), 1.0)
}

#[test]
fn a_cue_ball_stops_dead_and_keeps_its_spin() {
    let end = struck("inertia = 'sphere'", &spinning("sphere", -2.0), "radius = 0.1");
    at(body(&end, 0).velocity, 0.0, 0.0);
    at(body(&end, 1).velocity, 2.0, 0.0);
    at(DVec2::new(rim(&end, 0), rim(&end, 1)), -2.0, 0.0);
}

#[test]
fn a_spinning_ball_throws_the_one_that_it_hits() {
    let end = struck("friction = 1", &spinning("disc", 3.0), &spinning("disc", 0.0));
    at(body(&end, 0).velocity, 0.0, -0.5);
    at(body(&end, 1).velocity, 2.0, 0.5);
    at(DVec2::new(rim(&end, 0), rim(&end, 1)), 2.0, -1.0);
}

#[test]
fn a_plank_on_rollers_goes_twice_as_far_as_they_do() {
    let roller =
        |x: f64| format!("position = [{x}, -1.9], velocity = [0.5, 0], {}", spinning("disc", -0.5));
    let plank = "position = [-1, -1.7], velocity = [1, 0], box = [3, 0.2], mass = 5";
    let world = format!("{COLLIDING}, {EARTH}, restitution = 0, friction = 0.5");
    let end = run(&scene(&world, &[&roller(-1.5), &roller(0.0), plank], &[]), 1.0);
    at(body(&end, 0).position, -1.0, -1.9);
    at(body(&end, 2).position, 0.0, -1.7);
}

#[test]
fn a_pile_of_discs_comes_wholly_to_rest() {
    let world =
        format!("{EARTH}, size = [2, 6], restitution = 0.3, friction = 0.3, inertia = 'disc'");
    let pile = run(&swarm(&world, "count = 400, radius = 0.05, speed = 2"), 20.0);
    assert!(fastest(&pile) == 0.0 && closest(&pile) > 0.099, "{}", fastest(&pile));
    assert!(
        pile.bodies()
            .all(|disc| disc.spin.is_some_and(|spin| spin.rate == 0.0 && spin.angle != 0.0))
    );
}

#[test]
fn a_wheel_with_an_inertia_shows_its_true_angle_and_the_rest_go_by_the_reverse_angle() {
    let wheel =
        |more: &str| format!("position = [0, 0], velocity = [4, 0], look = 'wheel', {more}");
    let wheels = [wheel("spin = -90"), wheel("inertia = 'none'")];
    let end = run(&scene("inertia = 'hoop'", &[&wheels[0], &wheels[1]], &[]), 1.0);
    let [real, cheap] = [0, 1].map(|id| *body(&end, id).wheel.unwrap());
    near(real.turn, 90.0, 1e-9);
    assert_eq!((real.reversals, cheap.reversals, body(&end, 1).spin), (0, 1, None));
}

#[test]
fn a_world_that_is_given_an_inertia_starts_to_roll() {
    let mut world = on_the_floor("friction = 0.3", 3.0, "radius = 0.1", 0.0);
    world.world_mut().resource_mut::<WorldSettings>().inertia = Inertia::DISC;
    advance(&mut world, 1.0);
    near(body(&world, 0).velocity.x, 2.0, 1e-12);
}

#[test]
fn spin_that_can_do_nothing_gets_a_warning() {
    for (ball, word) in [("spin = 90", "inertia"), ("box = [1, 1], inertia = 'disc'", "box")] {
        let text = scene("", &[&format!("position = [0, 0], {ball}")], &[]);
        assert!(Scene::parse(&text, "test").unwrap().warnings()[0].to_string().contains(word));
    }
}
