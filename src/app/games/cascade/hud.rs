//! The numbers at the top of the board: the score, the targets, and what the shot has made so far.

use bevy::prelude::*;
use bevy_egui::egui::Align;
use egui_phosphor::regular as icon;

use super::game::Cascade;
use super::rules::{
    board::{BOARDS, Role, TARGET_COLOR},
    run::Stage,
};
use crate::app::{
    language::{grouped, tr},
    panel::game::scoreboard::Overlay,
    view::palette::{colors, own},
};

pub(super) fn show(mut overlay: Overlay, cascade: Res<Cascade>) -> Result {
    let (scoreboard, shot) = (overlay.scoreboard()?, &cascade.shot);
    if shot.cleared.is_some() {
        let cleared = tr!("cascade-cleared", board = cascade.run.board() + 1);
        scoreboard.banner(cleared);
    }
    // A card counts the score up itself.
    let has_card = !matches!(cascade.run.stage, Stage::Aiming | Stage::Flying);
    if has_card || cascade.close_up.is_seen() || shot.cleared.is_some() {
        return Ok(());
    }
    scoreboard.score(cascade.shown_score());
    let targets = format!("{} {}", icon::TARGET, shot.standing(Role::Target).count());
    scoreboard.write(Align::RIGHT, 1.0, 0.42, own(TARGET_COLOR), targets);
    let board = tr!("cascade-board", board = cascade.run.board() + 1, count = BOARDS);
    scoreboard.write(Align::LEFT, 1.2, 0.28, colors().faint_text, board);
    if cascade.run.stage == Stage::Flying && shot.points > 0 {
        let (points, multiplier) = (grouped(shot.points), shot.multiplier());
        let (text, color) = match multiplier {
            1 => (format!("+{points}"), colors().text),
            _ => {
                (tr!("cascade-combo", points = points, multiplier = multiplier), colors().reversal)
            }
        };
        scoreboard.write(Align::Center, 1.85, 0.45, color, text);
    }
    Ok(())
}
