//! Sends the sequencer's notes to the speaker.

use std::sync::mpsc::SyncSender;

use bevy::prelude::*;

use super::{
    Cue,
    sequencer::{Sequencer, cue_notes},
    synth::{MixerCommand, Note},
};
use crate::app::{
    files::preferences::Preferences,
    session::{FrameSystems, playback::Playback},
};

/// A frame's notes keep their spacing, up to this many seconds.
const LONGEST_DELAY: f64 = 0.125;

#[derive(Resource, Default)]
pub(crate) struct Speaker {
    /// The reason that nothing can be heard, if there is one.
    pub silence: Option<Silence>,
    /// Sending never blocks: a command is dropped if the queue is full.
    pub(super) commands: Option<SyncSender<MixerCommand>>,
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
        .init_resource::<Sequencer>()
        .add_systems(Update, play.after(FrameSystems::Simulate));
}

impl Speaker {
    fn send(&self, command: MixerCommand) -> bool {
        self.commands.as_ref().is_some_and(|commands| commands.try_send(command).is_ok())
    }
}

fn play(
    preferences: Res<Preferences>,
    playback: Res<Playback>,
    mut cues: MessageReader<Cue>,
    mut sequencer: ResMut<Sequencer>,
    mut speaker: ResMut<Speaker>,
) {
    let percent = if preferences.is_muted { 0 } else { preferences.volume.min(100) };
    // Squaring makes the slider's steps sound even.
    let volume = (f32::from(percent) / 100.0).powi(2);
    if speaker.volume != Some(volume) && speaker.send(MixerCommand::Volume(volume)) {
        speaker.volume = Some(volume);
    }
    let untimed = cues.read().filter(|cue| !cue.is_timed()).flat_map(|&cue| cue_notes(cue));
    let first = sequencer.notes.first().map_or(0.0, |(time, _)| *time);
    let timed = sequencer.notes.drain(..).map(|(time, note)| {
        let delay = ((time - first) / playback.speed).min(LONGEST_DELAY) as f32;
        Note { delay: note.delay + delay, ..note }
    });
    for note in untimed.chain(timed).filter(|_| volume > 0.0) {
        speaker.send(MixerCommand::Play(note));
    }
}
