//! How many bodies there are.

use bevy_egui::egui::Ui;

use super::{
    Controls,
    widgets::{Dial, Unit},
};
use crate::{
    app::{edit::Edit, language::phrase},
    scene::limits,
};

/// With more bodies than this, their number is in sight without unfolding anything.
pub(super) const LARGE: usize = 20_000;

const COUNT: Dial = Dial {
    name: phrase!("bodies"),
    unit: Unit::None,
    usual: 1.0..=1e6,
    allowed: 0.0..=limits::BODIES as f64,
    decimals: 0,
};

pub(super) fn count(ui: &mut Ui, controls: &mut Controls) {
    let actual = controls.bodies.count();
    let mut wanted = controls.wanted_count.unwrap_or(actual as f64);
    let dial = COUNT.show(ui, &mut wanted);
    // Spawning a million takes a moment, so it waits until the slider is let go.
    *controls.wanted_count = dial.is_pointer_button_down_on().then_some(wanted);
    if controls.wanted_count.is_none() && wanted.round() as usize != actual {
        let (kind, speed) = (controls.spawner.kind, controls.spawner.speed);
        controls.session.edit(Edit::Populate { count: wanted.round() as usize, kind, speed });
    }
}
