//! The lab's drawer, under the world.

mod chart;
mod collisions;
mod explanation;
mod gas;
mod ledger;
mod pages;
mod plot;
#[cfg(feature = "bench-internals")]
pub(crate) mod rig;
mod vector_sum;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::Ui;

use super::Controls;
use crate::app::{
    history::Moment,
    lab::{events::EventLog, speeds::SpeedParts},
    tools::selection::BodyParts,
};
use crate::physics::{BodyId, Hitbox, Ledger, diagnostics::ledger::EnergyParts};
use crate::scene::{
    counter::{CountedParts, Counter},
    fixture::FixtureId,
    lesson::Page,
};

/// What the lab's pages read and change, beside the [`Controls`].
#[derive(SystemParam)]
pub(super) struct LabData<'w, 's> {
    moment: Res<'w, Moment>,
    ledger: Option<Res<'w, Ledger>>,
    events: ResMut<'w, EventLog>,
    hitboxes: Query<'w, 's, (&'static BodyId, &'static Hitbox, Option<&'static Name>)>,
    bodies: Query<'w, 's, EnergyParts<'static>>,
    editable: Query<'w, 's, BodyParts>,
    speeds: Query<'w, 's, SpeedParts<'static>>,
    counters: Query<'w, 's, (&'static FixtureId, &'static Counter)>,
    counted: Query<'w, 's, CountedParts<'static>>,
}

/// Each `visit` to a scene scrolls on its own.
pub(super) fn show(ui: &mut Ui, controls: &mut Controls, data: &mut LabData, visit: u64) {
    if let Page::Plot(quantity) = controls.options.lab.page {
        controls.options.lab.quantity = quantity;
    }
    pages::show(ui, controls, data);
    ui.add_space(2.0);
    let page = controls.options.lab.page;
    ui.push_id((visit, std::mem::discriminant(&page)), |ui| match page {
        Page::Bounce | Page::Wheel => explanation::show(ui, controls, data),
        Page::Plot(quantity) => plot::show(ui, controls, data, quantity),
        Page::Ledger => ledger::show(ui, &controls.world, data),
        Page::Bodies | Page::Impact => collisions::show(ui, controls, data),
        Page::Gas(plot) => gas::show(ui, controls, data, plot),
    });
}
