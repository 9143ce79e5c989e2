//! The card over the world that says how an attempt ended.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, RichText, Ui},
};
use egui_phosphor::regular as icon;

use super::{Scoreboard, stars};
use crate::app::{
    catalogue,
    files::{Document, FileRequest, Files, preferences::Preferences},
    game::{Phase, Request, progress::Progress},
    language::{grouped, tr},
    panel::{
        theme::ink,
        touch,
        widgets::{note, share_row, wide_button},
        world_rect,
    },
    round::{Loss, MOST_STARS, Outcome},
    session::trace,
    tools::commands::Command,
    view::{camera::Viewpoint, palette::colors},
};

const WIDTH: f32 = 330.0;
const STARS_PER_SECOND: f32 = 3.5;

pub(in crate::app::panel) fn show(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    time: Res<Time<Real>>,
    preferences: Res<Preferences>,
    mut board: Scoreboard,
    mut commands: MessageWriter<Command>,
    document: Res<Document>,
    mut files: ResMut<Files>,
    mut since: Local<Option<f32>>,
) -> Result {
    let Some(game) = board.game.as_deref().filter(|game| game.phase == Phase::Over) else {
        *since = None;
        return Ok(());
    };
    let age = time.elapsed_secs() - *since.get_or_insert(time.elapsed_secs());
    let age = if preferences.reduces_motion { f32::INFINITY } else { age };
    let outcome = board.round.as_ref().and_then(|round| round.outcome);
    let won = if let Some(Outcome::Won { stars }) = outcome { Some(stars) } else { None };
    let (is_trial, is_record) = (game.is_trial, game.is_record);
    let next =
        document.built_in().and_then(catalogue::after).filter(|_| won.is_some() && !is_trial);
    let is_ending = next.is_some_and(|next| next.scene.rules.level.is_none());

    let (context, world) = (contexts.ctx_mut()?, world_rect(&view));
    let pieces =
        if is_ending { 240 } else { 25 * u16::from(won.unwrap_or(3 * u8::from(is_record))) };
    let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(world);
    stars::confetti(&painter, world, pieces, age);
    let place = egui::pos2(world.center().x, world.top() + 0.14 * world.height());
    let area = egui::Area::new("banner".into()).pivot(egui::Align2::CENTER_TOP).fixed_pos(place);
    let contents = |ui: &mut Ui| {
        ui.set_width(WIDTH.min(world.width() - 44.0).max(100.0));
        ui.vertical_centered(|ui| {
            heading(ui, outcome, is_ending);
            if let Some(won) = won {
                let (rect, _) = ui.allocate_exact_size(
                    egui::vec2(ui.available_width(), 58.0),
                    egui::Sense::hover(),
                );
                stars::row(
                    ui.painter(),
                    rect.center(),
                    24.0,
                    (STARS_PER_SECOND * age).min(won.into()),
                );
                if is_ending {
                    ending(ui, &board.progress);
                } else if won < MOST_STARS {
                    note(ui, tr!("outcome-more-stars"));
                }
            } else if outcome.is_none() {
                let score = board.rally.as_ref().map_or(board.score.0, |rally| rally.score);
                ui.label(RichText::new(grouped(score)).size(40.0).color(ink(colors().warning)));
                if is_record {
                    ui.colored_label(ink(colors().cone), tr!("outcome-record"));
                }
            }
        });
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let size = share_row(ui, 1 + usize::from(next.is_some() || is_trial), 32.0);
            let mut button = |name: &str, text: String, key: Option<Command>, is_lit: bool| {
                let key = key.filter(|_| !touch::is_in_use(ui.ctx()));
                let text =
                    key.map_or_else(|| text.clone(), |key| format!("{text} ({})", key.keys()));
                let button = ui.add(wide_button(text, size).selected(is_lit));
                trace::layout(ui.ctx(), name, button.rect);
                button.clicked()
            };
            if is_ending {
                let is_clicked = button("all-levels", tr!("ending-levels"), None, false);
                commands.write_batch(is_clicked.then_some(Command::ToggleGallery));
            } else if button("retry", tr!("game-retry"), Some(Command::Reset), next.is_none()) {
                board.requests.0.push(Request::Retry);
            }
            if is_trial && button("back", tr!("game-back-to-editing"), None, false) {
                board.requests.0.push(Request::Edit);
            }
            if let Some(next) = next {
                let name = &next.scene.presentation.title.name;
                let text = if is_ending { next.translated(name) } else { tr!("next") };
                if button("next", text, Some(Command::TogglePause), true) {
                    files.request(FileRequest::OpenBuiltIn(next.built_in));
                }
            }
        });
    };
    area.show(context, |ui| egui::Frame::popup(ui.style()).inner_margin(14).show(ui, contents));
    Ok(())
}

fn heading(ui: &mut Ui, outcome: Option<Outcome>, is_ending: bool) {
    let (text, color) = match outcome {
        _ if is_ending => (tr!("ending"), colors().cone),
        Some(Outcome::Won { .. }) => (tr!("outcome-won"), colors().cone),
        Some(Outcome::Lost(Loss::Hazard)) => (tr!("outcome-hazard"), colors().reversal),
        Some(Outcome::Lost(Loss::WrongWay)) => (tr!("outcome-wrong-way"), colors().reversal),
        Some(Outcome::Lost(Loss::Stopped)) => (tr!("outcome-stopped"), colors().reversal),
        Some(Outcome::Lost(Loss::OutOfTime)) => (tr!("outcome-out-of-time"), colors().reversal),
        None => (tr!("outcome-game-over"), colors().text),
    };
    if is_ending {
        ui.label(RichText::new(icon::TROPHY).size(54.0).color(ink(colors().warning)));
    }
    ui.label(RichText::new(text).size(22.0).color(ink(color)));
}

fn ending(ui: &mut Ui, progress: &Progress) {
    let won = progress.total(catalogue::levels().map(|entry| entry.built_in.name));
    let most = catalogue::levels().count() * usize::from(MOST_STARS);
    let total = tr!("ending-stars", won = won, most = most);
    ui.label(RichText::new(total).size(17.0).color(ink(colors().warning)));
    ui.label(if won < most { tr!("ending-more") } else { tr!("ending-all") });
}
