//! The toolbar, and the options of the chosen tool.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, click,
    names::Named,
    theme::{FINGER, color32},
    tips::Tip,
    widgets::{self, icon_button},
};
use crate::app::{
    language::{Phrase, phrase},
    tools::{Mechanism, TOOLS, Tool, commands::Command},
    view::walls::SurfaceKind,
};
use crate::scene::fixture::Role;

pub(super) const BUTTON: f32 = 34.0;

/// The names of the two ropes, by `is_rod`.
pub(super) const ROPES: [(bool, Phrase); 2] =
    [(false, phrase!("rope-string")), (true, phrase!("rope-rod"))];

/// The space after each group of tools in the column, in points.
const GROUP_GAP: f32 = 6.0;
/// The width of the two switches for snapping when they have only icons, and of a surface's mark.
const ROOM_FOR_SNAPPING: f32 = 76.0;
const MARK: f32 = 14.0;

pub(super) fn column(ui: &mut Ui, controls: &mut Controls) {
    let scroll = egui::ScrollArea::vertical()
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    // In a low window, the buttons shrink before the column scrolls.
    let groups = TOOLS.iter().filter(|row| row.position == 0).count();
    let each = (ui.available_height() - GROUP_GAP * groups as f32) / (TOOLS.len() + 1) as f32;
    let side = (each - 2.0).floor().clamp(26.0, BUTTON);
    scroll.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
        ui.vertical_centered(|ui| buttons(ui, controls, side, GROUP_GAP));
    });
}

pub(super) fn grid(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        ui.spacing_mut().button_padding.x = 2.0;
        buttons(ui, controls, FINGER, 0.0);
    });
}

fn buttons(ui: &mut Ui, controls: &mut Controls, side: f32, gap: f32) {
    let chosen = controls.options.toolbox.tool;
    let mut button = |ui: &mut Ui, command: Command, icon: &str| {
        let button = icon_button(icon, side).selected(command == Command::Use(chosen));
        controls.actions.button(ui, command, button);
    };
    let mut rows = Vec::from_iter(TOOLS.iter());
    rows.sort_by_key(|row| (row.group, row.position));
    for group in rows.chunk_by(|a, b| a.group == b.group) {
        group.iter().for_each(|row| button(ui, Command::Use(row.tool), row.icon));
        ui.add_space(gap);
    }
    button(ui, Command::Fit, icon::FRAME_CORNERS);
}

/// The options stay on one row, since every tool would move if the bar wrapped.
pub(super) fn options(ui: &mut Ui, controls: &mut Controls) {
    let toolbox = &mut *controls.options.toolbox;
    match toolbox.tool {
        Tool::Spawn => return click::show_compact(ui, controls),
        Tool::Zone => {
            widgets::options_or_menu(ui, &mut toolbox.role, &Role::NAMED, ROOM_FOR_SNAPPING)
        }
        Tool::Mechanism => widgets::options_or_menu(
            ui,
            &mut toolbox.mechanism,
            &Mechanism::NAMED,
            ROOM_FOR_SNAPPING,
        ),
        tool if tool.draws_walls() => {
            let (all, chosen) = (&SurfaceKind::NAMED, &mut toolbox.surface);
            let spare = ROOM_FOR_SNAPPING + MARK * all.len() as f32;
            widgets::row_or_menu(ui, all, *chosen, spare, |ui| _ = surfaces(ui, chosen));
        }
        Tool::Select => {
            let text = format!("{} {}", icon::PUZZLE_PIECE, Command::ToggleParts.name().text());
            let button = egui::Button::new(text).selected(controls.options.placing.is_palette_open);
            controls.actions.button(ui, Command::ToggleParts, button);
        }
        Tool::Label | Tool::Emitter | Tool::Counter => {
            return snapping(ui, controls);
        }
        _ => return,
    }
    ui.separator();
    snapping(ui, controls);
}

fn snapping(ui: &mut Ui, controls: &mut Controls) {
    let preferences = &mut *controls.options.preferences;
    let switches = [
        (&mut preferences.snaps_to_grid, icon::MAGNET, phrase!("snap-grid")),
        (&mut preferences.snaps_angles, icon::ANGLE, phrase!("snap-angles")),
    ];
    let whole = |icon: &str, name: Phrase| format!("{icon} {}", name.text());
    let has_words = widgets::fits(ui, switches.iter().map(|it| whole(it.1, it.2)), 0.0);
    for (is_on, icon, name) in switches {
        let text = if has_words { whole(icon, name) } else { icon.to_owned() };
        *is_on ^=
            ui.add(egui::Button::new(text).selected(*is_on)).named(name).tip(name.tip()).clicked();
    }
}

/// Returns whether a surface was clicked.
pub(super) fn surfaces(ui: &mut Ui, chosen: &mut SurfaceKind) -> bool {
    let mut is_clicked = false;
    for (kind, name) in SurfaceKind::NAMED {
        let mark = egui::RichText::new(icon::LINE_VERTICAL).color(color32(kind.color()));
        let button = egui::Button::new((mark, name.text())).gap(0.0).selected(*chosen == kind);
        if ui.add(button).tip(name.tip()).clicked() {
            (*chosen, is_clicked) = (kind, true);
        }
    }
    is_clicked
}
