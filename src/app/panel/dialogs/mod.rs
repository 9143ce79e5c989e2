//! The questions that opening and saving ask.

#[cfg(not(target_family = "wasm"))]
mod file_browser;
#[cfg(target_family = "wasm")]
mod page_chooser;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::{title, widgets::add_traced};
use crate::app::{
    files::{Answer, Document, FileRequest, Files, Question, host, preferences::Preferences},
    language::{Phrase, phrase, tr},
};
use crate::scene::{Presentation, limits};
#[cfg(not(target_family = "wasm"))]
use file_browser::FileChooser;
#[cfg(target_family = "wasm")]
use page_chooser::FileChooser;

pub(super) fn show(
    mut contexts: EguiContexts,
    shown: Res<Presentation>,
    preferences: Res<Preferences>,
    document: Res<Document>,
    mut files: ResMut<Files>,
    mut chooser: Local<FileChooser>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let name = title::shown(&document, &shown.title).name;
    let cancel = (Answer::Cancel, phrase!("cancel"));
    let discard = (Answer::No, phrase!("answer-discard"));
    let save_first = vec![(Answer::Yes, phrase!("command-save")), discard, cancel];
    let (text, answers) = match files.question() {
        Some(
            question @ (Question::WhichFile | Question::WhereToSave | Question::WhereToExport(_)),
        ) => {
            let choice = chooser.ask(context, question, &document, &preferences);
            if let Some(request) = choice.filter(|_| context.current_pass_index() == 0) {
                files.request(request);
                *chooser = default();
            }
            return Ok(());
        }
        Some(Question::SaveFirst) => (tr!("question-save-first", name = name), save_first),
        Some(Question::SaveBeforeLink) => {
            (tr!("question-save-before-link", name = name), save_first)
        }
        Some(Question::ReloadAnyway) => (
            tr!("question-reload"),
            vec![
                (Answer::Cancel, phrase!("answer-keep-mine")),
                (Answer::Yes, phrase!("answer-reload")),
            ],
        ),
        Some(Question::SaveTheStart(_)) => (
            tr!("question-save-start", limit = limits::FILE_BYTES >> 20),
            vec![(Answer::Yes, phrase!("answer-save-start")), cancel],
        ),
        Some(Question::Recover) => (
            // A page cannot tell a reload from a crash.
            if host::IS_BROWSER { tr!("question-recover-page") } else { tr!("question-recover") },
            vec![
                (Answer::Yes, phrase!("answer-recover")),
                discard,
                (Answer::Cancel, phrase!("answer-later")),
            ],
        ),
        None => {
            *chooser = default();
            return Ok(());
        }
    };
    *chooser = default();
    if let Some(answer) = modal(context, &text, |ui| answer_buttons(ui, &answers)) {
        files.request(FileRequest::Answer(answer));
    }
    Ok(())
}

/// Shows `text` over what `ask` adds. Escape cancels.
fn modal(
    context: &egui::Context,
    text: &str,
    ask: impl FnOnce(&mut egui::Ui) -> Option<Answer>,
) -> Option<Answer> {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(18);
    let modal = egui::Modal::new("question".into()).frame(frame).show(context, |ui| {
        ui.set_max_width(420f32.min(context.viewport_rect().width() - 50.0).max(50.0));
        ui.label(egui::RichText::new(text).size(15.0));
        ui.add_space(12.0);
        ask(ui)
    });
    let is_escaped = context.input(|input| input.key_pressed(egui::Key::Escape));
    modal.inner.or(is_escaped.then_some(Answer::Cancel))
}

/// Enter gives the first answer, which loses nothing.
fn answer_buttons(ui: &mut egui::Ui, answers: &[(Answer, Phrase)]) -> Option<Answer> {
    ui.spacing_mut().button_padding = egui::vec2(12.0, 6.0);
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for &(answer, label) in answers {
            let button = add_traced(ui, label.0, egui::Button::new(label.text()));
            if ui.memory(|memory| memory.focused().is_none()) {
                button.request_focus();
            }
            chosen = chosen.or(button.clicked().then_some(answer));
        }
    });
    chosen
}
