//! The tables that hold walls, emitters and zones.

use bevy::math::DVec2;

use super::{
    bodies::{KIND, kind},
    home, point, region,
};
use crate::{
    physics::{Wall, WallMotion, WallShape, WorldSettings},
    scene::{
        SceneError,
        cause::{Cause, cause},
        field::Field,
        fixture::{Emitter, Role, Sense, Zone},
        limits,
        table::Table,
    },
};

pub(super) const WALL: &[&str] = &[
    "points",
    "closed",
    "center",
    "radius",
    "arc",
    "restitution",
    "friction",
    "launch_vx",
    "launch_vy",
];
pub(super) const MOTION: &[&str] = &["slide", "period", "phase", "spin", "pivot", "turned"];
pub(super) const EMITTER: &[&str] =
    &["position", "rate", "heading", "spread", "speed", "limit", "due"];

pub(super) fn wall(table: &Table) -> Result<Wall, SceneError> {
    table.check_keys(&[WALL, MOTION], home)?;
    table.exclusive("points", &["center", "radius", "arc"])?;
    table.exclusive("center", &["closed"])?;
    let shape = match table.get("points")? {
        Some(points) => polyline(&points, table.optional("closed", Field::boolean)?)?,
        None if table.get("center")?.or(table.get("radius")?).is_none() => {
            return Err(table.error(cause!(
                "needs-shape",
                "needs points = [[x, y], [x, y]], or a center and a radius"
            )));
        }
        None => WallShape::Circle {
            center: point(&table.required("center", "[0, 0]")?)?,
            radius: table.required("radius", "0.5")?.number(limits::RADIUS)?,
            arc: table.optional("arc", arc)?,
        },
    };
    let mut wall = Wall::new(shape);
    let launch = |field: &Field| field.number(limits::VELOCITY);
    wall.surface.restitution = table.optional("restitution", Field::restitution)?;
    wall.surface.friction = table.optional("friction", |field| field.number(limits::FRICTION))?;
    wall.surface.launch_vx = table.optional("launch_vx", launch)?;
    wall.surface.launch_vy = table.optional("launch_vy", launch)?;
    wall.motion = motion(table, wall.shape.center())?;
    Ok(wall)
}

fn motion(table: &Table, center: DVec2) -> Result<Option<WallMotion>, SceneError> {
    if table.get("slide")?.or(table.get("spin")?).is_none() {
        for key in MOTION {
            if let Some(field) = table.get(key)? {
                return Err(field.error(cause!(
                    "needs-motion",
                    "needs a wall that moves, by slide = [x, y] or spin = 30"
                )));
            }
        }
        return Ok(None);
    }
    let mut motion = WallMotion::about(center);
    table.read("slide", &mut motion.slide, point)?;
    table.read("pivot", &mut motion.pivot, point)?;
    table.numbers([
        ("period", &mut motion.period, limits::PERIOD),
        ("phase", &mut motion.phase, limits::SHARE),
        ("spin", &mut motion.spin, limits::SPIN),
        ("turned", &mut motion.turned, limits::ANGLE),
    ])?;
    Ok(Some(motion))
}

fn polyline(field: &Field, closed: Option<bool>) -> Result<WallShape, SceneError> {
    let example = "[[-1, 0], [1, 0]]";
    if field.count(example)? > limits::WALL_SEGMENTS + 1 {
        return Err(field.error(too_many_segments()));
    }
    let points = field.list(example, point)?;
    if points.iter().all(|point| point.distance(points[0]) < limits::SHORTEST_WALL) {
        return Err(field.error(cause!(
            "two-points",
            "needs at least two different points, as in [[-1, 0], [1, 0]]"
        )));
    }
    Ok(WallShape::Polyline { points, closed: closed.unwrap_or(false) })
}

pub(super) fn too_many_segments() -> Cause {
    let limit = limits::WALL_SEGMENTS;
    cause!("segments", "its points take the scene past {limit} wall segments", limit)
}

fn arc(field: &Field) -> Result<[f64; 2], SceneError> {
    let [from, to] = field.numbers("[from, to]", limits::ANGLE)?;
    if (to - from).abs() < limits::NARROWEST_ARC {
        return Err(field.error(cause!(
            "empty-arc",
            "starts and ends at one angle. For a whole circle, leave it out."
        )));
    }
    Ok([from, to])
}

pub(super) fn emitter(table: &Table, world: &WorldSettings) -> Result<Emitter, SceneError> {
    table.check_keys(&[EMITTER, KIND], home)?;
    let position = super::point_in_arena(&table.required("position", "[0, 1]")?, world)?;
    let mut emitter = Emitter { position, kind: kind(table)?, ..Emitter::default() };
    table.numbers([
        ("rate", &mut emitter.rate, limits::RATE),
        ("heading", &mut emitter.heading, limits::ANGLE),
        ("spread", &mut emitter.spread, limits::SPREAD),
        ("speed", &mut emitter.speed, limits::SPEED),
        ("due", &mut emitter.due, limits::SHARE),
    ])?;
    table.read("limit", &mut emitter.limit, |field| {
        Ok(field.whole(limits::BODIES as u64)? as usize)
    })?;
    Ok(emitter)
}

pub(super) fn zone(table: &Table, role: Role) -> Result<Zone, SceneError> {
    table.check_keys(&[if role.has_sense() { &["region", "sense"] } else { &["region"] }], home)?;
    let region = region(&table.required("region", "[-1, -2, 1, -1.5]")?)?;
    Ok(Zone { region, role, sense: table.optional("sense", |field| field.word(&Sense::WORDS))? })
}
