//! A lesson: its text, its question or its task, and the way to the next one.

pub(super) mod page;
mod prediction;
mod results;
pub(super) mod sheet;
mod vectors;

use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{Controls, Library, math, scenes, theme::color32, title, touch, widgets::wide_button};
use crate::app::{
    lab::{mistakes, quiz::Stage},
    language::{Phrase, tr},
    session::trace,
    view::palette::colors,
};

/// What the page or the sheet is on.
#[derive(Default)]
pub(super) struct Reading {
    /// It counts the scenes that were opened, so that each scrolls on its own.
    pub visit: u64,
    /// The pupil's name is not stored, as a school's computer is shared.
    pupil: String,
}

impl Reading {
    /// Each question and each result starts at its top.
    fn place(&self, controls: &Controls) -> egui::Id {
        let quiz = &controls.options.quiz;
        egui::Id::new((self.visit, quiz.index, std::mem::discriminant(&quiz.stage)))
    }

    /// Shows the results, if the questions are over. Returns whether they are.
    fn results(&mut self, ui: &mut Ui, controls: &mut Controls) -> bool {
        let is_over = has_results(controls);
        if is_over {
            results::show(ui, controls, &mut self.pupil);
        }
        is_over
    }
}

fn has_results(controls: &Controls) -> bool {
    controls.options.quiz.stage == Stage::Free && !controls.options.quiz.answers.is_empty()
}

fn number(library: &Library) -> String {
    match scenes::rank(library) {
        Some((place, count)) => tr!("lesson-count", number = place + 1, count = count),
        None => tr!("sheet-lesson"),
    }
}

/// Gives the rest of `ui` letters of this size, in points.
fn set_size(ui: &mut Ui, size: f32) {
    ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(size));
    ui.spacing_mut().item_spacing.y = (0.4 * size).round();
}

fn heading(ui: &mut Ui, text: String) {
    let size = 1.35 * egui::TextStyle::Body.resolve(ui.style()).size;
    ui.label(RichText::new(text).size(size.round()).color(color32(colors().accent)));
}

fn text(ui: &mut Ui, controls: &mut Controls) {
    let (shown, document) = (&*controls.options.shown, &*controls.library.document);
    let Some(lesson) = &shown.lesson else { return };
    heading(ui, title::shown(document, &shown.title).name);
    math::label(ui, &document.paragraph(&lesson.text), colors().text);
    let listings = lesson.mistake.into_iter().flat_map(mistakes::listings);
    let marks = [(icon::X, colors().reversal), (icon::CHECK, colors().cone)];
    for (listing, (mark, color)) in listings.zip(marks) {
        ui.horizontal_top(|ui| {
            ui.colored_label(color32(color), mark);
            let font = egui::FontId::monospace((ui.available_width() / 27.0).clamp(10.0, 14.0));
            ui.add(
                egui::Label::new(RichText::new(listing).font(font).color(color32(color))).wrap(),
            );
        });
    }
    if controls.options.quiz.stage != Stage::Free {
        vectors::table(ui, &controls.options);
    }
}

/// Shows the current question, or else what to try.
fn task(ui: &mut Ui, controls: &mut Controls) {
    let Some(lesson) = &controls.options.shown.lesson else { return };
    if controls.options.quiz.stage != Stage::Free {
        return prediction::show(ui, controls);
    }
    let is_touch = touch::is_in_use(ui.ctx()) && !lesson.touch_task.is_empty();
    let task = if is_touch { &lesson.touch_task } else { &lesson.task };
    if !task.is_empty() {
        let task = tr!("lesson-try", task = controls.library.document.paragraph(task));
        math::label(ui, &task, colors().warning);
    }
    vectors::operations(ui, &mut controls.options);
    vectors::table(ui, &controls.options);
}

fn has_task(controls: &Controls) -> bool {
    let lesson = controls.options.shown.lesson.as_ref();
    controls.options.quiz.stage != Stage::Free
        || lesson.is_some_and(|it| !it.task.is_empty() || it.vectors.is_some())
}

fn button(ui: &mut Ui, name: Phrase, width: f32, is_main: bool) -> egui::Response {
    let fill = color32(if is_main { colors().selected } else { colors().control_lit });
    let size = egui::vec2(width, ui.spacing().interact_size.y.max(28.0));
    let button = ui.add(wide_button(name.text(), size).fill(fill));
    trace::layout(ui.ctx(), name.0, button.rect);
    button
}
