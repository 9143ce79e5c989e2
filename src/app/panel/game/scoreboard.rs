//! A game's numbers, written along the top of its arena, where the player is looking.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align, Align2, FontId},
};
use egui_phosphor::regular as icon;

use crate::app::{
    files::preferences::Preferences,
    language::grouped,
    panel::{theme::color32, world_rect},
    view::{
        camera::Viewpoint,
        palette::{Rgba, colors, faded},
    },
};
use crate::physics::{WorldSettings, geometry::Bounds};

/// The arena's longer side is this many units, which are what sizes and places are given in.
const UNITS: f32 = 11.0;
const MARGIN: f32 = 0.22;
/// The middle of the first line, from the top.
const FIRST_LINE: f32 = 0.38;
const BANNER_LINE: f32 = 1.9;
/// The score takes this long to count up to a new value.
const COUNTING_SECONDS: f32 = 0.3;
/// The least size of the score, in points.
const SMALLEST_SCORE: f32 = 19.0;
const MOST_SHOWN_LIVES: u64 = 6;

#[derive(SystemParam)]
pub(crate) struct Overlay<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    view: Res<'w, Viewpoint>,
    settings: Res<'w, WorldSettings>,
    preferences: Res<'w, Preferences>,
}

pub(crate) struct Scoreboard {
    painter: egui::Painter,
    /// The part of the arena that is in sight.
    area: egui::Rect,
    /// In points.
    unit: f32,
    counting_seconds: f32,
}

impl Overlay<'_, '_> {
    pub fn scoreboard(&mut self) -> Result<Scoreboard> {
        let painter = self.contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
        let arena = self.view.lens.rect(Bounds::around(DVec2::ZERO, 0.5 * self.settings.size));
        let Rect { min, max } = arena.intersect(self.view.viewport);
        Ok(Scoreboard {
            painter: painter.with_clip_rect(world_rect(&self.view)),
            area: [egui::pos2(min.x, min.y), egui::pos2(max.x, max.y)].into(),
            unit: ((max - min).max_element() / UNITS).min(90.0),
            counting_seconds: if self.preferences.reduces_motion { 0.0 } else { COUNTING_SECONDS },
        })
    }
}

impl Scoreboard {
    /// Writes at the left, in the middle or at the right, `down` units from the top.
    pub fn write(&self, side: Align, down: f32, size: f32, color: Rgba, text: String) {
        let line = self.area.shrink(MARGIN * self.unit).x_range();
        let place =
            egui::pos2(egui::lerp(line, side.to_factor()), self.area.top() + down * self.unit);
        // Sizes are whole points, since each new size takes room in the font's atlas.
        let font = FontId::proportional((size * self.unit).round().max(11.0));
        self.painter.text(place, Align2([side, Align::Center]), text, font, color32(color));
    }

    /// Announces something on a ribbon across the arena.
    pub fn banner(&self, text: String) {
        let (middle, reach) = (self.area.top() + BANNER_LINE * self.unit, 0.6 * self.unit);
        let ribbon =
            egui::Rect::from_x_y_ranges(self.area.x_range(), middle - reach..=middle + reach);
        self.painter.rect_filled(ribbon, 0, color32(faded(colors().backdrop, 0.85)));
        self.write(Align::Center, BANNER_LINE, 0.7, colors().cone, text);
    }

    pub fn score(&self, score: u64) {
        let (context, goal) = (self.painter.ctx(), score as f32);
        let counted = context.animate_value_with_time("score".into(), goal, self.counting_seconds);
        let shown = if counted < goal { counted as u64 } else { score };
        let size = (SMALLEST_SCORE / self.unit).max(0.52);
        self.write(Align::RIGHT, FIRST_LINE, size, colors().warning, grouped(shown));
    }

    pub fn lives(&self, lives: u64, most: u64) {
        if most > MOST_SHOWN_LIVES {
            let text = format!("{} {lives}", icon::HEART);
            return self.write(Align::LEFT, FIRST_LINE, 0.4, colors().bodies[0], text);
        }
        for life in 0..most {
            let place = egui::vec2(MARGIN + 0.13 + 0.34 * life as f32, FIRST_LINE);
            let color = if life < lives { colors().bodies[0] } else { colors().control };
            let center = self.area.min + self.unit * place;
            self.painter.circle_filled(center, 0.12 * self.unit, color32(color));
        }
    }
}
