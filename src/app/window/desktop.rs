//! The game in a window of its own.

use std::io::Cursor;

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    render::RenderPlugin,
    window::{WindowCreated, WindowResolution},
    winit::{WINIT_WINDOWS, WinitPlugin},
};
use winit::window::Icon;

use super::graphics;
use crate::app::{
    files::{Source, host},
    language::{Language, scene_error},
};
use crate::scene::Scene;

/// What Bevy exits with on Ctrl+C.
const INTERRUPTED: u8 = 130;

/// Plays `scene` until the window is closed. An error says what the user can do about it.
pub(crate) fn open(scene: Scene, source: Source, language: Option<Language>) -> Result<(), String> {
    let mut app = super::simulate(scene, source).map_err(|error| scene_error(&error))?;
    let renderer = RenderPlugin { render_creation: graphics::connect(&mut app)?, ..default() };
    let (name, resolution) = (Some("rebond".to_owned()), WindowResolution::new(1280, 720));
    let plugins = super::bevy_plugins(Window { name, resolution, ..default() });
    app.add_plugins(plugins.disable::<WinitPlugin>().set(renderer))
        .add_systems(Update, dress_window.run_if(on_message::<WindowCreated>));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    app.add_plugins(super::memory::plugin);
    #[cfg(target_os = "macos")]
    app.add_plugins(super::macos::plugin);
    super::add_game(&mut app, language, host::folders());
    match app.run() {
        AppExit::Error(code) if code.get() != INTERRUPTED => {
            Err("the window closed unexpectedly".to_owned())
        }
        _ => Ok(()),
    }
}

fn dress_window(_main_thread: NonSendMarker) {
    #[cfg(target_os = "macos")]
    super::macos::make_quit_close_the_window();
    WINIT_WINDOWS
        .with_borrow(|all| all.windows.values().for_each(|window| window.set_window_icon(icon())));
}

fn icon() -> Option<Icon> {
    let file = Cursor::new(include_bytes!("../../../assets/icon.png"));
    let mut reader = png::Decoder::new(file).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let png::OutputInfo { width, height, .. } = reader.next_frame(&mut pixels).ok()?;
    Icon::from_rgba(pixels, width, height).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_icon_has_a_form_that_windows_take() {
        assert!(super::icon().is_some());
    }
}
