//! The tables and keys of a scene file.

mod activities;
mod bodies;
mod fixtures;

use bevy::math::DVec2;

use super::{
    ColorBy, Follow, Override, Presentation, Scene, SceneError,
    cause::{Cause, cause},
    field::Field,
    fixture::{Fixture, Role},
    limits,
    source::Source,
    table::Table,
};
use crate::physics::{Law, Seek, WorldSettings, geometry::Bounds};
use activities::{LESSON, LEVEL};
use bodies::{BALL, KIND, PROGRESS, STATE, SWARM, ball, kind, resumption, swarm};
use fixtures::{EMITTER, MOTION, WALL, emitter, too_many_segments, wall, zone};

const TOP: &[&str] = &[
    "format",
    "name",
    "description",
    "seed",
    "world",
    "seek",
    "view",
    "click",
    "lesson",
    "ball",
    "swarm",
    "wall",
    "emitter",
    "drain",
    "goal",
    "hazard",
    "gem",
    "level",
    "solution",
    "rally",
    "state",
];
const WORLD: &[&str] = &[
    "size",
    "gravity",
    "restitution",
    "law",
    "friction",
    "drag",
    "reverse_angle",
    "ball_collisions",
    "max_speed",
    "tick_rate",
];
const SEEK: &[&str] = &["target", "strength", "follow", "tethers"];
const VIEW: &[&str] =
    &["hitboxes", "velocity", "acceleration", "trails", "contact", "wheels", "counts", "color_by"];

pub(super) const LAWS: [(&str, Law); 2] = [("normal", Law::Normal), ("whole", Law::Whole)];

/// Whether each table of this name is headed `[[name]]`.
pub(super) fn is_list_of_tables(name: &str) -> bool {
    let mut names =
        ["ball", "swarm", "wall", "emitter"].into_iter().chain(Role::WORDS.map(|(name, _)| name));
    names.any(|known| known.eq_ignore_ascii_case(name))
}

/// Where a key goes that was put in the wrong table.
fn home(key: &str) -> Option<Cause> {
    let homes = [
        (WORLD, "[world]"),
        (SEEK, "[seek]"),
        (BALL, "[[ball]]"),
        (SWARM, "[[swarm]]"),
        (WALL, "[[wall]]"),
        (MOTION, "[[wall]]"),
        (EMITTER, "[[emitter]]"),
        (PROGRESS, "[[ball]]"),
        (LEVEL, "[level]"),
        (LESSON, "[lesson]"),
        (STATE, "[state]"),
        (VIEW, "[view]"),
    ];
    if TOP.contains(&key) {
        Some(cause!("home-top", "It belongs at the top of the file, above every table."))
    } else if KIND.contains(&key) && !WORLD.contains(&key) {
        Some(cause!("home-body", "It belongs under [[ball]] or [[swarm]]."))
    } else {
        let (_, header) = homes.iter().find(|(keys, _)| keys.contains(&key))?;
        Some(cause!("home", "It belongs under {header}.", header))
    }
}

pub(super) fn scene(text: &str, file: &str, overrides: &[Override]) -> Result<Scene, SceneError> {
    let source = Source::new(text, file, overrides)?;
    let scene = tables(&Table::top(&source, &source.parse()?))?;
    Ok(Scene { warnings: source.take_warnings(), ..scene })
}

fn tables(top: &Table) -> Result<Scene, SceneError> {
    // First, because a later format may have keys that this one does not know.
    top.optional("format", check_format)?;
    top.check_keys(&[TOP], home)?;
    let mut scene = Scene { presentation: presentation(top)?, ..Scene::default() };
    if let Some(table) = top.table("world")? {
        scene.world = world(&table)?;
    }
    if let Some(table) = top.table("seek")? {
        scene.seek = Some(seek(&table, &mut scene.presentation)?);
    }
    // What has a limit comes before the balls, which may take seconds.
    let mut shares = 2 * top.count("ball");
    read_swarms(top, &mut scene, &mut shares)?;
    read_fixtures(top, &mut scene)?;
    read_balls(top, &mut scene, &mut shares)?;
    activities::read(top, &mut scene)?;
    scene.resumption = top.table("state")?.as_ref().map(resumption).transpose()?;
    Ok(scene)
}

fn read_swarms(top: &Table, scene: &mut Scene, shares: &mut usize) -> Result<(), SceneError> {
    let mut bodies = top.count("ball");
    top.each("swarm", |table| {
        let swarm = swarm(table, &scene.world)?;
        bodies += swarm.count;
        if bodies > limits::BODIES {
            let limit = limits::BODIES;
            return Err(table.error(cause!(
                "bodies",
                "its count takes the scene past {limit} bodies",
                limit
            )));
        }
        if scene.swarms.len() == limits::SWARMS {
            let limit = limits::SWARMS;
            return Err(table.error(cause!(
                "swarms",
                "takes the scene past {limit} swarms",
                limit
            )));
        }
        take_memory(
            table,
            shares,
            swarm.count * if swarm.kind.appearance.look.turns() { 2 } else { 1 },
        )?;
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
            return Err(table.error(too_many_segments()));
        }
        scene.fixtures.push(Fixture::Wall(wall));
        Ok(())
    })?;
    let (walls, limit) = (scene.fixtures.len(), limits::EMITTERS_AND_ZONES);
    let mut add = |table: &Table, fixture| {
        if scene.fixtures.len() == walls + limit {
            return Err(table.error(cause!(
                "zones",
                "takes the scene past {limit} emitters and zones",
                limit
            )));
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
    Ok(())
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

fn presentation(top: &Table) -> Result<Presentation, SceneError> {
    let mut shown = Presentation::default();
    top.read("name", &mut shown.title.name, Field::text)?;
    top.read("description", &mut shown.title.description, Field::text)?;
    top.read("seed", &mut shown.seed, |field| field.whole(u64::MAX))?;
    if let Some(view) = top.table("view")? {
        view.check_keys(&[VIEW], home)?;
        for (key, is_on) in shown.overlays.switches() {
            view.read(key, is_on, Field::boolean)?;
        }
        view.read("color_by", &mut shown.color_by, |field| field.word(&ColorBy::WORDS))?;
    }
    if let Some(click) = top.table("click")? {
        click.check_keys(&[KIND], home)?;
        shown.click = Some(kind(&click)?);
    }
    Ok(shown)
}

fn world(table: &Table) -> Result<WorldSettings, SceneError> {
    table.check_keys(&[WORLD], home)?;
    let mut world = WorldSettings::default();
    table.read("size", &mut world.size, |field| field.size(limits::ARENA_SIDE))?;
    table.read("gravity", &mut world.gravity, |field| field.vector(limits::GRAVITY))?;
    table.read("restitution", &mut world.restitution, Field::restitution)?;
    table.read("law", &mut world.law, |field| field.word(&LAWS))?;
    table.read("ball_collisions", &mut world.ball_collisions, Field::boolean)?;
    table.numbers([
        ("friction", &mut world.friction, limits::FRICTION),
        ("drag", &mut world.drag, limits::DRAG),
        ("reverse_angle", &mut world.reverse_angle, limits::REVERSE_ANGLE),
        ("max_speed", &mut world.max_speed, limits::MAX_SPEED),
        ("tick_rate", &mut world.tick_rate, limits::TICK_RATE),
    ])?;
    // Whoever sets a limit means it.
    if let (Some(speed), None) = (world.cut_fall_speed(), table.get("max_speed")?) {
        table.warn(cause!(
            "fall-cut",
            "a fall across the arena would reach {speed} m/s. max_speed cuts it to {limit}, which \
             takes energy. Raise max_speed, or lower gravity.",
            speed = speed.round(),
            limit = world.max_speed
        ));
    }
    Ok(world)
}

fn seek(table: &Table, shown: &mut Presentation) -> Result<Seek, SceneError> {
    table.check_keys(&[SEEK], home)?;
    let mut seek = Seek::default();
    table.read("target", &mut seek.target, point)?;
    table.read("strength", &mut seek.strength, |field| field.number(limits::SEEK_STRENGTH))?;
    table.read("follow", &mut shown.follow, |field| field.word(&Follow::WORDS))?;
    table.read("tethers", &mut shown.overlays.tethers, Field::boolean)?;
    Ok(seek)
}

fn point(field: &Field) -> Result<DVec2, SceneError> {
    field.vector(limits::COORDINATE)
}

fn point_in_arena(field: &Field, world: &WorldSettings) -> Result<DVec2, SceneError> {
    let (position, edge) = (point(field)?, world.size * 0.5);
    if position.abs().cmpgt(edge).any() {
        return Err(field.error(cause!(
            "outside",
            "{position} is outside the arena, where x runs from -{x} to {x} and y from -{y} to {y} \
             metres",
            position,
            x = edge.x,
            y = edge.y
        )));
    }
    Ok(position)
}

fn region(field: &Field) -> Result<Bounds, SceneError> {
    let [x0, y0, x1, y1] = field.numbers("[left, bottom, right, top]", limits::COORDINATE)?;
    let region = Bounds { min: DVec2::new(x0, y0), max: DVec2::new(x1, y1) };
    if region.size().min_element() < 0.0 {
        return Err(field.error(cause!(
            "region-order",
            "must be [left, bottom, right, top], smaller values first"
        )));
    }
    Ok(region)
}
