//! The card over the world that says how an attempt ended.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, RichText},
};

use super::Scoreboard;
use crate::app::{
    catalogue,
    files::{Document, FileRequest, Files},
    game::{Phase, Request},
    language::tr,
    panel::{
        theme::ink,
        widgets::{note, wide_button},
    },
    round::{Loss, MOST_STARS, Outcome},
    session::trace,
    view::{camera::Viewpoint, palette::colors},
};

const WIDTH: f32 = 330.0;

pub(in crate::app::panel) fn show(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    mut board: Scoreboard,
    (document, mut files): (Res<Document>, ResMut<Files>),
) -> Result {
    let Some(game) = board.game.as_deref().filter(|game| game.phase == Phase::Over) else {
        return Ok(());
    };
    let outcome = board.round.as_ref().and_then(|round| round.outcome);
    let (heading, color) = match outcome {
        Some(Outcome::Won { .. }) => (tr!("outcome-won"), colors().cone),
        Some(Outcome::Lost(Loss::Hazard)) => (tr!("outcome-hazard"), colors().reversal),
        Some(Outcome::Lost(Loss::WrongWay)) => (tr!("outcome-wrong-way"), colors().reversal),
        Some(Outcome::Lost(Loss::Stopped)) => (tr!("outcome-stopped"), colors().reversal),
        Some(Outcome::Lost(Loss::OutOfTime)) => (tr!("outcome-out-of-time"), colors().reversal),
        None if game.is_record => (tr!("outcome-record"), colors().cone),
        None => (tr!("outcome-rally-over"), colors().text),
    };
    let won = if let Some(Outcome::Won { stars }) = outcome { Some(stars) } else { None };
    let is_trial = game.is_trial;
    let next =
        document.built_in().and_then(catalogue::after).filter(|_| won.is_some() && !is_trial);
    let place =
        egui::pos2(view.viewport.center().x, view.viewport.min.y + 0.14 * view.viewport.height());
    let area = egui::Area::new("banner".into()).pivot(egui::Align2::CENTER_TOP).fixed_pos(place);
    area.show(contexts.ctx_mut()?, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(14).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.vertical_centered(|ui| {
                ui.label(RichText::new(heading).size(22.0).color(ink(color)));
                if let Some(stars) = won {
                    let (rect, _) =
                        ui.allocate_exact_size(egui::vec2(WIDTH, 58.0), egui::Sense::hover());
                    super::stars(ui.painter(), rect.center(), 24.0, stars);
                    if stars < MOST_STARS {
                        note(ui, tr!("outcome-more-stars"));
                    }
                } else if let Some(rally) = &board.rally {
                    ui.label(
                        RichText::new(rally.score.to_string())
                            .size(40.0)
                            .color(ink(colors().warning)),
                    );
                }
            });
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                let has_two = next.is_some() || is_trial;
                let size = egui::vec2(if has_two { 0.5 * WIDTH - 3.0 } else { WIDTH }, 32.0);
                if ui
                    .add(
                        wide_button(format!("{} (R)", tr!("game-retry")), size)
                            .selected(next.is_none()),
                    )
                    .clicked()
                {
                    board.requests.0.push(Request::Retry);
                }
                if is_trial && ui.add(wide_button(tr!("game-back-to-editing"), size)).clicked() {
                    board.requests.0.push(Request::Edit);
                }
                if let Some(next) = next {
                    let button = ui.add(
                        wide_button(format!("{} ({})", tr!("next"), tr!("key-space")), size)
                            .selected(true),
                    );
                    trace::layout(ui.ctx(), "next", button.rect);
                    if button.clicked() {
                        files.request(FileRequest::OpenBuiltIn(next.built_in));
                    }
                }
            });
        });
    });
    Ok(())
}
