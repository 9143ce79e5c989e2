//! The histogram of speeds for each kind of body, with the Maxwell–Boltzmann distribution.

use bevy::{math::DVec2, prelude::*};

use super::{
    chart::{Axis, Chart, Curve, Stroke, round_step, smooth},
    table::Table,
};
use crate::app::{
    language::{significant, tr},
    view::palette::{self, Rgba, colors},
};
use crate::physics::{Hitbox, Mass, Velocity, diagnostics::ledger::kinetic};
use crate::scene::Appearance;

const BINS: usize = 40;
/// The most kinds that are counted, and how many of the commonest are shown.
const KNOWN_KINDS: usize = 32;
const SHOWN_KINDS: usize = 4;
/// All but two in a thousand are slower than this many times the commonest speed.
const TAIL: f64 = 3.5;

pub(crate) type SpeedParts<'a> = (&'a Velocity, &'a Mass, &'a Hitbox, Option<&'a Appearance>);

/// Bodies of one mass, hitbox and colour.
struct Kind {
    mass: f64,
    hitbox: Hitbox,
    own_color: Option<[u8; 3]>,
    color: Rgba,
    speeds: Vec<f64>,
    energy: f64,
    bins: [u32; BINS],
}

impl Kind {
    fn temperature(&self) -> f64 {
        self.energy / self.speeds.len() as f64
    }
}

pub(crate) struct SpeedHistogram {
    /// The lightest kind comes first.
    kinds: Vec<Kind>,
    /// The width of a bin, in metres per second.
    pub width: f64,
    /// The kT of all bodies, which each kind tends to.
    temperature: f64,
}

impl SpeedHistogram {
    /// Keeps the previous bin `width` while it fits, so that a heated gas visibly spreads.
    pub fn of<'a>(bodies: impl Iterator<Item = SpeedParts<'a>>, width: f64) -> Self {
        let (mut kinds, mut energy, mut count) = (Vec::<Kind>::new(), 0.0, 0.0f64);
        for (velocity, &Mass(mass), &hitbox, look) in bodies {
            let own = mass * kinetic(velocity.0);
            (energy, count) = (energy + own, count + 1.0);
            let own_color = look.and_then(|it| it.color);
            let is_alike =
                |it: &Kind| (it.mass, it.hitbox, it.own_color) == (mass, hitbox, own_color);
            if let Some(kind) = kinds.iter_mut().find(|kind| is_alike(kind)) {
                kind.speeds.push(velocity.length());
                kind.energy += own;
            } else if kinds.len() < KNOWN_KINDS {
                let (color, speeds, bins) = (default(), vec![velocity.length()], [0; BINS]);
                kinds.push(Kind { mass, hitbox, own_color, color, speeds, energy: own, bins });
            }
        }
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.speeds.len()));
        kinds.truncate(SHOWN_KINDS);
        kinds.sort_by(|a, b| a.mass.total_cmp(&b.mass).then(a.own_color.cmp(&b.own_color)));
        for (kind, usual) in kinds.iter_mut().zip([1, 0, 2, 3].map(|it| colors().bodies[it])) {
            kind.color = kind.own_color.map_or(usual, palette::own);
        }
        let temperature = energy / count.max(1.0);
        let commonest = |kind: &Kind| (kind.temperature().max(temperature) / kind.mass).sqrt();
        let wanted =
            (TAIL * kinds.iter().map(commonest).fold(0.0, f64::max) / BINS as f64).max(1e-6);
        let still_fits = (0.9 * wanted..3.5 * wanted).contains(&width);
        let width = if still_fits { width } else { round_step(1.2 * wanted) };
        for Kind { speeds, bins, .. } in &mut kinds {
            for speed in &*speeds {
                // Equal speeds that lie on an edge are not parted by rounding.
                if let Some(count) = bins.get_mut((speed / width + 1e-9) as usize) {
                    *count += 1;
                }
            }
        }
        Self { kinds, width, temperature }
    }

    fn middle(&self, bin: u32) -> f64 {
        (f64::from(bin) + 0.5) * self.width
    }

    /// The expected count of a bin at `speed`, by the Maxwell–Boltzmann law in two dimensions.
    fn expected(&self, kind: &Kind, speed: f64) -> f64 {
        let steepness = kind.mass / self.temperature;
        let density = steepness * speed * (-0.5 * steepness * speed * speed).exp();
        if density.is_finite() { kind.speeds.len() as f64 * self.width * density } else { 0.0 }
    }

    pub fn chart(&self) -> Chart {
        let (mut curves, mut highest) = (Vec::new(), 0.0f64);
        for kind @ &Kind { mass, color, bins, .. } in &self.kinds {
            let [mass, temperature] = [mass, kind.temperature()].map(|it| significant(it, 3));
            let name = tr!("gas-kind", mass = mass, temperature = temperature);
            let bars =
                (0..).zip(bins).map(|(bin, count)| DVec2::new(self.middle(bin), count.into()));
            let stroke = Stroke::Bars(self.width);
            curves.push(Curve::new(name, color, bars.collect(), stroke));
            let points = smooth([0.0, self.width * BINS as f64], |it| self.expected(kind, it));
            highest = points.iter().fold(highest, |highest, point| highest.max(point.y));
            curves.push(Curve::new(String::new(), color, points, Stroke::Dashes));
        }
        let (name, color) = (tr!("gas-maxwell"), colors().text);
        curves.push(Curve::new(name, color, Vec::new(), Stroke::Dashes));
        // The room above the curve keeps the axis still while the bars fluctuate.
        let y = Axis::of_bodies(1.25 * highest);
        let x = Axis::new(tr!("plot-speed"), tr!("unit-speed"));
        Chart { title: tr!("gas-speeds"), x, y, curves, peaks: Vec::new() }
    }

    pub fn table(&self) -> Table {
        let of_kind = |number| ["mass", "count", "expected"].map(|name| format!("{name}_{number}"));
        let columns =
            ["speed".to_owned()].into_iter().chain((1..=self.kinds.len()).flat_map(of_kind));
        let row = |bin: u32| {
            let speed = self.middle(bin);
            let of_kind = |kind: &Kind| {
                [kind.mass, kind.bins[bin as usize].into(), self.expected(kind, speed)]
            };
            ([speed].into_iter().chain(self.kinds.iter().flat_map(of_kind)).collect(), None)
        };
        Table { columns: columns.collect(), rows: (0..BINS as u32).map(row).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Scene, Simulation};

    #[test]
    fn equal_speeds_settle_to_maxwell_and_boltzmann_and_two_masses_to_one_temperature() {
        let text = "world = { size = [20, 20], ball_collisions = true }
            swarm = [{ count = 4000, radius = 0.04, speed = 3 }, { count = 4000, radius = 0.04, speed = 3, mass = 4 }]";
        let mut simulation = Simulation::new(&Scene::parse(text, "test").unwrap()).unwrap();
        // Gives each kind's Kolmogorov–Smirnov distance from theory, and its temperature.
        let measure = |simulation: &Simulation| {
            let world = simulation.world();
            let mut query = world.try_query::<SpeedParts>().unwrap();
            let speeds = SpeedHistogram::of(query.iter(world), 0.0);
            let gap = |kind: &Kind| {
                let gaps = (0..).zip(kind.bins).scan(0.0, |sum, (bin, count)| {
                    *sum += f64::from(count) - speeds.expected(kind, speeds.middle(bin));
                    Some(sum.abs() / 4000.0)
                });
                gaps.fold(0.0, f64::max)
            };
            [0, 1].map(|kind| (gap(&speeds.kinds[kind]), speeds.kinds[kind].temperature()))
        };
        let [light, heavy] = measure(&simulation);
        assert!(light.0 > 0.3 && heavy.0 > 0.3 && (heavy.1 / light.1 - 4.0).abs() < 1e-9);
        simulation.run(180);
        for (gap, temperature) in measure(&simulation) {
            // Kolmogorov's bound at 1% is 1.63 / √4000, and the mean of 4,000 energies varies by 1.1%.
            assert!(gap < 0.026 && (temperature / 11.25 - 1.0).abs() < 0.04, "{gap} {temperature}");
        }
    }
}
