//! The panel during a run of Cascade.

pub(super) mod cards;
pub(super) mod standing;
mod upgrades;

use bevy_egui::egui::{self, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{
    Orders,
    essentials::{RESTITUTION, REVERSE_ANGLE},
    game::Scoreboard,
    is_phone,
    theme::ink,
    tips::Tip,
    widgets::{Dial, note, share_row, shown, wide_button},
};
use crate::app::{
    cascade::{
        board::{PRISM_COLOR, TARGET_COLOR},
        run::{REVERSE_ANGLES, Run, Stage},
    },
    files::FileRequest,
    game::cascade::{Cascade, Order, runs},
    language::{Phrase, phrase, tr},
    session::trace,
    view::palette::{colors, own},
};

/// Older unfinished runs are folded away.
const RUNS_IN_SIGHT: usize = 3;

/// K and the reverse angle, for the next shot.
pub(super) fn dials(ui: &mut Ui, cascade: &mut Cascade) {
    let (run, is_brief) = (&mut cascade.run, is_phone(ui.ctx()));
    let (mut aim, show) = (run.aim(), if is_brief { Dial::line } else { Dial::show });
    // On a phone it is otherwise in the sheet, where a newcomer would not look.
    if is_brief && run.board() == 0 {
        legend(ui);
    }
    let k = Dial {
        name: phrase!("cascade-k"),
        usual: run.restitutions(),
        allowed: run.restitutions(),
        ..RESTITUTION
    };
    let angle = Dial {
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
        ui.label(RichText::new(text).size(13.0).color(ink(own(TARGET_COLOR))));
        show(&angle, ui, &mut aim.reverse_angle);
        note(ui, tr!("cascade-reversal", angle = shown(aim.reverse_angle, 0)));
    });
    run.take_aim(aim);
}

/// The upgrades so far, the bests, and the ways to other runs.
pub(super) fn more(ui: &mut Ui, orders: &mut Orders, board: &mut Scoreboard) {
    let Some(cascade) = board.cascade.as_deref_mut() else { return };
    upgrades::taken(ui, &cascade.run);
    let (seed, today) = (cascade.run.seed, runs::todays_seed());
    let mut best = tr!("rally-best", score = board.progress.best(runs::BEST));
    if seed == today {
        let score = board.progress.best(&runs::days_best(seed));
        best = format!("{best}  ·  {}", tr!("cascade-best-today", score = score));
    }
    ui.label(RichText::new(best).color(ink(colors().warning)));
    ui.horizontal(|ui| {
        let size = share_row(ui, 2, 28.0);
        for (mark, name, seed, is_lit) in [
            (icon::SHUFFLE, phrase!("cascade-new"), None, false),
            (icon::CALENDAR_BLANK, phrase!("cascade-today"), Some(today), seed == today),
        ] {
            let button =
                ui.add(wide_button(format!("{mark} {}", name.text()), size).selected(is_lit));
            trace::layout(ui.ctx(), name.0, button.rect);
            if button.tip(name.tip()).clicked() {
                cascade.order = Some(Order::Switch(seed));
            }
        }
    });
    ui.horizontal(|ui| {
        note(ui, name_of(&cascade.run));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let button = ui.button(format!("{} {}", icon::LINK, tr!("cascade-link")));
            trace::layout(ui.ctx(), "cascade-link", button.rect);
            if button.tip(phrase!("cascade-link").tip()).clicked() {
                orders.files.request(FileRequest::CopyLink);
            }
        });
    });
    let others: Vec<&Run> = board.runs.all().filter(|run| run.seed != seed).collect();
    let (latest, older) = others.split_at(others.len().min(RUNS_IN_SIGHT));
    offer_runs(ui, latest, cascade);
    if !older.is_empty() {
        egui::CollapsingHeader::new(tr!("cascade-older", count = older.len()))
            .id_salt("older runs")
            .show_unindented(ui, |ui| offer_runs(ui, older, cascade));
    }
}

fn offer_runs(ui: &mut Ui, runs: &[&Run], cascade: &mut Cascade) {
    for run in runs {
        let text = tr!("cascade-resume", run = name_of(run), board = run.board() + 1);
        let text = RichText::new(format!("{} {text}", icon::ARROW_U_UP_LEFT));
        let button = egui::Button::new(text.color(ui.visuals().hyperlink_color)).truncate();
        if ui.add(button.frame_when_inactive(false)).clicked() {
            cascade.order = Some(Order::Switch(Some(run.seed)));
        }
    }
}

/// What is on the board, for someone who has not played.
pub(super) fn legend(ui: &mut Ui) {
    let height = std::mem::take(&mut ui.spacing_mut().interact_size.y);
    for (mark, color, text) in [
        (icon::TARGET, own(TARGET_COLOR), tr!("cascade-targets")),
        (icon::ARROWS_SPLIT, own(PRISM_COLOR), tr!("cascade-prisms")),
        (icon::CIRCLE_NOTCH, colors().bodies[0], tr!("cascade-extra-shot")),
    ] {
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(mark).size(17.0).color(ink(color)));
            ui.add(egui::Label::new(RichText::new(text).size(13.0)).wrap());
        });
    }
    ui.spacing_mut().interact_size.y = height;
}

fn name_of(run: &Run) -> String {
    match run.seed {
        seed if seed == runs::todays_seed() => tr!("cascade-today"),
        seed => tr!("cascade-run", number = seed.to_string()),
    }
}

/// The line under the arena.
pub(super) fn instruction(cascade: &Cascade) -> Option<Phrase> {
    match cascade.run.stage {
        Stage::Aiming => Some(phrase!("how-shoot")),
        Stage::Flying if !cascade.is_hurried => Some(phrase!("how-hurry")),
        _ => None,
    }
}
