//! The state machine that serves [`FileRequest`]s.
//!
//! Each request takes one [`State`] to the next. An error leads to `Idle`, with the scene as it was.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use bevy::prelude::*;

use super::{
    Answer, Document, FileRequest, PlayedScenes, Question, Source, SuspendedScene, has_extension,
    host,
    link::{self, Capacity, SceneLink},
    list::{self, ListOffered},
    next_scene::NextScene,
    parts::Part,
    progress_file::{self, PROGRESS_EXTENSION},
    recovery::{self, Recovery, RecoveryFile},
    saving::{self, Saved},
    sharing,
    web_page::{self, PAGE_EXTENSION},
};
use crate::app::{
    history::History,
    language::{Phrase, tr},
    melody::{self, Melody},
    mode::Mode,
    session::{Notices, Tone, trace},
};
use crate::scene::BuiltIn;

const BLANK: &str = include_str!("../../../assets/blank.toml");

#[derive(Resource, Default)]
pub(crate) struct Files {
    state: State,
    requests: VecDeque<FileRequest>,
    /// Whether a picture that the user asked for has yet to come.
    pub awaits_picture: bool,
    /// Whether a pupil has answers that have been neither copied nor saved.
    pub has_unsaved_answers: bool,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// The second field replaces the scene once the question is settled.
    Asking(Question, Option<NextScene>),
}

type Transition = Result<State, String>;

impl Files {
    pub fn request(&mut self, request: FileRequest) {
        if request != FileRequest::Quit || !self.is_quitting() {
            self.requests.push_back(request);
        }
    }

    pub fn question(&self) -> Option<&Question> {
        match &self.state {
            State::Idle => None,
            State::Asking(question, _) => Some(question),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.question().is_none() && self.requests.is_empty()
    }

    pub fn is_quitting(&self) -> bool {
        self.requests.contains(&FileRequest::Quit)
    }

    /// Takes the first request that can be served now. The others stay queued.
    fn next_request(&mut self) -> Option<FileRequest> {
        let is_picture = |request: &FileRequest| matches!(request, FileRequest::KeepPicture(_));
        let is_due = |request: &FileRequest| match (self.question(), request) {
            (Some(Question::WhereToExport(_)), FileRequest::Quit) => false,
            (_, FileRequest::Quit) => !self.awaits_picture && !self.requests.iter().any(is_picture),
            (None, _)
            | (_, FileRequest::Answer(_))
            | (Some(Question::WhichFile), FileRequest::Open(_))
            | (Some(Question::WhereToSave), FileRequest::SaveAs(_))
            | (Some(Question::WhereToExport(_)), FileRequest::Export(_)) => true,
            _ => false,
        };
        self.requests.remove(self.requests.iter().position(is_due)?)
    }
}

/// Starts by offering any work that a crash has left in `recovery_folder`.
pub(super) fn install(world: &mut World, recovery_folder: Option<PathBuf>) {
    recovery::install(world, recovery_folder);
    let offer = world.resource::<Recovery>().orphan.as_ref().map(|_| Question::Recover);
    let state = offer.map_or(State::Idle, |offer| State::Asking(offer, None));
    world.insert_resource(Files { state, ..default() });
    world.init_resource::<PlayedScenes>();
}

pub(super) fn serve_requests(world: &mut World) {
    while let Some(request) = world.resource_mut::<Files>().next_request() {
        let state = std::mem::take(&mut world.resource_mut::<Files>().state);
        let state = serve(world, state, request).unwrap_or_else(|message| {
            report(world, message);
            State::Idle
        });
        if let State::Asking(..) = state {
            trace::contents("question", world);
        }
        world.resource_mut::<Files>().state = state;
    }
}

fn report(world: &mut World, error: String) {
    world.resource_mut::<Notices>().tell(Tone::Error, error);
    trace::contents("file-error", world);
}

fn serve(world: &mut World, state: State, request: FileRequest) -> Transition {
    match (state, request) {
        (State::Asking(question, next), FileRequest::Answer(answer)) => {
            take_answer(world, question, answer, next)
        }
        (State::Asking(Question::WhereToSave, next), FileRequest::SaveAs(path)) => {
            save(world, Some(&path), next)
        }
        (State::Asking(Question::WhereToExport(export), _), FileRequest::Export(path)) => {
            let Err(error) = sharing::export(world, &path, &export) else { return Ok(State::Idle) };
            report(world, error);
            // Asking again keeps the bytes, which may be the only copy of a picture.
            Ok(State::Asking(Question::WhereToExport(export), None))
        }
        (_, request) => begin(world, request),
    }
}

/// Serves a request that answers no question.
fn begin(world: &mut World, request: FileRequest) -> Transition {
    let (ask, idle) = (|question| Ok(State::Asking(question, None)), |()| State::Idle);
    let next = match request {
        FileRequest::New => NextScene::parse(BLANK, "blank", Source::Blank)?,
        FileRequest::Open(path) if melody::has_midi_name(&path) => {
            return open_melody(world, &path).map(idle);
        }
        FileRequest::Open(path) if has_extension(&path, PROGRESS_EXTENSION) => {
            return progress_file::open(world, &path).map(idle);
        }
        FileRequest::Open(path) if has_extension(&path, PAGE_EXTENSION) => {
            return begin(world, FileRequest::OpenFromPage(web_page::read_opening(&path)?));
        }
        FileRequest::Open(path) if list::is_wanted(world) => match list::read(&path)? {
            Some(text) => return offer_list(world, text),
            None => NextScene::load(&path)?,
        },
        FileRequest::Open(path) => NextScene::load(&path)?,
        FileRequest::OpenBuiltIn(built_in) => resumed_or_fresh(world, built_in)?,
        FileRequest::OpenText(text) if Part::is_marked(&text) => {
            return sharing::paste_part(world, &text).map(idle);
        }
        FileRequest::OpenText(text) => match link::fragment_of(&text) {
            Some(fragment) => return begin(world, FileRequest::OpenLink(fragment.to_owned())),
            None if list::is_wanted(world) && !list::is_scene(&text) => {
                return offer_list(world, text);
            }
            None if !text.contains('=') => return Err(tr!("error-nothing-to-paste")),
            None => NextScene::parse(&text, &tr!("pasted-text"), Source::Unsaved)?,
        },
        FileRequest::OpenLink(fragment) => {
            let next = linked_scene(world, &fragment, Capacity::ADDRESS)?;
            return replace_or_ask(world, next, Question::SaveBeforeLink);
        }
        FileRequest::OpenFromPage(fragment) => linked_scene(world, &fragment, Capacity::PAGE)?,
        FileRequest::CloseMelody => {
            world.remove_resource::<Melody>();
            return Ok(State::Idle);
        }
        FileRequest::BackToSandbox => NextScene::Sandbox,
        FileRequest::BackToPlayed(mode) => match world.resource::<PlayedScenes>().scene(mode) {
            Some(_) => NextScene::Played(mode),
            None => return Ok(State::Idle),
        },
        FileRequest::Quit => NextScene::Quit,
        FileRequest::Reload => {
            let Some(path) = world.resource::<Document>().path() else { return Ok(State::Idle) };
            return replace_or_ask(world, NextScene::load(path)?, Question::ReloadAnyway);
        }
        FileRequest::ChooseAndOpen => return ask(Question::WhichFile),
        FileRequest::ChooseAndSave => return ask(Question::WhereToSave),
        FileRequest::ChooseAndExport(export) => return ask(Question::WhereToExport(export)),
        FileRequest::SaveAsWebPage => {
            return ask(Question::WhereToExport(web_page::export(world)?));
        }
        FileRequest::SaveProgress => {
            return ask(Question::WhereToExport(progress_file::export(world)?));
        }
        FileRequest::Save => return save(world, None, None),
        FileRequest::SaveAs(path) => return save(world, Some(&path), None),
        // The user is asked for a path only if the pictures folder fails.
        FileRequest::KeepPicture(picture) => {
            let kept = sharing::keep_picture(world, &picture);
            return kept.map(idle).or_else(|_| ask(Question::WhereToExport(picture)));
        }
        FileRequest::Copy => return sharing::copy_scene(world).map(idle),
        FileRequest::CopyPart { group, cut } => {
            return sharing::copy_part(world, group, cut).map(idle);
        }
        FileRequest::CopyLink => return sharing::copy_link(world).map(idle),
        FileRequest::CopyText { text, notice } => {
            return host::copy(world, &text, notice).map(idle);
        }
        FileRequest::Paste => match host::paste(world) {
            Some(text) => return begin(world, FileRequest::OpenText(text)),
            None => return Ok(State::Idle),
        },
        FileRequest::Answer(_) | FileRequest::Export(_) => return Ok(State::Idle),
    };
    replace_or_ask(world, next, Question::SaveFirst)
}

fn offer_list(world: &mut World, text: String) -> Transition {
    world.write_message(ListOffered { text, is_typed: false });
    Ok(State::Idle)
}

fn linked_scene(world: &World, fragment: &str, capacity: Capacity) -> Result<NextScene, String> {
    match SceneLink::read(fragment, capacity).map_err(Phrase::text)? {
        SceneLink::BuiltIn(built_in) => resumed_or_fresh(world, built_in),
        SceneLink::Cascade(seed) => NextScene::cascade(seed),
        SceneLink::Text(text) => NextScene::parse(&text, &tr!("linked-text"), Source::Link),
    }
}

/// Resumes an unfinished game or lesson. Choosing the open scene restarts it.
fn resumed_or_fresh(world: &World, built_in: &'static BuiltIn) -> Result<NextScene, String> {
    match world.resource::<PlayedScenes>().has_unfinished(built_in) {
        true if !world.resource::<Document>().is(built_in) => Ok(NextScene::Unfinished(built_in)),
        _ => NextScene::built_in(built_in),
    }
}

fn open_melody(world: &mut World, path: &Path) -> Result<(), String> {
    let melody = super::load_melody(path)?;
    world.resource_mut::<Notices>().tell(Tone::News, tr!("notice-melody", name = &*melody.name));
    world.insert_resource(melody);
    trace::event("melody");
    Ok(())
}

fn take_answer(
    world: &mut World,
    question: Question,
    answer: Answer,
    next: Option<NextScene>,
) -> Transition {
    match (question, answer) {
        (Question::SaveFirst | Question::SaveBeforeLink, Answer::Yes) => save(world, None, next),
        (Question::SaveFirst | Question::SaveBeforeLink, Answer::No)
        | (Question::ReloadAnyway, Answer::Yes) => proceed(world, next),
        (Question::SaveTheStart(path), Answer::Yes) => {
            saving::save_start(world, &path)?;
            proceed(world, next)
        }
        (Question::Recover, _) => recover(world, answer).map(|()| State::Idle),
        _ => Ok(State::Idle),
    }
}

/// Saves to `path`, or else to the scene's own file.
fn save(world: &mut World, path: Option<&Path>, next: Option<NextScene>) -> Transition {
    let Some(path) = path.or(world.resource::<Document>().path()).map(Path::to_owned) else {
        return Ok(State::Asking(Question::WhereToSave, next));
    };
    // The scene is about to be replaced, so the save must include the end of the timeline.
    if next.is_some() && world.resource::<History>().timeline.has_later_work() {
        world.resource_scope(|world, mut history: Mut<History>| {
            history.scrub(world, u64::MAX, || true)
        });
    }
    match saving::save(world, &path)? {
        Saved::Whole => proceed(world, next),
        Saved::TooLarge => Ok(State::Asking(Question::SaveTheStart(path), next)),
    }
}

/// Work that is neither recovered nor discarded is offered again at the next start.
fn recover(world: &mut World, answer: Answer) -> Result<(), String> {
    match (world.resource_mut::<Recovery>().orphan.take(), answer) {
        (Some(orphan), Answer::Yes) => {
            let (scene, origin) =
                orphan.read().map_err(|cause| tr!("error-not-opened", cause = cause))?;
            let source = origin.map_or(Source::Unsaved, Source::File);
            NextScene::New(Box::new(scene), source).install(world, None)?;
            world.resource_mut::<Document>().saved_revision = None;
            world.resource_mut::<Recovery>().adopt(Some(orphan));
        }
        (orphan, Answer::No) => orphan.into_iter().for_each(RecoveryFile::discard),
        _ => {}
    }
    Ok(())
}

fn replace_or_ask(world: &mut World, next: NextScene, question: Question) -> Transition {
    if next.keeps_sandbox_waiting()
        && Mode::current(world) == Mode::Sandbox
        && !world.contains_resource::<SuspendedScene>()
    {
        let sandbox = SuspendedScene::suspend(world);
        world.insert_resource(sandbox);
    }
    match world.resource::<Document>().is_unsaved(world.resource()) {
        true => Ok(State::Asking(question, Some(next))),
        false => replace(world, next),
    }
}

/// Replaces the scene after an answer. A file is read again, since it may have changed during the
/// question, or been saved over by the answer.
fn proceed(world: &mut World, next: Option<NextScene>) -> Transition {
    match next {
        Some(NextScene::New(_, Source::File(path))) => replace(world, NextScene::load(&path)?),
        Some(next) => replace(world, next),
        None => Ok(State::Idle),
    }
}

fn replace(world: &mut World, next: NextScene) -> Transition {
    match if next.keeps_sandbox_waiting() {
        None
    } else {
        world.remove_resource::<SuspendedScene>()
    } {
        // The sandbox is shown again, so that the user sees what the question is about.
        Some(sandbox) if sandbox.is_unsaved() && !matches!(next, NextScene::Sandbox) => {
            NextScene::Sandbox.install(world, Some(sandbox))?;
            Ok(State::Asking(Question::SaveFirst, Some(next)))
        }
        sandbox => next.install(world, sandbox).map(|()| State::Idle),
    }
}
