//! The top of the panel: the modes, the scene picker, and the buttons that run time.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, Library, Orders,
    game::Scoreboard,
    title,
    widgets::{icon_button, wide_button},
};
use crate::app::{
    catalogue,
    files::FileRequest,
    game::Request,
    language::{phrase, tr},
    mode::Mode,
    session::trace,
    tools::commands::Command,
};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal(|ui| {
        scene_picker(ui, controls, ui.available_width() - 36.0);
        controls.orders.button(ui, Command::ToggleHelp, icon_button(icon::QUESTION, 22.0));
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        let size =
            egui::vec2((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0, 28.0);
        let paused = controls.time.playback.paused;
        let pause = if paused { (icon::PLAY, tr!("play")) } else { (icon::PAUSE, tr!("pause")) };
        for ((icon, name), command) in [
            (pause, Command::TogglePause),
            ((icon::ARROW_COUNTER_CLOCKWISE, tr!("command-reset")), Command::Reset),
            ((icon::BROOM, tr!("command-clear")), Command::Clear),
        ] {
            let is_lit = command == Command::TogglePause && paused;
            let button = wide_button(format!("{icon} {name}"), size).selected(is_lit);
            controls.orders.button(ui, command, button);
        }
    });
}

/// Each opens on the scene that it was left on.
pub(super) fn modes(
    ui: &mut Ui,
    library: &mut Library,
    orders: &mut Orders,
    board: &mut Scoreboard,
) {
    let modes = [
        (Mode::Sandbox, phrase!("mode-sandbox")),
        (Mode::Play, phrase!("mode-play")),
        (Mode::Learn, phrase!("mode-learn")),
    ];
    let current = **library.mode;
    let is_trial = board.game.as_ref().is_some_and(|game| game.is_trial);
    if !is_trial {
        library.last_scenes.insert(current, library.document.reopening());
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let size = egui::vec2((ui.available_width() + 2.0) / modes.len() as f32 - 2.0, 26.0);
        for (mode, name) in modes {
            let button = ui.add(wide_button(name.text(), size).selected(mode == current));
            trace::layout(ui.ctx(), name.0, button.rect);
            if button.on_hover_text(name.tip()).clicked() && mode != current {
                if mode == Mode::Sandbox && is_trial {
                    board.requests.0.push(Request::Edit);
                    continue;
                }
                let unplayed = catalogue::of(mode)
                    .find(|entry| library.progress.stars(entry.built_in.name) == 0);
                let first = unplayed.map(|entry| FileRequest::OpenBuiltIn(entry.built_in));
                let last = library.last_scenes.get(&mode).cloned().flatten();
                let is_shelved = library.shelf.is_some() && mode == Mode::Sandbox;
                if let Some(request) =
                    is_shelved.then_some(FileRequest::BackToSandbox).or(last).or(first)
                {
                    orders.files.request(request);
                }
            }
        }
    });
}

fn scene_picker(ui: &mut Ui, controls: &mut Controls, width: f32) {
    let mode = **controls.library.mode;
    let picker = egui::ComboBox::from_id_salt("scene")
        .selected_text(title::shown(&controls.library.document, &controls.options.shown.title).name)
        .width(width)
        .height(620.0)
        .truncate();
    let picker = ui.allocate_ui(egui::vec2(width, 22.0), |ui| {
        picker.show_ui(ui, |ui| {
            if mode == Mode::Sandbox {
                if ui
                    .selectable_label(false, format!("{} {}", icon::FILE, tr!("command-new")))
                    .clicked()
                {
                    controls.orders.files.request(FileRequest::New);
                }
                ui.separator();
            }
            for entry in catalogue::of(mode) {
                let title = &entry.scene.presentation.title;
                let item = ui.selectable_label(
                    controls.library.document.is(entry.built_in),
                    entry.translated("name", &title.name),
                );
                if item.on_hover_text(entry.translated("description", &title.description)).clicked()
                {
                    controls.orders.files.request(FileRequest::OpenBuiltIn(entry.built_in));
                }
            }
        })
    });
    trace::layout(ui.ctx(), "scene-picker", picker.response.rect);
    picker.inner.response.on_hover_text(tr!("scene-picker"));
}
