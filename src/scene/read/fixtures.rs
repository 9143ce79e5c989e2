//! The tables that hold walls, emitters, zones and counters.

use bevy::{math::DVec2, prelude::default};

use super::{bodies::kind, check_in_arena, home, whole};
use crate::physics::{
    Control, WallDefinition, WallMotion, WallShape, WorldSettings, geometry::Bounds,
};
use crate::scene::{
    SceneError,
    cause::cause,
    counter::Counter,
    fixture::{Emitter, Role, Zone},
    keys::*,
    table::Table,
};

pub(super) fn wall(table: &Table) -> Result<WallDefinition, SceneError> {
    let controls = FLIPPER.names().chain(PADDLE.names()).chain(PISTON.names());
    let keys = SHAPE.names().chain(SURFACE.names()).chain(MOTION.names()).chain(WALL.names());
    table.check_keys(keys.chain(controls), home)?;
    table.exclusive("key", &["slide", "spin", "follow"])?;
    table.exclusive("piston", &["slide", "spin", "key", "follow"])?;
    table.exclusive("follow", &["slide", "spin"])?;
    table.exclusive("points", &["center", "radius", "arc"])?;
    table.exclusive("center", &["closed"])?;
    let blank = if table.has(&["points"]) {
        WallShape::Polyline { points: Vec::new(), closed: false }
    } else if table.has(&["center", "radius"]) {
        WallShape::Circle { center: DVec2::ZERO, radius: 0.0, arc: None }
    } else {
        let cause =
            cause!("needs-shape", "needs points = [[x, y], [x, y]], or a center and a radius");
        return Err(table.error(cause));
    };
    let mut wall = WALL.read(table, WallDefinition::new(SHAPE.read(table, blank)?))?;
    wall.is_divider |= wall.is_taken_out;
    wall.surface = SURFACE.read(table, default())?;
    for (keys, blank) in
        [(&FLIPPER, Control::FLIPPER), (&PADDLE, Control::PADDLE), (&PISTON, Control::PISTON)]
    {
        if keys.names().any(|name| table.has(&[name])) {
            wall.control = Some(keys.read(table, blank)?);
        }
    }
    let moves = table.has(&["slide", "spin", "key", "follow", "piston"]);
    table.refuse((wall.surface.one_way && moves).then_some("one_way"), || {
        cause!(
            "one-way-moves",
            "needs a wall that stands still. Leave out one_way, or what moves the wall."
        )
    })?;
    if table.has(&["slide", "spin", "key"]) {
        wall.motion = Some(MOTION.read(table, WallMotion::about(wall.shape.center()))?);
    } else {
        table.refuse(MOTION.names(), || {
            cause!("needs-motion", "needs a wall that moves, by slide = [x, y] or spin = 30")
        })?;
    }
    Ok(wall)
}

pub(super) fn emitter(table: &Table, world: &WorldSettings) -> Result<Emitter, SceneError> {
    table.check_keys(EMITTER.names().chain(KIND.names()), home)?;
    let emitter = EMITTER.read(table, default())?;
    check_in_arena(table, emitter.position, world)?;
    Ok(Emitter { kind: kind(table, Some(world))?, ..emitter })
}

pub(super) fn zone(table: &Table, role: Role) -> Result<Zone, SceneError> {
    table.check_keys(ZONE.names().filter(|&key| key != "sense" || role.has_sense()), home)?;
    ZONE.read(table, Zone { region: Bounds::EMPTY, role, sense: None })
}

pub(super) fn counter(table: &Table) -> Result<Counter, SceneError> {
    let counter = whole(table, &COUNTER, default())?;
    table.refuse((counter.entered.len() != counter.bins).then_some("entered"), || {
        cause!("entered", "needs one number for each bin. Leave it out to start from zero.")
    })?;
    Ok(counter)
}
