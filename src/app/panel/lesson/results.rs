//! The end of a lesson: the pupil's predictions beside the results, to copy or save for a teacher.

use bevy_egui::egui::{self, Ui};

use super::{
    button, heading,
    prediction::{compare, guess_text, result_text},
};
use crate::app::{
    files::{Export, FileRequest},
    lab::quiz::Answer,
    language::{phrase, tr},
    panel::{Controls, focus, math, names::Named, title, touch, widgets::equal_button_size},
    session::trace,
    view::palette::colors,
};
use crate::scene::prediction::Prediction;

const LONGEST_NAME: usize = 60;
const BUTTON_WIDTH: f32 = 88.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, pupil: &mut String) {
    heading(ui, score(controls));
    ui.horizontal(|ui| {
        let gap = ui.spacing().item_spacing.x;
        let height = equal_button_size(ui, 1, ui.spacing().interact_size.y.max(28.0)).y;
        let size = [ui.available_width() - 2.0 * (BUTTON_WIDTH + gap), height];
        let field = egui::TextEdit::singleline(pupil).hint_text(tr!("results-name"));
        let field = field.char_limit(LONGEST_NAME).vertical_align(egui::Align::Center);
        let field = ui
            .add_sized(size, field.background_color(ui.visuals().faint_bg_color))
            .named(phrase!("results-name"));
        focus::move_on_to(&field, "results");
        trace::layout(ui.ctx(), "results-name", field.rect);
        if let Some(typed) =
            touch::typed_after_tap(&field, phrase!("results-name"), || pupil.clone())
        {
            *pupil = typed.chars().take(LONGEST_NAME).collect();
        }
        if button(ui, phrase!("copy"), BUTTON_WIDTH, true).clicked() {
            let (text, notice) = (report(controls, pupil), Some(tr!("notice-results-copied")));
            controls.options.quiz.is_handed_in = true;
            controls.actions.files.request(FileRequest::CopyText { text, notice });
        }
        if button(ui, phrase!("command-save"), BUTTON_WIDTH, true).clicked() {
            let Export { stem, extension, .. } = controls.library.document.export("txt");
            let (stem, bytes) = (with_name(stem, pupil), report(controls, pupil).into_bytes());
            controls.options.quiz.is_handed_in = true;
            controls.actions.files.request(FileRequest::ChooseAndExport(Export {
                stem,
                extension,
                bytes,
            }));
        }
    });
    let document = &*controls.library.document;
    for (number, prediction, answer) in answers(controls) {
        let question = format!("{number}. {}", document.paragraph(&prediction.question));
        math::label(ui, &question, colors().faint_text);
        compare(ui, prediction, answer, document);
    }
    if button(ui, phrase!("quiz-restart"), ui.available_width(), false).clicked() {
        controls.options.quiz.start();
    }
}

/// Each answered question, with its number.
fn answers<'a>(controls: &'a Controls) -> impl Iterator<Item = (usize, &'a Prediction, Answer)> {
    let (all, quiz) = (controls.options.shown.predictions(), &controls.options.quiz);
    quiz.answers.iter().filter_map(|(&index, &answer)| Some((index + 1, all.get(index)?, answer)))
}

fn score(controls: &Controls) -> String {
    let right = answers(controls).filter(|(_, it, answer)| answer.is_right(it) == Some(true));
    tr!("results-score", right = right.count(), count = controls.options.shown.predictions().len())
}

/// Every line starts with a word or a number of ours, so a spreadsheet takes none for a formula.
fn report(controls: &Controls, pupil: &str) -> String {
    let document = &*controls.library.document;
    let on_one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let plain = |text: String| on_one_line(&math::plain(&text));
    let lesson = on_one_line(&title::shown(document, &controls.options.shown.title).name);
    let mut lines = vec![
        tr!("report-name", name = on_one_line(pupil)),
        tr!("report-lesson", name = lesson),
        score(controls),
    ];
    for (number, prediction, answer) in answers(controls) {
        let guess = plain(guess_text(answer.guess, prediction, document));
        lines.extend([
            format!("\n{number}. {}", plain(document.translated(&prediction.question))),
            match answer.is_right(prediction) {
                Some(true) => tr!("report-right", guess = guess),
                Some(false) => tr!("report-wrong", guess = guess),
                None => tr!("quiz-guess", guess = guess),
            },
            tr!("report-result", result = plain(result_text(answer, prediction, document))),
        ]);
    }
    lines.join("\n") + "\n"
}

/// A teacher gets a file from each pupil, so their names must differ.
fn with_name(stem: String, pupil: &str) -> String {
    let words = pupil.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    words.fold(stem, |stem, word| format!("{stem}-{word}"))
}

#[test]
fn a_name_cannot_lead_a_file_out_of_its_folder() {
    assert_eq!(with_name("a".into(), "../Zoé O'Hara\\.toml"), "a-Zoé-O-Hara-toml");
}
