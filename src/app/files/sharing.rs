//! Copies scenes, parts and links to the clipboard, and exports files that are not scenes.

use std::path::Path;

use bevy::prelude::*;

use super::{
    Document, Export, host,
    link::{Capacity, SceneLink},
    parts::{Part, PartPasted},
    preferences::Preferences,
    saving::{OutgoingScene, too_large, write},
};
use crate::app::{
    edit::{Edit, Group, Item},
    history::Start,
    language::tr,
    mode::Mode,
    session::Attempt,
    session::{EditQueue, Notices, Session, Tone, scene_to_save, trace},
};
use crate::scene::{
    Scene,
    game::{CascadeRules, GameRules},
};

pub(super) fn copy_scene(world: &mut World) -> Result<(), String> {
    let outgoing = OutgoingScene::new(world, replay(world).unwrap_or_else(|| scene_to_save(world)));
    let text = outgoing.scene.to_toml().map_err(|_| too_large())?;
    host::copy(world, &text, Some(outgoing.notice(tr!("notice-copied"))))
}

pub(super) fn copy_part(world: &mut World, group: Group, cut: Vec<Item>) -> Result<(), String> {
    let text = Part::text(group, world.resource())?;
    host::copy(world, &text, Some(tr!("notice-part-copied")))?;
    world.insert_resource(PendingCut(cut));
    if !host::IS_BROWSER {
        world.run_system_cached(finish_cut).ok();
    }
    Ok(())
}

/// The items of the latest cut. A page tells only later whether they have reached the clipboard.
#[derive(Resource)]
pub(super) struct PendingCut(Vec<Item>);

pub(super) fn finish_cut(mut cut: If<ResMut<PendingCut>>, mut edits: ResMut<EditQueue>) {
    if !cut.0.0.is_empty() {
        edits.push(Edit::Remove(std::mem::take(&mut cut.0.0)));
    }
}

pub(super) fn paste_part(world: &mut World, text: &str) -> Result<(), String> {
    if Mode::current(world) == Mode::Play {
        return Err(tr!("error-part-in-game"));
    }
    world.write_message(PartPasted(Part::parse(text, &tr!("pasted-text"))?));
    Ok(())
}

pub(super) struct Link {
    pub fragment: String,
    /// A notice for each thing that was left out.
    pub omissions: Vec<String>,
}

pub(super) fn copy_link(world: &mut World) -> Result<(), String> {
    let link = link_to_share(world, Capacity::ADDRESS).ok_or_else(|| tr!("error-no-link"))?;
    let site = world.resource::<Preferences>().site_for_links();
    let news = if site.is_some() { tr!("notice-link") } else { tr!("notice-link-code") };
    host::keep_link(&link.fragment);
    let address = format!("{}#{}", site.unwrap_or_default(), link.fragment);
    host::copy(world, &address, Some([vec![news], link.omissions].concat().join("\n")))
}

/// The link that replays the attempt, where a game has one, and otherwise the open scene's.
pub(super) fn link_to_share(world: &World, capacity: Capacity) -> Option<Link> {
    replay(world).map_or_else(|| link(world, capacity), |replay| pack(world, replay, capacity))
}

/// The link to the open scene, unless that is too large.
pub(super) fn link(world: &World, capacity: Capacity) -> Option<Link> {
    let whole =
        |link: SceneLink| Some(Link { fragment: link.fragment(capacity)?, omissions: Vec::new() });
    let session = world.resource::<Session>();
    let game = world.get_resource::<Attempt>().and_then(|it| it.scene.rules.game.as_ref());
    if let Some(&GameRules::Cascade(CascadeRules { seed: Some(seed) })) = game {
        return whole(SceneLink::Cascade(seed));
    }
    // An unedited game or lesson is linked by its name.
    let is_unedited = session.revision == 0 && Mode::of(&session.opened) != Mode::Sandbox;
    if let Some(built_in) = world.resource::<Document>().built_in().filter(|_| is_unedited) {
        return whole(SceneLink::BuiltIn(built_in));
    }
    pack(world, scene_to_save(world), capacity).or_else(|| {
        let start = Some(Start::compact_scene(world)).filter(|start| start.check_room().is_ok())?;
        let mut link = pack(world, start, capacity)?;
        link.omissions.insert(0, tr!("notice-link-to-start"));
        Some(link)
    })
}

fn pack(world: &World, scene: Scene, capacity: Capacity) -> Option<Link> {
    let OutgoingScene { scene, omissions, .. } = OutgoingScene::new(world, scene);
    Some(Link { fragment: SceneLink::Text(scene.to_toml().ok()?).fragment(capacity)?, omissions })
}

fn replay(world: &World) -> Option<Scene> {
    world.get_resource::<Attempt>()?.replay.as_deref().cloned()
}

pub(super) fn export(world: &mut World, path: &Path, export: &Export) -> Result<(), String> {
    write(path, &export.bytes)?;
    let notice = tr!("notice-saved", file = path.display().to_string());
    world.resource_mut::<Notices>().tell(Tone::News, notice);
    trace::contents("export", world);
    Ok(())
}

pub(super) fn keep_picture(world: &mut World, picture: &Export) -> Result<(), String> {
    let path = host::picture_path(&picture.stem, picture.extension);
    export(world, &path.map_err(|error| error.to_string())?, picture)
}
