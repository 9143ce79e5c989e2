//! The top of the panel: the scene picker, and the buttons that run time.

use std::sync::LazyLock;

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{Controls, widgets::Dial};
use crate::{
    edit::Edit,
    scene::{BUILT_IN, Scene},
    session::trace,
    tools::keys::Command,
};

static SCENES: LazyLock<Vec<Scene>> = LazyLock::new(|| {
    BUILT_IN.iter().filter_map(|scene| Scene::parse(scene.text, scene.name).ok()).collect()
});

const SPEED: Dial = Dial {
    name: "Playback speed",
    unit: " ×",
    tooltip: "Below 1 is slow motion (S). The bounces are the same at any speed.",
    usual: 0.02..=2.0,
    allowed: 0.001..=10.0,
    decimals: 2,
};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal(|ui| {
        scene_picker(ui, controls, ui.available_width() - 36.0);
        command_button(ui, controls, icon::QUESTION, Command::ToggleHelp, [30.0, 22.0]);
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        let size = [(ui.available_width() - 3.0 * ui.spacing().item_spacing.x) / 4.0, 30.0];
        let pause =
            if controls.playback.paused { (icon::PLAY, "Play") } else { (icon::PAUSE, "Pause") };
        for ((icon, name), command) in [
            (pause, Command::TogglePause),
            ((icon::SKIP_FORWARD, "Step"), Command::Step),
            ((icon::ARROW_COUNTER_CLOCKWISE, "Reset"), Command::Reset),
            ((icon::BROOM, "Clear"), Command::Clear),
        ] {
            command_button(ui, controls, &format!("{icon} {name}"), command, size);
        }
    });
    SPEED.show(ui, &mut controls.playback.speed);
}

fn command_button(
    ui: &mut Ui,
    controls: &mut Controls,
    text: &str,
    command: Command,
    size: [f32; 2],
) {
    let is_lit = command == Command::TogglePause && controls.playback.paused;
    let button = ui.add_sized(size, egui::Button::new(text).selected(is_lit));
    if button.on_hover_text(command.tooltip()).clicked() {
        controls.commands.write(command);
    }
}

fn scene_picker(ui: &mut Ui, controls: &mut Controls, width: f32) {
    let current = controls.shown.name.clone();
    let picker = egui::ComboBox::from_id_salt("scene")
        .selected_text(if current.is_empty() { "Untitled scene" } else { &current })
        .width(width)
        .height(560.0)
        .truncate();
    let picker = ui.allocate_ui(egui::vec2(width, 22.0), |ui| {
        picker.show_ui(ui, |ui| {
            for scene in SCENES.iter() {
                let item = ui.selectable_label(scene.name() == current, scene.name());
                if item.on_hover_text(&scene.presentation.description).clicked() {
                    controls.session.edit(Edit::Load(Box::new(scene.clone())));
                }
            }
        })
    });
    trace::layout(ui.ctx(), "scene picker", picker.response.rect);
    picker.inner.response.on_hover_text("Choose a scene");
}
