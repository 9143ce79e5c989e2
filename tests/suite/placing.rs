//! A body that a program spawns or enlarges among others stays where it was put.

use bevy::prelude::Entity;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rebond::prelude::*;

use crate::{random_scene::seeds, support::*};

const ROW: [&str; 3] =
    ["position = [-0.4, 0], mass = 50", "position = [0, 0]", "position = [0.4, 0]"];

fn deepest_overlap(simulation: &Simulation, of: Entity) -> f64 {
    let own = simulation.bodies().find(|body| body.entity == of).unwrap();
    let others = simulation.bodies().filter(|body| body.entity != of);
    others
        .map(|it| -gap(rounded(own.hitbox), rounded(it.hitbox), own.position - it.position))
        .fold(0.0, f64::max)
}

#[test]
fn a_new_body_stays_however_slight_its_overlap() {
    for depth in [0.001, 0.02, 0.3] {
        let mut table = run(&scene(COLLIDING, &ROW, &[]), 0.1);
        let place = DVec2::new(-0.8 + depth, 0.0);
        let new = table.world_mut().spawn((Hitbox::default(), Position(place))).id();
        table.run(1);
        assert_eq!((body(&table, 3).position, fastest(&table)), (place, 0.0));
        near(deepest_overlap(&table, new), 0.0, 1e-4);
    }
}

#[test]
fn a_body_that_grows_stays_at_once_or_by_degrees() {
    for steps in [1, 50] {
        let mut table = run(&scene(COLLIDING, &ROW, &[]), 0.1);
        let middle = body(&table, 1).entity;
        for step in 1..=steps {
            let radius = 0.2 + 0.3 * f64::from(step) / f64::from(steps);
            table.world_mut().entity_mut(middle).insert(Hitbox::Circle { radius });
            table.run(1);
        }
        assert_eq!((body(&table, 1).position, fastest(&table)), (DVec2::ZERO, 0.0));
        near(body(&table, 0).position.x, -0.7, 1e-4);
        near(body(&table, 2).position.x, 0.7, 1e-4);
    }
}

#[test]
fn a_body_that_grows_in_a_pile_stays_and_a_rollback_or_a_file_knows_which_it_was() {
    let text = swarm(
        &format!("{EARTH}, size = [2, 4], restitution = 0.1, friction = 0.3"),
        "count = 40, radius = 0.12",
    );
    let mut pile = run(&text, 3.0);
    let distance = |body: &BodyState| body.position.distance(DVec2::new(0.0, -1.5));
    let middle = pile.bodies().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
    let (middle, place) = (middle.entity, middle.position);
    pile.world_mut().entity_mut(middle).insert(Hitbox::Circle { radius: 0.25 });
    let saved = Checkpoint::save(pile.world_mut());
    let mut reopened = start(&pile.capture().to_toml().unwrap());
    reopened.run(21);
    let outcomes = [(); 2].map(|()| {
        pile.run(1);
        // It may then fall for one tick, or be pushed as far.
        near(pile.world().get::<Position>(middle).unwrap().distance(place), 0.0, 9.81 / 3600.0);
        near(deepest_overlap(&pile, middle), 0.0, 0.05 * 0.24);
        pile.run(20);
        let hash = pile.state_hash();
        saved.restore(pile.world_mut());
        hash
    });
    assert_eq!(outcomes, [reopened.state_hash(); 2]);
}

#[test]
fn a_new_body_gives_way_to_one_that_has_no_room() {
    let mut table = run(&scene(COLLIDING, &["position = [2.8, 0], box = [0.4, 4]"], &[]), 0.1);
    table.world_mut().spawn((Hitbox::default(), Position(DVec2::new(2.5, 0.0))));
    table.run(1);
    near(body(&table, 1).position.distance(DVec2::new(2.4, 0.0)), 0.0, 0.004);
}

/// The play of `examples/merge.rs`, with each merged fruit put down at rest.
#[test]
fn merged_fruits_stay_where_they_are_put_or_close_by() {
    let world = "size = [440, 680], gravity = [0, -1500], restitution = 0.15, friction = 0.3, inertia = 'disc'";
    let radius = |kind: u64| 16.0 * 1.26f64.powi(kind as i32);
    let fruit =
        |kind, place| (Hitbox::circle(radius(kind)), Mass(radius(kind).powi(2)), Position(place));
    let mut moves = Vec::new();
    for seed in seeds(2) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut jar = start_watched(&scene(&format!("{COLLIDING}, {world}"), &[], &[]));
        let mut merged = Vec::<(Entity, DVec2, f64)>::new();
        for tick in 0..2400 {
            if tick % 24 == 0 {
                let place = DVec2::new(random.random_range(-180.0..180.0), 300.0);
                jar.world_mut().spawn(fruit(random.random_range(0..4), place));
            }
            jar.run(1);
            let world = jar.world_mut();
            moves.extend(merged.drain(..).map(|(it, place, size)| {
                world.get::<Position>(it).unwrap().distance(place) / size
            }));
            for ContactStarted { entity, other, .. } in messages(world) {
                let Obstacle::Body(other) = other else { continue };
                let parts = [entity, other]
                    .map(|it| Some((*world.get::<Hitbox>(it)?, world.get::<Position>(it)?.0)));
                if let [Some((hitbox, here)), Some((its, there))] = parts
                    && hitbox == its
                {
                    let kind =
                        (1..).find(|&kind| radius(kind - 1) == hitbox.half_size().x).unwrap();
                    let (place, room) =
                        (here.midpoint(there), DVec2::new(220.0, 340.0) - radius(kind));
                    [entity, other].into_iter().for_each(|it| _ = world.despawn(it));
                    merged.push((
                        world.spawn(fruit(kind, place)).id(),
                        place.clamp(-room, room),
                        radius(kind),
                    ));
                }
            }
        }
    }
    // The moves are in radii. A tick's own motion is small, and the rest had a neighbour with no way out.
    let moved = moves.iter().filter(|&&distance| distance > 0.1).count();
    assert!(moves.len() > 100 && 8 * moved < moves.len(), "{moved} of {}", moves.len());
    assert!(moves.iter().all(|&distance| distance < 1.0), "{moves:?}");
}
