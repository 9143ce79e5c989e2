//! A lesson's question: the pupil's prediction, and then how it compares.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls,
    theme::color32,
    touch,
    widgets::{equal_button_size, note, parse_number, wide_button},
};
use crate::app::{
    files::Document,
    lab::{
        chart::momentum_unit,
        quiz::{Quiz, Stage},
    },
    language::{Phrase, phrase, significant, tr},
    view::palette::colors,
};
use crate::scene::prediction::{Measure, Prediction};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let (all, quiz) = (controls.options.shown.predictions(), &mut *controls.options.quiz);
    let Some(prediction) = all.get(quiz.index) else { return };
    let document = &*controls.library.document;
    if !matches!(quiz.stage, Stage::Compared(_)) {
        note(ui, tr!("quiz-count", number = quiz.index + 1, count = all.len()));
        ui.colored_label(color32(colors().warning), document.paragraph(&prediction.question));
    }
    match quiz.stage {
        Stage::Asking | Stage::Free => {
            let id = egui::Id::new(("guess", &prediction.question));
            let guess =
                ui.scope_builder(egui::UiBuilder::new().id(id), |ui| ask(ui, prediction, document));
            guess.inner.into_iter().for_each(|guess| quiz.run(guess));
        }
        Stage::Running => {
            ui.label(tr!("quiz-guess", guess = guess(quiz, prediction, document)));
            let share = controls.world.clock.seconds(&controls.world.settings) / prediction.seconds;
            ui.add(egui::ProgressBar::new(share as f32).desired_height(6.0));
        }
        Stage::Compared(measured) => {
            compare(ui, prediction, quiz, measured, document);
            let is_last = quiz.index + 1 == all.len();
            ui.horizontal(|ui| {
                let size = equal_button_size(ui, 2, ui.spacing().interact_size.y.max(26.0));
                if button(ui, phrase!("quiz-again"), size, false) {
                    quiz.ask(quiz.index);
                }
                if is_last && button(ui, phrase!("quiz-explore"), size, true) {
                    (quiz.stage, controls.time.playback.paused) = (Stage::Free, false);
                } else if !is_last && button(ui, phrase!("quiz-next"), size, true) {
                    quiz.ask(quiz.index + 1);
                }
            });
        }
    }
}

/// Offers to restart the questions, once the pupil has answered them all.
pub(super) fn offer_again(ui: &mut Ui, controls: &mut Controls) {
    let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
    if !controls.options.shown.predictions().is_empty()
        && button(ui, phrase!("quiz-restart"), size, false)
    {
        controls.options.quiz.ask(0);
    }
}

fn button(ui: &mut Ui, name: Phrase, size: egui::Vec2, is_main: bool) -> bool {
    let fill = color32(if is_main { colors().selected } else { colors().control_lit });
    ui.add(wide_button(name.text(), size).fill(fill)).clicked()
}

/// Gives the typed number or the number of the choice, once the pupil has submitted it.
fn ask(ui: &mut Ui, prediction: &Prediction, document: &Document) -> Option<f64> {
    let height = ui.spacing().interact_size.y.max(24.0);
    if !prediction.choices.is_empty() {
        let mut chosen = None;
        for (number, choice) in (1u8..).zip(&prediction.choices) {
            let button = egui::Button::new(document.translated(choice)).wrap();
            let size = egui::vec2(ui.available_width(), height);
            let button = button.fill(color32(colors().control_lit)).min_size(size);
            let button = ui.add(button);
            chosen = chosen.or(button.clicked().then_some(number.into()));
        }
        return chosen;
    }
    let (memory, unit) = (ui.id().with("draft"), unit(prediction.measure));
    let mut draft: String = ui.data(|data| data.get_temp(memory)).unwrap_or_default();
    let is_asked = ui.horizontal(|ui| {
        let field = egui::TextEdit::singleline(&mut draft).hint_text("?").char_limit(24);
        let field = ui.add_sized([80.0, height], field.vertical_align(egui::Align::Center));
        let typed = touch::typed_after_tap(&field, phrase!("quiz-field"), || draft.clone());
        draft = typed.unwrap_or(std::mem::take(&mut draft));
        ui.label(&unit);
        let is_entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let is_clicked =
            button(ui, phrase!("quiz-run"), egui::vec2(ui.available_width(), height), true);
        if is_entered || is_clicked {
            field.request_focus();
        }
        (is_entered || is_clicked, field.id)
    });
    let guess = parse_number(draft.trim().strip_suffix(&unit).unwrap_or(&draft));
    if guess.is_none() && !matches!(draft.trim(), "" | "-" | "−" | "." | ",") {
        note(ui, tr!("notice-not-a-number"));
    }
    let guess = guess.filter(|_| is_asked.inner.0);
    if guess.is_some() {
        draft.clear();
        ui.memory_mut(|memory| memory.surrender_focus(is_asked.inner.1));
    }
    ui.data_mut(|data| data.insert_temp(memory, draft));
    guess
}

fn compare(
    ui: &mut Ui,
    prediction: &Prediction,
    quiz: &Quiz,
    measured: Option<f64>,
    document: &Document,
) {
    let is_right = match prediction.answer {
        Some(answer) => Some(answer as f64 == quiz.guess),
        None => measured.map(|measured| prediction.accepts(quiz.guess, measured)),
    };
    let (mark, color) = match is_right {
        Some(true) => (icon::CHECK, colors().cone),
        Some(false) => (icon::X, colors().reversal),
        None => (icon::QUESTION, colors().text),
    };
    let said = tr!("quiz-guess", guess = guess(quiz, prediction, document));
    ui.colored_label(color32(color), format!("{mark} {said}"));
    if let Some(answer) = prediction.answer.filter(|_| is_right == Some(false)) {
        ui.label(tr!("quiz-answer", answer = choice(prediction, answer, document)));
    }
    if let Some(value) = measured {
        let text = tr!("quiz-measured", value = amount(value, prediction));
        ui.colored_label(color32(colors().warning), text);
    } else if prediction.measure.is_some() {
        note(ui, tr!("quiz-nothing"));
    }
    if !prediction.explanation.is_empty() {
        ui.label(document.paragraph(&prediction.explanation));
    }
}

fn guess(quiz: &Quiz, prediction: &Prediction, document: &Document) -> String {
    match prediction.answer {
        Some(_) => choice(prediction, quiz.guess as usize, document),
        None => amount(quiz.guess, prediction),
    }
}

fn choice(prediction: &Prediction, number: usize, document: &Document) -> String {
    let choice = prediction.choices.get(number.wrapping_sub(1));
    choice.map(|it| document.translated(it)).unwrap_or_default()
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
