//! Logs any body that has left the arena, for `scripts/soak` and the window's tests.

use bevy::{
    log::{Level, tracing},
    prelude::*,
};

use crate::{
    physics::{Hitbox, Position, WorldSettings},
    scene::tick::{Tick, TickSystems},
};

pub(super) fn plugin(app: &mut App) {
    if tracing::enabled!(Level::DEBUG) {
        debug!("watching");
        app.add_systems(Tick, log_escapes.in_set(TickSystems::Observe));
    }
}

fn log_escapes(settings: Res<WorldSettings>, bodies: Query<(&Position, &Hitbox)>) {
    // A position that is not a number fails this test too.
    let is_inside =
        |(position, _): &(&Position, &Hitbox)| position.abs().cmple(settings.reach()).all();
    if let Some((position, hitbox)) = bodies.iter().find(|body| !is_inside(body)) {
        debug!(x = position.x, y = position.y, ?hitbox, "escaped");
    }
}
