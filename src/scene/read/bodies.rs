//! The tables that hold bodies.

use bevy::math::DVec2;

use super::{home, point, point_in_arena, region};
use crate::{
    physics::{
        BodyId, Hitbox, Motion, Velocity, Wheel, WorldSettings,
        geometry::Bounds,
        pairs::links::{Link, Partner},
    },
    scene::{
        Appearance, Body, BodyKind, Look, Resumption, SceneError, Swarm, cause::cause,
        field::Field, limits, table::Table,
    },
};

pub(super) const KIND: &[&str] = &["radius", "box", "mass", "restitution", "look", "color"];
pub(super) const BALL: &[&str] = &["name", "position", "velocity", "heading", "speed"];
pub(super) const PROGRESS: &[&str] = &["id", "bounces"];
const WHEEL: &[&str] = &["turn", "reversals", "counter_clockwise", "last_move", "last_position"];
pub(super) const SWARM: &[&str] = &["count", "speed", "region"];
pub(super) const STATE: &[&str] = &["next_id", "contacts", "wall_contacts"];

pub(super) fn kind(table: &Table) -> Result<BodyKind, SceneError> {
    table.exclusive("radius", &["box"])?;
    let mut kind = BodyKind::default();
    let mut look = Look::Ball;
    if let Some(radius) = table.optional("radius", |field| field.number(limits::RADIUS))? {
        kind.hitbox = Hitbox::Circle { radius };
    }
    if let Some(size) = table.optional("box", |field| field.size(limits::BOX_SIDE))? {
        (kind.hitbox, look) = (Hitbox::Box { size }, Look::Block);
    }
    table.read("mass", &mut kind.mass, |field| field.number(limits::MASS))?;
    table.read("look", &mut look, |field| field.word(&Look::WORDS))?;
    kind.restitution = table.optional("restitution", Field::restitution)?;
    kind.appearance = Appearance { look, color: table.optional("color", Field::color)? };
    Ok(kind)
}

pub(super) fn ball(table: &Table, world: &WorldSettings, next_id: u64) -> Result<Body, SceneError> {
    table.check_keys(&[BALL, KIND, PROGRESS, WHEEL], home)?;
    table.exclusive("velocity", &["heading", "speed"])?;
    let position = point_in_arena(&table.required("position", "[0, 1]")?, world)?;
    let mut velocity = DVec2::ZERO;
    table.read("velocity", &mut velocity, |field| field.vector(limits::VELOCITY))?;
    if table.get("heading")?.or(table.get("speed")?).is_some() {
        let heading = table.required("heading", "30")?.number(limits::ANGLE)?;
        let speed = table.required("speed", "2")?.number(limits::SPEED)?;
        velocity = Velocity::from_heading(heading, speed).0;
    }
    let name = table.optional("name", Field::text)?;
    let id = table.optional("id", |field| match field.whole(limits::COUNTER)? {
        id if id >= next_id => Ok(id),
        _ => Err(field.error(cause!(
            "ids-rise",
            "must be {next_id} or more, as ids rise through the file",
            next_id
        ))),
    })?;
    let bounces = table.optional("bounces", |field| field.whole(limits::COUNTER))?.unwrap_or(0);
    let kind = kind(table)?;
    let wheel = wheel(table, kind.appearance.look)?.map(Box::new);
    let (id, motion) = (BodyId(id.unwrap_or(next_id)), Motion::new(position, velocity));
    Ok(Body { id, name, motion, bounces, wheel, kind, origin: table.origin() })
}

/// How far a ball has turned, if its look turns.
fn wheel(table: &Table, look: Look) -> Result<Option<Wheel>, SceneError> {
    if !look.turns() {
        for key in WHEEL {
            if let Some(field) = table.get(key)? {
                return Err(
                    field.error(cause!("needs-wheel", "needs look = \"wheel\" or \"track\""))
                );
            }
        }
        return Ok(None);
    }
    let mut wheel = Wheel::default();
    table.read("turn", &mut wheel.turn, |field| field.number(limits::VAST))?;
    table.read("reversals", &mut wheel.reversals, |field| field.whole(limits::COUNTER))?;
    table.read("counter_clockwise", &mut wheel.counter_clockwise, Field::boolean)?;
    table.read("last_move", &mut wheel.last_move, |field| field.vector(limits::VELOCITY))?;
    wheel.last_position = table.optional("last_position", point)?;
    Ok(Some(wheel))
}

pub(super) fn swarm(table: &Table, world: &WorldSettings) -> Result<Swarm, SceneError> {
    table.check_keys(&[SWARM, KIND], home)?;
    let region = |field: &Field| {
        let region = region(field)?;
        if !Bounds::around(DVec2::ZERO, world.size * 0.5).contains(&region) {
            let [x, y] = (world.size * 0.5).to_array();
            return Err(field.error(cause!(
                "region-outside",
                "is not within the arena, [-{x}, -{y}, {x}, {y}]",
                x,
                y
            )));
        }
        Ok(region)
    };
    Ok(Swarm {
        count: table.required("count", "10")?.whole(limits::BODIES as u64)? as usize,
        speed: table.optional("speed", |field| field.number(limits::SPEED))?.unwrap_or(0.0),
        region: table.optional("region", region)?,
        kind: kind(table)?,
        origin: table.origin(),
    })
}

pub(super) fn resumption(table: &Table) -> Result<Resumption, SceneError> {
    table.check_keys(&[STATE], home)?;
    let mut resumption = Resumption::default();
    table.read("next_id", &mut resumption.next_id, |field| field.whole(limits::COUNTER))?;
    for (key, is_for_walls) in [("contacts", false), ("wall_contacts", true)] {
        let Some(list) = table.get(key)? else { continue };
        resumption
            .links
            .extend(list.list("[[body, other, [fx, fy]]]", |item| link(item, is_for_walls))?);
    }
    Ok(resumption)
}

fn link(item: &Field, is_for_walls: bool) -> Result<Link, SceneError> {
    let form = "[body, other, [fx, fy]]";
    if item.count(form)? != 3 {
        return Err(item.error(cause!("item-form", "each item must be {form}", form)));
    }
    let mut link = Link { body: 0, partner: Partner::Body(0), force: DVec2::ZERO };
    let mut places = 0..;
    item.list(form, |part| {
        match places.next() {
            Some(0) => link.body = part.whole(limits::COUNTER)?,
            Some(1) if is_for_walls => {
                link.partner = Partner::Wall(part.whole(u32::MAX.into())? as u32)
            }
            Some(1) => link.partner = Partner::Body(part.whole(limits::COUNTER)?),
            _ => link.force = part.vector(limits::VAST)?,
        }
        Ok(())
    })?;
    Ok(link)
}
