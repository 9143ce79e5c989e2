//! Chooses the notes of each tick, and the instant at which each starts.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Cue, Hit, Surroundings, hardest,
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

/// Of a tick's impacts, only this many of the hardest are heard.
const HEARD_PER_TICK: usize = 8;
/// An impact at this speed, in metres per second, is half as loud as any can be.
const HALF_LOUD: f32 = 5.0;
/// A body of this radius, in metres, sounds the A above middle C.
const CONCERT_RADIUS: f32 = 0.2;
/// Past this many impacts a second, on average, each is made quieter. A melody's notes last longer.
const BUSY: f32 = 25.0;
const BUSY_MELODY: f32 = 6.0;

/// It plays only where it exists.
#[derive(Resource, Default)]
pub(crate) struct Band {
    /// With their times on its own clock, in that order. The listener takes them away.
    pub(super) notes: Vec<(f64, Note)>,
    /// That clock, which no reset or rewind puts back.
    seconds: f64,
    /// How far it is through the melody.
    step: usize,
    /// When the latest impact sounded.
    last_time: Option<f64>,
    hits_per_second: f32,
}

#[derive(SystemParam)]
pub(super) struct Programme<'w> {
    shown: Res<'w, Presentation>,
    preferences: Res<'w, Preferences>,
    own: Option<Res<'w, Melody>>,
}

impl Programme<'_> {
    fn melody(&self) -> Option<&Melody> {
        let tune = self.shown.sound.melody.or(self.preferences.plays_scale.then_some(Tune::Scale));
        self.own.as_deref().or(tune.map(Melody::of))
    }
}

/// A cue, with the simulated time at which it came.
#[derive(Message)]
pub(crate) struct TimedCue(pub f64, pub Cue);

pub(super) fn perform(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    moment: Res<Moment>,
    programme: Programme,
    surroundings: Surroundings,
    mut bounces: MessageReader<Bounce>,
    mut cues: MessageReader<TimedCue>,
    band: Option<ResMut<Band>>,
) {
    let Some(mut band) = band.filter(|_| !moment.is_scrubbing) else {
        bounces.clear();
        return cues.clear();
    };
    band.seconds += settings.tick_seconds();
    if clock.ticks == 1 || programme.own.as_ref().is_some_and(Res::is_changed) {
        band.step = 0;
    }
    let offset = band.seconds - clock.seconds(&settings);
    // Two bodies that meet have a message each, with opposite normals, and make one sound.
    let is_echo =
        |it: &Bounce| matches!(it.other, Obstacle::Body(_)) && it.normal.to_array() < [0.0; 2];
    let heard = hardest::<HEARD_PER_TICK>(
        bounces.read().filter(|it| !is_echo(it) && !it.applied.is_repeat),
    );
    let mut hits: Vec<Hit> = heard.filter_map(|it| surroundings.hit(it)).collect();
    hits.sort_by(|a, b| a.bounce.time.total_cmp(&b.bounce.time));
    for hit in &hits {
        let pan = (2.0 * hit.bounce.point.x / settings.size.x).clamp(-1.0, 1.0) as f32;
        band.strike(
            hit,
            (offset + hit.bounce.time, pan),
            programme.melody(),
            &programme.shown.sound,
        );
    }
    // A scene that is made to play a tune plays nothing else.
    for &TimedCue(time, cue) in cues.read().filter(|_| programme.shown.sound.melody.is_none()) {
        band.notes.extend(jingle(cue).map(|note| (offset + time, note)));
    }
    band.notes.sort_by(|a, b| a.0.total_cmp(&b.0));
}

impl Band {
    fn strike(
        &mut self,
        hit: &Hit,
        (time, pan): (f64, f32),
        melody: Option<&Melody>,
        sound: &Sound,
    ) {
        let quiet = self.last_time.map_or(f64::INFINITY, |last| (time - last).max(0.0));
        if melody.is_some() && quiet < sound.gap {
            return;
        }
        self.last_time = Some(time);
        self.hits_per_second = self.hits_per_second * libm::expf(-2.0 * quiet as f32) + 2.0;
        let room = |busy: f32| (self.hits_per_second / busy).max(1.0).sqrt();
        let force = hit.speed as f32 / (hit.speed as f32 + HALF_LOUD);
        let Some(chord) = melody.map(|melody| melody.chord(self.step)) else {
            let frequency =
                (440.0 * (CONCERT_RADIUS / hit.radius as f32).sqrt()).clamp(110.0, 1500.0);
            let note = Note {
                timbre: noise_of(hit.surface),
                frequency,
                level: force / room(BUSY),
                pan,
                delay: 0.0,
            };
            return self.notes.push((time, note));
        };
        // A tune is hard to follow if some of its notes are faint.
        let level = (0.4 + 0.35 * force) / room(BUSY_MELODY) / (chord.len() as f32).sqrt().sqrt();
        let timbre = Timbre::of(sound.instrument);
        self.notes.extend(chord.iter().enumerate().map(|(place, &key)| {
            let level = if place == 0 { level } else { 0.6 * level };
            (
                time,
                Note {
                    timbre,
                    frequency: frequency(key.into()),
                    level,
                    pan: 0.6 * pan,
                    delay: 0.0,
                },
            )
        }));
        self.step += 1;
    }
}

fn noise_of(surface: Option<SurfaceKind>) -> Timbre {
    match surface {
        None => Timbre::CLACK,
        Some(SurfaceKind::Plain) => Timbre::KNOCK,
        Some(SurfaceKind::Trampoline) => Timbre::BOING,
        Some(SurfaceKind::Spring) => Timbre::TWANG,
        Some(SurfaceKind::Damper) => Timbre::THUD,
        Some(SurfaceKind::Rough) => Timbre::SCUFF,
        Some(SurfaceKind::Belt) => Timbre::SLAP,
    }
}

/// Of a MIDI key, in hertz.
fn frequency(key: f32) -> f32 {
    440.0 * libm::exp2f((key - 69.0) / 12.0)
}

/// In semitones, up a pentatonic scale: a step for each of the first hits, and then for each doubling.
fn climb(hits: u32) -> f32 {
    let step = hits.min(8) + (hits / 8).max(1).ilog2().min(7);
    (12 * (step / 5) + [0, 2, 4, 7, 9][step as usize % 5]) as f32
}

pub(super) fn jingle(cue: Cue) -> impl Iterator<Item = Note> {
    let (timbre, level, pitches): (_, _, &[f32]) = match cue {
        Cue::Gem(_) => (Timbre::BELL, 0.4, &[19.0, 24.0]),
        Cue::Win => (Timbre::BELL, 0.5, &[12.0, 16.0, 19.0, 24.0]),
        Cue::Loss => (Timbre::BELL, 0.4, &[-5.0, -8.0, -12.0]),
        Cue::Goal(_) => (Timbre::BELL, 0.2, &[12.0]),
        Cue::Removal(_) => (Timbre::SCUFF, 0.5, &[-12.0]),
        Cue::Spawn(_) => (Timbre::BOING, 0.25, &[14.0]),
        Cue::Shatter { .. } => (Timbre::BELL, 0.22, &[21.0]),
        Cue::Combo(_) => (Timbre::BELL, 0.45, &[0.0]),
        Cue::Reversal { .. } | Cue::Drain(_) | Cue::Score(..) => (Timbre::CLACK, 0.0, &[]),
    };
    let rise = if let Cue::Combo(hits) = cue { climb(hits) } else { 0.0 };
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
