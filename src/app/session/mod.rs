//! The open scene, and what has become of it since it was opened.

mod notices;
pub(crate) mod playback;
mod queue;
pub(crate) mod trace;
mod watchdog;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{history::History, mode::Mode};
use crate::physics::{Clock, Hitbox, walls::refresh_walls};
use crate::scene::{Presentation, Scene, SceneError, prediction::Baseline};
pub(crate) use notices::{Notices, Tone};
pub(crate) use queue::{EditQueue, serve_requests};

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
    /// Finds room for the labels of all that has been drawn.
    Label,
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
        .init_state::<Mode>()
        .init_resource::<EditQueue>()
        .init_resource::<Notices>()
        .add_systems(OnEnter(Mode::Learn), playback::play_at_normal_speed)
        .add_systems(Startup, announce_new_scene)
        .add_systems(Update, (notices::age, serve_requests).chain().in_set(FrameSystems::Edit));
}

/// All that the view needs of a session, when it draws with no window.
pub(crate) fn order_frame(app: &mut App) {
    use FrameSystems::*;
    let frame = (Edit, Files, Game, Simulate, Draw, DrawTools, Label);
    app.configure_sets(Update, frame.chain()).add_message::<SceneLoaded>();
}

/// The scene that Save writes: in a game that is the level, and not the attempt. A lesson's questions
/// are about its start.
pub(crate) fn scene_to_save(world: &World) -> Scene {
    match Mode::current(world) {
        Mode::Play => (*world.resource::<Session>().played()).clone(),
        _ if !world.resource::<Presentation>().predictions().is_empty() => {
            let session = world.resource::<Session>();
            let start = Some(session.baseline.restore(session.restarted(world)));
            start.filter(|start| start.start().is_ok()).unwrap_or_else(|| Scene::of(world))
        }
        _ => Scene::of(world),
    }
}

/// A scene has been opened. Reset does not count.
#[derive(Message)]
pub(crate) struct SceneLoaded;

#[derive(Resource, Default)]
pub(crate) struct Session {
    /// Its bodies are those that Reset brings back.
    pub start: Arc<Scene>,
    /// The level as it stood when its maker began to try it.
    pub trial: Option<Arc<Scene>>,
    /// Goes up with each change that would be worth saving.
    pub revision: u64,
    /// The most that the user has done to it.
    pub effort: Effort,
    /// Of a lesson, as it was opened.
    pub baseline: Baseline,
    /// How many times the user has spawned bodies in a pause.
    placements: u32,
    /// The tick at which the user arranged the bodies, which makes that the new start.
    set_up_at: Option<u64>,
    /// Whether `start` is still to be taken from there.
    is_start_stale: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// Clicks, throws and sliders.
    #[default]
    Playing,
    /// Moving, changing or removing what it came with.
    Rearranging,
    /// Drawing or writing something new.
    Building,
}

impl Session {
    pub fn new(start: Scene) -> Self {
        Self { baseline: Baseline::of(&start), start: Arc::new(start), ..default() }
    }

    pub fn is_untouched(&self, history: &History) -> bool {
        self.revision == 0 && !history.can_undo()
    }

    /// In a game, the scene as its author made it.
    pub fn played(&self) -> Arc<Scene> {
        self.trial.as_ref().unwrap_or(&self.start).clone()
    }

    /// The scene that Reset would give.
    pub fn restarted(&self, world: &World) -> Scene {
        let is_set_up =
            self.is_start_stale && self.set_up_at == Some(world.resource::<Clock>().ticks);
        if is_set_up { Scene::of(world) } else { self.start.rebuilt_as(world) }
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
}

/// Replaces the open scene, and forgets its history. If it fails, nothing changes.
pub(crate) fn open_scene(world: &mut World, scene: Scene) -> Result<(), SceneError> {
    scene.spawn(world)?;
    take_over(world, Session::new(scene), History::default());
    announce_new_scene(world);
    Ok(())
}

/// Makes these the session and the history of the scene that the world holds again.
pub(crate) fn resume(world: &mut World, mode: Mode, session: Session, history: History) {
    take_over(world, session, history);
    announce_scene(world, mode, Notices::default());
}

fn take_over(world: &mut World, session: Session, history: History) {
    world.insert_resource(session);
    world.insert_resource(EditQueue::default());
    history.install(world);
}

fn announce_new_scene(world: &mut World) {
    let start = world.resource::<Session>().start.clone();
    announce_scene(world, Mode::of(&start), Notices::of_warnings(&start));
}

fn announce_scene(world: &mut World, mode: Mode, notices: Notices) {
    world.insert_resource(notices);
    refresh_walls(world);
    world.write_message(SceneLoaded);
    trace::contents("load", world);
    mode.enter(world);
}
