//! A body's own friction, drag and gravity scale.

use rebond::prelude::*;

use crate::support::*;

#[test]
fn gravity_is_scaled_for_one_body() {
    let balls = [
        "position = [-1, 1], gravity_scale = 0.5",
        "position = [0, 1]",
        "position = [1, 0], gravity_scale = -1",
    ];
    let simulation = run(&scene(EARTH, &balls, &[]), 0.5);
    for (id, y) in [0.386875, -0.22625, 1.22625].into_iter().enumerate() {
        near(body(&simulation, id).position.y, y, 1e-12);
    }
}

#[test]
fn a_wall_s_friction_wins_over_the_body_s_and_that_over_the_world_s() {
    let world = format!("{EARTH}, restitution = 0, friction = 0.9");
    let floor = "points = [[-3, 0], [3, 0]]";
    for (own, of_wall, friction) in [
        ("", "", 0.9),
        (", friction = 0.3", "", 0.3),
        (", friction = 0.3", ", friction = 0.5", 0.5),
    ] {
        let ball = format!("position = [-2, 0.2], velocity = [3, 0]{own}");
        let simulation = run(&scene(&world, &[&ball], &[&format!("{floor}{of_wall}")]), 2.0);
        near(body(&simulation, 0).position.x, -2.0 + 9.0 / (2.0 * friction * 9.81), 1e-9);
    }
}

#[test]
fn two_bodies_take_the_mean_of_their_frictions() {
    let glancing = ["position = [-1, 0.3], velocity = [4, 0]", "position = [0, 0]"];
    let stacked = [
        "position = [0, -1.8], box = [5, 0.4], mass = 1e3",
        "position = [-2, -1.5], box = [0.2, 0.2], velocity = [2, 0]",
    ];
    for (world, [a, b], walls) in [
        (COLLIDING.to_owned(), glancing, "5"),
        (format!("{COLLIDING}, {EARTH}, restitution = 0"), stacked, "-2"),
    ] {
        let floor = format!("points = [[-3, {walls}], [3, {walls}]], friction = 1");
        let own = [format!("{a}, friction = 0.125"), b.to_owned()];
        let mixed =
            run(&scene(&format!("{world}, friction = 0.25"), &[&own[0], &own[1]], &[&floor]), 0.5);
        let with = |friction| {
            run(&scene(&format!("{world}, friction = {friction}"), &[a, b], &[&floor]), 0.5)
                .state_hash()
        };
        assert_eq!(mixed.state_hash(), with(0.1875));
        assert_ne!(mixed.state_hash(), with(0.25));
    }
}

#[test]
fn own_drag_replaces_the_world_s() {
    let balls = [
        "position = [-2, 1], velocity = [1, 0], drag = 2",
        "position = [-2, 0], velocity = [1, 0]",
        "position = [-2, -1], velocity = [1, 0], drag = 0",
    ];
    for world in ["drag = 0.5", "drag = 0.5, ball_collisions = true"] {
        let simulation = run(&scene(world, &balls, &[]), 1.0);
        for (id, drag) in [2.0, 0.5, 0.0f64].into_iter().enumerate() {
            near(body(&simulation, id).velocity.x, (-drag).exp(), 1e-12);
        }
    }
}

/// Every path of the physics must read the body's value, and none the world's.
#[test]
fn values_that_every_body_has_act_as_the_world_s_do() {
    let walls = "wall = [{ center = [0, -1], radius = 0.5 }, { points = [[1, 0], [2.5, 0]], spin = 40 },
        { points = [[-2.5, 0], [-1, 0]], hinge = { inertia = 1 } }, { center = [0, 0], radius = 1.9, arc = [200, 340] }]
        portal = [{ from = [[2, -1.5], [2.9, -1.5]], to = [[-1, 1.7], [-0.1, 1.7]] }]";
    for (collide, inertia) in [(false, "none"), (true, "none"), (true, "disc")] {
        let outcome = |of_world: &str, own: &str| {
            let simulation = run_with_ledger(&format!(
                "world = {{ ball_collisions = {collide}, inertia = '{inertia}', restitution = 0.4, {of_world} }}
                swarm = [{{ count = 30, radius = 0.12, speed = 3{own} }}]\n{walls}"), 2.0);
            (simulation.state_hash(), accounts(&simulation))
        };
        assert_eq!(
            outcome(
                "gravity = [0, -4], friction = 0.9, drag = 3",
                ", gravity_scale = 2, friction = 0.25, drag = 0.5"
            ),
            outcome("gravity = [0, -8], friction = 0.25, drag = 0.5", ""),
        );
    }
}

#[test]
fn a_change_of_a_body_s_own_friction_wakes_its_pile() {
    let balls = ["position = [0, -1.8], box = [3, 0.4]", "position = [0, -1.5], box = [0.2, 0.2]"];
    let mut simulation = run(
        &scene(
            "ball_collisions = true, gravity = [2, -9.81], friction = 0.5, restitution = 0",
            &balls,
            &[],
        ),
        1.0,
    );
    assert_eq!(
        simulation.world().resource::<rebond::physics::SolverDiagnostics>().sleeping_bodies,
        2
    );
    let lower = body(&simulation, 0).entity;
    simulation.world_mut().entity_mut(lower).insert(Friction(0.0));
    simulation.run(6);
    near(body(&simulation, 0).velocity.x, 0.2, 1e-6);
}

#[test]
fn own_values_are_saved_and_checked() {
    let ball =
        "position = [0, 1], velocity = [3, 0], friction = 0.3, drag = 0.2, gravity_scale = 1.5";
    assert_resumes(&scene(EARTH, &[ball], &[]), 40);
    assert_refused("[[ball]]\nposition = [0, 0]\nfriction = -1", 3, "friction");

    let mut simulation = start(EARTH.replace("gravity", "world.gravity").as_str());
    let world = simulation.world_mut();
    let bodies = [(); 3].map(|()| world.spawn(Hitbox::default()).id());
    simulation.run(1);
    let world = simulation.world_mut();
    world.entity_mut(bodies[0]).insert(Friction(-1.0));
    world.entity_mut(bodies[1]).insert(AirDrag(f64::NAN));
    world.entity_mut(bodies[2]).insert(GravityScale(f64::INFINITY));
    simulation.run(1);
    for body in bodies {
        assert!(simulation.world().entity(body).contains::<Faulty>());
        assert!(simulation.world().get::<Position>(body).unwrap().is_finite());
    }
}
