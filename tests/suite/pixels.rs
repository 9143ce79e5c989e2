//! A game in Bevy's own habits: pixels, `Vec2` and `Transform`.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use rebond::prelude::*;

use crate::support::*;

fn game(size: Vec2) -> App {
    let mut settings = WorldSettings::default();
    (settings.size, settings.gravity) = (size.into(), DVec2::new(0.0, -1500.0));
    (settings.restitution, settings.friction, settings.ball_collisions) = (0.2, 0.4, true);
    let mut app = App::new();
    app.insert_resource(settings).add_plugins((
        PhysicsPlugin::default(),
        ContactPlugin,
        SleepPlugin,
    ));
    app
}

fn run_ticks(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.run_schedule(FixedUpdate));
}

#[test]
fn a_heap_in_pixels_comes_to_rest_and_weighs_what_it_should() {
    let mut app = game(Vec2::new(300.0, 720.0));
    let world = app.world_mut();
    for number in 0..24u8 {
        let place = Vec2::new(
            f32::from(number % 4) * 70.0 - 100.0 + f32::from(number % 3),
            f32::from(number / 4) * 70.0 - 200.0,
        );
        let hitbox = if number % 5 == 0 {
            Hitbox::rectangle(Vec2::splat(48.0))
        } else {
            Hitbox::circle(30.0f32)
        };
        world.spawn((
            hitbox,
            Transform::from_translation(place.extend(0.0)),
            Velocity::from(Vec2::X * 200.0),
        ));
    }
    run_ticks(world, 300);
    assert_eq!(world.query::<&Sleeping>().iter(world).count(), 24);
    let weight = |all: Contacts| {
        all.iter().filter(|it| it.other == Obstacle::Border).map(|it| it.force.y).sum::<f64>()
    };
    near(world.run_system_once(weight).unwrap() / (24.0 * 1500.0), 1.0, 1e-3);
}

#[test]
fn a_level_of_many_screens_keeps_its_player_to_its_far_end() {
    let mut app = game(Vec2::new(60_000.0, 1000.0));
    let world = app.world_mut();
    world.resource_mut::<WorldSettings>().open = true;
    world.spawn(Wall::line(DVec2::new(-30_000.0, 0.0), DVec2::new(30_000.0, 10.0)));
    let start = (Position::from(Vec2::new(29_000.0, 300.0)), Velocity::from(Vec2::X * 600.0));
    let player = world.spawn((Hitbox::rectangle(Vec2::new(32.0, 48.0)), start)).id();
    run_ticks(world, 180);
    assert!(world.entity(player).contains::<Sleeping>());
    let is_on_ground = move |contacts: Contacts| contacts.of(player).any(|it| it.normal.y > 0.7);
    assert!(world.run_system_once(is_on_ground).unwrap());
}
