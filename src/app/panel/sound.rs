//! Sound and effects.

use bevy_egui::egui::{self, Ui};

use super::{
    Actions, Options,
    number_input::{NumberInput, Unit},
    tips::Tip,
    widgets::{self, choice, note, switch},
};
use crate::app::{
    feel::sound::Silence,
    files::FileRequest,
    language::{Phrase, phrase, tr},
};
use crate::scene::{
    keys::SOUND,
    sound::{Instrument, Tune},
};

const VOLUME: NumberInput =
    NumberInput::new(phrase!("volume"), Unit::None, 0.0..=100.0, 0.0..=100.0, 0);

const TUNES: [(Option<Tune>, Phrase); 5] = [
    (None, phrase!("melody-none")),
    (Some(Tune::Scale), phrase!("melody-scale")),
    (Some(Tune::OdeToJoy), phrase!("melody-ode-to-joy")),
    (Some(Tune::FurElise), phrase!("melody-fur-elise")),
    (Some(Tune::Korobeiniki), phrase!("melody-korobeiniki")),
];
const INSTRUMENTS: [(Instrument, Phrase); 4] = [
    (Instrument::Piano, phrase!("instrument-piano")),
    (Instrument::Marimba, phrase!("instrument-marimba")),
    (Instrument::Harp, phrase!("instrument-harp")),
    (Instrument::MusicBox, phrase!("instrument-music-box")),
];
const GAP: NumberInput =
    NumberInput::new(phrase!("melody-gap"), Unit::Seconds, 0.0..=0.5, SOUND.range("gap"), 2);

pub(super) fn show(ui: &mut Ui, options: &mut Options, actions: &mut Actions) {
    let preferences = &mut *options.preferences;
    if let Some(silence) = options.speaker.silence {
        ui.colored_label(ui.visuals().warn_fg_color, reason(silence));
    }
    let mut volume = f64::from(preferences.volume);
    if VOLUME.show(ui, &mut volume).changed() {
        (preferences.volume, preferences.is_muted) = (volume.round() as u8, false);
    }
    switch(ui, phrase!("command-mute"), &mut preferences.is_muted);
    switch(ui, phrase!("reduce-motion"), &mut preferences.reduces_motion);
    melody(ui, options, actions);
}

fn melody(ui: &mut Ui, options: &mut Options, actions: &mut Actions) {
    note(ui, tr!("melody"));
    let (sound, plays_scale) = (&mut options.shown.sound, &mut options.preferences.plays_scale);
    let known =
        options.melody.is_none().then_some(sound.melody.or(plays_scale.then_some(Tune::Scale)));
    let mut chosen = known;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        widgets::options(ui, &mut chosen, &TUNES.map(|(tune, name)| (Some(tune), name)));
        let own = options.melody.as_ref().map(|own| own.name.chars().take(24).collect());
        let button =
            egui::Button::new(own.unwrap_or_else(|| tr!("melody-open"))).selected(known.is_none());
        if ui.add(button).tip(phrase!("melody-open").tip()).clicked() {
            actions.files.request(FileRequest::ChooseAndOpen);
        }
    });
    if let Some(tune) = chosen.filter(|_| chosen != known) {
        // The musical scale is a preference, which applies in every scene that has no tune.
        (sound.melody, *plays_scale) = (tune, tune == Some(Tune::Scale));
        actions.files.request(FileRequest::CloseMelody);
    }
    if chosen != Some(None) {
        choice(ui, None, &mut sound.instrument, &INSTRUMENTS);
        GAP.show(ui, &mut sound.gap);
    }
}

pub(super) fn reason(silence: Silence) -> String {
    match silence {
        Silence::NotBuilt => tr!("silence-not-built"),
        Silence::NoDevice => tr!("silence-no-device"),
        Silence::Lost => tr!("silence-lost"),
    }
}
