//! Stars, and the confetti that goes with them.

use bevy_egui::egui::{self, Painter, Pos2, Rect};

use crate::app::{
    panel::theme::color32,
    play::progress::MOST_STARS,
    view::palette::{Rgba, blend, colors, faded},
};

const CONFETTI_SECONDS: f32 = 1.8;

/// The first `won` are lit. With a fraction, the next one is on its way.
pub(crate) fn row(painter: &Painter, middle: Pos2, radius: f32, won: f32) {
    for place in (0..MOST_STARS).map(f32::from) {
        let center = middle + egui::vec2((place - 1.0) * 2.15 * radius, 0.0);
        let share = (won - place).clamp(0.0, 1.0);
        if share < 1.0 {
            star(painter, center, radius, blend(colors().control, colors().border, 0.6));
        }
        if share > 0.0 {
            // It overshoots, and settles.
            let size = share + 0.9 * (std::f32::consts::PI * share).sin();
            star(painter, center, radius * size, colors().warning);
        }
    }
}

fn star(painter: &Painter, center: Pos2, radius: f32, color: Rgba) {
    let corner = |step: u8| {
        let reach = if step.is_multiple_of(2) { radius } else { 0.45 * radius };
        center + egui::Vec2::angled((f32::from(step) * 36.0 - 90.0).to_radians()) * reach
    };
    // A star is not convex, so it is filled as five darts.
    for point in (0..10).step_by(2) {
        let dart = vec![corner(point), corner(point + 3), corner(point + 7)];
        painter.add(egui::Shape::convex_polygon(dart, color32(color), egui::Stroke::NONE));
    }
}

/// `count` pieces, `age` seconds after they were thrown up from the foot of `area`.
pub(crate) fn confetti(painter: &Painter, area: Rect, count: u16, age: f32) {
    let life = 1.0 - age / CONFETTI_SECONDS;
    for piece in (0..count).filter(|_| life > 0.0) {
        // Even steps would throw the pieces in rows.
        let scatter = |step: f32| (f32::from(piece).powi(2) * 0.618 * step).fract();
        let across = 0.5 + (scatter(0.618) - 0.5) * (0.3 + 1.2 * (1.0 - life * life));
        let down = 1.0 - (1.1 + 1.0 * scatter(0.755)) * age + 1.15 * age * age;
        let center = area.lerp_inside([across, down]);
        let arm = egui::Vec2::angled(20.0 * scatter(0.569) * (age + 1.0)) * 4.5;
        let color = colors().bodies[usize::from(piece) % colors().bodies.len()];
        painter.line_segment(
            [center - arm, center + arm],
            (5.0, color32(faded(color, (3.0 * life).min(1.0)))),
        );
    }
}
