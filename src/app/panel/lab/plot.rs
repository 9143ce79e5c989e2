//! Plots of the selected body, of the world, and of a counter.

use bevy_egui::egui::Ui;

use super::{LabData, chart};
use crate::app::{
    edit::Item,
    lab::{
        chart::{Chart, table_of_counts},
        series::Series,
    },
    language::{Phrase, phrase, tr},
    panel::Controls,
};
use crate::scene::{counter::Count, fixture::FixtureId, lesson::Quantity};

/// The last quantity is offered only where there is a counter.
pub(super) const QUANTITIES: [(Quantity, Phrase); 7] = [
    (Quantity::Height, phrase!("plot-height")),
    (Quantity::Speed, phrase!("plot-speed")),
    (Quantity::Velocity, phrase!("plot-velocity")),
    (Quantity::Spin, phrase!("plot-spin")),
    (Quantity::Energy, phrase!("plot-energy")),
    (Quantity::Momentum, phrase!("plot-momentum")),
    (Quantity::Counts, phrase!("tool-counter")),
];

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, data: &LabData, quantity: Quantity) {
    if quantity == Quantity::Counts {
        return counts(ui, controls, data);
    }
    match series(controls, data, quantity) {
        Some((owner, series)) => {
            over_time(ui, controls, &Chart::of_motion(owner, &series, quantity), &series)
        }
        None if data.hitboxes.is_empty() || controls.world.clock.ticks > 0 => {
            drop(ui.label(tr!("plot-empty")))
        }
        None => drop(ui.label(tr!("plot-waiting"))),
    }
}

/// Shows a chart over time. A click on it moves the timeline to that moment.
pub(super) fn over_time(ui: &mut Ui, controls: &mut Controls, chart: &Chart, series: &Series) {
    let [_, .., last] = &series.rows[..] else { return drop(ui.label(tr!("plot-waiting"))) };
    let now = Some(controls.world.clock.seconds(&controls.world.settings))
        .filter(|now| *now <= last.time);
    let Some(time) = chart::show(ui, controls, chart, now, || series.table()) else { return };
    let rows = series.rows.iter();
    if let Some(row) = rows.min_by(|a, b| (a.time - time).abs().total_cmp(&(b.time - time).abs())) {
        controls.time.playback.paused = true;
        controls.actions.edits.go_to(row.moment.round() as u64);
    }
}

/// Plots the selected counter, or else the first.
fn counts(ui: &mut Ui, controls: &mut Controls, data: &LabData) {
    let selected = &controls.world.selection.items;
    let rank = |id: FixtureId| (!selected.contains(&Item::Fixture(id)), id);
    let chosen = data.counters.iter().min_by_key(|(id, _)| rank(**id));
    match Count::take(chosen, data.counted).first() {
        Some(count) => {
            _ = chart::show(ui, controls, &Chart::of_counts(count), None, || table_of_counts(count))
        }
        None => drop(ui.label(tr!("plot-no-counter"))),
    }
}

/// Gives a title and the series. If no body is selected, the oldest tracked body is plotted.
fn series(controls: &Controls, data: &LabData, quantity: Quantity) -> Option<(String, Series)> {
    let (tracks, now) = (&*controls.time.tracks, data.moment.now as f64);
    if matches!(quantity, Quantity::Energy | Quantity::Momentum) {
        return Some((tr!("plot-all-bodies"), Series::of_world(&tracks.totals, now)));
    }
    let candidates = data.hitboxes.iter().filter(|(id, ..)| {
        tracks.watched.map_or_else(|| tracks.live.contains_key(id), |watched| watched == **id)
    });
    let (id, hitbox, name) = candidates.min_by_key(|(id, ..)| **id)?;
    let floor = hitbox.half_size().y - 0.5 * controls.world.settings.size.y;
    let owner = match name {
        Some(name) => controls.library.document.translated(name),
        None => tr!("inspector-body", id = id.0.to_string()),
    };
    Some((owner, Series::of_body(&tracks.live.get(id)?.1, now, floor)))
}
