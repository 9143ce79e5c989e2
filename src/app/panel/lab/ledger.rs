//! The energy ledger.

use bevy_egui::egui::{self, Ui};

use super::LabData;
use crate::app::{
    language::{Language, Phrase, fixed, phrase, rounded, tr},
    panel::{WorldState, theme::color32, tips::Tip, widgets::note},
    view::palette::{Rgba, colors},
};
use crate::physics::{Totals, Work};

const WIDTH_FOR_COLUMNS: f32 = 620.0;

pub(super) fn show(ui: &mut Ui, world: &WorldState, data: &LabData) {
    let Some(ledger) = data.ledger.as_deref() else { return };
    let mut now = Totals::default();
    data.bodies.iter().for_each(|body| now.add(body, &world.settings));
    let Work { bounces, friction, drag, seek, edits } = ledger.work;
    let mut held = vec![
        (phrase!("ledger-opening"), ledger.opening, colors().faint_text),
        (phrase!("energy-kinetic"), now.kinetic, colors().velocity),
        (phrase!("energy-potential"), now.potential, colors().acceleration),
        (phrase!("energy-total"), now.energy(), colors().cone),
    ];
    if data.bodies.iter().any(|(.., (_, spin), _)| spin.is_some()) {
        held.insert(2, (phrase!("energy-rotation"), now.rotation, colors().belt));
    }
    let mut added = vec![
        (phrase!("ledger-bounces"), bounces),
        (phrase!("friction"), friction),
        (phrase!("ledger-drag"), drag),
        (phrase!("section-seek"), seek),
        (phrase!("ledger-edits"), edits),
    ];
    added.extend((ledger.heat != 0.0).then_some((phrase!("ledger-heat"), ledger.heat)));
    if ledger.pushes != 0.0 {
        added.insert(1, (phrase!("ledger-pushes"), ledger.pushes));
    }
    let amounts = held.iter().map(|entry| entry.1).chain(added.iter().map(|entry| entry.1));
    let largest = amounts.map(f64::abs).fold(1e-9, f64::max);
    let since = rounded(ledger.opened_at as f64 / world.settings.tick_rate, 2);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let count = if ui.available_width() < WIDTH_FOR_COLUMNS { 1 } else { 2 };
        ui.columns(count, |columns| {
            note(&mut columns[0], tr!("ledger-held"));
            for (name, joules, color) in held {
                row(&mut columns[0], name, joules, color, largest);
            }
            let last = &mut columns[count - 1];
            note(last, tr!("ledger-added", time = since));
            for (name, joules) in added {
                let color = if joules < 0.0 { colors().reversal } else { colors().cone };
                row(last, name, joules, color, largest);
            }
            row(last, phrase!("ledger-error"), ledger.error(&now), colors().warning, largest);
        });
    });
}

fn row(ui: &mut Ui, name: Phrase, joules: f64, color: Rgba, largest: f64) {
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width() - 16.0, 18.0), egui::Sense::hover());
    let amount = match joules.abs() {
        0.0 | 0.001..1e7 => fixed(joules, 3),
        _ => Language::current().localised(&format!("{joules:.1e}")),
    };
    let bar = egui::Rect {
        min: rect.lerp_inside([0.66, 0.25]),
        max: rect.lerp_inside([0.66 + 0.34 * (joules.abs() / largest).min(1.0) as f32, 0.75]),
    };
    let (font, painter) = (egui::TextStyle::Body.resolve(ui.style()), ui.painter());
    let write =
        |at, align, text| painter.text(at, align, text, font.clone(), color32(colors().text));
    write(rect.left_center(), egui::Align2::LEFT_CENTER, name.text());
    let amount = format!("{amount} {}", tr!("unit-energy"));
    write(bar.left_center() - egui::vec2(10.0, 0.0), egui::Align2::RIGHT_CENTER, amount);
    painter.rect_filled(bar, 2.0, color32(color));
    response.tip(name.tip());
}
