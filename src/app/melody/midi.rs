//! Reads the chords of a standard MIDI file.

use std::path::Path;

use midly::{EventIter, Format, MetaMessage, MidiMessage, Timing, TrackEventKind};

use super::Chord;
use crate::app::language::tr;

/// A symphony takes a few hundred thousand bytes.
pub(crate) const LARGEST_FILE: usize = 4 << 20;
pub(crate) const MIDI_EXTENSIONS: [&str; 4] = ["mid", "midi", "kar", "rmi"];
/// General MIDI's channel 10, counting from 0.
const DRUMS: u8 = 9;
/// A fuller chord keeps its highest notes and its bass.
const MAX_CHORD_NOTES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MidiError {
    TooLarge,
    NotMidi,
    /// The number of the damaged track, counting from 1.
    Damaged(usize),
    NoNotes,
}

impl MidiError {
    pub fn message(self) -> String {
        match self {
            Self::TooLarge => tr!("midi-too-large", limit = LARGEST_FILE >> 20),
            Self::NotMidi => tr!("midi-not-midi"),
            Self::Damaged(track) => tr!("midi-damaged", track = track),
            Self::NoNotes => tr!("midi-no-notes"),
        }
    }
}

pub(crate) fn has_midi_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| MIDI_EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

pub(super) fn chords(bytes: &[u8]) -> Result<Vec<Chord>, MidiError> {
    if bytes.len() > LARGEST_FILE {
        return Err(MidiError::TooLarge);
    }
    let (header, mut tracks) = midly::parse(bytes).map_err(|_| MidiError::NotMidi)?;
    let (mut notes, mut end) = (Vec::new(), 0);
    for number in 1..=tracks.size_hint().0 {
        let start = if header.format == Format::Sequential { end } else { 0 };
        let track = tracks.next().and_then(Result::ok);
        end = track
            .and_then(|it| read_track(is_complete(it.unread(), bytes), it, start, &mut notes))
            .ok_or(MidiError::Damaged(number))?;
    }
    // A player's fingers do not land on one tick, so notes within about 30 ms make a chord.
    let slack = match header.timing {
        Timing::Metrical(per_beat) => u64::from(per_beat.as_int()) / 16,
        Timing::Timecode(_, per_frame) => per_frame.into(),
    };
    notes.sort_unstable();
    let (mut chords, mut rest) = (Vec::new(), &notes[..]);
    while let Some(&(first, _)) = rest.first() {
        let together;
        (together, rest) = rest.split_at(rest.partition_point(|&(tick, _)| tick <= first + slack));
        let mut chord: Chord = together.iter().map(|&(_, key)| key).collect();
        chord.sort_unstable_by(|a, b| b.cmp(a));
        chord.dedup();
        chord.drain((MAX_CHORD_NOTES - 1).min(chord.len() - 1)..chord.len() - 1);
        chords.push(chord);
    }
    if chords.is_empty() { Err(MidiError::NoNotes) } else { Ok(chords) }
}

/// Whether a track within the `file` is as long as its header says.
fn is_complete(track: &[u8], file: &[u8]) -> bool {
    let before = file.get(..track.as_ptr().addr().wrapping_sub(file.as_ptr().addr()));
    before.is_some_and(|before| before.ends_with(&(track.len() as u32).to_be_bytes()))
}

/// Adds each note's tick and key to `notes`. Returns the last tick, or `None` if the track breaks
/// off.
fn read_track(
    is_complete: bool,
    mut events: EventIter,
    mut tick: u64,
    notes: &mut Vec<(u64, u8)>,
) -> Option<u64> {
    loop {
        match events.unread() {
            // Some programs leave out the event that ends a track.
            [] => return is_complete.then_some(tick),
            // Some programs write an SMPTE offset that is out of range, and a melody does not need
            // it.
            [0, 0xff, 0x54, 5, _, _, _, _, _, rest @ ..] => {
                events = EventIter::new(rest);
                continue;
            }
            _ => {}
        }
        let (status, event) = (events.running_status(), events.next()?.ok()?);
        tick += u64::from(event.delta.as_int());
        match event.kind {
            TrackEventKind::Meta(MetaMessage::EndOfTrack) => return Some(tick),
            TrackEventKind::Midi { channel, message: MidiMessage::NoteOn { key, vel } } => {
                notes.extend((channel != DRUMS && vel > 0).then_some((tick, key.as_int())));
            }
            TrackEventKind::Midi { .. } => {}
            // The standard ends a running status here, but some programs carry on with it.
            _ => *events.running_status_mut() = status,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const END: [u8; 4] = [0, 0xff, 0x2f, 0];

    /// Makes a file with 96 ticks to a beat.
    fn file(format: u8, tracks: &[&[u8]]) -> Vec<u8> {
        let header = [b"MThd\0\0\0\x06\0", &[format, 0, tracks.len() as u8, 0, 96][..]].concat();
        let chunk = |events: &&[u8]| {
            [b"MTrk", &(events.len() as u32 + 4).to_be_bytes(), *events, &END].concat()
        };
        header.into_iter().chain(tracks.iter().flat_map(chunk)).collect()
    }

    #[test]
    fn tracks_merge_into_chords_without_drums_or_note_offs() {
        let tempo = [0, 0xff, 0x51, 3, 7, 0xa1, 0x20];
        // The tune has a running status that goes on past a lyric, and ends a note by a velocity of
        // 0.
        let tune = [0, 0x90, 72, 90, 90, 72, 0, 0, 0xff, 5, 1, b'a', 6, 74, 90, 96, 0x80, 74, 64];
        let bass = [0, 0xc1, 32, 3, 0x91, 48, 90, 0, 72, 90];
        let drums = [48, 0x99, 36, 90];
        let bytes = file(1, &[&tempo, &tune, &bass, &drums]);
        assert_eq!(chords(&bytes).unwrap(), [vec![72, 48], vec![74]]);
        assert_eq!(chords(&[&bytes[..], &[0x1a; 50]].concat()), chords(&bytes));
        assert_eq!(chords(&file(0, &[&tune])).unwrap(), [[72], [74]]);
        assert_eq!(chords(&file(2, &[&tune, &bass[..7]])).unwrap(), [[72], [74], [48]][..]);
        assert_eq!(chords(&file(0, &[&drums])), Err(MidiError::NoNotes));
    }

    #[test]
    fn a_whole_track_needs_no_end_and_no_true_smpte_offset() {
        let header = &file(1, &[&[], &[]])[..14];
        let unended = [header, b"MTrk\0\0\0\0", b"MTrk\0\0\0\x04\0\x90\x3c\x5a"].concat();
        assert_eq!(chords(&unended).unwrap(), [[60]]);
        let offset = [0, 0xff, 0x54, 5, 0, 0, 0, 99, 200, 0, 0x90, 60, 90];
        assert_eq!(chords(&file(0, &[&offset])).unwrap(), [[60]]);
    }

    #[test]
    fn a_full_chord_keeps_its_top_and_its_bass() {
        let cluster: Vec<u8> = (60..70).flat_map(|key| [0, 0x90, key, 90]).collect();
        assert_eq!(chords(&file(0, &[&cluster])).unwrap(), [[69, 68, 67, 66, 60]]);
    }

    #[test]
    fn a_file_that_is_cut_short_or_huge_or_something_else_is_refused() {
        let bytes = file(1, &[&[0, 0x90, 60, 90], &[0, 0x90, 64, 90]]);
        // The very last byte says only that nothing follows.
        assert!((0..bytes.len() - 1).all(|length| chords(&bytes[..length]).is_err()));
        assert_eq!(chords(&bytes[..bytes.len() - 2]), Err(MidiError::Damaged(2)));
        assert_eq!(chords(b"ID3 a song"), Err(MidiError::NotMidi));
        assert_eq!(chords(&vec![0; LARGEST_FILE + 1]), Err(MidiError::TooLarge));
    }
}
