//! The list of contacts, and the messages of their starts and ends.

use std::collections::HashSet;

use bevy::{
    ecs::{entity_disabling::Disabled, system::RunSystemOnce},
    prelude::*,
};
use rebond::{Scene, physics::SolverDiagnostics, prelude::*};

use crate::{random_scene::*, support::*};

const G: f64 = 9.81;
const DEAD: &str = "ball_collisions = true, gravity = [0, -9.81], restitution = 0";

fn all(simulation: &mut Simulation) -> Vec<Contact> {
    let list = |contacts: Contacts| Vec::from_iter(contacts.iter().copied());
    simulation.world_mut().run_system_once(list).unwrap()
}

fn of(simulation: &mut Simulation, entity: Entity) -> Vec<Contact> {
    let list = move |contacts: Contacts| Vec::from_iter(contacts.of(entity));
    simulation.world_mut().run_system_once(list).unwrap()
}

/// The one contact of the first body, after a time.
fn lone(text: &str, seconds: f64) -> (Contact, Simulation) {
    let mut simulation = start_watched(text);
    advance(&mut simulation, seconds);
    let first = body(&simulation, 0).entity;
    let contacts = of(&mut simulation, first);
    assert_eq!(contacts.len(), 1, "{contacts:?}\n{text}");
    (contacts[0], simulation)
}

#[test]
fn the_forces_under_each_body_of_a_stack_add_up_to_the_weight_that_it_bears_awake_or_asleep() {
    let bricks = [1, 2, 3, 4].map(|mass| {
        format!("position = [0, {}], box = [1, 0.2], mass = {mass}", 0.2 * f64::from(mass) - 0.1)
    });
    let mut stack = start_watched(&scene(
        DEAD,
        &bricks.each_ref().map(String::as_str),
        &["points = [[-1, 0], [1, 0]]"],
    ));
    let bricks = Vec::from_iter(stack.bodies().map(|body| body.entity));
    for _ in 0..12 {
        stack.run(1);
        for (place, borne) in [10.0, 9.0, 7.0, 4.0].into_iter().enumerate() {
            let own = of(&mut stack, bricks[place]);
            assert_eq!(own.len(), if place < 3 { 2 } else { 1 });
            at(own[0].point, 0.0, 0.2 * place as f64);
            assert_eq!(own[0].normal, DVec2::Y);
            at(own[0].force, 0.0, borne * G);
        }
    }
    assert_eq!(stack.world().resource::<SolverDiagnostics>().sleeping_bodies, 4);
    let shelf = of(&mut stack, bricks[0])[0].other.entity().unwrap();
    let [load] = of(&mut stack, shelf)[..] else { panic!() };
    assert_eq!(
        (load.entity, load.other, load.normal),
        (shelf, Obstacle::Body(bricks[0]), DVec2::NEG_Y)
    );
    at(load.force, 0.0, -10.0 * G);
    let touch = move |it: Contacts| {
        [(bricks[1], bricks[0]), (shelf, bricks[0]), (bricks[0], bricks[2])]
            .map(|(a, b)| it.touches(a, b))
    };
    assert_eq!(stack.world_mut().run_system_once(touch).unwrap(), [true, true, false]);
}

#[test]
fn the_walls_of_a_jar_bear_the_weight_of_its_heap_friction_included() {
    for keys in [
        "friction = 0",
        "friction = 0.5",
        "friction = 0.5, inertia = 'disc', rolling_resistance = 0.05",
    ] {
        let mut jar = start_watched(&swarm(
            &format!("{EARTH}, size = [1.1, 5], restitution = 0.1, {keys}"),
            "count = 40, radius = 0.1, mass = 2",
        ));
        advance(&mut jar, 6.0);
        assert_eq!(fastest(&jar), 0.0, "{keys}");
        let on_border = all(&mut jar).into_iter().filter(|it| it.other == Obstacle::Border);
        let total: DVec2 = on_border.map(|it| it.force).sum();
        near(total.distance(DVec2::Y * 80.0 * G), 0.0, 1e-3 * 80.0 * G);
    }
}

#[test]
fn a_slope_gives_the_friction_of_a_body_that_is_held_slides_or_rolls() {
    let (across, along) = (2.0 * 8.0, 2.0 * 3.0);
    for (keys, friction) in [
        ("friction = 0.5", along),
        ("friction = 0.1", 0.1 * across),
        ("friction = 0.5, inertia = 'disc'", along / 3.0),
        ("friction = 0.05, inertia = 'disc'", 0.05 * across),
        (
            "friction = 0.5, inertia = 'disc', rolling_resistance = 0.1",
            (0.5 * along + 0.1 * across) / 1.5,
        ),
    ] {
        let (contact, _) = lone(
            &scene(&format!("gravity = [3, -8], {keys}"), &["position = [0, -1.8], mass = 2"], &[]),
            0.5,
        );
        at(contact.force, -friction, across);
    }
}

#[test]
fn a_string_a_rod_and_a_ring_give_the_centripetal_force() {
    let swinging = "position = [0, -1], velocity = [3, 0], mass = 2";
    let hung = |kind| format!("{swinging}, {kind} = {{ anchor = [0, 0], length = 1 }}");
    for text in [
        scene(EARTH, &[&hung("string")], &[]),
        scene(EARTH, &[&hung("rod")], &[]),
        scene(EARTH, &[swinging], &["center = [0, 0], radius = 1.2"]),
    ] {
        let (contact, simulation) = lone(&text, 0.2);
        let BodyState { position, velocity, .. } = body(&simulation, 0);
        let expected = -position * 2.0 * (velocity.length_squared() - G * position.y);
        at(contact.force, expected.x, expected.y);
    }
}

#[test]
fn a_wall_that_accelerates_bears_more_or_less() {
    let world = format!("{EARTH}, restitution = 0");
    let lift = "points = [[-1, 0], [1, 0]], slide = [0, 1], period = 4";
    let (contact, _) = lone(&scene(&world, &["position = [0, 0.2]"], &[lift]), 0.5);
    let quarter = std::f64::consts::FRAC_PI_2;
    at(contact.force, 0.0, G + 0.5 * quarter * quarter * (0.5 * quarter).cos());

    // The flap's inertia is that of 3 kg where the ball lies.
    let flap = "points = [[-2, 0], [2, 0]], hinge = { inertia = 3 }";
    let (contact, _) = lone(
        &scene(&format!("{world}, tick_rate = 1000"), &["position = [1, 0.2]"], &[flap]),
        0.002,
    );
    near(contact.force.y, 0.75 * G, 1e-3);
}

#[test]
fn bodies_that_roll_together_too_gently_for_an_impact_start_one_contact_that_lasts() {
    let balls = ["position = [-0.41, -1.8], velocity = [0.02, 0]", "position = [0, -1.8]"];
    let mut floor = start_watched(&scene(&format!("{DEAD}, drag = 1"), &balls, &[]));
    let (first, second) = (body(&floor, 0).entity, body(&floor, 1).entity);
    let mut starts = Vec::new();
    for _ in 0..120 {
        floor.run(1);
        starts.extend(
            messages(floor.world_mut()).into_iter().map(|it: ContactStarted| (it.entity, it.other)),
        );
        assert_eq!(messages::<ContactEnded>(floor.world_mut()), []);
    }
    assert_eq!(
        starts,
        [(first, Obstacle::Border), (second, Obstacle::Border), (first, Obstacle::Body(second))]
    );
}

#[test]
fn a_bounce_starts_and_ends_a_contact_for_the_observers_of_both_sides() {
    #[derive(Resource, Default)]
    struct Heard(Vec<(Entity, Obstacle, Option<DVec2>)>);
    let mut simulation = start_watched(&scene("", &["position = [0, 0], velocity = [60, 0]"], &[]));
    let (ball, world) = (body(&simulation, 0).entity, simulation.world_mut());
    world.init_resource::<Heard>();
    let peg = world.spawn(Wall::circle(DVec2::X, 0.3)).id();
    for entity in [ball, peg] {
        world
            .entity_mut(entity)
            .observe(|it: On<ContactStarted>, mut heard: ResMut<Heard>| {
                heard.0.push((it.entity, it.other, Some(it.normal)))
            })
            .observe(|it: On<ContactEnded>, mut heard: ResMut<Heard>| {
                heard.0.push((it.entity, it.other, None))
            });
    }
    simulation.run(1);
    let (wall, other) = (Obstacle::Wall(peg), Obstacle::Body(ball));
    assert_eq!(
        simulation.world().resource::<Heard>().0,
        [
            (ball, wall, Some(DVec2::NEG_X)),
            (peg, other, Some(DVec2::X)),
            (ball, wall, None),
            (peg, other, None)
        ]
    );
    let [ContactStarted { time, point, .. }] = messages(simulation.world_mut())[..] else {
        panic!()
    };
    near(time, 0.5 / 60.0, 1e-12);
    at(point, 0.7, 0.0);
}

/// The contacts that have started and not ended.
#[derive(Default)]
struct Open(HashSet<(Entity, Obstacle)>);

impl Open {
    /// Runs a tick, and checks its messages against the list. Returns how many contacts started.
    fn tick(&mut self, simulation: &mut Simulation) -> usize {
        simulation.run(1);
        let starts = messages::<ContactStarted>(simulation.world_mut());
        assert!(starts.is_sorted_by_key(|it| it.time));
        starts.iter().for_each(|it| assert!(self.0.insert((it.entity, it.other)), "{it:?}"));
        for end in messages::<ContactEnded>(simulation.world_mut()) {
            assert!(self.0.remove(&(end.entity, end.other)), "{end:?}");
        }
        assert_eq!(self.0, all(simulation).iter().map(|it| (it.entity, it.other)).collect());
        starts.len()
    }
}

fn assert_lists_what_touches(simulation: &mut Simulation) {
    let listed = all(simulation);
    let bodies = Vec::from_iter(simulation.bodies());
    for (a, b) in
        bodies.iter().flat_map(|a| bodies.iter().filter(|b| a.id < b.id).map(move |b| (a, b)))
    {
        let [own, its] = [a, b].map(|it| rounded(it.hitbox));
        let size = a.hitbox.half_size().min(b.hitbox.half_size()).min_element();
        let gap = gap(own, its, a.position - b.position) / size;
        let contact =
            listed.iter().find(|it| (it.entity, it.other) == (a.entity, Obstacle::Body(b.entity)));
        // Boxes that meet only at their corners do not touch.
        assert!(contact.is_some() || gap > 1e-6 || own.1 + its.1 == 0.0, "{a:?} and {b:?}");
        assert!(contact.is_none_or(|it| gap < 0.002 || it.force != DVec2::ZERO), "{contact:?}");
    }
}

#[test]
fn each_start_has_one_end_and_listing_changes_no_motion() {
    let crowd = |seed| {
        let mut generated = RandomScene::new(seed, false);
        generated.world().line("ball_collisions = true").walls(3).balls(3);
        generated.line("[[swarm]]\ncount = 20\nspeed = 2").kind(&[0.1, 0.2]);
        generated
    };
    let mut count = 0;
    for (generated, mut plain) in started(16, crowd) {
        let (mut watched, mut open) = (start_watched(&generated.text), Open::default());
        for _ in 0..120 {
            count += open.tick(&mut watched);
            assert_lists_what_touches(&mut watched);
        }
        plain.run(120);
        assert_eq!(watched.state_hash(), plain.state_hash(), "{}", generated.text);
        Scene::default().spawn(watched.world_mut()).unwrap();
        open.tick(&mut watched);
        assert!(open.0.is_empty());
    }
    assert!(count > 1000, "{count}");
}

#[test]
fn a_sleeper_s_contacts_end_however_they_are_broken() {
    let ways: [fn(&mut World, [Entity; 2]); 6] = [
        |world, [top, _]| _ = world.despawn(top),
        |world, [top, _]| _ = world.entity_mut(top).insert(Disabled),
        |world, [top, _]| _ = world.entity_mut(top).insert(Position(DVec2::Y)),
        |world, [top, _]| _ = world.entity_mut(top).insert(CollisionLayers::NONE),
        |world, _| world.resource_mut::<WorldSettings>().ball_collisions = false,
        |world, [_, shelf]| {
            let same = world.get::<Wall>(shelf).unwrap().clone();
            world.despawn(shelf);
            world.spawn(same);
        },
    ];
    let balls = [
        "position = [0, -0.8]",
        "position = [0, -0.4]",
        "position = [2, -1.8]",
        "position = [2, -1.4]",
    ];
    for break_contact in ways {
        let (mut stacks, mut open) = (
            start_watched(&scene(DEAD, &balls, &["points = [[-1, -1], [1, -1]]"])),
            Open::default(),
        );
        assert_eq!((0..10).map(|_| open.tick(&mut stacks)).sum::<usize>(), 4);
        let (before, top) = (open.0.clone(), body(&stacks, 1).entity);
        let world = stacks.world_mut();
        let shelf = world.query_filtered::<Entity, With<Wall>>().single(world).unwrap();
        break_contact(world, [top, shelf]);
        open.tick(&mut stacks);
        assert!(!open.0.is_superset(&before));
        (0..9).for_each(|_| _ = open.tick(&mut stacks));
    }
}

#[test]
fn contacts_are_the_same_after_a_rollback_and_on_any_number_of_threads() {
    // A heap sleeps beside a gas, until one of its bodies is despawned.
    let text = format!("world = {{ {COLLIDING}, {EARTH}, restitution = 0.1, friction = 0.4 }}
        wall = [{{ points = [[-2.4, -2], [-2.4, 2]] }}]
        swarm = [{{ count = 12, radius = 0.09, region = [-3, -2, -2.4, 0] }},
            {{ count = 20, radius = 0.1, speed = 3, restitution = 1, friction = 0, gravity_scale = 0, region = [-1, -2, 3, 2] }}]");
    let describe = |simulation: &mut Simulation| {
        let ids = Vec::from_iter(simulation.bodies().map(|body| (body.entity, body.id)));
        let id = |entity: Option<Entity>| ids.iter().find(|it| Some(it.0) == entity).map(|it| it.1);
        let listed = ids.iter().flat_map(|&(body, _)| of(simulation, body));
        Vec::from_iter(
            listed.map(|it| {
                (id(Some(it.entity)), id(it.other.entity()), it.point, it.normal, it.force)
            }),
        )
    };
    let play = |simulation: &mut Simulation| {
        let mut record = vec![format!("{:?}", describe(simulation))];
        for tick in 0..30 {
            if tick == 10 {
                let lost = body(simulation, 3).entity;
                simulation.world_mut().despawn(lost);
            }
            simulation.run(1);
            let starts = messages(simulation.world_mut())
                .into_iter()
                .map(|it: ContactStarted| (it.time, it.point));
            let ends = messages::<ContactEnded>(simulation.world_mut()).len();
            record.push(format!("{:?} {ends} {:?}", Vec::from_iter(starts), describe(simulation)));
        }
        record
    };
    let [mut one, mut three] = [1, 3].map(|threads| {
        let scene = Scene::parse(&text, "test").unwrap();
        let mut simulation =
            Simulation::with_plugins(&scene, Threads::new(threads), ContactPlugin).unwrap();
        simulation.run(240);
        simulation
    });
    assert_eq!(one.world().resource::<SolverDiagnostics>().sleeping_bodies, 12);
    let saved = Checkpoint::save(one.world_mut());
    let first = play(&mut one);
    saved.restore(one.world_mut());
    assert_eq!(play(&mut one), first);
    assert_eq!(play(&mut three), first);
}

const PLAYER: &str = "box = [0.25, 0.5]";

#[test]
fn a_body_keeps_its_contact_with_a_rising_paddle() {
    let mut simulation =
        start_watched(&scene(DEAD, &[&format!("position = [0, -0.75], {PLAYER}")], &[]));
    let floor = Wall::line(DVec2::new(-1.0, -1.0), DVec2::new(1.0, -1.0));
    let lift = simulation.world_mut().spawn((floor, Paddle::new(DVec2::new(0.2, 1.0), 1.0))).id();
    for _ in 0..30 {
        simulation.run(1);
        let [contact] = of(&mut simulation, lift)[..] else { panic!() };
        at(contact.force, 0.0, -G);
    }
}

#[test]
fn a_stack_keeps_its_contacts_on_a_platform_that_swings() {
    let boxes = [17, 50].map(|y| format!("position = [0, {y}], box = [24, 32]"));
    let platform = "points = [[-300, 0], [300, 0]], slide = [0, 100], period = 1.5";
    let mut simulation = start_watched(&scene(
        &format!(
            "{COLLIDING}, size = [900, 900], gravity = [0, -1500], restitution = 0, friction = 0.8"
        ),
        &[&boxes[0], &boxes[1]],
        &[platform],
    ));
    let mut open = Open::default();
    (0..30).for_each(|_| _ = open.tick(&mut simulation));
    assert_eq!(((0..180).map(|_| open.tick(&mut simulation)).sum::<usize>(), open.0.len()), (0, 2));
}

#[test]
fn a_box_stands_on_the_tile_under_its_middle_and_not_on_a_seam_beside_it() {
    let tile = |x: f64, y: f64| {
        format!(
            "points = [[{x}, {y}], [{0}, {y}], [{0}, {1}], [{x}, {1}]], closed = true",
            x + 0.5,
            y + 0.5
        )
    };
    let tiles =
        [(-0.55, -0.5), (-0.05, -0.5), (-1.05, -0.5), (0.125, -0.5), (0.125, 0.0), (0.125, 0.5)]
            .map(|(x, y)| tile(x, y));
    let text = scene(
        DEAD,
        &[&format!("position = [0, 0.25], {PLAYER}")],
        &tiles.each_ref().map(String::as_str),
    );
    let mut simulation = start_watched(&text);
    simulation.run(2);
    let player = body(&simulation, 0).entity;
    let contacts = of(&mut simulation, player);
    let listed =
        Vec::from_iter(contacts.iter().map(|it| (it.point.x, it.normal, (it.force.y / G).round())));
    assert_eq!(
        listed,
        [(-0.55 + 0.5, DVec2::Y, 0.0), (0.0, DVec2::Y, 1.0), (0.125, DVec2::NEG_X, 0.0)]
    );
}

#[test]
fn a_body_that_rises_through_a_one_way_platform_does_not_touch_it() {
    let player = format!("position = [0, -0.75], velocity = [0, 4], {PLAYER}");
    let mut simulation = start_watched(&scene(
        "tick_rate = 64",
        &[&player],
        &["points = [[-1, 0], [1, 0]], one_way = true"],
    ));
    let mut open = Open::default();
    assert_eq!((0..24).map(|_| open.tick(&mut simulation)).sum::<usize>(), 0);
}
