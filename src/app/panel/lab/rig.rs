//! The ticks and the gas page of a frame, with no window, for the benchmark.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{chart, gas};
use crate::app::{
    history::{self, History, Moment, tracks::Tracks},
    lab::{
        self, Lab,
        chart::Chart,
        series::Series,
        speeds::{SpeedParts, Speeds},
        survey::Survey,
    },
    session::playback::Playback,
};
use crate::physics::{Bounce, Threads, WallParts, diagnostics::ledger::EnergyParts};
use crate::scene::{
    Scene, SceneError,
    lesson::{GasPlot, Page},
    simulation,
};

/// It is no part of the promised API.
pub struct GasRig {
    world: World,
    history: History,
    context: egui::Context,
}

impl GasRig {
    /// With the lab open on the page that a lesson's `lab` key names so, or else closed.
    pub fn new(scene: &Scene, page: &str) -> Result<Self, SceneError> {
        let page = Page::WORDS.into_iter().find(|(name, _)| *name == page).map(|(_, page)| page);
        let mut app = App::empty();
        app.insert_resource(Threads::default())
            .add_plugins((simulation::plugin, history::plugin, lab::observe))
            .insert_resource(Lab {
                is_open: page.is_some(),
                page: page.unwrap_or_default(),
                ..default()
            })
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
        world.resource_mut::<Messages<Bounce>>().update();
        history.advance(world);
        let mut queries =
            (world.query::<SpeedParts>(), world.query::<EnergyParts>(), world.query::<WallParts>());
        let screen_rect = Some(egui::Rect::from_min_size(default(), egui::vec2(900.0, 200.0)));
        let output = context.run_ui(egui::RawInput { screen_rect, ..default() }, |ui| {
            let Some(Page::Gas(plot)) = world.resource::<Lab>().shown() else { return };
            let (tracks, now) = (world.resource::<Tracks>(), world.resource::<Moment>().now as f64);
            let survey = Survey::of(
                queries.1.iter(world),
                (world.resource(), &queries.2.query(world)),
                (tracks, now),
            );
            gas::readings(ui, &survey);
            let bodies = queries.0.query(world);
            let drawn = match plot {
                GasPlot::Speeds => Chart::of_speeds(&Speeds::of(bodies.iter(), 0.0)),
                _ => Chart::of_gas(&Series::of_gas(&tracks.totals, now), plot, survey.ideal),
            };
            chart::key(ui, &drawn);
            chart::plot(ui, &drawn, None);
        });
        context.tessellate(output.shapes, output.pixels_per_point).len()
    }
}
