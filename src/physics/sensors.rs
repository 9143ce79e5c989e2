//! Areas that detect bodies, along the path that each body really takes.
//!
//! A [`Sensor`](super::Sensor) notes a body's whole shape. A [`Region`] notes its centre, for zones and counters.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    Teleported,
    geometry::{Bounds, Path, RoundedBox, Tree},
    tolerances::TOUCH,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Region {
    pub region: Bounds,
    /// With `None`, the region notes each body that is in it. With bins, it notes where a body goes
    /// in, out, or from bin to bin, and nothing about a body that stays.
    pub bins: Option<usize>,
}

/// A [`Sensor`](super::Sensor) as it stands for a tick.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PlacedSensor {
    pub entity: Entity,
    pub center: DVec2,
    /// The velocity of the body that carries the sensor, and how far that takes it in the tick.
    pub velocity: DVec2,
    pub travel: DVec2,
    pub shape: RoundedBox,
}

impl PlacedSensor {
    fn bounds(&self) -> Bounds {
        Bounds::between(self.center, self.center + self.travel).grown(self.shape.half_size())
    }
}

#[derive(Resource, Default)]
pub(crate) struct Sensors {
    regions: Vec<Region>,
    region_tree: Tree,
    pub(super) shapes: Vec<PlacedSensor>,
    shape_tree: Tree,
    /// The old and the new bounds of the shapes that differed when they were last set.
    changed_shapes: Vec<Bounds>,
    /// The bounds of all of them, which spare most bodies a search.
    bounds: Bounds,
}

/// What the sensors and regions have noted in the tick.
#[derive(Resource, Default)]
pub(crate) struct Entries {
    /// A body may have several entries for one region, which are in time order.
    pub regions: Vec<Entry>,
    pub(super) stays: Vec<Stay>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub body: Entity,
    /// The region's index.
    pub sensor: usize,
    /// In seconds from the start of the tick.
    pub time: f64,
    pub position: DVec2,
    /// Whether a portal has put the body here, so that it has passed nothing since its last entry.
    pub is_jump: bool,
}

/// A stretch of one leg, in which a body overlaps a [`Sensor`](super::Sensor).
#[derive(Clone, Copy)]
pub(super) struct Stay {
    pub sensor: Entity,
    pub body: Entity,
    /// The time and the place at which the stretch starts, and at which it ends.
    pub ends: [(f64, DVec2); 2],
}

impl Entries {
    pub(super) fn append(&mut self, other: &mut Self) {
        self.regions.append(&mut other.regions);
        self.stays.append(&mut other.stays);
    }

    /// Keeps the entries of the bodies that pass the test.
    pub(super) fn retain(&mut self, is_kept: impl Fn(Entity) -> bool) {
        self.regions.retain(|entry| is_kept(entry.body));
        self.stays.retain(|stay| is_kept(stay.body));
    }

    pub(super) fn clear(&mut self) {
        self.regions.clear();
        self.stays.clear();
    }
}

impl Sensors {
    pub fn set_regions(&mut self, all: Vec<Region>) {
        self.region_tree = Tree::numbered(all.iter().map(|it| it.region));
        self.regions = all;
        self.bounds = self.areas().fold(Bounds::EMPTY, Bounds::union);
    }

    pub(super) fn set_shapes(&mut self, all: Vec<PlacedSensor>) {
        self.shape_tree = Tree::numbered(all.iter().map(PlacedSensor::bounds));
        let old = std::mem::replace(&mut self.shapes, all);
        self.changed_shapes.clear();
        for place in 0..old.len().max(self.shapes.len()) {
            let both = [old.get(place), self.shapes.get(place)];
            self.changed_shapes.extend(
                both.into_iter().flatten().filter(|_| both[0] != both[1]).map(PlacedSensor::bounds),
            );
        }
        self.bounds = self.areas().fold(Bounds::EMPTY, Bounds::union);
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// The areas in which a body may be noted otherwise than before the latest change.
    pub(super) fn changed_areas(&self) -> impl Iterator<Item = Bounds> {
        self.regions.iter().map(|it| it.region).chain(self.changed_shapes.iter().copied())
    }

    fn areas(&self) -> impl Iterator<Item = Bounds> {
        self.regions.iter().map(|it| it.region).chain(self.shapes.iter().map(PlacedSensor::bounds))
    }

    /// A result of `true` means only that a sensor or a region is near.
    #[inline]
    pub fn may_reach(&self, area: &Bounds) -> bool {
        self.bounds.overlaps(area)
    }

    /// Visits the index of each region that overlaps `area`.
    pub fn near(&self, area: Bounds, mut visit: impl FnMut(usize)) {
        self.region_tree.search(area, |sensor, _| visit(sensor as usize));
    }

    /// Gives `None` if there are no sensors or regions, so that a tick pays nothing for them.
    pub(super) fn any(&self) -> Option<&Self> {
        (!(self.regions.is_empty() && self.shapes.is_empty())).then_some(self)
    }

    /// Adds what each sensor and region notes of a body that follows `path` from `start` for
    /// `duration`.
    pub(super) fn sweep(
        &self,
        body: Entity,
        hitbox: RoundedBox,
        path: &Path,
        start: f64,
        duration: f64,
        entries: &mut Entries,
    ) {
        self.sweep_regions(body, path, start, duration, &mut entries.regions);
        self.shape_tree.search(path.bounds(duration).grown(hitbox.half_size()), |index, _| {
            let PlacedSensor { entity: sensor, center, velocity, shape, .. } =
                self.shapes[index as usize];
            if sensor != body && shape.meets(&hitbox) {
                let seen = path.seen_from(&Path::straight(center, velocity).later(start));
                // A body that slides along its edge would otherwise go in and out with the rounding.
                shape.plus(hitbox).shrunk(TOUCH).stays(&seen, duration, |times| {
                    let ends = times.map(|time| (start + time, path.position_at(time)));
                    entries.stays.push(Stay { sensor, body, ends });
                });
            }
        });
    }

    /// Adds both ends of a `passage` for each region with bins that is near its way.
    pub(super) fn note_jump(&self, passage: &Teleported, entries: &mut Vec<Entry>) {
        let Teleported { body, time, from, to, .. } = *passage;
        self.near(Bounds::between(from, to), |sensor| {
            let entry = |(position, is_jump)| Entry { body, sensor, time, position, is_jump };
            if self.regions[sensor].bins.is_some() {
                entries.extend([(from, false), (to, true)].map(entry));
            }
        });
    }

    pub fn sweep_regions(
        &self,
        body: Entity,
        path: &Path,
        start: f64,
        duration: f64,
        entries: &mut Vec<Entry>,
    ) {
        let (known, area) = (entries.len(), path.bounds(duration));
        self.near(area, |sensor| {
            let Region { region, bins } = self.regions[sensor];
            let entry = |(time, position)| Entry {
                body,
                sensor,
                time: start + time,
                position,
                is_jump: false,
            };
            if let Some(bins) = bins {
                let [low, high] = [area.min, area.max].map(|corner| region.bin_at(bins, corner));
                if low.is_none() || low != high {
                    entries.extend(waypoints(path, duration, &region).map(entry));
                }
                return;
            }
            // A body that rattles in a region would otherwise have an entry for each leg.
            let mut own = entries[..known].iter().rev().take_while(|entry| entry.body == body);
            let is_known = own.any(|entry| entry.sensor == sensor);
            if !is_known && let Some(time) = path.first_entry(&region, duration) {
                entries.push(entry((time, path.position_at(time))));
            }
        });
    }
}

/// Samples `path` so that between two samples it goes one way, and stays in or out of `region`.
fn waypoints(path: &Path, duration: f64, region: &Bounds) -> impl Iterator<Item = (f64, DVec2)> {
    let at = |time: f64| (time, path.position_at(time));
    // Rounding may leave a crossing just outside.
    let within = |time: f64| (time, path.position_at(time).clamp(region.min, region.max));
    let stays = path.stays(region, duration).filter(|([from, to], _)| from < to);
    stays.filter_map(|(times, stay)| Some((times, stay?))).flat_map(
        move |([from, to], [enters, leaves])| [at(from), within(enters), within(leaves), at(to)],
    )
}
