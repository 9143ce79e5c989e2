//! The foot of the panel: the sharing buttons, the body count, and how fast things run.

use bevy_egui::egui::{Button, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls, share, sound,
    tips::Tip,
    widgets::{command_tip, note},
};
use crate::app::{
    language::{fixed, phrase, tr},
    session::Tone,
    tools::commands::Command,
};

/// It is apart from the rest, whose buttons must not move when it comes and goes.
pub(super) fn lag(ui: &mut Ui, controls: &Controls) {
    if let Some(share) = controls.time.playback.pace.lag {
        let warning = tr!("status-slow", percent = fixed(share * 100.0, 0));
        ui.label(RichText::new(warning).small().color(ui.visuals().warn_fg_color))
            .tip(phrase!("status-slow").tip());
    }
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let pace = &controls.time.playback.pace;
    let bodies = tr!("bodies-count", count = controls.world.bodies.count());
    let (frames, tick) = (fixed(pace.frames_per_second, 0), fixed(pace.tick_seconds * 1e3, 2));
    share::show(ui, &mut controls.orders, **controls.library.mode);
    ui.horizontal(|ui| {
        let silence = controls.options.speaker.silence;
        let speaker = if silence.is_some() || controls.options.preferences.is_muted {
            icon::SPEAKER_SLASH
        } else {
            icon::SPEAKER_HIGH
        };
        let button = ui.add(Button::new(speaker).frame(false)).tip_ui(|ui| match silence {
            Some(silence) => drop(ui.label(sound::reason(silence))),
            None => command_tip(ui, Command::ToggleMute),
        });
        match silence.filter(|_| button.clicked()) {
            Some(silence) => controls.orders.notices.tell(Tone::News, sound::reason(silence)),
            None => controls.options.preferences.is_muted ^= button.clicked(),
        }
        note(ui, tr!("status", bodies = bodies, frames = frames, tick = tick));
    });
}
