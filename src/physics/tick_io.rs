//! What the systems that move bodies read, and their side results: messages, sensor entries,
//! removals and the ledger's entries.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::physics::{
    Bounce, Clock, Ledger, Removals, SolverDiagnostics, Teleported, Threads, Work, WorldSettings,
    components::bounce::{MESSAGES_PER_TICK, publish},
    sensors::{Entries, Sensors},
    walls::{StepContext, WallIndex},
};

/// What a system that moves bodies reads.
#[derive(SystemParam)]
pub(in crate::physics) struct TickInputs<'w> {
    pub settings: Res<'w, WorldSettings>,
    pub clock: Res<'w, Clock>,
    pub walls: Res<'w, WallIndex>,
    pub sensors: Res<'w, Sensors>,
    pub threads: Res<'w, Threads>,
}

impl TickInputs<'_> {
    pub fn context(&self) -> StepContext<'_> {
        let mut context =
            StepContext::new(self.settings.tick_seconds(), &self.settings, &self.walls);
        context.sensors = self.sensors.any();
        context
    }

    /// The simulated time at which the tick starts.
    pub fn start(&self) -> f64 {
        self.clock.seconds(&self.settings)
    }
}

/// The side results of some bodies in a tick.
#[derive(Default)]
pub(crate) struct TickOutput {
    pub bounces: Vec<Bounce>,
    pub passages: Vec<Teleported>,
    pub crushed: Vec<Entity>,
    pub entries: Entries,
    /// This is `None` unless the ledger is open.
    pub work: Option<Work>,
    pub trapped: u64,
    /// The simulated time at which the tick starts.
    pub start: f64,
    /// Each body is sure to get `messages_per_body` messages, and these bodies together get `quota`.
    messages_per_body: u64,
    quota: usize,
}

impl TickOutput {
    /// Prepares the buffer for this many `bodies`, in the tick that `start` was opened for.
    pub fn open_like(&mut self, start: &Self, bodies: usize) {
        (self.start, self.work, self.messages_per_body) =
            (start.start, start.work, start.messages_per_body);
        self.quota = start.messages_per_body as usize * bodies;
        // Reserving room for a busy tick means that the buffer seldom has to grow.
        self.bounces.reserve(bodies / 4);
    }

    /// Keeps the message of a `bounce`, which brings its body to `count` in this tick. A few
    /// trapped bodies must not use up the others' messages.
    #[inline]
    pub fn send(&mut self, bounce: Bounce, count: u64) {
        if self.bounces.len() < self.quota || count <= self.messages_per_body {
            self.bounces.push(Bounce { time: self.start + bounce.time, ..bounce });
        }
    }

    /// As [`Self::send`], for a passage through a portal.
    pub fn send_passage(&mut self, passage: Teleported, count: u64) {
        if self.passages.len() < self.quota || count <= self.messages_per_body {
            self.passages.push(Teleported { time: self.start + passage.time, ..passage });
        }
    }

    /// Works out an entry only if the ledger is open.
    #[inline]
    pub fn enter(&mut self, entry: impl FnOnce() -> Work) {
        if let Some(work) = &mut self.work {
            *work += entry();
        }
    }
}

/// Where the side results go.
#[derive(SystemParam)]
pub(in crate::physics) struct OutputWriter<'w> {
    pub messages: MessageWriter<'w, Bounce>,
    passages: MessageWriter<'w, Teleported>,
    pub ledger: Option<ResMut<'w, Ledger>>,
    pub diagnostics: ResMut<'w, SolverDiagnostics>,
    removals: ResMut<'w, Removals>,
    pub entries: ResMut<'w, Entries>,
}

impl OutputWriter<'_> {
    /// Makes the buffer for a tick of this many `bodies`, which begins at `start`.
    pub fn open(&self, start: f64, bodies: usize) -> TickOutput {
        let messages_per_body = (MESSAGES_PER_TICK / bodies.max(1)).max(2) as u64;
        TickOutput {
            start,
            work: self.ledger.as_ref().map(|_| default()),
            messages_per_body,
            ..default()
        }
    }

    /// Sends everything on, and leaves the `output` empty.
    pub fn publish(&mut self, output: &mut TickOutput) {
        publish(&mut output.bounces, &mut self.messages);
        if !output.passages.is_empty() {
            self.passages.write_batch(output.passages.drain(..));
        }
        self.removals.crushed.append(&mut output.crushed);
        self.entries.append(&mut output.entries);
        self.diagnostics.fallbacks.trapped_bodies += std::mem::take(&mut output.trapped);
        if let (Some(ledger), Some(work)) = (&mut self.ledger, output.work.take()) {
            ledger.work += work;
        }
    }
}
