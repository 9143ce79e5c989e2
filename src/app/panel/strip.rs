//! A strip for text, which takes its room from the world.

use bevy_egui::egui::{self, Ui};

use super::theme::color32;
use crate::app::view::palette::colors;

/// A strip's least height, in points. It holds two lines of small letters, so that the world seldom
/// has to move.
pub(super) const HEIGHT: f32 = 28.0;
/// A strip takes at most this fraction of the world's height. A longer notice scrolls.
const MOST_SHARE: f32 = 0.5;

/// Cuts a strip from one `side` of `room`, and paints its background.
pub(super) fn take_strip(
    ui: &Ui,
    room: &mut egui::Rect,
    side: egui::Align,
    height: f32,
) -> egui::Rect {
    let height = height.max(HEIGHT).min(MOST_SHARE * room.height()).round();
    let is_top = side == egui::Align::TOP;
    let edge = if is_top { room.top() + height } else { room.bottom() - height };
    let (upper, lower) = room.split_top_bottom_at_y(edge);
    let strip;
    (strip, *room) = if is_top { (upper, lower) } else { (lower, upper) };
    ui.painter().rect_filled(strip, 0.0, color32(colors().backdrop));
    strip
}
