//! The lab's drawer, under the world.

mod chart;
mod collisions;
mod explanation;
mod gas;
mod ledger;
mod plot;
#[cfg(feature = "bench-internals")]
pub(crate) mod rig;
mod vector_sum;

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
    lab::{events::EventLog, speeds::SpeedParts},
    language::{phrase, tr},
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

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, data: &mut LabData) {
    if let Page::Plot(quantity) = controls.options.lab.page {
        controls.options.lab.quantity = quantity;
    }
    if is_phone(ui.ctx()) {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal_wrapped(|ui| pages(ui, controls));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            subpages(ui, controls, data)
        });
    } else {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            controls.options.lab.is_open ^=
                ui.add(icon_button(icon::X, 22.0)).tip(tr!("dismiss")).clicked();
            pages(ui, controls);
            ui.add_space(20.0);
            subpages(ui, controls, data);
        });
    }
    ui.separator();
    match controls.options.lab.page {
        Page::Bounce | Page::Wheel => explanation::show(ui, controls, data),
        Page::Plot(quantity) => plot::show(ui, controls, data, quantity),
        Page::Ledger => ledger::show(ui, &controls.world, data),
        Page::Bodies | Page::Impact => collisions::show(ui, controls, data),
        Page::Gas(plot) => gas::show(ui, controls, data, plot),
    }
}

fn pages(ui: &mut Ui, controls: &mut Controls) {
    let page = controls.options.lab.page;
    let tabs = [
        (Page::Bounce, phrase!("lab-bounce")),
        (Page::Wheel, phrase!("lab-wheel")),
        (if page == Page::Impact { page } else { Page::Bodies }, phrase!("lab-collisions")),
        (if let Page::Gas(_) = page { page } else { Page::Gas(default()) }, phrase!("lab-gas")),
        (Page::Plot(controls.options.lab.quantity), phrase!("lab-plots")),
        (Page::Ledger, phrase!("lab-ledger")),
    ];
    options(ui, &mut controls.options.lab.page, &tabs);
}

/// Shows the tabs and buttons that belong to the current page.
fn subpages(ui: &mut Ui, controls: &mut Controls, data: &mut LabData) {
    match &mut controls.options.lab.page {
        Page::Bounce | Page::Wheel => explanation::choose_event(ui, controls, data),
        Page::Plot(quantity) => {
            let count = plot::QUANTITIES.len() - usize::from(data.counters.is_empty());
            options(ui, quantity, &plot::QUANTITIES[..count])
        }
        page @ (Page::Bodies | Page::Impact) => {
            let tabs =
                [(Page::Bodies, phrase!("plot-bodies")), (Page::Impact, phrase!("lab-impact"))];
            options(ui, page, &tabs);
            if *page == Page::Impact {
                explanation::choose_event(ui, controls, data);
            }
        }
        Page::Gas(plot) => options(ui, plot, &gas::PLOTS),
        Page::Ledger => {}
    }
}
