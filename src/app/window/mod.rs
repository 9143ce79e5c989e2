//! The window: it puts the simulation, the view, the panel and the tools together.

#[cfg(target_family = "wasm")]
pub(crate) mod browser;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod desktop;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod graphics;
mod idle;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
#[cfg(not(target_family = "wasm"))]
mod reduced_motion;
#[cfg(not(target_family = "wasm"))]
mod screen_reader;
#[cfg(test)]
mod tests;

use bevy::{
    app::{PluginGroupBuilder, TaskPoolOptions, TaskPoolThreadAssignmentPolicy},
    log::{Level, LogPlugin},
    prelude::*,
};

use crate::app::{
    feel,
    files::{self, Source, host::Folders, preferences::Preferences},
    games, history, lab,
    language::Language,
    panel, picture, play, session, tools, view,
};
use crate::physics::Threads;
use crate::scene::{Scene, SceneError, simulation};

/// An app that simulates `scene`. It has no window yet, so a bad scene fails before one opens.
fn simulate(scene: Scene, source: Source) -> Result<App, SceneError> {
    let mut app = App::new();
    app.insert_resource(Threads::default().including_caller()).add_plugins(simulation::plugin);
    view::require_components(&mut app);
    scene.spawn(app.world_mut())?;
    session::Session::begin(app.world_mut(), scene);
    app.insert_resource(files::Document::new(source));
    Ok(app)
}

fn bevy_plugins(window: Window) -> PluginGroupBuilder {
    let primary_window = Some(Window { title: "Rebond".to_owned(), ..window });
    // By default, Bevy gives its systems only one thread of a two-core machine.
    let pools = TaskPoolOptions::default();
    let compute = TaskPoolThreadAssignmentPolicy { min_threads: 2, ..pools.compute.clone() };
    DefaultPlugins
        .set(WindowPlugin { primary_window, close_when_requested: false, ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .set(TaskPoolPlugin { task_pool_options: TaskPoolOptions { compute, ..pools } })
}

/// Adds Rebond's plugins, which must come after Bevy's own.
fn add_game(app: &mut App, language: Option<Language>, folders: Folders) {
    app.insert_resource(folders).add_plugins((
        idle::plugin,
        history::plugin,
        session::plugin,
        files::plugin,
        (view::plugin, view::render::plugin),
        panel::plugin,
        tools::plugin,
        lab::plugin,
        (play::plugin, games::plugin),
        (feel::plugin, feel::sound_plugin),
        (picture::recorder::plugin, picture::thumbnails::plugin, picture::video::plugin),
    ));
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(screen_reader::plugin);
    let chosen = language.or(app.world().resource::<Preferences>().language);
    chosen.unwrap_or_else(Language::of_system).make_current();
    app.world_mut().spawn(view::render::camera());
}
