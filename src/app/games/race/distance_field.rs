//! How far each place is from the finish: round the fixed walls, through portals, and by preference
//! downhill.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::{math::DVec2, platform::collections::HashMap, prelude::*};

use crate::physics::{
    Portal, WallDefinition,
    geometry::{Bounds, RoundedBox},
    walls::WallIndex,
};
use crate::scene::{Scene, fixture::Fixture};

/// The grid has about this many nodes, and no more than this along one side.
const NODES: f64 = 24_000.0;
const MOST_IN_A_ROW: f64 = 2000.0;
/// A node lies this far into its cell, so that none lies on a wall at round coordinates.
const NODE_OFFSET: f64 = 0.381_966;
/// A metre of climbing counts as this many more.
const CLIMB: f64 = 3.0;
const NEIGHBOURS: [[i32; 2]; 8] =
    [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];

pub(super) struct DistanceField {
    walls: WallIndex,
    marble: RoundedBox,
    finish: Bounds,
    up: DVec2,
    /// What a way through a wall adds. It gives a distance even to a place that is shut in.
    wall_cost: f64,
    origin: DVec2,
    cell: DVec2,
    size: IVec2,
    distances: Vec<f64>,
}

/// Whether a wall always bars the same way.
fn is_fixed(wall: &&WallDefinition) -> bool {
    let moves = wall.motion.is_some() || wall.control.is_some();
    !(moves || wall.gate.is_some() || wall.effects.hits.is_some() || wall.surface.one_way)
}

impl DistanceField {
    pub fn new(course: &Scene, finish: Bounds, marble: RoundedBox) -> Self {
        let (settings, arena) = (&course.world, course.world.size);
        let walls = course.fixtures.iter().filter_map(Fixture::wall).filter(is_fixed);
        let counts = (arena / (arena.element_product() / NODES).sqrt()).round();
        let counts = counts.clamp(DVec2::splat(2.0), DVec2::splat(MOST_IN_A_ROW));
        let mut field = Self {
            walls: WallIndex::new(settings, walls.map(|wall| (Entity::PLACEHOLDER, wall))),
            marble,
            finish,
            up: -settings.gravity.normalize_or_zero(),
            wall_cost: 10.0 * arena.element_sum(),
            origin: (NODE_OFFSET / counts - 0.5) * arena,
            cell: arena / counts,
            size: counts.as_ivec2(),
            distances: vec![f64::INFINITY; counts.element_product() as usize],
        };
        let portals = course.fixtures.iter().filter_map(|fixture| match fixture {
            Fixture::Portal(portal) => Some(portal),
            _ => None,
        });
        field.fill(&field.entrances_by_exit(portals));
        field
    }

    /// In metres, with climbing and walls counted as more.
    pub fn at(&self, position: DVec2) -> f64 {
        let corner = self.node_at((position - self.origin) / self.cell).min(self.size - 2);
        let by_node = |offset: IVec2| {
            let node = corner + offset;
            self.distances[self.index(node)] + self.cost(position, self.place(node))
        };
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(by_node)
            .into_iter()
            .fold(f64::MAX, f64::min)
    }

    /// Dijkstra's algorithm, outward from the finish.
    fn fill(&mut self, entrances: &HashMap<IVec2, Vec<IVec2>>) {
        // The bits of a positive number sort as it does.
        let mut open = BinaryHeap::new();
        let [low, high] = [self.finish.min, self.finish.max].map(|it| self.nearest_node(it));
        for node in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let (index, place) = (self.index(node), self.place(node));
            self.distances[index] = self.cost(place, place.clamp(self.finish.min, self.finish.max));
            open.push(Reverse((self.distances[index].to_bits(), node.to_array())));
        }
        while let Some(Reverse((bits, node))) = open.pop() {
            let (distance, node, size) = (f64::from_bits(bits), IVec2::from(node), self.size);
            if distance > self.distances[self.index(node)] {
                continue;
            }
            let around = NEIGHBOURS.map(|step| node + IVec2::from(step)).into_iter();
            let around = around.filter(|it| it.cmpge(IVec2::ZERO).all() && it.cmplt(size).all());
            let through = entrances.get(&node).into_iter().flatten().map(|&it| (it, true));
            for (other, is_portal) in around.map(|it| (it, false)).chain(through) {
                let index = self.index(other);
                if self.distances[index] <= distance {
                    continue;
                }
                let step =
                    if is_portal { 0.0 } else { self.cost(self.place(other), self.place(node)) };
                if distance + step < self.distances[index] {
                    self.distances[index] = distance + step;
                    open.push(Reverse(((distance + step).to_bits(), other.to_array())));
                }
            }
        }
    }

    /// For each node just past an exit, the nodes just before the entrance that leads there.
    fn entrances_by_exit<'a>(
        &self,
        portals: impl Iterator<Item = &'a Portal>,
    ) -> HashMap<IVec2, Vec<IVec2>> {
        let mut entrances: HashMap<IVec2, Vec<IVec2>> = default();
        for portal in portals {
            let cells = (portal.from[1] - portal.from[0]) / self.cell;
            let count = cells.length().ceil().min(MOST_IN_A_ROW) as u32;
            for share in (0..count).map(|step| (f64::from(step) + 0.5) / f64::from(count)) {
                let beside = |[first, second]: [DVec2; 2], side: f64| {
                    let left = (second - first).perp().normalize_or_zero();
                    self.nearest_node(first.lerp(second, share) + side * left * self.cell)
                };
                entrances
                    .entry(beside(portal.to, -1.0))
                    .or_default()
                    .push(beside(portal.from, 1.0));
            }
        }
        entrances
    }

    fn cost(&self, from: DVec2, to: DVec2) -> f64 {
        let is_clear = from == to || self.walls.now().in_sight(from, to, self.marble);
        let climb = CLIMB * self.up.dot(to - from).max(0.0);
        from.distance(to) + climb + if is_clear { 0.0 } else { self.wall_cost }
    }

    fn nearest_node(&self, position: DVec2) -> IVec2 {
        self.node_at((position - self.origin) / self.cell + 0.5)
    }

    fn node_at(&self, cells: DVec2) -> IVec2 {
        cells.floor().as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    fn place(&self, node: IVec2) -> DVec2 {
        self.origin + node.as_dvec2() * self.cell
    }

    fn index(&self, node: IVec2) -> usize {
        (node.y * self.size.x + node.x) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance(course: &str, x: f64, y: f64) -> f64 {
        let finish = Bounds::between(DVec2::new(-3.0, -2.0), DVec2::new(-2.9, -1.0));
        let marble = RoundedBox::new(DVec2::ZERO, 0.1);
        DistanceField::new(&Scene::parse(course, "test").unwrap(), finish, marble)
            .at(DVec2::new(x, y))
    }

    #[test]
    fn the_way_goes_round_a_wall_and_through_a_gate_or_a_portal() {
        let shelf = "[[wall]]\npoints = [[-3, 0], [2, 0]]\n";
        let portal = "[[portal]]\nfrom = [[-2, 1], [-1, 1]]\nto = [[-2, -1.2], [-1, -1.2]]";
        for (course, expected) in [
            (shelf.to_owned(), 4.0f64.hypot(1.5) + 4.9f64.hypot(1.0)),
            (format!("{shelf}opens_at = 1"), 0.9f64.hypot(2.5)),
            (format!("{shelf}{portal}"), 1.4),
        ] {
            // A way along the grid's eight directions is up to 8% longer than a straight one.
            let found = distance(&course, -2.0, 1.5);
            assert!((found / expected - 1.04).abs() < 0.07, "{found} for {expected}");
        }
    }

    #[test]
    fn a_place_that_is_shut_in_is_further_than_any_other_and_still_has_its_order() {
        let floor = "[[wall]]\npoints = [[-3, 0], [3, 0]]";
        let [open, near, far] =
            [(2.9, -0.1), (-2.0, 0.1), (2.0, 0.1)].map(|(x, y)| distance(floor, x, y));
        assert!(open < near && near < far && far.is_finite());
    }
}
