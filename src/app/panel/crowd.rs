//! The control for the number of bodies.

use bevy_egui::egui::{Id, Ui};

use super::{
    Controls, WorldState,
    number_input::{NumberInput, Unit},
};
use crate::app::{edit::Edit, language::phrase};
use crate::scene::limits;

/// With more bodies than this, the control is shown outside its section.
const LARGE: usize = 20_000;

const COUNT: NumberInput =
    NumberInput::new(phrase!("bodies"), Unit::None, 1.0..=1e6, 0.0..=limits::BODIES as f64, 0);

/// The control never returns to its section, or it would vanish while the user lowers the count.
pub(super) fn is_in_sight(ui: &Ui, world: &WorldState) -> bool {
    ui.data_mut(|data| {
        let is_out = data.get_temp_mut_or(Id::new("count in sight"), false);
        *is_out |= world.bodies.count() > LARGE;
        *is_out
    })
}

pub(super) fn count(ui: &mut Ui, controls: &mut Controls) {
    let (actual, held) = (controls.world.bodies.count(), Id::new("wanted count"));
    let mut wanted = ui.data(|data| data.get_temp(held)).flatten().unwrap_or(actual as f64);
    let dial = COUNT.show(ui, &mut wanted);
    // Spawning a million bodies takes a moment, so the edit waits until the slider is released.
    let is_held = dial.is_pointer_button_down_on();
    ui.data_mut(|data| data.insert_temp(held, is_held.then_some(wanted)));
    if !is_held && wanted.round() as usize != actual {
        let (kind, speed) = (controls.options.spawner.kind, controls.options.spawner.speed);
        controls.actions.edits.push(Edit::Populate { count: wanted.round() as usize, kind, speed });
    }
}
