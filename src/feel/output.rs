//! Feeds the mixer to Bevy's audio, as one stream that never ends.

use std::{
    num::NonZero,
    sync::{
        Mutex,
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

const WAITING_ORDERS: usize = 64;
/// The mixer looks for orders once in this many frames.
const FRAMES_PER_LOOK: u32 = 32;

pub(super) fn plugin(app: &mut App) {
    let (sender, orders) = mpsc::sync_channel(WAITING_ORDERS);
    app.add_audio_source::<Synth>().add_systems(Update, look_for_device);
    let world = app.world_mut();
    let synth = world.resource_mut::<Assets<Synth>>().add(Synth(Mutex::new(Some(orders))));
    world.spawn(AudioPlayer(synth));
    world.resource_mut::<Speaker>().orders = Some(sender);
}

/// Bevy gives the player a sink only if it has a device.
fn look_for_device(sinks: Query<&AudioSink>, mut speaker: ResMut<Speaker>) {
    speaker.silence = sinks.is_empty().then_some(Silence::NoDevice);
}

#[derive(Asset, TypePath)]
struct Synth(Mutex<Option<Receiver<Order>>>);

struct Stream {
    orders: Option<Receiver<Order>>,
    mixer: Mixer,
    frames: u32,
    right: Option<f32>,
}

impl Decodable for Synth {
    type Decoder = Stream;

    fn decoder(&self) -> Stream {
        let orders = self.0.lock().ok().and_then(|mut orders| orders.take());
        Stream { orders, mixer: Mixer::new(0.0), frames: 0, right: None }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.right.take().or_else(|| {
            self.frames = (self.frames + 1) % FRAMES_PER_LOOK;
            if let Some(orders) = self.orders.as_ref().filter(|_| self.frames == 0) {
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
