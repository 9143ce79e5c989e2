//! Marble races: a list of names, a course, and a winner that the seed alone decides.

mod broadcast;
mod captions;
mod distance_field;
mod editor;
mod entry_panel;
pub(crate) mod film;
mod form;
mod game;
mod generator;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod headless;
mod input;
pub(crate) mod line_up;
pub(crate) mod list;
mod looks;
mod panel;
pub(crate) mod referee;
pub(crate) mod result;
mod slow_motion;
mod stall;
#[cfg(test)]
mod tests;
mod view;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{
    files::store,
    mode::Mode,
    panel::{
        GameEditors,
        game::{GameOverlays, add_display},
    },
    play,
    session::{FrameSystems, PassSystems},
};
use crate::scene::{LEADER, Scene, race::RaceRules};
#[cfg(test)]
pub(crate) use {form::EntryForm, game::Race};

pub(super) fn plugin(app: &mut App) {
    play::add_game::<game::Race>(app);
    add_display::<game::Race>(app);
    store::install_data::<form::EntryForm>(app, "race.toml");
    app.world_mut().get_resource_or_init::<GameEditors>().0.push(editor::show);
    let racing = (
        (input::take_list, input::choose_racer, input::order_video).in_set(PassSystems::Intercept),
        panel::celebrate.in_set(GameOverlays),
    );
    let is_editing = || in_state(Mode::Sandbox);
    let drag = editor::drag_handles.run_if(is_editing()).in_set(PassSystems::Intercept);
    let draw = editor::draw.run_if(is_editing()).in_set(FrameSystems::DrawTools);
    app.add_systems(EguiPrimaryContextPass, (racing.run_if(resource_exists::<game::Race>), drag))
        .add_systems(Update, (view::systems(), draw));
}

/// A course with marbles on it and the camera on their leader, for its picture in the gallery.
pub(super) fn preview(course: &Scene) -> Option<Scene> {
    let entrants = list::numbered(2 * list::UNNAMED_RACERS);
    let rules = RaceRules { entrants, seed: Some(1), ..course.rules.race()?.clone() };
    let mut scene =
        line_up::LineUp::new(&line_up::race_scene(course, rules.clone()), &rules).ok()?.scene;
    scene.presentation.follow = Some(LEADER.to_owned());
    Some(scene)
}
