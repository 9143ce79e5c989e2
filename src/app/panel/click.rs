//! What a click spawns.

use bevy_egui::egui::{Button, Ui};

use super::{
    Controls, kind,
    widgets::{Dial, Unit},
};
use crate::{
    app::language::phrase,
    physics::Hitbox,
    scene::{BodyKind, limits},
};

const COUNT: Dial = Dial {
    name: phrase!("click-count"),
    unit: Unit::None,
    usual: 1.0..=1000.0,
    allowed: 1.0..=10_000.0,
    decimals: 0,
};
const SPEED: Dial = Dial {
    name: phrase!("click-speed"),
    unit: Unit::Speed,
    usual: 0.0..=10.0,
    allowed: 0.0..=*limits::MAX_SPEED.end(),
    decimals: 1,
};
/// With less, the radius is left to the panel.
const ROOM_FOR_RADIUS: f32 = 250.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let mut kind = controls.spawner.kind;
    kind::show(ui, &mut kind, controls.settings.restitution);
    set_kind(controls, kind);
    let mut count = controls.spawner.count as f64;
    COUNT.show(ui, &mut count);
    controls.spawner.count = count.round() as usize;
    SPEED.show(ui, &mut controls.spawner.speed);
}

/// The two that are wanted most, for the bar above the world.
pub(super) fn show_briefly(ui: &mut Ui, controls: &mut Controls) {
    ui.label(COUNT.name.text()).on_hover_text(COUNT.name.tip());
    for count in [1, 10, 100] {
        let button = Button::new(count.to_string()).selected(controls.spawner.count == count);
        if ui.add(button).on_hover_text(COUNT.name.tip()).clicked() {
            controls.spawner.count = count;
        }
    }
    let mut kind = controls.spawner.kind;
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

/// It is saved with the scene.
fn set_kind(controls: &mut Controls, kind: BodyKind) {
    if kind != controls.spawner.kind {
        (controls.spawner.kind, controls.shown.click) = (kind, Some(kind));
    }
}
