//! Makes the samples: a few decaying partials for each note, mixed under a soft limit.
//!
//! It uses `libm`, so that the same notes give the same samples on every platform.

use std::f32::consts::TAU;

use crate::scene::sound::Instrument;

pub(crate) const SAMPLE_RATE: u32 = 44_100;
/// A note that finds them all busy takes the oldest's place, unless that has only just begun.
const VOICES: usize = 24;
const YOUNG: i32 = SAMPLE_RATE as i32 / 30;
/// A voice that must give way fades over this many samples, since a cut would click.
const FADE: u32 = 256;
/// In hertz. A higher partial would fold back as a wrong note.
const HIGHEST: f32 = 18_000.0;
/// A note swells over this many seconds instead of starting with a click.
const ATTACK: f32 = 0.003;
/// No sample goes past this.
const CEILING: f32 = 0.9;
/// A change of volume takes about this many seconds.
const VOLUME_GLIDE: f32 = 0.02;

/// How a kind of surface sounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Timbre {
    pub seconds: f32,
    /// Each one's multiple of the note's frequency, and its share of the level.
    pub partials: [(f32, f32); 3],
    /// How far the pitch has moved by the end, as a share.
    pub bend: f32,
    /// The share of the level that is hiss.
    pub hiss: f32,
}

impl Timbre {
    pub const KNOCK: Self = Self {
        seconds: 0.16,
        partials: [(1.0, 0.7), (2.76, 0.22), (5.4, 0.08)],
        bend: 0.0,
        hiss: 0.0,
    };
    pub const CLACK: Self =
        Self { seconds: 0.06, partials: [(2.0, 0.6), (3.1, 0.3), (4.7, 0.1)], ..Self::KNOCK };
    pub const BOING: Self = Self {
        seconds: 0.36,
        partials: [(0.5, 0.8), (1.0, 0.2), (1.5, 0.0)],
        bend: 1.1,
        hiss: 0.0,
    };
    pub const TWANG: Self = Self {
        seconds: 0.42,
        partials: [(1.0, 0.4), (1.03, 0.4), (3.0, 0.2)],
        bend: 0.35,
        hiss: 0.0,
    };
    pub const THUD: Self = Self {
        seconds: 0.11,
        partials: [(0.35, 1.0), (1.0, 0.0), (1.0, 0.0)],
        bend: -0.3,
        hiss: 0.0,
    };
    pub const SCUFF: Self = Self {
        seconds: 0.12,
        partials: [(0.75, 0.35), (1.0, 0.0), (1.0, 0.0)],
        bend: 0.0,
        hiss: 0.65,
    };
    pub const SLAP: Self = Self {
        seconds: 0.08,
        partials: [(0.55, 0.8), (1.4, 0.2), (1.0, 0.0)],
        bend: -0.15,
        hiss: 0.25,
    };
    pub const BELL: Self =
        Self { seconds: 0.6, partials: [(1.0, 0.75), (2.0, 0.18), (4.0, 0.07)], ..Self::KNOCK };

    pub fn of(instrument: Instrument) -> Self {
        let (seconds, partials) = match instrument {
            // A stiff string's partials are a little sharp.
            Instrument::Piano => (1.3, [(1.0, 0.6), (2.002, 0.27), (3.007, 0.13)]),
            Instrument::Marimba => (0.6, [(1.0, 0.8), (4.0, 0.16), (9.9, 0.04)]),
            Instrument::Harp => (1.7, [(1.0, 0.76), (2.0, 0.08), (3.0, 0.16)]),
            Instrument::MusicBox => (1.2, [(1.0, 0.72), (3.0, 0.16), (6.27, 0.12)]),
        };
        Self { seconds, partials, ..Self::KNOCK }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Note {
    pub timbre: Timbre,
    /// In hertz.
    pub frequency: f32,
    /// From 0 to 1.
    pub level: f32,
    /// From -1 for the left to 1 for the right.
    pub pan: f32,
    /// In seconds.
    pub delay: f32,
}

/// What the game tells the mixer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Play(Note),
    Volume(f32),
}

struct Voice {
    note: Note,
    /// In samples. Negative while it waits.
    age: i32,
    /// In turns.
    phases: [f32; 3],
    hiss: f32,
    /// The samples that it has left, once it has given way.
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

    pub fn obey(&mut self, order: Order) {
        match order {
            Order::Volume(volume) => self.wanted_volume = volume,
            Order::Play(note) if self.find_voice() => {
                self.voices.push(Voice {
                    note,
                    age: -((note.delay * SAMPLE_RATE as f32) as i32),
                    phases: [0.0; 3],
                    hiss: 0.0,
                    fading: None,
                });
            }
            Order::Play(_) => {}
        }
    }

    /// Says whether there is one for a new note.
    fn find_voice(&mut self) -> bool {
        let is_whole = |voice: &Voice| voice.fading.is_none();
        if self.voices.iter().filter(|voice| is_whole(voice)).count() < VOICES {
            return true;
        }
        let oldest = self.voices.iter_mut().find(|voice| is_whole(voice) && voice.age > YOUNG);
        oldest.map(|voice| voice.fading = Some(FADE)).is_some()
    }

    /// The next left and right samples.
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
    fn sample(&mut self, noise: f32) -> Option<f32> {
        let Timbre { seconds, partials, bend, hiss } = self.note.timbre;
        let time = self.age as f32 / SAMPLE_RATE as f32;
        self.age += 1;
        if !(0.0..seconds).contains(&time) {
            return (time < 0.0).then_some(0.0);
        }
        let left = 1.0 - time / seconds;
        let step = self.note.frequency * (1.0 + bend * (1.0 - left * left)) / SAMPLE_RATE as f32;
        self.hiss += 0.3 * (noise - self.hiss);
        // It reaches zero exactly, and each higher partial dies sooner.
        let mut envelope = (time / ATTACK).min(1.0) * left * left * left;
        if let Some(samples) = &mut self.fading {
            *samples = samples.checked_sub(1)?;
            envelope *= *samples as f32 / FADE as f32;
        }
        let mut sample = hiss * self.hiss * envelope;
        for ((multiple, share), phase) in partials.into_iter().zip(&mut self.phases) {
            *phase = (*phase + step * multiple).fract();
            if self.note.frequency * multiple < HIGHEST {
                sample += share * envelope * libm::sinf(TAU * *phase);
            }
            envelope *= left;
        }
        Some(sample * self.note.level)
    }
}
