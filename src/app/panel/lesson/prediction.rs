//! A lesson's question: the pupil's prediction, and then how it compares.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::button;
use crate::app::{
    files::Document,
    lab::{
        chart::momentum_unit,
        quiz::{Answer, Stage},
    },
    language::{phrase, significant, tr},
    panel::{
        Controls, accordion, focus, math,
        names::Named,
        number_input::parse_number,
        touch,
        widgets::{equal_button_size, note},
    },
    session::trace,
    view::palette::colors,
};
use crate::scene::prediction::{Measure, Prediction};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let (all, quiz) = (controls.options.shown.predictions(), &mut *controls.options.quiz);
    let Some(prediction) = all.get(quiz.index) else { return };
    let document = &*controls.library.document;
    note(ui, tr!("quiz-count", number = quiz.index + 1, count = all.len()));
    math::label(ui, &document.paragraph(&prediction.question), colors().warning);
    match quiz.stage {
        Stage::Asking | Stage::Free => {
            let id = egui::Id::new(("guess", &prediction.question));
            let guess =
                ui.scope_builder(egui::UiBuilder::new().id(id), |ui| ask(ui, prediction, document));
            guess.inner.into_iter().for_each(|guess| quiz.run(guess));
        }
        Stage::Running => {
            let guess = guess_text(quiz.guess, prediction, document);
            math::label(ui, &tr!("quiz-guess", guess = guess), colors().text);
            let share = controls.world.clock.seconds(&controls.world.settings) / prediction.seconds;
            ui.add(egui::ProgressBar::new(share as f32).desired_height(6.0));
        }
        Stage::Compared(measured) => {
            compare(ui, prediction, Answer { guess: quiz.guess, measured }, document);
            if !prediction.explanation.is_empty() {
                math::label(ui, &document.paragraph(&prediction.explanation), colors().text);
            }
            let is_last = quiz.index + 1 == all.len();
            ui.horizontal(|ui| {
                let width = equal_button_size(ui, 2, 0.0).x;
                if button(ui, phrase!("quiz-again"), width, false).clicked() {
                    quiz.ask(quiz.index);
                }
                let name = if is_last { phrase!("quiz-finish") } else { phrase!("quiz-next") };
                let onward = button(ui, name, width, true);
                focus::move_on_to(&onward, name);
                if is_last && onward.clicked() {
                    (quiz.stage, controls.time.playback.paused) = (Stage::Free, false);
                    accordion::cover_lesson(ui.ctx(), false);
                } else if onward.clicked() {
                    quiz.ask(quiz.index + 1);
                }
            });
        }
    }
}

/// Gives the typed number or the number of the choice, once the pupil has submitted it.
fn ask(ui: &mut Ui, prediction: &Prediction, document: &Document) -> Option<f64> {
    if !prediction.choices.is_empty() {
        let mut chosen = None;
        ui.spacing_mut().item_spacing.y = 4.0;
        for (number, choice) in (1u8..).zip(&prediction.choices) {
            let button = math::button(ui, &document.paragraph(choice));
            trace::layout(ui.ctx(), &format!("choice-{number}"), button.rect);
            if number == 1 {
                focus::move_on_to(&button, &prediction.question);
            }
            chosen = chosen.or(button.clicked().then_some(number.into()));
        }
        return chosen;
    }
    let (memory, unit) = (ui.id().with("draft"), unit(prediction.measure));
    let mut draft: String = ui.data(|data| data.get_temp(memory)).unwrap_or_default();
    let is_asked = ui.horizontal(|ui| {
        let size = [96.0, ui.spacing().interact_size.y.max(28.0)];
        let field = egui::TextEdit::singleline(&mut draft).hint_text("?").char_limit(24);
        let field = ui.add_sized(size, field.vertical_align(egui::Align::Center));
        let field = field.named(phrase!("quiz-field"));
        focus::move_on_to(&field, &prediction.question);
        trace::layout(ui.ctx(), "quiz-field", field.rect);
        let typed = touch::typed_after_tap(&field, phrase!("quiz-field"), || draft.clone());
        draft = typed.unwrap_or(std::mem::take(&mut draft));
        ui.label(&unit);
        let is_entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let is_clicked = button(ui, phrase!("quiz-run"), ui.available_width(), true).clicked();
        if is_entered || is_clicked {
            field.request_focus();
        }
        (is_entered || is_clicked, field.id)
    });
    let digits = draft.trim().strip_suffix(&unit).unwrap_or(&draft);
    let guess = parse_number(digits);
    // A number that is only half typed is no mistake yet.
    if guess.is_none() && parse_number(&format!("{digits}1")).is_none() {
        note(ui, tr!("quiz-not-a-number"));
    }
    let guess = guess.filter(|_| is_asked.inner.0);
    if guess.is_some() {
        draft.clear();
        ui.memory_mut(|memory| memory.surrender_focus(is_asked.inner.1));
    }
    ui.data_mut(|data| data.insert_temp(memory, draft));
    guess
}

/// Shows the prediction beside the result.
pub(super) fn compare(ui: &mut Ui, prediction: &Prediction, answer: Answer, document: &Document) {
    let (mark, color) = match answer.is_right(prediction) {
        Some(true) => (icon::CHECK, colors().cone),
        Some(false) => (icon::X, colors().reversal),
        None => (icon::QUESTION, colors().text),
    };
    let guess = format!("{mark} {}", guess_text(answer.guess, prediction, document));
    let sides = [
        (tr!("quiz-field"), guess, color),
        (tr!("quiz-result"), result_text(answer, prediction, document), colors().text),
    ];
    ui.columns(2, |columns| {
        for (ui, (title, text, color)) in columns.iter_mut().zip(sides) {
            ui.spacing_mut().item_spacing.y = 0.0;
            note(ui, title);
            math::label(ui, &text, color);
        }
    });
}

pub(super) fn guess_text(guess: f64, prediction: &Prediction, document: &Document) -> String {
    match prediction.answer {
        Some(_) => choice(prediction, guess as usize, document),
        None => amount(guess, prediction),
    }
}

/// The right choice, what was measured, or both.
pub(super) fn result_text(answer: Answer, prediction: &Prediction, document: &Document) -> String {
    let right = prediction.answer.map(|number| choice(prediction, number, document));
    match (right, answer.measured.map(|value| amount(value, prediction))) {
        (Some(right), Some(measured)) => format!("{right} ({measured})"),
        (right, measured) => right.or(measured).unwrap_or_else(|| tr!("quiz-nothing")),
    }
}

fn choice(prediction: &Prediction, number: usize, document: &Document) -> String {
    let choice = prediction.choices.get(number.wrapping_sub(1));
    choice.map(|it| document.paragraph(it)).unwrap_or_default()
}

fn amount(value: f64, prediction: &Prediction) -> String {
    let number = significant((value * 1e9).round() / 1e9, 3).replace('-', "−");
    format!("{number} {}", unit(prediction.measure)).trim_end().to_owned()
}

fn unit(measure: Option<Measure>) -> String {
    match measure {
        Some(Measure::X | Measure::Y | Measure::Height) => tr!("unit-length"),
        Some(Measure::Vx | Measure::Vy | Measure::Speed) => tr!("unit-speed"),
        Some(Measure::Px | Measure::Py) => momentum_unit(),
        Some(Measure::Kinetic | Measure::Temperature) => tr!("unit-energy"),
        Some(Measure::Pressure) => tr!("unit-pressure"),
        Some(Measure::Bounces | Measure::Inside | Measure::Entered) | None => String::new(),
    }
}
