//! The scene's name and description.

use bevy_egui::egui::Ui;

use super::{Actions, Options, widgets::text_row};
use crate::app::{
    edit::Edit,
    files::Document,
    language::{phrase, tr},
};
use crate::scene::Title;

/// The title to show, which is the file's name if the scene has none of its own.
pub(super) fn shown(document: &Document, title: &Title) -> Title {
    let mut title =
        document.path().map_or_else(|| title.clone(), |path| document.own_title(title, path));
    title.name = document.translated(&title.name);
    title.description = document.translated(&title.description);
    if title.name.is_empty() {
        let stem = document.path().and_then(|path| path.file_stem());
        title.name = stem.map_or_else(|| tr!("untitled"), |stem| stem.display().to_string());
    }
    title
}

pub(super) fn edit(ui: &mut Ui, options: &mut Options, actions: &mut Actions) {
    let mut title = options.shown.title.clone();
    text_row(ui, phrase!("name"), &mut title.name);
    text_row(ui, phrase!("description"), &mut title.description);
    if title != options.shown.title {
        actions.edits.push(Edit::Title(title));
    }
}
