//! The window: it puts the simulation, the view, the panel and the tools together.

mod graphics;

use bevy::{
    app::{TaskPoolOptions, TaskPoolThreadAssignmentPolicy},
    log::{Level, LogPlugin},
    prelude::*,
    render::RenderPlugin,
    window::WindowResolution,
};

use crate::{
    feel,
    files::{self, Source, preferences::Preferences},
    game, history, lab,
    language::Language,
    panel,
    physics::Threads,
    scene::Scene,
    session, simulation, tools, view,
};

/// Plays `scene` until the window is closed. An error says what the user can do about it.
pub(crate) fn open(scene: Scene, source: Source, language: Option<Language>) -> Result<(), String> {
    let mut app = App::new();
    app.insert_resource(Threads::default().including_caller()).add_plugins(simulation::plugin);
    view::require_components(&mut app);
    scene.spawn(app.world_mut()).map_err(|error| error.to_string())?;

    let renderer = graphics::connect(&mut app)?;
    app.add_plugins(
        DefaultPlugins
            .build()
            .disable::<bevy::winit::WinitPlugin>()
            .set(RenderPlugin { render_creation: renderer, ..default() })
            .set(WindowPlugin {
                primary_window: Some(window()),
                close_when_requested: false,
                ..default()
            })
            .set(LogPlugin { level: Level::ERROR, ..default() })
            .set(TaskPoolPlugin { task_pool_options: task_pools() }),
    )
    .insert_resource(files::Document::new(source))
    .insert_resource(session::Session::new(scene))
    .add_plugins((
        history::plugin,
        session::plugin,
        files::plugin,
        view::plugin,
        panel::plugin,
        tools::plugin,
        lab::plugin,
        game::plugin,
        feel::plugin,
    ));
    let chosen = language.or(app.world().resource::<Preferences>().language);
    chosen.unwrap_or_else(Language::of_system).make_current();
    app.world_mut().spawn(view::screen_camera());
    match app.run() {
        AppExit::Error(code) if code.get() != 130 => {
            Err("the window closed unexpectedly".to_owned())
        }
        _ => Ok(()),
    }
}

fn window() -> Window {
    Window {
        title: "Rebond".to_owned(),
        name: Some("rebond".to_owned()),
        resolution: WindowResolution::new(1280, 720),
        ..default()
    }
}

/// By default, Bevy gives its systems only one thread of a two-core machine.
fn task_pools() -> TaskPoolOptions {
    let defaults = TaskPoolOptions::default();
    let compute = TaskPoolThreadAssignmentPolicy { min_threads: 2, ..defaults.compute.clone() };
    TaskPoolOptions { compute, ..defaults }
}
