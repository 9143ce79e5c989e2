//! Scatters a swarm over its region, the same way for the same seed.

use bevy::math::DVec2;
use rand::{RngExt, rngs::Xoshiro256PlusPlus};

use super::Swarm;
use crate::physics::{
    Motion,
    geometry::{Bounds, RoundedBox, direction},
    walls::room::Room,
};

/// Unlike `StdRng`, this gives the same numbers in every version and on every platform.
pub(crate) type Random = Xoshiro256PlusPlus;

/// Rejection sampling jams when bodies cover 55% of the area, and gets slow well before.
const MAX_SAMPLED_COVERAGE: f64 = 0.45;
/// Sampling gives up after this many misses, and 40 more for each body placed.
const BASE_MISSES: usize = 2000;

/// Each body's motion, or `None` if they do not fit.
pub(crate) fn scatter(swarm: &Swarm, room: &mut Room, random: &mut Random) -> Option<Vec<Motion>> {
    let hitbox = swarm.kind.shape();
    let region = swarm.region.unwrap_or(room.walls.arena());
    let centers = region.grown(-hitbox.half_size());
    let coverage = swarm.count as f64 * hitbox.area() / region.size().element_product();
    let coverage = if room.is_exclusive && hitbox.meets(&hitbox) { coverage } else { 0.0 };
    if swarm.count > 0 && (centers.size().min_element() < -1e-12 || coverage > 1.0 + 1e-12) {
        return None;
    }
    let mut placer = Placer { count: swarm.count, hitbox, centers, room, random };
    let sampled = if coverage < MAX_SAMPLED_COVERAGE { placer.sample_places() } else { None };
    let mut places = sampled.or_else(|| placer.fill_lattice())?;
    // In rows, neighbours in the arena are neighbours in memory, and stay so for a long time.
    let row = |place: &DVec2| ((place.y - region.min.y) / (4.0 * hitbox.inradius())) as u64;
    places.sort_unstable_by(|a, b| {
        row(a).cmp(&row(b)).then(a.x.total_cmp(&b.x)).then(a.y.total_cmp(&b.y))
    });
    let mut velocity = || direction(360.0 * random.random::<f64>()) * swarm.speed + DVec2::ZERO;
    Some(places.into_iter().map(|place| Motion::new(place, velocity())).collect())
}

struct Placer<'a, 'b> {
    count: usize,
    hitbox: RoundedBox,
    /// Where a body's centre may be.
    centers: Bounds,
    room: &'a mut Room<'b>,
    random: &'a mut Random,
}

impl Placer<'_, '_> {
    fn sample_places(&mut self) -> Option<Vec<DVec2>> {
        let mut places = Vec::with_capacity(self.count);
        let mut misses = 0;
        while places.len() < self.count {
            let fraction = DVec2::new(self.random.random(), self.random.random());
            let place = self.centers.min + self.centers.size() * fraction;
            if self.room.is_free(place, self.hitbox) {
                self.room.claim(place, self.hitbox);
                places.push(place);
            } else {
                misses += 1;
                if misses > BASE_MISSES + 40 * places.len() {
                    self.room.release(places.len());
                    return None;
                }
            }
        }
        Some(places)
    }

    /// Takes random sites of the loosest lattice that has enough.
    fn fill_lattice(&mut self) -> Option<Vec<DVec2>> {
        let size = 2.0 * self.hitbox.half_size();
        let per_body = (self.centers.size() + size).element_product() / self.count as f64;
        let loosest = (1.2 * per_body / size.element_product()).sqrt().max(1.0);
        // Much tighter than the loosest, the sites would be too many to try.
        let tightest = (0.25 * loosest).max(1.0);
        let looser = std::iter::successors(Some(loosest), |spacing| Some(spacing * 0.93));
        let spacings = looser.take_while(|&spacing| spacing > tightest).chain([tightest]);
        let mut sites = spacings
            .flat_map(|spacing| [(spacing, self.hitbox.is_circle()), (spacing, false)])
            .map(|(spacing, is_staggered)| self.free_sites(size * spacing, is_staggered))
            .find(|sites| sites.len() >= self.count)?;
        for taken in 0..self.count {
            let pick = self.random.random_range(taken as u64..sites.len() as u64);
            sites.swap(taken, pick as usize);
            self.room.claim(sites[taken], self.hitbox);
        }
        sites.truncate(self.count);
        Some(sites)
    }

    fn free_sites(&self, mut pitch: DVec2, is_staggered: bool) -> Vec<DVec2> {
        if is_staggered {
            pitch.y *= 0.75f64.sqrt();
        }
        let steps = |length: f64, pitch: f64| (length / pitch + 1.0 + 1e-9) as usize;
        let size = self.centers.size();
        (0..steps(size.y, pitch.y))
            .flat_map(|row| {
                let indent = if is_staggered && row % 2 == 1 { 0.5 } else { 0.0 };
                (0..steps(size.x - indent * pitch.x, pitch.x)).map(move |column| {
                    self.centers.min + DVec2::new(column as f64 + indent, row as f64) * pitch
                })
            })
            .filter(|&site| self.room.is_free(site, self.hitbox))
            .collect()
    }
}
