//! Where the open scene came from, and the questions that stand between it and the next one.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::EguiClipboard;

use super::{
    atomic,
    preferences::Preferences,
    recovery::{Recovery, Slot},
    watch::Watch,
};
use crate::{
    language::tr,
    scene::{BuiltIn, Scene, SceneError, Title, limits},
    session::{Session, Tone, open_scene, trace},
};

const BLANK: &str = include_str!("../../assets/blank.toml");

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Blank,
    /// Pasted or recovered, and so not saved anywhere.
    Nowhere,
    BuiltIn(&'static BuiltIn),
    File(PathBuf),
}

impl Source {
    /// What [`Scene::load`] takes this for.
    pub fn of(path_or_name: &Path) -> Self {
        match BuiltIn::named(&path_or_name.to_string_lossy()).filter(|_| !path_or_name.is_file()) {
            Some(built_in) => Self::BuiltIn(built_in),
            None => Self::File(absolute(path_or_name)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileRequest {
    New,
    ChooseAndOpen,
    Open(PathBuf),
    OpenBuiltIn(&'static BuiltIn),
    Reload,
    Save,
    ChooseAndSave,
    SaveAs(PathBuf),
    Copy,
    Paste,
    Quit,
    Answer(Answer),
}

/// What the window is asking.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    WhichFile,
    WhereToSave,
    SaveFirst,
    /// The file has changed, and so has the scene in the window.
    ReloadAnyway,
    /// The crowd is too large for this file.
    SaveTheStart(PathBuf),
    Recover,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes,
    No,
    Cancel,
}

/// What will replace the open scene.
enum Successor {
    Scene(Box<Scene>, Source),
    Nothing,
}

#[derive(Resource)]
pub(crate) struct Document {
    pub source: Source,
    /// The built-in scene that this one began as, with its title.
    pub ancestor: Option<(&'static BuiltIn, Title)>,
    pub question: Option<Question>,
    pub(super) watch: Watch,
    /// The session's revision when it was last the same as its source.
    saved_revision: Option<u64>,
    /// It waits for the answer to a question.
    successor: Option<Successor>,
    requests: Vec<FileRequest>,
}

impl Document {
    pub fn new(source: Source, scene: &Scene) -> Self {
        let (mut ancestor, mut watch) = (None, Watch::default());
        match &source {
            Source::BuiltIn(built_in) => {
                ancestor = Some((*built_in, scene.presentation.title.clone()))
            }
            Source::File(path) => watch = Watch::of(path),
            Source::Blank | Source::Nowhere => {}
        }
        let saved_revision = (source != Source::Nowhere).then_some(0);
        Self {
            source,
            ancestor,
            question: None,
            watch,
            saved_revision,
            successor: None,
            requests: Vec::new(),
        }
    }

    pub fn request(&mut self, request: FileRequest) {
        self.requests.push(request);
    }

    pub fn path(&self) -> Option<&Path> {
        if let Source::File(path) = &self.source { Some(path) } else { None }
    }

    /// The title for a file at `path`. A built-in scene's would not describe what has been made of it.
    pub fn own_title(&self, title: &Title, path: &Path) -> Title {
        let mut title = title.clone();
        if let Some((_, inherited)) = &self.ancestor {
            if title.name == inherited.name {
                title.name = path.file_stem().unwrap_or_default().display().to_string();
            }
            if title.description == inherited.description {
                title.description.clear();
            }
        }
        title
    }

    pub fn is_unsaved(&self, session: &Session) -> bool {
        self.saved_revision != Some(session.revision)
    }
}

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
            let path = absolute(&path);
            offer(world, Scene::load(&path, &[]), Source::File(path), Question::SaveFirst)
        }
        (FileRequest::OpenBuiltIn(built_in), _) => {
            let scene = Scene::parse(built_in.text, built_in.name);
            offer(world, scene, Source::BuiltIn(built_in), Question::SaveFirst)
        }
        (FileRequest::Reload, Some(path)) => {
            offer(world, Scene::load(&path, &[]), Source::File(path), Question::ReloadAnyway)
        }
        (FileRequest::Reload, None) => Ok(()),
        (FileRequest::Paste, _) => {
            let text =
                world.get_resource_mut::<EguiClipboard>().and_then(|mut board| board.get_text());
            let text = text
                .filter(|text| text.contains('='))
                .ok_or_else(|| tr!("error-nothing-to-paste"))?;
            offer(
                world,
                Scene::parse(&text, &tr!("pasted-text")),
                Source::Nowhere,
                Question::SaveFirst,
            )
        }
        (FileRequest::Quit, _) => replace_or_ask(world, Successor::Nothing, Question::SaveFirst),
        (FileRequest::ChooseAndOpen, _) => ask(world, Question::WhichFile),
        (FileRequest::Save, None) | (FileRequest::ChooseAndSave, _) => {
            ask(world, Question::WhereToSave)
        }
        (FileRequest::Save, Some(path)) | (FileRequest::SaveAs(path), _) => {
            world.resource_mut::<Document>().question = None;
            match text(world, Scene::capture(world), &path) {
                Some(text) => save(world, &absolute(&path), &text),
                None => ask(world, Question::SaveTheStart(path)),
            }
        }
        (FileRequest::Copy, _) => {
            let text = Scene::capture(world).to_toml().map_err(|_| too_large())?;
            world
                .get_resource_mut::<EguiClipboard>()
                .into_iter()
                .for_each(|mut board| board.set_text(&text));
            world.resource_mut::<Session>().tell(Tone::News, tr!("notice-copied"));
            Ok(())
        }
        (FileRequest::Answer(answer), _) => take_answer(world, answer),
    }
}

fn ask(world: &mut World, question: Question) -> Result<(), String> {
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
            offer(world, Scene::load(orphan.path(), &[]), Source::Nowhere, Question::SaveFirst)?;
            world.resource_mut::<Recovery>().adopt(orphan);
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
    let is_unsaved = world.resource::<Document>().is_unsaved(world.resource());
    world.resource_mut::<Document>().successor = Some(successor);
    if is_unsaved { ask(world, question) } else { replace(world) }
}

fn replace(world: &mut World) -> Result<(), String> {
    match world.resource_mut::<Document>().successor.take() {
        None => return Ok(()),
        Some(Successor::Nothing) => drop(world.write_message(AppExit::Success)),
        Some(Successor::Scene(scene, source)) => {
            let document = Document::new(source, &scene);
            open_scene(world, *scene).map_err(not_opened)?;
            document
                .path()
                .into_iter()
                .for_each(|path| world.resource_mut::<Preferences>().remember(path));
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
    atomic::write(path, text.as_bytes())
        .map_err(|error| tr!("error-not-saved", file = &*file, cause = error.to_string()))?;
    let revision = world.resource::<Session>().revision;
    let mut document = world.resource_mut::<Document>();
    document.source = Source::File(path.to_owned());
    (document.watch, document.saved_revision) = (Watch::of(path), Some(revision));
    world.resource_mut::<Preferences>().remember(path);
    world.resource_mut::<Recovery>().clear();
    world.resource_mut::<Session>().tell(Tone::News, tr!("notice-saved", file = file));
    trace::contents("save", world);
    replace(world)
}

fn not_opened(error: SceneError) -> String {
    tr!("error-not-opened", cause = error.to_string())
}

fn too_large() -> String {
    tr!("error-too-large", limit = limits::FILE_BYTES >> 20)
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
