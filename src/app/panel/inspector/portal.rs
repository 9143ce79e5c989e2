//! A portal's values.

use bevy::math::DVec2;
use bevy_egui::egui::Ui;
use egui_phosphor::regular as icon;

use super::{HEADING, POSITION, wall::LENGTH};
use crate::app::{
    language::{Phrase, phrase},
    panel::{tips::Tip, widgets::row},
    tools::reshape::centered,
    view::portals::heading,
};
use crate::physics::{Portal, Velocity};

pub(super) fn show(ui: &mut Ui, portal: &mut Portal) {
    mouth(ui, phrase!("portal-entrance"), &mut portal.from);
    ui.separator();
    mouth(ui, phrase!("portal-exit"), &mut portal.to);
}

fn mouth(ui: &mut Ui, name: Phrase, ends: &mut [DVec2; 2]) {
    let flip = phrase!("portal-flip");
    let text = format!("{} {}", icon::ARROWS_DOWN_UP, flip.text());
    if row(ui, name, 2.0, |ui| ui.button(text).tip(flip.tip()).clicked()) {
        ends.reverse();
    }
    let (mut middle, mut length) = (ends[0].midpoint(ends[1]), ends[0].distance(ends[1]));
    let mut degrees = Velocity(heading(*ends)).heading();
    let fields = POSITION.pair(ui, &mut middle)
        | LENGTH.row(ui, &mut length)
        | HEADING.named(phrase!("portal-heading")).row(ui, &mut degrees);
    if fields.changed() {
        *ends = centered([DVec2::ZERO, Velocity::from_heading(degrees, length).0.perp()], middle);
    }
}
