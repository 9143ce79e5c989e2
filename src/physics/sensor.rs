//! Rectangles that note when a body's centre enters them, along the path that it really takes.

use bevy::{math::DVec2, prelude::*};

use super::geometry::{Bounds, Path, Tree};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sensor {
    pub region: Bounds,
    /// With none, it notes each body that is in it. With some, it notes the places by which a body
    /// goes in, out, or from bin to bin, and nothing of one that stays.
    pub bins: Option<usize>,
}

#[derive(Resource, Default)]
pub(crate) struct Sensors {
    all: Vec<Sensor>,
    tree: Tree,
}

/// Those of the tick. A body may have several for one sensor, and they are in time order.
#[derive(Resource, Default)]
pub(crate) struct Entries(pub Vec<Entry>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub body: Entity,
    /// Its index among the [`Sensors`].
    pub sensor: usize,
    /// In seconds from the start of the tick.
    pub time: f64,
    pub position: DVec2,
}

impl Sensors {
    pub fn new(all: Vec<Sensor>) -> Self {
        let tree = Tree::new(&mut all.iter().map(|it| it.region).zip(0..).collect::<Vec<_>>());
        Self { all, tree }
    }

    pub fn all(&self) -> &[Sensor] {
        &self.all
    }

    /// Visits the index of each that overlaps `area`.
    pub fn near(&self, area: Bounds, mut visit: impl FnMut(usize)) {
        self.tree.search(area, |sensor, _| visit(sensor as usize));
    }

    /// `None` if there are none, so that a tick pays nothing for them.
    pub(super) fn any(&self) -> Option<&Self> {
        (!self.all.is_empty()).then_some(self)
    }

    /// Adds to `entries` what each notes of `body`, on a `path` from `start` for `duration`.
    pub fn sweep(
        &self,
        body: Entity,
        (path, start, duration): (&Path, f64, f64),
        entries: &mut Vec<Entry>,
    ) {
        let (known, area) = (entries.len(), path.bounds(duration));
        self.near(area, |sensor| {
            let Sensor { region, bins } = self.all[sensor];
            let entry = |(time, position)| Entry { body, sensor, time: start + time, position };
            if let Some(bins) = bins {
                let [low, high] = [area.min, area.max].map(|corner| region.bin_at(bins, corner));
                if low.is_none() || low != high {
                    entries.extend(waypoints(path, duration, &region).map(entry));
                }
                return;
            }
            // A body that rattles in a region would otherwise have an entry for each leg.
            let is_known = entries[..known]
                .iter()
                .rev()
                .take_while(|entry| entry.body == body)
                .any(|entry| entry.sensor == sensor);
            if !is_known && let Some(time) = path.first_entry(&region, duration) {
                entries.push(entry((time, path.position_at(time))));
            }
        });
    }
}

/// Times and places on `path`. From each to the next it goes one way, and keeps in `region` or out.
fn waypoints(path: &Path, duration: f64, region: &Bounds) -> impl Iterator<Item = (f64, DVec2)> {
    let at = |time: f64| (time, path.position_at(time));
    // Rounding may leave a crossing just outside.
    let within = |time: f64| (time, path.position_at(time).clamp(region.min, region.max));
    let stays = path.stays(region, duration).filter(|([from, to], _)| from < to);
    stays.filter_map(|(times, stay)| Some((times, stay?))).flat_map(
        move |([from, to], [enters, leaves])| [at(from), within(enters), within(leaves), at(to)],
    )
}
