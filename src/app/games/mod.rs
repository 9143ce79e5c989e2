//! The games. Each is one folder with one plugin, and none knows of another.

pub(crate) mod arcade;
pub(crate) mod cascade;
pub(crate) mod level;
pub(crate) mod race;
mod rally;

use bevy::prelude::*;

use crate::app::picture::thumbnails::FirstScreen;
use crate::scene::Scene;

/// The editors appear in the panel in this order.
pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((arcade::plugin, level::plugin, race::plugin, rally::plugin, cascade::plugin))
        .insert_resource(FirstScreen(first_screen));
}

/// The scene to film for `scene`. A game that generates its world has none in its file.
pub(crate) fn first_screen(scene: Scene) -> Scene {
    cascade::first_board(&scene).or_else(|| race::preview(&scene)).unwrap_or(scene)
}
