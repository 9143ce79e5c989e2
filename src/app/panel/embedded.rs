//! The layout of a scene in a frame of another page: the world, and one bar under it.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls,
    essentials::{self, RESTITUTION, REVERSE_ANGLE},
    game::GameDisplay,
    transport,
    widgets::{self, icon_button},
};
use crate::app::tools::commands::Command;
use crate::physics::WorldSettings;

const BUTTON: f32 = 36.0;
/// In a narrower frame, K lies above the reverse angle and not beside it.
const WIDTH_FOR_ONE_ROW: f32 = 760.0;
/// In a frame that is still narrower, the buttons have a row of their own.
const WIDTH_FOR_BUTTONS: f32 = 420.0;
/// A game's controls take this many points of a wide frame, or this share of a tall one.
const GAME_WIDTH: f32 = 290.0;
const GAME_SHARE: f32 = 0.4;

pub(super) fn show(
    root: &mut Ui,
    controls: &mut Controls,
    game: Option<&mut dyn GameDisplay>,
    settings: &mut WorldSettings,
) {
    let frame =
        egui::Frame::side_top_panel(root.style()).inner_margin(egui::Margin::symmetric(8, 6));
    let (bar, size) = (egui::Panel::bottom("embedded"), root.available_size());
    let Some(game) = game else {
        bar.resizable(false).frame(frame).show(root, |ui| scene_controls(ui, controls, settings));
        return;
    };
    let (panel, height) = match size.x > size.y {
        true => (egui::Panel::right("embedded game").exact_size(GAME_WIDTH), size.y - 12.0),
        false => (bar, GAME_SHARE * size.y),
    };
    panel
        .resizable(false)
        .frame(frame)
        .show(root, |ui| widgets::scroll(ui, "game", height, |ui| game.show_status(ui, controls)));
}

fn scene_controls(ui: &mut Ui, controls: &mut Controls, settings: &mut WorldSettings) {
    let width = ui.available_width();
    ui.horizontal(|ui| {
        transport::pause(ui, controls, BUTTON);
        let reset = icon_button(icon::ARROW_COUNTER_CLOCKWISE, BUTTON);
        controls.actions.button(ui, Command::Reset, reset);
        ui.add_space(6.0);
        if width >= WIDTH_FOR_ONE_ROW {
            ui.spacing_mut().item_spacing.x = 12.0;
            ui.columns_const(|[left, right]| {
                let margin = 0.5 * (BUTTON - left.spacing().interact_size.y);
                left.add_space(margin);
                right.add_space(margin);
                RESTITUTION.line(left, &mut settings.restitution);
                REVERSE_ANGLE.line(right, &mut settings.reverse_angle);
            });
        } else if width >= WIDTH_FOR_BUTTONS {
            ui.vertical(|ui| essentials::show_compact(ui, settings));
        }
    });
    if width < WIDTH_FOR_BUTTONS {
        essentials::show_compact(ui, settings);
    }
}
