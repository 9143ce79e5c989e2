//! Islands at rest: they stay exactly still, and answer any change as if they had been awake.

use bevy::prelude::{Entity, World};
use rebond::{Scene, physics::SolverDiagnostics, prelude::*};

use crate::support::*;

const ROUGH: &str = "gravity = [0, -9.81], restitution = 0.3, friction = 0.3";

fn motions(simulation: &Simulation) -> Vec<(DVec2, DVec2)> {
    simulation.bodies().map(|body| (body.position, body.velocity)).collect()
}

fn sleepers(simulation: &Simulation) -> usize {
    simulation.world().resource::<SolverDiagnostics>().sleeping_bodies
}

/// A heap of `count` on a shelf that spans the arena.
fn heap(count: u32) -> Simulation {
    let swarm = swarm(
        &format!("{ROUGH}, size = [1.5, 8]"),
        &format!("count = {count}, radius = 0.1, region = [-0.75, -2.8, 0.75, 1.5]"),
    );
    run(&format!("{swarm}wall = [{{ points = [[-0.75, -3], [0.75, -3]] }}]"), 12.0)
}

/// A scene that has just been opened is awake.
fn awake_copy(simulation: &mut Simulation) -> Simulation {
    start(&Scene::capture(simulation.world_mut()).to_toml().unwrap())
}

#[test]
fn a_deep_pile_comes_wholly_to_rest_and_overlaps_by_under_a_hundredth() {
    let text =
        swarm(&format!("{ROUGH}, size = [2.1, 14]"), "count = 1500, radius = 0.05, speed = 2");
    let mut pile = run(&text, 20.0);
    assert_eq!(fastest(&pile), 0.0);
    assert!(closest(&pile) > 0.099, "{}", closest(&pile));
    let rest = motions(&pile);
    advance(&mut pile, 5.0);
    assert_eq!((motions(&pile), sleepers(&pile)), (rest, 1500));
}

#[test]
fn a_large_packing_in_which_all_touch_exactly_lets_other_bodies_move() {
    let text = swarm(
        &format!("{EARTH}, restitution = 0"),
        "count = 4000, radius = 0.02, region = [-3, -2, 3, -1]",
    );
    let packing = run(&format!("{text}ball = [{{ position = [0, 1.5] }}]"), 0.5);
    near(body(&packing, 0).velocity.y, -4.905, 1e-12);
}

#[test]
fn heaps_of_every_size_come_to_an_exact_stop() {
    for count in (2..40).step_by(3) {
        assert_eq!(fastest(&heap(count)), 0.0, "{count} bodies");
    }
}

#[test]
fn a_saved_heap_lies_as_still_as_it_did() {
    let mut heap = heap(60);
    let mut copy = awake_copy(&mut heap);
    for _ in 0..40 {
        copy.run(1);
        assert_eq!(motions(&copy), motions(&heap));
    }
    assert_eq!([&heap, &copy].map(sleepers), [60; 2]);
}

#[test]
fn sleepers_answer_each_change_as_if_they_had_been_awake() {
    fn shelf(world: &mut World) -> Entity {
        world.query::<(Entity, &Wall)>().single(world).unwrap().0
    }
    fn throw(world: &mut World, speed: f64) {
        let motion = (Position(DVec2::new(0.03, 0.5)), Velocity(DVec2::NEG_Y * speed));
        world.spawn((Hitbox::Circle { radius: 0.1 }, motion));
    }
    // Each change is given the lowest body.
    type Change = fn(&mut World, Entity);
    let changes: [(&str, Change); 8] = [
        ("an impact", |world, _| throw(world, 5.0)),
        ("a fast impact", |world, _| throw(world, 90.0)),
        ("the pull", |world, _| world.resource_mut::<WorldSettings>().gravity.x = 15.0),
        ("K", |world, _| world.resource_mut::<WorldSettings>().restitution = 1.5),
        ("a member's K", |world, lowest| _ = world.entity_mut(lowest).insert(Restitution(2.0))),
        ("a member's speed", |world, lowest| world.get_mut::<Velocity>(lowest).unwrap().y = 4.0),
        ("the lowest members less", |world, _| {
            let mut bodies = world.query::<(Entity, &Position)>();
            let lowest = bodies.iter(world).filter(|(_, position)| position.y < -2.85);
            let lowest: Vec<Entity> = lowest.map(|(body, _)| body).collect();
            lowest.into_iter().for_each(|body| _ = world.despawn(body));
        }),
        ("a wall less", |world, _| {
            let shelf = shelf(world);
            world.despawn(shelf);
        }),
    ];
    for (count, (name, change)) in [20, 60].into_iter().flat_map(|n| changes.map(|one| (n, one))) {
        let mut asleep = heap(count);
        assert_eq!((fastest(&asleep), sleepers(&asleep)), (0.0, count as usize));
        let (rest, mut awake) = (motions(&asleep), awake_copy(&mut asleep));
        for simulation in [&mut asleep, &mut awake] {
            let off_centre = |body: &BodyState| body.position.distance(DVec2::new(0.0, -3.0));
            let lowest = simulation.bodies().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
            let lowest = lowest.unwrap().entity;
            change(simulation.world_mut(), lowest);
            advance(simulation, 1.0);
        }
        assert!(motions(&asleep) == motions(&awake), "{name}, on {count}");
        let has_moved =
            |body: BodyState| rest.get(body.id as usize).is_some_and(|old| old.0 != body.position);
        assert!(asleep.bodies().any(has_moved), "{name} did not wake {count}");
    }
}
