//! Rectangles that count the bodies in them, and those that have come in, bin by bin.

use bevy::{math::DVec2, prelude::*};

use super::{Appearance, fixture_id::FixtureId};
use crate::physics::{
    Position, Rollback,
    geometry::Bounds,
    sensors::{Region, Sensors},
};

#[derive(Component, Clone, Debug, PartialEq)]
#[require(Rollback)]
pub(crate) struct Counter {
    pub region: Bounds,
    /// The number of bins, which lie side by side.
    pub bins: usize,
    /// If this is set, only bodies of this colour are counted.
    pub color: Option<[u8; 3]>,
    /// What its histogram shows.
    pub shows: Tally,
    /// How many times a body's centre has come into each bin. It is empty until one has.
    pub entered: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tally {
    #[default]
    Inside,
    Entered,
}

impl Tally {
    pub const WORDS: [(&str, Self); 2] = [("inside", Self::Inside), ("entered", Self::Entered)];
}

impl Default for Counter {
    fn default() -> Self {
        Self { region: Bounds::EMPTY, bins: 1, color: None, shows: default(), entered: Vec::new() }
    }
}

impl Counter {
    /// A copy over another region, with no entries yet.
    pub fn over(&self, region: Bounds) -> Self {
        Self { region, entered: Vec::new(), ..*self }
    }

    pub fn sensor(&self) -> Region {
        Region { region: self.region, bins: Some(self.bins) }
    }

    pub fn bin_at(&self, place: DVec2) -> Option<usize> {
        self.region.bin_at(self.bins, place)
    }

    pub fn counts(&self, body: Option<&Appearance>) -> bool {
        self.color.is_none() || self.color == body.and_then(|body| body.color)
    }

    /// The x of the left edge of this bin, which is the right edge of the one before.
    pub fn edge(&self, bin: usize) -> f64 {
        let (Bounds { min, max }, bins) = (self.region, self.bins);
        if bin == bins { max.x } else { min.x + (max.x - min.x) * bin as f64 / bins as f64 }
    }
}

/// A counter at one moment.
pub(crate) struct Count<'a> {
    pub counter: &'a Counter,
    pub inside: Vec<u64>,
}

/// What a query must fetch for a body to be counted.
pub(crate) type CountedParts<'a> = (&'a Position, Option<&'a Appearance>);

impl<'a> Count<'a> {
    /// Counts for each of `counters`, in the order in which they were added.
    pub fn take<'b>(
        counters: impl IntoIterator<Item = (&'a FixtureId, &'a Counter)>,
        bodies: impl IntoIterator<Item = CountedParts<'b>>,
    ) -> Vec<Self> {
        let mut counters: Vec<_> = counters.into_iter().collect();
        counters.sort_unstable_by_key(|(id, _)| **id);
        let mut sensors = Sensors::default();
        sensors.set_regions(counters.iter().map(|(_, it)| it.sensor()).collect());
        let empty =
            |(_, counter): (_, &'a Counter)| Self { counter, inside: vec![0; counter.bins] };
        let mut counts: Vec<Self> = counters.into_iter().map(empty).collect();
        for (&Position(place), look) in
            bodies.into_iter().take_while(|_| !sensors.regions().is_empty())
        {
            sensors.near(Bounds::between(place, place), |index| {
                let Self { counter, inside } = &mut counts[index];
                if let Some(bin) = counter.bin_at(place).filter(|_| counter.counts(look)) {
                    inside[bin] += 1;
                }
            });
        }
        counts
    }

    /// Counts for every counter in a scene's `world`.
    pub fn take_in(world: &'a World) -> Vec<Self> {
        let queries =
            (world.try_query::<(&FixtureId, &Counter)>(), world.try_query::<CountedParts>());
        let (Some(mut counters), Some(mut bodies)) = queries else { return Vec::new() };
        Self::take(counters.iter(world), bodies.iter(world))
    }

    pub fn get(&self, tally: Tally, bin: usize) -> u64 {
        let all = if tally == Tally::Inside { &self.inside } else { &self.counter.entered };
        all.get(bin).copied().unwrap_or(0)
    }

    /// Each bin's count, from left to right.
    pub fn all(&self, tally: Tally) -> impl Iterator<Item = u64> {
        (0..self.counter.bins).map(move |bin| self.get(tally, bin))
    }
}
