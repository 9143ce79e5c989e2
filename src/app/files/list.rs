//! Plain text that is pasted or opened for a game which takes a list, such as a race's names.

use std::path::Path;

use bevy::prelude::*;

use super::host;
use crate::app::{
    language::{scene_error, tr},
    mode::Mode,
};
use crate::scene::{Rules, Scene, game::GameRules, limits, source};

pub(crate) const LIST_EXTENSIONS: [&str; 3] = ["txt", "csv", "tsv"];

#[derive(Message)]
pub(crate) struct ListOffered(pub String);

pub(super) fn is_wanted(world: &World) -> bool {
    let game = world.resource::<Rules>().game.as_ref();
    Mode::current(world) == Mode::Play && game.is_some_and(GameRules::takes_list)
}

/// A name may have an equals sign. A scene with a mistake must not replace the list.
pub(super) fn is_scene(text: &str) -> bool {
    let is_header = |line: &str| line.starts_with('[') && line.ends_with(']');
    text.contains('=')
        && (text.lines().map(str::trim).any(is_header) || Scene::parse(text, "").is_ok())
}

/// The text of the file, unless it is a scene.
pub(super) fn read(path: &Path) -> Result<Option<String>, String> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Ok(None);
    }
    let (file, refuse) = (host::shown_name(path), |cause| tr!("error-no-list", cause = cause));
    let bytes = host::read_prefix(path, limits::FILE_BYTES as usize + 1)
        .map_err(|error| refuse(format!("{file}: {error}")))?;
    let text = source::decode(&bytes, &file).map_err(|error| refuse(scene_error(&error)))?;
    Ok((!is_scene(&text)).then_some(text))
}
