//! The panel while a level or another game is played.

pub(super) mod banner;
pub(super) mod stars;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, cascade,
    essentials::{RESTITUTION, REVERSE_ANGLE},
    is_phone, scenes,
    theme::ink,
    tips::Tip,
    widgets::{Dial, note, share_row, wide_button},
};
use crate::app::{
    catalogue,
    game::{
        Game, Phase, Request, Requests,
        arcade::Arcade,
        cascade::{Cascade, runs::Runs},
        progress::Progress,
        rally::{BALLS, Rally, TARGETS_PER_STAGE},
    },
    language::{Phrase, fixed, grouped, phrase, rounded, tr},
    round::Round,
    session::trace,
    view::palette::colors,
};
use crate::physics::{Control, Score};
use crate::scene::{fixture::Fixture, level::Level};

const MOST_SHOWN_LIVES: u64 = 6;

/// What the game's parts of the window read and change.
#[derive(SystemParam)]
pub(super) struct Scoreboard<'w> {
    pub game: Option<ResMut<'w, Game>>,
    pub requests: ResMut<'w, Requests>,
    pub cascade: Option<ResMut<'w, Cascade>>,
    pub runs: Res<'w, Runs>,
    round: Option<Res<'w, Round>>,
    rally: Option<Res<'w, Rally>>,
    arcade: Option<Res<'w, Arcade>>,
    score: Res<'w, Score>,
    pub progress: Res<'w, Progress>,
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, board: &mut Scoreboard) {
    ui.separator();
    show_briefly(ui, controls, board);
    ui.separator();
    steps(ui, controls, board);
    ui.separator();
}

/// What is needed in the course of a game.
pub(super) fn show_briefly(ui: &mut Ui, controls: &Controls, board: &mut Scoreboard) {
    if let Some(cascade) = &mut board.cascade {
        cascade::dials(ui, cascade);
    }
    let Some(game) = board.game.as_deref_mut() else { return };
    // It would lie under the thumb that flips.
    if board.arcade.is_none() || !is_phone(ui.ctx()) {
        buttons(ui, game, &mut board.requests);
    }
    if let (Some(level), Some(round)) = (game.level().cloned(), &board.round) {
        standing(ui, round, controls.world.clock.seconds(&controls.world.settings));
        ui.add_enabled_ui(game.phase == Phase::Planning, |ui| choices(ui, game, &level));
        if game.is_hint_shown {
            let hint = controls.library.document.translated(&level.hint);
            ui.colored_label(ink(colors().warning), hint);
        }
    } else if let Some(rally) = &board.rally {
        score(ui, rally.score, [rally.balls, BALLS].map(u64::from));
        let to_go = TARGETS_PER_STAGE - rally.hits % TARGETS_PER_STAGE;
        ui.label(tr!("rally-stage", stage = rally.stage(), left = to_go));
        note(ui, tr!("rally-best", score = board.progress.best(&game.name)));
    } else if let Some(arcade) = &board.arcade {
        score(ui, board.score.0, [arcade.lives, arcade.rules.lives]);
        let best = tr!("rally-best", score = board.progress.best(&game.name));
        note(ui, format!("{}  ·  {best}", tr!("arcade-board", board = arcade.board)));
    }
}

/// The ways to the neighbouring levels, and to the sandbox.
pub(super) fn steps(ui: &mut Ui, controls: &mut Controls, board: &mut Scoreboard) {
    if board.cascade.is_some() {
        cascade::legend(ui);
        ui.separator();
        cascade::more(ui, &mut controls.orders, board);
    }
    let Some(game) = board.game.as_deref() else { return };
    let built_in = controls.library.document.built_in().filter(|_| !game.is_trial);
    if let Some(built_in) = built_in {
        ui.horizontal(|ui| {
            if let Some(place) =
                catalogue::levels().position(|it| it.built_in.name == built_in.name)
            {
                note(
                    ui,
                    tr!("level-count", number = place + 1, count = catalogue::levels().count()),
                );
                let (rect, _) =
                    ui.allocate_exact_size(egui::vec2(46.0, 16.0), egui::Sense::hover());
                stars::row(
                    ui.painter(),
                    rect.center(),
                    7.0,
                    board.progress.stars(built_in.name).into(),
                );
            }
            scenes::neighbours(ui, &controls.library, &mut controls.orders);
        });
    }
    let name = if game.is_trial { phrase!("game-back-to-editing") } else { phrase!("game-edit") };
    let edit = egui::Button::new(format!("{} {}", icon::PENCIL_SIMPLE, name.text()));
    let edit = ui.add_enabled(game.scene.rules.rally.is_none(), edit);
    trace::layout(ui.ctx(), "game-edit", edit.rect);
    if edit.clicked() {
        board.requests.0.push(Request::Edit);
    }
}

fn buttons(ui: &mut Ui, game: &mut Game, requests: &mut Requests) {
    ui.horizontal(|ui| {
        let has_hint = game.level().is_some_and(|level| !level.hint.is_empty());
        let size = share_row(ui, 1 + usize::from(has_hint), 32.0);
        let (icon, name, request) = match game.phase {
            Phase::Planning => (icon::PLAY, phrase!("game-go"), Request::Go),
            _ => (icon::ARROW_COUNTER_CLOCKWISE, phrase!("game-retry"), Request::Retry),
        };
        let is_ready = game.phase != Phase::Planning || game.can_go();
        let button = wide_button(format!("{icon} {}", name.text()), size).selected(is_ready);
        let button = ui.add_enabled(is_ready, button);
        trace::layout(ui.ctx(), name.0, button.rect);
        requests.0.extend(button.tip(name.tip()).clicked().then_some(request));
        if has_hint {
            let hint = wide_button(format!("{} {}", icon::LIGHTBULB, tr!("level-hint")), size);
            game.is_hint_shown ^= ui.add(hint.selected(game.is_hint_shown)).clicked();
        }
    });
}

fn standing(ui: &mut Ui, round: &Round, now: f64) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 18.0;
        let seconds = fixed((round.seconds - now).max(0.0), 1);
        let left = format!("{} {} {}", icon::TIMER, seconds, tr!("unit-time"));
        ui.label(left).tip(tr!("game-time-left"));
        ui.colored_label(
            ink(colors().cone),
            format!("{} {} / {}", icon::TARGET, round.saved, round.needed),
        )
        .tip(tr!("game-saved"));
        if round.gems > 0 {
            let gems = format!("{} {} / {}", icon::DIAMOND, round.collected.len(), round.gems);
            ui.colored_label(ink(colors().warning), gems).tip(phrase!("role-gem").tip());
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
        let show = if is_phone(ui.ctx()) { Dial::line } else { Dial::show };
        if show(&dial, ui, &mut value).changed() {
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

fn score(ui: &mut Ui, score: u64, [lives, most]: [u64; 2]) {
    ui.horizontal(|ui| {
        ui.label(
            RichText::new(grouped(score))
                .size(if is_phone(ui.ctx()) { 28.0 } else { 40.0 })
                .color(ink(colors().warning)),
        );
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if most > MOST_SHOWN_LIVES {
                ui.label(format!("{} {lives}", icon::HEART));
                return;
            }
            for ball in (0..most).rev() {
                let (rect, _) =
                    ui.allocate_exact_size(egui::Vec2::splat(18.0), egui::Sense::hover());
                ui.painter().circle_filled(
                    rect.center(),
                    8.0,
                    ink(if ball < lives { colors().bodies[0] } else { colors().control }),
                );
            }
        });
    });
}

/// The line under the arena, which says what to do now.
pub(super) fn instruction(game: &Game) -> Option<Phrase> {
    let control =
        game.scene.fixtures.iter().filter_map(Fixture::wall).find_map(|wall| wall.control);
    Some(match (game.level(), game.phase) {
        _ if game.is_paused => phrase!("how-paused"),
        (_, Phase::Over) => return None,
        (None, Phase::Planning) if game.scene.rules.arcade.is_some() => phrase!("how-serve"),
        (_, Phase::Running) if matches!(control, Some(Control::Flipper { .. })) => {
            phrase!("how-flip")
        }
        (_, Phase::Running) if control.is_some() => phrase!("how-paddle"),
        (None, _) if game.scene.rules.arcade.is_some() => phrase!("how-retry"),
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
