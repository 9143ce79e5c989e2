//! The open scene, and what has become of it since it was opened.

mod attempt;
mod notices;
pub(crate) mod playback;
mod queue;
pub(crate) mod trace;
mod watchdog;

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{
    history::{History, Start},
    mode::Mode,
};
use crate::physics::walls::refresh_walls;
use crate::scene::{Presentation, Scene, SceneError, prediction::Parameters};
pub(crate) use attempt::Attempt;
pub(crate) use notices::{Notices, Tone};
pub(crate) use queue::{Added, EditQueue, serve_requests};

/// The steps of a frame in `Update`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FrameSystems {
    Edit,
    Files,
    Game,
    Simulate,
    Draw,
    /// Draws what the tools and the games show over the world.
    DrawTools,
    /// Finds room for the labels of all that has been drawn.
    Label,
}

/// The steps of egui's pass, which follows `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PassSystems {
    /// Runs before the panel, while a menu that this click will close still counts as open.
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
        .add_message::<Added>()
        .init_resource::<EditQueue>()
        .init_resource::<Notices>()
        .add_systems(OnEnter(Mode::Learn), playback::play_at_normal_speed)
        .add_systems(Startup, announce_new_scene)
        .add_systems(Update, (notices::age, serve_requests).chain().in_set(FrameSystems::Edit));
}

/// Orders the steps of a frame. A view with no window needs no more of a session.
pub(crate) fn order_frame(app: &mut App) {
    use FrameSystems::*;
    let frame = (Edit, Files, Game, Simulate, Draw, DrawTools, Label);
    app.configure_sets(Update, frame.chain())
        .add_message::<SceneLoaded>()
        .add_message::<RequestRedraw>();
}

/// The scene that Save writes. A game is saved as it was made, and a lesson with questions at its start.
pub(crate) fn scene_to_save(world: &World) -> Scene {
    match Mode::current(world) {
        Mode::Play => {
            let played = world.get_resource::<Attempt>().map(|attempt| &attempt.scene);
            Scene::clone(played.unwrap_or(&world.resource::<Session>().opened))
        }
        _ if !world.resource::<Presentation>().predictions().is_empty() => {
            let own = Parameters::of(&world.resource::<Session>().opened);
            let start = Some(own.applied_to(Start::scene(world)));
            start.filter(|start| start.check_room().is_ok()).unwrap_or_else(|| Scene::of(world))
        }
        _ => Start::with_present(world),
    }
}

/// A scene has been opened. Reset does not count.
#[derive(Message)]
pub(crate) struct SceneLoaded;

#[derive(Resource, Default)]
pub(crate) struct Session {
    /// The scene as it was opened.
    pub opened: Arc<Scene>,
    /// Goes up with each change that would be worth saving.
    pub revision: u64,
    /// The most that the user has done to the scene.
    pub effort: Effort,
    /// How many times the user has spawned bodies in a pause.
    placements: u32,
    /// The revision at which the world was last made from `opened`.
    opened_revision: u64,
    /// Whether a lesson's question is running. The user may then change nothing that it measures.
    pub is_locked: bool,
    /// Whether an edit has made the game's recorded solution lose.
    pub is_solution_defeated: bool,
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
    /// Starts a session for `scene`, which `world` has just been given.
    pub fn begin(world: &mut World, scene: Scene) {
        let opened = Arc::new(scene);
        world.insert_resource(Start::new(opened.clone()));
        world.insert_resource(Self { opened, ..default() });
    }

    pub fn is_untouched(&self, history: &History) -> bool {
        self.revision == 0 && !history.can_undo()
    }

    /// Makes a lesson that has just been saved the one that its questions are about.
    pub fn adopt_lesson(&mut self, lesson: Scene) {
        (self.opened, self.opened_revision) = (Arc::new(lesson), self.revision);
    }

    /// Whether the user is making a scene, and not just playing with one.
    fn is_building(&self) -> bool {
        self.effort > Effort::Playing
            || (self.opened.body_count() == 0 && self.opened.fixtures.is_empty())
    }

    fn note_undo_or_redo(&mut self, world: &mut World, event: &str) {
        self.revision += 1;
        trace::contents(event, world);
    }
}

/// Replaces the open scene, and forgets its history. If it fails, nothing changes.
pub(crate) fn open_scene(world: &mut World, scene: Scene) -> Result<(), SceneError> {
    scene.spawn(world)?;
    Session::begin(world, scene);
    install_history(world, History::default());
    announce_new_scene(world);
    Ok(())
}

/// Installs the session and the history of a scene that has just been restored.
pub(crate) fn resume(world: &mut World, mode: Mode, session: Session, history: History) {
    world.insert_resource(session);
    install_history(world, history);
    world.resource_mut::<Notices>().shown = None;
    announce_scene(world, mode);
}

fn install_history(world: &mut World, history: History) {
    world.insert_resource(EditQueue::default());
    history.install(world);
}

fn announce_new_scene(world: &mut World) {
    let scene = world.resource::<Session>().opened.clone();
    world.resource_mut::<Notices>().show_warnings(&scene);
    announce_scene(world, Mode::of(&scene));
}

fn announce_scene(world: &mut World, mode: Mode) {
    refresh_walls(world);
    world.write_message(SceneLoaded);
    trace::contents("load", world);
    mode.enter(world);
}
