//! The panel while a level is played.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::game::{LevelGame, Standing};
use crate::app::{
    catalogue,
    language::{Phrase, fixed, phrase, rounded, tr},
    panel::{
        Controls,
        essentials::{RESTITUTION, REVERSE_ANGLE},
        game::{self, GameDisplay, stars},
        is_phone,
        number_input::NumberInput,
        theme::color32,
        tips::Tip,
        widgets::{note, wide_button},
    },
    play::{Game, Phase},
    view::palette::colors,
};
use crate::physics::WorldSettings;
use crate::scene::Scene;

impl GameDisplay for LevelGame {
    fn show_status(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let has_hint = !self.level.hint.is_empty();
        ui.horizontal(|ui| {
            let size = game::go_button(ui, &mut controls.play, self.can_go(), has_hint.into());
            if has_hint {
                let hint = wide_button(format!("{} {}", icon::LIGHTBULB, tr!("level-hint")), size);
                self.is_hint_shown ^= ui.add(hint.selected(self.is_hint_shown)).clicked();
            }
        });
        let now = controls.world.clock.seconds(&controls.world.settings);
        standing(ui, self.standing, self.level.seconds - now);
        if let Some(attempt) = &controls.play.attempt {
            let is_ready = controls.play.phase() == Phase::Ready;
            ui.add_enabled_ui(is_ready, |ui| choices(ui, self, &attempt.scene.world));
        }
        if self.is_hint_shown {
            let hint = controls.library.document.translated(&self.level.hint);
            ui.colored_label(color32(colors().warning), hint);
        }
    }

    fn show_more(&mut self, ui: &mut Ui, controls: &mut Controls) {
        game::navigation(ui, controls, true, |ui, controls| {
            let mut levels = catalogue::levels().enumerate();
            if let Some((index, entry)) =
                levels.find(|(_, it)| controls.library.document.is(it.built_in))
            {
                note(
                    ui,
                    tr!("level-count", number = index + 1, count = catalogue::levels().count()),
                );
                let (_, rect) = ui.allocate_space(egui::vec2(46.0, 16.0));
                let won = controls.library.progress.stars(entry.built_in.name);
                stars::row(ui.painter(), rect.center(), 7.0, won.into());
            }
        });
    }

    fn instruction(&self, phase: Phase, scene: &Scene) -> Option<Phrase> {
        let own = match phase {
            Phase::Running if self.level.lead => phrase!("how-lead"),
            Phase::Running => phrase!("how-retry"),
            _ if self.level.shot.is_some() => phrase!("how-shoot"),
            _ if self.level.walls > 0 => phrase!("how-build"),
            _ if self.level.lead => phrase!("how-start-lead"),
            _ => phrase!("how-choose"),
        };
        game::steering_instruction(phase, scene).or(Some(own))
    }
}

fn standing(ui: &mut Ui, standing: Standing, seconds_left: f64) {
    let Standing { saved, needed, gems_taken, gems } = standing;
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 18.0;
        let seconds = fixed(seconds_left.max(0.0), 1);
        let left = format!("{} {} {}", icon::TIMER, seconds, tr!("unit-time"));
        ui.label(left).tip(tr!("game-time-left"));
        ui.colored_label(color32(colors().cone), format!("{} {saved} / {needed}", icon::TARGET))
            .tip(tr!("game-saved"));
        if gems > 0 {
            let gems = format!("{} {gems_taken} / {gems}", icon::DIAMOND);
            ui.colored_label(color32(colors().warning), gems).tip(phrase!("role-gem").tip());
        }
    });
}

fn choices(ui: &mut Ui, game: &mut LevelGame, world: &WorldSettings) {
    let level = &game.level;
    if level.walls > 0 {
        let (left, length) =
            (level.walls.saturating_sub(game.plan.walls.len()), rounded(level.wall_length, 1));
        ui.label(tr!("game-walls-left", left = left, count = level.walls, length = length));
    }
    let mut choose = |dial: NumberInput, chosen: &mut Option<f64>, usual: f64| {
        let mut value = chosen.unwrap_or(usual);
        let show = if is_phone(ui.ctx()) { NumberInput::line } else { NumberInput::show };
        if show(&dial, ui, &mut value).changed() {
            *chosen = Some(value);
        }
    };
    if let Some([least, most]) = level.choose_k {
        let dial = NumberInput { usual: least..=most, allowed: least..=most, ..RESTITUTION };
        choose(dial, &mut game.plan.restitution, world.restitution);
    }
    if level.choose_angle {
        choose(REVERSE_ANGLE, &mut game.plan.reverse_angle, world.reverse_angle);
    }
    game.plan = level.confine(&game.plan);
}
