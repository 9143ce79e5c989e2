//! The foot of the panel: the body count, and how fast things run.

use bevy_egui::egui::{RichText, Ui};

use super::{Controls, widgets::counted};

pub(super) fn show(ui: &mut Ui, controls: &Controls) {
    let pace = &controls.playback.pace;
    if let Some(share) = pace.lag {
        let warning = format!("Slower than real time: {:.0}%", share * 100.0);
        ui.label(RichText::new(warning).small().color(ui.visuals().warn_fg_color))
            .on_hover_text("The computer cannot keep up. Every bounce is still the same.");
    }
    let bodies = counted(controls.bodies.count(), "body", "bodies");
    let (frames, tick) = (pace.frames_per_second, pace.tick_seconds * 1e3);
    ui.label(
        RichText::new(format!("{bodies}  ·  {frames:.0} fps  ·  {tick:.2} ms a tick"))
            .small()
            .weak(),
    );
}
