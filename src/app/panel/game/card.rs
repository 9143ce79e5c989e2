//! The card over the world that ends an attempt, or asks for a choice.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, RichText, Ui},
};

use super::stars;
use crate::app::{
    files::preferences::Preferences,
    language::{grouped, tr},
    panel::{
        theme::color32,
        touch,
        widgets::{equal_button_size, wide_button},
        world_rect,
    },
    play::{Game, Phase, Play, PlayRequest, TrialRequest},
    session::Attempt,
    tools::commands::Command,
    view::{
        camera::Viewpoint,
        palette::{Rgba, colors},
    },
};

/// A card's stars and confetti have come to rest at this age.
const ANIMATION_SECONDS: f32 = 3.0;

#[derive(SystemParam)]
pub(crate) struct Card<'w, 's> {
    pub contexts: EguiContexts<'w, 's>,
    pub preferences: Res<'w, Preferences>,
    view: Res<'w, Viewpoint>,
    time: Res<'w, Time<Real>>,
    shown_since: Local<'s, Option<f32>>,
}

impl Card<'_, '_> {
    /// For how many seconds the card has been shown, or `None` while it is not.
    pub fn age(&mut self, is_shown: bool) -> Option<f32> {
        let now = self.time.elapsed_secs();
        *self.shown_since = is_shown.then(|| self.shown_since.unwrap_or(now));
        let age = self.shown_since.map(|since| now - since);
        if let (Some(..ANIMATION_SECONDS), Ok(context)) = (age, self.contexts.ctx_mut()) {
            context.request_repaint();
        }
        age
    }

    pub fn throw_confetti(&mut self, pieces: u16, age: f32) -> Result {
        let (context, world) = (self.contexts.ctx_mut()?, world_rect(&self.view));
        if !self.preferences.reduces_motion {
            let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(world);
            stars::confetti(&painter, world, pieces, age);
        }
        Ok(())
    }

    /// Shows a result near the top, where it leaves the world in sight.
    pub fn show_result(&mut self, contents: impl FnOnce(&mut Ui)) -> Result {
        let world = world_rect(&self.view);
        let place = egui::pos2(world.center().x, world.top() + 0.14 * world.height());
        let area = egui::Area::new("banner".into()).pivot(egui::Align2::CENTER_TOP);
        self.show(area.fixed_pos(place), 330.0, contents)
    }

    pub fn show_centred<R>(
        &mut self,
        id: egui::Id,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> Result<R> {
        let area = egui::Area::new(id).pivot(egui::Align2::CENTER_CENTER);
        self.show(area.fixed_pos(world_rect(&self.view).center()), 380.0, contents)
    }

    fn show<R>(
        &mut self,
        area: egui::Area,
        width: f32,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> Result<R> {
        let width = width.min(world_rect(&self.view).width() - 44.0).max(100.0);
        let card = area.show(self.contexts.ctx_mut()?, |ui| {
            egui::Frame::popup(ui.style()).inner_margin(14).show(ui, |ui| {
                ui.set_width(width);
                contents(ui)
            })
        });
        Ok(card.inner.inner)
    }
}

pub(crate) fn heading(ui: &mut Ui, text: String, color: Rgba) {
    ui.label(RichText::new(text).size(22.0).color(color32(color)));
}

pub(crate) fn trophy(ui: &mut Ui) {
    ui.label(
        RichText::new(egui_phosphor::regular::TROPHY).size(54.0).color(color32(colors().warning)),
    );
}

pub(crate) fn final_score(ui: &mut Ui, score: u64, praise: Option<String>) {
    ui.label(RichText::new(grouped(score)).size(40.0).color(color32(colors().warning)));
    if let Some(praise) = praise {
        ui.colored_label(color32(colors().cone), praise);
    }
}

/// A button that names its key, unless the player uses a touch screen. Says whether it was clicked.
pub(crate) fn button(
    ui: &mut Ui,
    text: String,
    key: Option<Command>,
    size: egui::Vec2,
    is_lit: bool,
) -> bool {
    let key = key.filter(|_| !touch::is_in_use(ui.ctx()));
    let text = key.map_or_else(|| text.clone(), |key| format!("{text} ({})", key.keys()));
    ui.add(wide_button(text, size).selected(is_lit)).clicked()
}

/// The button for Retry, and in a trial the one that goes back to the sandbox.
pub(crate) fn retry_buttons(ui: &mut Ui, play: &mut Play, size: egui::Vec2, is_lit: bool) {
    if button(ui, tr!("game-retry"), Some(Command::Reset), size, is_lit) {
        play.request(PlayRequest::Retry);
    }
    if play.is_trial() && button(ui, tr!("game-back-to-editing"), None, size, false) {
        play.trial_requests.write(TrialRequest::Edit);
    }
}

/// The whole card for a game that is played for a score.
pub(crate) fn show_game_over<G: Game>(
    game: Res<G>,
    attempt: Res<Attempt>,
    mut play: Play,
    mut card: Card,
) -> Result {
    let Some(age) = card.age(play.phase() == Phase::Over) else { return Ok(()) };
    card.throw_confetti(if attempt.is_record { 75 } else { 0 }, age)?;
    card.show_result(|ui| {
        ui.vertical_centered(|ui| {
            heading(ui, tr!("outcome-game-over"), colors().text);
            final_score(ui, game.score(), attempt.is_record.then(|| tr!("outcome-record")));
        });
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let size = equal_button_size(ui, 1 + usize::from(play.is_trial()), 32.0);
            retry_buttons(ui, &mut play, size, true);
        });
    })
}
