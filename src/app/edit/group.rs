//! Bodies and fixtures that are copied together.

use bevy::math::DVec2;

use super::Similarity;
use crate::physics::geometry::Bounds;
use crate::scene::{Body, fixture::Fixture};

/// The bodies' ids mean nothing, since each copy gets new ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Group {
    pub bodies: Vec<Body>,
    pub fixtures: Vec<Fixture>,
}

impl Group {
    pub fn len(&self) -> usize {
        self.bodies.len() + self.fixtures.len()
    }

    pub fn bounds(&self) -> Bounds {
        let all =
            self.bodies.iter().map(body_bounds).chain(self.fixtures.iter().map(fixture_bounds));
        all.fold(Bounds::EMPTY, Bounds::union)
    }

    pub fn transformed(&self, by: &Similarity) -> Self {
        Self {
            bodies: self.bodies.iter().map(|body| by.body(body)).collect(),
            fixtures: self.fixtures.iter().map(|fixture| by.fixture(fixture)).collect(),
        }
    }

    /// Roughly the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.bodies) + self.fixtures.iter().map(Fixture::bytes).sum::<usize>()
    }
}

/// The bounds hold its anchor too.
pub(crate) fn body_bounds(body: &Body) -> Bounds {
    let own = Bounds::around(body.motion.position, body.kind.hitbox.half_size());
    body.rope.as_ref().map_or(own, |rope| own.including(rope.anchor))
}

/// The current bounds of a fixture. An emitter or a label counts as a point.
pub(crate) fn fixture_bounds(fixture: &Fixture) -> Bounds {
    match fixture {
        Fixture::Wall(wall) => wall.shape_at(0.0).bounds(),
        Fixture::Zone(zone) => zone.region,
        Fixture::Counter(counter) => counter.region,
        Fixture::Switch(switch) => switch.region,
        Fixture::Portal(portal) => {
            portal.from.into_iter().chain(portal.to).fold(Bounds::EMPTY, Bounds::including)
        }
        Fixture::Emitter(emitter) => Bounds::around(emitter.position, DVec2::ZERO),
        Fixture::Label(label) => Bounds::around(label.position, DVec2::ZERO),
    }
}
