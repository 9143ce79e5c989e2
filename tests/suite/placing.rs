//! A body that a program spawns or enlarges among others stays where it was put.

use bevy::prelude::Entity;
use rebond::prelude::*;

use crate::support::*;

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
fn a_body_that_grows_in_a_pile_stays_and_a_rollback_knows_which_it_was() {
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
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn a_new_body_gives_way_to_one_that_has_no_room() {
    let mut table = run(&scene(COLLIDING, &["position = [2.8, 0], box = [0.4, 4]"], &[]), 0.1);
    table.world_mut().spawn((Hitbox::default(), Position(DVec2::new(2.5, 0.0))));
    table.run(1);
    near(body(&table, 1).position.distance(DVec2::new(2.4, 0.0)), 0.0, 0.004);
}
