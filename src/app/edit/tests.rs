use super::*;
use crate::{
    Simulation,
    physics::{Control, WallDefinition, WallShape},
};
use bevy::math::DVec2;

fn start(text: &str) -> Simulation {
    Simulation::new(&Scene::parse(text, "test").unwrap()).unwrap()
}

fn collide(simulation: &mut Simulation) -> Result<(), Refusal> {
    let settings = WorldSettings { ball_collisions: true, ..default() };
    Edit::Settings(settings).apply(simulation.world_mut())
}

#[test]
fn turning_collisions_on_moves_bodies_apart() {
    let mut simulation = start("swarm = [{ count = 2, region = [-0.2, -0.2, 0.2, 0.2] }]");
    collide(&mut simulation).unwrap();
    let places: Vec<DVec2> = simulation.bodies().map(|body| body.position).collect();
    assert!(places[0].distance(places[1]) > 0.3999);
}

#[test]
fn a_refused_edit_changes_nothing() {
    for count in [170, 1000] {
        let mut simulation = start(&format!("swarm = [{{ count = {count} }}]"));
        let before = simulation.state_hash();
        assert!(matches!(collide(&mut simulation), Err(Refusal::TooCrowded)));
        let giant = BodyKind { hitbox: Hitbox::Circle { radius: 3.0 }, ..default() };
        let spawn = Edit::Spawn(giant, vec![default()]).apply(simulation.world_mut());
        assert!(matches!(spawn, Err(Refusal::NoRoom)));
        assert!(!simulation.world().resource::<WorldSettings>().ball_collisions);
        assert_eq!(simulation.state_hash(), before);
    }
}

#[test]
fn populating_keeps_the_oldest_bodies() {
    let mut simulation = start("swarm = [{ count = 5 }]");
    for count in [3, 6] {
        let edit = Edit::Populate { count, kind: default(), speed: 0.0 };
        edit.apply(simulation.world_mut()).unwrap();
    }
    assert_eq!(simulation.bodies().map(|body| body.id).collect::<Vec<_>>(), [0, 1, 2, 5, 6, 7]);
}

#[test]
fn restarting_keeps_the_settings() {
    let text = "ball = [{ position = [0, 0], velocity = [1, 0] }]";
    let mut simulation = start(text);
    simulation.world_mut().resource_mut::<WorldSettings>().restitution = 0.3;
    simulation.run(10);
    let scene = Arc::new(Scene::parse(text, "test").unwrap());
    Edit::Restart(scene).apply(simulation.world_mut()).unwrap();
    assert_eq!(simulation.state_hash(), start(text).state_hash());
    assert_eq!(simulation.world().resource::<WorldSettings>().restitution, 0.3);
}

fn drag(simulation: &mut Simulation, wall: WallDefinition) -> Result<(), Refusal> {
    Edit::ChangeFixtures(vec![(FixtureId(0), Fixture::Wall(wall))]).apply(simulation.world_mut())
}

fn upright(x: f64, half_height: f64) -> WallDefinition {
    WallDefinition::line(DVec2::new(x, -half_height), DVec2::new(x, half_height))
}

#[test]
fn a_dragged_wall_pushes_every_body_ahead_of_it_and_adds_no_speed() {
    let mut simulation = start(
        "wall = [{ points = [[-2, -2], [-2, 2]] }]
        swarm = [{ count = 50, radius = 0.01, region = [-2, -2, 1, 2] }, { count = 50, box = [0.02, 0.1], region = [-2, -2, 1, 2] }]",
    );
    drag(&mut simulation, upright(2.0, 2.0)).unwrap();
    assert!(
        simulation
            .bodies()
            .all(|body| (body.position.x - 2.01).abs() < 1e-9 && body.velocity == DVec2::ZERO)
    );
}

#[test]
fn a_dragged_ring_keeps_what_is_in_it() {
    let mut simulation = start(
        "wall = [{ center = [-2, 0], radius = 0.8 }]\nswarm = [{ count = 30, radius = 0.03, region = [-2.5, -0.5, -1.5, 0.5] }]",
    );
    let center = DVec2::new(2.0, 1.0);
    drag(
        &mut simulation,
        WallDefinition::new(WallShape::Circle { center, radius: 0.4, arc: None }),
    )
    .unwrap();
    assert!(simulation.bodies().all(|body| body.position.distance(center) < 0.37 + 1e-9));
}

#[test]
fn a_dragged_wall_squeezes_a_body_out_sideways_or_else_is_refused() {
    let text = |half_height| {
        format!(
            "wall = [{{ points = [[2, -{half_height}], [2, {half_height}]] }}]\nball = [{{ position = [2.5, 0.1] }}]"
        )
    };
    let mut open = start(&text(1));
    drag(&mut open, upright(2.9, 1.0)).unwrap();
    assert!(open.bodies().all(|body| body.position.y.abs() > 1.0));

    let mut sealed = start(&text(2));
    let before = sealed.capture();
    assert_eq!(drag(&mut sealed, upright(2.9, 2.0)), Err(Refusal::Squeezes));
    assert_eq!(sealed.capture(), before);
}

fn closest(simulation: &Simulation) -> f64 {
    let places: Vec<DVec2> = simulation.bodies().map(|body| body.position).collect();
    let pairs = (0..places.len()).flat_map(|index| (0..index).map(move |other| (index, other)));
    pairs.map(|(index, other)| places[index].distance(places[other])).fold(f64::INFINITY, f64::min)
}

#[test]
fn a_dragged_wall_gathers_a_pile_and_stops_before_its_bodies_merge() {
    for step in [0.01, 0.05, 0.3, 1.0] {
        let mut simulation = start(
            "world = { ball_collisions = true, gravity = [0, -9.81], restitution = 0.3, friction = 0.3 }
            wall = [{ points = [[-2, -2], [-2, 2]] }]
            swarm = [{ count = 100, radius = 0.1, region = [-2, -2, 3, -1] }]",
        );
        let mut reached = -2.0;
        for count in 1..=(4.8 / step) as u32 {
            let x = -2.0 + step * f64::from(count);
            reached = drag(&mut simulation, upright(x, 2.0)).map_or(reached, |()| x);
            simulation.run(1);
        }
        assert!(reached >= 1.0, "by {step} to {reached}");
        assert!(simulation.bodies().all(|body| body.position.x > reached));
        simulation.run(60);
        assert!(closest(&simulation) > 0.1, "by {step}, a centre is in another body");

        drag(&mut simulation, upright(-2.0, 2.0)).unwrap();
        simulation.run(600);
        assert_eq!(simulation.bodies().count(), 100);
        assert!(closest(&simulation) > 0.99 * 0.2, "by {step}");
    }
}

#[test]
fn a_spawn_in_a_crowd_lands_alike_however_the_bodies_are_stored() {
    let text = "world.ball_collisions = true
        ball = [{ position = [0.05, 0.1], radius = 0.05 }, { position = [0.1, -0.25], radius = 0.3 }]";
    let [first, second] = [false, true].map(|is_reordered| {
        let mut simulation = start(text);
        let oldest = simulation.bodies().next().unwrap().entity;
        if is_reordered {
            simulation.world_mut().entity_mut(oldest).insert(Name::new("")).remove::<Name>();
        }
        let motions = vec![Motion::new(DVec2::new(0.1, 0.2), DVec2::ZERO)];
        Edit::Spawn(default(), motions).apply(simulation.world_mut()).unwrap();
        simulation.bodies().last().unwrap().position
    });
    assert_eq!(first, second);
}

#[test]
fn the_ledger_accounts_for_heat_a_piston_and_a_divider_and_a_restart_undoes_the_last_two() {
    let text = "world.ball_collisions = true
        swarm = [{ count = 200, radius = 0.02, speed = 3, region = [-3, -2, 0, 2] }]
        wall = [{ points = [[0, -2], [0, 2]], divider = true }, { points = [[2, -2], [2, 2]], piston = 2 }]";
    let mut simulation = start(text);
    let first = fixtures_in_order(simulation.world());
    Ledger::open(simulation.world_mut());
    for edit in [Edit::Heat(2.0), Edit::Dividers { are_out: true }, Edit::Piston(1.0)] {
        edit.apply(simulation.world_mut()).unwrap();
        simulation.run(90);
    }
    let (ledger, totals) =
        (*simulation.world().resource::<Ledger>(), Totals::of(simulation.world()));
    assert!((ledger.heat - 900.0).abs() < 1e-9 && ledger.pushes > 200.0, "{ledger:?}");
    assert!(
        (totals.kinetic - 1800.0 - ledger.pushes).abs() < 1e-6
            && ledger.error(&totals).abs() < 1e-6
    );
    Edit::Restart(Arc::new(Scene::parse(text, "test").unwrap()))
        .apply(simulation.world_mut())
        .unwrap();
    assert_eq!(fixtures_in_order(simulation.world()), first);
}

#[test]
fn a_body_that_is_spawned_on_a_full_line_is_refused() {
    let mut simulation = start("world.ball_collisions = true\nswarm = [{ count = 13 }]");
    let line = Experiment { is_on_one_line: true, ..default() };
    Edit::Experiment(line).apply(simulation.world_mut()).unwrap();
    let spawn = Edit::Spawn(
        BodyKind::plain(Hitbox::Circle { radius: 0.3 }),
        vec![Motion::new(DVec2::ONE, DVec2::ONE)],
    );
    assert_eq!(
        [(); 2].map(|()| spawn.apply(simulation.world_mut())),
        [Ok(()), Err(Refusal::NoRoomOnLine)]
    );
    assert!(simulation.bodies().all(|body| body.position.y == 0.0 && body.velocity.y == 0.0));
}

#[test]
fn a_restart_brings_back_a_piston_that_the_scene_did_not_come_with() {
    let mut simulation = start("");
    let piston = Fixture::Wall(WallDefinition {
        control: Some(Control::Piston { target: 2.7, speed: 1.0 }),
        ..upright(2.7, 2.0)
    });
    [Edit::Add(vec![piston.clone()]), Edit::Piston(0.0)]
        .iter()
        .for_each(|it| it.apply(simulation.world_mut()).unwrap());
    simulation.run(50);
    Edit::Restart(default()).apply(simulation.world_mut()).unwrap();
    assert_eq!(fixtures_in_order(simulation.world())[0].1, piston);
}

fn group_of(simulation: &Simulation) -> Group {
    let scene = simulation.capture();
    Group { bodies: scene.balls, fixtures: scene.fixtures }
}

#[test]
fn copies_whose_bodies_do_not_fit_leave_none_of_their_walls() {
    let mut simulation = start(
        "world.ball_collisions = true
        ball = [{ position = [0, 0], radius = 1.9 }]\nwall = [{ points = [[-2.9, 1], [-2.8, 1]] }]",
    );
    let (before, group) = (simulation.capture(), group_of(&simulation));
    let copy = Edit::AddCopies(group, vec![Similarity::shift(DVec2::X * 0.1)]);
    assert_eq!(copy.apply(simulation.world_mut()), Err(Refusal::NoRoomForAll));
    assert_eq!(simulation.capture(), before);
}

#[test]
fn too_many_copies_are_refused_before_any_is_made() {
    let mut simulation =
        start("ball = [{ position = [0, 1] }]\nwall = [{ center = [0, 0], radius = 0.1 }]");
    let group = group_of(&simulation);
    assert_eq!(check_copies(&group, usize::MAX), Err(Refusal::TooManyFixtures));
    assert_eq!(check_copies(&group, 30_000), Err(Refusal::TooManyCopies));
    let pegs = Edit::AddCopies(
        Group { bodies: Vec::new(), ..group },
        vec![Similarity::IDENTITY; limits::WALL_SEGMENTS],
    );
    assert_eq!(pegs.apply(simulation.world_mut()), Err(Refusal::TooManyFixtures));
}

#[test]
fn each_copy_of_a_switch_opens_its_own_gate_and_a_gate_alone_keeps_the_original() {
    let mut simulation = start(
        "wall = [{ points = [[0, 0], [1, 0]], opened_by = 'A' }]
        switch = [{ name = 'A', region = [0, 1, 1, 2] }]",
    );
    let group = group_of(&simulation);
    let gate = Group { fixtures: group.fixtures[..1].to_vec(), ..default() };
    let left = Similarity::shift(DVec2::NEG_X);
    for edit in [Edit::AddCopies(group, vec![left; 2]), Edit::AddCopies(gate, vec![left])] {
        edit.apply(simulation.world_mut()).unwrap();
    }
    let name = |fixture: Fixture| match fixture {
        Fixture::Switch(switch) => Some(switch.name),
        other => other.wall()?.gate.clone()?.opened_by,
    };
    let names = String::from_iter(group_of(&simulation).fixtures.into_iter().filter_map(name));
    assert_eq!(names, "AABBCCA");
}

#[test]
fn a_box_that_moves_with_its_ball_does_not_squash_it() {
    let mut simulation = start(
        "ball = [{ position = [0, 0], radius = 0.45 }]
        wall = [{ points = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]], closed = true }]",
    );
    let Group { bodies, fixtures } =
        group_of(&simulation).transformed(&Similarity::scale(DVec2::ONE, 0.5));
    let fixtures = vec![(FixtureId(0), fixtures[0].clone())];
    let world = simulation.world_mut();
    assert_eq!(Edit::ChangeFixtures(fixtures.clone()).apply(world), Err(Refusal::Squeezes));
    Edit::ChangeTogether { fixtures, bodies, travel: Travel::Sweep }.apply(world).unwrap();
    assert!(simulation.bodies().all(|body| body.position == DVec2::splat(0.5)));
}

#[test]
fn a_lower_floor_changes_nothing_above_it_and_a_squashing_one_is_refused() {
    let text = "world.gravity = [0, -9.81]\nseek = { target = [1, 1], strength = 2 }
        ball = [{ position = [0, 1], look = 'wheel' }, { position = [2, 1], string = { anchor = [1.5, 1.5] } }]
        wall = [{ points = [[-3, 0], [3, 0]] }, { points = [[-1, 0.5], [-2, 0.5]], spin = 40 }]";
    let [mut same, mut taller] = [text; 2].map(start);
    [&mut same, &mut taller].into_iter().for_each(|it| it.run(20));
    Edit::MoveEdge(Edge::Floor, 12.0).apply(taller.world_mut()).unwrap();
    [&mut same, &mut taller].into_iter().for_each(|it| it.run(40));
    for (same, taller) in same.bodies().zip(taller.bodies()) {
        assert!((taller.position - same.position).abs_diff_eq(DVec2::Y * 4.0, 1e-6));
    }
    let before = taller.capture();
    assert_eq!(Edit::MoveEdge(Edge::Floor, 0.1).apply(taller.world_mut()), Err(Refusal::Squeezes));
    assert_eq!(taller.capture(), before);
}
