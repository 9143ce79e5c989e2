//! The tools, and the options of the one in hand.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, click,
    theme::{FINGER, ink},
    tips::Tip,
    widgets::{self, icon_button},
};
use crate::app::{
    language::{Phrase, phrase},
    session::trace,
    tools::{Tool, commands::Command},
    view::walls::SurfaceKind,
};
use crate::scene::fixture::Role;

pub(super) const BUTTON: f32 = 34.0;

/// By whether it is a rod.
pub(super) const ROPES: [(bool, Phrase); 2] =
    [(false, phrase!("rope-string")), (true, phrase!("rope-rod"))];

const GROUPS: [&[(Tool, &str)]; 5] = [
    &[(Tool::Spawn, icon::TENNIS_BALL), (Tool::Select, icon::CURSOR)],
    &[
        (Tool::Line, icon::LINE_SEGMENT),
        (Tool::Freehand, icon::SCRIBBLE),
        (Tool::Box, icon::RECTANGLE),
        (Tool::Circle, icon::CIRCLE),
        (Tool::Arc, icon::CIRCLE_NOTCH),
    ],
    &[
        (Tool::Emitter, icon::SHOWER),
        (Tool::Zone, icon::TRAY_ARROW_DOWN),
        (Tool::Tie, icon::ANCHOR_SIMPLE),
    ],
    &[
        (Tool::Ruler, icon::RULER),
        (Tool::Protractor, icon::ANGLE),
        (Tool::Counter, icon::CHART_BAR),
        (Tool::Label, icon::TEXT_T),
    ],
    &[(Tool::Erase, icon::ERASER), (Tool::Pan, icon::HAND)],
];

pub(super) fn column(ui: &mut Ui, controls: &mut Controls) {
    let scroll = egui::ScrollArea::vertical()
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    // In a low window they shrink before they scroll.
    let (count, gap) = (GROUPS.iter().map(|group| group.len()).sum::<usize>() + 1, 6.0);
    let each = (ui.available_height() - gap * GROUPS.len() as f32) / count as f32;
    let side = (each - 2.0).floor().clamp(26.0, BUTTON);
    scroll.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
        ui.vertical_centered(|ui| buttons(ui, controls, (side, gap)));
    });
}

pub(super) fn grid(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        ui.spacing_mut().button_padding.x = 2.0;
        buttons(ui, controls, (FINGER, 0.0));
    });
}

fn buttons(ui: &mut Ui, controls: &mut Controls, (side, gap): (f32, f32)) {
    let chosen = controls.options.toolbox.tool;
    let mut button = |ui: &mut Ui, command: Command, icon: &str| {
        let button = icon_button(icon, side).selected(command == Command::Use(chosen));
        controls.orders.button(ui, command, button);
    };
    for group in GROUPS {
        group.iter().for_each(|&(tool, icon)| button(ui, Command::Use(tool), icon));
        ui.add_space(gap);
    }
    button(ui, Command::Fit, icon::FRAME_CORNERS);
}

pub(super) fn options(ui: &mut Ui, controls: &mut Controls) {
    let tool = controls.options.toolbox.tool;
    if tool == Tool::Spawn {
        click::show_briefly(ui, controls);
    }
    if tool == Tool::Zone {
        widgets::options(ui, &mut controls.options.toolbox.role, &Role::NAMED);
        ui.separator();
    }
    if tool == Tool::Tie {
        widgets::options(ui, &mut controls.options.toolbox.ties_rods, &ROPES);
        ui.separator();
    }
    if tool.draws_walls() {
        surfaces(ui, &mut controls.options.toolbox.surface);
        ui.separator();
    }
    if tool.sketches() || matches!(tool, Tool::Select | Tool::Label | Tool::Tie) {
        let preferences = &mut *controls.options.preferences;
        for (is_on, icon, name) in [
            (&mut preferences.snaps_to_grid, icon::MAGNET, phrase!("snap-grid")),
            (&mut preferences.snaps_angles, icon::ANGLE, phrase!("snap-angles")),
        ] {
            let button = egui::Button::new(format!("{icon} {}", name.text())).selected(*is_on);
            *is_on ^= ui.add(button).tip(name.tip()).clicked();
        }
    }
}

/// Says whether one was clicked.
pub(super) fn surfaces(ui: &mut Ui, chosen: &mut SurfaceKind) -> bool {
    let mut is_clicked = false;
    for (kind, name) in SurfaceKind::NAMED {
        let mark = egui::RichText::new(icon::LINE_VERTICAL).color(ink(kind.color()));
        let button =
            ui.add(egui::Button::new((mark, name.text())).gap(0.0).selected(*chosen == kind));
        trace::layout(ui.ctx(), name.0, button.rect);
        if button.tip(name.tip()).clicked() {
            (*chosen, is_clicked) = (kind, true);
        }
    }
    is_clicked
}
