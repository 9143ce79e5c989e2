//! Places the mouths of a portal, so that bodies reach its entrance and have room at its exit.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{reshape::centered, spawner::Spawner};
use crate::app::view::portals::heading;
use crate::physics::{Portal, WorldSettings, walls::WallIndex};

/// A mouth that lies more upright than this sine faces the middle of the arena, and not up.
const LEAST_SLOPE: f64 = 0.3;
/// A mouth moves off a wall in steps of half a body's radius, and by no more than this many.
const MOST_STEPS: u8 = 6;

#[derive(SystemParam)]
pub(super) struct Mouths<'w> {
    settings: Res<'w, WorldSettings>,
    walls: Res<'w, WallIndex>,
    spawner: Res<'w, Spawner>,
}

impl Mouths<'_> {
    /// A portal whose entrance faces the way that bodies will come. Its exit waits nearby.
    pub fn portal(&self, [first, second]: [DVec2; 2]) -> Portal {
        let (middle, way) = (first.midpoint(second), heading([first, second]));
        let fall = way.dot(self.settings.gravity.normalize_or_zero());
        let is_right = if fall.abs() > LEAST_SLOPE { fall > 0.0 } else { way.dot(middle) >= 0.0 };
        let from = if is_right { [first, second] } else { [second, first] };
        let from = self.cleared(from, -heading(from));
        let (along, back) = (from[1] - from[0], -heading(from) * first.distance(second));
        let offsets =
            [back + 1.5 * along, back - 1.5 * along, back, -back, 0.3 * back, -0.3 * back];
        let exits = offsets.map(|offset| self.exit(from, middle + offset));
        let is_inside = |end: &DVec2| end.abs().cmple(0.5 * self.settings.size).all();
        let to = exits.into_iter().find(|to| to.iter().all(is_inside) && self.has_room(*to));
        Portal::new(from, to.unwrap_or(exits[4]))
    }

    /// Moves an exit to `place`, or as near to it as a body fits.
    pub fn exit(&self, mouth: [DVec2; 2], place: DVec2) -> [DVec2; 2] {
        self.cleared(centered(mouth, place), heading(mouth))
    }

    /// Whether the centre of a new body can be at the middle of this mouth.
    pub fn has_room(&self, [first, second]: [DVec2; 2]) -> bool {
        self.walls.now().has_room(first.midpoint(second), self.spawner.kind.shape())
    }

    /// Moves a mouth off a wall that it lies on, toward its open `side` if that helps.
    fn cleared(&self, mouth: [DVec2; 2], side: DVec2) -> [DVec2; 2] {
        let (middle, step) =
            (mouth[0].midpoint(mouth[1]), 0.5 * self.spawner.kind.shape().inradius());
        let moved = |side: DVec2| {
            (0..=MOST_STEPS).map(move |it| centered(mouth, middle + side * step * f64::from(it)))
        };
        // A body that only just fits would never cross the mouth.
        let is_clear = |mouth: &[DVec2; 2]| {
            [-0.5, 0.5].into_iter().all(|it| self.has_room(mouth.map(|end| end + side * step * it)))
        };
        moved(side).chain(moved(-side)).find(is_clear).unwrap_or(mouth)
    }
}
