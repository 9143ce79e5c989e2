//! The open scene, the edits that wait for the next frame, and what to tell the user about them.

pub(crate) mod playback;
pub(crate) mod trace;
mod watchdog;

use std::{sync::Arc, time::Duration};

use bevy::{platform::time::Instant, prelude::*};
use bevy_egui::EguiPrimaryContextPass;

use crate::{
    app::{
        edit::Edit,
        history::{History, SideEffect},
        language::{rounded, scene_error, tr},
    },
    physics::{Clock, Hitbox, Seek, WorldSettings, walls::refresh_walls},
    scene::{Scene, SceneError},
};

/// How long a notice stays up, in seconds.
const NOTICE_SECONDS: f32 = 5.0;
/// A frame spends no longer than this on reaching a moment of the timeline.
const SCRUB_BUDGET: Duration = Duration::from_millis(150);
/// A larger crowd is not kept a second time, body by body, for Reset.
const LARGEST_SET_UP: usize = 100_000;

/// The steps of a frame in `Update`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FrameSystems {
    Edit,
    Files,
    Game,
    Simulate,
    Draw,
    /// What the tools show, over the world.
    DrawTools,
}

/// The steps that follow, in egui's pass.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PassSystems {
    /// Before the panel, while a menu that this click will close still counts as open.
    ReadInput,
    Panel,
    /// Takes the presses that are meant for something drawn over the world.
    Intercept,
    UseTools,
}

pub(crate) fn plugin(app: &mut App) {
    let pass =
        (PassSystems::ReadInput, PassSystems::Panel, PassSystems::Intercept, PassSystems::UseTools);
    app.configure_sets(EguiPrimaryContextPass, pass.chain())
        .add_plugins((order_frame, playback::plugin, trace::plugin, watchdog::plugin))
        .add_systems(Startup, |world: &mut World| announce_scene(world, SceneLoaded::default()))
        .add_systems(Update, (age_notice, serve_requests).chain().in_set(FrameSystems::Edit));
}

/// All that the view needs of a session, when it draws with no window.
pub(crate) fn order_frame(app: &mut App) {
    use FrameSystems as Frame;
    let frame =
        (Frame::Edit, Frame::Files, Frame::Game, Frame::Simulate, Frame::Draw, Frame::DrawTools);
    app.configure_sets(Update, frame.chain()).add_message::<SceneLoaded>();
}

/// While a level or a rally is played, its scene as the author made it. Nothing may edit the world.
#[derive(Resource)]
pub(crate) struct InPlay(pub Arc<Scene>);

/// The scene that Save writes: in a game that is the level, and not the attempt.
pub(crate) fn scene_to_save(world: &World) -> Scene {
    world.get_resource::<InPlay>().map_or_else(|| Scene::of(world), |level| (*level.0).clone())
}

/// A scene has been opened. Reset does not count.
#[derive(Message, Default)]
pub(crate) struct SceneLoaded {
    /// Whether it is the sandbox, back as it was left.
    pub is_resumed: bool,
}

#[derive(Resource)]
pub(crate) struct Session {
    /// Its bodies are those that Reset brings back.
    pub start: Arc<Scene>,
    /// Goes up with each change that would be worth saving.
    pub revision: u64,
    /// Whether the user has drawn anything.
    pub has_additions: bool,
    pub notice: Option<Notice>,
    requests: Vec<Request>,
    /// The moment that the timeline is on its way to.
    destination: Option<u64>,
    /// The tick at which the user arranged the bodies, which makes that the new start.
    set_up_at: Option<u64>,
    /// Whether `start` is still to be taken from there.
    is_start_stale: bool,
}

pub(crate) struct Notice {
    pub text: String,
    pub tone: Tone,
    seconds: f32,
}

impl Notice {
    /// All of a scene's warnings, with as long to read each as a notice gets.
    pub fn of_warnings(scene: &Scene) -> Option<Self> {
        let lines: Vec<String> = scene.warnings().iter().map(scene_error).collect();
        let seconds = -NOTICE_SECONDS * lines.len().checked_sub(1)? as f32;
        Some(Self { text: lines.join("\n"), tone: Tone::Warning, seconds })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    News,
    Warning,
    /// It stays until it is dismissed or replaced.
    Error,
}

enum Request {
    Edit(Edit),
    Steer(Edit),
    EndStep,
    Reset,
    Undo,
    Redo,
}

impl Session {
    pub fn new(start: Scene) -> Self {
        let notice = Notice::of_warnings(&start);
        let start = Arc::new(start);
        Self {
            start,
            revision: 0,
            has_additions: false,
            notice,
            requests: Vec::new(),
            destination: None,
            set_up_at: None,
            is_start_stale: false,
        }
    }

    pub fn edit(&mut self, edit: Edit) {
        self.requests.push(Request::Edit(edit));
    }

    /// Makes an edit that is no step to undo, and nothing to save.
    pub fn steer(&mut self, edit: Edit) {
        self.requests.push(Request::Steer(edit));
    }

    /// Makes the next edit a new step to undo.
    pub fn end_step(&mut self) {
        self.requests.push(Request::EndStep);
    }

    pub fn undo(&mut self) {
        self.requests.push(Request::Undo);
    }

    pub fn redo(&mut self) {
        self.requests.push(Request::Redo);
    }

    pub fn reset(&mut self) {
        self.requests.push(Request::Reset);
    }

    pub fn go_to(&mut self, moment: u64) {
        self.destination = Some(moment);
    }

    /// The moment that the timeline is at, or on its way to.
    pub fn moment(&self, history: &History) -> u64 {
        self.destination.unwrap_or(history.timeline.now())
    }

    /// Shows a message in the window.
    pub fn tell(&mut self, tone: Tone, text: String) {
        self.notice = Some(Notice { text, tone, seconds: 0.0 });
    }

    /// Comes before a tick or a reset.
    fn adopt_set_up(&mut self, world: &mut World) {
        if std::mem::take(&mut self.is_start_stale)
            && self.set_up_at == Some(world.resource::<Clock>().ticks)
            && world.query::<&Hitbox>().query(world).count() <= LARGEST_SET_UP
        {
            self.start =
                Arc::new(Scene { fixtures: self.start.fixtures.clone(), ..Scene::of(world) });
        }
    }

    fn note_travel(&mut self, world: &mut World, event: &str) {
        self.revision += 1;
        // It may have undone an arrangement that had become the start.
        self.is_start_stale = true;
        trace::contents(event, world);
    }

    fn apply(&mut self, world: &mut World, history: &mut History, edit: Edit) {
        trace::edit(&edit);
        let is_work = match &edit {
            Edit::Restart(_) | Edit::Seek(None) => false,
            Edit::Seek(Some(new)) => {
                world.get_resource::<Seek>().is_some_and(|old| old.strength != new.strength)
            }
            _ => true,
        };
        // In a scene that came with bodies, a pause in the middle of a run is no new start.
        let (ticks, is_own) = (
            world.resource::<Clock>().ticks,
            self.set_up_at.is_some() || self.start.body_count() == 0,
        );
        let is_paused =
            world.get_resource::<playback::Playback>().is_some_and(|playback| playback.paused);
        let sets_up = is_work && edit.is_about_bodies() && (ticks == 0 || (is_own && is_paused));
        if let Edit::Settings(new) = &edit
            && let old = world.resource::<WorldSettings>()
            && (new.gravity, new.size) != (old.gravity, old.size)
            && let Some(speed) = new.cut_fall_speed().filter(|_| old.cut_fall_speed().is_none())
        {
            let [speed, limit] = [speed, new.max_speed].map(|speed| rounded(speed, 1));
            self.tell(Tone::Warning, tr!("notice-fall-cut", speed = speed, limit = limit));
        }
        self.has_additions |= matches!(edit, Edit::Add(_));
        match history.edit(world, edit) {
            Err(refusal) => return self.tell(Tone::Warning, refusal.message()),
            Ok(Some(SideEffect::LaterEditsSetAside)) => {
                self.tell(Tone::News, tr!("notice-set-aside"))
            }
            Ok(Some(SideEffect::TooLargeToUndo)) => self.tell(Tone::Warning, tr!("notice-no-undo")),
            Ok(None) => {}
        }
        self.revision += u64::from(is_work);
        if sets_up {
            (self.set_up_at, self.is_start_stale) = (Some(ticks), true);
        }
    }
}

/// Replaces the open scene, and forgets its history. If it fails, nothing changes.
pub(crate) fn open_scene(world: &mut World, scene: Scene) -> Result<(), SceneError> {
    scene.spawn(world)?;
    take_over(world, Session::new(scene), History::default(), SceneLoaded::default());
    Ok(())
}

/// Makes these the session and the history of what the world now holds.
pub(crate) fn resume(world: &mut World, session: Session, history: History) {
    take_over(world, session, history, SceneLoaded { is_resumed: true });
}

fn take_over(world: &mut World, session: Session, history: History, news: SceneLoaded) {
    world.insert_resource(session);
    history.install(world);
    announce_scene(world, news);
}

fn announce_scene(world: &mut World, news: SceneLoaded) {
    refresh_walls(world);
    world.write_message(news);
    trace::contents("load", world);
}

fn age_notice(time: Res<Time>, mut session: ResMut<Session>) {
    session.notice.take_if(|notice| {
        notice.seconds += time.delta_secs();
        notice.tone != Tone::Error && notice.seconds > NOTICE_SECONDS
    });
}

pub(crate) fn serve_requests(world: &mut World) {
    world.resource_scope(|world, mut session: Mut<Session>| {
        world.resource_scope(|world, mut history: Mut<History>| {
            // An edit was made for the moment that was on show, so it comes before any scrubbing.
            for request in std::mem::take(&mut session.requests) {
                match request {
                    Request::Edit(edit) => session.apply(world, &mut history, edit),
                    Request::Steer(edit) => history.steer(world, edit),
                    Request::EndStep => history.end_step(),
                    Request::Reset => {
                        session.adopt_set_up(world);
                        let restart = Edit::Restart(session.start.clone());
                        session.apply(world, &mut history, restart);
                    }
                    Request::Undo if history.can_undo() => {
                        history.undo(world);
                        session.note_travel(world, "undo");
                    }
                    Request::Redo if history.can_redo() => {
                        history.redo(world);
                        session.note_travel(world, "redo");
                    }
                    Request::Undo | Request::Redo => {}
                }
            }
            let start = Instant::now();
            session
                .destination
                .take_if(|moment| history.scrub(world, *moment, || start.elapsed() < SCRUB_BUDGET));
        });
    });
}
