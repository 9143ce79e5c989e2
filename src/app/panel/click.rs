//! What a click spawns.

use bevy_egui::egui::{Button, Ui, Vec2};

use super::{
    Controls, kind,
    number_input::{NumberInput, Unit},
    tips::Tip,
    widgets::options_or_menu,
};
use crate::app::{language::phrase, tools::spawner::ThrowSpin};
use crate::physics::Hitbox;
use crate::scene::{BodyKind, limits};

const COUNT: NumberInput =
    NumberInput::new(phrase!("click-count"), Unit::None, 1.0..=1000.0, 1.0..=10_000.0, 0);
const SPEED: NumberInput =
    NumberInput::new(phrase!("click-speed"), Unit::Speed, 0.0..=10.0, limits::SPEED, 1);
/// The bar shows the radius only if it has this many points to spare.
const ROOM_FOR_RADIUS: f32 = 250.0;
const ROOM_FOR_WORDS: f32 = 320.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let mut kind = controls.options.spawner.kind;
    kind::show(ui, &mut kind, &controls.world.settings);
    set_kind(controls, kind);
    let mut count = controls.options.spawner.count as f64;
    COUNT.show(ui, &mut count);
    controls.options.spawner.count = count.round() as usize;
    SPEED.show(ui, &mut controls.options.spawner.speed);
}

/// Shows the most used options, in the bar above the world.
pub(super) fn show_compact(ui: &mut Ui, controls: &mut Controls) {
    if ui.available_size_before_wrap().x > ROOM_FOR_WORDS {
        ui.label(COUNT.name.text()).tip(COUNT.name.tip());
    }
    for count in [1, 10, 100] {
        let button =
            Button::new(count.to_string()).selected(controls.options.spawner.count == count);
        let button = button.min_size(Vec2::splat(ui.spacing().interact_size.y));
        if ui.add(button).tip(COUNT.name.tip()).clicked() {
            controls.options.spawner.count = count;
        }
    }
    let mut kind = controls.options.spawner.kind;
    if kind.rotates(&controls.world.settings) {
        ui.separator();
        let spins = [
            (ThrowSpin::Own, phrase!("throw-plain")),
            (ThrowSpin::Top, phrase!("throw-topspin")),
            (ThrowSpin::Back, phrase!("throw-backspin")),
        ];
        options_or_menu(ui, &mut controls.options.spawner.throw_spin, &spins, 0.0);
    }
    if let Hitbox::Circle { radius } = &mut kind.hitbox
        && ui.available_size_before_wrap().x > ROOM_FOR_RADIUS
    {
        ui.separator();
        ui.label(kind::RADIUS.name.text());
        ui.spacing_mut().slider_width = 90.0;
        kind::RADIUS.slider(ui, radius);
        kind::RADIUS.field(ui, radius);
    }
    set_kind(controls, kind);
}

/// Also records the kind in the scene, which saves it.
fn set_kind(controls: &mut Controls, kind: BodyKind) {
    if kind != controls.options.spawner.kind {
        (controls.options.spawner.kind, controls.options.shown.click) = (kind, Some(kind));
    }
}
