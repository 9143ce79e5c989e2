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
    files::{FileRequest, Files, Source, host},
    language::{Language, scene_error},
};
use crate::scene::Scene;

/// The first window's size in points, unless the screen has no room for it.
const USUAL_SIZE: Vec2 = Vec2::new(1280.0, 720.0);
/// What a window's frame and the desktop's bars may take of a screen, in points.
const SCREEN_MARGIN: Vec2 = Vec2::new(40.0, 100.0);

/// Bevy's exit code after Ctrl+C.
const INTERRUPTED: u8 = 130;

/// Plays `scene` until the window is closed, and first serves any `request`.
/// An error says what the user can do about it.
pub(crate) fn open(
    scene: Scene,
    source: Source,
    request: Option<FileRequest>,
    language: Option<Language>,
) -> Result<(), String> {
    graphics::prefer_x11();
    let mut app = super::simulate(scene, source).map_err(|error| scene_error(&error))?;
    let renderer = RenderPlugin { render_creation: graphics::connect(&mut app)?, ..default() };
    let (name, resolution) =
        (Some("rebond".to_owned()), WindowResolution::from(USUAL_SIZE.as_uvec2()));
    // The window is shown once it has been fitted to its screen.
    let plugins = super::bevy_plugins(Window { name, resolution, visible: false, ..default() });
    app.add_plugins(plugins.disable::<WinitPlugin>().set(renderer))
        .add_plugins(super::reduced_motion::plugin)
        .add_systems(Update, fit_and_show_window.run_if(on_message::<WindowCreated>));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    app.add_plugins(super::memory::plugin);
    #[cfg(target_os = "macos")]
    app.add_plugins(super::macos::plugin);
    super::add_game(&mut app, language, host::folders());
    if let Some(request) = request {
        app.world_mut().resource_mut::<Files>().request(request);
    }
    match app.run() {
        AppExit::Error(code) if code.get() != INTERRUPTED => {
            Err("the window closed unexpectedly".to_owned())
        }
        _ => Ok(()),
    }
}

fn fit_and_show_window(_main_thread: NonSendMarker, mut window: Single<&mut Window>) {
    WINIT_WINDOWS.with_borrow(|all| {
        for native in all.windows.values() {
            native.set_window_icon(icon());
            // Wayland tells which screen a window is on only once it has been drawn.
            let screen = native.current_monitor().or_else(|| native.available_monitors().next());
            let Some(screen) = screen else { continue };
            let screen = screen.size().to_logical(native.scale_factor());
            let size = first_size(Vec2::new(screen.width, screen.height));
            if size != USUAL_SIZE {
                window.resolution.set(size.x, size.y);
                window.position.center(MonitorSelection::Current);
            }
        }
    });
    window.visible = true;
}

fn first_size(screen: Vec2) -> Vec2 {
    USUAL_SIZE.min((screen - SCREEN_MARGIN).max(0.5 * screen)).floor()
}

fn icon() -> Option<Icon> {
    let file = Cursor::new(include_bytes!("../../../assets/icon-192.png"));
    let mut reader = png::Decoder::new(file).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let png::OutputInfo { width, height, .. } = reader.next_frame(&mut pixels).ok()?;
    Icon::from_rgba(pixels, width, height).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_icon_has_a_form_that_windows_take() {
        assert!(icon().is_some());
    }

    #[test]
    fn the_first_window_leaves_room_on_a_laptop_at_any_scale() {
        let sizes = [1.0, 1.5, 2.0].map(|scale| first_size(Vec2::new(1920.0, 1080.0) / scale));
        assert_eq!(
            sizes.map(|size| size.to_array()),
            [[1280.0, 720.0], [1240.0, 620.0], [920.0, 440.0]]
        );
    }
}
