//! Asks for a file on a desktop, with a dialog inside the window.

use bevy::prelude::*;
use bevy_egui::egui;
use egui_file_dialog::{DialogState, FileDialog, FileDialogLabels};
use egui_phosphor::regular as icon;

use crate::{
    files::{Answer, Document, FileRequest, Question, preferences::Preferences},
    language::tr,
};

#[derive(Default)]
pub(in crate::panel) struct FileChooser(Option<FileDialog>);

impl FileChooser {
    /// Gives the user's choice, once there is one.
    pub fn ask(
        &mut self,
        context: &egui::Context,
        question: &Question,
        document: &Document,
        preferences: &Preferences,
    ) -> Option<FileRequest> {
        let dialog = self.0.get_or_insert_with(|| file_browser(document, preferences, question));
        let is_escaped = context.input(|input| input.key_pressed(egui::Key::Escape));
        match dialog.update(context).state() {
            DialogState::Open if !is_escaped => None,
            DialogState::Picked(path) => Some(question.answered_with(path.clone())),
            _ => Some(FileRequest::Answer(Answer::Cancel)),
        }
    }
}

fn file_browser(document: &Document, preferences: &Preferences, question: &Question) -> FileDialog {
    let extension = question.extension();
    let kind = if extension == "toml" { tr!("scene-files") } else { extension.to_uppercase() };
    let mut dialog = browser(document, preferences)
        .add_file_filter_extensions(&kind, vec![extension])
        .default_file_filter(&kind)
        .add_save_extension(&kind, extension)
        .default_save_extension(&kind)
        .default_file_name(&question.name_to_offer(document));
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
