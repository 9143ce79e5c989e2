//! The lab's drawer, under the world.

mod explanation;
mod ledger;
mod plot;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::Ui;
use egui_phosphor::regular as icon;

use super::{
    Controls, is_phone,
    tips::Tip,
    widgets::{icon_button, options},
};
use crate::app::{
    history::Moment,
    lab::events::Events,
    language::{phrase, tr},
};
use crate::physics::{BodyId, Hitbox, Ledger, ledger::EnergyParts};
use crate::scene::lesson::Page;

/// What the lab's pages read and change, beside the [`Controls`].
#[derive(SystemParam)]
pub(super) struct Bench<'w, 's> {
    moment: Res<'w, Moment>,
    ledger: Option<Res<'w, Ledger>>,
    events: ResMut<'w, Events>,
    hitboxes: Query<'w, 's, (&'static BodyId, &'static Hitbox)>,
    bodies: Query<'w, 's, EnergyParts<'static>>,
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, bench: &mut Bench) {
    if let Page::Plot(quantity) = controls.options.lab.page {
        controls.options.lab.quantity = quantity;
    }
    if is_phone(ui.ctx()) {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal_wrapped(|ui| pages(ui, controls));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            subjects(ui, controls, bench)
        });
    } else {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            controls.options.lab.is_open ^=
                ui.add(icon_button(icon::X, 22.0)).tip(tr!("dismiss")).clicked();
            pages(ui, controls);
            ui.add_space(20.0);
            subjects(ui, controls, bench);
        });
    }
    ui.separator();
    match controls.options.lab.page {
        Page::Bounce | Page::Wheel => explanation::show(ui, controls, bench),
        Page::Plot(quantity) => plot::show(ui, controls, bench, quantity),
        Page::Ledger => ledger::show(ui, &controls.world, bench),
    }
}

fn pages(ui: &mut Ui, controls: &mut Controls) {
    let tabs = [
        (Page::Bounce, phrase!("lab-bounce")),
        (Page::Wheel, phrase!("lab-wheel")),
        (Page::Plot(controls.options.lab.quantity), phrase!("lab-plots")),
        (Page::Ledger, phrase!("lab-ledger")),
    ];
    options(ui, &mut controls.options.lab.page, &tabs);
}

/// Chooses what the page is about.
fn subjects(ui: &mut Ui, controls: &mut Controls, bench: &mut Bench) {
    match &mut controls.options.lab.page {
        Page::Bounce | Page::Wheel => explanation::choose_event(ui, controls, bench),
        Page::Plot(quantity) => options(ui, quantity, &plot::QUANTITIES),
        Page::Ledger => {}
    }
}
