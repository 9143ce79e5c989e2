//! The numbers behind a plot, and the same as a table.

use bevy::math::DVec2;

use super::table::Table;
use crate::app::history::tracks::{BodySample, Sample, Track, WorldSample};
use crate::physics::Totals;
use crate::scene::lesson::Quantity;

/// A body that has lain still for longer than this, in seconds, adds no more to its plot.
const STILL_SECONDS: f64 = 0.5;
const PEAK: &str = "peak";
const PORTAL: &str = "portal";
const GAS_ROWS_PER_SECOND: f64 = 10.0;

/// One unbroken stretch of the timeline.
pub(crate) struct Series {
    /// The names of the columns that follow `t` in an exported file.
    pub columns: &'static [&'static str],
    pub rows: Vec<Row>,
}

pub(crate) struct Row {
    pub moment: f64,
    pub time: f64,
    /// Values past the series' last column are zero.
    pub values: [f64; 7],
    /// The CSV's last column is `bounce`, [`PORTAL`], [`PEAK`] or empty.
    event: &'static str,
}

impl Row {
    fn new<T>(sample: &Sample<T>, columns: &[f64], event: &'static str) -> Self {
        let values = std::array::from_fn(|column| columns.get(column).copied().unwrap_or(0.0));
        Self { moment: sample.moment, time: sample.time, values, event }
    }

    /// The time, and the value in `column`.
    pub fn point(&self, column: usize) -> DVec2 {
        DVec2::new(self.time, self.values[column])
    }
}

impl Series {
    /// `floor` is the y of the body's centre when it lies on the arena's floor.
    pub fn of_body(track: &Track<BodySample>, moment: f64, floor: f64) -> Self {
        let row = |sample: &Sample<BodySample>, event| {
            let BodySample { position: p, velocity: v, spin } = sample.value;
            Row::new(sample, &[p.y - floor, v.length(), v.x, v.y, p.x, p.y, spin], event)
        };
        let mut samples: Vec<&Sample<BodySample>> = track.run_at(moment).collect();
        let moves = |body: BodySample| body.velocity != DVec2::ZERO || body.spin != 0.0;
        let last_move = samples.iter().rfind(|it| moves(it.value)).map(|it| it.time);
        samples.retain(|sample| last_move.is_none_or(|time| sample.time <= time + STILL_SECONDS));
        let mut rows = Vec::from_iter(samples.first().map(|first| row(first, "")));
        for &[from, to] in samples.array_windows() {
            let is_bounce = from.time == to.time && from.value.velocity != to.value.velocity;
            rows.extend(apex(from, to).map(|apex| row(&apex, PEAK)));
            let event = if is_bounce { "bounce" } else { "" };
            rows.push(row(to, if to.is_exit { PORTAL } else { event }));
        }
        let columns = &["height", "speed", "vx", "vy", "x", "y", "spin"];
        let spins = rows.iter().any(|row| row.values[6] != 0.0);
        Self { columns: &columns[..6 + usize::from(spins)], rows }
    }

    pub fn of_world(track: &Track<WorldSample>, moment: f64) -> Self {
        let row = |sample: &Sample<WorldSample>| {
            let Totals { kinetic, potential, momentum, .. } = sample.value.totals;
            Row::new(sample, &[kinetic, potential, kinetic + potential, momentum.x, momentum.y], "")
        };
        let rows = track.run_at(moment).map(row).collect();
        Self { columns: &["kinetic", "potential", "total", "px", "py"], rows }
    }

    /// The pressure and the area are means over the second before.
    pub fn of_gas(track: &Track<WorldSample>, moment: f64) -> Self {
        let row = |sample: &Sample<WorldSample>| {
            let [pressure, area] = track.pressure_and_area(sample.moment)?;
            Some(Row::new(sample, &[sample.value.temperature, pressure, area], ""))
        };
        let mut samples: Vec<_> = track.run_at(moment).collect();
        samples.dedup_by_key(|sample| (sample.time * GAS_ROWS_PER_SECOND + 1e-9) as u64);
        let rows = samples.into_iter().filter_map(row).collect();
        Self { columns: &["temperature", "pressure", "area"], rows }
    }

    /// The indices of the rows at which the body has come out of a portal.
    pub fn exits(&self) -> Vec<usize> {
        (0..self.rows.len()).filter(|&index| self.rows[index].event == PORTAL).collect()
    }

    /// The rows at which the height or the speed peaks. Other quantities have no marked peaks.
    pub fn peaks(&self, quantity: Quantity) -> Vec<&Row> {
        let is_top = |rows: &&[Row]| {
            rows[1].values[1] > rows[0].values[1] + 1e-9
                && rows[1].values[1] > rows[2].values[1] - 1e-9
        };
        match quantity {
            Quantity::Height => self.rows.iter().filter(|row| row.event == PEAK).collect(),
            Quantity::Speed => self.rows.windows(3).filter(is_top).map(|rows| &rows[1]).collect(),
            _ => Vec::new(),
        }
    }

    pub fn table(&self) -> Table {
        let columns = [&["t"], self.columns, &["event"]].concat().into_iter().map(str::to_owned);
        let row = |row: &Row| {
            let numbers = [row.time].into_iter().chain(row.values).take(1 + self.columns.len());
            (numbers.collect(), Some(row.event))
        };
        Table { columns: columns.collect(), rows: self.rows.iter().map(row).collect() }
    }
}

/// The top of the parabola between two samples, if it lies there.
fn apex(from: &Sample<BodySample>, to: &Sample<BodySample>) -> Option<Sample<BodySample>> {
    let (rising, falling) = (from.value.velocity, to.value.velocity);
    (from.time < to.time && rising.y > 1e-9 && falling.y <= 1e-9).then(|| {
        let share = (rising.y / (rising.y - falling.y)).min(1.0);
        let (seconds, velocity) =
            ((to.time - from.time) * share, rising.lerp(falling, share).with_y(0.0));
        let value = BodySample {
            spin: from.value.spin + (to.value.spin - from.value.spin) * share,
            position: from.value.position + rising.midpoint(velocity) * seconds,
            velocity,
        };
        let moment = from.moment + (to.moment - from.moment) * share;
        Sample { moment, time: from.time + seconds, value, ..*to }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::history::{tests::open, tracks::Tracks};
    use crate::physics::BodyId;

    #[test]
    fn a_drop_from_2_m_at_k_of_08_peaks_at_128_and_082_at_any_tick_rate() {
        for rate in [10, 60, 1000] {
            let settings = format!("gravity = [0, -9.81], restitution = 0.8, tick_rate = {rate}");
            let text = format!("world = {{ {settings} }}\nball = [{{ position = [0, 0.2] }}]");
            let (mut world, mut history) = open(&text);
            (0..8 * rate).for_each(|_| history.advance(&mut world));
            let series = Series::of_body(&world.resource::<Tracks>().live[&BodyId(0)].1, 5.0, -1.8);
            let peaks = series.peaks(Quantity::Height);
            for (peak, height) in peaks[..3].iter().zip([1.28, 0.8192, 0.524288]) {
                assert!((peak.values[0] - height).abs() < 1e-9, "{} at {rate} Hz", peak.values[0]);
            }
            assert!((series.peaks(Quantity::Speed)[0].values[1] - 39.24f64.sqrt()).abs() < 1e-9);
            assert!(series.rows.last().unwrap().time < 6.5);
            let csv = series.table().csv(crate::app::language::Language::En);
            let start = "t,height,speed,vx,vy,x,y,event\n0,2,0,0,0,0,0.2,\n";
            assert_eq!(&csv[..start.len()], start);
            assert!(csv.lines().filter(|line| line.ends_with(",peak")).count() > 5);
        }
    }
}
