//! The ticks and the gas page of a frame, with no window, for the benchmark.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{chart, gas};
use crate::app::{
    history::{self, History, Moment, tracks::Tracks},
    lab::{
        self, Lab,
        chart::Chart,
        gas_readings::GasReadings,
        series::Series,
        speeds::{SpeedHistogram, SpeedParts},
    },
    session::playback::Playback,
};
use crate::physics::{Bounce, Threads, WallParts, diagnostics::ledger::EnergyParts};
use crate::scene::{
    Scene, SceneError,
    lesson::{GasPlot, Page},
    simulation,
};

/// Runs the gas page for the benchmark. This type is no part of the promised API.
pub struct GasRig {
    world: World,
    history: History,
    context: egui::Context,
}

impl GasRig {
    /// Opens the lab on `page`, a value of a lesson's `lab` key. Any other word leaves it closed.
    pub fn new(scene: &Scene, page: &str) -> Result<Self, SceneError> {
        let page = Page::WORDS.into_iter().find(|(name, _)| *name == page).map(|(_, page)| page);
        let lab = Lab { is_open: page.is_some(), page: page.unwrap_or_default(), ..default() };
        let mut app = App::empty();
        app.insert_resource(Threads::default())
            .add_plugins((simulation::plugin, history::plugin, lab::observe))
            .insert_resource(lab)
            .init_resource::<Playback>();
        let mut world = std::mem::take(app.world_mut());
        scene.spawn(&mut world)?;
        Ok(Self { world, history: default(), context: default() })
    }

    /// Runs one tick, lays out and tessellates the page, and gives the number of meshes.
    pub fn frame(&mut self) -> usize {
        let Self { world, history, context } = self;
        let mut hitboxes = world.query();
        lab::keep_ledger(world, &mut hitboxes);
        world.resource_mut::<Messages<Bounce>>().update();
        history.advance(world);
        let (mut speeds, mut bodies) = (world.query::<SpeedParts>(), world.query::<EnergyParts>());
        let mut walls = world.query::<WallParts>();
        let screen_rect = Some(egui::Rect::from_min_size(default(), egui::vec2(900.0, 200.0)));
        let output = context.run_ui(egui::RawInput { screen_rect, ..default() }, |ui| {
            let Some(Page::Gas(plot)) = world.resource::<Lab>().shown() else { return };
            let (tracks, now) = (world.resource::<Tracks>(), world.resource::<Moment>().now as f64);
            let (bodies, walls) = (bodies.iter(world), walls.query(world));
            let readings = GasReadings::of(bodies, world.resource(), &walls, tracks, now);
            gas::show_readings(ui, &readings);
            let drawn = match plot {
                GasPlot::Speeds => SpeedHistogram::of(speeds.iter(world), 0.0).chart(),
                _ => Chart::of_gas(&Series::of_gas(&tracks.totals, now), plot, readings.ideal),
            };
            chart::legend(ui, &drawn);
            chart::plot(ui, &drawn, None);
        });
        context.tessellate(output.shapes, output.pixels_per_point).len()
    }
}
