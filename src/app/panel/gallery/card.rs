//! One scene in the gallery: its thumbnail, name, description, and stars or best score.

use std::sync::Arc;

use bevy_egui::egui::{self, FontId, Galley, Rect, Ui, epaint::RectShape};

use crate::app::{
    catalogue::Entry,
    language::tr,
    panel::{Library, game::stars, theme::color32},
    view::palette::colors,
};

/// The space around a card's text, in points.
const PADDING: f32 = 9.0;
const ROUNDING: u8 = 10;
const STARS_HEIGHT: f32 = 22.0;
/// A thumbnail's height over its width.
const PROPORTION: f32 = 2.0 / 3.0;

pub(super) struct Card {
    pub entry: &'static Entry,
    pub is_open: bool,
    width: f32,
    lines: Vec<Arc<Galley>>,
    stars: Option<u8>,
}

impl Card {
    pub fn new(ui: &Ui, entry: &'static Entry, library: &Library, width: f32) -> Self {
        let (title, rules) = (&entry.scene.presentation.title, &entry.scene.rules);
        let mut lines = vec![
            (entry.translated(&title.name), 15.0, colors().text),
            (entry.translated(&title.description), 12.0, colors().faint_text),
        ];
        if rules.game.is_some() && rules.level().is_none() && rules.race().is_none() {
            let best = library.progress.best(entry.built_in.name);
            lines.push((tr!("best-score", score = best), 14.0, colors().warning));
        }
        let lay_out = |(text, size, color)| {
            ui.painter().layout(
                text,
                FontId::proportional(size),
                color32(color),
                width - 2.0 * PADDING,
            )
        };
        Self {
            entry,
            is_open: library.document.is(entry.built_in),
            width,
            lines: lines.into_iter().map(lay_out).collect(),
            stars: rules.level().map(|_| library.progress.stars(entry.built_in.name)),
        }
    }

    pub fn height(&self) -> f32 {
        let text: f32 = self.lines.iter().map(|line| line.size().y + 2.0).sum();
        PROPORTION * self.width + 2.0 * PADDING + text + self.stars.map_or(0.0, |_| STARS_HEIGHT)
    }

    pub fn show(
        self,
        ui: &mut Ui,
        height: f32,
        picture: Option<&egui::TextureHandle>,
    ) -> egui::Response {
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(self.width, height), egui::Sense::click());
        let words = || Vec::from_iter(self.lines.iter().map(|line| line.text())).join(". ");
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, words()));
        let (painter, is_lit) = (ui.painter(), response.hovered() || response.has_focus());
        let fill = if is_lit { colors().control } else { colors().panel };
        painter.rect_filled(rect, ROUNDING, color32(fill));
        let frame = rect.with_max_y(rect.top() + PROPORTION * self.width);
        let corners = egui::CornerRadius { nw: ROUNDING, ne: ROUNDING, sw: 0, se: 0 };
        painter.add(match picture {
            Some(picture) => RectShape::filled(frame, corners, egui::Color32::WHITE)
                .with_texture(picture.id(), Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0)),
            None => RectShape::filled(frame, corners, color32(colors().grid)),
        });
        let mut corner = frame.left_bottom() + egui::Vec2::splat(PADDING);
        for line in self.lines {
            let below = corner + egui::vec2(0.0, line.size().y + 2.0);
            painter.galley(std::mem::replace(&mut corner, below), line, egui::Color32::WHITE);
        }
        if let Some(won) = self.stars {
            let middle = rect.left_bottom() + egui::vec2(PADDING + 25.0, -PADDING - 7.0);
            stars::row(painter, middle, 8.0, f32::from(won));
        }
        let edge = if self.is_open { (2.0, colors().accent) } else { (1.0, colors().control) };
        painter.rect_stroke(rect, ROUNDING, (edge.0, color32(edge.1)), egui::StrokeKind::Inside);
        response
    }
}
