//! The card that says how an attempt at a level ended.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::round::{Loss, Outcome, Round};
use crate::app::{
    catalogue,
    files::{FileRequest, Files},
    language::tr,
    panel::{
        game::{
            card::{self, Card},
            stars,
        },
        theme::color32,
        widgets::{equal_button_size, note},
    },
    play::{
        Play,
        progress::{MOST_STARS, Progress},
    },
    session::Attempt,
    tools::commands::Command,
    view::palette::colors,
};

const STARS_PER_SECOND: f32 = 3.5;

pub(super) fn show(
    round: Option<Res<Round>>,
    attempt: Res<Attempt>,
    progress: Res<Progress>,
    mut play: Play,
    mut card: Card,
    mut commands: MessageWriter<Command>,
    mut files: ResMut<Files>,
) -> Result {
    let outcome = round.and_then(|round| round.outcome);
    let Some((age, outcome)) = card.age(outcome.is_some()).zip(outcome) else { return Ok(()) };
    let won = if let Outcome::Won { stars } = outcome { stars } else { 0 };
    let shown_stars =
        if card.preferences.reduces_motion { f32::MAX } else { STARS_PER_SECOND * age };
    let next = attempt.next.and_then(catalogue::entry);
    let is_last_level = next.is_some_and(|next| next.scene.rules.level().is_none());
    card.throw_confetti(if is_last_level { 240 } else { 25 * u16::from(won) }, age)?;
    card.show_result(|ui| {
        ui.vertical_centered(|ui| {
            heading(ui, outcome, is_last_level);
            if won > 0 {
                let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), 58.0));
                stars::row(ui.painter(), rect.center(), 24.0, shown_stars.min(won.into()));
                if is_last_level {
                    total_stars(ui, &progress);
                } else if won < MOST_STARS {
                    note(ui, tr!("outcome-more-stars"));
                }
            }
        });
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let size =
                equal_button_size(ui, 1 + usize::from(next.is_some() || play.is_trial()), 32.0);
            if !is_last_level {
                card::retry_buttons(ui, &mut play, size, next.is_none());
            } else if card::button(ui, tr!("ending-levels"), None, size, false) {
                commands.write(Command::ToggleGallery);
            }
            if let Some(next) = next {
                let name = &next.scene.presentation.title.name;
                let text = if is_last_level { next.translated(name) } else { tr!("next") };
                if card::button(ui, text, Some(Command::TogglePause), size, true) {
                    files.request(FileRequest::OpenBuiltIn(next.built_in));
                }
            }
        });
    })
}

fn heading(ui: &mut Ui, outcome: Outcome, is_last_level: bool) {
    let (text, color) = match outcome {
        _ if is_last_level => (tr!("ending"), colors().cone),
        Outcome::Won { .. } => (tr!("outcome-won"), colors().cone),
        Outcome::Lost(Loss::Hazard) => (tr!("outcome-hazard"), colors().reversal),
        Outcome::Lost(Loss::WrongWay) => (tr!("outcome-wrong-way"), colors().reversal),
        Outcome::Lost(Loss::Stopped) => (tr!("outcome-stopped"), colors().reversal),
        Outcome::Lost(Loss::OutOfTime) => (tr!("outcome-out-of-time"), colors().reversal),
    };
    if is_last_level {
        card::trophy(ui);
    }
    card::heading(ui, text, color);
}

fn total_stars(ui: &mut Ui, progress: &Progress) {
    let won = progress.total(catalogue::levels().map(|entry| entry.built_in.name));
    let most = catalogue::levels().count() * usize::from(MOST_STARS);
    let total = tr!("ending-stars", won = won, most = most);
    ui.label(RichText::new(total).size(17.0).color(color32(colors().warning)));
    ui.label(if won < most { tr!("ending-more") } else { tr!("ending-all") });
}
