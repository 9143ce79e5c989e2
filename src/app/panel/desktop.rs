//! The layout of a wide window: the panel at the side, and bars round the world.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, essentials,
    game::GameDisplay,
    inspector,
    lab::{self, LabData},
    lesson, menu, scenes, sections, status, timeline, toolbar, transport,
    widgets::{self, icon_button},
};
use crate::app::{mode::Mode, session::trace, tools::commands::Command};
use crate::physics::WorldSettings;

const WIDTH: f32 = 310.0;
/// The bars need this much room beside the panel.
const ROOM_FOR_BARS: egui::Vec2 = egui::vec2(340.0, 220.0);
/// In a lower window, all of the panel scrolls, and not just its middle.
const HEIGHT_FOR_FIXED_TOP: f32 = 480.0;
/// The same while a lesson is open.
const HEIGHT_FOR_FIXED_TASK: f32 = 600.0;
const LAB_HEIGHT: f32 = 246.0;

pub(super) fn show(
    root: &mut Ui,
    controls: &mut Controls,
    lab_data: &mut LabData,
    game: Option<&mut dyn GameDisplay>,
    settings: &mut WorldSettings,
) {
    let frame = |x, y| {
        egui::Frame::side_top_panel(root.style()).inner_margin(egui::Margin::symmetric(x, y))
    };
    let (of_panel, of_bars, of_lab) = (frame(12, 8), frame(6, 5), frame(10, 6));
    let height = root.available_height();
    let panel = egui::Panel::right("panel").exact_size(WIDTH).resizable(false).frame(of_panel);
    let panel = panel.show(root, |ui| side_panel(ui, controls, game, settings, height));
    trace::layout(root.ctx(), "panel", panel.response.rect);

    let room = root.available_size();
    if *controls.library.mode == Mode::Play || room.x < ROOM_FOR_BARS.x || room.y < ROOM_FOR_BARS.y
    {
        return;
    }
    egui::Panel::top("menu").resizable(false).frame(of_bars).show(root, |ui| {
        ui.horizontal(|ui| {
            menu::show(ui, controls);
            menu::undo(ui, controls, 24.0);
            menu::redo(ui, controls, 24.0);
            ui.separator();
            toolbar::options(ui, controls);
        });
    });
    let bar = egui::Panel::bottom("timeline").resizable(false).frame(of_bars);
    bar.show(root, |ui| timeline::show(ui, controls));
    let tools = egui::Panel::left("tools").resizable(false).exact_size(toolbar::BUTTON + 12.0);
    tools.frame(of_bars).show(root, |ui| toolbar::column(ui, controls));
    if controls.options.lab.is_open {
        let height = LAB_HEIGHT.min(0.6 * root.available_height());
        let drawer = egui::Panel::bottom("lab").resizable(false).exact_size(height);
        drawer
            .frame(of_lab)
            .show(root, |ui| widgets::confined(ui, |ui| lab::show(ui, controls, lab_data)));
    }
}

fn side_panel(
    ui: &mut Ui,
    controls: &mut Controls,
    game: Option<&mut dyn GameDisplay>,
    settings: &mut WorldSettings,
    height: f32,
) {
    let is_playing = *controls.library.mode == Mode::Play;
    let is_top_fixed = height >= HEIGHT_FOR_FIXED_TOP;
    let is_task_fixed = height >= HEIGHT_FOR_FIXED_TASK && !is_playing;
    let width = ui.available_width();
    if is_top_fixed {
        let footer = egui::Frame::NONE.inner_margin(egui::Margin { top: 6, ..Default::default() });
        egui::Panel::bottom("status").frame(footer).show(ui, |ui| status::show(ui, controls));
        if controls.time.playback.pace.lag.is_some() {
            let line = egui::Panel::bottom("lag").exact_size(20.0).show_separator_line(false);
            line.frame(egui::Frame::NONE).show(ui, |ui| status::lag(ui, controls));
        }
    }
    // With ids that follow the line above, a field would lose what is typed whenever that came.
    let ui = &mut ui.new_child(egui::UiBuilder::new().id(egui::Id::new("controls")));
    scenes::modes(ui, controls);
    ui.horizontal(|ui| {
        scenes::gallery_button(ui, controls, egui::vec2(width - 38.0, 30.0));
        controls.actions.button(ui, Command::ToggleHelp, icon_button(icon::QUESTION, 30.0));
    });
    if is_top_fixed && !is_playing {
        top(ui, controls, settings);
    }
    ui.scope(|ui| is_task_fixed.then(|| lesson::show_pinned(ui, controls)));
    egui::ScrollArea::vertical().id_salt(is_playing).auto_shrink(false).show(ui, |ui| {
        // The scroll bar lies over this margin, so that it moves nothing when it appears.
        ui.set_max_width(width - 8.0);
        ui.scope(|ui| {
            let mode = **controls.library.mode;
            scenes::back_link(ui, &controls.library, &mut controls.actions, mode)
        });
        if let Some(game) = game {
            ui.separator();
            game.show_status(ui, controls);
            ui.separator();
            game.show_more(ui, controls);
            ui.separator();
        } else {
            // With little room, a lesson must be the first thing seen.
            ui.scope(|ui| (!is_task_fixed).then(|| lesson::show_whole(ui, controls)));
            if !is_top_fixed {
                top(ui, controls, settings);
            }
            ui.scope(|ui| lesson::vectors(ui, &mut controls.options));
            ui.scope(|ui| inspector::show(ui, &controls.world, &mut controls.actions));
            sections::of_scene(ui, controls, settings);
        }
        sections::of_user(ui, controls);
        if !is_top_fixed {
            status::show(ui, controls);
            status::lag(ui, controls);
        }
        widgets::keep_focus_in_view(ui);
    });
}

/// The part that is always in sight.
fn top(ui: &mut Ui, controls: &mut Controls, settings: &mut WorldSettings) {
    transport::show(ui, controls);
    ui.separator();
    essentials::show(ui, &controls.world, settings);
    ui.separator();
}
