//! Every wall that a body meets at one instant takes the hit.

use rebond::{physics::Score, prelude::*};

use crate::support::*;

const BALL: &str = "position = [0, -0.1], radius = 0.1, velocity = [0, 1]";

/// A brick whose underside is at y = 1.
fn brick(left: f64, right: f64, keys: &str) -> String {
    format!(
        "points = [[{left}, 1], [{right}, 1], [{right}, 1.2], [{left}, 1.2]], closed = true, {keys}"
    )
}

/// Two bricks meet at x = 0, and score 1 and 10.
fn bricks(keys: &str) -> Vec<String> {
    vec![
        brick(-0.5, 0.0, &format!("score = 1, {keys}")),
        brick(0.0, 0.5, &format!("score = 10, {keys}")),
    ]
}

fn shoot(world: &str, balls: &[&str], walls: &[String]) -> (Simulation, u64) {
    let walls: Vec<&str> = walls.iter().map(String::as_str).collect();
    let end = run(&scene(world, balls, &walls), 1.5);
    let score = end.world().resource::<Score>().0;
    (end, score)
}

#[test]
fn both_bricks_of_a_seam_break_and_the_ball_bounces_once() {
    for world in ["", COLLIDING] {
        let (mut end, score) = shoot(world, &[BALL], &bricks("hits = 1"));
        assert_eq!((score, body(&end, 0).bounces), (11, 1));
        assert_eq!(body(&end, 0).velocity, DVec2::NEG_Y);
        let world = end.world_mut();
        assert_eq!(world.query::<&Wall>().iter(world).filter(|wall| wall.is_broken()).count(), 2);
    }
}

#[test]
fn a_ball_beside_the_seam_and_a_box_in_line_with_it_hit_one_brick() {
    let beside = BALL.replace("[0, -0.1]", "[0.001, -0.1]");
    let in_line = "position = [-0.1, -0.1], box = [0.2, 0.2], velocity = [0, 1]";
    assert_eq!([&beside, in_line].map(|it| shoot("", &[it], &bricks("hits = 1")).1), [10, 1]);
}

#[test]
fn a_wide_box_hits_every_brick_that_its_side_meets() {
    let mut walls = bricks("hits = 1");
    walls.extend([brick(0.5, 1.0, "score = 100"), brick(1.0, 1.5, "score = 1000")]);
    let wide = "position = [0.25, -0.1], box = [1, 0.2], velocity = [0, 1]";
    assert_eq!(shoot("", &[wide], &walls).1, 111);
}

#[test]
fn a_seam_counts_for_moving_bricks_and_for_a_ball_that_another_touches() {
    assert_eq!(shoot("", &[BALL], &bricks("hits = 1, slide = [0, 0.2], period = 3")).1, 11);
    let follower = "position = [0, -0.3], radius = 0.1, velocity = [0, 1]";
    assert_eq!(shoot(COLLIDING, &[BALL, follower], &bricks("hits = 1")).1, 11);
}

#[test]
fn a_brick_that_would_not_stop_the_ball_takes_no_hit() {
    let ghost = brick(0.0, 0.5, "score = 10, layers = [3], collides_with = [3]");
    let one_way = "points = [[0, 1], [0.5, 1]], one_way = true, score = 100".to_owned();
    assert_eq!(shoot("", &[BALL], &[brick(-0.5, 0.0, "score = 1"), ghost, one_way]).1, 1);
}

#[test]
fn a_wall_under_another_and_each_of_two_springs_take_the_hit() {
    let doubled =
        [brick(-1.0, 1.0, "score = 1"), brick(-1.0, 1.0, "score = 10, restitution = 0.5")];
    let (end, score) = shoot("", &[BALL], &doubled);
    assert_eq!((score, body(&end, 0).velocity.y), (11, -0.5));
    let springs = [(-0.15, 1), (0.15, 10)].map(|(x, score)| {
        format!("center = [{x}, 1], radius = 0.1, launch_vx = 0, launch_vy = -1, score = {score}")
    });
    assert_eq!(shoot("", &[BALL], &springs).1, 11);
}

#[test]
fn a_wheel_reverses_once_at_a_seam_and_between_two_pegs() {
    let wheel = format!("{BALL}, look = 'wheel'");
    let pegs = [-0.15, 0.15].map(|x| format!("center = [{x}, 1], radius = 0.1, score = 1"));
    for (walls, wanted) in [(&bricks("hits = 1")[..], 11), (&pegs, 2)] {
        let (end, score) = shoot("", &[&wheel], walls);
        assert_eq!((score, body(&end, 0).wheel.unwrap().reversals), (wanted, 1));
    }
}
