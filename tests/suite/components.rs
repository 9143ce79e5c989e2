//! Forces, observers, change marks, reflection, bad values and debug drawing.

use std::sync::Mutex;

use bevy::{asset::AssetPlugin, ecs::system::SystemState, prelude::*};
use bevy_gizmos::{GizmoAsset, GizmoPlugin};
use rebond::{prelude::*, scene::FlowPlugin};

use crate::support::*;

fn resting_stack() -> Simulation {
    let balls = ["position = [0, -1.8]", "position = [0, -1.4], mass = 2"];
    run(&scene("gravity = [0, -10], ball_collisions = true, restitution = 0", &balls, &[]), 1.0)
}

#[test]
fn a_force_or_an_impulse_wakes_a_sleeper_and_is_in_the_ledger() {
    type Push = fn(&mut EntityWorldMut);
    let pushes: [(Push, f64); 2] = [
        (|body| _ = body.insert(ConstantForce(DVec2::new(0.0, 28.0))), 2.0),
        (|body| _ = body.apply_impulse(DVec2::new(0.0, 12.0)), 1.0),
    ];
    for (push, speed) in pushes {
        let mut simulation = resting_stack();
        let top = body(&simulation, 1).entity;
        Ledger::open(simulation.world_mut());
        push(&mut simulation.world_mut().entity_mut(top));
        advance(&mut simulation, 0.5);
        at(body(&simulation, 1).velocity, 0.0, speed);
        let world = simulation.world();
        near(world.resource::<Ledger>().error(&Totals::of(world)), 0.0, 1e-9);
    }
}

#[test]
fn observers_hear_of_their_own_entity_s_impacts_and_no_others() {
    #[derive(Component, Default)]
    struct Heard(Vec<Obstacle>);
    let balls = ["position = [0, 0], velocity = [4, 0]", "position = [0, 1], velocity = [0, 9]"];
    let mut simulation = start(&scene("", &balls, &[]));
    let ball = body(&simulation, 0).entity;
    let wall = simulation.world_mut().spawn(Wall::circle(DVec2::X, 0.1)).id();
    for entity in [ball, wall] {
        let hear = |hit: On<Collided>, mut ears: Query<&mut Heard>| {
            ears.get_mut(hit.entity).unwrap().0.push(hit.bounce.other)
        };
        simulation.world_mut().entity_mut(entity).insert(Heard::default()).observe(hear);
    }
    advance(&mut simulation, 1.5);
    let heard = |entity| &simulation.world().get::<Heard>(entity).unwrap().0[..];
    assert_eq!(heard(ball), [Obstacle::Wall(wall), Obstacle::Border]);
    assert_eq!(heard(wall), [Obstacle::Wall(wall)]);
}

#[test]
fn a_global_observer_hears_of_every_body_and_wall() {
    #[derive(Resource, Default)]
    struct Heard(Vec<Entity>);
    let balls = ["position = [0, 0], velocity = [1, 0]", "position = [0, 1], velocity = [0, 0.9]"];
    let mut simulation = start(&scene("", &balls, &[]));
    let [first, second] = [0, 1].map(|id| body(&simulation, id).entity);
    let world = simulation.world_mut();
    let wall = world.spawn(Wall::circle(DVec2::X, 0.1)).id();
    world.init_resource::<Heard>();
    world.add_observer(|hit: On<Collided>, mut heard: ResMut<Heard>| heard.0.push(hit.entity));
    advance(&mut simulation, 1.0);
    assert_eq!(simulation.world().resource::<Heard>().0, [wall, first, second]);
}

#[test]
fn a_tick_marks_as_changed_just_what_it_has_changed() {
    let heap =
        format!("{EARTH}, restitution = 0.2, friction = 0.3, inertia = 'disc', size = [2, 3]");
    let lone =
        "world = { gravity = [0, -9], restitution = 0.3 }\nswarm = [{ count = 30 }]".to_owned();
    let mut seen = [[0; 2]; 3];
    for (text, ticks) in [
        (swarm(&heap, "count = 12"), 400),
        (swarm("size = [40, 40]", "count = 20000, radius = 0.05, speed = 2"), 3),
        (lone, 150),
    ] {
        let mut simulation = start(&text);
        type Parts = (Ref<'static, Position>, Ref<'static, Velocity>, Option<Ref<'static, Spin>>);
        let mut state = SystemState::<Query<Parts>>::new(simulation.world_mut());
        let mut look = |world: &World| -> Vec<_> {
            let spin = |it: Ref<Spin>| (DVec2::new(it.rate, it.angle), it.is_changed());
            let bodies = state.get(world).unwrap();
            bodies
                .iter()
                .map(|(p, v, s)| {
                    [(p.0, p.is_changed()), (v.0, v.is_changed()), s.map(spin).unwrap_or_default()]
                })
                .collect()
        };
        let mut before = look(simulation.world());
        for _ in 0..ticks {
            simulation.run(1);
            let after = look(simulation.world());
            for (part, (old, (new, is_marked))) in
                before.iter().flatten().zip(after.iter().flatten()).enumerate()
            {
                assert_eq!(old.0 != *new, *is_marked);
                seen[part % 3][usize::from(*is_marked)] += 1;
            }
            before = after;
        }
    }
    assert!(seen.as_flattened().iter().all(|&count| count > 100), "{seen:?}");
}

#[test]
fn every_public_component_and_resource_is_reflected() {
    let mut app = App::new();
    app.add_plugins((
        PhysicsPlugin::default(),
        FlowPlugin::default(),
        PhysicsDebugPlugin::default(),
    ));
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let (mut folders, mut count) =
        (vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src")], 0);
    while let Some(path) = folders.pop() {
        if path.is_dir() {
            folders.extend(
                path.read_dir()
                    .unwrap()
                    .map(|it| it.unwrap().path())
                    .filter(|it| !it.ends_with("app")),
            );
            continue;
        }
        let text = std::fs::read_to_string(path).unwrap();
        for item in ["\n#[derive(Component", "\n#[derive(Resource"]
            .iter()
            .flat_map(|it| text.split(it).skip(1))
        {
            let head = item.lines().skip(1).find(|line| !line.starts_with('#')).unwrap();
            if let Some(rest) = head.strip_prefix("pub struct ").or(head.strip_prefix("pub enum "))
            {
                let name = rest.split(|it: char| !it.is_alphabetic()).next().unwrap();
                let is_it = |path: &str| {
                    path.starts_with("rebond::") && path.ends_with(&format!("::{name}"))
                };
                let mut known = registry.iter_with_data::<ReflectComponent>();
                assert!(known.any(|(it, _)| is_it(it.type_info().type_path())), "{name}");
                count += 1;
            }
        }
    }
    assert!(count >= 30, "{count}");
}

#[test]
fn a_wall_and_the_settings_survive_reflection_and_serde() {
    let motion = WallMotion::about(DVec2::X).spinning(0.1);
    let wall = Wall::circle(DVec2::Y, 0.3).with_motion(motion).with_layers(CollisionLayers::NONE);
    assert_eq!(Wall::from_reflect(&*wall.to_dynamic()).as_ref(), Some(&wall));
    assert_eq!(toml::from_str::<Wall>(&toml::to_string(&wall).unwrap()).unwrap(), wall);
    let world = settings(&resting_stack()).clone();
    assert_eq!(toml::from_str::<WorldSettings>(&toml::to_string(&world).unwrap()).unwrap(), world);
}

struct Warnings(Mutex<Vec<String>>);

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn a_bad_value_gets_one_warning_and_harms_no_other_body() {
    static WARNINGS: Warnings = Warnings(Mutex::new(Vec::new()));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    type Spoil = fn(&mut EntityWorldMut);
    let faults: [(&str, Spoil); 9] = [
        ("Position", |it| _ = it.insert(Position(DVec2::NAN))),
        ("Velocity", |it| _ = it.insert(Velocity(DVec2::splat(1e200)))),
        ("Hitbox", |it| _ = it.insert(Hitbox::Circle { radius: 0.0 })),
        ("Hitbox", |it| _ = it.insert(Hitbox::Box { size: DVec2::INFINITY })),
        ("Mass", |it| _ = it.insert(Mass(-1.0))),
        ("Restitution", |it| _ = it.insert(Restitution(f64::NAN))),
        ("Spin", |it| _ = it.insert((Inertia::DISC, Spin::new(f64::NAN)))),
        ("ConstantForce", |it| _ = it.insert(ConstantForce(DVec2::NAN))),
        ("wall's K", |it| {
            _ = it
                .remove::<Hitbox>()
                .insert(Wall::circle(DVec2::ZERO, 1.0).with_restitution(f64::NAN))
        }),
    ];
    let text = swarm(EARTH, "count = 40, radius = 0.1, speed = 3, region = [-3, -2, 3, 1]");
    let expected: Vec<_> = run(&text, 1.0).bodies().map(|body| body.position).collect();
    for (case, (what, spoil)) in faults.into_iter().enumerate() {
        for age in [0, 2] {
            let (mut simulation, name) = (start(&text), format!("suspect {case} {age}"));
            let parts = (Hitbox::default(), Position(1.7 * DVec2::Y), Name::new(name.clone()));
            let suspect = simulation.world_mut().spawn(parts).id();
            simulation.run(age);
            spoil(&mut simulation.world_mut().entity_mut(suspect));
            for _ in age..60 {
                let _ = simulation.world_mut();
                simulation.run(1);
            }
            assert!(
                simulation.bodies().take(40).map(|body| body.position).eq(expected.clone()),
                "{what}"
            );
            let all = WARNINGS.0.lock().unwrap();
            let [warning] = &Vec::from_iter(all.iter().filter(|it| it.contains(&name)))[..] else {
                panic!("{all:?}")
            };
            assert!(warning.contains(what) && warning.contains(&suspect.to_string()), "{warning}");
        }
    }
}

#[test]
fn bad_settings_stop_time_and_a_bad_seek_pulls_nothing_until_they_are_mended() {
    let text = swarm(EARTH, "count = 20, radius = 0.1, speed = 3");
    let spoilers: [fn(&mut WorldSettings); 7] = [
        |it| it.gravity.y = f64::NAN,
        |it| it.gravity.x = f64::INFINITY,
        |it| it.size.x = f64::NAN,
        |it| it.restitution = f64::NAN,
        |it| it.drag = f64::NAN,
        |it| it.friction = -1.0,
        |it| it.max_speed = f64::NAN,
    ];
    for spoil in spoilers {
        let mut simulation = run(&text, 0.5);
        let valid = settings(&simulation).clone();
        spoil(&mut simulation.world_mut().resource_mut());
        simulation.run(9);
        simulation.world_mut().insert_resource(valid);
        simulation.run(30);
        assert_eq!(simulation.state_hash(), run(&text, 1.0).state_hash());
    }
    for seek in [Seek::new(DVec2::NAN, 1.0), Seek::new(DVec2::X, f64::INFINITY)] {
        let mut simulation = run(&text, 0.5);
        simulation.world_mut().insert_resource(seek);
        simulation.run(30);
        assert_eq!(simulation.state_hash(), run(&text, 1.0).state_hash());
    }
}

#[test]
fn a_mended_body_goes_on() {
    let mut simulation = start("");
    let ball =
        simulation.world_mut().spawn((Hitbox::default(), Velocity(DVec2::X), Mass(0.0))).id();
    simulation.run(9);
    assert!(simulation.world_mut().entity_mut(ball).insert(Mass(1.0)).contains::<Faulty>());
    simulation.run(60);
    at(body(&simulation, 0).position, 1.0, 0.0);
}

#[test]
fn debug_drawing_outlines_what_is_on_its_layers_to_scale() {
    let mut app = App::new();
    let debug = PhysicsDebugPlugin::scaled(100.0).showing(LayerMask::layer(1));
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin::default(),
        GizmoPlugin,
        PhysicsPlugin::default(),
        debug,
    ));
    let shown = CollisionLayers::new(LayerMask::layer(1), LayerMask::NONE);
    app.world_mut().spawn(Wall::circle(DVec2::ZERO, 1.0).with_layers(shown));
    app.world_mut().spawn((Sensor::circle(0.5), shown));
    app.world_mut().spawn((Hitbox::default(), shown));
    app.world_mut().spawn(Hitbox::Circle { radius: 0.3 });
    app.update();
    let drawn = app.world().resource::<Assets<GizmoAsset>>().iter();
    let points =
        drawn.flat_map(|(_, lines)| lines.strip_positions.clone()).filter(|it| it.is_finite());
    let radii: std::collections::BTreeSet<_> =
        points.map(|point| point.length().round() as u32).collect();
    assert_eq!(Vec::from_iter(radii), [20, 50, 100]);
}

#[test]
fn an_observer_may_despawn_a_body_as_it_is_painted() {
    let wall = "points = [[1, -1], [1, 1]], paint = '#f00', split = 3, grow = 1.1";
    let mut simulation = start(&scene("", &["position = [0, 0], velocity = [9, 0]"], &[wall]));
    Ledger::open(simulation.world_mut());
    simulation.world_mut().add_observer(
        |on: On<Add, rebond::physics::Painted>, mut commands: Commands| {
            commands.entity(on.entity).despawn()
        },
    );
    simulation.run(9);
    assert_eq!(simulation.bodies().count(), 0);
}
