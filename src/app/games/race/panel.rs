//! The race's part of the panel, before, during and after it.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    entry_panel::{self, button},
    game::Race,
    result,
};
use crate::app::{
    files::{Export, FileRequest},
    language::{Language, Phrase, phrase, tr},
    panel::{
        Controls,
        essentials::RESTITUTION,
        focus,
        game::{self, GameDisplay, card::Card},
        is_phone,
        theme::color32,
        tips::Tip,
        widgets::{add_traced, equal_button_size, note, wide_button},
    },
    picture::video::Aspect,
    play::{Game, Phase, Play, PlayRequest},
    tools::commands::Command,
    view::palette::colors,
};
use crate::scene::Scene;

const CONFETTI: u16 = 75;
/// The height of the list of all racers, in points.
const LIST_HEIGHT: f32 = 290.0;
/// Excel reads a CSV as UTF-8 only if it begins with this.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

impl GameDisplay for Race {
    fn show_status(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let phase = controls.play.phase();
        if phase == Phase::Over {
            return self.show_result_buttons(ui, controls);
        }
        ui.horizontal(|ui| self.show_transport(ui, &mut controls.play));
        let mut k = self.broadcast.referee.restitution();
        match is_phone(ui.ctx()) {
            true => RESTITUTION.line(ui, &mut k),
            false => RESTITUTION.show(ui, &mut k),
        };
        if k != self.broadcast.referee.restitution() {
            self.broadcast.referee.change_restitution(k);
        }
        if phase == Phase::Ready {
            entry_panel::names(ui, self, controls);
            if controls.library.embedded.is_none() {
                entry_panel::courses(ui, controls);
            }
        }
    }

    fn show_more(&mut self, ui: &mut Ui, controls: &mut Controls) {
        if controls.play.phase() == Phase::Ready {
            entry_panel::winners(ui, &mut self.form.win);
            entry_panel::seed(ui, &mut self.seed);
        } else {
            note(ui, Vec::from_iter(result::notes(&self.broadcast.referee)).join("  ·  "));
            self.show_order(ui);
        }
        game::edit_button(ui, &mut controls.play);
    }

    fn instruction(&self, phase: Phase, _: &Scene) -> Option<Phrase> {
        Some(if phase == Phase::Ready { phrase!("how-enter-race") } else { phrase!("how-follow") })
    }

    fn keys(&self) -> Vec<(String, String)> {
        game::key_rows(&[
            (Command::TogglePause, phrase!("keys-start-race")),
            (Command::Reset, phrase!("race-new")),
            (Command::Video, phrase!("keys-film-race")),
        ])
    }
}

fn row_of(ui: &mut Ui, count: usize, buttons: impl FnOnce(&mut Ui, egui::Vec2)) {
    ui.horizontal(|ui| {
        let size = equal_button_size(ui, count, ui.spacing().interact_size.y.max(30.0));
        buttons(ui, size)
    });
}

fn main_button(ui: &mut Ui, icon: &str, name: Phrase, size: egui::Vec2, is_enabled: bool) -> bool {
    let button = wide_button(format!("{icon} {}", name.text()), size).selected(is_enabled);
    let button = ui.add_enabled_ui(is_enabled, |ui| add_traced(ui, name.0, button)).inner;
    focus::move_on_to(&button, name);
    button.tip(name.tip()).clicked()
}

impl Race {
    fn show_transport(&mut self, ui: &mut Ui, play: &mut Play) {
        if play.phase() == Phase::Ready {
            return row_of(ui, 1, |ui, size| {
                if main_button(ui, icon::FLAG_CHECKERED, phrase!("race-start"), size, self.can_go())
                {
                    play.request(PlayRequest::Go);
                }
            });
        }
        row_of(ui, 3, |ui, size| {
            let (icon, name, request) = match play.phase() {
                Phase::Paused => (icon::PLAY, phrase!("race-resume"), PlayRequest::Go),
                _ => (icon::PAUSE, phrase!("race-pause"), PlayRequest::Pause),
            };
            let pause = button(ui, icon, name, size);
            focus::move_on_to(&pause, "racing");
            if pause.clicked() {
                play.request(request);
            }
            let name = phrase!("race-skip");
            let faster = wide_button(format!("{} {}", icon::FAST_FORWARD, name.text()), size);
            if add_traced(ui, name.0, faster.selected(self.is_skipping)).tip(name.tip()).clicked() {
                self.is_skipping ^= true;
                play.request(PlayRequest::Go);
            }
            if button(ui, icon::STOP, phrase!("race-stop"), size).clicked() {
                play.request(PlayRequest::Retry);
            }
        });
    }

    fn show_result_buttons(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let Controls { play, actions, library, options, .. } = controls;
        let mut again = false;
        row_of(ui, 2, |ui, size| {
            again =
                main_button(ui, icon::ARROW_COUNTER_CLOCKWISE, phrase!("race-again"), size, true);
            if button(ui, icon::LIST_BULLETS, phrase!("race-new"), size).clicked() {
                play.request(PlayRequest::Retry);
            }
        });
        row_of(ui, 1, |ui, size| {
            let (rest, name) = match self.broadcast.referee.winning_places() {
                1 => (self.form_without_winners(), phrase!("race-without-winner")),
                _ => (self.form_without_winners(), phrase!("race-without-winners")),
            };
            ui.add_enabled_ui(rest.is_some(), |ui| {
                if let Some(rest) =
                    button(ui, icon::USER_MINUS, name, size).clicked().then_some(rest).flatten()
                {
                    (self.form, again) = (rest, true);
                }
            });
        });
        if again {
            [PlayRequest::Retry, PlayRequest::Go].into_iter().for_each(|it| play.request(it));
        }
        let referee = &self.broadcast.referee;
        row_of(ui, 3, |ui, size| {
            if button(ui, icon::COPY, phrase!("race-copy"), size).clicked() {
                let text = result::for_pasting(
                    referee,
                    &library.document.translated(&options.shown.title.name),
                );
                actions
                    .files
                    .request(FileRequest::CopyText { text, notice: Some(tr!("race-copied")) });
            }
            if button(ui, icon::TABLE, phrase!("race-csv"), size).clicked() {
                let blank = library.document.export("csv");
                let mark = if referee.is_altered() { "-k-changed" } else { "" };
                let stem = format!("{}-{}{mark}", blank.stem, referee.seed());
                let bytes = [BYTE_ORDER_MARK, &result::csv(referee, Language::current())].concat();
                actions.files.request(FileRequest::ChooseAndExport(Export {
                    stem,
                    bytes,
                    ..blank
                }));
            }
            if button(ui, icon::LINK, phrase!("race-link"), size).clicked() {
                actions.files.request(FileRequest::CopyLink);
            }
        });
        row_of(ui, 2, |ui, size| {
            if self.is_filming {
                ui.disable();
            }
            for (shape, icon, name) in [
                (Aspect::Upright, icon::DEVICE_MOBILE, phrase!("race-video-upright")),
                (Aspect::Wide, icon::VIDEO_CAMERA, phrase!("race-video-wide")),
            ] {
                if button(ui, icon, name, size).clicked() {
                    self.wanted_video = Some(shape);
                }
            }
        });
    }

    /// Every racer, from the place that wins. A click on one makes the camera follow it.
    fn show_order(&mut self, ui: &mut Ui) {
        let broadcast = &mut self.broadcast;
        let (referee, height) = (&broadcast.referee, ui.spacing().interact_size.y);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = egui::ScrollArea::vertical().id_salt("order").max_height(LIST_HEIGHT);
            list.min_scrolled_height(LIST_HEIGHT).show_rows(
                ui,
                height,
                referee.order.len(),
                |ui, rows| {
                    ui.spacing_mut().button_padding.y = 0.0;
                    for (rank, (place, racer)) in
                        referee.ranking().enumerate().take(rows.end).skip(rows.start)
                    {
                        let has_won =
                            referee.decided_at.is_some() && rank < referee.winning_places();
                        let name = egui::RichText::new(&broadcast.long_captions[racer].text);
                        let color = if has_won { colors().warning } else { colors().text };
                        let is_chosen = broadcast.chosen == Some(racer);
                        let row = (
                            egui::RichText::new(format!("{:>2}", place)).weak(),
                            egui::AtomExt::atom_shrink(name.color(color32(color)), true),
                            egui::Atom::grow(),
                            egui::RichText::new(result::time(referee, racer)).weak(),
                        );
                        let size = egui::vec2(ui.available_width() - 8.0, height);
                        if ui
                            .add(egui::Button::selectable(is_chosen, row).min_size(size).truncate())
                            .clicked()
                        {
                            broadcast.chosen = (!is_chosen).then_some(racer);
                        }
                    }
                },
            );
        });
    }
}

pub(super) fn celebrate(race: Res<Race>, mut card: Card) -> Result {
    let age = card
        .age(race.broadcast.referee.decided_at.is_some() && race.broadcast.referee.finishers > 0);
    age.map_or(Ok(()), |age| card.throw_confetti(CONFETTI, age))
}
