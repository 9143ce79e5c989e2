//! The questions that opening and saving ask.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};
use egui_file_dialog::{DialogState, FileDialog, FileDialogLabels};
use egui_phosphor::regular as icon;

use super::title;
use crate::{
    files::{Answer, Document, FileRequest, Question, preferences::Preferences},
    language::{Phrase, phrase, tr},
    scene::{Presentation, limits},
    session::trace,
};

pub(super) fn show(
    mut contexts: EguiContexts,
    (shown, preferences): (Res<Presentation>, Res<Preferences>),
    mut document: ResMut<Document>,
    mut browser: Local<Option<FileDialog>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let name = title::shown(&document, &shown.title).name;
    let cancel = (Answer::Cancel, phrase!("cancel"));
    let (text, answers) = match &document.question {
        Some(
            question @ (Question::WhichFile | Question::WhereToSave | Question::WhereToExport(_)),
        ) => {
            let dialog =
                browser.get_or_insert_with(|| file_browser(&document, &preferences, question));
            let is_escaped = context.input(|input| input.key_pressed(egui::Key::Escape));
            let request = match (dialog.update(context).state(), question) {
                (DialogState::Open, _) if !is_escaped => return Ok(()),
                (DialogState::Picked(path), Question::WhichFile) => FileRequest::Open(path.clone()),
                (DialogState::Picked(path), Question::WhereToSave) => {
                    FileRequest::SaveAs(path.clone())
                }
                (DialogState::Picked(path), _) => FileRequest::Export(path.clone()),
                _ => FileRequest::Answer(Answer::Cancel),
            };
            if context.current_pass_index() == 0 {
                document.request(request);
            }
            return Ok(());
        }
        Some(Question::SaveFirst) => (
            tr!("question-save-first", name = name),
            vec![
                (Answer::Yes, phrase!("command-save")),
                (Answer::No, phrase!("answer-discard")),
                cancel,
            ],
        ),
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
            tr!("question-recover"),
            vec![
                (Answer::Yes, phrase!("answer-recover")),
                (Answer::No, phrase!("answer-discard")),
                (Answer::Cancel, phrase!("answer-later")),
            ],
        ),
        None => {
            *browser = None;
            return Ok(());
        }
    };
    *browser = None;
    if let Some(answer) = ask(context, &text, &answers) {
        document.request(FileRequest::Answer(answer));
    }
    Ok(())
}

/// Enter gives the first answer, which loses nothing, and Escape cancels.
fn ask(context: &egui::Context, text: &str, answers: &[(Answer, Phrase)]) -> Option<Answer> {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(18);
    let modal = egui::Modal::new("question".into()).frame(frame).show(context, |ui| {
        ui.set_max_width(420f32.min(context.viewport_rect().width() - 50.0).max(50.0));
        ui.label(egui::RichText::new(text).size(15.0));
        ui.add_space(12.0);
        ui.spacing_mut().button_padding = egui::vec2(12.0, 6.0);
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            for &(answer, label) in answers {
                let button = ui.button(label.text());
                trace::layout(context, label.0, button.rect);
                if context.memory(|memory| memory.focused().is_none()) {
                    button.request_focus();
                }
                chosen = chosen.or(button.clicked().then_some(answer));
            }
        });
        chosen
    });
    modal
        .inner
        .or(context.input(|input| input.key_pressed(egui::Key::Escape)).then_some(Answer::Cancel))
}

fn file_browser(document: &Document, preferences: &Preferences, question: &Question) -> FileDialog {
    let (kind, extension) = match question {
        Question::WhereToExport(_) => ("CSV".to_owned(), "csv"),
        _ => (tr!("scene-files"), "toml"),
    };
    let stem = document.path().and_then(|path| path.file_stem());
    let name = stem.map_or_else(|| tr!("default-file-name"), |stem| stem.display().to_string());
    let mut dialog = browser(document, preferences)
        .add_file_filter_extensions(&kind, vec![extension])
        .default_file_filter(&kind)
        .add_save_extension(&kind, extension)
        .default_save_extension(&kind)
        .default_file_name(&format!("{name}.{extension}"));
    if *question == Question::WhichFile {
        dialog.pick_file();
    } else {
        dialog.save_file();
    }
    dialog
}

/// Starts in the folder of the open file, or of the latest one.
fn browser(document: &Document, preferences: &Preferences) -> FileDialog {
    let near = document.path().or(preferences.recent.first().map(AsRef::as_ref));
    let mut dialog = FileDialog::new();
    if let Some(folder) = near.and_then(|path| path.parent()).filter(|folder| folder.is_dir()) {
        dialog = dialog.initial_directory(folder.to_owned());
    }
    dialog
        .labels(labels())
        .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0])
        .default_size([720.0, 400.0])
        .show_menu_button(false)
        .show_pinned_folders(false)
        .show_devices(false)
        .default_file_icon(icon::FILE)
        .default_folder_icon(icon::FOLDER)
        .parent_directory_icon(icon::ARROW_UP)
        .back_icon(icon::ARROW_LEFT)
        .forward_icon(icon::ARROW_RIGHT)
        .new_folder_icon(icon::FOLDER_PLUS)
        .search_icon(icon::MAGNIFYING_GLASS)
        .path_edit_icon(icon::PENCIL_SIMPLE)
}

fn labels() -> FileDialogLabels {
    FileDialogLabels {
        title_select_file: tr!("browser-open"),
        title_save_file: tr!("command-save"),
        cancel: tr!("cancel"),
        overwrite: tr!("browser-overwrite"),
        heading_places: tr!("browser-places"),
        heading_removable_devices: tr!("browser-removable"),
        home_dir: tr!("browser-home"),
        desktop_dir: tr!("browser-desktop"),
        documents_dir: tr!("browser-documents"),
        downloads_dir: tr!("browser-downloads"),
        audio_dir: tr!("browser-music"),
        pictures_dir: tr!("browser-pictures"),
        videos_dir: tr!("browser-videos"),
        selected_file: tr!("browser-file"),
        file_name: tr!("browser-file"),
        file_filter_all_files: tr!("browser-all-files"),
        save_extension_any: tr!("browser-all-files"),
        open_button: tr!("browser-open"),
        save_button: tr!("command-save"),
        cancel_button: tr!("cancel"),
        overwrite_file_modal_text: tr!("browser-exists"),
        err_empty_folder_name: tr!("browser-no-name"),
        err_empty_file_name: tr!("browser-no-name"),
        err_directory_exists: tr!("browser-name-taken"),
        err_file_exists: tr!("browser-name-taken"),
        ..default()
    }
}
