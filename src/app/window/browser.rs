//! The game in the canvas of `web/index.html`.

use bevy::{
    app::PanicHandlerPlugin,
    diagnostic::FrameCount,
    log::{Level, LogPlugin},
    prelude::*,
    render::error_handler::{RenderErrorHandler, RenderErrorPolicy},
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use wasm_bindgen::prelude::*;

use crate::Simulation;
use crate::app::{
    catalogue,
    files::{
        Source,
        host::{self, page},
        preferences::Preferences,
    },
    language::Language,
    mode::Embedded,
};
use crate::scene::{Scene, SceneError};

/// By this frame the fonts are in, and a link's scene is open.
const FIRST_SHOWN: u32 = 4;

/// Starts the game in its page.
pub fn run_in_browser() {
    std::panic::set_hook(Box::new(|panic| page::show_failure(&panic.to_string())));
    if let Err(error) = start() {
        page::show_failure(&error.to_string());
    }
}

fn start() -> Result<(), SceneError> {
    let first = catalogue::opening(false);
    let mut app = super::simulate(Scene::parse(first.text, first.name)?, Source::BuiltIn(first))?;
    let (canvas, is_embedded) = (Some("#game".to_owned()), page::parameter("embed").is_some());
    let window = Window { canvas, fit_canvas_to_parent: true, focused: !is_embedded, ..default() };
    let filter = page::parameter("log").map_or("", |_| "rebond=debug").to_owned();
    let log = LogPlugin { level: Level::ERROR, filter, ..default() };
    let is_ready = |frames: Res<FrameCount>| frames.0 == FIRST_SHOWN;
    app.add_plugins(super::bevy_plugins(window).set(log).disable::<PanicHandlerPlugin>())
        // Bevy would quit, which leaves a page with a dead canvas.
        .insert_resource(RenderErrorHandler(|error, _, _| {
            page::show_failure(&format!("{:?} error in drawing. {}", error.ty, error.description));
            RenderErrorPolicy::StopRendering
        }))
        .add_systems(First, follow_system_motion)
        .add_systems(Last, (|| page::show_game()).run_if(is_ready));
    let language =
        page::asked_language().and_then(|code| Language::first_among([code].into_iter()));
    // An embedded scene leaves the reader's own work, settings and progress alone.
    if is_embedded {
        app.insert_resource(Embedded);
    }
    super::add_game(&mut app, language, if is_embedded { default() } else { host::folders() });
    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    let wake = move || _ = proxy.send_event(WinitUserEvent::WakeUp);
    page::on_wake(Closure::<dyn Fn()>::new(wake).into_js_value());
    app.run();
    Ok(())
}

fn follow_system_motion(mut preferences: ResMut<Preferences>) {
    preferences.follow_system(page::prefers_reduced_motion());
}

/// What `rebond run SCENE --seconds S --hash` prints, for a built-in scene with these `--set`s.
#[wasm_bindgen(js_name = stateHash)]
pub fn state_hash(
    name: &str,
    seconds: f64,
    settings: Option<Vec<String>>,
) -> Result<String, JsError> {
    let overrides: Result<Vec<_>, String> =
        settings.iter().flatten().map(|it| it.parse()).collect();
    let scene = Scene::load(name, &overrides.map_err(|cause| JsError::new(&cause))?)?;
    let mut simulation = Simulation::new(&scene)?;
    simulation.run((seconds * scene.settings().tick_rate).round() as u64);
    Ok(format!("{:016x}", simulation.state_hash()))
}
