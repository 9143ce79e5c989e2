//! The places in the window where a game shows itself, and the widgets that games share.

pub(crate) mod card;
pub(crate) mod scoreboard;
pub(crate) mod stars;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, scenes,
    tips::Tip,
    widgets::{equal_button_size, wide_button},
};
use crate::app::{
    language::{Phrase, phrase, tr},
    play::{Game, Phase, Play, PlayRequest, TrialRequest},
    tools::commands::Command,
};
use crate::physics::Control;
use crate::scene::{Scene, fixture::Fixture};

pub(crate) trait GameDisplay {
    /// Shows what the player needs in the course of the game. A phone always has it in sight.
    fn show_status(&mut self, ui: &mut Ui, controls: &mut Controls);

    /// Shows the rest, such as the ways to other games.
    fn show_more(&mut self, ui: &mut Ui, controls: &mut Controls);

    /// The line under the arena, which says what to do now.
    fn instruction(&self, phase: Phase, scene: &Scene) -> Option<Phrase>;

    /// Help's rows for the game's own keys: each key, and what it does.
    fn keys(&self) -> Vec<(String, String)> {
        key_rows(&[
            (Command::TogglePause, phrase!("keys-go")),
            (Command::Reset, phrase!("game-retry")),
            (Command::StepBack, phrase!("keys-turn-aim")),
            (Command::Step, phrase!("keys-turn-aim")),
            (Command::Undo, phrase!("keys-remove-wall")),
        ])
    }
}

/// The systems that draw a game's numbers and cards over the world.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GameOverlays;

/// What the game that is played has to say outside the panel.
#[derive(Resource, Default)]
pub(super) struct GameHelp {
    pub instruction: Option<Phrase>,
    pub keys: Vec<(String, String)>,
}

type Borrower<'a> = dyn FnMut(&mut World, Option<&mut dyn GameDisplay>) + 'a;

/// Each lends one game's resource to a borrower, and says whether that game is being played.
#[derive(Resource, Clone, Default)]
pub(super) struct Lenders(Vec<fn(&mut World, &mut Borrower) -> bool>);

pub(crate) fn add_display<G: Game + GameDisplay>(app: &mut App) {
    app.world_mut().get_resource_or_init::<Lenders>().0.push(|world, borrower| {
        world
            .try_resource_scope(|world, mut game: Mut<G>| borrower(world, Some(&mut *game)))
            .is_some()
    });
}

/// Calls `borrower` once, with the game that is being played if there is one.
pub(super) fn with_game(world: &mut World, borrower: &mut Borrower) {
    let Lenders(lenders) = world.get_resource_or_init::<Lenders>().clone();
    if !lenders.iter().any(|lend| lend(world, borrower)) {
        borrower(world, None);
    }
}

impl GameHelp {
    pub fn of(game: &dyn GameDisplay, play: &Play) -> Self {
        let instruction = match (play.phase(), &play.attempt) {
            (Phase::Paused, _) => Some(phrase!("how-paused")),
            (Phase::Over, _) | (_, None) => None,
            (phase, Some(attempt)) => game.instruction(phase, &attempt.scene),
        };
        Self { instruction, keys: game.keys() }
    }
}

pub(crate) fn key_rows(rows: &[(Command, Phrase)]) -> Vec<(String, String)> {
    rows.iter().map(|(command, meaning)| (command.keys(), meaning.text())).collect()
}

/// Says how to work the scene's flippers or paddle, if it has any and time is running.
pub(crate) fn steering_instruction(phase: Phase, scene: &Scene) -> Option<Phrase> {
    let control = scene.fixtures.iter().filter_map(Fixture::wall).find_map(|wall| wall.control);
    control.filter(|_| phase == Phase::Running).map(|control| match control {
        Control::Flipper { .. } => phrase!("how-flip"),
        _ => phrase!("how-paddle"),
    })
}

/// The button for Go or Retry. It leaves room in its row for so many `others`, and gives their size.
pub(crate) fn go_button(ui: &mut Ui, play: &mut Play, can_go: bool, others: usize) -> egui::Vec2 {
    let size = equal_button_size(ui, 1 + others, 32.0);
    let (icon, name, request) = match play.phase() {
        Phase::Ready => (icon::PLAY, phrase!("game-go"), PlayRequest::Go),
        _ => (icon::ARROW_COUNTER_CLOCKWISE, phrase!("game-retry"), PlayRequest::Retry),
    };
    let is_enabled = can_go || request == PlayRequest::Retry;
    let button = wide_button(format!("{icon} {}", name.text()), size).selected(is_enabled);
    let button = ui.add_enabled(is_enabled, button);
    if button.tip(name.tip()).clicked() {
        play.request(request);
    }
    size
}

/// The button that plays the game that is being made.
pub(crate) fn try_button(ui: &mut Ui, play: &mut Play, name: Phrase, is_enabled: bool) {
    let size = egui::vec2(ui.available_width(), 28.0);
    let button = wide_button(format!("{} {}", icon::FLAG, name.text()), size);
    let button = ui.add_enabled(is_enabled, button.selected(is_enabled));
    play.trial_requests.write_batch(button.clicked().then_some(TrialRequest::Try));
}

/// The ways to a built-in game's neighbours, after `heading`, and the way to the sandbox.
pub(crate) fn navigation(
    ui: &mut Ui,
    controls: &mut Controls,
    can_edit: bool,
    heading: impl FnOnce(&mut Ui, &Controls),
) {
    let is_trial = controls.play.is_trial();
    if controls.library.document.built_in().is_some() && !is_trial {
        ui.horizontal(|ui| {
            heading(ui, controls);
            scenes::neighbours(ui, &controls.library, &mut controls.actions);
        });
    }
    if can_edit {
        edit_button(ui, &mut controls.play);
    }
}

pub(crate) fn edit_button(ui: &mut Ui, play: &mut Play) {
    let name = if play.is_trial() { phrase!("game-back-to-editing") } else { phrase!("game-edit") };
    if ui.button(format!("{} {}", icon::PENCIL_SIMPLE, name.text())).clicked() {
        play.trial_requests.write(TrialRequest::Edit);
    }
}

pub(crate) fn best_score(controls: &Controls) -> String {
    let best =
        controls.play.attempt.as_ref().map_or(0, |it| controls.library.progress.best(&it.name));
    tr!("best-score", score = best)
}
