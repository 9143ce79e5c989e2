//! The numbers at the top of the board: the score, the targets, and the shot's multiplier.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, FontId},
};
use egui_phosphor::regular as icon;

use super::game::Cascade;
use super::rules::{
    board::{ARENA, BOARDS, Role, TARGET_COLOR},
    run::Stage,
};
use crate::app::{
    language::{grouped, tr},
    panel::{theme::color32, world_rect},
    view::{
        camera::Viewpoint,
        palette::{colors, own},
    },
};

/// The number of balls in the air is shown from this many on.
const MANY_BALLS: usize = 10;

pub(super) fn show(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    cascade: Res<Cascade>,
) -> Result {
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    let painter = painter.with_clip_rect(world_rect(&view));
    // Sizes are whole points, since each new size takes room in the font's atlas.
    let metre = view.lens.points(1.0).min(90.0);
    let write = |[x, y]: [f64; 2], anchor, size: f32, color, text: String| {
        let at = view.lens.screen(DVec2::new(x, y));
        let font = FontId::proportional((size * metre).round().max(11.0));
        painter.text(egui::pos2(at.x, at.y), anchor, text, font, color32(color));
    };
    if cascade.is_closing_in() {
        return Ok(());
    }
    let (right, shot) = (0.5 * ARENA.x - 0.25, &cascade.shot);
    write(
        [right, 5.05],
        Align2::RIGHT_CENTER,
        0.5,
        colors().warning,
        grouped(cascade.shown_score()),
    );
    let targets = format!("{} {}", icon::TARGET, shot.standing(Role::Target).count());
    write([right, 4.45], Align2::RIGHT_CENTER, 0.42, own(TARGET_COLOR), targets);
    let board = tr!("cascade-board", board = cascade.run.board() + 1, count = BOARDS);
    write([-right, 4.3], Align2::LEFT_CENTER, 0.26, colors().faint_text, board);
    if cascade.run.stage == Stage::Flying {
        let multiplier = shot.multiplier();
        let color = if multiplier > 1 { colors().reversal } else { colors().faint_text };
        let size = 0.45 + 0.05 * multiplier.min(10) as f32;
        write([0.85, 4.45], Align2::LEFT_CENTER, size, color, format!("×{multiplier}"));
        if shot.ball_count() >= MANY_BALLS {
            let balls = tr!("cascade-balls", count = shot.ball_count());
            write([-right, 3.85], Align2::LEFT_CENTER, 0.3, colors().text, balls);
        }
    }
    Ok(())
}
