//! The panel during a run.

use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{
    game::{Cascade, Move},
    rules::{
        board::{PRISM_COLOR, TARGET_COLOR},
        run::{REVERSE_ANGLES, Stage},
    },
    runs, upgrade_labels,
};
use crate::app::{
    files::FileRequest,
    language::{Phrase, phrase, tr},
    panel::{
        Controls,
        essentials::{RESTITUTION, REVERSE_ANGLE},
        game::{GameDisplay, key_rows},
        is_phone,
        number_input::{NumberInput, shown},
        theme::color32,
        tips::Tip,
        widgets::{equal_button_size, note, wide_button},
    },
    play::Phase,
    tools::commands::Command,
    view::palette::{colors, own},
};
use crate::scene::Scene;

/// Older unfinished runs are folded away.
const RUNS_IN_SIGHT: usize = 3;

impl GameDisplay for Cascade {
    fn show_status(&mut self, ui: &mut Ui, _: &mut Controls) {
        dials(ui, self);
    }

    fn show_more(&mut self, ui: &mut Ui, controls: &mut Controls) {
        legend(ui);
        ui.separator();
        upgrade_labels::taken(ui, &self.run);
        choose_run(ui, controls, self);
    }

    fn instruction(&self, _: Phase, _: &Scene) -> Option<Phrase> {
        match self.run.stage {
            Stage::Aiming => Some(phrase!("how-shoot")),
            Stage::Flying if !self.is_hurried => Some(phrase!("how-hurry")),
            _ => None,
        }
    }

    fn keys(&self) -> Vec<(String, String)> {
        let mut rows = key_rows(&[
            (Command::TogglePause, phrase!("keys-shoot")),
            (Command::StepBack, phrase!("keys-turn-aim")),
            (Command::Step, phrase!("keys-turn-aim")),
        ]);
        rows.push(("1, 2, 3".into(), tr!("keys-pick")));
        rows
    }
}

/// K and the reverse angle, for the next shot.
fn dials(ui: &mut Ui, cascade: &mut Cascade) {
    let (run, is_brief) = (&mut cascade.run, is_phone(ui.ctx()));
    let (mut aim, show) = (run.aim(), if is_brief { NumberInput::line } else { NumberInput::show });
    // On a phone the legend is otherwise in the sheet, where a newcomer would not look.
    // The board needs its room back once the first shot has landed.
    if is_brief && run.board() == 0 && run.fired <= u32::from(run.stage == Stage::Flying) {
        legend(ui);
    }
    let k = NumberInput {
        name: phrase!("cascade-k"),
        usual: run.restitutions(),
        allowed: run.restitutions(),
        ..RESTITUTION
    };
    let angle = NumberInput {
        name: phrase!("cascade-angle"),
        usual: REVERSE_ANGLES,
        allowed: REVERSE_ANGLES,
        ..REVERSE_ANGLE
    };
    ui.add_enabled_ui(run.stage == Stage::Aiming, |ui| {
        show(&k, ui, &mut aim.restitution);
        let damage = run.damage();
        let text = match run.crushing_ks().into_iter().find(|&k| k < aim.restitution) {
            Some(k) => {
                tr!("cascade-damage-more", count = damage, k = shown(k, 2), more = damage + 1)
            }
            None => tr!("cascade-damage", count = damage),
        };
        ui.label(RichText::new(text).size(13.0).color(color32(own(TARGET_COLOR))));
        show(&angle, ui, &mut aim.reverse_angle);
        note(ui, tr!("cascade-reversal", angle = shown(aim.reverse_angle, 0)));
    });
    run.take_aim(aim);
}

/// The best scores, and the ways to other runs.
fn choose_run(ui: &mut Ui, controls: &mut Controls, cascade: &mut Cascade) {
    let (seed, today) = (cascade.run.seed, runs::todays_seed());
    let mut best = tr!("best-score", score = controls.library.progress.best(runs::BEST));
    if seed == today {
        let score = controls.library.progress.best(&runs::days_best(seed));
        best = format!("{best}  ·  {}", tr!("cascade-best-today", score = score));
    }
    ui.label(RichText::new(best).color(color32(colors().warning)));
    ui.horizontal(|ui| {
        let size = equal_button_size(ui, 2, 28.0);
        for (mark, name, seed, is_lit) in [
            (icon::SHUFFLE, phrase!("cascade-new"), None, false),
            (icon::CALENDAR_BLANK, phrase!("cascade-today"), Some(today), seed == today),
        ] {
            let button =
                ui.add(wide_button(format!("{mark} {}", name.text()), size).selected(is_lit));
            if button.tip(name.tip()).clicked() {
                cascade.next_move = Some(Move::Switch(seed));
            }
        }
    });
    ui.horizontal(|ui| {
        note(ui, name_of(seed));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let button = ui.button(format!("{} {}", icon::LINK, tr!("cascade-link")));
            if button.tip(phrase!("cascade-link").tip()).clicked() {
                controls.actions.files.request(FileRequest::CopyLink);
            }
        });
    });
    let others = cascade.other_runs.clone();
    let (latest, older) = others.split_at(others.len().min(RUNS_IN_SIGHT));
    offer_runs(ui, latest, cascade);
    if !older.is_empty() {
        egui::CollapsingHeader::new(tr!("cascade-older", count = older.len()))
            .id_salt("older runs")
            .show_unindented(ui, |ui| offer_runs(ui, older, cascade));
    }
}

fn offer_runs(ui: &mut Ui, runs: &[(u32, usize)], cascade: &mut Cascade) {
    for &(seed, board) in runs {
        let text = tr!("cascade-resume", run = name_of(seed), board = board + 1);
        let text = RichText::new(format!("{} {text}", icon::ARROW_U_UP_LEFT));
        let button = egui::Button::new(text.color(ui.visuals().hyperlink_color)).truncate();
        if ui.add(button.frame_when_inactive(false)).clicked() {
            cascade.next_move = Some(Move::Switch(Some(seed)));
        }
    }
}

/// What is on the board, for someone who has not played.
fn legend(ui: &mut Ui) {
    let height = std::mem::take(&mut ui.spacing_mut().interact_size.y);
    for (mark, color, text) in [
        (icon::TARGET, own(TARGET_COLOR), tr!("cascade-targets")),
        (icon::TRIANGLE, own(PRISM_COLOR), tr!("cascade-prisms")),
        (icon::BASKET, colors().bodies[0], tr!("cascade-bucket")),
        (icon::CIRCLE_NOTCH, colors().bodies[0], tr!("cascade-extra-shot")),
    ] {
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(mark).size(17.0).color(color32(color)));
            ui.add(egui::Label::new(RichText::new(text).size(13.0)).wrap());
        });
    }
    ui.spacing_mut().interact_size.y = height;
}

fn name_of(seed: u32) -> String {
    match seed {
        seed if seed == runs::todays_seed() => tr!("cascade-today"),
        seed => tr!("cascade-run", number = seed.to_string()),
    }
}
