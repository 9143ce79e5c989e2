//! Mixes the sequencer's notes for a file. Each starts at the very sample of its bounce.

use std::collections::VecDeque;

use super::{
    Cue,
    sequencer::{Sequencer, cue_notes},
    synth::{Mixer, Note, SAMPLE_RATE},
};

/// The end fades over this many samples, since a cut would click.
const LAST_FADE: f32 = 200.0;

/// The left and right channels.
pub(crate) type Sample = [i16; 2];

pub(crate) struct Soundtrack {
    mixer: Mixer,
    /// The notes that have yet to start, each with the number of its first sample.
    waiting: VecDeque<(u64, Note)>,
    done: u64,
    length: u64,
}

fn sample_at(seconds: f64) -> u64 {
    (seconds * f64::from(SAMPLE_RATE)).round() as u64
}

impl Soundtrack {
    pub fn new(seconds: f64) -> Self {
        let length = sample_at(seconds);
        Self { mixer: Mixer::new(1.0), waiting: VecDeque::new(), done: 0, length }
    }

    /// Takes the `sequencer`'s notes. `heard_at` gives the soundtrack's time for a simulated one.
    pub fn add_notes(&mut self, sequencer: &mut Sequencer, heard_at: impl Fn(f64) -> f64) {
        sequencer.notes.drain(..).for_each(|(time, note)| self.add(heard_at(time), note));
    }

    pub fn add_cue(&mut self, seconds: f64, cue: Cue) {
        cue_notes(cue).for_each(|note| self.add(seconds, note));
    }

    fn add(&mut self, seconds: f64, note: Note) {
        let start = sample_at(seconds);
        self.waiting
            .insert(self.waiting.partition_point(|&(other, _)| other <= start), (start, note));
    }

    /// Returns the samples up to a time whose notes have all been added.
    pub fn until(&mut self, seconds: f64) -> Vec<Sample> {
        let numbers = self.done..sample_at(seconds).clamp(self.done, self.length);
        self.done = numbers.end;
        let sample = |number: u64| {
            while let Some((_, note)) = self.waiting.pop_front_if(|(start, _)| *start <= number) {
                self.mixer.play(note);
            }
            let scale = f32::from(i16::MAX) * ((self.length - number) as f32 / LAST_FADE).min(1.0);
            self.mixer.frame().map(|part| (part * scale).round() as i16)
        };
        numbers.map(sample).collect()
    }
}
