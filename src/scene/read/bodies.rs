//! The tables that hold bodies.

use bevy::{math::DVec2, prelude::default};

use super::{ROPES, ball_keys, check_in_arena, home, whole};
use crate::physics::{
    BodyId, Hitbox, Rope, Velocity, WorldSettings, body_collision::links::Link, geometry::Bounds,
    tolerances::TOLERATED_STRAIN,
};
use crate::scene::{
    Body, BodyKind, Resumption, SceneError, Swarm, cause::cause, keys::*, limits::ROPE_LENGTH,
    table::Table,
};

/// The `[click]` table gives no `world`, because its bodies may be spawned in another scene's.
pub(super) fn kind(table: &Table, world: Option<&WorldSettings>) -> Result<BodyKind, SceneError> {
    table.exclusive("radius", &["box"])?;
    let is_box = table.has(&["box"]);
    let hitbox = if is_box { Hitbox::Box { size: DVec2::ONE } } else { default() };
    let kind = KIND.read(table, BodyKind::plain(hitbox))?;
    if is_box && (kind.spin != 0.0 || kind.inertia.is_some_and(|inertia| inertia.0 > 0.0)) {
        table.warn(cause!("box-spin", "a box never rotates, so its inertia and spin do nothing"));
    } else if kind.spin != 0.0 && world.is_some_and(|world| !kind.rotates(world)) {
        table.warn(cause!(
            "needs-inertia",
            "its spin does nothing without an inertia, as in inertia = \"disc\""
        ));
    }
    Ok(kind)
}

/// Typed digits may leave a ball a little beyond its rope's reach. Such a ball is moved within it.
fn rope(ball: &Table, position: &mut DVec2) -> Result<Option<Box<Rope>>, SceneError> {
    ball.exclusive("string", &["rod"])?;
    let is_rod = ball.has(&["rod"]);
    let Some(table) = ball.inner(ROPES[usize::from(is_rod)], "{ anchor = [0, 1], length = 1 }")?
    else {
        return Ok(None);
    };
    table.check_keys(ROPE.names().filter(|&key| !(is_rod && key == "restitution")), |_| None)?;
    let mut rope = ROPE.read(&table, Rope { is_rod, ..Rope::string(DVec2::ZERO, 0.0) })?;
    let distance = position.distance(rope.anchor);
    if rope.length == 0.0 {
        rope.length = distance.clamp(*ROPE_LENGTH.start(), *ROPE_LENGTH.end());
    }
    if rope.strain(*position) > 0.01 * rope.length {
        return Err(table.error(cause!(
            "rope-length",
            "the ball is {distance} m from the anchor, which a length of {length} does not allow. Move \
             the ball, or leave the length out.",
            distance = (distance * 1e4).round() / 1e4,
            length = rope.length
        )));
    }
    if rope.strain(*position) > TOLERATED_STRAIN {
        *position = rope.nearest(*position);
    }
    Ok(Some(Box::new(rope)))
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
    ball = [NAME, ID, HISTORY].iter().try_fold(ball, |ball, keys| keys.read(table, ball))?;
    table.refuse((ball.id.0 < next_id).then_some("id"), || {
        cause!("ids-rise", "must be {next_id} or more, as ids rise through the file", next_id)
    })?;
    ball.kind = kind(table, Some(world))?;
    ball.rope = rope(table, &mut ball.motion.position)?;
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
    let swarm = SWARM.read(table, default())?;
    let arena = Bounds::around(DVec2::ZERO, world.reach());
    let is_outside = swarm.region.is_some_and(|region| !arena.contains(&region));
    table.refuse(is_outside.then_some("region"), || {
        let DVec2 { x, y } = arena.max;
        cause!("region-outside", "is not within the arena, [-{x}, -{y}, {x}, {y}]", x, y)
    })?;
    Ok(Swarm { kind: kind(table, Some(world))?, origin: table.origin(), ..swarm })
}

pub(super) fn resumption(table: &Table) -> Result<Resumption, SceneError> {
    // Files may list the forces on walls too, which follow from the rest.
    let ([next_id, score], [pairs, _], rolling) = whole(table, &STATE, default())?;
    let pairs = pairs.into_iter().zip(rolling.into_iter().chain(std::iter::repeat(0.0)));
    let links = pairs.map(|((a, b, force), rolling)| Link::between([a, b], force, rolling));
    Ok(Resumption { next_id, links: links.collect(), score })
}
