//! Chooses the notes of each tick, and the time at which each starts.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Cue, Hit, HitLookup, hardest,
    synth::{Note, Timbre},
};
use crate::app::{
    files::preferences::Preferences, history::Moment, melody::Melody, view::walls::SurfaceKind,
};
use crate::physics::{Bounce, Clock, Obstacle, WorldSettings};
use crate::scene::{
    Presentation,
    sound::{Sound, Tune},
};

/// Only this many of a tick's hardest impacts are heard.
const HEARD_PER_TICK: usize = 8;
/// An impact at this speed, in metres per second, is half as loud as any can be.
const HALF_LOUD: f32 = 5.0;
/// A body of this radius, in metres, sounds the A above middle C.
const CONCERT_RADIUS: f32 = 0.2;
/// Above this many impacts a second, each is made quieter. A melody's limit is lower, since its
/// notes last longer.
const BUSY: f32 = 25.0;
const BUSY_MELODY: f32 = 6.0;

/// A world without this resource schedules no notes.
#[derive(Resource, Default)]
pub(crate) struct Sequencer {
    /// The notes in order of their start times. The speaker or a soundtrack drains them.
    pub(super) notes: Vec<(f64, Note)>,
    /// The clock for those times, which no reset or rewind puts back.
    seconds: f64,
    /// The index of the melody's next chord.
    step: usize,
    /// When the latest impact sounded.
    last_time: Option<f64>,
    hits_per_second: f32,
}

#[derive(SystemParam)]
pub(super) struct MusicSettings<'w> {
    shown: Res<'w, Presentation>,
    preferences: Res<'w, Preferences>,
    users_melody: Option<Res<'w, Melody>>,
}

impl MusicSettings<'_> {
    fn melody(&self) -> Option<&Melody> {
        let tune = self.shown.sound.melody.or(self.preferences.plays_scale.then_some(Tune::Scale));
        self.users_melody.as_deref().or(tune.map(Melody::of))
    }
}

/// A cue, with the simulated time of its event.
#[derive(Message)]
pub(crate) struct TimedCue(pub f64, pub Cue);

pub(super) fn schedule_notes(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    moment: Res<Moment>,
    music: MusicSettings,
    lookup: HitLookup,
    mut bounces: MessageReader<Bounce>,
    mut cues: MessageReader<TimedCue>,
    sequencer: Option<ResMut<Sequencer>>,
) {
    let Some(mut sequencer) = sequencer.filter(|_| !moment.is_scrubbing) else {
        bounces.clear();
        return cues.clear();
    };
    sequencer.seconds += settings.tick_seconds();
    if clock.ticks == 1 || music.users_melody.as_ref().is_some_and(Res::is_changed) {
        sequencer.step = 0;
    }
    let offset = sequencer.seconds - clock.seconds(&settings);
    // Two bodies that meet have a message each, with opposite normals, and make one sound.
    let is_twin =
        |it: &Bounce| matches!(it.other, Obstacle::Body(_)) && it.normal.to_array() < [0.0; 2];
    let distinct = bounces.read().filter(|it| !is_twin(it) && !it.applied.is_repeat);
    let mut hits =
        Vec::from_iter(hardest::<HEARD_PER_TICK>(distinct).flat_map(|it| lookup.hit(it)));
    hits.sort_by(|a, b| a.bounce.time.total_cmp(&b.bounce.time));
    for hit in &hits {
        let pan = (2.0 * hit.bounce.point.x / settings.size.x).clamp(-1.0, 1.0) as f32;
        sequencer.play_hit(hit, offset + hit.bounce.time, pan, music.melody(), &music.shown.sound);
    }
    // A scene that is made to play a tune plays nothing else.
    for &TimedCue(time, cue) in cues.read().filter(|_| music.shown.sound.melody.is_none()) {
        sequencer.notes.extend(cue_notes(cue).map(|note| (offset + time, note)));
    }
    sequencer.notes.sort_by(|a, b| a.0.total_cmp(&b.0));
}

impl Sequencer {
    fn play_hit(&mut self, hit: &Hit, time: f64, pan: f32, melody: Option<&Melody>, sound: &Sound) {
        let quiet = self.last_time.map_or(f64::INFINITY, |last| (time - last).max(0.0));
        if melody.is_some() && quiet < sound.gap {
            return;
        }
        self.last_time = Some(time);
        self.hits_per_second = self.hits_per_second * libm::expf(-2.0 * quiet as f32) + 2.0;
        let attenuation = |busy: f32| (self.hits_per_second / busy).max(1.0).sqrt();
        let force = hit.speed as f32 / (hit.speed as f32 + HALF_LOUD);
        let Some(chord) = melody.map(|melody| melody.chord(self.step)) else {
            let pitch = 440.0 * (CONCERT_RADIUS / hit.radius as f32).sqrt();
            let (frequency, level) = (pitch.clamp(110.0, 1500.0), force / attenuation(BUSY));
            let note = Note { timbre: timbre_of(hit), frequency, level, pan, delay: 0.0 };
            return self.notes.push((time, note));
        };
        // A tune is hard to follow if some of its notes are faint.
        let level = (0.4 + 0.35 * force) / attenuation(BUSY_MELODY);
        let level = level / (chord.len() as f32).sqrt().sqrt();
        let (timbre, pan) = (Timbre::of(sound.instrument), 0.6 * pan);
        for (index, &key) in chord.iter().enumerate() {
            let level = if index == 0 { level } else { 0.6 * level };
            let note = Note { timbre, frequency: frequency(key.into()), level, pan, delay: 0.0 };
            self.notes.push((time, note));
        }
        self.step += 1;
    }
}

fn timbre_of(hit: &Hit) -> Timbre {
    match hit.surface {
        None => Timbre::CLACK,
        Some(SurfaceKind::Plain) if hit.is_hinged => Timbre::CLANK,
        Some(SurfaceKind::Plain) => Timbre::KNOCK,
        Some(SurfaceKind::Trampoline) => Timbre::BOING,
        Some(SurfaceKind::Spring) => Timbre::TWANG,
        Some(SurfaceKind::Damper) => Timbre::THUD,
        Some(SurfaceKind::Rough) => Timbre::SCUFF,
        Some(SurfaceKind::Belt) => Timbre::SLAP,
    }
}

/// The frequency of a MIDI key, in hertz.
fn frequency(key: f32) -> f32 {
    440.0 * libm::exp2f((key - 69.0) / 12.0)
}

/// A combo climbs a pentatonic scale: a step for each of its first hits, and then one for each
/// doubling.
fn combo_semitones(hits: u32) -> f32 {
    let step = hits.min(8) + (hits / 8).max(1).ilog2().min(7);
    (12 * (step / 5) + [0, 2, 4, 7, 9][step as usize % 5]) as f32
}

pub(super) fn cue_notes(cue: Cue) -> impl Iterator<Item = Note> {
    let (timbre, level, pitches): (_, _, &[f32]) = match cue {
        Cue::Gem(_) => (Timbre::BELL, 0.4, &[19.0, 24.0]),
        Cue::Countdown(0) => (Timbre::BELL, 0.55, &[19.0]),
        Cue::Countdown(_) => (Timbre::BELL, 0.45, &[7.0]),
        Cue::Win => (Timbre::BELL, 0.5, &[12.0, 16.0, 19.0, 24.0]),
        Cue::Loss => (Timbre::BELL, 0.4, &[-5.0, -8.0, -12.0]),
        Cue::Goal(_) => (Timbre::BELL, 0.2, &[12.0]),
        Cue::Removal(_) => (Timbre::SCUFF, 0.5, &[-12.0]),
        Cue::Spawn(_) => (Timbre::BOING, 0.25, &[14.0]),
        Cue::Shatter { .. } => (Timbre::BELL, 0.22, &[21.0]),
        Cue::Combo(_) => (Timbre::BELL, 0.45, &[0.0]),
        Cue::Passage { .. } => (Timbre::WHOOSH, 0.3, &[2.0]),
        Cue::Gate { is_open: true } => (Timbre::LATCH, 0.4, &[-10.0, -3.0]),
        Cue::Gate { is_open: false } => (Timbre::LATCH, 0.4, &[-5.0, -15.0]),
        Cue::Switch(_) => (Timbre::BELL, 0.3, &[7.0, 14.0]),
        Cue::Drain(_) | Cue::Score(..) => (Timbre::CLACK, 0.0, &[]),
    };
    let rise = if let Cue::Combo(hits) = cue { combo_semitones(hits) } else { 0.0 };
    (0u8..).zip(pitches).map(move |(beat, &pitch)| Note {
        timbre,
        frequency: frequency(60.0 + pitch + rise),
        level,
        pan: 0.0,
        delay: 0.09 * f32::from(beat),
    })
}

#[cfg(test)]
mod tests;
