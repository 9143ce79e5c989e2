//! The foot of the panel: the body count, and how fast things run.

use bevy_egui::egui::{RichText, Ui};

use super::{Controls, widgets::note};
use crate::language::{fixed, phrase, tr};

pub(super) fn show(ui: &mut Ui, controls: &Controls) {
    let pace = &controls.playback.pace;
    if let Some(share) = pace.lag {
        let warning = tr!("status-slow", percent = fixed(share * 100.0, 0));
        ui.label(RichText::new(warning).small().color(ui.visuals().warn_fg_color))
            .on_hover_text(phrase!("status-slow").tip());
    }
    let bodies = tr!("bodies-count", count = controls.bodies.count());
    let (frames, tick) = (fixed(pace.frames_per_second, 0), fixed(pace.tick_seconds * 1e3, 2));
    note(ui, tr!("status", bodies = bodies, frames = frames, tick = tick));
}
