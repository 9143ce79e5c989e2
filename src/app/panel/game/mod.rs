//! The panel while a level or a rally is played.

pub(super) mod banner;
mod picker;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls,
    essentials::{RESTITUTION, REVERSE_ANGLE},
    theme::ink,
    title,
    widgets::{Dial, note, wide_button},
};
use crate::app::{
    game::{
        Game, Phase, Request, Requests,
        progress::Progress,
        rally::{BALLS, Rally, TARGETS_PER_STAGE},
    },
    language::{Phrase, fixed, phrase, rounded, tr},
    round::{MOST_STARS, Round},
    session::trace,
    view::palette::{blend, colors},
};
use crate::scene::level::Level;

/// What the game's parts of the window read and change.
#[derive(SystemParam)]
pub(super) struct Scoreboard<'w> {
    pub game: Option<ResMut<'w, Game>>,
    pub requests: ResMut<'w, Requests>,
    round: Option<Res<'w, Round>>,
    rally: Option<Res<'w, Rally>>,
    progress: Res<'w, Progress>,
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, board: &mut Scoreboard, is_roomy: bool) {
    let Some(game) = board.game.as_deref_mut() else { return };
    ui.add_space(4.0);
    ui.label(
        RichText::new(title::shown(&controls.library.document, &controls.options.shown.title).name)
            .size(19.0),
    );
    // It keeps one height, so that the levels below do not move from under the pointer.
    ui.allocate_ui(egui::vec2(ui.available_width(), 150.0), |ui| {
        ui.set_min_height(if is_roomy { 150.0 } else { 0.0 });
        buttons(ui, game, &mut board.requests);
        if let (Some(level), Some(round)) = (game.level().cloned(), &board.round) {
            standing(ui, round, controls.world.clock.seconds(&controls.world.settings));
            ui.add_enabled_ui(game.phase == Phase::Planning, |ui| choices(ui, game, &level));
            if game.is_hint_shown {
                ui.colored_label(
                    ink(colors().warning),
                    controls.library.document.translated("hint", &level.hint),
                );
            }
        } else if let Some(rally) = &board.rally {
            rally_standing(ui, rally, &board.progress);
        }
    });
    ui.separator();
    let (is_level, is_trial) = (game.level().is_some(), game.is_trial);
    if !is_trial {
        picker::show(ui, &controls.library, &mut controls.orders);
    }
    let name = if is_trial { phrase!("game-back-to-editing") } else { phrase!("game-edit") };
    let edit = ui.add_enabled(
        is_level,
        egui::Button::new(format!("{} {}", icon::PENCIL_SIMPLE, name.text())),
    );
    trace::layout(ui.ctx(), "game-edit", edit.rect);
    if edit.clicked() {
        board.requests.0.push(Request::Edit);
    }
    ui.separator();
}

fn buttons(ui: &mut Ui, game: &mut Game, requests: &mut Requests) {
    ui.horizontal(|ui| {
        let size = egui::vec2(0.5 * (ui.available_width() - ui.spacing().item_spacing.x), 32.0);
        let (icon, name, request) = match game.phase {
            Phase::Planning => (icon::PLAY, phrase!("game-go"), Request::Go),
            _ => (icon::ARROW_COUNTER_CLOCKWISE, phrase!("game-retry"), Request::Retry),
        };
        let is_ready = game.phase != Phase::Planning || game.can_go();
        let button = wide_button(format!("{icon} {}", name.text()), size).selected(is_ready);
        let button = ui.add_enabled(is_ready, button);
        trace::layout(ui.ctx(), name.0, button.rect);
        requests.0.extend(button.on_hover_text(name.tip()).clicked().then_some(request));
        if game.level().is_some_and(|level| !level.hint.is_empty()) {
            let hint = wide_button(format!("{} {}", icon::LIGHTBULB, tr!("level-hint")), size);
            game.is_hint_shown ^= ui.add(hint.selected(game.is_hint_shown)).clicked();
        }
    });
}

fn standing(ui: &mut Ui, round: &Round, now: f64) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 18.0;
        let seconds = fixed((round.seconds - now).max(0.0), 1);
        let left = format!("{} {} {}", icon::TIMER, seconds, tr!("unit-time"));
        ui.label(left).on_hover_text(tr!("game-time-left"));
        ui.colored_label(
            ink(colors().cone),
            format!("{} {} / {}", icon::TARGET, round.saved, round.needed),
        )
        .on_hover_text(tr!("game-saved"));
        if round.gems > 0 {
            let gems = format!("{} {} / {}", icon::DIAMOND, round.collected.len(), round.gems);
            ui.colored_label(ink(colors().warning), gems).on_hover_text(phrase!("role-gem").tip());
        }
    });
}

fn choices(ui: &mut Ui, game: &mut Game, level: &Level) {
    if level.walls > 0 {
        let (left, length) =
            (level.walls.saturating_sub(game.plan.walls.len()), rounded(level.wall_length, 1));
        ui.label(tr!("game-walls-left", left = left, count = level.walls, length = length));
    }
    let mut choose = |dial: Dial, chosen: &mut Option<f64>, usual: f64| {
        let mut value = chosen.unwrap_or(usual);
        if dial.show(ui, &mut value).changed() {
            *chosen = Some(value);
        }
    };
    if let Some([least, most]) = level.choose_k {
        let dial = Dial { usual: least..=most, allowed: least..=most, ..RESTITUTION };
        choose(dial, &mut game.plan.restitution, game.scene.world.restitution);
    }
    if level.choose_angle {
        choose(REVERSE_ANGLE, &mut game.plan.reverse_angle, game.scene.world.reverse_angle);
    }
    game.plan = level.confine(&game.plan);
}

fn rally_standing(ui: &mut Ui, rally: &Rally, progress: &Progress) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(rally.score.to_string()).size(40.0).color(ink(colors().warning)));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            for ball in (0..BALLS).rev() {
                let (rect, _) =
                    ui.allocate_exact_size(egui::Vec2::splat(18.0), egui::Sense::hover());
                ui.painter().circle_filled(
                    rect.center(),
                    8.0,
                    ink(if ball < rally.balls { colors().bodies[0] } else { colors().control }),
                );
            }
        });
    });
    let to_go = TARGETS_PER_STAGE - rally.hits % TARGETS_PER_STAGE;
    ui.label(tr!("rally-stage", stage = rally.stage(), left = to_go));
    note(ui, tr!("rally-best", score = progress.best_rally));
}

/// The line under the arena, which says what to do now.
pub(super) fn instruction(game: &Game) -> Option<Phrase> {
    Some(match (game.level(), game.phase) {
        _ if game.is_paused => phrase!("how-paused"),
        (_, Phase::Over) => return None,
        (None, Phase::Planning) => phrase!("how-start-rally"),
        (None, _) => phrase!("how-rally"),
        (Some(level), Phase::Running) if level.lead => phrase!("how-lead"),
        (Some(_), Phase::Running) => phrase!("how-retry"),
        (Some(level), _) if level.shot.is_some() => phrase!("how-shoot"),
        (Some(level), _) if level.walls > 0 => phrase!("how-build"),
        (Some(level), _) if level.lead => phrase!("how-start-lead"),
        (Some(_), _) => phrase!("how-choose"),
    })
}

/// A row of stars, of which the first `won` are lit.
fn stars(painter: &egui::Painter, middle: egui::Pos2, radius: f32, won: u8) {
    let unlit = blend(colors().control, colors().border, 0.6);
    for star in 0..MOST_STARS {
        let center = middle + egui::vec2((f32::from(star) - 1.0) * 2.15 * radius, 0.0);
        let corner = |step: u8| {
            let reach = if step.is_multiple_of(2) { radius } else { 0.45 * radius };
            center + egui::Vec2::angled((f32::from(step) * 36.0 - 90.0).to_radians()) * reach
        };
        let color = ink(if star < won { colors().warning } else { unlit });
        // A star is not convex, so it is filled as five darts.
        for point in (0..10).step_by(2) {
            let dart = vec![corner(point), corner(point + 3), corner(point + 7)];
            painter.add(egui::Shape::convex_polygon(dart, color, egui::Stroke::NONE));
        }
    }
}
