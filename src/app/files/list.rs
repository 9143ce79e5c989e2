//! Plain text that is pasted or opened for a game which takes a list, such as a race's names.

use std::path::Path;

use bevy::prelude::*;

use super::{has_extension, host};
use crate::app::{
    language::{scene_error, tr},
    mode::Mode,
};
use crate::scene::{
    Rules, Scene, SceneError,
    cause::{Cause, cause},
    error::Origin,
    game::GameRules,
    limits, source,
};

pub(crate) const LIST_EXTENSIONS: [&str; 3] = ["txt", "csv", "tsv"];

#[derive(Message)]
pub(crate) struct ListOffered {
    pub text: String,
    /// Whether the user has typed it in a page's own field. It must then be kept, with any mistakes.
    pub is_typed: bool,
}

pub(super) fn is_wanted(world: &World) -> bool {
    let game = world.resource::<Rules>().game.as_ref();
    Mode::current(world) == Mode::Play && game.is_some_and(GameRules::takes_list)
}

/// A name may have an equals sign. A scene with a mistake must not replace the list.
pub(super) fn is_scene(text: &str) -> bool {
    let is_header = |line: &str| line.starts_with('[') && line.ends_with(']');
    let is_key = |key: &str| key.starts_with(|it: char| it.is_ascii_lowercase()) && key.is_ascii();
    let mut lines = text.lines().map(str::trim);
    lines
        .clone()
        .any(|line| line.split_once('=').is_some_and(|(key, _)| is_key(&key.to_lowercase())))
        && (lines.any(is_header) || Scene::parse(text, "").is_ok())
}

/// The text of the file, unless it is a scene.
pub(super) fn read(path: &Path) -> Result<Option<String>, String> {
    if has_extension(path, "toml") {
        return Ok(None);
    }
    let text =
        read_text(path).map_err(|error| tr!("error-no-list", cause = scene_error(&error)))?;
    Ok((!is_scene(&text)).then_some(text))
}

pub(crate) fn read_text(path: &Path) -> Result<String, SceneError> {
    let file = host::shown_name(path);
    let bytes = host::read_prefix(path, limits::FILE_BYTES as usize + 1).map_err(|error| {
        Origin::whole(&file)
            .error("", cause!("unreadable", "cannot be read").then(Cause::from(error)))
    })?;
    source::decode(&bytes, &file)
}
