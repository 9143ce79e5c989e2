//! The ticks and the gas page of a frame, with no window, for the benchmark.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{chart, gas};
use crate::app::{
    history::{self, History, Moment, tracks::Tracks},
    lab::{
        self, Lab,
        chart::Chart,
        speeds::{SpeedParts, Speeds},
    },
    session::playback::Playback,
};
use crate::physics::{Threads, Totals};
use crate::scene::{Scene, SceneError, simulation};

/// It is no part of the promised API.
pub struct GasRig {
    world: World,
    history: History,
    context: egui::Context,
}

impl GasRig {
    /// With the lab open on its histogram, or closed.
    pub fn new(scene: &Scene, is_open: bool) -> Result<Self, SceneError> {
        let mut app = App::empty();
        app.insert_resource(Threads::default().including_caller())
            .add_plugins((simulation::plugin, history::plugin, lab::observe))
            .insert_resource(Lab { is_open, ..default() })
            .init_resource::<Playback>();
        let mut world = std::mem::take(app.world_mut());
        scene.spawn(&mut world)?;
        Ok(Self { world, history: default(), context: default() })
    }

    /// One tick, and the page up to its triangles. Says how many meshes those are in.
    pub fn frame(&mut self) -> usize {
        let Self { world, history, context } = self;
        let mut hitboxes = world.query();
        lab::keep_ledger(world, &mut hitboxes);
        history.advance(world);
        let mut bodies = world.query::<SpeedParts>();
        let screen = egui::Rect::from_min_size(default(), egui::vec2(900.0, 200.0));
        let output =
            context.run_ui(egui::RawInput { screen_rect: Some(screen), ..default() }, |ui| {
                if world.resource::<Lab>().is_open {
                    let (count, now) =
                        (bodies.query(world).count(), world.resource::<Moment>().now as f64);
                    let means = world.resource::<Tracks>().totals.pressure_and_area(now);
                    gas::readings(ui, count, Totals::of(world).temperature(count), 1.0, means);
                    let query = bodies.query(world);
                    let drawn = Chart::of_speeds(&Speeds::of(|| query.iter(), 0.0));
                    chart::key(ui, &drawn);
                    chart::plot(ui, &drawn, None);
                }
            });
        context.tessellate(output.shapes, output.pixels_per_point).len()
    }
}
