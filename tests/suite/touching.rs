//! Bodies that touch: one answer for one instant, any masses, and no ghosts.

use rebond::prelude::*;

use crate::support::*;

/// Balls of radius 0.1 that touch in a row, from `first` toward the right.
fn row(first: [f64; 2], count: u32) -> impl Iterator<Item = String> {
    let x = move |index: u32| (10.0 * first[0] + f64::from(2 * index)) / 10.0;
    (0..count).map(move |index| format!("position = [{}, {}], radius = 0.1", x(index), first[1]))
}

fn struck_row(world: &str, striker: &str, row: impl Iterator<Item = String>) -> String {
    let row: Vec<String> = row.collect();
    let balls: Vec<&str> = [striker].into_iter().chain(row.iter().map(String::as_str)).collect();
    scene(&format!("{COLLIDING}, {world}"), &balls, &[])
}

fn heavy_on_light(restitution: f64, mass: u32, height: f64) -> String {
    let heavy = format!("position = [0, {height}], radius = 0.1, mass = {mass}");
    let world = format!("{COLLIDING}, {EARTH}, size = [4, 4], restitution = {restitution}");
    scene(&world, &["position = [0, -1.9], radius = 0.1", &heavy], &[])
}

#[test]
fn a_ball_that_meets_two_at_once_sends_them_off_alike() {
    let balls = [
        "position = [-1, 0], velocity = [2, 0], radius = 0.1",
        "position = [0, 0.1], radius = 0.1",
        "position = [0, -0.1], radius = 0.1",
    ];
    let end = run(&scene(&format!("{COLLIDING}, size = [20, 20]"), &balls, &[]), 1.0);
    let across = 0.4 * 3f64.sqrt();
    for (ball, [x, y]) in end.bodies().zip([[-0.4, 0.0], [1.2, across], [1.2, -across]]) {
        assert!(ball.velocity.abs_diff_eq(DVec2::new(x, y), 1e-12), "{ball:?}");
    }
}

#[test]
fn a_straight_pool_break_stays_its_own_mirror_image() {
    let mut table = start(rebond::scene::BuiltIn::named("pool-break").unwrap().text);
    for _ in 0..20 {
        advance(&mut table, 0.5);
        for ball in table.bodies() {
            let mirrored = |vector: DVec2| vector * DVec2::new(1.0, -1.0);
            let is_image = |other: BodyState| {
                other.position.abs_diff_eq(mirrored(ball.position), 1e-12)
                    && other.velocity.abs_diff_eq(mirrored(ball.velocity), 1e-12)
            };
            assert!(table.bodies().any(is_image), "ball {} at {} s", ball.id, table.seconds());
        }
    }
    assert!(table.bodies().all(|ball| ball.bounces > 0) && closest(&table) > 0.06 - 1e-9);
}

#[test]
fn a_row_at_k_0_ends_at_one_speed() {
    let striker = "position = [-1, 0], velocity = [2, 0], radius = 0.1";
    let end = run(&struck_row("size = [20, 4], restitution = 0", striker, row([0.0, 0.0], 9)), 2.0);
    end.bodies().for_each(|ball| near(ball.velocity.x, 0.2, 1e-12));
}

#[test]
fn an_impact_passes_down_a_long_row_that_rests_on_the_floor() {
    let world = format!("size = [30, 4], {EARTH}, restitution = 0.99");
    let striker = "position = [-6, -1.9], velocity = [2, 0], radius = 0.1";
    let end = run(&struck_row(&world, striker, row([-5.0, -1.9], 50)), 0.6);
    near(body(&end, 50).velocity.x, 2.0 * 0.995f64.powi(50), 1e-9);
}

#[test]
fn at_k_0_a_heavy_ball_stops_dead_on_a_light_one() {
    let end = run(&heavy_on_light(0.0, 100, 0.0), 0.65);
    at(body(&end, 1).position, 0.0, -1.7);
    at(body(&end, 1).velocity, 0.0, 0.0);
}

#[test]
fn a_heavy_ball_comes_to_rest_on_a_light_one_and_the_ledger_balances() {
    for (restitution, mass) in [(0.5, 100), (0.3, 1000), (0.3, 10_000)] {
        let mut stack = start(&heavy_on_light(restitution, mass, 0.5));
        Ledger::open(stack.world_mut());
        for _ in 0..1200 {
            stack.run(1);
            assert!(body(&stack, 1).position.y > -1.701, "{mass} kg: {:?}", body(&stack, 1));
        }
        at(body(&stack, 0).position, 0.0, -1.9);
        near(body(&stack, 1).position.y, -1.7, 1e-4);
        assert_eq!(fastest(&stack), 0.0);
        let error = stack.world().resource::<Ledger>().error(&Totals::of(stack.world()));
        near(error / f64::from(mass), 0.0, 1e-6);
    }
}

#[test]
fn a_near_miss_beside_a_stack_is_not_felt() {
    for margin in [2e-3, 2e-6] {
        let place = |height: f64| format!("position = [0, {}], radius = 0.1", height + margin);
        let (lower, upper) = (place(-1.7), place(-1.5));
        let bullet = "position = [-15.24, -1.9], velocity = [30, 0], radius = 0.1";
        let ledge = format!("points = [[-0.01, {0}], [0.01, {0}]]", margin - 1.8);
        let world = format!("{COLLIDING}, {EARTH}, size = [60, 4], restitution = 0.5");
        let end = run(&scene(&world, &[bullet, &lower, &upper], &[&ledge]), 0.8);
        assert_eq!(body(&end, 0).velocity.x, 30.0);
        assert_eq!([1, 2].map(|id| body(&end, id).position.x), [0.0; 2]);
    }
}

#[test]
fn a_crate_slides_over_the_seams_between_crates() {
    let floor = (-2..4)
        .map(|x| format!("position = [{}, -1.8], box = [0.4, 0.4]", f64::from(4 * x) / 10.0));
    let slider = "position = [-0.8, -1.5], velocity = [1, 0], box = [0.2, 0.2]";
    let world = format!("size = [10, 4], {EARTH}, restitution = 0");
    let end = run(&struck_row(&world, slider, floor), 1.5);
    at(body(&end, 0).position, 0.7, -1.5);
    at(body(&end, 0).velocity, 1.0, 0.0);
}

#[test]
fn a_piston_crushes_what_has_no_room_and_the_rest_keep_their_size() {
    for seed in 0..30 {
        let mut squeeze = start(&format!(
            "seed = {seed}
            world = {{ {COLLIDING}, {EARTH}, size = [4, 1], restitution = 0 }}
            swarm = [{{ count = 13, radius = 0.1, region = [0.2, -0.5, 2, 0.5] }}]
            wall = [{{ points = [[0, -0.5], [0, 0.5]], slide = [1.7, 0], period = 4 }}]"
        ));
        advance(&mut squeeze, 1.0);
        for tick in 0..120 {
            let before: Vec<_> = squeeze.bodies().map(|ball| (ball.id, ball.position)).collect();
            squeeze.run(1);
            assert!(closest(&squeeze) > 0.194, "seed {seed}, tick {tick}: {}", closest(&squeeze));
            for ball in squeeze.bodies() {
                let (_, from) = before.iter().find(|(id, _)| *id == ball.id).unwrap();
                assert!(from.distance(ball.position) < 0.2, "seed {seed}, tick {tick}: {ball:?}");
            }
        }
        // The gap ends a ball and a half wide, which has room for six at most.
        assert!((3..=6).contains(&squeeze.bodies().count()), "{}", squeeze.bodies().count());
    }
}
