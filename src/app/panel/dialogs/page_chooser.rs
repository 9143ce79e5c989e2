//! Asks for a file in a web page. The browser supplies every dialog except the one for a name.

use bevy_egui::egui;

use super::{answer_buttons, modal};
use crate::app::{
    files::{
        Answer, Document, FileRequest, Question,
        host::{self, page},
        preferences::Preferences,
    },
    language::{phrase, tr},
    panel::touch,
    session::trace,
};

/// Holds the file name that is being typed.
#[derive(Default)]
pub(in crate::app::panel) struct FileChooser(Option<String>);

impl FileChooser {
    /// Returns the user's choice. An uploaded file arrives later, as a request of its own.
    pub fn ask(
        &mut self,
        context: &egui::Context,
        question: &Question,
        document: &Document,
        _: &Preferences,
    ) -> Option<FileRequest> {
        match question {
            Question::WhichFile => {
                if context.current_pass_index() == 0 {
                    page::choose_file();
                }
                Some(FileRequest::Answer(Answer::Cancel))
            }
            Question::WhereToSave => self.ask_for_name(context, document.stem()),
            _ => Some(question.answered_with(document.name_to_offer(question).into())),
        }
    }

    fn ask_for_name(&mut self, context: &egui::Context, offered: String) -> Option<FileRequest> {
        let is_new = self.0.is_none();
        let name = self.0.get_or_insert(offered);
        let answer = modal(context, &tr!("question-file-name"), |ui| {
            let mut edit = egui::TextEdit::singleline(name).char_limit(120).show(ui);
            let field = &edit.response;
            trace::layout(context, "file-name", field.rect);
            if is_new {
                let [first, last] = [0, name.chars().count()].map(egui::text::CCursor::new);
                edit.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(first, last)));
                edit.state.store(context, field.id);
                field.request_focus();
            }
            if let Some(typed) = touch::typed_after_tap(field, phrase!("name"), || name.clone()) {
                *name = typed;
            }
            let is_entered = field.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Enter));
            ui.add_space(12.0);
            let answers =
                [(Answer::Yes, phrase!("command-save")), (Answer::Cancel, phrase!("cancel"))];
            answer_buttons(ui, &answers).or(is_entered.then_some(Answer::Yes))
        })?;
        let stem = name.trim().trim_end_matches(".toml").replace(['/', '\\'], "-");
        match answer {
            Answer::Yes if stem.is_empty() => {
                self.0 = None;
                None
            }
            Answer::Yes => Some(FileRequest::SaveAs(host::new_scene_path(&format!("{stem}.toml")))),
            _ => Some(FileRequest::Answer(Answer::Cancel)),
        }
    }
}
