//! Plots of the selected body and of the world.

use bevy_egui::egui::{self, Align2, RichText, Ui};
use egui_phosphor::regular as icon;
use egui_plot::{HoverPosition, Line, Plot, PlotPoint, PlotUi, Points, Text, VLine};

use super::Bench;
use crate::app::{
    files::{Export, FileRequest},
    lab::series::{Row, Series},
    language::{Phrase, fixed, phrase, rounded, tr},
    panel::{Controls, theme::ink, tips::Tip, widgets::note},
    session::trace,
    view::palette::{Rgba, colors},
};
use crate::scene::lesson::Quantity;

/// Peaks that are closer than this, in points, share one label.
const LABEL_SPACING: f32 = 48.0;

pub(super) const QUANTITIES: [(Quantity, Phrase); 6] = [
    (Quantity::Height, phrase!("plot-height")),
    (Quantity::Speed, phrase!("plot-speed")),
    (Quantity::Velocity, phrase!("plot-velocity")),
    (Quantity::Spin, phrase!("plot-spin")),
    (Quantity::Energy, phrase!("plot-energy")),
    (Quantity::Momentum, phrase!("plot-momentum")),
];

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, bench: &Bench, quantity: Quantity) {
    let Some((owner, series)) =
        series(controls, bench, quantity).filter(|(_, series)| series.rows.len() > 1)
    else {
        ui.label(tr!("plot-empty"));
        return;
    };
    let (lines, unit) = lines(quantity);
    let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 8, ..Default::default() });
    let width = (0.36 * ui.available_width()).clamp(130.0, 150.0);
    egui::Panel::right("key").resizable(false).exact_size(width).frame(frame).show(ui, |ui| {
        note(ui, owner);
        for (_, name, color) in &lines {
            ui.colored_label(ink(*color), format!("{name}, {unit}"));
        }
        ui.with_layout(egui::Layout::bottom_up(egui::Align::Min).with_cross_justify(true), |ui| {
            export(ui, controls, &series)
        });
    });

    let (now, seconds) = (controls.world.clock.seconds(&controls.world.settings), tr!("unit-time"));
    let plot = Plot::new(("plot", quantity))
        .include_y(0.0)
        .include_x(series.rows[0].time + 3.0)
        .set_margin_fraction(egui::vec2(0.01, 0.14))
        .allow_zoom([true, false])
        .allow_drag([true, false])
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .y_axis_min_width(28.0)
        .y_grid_spacer(egui_plot::uniform_grid_spacer(|axis| [grid_step(axis.bounds); 3]))
        .grid_color(ink(colors().border))
        .x_axis_formatter(|mark, _| format!("{} {seconds}", rounded(mark.value, 3)))
        .y_axis_formatter(|mark, _| rounded(mark.value, 4))
        .label_formatter(|hover| {
            let (HoverPosition::NearDataPoint { position, .. }
            | HoverPosition::Elsewhere { position }) = hover;
            let row = nearest(&series, position.x);
            let values = lines.iter().map(|(column, name, _)| {
                format!("\n{name}: {} {unit}", fixed(row.values[*column], 3))
            });
            Some(format!("t = {} {seconds}{}", fixed(row.time, 3), values.collect::<String>()))
        });
    let clicked = plot.show(ui, |plot| {
        for (column, name, color) in &lines {
            let points = series.rows.iter().map(|row| [row.time, row.values[*column]]);
            plot.line(Line::new(name, points.collect::<Vec<_>>()).color(ink(*color)).width(1.8));
        }
        label_peaks(plot, &series.peaks(quantity), lines[0].0, &unit);
        if now <= series.rows[series.rows.len() - 1].time {
            plot.vline(VLine::new("", now).color(ink(colors().faint_text)).allow_hover(false));
        }
        plot.pointer_coordinate().filter(|_| plot.response().clicked())
    });
    if let Some(point) = clicked.inner {
        controls.time.playback.paused = true;
        controls.orders.edits.go_to(nearest(&series, point.x).moment.round() as u64);
    }
}

/// One, two or five times a power of ten, so that a low plot still has a few numbers on its axis.
fn grid_step((low, high): (f64, f64)) -> f64 {
    let least = ((high - low) / 5.0).max(1e-9);
    let power = 10f64.powf(least.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= least).unwrap_or(10.0)
}

/// With whom it is about. If no body is selected, that is the oldest one that is followed.
fn series(controls: &Controls, bench: &Bench, quantity: Quantity) -> Option<(String, Series)> {
    let (tracks, now) = (&*controls.time.tracks, bench.moment.now as f64);
    if matches!(quantity, Quantity::Energy | Quantity::Momentum) {
        return Some((tr!("plot-all-bodies"), Series::of_world(&tracks.totals, now)));
    }
    let candidates = bench.hitboxes.iter().filter(|(id, _)| {
        tracks.watched.map_or_else(|| tracks.live.contains_key(id), |watched| watched == **id)
    });
    let (id, hitbox) = candidates.min_by_key(|(id, _)| **id)?;
    let floor = hitbox.half_size().y - 0.5 * controls.world.settings.size.y;
    Some((
        tr!("inspector-body", id = id.0.to_string()),
        Series::of_body(&tracks.live.get(id)?.1, now, floor),
    ))
}

/// Each line's column, name and colour, and their unit.
fn lines(quantity: Quantity) -> (Vec<(usize, String, Rgba)>, String) {
    let (blue, orange) = (colors().velocity, colors().acceleration);
    match quantity {
        Quantity::Height => (vec![(0, tr!("plot-height"), blue)], tr!("unit-length")),
        Quantity::Speed => (vec![(1, tr!("plot-speed"), blue)], tr!("unit-speed")),
        Quantity::Velocity => {
            (vec![(2, "vx".to_owned(), blue), (3, "vy".to_owned(), orange)], tr!("unit-speed"))
        }
        Quantity::Spin => (vec![(6, tr!("plot-spin"), blue)], format!("°/{}", tr!("unit-time"))),
        Quantity::Energy => {
            let lines = vec![
                (0, tr!("energy-kinetic"), blue),
                (1, tr!("energy-potential"), orange),
                (2, tr!("energy-total"), colors().cone),
            ];
            (lines, tr!("unit-energy"))
        }
        Quantity::Momentum => (
            vec![(3, "px".to_owned(), blue), (4, "py".to_owned(), orange)],
            format!("{}·{}", tr!("unit-mass"), tr!("unit-speed")),
        ),
    }
}

/// Of a series that has rows.
fn nearest(series: &Series, time: f64) -> &Row {
    let after = series.rows.partition_point(|row| row.time < time).min(series.rows.len() - 1);
    let [earlier, later] = [after.saturating_sub(1), after].map(|index| &series.rows[index]);
    if time - earlier.time < later.time - time { earlier } else { later }
}

fn label_peaks(plot: &mut PlotUi, peaks: &[&Row], column: usize, unit: &str) {
    let mut last_x = f32::NEG_INFINITY;
    for peak in peaks {
        let point = PlotPoint::new(peak.time, peak.values[column]);
        if plot.screen_from_plot(point).x - last_x > LABEL_SPACING {
            last_x = plot.screen_from_plot(point).x;
            let text = RichText::new(format!("{} {unit}", fixed(point.y, 2)))
                .size(12.5)
                .color(ink(colors().warning));
            plot.points(
                Points::new("", [point.x, point.y])
                    .radius(2.5)
                    .color(ink(colors().warning))
                    .allow_hover(false),
            );
            plot.text(
                Text::new("", point, text.line_height(Some(20.0)))
                    .anchor(Align2::CENTER_BOTTOM)
                    .allow_hover(false),
            );
        }
    }
}

fn export(ui: &mut Ui, controls: &mut Controls, series: &Series) {
    let save = ui.button(format!("{} {}", icon::EXPORT, tr!("plot-export")));
    trace::layout(ui.ctx(), "plot-export", save.rect);
    if save.tip(phrase!("plot-export").tip()).clicked() {
        let export =
            Export { bytes: series.csv().into_bytes(), ..controls.library.document.export("csv") };
        controls.orders.files.request(FileRequest::ChooseAndExport(export));
    }
    if ui.button(format!("{} {}", icon::COPY, tr!("copy"))).tip(tr!("plot-copy")).clicked() {
        let (text, notice) = (series.for_pasting(), Some(tr!("notice-table-copied")));
        controls.orders.files.request(FileRequest::CopyText { text, notice });
    }
}
