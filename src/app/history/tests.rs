use std::sync::Arc;

use bevy::math::DVec2;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::app::edit::Item;
use crate::physics::{
    BodyId, Inertia, Motion, Seek, WallDefinition, WallMotion, WallShape, WorldSettings,
    body_collision::links::Links,
    geometry::{Bounds, Pose},
};
use crate::scene::{
    Body, BodyKind, Look, Scene, Title,
    fixture::{Emitter, Fixture, FixtureId, Role, Zone, fixtures_in_order},
    placement::Random,
};

const PILE: &str = "world = { gravity = [0, -9.81], restitution = 0.4, ball_collisions = true }
    swarm = [{ count = 40, radius = 0.1, speed = 2 }, { count = 2, look = 'wheel' }]
    wall = [{ points = [[-1, -1], [1, -1.2]], spin = 30 }]";

pub fn open(text: &str) -> (World, History) {
    let mut app = App::empty();
    app.add_plugins((crate::scene::simulation::plugin, plugin));
    let mut world = std::mem::take(app.world_mut());
    Scene::parse(text, "test").unwrap().spawn(&mut world).unwrap();
    (world, History::default())
}

/// Every bit of the state.
fn saved(world: &World) -> String {
    Scene::of(world).to_toml().unwrap()
}

fn play(world: &mut World, history: &mut History, ticks: u32) {
    (0..ticks).for_each(|_| history.advance(world));
}

fn step(world: &mut World, history: &mut History, edit: Edit) -> Option<SideEffect> {
    history.end_step();
    history.edit(world, edit).unwrap()
}

fn line(x: f64) -> Fixture {
    Fixture::Wall(WallDefinition::line(DVec2::new(x, -2.0), DVec2::new(x, 2.0)))
}

fn random_edit(random: &mut Random, world: &World) -> Edit {
    let [a, b] = [(); 2]
        .map(|()| DVec2::new(random.random_range(-3.0..3.0), random.random_range(-2.0..2.0)));
    let mut kind =
        BodyKind { hitbox: Hitbox::Circle { radius: random.random_range(0.02..0.2) }, ..default() };
    kind.appearance.look = Look::WORDS[random.random_range(0..5)].1;
    let (body, fixture) =
        (BodyId(random.random_range(0..50)), FixtureId(random.random_range(0..6)));
    let settings = world.resource::<WorldSettings>().clone();
    let circle = WallShape::Circle { center: a, radius: 0.5, arc: Some([10.0, 300.0]) };
    match random.random_range(0..17) {
        15 => Edit::Tie { body, anchor: Some(a).filter(|_| b.x > -2.0), is_rod: b.y > 0.0 },
        16 => Edit::Settings(WorldSettings {
            inertia: Inertia::WORDS[random.random_range(0..5)].1,
            friction: 0.3,
            ..settings
        }),
        0 => Edit::Settings(WorldSettings { restitution: b.x.abs() / 2.5, ..settings }),
        1 => Edit::Settings(WorldSettings { size: DVec2::new(6.0, 4.0) + a * 0.2, ..settings }),
        2 => Edit::Seek(Some(Seek { target: a, strength: 5.0 })),
        3 => Edit::Title(Title { name: a.to_string(), ..default() }),
        4 => Edit::Spawn(kind, vec![Motion::new(a, b); 3]),
        5 => Edit::Populate { count: random.random_range(0..60), kind, speed: 1.0 },
        6 => Edit::ChangeBodies(vec![Body {
            id: body,
            name: Some("x".into()),
            motion: Motion::new(a, b),
            kind,
            ..default()
        }]),
        7 => Edit::Add(vec![Fixture::Wall(WallDefinition::line(a, b))]),
        8 => {
            let motion = Some(WallMotion { spin: 50.0, slide: b * 0.2, ..WallMotion::about(a) });
            Edit::Add(vec![Fixture::Wall(WallDefinition { motion, ..WallDefinition::new(circle) })])
        }
        9 => {
            Edit::Add(vec![Fixture::Emitter(Emitter { position: a, kind, limit: 80, ..default() })])
        }
        10 => Edit::Add(vec![Fixture::Zone(Zone {
            region: Bounds::between(a, a + b * 0.2),
            role: Role::WORDS[random.random_range(0..4)].1,
            sense: None,
        })]),
        11 => Edit::Remove(vec![Item::Body(body), Item::Fixture(fixture)]),
        12 => Edit::Restart(Arc::new(Scene::parse(PILE, "test").unwrap())),
        _ => {
            let shifted = |(id, fixture): (FixtureId, Fixture)| {
                let wall = fixture.wall()?;
                Some((
                    id,
                    Fixture::Wall(WallDefinition {
                        shape: wall.shape.posed(&Pose::shift(a * 0.2)),
                        ..wall.clone()
                    }),
                ))
            };
            Edit::ChangeFixtures(
                fixtures_in_order(world).into_iter().filter_map(shifted).take(2).collect(),
            )
        }
    }
}

#[test]
fn random_edits_all_undone_restore_the_scene_and_all_redone_restore_the_edits() {
    for seed in 0..12 {
        let (mut world, mut history) = open(PILE);
        let mut random = Random::seed_from_u64(seed);
        play(&mut world, &mut history, 20);
        let mut states = Vec::new();
        for _ in 0..30 {
            let (before, edit) = (saved(&world), random_edit(&mut random, &world));
            history.end_step();
            match history.edit(&mut world, edit) {
                Ok(_) => states.push(before),
                Err(_) => assert_eq!(saved(&world), before),
            }
            let text = saved(&world);
            assert_eq!(saved(&open(&text).0), text);
            play(&mut world, &mut history, random.random_range(0..2) * 5);
        }
        assert!(states.len() > 20);
        let last = saved(&world);
        for state in states.iter().rev() {
            history.undo(&mut world);
            assert_eq!(&saved(&world), state);
        }
        assert!(!history.can_undo());
        while history.can_redo() {
            history.redo(&mut world);
        }
        assert_eq!(saved(&world), last);
    }
}

#[test]
fn any_moment_can_be_rewound_to_and_playing_on_repeats_the_same_bits() {
    for seed in 0..std::env::var("REBOND_SEEDS").map_or(8, |count| count.parse().unwrap()) {
        let (mut world, mut history) = open(PILE);
        let mut random = Random::seed_from_u64(seed);
        let mut states = Vec::new();
        for _ in 0..150 {
            history.end_step();
            match random.random_range(0..40) {
                0 => history.undo(&mut world),
                1..6 => {
                    let edit = random_edit(&mut random, &world);
                    let _ = history.edit(&mut world, edit);
                }
                _ => {}
            }
            states.push(saved(&world));
            history.advance(&mut world);
        }
        for moment in (0..20).map(|_| random.random_range(0..150)).chain([17, 16, 15, 14, 0]) {
            assert!(history.scrub(&mut world, moment, || true));
            assert!(saved(&world) == states[moment as usize], "seed {seed}, moment {moment}");
        }
        for state in &states {
            assert!(&saved(&world) == state, "seed {seed}");
            history.advance(&mut world);
        }
    }
}

#[test]
fn sleep_survives_save_undo_and_rewind() {
    let (mut world, mut history) = open(
        "world = { size = [2, 4], gravity = [0, -9.81], restitution = 0.3, friction = 0.3, ball_collisions = true }
        swarm = [{ count = 100, radius = 0.1 }]",
    );
    let motions = |world: &World| Vec::from_iter(Scene::of(world).balls.iter().map(|b| b.motion));
    let sleeping = |world: &World| world.resource::<Links>().sleeping_bodies();
    play(&mut world, &mut history, 600);
    assert_eq!(sleeping(&world), 100);
    let rest = motions(&world);
    let stays_at_rest = |world: &mut World, history: &mut History| {
        for _ in 0..20 {
            assert_eq!(motions(world), rest);
            history.advance(world);
        }
        assert_eq!(sleeping(world), 100);
    };
    let (mut copy, mut other_history) = open(&saved(&world));
    stays_at_rest(&mut copy, &mut other_history);

    let throw = Edit::Spawn(default(), vec![Motion::new(DVec2::Y, DVec2::NEG_Y * 9.0)]);
    let stir = |world: &mut World, history: &mut History| {
        step(world, history, throw.clone());
        play(world, history, 20);
        assert!(sleeping(world) == 0 && motions(world)[..100] != rest);
    };
    stir(&mut world, &mut history);
    history.undo(&mut world);
    stays_at_rest(&mut world, &mut history);
    stir(&mut world, &mut history);
    assert!(history.scrub(&mut world, 570, || true));
    stays_at_rest(&mut world, &mut history);
}

#[test]
fn a_drag_is_one_step() {
    let (mut world, mut history) = open("wall = [{ points = [[0, -2], [0, 2]] }]");
    let before = saved(&world);
    for x in [0.5, 1.0, 1.5] {
        history.edit(&mut world, Edit::ChangeFixtures(vec![(FixtureId(0), line(x))])).unwrap();
        history.advance(&mut world);
    }
    history.undo(&mut world);
    assert_eq!((saved(&world), history.can_undo()), (before, false));
}

#[test]
fn a_change_in_the_past_replays_the_throw_and_leaves_its_old_path_as_a_ghost() {
    let (mut world, mut history) = open("");
    play(&mut world, &mut history, 10);
    let throw = Edit::Spawn(default(), vec![Motion::new(DVec2::ZERO, DVec2::X * 2.0)]);
    step(&mut world, &mut history, throw);
    play(&mut world, &mut history, 60);
    history.scrub(&mut world, 5, || true);
    assert_eq!(step(&mut world, &mut history, Edit::Add(vec![line(1.2)])), None);
    play(&mut world, &mut history, 65);
    let ghost = world.resource::<Tracks>().ghosts[&BodyId(0)].samples.back().copied().unwrap();
    assert!(ghost.moment == 70.0 && (ghost.value.position.x - 2.0).abs() < 1e-12);
    assert!(Scene::of(&world).balls[0].motion.position.x.abs() < 1e-12);
}

#[test]
fn edits_that_a_change_in_the_past_sets_aside_can_be_undone_to() {
    let (mut world, mut history) = open(PILE);
    play(&mut world, &mut history, 20);
    step(&mut world, &mut history, Edit::Add(vec![line(2.0)]));
    play(&mut world, &mut history, 20);
    let present = saved(&world);
    history.scrub(&mut world, 10, || true);
    assert_eq!(step(&mut world, &mut history, Edit::Clear), Some(SideEffect::LaterEditsSetAside));
    history.undo(&mut world);
    history.undo(&mut world);
    assert_eq!(saved(&world), present);
}

#[test]
fn the_timeline_holds_a_minute_or_as_much_as_its_budget_allows() {
    for (budget, seconds) in [(BUDGET, 60.0..61.0), (100_000, 5.0..30.0), (3000, 0.0..0.1)] {
        let (mut world, history) =
            open("world.tick_rate = 20\nswarm = [{ count = 100, speed = 1 }]");
        let mut history = History { budget, ..history };
        play(&mut world, &mut history, 70 * 20);
        let range = history.timeline.range();
        assert!(seconds.contains(&((range.end() - range.start()) as f64 / 20.0)), "{range:?}");
        assert!(history.timeline.bytes() <= budget);
        assert_eq!(history.timeline.is_shortened(), budget < BUDGET);
    }
}

#[test]
fn dragging_one_wall_among_ten_thousand_indexes_them_once_and_replays_bit_for_bit() {
    let pegs = (0..10_000).map(|index| {
        let [x, y] = [index % 100, index / 100].map(|it| 0.5 * f64::from(it) + 5.0);
        format!("{{ center = [{x}, {y}], radius = 0.05 }},")
    });
    let (mut world, mut history) = open(&format!(
        "world = {{ size = [120, 120], ball_collisions = true }}
        swarm = [{{ count = 30, radius = 0.1, speed = 1, region = [0, -1.5, 2, 1.5] }}]
        wall = [{{ points = [[-1, -2], [-1, 2]] }}, {}]",
        String::from_iter(pegs)
    ));
    play(&mut world, &mut history, 1);
    let builds = WallIndex::builds_on_this_thread();
    for step in 1..=40 {
        let moved = vec![(FixtureId(0), line(0.05 * f64::from(step) - 1.0))];
        history.edit(&mut world, Edit::ChangeFixtures(moved)).unwrap();
        history.advance(&mut world);
        assert!(world.resource::<WallIndex>().is_patched());
    }
    assert_eq!(WallIndex::builds_on_this_thread(), builds);
    history.end_step();
    play(&mut world, &mut history, 5);
    assert_eq!(WallIndex::builds_on_this_thread(), builds + 1);

    let end = saved(&world);
    assert!(Scene::of(&world).balls.iter().all(|ball| ball.motion.position.x > 0.0));
    assert!(history.scrub(&mut world, 0, || true));
    play(&mut world, &mut history, 46);
    assert!(saved(&world) == end && !world.resource::<WallIndex>().is_patched());
}

#[test]
fn dragging_a_portal_or_an_anchor_indexes_no_wall_and_runs_as_a_fresh_index_does() {
    let (mut world, mut history) = open(
        "world = { gravity = [0, -9.81], restitution = 0.8, ball_collisions = true }
        ball = [{ position = [2, 0], rod = { anchor = [2, 1] } }]
        swarm = [{ count = 30, radius = 0.05, speed = 2, region = [-2, 0, 1, 1.5] }]
        portal = [{ from = [[-2, -1], [-1, -1]], to = [[-2, 1.8], [-1, 1.8]] }]
        wall = [{ points = [[0, -1], [1, -1]], spin = 30 }, { center = [0, -1.8], radius = 0.1 }]",
    );
    play(&mut world, &mut history, 1);
    let builds = WallIndex::builds_on_this_thread();
    let is_portal = |(_, fixture): &(FixtureId, Fixture)| matches!(fixture, Fixture::Portal(_));
    let (id, portal) = fixtures_in_order(&world).into_iter().find(is_portal).unwrap();
    for step in 1..=20 {
        let shift = DVec2::X * 0.01 * f64::from(step);
        let moved = crate::app::edit::Similarity::shift(shift).fixture(&portal);
        let anchor = Some(DVec2::new(2.0, 1.0) - shift);
        history.edit(&mut world, Edit::ChangeFixtures(vec![(id, moved)])).unwrap();
        history.edit(&mut world, Edit::Tie { body: BodyId(0), anchor, is_rod: true }).unwrap();
        history.advance(&mut world);
    }
    assert_eq!(WallIndex::builds_on_this_thread(), builds);
    let (mut fresh, mut fresh_history) = open(&saved(&world));
    play(&mut world, &mut history, 120);
    play(&mut fresh, &mut fresh_history, 120);
    assert_eq!(saved(&world), saved(&fresh));
}
