//! Two fingers pinch to zoom, drag to move the view, and tap for a right click.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_egui::egui::TouchPhase;

use crate::app::view::camera::Viewpoint;

/// Fingers that travel less than this, in points, have tapped.
const MAX_TAP_TRAVEL: f32 = 16.0;

#[derive(Default)]
pub(super) struct Fingers {
    /// The positions of the fingers that came down in the world.
    places: HashMap<u64, Vec2>,
    /// How far the fingers have moved since the second came down. It lasts until the last one
    /// lifts.
    travel: Option<f32>,
}

impl Fingers {
    pub fn are_pinching(&self) -> bool {
        self.travel.is_some()
    }

    pub fn places(&self) -> impl Iterator<Item = Vec2> {
        self.places.values().copied()
    }

    /// Returns the place of a two-finger tap that has just ended.
    pub fn update(
        &mut self,
        finger: u64,
        phase: TouchPhase,
        at: Vec2,
        view: &mut Viewpoint,
    ) -> Option<Vec2> {
        let other = self.places.iter().find(|(id, _)| **id != finger).map(|(_, &place)| place);
        match phase {
            TouchPhase::Start => {
                self.places.insert(finger, at);
                self.travel = other.map(|_| 0.0);
            }
            TouchPhase::Move => {
                let from = std::mem::replace(self.places.get_mut(&finger)?, at);
                let (other, travel) = other.zip(self.travel.as_mut())?;
                *travel += from.distance(at);
                let [before, after] =
                    [from, at].map(|place| f64::from(place.distance(other).max(1.0)));
                view.pan(0.5 * (at - from));
                view.zoom_at(at.midpoint(other), (after / before).log2());
            }
            TouchPhase::End | TouchPhase::Cancel => {
                self.places.remove(&finger)?;
                let travel = std::mem::replace(&mut self.travel, other.map(|_| f32::INFINITY))?;
                return Some(at.midpoint(other?))
                    .filter(|_| phase == TouchPhase::End && travel < MAX_TAP_TRAVEL);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_fingers_tap_unless_they_pinch() {
        for (spread, tap) in [(0.0, Some(Vec2::new(150.0, 100.0))), (100.0, None)] {
            let (mut fingers, mut view) =
                (Fingers::default(), Viewpoint::filling(Vec2::splat(400.0)));
            let mut touch =
                |finger, phase, x| fingers.update(finger, phase, Vec2::new(x, 100.0), &mut view);
            touch(1, TouchPhase::Start, 100.0);
            touch(2, TouchPhase::Start, 200.0);
            touch(2, TouchPhase::Move, 200.0 + spread);
            assert_eq!(touch(2, TouchPhase::End, 200.0 + spread), tap);
            assert_eq!(touch(1, TouchPhase::End, 100.0), None);
            assert!(!fingers.are_pinching());
            assert_eq!(view.lens.points(1.0), 1.0 + spread / 100.0);
        }
    }
}
