//! What the panel's sections read and change, by job. A section takes only the parts that it needs.

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use bevy_egui::egui;

use super::{
    names::Named,
    tips::Tip,
    widgets::{add_traced, command_tip},
};
use crate::app::{
    feel::sound::Speaker,
    files::{
        Document, FileRequest, Files, PlayedScenes, SuspendedScene, parts::SavedParts,
        preferences::Preferences,
    },
    history::{History, tracks::Tracks},
    lab::{Lab, chart::Chart, quiz::Quiz, vectors::Vectors},
    melody::Melody,
    mode::{Embedded, Mode},
    play::{
        Play,
        progress::{HasStoredGame, Progress},
    },
    session::{EditQueue, Notices, Session, playback::Playback},
    tools::{
        Toolbox,
        commands::Command,
        hinges::Loads,
        placing::Placing,
        repeat::Repeating,
        selection::{Select, Selection},
        spawner::Spawner,
    },
};
use crate::physics::{
    Clock, Hitbox, Restitution, Seek, SolverDiagnostics, WallParts, WorldSettings,
};
use crate::scene::{
    Presentation, Rules, Switch,
    fixture::{Emitter, Zone},
};

#[derive(SystemParam)]
pub(crate) struct Controls<'w, 's> {
    pub world: WorldState<'w, 's>,
    pub actions: Actions<'w>,
    pub time: Timing<'w>,
    pub options: Options<'w>,
    pub library: Library<'w, 's>,
    pub play: Play<'w>,
    pub editors: Res<'w, GameEditors>,
}

/// Each function shows the settings that make the sandbox's scene one kind of game.
#[derive(Resource, Default)]
pub(crate) struct GameEditors(pub Vec<fn(&mut egui::Ui, &mut Controls)>);

/// The simulation, which the panel only reads.
#[derive(SystemParam)]
pub(crate) struct WorldState<'w, 's> {
    pub settings: Res<'w, WorldSettings>,
    pub rules: Res<'w, Rules>,
    pub seek: Option<Res<'w, Seek>>,
    pub clock: Res<'w, Clock>,
    pub solver: Res<'w, SolverDiagnostics>,
    pub selection: Res<'w, Selection>,
    pub bodies: Query<'w, 's, &'static Hitbox>,
    pub own_restitutions: Query<'w, 's, &'static Restitution>,
    pub walls: Query<'w, 's, WallParts>,
    pub emitters: Query<'w, 's, &'static Emitter>,
    pub zones: Query<'w, 's, &'static Zone>,
    pub switches: Query<'w, 's, &'static Switch>,
    pub loads: Loads<'w, 's>,
}

/// What the panel asks of the rest of the app.
#[derive(SystemParam)]
pub(crate) struct Actions<'w> {
    pub edits: ResMut<'w, EditQueue>,
    pub commands: MessageWriter<'w, Command>,
    pub figures: MessageWriter<'w, Chart>,
    pub files: ResMut<'w, Files>,
    pub notices: ResMut<'w, Notices>,
    pub selects: MessageWriter<'w, Select>,
    pub repeating: ResMut<'w, Repeating>,
    pub saved_parts: ResMut<'w, SavedParts>,
}

#[derive(SystemParam)]
pub(crate) struct Timing<'w> {
    pub playback: ResMut<'w, Playback>,
    pub history: Res<'w, History>,
    pub session: Res<'w, Session>,
    pub tracks: ResMut<'w, Tracks>,
}

/// Options of display and input. Changing them is not an edit of the world.
#[derive(SystemParam)]
pub(crate) struct Options<'w> {
    pub shown: ResMut<'w, Presentation>,
    pub preferences: ResMut<'w, Preferences>,
    pub speaker: Res<'w, Speaker>,
    pub melody: Option<Res<'w, Melody>>,
    pub toolbox: ResMut<'w, Toolbox>,
    pub spawner: ResMut<'w, Spawner>,
    pub placing: ResMut<'w, Placing>,
    pub lab: ResMut<'w, Lab>,
    pub quiz: ResMut<'w, Quiz>,
    pub vectors: ResMut<'w, Vectors>,
}

/// The open scene, and what is known about the other scenes.
#[derive(SystemParam)]
pub(crate) struct Library<'w, 's> {
    pub mode: Res<'w, State<Mode>>,
    pub embedded: Option<Res<'w, Embedded>>,
    pub document: Res<'w, Document>,
    pub played: Res<'w, PlayedScenes>,
    pub sandbox: Option<Res<'w, SuspendedScene>>,
    pub progress: Res<'w, Progress>,
    pub has_stored_game: Res<'w, HasStoredGame>,
    /// The request that reopens each mode's last scene.
    pub last_scenes: Local<'s, HashMap<Mode, Option<FileRequest>>>,
    pub last_course: Local<'s, Option<FileRequest>>,
}

impl Actions<'_> {
    pub fn button(&mut self, ui: &mut egui::Ui, command: Command, button: egui::Button) {
        let button = add_traced(ui, command.name().0, button).named(command.name());
        if button.tip_ui(|ui| command_tip(ui, command)).clicked() {
            self.commands.write(command);
        }
    }
}
