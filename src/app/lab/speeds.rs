//! How many bodies of each kind have each speed, and how many should.

use bevy::prelude::*;

use super::{chart::round_step, table::Table};
use crate::app::view::palette::{self, Rgba, colors};
use crate::physics::{Hitbox, Mass, Velocity, diagnostics::ledger::kinetic};
use crate::scene::Appearance;

const BINS: usize = 40;
/// So many kinds are told apart, and the commonest few of them are shown.
const KNOWN_KINDS: usize = 32;
const SHOWN_KINDS: usize = 4;
/// All but two in a thousand are slower than this many times the commonest speed.
const TAIL: f64 = 3.5;

pub(crate) type SpeedParts<'a> = (&'a Velocity, &'a Mass, &'a Hitbox, Option<&'a Appearance>);

/// Bodies of one mass, hitbox and colour.
pub(crate) struct Kind {
    pub mass: f64,
    hitbox: Hitbox,
    own_color: Option<[u8; 3]>,
    pub color: Rgba,
    speeds: Vec<f64>,
    energy: f64,
    pub bins: [u32; BINS],
}

impl Kind {
    pub fn temperature(&self) -> f64 {
        self.energy / self.speeds.len() as f64
    }

    fn has(&self, (_, mass, hitbox, look): SpeedParts) -> bool {
        (self.mass, self.hitbox, self.own_color) == (mass.0, *hitbox, look.and_then(|it| it.color))
    }
}

pub(crate) struct Speeds {
    /// The lightest first.
    pub kinds: Vec<Kind>,
    /// Of a bin, in metres per second.
    pub width: f64,
    /// kT of them all, which each kind tends to.
    temperature: f64,
}

impl Speeds {
    /// It keeps the last `width` while that will do, so that a heated gas is seen to spread.
    pub fn of<'a>(bodies: impl Iterator<Item = SpeedParts<'a>>, width: f64) -> Self {
        let (mut kinds, mut energy, mut count) = (Vec::<Kind>::new(), 0.0, 0.0f64);
        for body @ (velocity, &Mass(mass), &hitbox, look) in bodies {
            let own = mass * kinetic(velocity.0);
            (energy, count) = (energy + own, count + 1.0);
            if let Some(kind) = kinds.iter_mut().find(|kind| kind.has(body)) {
                kind.speeds.push(velocity.length());
                kind.energy += own;
            } else if kinds.len() < KNOWN_KINDS {
                let (own_color, color, bins) = (look.and_then(|it| it.color), default(), [0; BINS]);
                let speeds = vec![velocity.length()];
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
        let width = if (0.9 * wanted..3.5 * wanted).contains(&width) {
            width
        } else {
            round_step(1.2 * wanted)
        };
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

    pub fn top(&self) -> f64 {
        self.width * BINS as f64
    }

    pub fn middle(&self, bin: u32) -> f64 {
        (f64::from(bin) + 0.5) * self.width
    }

    /// The count of a bin at this `speed`, by Maxwell and Boltzmann's law for two dimensions.
    pub fn expected(&self, kind: &Kind, speed: f64) -> f64 {
        let steepness = kind.mass / self.temperature;
        let density = steepness * speed * (-0.5 * steepness * speed * speed).exp();
        if density.is_finite() { kind.speeds.len() as f64 * self.width * density } else { 0.0 }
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
        // The largest gap between the shares that are slower than some speed, and each temperature.
        let measure = |simulation: &Simulation| {
            let world = simulation.world();
            let mut query = world.try_query::<SpeedParts>().unwrap();
            let speeds = Speeds::of(query.iter(world), 0.0);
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
