//! The window that lists the mouse actions and the keys.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::{focus, game::GameHelp, theme::color32};
use crate::app::{
    language::{Phrase, phrase, tr},
    mode::Mode,
    tools::{commands::Command, dispatch::UiState},
    view::palette::colors,
};

/// The tip of each phrase says what that action does.
const POINTING: [Phrase; 9] = [
    phrase!("mouse-click"),
    phrase!("mouse-drag"),
    phrase!("mouse-hold"),
    phrase!("mouse-right"),
    phrase!("mouse-wheel"),
    phrase!("mouse-middle"),
    phrase!("mouse-two-fingers"),
    phrase!("key-tab"),
    phrase!("key-enter"),
];
const WIDTH_FOR_COLUMNS: f32 = 900.0;

pub(super) fn show(
    mut contexts: EguiContexts,
    mut ui_state: ResMut<UiState>,
    mode: Res<State<Mode>>,
    game: Res<GameHelp>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if context.input(|input| input.key_pressed(egui::Key::Escape)) {
        ui_state.is_help_open = false;
    }
    egui::Window::new(tr!("help-title"))
        .id("help".into())
        .open(&mut ui_state.is_help_open)
        .collapsible(false)
        .resizable(false)
        .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0])
        .show(context, |ui| {
            let is_wide = context.viewport_rect().width() > WIDTH_FOR_COLUMNS;
            let rows = rows(*mode == Mode::Play, &game);
            let columns = if is_wide && *mode != Mode::Play { 2 } else { 1 };
            let length = rows.len().div_ceil(columns);
            let list = |ui: &mut egui::Ui| {
                for line in 0..length {
                    for (keys, meaning) in rows.iter().skip(line).step_by(length) {
                        ui.colored_label(color32(colors().accent), keys);
                        ui.label(meaning);
                    }
                    ui.end_row();
                }
            };
            let height = (context.viewport_rect().height() - 70.0).max(40.0);
            let scroll =
                egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            // On a phone the meanings wrap.
            let widest =
                if is_wide { f32::INFINITY } else { 0.5 * context.viewport_rect().width() - 20.0 };
            let grid = egui::Grid::new("keys").min_row_height(22.0).max_col_width(widest);
            let clear_of_bar =
                egui::Frame::NONE.inner_margin(egui::Margin { right: 8, ..default() });
            scroll.show(ui, |ui| {
                focus::scroll_by_keys(ui);
                clear_of_bar.show(ui, |ui| grid.spacing([16.0, 1.0]).show(ui, list))
            });
        });
    Ok(())
}

fn rows(is_playing: bool, game: &GameHelp) -> Vec<(String, String)> {
    let mut rows = if is_playing {
        game.keys.clone()
    } else {
        POINTING.map(|action| (action.text(), action.tip())).to_vec()
    };
    let commands = Command::all_with_shortcuts()
        .filter(|command| command.is_available() && (!is_playing || command.is_allowed_in_game()));
    rows.extend(commands.map(|command| (command.keys(), command.name().text())));
    rows
}
