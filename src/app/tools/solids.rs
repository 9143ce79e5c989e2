//! Keeps a new body out of the closed walls that a user takes for solid.
//!
//! To the physics every wall is only an outline, so a body fits inside a slab as it does in a ring.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use crate::app::view::bricks;
use crate::physics::{
    Position, WallParts, WallPartsItem, WallShape, WorldSettings,
    geometry::{Bounds, RoundedBox},
    walls::WallIndex,
};

/// An empty outline is a container if it is thicker than this fraction of the arena's shorter side.
const THICKEST_SOLID: f64 = 0.1;
/// The search for a free place crosses the arena in this many steps.
const STEPS: u16 = 500;

#[derive(SystemParam)]
pub(super) struct Solids<'w, 's> {
    settings: Res<'w, WorldSettings>,
    index: Res<'w, WallIndex>,
    walls: Query<'w, 's, WallParts>,
    bodies: Query<'w, 's, &'static Position>,
}

impl Solids<'_, '_> {
    /// Returns `place` unless it is in a solid. In that case it searches for a free place above,
    /// then below, and then to the sides.
    pub fn outside(&self, place: DVec2, hitbox: RoundedBox) -> DVec2 {
        if !self.is_solid_at(place, hitbox) {
            return place;
        }
        let up = (-self.settings.gravity).normalize_or(DVec2::Y);
        let step = self.settings.size.length() / f64::from(STEPS);
        let ray = |way: DVec2| {
            (1..STEPS)
                .map(move |count| place + way * step * f64::from(count))
                .take_while(|point| point.abs().cmple(self.settings.reach()).all())
        };
        let is_free = |&point: &DVec2| {
            self.index.now().has_room(point, hitbox) && !self.is_solid_at(point, hitbox)
        };
        [up, -up, up.perp(), -up.perp()].into_iter().flat_map(ray).find(is_free).unwrap_or(place)
    }

    fn is_solid_at(&self, place: DVec2, hitbox: RoundedBox) -> bool {
        let thickest = THICKEST_SOLID * self.settings.size.min_element();
        let blocks = |wall: &WallPartsItem| {
            !wall.is_broken()
                && !wall.surface.one_way
                && wall.surface.layers.interacts_with(hitbox.layers)
        };
        self.walls.iter().filter(blocks).any(|wall| {
            let shape = wall.shape_at(0.0);
            encloses(&shape, place)
                && (bricks::is_brick(wall.shape(), &wall.effects()) || thickness(&shape) < thickest)
                && !self.bodies.iter().any(|body| encloses(&shape, body.0))
        })
    }
}

fn sides(points: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// Tests a polygon by the even-odd rule.
fn encloses(shape: &WallShape, point: DVec2) -> bool {
    match shape {
        WallShape::Circle { center, radius, arc: None } => center.distance(point) < *radius,
        WallShape::Polyline { points, closed: true }
            if shape.bounds().contains(&Bounds::between(point, point)) =>
        {
            let is_crossed = |&(from, to): &(DVec2, DVec2)| {
                (from.y > point.y) != (to.y > point.y)
                    && point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y)
            };
            sides(points).filter(is_crossed).count() % 2 == 1
        }
        _ => false,
    }
}

/// Twice the area over the perimeter, which is a long slab's height and a circle's radius.
fn thickness(shape: &WallShape) -> f64 {
    match shape {
        WallShape::Circle { radius, .. } => *radius,
        WallShape::Polyline { points, .. } => {
            let twice_area: f64 = sides(points).map(|(from, to)| from.perp_dot(to)).sum();
            twice_area.abs() / sides(points).map(|(from, to)| from.distance(to)).sum::<f64>()
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    use crate::scene::{BodyKind, BuiltIn};
    use crate::{Scene, Simulation};

    /// Where a click puts a ball with a radius of 0.2 m.
    fn landing(scene: &str, x: f64, y: f64) -> DVec2 {
        let mut simulation = Simulation::new(&Scene::parse(scene, "test").unwrap()).unwrap();
        let click =
            move |solids: Solids| solids.outside(DVec2::new(x, y), BodyKind::default().shape());
        simulation.world_mut().run_system_once(click).unwrap()
    }

    #[test]
    fn a_click_on_a_slab_a_peg_or_a_stack_of_bricks_lands_on_top() {
        let welcome = BuiltIn::named("welcome").unwrap().text;
        let bricks =
            "wall = [{ points = [[-1, -1], [1, -1], [1, 0], [-1, 0]], closed = true, hits = 1 },
            { points = [[-1, 0], [1, 0], [1, 1], [-1, 1]], closed = true, hits = 1 }]";
        let peg = "wall = [{ center = [0, 0], radius = 0.3 }]";
        for (scene, x, y, top) in [
            (welcome, -7.0, 0.6, 1.087),
            (welcome, 3.0, 0.5, 0.832),
            (bricks, 0.0, -0.5, 1.0),
            (peg, 0.0, 0.0, 0.3),
        ] {
            let place = landing(scene, x, y);
            assert!(place.x == x && (0.199..0.24).contains(&(place.y - top)), "{place}");
        }
    }

    #[test]
    fn a_click_in_a_ring_or_beside_a_body_in_a_tube_stays_there() {
        let tube = "ball = [{ position = [1, 0], radius = 0.1 }]
            wall = [{ points = [[-2, -0.21], [2, -0.21], [2, 0.21], [-2, 0.21]], closed = true }]";
        for scene in ["wall = [{ center = [0, 0], radius = 1 }]", tube] {
            assert_eq!(landing(scene, -0.5, 0.0), DVec2::new(-0.5, 0.0));
        }
    }
}
