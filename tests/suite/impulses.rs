//! The impulse that a `Bounce` gives.

use rebond::prelude::*;

use crate::support::*;

fn first_impacts(text: &str) -> Vec<Bounce> {
    let mut simulation = start(text);
    let mut ticks = (0..60).map(|_| Vec::from_iter(simulation.tick().copied()));
    ticks.find(|bounces| !bounces.is_empty()).unwrap()
}

#[test]
fn a_wall_gives_one_plus_k_times_the_momentum_across_it_and_friction_s_share_along_it() {
    for collide in [false, true] {
        let world = format!("restitution = 0.5, friction = 0.1, ball_collisions = {collide}");
        let ball = "position = [0, -1], velocity = [3, -4], mass = 2";
        at(first_impacts(&scene(&world, &[ball], &[]))[0].impulse, -1.2, 12.0);
    }
}

#[test]
fn two_bodies_get_opposite_impulses() {
    let balls = ["position = [-1, 0], velocity = [4, 0]", "position = [0, 0], mass = 3"];
    let bounces = first_impacts(&scene(COLLIDING, &balls, &[]));
    assert_eq!(bounces[0].impulse, -bounces[1].impulse);
    for bounce in bounces {
        at(bounce.impulse, 6.0 * bounce.normal.x, 0.0);
    }
}

#[test]
fn the_impulses_of_a_tick_add_up_to_each_body_s_change_of_momentum() {
    let walls = "wall = [{ points = [[-1, 0], [0, -1], [1, 0]] }, { points = [[2, -1], [2, 0]] }, { points = [[2, 0], [2, 1]] },
        { points = [[-2.5, 1], [-1.5, 1]], hinge = { inertia = 1 } }]";
    let balls = "ball = [{ position = [0, 0], velocity = [0, -3], mass = 2 }, { position = [1.5, 0], velocity = [3, 0], mass = 3 },
        { position = [-2.3, 1.5], velocity = [0, -3], mass = 4 }, { position = [-0.6, 1.5], velocity = [3, 0], mass = 5 },
        { position = [0.4, 1.25] }, { position = [0.4, 1.75] }]";
    for keys in [
        "law = 'normal'",
        "law = 'whole'",
        "friction = 0.2",
        "ball_collisions = true, law = 'whole'",
        "ball_collisions = true, friction = 0.2",
    ] {
        let mut simulation =
            start(&format!("world = {{ restitution = 0.8, {keys} }}\n{walls}\n{balls}"));
        let mut count = 0;
        for _ in 0..40 {
            let before = Vec::from_iter(simulation.bodies().map(|body| body.velocity));
            let bounces = Vec::from_iter(simulation.tick().copied());
            for (body, before) in simulation.bodies().zip(before) {
                let own = bounces.iter().filter(|bounce| bounce.body == body.entity);
                let sum: DVec2 = own.map(|bounce| bounce.impulse).sum();
                near(sum.distance((body.velocity - before) * body.mass), 0.0, 1e-9);
            }
            count += bounces.len();
        }
        assert!(count >= 5, "{keys}");
    }
}
