//! Opens, saves and asks, as the [`Document`]'s requests call for.

use std::path::Path;

use bevy::prelude::*;

use super::{
    Answer, Document, FileRequest, Question, Shelf, Source,
    document::{Successor, absolute},
    host,
    link::{self, LinkError, SceneLink},
    preferences::Preferences,
    recovery::{Recovery, Slot},
    sharing,
    watch::Watch,
};
use crate::{
    catalogue::Mode,
    edit::Refusal,
    history::History,
    language::tr,
    scene::{Scene, SceneError, limits},
    session::{InPlay, Session, Tone, open_scene, playback::Playback, scene_to_save, trace},
};

const BLANK: &str = include_str!("../../assets/blank.toml");

pub(super) fn serve_requests(world: &mut World) {
    for request in std::mem::take(&mut world.resource_mut::<Document>().requests) {
        if let Err(message) = serve(world, request) {
            world.resource_mut::<Document>().successor = None;
            world.resource_mut::<Session>().tell(Tone::Error, message);
            trace::contents("file-error", world);
        }
    }
}

fn serve(world: &mut World, request: FileRequest) -> Result<(), String> {
    let path = world.resource::<Document>().path().map(Path::to_owned);
    match (request, path) {
        (FileRequest::New, _) => {
            offer(world, Scene::parse(BLANK, "blank"), Source::Blank, Question::SaveFirst)
        }
        (FileRequest::Open(path), _) => {
            world
                .resource_mut::<Document>()
                .question
                .take_if(|question| *question == Question::WhichFile);
            let path = absolute(&path);
            offer(world, host::load_scene(&path), Source::File(path), Question::SaveFirst)
        }
        (FileRequest::OpenBuiltIn(built_in), _) => {
            let scene = Scene::parse(built_in.text, built_in.name);
            offer(world, scene, Source::BuiltIn(built_in), Question::SaveFirst)
        }
        (FileRequest::Reload, Some(path)) => {
            offer(world, host::load_scene(&path), Source::File(path), Question::ReloadAnyway)
        }
        (FileRequest::Reload, None) => Ok(()),
        (FileRequest::Paste, _) => {
            host::paste(world);
            Ok(())
        }
        (FileRequest::OpenText(text), _) => match link::fragment_of(&text) {
            Some(fragment) => serve(world, FileRequest::OpenLink(fragment.to_owned())),
            None if !text.contains('=') => Err(tr!("error-nothing-to-paste")),
            None => offer(
                world,
                Scene::parse(&text, &tr!("pasted-text")),
                Source::Nowhere,
                Question::SaveFirst,
            ),
        },
        (FileRequest::OpenLink(fragment), _) => {
            match SceneLink::read(&fragment).map_err(LinkError::message)? {
                SceneLink::BuiltIn(built_in) => serve(world, FileRequest::OpenBuiltIn(built_in)),
                SceneLink::Text(text) => offer(
                    world,
                    Scene::parse(&text, &tr!("linked-text")),
                    Source::Link,
                    Question::SaveFirst,
                ),
            }
        }
        (FileRequest::BackToSandbox, _) => {
            replace_or_ask(world, Successor::Shelved, Question::SaveFirst)
        }
        (FileRequest::Quit, _) => replace_or_ask(world, Successor::Nothing, Question::SaveFirst),
        (FileRequest::ChooseAndOpen, _) => ask(world, Question::WhichFile),
        (FileRequest::Save, None) | (FileRequest::ChooseAndSave, _) => {
            ask(world, Question::WhereToSave)
        }
        (FileRequest::Save, Some(path)) | (FileRequest::SaveAs(path), _) => {
            world.resource_mut::<Document>().question = None;
            // If the scene is about to go, what is saved must include all that was made.
            if world.resource::<Document>().successor.is_some()
                && world.resource::<History>().timeline.has_later_work()
            {
                world.resource_scope(|world, mut history: Mut<History>| {
                    history.scrub(world, u64::MAX, || true)
                });
            }
            match text(world, scene_to_save(world), &path) {
                Some(text) => save(world, &absolute(&path), &text),
                None => ask(world, Question::SaveTheStart(path)),
            }
        }
        (FileRequest::ChooseAndExport(export), _) => ask(world, Question::WhereToExport(export)),
        (FileRequest::Export(path), _) => match world.resource_mut::<Document>().question.take() {
            Some(Question::WhereToExport(export)) => sharing::export(world, &path, &export),
            _ => Ok(()),
        },
        (FileRequest::KeepPicture(picture), _) => sharing::keep_picture(world, picture),
        (FileRequest::Copy, _) => sharing::copy_text(world),
        (FileRequest::CopyLink, _) => sharing::copy_link(world),
        (FileRequest::Answer(answer), _) => take_answer(world, answer),
    }
}

pub(super) fn ask(world: &mut World, question: Question) -> Result<(), String> {
    world.resource_mut::<Document>().question = Some(question);
    trace::contents("question", world);
    Ok(())
}

fn take_answer(world: &mut World, answer: Answer) -> Result<(), String> {
    match (world.resource_mut::<Document>().question.take(), answer) {
        (Some(Question::SaveFirst), Answer::Yes) => serve(world, FileRequest::Save),
        (Some(Question::SaveFirst), Answer::No) | (Some(Question::ReloadAnyway), Answer::Yes) => {
            replace(world)
        }
        (Some(Question::SaveTheStart(path)), Answer::Yes) => {
            let start = world.resource::<Session>().start.rebuilt_as(world);
            start.start().map_err(|_| Refusal::NoRoomToRestart.message())?;
            save(world, &absolute(&path), &text(world, start, &path).ok_or_else(too_large)?)
        }
        (Some(Question::Recover), _) => recover(world, answer),
        _ => {
            world.resource_mut::<Document>().successor = None;
            Ok(())
        }
    }
}

/// Work that is neither recovered nor discarded is offered again at the next start.
fn recover(world: &mut World, answer: Answer) -> Result<(), String> {
    match (world.resource_mut::<Recovery>().orphan.take(), answer) {
        (Some(orphan), Answer::Yes) => {
            let (scene, origin) = orphan.read().map_err(not_opened)?;
            offer(
                world,
                Ok(scene),
                origin.map_or(Source::Nowhere, Source::File),
                Question::SaveFirst,
            )?;
            world.resource_mut::<Document>().saved_revision = None;
            world.resource_mut::<Recovery>().adopt(Some(orphan));
        }
        (orphan, Answer::No) => orphan.into_iter().for_each(Slot::discard),
        _ => {}
    }
    Ok(())
}

fn offer(
    world: &mut World,
    scene: Result<Scene, SceneError>,
    source: Source,
    question: Question,
) -> Result<(), String> {
    replace_or_ask(world, Successor::Scene(Box::new(scene.map_err(not_opened)?), source), question)
}

fn replace_or_ask(
    world: &mut World,
    successor: Successor,
    question: Question,
) -> Result<(), String> {
    if successor.is_a_visit()
        && Mode::of_window(world.resource(), world.contains_resource::<InPlay>()) == Mode::Sandbox
        && !world.contains_resource::<Shelf>()
    {
        Shelf::put_away(world);
    }
    let is_unsaved = world.resource::<Document>().is_unsaved(world.resource());
    world.resource_mut::<Document>().successor = Some(successor);
    if is_unsaved { ask(world, question) } else { replace(world) }
}

fn replace(world: &mut World) -> Result<(), String> {
    let Some(successor) = world.resource_mut::<Document>().successor.take() else { return Ok(()) };
    if !successor.is_a_visit()
        && let Some(shelf) = world.remove_resource::<Shelf>()
        && (shelf.is_unsaved() || matches!(successor, Successor::Shelved))
    {
        // It comes back into view, so that the user sees what the question is about.
        shelf.take_down(world);
        return match successor {
            Successor::Shelved => Ok(()),
            other => replace_or_ask(world, other, Question::SaveFirst),
        };
    }
    match successor {
        Successor::Shelved => return Ok(()),
        Successor::Nothing => drop(world.write_message(AppExit::Success)),
        Successor::Scene(scene, source) => {
            let document = Document::new(source);
            open_scene(world, *scene).map_err(not_opened)?;
            if let Some(path) = document.path() {
                world.resource_mut::<Preferences>().remember(path);
            } else if let Some(mut playback) = world.get_resource_mut::<Playback>() {
                playback.paused = false;
            }
            world.insert_resource(document);
        }
    }
    world.resource_mut::<Recovery>().clear();
    Ok(())
}

/// `None` if it is too large for a file.
fn text(world: &World, mut scene: Scene, path: &Path) -> Option<String> {
    scene.presentation.title =
        world.resource::<Document>().own_title(&scene.presentation.title, path);
    scene.to_toml().ok()
}

fn save(world: &mut World, path: &Path, text: &str) -> Result<(), String> {
    let file = path.display().to_string();
    write(path, text.as_bytes())?;
    let is_all = !world.resource::<History>().timeline.has_later_work();
    let revision = is_all.then_some(world.resource::<Session>().revision);
    let mut document = world.resource_mut::<Document>();
    document.source = Source::File(path.to_owned());
    (document.watch, document.saved_revision) = (Watch::of(path), revision);
    world.resource_mut::<Preferences>().remember(path);
    let (tone, message) = if is_all {
        world.resource_mut::<Recovery>().clear();
        (Tone::News, tr!("notice-saved", file = file))
    } else {
        (Tone::Warning, tr!("notice-saved-rewound", file = file))
    };
    world.resource_mut::<Session>().tell(tone, message);
    trace::contents("save", world);
    replace(world)
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    host::write(path, bytes).map_err(|error| {
        tr!("error-not-saved", file = path.display().to_string(), cause = error.to_string())
    })
}

fn not_opened(error: impl ToString) -> String {
    tr!("error-not-opened", cause = error.to_string())
}

pub(super) fn too_large() -> String {
    tr!("error-too-large", limit = limits::FILE_BYTES >> 20)
}
