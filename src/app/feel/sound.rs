//! Chooses a note for each impact and cue.

use std::sync::mpsc::SyncSender;

use bevy::{math::DVec2, prelude::*};

use super::{
    Cue, Hit,
    synth::{Note, Order, Timbre},
};
use crate::app::{
    files::preferences::Preferences, session::FrameSystems, view::walls::SurfaceKind,
};
use crate::physics::{Obstacle, WorldSettings};

/// An impact at this speed, in metres per second, is half as loud as any can be.
const HALF_LOUD: f32 = 5.0;
/// A body of this radius, in metres, sounds the A above middle C.
const CONCERT_RADIUS: f32 = 0.2;
/// In semitones from middle C: a major scale, up and down again.
const SCALE: [u8; 14] = [0, 2, 4, 5, 7, 9, 11, 12, 11, 9, 7, 5, 4, 2];
const MIDDLE_C: f32 = 261.63;
/// Past this many impacts a second, on average, each is made quieter.
const BUSY: f32 = 25.0;

#[derive(Resource, Default)]
pub(crate) struct Speaker {
    /// Why nothing can be heard, if so.
    pub silence: Option<Silence>,
    /// It never waits: what the mixer has no room for is dropped.
    pub(super) orders: Option<SyncSender<Order>>,
    volume: Option<f32>,
    step: usize,
    hits_per_second: f32,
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
        .add_systems(Update, play.after(FrameSystems::Simulate));
}

impl Speaker {
    fn note(&mut self, hit: &Hit, plays_scale: bool) -> Note {
        let timbre = match hit.surface {
            _ if plays_scale => Timbre::BELL,
            None => Timbre::CLACK,
            Some(SurfaceKind::Plain) => Timbre::KNOCK,
            Some(SurfaceKind::Trampoline) => Timbre::BOING,
            Some(SurfaceKind::Spring) => Timbre::TWANG,
            Some(SurfaceKind::Damper) => Timbre::THUD,
            Some(SurfaceKind::Rough) => Timbre::SCUFF,
            Some(SurfaceKind::Belt) => Timbre::SLAP,
        };
        let mut frequency =
            (440.0 * (CONCERT_RADIUS / hit.radius as f32).sqrt()).clamp(110.0, 1500.0);
        if plays_scale {
            frequency = semitones(SCALE[self.step % SCALE.len()].into());
            self.step += 1;
        }
        let level = hit.speed as f32
            / (hit.speed as f32 + HALF_LOUD)
            / (self.hits_per_second / BUSY).max(1.0).sqrt();
        Note { timbre, frequency, level, pan: 0.0, delay: 0.0 }
    }

    fn send(&self, order: Order) -> bool {
        self.orders.as_ref().is_some_and(|orders| orders.try_send(order).is_ok())
    }
}

fn semitones(above_middle_c: f32) -> f32 {
    MIDDLE_C * (above_middle_c / 12.0).exp2()
}

/// In semitones, up a pentatonic scale: a step for each of the first hits, and then for each doubling.
fn climb(hits: u32) -> f32 {
    let step = hits.min(8) + (hits / 8).max(1).ilog2().min(7);
    (12 * (step / 5) + [0, 2, 4, 7, 9][step as usize % 5]) as f32
}

fn tune(cue: Cue) -> impl Iterator<Item = Note> {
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
        frequency: semitones(pitch + rise),
        level,
        pan: 0.0,
        delay: 0.09 * f32::from(beat),
    })
}

fn play(
    (preferences, settings, time): (Res<Preferences>, Res<WorldSettings>, Res<Time<Real>>),
    (mut hits, mut cues): (MessageReader<Hit>, MessageReader<Cue>),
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
    speaker.hits_per_second =
        speaker.hits_per_second * (-2.0 * time.delta_secs()).exp() + 2.0 * hits.len() as f32;
    let pan = |place: DVec2| (2.0 * place.x / settings.size.x).clamp(-1.0, 1.0) as f32;
    // Two bodies that meet have a hit each, and make one sound.
    let is_echo =
        |hit: &&Hit| matches!(hit.bounce.other, Obstacle::Body(other) if other < hit.bounce.body);
    let mut notes: Vec<Note> = cues.read().flat_map(|&cue| tune(cue)).collect();
    for hit in hits.read().filter(|hit| !is_echo(hit)) {
        notes.push(Note {
            pan: pan(hit.bounce.point),
            ..speaker.note(hit, preferences.plays_scale)
        });
    }
    for note in notes.into_iter().filter(|_| volume > 0.0) {
        speaker.send(Order::Play(note));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::{
        feel::synth::{Mixer, SAMPLE_RATE},
        history::tests::open,
    };
    use crate::scene::Scene;

    fn hit(speed: f64, radius: f64, surface: Option<SurfaceKind>) -> Hit {
        let scene =
            Scene::parse("ball = [{ position = [2.8, 0], velocity = [1, 0] }]", "test").unwrap();
        let bounce = *crate::Simulation::new(&scene).unwrap().tick().next().unwrap();
        Hit { bounce, speed, radius, surface }
    }

    /// A second of the left channel.
    fn samples(notes: impl IntoIterator<Item = Note>) -> Vec<f32> {
        let mut mixer = Mixer::new(1.0);
        notes.into_iter().for_each(|note| mixer.obey(Order::Play(note)));
        (0..SAMPLE_RATE).map(|_| mixer.frame()[0]).collect()
    }

    fn knock(speed: f64, radius: f64) -> Vec<f32> {
        samples([Speaker::default().note(&hit(speed, radius, Some(SurfaceKind::Plain)), false)])
    }

    fn peak(samples: &[f32]) -> f32 {
        samples.iter().map(|sample| sample.abs()).fold(0.0, f32::max)
    }

    /// The strongest frequency, to two hertz.
    fn pitch(samples: &[f32]) -> f32 {
        let strength = |hertz: u16| {
            let turn = std::f32::consts::TAU * f32::from(hertz) / SAMPLE_RATE as f32;
            (0u16..6000)
                .zip(samples)
                .map(|(index, &sample)| Vec2::from_angle(turn * f32::from(index)) * sample)
                .sum::<Vec2>()
                .length()
        };
        let strengths = (100..1000).step_by(2).map(|hertz| (hertz, strength(hertz)));
        strengths.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0.into()
    }

    #[test]
    fn the_pitch_climbs_with_a_combo() {
        let pitches =
            [1, 2, 8, 16, 500].map(|hits| tune(Cue::Combo(hits)).next().unwrap().frequency);
        assert!(pitches.is_sorted_by(|low, high| low < high) && pitches[4] < 2500.0, "{pitches:?}");
    }

    #[test]
    fn a_harder_impact_is_louder_and_a_bigger_body_lower() {
        let levels = [0.5, 2.0, 8.0, 50.0].map(|speed| peak(&knock(speed, 0.2)));
        assert!(
            levels[0] > 0.01 && levels.is_sorted_by(|softer, louder| 1.3 * softer < *louder),
            "{levels:?}"
        );
        assert_eq!(
            [0.05, 0.2, 0.8].map(|radius| pitch(&knock(5.0, radius))),
            [880.0, 440.0, 220.0]
        );
    }

    #[test]
    fn each_surface_has_its_own_sound_and_none_clicks() {
        let surfaces = SurfaceKind::NAMED.map(|(kind, _)| Some(kind)).into_iter().chain([None]);
        let sounds: Vec<_> = surfaces
            .map(|surface| samples([Speaker::default().note(&hit(9.0, 0.2, surface), false)]))
            .collect();
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        for (index, sound) in sounds.iter().enumerate() {
            let end = sound.iter().rposition(|&sample| sample != 0.0).unwrap();
            assert!(
                peak(&sound[..4]) < 0.01
                    && peak(&sound[end - 20..]) < 1e-4
                    && end < sound.len() / 2
            );
            assert!(sound.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.1));
            for other in &sounds[..index] {
                assert!(
                    dot(sound, other).abs() < 0.5 * (dot(sound, sound) * dot(other, other)).sqrt(),
                    "surface {index}"
                );
            }
        }
    }

    #[test]
    fn the_scale_takes_one_step_a_bounce() {
        let (mut speaker, hit) = (Speaker::default(), hit(5.0, 0.2, None));
        for expected in [261.6, 293.7, 329.6, 349.2, 392.0] {
            assert!((pitch(&samples([speaker.note(&hit, true)])) - expected).abs() <= 1.5);
        }
    }

    #[test]
    fn ten_thousand_bounces_at_once_do_not_clip() {
        let note = Speaker::default().note(&hit(100.0, 0.2, Some(SurfaceKind::Plain)), false);
        let din = samples([note; 10_000]);
        assert!((0.5..0.95).contains(&peak(&din)));
        assert_eq!(din, samples([note; 24]));
    }

    #[test]
    fn a_resting_pile_is_silent_and_feeling_it_changes_no_bit() {
        let text = "world = { gravity = [0, -9.81], restitution = 0.5, friction = 0.3, ball_collisions = true }\nswarm = [{ count = 30 }]";
        let [(mut felt, mut history), (mut unfelt, mut its_history)] = [text; 2].map(open);
        felt.init_resource::<Messages<Hit>>();
        felt.resource_mut::<Schedules>().add_systems(
            crate::scene::tick::Tick,
            crate::app::feel::feel_bounces.in_set(crate::scene::tick::TickSystems::Observe),
        );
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
}
