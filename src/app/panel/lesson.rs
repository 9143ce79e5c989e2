//! A lesson's text, its task, and the way to the next one.

use bevy::math::DVec2;
use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, Library, Options, accordion, prediction, scenes,
    theme::color32,
    touch,
    widgets::{NumberInput, Unit, choice, note},
};
use crate::app::{
    lab::{mistakes, quiz::Stage, vectors::Operation},
    language::{pair, phrase, rounded, tr},
    view::palette::colors,
};
use crate::physics::Velocity;

/// The text leaves this many points to the sections under it.
const ROOM_BELOW: f32 = 70.0;
/// A question takes at most this fraction of the window's height.
const CARD_SHARE: f32 = 0.36;
const FACTOR: NumberInput =
    NumberInput::new(phrase!("vector-factor"), Unit::None, -2.0..=2.0, -10.0..=10.0, 1);

/// The task stays in sight. The text folds away while anything else is open.
pub(super) fn show_pinned(ui: &mut Ui, controls: &mut Controls) {
    if controls.options.shown.lesson.is_none() {
        return;
    }
    let is_open = accordion::are_all_closed(ui.ctx());
    ui.horizontal(|ui| {
        let caret = if is_open { icon::CARET_DOWN } else { icon::CARET_RIGHT };
        let header = egui::Button::new(format!("{caret} {}", heading(&controls.library)));
        if ui.add(header.frame_when_inactive(false)).clicked() {
            accordion::close_all(ui.ctx());
        }
        scenes::neighbours(ui, &controls.library, &mut controls.actions);
    });
    let memory = ui.id().with("task height");
    if is_open {
        let task_height = ui.data(|data| data.get_temp(memory)).unwrap_or(0.0);
        let room = (ui.available_height() - task_height - ROOM_BELOW).max(0.0);
        let scroll = egui::ScrollArea::vertical().id_salt(&controls.options.shown.title.name);
        scroll.max_height(room).min_scrolled_height(room).show(ui, |ui| text(ui, controls));
    }
    let id = egui::UiBuilder::new().id(egui::Id::new("task"));
    let height = ui.scope_builder(id, |ui| task(ui, controls)).response.rect.height();
    ui.data_mut(|data| data.insert_temp(memory, height));
    ui.separator();
}

pub(super) fn show_whole(ui: &mut Ui, controls: &mut Controls) {
    if controls.options.shown.lesson.is_some() {
        steps(ui, controls);
        text(ui, controls);
        task(ui, controls);
        ui.separator();
    }
}

pub(super) fn steps(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal(|ui| {
        note(ui, heading(&controls.library));
        scenes::neighbours(ui, &controls.library, &mut controls.actions);
    });
}

fn heading(library: &Library) -> String {
    match scenes::rank(library) {
        Some((place, count)) => tr!("lesson-count", number = place + 1, count = count),
        None => tr!("sheet-lesson"),
    }
}

pub(super) fn text(ui: &mut Ui, controls: &Controls) {
    let Some(lesson) = &controls.options.shown.lesson else { return };
    ui.label(controls.library.document.paragraph(&lesson.text));
    let listings = lesson.mistake.into_iter().flat_map(mistakes::listings);
    let marks = [(icon::X, colors().reversal), (icon::CHECK, colors().cone)];
    for (listing, (mark, color)) in listings.zip(marks) {
        ui.horizontal_top(|ui| {
            ui.colored_label(color32(color), mark);
            ui.label(
                RichText::new(listing).font(egui::FontId::monospace(11.5)).color(color32(color)),
            );
        });
    }
}

/// Shows the current question, or else what to try.
pub(super) fn task(ui: &mut Ui, controls: &mut Controls) {
    let Some(lesson) = &controls.options.shown.lesson else { return };
    let is_touch = touch::is_in_use(ui.ctx()) && !lesson.touch_task.is_empty();
    let task = if is_touch { &lesson.touch_task } else { &lesson.task };
    let task = controls.library.document.paragraph(task);
    if task.is_empty() && lesson.predictions.is_empty() {
        return;
    }
    let frame = egui::Frame::NONE.fill(color32(colors().control)).inner_margin(7).corner_radius(6);
    frame.show(ui, |ui| {
        ui.set_min_width(ui.available_width());
        if controls.options.quiz.stage != Stage::Free {
            // A teacher's question may be of any length.
            let most = CARD_SHARE * ui.ctx().viewport_rect().height();
            let scroll = egui::ScrollArea::vertical().max_height(most).min_scrolled_height(most);
            scroll.show(ui, |ui| prediction::show(ui, controls));
            return;
        }
        if !task.is_empty() {
            ui.colored_label(color32(colors().warning), tr!("lesson-try", task = task));
        }
        prediction::offer_again(ui, controls);
    });
}

pub(super) fn vectors(ui: &mut Ui, options: &mut Options) {
    let Some([a, b]) = options.shown.lesson.as_ref().and_then(|lesson| lesson.vectors) else {
        return;
    };
    let vectors = &mut *options.vectors;
    let operations = [
        (Operation::Measure, phrase!("vector-measure")),
        (Operation::Sum, phrase!("vector-sum")),
        (Operation::Difference, phrase!("vector-difference")),
        (Operation::Scale, phrase!("vector-scale")),
        (Operation::Normalise, phrase!("vector-normalise")),
    ];
    choice(ui, None, &mut vectors.operation, &operations);
    if vectors.operation == Operation::Scale {
        ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = 180.0;
            FACTOR.slider(ui, &mut vectors.factor) | FACTOR.field(ui, &mut vectors.factor)
        });
    }
    let mut rows = vec![
        ("A".to_owned(), Some(a), colors().velocity),
        ("B".to_owned(), Some(b), colors().acceleration),
    ];
    rows.extend(vectors.result([a, b]).map(|(name, result)| (name, result, colors().cone)));
    egui::Grid::new("vectors").min_row_height(16.0).spacing([12.0, 2.0]).show(ui, |ui| {
        let titles = [String::new(), pair("x", "y"), tr!("wall-length"), tr!("heading")];
        titles.into_iter().for_each(|title| note(ui, title));
        for (name, vector, color) in rows {
            ui.end_row();
            ui.colored_label(color32(color), name);
            let Some(vector) = vector else {
                ui.label(tr!("heading-none"));
                continue;
            };
            ui.label(pair(&rounded(vector.x, 2), &rounded(vector.y, 2)));
            ui.label(rounded(vector.length(), 2));
            ui.label(if vector == DVec2::ZERO {
                tr!("heading-none")
            } else {
                format!("{}°", rounded(Velocity(vector).heading(), 0))
            });
        }
    });
}
