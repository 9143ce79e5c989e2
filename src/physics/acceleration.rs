//! Gravity.

use bevy::prelude::*;

use super::{Acceleration, Threads, WorldSettings, columns::Columns, threads::CHUNK};

/// Starts each body's acceleration anew.
pub(super) fn apply_acceleration(
    settings: Res<WorldSettings>,
    threads: Res<Threads>,
    mut bodies: Columns<&mut Acceleration>,
) {
    let gravity = Acceleration(settings.gravity);
    for mut column in bodies.contiguous_iter_mut().into_iter().flatten() {
        // Filling is so quick that a smaller piece would not repay waking a thread.
        let chunks = column.bypass_change_detection().chunks_mut(32 * CHUNK);
        threads.for_each(chunks, |chunk| chunk.fill(gravity));
    }
}
