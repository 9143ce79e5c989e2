//! Cascade: a run of boards of pegs, with an upgrade after each.

mod cards;
mod close_up;
mod draw;
pub(crate) mod game;
mod hud;
mod input;
mod offer;
mod panel;
mod peg_marks;
pub(crate) mod rules;
pub(crate) mod runs;
mod sketch;
mod tally;
mod upgrade_labels;
mod upgrade_pictures;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{
    files::progress_file,
    panel::game::{GameOverlays, add_display},
    play::{self, progress::HasStoredGame},
    session::{FrameSystems, PassSystems},
};
use crate::scene::{Scene, game::GameRules};
use game::Cascade;
use rules::{run::Run, shot_scene::shot_scene};
use runs::Runs;

pub(super) fn plugin(app: &mut App) {
    play::add_turn_based_game::<Cascade>(app);
    add_display::<Cascade>(app);
    progress_file::install::<Runs>(app, "cascade");
    let draw = draw::draw.in_set(FrameSystems::DrawTools);
    let pass = (
        (input::follow_keys, input::follow_pointer).in_set(PassSystems::Intercept),
        (hud::show, cards::show).chain().in_set(GameOverlays),
    );
    let note_runs =
        |runs: Res<Runs>, mut has_any: ResMut<HasStoredGame>| has_any.0 = runs.latest().is_some();
    app.add_systems(Update, (draw.run_if(resource_exists::<Cascade>), note_runs))
        .add_systems(EguiPrimaryContextPass, pass.run_if(resource_exists::<Cascade>));
}

pub(super) fn first_board(scene: &Scene) -> Option<Scene> {
    let Some(GameRules::Cascade(rules)) = scene.rules.game else { return None };
    let run = Run::new(rules.seed.unwrap_or(1));
    Some(shot_scene(&run, &run.lay_out(), scene))
}
