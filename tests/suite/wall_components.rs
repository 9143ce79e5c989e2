//! A wall's properties are components, which a program can insert, change and remove.

use bevy::prelude::*;
use rebond::{
    physics::{Control, Effects},
    prelude::*,
};

use crate::support::*;

fn upright() -> Wall {
    Wall::line(DVec2::new(1.1, -1.0), DVec2::new(1.1, 1.0))
}

/// A ball that meets [`upright`] after a second.
fn approaching(wall: impl Bundle) -> (Simulation, Entity) {
    let ball = "position = [0, 0], velocity = [1, 0], radius = 0.1";
    let mut simulation = start(&scene("", &[ball], &[]));
    let wall = simulation.world_mut().spawn(wall).id();
    (simulation, wall)
}

#[test]
fn the_builders_insert_components_and_only_those_asked_for() {
    let motion = WallMotion::about(DVec2::ZERO).spinning(5.0);
    let (simulation, wall) =
        approaching(upright().with_restitution(0.5).with_motion(motion).with_belt(2.0));
    let wall = simulation.world().entity(wall);
    let surface = wall.get::<Surface>().unwrap();
    assert_eq!((surface.restitution, surface.belt), (Some(0.5), Some(2.0)));
    assert_eq!(wall.get(), Some(&motion));
    assert!(!wall.contains::<Effects>() && !wall.contains::<Control>());
}

#[test]
fn a_surface_acts_however_it_reaches_its_wall() {
    let changes: [fn(EntityWorldMut); 3] = [
        |mut wall| wall.get_mut::<Surface>().unwrap().restitution = Some(0.5),
        |mut wall| _ = wall.insert(upright().with_restitution(0.5)),
        |mut wall| *wall.get_mut::<Wall>().unwrap() = upright().with_restitution(0.5),
    ];
    for change in changes {
        let (mut simulation, wall) = approaching(upright());
        simulation.run(10);
        change(simulation.world_mut().entity_mut(wall));
        simulation.run(110);
        at(body(&simulation, 0).position, 0.5, 0.0);
    }
}

#[test]
fn a_builder_adds_to_a_surface_and_removing_that_makes_the_wall_plain() {
    let mut damper = Surface::default();
    damper.restitution = Some(0.5);
    for (is_removed, x) in [(false, 0.5), (true, 0.0)] {
        let (mut simulation, wall) = approaching((upright().with_friction(0.3), damper));
        simulation.run(10);
        if is_removed {
            simulation.world_mut().entity_mut(wall).remove::<Surface>();
        }
        simulation.run(110);
        at(body(&simulation, 0).position, x, 0.0);
    }
}

#[test]
fn a_wall_that_loses_its_motion_is_back_where_it_is_drawn() {
    let away = WallMotion::about(DVec2::ZERO).sliding(DVec2::X, 4.0);
    let (mut simulation, wall) = approaching((upright(), away));
    simulation.run(30);
    let shape =
        |it: &Simulation| it.world().get::<Wall>(wall).unwrap().current_shape().into_owned();
    assert_ne!(shape(&simulation), upright().shape);
    simulation.world_mut().entity_mut(wall).remove::<WallMotion>();
    simulation.run(90);
    assert_eq!(shape(&simulation), upright().shape);
    at(body(&simulation, 0).position, 0.0, 0.0);
}

#[test]
fn a_broken_wall_that_loses_its_effects_stands_again() {
    let (mut simulation, wall) = approaching((upright(), Effects::default().breaking_after(0)));
    let is_broken = |it: &Simulation| it.world().get::<Wall>(wall).unwrap().is_broken();
    simulation.run(10);
    assert!(is_broken(&simulation));
    simulation.world_mut().entity_mut(wall).remove::<Effects>();
    simulation.run(110);
    assert!(!is_broken(&simulation));
    at(body(&simulation, 0).position, 0.0, 0.0);
}

#[test]
fn of_coincident_walls_the_last_spawned_turns_a_body_whatever_their_components() {
    let scoring = Effects::default().scoring(1);
    for is_last_plain in [false, true] {
        let (mut simulation, first) = approaching(upright());
        let last = simulation.world_mut().spawn(upright().with_restitution(0.5)).id();
        simulation.world_mut().entity_mut(if is_last_plain { first } else { last }).insert(scoring);
        simulation.run(120);
        at(body(&simulation, 0).position, 0.5, 0.0);
    }
}
