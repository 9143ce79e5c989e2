//! Sends things out of the window, other than to the scene's own file.

use std::path::Path;

use bevy::prelude::*;

use super::{
    Document, Export, Question, host,
    link::SceneLink,
    requests::{ask, too_large, write},
};
use crate::{
    catalogue::Mode,
    language::tr,
    session::{Session, Tone, scene_to_save, trace},
};

pub(super) fn copy_text(world: &mut World) -> Result<(), String> {
    let text = scene_to_save(world).to_toml().map_err(|_| too_large())?;
    host::copy(world, &text);
    world.resource_mut::<Session>().tell(Tone::News, tr!("notice-copied"));
    Ok(())
}

pub(super) fn copy_link(world: &mut World) -> Result<(), String> {
    let (fragment, notice) = link(world).ok_or_else(|| tr!("error-no-link"))?;
    host::share_link(&fragment);
    world.resource_mut::<Session>().tell(Tone::News, notice);
    Ok(())
}

/// The fragment, and what to say of it.
pub(super) fn link(world: &World) -> Option<(String, String)> {
    let session = world.resource::<Session>();
    // By its name it keeps its translations, and a level earns its stars.
    let is_as_made = session.revision == 0 && Mode::of(world.resource()) != Mode::Sandbox;
    let named =
        world.resource::<Document>().built_in().filter(|_| is_as_made).map(SceneLink::BuiltIn);
    let as_it_is = named.or_else(|| scene_to_save(world).to_toml().ok().map(SceneLink::Text));
    if let Some(fragment) = as_it_is.and_then(|link| link.fragment()) {
        return Some((fragment, tr!("notice-link")));
    }
    let start = Some(session.start.rebuilt_as(world)).filter(|start| start.start().is_ok())?;
    Some((SceneLink::Text(start.to_toml().ok()?).fragment()?, tr!("notice-link-to-start")))
}

pub(super) fn export(world: &mut World, path: &Path, export: &Export) -> Result<(), String> {
    write(path, &export.bytes)?;
    let notice = tr!("notice-saved", file = path.display().to_string());
    world.resource_mut::<Session>().tell(Tone::News, notice);
    trace::contents("export", world);
    Ok(())
}

/// It asks where only if the usual place fails.
pub(super) fn keep_picture(world: &mut World, picture: Export) -> Result<(), String> {
    let path = host::picture_path(&picture.stem, picture.extension);
    let saved = path.map_err(|error| tr!("error-no-picture", cause = error.to_string()));
    match saved.and_then(|path| export(world, &path, &picture)) {
        Err(_) if world.resource::<Document>().question.is_none() => {
            ask(world, Question::WhereToExport(picture))
        }
        outcome => outcome,
    }
}
