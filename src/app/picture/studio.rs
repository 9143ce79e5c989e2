//! Runs a scene through the window's own view, with no window.

use std::time::Duration;

use bevy::prelude::*;

use super::still::{Framing, Still};
use crate::app::{
    cascade::{board::Board, run::Run},
    feel,
    files::preferences::Preferences,
    history::Moment,
    lab::vectors,
    session::{self, FrameSystems, playback::Playback},
    view::{self, camera::Viewpoint},
};
use crate::physics::{Clock, Threads, WorldSettings};
use crate::scene::{Scene, SceneError, simulation, tick::Tick};

pub(crate) struct Studio {
    app: App,
    /// The moment of the latest still.
    seconds: f64,
}

impl Studio {
    /// Lines and labels are as large beside the arena as in a `viewport` of this many points.
    pub fn new(scene: &Scene, viewport: Vec2, threads: Threads) -> Result<Self, SceneError> {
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
        let run = scene.rules.cascade.map(|rules| Run::new(rules.seed.unwrap_or(1)));
        let first_board = run.map(|run| Board::of(&run).scene(&run, scene));
        first_board.as_ref().unwrap_or(scene).spawn(app.world_mut())?;
        Ok(Self { app, seconds: 0.0 })
    }

    /// Runs one tick that will not be seen.
    pub fn skip_tick(&mut self) {
        let world = self.app.world_mut();
        world.run_schedule(Tick);
        // These drop old messages, as a frame would.
        world.run_schedule(First);
        world.clear_trackers();
    }

    /// Runs on to this moment, which may lie between two ticks, and draws it.
    pub fn shoot(&mut self, seconds: f64) -> (Still, Framing) {
        let world = self.app.world_mut();
        let settings = world.resource::<WorldSettings>().clone();
        let due = seconds * settings.tick_rate;
        // Rounding must not cost a whole tick.
        while (world.resource::<Clock>().ticks as f64) < due - 1e-6 {
            world.run_schedule(Tick);
        }
        let blend = 1.0 - (world.resource::<Clock>().ticks as f64 - due);
        world.insert_resource(Playback::showing(blend.clamp(0.0, 1.0)));
        let elapsed =
            Duration::from_secs_f64(seconds - std::mem::replace(&mut self.seconds, seconds));
        world.resource_mut::<Time>().advance_by(elapsed);
        world.resource_mut::<Time<Real>>().advance_by(elapsed);
        self.app.update();
        let world = self.app.world();
        (Still::of(world.resource()), Framing::of(world.resource(), settings.size))
    }
}
