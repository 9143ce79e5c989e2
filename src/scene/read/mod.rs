//! The tables and keys of a scene file.

mod bodies;
mod fixtures;
mod lesson;
mod predictions;
mod race;

use std::collections::BTreeSet;

use bevy::{math::DVec2, prelude::default};

use super::{
    LEADER, Override, Scene, SceneError,
    cause::{Cause, cause},
    error::{excerpt, suggestion},
    field::Field,
    fixture::{Fixture, Role},
    keys::*,
    limits, line,
    source::Source,
    table::Table,
};
use crate::physics::{Portal, Seek, WorldSettings};
use bodies::{ball, kind, resumption, swarm};
use fixtures::{check_switch, counter, emitter, switch, wall, zone};

const TABLES: &str = "world seek view sound click experiment lesson prediction ball swarm wall emitter \
    drain goal hazard gem counter label portal switch";

const ROPES: [&str; 2] = ["string", "rod"];

fn top_keys() -> impl Iterator<Item = &'static str> + Clone {
    ["format"]
        .into_iter()
        .chain(TOP.names())
        .chain(TABLES.split(' '))
        .chain(GAME_TABLES)
        .chain(["start", "state"])
}

fn ball_keys() -> impl Iterator<Item = &'static str> + Clone {
    let start = NAME.names().chain(BALL.names()).chain(AIM.names());
    start.chain(KIND.names()).chain(ID.names()).chain(HISTORY.names()).chain(ROPES)
}

/// Where a key goes that was put in the wrong table, or what it is called here.
fn home(key: &str) -> Option<Cause> {
    match key {
        "rope" | "pendulum" | "thread" => return Some(suggestion("string", ROPES.into_iter())),
        "angular_velocity" | "omega" | "rotation" => return Some(suggestion("spin", KIND.names())),
        _ => {}
    }
    let homes = [
        (WORLD.has(key), "[world]"),
        (SEEK.has(key), "[seek]"),
        (ball_keys().any(|known| known == key), "[[ball]]"),
        (SWARM.has(key), "[[swarm]]"),
        (SHAPE.has(key) || SURFACE.has(key) || MOTION.has(key), "[[wall]]"),
        (WALL.has(key) || FLIPPER.has(key) || PADDLE.has(key) || PISTON.has(key), "[[wall]]"),
        (GATE.has(key) || key == "hinge", "[[wall]]"),
        (HINGE.has(key), "hinge = { … }"),
        (PORTAL.has(key), "[[portal]]"),
        (key == "needs", "[[switch]]"),
        (ARCADE.has(key), "[arcade]"),
        (["finish", "winner", "winners"].contains(&key), "[race]"),
        (EMITTER.has(key), "[[emitter]]"),
        (LEVEL.has(key), "[level]"),
        (LESSON.has(key), "[lesson]"),
        (STATE.has(key), "[state]"),
        (VIEW.has(key), "[view]"),
        (SOUND.has(key), "[sound]"),
        (EXPERIMENT.has(key), "[experiment]"),
        (COUNTER.has(key), "[[counter]]"),
        (PREDICTION.has(key), "[[prediction]]"),
    ];
    if top_keys().any(|known| known == key) {
        Some(cause!("home-top", "It belongs at the top of the file, above every table."))
    } else if KIND.has(key) && !WORLD.has(key) {
        Some(cause!("home-body", "It belongs under [[ball]] or [[swarm]]."))
    } else {
        let (_, header) = homes.iter().find(|(has_it, _)| *has_it)?;
        Some(cause!("home", "It belongs under {header}.", header))
    }
}

/// Reads a table that has these keys and no others.
fn whole<T>(table: &Table, keys: &Keys<T>, usual: T) -> Result<T, SceneError> {
    table.check_keys(keys.names(), home)?;
    keys.read(table, usual)
}

pub(super) fn scene(text: &str, file: &str, overrides: &[Override]) -> Result<Scene, SceneError> {
    let source = Source::parse(text, file, overrides)?;
    let scene = tables(&Table::top(&source))?;
    Ok(Scene { warnings: source.take_warnings(), ..scene })
}

fn tables(top: &Table) -> Result<Scene, SceneError> {
    // The format comes first, because a later format may have keys that this one does not know.
    top.optional("format", check_format)?;
    top.check_keys(top_keys(), home)?;
    let mut scene = TOP.read(top, Scene::default())?;
    if let Some(table) = top.table("view")? {
        scene.presentation = whole(&table, &VIEW, scene.presentation)?;
    }
    if let Some(table) = top.table("sound")? {
        scene.presentation.sound = whole(&table, &SOUND, default())?;
    }
    if let Some(table) = top.table("click")? {
        table.check_keys(KIND.names(), home)?;
        scene.presentation.click = Some(kind(&table, None)?);
    }
    if let Some(table) = top.table("world")? {
        scene.world = whole(&table, &WORLD, WorldSettings::default())?;
    }
    if let Some(table) = top.table("seek")? {
        scene = whole(&table, &SEEK, Scene { seek: Some(Seek::default()), ..scene })?;
    }
    // Tables that have a limit are read before the balls, which may take seconds.
    let mut shares = 2 * top.count("ball");
    read_swarms(top, &mut scene, &mut shares)?;
    read_fixtures(top, &mut scene)?;
    read_balls(top, &mut scene, &mut shares)?;
    if let Some(table) = top.table("start")? {
        table.check_keys(["ball", "swarm"].into_iter(), home)?;
        let mut start = Scene { world: scene.world.clone(), ..default() };
        shares += 2 * table.count("ball");
        read_swarms(&table, &mut start, &mut shares)?;
        read_balls(&table, &mut start, &mut shares)?;
        scene.start_bodies = Some((start.balls, start.swarms));
    }
    read_experiment(top, &mut scene)?;
    scene.rules.game = read_game(top, home)?;
    race::read(top, &mut scene)?;
    check_followed(top, &scene)?;
    lesson::read(top, &mut scene)?;
    predictions::read(top, &mut scene)?;
    scene.resumption = top.table("state")?.as_ref().map(resumption).transpose()?;
    Ok(scene)
}

/// A race's names may come later, from a list.
fn check_followed(top: &Table, scene: &Scene) -> Result<(), SceneError> {
    if let Some((table, name)) = top.table("view")?.zip(scene.presentation.follow.as_ref())
        && !name.eq_ignore_ascii_case(LEADER)
        && scene.rules.race().is_none()
        && !scene.balls.iter().any(|ball| ball.name.as_ref() == Some(name))
    {
        table.warn(cause!(
            "nobody-to-follow",
            "no ball is named \"{name}\", so the camera has nothing to follow",
            name = excerpt(name)
        ));
    }
    Ok(())
}

fn read_swarms(top: &Table, scene: &mut Scene, shares: &mut usize) -> Result<(), SceneError> {
    let mut bodies = top.count("ball");
    top.each("swarm", |table| {
        let swarm = swarm(table, &scene.world)?;
        bodies += swarm.count;
        if bodies > limits::BODIES {
            let limit = limits::BODIES;
            let cause = cause!("bodies", "its count takes the scene past {limit} bodies", limit);
            return Err(table.error(cause));
        }
        if scene.swarms.len() == limits::SWARMS {
            let cause =
                cause!("swarms", "takes the scene past {limit} swarms", limit = limits::SWARMS);
            return Err(table.error(cause));
        }
        let each = if swarm.kind.appearance.look.turns() { 2 } else { 1 };
        take_memory(table, shares, swarm.count * each)?;
        warn_of_speed(table, swarm.speed, &scene.world);
        scene.swarms.push(swarm);
        Ok(())
    })
}

fn read_fixtures(top: &Table, scene: &mut Scene) -> Result<(), SceneError> {
    let mut segments = 0;
    top.each("wall", |table| {
        let wall = wall(table)?;
        segments += wall.shape.segment_count();
        if segments > limits::WALL_SEGMENTS {
            return Err(table.error(limits::too_many_segments()));
        }
        scene.fixtures.push(Fixture::Wall(wall));
        Ok(())
    })?;
    let (walls, limit) = (scene.fixtures.len(), limits::EMITTERS_AND_ZONES);
    let mut add = |table: &Table, fixture| {
        if scene.fixtures.len() == walls + limit {
            let cause = cause!(
                "zones",
                "takes the scene past {limit} emitters, zones, counters, labels, portals and switches",
                limit
            );
            return Err(table.error(cause));
        }
        scene.fixtures.push(fixture);
        Ok(())
    };
    top.each("emitter", |table| {
        let emitter = emitter(table, &scene.world)?;
        warn_of_speed(table, emitter.speed, &scene.world);
        add(table, Fixture::Emitter(emitter))
    })?;
    for (name, role) in Role::WORDS {
        top.each(name, |table| add(table, Fixture::Zone(zone(table, role)?)))?;
    }
    top.each("counter", |table| add(table, Fixture::Counter(counter(table)?)))?;
    top.each("label", |table| add(table, Fixture::Label(whole(table, &LABEL, default())?)))?;
    let blank = Portal::new(default(), default());
    top.each("portal", |table| add(table, Fixture::Portal(whole(table, &PORTAL, blank)?)))?;
    let mut names = BTreeSet::new();
    top.each("switch", |table| {
        let switch = switch(table)?;
        names.insert(switch.name.clone());
        add(table, Fixture::Switch(switch))
    })?;
    let mut walls = scene.fixtures.iter().filter_map(Fixture::wall);
    top.each("wall", |table| walls.next().map_or(Ok(()), |wall| check_switch(table, wall, &names)))
}

fn read_experiment(top: &Table, scene: &mut Scene) -> Result<(), SceneError> {
    let Some(table) = top.table("experiment")? else { return Ok(()) };
    scene.rules.experiment = whole(&table, &EXPERIMENT, default())?;
    let balls = scene.balls.iter().map(|ball| (1, ball.kind));
    let kinds = balls.chain(scene.swarms.iter().map(|swarm| (swarm.count, swarm.kind)));
    let width = kinds.map(|(count, kind)| count as f64 * 2.0 * kind.hitbox.half_size().x).sum();
    // A scene that was saved in motion must open, however crowded it was.
    let fits = line::has_room(&scene.world, width) || top.has(&["state"]);
    table.refuse((scene.rules.experiment.is_on_one_line && !fits).then_some("one_line"), || {
        cause!(
            "line-fit",
            "the bodies do not fit in one row. Use fewer or smaller ones, or a wider arena."
        )
    })
}

fn read_balls(top: &Table, scene: &mut Scene, shares: &mut usize) -> Result<(), SceneError> {
    let mut next_id = 0;
    top.each("ball", |table| {
        let ball = ball(table, &scene.world, next_id)?;
        next_id = ball.id.0 + 1;
        take_memory(table, shares, if ball.wheel.is_some() { 2 } else { 0 })?;
        warn_of_speed(table, ball.motion.velocity.length(), &scene.world);
        scene.balls.push(ball);
        Ok(())
    })?;
    scene.balls.shrink_to_fit();
    Ok(())
}

fn take_memory(table: &Table, shares: &mut usize, more: usize) -> Result<(), SceneError> {
    *shares += more;
    if *shares > limits::MEMORY_SHARES {
        return Err(table.error(cause!(
            "memory",
            "the scene is past the memory limit of {limit} shares. A swarm's body takes 1 and a \
             [[ball]] 2, or twice that for a wheel or a track",
            limit = limits::MEMORY_SHARES
        )));
    }
    Ok(())
}

fn check_format(field: &Field) -> Result<(), SceneError> {
    let known = limits::FORMAT;
    Err(field.error(match field.whole(u64::MAX) {
        Ok(1..=limits::FORMAT) => return Ok(()),
        Ok(newer @ 1..) => cause!(
            "newer-format",
            "format {newer} is from a later version of Rebond; this one reads up to format {known}",
            newer,
            known
        ),
        _ => cause!("format", "must be the number {known}, with no quotes, or be left out", known),
    }))
}

fn warn_of_speed(table: &Table, speed: f64, world: &WorldSettings) {
    let limit = world.max_speed;
    if speed > limit * (1.0 + 1e-12) {
        table.warn(cause!(
            "speed-cut",
            "its speed of {speed} m/s is cut to world.max_speed, which is {limit}",
            speed,
            limit
        ));
    }
}

fn check_in_arena(table: &Table, position: DVec2, world: &WorldSettings) -> Result<(), SceneError> {
    let edge = world.reach();
    table.refuse(position.abs().cmpgt(edge).any().then_some("position"), || {
        cause!(
            "outside",
            "{position} is outside the arena, where x runs from -{x} to {x} and y from -{y} to {y} \
             metres",
            position,
            x = edge.x,
            y = edge.y
        )
    })
}
