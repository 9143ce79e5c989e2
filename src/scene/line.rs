//! Keeps every body on the x axis, as on an air track.

use bevy::{math::DVec2, prelude::*};

use super::Rules;
use crate::physics::{
    Acceleration, BodyId, Hitbox, Ledger, Position, Totals, Velocity, WorldSettings,
};

pub(super) fn is_wanted(rules: Option<Res<Rules>>) -> bool {
    rules.is_some_and(|rules| rules.experiment.is_on_one_line)
}

/// Whether bodies of this `width` in all can stand in a row.
pub(crate) fn has_room(settings: &WorldSettings, width: f64) -> bool {
    !settings.ball_collisions || width <= settings.size.x
}

pub(super) fn pull_along(mut pulls: Query<&mut Acceleration>) {
    pulls.iter_mut().for_each(|mut pull| pull.y = 0.0);
}

/// Takes back a body that a slanted wall has thrown off, or that an emitter has made.
pub(super) fn keep_to_it(world: &mut World) {
    let before = Totals::of(world).energy();
    line_up(world);
    let added = Totals::of(world).energy() - before;
    if let Some(mut ledger) = world.get_resource_mut::<Ledger>() {
        ledger.work.edits += added;
    }
}

/// If the scene is on one line, puts each body there. Those that would then overlap move aside.
pub(crate) fn line_up(world: &mut World) {
    if !world.resource::<Rules>().experiment.is_on_one_line {
        return;
    }
    for mut velocity in world.query::<&mut Velocity>().iter_mut(world).filter(|it| it.y != 0.0) {
        velocity.y = 0.0;
    }
    let WorldSettings { size, ball_collisions, .. } = *world.resource();
    let mut bodies = world.query::<(&mut Position, &Hitbox, &BodyId)>();
    let mut row: Vec<_> = bodies.iter_mut(world).collect();
    if row.iter().all(|(position, ..)| position.y == 0.0) {
        return;
    }
    row.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.2.cmp(b.2)));
    // From the left, and then back from the right.
    for sign in [1.0, -1.0] {
        let mut edge = -0.5 * size.x;
        for (position, hitbox, _) in &mut row {
            let half = hitbox.half_size().x;
            let along = (sign * position.x).max(edge + half);
            position.set_if_neq(Position(DVec2::new(sign * along, 0.0)));
            edge = if ball_collisions { along + half } else { edge };
        }
        row.reverse();
    }
}
