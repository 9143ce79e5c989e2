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
    synth::{Mixer, Order, SAMPLE_RATE},
};
use crate::app::{
    files::host,
    language::tr,
    session::{Notices, Tone, trace},
};

/// A device that takes no samples for this many seconds of frames has been lost.
const PATIENCE: f32 = 2.0;
const WAITING_ORDERS: usize = 64;
/// The mixer looks for orders once in this many frames.
const FRAMES_PER_LOOK: u32 = 32;

pub(super) fn plugin(app: &mut App) {
    let (sender, orders) = mpsc::sync_channel(WAITING_ORDERS);
    let pulse = Pulse::default();
    let synth = Synth(Mutex::new(Some(orders)), pulse.has_beaten.clone());
    app.add_audio_source::<Synth>().insert_resource(pulse).add_systems(Update, watch_device);
    let world = app.world_mut();
    let synth = world.resource_mut::<Assets<Synth>>().add(synth);
    world.spawn(AudioPlayer(synth));
    world.resource_mut::<Speaker>().orders = Some(sender);
}

/// Bevy reports no lost device, but such a one stops taking samples.
#[derive(Resource, Default)]
struct Pulse {
    has_beaten: Arc<AtomicBool>,
    quiet_seconds: f32,
}

impl Pulse {
    fn has_stopped(&mut self, frame_seconds: f32) -> bool {
        // One long frame proves nothing, as a page plays sound on the thread that it blocks.
        self.quiet_seconds += frame_seconds.min(0.1);
        if self.has_beaten.swap(false, Ordering::Relaxed) {
            self.quiet_seconds = 0.0;
        }
        self.quiet_seconds > PATIENCE
    }
}

/// Bevy gives the player a sink only if it has a device.
fn watch_device(
    sinks: Query<&AudioSink>,
    time: Res<Time<Real>>,
    mut pulse: ResMut<Pulse>,
    mut speaker: ResMut<Speaker>,
    mut notices: ResMut<Notices>,
) {
    let silence = match sinks.is_empty() {
        true => Some(Silence::NoDevice),
        false => (host::may_play_sound() && pulse.has_stopped(time.delta_secs()))
            .then_some(Silence::Lost),
    };
    if std::mem::replace(&mut speaker.silence, silence) != silence && silence == Some(Silence::Lost)
    {
        notices.tell(Tone::Warning, tr!("silence-lost"));
        trace::event("sound-lost");
    }
}

#[derive(Asset, TypePath)]
struct Synth(Mutex<Option<Receiver<Order>>>, Arc<AtomicBool>);

struct Stream {
    orders: Option<Receiver<Order>>,
    has_beaten: Arc<AtomicBool>,
    mixer: Mixer,
    frames: u32,
    right: Option<f32>,
}

impl Decodable for Synth {
    type Decoder = Stream;

    fn decoder(&self) -> Stream {
        let orders = self.0.lock().ok().and_then(|mut orders| orders.take());
        Stream {
            orders,
            has_beaten: self.1.clone(),
            mixer: Mixer::new(0.0),
            frames: 0,
            right: None,
        }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.right.take().or_else(|| {
            self.frames = (self.frames + 1) % FRAMES_PER_LOOK;
            if let Some(orders) = self.orders.as_ref().filter(|_| self.frames == 0) {
                self.has_beaten.store(true, Ordering::Relaxed);
                orders.try_iter().take(WAITING_ORDERS).for_each(|order| self.mixer.obey(order));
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
        let (mut pulse, (_sender, orders)) = (Pulse::default(), mpsc::sync_channel(1));
        let mut stream = Synth(Mutex::new(Some(orders)), pulse.has_beaten.clone()).decoder();
        let mut is_lost_after = |frames: usize, samples: usize, seconds: f32| {
            let frame =
                |_| stream.by_ref().take(samples).count() == samples && pulse.has_stopped(seconds);
            (0..frames).map(frame).fold(false, |_, is_lost| is_lost)
        };
        assert!(!is_lost_after(200, 700, 0.016) && !is_lost_after(1, 0, 30.0));
        assert!(is_lost_after(200, 0, 0.016) && !is_lost_after(1, 700, 0.016));
    }
}
