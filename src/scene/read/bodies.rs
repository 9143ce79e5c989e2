//! The tables that hold bodies.

use bevy::{math::DVec2, prelude::default};

use super::{ball_keys, check_in_arena, home, whole};
use crate::physics::{
    BodyId, Hitbox, Velocity, WorldSettings, geometry::Bounds, pairs::links::Link,
};
use crate::scene::{
    Body, BodyKind, Resumption, SceneError, Swarm, cause::cause, keys::*, table::Table,
};

pub(super) fn kind(table: &Table) -> Result<BodyKind, SceneError> {
    table.exclusive("radius", &["box"])?;
    let hitbox = if table.has(&["box"]) { Hitbox::Box { size: DVec2::ONE } } else { default() };
    KIND.read(table, BodyKind::plain(hitbox))
}

pub(super) fn ball(table: &Table, world: &WorldSettings, next_id: u64) -> Result<Body, SceneError> {
    table.check_keys(ball_keys().chain(WHEEL.names()), home)?;
    table.exclusive("velocity", &["heading", "speed"])?;
    let mut ball =
        BALL.read(table, Body { id: BodyId(next_id), origin: table.origin(), ..default() })?;
    check_in_arena(table, ball.motion.position, world)?;
    if table.has(&["heading", "speed"]) {
        let (heading, speed) = AIM.read(table, default())?;
        ball.motion.velocity = Velocity::from_heading(heading, speed).0;
    }
    ball = [NAME, ID, BOUNCES].iter().try_fold(ball, |ball, keys| keys.read(table, ball))?;
    table.refuse((ball.id.0 < next_id).then_some("id"), || {
        cause!("ids-rise", "must be {next_id} or more, as ids rise through the file", next_id)
    })?;
    ball.kind = kind(table)?;
    if ball.kind.appearance.look.turns() {
        ball.wheel = Some(Box::new(WHEEL.read(table, default())?));
    } else {
        table.refuse(WHEEL.names(), || {
            cause!("needs-wheel", "needs look = \"wheel\" or \"track\"")
        })?;
    }
    Ok(ball)
}

pub(super) fn swarm(table: &Table, world: &WorldSettings) -> Result<Swarm, SceneError> {
    table.check_keys(SWARM.names().chain(KIND.names()), home)?;
    let (swarm, arena) =
        (SWARM.read(table, default())?, Bounds::around(DVec2::ZERO, world.size * 0.5));
    table.refuse(
        swarm.region.filter(|region| !arena.contains(region)).map(|_| "region"),
        || {
            let DVec2 { x, y } = arena.max;
            cause!("region-outside", "is not within the arena, [-{x}, -{y}, {x}, {y}]", x, y)
        },
    )?;
    Ok(Swarm { kind: kind(table)?, origin: table.origin(), ..swarm })
}

pub(super) fn resumption(table: &Table) -> Result<Resumption, SceneError> {
    // Files may list the forces on walls too, which follow from the rest.
    let (next_id, [pairs, _]) = whole(table, &STATE, default())?;
    let links = pairs.into_iter().map(|(a, b, force)| Link::between(a, b, force));
    Ok(Resumption { next_id, links: links.collect() })
}
