//! Bodies and walls on different layers pass through each other.

use bevy::prelude::*;
use rebond::{Scene, prelude::*};

use crate::{random_scene::*, support::*};

const GHOST: &str = "layers = [1], collides_with = [1]";

fn layers_of(world: &World, entity: Entity) -> CollisionLayers {
    let of_wall = world.get::<Surface>(entity).map(|surface| surface.layers);
    of_wall.or(world.get(entity).copied()).unwrap_or_default()
}

#[test]
fn only_things_that_each_collide_with_the_other_meet() {
    for (ball, wall, meets) in [
        ("", "", true),
        ("layers = [3],", "", true),
        ("layers = [3],", "collides_with = [0, 2],", false),
        ("collides_with = [31],", "layers = [1, 31],", true),
        ("collides_with = [31],", "", false),
        ("layers = [],", "", false),
    ] {
        let shot = format!("{ball} position = [0, 0], velocity = [1, 0]");
        for moves in ["", ", slide = [0.1, 0]", ", follow = 'y'", ", one_way = true"] {
            let wall = format!("{wall} points = [[1, -1], [1, 1]]{moves}");
            let simulation = run(&scene("", &[&shot], &[&wall]), 2.0);
            assert_eq!(body(&simulation, 0).bounces, u64::from(meets), "{shot} {wall}");
        }
        let simulation =
            run(&scene(COLLIDING, &[&shot, &format!("{wall} position = [1, 0]")], &[]), 2.0);
        assert_eq!(body(&simulation, 1).bounces > 0, meets, "{shot} {wall}");
        // The border holds them all.
        assert!(body(&run(&scene("", &[&shot], &[]), 4.0), 0).velocity.x < 0.0);
    }
}

#[test]
fn two_heaps_lie_in_each_other_and_fall_through_the_walls_of_neither() {
    let text = format!(
        "world = {{ {EARTH}, {COLLIDING}, restitution = 0.2, friction = 0.3, size = [2, 6] }}
        swarm = [{{ count = 120, radius = 0.1 }}, {{ count = 120, radius = 0.1, {GHOST} }}]
        wall = [
            {{ points = [[-1, -2], [1, -2]], layers = [2], collides_with = [2] }},
            {{ points = [[-0.5, -2.4], [0.5, -2.4]], spin = 90, layers = [] }},
        ]"
    );
    let simulation = run(&text, 5.0);
    let places: Vec<_> = simulation.bodies().map(|body| body.position).collect();
    for heap in places.chunks(120) {
        let apart =
            |(index, a): (usize, &DVec2)| heap[..index].iter().all(|b| a.distance(*b) > 0.195);
        assert!(heap.iter().enumerate().all(apart));
        let top = heap.iter().map(|place| place.y).fold(-3.0, f64::max);
        // One heap on the other would reach above 1.
        assert!((-1.0..0.0).contains(&top), "{top}");
    }
}

#[test]
fn in_random_scenes_nothing_bounces_off_other_layers_and_a_save_goes_on_alike() {
    let make = |seed| {
        let mut generated = RandomScene::new(seed, false);
        generated.world().walls(6).balls(25);
        let mut parts = generated.text.clone();
        for header in ["[[wall]]\n", "[[ball]]\n"] {
            let keys =
                ["", "layers = [1]\ncollides_with = [1]\n", "layers = [2]\ncollides_with = [0]\n"];
            let mut tables = parts.split(header);
            let first = tables.next().unwrap().to_owned();
            parts = tables.fold(first, |text, table| text + header + generated.pick(&keys) + table);
        }
        generated.text = parts;
        generated
    };
    let mut count = 0;
    for (generated, mut simulation) in started(24, make) {
        for _ in 0..90 {
            let bounces: Vec<_> = simulation.tick().copied().collect();
            let world = simulation.world();
            for (body, other) in bounces.iter().filter_map(|it| Some((it.body, it.other.entity()?)))
            {
                let is_there = |entity| world.get_entity(entity).is_ok();
                let meets = layers_of(world, body).interacts_with(layers_of(world, other));
                assert!(meets || !is_there(body) || !is_there(other), "{}", generated.text);
                count += 1;
            }
        }
        let mut copy = start(&simulation.capture().to_toml().unwrap());
        simulation.run(30);
        copy.run(30);
        assert_eq!(copy.state_hash(), simulation.state_hash(), "{}", generated.text);
    }
    assert!(count > 1000);
}

#[test]
fn a_sleeper_whose_layers_change_falls_through() {
    let balls = ["position = [0, 0.2]", "position = [0, 0.6]"];
    let world = format!("{EARTH}, {COLLIDING}, restitution = 0");
    let mut simulation = run(&scene(&world, &balls, &["points = [[-1, 0], [1, 0]]"]), 1.0);
    let top = body(&simulation, 1).entity;
    simulation.world_mut().entity_mut(top).insert(CollisionLayers::NONE);
    advance(&mut simulation, 1.0);
    at(body(&simulation, 0).position, 0.0, 0.2);
    at(body(&simulation, 1).position, 0.0, -1.8);
}

#[test]
fn a_wall_takes_the_layers_of_its_entity() {
    let mut simulation = start(&scene("", &["position = [0, 0], velocity = [1, 0]"], &[]));
    simulation.world_mut().spawn((Wall::circle(DVec2::X, 0.1), CollisionLayers::NONE));
    advance(&mut simulation, 2.0);
    at(body(&simulation, 0).position, 2.0, 0.0);
}

#[test]
fn a_wall_whose_entity_loses_its_layers_has_its_own_again() {
    for (own, x) in [(CollisionLayers::DEFAULT, -0.6), (CollisionLayers::NONE, 2.0)] {
        let mut simulation = start(&scene("", &["position = [0, 0], velocity = [1, 0]"], &[]));
        let other = CollisionLayers::new(LayerMask::layer(5), LayerMask::layer(5));
        let wall = simulation
            .world_mut()
            .spawn((Wall::circle(DVec2::X, 0.1).with_layers(own), other))
            .id();
        simulation.run(1);
        simulation.world_mut().entity_mut(wall).remove::<CollisionLayers>();
        simulation.run(119);
        at(body(&simulation, 0).position, x, 0.0);
        assert_eq!(simulation.world().get::<Surface>(wall).unwrap().layers, own);
    }
}

#[test]
fn a_body_that_loses_its_layers_long_before_a_tick_is_moved_out_of_a_wall() {
    let ghost = "position = [0, 0.1], layers = [3], collides_with = [3]";
    let mut simulation = run(&scene("", &[ghost], &["points = [[-1, 0], [1, 0]]"]), 0.1);
    let ghost = body(&simulation, 0).entity;
    simulation.world_mut().entity_mut(ghost).remove::<CollisionLayers>();
    (0..3).for_each(|_| simulation.world_mut().clear_trackers());
    simulation.run(1);
    at(body(&simulation, 0).position, 0.0, 0.2);
}

#[test]
fn a_layer_past_the_last_is_refused() {
    let error = Scene::parse("ball = [{ position = [0, 0], layers = [32] }]", "test").unwrap_err();
    assert!(error.to_string().contains("from 0 to 31"), "{error}");
}
