//! Sensors, and emitters and zones in an app.

use std::collections::BTreeSet;

use bevy::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rebond::{
    prelude::*,
    scene::{Emitted, Emitter, Fate, FlowPlugin, Role, Zone, ZoneEntered},
};

use crate::{random_scene::seeds, support::*};

/// The time, the sensor, the body, and whether it went in.
fn passages(world: &mut World) -> Vec<(f64, Entity, Entity, bool)> {
    let inward =
        messages(world).into_iter().map(|it: SensorEntered| (it.time, it.sensor, it.body, true));
    let outward =
        messages(world).into_iter().map(|it: SensorLeft| (it.time, it.sensor, it.body, false));
    let mut all: Vec<_> = inward.chain(outward).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}

#[test]
fn sensors_agree_with_brute_force_at_every_moment() {
    let (mut count, gravity) = (0, DVec2::new(0.0, -30.0));
    for seed in seeds(8) {
        let mut simulation = start(&format!(
            "seed = {seed}
            world = {{ gravity = [0, -30], tick_rate = 10, max_speed = 1000, ball_collisions = {} }}
            swarm = [{{ count = 6, radius = 0.1, speed = 60 }}, {{ count = 4, box = [0.3, 0.1], speed = 25, layers = [1] }}]
            wall = [{{ center = [1, 0], radius = 0.5 }}, {{ points = [[-2, -1], [-1, 0]] }}]",
            seed % 2 == 0
        ));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let sensors = [LayerMask::ALL, LayerMask::ALL, LayerMask::layer(1)]
            .repeat(2)
            .into_iter()
            .map(|mask| {
                let center = DVec2::from([3.0, 2.0].map(|most| random.random_range(-most..most)));
                let size = DVec2::from([(); 2].map(|()| random.random_range(0.01..1.5)));
                let sensor =
                    if random.random() { Sensor::circle(size.x) } else { Sensor::rectangle(size) };
                let parts = (sensor, Position(center), CollisionLayers::new(LayerMask::ALL, mask));
                (
                    simulation.world_mut().spawn(parts).id(),
                    center,
                    rounded(sensor.shape),
                    mask == LayerMask::ALL,
                )
            });
        let (sensors, mut inside): (Vec<_>, _) = (sensors.collect(), BTreeSet::new());
        for _ in 0..12 {
            let from = simulation.seconds();
            let bodies: Vec<_> = simulation
                .bodies()
                .map(|it| (it.entity, it.hitbox, it.position, it.velocity))
                .collect();
            let bounces: Vec<_> = simulation.tick().copied().collect();
            let mut passages = passages(simulation.world_mut()).into_iter().peekable();
            let gap_at = |time: f64, sensor: Entity, body: Entity| {
                let &(_, hitbox, position, velocity) =
                    bodies.iter().find(|it| it.0 == body).unwrap();
                let last = bounces.iter().rfind(|it| it.body == body && it.time <= time);
                let (since, position, velocity) = last.map_or((from, position, velocity), |it| {
                    (it.time, it.position, it.velocity_after)
                });
                let place = position + (velocity + gravity * 0.5 * (time - since)) * (time - since);
                let &(_, center, shape, takes_all) =
                    sensors.iter().find(|it| it.0 == sensor).unwrap();
                let is_seen = takes_all || matches!(hitbox, Hitbox::Box { .. });
                if is_seen { gap(shape, rounded(hitbox), place - center) } else { 1.0 }
            };
            for time in (1..=400).map(|step| from + f64::from(step) / 4000.0) {
                while let Some((time, sensor, body, is_inward)) =
                    passages.next_if(|it| it.0 <= time)
                {
                    assert!(if is_inward {
                        inside.insert((sensor, body))
                    } else {
                        inside.remove(&(sensor, body))
                    });
                    assert!(time == 0.0 || gap_at(time, sensor, body).abs() < 1e-7, "seed {seed}");
                    count += 1;
                }
                for pair in
                    sensors.iter().flat_map(|sensor| bodies.iter().map(|body| (sensor.0, body.0)))
                {
                    let gap = gap_at(time, pair.0, pair.1);
                    assert!(
                        gap.abs() < 1e-7 || (gap < 0.0) == inside.contains(&pair),
                        "seed {seed}"
                    );
                }
            }
            let own = |sensor| {
                simulation
                    .world()
                    .get::<Occupants>(sensor)
                    .unwrap()
                    .iter()
                    .map(move |it| (sensor, it))
            };
            assert_eq!(sensors.iter().flat_map(|it| own(it.0)).collect::<BTreeSet<_>>(), inside);
        }
    }
    assert!(count > 1500, "{count}");
}

#[test]
fn a_heap_enters_once_and_each_body_leaves_once_however_it_goes() {
    let world = format!("{EARTH}, restitution = 0.2, friction = 0.3, size = [2, 6]");
    let text = swarm(&world, "count = 80, radius = 0.1");
    let (mut simulation, mut unwatched) = (start(&text), run(&text, 5.0));
    let sensor = simulation.world_mut().spawn(Sensor::rectangle(DVec2::splat(9.0))).id();
    let tally = |simulation: &mut Simulation, ticks| {
        let all = (0..ticks).flat_map(|_| {
            simulation.run(1);
            passages(simulation.world_mut())
        });
        all.fold([0, 0], |[inward, outward], it| {
            [inward + u32::from(it.3), outward + u32::from(!it.3)]
        })
    };
    assert_eq!(tally(&mut simulation, 300), [80, 0]);
    assert_eq!(simulation.state_hash(), unwatched.state_hash());
    let gone = body(&simulation, 0).entity;
    simulation.world_mut().despawn(gone);
    assert_eq!(tally(&mut simulation, 9), [0, 1]);
    simulation.world_mut().get_mut::<Position>(sensor).unwrap().x = 50.0;
    assert_eq!(tally(&mut simulation, 9), [0, 79]);

    unwatched.world_mut().spawn(Sensor::circle(9.0));
    assert_eq!(tally(&mut unwatched, 40), [80, 0]);
}

#[test]
fn an_observer_of_a_sensor_may_despawn_the_body_and_the_sensor() {
    let mut simulation = start(&scene("", &["position = [-1, 0], velocity = [99, 0]"], &[]));
    simulation.world_mut().spawn(Sensor::circle(0.01)).observe(
        |on: On<SensorEntered>, mut commands: Commands| {
            commands.entity(on.body).despawn();
            commands.entity(on.sensor).despawn();
        },
    );
    simulation.run(2);
    assert_eq!(simulation.bodies().count(), 0);
}

#[test]
fn emitters_and_zones_act_in_any_app_and_pause_with_it() {
    #[derive(Resource)]
    struct Paused;
    let mut app = App::new();
    app.add_plugins((PhysicsPlugin::default(), FlowPlugin::default()));
    app.configure_sets(FixedUpdate, PhysicsTick.run_if(not(resource_exists::<Paused>)));
    let world = app.world_mut();
    let shape = Hitbox::Box { size: DVec2::splat(0.1) };
    let emitter = world.spawn(Emitter::new(DVec2::ZERO, 1.0).aimed(90.0, 80.0).of(shape, 2.0)).id();
    let zone = world.spawn(Zone::new(Role::Hazard, DVec2::new(2.0, 0.0), DVec2::splat(0.02))).id();
    world.spawn(Emitter::new(DVec2::NAN, 60.0));
    (0..60).for_each(|_| world.run_schedule(FixedUpdate));
    let [Emitted { emitter: source, body, .. }] = messages(world)[..] else { panic!() };
    assert_eq!(
        (source, world.get(body), world.get(body)),
        (emitter, Some(&shape), Some(&Mass(2.0)))
    );
    (0..2).for_each(|_| world.run_schedule(FixedUpdate));
    let [entry @ ZoneEntered { fate: Fate::Hazard, .. }] = messages(world)[..] else { panic!() };
    assert_eq!((entry.zone, entry.body), (zone, body));
    near(entry.time, 1.0 + 1.99 / 80.0, 1e-12);
    world.insert_resource(Paused);
    (0..90).for_each(|_| world.run_schedule(FixedUpdate));
    assert_eq!(world.query::<&Hitbox>().iter(world).count(), 0);
}

#[test]
fn a_bullet_that_its_observer_despawns_has_still_passed_the_sensor() {
    let mut simulation = start(&scene("", &["position = [2, 0], velocity = [99, 0]"], &[]));
    let bullet = body(&simulation, 0).entity;
    let world = simulation.world_mut();
    world.spawn((Sensor::circle(0.01), Position(DVec2::new(2.4, 0.0))));
    world
        .entity_mut(bullet)
        .observe(|on: On<Collided>, mut commands: Commands| commands.entity(on.entity).despawn());
    simulation.run(1);
    assert_eq!((passages(simulation.world_mut()).len(), simulation.bodies().count()), (4, 0));
}

#[test]
fn a_companion_stays_in_the_sensor_that_a_body_carries() {
    let balls =
        ["position = [0, 0], velocity = [-9, 0]", "position = [1.15, 0], velocity = [-9, 0]"];
    let mut simulation = start(&scene("open = true", &balls, &[]));
    let carrier = body(&simulation, 1).entity;
    simulation.world_mut().entity_mut(carrier).insert(Sensor::circle(1.0));
    let counts = [(); 4].map(|()| {
        simulation.run(1);
        passages(simulation.world_mut()).len()
    });
    assert_eq!(counts, [1, 0, 0, 0]);
}

#[test]
fn a_large_gas_is_sensed_alike_on_one_thread_and_in_strips() {
    let text = "world = { size = [14, 22], ball_collisions = true }
        swarm = [{ count = 6000, radius = 0.05, speed = 2 }]
        counter = [{ region = [-5, -9, 5, 9], bins = 20 }]
        gem = [{ region = [2, -1, 2.5, 1] }]
        drain = [{ region = [-3, -1, -2.9, 1] }]";
    let scene = rebond::Scene::parse(text, "test").unwrap();
    let [one, two] = [1, 2].map(|threads| {
        let mut gas = Simulation::with_threads(&scene, Threads::new(threads)).unwrap();
        gas.world_mut().spawn(Sensor::rectangle(DVec2::new(1.0, 20.0)));
        let (mut sensed, mut zoned) = (Vec::new(), Vec::new());
        for _ in 0..40 {
            gas.run(1);
            sensed.extend(passages(gas.world_mut()));
            zoned.extend(
                messages(gas.world_mut()).into_iter().map(|it: ZoneEntered| (it.body, it.time)),
            );
        }
        let strip_ticks = gas.world().resource::<rebond::physics::SolverDiagnostics>().strip_ticks;
        assert_eq!(strip_ticks > 30, threads > 1);
        (sensed, zoned, gas.capture().without_attachments().to_toml().unwrap())
    });
    assert!(one.0.len() > 500 && one.1.len() > 10 && one == two);
}

/// Two bricks that sleep, one on the other, of which the sensor has the upper.
fn stack_in_a_sensor() -> (Simulation, Entity, Entity) {
    let bricks =
        ["position = [0, -1.8], box = [0.4, 0.4]", "position = [0, -1.4], box = [0.4, 0.4]"];
    let mut stack = start(&scene(&format!("{COLLIDING}, {EARTH}, restitution = 0"), &bricks, &[]));
    let sensor = stack.world_mut().spawn((Sensor::circle(0.3), Position(DVec2::NEG_Y))).id();
    stack.run(10);
    let upper = body(&stack, 1).entity;
    (stack, sensor, upper)
}

#[test]
fn a_body_sleeps_in_a_sensor_and_stays_its_occupant_while_another_sensor_moves() {
    let (mut stack, sensor, upper) = stack_in_a_sensor();
    let far = stack.world_mut().spawn((Sensor::circle(0.1), Position(DVec2::Y))).id();
    for tick in 0..10 {
        stack.world_mut().entity_mut(far).insert(Position(DVec2::new(0.1 * f64::from(tick), 1.0)));
        stack.run(1);
        assert_eq!(
            stack.world().resource::<rebond::physics::SolverDiagnostics>().sleeping_bodies,
            2
        );
        assert!(stack.world().get::<Occupants>(sensor).unwrap().iter().eq([upper]));
        assert_eq!(passages(stack.world_mut()), []);
    }
}

#[test]
fn a_sensor_that_goes_in_any_way_lets_its_occupants_leave_once() {
    let ways: [fn(EntityWorldMut); 5] = [
        |sensor| sensor.despawn(),
        |mut sensor| _ = sensor.remove::<Sensor>(),
        |mut sensor| _ = sensor.insert(bevy::ecs::entity_disabling::Disabled),
        |mut sensor| _ = sensor.insert(Position(DVec2::Y)),
        |mut sensor| _ = sensor.insert(CollisionLayers::NONE),
    ];
    // Islands fall asleep in one tick of four.
    for (go, delay) in ways.into_iter().flat_map(|go| (0..4).map(move |delay| (go, delay))) {
        let (mut stack, sensor, upper) = stack_in_a_sensor();
        stack.run(delay);
        let (before, time) = (Checkpoint::save(stack.world_mut()), stack.seconds());
        go(stack.world_mut().entity_mut(sensor));
        let after = Checkpoint::save(stack.world_mut());
        for _ in 0..2 {
            stack.run(1);
            assert_eq!(passages(stack.world_mut()), [(time, sensor, upper, false)]);
            stack.run(1);
            assert_eq!(passages(stack.world_mut()), []);
            after.restore(stack.world_mut());
        }
        before.restore(stack.world_mut());
        stack.run(1);
        assert_eq!(passages(stack.world_mut()), []);
    }
}

#[test]
fn a_sensor_that_is_taken_off_and_put_back_has_its_sleepers_again() {
    let (mut stack, sensor, upper) = stack_in_a_sensor();
    stack.world_mut().entity_mut(sensor).remove::<Sensor>().insert(Sensor::circle(0.3));
    stack.run(1);
    assert_eq!(passages(stack.world_mut()).len(), 2);
    assert!(stack.world().get::<Occupants>(sensor).unwrap().iter().eq([upper]));
}
