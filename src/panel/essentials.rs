//! K and the reverse angle, which are always in sight.

use bevy_egui::egui::Ui;

use super::{
    Controls,
    widgets::{Dial, counted, note, shown},
};
use crate::{physics::WorldSettings, scene::limits};

pub(super) const RESTITUTION: Dial = Dial {
    name: "K (restitution)",
    unit: "",
    tooltip: "The share of its speed that a body keeps in a bounce. At 0 it stops dead, at 1 it loses \
              nothing, and above 1 it gains.",
    usual: 0.0..=1.5,
    allowed: limits::RESTITUTION,
    decimals: 2,
};

const REVERSE_ANGLE: Dial = Dial {
    name: "Reverse angle",
    unit: "°",
    tooltip: "The half-angle of the green cone ahead of a wheel. A turn that leaves the cone reverses \
              the wheel.",
    usual: limits::REVERSE_ANGLE,
    allowed: limits::REVERSE_ANGLE,
    decimals: 0,
};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, settings: &mut WorldSettings) {
    RESTITUTION.show(ui, &mut settings.restitution);
    let walls = controls.walls.iter().filter(|wall| wall.surface.restitution.is_some()).count();
    note(ui, own_restitution_note(controls.own_restitutions.count(), walls));

    let angle = REVERSE_ANGLE.show(ui, &mut settings.reverse_angle);
    controls.wheel_overlay.is_forced = angle.hovered() || angle.dragged() || angle.has_focus();
    match settings.reverse_angle {
        180.0.. => note(ui, "Wheels never reverse."),
        angle => note(ui, format!("A turn of more than {}° reverses a wheel.", shown(angle, 0))),
    }
}

fn own_restitution_note(bodies: usize, walls: usize) -> String {
    let owners = match (bodies, walls) {
        (0, 0) => return "Applies to every body and wall.".to_owned(),
        (_, 0) => counted(bodies, "body with a dot", "bodies with a dot"),
        (0, _) => counted(walls, "labelled wall", "labelled walls"),
        _ => {
            format!("{} and {}", counted(bodies, "body", "bodies"), counted(walls, "wall", "walls"))
        }
    };
    format!("{owners} {} own K.", if bodies + walls == 1 { "has its" } else { "have their" })
}
