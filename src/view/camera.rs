//! Where the arena lies in the window.
//!
//! Screen coordinates are egui's points: from the top left corner, y down, whatever the scale factor.

use bevy::{math::DVec2, prelude::*};

use crate::physics::WorldSettings;

/// Room round the arena, in points, for the lines of text above and below it.
const MARGIN: Vec2 = Vec2::new(16.0, 36.0);

#[derive(Resource, Default)]
pub(crate) struct Viewpoint {
    /// The part of the window that the panel leaves to the world.
    pub viewport: Rect,
    pub pixels_per_point: f32,
    pub lens: Lens,
}

/// Maps metres to points.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    /// Where the world's origin is on the screen.
    origin: DVec2,
    points_per_metre: f64,
}

impl Default for Lens {
    fn default() -> Self {
        Self { origin: DVec2::ZERO, points_per_metre: 1.0 }
    }
}

impl Lens {
    /// Shows all of an arena of this size in `viewport`.
    fn fitting(size: DVec2, viewport: Rect) -> Self {
        let room = (viewport.size() - 2.0 * MARGIN).max(viewport.size() * 0.5).max(Vec2::ONE);
        let points_per_metre = (room.as_dvec2() / size).min_element();
        Self { origin: viewport.center().as_dvec2(), points_per_metre }
    }

    #[inline]
    pub fn screen(&self, world: DVec2) -> Vec2 {
        (self.origin + DVec2::new(world.x, -world.y) * self.points_per_metre).as_vec2()
    }

    pub fn world(&self, screen: Vec2) -> DVec2 {
        (screen.as_dvec2() - self.origin) * DVec2::new(1.0, -1.0) / self.points_per_metre
    }

    #[inline]
    pub fn points(&self, metres: f64) -> f32 {
        (metres * self.points_per_metre) as f32
    }

    #[inline]
    pub fn size(&self, metres: DVec2) -> Vec2 {
        (metres * self.points_per_metre).as_vec2()
    }

    pub fn metres(&self, points: f32) -> f64 {
        f64::from(points) / self.points_per_metre
    }
}

/// A direction in the world, as a unit vector on the screen.
pub(crate) fn screen_direction(world: DVec2) -> Vec2 {
    DVec2::new(world.x, -world.y).normalize_or_zero().as_vec2()
}

pub(super) fn frame_arena(settings: Res<WorldSettings>, mut view: ResMut<Viewpoint>) {
    view.lens = Lens::fitting(settings.size, view.viewport);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arena_fits_with_y_up() {
        let lens = Lens::fitting(DVec2::new(6.0, 4.0), Rect::new(0.0, 0.0, 1000.0, 472.0));
        assert_eq!(lens.screen(DVec2::new(3.0, 2.0)), Vec2::new(800.0, 36.0));
        assert_eq!(lens.world(Vec2::new(400.0, 336.0)), DVec2::new(-1.0, -1.0));
    }

    #[test]
    fn a_window_with_no_room_still_maps_to_finite_places() {
        let lens = Lens::fitting(DVec2::new(6.0, 4.0), Rect::default());
        assert!(lens.world(Vec2::splat(5.0)).is_finite());
    }
}
