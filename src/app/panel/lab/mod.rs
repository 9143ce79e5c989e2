//! The lab's drawer, under the world.

mod explanation;
mod ledger;
mod plot;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls,
    widgets::{icon_button, options},
};
use crate::app::{
    history::Moment,
    lab::events::Events,
    language::{phrase, tr},
};
use crate::physics::{BodyId, Hitbox, Ledger, ledger::EnergyParts};
use crate::scene::lesson::Page;

const HEIGHT: f32 = 246.0;

/// What the lab's pages read and change, beside the [`Controls`].
#[derive(SystemParam)]
pub(super) struct Bench<'w, 's> {
    moment: Res<'w, Moment>,
    ledger: Option<Res<'w, Ledger>>,
    events: ResMut<'w, Events>,
    hitboxes: Query<'w, 's, (&'static BodyId, &'static Hitbox)>,
    bodies: Query<'w, 's, EnergyParts<'static>>,
}

pub(super) fn drawer(root: &mut Ui, controls: &mut Controls, bench: &mut Bench) {
    if controls.options.lab.is_open {
        let drawer = egui::Panel::bottom("lab")
            .resizable(false)
            .exact_size(HEIGHT.min(0.6 * root.available_height()));
        let frame =
            egui::Frame::side_top_panel(root.style()).inner_margin(egui::Margin::symmetric(10, 6));
        drawer.frame(frame).show(root, |ui| show(ui, controls, bench));
    }
}

fn show(ui: &mut Ui, controls: &mut Controls, bench: &mut Bench) {
    if let Page::Plot(quantity) = controls.options.lab.page {
        controls.options.lab.quantity = quantity;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        controls.options.lab.is_open ^=
            ui.add(icon_button(icon::X, 22.0)).on_hover_text(tr!("dismiss")).clicked();
        let tabs = [
            (Page::Bounce, phrase!("lab-bounce")),
            (Page::Wheel, phrase!("lab-wheel")),
            (Page::Plot(controls.options.lab.quantity), phrase!("lab-plots")),
            (Page::Ledger, phrase!("lab-ledger")),
        ];
        options(ui, &mut controls.options.lab.page, &tabs);
        ui.add_space(20.0);
        match &mut controls.options.lab.page {
            Page::Bounce | Page::Wheel => explanation::choose_event(ui, controls, bench),
            Page::Plot(quantity) => options(ui, quantity, &plot::QUANTITIES),
            Page::Ledger => {}
        }
    });
    ui.separator();
    match controls.options.lab.page {
        Page::Bounce | Page::Wheel => explanation::show(ui, controls, bench),
        Page::Plot(quantity) => plot::show(ui, controls, bench, quantity),
        Page::Ledger => ledger::show(ui, &controls.world, bench),
    }
}
