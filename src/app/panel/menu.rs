//! The File menu, and undo and redo.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{Controls, tips::Tip, touch, widgets::icon_button};
use crate::app::{
    files::{FileRequest, host},
    language::tr,
    session::trace,
    tools::commands::Command,
};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let menu = ui.menu_button(format!("{} {}", tr!("menu-file"), icon::CARET_DOWN), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        items(ui, controls, &[Command::New, Command::Open]);
        if !host::IS_BROWSER {
            ui.add_enabled_ui(!controls.options.preferences.recent.is_empty(), |ui| {
                ui.menu_button(tr!("menu-recent"), |ui| recent_files(ui, controls));
            });
        }
        let copies: &[Command] = match controls.world.selection.is_empty() {
            true => &[Command::CopyScene, Command::CopyLink, Command::Paste],
            false => &[
                Command::Cut,
                Command::Copy,
                Command::CopyScene,
                Command::CopyLink,
                Command::Paste,
            ],
        };
        for group in [
            &[Command::Save, Command::SaveAs, Command::SaveAsWebPage][..],
            copies,
            &[Command::Screenshot, Command::Clip, Command::Video],
            &[Command::Quit],
        ] {
            if group.iter().any(|command| command.is_available()) {
                ui.separator();
            }
            items(ui, controls, group);
        }
    });
    trace::layout(ui.ctx(), "menu-file", menu.response.rect);
}

pub(super) fn undo(ui: &mut Ui, controls: &mut Controls, side: f32) {
    let Controls { time, library, actions, .. } = controls;
    let goes_back =
        library.played.takes_undo(**library.mode, &library.document, &time.session, &time.history);
    ui.add_enabled_ui(time.history.can_undo() || goes_back, |ui| {
        actions.button(ui, Command::Undo, icon_button(icon::ARROW_U_UP_LEFT, side))
    });
}

pub(super) fn redo(ui: &mut Ui, controls: &mut Controls, side: f32) {
    ui.add_enabled_ui(controls.time.history.can_redo(), |ui| {
        controls.actions.button(ui, Command::Redo, icon_button(icon::ARROW_U_UP_RIGHT, side))
    });
}

fn items(ui: &mut Ui, controls: &mut Controls, commands: &[Command]) {
    for &command in commands.iter().filter(|command| command.is_available()) {
        let keys = match command {
            _ if touch::is_in_use(ui.ctx()) => String::new(),
            Command::CopyScene if controls.world.selection.is_empty() => Command::Copy.keys(),
            _ => command.keys(),
        };
        let button = egui::Button::new(command.name().text()).shortcut_text(keys);
        controls.actions.button(ui, command, button);
    }
}

fn recent_files(ui: &mut Ui, controls: &mut Controls) {
    for path in &controls.options.preferences.recent {
        let name = path.file_name().unwrap_or_default().display().to_string();
        if ui.button(name).tip(path.display().to_string()).clicked() {
            controls.actions.files.request(FileRequest::Open(path.clone()));
        }
    }
}
