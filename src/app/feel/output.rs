//! Feeds the mixer to Bevy's audio, as one stream that never ends.

use std::{
    num::NonZero,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    time::Duration,
};

use bevy::{
    audio::{AddAudioSource, ChannelCount, SampleRate, Source},
    prelude::*,
};

use super::{
    sound::{Silence, Speaker},
    synth::{Mixer, MixerCommand, SAMPLE_RATE},
};
use crate::app::{
    files::host,
    language::tr,
    session::{Notices, Tone, trace},
};

/// A device that takes no samples for this many seconds of frames has been lost.
const TIMEOUT: f32 = 2.0;
const QUEUE_LENGTH: usize = 64;
/// The mixer polls its queue once in this many stereo frames.
const FRAMES_PER_POLL: u32 = 32;

pub(super) fn plugin(app: &mut App) {
    let (sender, commands) = mpsc::sync_channel(QUEUE_LENGTH);
    let heartbeat = Heartbeat::default();
    let synth = Synth { commands: Some(commands).into(), has_beaten: heartbeat.has_beaten.clone() };
    app.add_audio_source::<Synth>().insert_resource(heartbeat).add_systems(Update, watch_device);
    let world = app.world_mut();
    let synth = world.resource_mut::<Assets<Synth>>().add(synth);
    world.spawn(AudioPlayer(synth));
    world.resource_mut::<Speaker>().commands = Some(sender);
}

/// Bevy does not report a lost device, so the stream sets a flag whenever it is read.
#[derive(Resource, Default)]
struct Heartbeat {
    has_beaten: Arc<AtomicBool>,
    quiet_seconds: f32,
}

impl Heartbeat {
    fn has_stopped(&mut self, frame_seconds: f32) -> bool {
        // One long frame proves nothing, as a page plays sound on the thread that it blocks.
        self.quiet_seconds += frame_seconds.min(0.1);
        if self.has_beaten.swap(false, Ordering::Relaxed) {
            self.quiet_seconds = 0.0;
        }
        self.quiet_seconds > TIMEOUT
    }
}

/// Bevy gives the player a sink only if it has a device.
fn watch_device(
    sinks: Query<&AudioSink>,
    time: Res<Time<Real>>,
    mut heartbeat: ResMut<Heartbeat>,
    mut speaker: ResMut<Speaker>,
    mut notices: ResMut<Notices>,
) {
    let has_device = !sinks.is_empty();
    let is_lost = has_device && host::may_play_sound() && heartbeat.has_stopped(time.delta_secs());
    let was_lost = speaker.silence == Some(Silence::Lost);
    speaker.silence =
        if has_device { is_lost.then_some(Silence::Lost) } else { Some(Silence::NoDevice) };
    if is_lost && !was_lost {
        notices.tell(Tone::Warning, tr!("silence-lost"));
        trace::event("sound-lost");
    }
}

#[derive(Asset, TypePath)]
struct Synth {
    /// The one stream that plays takes the receiver.
    commands: Mutex<Option<Receiver<MixerCommand>>>,
    has_beaten: Arc<AtomicBool>,
}

struct Stream {
    commands: Option<Receiver<MixerCommand>>,
    has_beaten: Arc<AtomicBool>,
    mixer: Mixer,
    frames: u32,
    right: Option<f32>,
}

impl Decodable for Synth {
    type Decoder = Stream;

    fn decoder(&self) -> Stream {
        let commands = self.commands.lock().ok().and_then(|mut commands| commands.take());
        let has_beaten = self.has_beaten.clone();
        Stream { commands, has_beaten, mixer: Mixer::new(0.0), frames: 0, right: None }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.right.take().or_else(|| {
            self.frames = (self.frames + 1) % FRAMES_PER_POLL;
            if let Some(commands) = self.commands.as_ref().filter(|_| self.frames == 0) {
                self.has_beaten.store(true, Ordering::Relaxed);
                commands.try_iter().take(QUEUE_LENGTH).for_each(|it| self.mixer.apply(it));
            }
            let [left, right] = self.mixer.frame();
            self.right = Some(right);
            Some(left)
        })
    }
}

impl Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { NonZero::new(2).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { NonZero::new(SAMPLE_RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_lost_when_it_stops_taking_samples_and_found_when_it_goes_on() {
        let (mut heartbeat, (_sender, commands)) = (Heartbeat::default(), mpsc::sync_channel(1));
        let has_beaten = heartbeat.has_beaten.clone();
        let mut stream = Synth { commands: Some(commands).into(), has_beaten }.decoder();
        let mut is_lost_after = |frames: usize, samples: usize, seconds: f32| {
            (0..frames).fold(false, |_, _| {
                stream.by_ref().take(samples).count() == samples && heartbeat.has_stopped(seconds)
            })
        };
        assert!(!is_lost_after(200, 700, 0.016) && !is_lost_after(1, 0, 30.0));
        assert!(is_lost_after(200, 0, 0.016) && !is_lost_after(1, 700, 0.016));
    }
}
