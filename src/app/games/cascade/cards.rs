//! The cards over the board: the choice of an upgrade, and the end of a run.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{
    game::{Cascade, Move},
    rules::{board::BOARDS, run::Stage, upgrades::Upgrade},
    runs, upgrade_labels,
};
use crate::app::{
    files::{FileRequest, Files},
    language::tr,
    panel::{
        game::card::{self, Card},
        theme::color32,
        touch,
        widgets::{equal_button_size, note},
    },
    play::progress::Progress,
    session::Attempt,
    tools::{commands::Command, dispatch::UiState},
    view::palette::colors,
};

/// For this long a card takes no click, since that was meant to hurry the shot.
const GRACE_SECONDS: f32 = 0.8;
const KEYS: [Key; 3] = [Key::Num1, Key::Num2, Key::Num3];

pub(super) fn show(
    attempt: Res<Attempt>,
    ui_state: Res<UiState>,
    progress: Res<Progress>,
    mut card: Card,
    mut cascade: ResMut<Cascade>,
    mut files: ResMut<Files>,
) -> Result {
    let stage = cascade.run.stage;
    let Some(age) = card.age(!matches!(stage, Stage::Aiming | Stage::Flying)) else {
        return Ok(());
    };
    if stage != Stage::Lost || attempt.is_record {
        card.throw_confetti(if stage == Stage::Won { 240 } else { 50 }, age)?;
    }
    let (seed, score) = (cascade.run.seed, cascade.run.score());
    let is_days_best =
        seed == runs::todays_seed() && score >= progress.best(&runs::days_best(seed)).max(1);
    let praise = match attempt.is_record {
        true => Some(tr!("outcome-record")),
        false => is_days_best.then(|| tr!("cascade-days-best")),
    };
    let context = card.contexts.ctx_mut()?.clone();
    let has_keys =
        !ui_state.is_gallery_open && files.is_idle() && !context.egui_wants_keyboard_input();
    let is_pressed = |key: Key| {
        // The key's place counts too, since a French keyboard's digits need Shift.
        let is_it = |event: &egui::Event| {
            matches!(*event, egui::Event::Key { key: named, physical_key, pressed: true, repeat: false, .. }
                if named == key || physical_key == Some(key))
        };
        has_keys && context.input(|input| input.events.iter().any(is_it))
    };
    let chosen =
        card.show_centred(egui::Id::new(("cascade-card", stage == Stage::Choosing)), |ui| {
            ui.set_opacity(if age > GRACE_SECONDS { 1.0 } else { 0.45 });
            match stage {
                Stage::Choosing => offer(ui, &cascade, KEYS.map(is_pressed)),
                _ => ending(ui, &cascade, praise, &mut files, is_pressed(Key::Space)),
            }
        })?;
    if chosen.is_some() && age > GRACE_SECONDS {
        cascade.next_move = chosen;
    }
    Ok(())
}

fn offer(ui: &mut Ui, cascade: &Cascade, keys: [bool; 3]) -> Option<Move> {
    let run = &cascade.run;
    ui.vertical_centered(|ui| {
        card::heading(ui, tr!("cascade-cleared", board = run.board() + 1), colors().cone);
        if let spare @ 1.. = cascade.shots_left() {
            let points = cascade.board.bonus(spare);
            ui.colored_label(
                color32(colors().warning),
                tr!("cascade-spare", count = spare, points = points),
            );
        }
        note(ui, tr!("cascade-pick"));
    });
    let mut chosen = None;
    for (rank, (upgrade, is_pressed)) in run.offer().into_iter().zip(keys).enumerate() {
        ui.add_space(2.0);
        let card = upgrade_card(ui, upgrade, run.upgrades.level(upgrade) + 1, rank + 1);
        if card.clicked() || is_pressed {
            chosen = Some(Move::Choose(upgrade));
        }
    }
    chosen
}

fn upgrade_card(ui: &mut Ui, upgrade: Upgrade, level: u32, key: usize) -> egui::Response {
    let (mark, phrase) = upgrade_labels::describe(upgrade);
    let lay_out = |text: String, size: f32, color| {
        ui.painter().layout(
            text,
            egui::FontId::proportional(size),
            color32(color),
            ui.available_width() - 88.0,
        )
    };
    let name = lay_out(upgrade_labels::name(upgrade, level), 17.0, colors().text);
    let tip = lay_out(phrase.tip(), 13.0, colors().faint_text);
    let size = egui::vec2(ui.available_width(), name.size().y + tip.size().y + 24.0);
    let (rect, response) = ui.allocate_exact_size(size, egui::Sense::click());
    let (painter, is_lit) = (ui.painter(), response.hovered() || response.has_focus());
    painter.rect_filled(
        rect,
        10,
        color32(if is_lit { colors().control_lit } else { colors().control }),
    );
    let write = |place, text: String, size, color| {
        painter.text(
            place,
            egui::Align2::CENTER_CENTER,
            text,
            egui::FontId::proportional(size),
            color32(color),
        )
    };
    write(rect.left_center() + egui::vec2(31.0, 0.0), mark.to_owned(), 32.0, colors().accent);
    if !touch::is_in_use(ui.ctx()) {
        write(
            rect.right_center() - egui::vec2(15.0, 0.0),
            key.to_string(),
            14.0,
            colors().faint_text,
        );
    }
    let corner = rect.left_top() + egui::vec2(62.0, 10.0);
    painter.galley(corner + egui::vec2(0.0, name.size().y + 3.0), tip, egui::Color32::WHITE);
    painter.galley(corner, name, egui::Color32::WHITE);
    response
}

fn ending(
    ui: &mut Ui,
    cascade: &Cascade,
    praise: Option<String>,
    files: &mut Files,
    is_space: bool,
) -> Option<Move> {
    let run = &cascade.run;
    ui.vertical_centered(|ui| {
        if run.stage == Stage::Won {
            card::trophy(ui);
            card::heading(ui, tr!("cascade-won"), colors().cone);
        } else {
            ui.label(RichText::new(tr!("cascade-lost")).size(22.0));
            let board = tr!("cascade-board", board = run.board() + 1, count = BOARDS);
            let left = tr!("cascade-left", count = run.targets_left(&cascade.board));
            note(ui, format!("{board}  ·  {left}"));
        }
        card::final_score(ui, run.score(), praise);
        if run.stage == Stage::Lost {
            ui.label(RichText::new(tr!("cascade-advice")).size(13.0));
        }
    });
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
    (is_new || is_space || is_again.inner)
        .then_some(Move::Switch(is_again.inner.then_some(run.seed)))
}
