use super::*;
use crate::app::{
    feel::{
        mechanisms::report_cues,
        report_hits,
        synth::{Mixer, SAMPLE_RATE},
    },
    history::tests::open,
};
use crate::scene::{
    Scene,
    sound::Instrument,
    tick::{Tick, TickSystems},
};

fn hit(speed: f64, radius: f64, surface: Option<SurfaceKind>) -> Hit {
    let scene =
        Scene::parse("ball = [{ position = [2.8, 0], velocity = [1, 0] }]", "test").unwrap();
    let bounce = *crate::Simulation::new(&scene).unwrap().tick().next().unwrap();
    Hit { bounce, speed, radius, surface, is_hinged: false }
}

fn notes(
    sequencer: &mut Sequencer,
    hit: &Hit,
    time: f64,
    melody: Option<Tune>,
    sound: Sound,
) -> Vec<Note> {
    sequencer.play_hit(hit, time, 0.0, melody.map(Melody::of), &sound);
    sequencer.notes.drain(..).map(|(_, note)| note).collect()
}

fn note(hit: &Hit) -> Note {
    notes(&mut default(), hit, 0.0, None, default())[0]
}

/// Returns one second of the left channel.
fn samples(notes: impl IntoIterator<Item = Note>) -> Vec<f32> {
    let mut mixer = Mixer::new(1.0);
    notes.into_iter().for_each(|note| mixer.play(note));
    (0..SAMPLE_RATE).map(|_| mixer.frame()[0]).collect()
}

fn knock(speed: f64, radius: f64) -> Vec<f32> {
    samples([note(&hit(speed, radius, Some(SurfaceKind::Plain)))])
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample.abs()).fold(0.0, f32::max)
}

/// Returns the strongest frequency, to the nearest two hertz.
fn pitch(samples: &[f32]) -> f32 {
    let strength = |hertz: u16| {
        let turn = std::f32::consts::TAU * f32::from(hertz) / SAMPLE_RATE as f32;
        let phasor =
            |(index, sample): (usize, &f32)| Vec2::from_angle(turn * index as f32) * sample;
        samples[..6000].iter().enumerate().map(phasor).sum::<Vec2>().length()
    };
    let strengths = (100..1000).step_by(2).map(|hertz| (hertz, strength(hertz)));
    strengths.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0.into()
}

#[test]
fn the_pitch_climbs_with_a_combo() {
    let pitches =
        [1, 2, 8, 16, 500].map(|hits| cue_notes(Cue::Combo(hits)).next().unwrap().frequency);
    assert!(pitches.is_sorted_by(|low, high| low < high) && pitches[4] < 2500.0, "{pitches:?}");
}

#[test]
fn a_harder_impact_is_louder_and_a_bigger_body_lower() {
    let levels = [0.5, 2.0, 8.0, 50.0].map(|speed| peak(&knock(speed, 0.2)));
    let is_rising = levels.is_sorted_by(|softer, louder| 1.3 * softer < *louder);
    assert!(levels[0] > 0.01 && is_rising, "{levels:?}");
    assert_eq!([0.05, 0.2, 0.8].map(|radius| pitch(&knock(5.0, radius))), [880.0, 440.0, 220.0]);
}

#[test]
fn each_surface_has_its_own_sound_and_none_clicks() {
    let surfaces = SurfaceKind::NAMED.map(|(kind, _)| Some(kind)).into_iter().chain([None]);
    let hinged = Hit { is_hinged: true, ..hit(9.0, 0.2, Some(SurfaceKind::Plain)) };
    let hits = surfaces.map(|surface| hit(9.0, 0.2, surface)).chain([hinged]);
    let sounds: Vec<_> = hits.map(|hit| samples([note(&hit)])).collect();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for (index, sound) in sounds.iter().enumerate() {
        let end = sound.iter().rposition(|&sample| sample != 0.0).unwrap();
        assert!(peak(&sound[..4]) < 0.01 && peak(&sound[end - 20..]) < 1e-4);
        assert!(end < sound.len() / 2);
        assert!(sound.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.1));
        for other in &sounds[..index] {
            let correlation = dot(sound, other) / (dot(sound, sound) * dot(other, other)).sqrt();
            assert!(correlation.abs() < 0.5, "surface {index}");
        }
    }
}

#[test]
fn the_scale_takes_one_step_a_bounce() {
    for (_, instrument) in Instrument::WORDS {
        let (mut sequencer, hit, sound) =
            (Sequencer::default(), hit(5.0, 0.2, None), Sound { instrument, ..default() });
        for expected in [261.6, 293.7, 329.6, 349.2, 392.0] {
            let heard = pitch(&samples(notes(&mut sequencer, &hit, 0.0, Some(Tune::Scale), sound)));
            assert!((heard - expected).abs() <= 1.5, "{instrument:?}");
        }
    }
}

#[test]
fn a_bounce_within_the_gap_is_silent_and_skips_no_note() {
    let (mut sequencer, hit, sound) =
        (Sequencer::default(), hit(5.0, 0.2, None), Sound { gap: 0.1, ..default() });
    let counts = [0.0, 0.06, 0.12]
        .map(|time| notes(&mut sequencer, &hit, time, Some(Tune::Scale), sound).len());
    assert_eq!((counts, sequencer.step), ([1, 0, 1], 2));
}

#[test]
fn a_new_note_is_heard_when_every_voice_is_busy_and_the_oldest_goes_with_no_click() {
    let timbre = Timbre::of(Instrument::Harp);
    let held = Note { timbre, frequency: 200.0, level: 0.02, pan: 0.0, delay: 0.0 };
    let mut mixer = Mixer::new(1.0);
    (0..24).for_each(|_| mixer.play(held));
    let mut all: Vec<f32> = (0..4000).map(|_| mixer.frame()[0]).collect();
    (0..24).for_each(|_| mixer.play(Note { frequency: 300.0, ..held }));
    all.extend((0..6000).map(|_| mixer.frame()[0]));
    assert_eq!(pitch(&all[4000..]), 300.0);
    assert!(all.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.025));
}

#[test]
fn ten_thousand_bounces_at_once_do_not_clip() {
    let note = note(&hit(100.0, 0.2, Some(SurfaceKind::Plain)));
    let din = samples([note; 10_000]);
    assert!((0.5..0.95).contains(&peak(&din)));
    assert_eq!(din, samples([note; 24]));
}

#[test]
fn a_resting_pile_is_silent_and_feeling_it_changes_no_bit() {
    let text = "world = { gravity = [0, -9.81], restitution = 0.5, friction = 0.3, ball_collisions = true }\nswarm = [{ count = 30 }]";
    let [(mut felt, mut history), (mut unfelt, mut its_history)] = [text; 2].map(open);
    felt.init_resource::<Messages<Hit>>();
    felt.resource_mut::<Schedules>().add_systems(Tick, report_hits.in_set(TickSystems::Observe));
    let hits_by_second = [(); 10].map(|()| {
        for _ in 0..60 {
            history.advance(&mut felt);
            its_history.advance(&mut unfelt);
        }
        felt.resource_mut::<Messages<Hit>>().drain().count()
    });
    assert!(hits_by_second[0] > 20 && hits_by_second[7..] == [0; 3], "{hits_by_second:?}");
    assert_eq!(Scene::of(&felt), Scene::of(&unfelt));
}

#[test]
fn a_video_has_the_sounds_of_a_switch_a_gate_and_a_portal_at_their_times() {
    let text = "ball = [{ position = [-2, 0], velocity = [1, 0] }]
        switch = [{ name = 'A', region = [-1.5, -1, -1, 1] }]
        wall = [{ points = [[0, 1], [1, 1]], opened_by = 'A', opens_at = 0.5 }]
        portal = [{ from = [[0, -1], [0, 0.5]], to = [[1, -1], [1, 0.5]] }]";
    let (mut world, mut history) = open(text);
    world.init_resource::<Messages<Cue>>();
    world.init_resource::<Messages<TimedCue>>();
    world.init_resource::<Preferences>();
    world.init_resource::<Sequencer>();
    let systems = (report_cues, schedule_notes).chain().in_set(TickSystems::Observe);
    world.resource_mut::<Schedules>().add_systems(Tick, systems);
    (0..150).for_each(|_| history.advance(&mut world));
    let mut notes = world.resource::<Sequencer>().notes.clone();
    notes.dedup_by_key(|(time, _)| *time);
    let heard = notes.iter().map(|(time, note)| ((time * 10.0).round() / 10.0, note.timbre));
    assert_eq!(
        Vec::from_iter(heard),
        [(0.5, Timbre::BELL), (1.0, Timbre::LATCH), (2.0, Timbre::WHOOSH)]
    );
}
