//! The controls for the friction, drag and gravity that bodies have in place of the world's.

use bevy_egui::egui::{self, Ui};

use super::{
    number_input::{NumberInput, Unit},
    property::{derived, shared},
    tips::Tip,
    world::{DRAG, FRICTION},
};
use crate::app::language::phrase;
use crate::physics::WorldSettings;
use crate::scene::{BodyKind, keys::KIND};

const GRAVITY_SCALE: NumberInput = NumberInput::new(
    phrase!("gravity-scale"),
    Unit::None,
    -1.0..=3.0,
    KIND.range("gravity_scale"),
    2,
);

/// It is folded away, since most bodies keep the world's.
pub(super) fn show(ui: &mut Ui, kinds: &mut [&mut BodyKind], world: &WorldSettings) {
    if kinds.is_empty() {
        return ui.skip_ahead_auto_ids(1);
    }
    let name = phrase!("own-settings");
    let has_any = kinds.iter().any(|kind| kind.own_settings() != (None, None, None));
    let header = egui::CollapsingHeader::new(name.text()).id_salt(name.0).default_open(has_any);
    let header = header.show_unindented(ui, |ui| {
        shared(ui, kinds.iter_mut().map(|it| &mut it.friction), |ui, own| {
            FRICTION.named(phrase!("body-friction")).optional(ui, own, world.friction)
        });
        shared(ui, kinds.iter_mut().map(|it| &mut it.drag), |ui, own| {
            DRAG.named(phrase!("body-drag")).optional(ui, own, world.drag)
        });
        derived(
            ui,
            kinds,
            |kind| kind.gravity_scale.unwrap_or(1.0),
            |kind, scale| kind.gravity_scale = (scale != 1.0).then_some(scale),
            |ui, scale| GRAVITY_SCALE.row(ui, scale),
        );
    });
    header.header_response.tip(name.tip());
}
