//! Sound and effects.

use bevy_egui::egui::Ui;

use super::widgets::{Dial, Unit, switch};
use crate::app::{
    feel::sound::Silence,
    files::preferences::Preferences,
    language::{phrase, tr},
};

const VOLUME: Dial = Dial::new(phrase!("volume"), Unit::None, 0.0..=100.0, 0.0..=100.0, 0);

pub(super) fn show(ui: &mut Ui, preferences: &mut Preferences, silence: Option<Silence>) {
    if let Some(silence) = silence {
        ui.colored_label(ui.visuals().warn_fg_color, reason(silence));
    }
    let mut volume = f64::from(preferences.volume);
    if VOLUME.show(ui, &mut volume).changed() {
        (preferences.volume, preferences.is_muted) = (volume.round() as u8, false);
    }
    switch(ui, phrase!("command-mute"), &mut preferences.is_muted);
    switch(ui, phrase!("play-scale"), &mut preferences.plays_scale);
    switch(ui, phrase!("reduce-motion"), &mut preferences.reduces_motion);
}

pub(super) fn reason(silence: Silence) -> String {
    match silence {
        Silence::NotBuilt => tr!("silence-not-built"),
        Silence::NoDevice => tr!("silence-no-device"),
        Silence::Lost => tr!("silence-lost"),
    }
}
