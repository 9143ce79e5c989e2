//! The gas's readings at one moment.

use bevy::prelude::Query;

use crate::app::history::tracks::Tracks;
use crate::physics::{Totals, WallParts, WorldSettings, diagnostics::ledger::EnergyParts};
use crate::scene::gas;

pub(crate) struct GasReadings {
    pub count: usize,
    pub temperature: f64,
    pub area: f64,
    /// The mean pressure and the mean area over the last second.
    pub means: Option<[f64; 2]>,
    /// N kT, unless some bodies are beyond the piston, where they add to no pressure.
    pub ideal: Option<f64>,
}

impl GasReadings {
    pub fn of<'a>(
        bodies: impl IntoIterator<Item = EnergyParts<'a>>,
        settings: &WorldSettings,
        walls: &Query<WallParts>,
        tracks: &Tracks,
        moment: f64,
    ) -> Self {
        let chamber = gas::chamber(settings, walls);
        let (mut totals, mut count, mut is_whole) = (Totals::default(), 0, true);
        for body in bodies {
            totals.add(body, settings);
            (count, is_whole) = (count + 1, is_whole && body.0.x <= chamber.max.x);
        }
        let (temperature, area) = (totals.temperature(count), chamber.size().element_product());
        let means = tracks.totals.pressure_and_area(moment);
        let ideal = is_whole.then_some(count as f64 * temperature);
        Self { count, temperature, area, means, ideal }
    }
}
