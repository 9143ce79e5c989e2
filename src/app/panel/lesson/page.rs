//! A lesson as a page beside the world, with its question or its task always in sight at the foot.

use bevy_egui::egui::{self, Ui};

use super::{Reading, has_results, has_task, number, set_size, task, text};
use crate::app::{
    panel::{
        Controls, focus, scenes,
        theme::color32,
        widgets::{self, note},
    },
    view::palette::colors,
};

/// The task leaves this many points to what lies above it.
const LEAST_FOR_TEXT: f32 = 60.0;
/// Letters grow with the page, so that a line keeps about 60 of them. These are in points.
const FONT_SIZES: [f32; 2] = [14.5, 19.0];
const WIDTH_PER_SIZE: f32 = 28.5;

/// Fills `ui`. With `settings`, those take the place of the text.
pub(in crate::app::panel) fn show(
    ui: &mut Ui,
    controls: &mut Controls,
    reading: &mut Reading,
    settings: Option<&mut dyn FnMut(&mut Ui, &mut Controls)>,
) {
    let size = (ui.available_width() / WIDTH_PER_SIZE).clamp(FONT_SIZES[0], FONT_SIZES[1]);
    let margin = egui::Margin { left: size as i8, right: size as i8, top: 8, bottom: 10 };
    let paper = egui::Frame::NONE.fill(color32(colors().page)).corner_radius(8);
    paper.inner_margin(margin).show(ui, |ui| {
        ui.set_min_size(ui.available_size());
        ui.horizontal(|ui| {
            note(ui, number(&controls.library));
            scenes::neighbours(ui, &controls.library, &mut controls.actions);
        });
        let memory = egui::Id::new("task height");
        let task_height: f32 = ui.data(|data| data.get_temp(memory)).unwrap_or(0.0);
        let room = (ui.available_height() - task_height - 8.0).max(LEAST_FOR_TEXT);
        let place = (reading.visit, has_results(controls), settings.is_some());
        widgets::scroll(ui, place, room, |ui| match settings {
            Some(show) => show(ui, controls),
            None => {
                focus::scroll_by_keys(ui);
                set_size(ui, size.round());
                if reading.results(ui, controls) {
                    ui.separator();
                }
                text(ui, controls);
            }
        });
        ui.add_space(4.0);
        let height = if has_task(controls) { card(ui, controls, reading, size) } else { 0.0 };
        if height != task_height {
            ui.data_mut(|data| data.insert_temp(memory, height));
            ui.ctx().request_discard("the lesson's task has a new height");
        }
    });
}

/// Returns the height that the card needs. A teacher's question may be too long for its room.
fn card(ui: &mut Ui, controls: &mut Controls, reading: &Reading, size: f32) -> f32 {
    const PADDING: f32 = 10.0;
    let frame = egui::Frame::NONE.fill(color32(colors().control)).corner_radius(6);
    let card = frame.inner_margin(PADDING).show(ui, |ui| {
        set_size(ui, (size - 0.5).round());
        let place = reading.place(controls);
        widgets::scroll(ui, place, ui.available_height(), |ui| task(ui, controls))
    });
    card.inner + 2.0 * PADDING
}
