//! The card that offers three upgrades.

use bevy_egui::egui::{self, Ui};

use super::{
    game::{Cascade, Move},
    rules::upgrades::Upgrade,
    upgrade_labels,
};
use crate::app::{
    language::tr,
    panel::{game::card, theme::color32, touch},
    view::palette::colors,
};

/// `keys` says which of the keys 1, 2 and 3 have been pressed.
pub(super) fn show(ui: &mut Ui, cascade: &Cascade, keys: [bool; 3]) -> Option<Move> {
    let run = &cascade.run;
    ui.vertical_centered(|ui| card::heading(ui, tr!("cascade-pick"), colors().text));
    let mut chosen = None;
    for (rank, (upgrade, is_pressed)) in run.offer().into_iter().zip(keys).enumerate() {
        ui.add_space(2.0);
        let card = upgrade_card(ui, upgrade, run.upgrades.level(upgrade) + 1, rank + 1);
        if card.clicked() || is_pressed {
            chosen = Some(Move::Choose(upgrade));
        }
    }
    chosen
}

fn upgrade_card(ui: &mut Ui, upgrade: Upgrade, level: u32, key: usize) -> egui::Response {
    let (mark, phrase) = upgrade_labels::describe(upgrade);
    let lay_out = |text: String, size: f32, color| {
        ui.painter().layout(
            text,
            egui::FontId::proportional(size),
            color32(color),
            ui.available_width() - 88.0,
        )
    };
    let name = lay_out(upgrade_labels::name(upgrade, level), 17.0, colors().text);
    let tip = lay_out(phrase.tip(), 13.0, colors().faint_text);
    let size = egui::vec2(ui.available_width(), name.size().y + tip.size().y + 24.0);
    let (rect, response) = ui.allocate_exact_size(size, egui::Sense::click());
    let (painter, is_lit) = (ui.painter(), response.hovered() || response.has_focus());
    painter.rect_filled(
        rect,
        10,
        color32(if is_lit { colors().control_lit } else { colors().control }),
    );
    let write = |place, text: String, size, color| {
        painter.text(
            place,
            egui::Align2::CENTER_CENTER,
            text,
            egui::FontId::proportional(size),
            color32(color),
        )
    };
    write(rect.left_center() + egui::vec2(31.0, 0.0), mark.to_owned(), 32.0, colors().accent);
    if !touch::is_in_use(ui.ctx()) {
        write(
            rect.right_center() - egui::vec2(15.0, 0.0),
            key.to_string(),
            14.0,
            colors().faint_text,
        );
    }
    let corner = rect.left_top() + egui::vec2(62.0, 10.0);
    painter.galley(corner + egui::vec2(0.0, name.size().y + 3.0), tip, egui::Color32::WHITE);
    painter.galley(corner, name, egui::Color32::WHITE);
    response
}
