//! The contents of a plot, which the panel and the picture export both draw.

use bevy::{math::DVec2, prelude::*};

use super::{series::Series, table::Table};
use crate::app::{
    language::tr,
    view::{
        counters,
        palette::{Rgba, colors},
    },
};
use crate::scene::{
    counter::{Count, Tally},
    lesson::{GasPlot, Quantity},
};

const CURVE_SEGMENTS: u8 = 120;

/// Sending a chart as a message saves a picture of it.
#[derive(Message, Clone)]
pub(crate) struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub curves: Vec<Curve>,
    pub peaks: Vec<DVec2>,
}

#[derive(Clone)]
pub(crate) struct Axis {
    pub name: String,
    pub unit: String,
    /// The axis covers at least this range.
    pub least: [f64; 2],
}

#[derive(Clone)]
pub(crate) struct Curve {
    /// A curve with an empty name is left out of the legend.
    pub name: String,
    pub color: Rgba,
    pub points: Vec<DVec2>,
    pub stroke: Stroke,
    /// The indices of the points that no line leads to, in rising order.
    gaps: Vec<usize>,
}

impl Curve {
    pub fn new(name: String, color: Rgba, points: Vec<DVec2>, stroke: Stroke) -> Self {
        Self { name, color, points, stroke, gaps: Vec::new() }
    }

    /// The runs of points that a line joins.
    pub fn stretches(&self) -> impl Iterator<Item = &[DVec2]> {
        let ends = self.gaps.iter().copied().chain([self.points.len()]);
        [0].into_iter().chain(ends.clone()).zip(ends).map(|(start, end)| &self.points[start..end])
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stroke {
    Line,
    /// Theory's curves are dashed.
    Dashes,
    /// The number is the width of a bar.
    Bars(f64),
}

impl Axis {
    pub fn new(name: String, unit: String) -> Self {
        Self { name, unit, least: [0.0; 2] }
    }

    /// An axis that counts bodies, and reaches at least `top`.
    pub fn of_bodies(top: f64) -> Self {
        Self { name: tr!("plot-bodies"), unit: String::new(), least: [0.0, top] }
    }

    pub fn title(&self) -> String {
        let Self { name, unit, .. } = self;
        if unit.is_empty() { name.clone() } else { format!("{name}, {unit}") }
    }
}

/// Rounds `least` up to one, two or five times a power of ten.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.max(1e-40).log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= least).unwrap_or(10.0)
}

pub(crate) fn momentum_unit() -> String {
    format!("{}·{}", tr!("unit-mass"), tr!("unit-speed"))
}

pub(crate) fn area_unit() -> String {
    format!("{}²", tr!("unit-length"))
}

impl Chart {
    /// Plots one column of `series` for each of `names`, starting at column `first`.
    fn over_time(title: String, series: &Series, y: Axis, first: usize, names: &[String]) -> Self {
        let colors = [colors().velocity, colors().acceleration, colors().cone];
        let curves = (first..).zip(names).zip(colors).map(|((column, name), color)| {
            let points = series.rows.iter().map(|row| row.point(column)).collect();
            Curve { name: name.clone(), color, points, stroke: Stroke::Line, gaps: series.exits() }
        });
        let start = series.rows.first().map_or(0.0, |row| row.time);
        let x =
            Axis { name: tr!("plot-time"), unit: tr!("unit-time"), least: [start, start + 3.0] };
        Self { title, x, y, curves: curves.collect(), peaks: Vec::new() }
    }

    pub fn of_motion(title: String, series: &Series, quantity: Quantity) -> Self {
        let (column, name, unit) = match quantity {
            Quantity::Height | Quantity::Counts => (0, tr!("plot-height"), tr!("unit-length")),
            Quantity::Speed => (1, tr!("plot-speed"), tr!("unit-speed")),
            Quantity::Velocity => (2, tr!("plot-velocity"), tr!("unit-speed")),
            Quantity::Spin => (6, tr!("plot-spin"), format!("°/{}", tr!("unit-time"))),
            Quantity::Energy => (0, tr!("plot-energy"), tr!("unit-energy")),
            Quantity::Momentum => (3, tr!("plot-momentum"), momentum_unit()),
        };
        let names: &[String] = match quantity {
            Quantity::Velocity => &["vx".into(), "vy".into()],
            Quantity::Momentum => &["px".into(), "py".into()],
            Quantity::Energy => {
                &[tr!("energy-kinetic"), tr!("energy-potential"), tr!("energy-total")]
            }
            _ => std::slice::from_ref(&name),
        };
        let peaks = series.peaks(quantity).iter().map(|row| row.point(column)).collect();
        let y = Axis::new(name.clone(), unit);
        Self { peaks, ..Self::over_time(title, series, y, column, names) }
    }

    /// `ideal` is N kT, for Boyle's curve.
    pub fn of_gas(series: &Series, plot: GasPlot, ideal: Option<f64>) -> Self {
        let (column, name, unit) = match plot {
            GasPlot::Temperature => (0, tr!("gas-temperature"), tr!("unit-energy")),
            _ => (1, tr!("gas-pressure"), tr!("unit-pressure")),
        };
        let y = Axis::new(name.clone(), unit);
        let mut chart = Self::over_time(tr!("plot-all-bodies"), series, y, column, &[name]);
        if plot == GasPlot::Boyle {
            let areas = || series.rows.iter().map(|row| row.values[2]);
            chart.curves[0].points.iter_mut().zip(areas()).for_each(|(point, area)| point.x = area);
            let most = areas().fold(1e-9, f64::max) * 1.1;
            let least = (0.9 * areas().fold(most, f64::min)).clamp(0.01 * most, 0.4 * most);
            if let Some(ideal) = ideal {
                let (name, color) = (tr!("gas-ideal"), colors().acceleration);
                let points = smooth([least, most], |area| ideal / area);
                chart.curves.push(Curve::new(name, color, points, Stroke::Dashes));
            }
            chart.x = Axis::new(tr!("gas-area"), area_unit());
        }
        chart
    }

    pub fn of_counts(count: &Count) -> Self {
        let counter = count.counter;
        let name = counters::caption(counter);
        let bar = |(bin, number): (usize, u64)| {
            DVec2::new(counter.edge(bin).midpoint(counter.edge(bin + 1)), number as f64)
        };
        let points = count.all(counter.shows).enumerate().map(bar).collect();
        let stroke = Stroke::Bars(counter.edge(1) - counter.edge(0));
        let curves = vec![Curve::new(name, counters::color(counter), points, stroke)];
        let least = [counter.region.min.x, counter.region.max.x];
        let x = Axis { name: "x".to_owned(), unit: tr!("unit-length"), least };
        Self { title: tr!("tool-counter"), x, y: Axis::of_bodies(5.0), curves, peaks: Vec::new() }
    }
}

/// Samples `function` evenly from one x to another.
pub(super) fn smooth([from, to]: [f64; 2], function: impl Fn(f64) -> f64) -> Vec<DVec2> {
    let places =
        (0..=CURVE_SEGMENTS).map(|step| from.lerp(to, f64::from(step) / f64::from(CURVE_SEGMENTS)));
    places.map(|x| DVec2::new(x, function(x))).collect()
}

/// The columns are those of `rebond run --counts`.
pub(crate) fn table_of_counts(count: &Count) -> Table {
    let row = |bin: usize| {
        let [inside, entered] = [Tally::Inside, Tally::Entered].map(|it| count.get(it, bin) as f64);
        let [left, right] = [bin, bin + 1].map(|edge| count.counter.edge(edge));
        (vec![bin as f64, left, right, inside, entered], None)
    };
    let columns = ["bin", "left", "right", "inside", "entered"].map(str::to_owned).into();
    Table { columns, rows: (0..count.counter.bins).map(row).collect() }
}
