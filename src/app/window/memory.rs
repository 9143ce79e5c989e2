//! Hands freed memory back to the system.
//!
//! Snapshots and a clip's frames come and go in every size and on every thread. glibc keeps the
//! holes that they leave between longer-lived blocks, so the process would only ever grow.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_real_timer};

pub(super) fn plugin(app: &mut App) {
    // SAFETY: it may be called at any time, and touches no memory that is in use.
    let trim = || _ = unsafe { libc::malloc_trim(0) };
    app.add_systems(Last, trim.run_if(on_real_timer(Duration::from_secs(10))));
}
