//! Levels: the player aims, builds or leads, to bring bodies to a goal past the gems.

mod card;
mod draw;
mod editor;
pub(crate) mod game;
mod input;
mod panel;
pub(crate) mod round;
pub(crate) mod solution_check;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{
    files::activity,
    panel::GameEditors,
    panel::game::{GameOverlays, add_display},
    play,
    session::{FrameSystems, PassSystems},
};
use game::{LevelGame, Plans};

pub(super) fn plugin(app: &mut App) {
    play::add_game::<LevelGame>(app);
    add_display::<LevelGame>(app);
    activity::register_resource::<round::Round>(app);
    round::add_referee(app.world_mut());
    app.world_mut().get_resource_or_init::<GameEditors>().0.push(editor::show);
    let input = (input::follow_keys, input::aim_and_record, input::follow_strokes).chain();
    let pass = (input.in_set(PassSystems::Intercept), card::show.in_set(GameOverlays));
    let is_played = || resource_exists::<LevelGame>;
    app.add_plugins(solution_check::plugin)
        .init_resource::<Plans>()
        .add_systems(EguiPrimaryContextPass, pass.run_if(is_played()))
        .add_systems(Update, draw::draw.run_if(is_played()).in_set(FrameSystems::DrawTools));
}
