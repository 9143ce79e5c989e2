//! The state machine that stands between the open scene and the next one.
//!
//! Each request takes one [`State`] to the next. An error leads to `Idle`, with the scene as it was.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use bevy::prelude::*;

use super::{
    Answer, Document, FileRequest, Played, Question, Shelf, Source, host,
    link::{self, LinkError, SceneLink},
    recovery::{self, Recovery, Slot},
    saving::{self, Saved},
    sharing,
    successor::Successor,
};
use crate::app::{
    history::History,
    language::tr,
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
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// With what is to replace the scene, if that is why it asks.
    Asking(Question, Option<Successor>),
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

    /// The first request that can be served now. The others wait their turn.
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
    world.init_resource::<Played>();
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
            Ok(match sharing::export(world, &path, &export) {
                Ok(()) => State::Idle,
                // It may be the only copy of a picture.
                Err(error) => {
                    report(world, error);
                    State::Asking(Question::WhereToExport(export), None)
                }
            })
        }
        (_, request) => begin(world, request),
    }
}

/// Serves a request that answers no question.
fn begin(world: &mut World, request: FileRequest) -> Transition {
    let (ask, idle) = (|question| Ok(State::Asking(question, None)), |()| State::Idle);
    let next = match request {
        FileRequest::New => Successor::parse(BLANK, "blank", Source::Blank)?,
        FileRequest::Open(path) if melody::has_midi_name(&path) => {
            return open_melody(world, &path).map(idle);
        }
        FileRequest::Open(path) => Successor::load(&path)?,
        FileRequest::OpenBuiltIn(built_in) => resumed_or_fresh(world, built_in)?,
        FileRequest::OpenText(text) => match link::fragment_of(&text) {
            Some(fragment) => return begin(world, FileRequest::OpenLink(fragment.to_owned())),
            None if !text.contains('=') => return Err(tr!("error-nothing-to-paste")),
            None => Successor::parse(&text, &tr!("pasted-text"), Source::Nowhere)?,
        },
        FileRequest::OpenLink(fragment) => {
            let next = match SceneLink::read(&fragment).map_err(LinkError::message)? {
                SceneLink::BuiltIn(built_in) => resumed_or_fresh(world, built_in)?,
                SceneLink::Cascade(seed) => Successor::cascade(seed)?,
                SceneLink::Text(text) => {
                    Successor::parse(&text, &tr!("linked-text"), Source::Link)?
                }
            };
            return replace_or_ask(world, next, Question::SaveBeforeLink);
        }
        FileRequest::CloseMelody => {
            world.remove_resource::<Melody>();
            return Ok(State::Idle);
        }
        FileRequest::BackToSandbox => Successor::Shelved,
        FileRequest::BackToPlayed(mode) if world.resource::<Played>().scene(mode).is_some() => {
            Successor::Played(mode)
        }
        FileRequest::Quit => Successor::Nothing,
        FileRequest::Reload => {
            let Some(path) = world.resource::<Document>().path() else { return Ok(State::Idle) };
            return replace_or_ask(world, Successor::load(path)?, Question::ReloadAnyway);
        }
        FileRequest::ChooseAndOpen => return ask(Question::WhichFile),
        FileRequest::ChooseAndSave => return ask(Question::WhereToSave),
        FileRequest::ChooseAndExport(export) => return ask(Question::WhereToExport(export)),
        FileRequest::Save => return save(world, None, None),
        FileRequest::SaveAs(path) => return save(world, Some(&path), None),
        // It asks where only if the usual place fails.
        FileRequest::KeepPicture(picture) => {
            let kept = sharing::keep_picture(world, &picture);
            return kept.map(idle).or_else(|_| ask(Question::WhereToExport(picture)));
        }
        FileRequest::Copy => return sharing::copy_scene(world).map(idle),
        FileRequest::CopyLink => return sharing::copy_link(world).map(idle),
        FileRequest::CopyText { text, notice } => {
            return host::copy(world, &text, notice).map(idle);
        }
        FileRequest::Paste => match host::paste(world) {
            Some(text) => return begin(world, FileRequest::OpenText(text)),
            None => return Ok(State::Idle),
        },
        FileRequest::Answer(_) | FileRequest::Export(_) | FileRequest::BackToPlayed(_) => {
            return Ok(State::Idle);
        }
    };
    replace_or_ask(world, next, Question::SaveFirst)
}

/// A game or a lesson that was left unfinished goes on. Picking the open one starts it again.
fn resumed_or_fresh(world: &World, built_in: &'static BuiltIn) -> Result<Successor, String> {
    match world.resource::<Played>().has_unfinished(built_in) {
        true if !world.resource::<Document>().is(built_in) => Ok(Successor::Unfinished(built_in)),
        _ => Successor::built_in(built_in),
    }
}

/// The scene stays.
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
    next: Option<Successor>,
) -> Transition {
    match (question, answer) {
        (Question::SaveFirst | Question::SaveBeforeLink, Answer::Yes) => save(world, None, next),
        (Question::SaveFirst | Question::SaveBeforeLink, Answer::No)
        | (Question::ReloadAnyway, Answer::Yes) => go_on(world, next),
        (Question::SaveTheStart(path), Answer::Yes) => {
            saving::save_start(world, &path)?;
            go_on(world, next)
        }
        (Question::Recover, _) => recover(world, answer).map(|()| State::Idle),
        _ => Ok(State::Idle),
    }
}

/// With no `path`, to the scene's own file.
fn save(world: &mut World, path: Option<&Path>, next: Option<Successor>) -> Transition {
    let Some(path) = path.or(world.resource::<Document>().path()).map(Path::to_owned) else {
        return Ok(State::Asking(Question::WhereToSave, next));
    };
    // If the scene is about to go, what is saved must include all that was made.
    if next.is_some() && world.resource::<History>().timeline.has_later_work() {
        world.resource_scope(|world, mut history: Mut<History>| {
            history.scrub(world, u64::MAX, || true)
        });
    }
    match saving::save(world, &path)? {
        Saved::Whole => go_on(world, next),
        Saved::TooLarge => Ok(State::Asking(Question::SaveTheStart(path), next)),
    }
}

/// Work that is neither recovered nor discarded is offered again at the next start.
fn recover(world: &mut World, answer: Answer) -> Result<(), String> {
    match (world.resource_mut::<Recovery>().orphan.take(), answer) {
        (Some(orphan), Answer::Yes) => {
            let (scene, origin) =
                orphan.read().map_err(|cause| tr!("error-not-opened", cause = cause))?;
            let source = origin.map_or(Source::Nowhere, Source::File);
            Successor::Scene(Box::new(scene), source).install(world, None)?;
            world.resource_mut::<Document>().saved_revision = None;
            world.resource_mut::<Recovery>().adopt(Some(orphan));
        }
        (orphan, Answer::No) => orphan.into_iter().for_each(Slot::discard),
        _ => {}
    }
    Ok(())
}

fn replace_or_ask(world: &mut World, next: Successor, question: Question) -> Transition {
    if next.is_a_visit()
        && Mode::current(world) == Mode::Sandbox
        && !world.contains_resource::<Shelf>()
    {
        let shelf = Shelf::put_away(world);
        world.insert_resource(shelf);
    }
    match world.resource::<Document>().is_unsaved(world.resource()) {
        true => Ok(State::Asking(question, Some(next))),
        false => replace(world, next),
    }
}

/// After an answer. A file may have changed since the question was put, not least by that answer.
fn go_on(world: &mut World, next: Option<Successor>) -> Transition {
    match next {
        Some(Successor::Scene(_, Source::File(path))) => replace(world, Successor::load(&path)?),
        Some(next) => replace(world, next),
        None => Ok(State::Idle),
    }
}

fn replace(world: &mut World, next: Successor) -> Transition {
    match if next.is_a_visit() { None } else { world.remove_resource::<Shelf>() } {
        // It comes back into view, so that the user sees what the question is about.
        Some(shelf) if shelf.is_unsaved() && !matches!(next, Successor::Shelved) => {
            Successor::Shelved.install(world, Some(shelf))?;
            Ok(State::Asking(Question::SaveFirst, Some(next)))
        }
        shelf => next.install(world, shelf).map(|()| State::Idle),
    }
}
