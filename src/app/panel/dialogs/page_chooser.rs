//! Asks for a file in a web page, where the browser has the dialogs.

use bevy_egui::egui;

use crate::app::files::{
    Answer, Document, FileRequest, Question, host::page, preferences::Preferences,
};

#[derive(Default)]
pub(in crate::app::panel) struct FileChooser;

impl FileChooser {
    /// An upload comes later, as a request of its own.
    pub fn ask(
        &mut self,
        context: &egui::Context,
        question: &Question,
        document: &Document,
        _: &Preferences,
    ) -> Option<FileRequest> {
        if *question != Question::WhichFile {
            return Some(question.answered_with(document.name_to_offer(question).into()));
        }
        if context.current_pass_index() == 0 {
            page::choose_file();
        }
        Some(FileRequest::Answer(Answer::Cancel))
    }
}
