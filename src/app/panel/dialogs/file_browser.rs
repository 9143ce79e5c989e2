//! Asks for a file on a desktop, with a dialog inside the window.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui;
use egui_file_dialog::{DialogState, FileDialog, FileDialogLabels};
use egui_phosphor::regular as icon;

use crate::app::{
    files::{
        Answer, Document, FileRequest, PAGE_EXTENSION, Question, has_extension,
        list::LIST_EXTENSIONS, preferences::Preferences, progress_file::PROGRESS_EXTENSION,
    },
    language::tr,
    melody::MIDI_EXTENSIONS,
};

#[derive(Default)]
pub(in crate::app::panel) struct FileChooser(Option<FileDialog>);

impl FileChooser {
    /// Returns the user's choice, once there is one.
    pub fn ask(
        &mut self,
        context: &egui::Context,
        question: &Question,
        document: &Document,
        preferences: &Preferences,
    ) -> Option<FileRequest> {
        let dialog = self.0.get_or_insert_with(|| {
            // The dialog starts in the folder of the open file, or of the most recent file.
            let near = document.path().or(preferences.recent.first().map(AsRef::as_ref));
            file_browser(question, near.and_then(Path::parent), &document.name_to_offer(question))
        });
        let is_escaped = context.input(|input| input.key_pressed(egui::Key::Escape));
        match dialog.update(context).state() {
            DialogState::Open if !is_escaped => None,
            DialogState::Picked(picked) => {
                let path = with_extension(picked, question.extension());
                if path == *picked || !path.exists() {
                    return Some(question.answered_with(path));
                }
                // The dialog has not asked before replacing this file, so it reopens with the full
                // name.
                *dialog =
                    file_browser(question, path.parent(), &path.file_name()?.to_string_lossy());
                None
            }
            _ => Some(FileRequest::Answer(Answer::Cancel)),
        }
    }
}

/// The dialog lets a new name go without its extension, and Open would then hide the file.
fn with_extension(path: &Path, extension: &str) -> PathBuf {
    if has_extension(path, extension) || path.exists() {
        path.to_owned()
    } else {
        path.with_added_extension(extension)
    }
}

fn file_browser(question: &Question, folder: Option<&Path>, name: &str) -> FileDialog {
    let extension = question.extension();
    let (kind, shown) = match question {
        Question::WhichFile => {
            let own = [extension, PAGE_EXTENSION, PROGRESS_EXTENSION];
            (tr!("openable-files"), [&own[..], &MIDI_EXTENSIONS, &LIST_EXTENSIONS].concat())
        }
        Question::WhereToExport(_) => (extension.to_uppercase(), vec![extension]),
        _ => (tr!("scene-files"), vec![extension]),
    };
    let mut dialog = FileDialog::new();
    if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
        dialog = dialog.initial_directory(folder.to_owned());
    }
    let mut dialog = dialog
        .add_file_filter_extensions(&kind, shown)
        .default_file_filter(&kind)
        .add_save_extension(&kind, extension)
        .default_save_extension(&kind)
        .default_file_name(name)
        .labels(labels())
        .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0])
        .default_size([720.0, 400.0])
        .show_menu_button(false)
        .show_pinned_folders(false)
        .default_file_icon(icon::FILE)
        .default_folder_icon(icon::FOLDER)
        .parent_directory_icon(icon::ARROW_UP)
        .back_icon(icon::ARROW_LEFT)
        .forward_icon(icon::ARROW_RIGHT)
        .new_folder_icon(icon::FOLDER_PLUS)
        .search_icon(icon::MAGNIFYING_GLASS)
        .path_edit_icon(icon::PENCIL_SIMPLE);
    if *question == Question::WhichFile {
        dialog.pick_file();
    } else {
        dialog.save_file();
    }
    dialog
}

fn labels() -> FileDialogLabels {
    FileDialogLabels {
        title_select_file: tr!("browser-open"),
        title_save_file: tr!("command-save"),
        cancel: tr!("cancel"),
        overwrite: tr!("browser-overwrite"),
        heading_places: tr!("browser-places"),
        heading_devices: tr!("browser-drives"),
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
