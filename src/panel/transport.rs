//! The top of the panel: the scene picker, and the buttons that run time.

use std::sync::LazyLock;

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{Controls, title, widgets::icon_button};
use crate::{
    files::{FileRequest, Source},
    language::tr,
    scene::{BUILT_IN, BuiltIn, Scene, Title},
    session::trace,
    tools::commands::Command,
};

static TITLES: LazyLock<Vec<(&BuiltIn, Title)>> = LazyLock::new(|| {
    let title = |scene: &BuiltIn| {
        Scene::parse(scene.text, scene.name).unwrap_or_default().presentation.title
    };
    BUILT_IN.iter().map(|scene| (scene, title(scene))).collect()
});

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal(|ui| {
        scene_picker(ui, controls, ui.available_width() - 36.0);
        controls.button(ui, Command::ToggleHelp, icon_button(icon::QUESTION, 24.0));
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        let size =
            egui::vec2((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0, 30.0);
        let paused = controls.playback.paused;
        let pause = if paused { (icon::PLAY, tr!("play")) } else { (icon::PAUSE, tr!("pause")) };
        for ((icon, name), command) in [
            (pause, Command::TogglePause),
            ((icon::ARROW_COUNTER_CLOCKWISE, tr!("command-reset")), Command::Reset),
            ((icon::BROOM, tr!("command-clear")), Command::Clear),
        ] {
            let text = (egui::Atom::grow(), format!("{icon} {name}"), egui::Atom::grow());
            let button = egui::Button::new(text).gap(0.0).min_size(size);
            controls.button(
                ui,
                command,
                button.selected(command == Command::TogglePause && paused),
            );
        }
    });
}

fn scene_picker(ui: &mut Ui, controls: &mut Controls, width: f32) {
    let picker = egui::ComboBox::from_id_salt("scene")
        .selected_text(title::shown(&controls.document, &controls.shown.title).name)
        .width(width)
        .height(600.0)
        .truncate();
    let picker = ui.allocate_ui(egui::vec2(width, 22.0), |ui| {
        picker.show_ui(ui, |ui| {
            if ui
                .selectable_label(false, format!("{} {}", icon::FILE, tr!("command-new")))
                .clicked()
            {
                controls.document.request(FileRequest::New);
            }
            ui.separator();
            for (scene, title) in TITLES.iter() {
                let item = ui.selectable_label(
                    controls.document.source == Source::BuiltIn(scene),
                    &title.name,
                );
                if item.on_hover_text(&title.description).clicked() {
                    controls.document.request(FileRequest::OpenBuiltIn(scene));
                }
            }
        })
    });
    trace::layout(ui.ctx(), "scene-picker", picker.response.rect);
    picker.inner.response.on_hover_text(tr!("scene-picker"));
}
