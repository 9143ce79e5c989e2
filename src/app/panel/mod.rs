//! The panel, the bars round the world, and the text that lies over it.

mod captions;
mod click;
mod controls;
mod crowd;
mod dialogs;
mod essentials;
mod game;
mod help;
mod inspector;
mod kind;
mod lab;
mod lesson;
mod level;
mod menu;
mod overlays;
mod preferences;
mod seek;
mod share;
mod sound;
mod spin;
mod status;
pub(crate) mod theme;
mod timeline;
mod title;
mod toolbar;
mod touch;
mod transport;
mod widgets;
mod world;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

use crate::app::{
    edit::Edit,
    files::{FileRequest, Files},
    game::Requests,
    language::phrase,
    mode::Mode,
    session::{PassSystems, trace},
    tools::obey::Sheets,
    view::camera::Viewpoint,
};
use crate::physics::WorldSettings;
use crate::scene::lesson::Page;
use controls::{Contents, Controls, Library, Options, Orders};

const WIDTH: f32 = 310.0;
/// A narrower window shows only the world, unless it is upright.
const WIDTH_FOR_PANEL: f32 = 420.0;
/// An upright window, such as a phone's, has the panel below the world in this share of its height.
const UPRIGHT_SHARE: f32 = 0.37;
/// The bars need this much room beside the panel.
const ROOM_FOR_BARS: Vec2 = Vec2::new(340.0, 220.0);
/// In a lower window, all of the panel scrolls, and not just its middle.
const HEIGHT_FOR_FIXED_TOP: f32 = 480.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default()).add_systems(
        EguiPrimaryContextPass,
        (
            theme::follow_preferences,
            show_panels,
            captions::show,
            game::banner::show,
            help::show,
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

/// Whether a window of this size, in points, has the panel below the world.
fn is_upright(window: egui::Vec2) -> bool {
    (WIDTH..WIDTH + ROOM_FOR_BARS.x).contains(&window.x)
        && window.y > window.x.max(HEIGHT_FOR_FIXED_TOP)
}

fn has_room_for_panel(window: egui::Vec2) -> bool {
    is_upright(window) || window.x >= WIDTH_FOR_PANEL
}

fn show_panels(
    mut contexts: EguiContexts,
    sheets: Res<Sheets>,
    (mut controls, mut bench, mut board): (Controls, lab::Bench, game::Scoreboard),
    mut view: ResMut<Viewpoint>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let window = context.viewport_rect();
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(window);
    let mut root = egui::Ui::new(context.clone(), "window".into(), builder);
    let is_playing = *controls.library.mode == Mode::Play;
    controls.options.wheel_overlay.is_forced = false;
    if (is_playing || !sheets.is_panel_hidden) && has_room_for_panel(window.size()) {
        main_panel(&mut root, &mut controls, &mut board, is_upright(window.size()));
        let room = root.available_size();
        if !is_playing && room.x >= ROOM_FOR_BARS.x && room.y >= ROOM_FOR_BARS.y {
            bars(&mut root, &mut controls);
            lab::drawer(&mut root, &mut controls, &mut bench);
        }
    }
    let rest = root.available_rect_before_wrap();
    view.viewport = Rect::new(rest.left(), rest.top(), rest.right(), rest.bottom());
    view.pixels_per_point = context.pixels_per_point();
    view.spare =
        if controls.options.lab.shown() == Some(Page::Wheel) { 0.1 * rest.height() } else { 0.0 };
    Ok(())
}

fn bars(root: &mut egui::Ui, controls: &mut Controls) {
    let frame =
        egui::Frame::side_top_panel(root.style()).inner_margin(egui::Margin::symmetric(6, 5));
    egui::Panel::top("menu").resizable(false).frame(frame).show(root, |ui| {
        ui.horizontal_wrapped(|ui| {
            menu::show(ui, controls);
            toolbar::options(ui, controls);
        });
    });
    egui::Panel::bottom("timeline")
        .resizable(false)
        .frame(frame)
        .show(root, |ui| timeline::show(ui, controls));
    let tools = egui::Panel::left("tools").resizable(false).exact_size(toolbar::BUTTON + 12.0);
    tools.frame(frame).show(root, |ui| toolbar::show(ui, controls));
}

fn main_panel(
    root: &mut egui::Ui,
    controls: &mut Controls,
    board: &mut game::Scoreboard,
    is_below: bool,
) {
    let is_playing = *controls.library.mode == Mode::Play;
    let is_top_fixed = !is_below && root.available_height() >= HEIGHT_FOR_FIXED_TOP;
    let mut settings = controls.world.settings.clone();
    let frame =
        egui::Frame::side_top_panel(root.style()).inner_margin(egui::Margin::symmetric(12, 8));
    let panel = match is_below {
        true => {
            egui::Panel::bottom("panel-below").exact_size(UPRIGHT_SHARE * root.available_height())
        }
        false => egui::Panel::right("panel").exact_size(WIDTH),
    };
    let panel = panel.resizable(false).frame(frame).show(root, |ui| {
        let width = ui.available_width();
        let footer = egui::Frame::NONE.inner_margin(egui::Margin { top: 6, ..default() });
        if is_top_fixed {
            egui::Panel::bottom("status").frame(footer).show(ui, |ui| status::show(ui, controls));
            if controls.time.playback.pace.lag.is_some() {
                let line = egui::Panel::bottom("lag").exact_size(20.0).show_separator_line(false);
                line.frame(egui::Frame::NONE).show(ui, |ui| status::lag(ui, controls));
            }
        }
        // With ids that follow the line above, a field would lose what is typed whenever that came.
        let ui = &mut ui.new_child(egui::UiBuilder::new().id(egui::Id::new("controls")));
        transport::modes(ui, &mut controls.library, &mut controls.orders, board);
        if is_top_fixed && !is_playing {
            top(ui, controls, &mut settings);
        }
        egui::ScrollArea::vertical().id_salt(is_playing).auto_shrink(false).show(ui, |ui| {
            // The scroll bar lies over this margin, so that it moves nothing when it appears.
            ui.set_max_width(width - 8.0);
            if is_playing {
                game::show(ui, controls, board, is_top_fixed);
            } else {
                if is_top_fixed {
                    ui.scope(|ui| inspector::show(ui, &controls.world, &mut controls.orders));
                    ui.scope(|ui| lesson::show(ui, controls));
                } else {
                    // With little room, a lesson must be the first thing seen.
                    ui.scope(|ui| lesson::show(ui, controls));
                    top(ui, controls, &mut settings);
                    ui.scope(|ui| inspector::show(ui, &controls.world, &mut controls.orders));
                }
                sections(ui, controls, &mut settings, &mut board.requests);
            }
            widgets::section(ui, phrase!("section-sound"), |ui| {
                sound::show(ui, &mut controls.options.preferences, controls.options.speaker.silence)
            });
            widgets::section(ui, phrase!("section-preferences"), |ui| {
                preferences::show(ui, &mut controls.options.preferences)
            });
            if !is_top_fixed {
                status::show(ui, controls);
                status::lag(ui, controls);
            }
            widgets::keep_focus_in_view(ui);
        });
    });
    if settings != *controls.world.settings {
        controls.orders.edits.push(Edit::Settings(settings));
    }
    trace::layout(root.ctx(), "panel", panel.response.rect);
}

/// The part that is always in sight.
fn top(ui: &mut egui::Ui, controls: &mut Controls, settings: &mut WorldSettings) {
    transport::show(ui, controls);
    ui.separator();
    essentials::show(ui, &controls.world, &mut controls.options, settings);
    ui.separator();
}

fn sections(
    ui: &mut egui::Ui,
    controls: &mut Controls,
    settings: &mut WorldSettings,
    requests: &mut Requests,
) {
    widgets::switch(ui, phrase!("collisions"), &mut settings.ball_collisions);
    let is_count_in_sight = crowd::is_in_sight(ui, &controls.world);
    if is_count_in_sight {
        crowd::count(ui, controls);
    }
    widgets::section(ui, phrase!("section-world"), |ui| {
        world::show(ui, settings);
        if !is_count_in_sight {
            crowd::count(ui, controls);
        }
        title::edit(ui, &mut controls.options, &mut controls.orders);
    });
    widgets::section(ui, phrase!("section-seek"), |ui| seek::show(ui, controls));
    widgets::section(ui, phrase!("section-click"), |ui| click::show(ui, controls));
    widgets::section(ui, phrase!("section-overlays"), |ui| {
        overlays::show(ui, &controls.world, &mut controls.options)
    });
    widgets::section(ui, phrase!("section-level"), |ui| level::show(ui, controls, requests));
}
