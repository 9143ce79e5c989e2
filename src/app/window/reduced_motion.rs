//! Follows the desktop's wish for reduced motion.

use bevy::{
    prelude::*,
    tasks::{futures::now_or_never, futures_lite::StreamExt},
};
use mundy::{Interest, PreferencesStream, ReducedMotion};

use crate::app::files::preferences::Preferences;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, subscribe).add_systems(First, follow);
}

/// macOS answers only on the main thread, which a non-send resource keeps to.
fn subscribe(world: &mut World) {
    world.insert_non_send(mundy::Preferences::stream(Interest::ReducedMotion));
}

fn follow(mut changes: NonSendMut<PreferencesStream>, mut preferences: ResMut<Preferences>) {
    if let Some(Some(system)) = now_or_never(changes.next()) {
        preferences.follow_system(system.reduced_motion == ReducedMotion::Reduce);
    }
}
