//! Hinged walls, against closed forms and conservation laws.

use rebond::{Scene, physics::SolverDiagnostics, prelude::*};

use crate::support::*;

const BAR: &str = "points = [[-1, 0], [1, 0]]";
const STRIKER: &str = "position = [0.5, 0.6], velocity = [0, -1], radius = 0.1";

fn bar(hinge: &str) -> String {
    format!("{BAR}, hinge = {{ {hinge} }}")
}

/// The hinged wall's angle and rate, in radians.
fn swing(simulation: &mut Simulation) -> [f64; 2] {
    let motion = only::<WallMotion>(simulation);
    [motion.turned, motion.spin].map(f64::to_radians)
}

fn angular_momentum(simulation: &mut Simulation) -> f64 {
    let of_wall = only::<Hinge>(simulation).inertia * swing(simulation)[1];
    let of_body = |body: BodyState| {
        let spin = body.spin.map_or(0.0, |spin| spin.rate.to_radians());
        body.mass
            * (body.position.perp_dot(body.velocity)
                + 0.5 * body.hitbox.half_size().x.powi(2) * spin)
    };
    of_wall + simulation.bodies().map(of_body).sum::<f64>()
}

#[test]
fn a_strike_has_the_impulse_of_the_rule_under_either_law_and_at_any_inertia() {
    for world in ["law = 'normal'", "law = 'whole'", COLLIDING, "tick_rate = 10"] {
        for (restitution, inertia) in [(1.0, 0.75), (0.5, 0.75), (1.0, 400.0), (0.9, 0.3)] {
            let wall =
                format!("{}, restitution = {restitution}", bar(&format!("inertia = {inertia}")));
            let mut simulation = run_with_ledger(&scene(world, &[STRIKER], &[&wall]), 0.6);
            let impulse = (1.0 + restitution) / (1.0 + 0.25 / inertia);
            at(body(&simulation, 0).velocity, 0.0, impulse - 1.0);
            at(body(&simulation, 0).position, 0.5, 0.1 + 0.1 * (impulse - 1.0));
            near(swing(&mut simulation)[1], -0.5 * impulse / inertia, 1e-9);
            near(accounts(&simulation).1, 0.0, 1e-9);
        }
    }
}

#[test]
fn a_seesaw_balances_and_tips_toward_the_greater_moment() {
    let seesaw = |world: &str, mass: f64| {
        let left = format!("position = [-0.5, 0.1], radius = 0.1, mass = {mass}");
        let wall = "points = [[-1.5, 0], [1.5, 0]], hinge = { inertia = 1 }";
        scene(
            &format!("{EARTH}, restitution = 0{world}"),
            &[&left, "position = [1, 0.1], radius = 0.1"],
            &[wall],
        )
    };
    for world in ["", ", ball_collisions = true"] {
        let balanced = run(&seesaw(world, 2.0), 5.0);
        assert_eq!(fastest(&balanced), 0.0);
        assert!(balanced.bodies().all(|ball| ball.position.y == 0.1));
        let acceleration = 9.81 * (3.0 * 0.5 - 1.0) / (1.0 + 3.0 * 0.25 + 1.0);
        near(swing(&mut run(&seesaw(world, 3.0), 0.05))[1], acceleration * 0.05, 1e-4);
    }
}

#[test]
fn a_motor_stalls_on_a_jam_however_strong_it_is() {
    for torque in [5.0, 500.0, 1e5] {
        let wall = format!(
            "points = [[0, -1.6], [1.2, -1.6]], pivot = [0, -1.6], hinge = {{ inertia = 0.5, motor = -30, torque = {torque} }}"
        );
        let world = format!("{EARTH}, restitution = 0, friction = 2");
        let mut simulation =
            run(&scene(&world, &["position = [1, -1.9], radius = 0.1"], &[&wall]), 5.0);
        assert!(fastest(&simulation) < 1e-3 && swing(&mut simulation)[1].abs() < 1e-3, "{torque}");
        near(body(&simulation, 0).position.x, 1.0, 0.02);
    }
}

#[test]
fn a_motor_that_no_solve_can_stop_crushes_nobody() {
    let wall = "points = [[0, -1.79], [1.2, -1.79]], pivot = [0, -1.79], hinge = { inertia = 1e6, motor = -90, torque = 1e15 }";
    let walls = [wall, "points = [[0.9, -2], [0.9, -1.9]]", "points = [[1.1, -2], [1.1, -1.9]]"];
    let mut simulation = run(&scene(EARTH, &["position = [1, -1.9], radius = 0.1"], &walls), 2.0);
    at(body(&simulation, 0).position, 1.0, -1.9);
    assert!(swing(&mut simulation)[0] > -0.011);
}

#[test]
fn a_motor_speeds_up_by_its_torque_and_its_work_is_in_the_ledger() {
    let text = scene("", &[], &[&bar("inertia = 2, motor = 90, torque = 1")]);
    let [angle, rate] = swing(&mut run(&text, 1.0));
    at(DVec2::new(angle, rate), 0.25, 0.5);
    let mut simulation = run_with_ledger(&text, 5.0);
    near(swing(&mut simulation)[1], 90f64.to_radians(), 1e-9);
    let (work, error) = accounts(&simulation);
    at(DVec2::new(work.bounces, error), 90f64.to_radians().powi(2), 0.0);
}

#[test]
fn a_spring_swings_with_its_period_and_damping_takes_its_energy() {
    let text = |hinge: &str| scene("", &[], &[&format!("{}, turned = 30", bar(hinge))]);
    let first = 30f64.to_radians();
    let mut free = run_with_ledger(&text("inertia = 0.5, spring = 8"), 10.0);
    near(swing(&mut free)[0], first * 40f64.cos(), 2e-3);
    near(accounts(&free).1, 0.0, 1e-9);

    let mut damped = run_with_ledger(&text("inertia = 0.5, spring = 8, damping = 4"), 0.5);
    near(swing(&mut damped)[0], first * 3.0 * (-2f64).exp(), 1e-4);
    let (work, error) = accounts(&damped);
    assert!(work.friction < -0.5 && error.abs() < 1e-9, "{work:?} {error}");

    let stiff = run_with_ledger(&text("inertia = 1e-6, spring = 1e6"), 1.0);
    near(accounts(&stiff).1 / 1e6, 0.0, 1e-6);
}

#[test]
fn a_limit_stops_the_wall_dead_and_then_holds_it_firm() {
    let wall = bar("inertia = 0.75, limits = [-20, 20]");
    let mut simulation = run_with_ledger(&scene("", &[STRIKER], &[&wall]), 1.0);
    let [angle, rate] = swing(&mut simulation);
    assert!((angle + 20f64.to_radians()).abs() < 1e-9 && rate == 0.0, "{angle} {rate}");
    let (work, error) = accounts(&simulation);
    at(DVec2::new(work.bounces, error), -0.375, 0.0);

    let firm = run(&scene("", &[STRIKER], &[&bar("inertia = 0.01, limits = [0, 20]")]), 1.0);
    at(body(&firm, 0).velocity, 0.0, 1.0);
}

#[test]
fn a_gas_keeps_its_energy_and_its_angular_momentum_about_the_pivot() {
    for world in ["", "ball_collisions = true,", "friction = 0.4, grip = 1, inertia = 'disc',"] {
        let text = format!(
            "world = {{ {world} open = true }}
            wall = [{{ {} }}]
            swarm = [{{ count = 30, radius = 0.05, speed = 2, region = [-1, -0.7, 1, 0.7] }}]",
            bar("inertia = 0.4")
        );
        let before = angular_momentum(&mut start(&text));
        let mut simulation = run_with_ledger(&text, 1.5);
        assert!(swing(&mut simulation)[1].abs() > 0.01);
        near(angular_momentum(&mut simulation), before, 1e-6);
        let (work, error) = accounts(&simulation);
        near(error, 0.0, 1e-6);
        assert!(
            work.total() < 1e-9 && (world.contains("friction") || work.total() > -1e-6),
            "{work:?}"
        );
    }
}

#[test]
fn elastic_impacts_on_a_wall_that_turns_lose_nothing() {
    let text = scene(EARTH, &["position = [0.5, 1], radius = 0.1"], &[&bar("inertia = 0.75")]);
    let simulation = run_with_ledger(&text, 30.0);
    assert!(body(&simulation, 0).bounces > 30);
    near(accounts(&simulation).1, 0.0, 1e-4);
}

#[test]
fn a_wall_of_next_to_no_inertia_throws_nobody() {
    for inertia in [1e-4, 1e-6, 1e-12] {
        let text = format!(
            "world = {{ size = [3, 3], {EARTH} }}
            swarm = [{{ count = 10, radius = 0.1, speed = 2 }}]
            wall = [{{ {} }}]",
            bar(&format!("inertia = {inertia}"))
        );
        let simulation = run(&text, 3.0);
        assert_eq!(simulation.bodies().count(), 10);
        assert!(energy(&simulation) < 1.05 * energy(&start(&text)), "{inertia}");
    }
}

#[test]
fn a_heap_comes_to_rest_on_a_limit_and_on_a_spring() {
    for hinge in ["limits = [-10, 10]", "spring = 2000, damping = 150"] {
        let text = format!(
            "world = {{ {EARTH}, {COLLIDING}, restitution = 0.3, friction = 0.4 }}
            swarm = [{{ count = 60, radius = 0.04, region = [-0.3, 0.1, 1, 1] }}]
            [[wall]]
            points = [[-1, 0.8], [-1, 0], [1, 0], [1, 0.8]]
            pivot = [0, 0]
            hinge = {{ inertia = 2, {hinge} }}"
        );
        let mut simulation = run(&text, 4.0);
        let [angle, rate] = swing(&mut simulation);
        assert_eq!((fastest(&simulation), rate), (0.0, 0.0));
        let moment: f64 = simulation.bodies().map(|body| -9.81 * body.position.x).sum();
        match hinge.contains("spring") {
            // Friction on a body that does not rotate has a moment of its own, at the body's radius.
            true => near(2000.0 * angle, moment, 0.4 * 60.0 * 9.81 * 0.04),
            false => near(angle, -10f64.to_radians(), 1e-5),
        }
    }
}

#[test]
fn a_body_that_slides_down_a_tipping_bar_keeps_the_energy() {
    for shape in ["radius = 0.1", "box = [0.2, 0.2]"] {
        let ball = format!("position = [0.3, 0.1], {shape}");
        let text = scene(&format!("{EARTH}, restitution = 0"), &[&ball], &[&bar("inertia = 1")]);
        let mut simulation = run_with_ledger(&text, 0.5);
        assert!(swing(&mut simulation)[0] < -0.2 && body(&simulation, 0).position.x > 0.33);
        near(accounts(&simulation).0.total(), 0.0, 1e-4);
        near(accounts(&simulation).1, 0.0, 1e-4);
    }
}

#[test]
fn a_box_lies_still_across_the_pivot() {
    let text = scene(
        &format!("{EARTH}, restitution = 0"),
        &["position = [0.05, 0.1], box = [0.4, 0.2]"],
        &[&bar("inertia = 0.1")],
    );
    let mut simulation = run(&text, 2.0);
    assert_eq!((fastest(&simulation), swing(&mut simulation)), (0.0, [0.0; 2]));
}

#[test]
fn halving_the_tick_changes_a_catapult_by_little() {
    let [coarse, fine] = [60, 120].map(|rate| {
        let balls =
            ["position = [-0.8, 0.1], radius = 0.1", "position = [0.8, 1], radius = 0.1, mass = 5"];
        let world = format!("{EARTH}, restitution = 0.2, tick_rate = {rate}");
        body(&run(&scene(&world, &balls, &[&bar("inertia = 0.3, limits = [-15, 15]")]), 0.8), 0)
            .position
    });
    assert!(coarse.y > 0.8 && coarse.distance(fine) < 0.01, "{coarse} {fine}");
}

#[test]
fn layers_let_a_body_pass_and_threads_change_no_bit() {
    let ghost = format!("{STRIKER}, collides_with = []");
    assert_eq!(swing(&mut run(&scene("", &[&ghost], &[&bar("inertia = 1")]), 1.0)), [0.0; 2]);

    let text = format!(
        "world = {{ {EARTH}, {COLLIDING}, restitution = 0.2, friction = 0.3 }}
        wall = [{{ points = [[-2, 1], [-2, 0], [2, 0], [2, 1]], hinge = {{ inertia = 300, spring = 9000 }} }}]
        swarm = [{{ count = 1200, radius = 0.02, region = [-1.9, 0.05, 1.5, 1] }}]"
    );
    let [one, three] = [1, 3].map(|threads| {
        let scene = Scene::parse(&text, "test").unwrap();
        let mut simulation = Simulation::with_threads(&scene, Threads::new(threads)).unwrap();
        simulation.run(30);
        (simulation.state_hash(), swing(&mut simulation))
    });
    assert!(one == three && one.1[0] > 0.0);
}

#[test]
fn a_hinged_wall_goes_on_from_a_save_and_from_a_checkpoint() {
    for hinge in [
        "inertia = 1e-4",
        "inertia = 1, spring = 2, damping = 0.1, limits = [-9, 9]",
        "inertia = 1, motor = 50, torque = 2",
    ] {
        assert_resumes(&scene(EARTH, &[STRIKER], &[&bar(hinge)]), 25);
    }
}

#[test]
fn a_bad_hinge_is_refused_at_its_line_and_a_program_s_is_set_aside() {
    let wall = |keys: &str| format!("[[wall]]\n{BAR}\n{keys}");
    assert_refused(&wall("hinge = { inertia = 0 }"), 3, "hinge.inertia");
    assert_refused(&wall("hinge = {}"), 3, "needs inertia");
    assert_refused(&wall("hinge = true"), 3, "in braces");
    assert_refused(
        &wall("hinge = { inertia = 1, limits = [20, -20] }"),
        3,
        "where the wall is drawn",
    );
    assert_refused(&wall("hinge = { inertia = 1, motor = 30 }"), 3, "needs torque");
    assert_refused(&wall("hinge = { inertia = 1, pivot = [0, 0] }"), 3, "[[wall]]");
    assert_refused(&wall("hinge = { inertia = 1 }\nslide = [1, 0]"), 4, "cannot go with hinge");
    assert_refused(&wall("torque = 5"), 3, "hinge = {");

    let wall = Wall::line(DVec2::NEG_X, DVec2::X).with_hinge(Hinge::new(0.0));
    let mut app = bevy::prelude::App::new();
    let wall = app.add_plugins(PhysicsPlugin::default()).world_mut().spawn(wall).id();
    app.world_mut().run_schedule(bevy::prelude::FixedUpdate);
    assert!(app.world().get::<Faulty>(wall).is_some());
}

#[test]
fn a_catapult_that_rests_on_its_limit_passes_on_the_energy_and_no_more() {
    let balls = ["position = [0.5, 0.21], velocity = [0, -4]", "position = [-0.5, 0.2]"];
    let simulation = run_with_ledger(
        &scene("", &balls, &[&bar("inertia = 0.1, limits = [-30, 0]")]),
        1.0 / 60.0,
    );
    assert!(body(&simulation, 1).velocity.y > 2.0);
    near(Totals::of(simulation.world()).energy(), 8.0, 1e-9);
}

#[test]
fn a_strong_brake_or_damper_checks_the_wall_at_once_and_makes_no_energy() {
    let rate = 600f64.to_radians();
    for (hinge, angle) in [
        ("motor = 0, torque = 100", 0.01 * rate * rate / 200.0),
        ("damping = 100", 0.01 * rate / 100.0),
    ] {
        let wall = format!("{}, spin = 600", bar(&format!("inertia = 0.01, {hinge}")));
        near(swing(&mut run(&scene("", &[], &[&wall]), 0.5))[0], angle, 1e-6);
    }
    for hinge in [
        "torque = 1e6",
        "spring = 1000, damping = 100",
        "spring = 1e6, damping = 1e6",
        "spring = 1e9",
    ] {
        let wall = bar(&format!("inertia = 0.01, {hinge}"));
        let text = scene(
            &format!("{EARTH}, restitution = 0.8, friction = 0.5"),
            &["position = [0.5, 1]"],
            &[&wall],
        );
        let mut simulation = run_with_ledger(&text, 0.0);
        let first = Totals::of(simulation.world()).energy();
        for _ in 0..60 {
            simulation.run(1);
            assert!(Totals::of(simulation.world()).energy() < first + 1e-3, "{hinge}");
            assert!(accounts(&simulation).0.friction < 1e-3, "{hinge}");
            assert!(swing(&mut simulation)[0].abs() < 0.02, "{hinge}");
        }
    }
}

#[test]
fn a_motor_squeezes_a_smooth_ball_out_of_a_narrow_wedge() {
    let wall = "points = [[0, -1.5], [1.5, -1.5]], pivot = [0, -1.5], hinge = { inertia = 1, motor = -90, torque = 1000 }";
    let text = scene(&format!("{EARTH}, restitution = 0"), &["position = [0.8, -1.8]"], &[wall]);
    let simulation = run_with_ledger(&text, 0.2);
    assert_eq!(simulation.world().resource::<SolverDiagnostics>().fallbacks.jams, 0);
    assert!(body(&simulation, 0).velocity.x < -6.0);
    near(accounts(&simulation).1, 0.0, 1e-6);
}
