//! The card that offers three upgrades.

use bevy_egui::egui::{self, FontId, Ui};

use super::{
    game::{Cascade, Move},
    rules::upgrades::Upgrade,
    sketch, upgrade_labels, upgrade_pictures,
};
use crate::app::{
    language::tr,
    panel::{game::card, theme::color32, touch},
    view::palette::colors,
};

const PADDING: f32 = 6.0;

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
    let indent = sketch::SIZE.x + 3.0 * PADDING;
    let lay_out = |text: String, size: f32, color| {
        let (font, width) = (FontId::proportional(size), ui.available_width() - indent - PADDING);
        ui.painter().layout(text, font, color32(color), width)
    };
    let name = lay_out(upgrade_labels::name(upgrade, level), 17.0, colors().accent);
    let gain = lay_out(upgrade_labels::describe(upgrade).1.tip(), 14.0, colors().text);
    let text_height = name.size().y + 2.0 + gain.size().y;
    let size = egui::vec2(ui.available_width(), text_height.max(sketch::SIZE.y) + 2.0 * PADDING);
    let (rect, response) = ui.allocate_exact_size(size, egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, name.text()));
    let (painter, is_lit) = (ui.painter(), response.hovered() || response.has_focus());
    painter.rect_filled(
        rect,
        10,
        color32(if is_lit { colors().control_lit } else { colors().control }),
    );
    let corner = rect.left_center() + egui::vec2(PADDING, -0.5 * sketch::SIZE.y);
    upgrade_pictures::draw(painter, corner, upgrade);
    if !touch::is_in_use(ui.ctx()) {
        let (place, font) = (rect.right_top() + egui::vec2(-9.0, 6.0), FontId::proportional(13.0));
        painter.text(place, egui::Align2::RIGHT_TOP, key, font, color32(colors().faint_text));
    }
    let corner = rect.left_center() + egui::vec2(indent, -0.5 * text_height);
    painter.galley(corner + egui::vec2(0.0, name.size().y + 2.0), gain, egui::Color32::WHITE);
    painter.galley(corner, name, egui::Color32::WHITE);
    response
}
