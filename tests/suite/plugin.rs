//! The plugin, in another program's app.

use bevy::{
    ecs::{entity_disabling::Disabled, system::RunSystemOnce},
    prelude::*,
    time::TimeUpdateStrategy,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rebond::{Scene, prelude::*};

use crate::support::*;

/// Each update is half a tick long.
fn app() -> App {
    let mut app = App::new();
    let mut settings = WorldSettings::default();
    settings.tick_rate = 50.0;
    app.add_plugins((MinimalPlugins, PhysicsPlugin::default()))
        .insert_resource(settings)
        .insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(10)));
    app
}

fn prediction(simulation: &mut Simulation, seconds: f64) -> Vec<Waypoint> {
    let BodyState { position, velocity, hitbox, .. } = body(simulation, 0);
    let predict = move |predictor: Predictor| {
        let path = predictor.path(position, velocity, hitbox);
        path.take_while(|waypoint| waypoint.time <= seconds).collect::<Vec<_>>()
    };
    simulation.world_mut().run_system_once(predict).unwrap()
}

#[test]
fn a_lone_body_follows_its_prediction_bit_for_bit() {
    let walls = [
        "points = [[-2, -1], [0, -1.5]], restitution = 1.2",
        "center = [1, 0], radius = 1, arc = [180, 360], friction = 0.2",
        "points = [[-1, 1], [0, 1]], spin = 100, slide = [1, 0]",
    ];
    let ball = ["position = [-2, 1], velocity = [3, 1]"];
    for text in [
        scene("gravity = [0, -9.81], restitution = 0.7", &ball, &walls),
        scene("drag = 0.1, law = 'whole'", &ball, &walls)
            + "seek = { target = [1, 1], strength = 9 }",
    ] {
        let mut simulation = start(&text);
        simulation.run(7);
        let predicted = prediction(&mut simulation, 10.0);
        let mut actual = vec![body(&simulation, 0).position];
        for _ in 0..600 {
            actual.extend(simulation.tick().map(|bounce| bounce.position));
            actual.push(body(&simulation, 0).position);
        }
        assert!(actual.len() > 606);
        assert_eq!(predicted.iter().map(|waypoint| waypoint.position).collect::<Vec<_>>(), actual);
    }
}

#[test]
fn a_paddle_stops_on_its_target_and_is_predicted_there() {
    let mut simulation = start(&scene("", &["position = [0, 1.5], velocity = [0, -1]"], &[]));
    let wall = Wall::rectangle(DVec2::new(-2.0, -1.0), DVec2::new(1.0, 0.2));
    let paddle = simulation.world_mut().spawn((wall, Paddle::new(DVec2::NEG_Y, 7.0))).id();
    let place = |simulation: &Simulation| simulation.world().get::<Position>(paddle).unwrap().0;
    at(place(&simulation), -2.0, -1.0);
    simulation.run(6);
    at(place(&simulation), -1.3, -1.0);
    simulation.run(12);
    at(place(&simulation), 0.0, -1.0);
    let bounce = prediction(&mut simulation, 5.0).iter().find_map(|waypoint| waypoint.bounce);
    assert_eq!(bounce.unwrap().other, Obstacle::Wall(paddle));
    at(bounce.unwrap().point, 0.0, -0.9);

    simulation.world_mut().get_mut::<Paddle>(paddle).unwrap().target = DVec2::NAN;
    simulation.run(3);
    at(place(&simulation), 0.0, -1.0);
}

#[test]
fn no_body_passes_through_a_paddle_that_is_shaken() {
    for (seed, collide) in [(1, false), (2, true), (3, true)] {
        let mut simulation = start(&format!(
            "seed = {seed}
            world = {{ {EARTH}, restitution = 0.5, ball_collisions = {collide} }}
            swarm = [{{ count = 40, radius = 0.05, speed = 3, region = [-2, 0, 2, 1.5] }}]"
        ));
        let floor = Wall::line(DVec2::new(-4.0, -1.0), DVec2::new(4.0, -1.0));
        let paddle = simulation.world_mut().spawn((floor, Paddle::new(DVec2::NEG_Y, 40.0))).id();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        for tick in 0..300 {
            if tick % 5 == 0 {
                let target =
                    DVec2::new(random.random_range(-0.5..0.5), random.random_range(-1.8..0.5));
                simulation.world_mut().get_mut::<Paddle>(paddle).unwrap().target = target;
            }
            simulation.run(1);
            let height = simulation.world().get::<Position>(paddle).unwrap().y;
            assert_eq!(simulation.bodies().filter(|body| body.position.y > height).count(), 40);
        }
    }
}

#[test]
fn a_transform_follows_smoothly_and_jumps_with_its_body() {
    let mut app = app();
    let moving = || (Hitbox::default(), Velocity(DVec2::X), Transform::from_xyz(0.0, 0.0, 7.0));
    let ball =
        app.world_mut().spawn((moving(), Wheel::default(), FollowPosition::scaled(100.0))).id();
    let other = app.world_mut().spawn(moving()).id();
    let frame = |app: &mut App| {
        app.update();
        *app.world().get::<Transform>(ball).unwrap()
    };
    let frames: Vec<_> = (0..10).map(|_| frame(&mut app)).collect();
    for pair in frames[2..].windows(2) {
        assert!((pair[1].translation - pair[0].translation).abs_diff_eq(Vec3::X, 1e-4), "{pair:?}");
    }
    assert_eq!(frames[9].translation.z, 7.0);
    assert_ne!(frames[9].rotation, frames[8].rotation);
    assert_eq!(app.world().get::<Transform>(other).unwrap().translation.x, 0.0);

    for x in [-2.0, 2.0] {
        app.world_mut().get_mut::<Position>(ball).unwrap().x = x;
        near(frame(&mut app).translation.x.into(), 100.0 * x, 1e-4);
    }
}

#[test]
fn a_follower_is_shown_at_its_position_under_any_parents() {
    let mut app = app();
    let world = app.add_plugins(TransformPlugin).world_mut();
    let tilted = Transform::from_xyz(30.0, -9.0, 2.0).with_rotation(Quat::from_rotation_z(1.0));
    let stage = world.spawn(tilted.with_scale(Vec3::splat(2.0))).id();
    let follower = |y: f64| {
        let motion = (Position(DVec2::Y * y), Velocity(DVec2::X), Wheel::default());
        (Hitbox::default(), motion, FollowPosition::scaled(100.0))
    };
    let [grandchild, child, free] = [(); 3].map(|()| world.spawn(follower(1.0)).id());
    world.entity_mut(child).insert(ChildOf(stage)).add_child(grandchild);
    for _ in 0..9 {
        app.world_mut().get_mut::<Transform>(stage).unwrap().translation.x += 5.0;
        app.update();
        let shown = |it| app.world().get::<GlobalTransform>(it).unwrap().compute_transform();
        for nested in [child, grandchild].map(shown) {
            assert!(nested.translation.abs_diff_eq(shown(free).translation.with_z(2.0), 1e-3));
            assert!(nested.rotation.abs_diff_eq(shown(free).rotation, 1e-4));
        }
    }
}

#[test]
fn a_body_or_a_sensor_with_no_position_starts_at_its_transform() {
    let mut app = app();
    let (world, placed) = (app.world_mut(), Transform::from_xyz(1.0, 0.5, 3.0));
    let (ball, pixels) = (Hitbox::default(), Transform::from_xyz(100.0, 50.0, 0.0));
    let parent = world.spawn(placed).id();
    let from_transform = [
        world.spawn((ball, placed)).id(),
        world.spawn((Sensor::circle(0.1), placed)).id(),
        world.spawn((ball, pixels, FollowPosition::scaled(100.0))).id(),
        world.spawn((ball, FollowPosition::default())).insert(placed).id(),
        world.spawn((ball, Transform::IDENTITY)).insert(ChildOf(parent)).id(),
    ];
    let at_origin = [
        world.spawn(ball).id(),
        world.spawn((ball, placed, Position(DVec2::ZERO))).id(),
        world.spawn((ball, placed)).insert(Position(DVec2::ZERO)).id(),
    ];
    at(world.get::<Position>(from_transform[0]).unwrap().0, 1.0, 0.5);
    (0..4).for_each(|_| app.update());
    let position = |entity| app.world().get::<Position>(entity).unwrap().0;
    assert_eq!(from_transform.map(position), [DVec2::new(1.0, 0.5); 5]);
    assert_eq!(at_origin.map(position), [DVec2::ZERO; 3]);
}

#[test]
fn a_despawned_wall_stops_nothing_even_when_another_takes_its_place() {
    let mut simulation = start(&scene("", &["position = [0, 0], velocity = [1, 0]"], &[]));
    let first = simulation.world_mut().spawn(Wall::circle(DVec2::X, 0.3)).id();
    simulation.run(1);
    simulation.world_mut().despawn(first);
    let second = simulation.world_mut().spawn(Wall::circle(2.0 * DVec2::X, 0.3)).id();
    let met: Vec<_> = (0..120).flat_map(|_| simulation.tick().next().copied()).collect();
    assert_eq!(met.iter().map(|bounce| bounce.other).collect::<Vec<_>>(), [Obstacle::Wall(second)]);
}

#[test]
fn a_paused_body_holds_still_and_its_path_is_known_before_any_tick() {
    #[derive(Resource)]
    struct Paused;
    let mut app = app();
    app.configure_sets(FixedUpdate, PhysicsTick.run_if(not(resource_exists::<Paused>)));
    let wall = app.insert_resource(Paused).world_mut().spawn(Wall::circle(DVec2::X, 0.1)).id();
    app.update();
    let first_met = |predictor: Predictor| {
        predictor
            .path(DVec2::ZERO, DVec2::X, default())
            .find_map(|waypoint| waypoint.bounce)
            .unwrap()
            .other
    };
    assert_eq!(app.world_mut().run_system_once(first_met).unwrap(), Obstacle::Wall(wall));

    let ball = app
        .world_mut()
        .spawn((Hitbox::default(), Velocity(DVec2::Y), FollowPosition::default()))
        .id();
    app.world_mut().remove_resource::<Paused>();
    (0..9).for_each(|_| app.update());
    app.insert_resource(Paused);
    (0..2).for_each(|_| app.update());
    for _ in 0..4 {
        app.update();
        let y = app.world().get::<Position>(ball).unwrap().y as f32;
        assert!(y > 0.0 && app.world().get::<Transform>(ball).unwrap().translation.y == y);
    }
}

#[test]
fn a_world_made_by_hand_is_captured_whole() {
    let mut app = App::new();
    app.add_plugins(PhysicsPlugin::default()).update();
    let world = app.world_mut();
    world.spawn((Hitbox::default(), Velocity(DVec2::X)));
    world.spawn(
        Wall::circle(DVec2::X, 0.1)
            .with_friction(0.5)
            .with_motion(WallMotion::about(DVec2::ZERO).spinning(9.0)),
    );
    world.run_schedule(FixedUpdate);
    let mut copy = start(&Scene::capture(world).to_toml().unwrap());
    copy.run(100);
    (0..100).for_each(|_| world.run_schedule(FixedUpdate));
    assert_eq!(body(&copy, 0).bounces, 1);
    assert_eq!(copy.capture().to_toml(), Scene::capture(world).to_toml());
}

#[test]
fn a_capture_keeps_forces_sensors_and_paddles_and_a_file_refuses_them_by_name() {
    let mut first = start(&scene("", &["position = [0, 1]", "position = [0, -1]"], &[]));
    let pushed = body(&first, 0).entity;
    let world = first.world_mut();
    world.entity_mut(pushed).insert((ConstantForce(DVec2::X), Sensor::circle(0.3)));
    world.spawn((Sensor::circle(0.5), Position(DVec2::ONE)));
    let gone = world.spawn(Wall::circle(DVec2::NEG_X, 0.1)).id();
    first.run(1);
    let bat = Wall::line(DVec2::new(-1.0, -1.5), DVec2::new(-1.0, -0.5));
    first.world_mut().spawn((bat, Paddle::new(DVec2::NEG_Y, 1.0)));
    first.world_mut().despawn(gone);
    first.run(1);

    let captured = first.capture();
    let mut second = Simulation::new(&captured).unwrap();
    for simulation in [&mut first, &mut second] {
        captured.spawn(simulation.world_mut()).unwrap();
        simulation.run(88);
        at(body(simulation, 0).velocity, 1.5, 0.0);
        at(body(simulation, 1).velocity, 2.0, 0.0);
        let world = simulation.world_mut();
        let mut occupied =
            Vec::from_iter(world.query::<&Occupants>().iter(world).map(|it| it.iter().len()));
        occupied.sort_unstable();
        assert_eq!(occupied, [0, 1]);
    }
    assert_eq!(first.state_hash(), second.state_hash());
    let refusal = captured.to_toml().unwrap_err().to_string();
    assert!(refusal.contains("ConstantForce, Sensor, Paddle"), "{refusal}");
    assert!(captured.without_attachments().to_toml().unwrap().contains("[[wall]]"));
}

#[test]
fn a_body_with_no_way_out_is_reported_crushed() {
    let mut simulation = start(&scene("restitution = 0", &["position = [0, -1]"], &[]));
    let (ball, lid) =
        (body(&simulation, 0).entity, Wall::line(DVec2::new(-4.0, 0.0), DVec2::new(4.0, 0.0)));
    simulation.world_mut().spawn((lid, Paddle::new(DVec2::new(0.0, -1.9), 2.0)));
    let mut crushed = Vec::new();
    for _ in 0..90 {
        simulation.run(1);
        let messages = simulation.world().resource::<Messages<Crushed>>();
        crushed.extend(messages.iter_current_update_messages().map(|message| message.body));
    }
    assert_eq!((crushed, simulation.bodies().count()), (vec![ball], 0));
    assert_eq!(simulation.world().removed::<Hitbox>().count(), 0);
}

#[test]
fn a_wall_that_is_nudged_still_stops_a_body() {
    let mut simulation = start(&scene("", &["position = [0, 0], velocity = [1, 0]"], &[]));
    let upright = |x: f64| Wall::line(DVec2::new(x, -1.0), DVec2::new(x, 1.0));
    let wall = simulation.world_mut().spawn(upright(1.0)).id();
    simulation.run(1);
    simulation.world_mut().entity_mut(wall).insert(upright(1.001));
    simulation.run(119);
    at(body(&simulation, 0).position, -0.398, 0.0);
}

#[test]
fn swapping_which_wall_is_disabled_takes_effect() {
    let mut simulation = start(&scene("", &["position = [0, 0], velocity = [1, 0]"], &[]));
    let [near, far] =
        [1.0, 2.0].map(|x| simulation.world_mut().spawn(Wall::circle(x * DVec2::X, 0.1)).id());
    for (off, on) in [(far, near), (near, far)] {
        simulation.run(1);
        simulation.world_mut().entity_mut(off).insert(Disabled);
        simulation.world_mut().entity_mut(on).remove::<Disabled>();
    }
    let met = (0..120).find_map(|_| simulation.tick().next().map(|bounce| bounce.other));
    assert_eq!(met, Some(Obstacle::Wall(far)));
}

#[test]
fn any_three_walls_can_be_swapped_for_any_others() {
    let mut simulation = start(&scene("", &["position = [0, 1.7]"], &[]));
    let peg = |index: u8| Wall::circle(DVec2::new(0.5 * f64::from(index) - 1.5, 0.0), 0.1);
    let walls = [0, 1, 2, 3, 4, 5, 6].map(|index| simulation.world_mut().spawn(peg(index)).id());
    let triples = || (0u8..128).filter(|disabled| disabled.count_ones() == 3);
    for disabled in triples().flat_map(|first| triples().flat_map(move |second| [first, second])) {
        for (index, &wall) in walls.iter().enumerate() {
            let mut wall = simulation.world_mut().entity_mut(wall);
            if disabled & (1 << index) != 0 {
                wall.insert(Disabled)
            } else {
                wall.remove::<Disabled>()
            };
        }
        simulation.run(1);
        let missed = |query: SpatialQuery| {
            let is_missed = |&index: &u8| {
                let below = DVec2::new(0.5 * f64::from(index) - 1.5, -1.0);
                query.cast_ray(below, DVec2::Y, 1.5, &default()).is_none()
            };
            (0..7).filter(is_missed).map(|index| 1 << index).sum::<u8>()
        };
        assert_eq!(simulation.world_mut().run_system_cached(missed).unwrap(), disabled);
    }
}

#[test]
fn sizes_and_rates_out_of_range_neither_hang_nor_spoil_other_bodies() {
    for radius in [0.0, -0.1, f64::NAN] {
        let mut simulation = start(&scene("ball_collisions = true", &[], &[]));
        let world = simulation.world_mut();
        world.spawn((
            Hitbox::Circle { radius },
            Position(DVec2::new(1.0, -1.0)),
            Velocity(DVec2::NEG_Y),
        ));
        let valid = world.spawn((Hitbox::default(), Position(DVec2::Y), Velocity(DVec2::X))).id();
        world.spawn((
            Wall::line(DVec2::new(-4.0, 0.0), DVec2::new(4.0, 0.0)),
            Paddle::new(DVec2::new(0.0, -3.0), 9.0),
        ));
        simulation.run(60);
        simulation.world_mut().resource_mut::<WorldSettings>().tick_rate = 0.0;
        simulation.run(5);
        at(simulation.world().get::<Position>(valid).unwrap().0, 1.0, 1.0);
    }
}

#[test]
fn a_sparse_disabling_component_stops_its_own_bodies_and_no_others() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Frozen;

    let text = format!(
        "world = {{ {EARTH}, ball_collisions = true }}\nseek.strength = 3\nswarm = [{{ count = 20, speed = 2 }}]"
    );
    let mut simulation = start(&text);
    let world = simulation.world_mut();
    world.register_disabling_component::<Frozen>();
    let frozen = world.spawn((Hitbox::default(), Velocity(DVec2::X), Frozen)).id();
    simulation.run(60);
    assert_eq!(simulation.state_hash(), run(&text, 1.0).state_hash());
    assert_eq!(simulation.world().get::<Position>(frozen).unwrap().0, DVec2::ZERO);
    simulation.world_mut().entity_mut(frozen).remove::<Frozen>();
    simulation.run(1);
    assert_ne!(simulation.world().get::<Velocity>(frozen).unwrap().0, DVec2::X);
}

#[test]
fn a_capture_keeps_the_wheels_that_a_program_adds_or_removes() {
    let balls = ["position = [0, 1], velocity = [5, 1], look = 'wheel'"];
    let mut simulation = start(&scene("", &balls, &[]));
    let unwheeled = body(&simulation, 0).entity;
    simulation.world_mut().entity_mut(unwheeled).remove::<Wheel>();
    for hitbox in [Hitbox::default(), Hitbox::Box { size: DVec2::ONE }] {
        simulation.world_mut().spawn((hitbox, Velocity(DVec2::new(7.0, 0.0)), Wheel::default()));
    }
    simulation.run(40);
    let mut resumed = start(&Scene::capture(simulation.world_mut()).to_toml().unwrap());
    for simulation in [&mut simulation, &mut resumed] {
        simulation.run(60);
    }
    let reversals = resumed.bodies().map(|body| body.wheel.map(|wheel| wheel.reversals));
    assert_eq!(reversals.collect::<Vec<_>>(), [None, Some(2), Some(2)]);
    assert_eq!(resumed.state_hash(), simulation.state_hash());
}
