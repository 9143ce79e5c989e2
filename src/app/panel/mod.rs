//! The panel, the bars round the world, and the text that lies over it.

mod captions;
mod cascade;
mod click;
mod controls;
mod crowd;
mod desktop;
mod dialogs;
mod essentials;
mod fade_in;
mod folds;
mod gallery;
mod game;
mod help;
mod inspector;
mod kind;
pub(crate) mod lab;
mod lesson;
mod level;
mod menu;
mod overlays;
mod phone;
mod prediction;
mod preferences;
mod scenes;
mod sections;
mod seek;
mod sound;
mod spin;
mod status;
pub(crate) mod theme;
mod timeline;
mod tips;
mod title;
mod toolbar;
mod touch;
mod tour;
mod transport;
mod video;
mod widgets;
mod world;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

use crate::app::{
    edit::Edit,
    files::{FileRequest, Files, store},
    game::cascade::Cascade,
    mode::Mode,
    session::{PassSystems, SceneLoaded},
    tools::obey::Sheets,
    view::camera::Viewpoint,
};
use crate::scene::lesson::Page;
use controls::{Contents, Controls, Library, Options, Orders};

/// A narrower window shows only the world, unless it is upright.
const WIDTH_FOR_PANEL: f32 = 420.0;
/// An upright window of such a width, and at least this high, is laid out as a phone.
const PHONE_WIDTHS: std::ops::Range<f32> = 310.0..650.0;
const PHONE_HEIGHT: f32 = 480.0;

pub(crate) fn plugin(app: &mut App) {
    store::install_data::<tour::Tour>(app, "tour.toml");
    app.add_plugins(EguiPlugin::default()).add_systems(
        EguiPrimaryContextPass,
        (
            theme::follow_preferences,
            show_panels,
            scenes::turn_opening,
            captions::show,
            (cascade::standing::show, cascade::cards::show)
                .chain()
                .run_if(resource_exists::<Cascade>),
            fade_in::show,
            tour::show,
            game::banner::show,
            video::show,
            help::show,
            gallery::show,
            dialogs::show,
            theme::ring_focus,
            pass_on_copies,
        )
            .chain()
            .in_set(PassSystems::Panel),
    );
}

/// bevy_egui's own way to copy fails on a page that is served by plain HTTP.
fn pass_on_copies(mut contexts: EguiContexts, mut files: ResMut<Files>) -> Result {
    contexts.ctx_mut()?.output_mut(|output| {
        output.commands.retain(|command| {
            let egui::OutputCommand::CopyText(text) = command else { return true };
            files.request(FileRequest::CopyText { text: text.clone(), notice: None });
            false
        });
    });
    Ok(())
}

/// Of a window of this size, in points.
fn is_upright(window: egui::Vec2) -> bool {
    PHONE_WIDTHS.contains(&window.x) && window.y > window.x.max(PHONE_HEIGHT)
}

fn is_phone(context: &egui::Context) -> bool {
    is_upright(context.viewport_rect().size())
}

fn has_room_for_panel(window: egui::Vec2) -> bool {
    is_upright(window) || window.x >= WIDTH_FOR_PANEL
}

fn world_rect(view: &Viewpoint) -> egui::Rect {
    [view.viewport.min, view.viewport.max].map(|corner| egui::pos2(corner.x, corner.y)).into()
}

fn show_panels(
    mut contexts: EguiContexts,
    sheets: Res<Sheets>,
    mut loaded: MessageReader<SceneLoaded>,
    mut controls: Controls,
    mut bench: lab::Bench,
    mut board: game::Scoreboard,
    mut view: ResMut<Viewpoint>,
    mut phone: Local<phone::Phone>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let (window, mode) = (context.viewport_rect(), **controls.library.mode);
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(window);
    let mut root = egui::Ui::new(context.clone(), "window".into(), builder);
    folds::follow_selection(context, controls.world.selection.items.first().copied());
    if loaded.read().count() > 0 {
        phone.greet(mode, controls.options.lab.is_open);
        if mode == Mode::Learn {
            folds::shut_all(context);
        }
    }
    let mut settings = controls.world.settings.clone();
    if (mode == Mode::Play || !sheets.is_panel_hidden) && has_room_for_panel(window.size()) {
        let parts = (&mut controls, &mut bench, &mut board, &mut settings);
        if is_phone(context) {
            phone.show(&mut root, parts)
        } else {
            desktop::show(&mut root, parts)
        }
    }
    if settings != *controls.world.settings {
        controls.orders.edits.push(Edit::Settings(settings));
    }
    let rest = root.available_rect_before_wrap();
    tips::confine(context, rest.with_max_y(rest.bottom() - tour::HEIGHT));
    view.viewport = Rect::new(rest.left(), rest.top(), rest.right(), rest.bottom());
    view.pixels_per_point = context.pixels_per_point();
    view.spare =
        if controls.options.lab.shown() == Some(Page::Wheel) { 0.1 * rest.height() } else { 0.0 };
    Ok(())
}
