//! A checkpoint that is restored replays to the same bits.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use rebond::{Scene, physics::Input, prelude::*};

use crate::{random_scene::*, support::*};

/// A heap that sleeps, under bricks that break, with most other things that have state.
const BUSY: &str = "
    world = { gravity = [0, -9.81], restitution = 0.3, friction = 0.3, ball_collisions = true, size = [12, 8] }
    swarm = [{ count = 60, radius = 0.12, region = [-6, -4, -4, -1] }]
    ball = [{ position = [4, 2], string = { anchor = [3, 2] }, inertia = 'disc', look = 'wheel' }]
    emitter = [{ position = [0, 3], rate = 3, heading = 180, spread = 60, speed = 3, radius = 0.1 }]
    drain = [{ region = [-3, -4, 6, -3.5] }]
    counter = [{ region = [-3, -3, 3, 0], bins = 4 }]
    wall = [
        { points = [[-4, -4], [-4, 0]] },
        { points = [[-1, 1], [0, 0.8]], hits = 14, score = 1, paint = '#f00' },
        { points = [[0, 0.8], [1, 1]], hits = 18, split = 2, grow = 0.9 },
        { points = [[-1, -1], [1, -1]], follow = 'x', restitution = 1 },
        { points = [[2, -2], [3, -2]], spin = 100 },
    ]";

/// Records the whole state every 20 ticks, while the pointer swings at this `frequency`.
fn play(simulation: &mut Simulation, ticks: u32, frequency: f64) -> Vec<(u64, String, Vec<f64>)> {
    let steps = (0..ticks / 20).map(|_| {
        let mut times = Vec::new();
        for _ in 0..20 {
            let x = 2.0 * (frequency * simulation.seconds()).sin();
            simulation.world_mut().resource_mut::<Input>().pointer = Some(DVec2::X * x);
            simulation.run(1);
            times.extend(messages(simulation.world_mut()).iter().map(|it: &SensorEntered| it.time));
            times.extend(messages(simulation.world_mut()).iter().map(|it: &SensorLeft| it.time));
        }
        (
            simulation.state_hash(),
            simulation.capture().without_attachments().to_toml().unwrap(),
            times,
        )
    });
    steps.collect()
}

fn busy() -> Simulation {
    let mut simulation = start(BUSY);
    simulation.world_mut().spawn(Sensor::circle(2.0));
    play(&mut simulation, 240, 1.0);
    simulation
}

fn despawn_all<C: Component>(world: &mut World) {
    let all: Vec<_> = world.query_filtered::<Entity, With<C>>().iter(world).collect();
    all.into_iter().for_each(|entity| _ = world.despawn(entity));
}

#[test]
fn a_replay_matches_a_world_that_never_went_back() {
    let (mut straight, mut simulation) = (busy(), busy());
    let expected = play(&mut straight, 300, 1.0);
    assert!(straight.world_mut().query::<&Wall>().iter(straight.world()).any(Wall::is_broken));
    let early = Checkpoint::save(simulation.world_mut());
    assert!(play(&mut simulation, 300, 3.0) != expected);
    early.restore(simulation.world_mut());
    assert!(play(&mut simulation, 100, 1.0) == expected[..5]);
    let late = Checkpoint::save(simulation.world_mut());
    for (checkpoint, done) in [(&late, 5), (&early, 0), (&late, 5), (&early, 0)] {
        let world = simulation.world_mut();
        despawn_all::<Wall>(world);
        despawn_all::<Position>(world);
        world.spawn(Wall::circle(DVec2::ZERO, 1.0));
        simulation.run(2);
        checkpoint.restore(simulation.world_mut());
        assert!(play(&mut simulation, 300 - 20 * done, 1.0) == expected[done as usize..]);
    }
}

#[test]
fn random_scenes_that_go_back_at_every_tick_keep_their_bits() {
    let make = |seed| {
        let mut generated = RandomScene::new(seed, true);
        generated.world().walls(5).balls(20);
        generated
    };
    for (generated, mut simulation) in started(16, make) {
        let mut straight = generated.start(1);
        for _ in 0..40 {
            let checkpoint = Checkpoint::save(simulation.world_mut());
            simulation.run(3);
            checkpoint.restore(simulation.world_mut());
            simulation.run(1);
            straight.run(1);
        }
        assert_eq!(simulation.state_hash(), straight.state_hash(), "{}", generated.text);
    }
}

#[test]
fn a_program_s_own_state_comes_back_and_follows_new_entities() {
    #[derive(Component, Clone, Debug, PartialEq)]
    struct Chases(#[entities] Entity);
    #[derive(Resource, Clone)]
    struct Lives(u32);

    let mut app = App::new();
    app.add_plugins(PhysicsPlugin::default())
        .rollback_component::<Chases>()
        .rollback_resource::<Lives>();
    let world = app.insert_resource(Lives(3)).world_mut();
    let prey = world.spawn((Hitbox::default(), Velocity(DVec2::X), Name::new("prey"))).id();
    let hunter = world.spawn((Rollback, Chases(prey))).id();
    let idle = world.spawn((Hitbox::default(), Disabled)).id();
    let bystander = world.spawn(Chases(prey)).id();
    let checkpoint = Checkpoint::save(world);
    let before = Scene::capture(world);

    world.run_schedule(FixedUpdate);
    world.despawn(prey);
    world.entity_mut(idle).remove::<Disabled>().insert(Restitution(0.5));
    world.resource_mut::<Lives>().0 = 0;
    world.insert_resource(Seek::default());
    let heir = checkpoint.restore(world)[&prey];
    assert_eq!(checkpoint.restore(world)[&prey], heir);
    assert_eq!(
        (world.get(hunter), world.get(bystander)),
        (Some(&Chases(heir)), Some(&Chases(prey)))
    );
    assert!(
        world.entity(idle).contains::<Disabled>() && !world.entity(idle).contains::<Restitution>()
    );
    assert_eq!((world.resource::<Lives>().0, Scene::capture(world)), (3, before));
}

#[test]
fn a_body_that_a_program_puts_in_a_wall_fares_alike_after_a_restore() {
    let hashes = [false, true].map(|goes_back| {
        let mut simulation =
            run(&scene("", &["position = [0, 0]"], &["points = [[1, -1], [1, 1]]"]), 0.1);
        let ball = body(&simulation, 0).entity;
        if goes_back {
            Checkpoint::save(simulation.world_mut()).restore(simulation.world_mut());
        }
        simulation.world_mut().get_mut::<Position>(ball).unwrap().x = 0.9;
        simulation.run(1);
        at(body(&simulation, 0).position, 0.8, 0.0);
        simulation.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
