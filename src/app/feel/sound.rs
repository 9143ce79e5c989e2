//! Sends the band's notes to the speaker.

use std::sync::mpsc::SyncSender;

use bevy::prelude::*;

use super::{
    Cue,
    band::{self, Band},
    synth::{Note, Order},
};
use crate::app::{
    files::preferences::Preferences,
    session::{FrameSystems, playback::Playback},
};

/// A frame's notes keep their spacing, up to this many seconds.
const LONGEST_DELAY: f64 = 0.125;

#[derive(Resource, Default)]
pub(crate) struct Speaker {
    /// Why nothing can be heard, if so.
    pub silence: Option<Silence>,
    /// It never waits: what the mixer has no room for is dropped.
    pub(super) orders: Option<SyncSender<Order>>,
    volume: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "no build has them all")]
pub(crate) enum Silence {
    NotBuilt,
    NoDevice,
    Lost,
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Speaker { silence: Some(Silence::NotBuilt), ..default() })
        .init_resource::<Band>()
        .add_systems(Update, play.after(FrameSystems::Simulate));
}

impl Speaker {
    fn send(&self, order: Order) -> bool {
        self.orders.as_ref().is_some_and(|orders| orders.try_send(order).is_ok())
    }
}

fn play(
    preferences: Res<Preferences>,
    playback: Res<Playback>,
    mut cues: MessageReader<Cue>,
    mut band: ResMut<Band>,
    mut speaker: ResMut<Speaker>,
) {
    // The ear hears the square as an even scale.
    let volume = if preferences.is_muted {
        0.0
    } else {
        (f32::from(preferences.volume.min(100)) / 100.0).powi(2)
    };
    if speaker.volume != Some(volume) && speaker.send(Order::Volume(volume)) {
        speaker.volume = Some(volume);
    }
    let untimed = cues.read().filter(|cue| !cue.is_timed()).flat_map(|&cue| band::jingle(cue));
    let first = band.notes.first().map_or(0.0, |(time, _)| *time);
    let timed = band.notes.drain(..).map(|(time, note)| {
        let delay = ((time - first) / playback.speed).min(LONGEST_DELAY) as f32;
        Note { delay: note.delay + delay, ..note }
    });
    for note in untimed.chain(timed).filter(|_| volume > 0.0) {
        speaker.send(Order::Play(note));
    }
}
