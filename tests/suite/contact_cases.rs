//! Scenes of many bodies in contact whose answers are known.

use rebond::{physics::SolverDiagnostics, prelude::*};

use crate::support::*;

const BRICK: &str = "box = [0.4, 0.2]";

/// A scene of colliding bodies from the keys of its world and its walls.
fn many(world: &str, balls: impl IntoIterator<Item = String>, walls: &[&str]) -> String {
    let balls: Vec<String> = balls.into_iter().collect();
    let balls: Vec<&str> = balls.iter().map(String::as_str).collect();
    scene(&format!("{COLLIDING}, {world}"), &balls, walls)
}

/// `count` bodies with these `keys`, each a `step` from the last.
fn line(first: [f64; 2], step: [f64; 2], count: u32, keys: &str) -> impl Iterator<Item = String> {
    (0..count).map(move |index| {
        let place = DVec2::from(first) + DVec2::from(step) * f64::from(index);
        format!("position = [{:.10}, {:.10}], {keys}", place.x, place.y)
    })
}

fn diagnostics(simulation: &Simulation) -> SolverDiagnostics {
    *simulation.world().resource()
}

fn with_ledger(text: &str, seconds: f64) -> (Simulation, Ledger) {
    let mut simulation = start(text);
    Ledger::open(simulation.world_mut());
    advance(&mut simulation, seconds);
    let ledger = *simulation.world().resource();
    (simulation, ledger)
}

#[test]
fn at_k_0_a_ball_stays_on_a_pyramid_of_any_size() {
    for rows in [7, 8, 20] {
        let row = |row: u32| {
            let first =
                [0.2 * f64::from(row + 1) - 0.2 * f64::from(rows), 0.2 * f64::from(row) - 3.9];
            line(first, [0.4, 0.0], rows - row, BRICK)
        };
        let top = 0.2 * f64::from(rows) - 3.9;
        let ball = format!("position = [0, {}], radius = 0.1, mass = 10", top + 2.0);
        let world = format!("{EARTH}, size = [12, 8], restitution = 0, friction = 0.5");
        let end = run(&many(&world, [ball].into_iter().chain((0..rows).flat_map(row)), &[]), 1.4);
        near(body(&end, 0).position.y, top, 0.01);
        near(body(&end, 0).velocity.y, 0.0, 0.02);
    }
}

#[test]
fn at_k_1_a_struck_column_of_any_height_keeps_the_energy_of_the_impact() {
    for count in [32, 33, 300, 1000] {
        let column = line([0.0, -149.9], [0.0, 0.2], count, "radius = 0.1");
        let ball = format!("position = [0, {}], radius = 0.1", 0.2 * f64::from(count) - 147.9);
        let text =
            many(&format!("{EARTH}, size = [1, 300]"), [ball].into_iter().chain(column), &[]);
        let (end, ledger) = with_ledger(&text, 1.25);
        let ball = body(&end, 0);
        let height = ball.position.y - body(&start(&text), 0).position.y;
        assert!(ball.bounces > 0);
        near(9.81 * height + 0.5 * ball.velocity.length_squared(), 0.0, 0.005 * 19.62);
        near(ledger.work.bounces, 0.0, 1e-6);
    }
}

#[test]
fn a_cradle_with_two_balls_lifted_keeps_its_swing() {
    let ball = |index: u32| {
        let anchor = DVec2::new(0.2 * f64::from(index), 1.0);
        let place = anchor - if index < 2 { DVec2::new(0.5, 0.75f64.sqrt()) } else { DVec2::Y };
        format!("position = {place}, radius = 0.1, string = {{ anchor = {anchor}, length = 1 }}")
    };
    let text = many(EARTH, (0..5).map(ball), &[]);
    let (end, ledger) = with_ledger(&text, 10.0);
    near(ledger.work.bounces, 0.0, 0.003);
    near(energy(&end), energy(&start(&text)), 0.005 * 2.6);
}

#[test]
fn at_k_0_a_corner_with_friction_adds_no_energy() {
    let small = "position = [2.912, -1.967], radius = 0.033, mass = 0.1";
    let large = "position = [2.6, -1.9], radius = 0.1, velocity = [3, 0], spin = -1719";
    let world = format!("{COLLIDING}, {EARTH}, restitution = 0, friction = 1, inertia = 'sphere'");
    let mut corner = start(&scene(&world, &[small, large], &[]));
    for _ in 0..30 {
        let before = energy(&corner);
        corner.run(1);
        assert!(energy(&corner) < before + 1e-9);
    }
}

#[test]
fn small_balls_slide_through_a_bowl_and_do_not_merge() {
    let places = [[-1.0448, 0.2737], [-0.7168, 0.4373], [-0.695, 0.8453], [-0.457, 1.0081]];
    let balls = places.map(|place| format!("position = {place:?}, radius = 0.02"));
    let four =
        many(&format!("{EARTH}, restitution = 0"), balls, &["center = [0, 0], radius = 1.9"]);
    let marbles = "count = 40, radius = 0.008, mass = 0.005, region = [-0.6, -0.3, -0.1, 0.3]";
    let forty = swarm(&format!("{EARTH}, restitution = 0.6"), marbles)
        + "wall = [{ center = [0, 0], radius = 0.8 }]";
    for (text, diameter) in [(four, 0.04), (forty, 0.016)] {
        let mut bowl = run(&text, 0.5);
        for _ in 0..20 {
            let before: Vec<DVec2> = bowl.bodies().map(|ball| ball.position).collect();
            bowl.run(6);
            assert!(closest(&bowl) > 0.95 * diameter);
            assert!(bowl.bodies().zip(before).all(|(ball, before)| ball.position != before));
        }
    }
}

#[test]
fn a_jar_settles_at_any_size_and_tick_rate() {
    for (radius, size, rate) in
        [(0.001, "[0.02, 0.1]", 60), (0.05, "[0.8, 5]", 10), (0.05, "[0.8, 5]", 240)]
    {
        let world = format!(
            "{EARTH}, size = {size}, restitution = 0.4, friction = 0.3, tick_rate = {rate}"
        );
        let mut end = run(&swarm(&world, &format!("count = 100, radius = {radius}")), 5.0);
        assert_eq!(fastest(&end), 0.0);
        assert!(closest(&end) > 0.99 * 2.0 * radius);
        // The stress that the landing has locked in fades first.
        advance(&mut end, 10.0);
        assert_eq!(diagnostics(&end).sleeping_bodies, 100);
    }
}

#[test]
fn at_k_1_friction_alone_settles_a_jar() {
    for count in [30, 70, 200] {
        let world = format!("{EARTH}, size = [2, 9], restitution = 1, friction = 0.3");
        let end = run(&swarm(&world, &format!("count = {count}, radius = 0.1")), 10.0);
        assert_eq!(fastest(&end), 0.0, "{count}");
        assert!(closest(&end) > 0.99 * 0.2);
    }
}

#[test]
fn a_tower_of_any_height_stands_on_a_slope_that_friction_holds() {
    for (count, gravity) in
        [(32, "[2, -9.6]"), (33, "[2, -9.6]"), (33, "[0, -9.81]"), (79, "[2, -9.6]")]
    {
        let world =
            format!("gravity = {gravity}, size = [6, 8], restitution = 0.5, friction = 0.5");
        let text = many(&world, line([0.0, -3.95], [0.0, 0.1], count, "box = [0.4, 0.1]"), &[]);
        let (first, end) = (start(&text), run(&text, 10.0));
        assert_eq!(diagnostics(&end).sleeping_bodies, count as usize);
        first
            .bodies()
            .zip(end.bodies())
            .for_each(|(a, b)| near(a.position.distance(b.position), 0.0, 1e-4));
    }
}

#[test]
fn rolling_resistance_holds_a_ball_on_a_wall_of_bricks() {
    let world =
        "gravity = [0.855, -9.7727], restitution = 0, friction = 0.8, rolling_resistance = 0.2";
    let ball = "position = [-0.7, -0.9], radius = 0.1, inertia = 'sphere'".to_owned();
    let bricks =
        (0..5).flat_map(|row| line([-1.2, 0.2 * f64::from(row) - 1.9], [0.4, 0.0], 7, BRICK));
    let end = run(&many(world, [ball].into_iter().chain(bricks), &[]), 10.0);
    at(body(&end, 0).position, -0.7, -0.9);
    assert_eq!(fastest(&end), 0.0);
}

#[test]
fn a_queue_on_a_belt_comes_to_rest_against_its_stop() {
    let walls = ["points = [[-29, 0], [14, 0]], belt = 1", "points = [[10, 0], [10, 1]]"];
    let world = format!("{EARTH}, size = [60, 4], restitution = 0, friction = 0.6");
    let end = run(&many(&world, line([9.0, 0.1], [-0.5, 0.0], 33, BRICK), &walls), 10.0);
    assert_eq!(fastest(&end), 0.0);
    near(body(&end, 32).position.x, 9.8 - 32.0 * 0.4, 1e-3);
}

#[test]
fn a_pile_stays_on_a_one_way_shelf() {
    let world = format!("{EARTH}, size = [0.6, 8], restitution = 0.2, friction = 0.2");
    let mut shelf = start(&format!(
        "seed = 4\n{}ball = [{{ position = [0.02, 3.5], radius = 0.25, mass = 20 }}]
        wall = [{{ points = [[-0.3, 0], [0.3, 0]], one_way = true }}]",
        swarm(&world, "count = 10, radius = 0.05, region = [-0.3, 0.01, 0.3, 1]")
    ));
    for _ in 0..240 {
        shelf.run(1);
        assert!(shelf.bodies().all(|ball| ball.position.y > 0.05 - 1e-6));
    }
}

#[test]
fn a_moving_wall_crushes_no_body_that_has_a_way_out() {
    let drum = "{ center = [0, 0], radius = 1.9, spin = 45 }, { points = [[-1.9, 0], [-1.2, 0]], spin = 45, pivot = [0, 0] }";
    let pusher = "{ points = [[-2, -2], [-2, 1]], slide = [3, 0], period = 8 }";
    let spinner = "{ points = [[-0.6, -1.3], [0.6, -1.3]], spin = 120 }";
    for (world, count, balls, walls, seconds) in [
        (
            "friction = 0.1, inertia = 'hoop', rolling_resistance = 0.1",
            13,
            "radius = 0.02, speed = 2, region = [-1, -1, 1, 1]",
            drum,
            8.0,
        ),
        ("friction = 0.3", 12, "radius = 0.13, region = [-1.5, -2, 3, 0]", pusher, 4.0),
        ("friction = 1", 12, "radius = 0.13, region = [-1.5, -2, 3, 0]", pusher, 4.0),
        ("friction = 0", 60, "radius = 0.13, region = [-2, 0, 2, 1.9]", spinner, 10.0),
        ("friction = 0.8", 60, "radius = 0.13, region = [-2, 0, 2, 1.9]", spinner, 10.0),
    ] {
        for seed in 0..3 {
            let swarm = swarm(
                &format!("{EARTH}, restitution = 0.3, {world}"),
                &format!("count = {count}, {balls}"),
            );
            let text = format!("seed = {seed}\n{swarm}wall = [{walls}]");
            assert_eq!(run(&text, seconds).bodies().count(), count, "{text}");
        }
    }
}

#[test]
fn a_body_that_is_added_on_top_of_others_stays_and_they_make_way_with_no_speed() {
    let mut table =
        run(&many("size = [6, 6]", line([-1.0, 0.0], [0.4, 0.0], 6, "radius = 0.2"), &[]), 0.1);
    let place = DVec2::new(0.05, 0.02);
    table.world_mut().spawn((Hitbox::Circle { radius: 0.35 }, Position(place)));
    table.run(1);
    assert_eq!((body(&table, 6).position, fastest(&table)), (place, 0.0));
    assert!(table.bodies().take(6).all(|ball| ball.position.distance(place) > 0.5499));
    assert!(closest(&table) > 0.3999);
}

#[test]
fn halving_the_tick_changes_a_landing_on_a_stack_by_little() {
    let [coarse, fine] = [30, 60].map(|rate| {
        let world = format!("{EARTH}, restitution = 0, friction = 0.2, tick_rate = {rate}");
        let thrown = format!("position = [-1.5, 1], velocity = [3, 0], {BRICK}");
        let stack = line([0.0, -1.9], [0.0, 0.2], 10, "box = [2, 0.2]");
        body(&run(&many(&world, [thrown].into_iter().chain(stack), &[]), 0.8), 0).position
    });
    near(coarse.distance(fine), 0.0, 0.005);
}

#[test]
fn the_counters_tell_an_exact_tick_from_a_fallback() {
    let stacks = [-1.0, 1.0].into_iter().flat_map(|x| line([x, -1.9], [0.0, 0.2], 5, BRICK));
    let mut two = start(&many(&format!("{EARTH}, restitution = 0.2"), stacks, &[]));
    two.run(1);
    let exact = diagnostics(&two);
    assert_eq!((exact.islands, exact.steps, exact.fallbacks), (2, 2, Default::default()));
    assert!(exact.iterations > 0 && exact.residual < 1e-10, "{exact:?}");
    two.run(10);
    assert_eq!((diagnostics(&two).islands, diagnostics(&two).sleeping_bodies), (0, 10));

    let falling = swarm(&format!("{EARTH}, restitution = 0.3"), "count = 500, radius = 0.07");
    assert!(diagnostics(&run(&falling, 1.0)).fallbacks.merged_steps > 0);
    let row = line([0.2, -1.9], [0.2, 0.0], 14, "radius = 0.1");
    let piston = "points = [[0, -2], [0, 2]], slide = [1, 0], period = 4";
    let jammed =
        run(&many(&format!("{EARTH}, restitution = 0, friction = 1"), row, &[piston]), 2.0);
    assert!(diagnostics(&jammed).fallbacks.jams > 0 && jammed.bodies().count() == 14);
}
