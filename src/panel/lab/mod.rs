//! The lab's drawer, under the world.

mod explanation;
mod ledger;
mod plot;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls,
    widgets::{choice, icon_button},
};
use crate::{
    history::Moment,
    lab::events::Events,
    language::{phrase, tr},
    physics::{BodyId, Hitbox, Ledger, Mass, Position, Velocity},
    scene::lesson::Page,
};

pub(super) const HEIGHT: f32 = 246.0;

/// What the lab's pages read and change, beside the [`Controls`].
#[derive(SystemParam)]
pub(super) struct Bench<'w, 's> {
    moment: Res<'w, Moment>,
    ledger: Option<Res<'w, Ledger>>,
    events: ResMut<'w, Events>,
    hitboxes: Query<'w, 's, (&'static BodyId, &'static Hitbox)>,
    bodies: Query<'w, 's, (&'static Position, &'static Velocity, &'static Hitbox, &'static Mass)>,
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, bench: &mut Bench) {
    if let Page::Plot(quantity) = controls.lab.page {
        controls.lab.quantity = quantity;
    }
    let tabs = ui.horizontal(|ui| {
        controls.lab.is_open ^=
            ui.add(icon_button(icon::X, 22.0)).on_hover_text(tr!("dismiss")).clicked();
        let tabs = [
            (Page::Bounce, phrase!("lab-bounce")),
            (Page::Wheel, phrase!("lab-wheel")),
            (Page::Plot(controls.lab.quantity), phrase!("lab-plots")),
            (Page::Ledger, phrase!("lab-ledger")),
        ];
        choice(ui, None, &mut controls.lab.page, &tabs);
    });
    let bar = tabs.response.rect.translate(egui::vec2(tabs.response.rect.width() + 24.0, 0.0));
    let bar = bar.with_max_x(ui.max_rect().right().max(bar.left() + 1.0));
    let mut bar = ui.new_child(
        egui::UiBuilder::new()
            .max_rect(bar)
            .layout(egui::Layout::left_to_right(egui::Align::Center)),
    );
    ui.separator();
    match controls.lab.page {
        Page::Bounce | Page::Wheel => explanation::show(ui, &mut bar, controls, bench),
        Page::Plot(quantity) => plot::show(ui, &mut bar, controls, bench, quantity),
        Page::Ledger => ledger::show(ui, controls, bench),
    }
}
