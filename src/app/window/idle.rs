//! Lets the window wait for input while it has nothing new to show.
//!
//! A change of the canvas keeps the frames coming. So does a `RequestRedraw`, which egui sends for
//! its animations, and which work that is spread over frames must send too.

use std::{hash::BuildHasher, time::Duration};

use bevy::{
    ecs::system::{NonSendMarker, SystemParam},
    platform::{hash::FixedHasher, time::Instant},
    prelude::*,
    time::{TimeSystems, TimeUpdateStrategy},
    window::{RequestRedraw, WindowEvent, WindowOccluded},
    winit::{UpdateMode, WINIT_WINDOWS, WinitSettings},
};

use crate::app::{
    history::History,
    mode::Mode,
    session::playback::{self, Playback},
    view::{canvas::Canvas, gates::Countdown},
};
use crate::physics::{Gate, Spin, Velocity, WallMotion};
use crate::scene::Emitter;

/// An idle window still has a frame this often, for the clock, autosave and files that change.
const WAIT: Duration = Duration::from_secs(1);
/// The window becomes idle after this long with no change.
const DELAY: Duration = Duration::from_secs(1);
/// A frame that follows a wait counts as this long, so that nothing jumps.
const USUAL_FRAME: Duration = Duration::from_micros(16_667);
/// Bevy takes the time from the render thread, which is up to this many frames behind.
const LATE_FRAMES: u8 = 3;
/// Drag never quite stops a body, nor damping a hinged wall. This speed, in metres per second, cannot be seen.
const UNSEEN_SPEED: f64 = 1e-5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Idleness>()
        .insert_resource(WinitSettings::continuous())
        .add_systems(First, choose_clock.before(TimeSystems))
        .add_systems(PreUpdate, (account_for_wait, notice_hiding).chain())
        .add_systems(Last, choose_update_mode);
}

#[derive(Resource, Default)]
struct Idleness {
    unchanged_for: Duration,
    canvas_hash: u64,
    /// For how many more frames the render thread's time may be from before a wait.
    late_frames: u8,
}

#[derive(SystemParam)]
struct Movers<'w, 's> {
    bodies: Query<'w, 's, (&'static Velocity, Option<&'static Spin>)>,
    walls: Query<'w, 's, &'static WallMotion>,
    gates: Query<'w, 's, &'static Gate>,
    emitters: Query<'w, 's, &'static Emitter>,
}

impl Movers<'_, '_> {
    /// Whether anything moves or is about to, in sight or not.
    fn any(&self) -> bool {
        let moves = |(velocity, spin): (&Velocity, Option<&Spin>)| {
            velocity.abs().max_element() > UNSEEN_SPEED
                || spin.is_some_and(|spin| spin.rate.abs().to_radians() > UNSEEN_SPEED)
        };
        let turns_or_slides = |wall: &WallMotion| {
            wall.spin.abs().to_radians() > UNSEEN_SPEED || wall.slide.length_squared() > 0.0
        };
        self.bodies.iter().any(moves)
            || self.walls.iter().any(turns_or_slides)
            || self.gates.iter().any(|gate| Countdown::of(gate).is_some())
            || self.emitters.iter().any(|it| it.rate > 0.0 && self.bodies.count() < it.limit)
    }
}

/// Reads the time here around a wait, so that all of the wait falls in the frame that ends it.
fn choose_clock(mut idleness: ResMut<Idleness>, mut strategy: ResMut<TimeUpdateStrategy>) {
    use TimeUpdateStrategy::{Automatic, ManualInstant};
    if matches!(*strategy, Automatic | ManualInstant(_)) {
        *strategy =
            if idleness.late_frames > 0 { ManualInstant(Instant::now()) } else { Automatic };
    }
    idleness.late_frames = idleness.late_frames.saturating_sub(1);
}

/// Runs the ticks that a world at rest has missed, before any input changes it.
fn account_for_wait(world: &mut World) {
    let wait = world.resource::<Time<Real>>().delta().saturating_sub(USUAL_FRAME);
    if world.resource::<Playback>().is_idle && !wait.is_zero() {
        playback::run_for(world, wait.as_secs_f64(), 2.0 * WAIT.as_secs_f64());
        world.resource_mut::<Time<Real>>().advance_by(USUAL_FRAME);
        world.resource_mut::<Time>().advance_by(USUAL_FRAME);
    }
}

fn notice_hiding(
    _main_thread: NonSendMarker,
    window: Single<&Window>,
    mut changes: MessageReader<WindowOccluded>,
    mut playback: ResMut<Playback>,
    mut is_occluded: Local<bool>,
) {
    *is_occluded = changes.read().last().map_or(*is_occluded, |change| change.occluded);
    // Windows and X11 send no event when they minimise a window.
    let is_minimized = || {
        WINIT_WINDOWS
            .with_borrow(|all| all.windows.values().any(|it| it.is_minimized() == Some(true)))
    };
    playback.is_hidden = *is_occluded || (!window.focused && is_minimized());
}

fn choose_update_mode(
    canvas: Res<Canvas>,
    mode: Res<State<Mode>>,
    history: Res<History>,
    time: Res<Time<Real>>,
    movers: Movers,
    mut events: MessageReader<WindowEvent>,
    mut requests: MessageReader<RequestRedraw>,
    mut idleness: ResMut<Idleness>,
    mut playback: ResMut<Playback>,
    mut settings: ResMut<WinitSettings>,
) {
    let is_asked = events.read().count() + requests.read().count() > 0;
    // A game has timers of its own, and a replay has edits to come.
    let is_scripted = *mode == Mode::Play || history.timeline.is_rewound();
    let is_moving = playback.is_running() && (is_scripted || movers.any());
    let mut has_new_shapes = || {
        let hash = FixedHasher.hash_one(bytemuck::cast_slice::<_, u8>(canvas.shapes()));
        std::mem::replace(&mut idleness.canvas_hash, hash) != hash
    };
    idleness.unchanged_for =
        match is_asked || is_moving || (!playback.is_hidden && has_new_shapes()) {
            true => Duration::ZERO,
            // One slow frame proves nothing.
            false => idleness.unchanged_for + time.delta().min(DELAY / 8),
        };
    playback.is_idle = idleness.unchanged_for >= DELAY;
    let update_mode = match playback.is_idle {
        true => UpdateMode::reactive_low_power(WAIT),
        false => UpdateMode::Continuous,
    };
    (settings.focused_mode, settings.unfocused_mode) = (update_mode, update_mode);
    if playback.is_idle {
        idleness.late_frames = LATE_FRAMES;
    }
}
