//! Switches for what is drawn over the world.

use bevy_egui::egui::Ui;

use super::{
    Controls,
    widgets::{choice, note},
};
use crate::{
    scene::ColorBy,
    tools::keys::{Command, Overlay, SHORTCUTS},
    view::{overlays, trails},
};

fn explanation(overlay: Overlay) -> &'static str {
    match overlay {
        Overlay::Hitboxes => "The outline that collides, whatever the body looks like.",
        Overlay::Velocity => "Blue. As long as the body's travel in a quarter of a second.",
        Overlay::Acceleration => "Orange. Gravity, seek and drag together.",
        Overlay::Counts => "How many impacts each body has had.",
        Overlay::Trails => "Where each body has just been.",
        Overlay::Contact => {
            "The latest bounce's normal, and the place that the body backed off to."
        }
        Overlay::Wheels => "A wheel's last three positions, magnified, with its cone and its turn.",
    }
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    for shortcut in SHORTCUTS {
        if let Command::Toggle(overlay) = shortcut.command {
            ui.checkbox(overlay.switch(&mut controls.shown.overlays), shortcut.meaning)
                .on_hover_text(format!("{} ({})", explanation(overlay), shortcut.keys()));
        }
    }
    let colorings = [
        (ColorBy::Body, "Body", "Each body has its own colour."),
        (ColorBy::Speed, "Speed", "From blue for the slowest to gold for the fastest."),
    ];
    choice(ui, "Colour by", &mut controls.shown.color_by, &colorings);
    if controls.bodies.count() > trails::BODY_BUDGET {
        let (trails, marks) = (trails::BODY_BUDGET, overlays::BODY_BUDGET);
        note(
            ui,
            format!("In a crowd, {trails} bodies get trails, and {marks} get other overlays."),
        );
    }
}
