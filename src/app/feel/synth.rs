//! An additive synthesiser: a few decaying partials for each note, mixed under a soft limiter.
//!
//! The maths comes from `libm`, so that the same notes give the same samples on every platform.

use std::f32::consts::TAU;

use crate::scene::sound::Instrument;

pub(crate) const SAMPLE_RATE: u32 = 44_100;
/// When every voice is busy, a new note steals the oldest, unless that has only just begun.
const VOICES: usize = 24;
const MIN_AGE_TO_STEAL: i32 = SAMPLE_RATE as i32 / 30;
/// A stolen voice fades over this many samples, since a cut would click.
const FADE: u32 = 256;
/// A partial of more hertz than this would alias.
const MAX_FREQUENCY: f32 = 18_000.0;
/// A note swells over this many seconds instead of starting with a click.
const ATTACK: f32 = 0.003;
/// No sample goes past this.
const CEILING: f32 = 0.9;
/// A change of volume takes about this many seconds.
const VOLUME_GLIDE: f32 = 0.02;
/// A partial that is not used.
const OFF: (f32, f32) = (1.0, 0.0);

/// How a kind of surface sounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Timbre {
    pub seconds: f32,
    /// Each partial's multiple of the note's frequency, and its fraction of the level.
    pub partials: [(f32, f32); 3],
    /// How far the pitch has moved by the end, as a fraction of the frequency.
    pub bend: f32,
    /// The fraction of the level that is noise.
    pub noise: f32,
}

impl Timbre {
    pub const KNOCK: Self = Self::tone(0.16, [(1.0, 0.7), (2.76, 0.22), (5.4, 0.08)]);
    pub const CLACK: Self = Self::tone(0.06, [(2.0, 0.6), (3.1, 0.3), (4.7, 0.1)]);
    pub const BELL: Self = Self::tone(0.6, [(1.0, 0.75), (2.0, 0.18), (4.0, 0.07)]);
    pub const BOING: Self = Self { bend: 1.1, ..Self::tone(0.36, [(0.5, 0.8), (1.0, 0.2), OFF]) };
    pub const TWANG: Self =
        Self { bend: 0.35, ..Self::tone(0.42, [(1.0, 0.4), (1.03, 0.4), (3.0, 0.2)]) };
    pub const THUD: Self = Self { bend: -0.3, ..Self::tone(0.11, [(0.35, 1.0), OFF, OFF]) };
    pub const SCUFF: Self = Self { noise: 0.65, ..Self::tone(0.12, [(0.75, 0.35), OFF, OFF]) };
    pub const SLAP: Self =
        Self { bend: -0.15, noise: 0.25, ..Self::tone(0.08, [(0.55, 0.8), (1.4, 0.2), OFF]) };
    /// A bar of metal, whose partials are not harmonic.
    pub const CLANK: Self = Self::tone(0.24, [(0.62, 0.5), (1.71, 0.32), (3.35, 0.18)]);
    pub const WHOOSH: Self =
        Self { bend: 1.6, noise: 0.3, ..Self::tone(0.22, [(1.0, 0.5), (1.5, 0.2), OFF]) };
    pub const LATCH: Self = Self { noise: 0.4, ..Self::tone(0.09, [(1.0, 0.5), (2.3, 0.2), OFF]) };

    const fn tone(seconds: f32, partials: [(f32, f32); 3]) -> Self {
        Self { seconds, partials, bend: 0.0, noise: 0.0 }
    }

    pub fn of(instrument: Instrument) -> Self {
        match instrument {
            // A stiff string's partials are a little sharp.
            Instrument::Piano => Self::tone(1.3, [(1.0, 0.6), (2.002, 0.27), (3.007, 0.13)]),
            Instrument::Marimba => Self::tone(0.6, [(1.0, 0.8), (4.0, 0.16), (9.9, 0.04)]),
            Instrument::Harp => Self::tone(1.7, [(1.0, 0.76), (2.0, 0.08), (3.0, 0.16)]),
            Instrument::MusicBox => Self::tone(1.2, [(1.0, 0.72), (3.0, 0.16), (6.27, 0.12)]),
        }
    }
}

/// The frequency is in hertz, and the delay in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Note {
    pub timbre: Timbre,
    pub frequency: f32,
    /// The level runs from 0 to 1.
    pub level: f32,
    /// The pan runs from -1 for the left to 1 for the right.
    pub pan: f32,
    pub delay: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum MixerCommand {
    Play(Note),
    Volume(f32),
}

struct Voice {
    note: Note,
    /// The age in samples, which is negative during the note's delay.
    age: i32,
    /// Each partial's phase, in turns.
    phases: [f32; 3],
    filtered_noise: f32,
    /// The samples that a stolen voice has left.
    fading: Option<u32>,
}

pub(super) struct Mixer {
    voices: Vec<Voice>,
    volume: f32,
    wanted_volume: f32,
    noise: u32,
}

impl Mixer {
    pub fn new(volume: f32) -> Self {
        Self { voices: Vec::with_capacity(2 * VOICES), volume, wanted_volume: volume, noise: 1 }
    }

    pub fn apply(&mut self, command: MixerCommand) {
        match command {
            MixerCommand::Volume(volume) => self.wanted_volume = volume,
            MixerCommand::Play(note) => self.play(note),
        }
    }

    pub fn play(&mut self, note: Note) {
        if self.voices.iter().filter(|voice| voice.fading.is_none()).count() >= VOICES {
            let can_steal = |it: &&mut Voice| it.fading.is_none() && it.age > MIN_AGE_TO_STEAL;
            let Some(oldest) = self.voices.iter_mut().find(can_steal) else { return };
            oldest.fading = Some(FADE);
        }
        let age = -((note.delay * SAMPLE_RATE as f32) as i32);
        self.voices.push(Voice { note, age, phases: [0.0; 3], filtered_noise: 0.0, fading: None });
    }

    /// Returns the next left and right samples.
    pub fn frame(&mut self) -> [f32; 2] {
        self.noise = self.noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let (noise, mut sum) = (self.noise as i32 as f32 / i32::MAX as f32, [0.0; 2]);
        self.voices.retain_mut(|voice| {
            let Some(sample) = voice.sample(noise) else { return false };
            sum[0] += sample * (0.5 - 0.35 * voice.note.pan);
            sum[1] += sample * (0.5 + 0.35 * voice.note.pan);
            true
        });
        self.volume += (self.wanted_volume - self.volume) / (VOLUME_GLIDE * SAMPLE_RATE as f32);
        sum.map(|sample: f32| CEILING * libm::tanhf(sample) * self.volume)
    }
}

impl Voice {
    fn sample(&mut self, white_noise: f32) -> Option<f32> {
        let Timbre { seconds, partials, bend, noise } = self.note.timbre;
        let time = self.age as f32 / SAMPLE_RATE as f32;
        self.age += 1;
        if !(0.0..seconds).contains(&time) {
            return (time < 0.0).then_some(0.0);
        }
        let left = 1.0 - time / seconds;
        let step = self.note.frequency * (1.0 + bend * (1.0 - left * left)) / SAMPLE_RATE as f32;
        self.filtered_noise += 0.3 * (white_noise - self.filtered_noise);
        // The envelope reaches zero exactly, and each higher partial decays sooner.
        let mut envelope = (time / ATTACK).min(1.0) * left * left * left;
        if let Some(samples) = &mut self.fading {
            *samples = samples.checked_sub(1)?;
            envelope *= *samples as f32 / FADE as f32;
        }
        let mut sample = noise * self.filtered_noise * envelope;
        for ((multiple, share), phase) in partials.into_iter().zip(&mut self.phases) {
            *phase = (*phase + step * multiple).fract();
            if self.note.frequency * multiple < MAX_FREQUENCY {
                sample += share * envelope * libm::sinf(TAU * *phase);
            }
            envelope *= left;
        }
        Some(sample * self.note.level)
    }
}
