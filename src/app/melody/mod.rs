//! Melodies for bounces to play, one chord at a time. The bounces make the rhythm.

mod midi;

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;

use crate::scene::sound::Tune;
pub(crate) use midi::{LARGEST_FILE, MIDI_EXTENSIONS, MidiError, has_midi_name};

/// A chord's MIDI keys, the highest first. Middle C is 60.
pub(crate) type Chord = Vec<u8>;

/// As a resource, this is the user's MIDI file, which plays instead of the scene's melody.
#[derive(Resource, Clone, Debug, PartialEq)]
pub(crate) struct Melody {
    pub name: String,
    /// A melody has at least one chord.
    chords: Arc<[Chord]>,
}

/// The scores are in the order of [`Tune`]. The last three are in the public domain: two by
/// Beethoven, and a folk song.
const SCORES: [&str; 4] = [
    "C4 D4 E4 F4 G4 A4 B4 C5 B4 A4 G4 F4 E4 D4",
    "E5+C4 E5 F5 G5 G5+B3 F5 E5 D5 C5+E4 C5 D5 E5 E5+G3 D5 D5
     E5+C4 E5 F5 G5 G5+B3 F5 E5 D5 C5+E4 C5 D5 E5 D5+G3 C5 C5+C4
     D5+G3 D5 E5 C5 D5+G3 E5 F5 E5 C5 D5+G3 E5 F5 E5 D5 C5+A3 D5 G4+G3
     E5+C4 E5 F5 G5 G5+B3 F5 E5 D5 C5+E4 C5 D5 E5 D5+G3 C5 C5+C4",
    "E5 D#5 E5 D#5 E5 B4 D5 C5 A4+A2 E3 A3 C4 E4 A4 B4+E2 E3 G#3 E4 G#4 B4 C5+A2 E3 A3 E4
     E5 D#5 E5 D#5 E5 B4 D5 C5 A4+A2 E3 A3 C4 E4 A4 B4+E2 E3 G#3 E4 C5 B4 A4+A2 E3 A3 B4 C5 D5
     E5+C3 G3 C4 G4 F5 E5 D5+G2 G3 B3 F4 E5 D5 C5+A2 E3 A3 E4 D5 C5 B4+E2 E3 E4 E4 E5 E4 E5 D#5",
    "E5+E3 B4 C5 D5+G#3 C5 B4 A4+A3 A4 C5 E5+A3 D5 C5 B4+G#3 C5 D5+E3 E5 C5+A3 A4 A4+A3
     D5+D4 F5 A5+D4 G5 F5 E5+C4 C5 E5+C4 D5 C5 B4+G#3 B4 C5 D5+E3 E5 C5+A3 A4 A4+A3",
];

impl Melody {
    pub fn of(tune: Tune) -> &'static Self {
        static ALL: LazyLock<[Melody; 4]> = LazyLock::new(|| {
            SCORES.map(|score| {
                let chords = score.split_whitespace().map(|it| it.split('+').map(key).collect());
                Melody { name: String::new(), chords: chords.collect() }
            })
        });
        &ALL[tune as usize]
    }

    /// Reads a standard MIDI file.
    pub fn read(name: String, bytes: &[u8]) -> Result<Self, MidiError> {
        midi::chords(bytes).map(|chords| Self { name, chords: chords.into() })
    }

    /// The melody starts again after its last chord.
    pub fn chord(&self, step: usize) -> &[u8] {
        &self.chords[step % self.chords.len()]
    }
}

/// The MIDI key for a note's name, such as `G#4`.
fn key(name: &str) -> u8 {
    let (letter, octave) = name.split_at(name.len() - 1);
    let letters = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
    let semitone = letters.iter().position(|known| *known == letter).unwrap_or(0);
    12 * (octave.parse().unwrap_or(4) + 1) + semitone as u8
}

#[test]
fn the_tunes_are_written_in_notes_that_can_be_read() {
    assert_eq!(["C4", "A4", "G#3", "B2"].map(key), [60, 69, 56, 47]);
    for note in SCORES.iter().flat_map(|it| it.split_whitespace()).flat_map(|it| it.split('+')) {
        assert_eq!(key(note).is_multiple_of(12), note.len() == 2 && note.starts_with('C'));
        assert!(note.ends_with(['2', '3', '4', '5']));
    }
    assert_eq!(Melody::of(Tune::FurElise).chord(8), [69, 45]);
    assert_eq!(Melody::of(Tune::Scale).chord(14), [60]);
}
