//! The cards over the board: a cleared board's tally, then the offer, and the end of a run.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{
    game::{Cascade, Move},
    offer,
    rules::{board::BOARDS, run::Stage},
    runs,
    tally::{self, Tally},
};
use crate::app::{
    feel::Cue,
    files::{FileRequest, Files},
    language::tr,
    panel::{
        game::card::{self, Card},
        widgets::{equal_button_size, note},
    },
    play::progress::Progress,
    session::Attempt,
    tools::{commands::Command, dispatch::UiState},
    view::palette::colors,
};

/// For this long a card takes no click, since that was meant for what came before it.
const GRACE_SECONDS: f32 = 0.4;
const KEYS: [Key; 3] = [Key::Num1, Key::Num2, Key::Num3];

#[derive(Default)]
pub(super) struct CardState {
    /// The card's age when the player went on from the tally to the offer.
    offered_at: Option<f32>,
    notes: u32,
}

pub(super) fn show(
    attempt: Res<Attempt>,
    ui_state: Res<UiState>,
    progress: Res<Progress>,
    mut card: Card,
    mut cascade: ResMut<Cascade>,
    mut files: ResMut<Files>,
    mut cues: MessageWriter<Cue>,
    mut state: Local<CardState>,
) -> Result {
    let stage = cascade.run.stage;
    let Some(age) = card.age(!matches!(stage, Stage::Aiming | Stage::Flying)) else {
        *state = default();
        return Ok(());
    };
    if stage != Stage::Lost || attempt.is_record {
        card.throw_confetti(if stage == Stage::Won { 240 } else { 50 }, age)?;
    }
    let is_counting = !card.preferences.reduces_motion && state.offered_at.is_none();
    let tally = Tally::of(&cascade, if is_counting { age } else { f32::MAX });
    let is_new_note = std::mem::replace(&mut state.notes, tally.notes) < tally.notes;
    if is_new_note && is_counting && stage != Stage::Lost {
        cues.write(Cue::Combo(tally.notes));
    }
    let context = card.contexts.ctx_mut()?.clone();
    let has_keys =
        !ui_state.is_gallery_open && files.is_idle() && !context.egui_wants_keyboard_input();
    let is_pressed = |key| has_keys && is_pressed(&context, key);
    let is_offering = stage == Stage::Choosing && state.offered_at.is_some();
    let is_ready = age - state.offered_at.unwrap_or(0.0) > GRACE_SECONDS;
    let id = egui::Id::new(("cascade-card", stage as u8, is_offering));
    let chosen = card.show_centred(id, |ui| match stage {
        _ if is_offering => offer::show(ui, &cascade, KEYS.map(is_pressed)),
        Stage::Choosing => {
            let goes_on = cleared(ui, &cascade, tally) || is_pressed(Key::Space);
            state.offered_at = (goes_on && is_ready).then_some(age);
            None
        }
        _ => {
            outcome(ui, &cascade, tally, praise(&cascade, &attempt, &progress));
            // Space also hurries a shot, so a late press must not take the final score away.
            let is_read = age > tally::SECONDS;
            next_runs(ui, cascade.run.seed, &mut files, is_read && is_pressed(Key::Space))
        }
    })?;
    if chosen.is_some() && is_ready {
        cascade.next_move = chosen;
    }
    Ok(())
}

/// The key's place counts too, since a French keyboard's digits need Shift.
fn is_pressed(context: &egui::Context, key: Key) -> bool {
    let is_it = |event: &egui::Event| {
        matches!(*event, egui::Event::Key { key: named, physical_key, pressed: true, repeat: false, .. }
            if named == key || physical_key == Some(key))
    };
    context.input(|input| input.events.iter().any(is_it))
}

/// Says whether the player has asked for the offer.
fn cleared(ui: &mut Ui, cascade: &Cascade, tally: Tally) -> bool {
    ui.vertical_centered(|ui| {
        card::heading(ui, tr!("cascade-cleared", board = cascade.run.board() + 1), colors().cone);
        tally.show(ui);
        card::final_score(ui, tally.score(), None);
    });
    ui.add_space(6.0);
    let size = equal_button_size(ui, 1, 36.0);
    card::button(ui, tr!("cascade-pick"), Some(Command::TogglePause), size, true)
}

fn praise(cascade: &Cascade, attempt: &Attempt, progress: &Progress) -> Option<String> {
    let (seed, score) = (cascade.run.seed, cascade.run.score());
    let is_days_best =
        seed == runs::todays_seed() && score >= progress.best(&runs::days_best(seed)).max(1);
    match attempt.is_record {
        true => Some(tr!("outcome-record")),
        false => is_days_best.then(|| tr!("cascade-days-best")),
    }
}

fn outcome(ui: &mut Ui, cascade: &Cascade, tally: Tally, praise: Option<String>) {
    let run = &cascade.run;
    ui.vertical_centered(|ui| {
        if run.stage == Stage::Won {
            card::trophy(ui);
            card::heading(ui, tr!("cascade-won"), colors().cone);
            tally.show(ui);
            card::final_score(ui, tally.score(), praise);
        } else {
            card::heading(ui, tr!("cascade-lost"), colors().text);
            let board = tr!("cascade-board", board = run.board() + 1, count = BOARDS);
            let left = tr!("cascade-left", count = run.targets_left(&cascade.board));
            note(ui, format!("{board}  ·  {left}"));
            card::final_score(ui, run.score(), praise);
            ui.label(RichText::new(tr!("cascade-advice")).size(13.0));
        }
    });
}

/// The buttons at the end of the run of `seed`.
fn next_runs(ui: &mut Ui, seed: u32, files: &mut Files, is_space: bool) -> Option<Move> {
    ui.add_space(6.0);
    let size = equal_button_size(ui, 1, 36.0);
    let is_new = card::button(ui, tr!("cascade-new"), Some(Command::TogglePause), size, true);
    let is_again = ui.horizontal(|ui| {
        let size = equal_button_size(ui, 2, 30.0);
        let is_again = card::button(ui, tr!("cascade-again"), Some(Command::Reset), size, false);
        if card::button(ui, format!("{} {}", icon::LINK, tr!("cascade-link")), None, size, false) {
            files.request(FileRequest::CopyLink);
        }
        is_again
    });
    (is_new || is_space || is_again.inner).then_some(Move::Switch(is_again.inner.then_some(seed)))
}
