//! Runs a scene through the window's own view, with no window.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;

use super::{
    draw_list::{DrawList, Framing},
    film::{Film, Timing},
};
use crate::app::{
    edit::Edit,
    feel::{self, Cue},
    files::preferences::Preferences,
    history::{Moment, timeline::Replay},
    lab::vectors,
    session::{self, FrameSystems, playback::Playback},
    view::{self, camera::Viewpoint},
};
use crate::physics::{Threads, WorldSettings, walls::refresh_walls};
use crate::scene::{Presentation, Scene, SceneError, simulation, tick::Tick};

pub(crate) struct HeadlessView {
    app: App,
    /// The time of the latest frame.
    seconds: f64,
    ticks: u64,
    /// The number of ticks that come before the time 0.
    pre_roll: u64,
    edits: VecDeque<(u64, Edit)>,
    pub(super) timing: Timing,
    /// The sounds that no tick makes, with their times.
    pub(super) cues: Vec<(f64, Cue)>,
}

impl HeadlessView {
    /// Lines and labels are sized as they would be in a `viewport` of this many points.
    pub fn new(scene: &Scene, viewport: Vec2, threads: Threads) -> Result<Self, SceneError> {
        let mut view = Self::empty(viewport, threads);
        scene.spawn(view.world())?;
        Ok(view)
    }

    pub fn filming(film: Film, viewport: Vec2, threads: Threads) -> Result<Self, SceneError> {
        let mut view =
            Self { timing: film.timing, cues: film.cues, ..Self::empty(viewport, threads) };
        (film.set_up)(view.world())?;
        Ok(view)
    }

    pub fn replaying(replay: Replay, shown: Presentation, viewport: Vec2) -> Self {
        let mut view = Self::empty(viewport, Threads::default());
        view.pre_roll = replay.lead_in;
        view.edits = replay.edits;
        view.world().insert_resource(shown);
        replay.start.restore(view.world());
        refresh_walls(view.world());
        view
    }

    fn empty(viewport: Vec2, threads: Threads) -> Self {
        let mut app = App::new();
        view::require_components(&mut app);
        app.insert_resource(threads)
            .add_plugins((simulation::plugin, session::order_frame, view::plugin, feel::plugin))
            .insert_resource(Viewpoint::filling(viewport))
            .add_systems(Update, vectors::draw.in_set(FrameSystems::DrawTools))
            .init_resource::<vectors::Vectors>()
            .init_resource::<Playback>()
            .init_resource::<Moment>()
            .init_resource::<Preferences>()
            .init_resource::<Time>()
            .init_resource::<Time<Real>>();
        let (edits, timing, cues) = default();
        Self { app, seconds: 0.0, ticks: 0, pre_roll: 0, edits, timing, cues }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn is_in_pre_roll(&self) -> bool {
        self.ticks < self.pre_roll
    }

    fn tick(&mut self) {
        self.ticks += 1;
        self.world().run_schedule(Tick);
        while let Some((_, edit)) = self.edits.pop_front_if(|(after, _)| *after <= self.ticks) {
            // An edit that is refused here was refused on the timeline too.
            let _ = edit.apply(self.app.world_mut());
        }
    }

    /// Runs one tick that will not be seen.
    pub fn skip_tick(&mut self) {
        self.tick();
        self.forget_messages();
    }

    /// Drops old messages, as a frame would.
    pub fn forget_messages(&mut self) {
        self.world().run_schedule(First);
        self.world().clear_trackers();
    }

    /// Runs the ticks up to this time, and returns how far through the last tick it lies.
    pub fn run_to(&mut self, seconds: f64) -> f64 {
        let tick_rate = self.world().resource::<WorldSettings>().tick_rate;
        let due = self.pre_roll as f64 + self.timing.simulated(seconds) * tick_rate;
        // Rounding must not cost a whole tick.
        while (self.ticks as f64) < due - 1e-6 {
            self.tick();
        }
        (1.0 - (self.ticks as f64 - due)).clamp(0.0, 1.0)
    }

    /// Runs to this time, which may lie between two ticks, and draws it.
    pub fn draw_at(&mut self, seconds: f64) -> DrawList {
        let blend = self.run_to(seconds);
        let elapsed = Duration::from_secs_f64(seconds - self.seconds);
        self.seconds = seconds;
        let world = self.world();
        world.insert_resource(Playback::showing(blend));
        world.resource_mut::<Time>().advance_by(elapsed);
        world.resource_mut::<Time<Real>>().advance_by(elapsed);
        self.app.update();
        let world = self.app.world();
        let framing = Framing::of(world.resource(), world.resource::<WorldSettings>().size);
        DrawList::of(world.resource(), framing)
    }
}
