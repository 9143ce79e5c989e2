//! The tables and keys of a scene file.

mod activities;
mod bodies;
mod fixtures;

use bevy::math::DVec2;

use super::{
    ColorBy, Follow, Override, Presentation, Scene, SceneError,
    error::Origin,
    field::Field,
    fixture::{Fixture, Role},
    limits,
    source::{Source, check_size, with_lowercase_booleans},
    table::Table,
};
use crate::physics::{Law, Seek, WorldSettings, geometry::Bounds};
use activities::{LESSON, LEVEL};
use bodies::{BALL, KIND, PROGRESS, STATE, SWARM, ball, kind, resumption, swarm};
use fixtures::{EMITTER, MOTION, WALL, emitter, wall, zone};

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

/// Where a key goes that was put in the wrong table.
fn home(key: &str) -> Option<&'static str> {
    let homes = [
        (TOP, "at the top of the file, above every table"),
        (WORLD, "under [world]"),
        (SEEK, "under [seek]"),
        (BALL, "under [[ball]]"),
        (KIND, "under [[ball]] or [[swarm]]"),
        (SWARM, "under [[swarm]]"),
        (WALL, "under [[wall]]"),
        (MOTION, "under [[wall]]"),
        (EMITTER, "under [[emitter]]"),
        (PROGRESS, "under [[ball]]"),
        (LEVEL, "under [level]"),
        (LESSON, "under [lesson]"),
        (STATE, "under [state]"),
        (VIEW, "under [view]"),
    ];
    homes.iter().find(|(keys, _)| keys.contains(&key)).map(|&(_, home)| home)
}

pub(super) fn scene(text: &str, file: &str, overrides: &[Override]) -> Result<Scene, SceneError> {
    check_size(text.len(), &Origin::whole(file))?;
    let text = text.trim_start_matches('\u{feff}');
    let source = Source::new(text, file, overrides);
    match source.parse() {
        Ok(document) => tables(&Table::top(&source, &document)),
        Err(_) => {
            let mended = with_lowercase_booleans(text);
            let source = Source::new(&mended, file, overrides);
            tables(&Table::top(&source, &source.parse()?))
        }
    }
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
    let mut next_id = 0;
    for table in top.tables("ball")? {
        let ball = ball(&table, &scene.world, next_id)?;
        next_id = ball.id.unwrap_or(next_id) + 1;
        warn_of_speed(&table, ball.velocity.length(), &mut scene);
        scene.balls.push(ball);
    }
    let mut bodies = scene.balls.len();
    for table in top.tables("swarm")? {
        let swarm = swarm(&table, &scene.world)?;
        bodies += swarm.count;
        if bodies > limits::BODIES {
            let limit = limits::BODIES;
            return Err(table.error(format!("its count takes the scene past {limit} bodies")));
        }
        warn_of_speed(&table, swarm.speed, &mut scene);
        scene.swarms.push(swarm);
    }
    let mut segments = 0;
    for table in top.tables("wall")? {
        let wall = wall(&table)?;
        segments += wall.shape.segment_count();
        if segments > limits::WALL_SEGMENTS {
            let limit = limits::WALL_SEGMENTS;
            return Err(
                table.error(format!("its points take the scene past {limit} wall segments"))
            );
        }
        scene.fixtures.push(Fixture::Wall(wall));
    }
    let (emitters, mut zones) = (top.tables("emitter")?, Vec::new());
    for (name, role) in Role::WORDS {
        zones.extend(top.tables(name)?.into_iter().map(|table| (table, role)));
    }
    if let Some(table) =
        emitters.iter().chain(zones.iter().map(|(table, _)| table)).nth(limits::EMITTERS_AND_ZONES)
    {
        let limit = limits::EMITTERS_AND_ZONES;
        return Err(table.error(format!("takes the scene past {limit} emitters and zones")));
    }
    for table in emitters {
        let emitter = emitter(&table, &scene.world)?;
        warn_of_speed(&table, emitter.speed, &mut scene);
        scene.fixtures.push(Fixture::Emitter(emitter));
    }
    for (table, role) in zones {
        scene.fixtures.push(Fixture::Zone(zone(&table, role)?));
    }
    activities::read(top, &mut scene)?;
    scene.resumption = top.table("state")?.as_ref().map(resumption).transpose()?;
    Ok(scene)
}

fn check_format(field: &Field) -> Result<(), SceneError> {
    match field.whole(u64::MAX) {
        Ok(1..=limits::FORMAT) => Ok(()),
        Ok(newer @ 1..) => Err(field.error(format!(
            "format {newer} is from a later version of Rebond; this one reads up to format {}",
            limits::FORMAT
        ))),
        _ => Err(field.error(format!(
            "must be the number {}, with no quotes, or be left out",
            limits::FORMAT
        ))),
    }
}

fn warn_of_speed(table: &Table, speed: f64, scene: &mut Scene) {
    let limit = scene.world.max_speed;
    if speed > limit * (1.0 + 1e-12) && scene.warnings.is_empty() {
        let cause = format!("its speed of {speed} m/s is cut to world.max_speed, which is {limit}");
        scene.warnings.push(table.error(cause));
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
        return Err(field.error(format!(
            "{position} is outside the arena, where x runs from -{0} to {0} and y from -{1} to {1} \
             metres",
            edge.x, edge.y
        )));
    }
    Ok(position)
}

fn region(field: &Field) -> Result<Bounds, SceneError> {
    let [x0, y0, x1, y1] = field.numbers("[left, bottom, right, top]", limits::COORDINATE)?;
    let region = Bounds { min: DVec2::new(x0, y0), max: DVec2::new(x1, y1) };
    if region.size().min_element() < 0.0 {
        return Err(field.error("must be [left, bottom, right, top], smaller values first"));
    }
    Ok(region)
}
