//! What a plot shows, apart from where it is drawn: in the panel, or as a picture.

use bevy::{math::DVec2, prelude::*};

use super::{series::Series, speeds::Speeds, table::Table};
use crate::app::{
    language::{significant, tr},
    view::{
        counters,
        palette::{Rgba, colors},
    },
};
use crate::scene::{
    counter::{Count, Tally},
    lesson::{GasPlot, Quantity},
};

/// How many points a smooth curve has.
const SMOOTH: u8 = 120;

/// As a message, it asks for its picture.
#[derive(Message, Clone)]
pub(crate) struct Chart {
    /// What it is about.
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
    /// It reaches these values, whatever the curves do.
    pub least: [f64; 2],
}

#[derive(Clone)]
pub(crate) struct Curve {
    /// One with none is left out of the key.
    pub name: String,
    pub color: Rgba,
    pub points: Vec<DVec2>,
    pub stroke: Stroke,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stroke {
    Line,
    /// What theory expects.
    Dashes,
    /// Of this width.
    Bars(f64),
}

impl Axis {
    fn new(name: String, unit: String) -> Self {
        Self { name, unit, least: [0.0; 2] }
    }

    pub fn title(&self) -> String {
        if self.unit.is_empty() {
            self.name.clone()
        } else {
            format!("{}, {}", self.name, self.unit)
        }
    }
}

/// One, two or five times a power of ten: the first that is no less than `least`.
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
    /// Each line is a column of `series`, with its name and its colour.
    fn over_time(
        title: String,
        series: &Series,
        y: Axis,
        lines: Vec<(usize, String, Rgba)>,
    ) -> Self {
        let start = series.rows.first().map_or(0.0, |row| row.time);
        let curve = |(column, name, color): (usize, _, _)| {
            let points = series.rows.iter().map(|row| DVec2::new(row.time, row.values[column]));
            Curve { name, color, points: points.collect(), stroke: Stroke::Line }
        };
        let x =
            Axis { least: [start, start + 3.0], ..Axis::new(tr!("plot-time"), tr!("unit-time")) };
        Self { title, x, y, curves: lines.into_iter().map(curve).collect(), peaks: Vec::new() }
    }

    pub fn of_motion(title: String, series: &Series, quantity: Quantity) -> Self {
        let (blue, orange) = (colors().velocity, colors().acceleration);
        let one = |column, name: String, unit| {
            (Axis::new(name.clone(), unit), vec![(column, name, blue)])
        };
        let two = |column, names: [&str; 2]| {
            vec![(column, names[0].to_owned(), blue), (column + 1, names[1].to_owned(), orange)]
        };
        let (y, lines) = match quantity {
            Quantity::Height | Quantity::Counts => one(0, tr!("plot-height"), tr!("unit-length")),
            Quantity::Speed => one(1, tr!("plot-speed"), tr!("unit-speed")),
            Quantity::Velocity => {
                (Axis::new(tr!("plot-velocity"), tr!("unit-speed")), two(2, ["vx", "vy"]))
            }
            Quantity::Spin => one(6, tr!("plot-spin"), format!("°/{}", tr!("unit-time"))),
            Quantity::Energy => {
                let lines = vec![
                    (0, tr!("energy-kinetic"), blue),
                    (1, tr!("energy-potential"), orange),
                    (2, tr!("energy-total"), colors().cone),
                ];
                (Axis::new(tr!("plot-energy"), tr!("unit-energy")), lines)
            }
            Quantity::Momentum => {
                (Axis::new(tr!("plot-momentum"), momentum_unit()), two(3, ["px", "py"]))
            }
        };
        let peaks = series.peaks(quantity).into_iter();
        let peaks = peaks.map(|row| DVec2::new(row.time, row.values[lines[0].0])).collect();
        Self { peaks, ..Self::over_time(title, series, y, lines) }
    }

    /// `ideal` is N kT, for Boyle's curve.
    pub fn of_gas(series: &Series, plot: GasPlot, ideal: Option<f64>) -> Self {
        let (column, y) = match plot {
            GasPlot::Temperature => (0, Axis::new(tr!("gas-temperature"), tr!("unit-energy"))),
            _ => (1, Axis::new(tr!("gas-pressure"), tr!("unit-pressure"))),
        };
        let lines = vec![(column, y.name.clone(), colors().velocity)];
        let mut chart = Self::over_time(tr!("plot-all-bodies"), series, y, lines);
        if plot == GasPlot::Boyle {
            let areas = || series.rows.iter().map(|row| row.values[2]);
            chart.curves[0].points.iter_mut().zip(areas()).for_each(|(point, area)| point.x = area);
            let most = areas().fold(1e-9, f64::max) * 1.1;
            let least = (0.9 * areas().fold(most, f64::min)).clamp(0.01 * most, 0.4 * most);
            let curve = |ideal: f64| Curve {
                name: tr!("gas-ideal"),
                color: colors().acceleration,
                points: smooth([least, most], |area| ideal / area),
                stroke: Stroke::Dashes,
            };
            chart.curves.extend(ideal.map(curve));
            chart.x = Axis::new(tr!("gas-area"), area_unit());
        }
        chart
    }

    pub fn of_speeds(speeds: &Speeds) -> Self {
        let (mut curves, mut highest) = (Vec::new(), 0.0f64);
        for kind in &speeds.kinds {
            let [mass, temperature] = [kind.mass, kind.temperature()].map(|it| significant(it, 3));
            let name = tr!("gas-kind", mass = mass, temperature = temperature);
            let bars = (0..)
                .zip(kind.bins)
                .map(|(bin, count)| DVec2::new(speeds.middle(bin), count.into()));
            curves.push(Curve {
                name,
                color: kind.color,
                points: bars.collect(),
                stroke: Stroke::Bars(speeds.width),
            });
            let points = smooth([0.0, speeds.top()], |speed| speeds.expected(kind, speed));
            highest = points.iter().fold(highest, |highest, point| highest.max(point.y));
            curves.push(Curve {
                name: String::new(),
                color: kind.color,
                points,
                stroke: Stroke::Dashes,
            });
        }
        let (name, color) = (tr!("gas-maxwell"), colors().text);
        curves.push(Curve { name, color, points: Vec::new(), stroke: Stroke::Dashes });
        // With room above the curve, the axis does not follow each bar's ups and downs.
        let y =
            Axis { least: [0.0, 1.25 * highest], ..Axis::new(tr!("plot-bodies"), String::new()) };
        let x = Axis::new(tr!("plot-speed"), tr!("unit-speed"));
        Self { title: tr!("gas-speeds"), x, y, curves, peaks: Vec::new() }
    }

    pub fn of_counts(count: &Count) -> Self {
        let counter = count.counter;
        let name = counters::caption(counter);
        let bar = |(bin, number): (usize, u64)| {
            DVec2::new(counter.edge(bin).midpoint(counter.edge(bin + 1)), number as f64)
        };
        let points = count.all(counter.shows).enumerate().map(bar).collect();
        let stroke = Stroke::Bars(counter.edge(1) - counter.edge(0));
        Self {
            title: tr!("tool-counter"),
            x: Axis {
                least: [counter.region.min.x, counter.region.max.x],
                ..Axis::new("x".to_owned(), tr!("unit-length"))
            },
            y: Axis { least: [0.0, 5.0], ..Axis::new(tr!("plot-bodies"), String::new()) },
            curves: vec![Curve { name, color: counters::color(counter), points, stroke }],
            peaks: Vec::new(),
        }
    }
}

fn smooth([from, to]: [f64; 2], function: impl Fn(f64) -> f64) -> Vec<DVec2> {
    let places = (0..=SMOOTH).map(|step| from.lerp(to, f64::from(step) / f64::from(SMOOTH)));
    places.map(|x| DVec2::new(x, function(x))).collect()
}

/// With the columns that `rebond run --counts` has for a bin.
pub(crate) fn table_of_counts(count: &Count) -> Table {
    let row = |bin: usize| {
        let [inside, entered] = [Tally::Inside, Tally::Entered].map(|it| count.get(it, bin) as f64);
        (
            vec![bin as f64, count.counter.edge(bin), count.counter.edge(bin + 1), inside, entered],
            None,
        )
    };
    let columns = ["bin", "left", "right", "inside", "entered"].map(str::to_owned).into();
    Table { columns, rows: (0..count.counter.bins).map(row).collect() }
}
