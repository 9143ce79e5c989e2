//! The layout of a wide window: the panel at the side, and bars round the world.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, accordion, essentials, focus,
    game::GameDisplay,
    inspector,
    lab::{self, LabData},
    lesson::{self, Reading},
    menu, parts, scenes, sections, status, timeline,
    tips::Tip,
    toolbar, transport,
    widgets::{self, add_traced, icon_button},
};
use crate::app::{language::phrase, mode::Mode, session::trace, tools::commands::Command};
use crate::physics::WorldSettings;

const WIDTH: f32 = 310.0;
/// The bars need this much room beside the panel.
const ROOM_FOR_BARS: egui::Vec2 = egui::vec2(340.0, 220.0);
/// In a lower window, all of the panel scrolls, and not just its middle.
const HEIGHT_FOR_FIXED_TOP: f32 = 480.0;
/// A lesson's page takes this share of the window's width, within these widths.
const PAGE_SHARE: f32 = 0.39;
const PAGE_WIDTHS: [f32; 2] = [380.0, 640.0];
/// In a lower window, the whole page scrolls.
const LEAST_PAGE_HEIGHT: f32 = 340.0;
const FOOT_HEIGHT: f32 = 55.0;
const LAB_HEIGHT: f32 = 246.0;

pub(super) fn show(
    root: &mut Ui,
    controls: &mut Controls,
    lab_data: &mut LabData,
    game: Option<&mut dyn GameDisplay>,
    reading: &mut Reading,
    settings: &mut WorldSettings,
) {
    let frame = |x, y| {
        egui::Frame::side_top_panel(root.style()).inner_margin(egui::Margin::symmetric(x, y))
    };
    let (of_panel, of_bars, of_lab) = (frame(12, 8), frame(6, 5), frame(10, 6));
    let window = root.available_size();
    let is_lesson = *controls.library.mode == Mode::Learn;
    let page = (PAGE_SHARE * window.x).clamp(PAGE_WIDTHS[0], PAGE_WIDTHS[1]).round();
    let width = if is_lesson { page.min(window.x - ROOM_FOR_BARS.x).max(WIDTH) } else { WIDTH };
    let panel = egui::Panel::right("panel").exact_size(width).resizable(false).frame(of_panel);
    let panel = panel.show(root, |ui| match is_lesson {
        true => lesson_panel(ui, controls, reading, settings),
        false => side_panel(ui, controls, game, settings, window.y),
    });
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
    if controls.options.placing.is_palette_open {
        let palette = egui::Panel::top("parts").resizable(false).frame(of_bars);
        palette.show(root, |ui| parts::show(ui, controls));
    }
    if controls.options.lab.is_open {
        let height = LAB_HEIGHT.min(0.6 * root.available_height());
        let drawer = egui::Panel::bottom("lab").resizable(false).exact_size(height);
        drawer.frame(of_lab).show(root, |ui| {
            widgets::confined(ui, |ui| lab::show(ui, controls, lab_data, reading.visit))
        });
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
    let width = ui.available_width();
    // The foot gets its room first and its controls last, so that Tab goes from top to bottom.
    let mut foot = None;
    if is_top_fixed {
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { top: 6, ..Default::default() });
        let panel = egui::Panel::bottom("status").exact_size(FOOT_HEIGHT).frame(frame);
        foot = Some(panel.show(ui, |ui| ui.new_child(egui::UiBuilder::new())).inner);
        if controls.time.playback.pace.lag.is_some() {
            let line = egui::Panel::bottom("lag").exact_size(20.0).show_separator_line(false);
            line.frame(egui::Frame::NONE).show(ui, |ui| status::lag(ui, controls));
        }
    }
    // With ids that follow the line above, a field would lose what is typed whenever that came.
    let ui = &mut ui.new_child(egui::UiBuilder::new().id(egui::Id::new("controls")));
    scenes::modes(ui, controls);
    ui.horizontal(|ui| scene_row(ui, controls));
    if is_top_fixed && !is_playing {
        top(ui, controls, settings);
    }
    egui::ScrollArea::vertical().id_salt(is_playing).auto_shrink(false).show(ui, |ui| {
        // The scroll bar lies over this margin, so that it moves nothing when it appears.
        ui.set_max_width(width - 8.0);
        back_link(ui, controls);
        if let Some(game) = game {
            ui.separator();
            game.show_status(ui, controls);
            ui.separator();
            game.show_more(ui, controls);
            ui.separator();
        } else {
            if !is_top_fixed {
                top(ui, controls, settings);
            }
            ui.scope(|ui| inspector::show(ui, &controls.world, &mut controls.actions));
            sections::of_scene(ui, controls, settings);
        }
        sections::of_user(ui, controls);
        if !is_top_fixed {
            status::show(ui, controls);
            status::lag(ui, controls);
        }
        focus::keep_in_view(ui);
    });
    if let Some(foot) = &mut foot {
        status::show(foot, controls);
    }
}

fn lesson_panel(
    ui: &mut Ui,
    controls: &mut Controls,
    reading: &mut Reading,
    settings: &mut WorldSettings,
) {
    let bottom = ui.max_rect().bottom();
    scenes::modes(ui, controls);
    ui.horizontal(|ui| scene_row(ui, controls));
    transport::show(ui, controls);
    essentials::show_compact(ui, settings);
    back_link(ui, controls);
    let mut sections = |ui: &mut Ui, controls: &mut Controls| {
        ui.scope(|ui| inspector::show(ui, &controls.world, &mut controls.actions));
        sections::of_scene(ui, controls, settings);
        sections::of_user(ui, controls);
        status::show(ui, controls);
    };
    let sections = accordion::covers_lesson(ui.ctx()).then_some(&mut sections as _);
    // The line for a slowdown has its room always, so that no button moves when it comes.
    let height = bottom - ui.cursor().top() - 10.0;
    egui::ScrollArea::vertical().id_salt(reading.visit).max_height(height).show(ui, |ui| {
        let size = egui::vec2(ui.available_width(), height.max(LEAST_PAGE_HEIGHT));
        let page = egui::UiBuilder::new().max_rect(ui.allocate_space(size).1);
        lesson::page::show(&mut ui.new_child(page), controls, reading, sections);
    });
    ui.add_space(-4.0);
    widgets::confined(ui, |ui| status::lag(ui, controls));
}

/// The scene's name and Help. A lesson also has a way to the sections, which its page hides.
fn scene_row(ui: &mut Ui, controls: &mut Controls) {
    const SIDE: f32 = 30.0;
    const SETTINGS: egui::Vec2 = egui::vec2(104.0, SIDE);
    let (is_lesson, gap) = (*controls.library.mode == Mode::Learn, ui.spacing().item_spacing.x);
    let others = SIDE + gap + 2.0 + if is_lesson { SETTINGS.x + gap } else { 0.0 };
    scenes::gallery_button(ui, controls, egui::vec2(ui.available_width() - others, SIDE));
    if is_lesson {
        let (name, is_on) = (phrase!("lesson-settings"), accordion::covers_lesson(ui.ctx()));
        let text = format!("{} {}", icon::SLIDERS_HORIZONTAL, name.text());
        let button = widgets::wide_button(text, SETTINGS).selected(is_on);
        if add_traced(ui, name.0, button).tip(name.tip()).clicked() {
            accordion::cover_lesson(ui.ctx(), !is_on);
        }
    }
    controls.actions.button(ui, Command::ToggleHelp, icon_button(icon::QUESTION, SIDE));
}

fn back_link(ui: &mut Ui, controls: &mut Controls) {
    let mode = **controls.library.mode;
    ui.scope(|ui| scenes::back_link(ui, &controls.library, &mut controls.actions, mode));
}

/// The part that is always in sight.
fn top(ui: &mut Ui, controls: &mut Controls, settings: &mut WorldSettings) {
    transport::show(ui, controls);
    ui.separator();
    essentials::show(ui, &controls.world, settings);
    ui.separator();
}
