//! The tables that hold walls, emitters, zones, switches and counters.

use std::collections::BTreeSet;

use bevy::{math::DVec2, prelude::default};

use super::{bodies::kind, check_in_arena, home, whole};
use crate::physics::{
    Control, Gate, Hinge, WallDefinition, WallMotion, WallShape, WorldSettings, geometry::Bounds,
};
use crate::scene::{
    SceneError, Switch,
    cause::cause,
    counter::Counter,
    error::excerpt,
    fixture::{Emitter, Role, Zone},
    keys::*,
    table::Table,
};

pub(super) fn wall(table: &Table) -> Result<WallDefinition, SceneError> {
    let controls = FLIPPER.names().chain(PADDLE.names()).chain(PISTON.names());
    let keys = SHAPE.names().chain(SURFACE.names()).chain(MOTION.names()).chain(WALL.names());
    let parts = GATE.names().chain(GATE_STATE.names()).chain(["hinge"]);
    table.check_keys(keys.chain(controls).chain(parts), home)?;
    table.exclusive("hinge", &["slide", "period", "phase", "key", "follow", "piston"])?;
    table.exclusive("hinge", &["launch_vx", "launch_vy"])?;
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
    (wall.hinge, wall.gate) = (hinge(table)?, gate(table)?.map(Box::new));
    if wall.hinge.is_some() {
        wall.motion = Some(HINGED_MOTION.read(table, WallMotion::about(wall.shape.center()))?);
    } else if table.has(&["slide", "spin", "key"]) {
        wall.motion = Some(MOTION.read(table, WallMotion::about(wall.shape.center()))?);
    } else {
        table.refuse(MOTION.names(), || {
            cause!("needs-motion", "needs a wall that moves, by slide = [x, y] or spin = 30")
        })?;
    }
    Ok(wall)
}

fn hinge(wall: &Table) -> Result<Option<Hinge>, SceneError> {
    let Some(table) = wall.inner("hinge", "{ inertia = 0.5 }")? else { return Ok(None) };
    table.check_keys(HINGE.names(), |key| {
        let header = "[[wall]]";
        HINGED_MOTION.has(key).then(|| cause!("home", "It belongs under {header}.", header))
    })?;
    if table.has(&["motor"]) {
        table.required("torque", "5")?;
    }
    HINGE.read(&table, Hinge::new(0.0)).map(Some)
}

fn gate(table: &Table) -> Result<Option<Gate>, SceneError> {
    if !table.has(&["opens_at", "closes_at", "opened_by"]) {
        let cause = || cause!("needs-gate", "needs a gate, by opens_at, closes_at or opened_by");
        return table.refuse(GATE.names().chain(GATE_STATE.names()), cause).map(|()| None);
    }
    let gate = GATE.read(table, default())?;
    table.refuse(
        ["closes_at", "repeats"].into_iter().filter(|_| gate.has_equal_times()),
        || {
            cause!(
                "gate-times",
                "the gate would open and close at one time. Give opens_at and closes_at two times."
            )
        },
    )?;
    table.refuse(gate.repeats_too_soon().then_some("repeats"), || {
        cause!("gate-period", "must be more seconds than lie between opening and closing")
    })?;
    let elapsed = GATE_STATE.read(table, default())?.elapsed;
    GATE_STATE.read(table, gate.at(elapsed)).map(Some)
}

/// Refuses a gate whose switch is not among the `names`.
pub(super) fn check_switch(
    table: &Table,
    wall: &WallDefinition,
    names: &BTreeSet<String>,
) -> Result<(), SceneError> {
    let name = wall.gate.as_ref().and_then(|gate| gate.opened_by.as_ref());
    let Some(name) = name.filter(|&name| !names.contains(name)) else { return Ok(()) };
    table.refuse(["opened_by"], || {
        cause!("no-switch", "no [[switch]] has name = \"{name}\"", name = excerpt(name))
    })
}

pub(super) fn switch(table: &Table) -> Result<Switch, SceneError> {
    whole(table, &SWITCH, Switch::new("", DVec2::ZERO, DVec2::ZERO))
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
