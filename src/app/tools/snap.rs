//! Snaps the pointer to the grid, to multiples of 15 degrees, and to the ends of walls.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::pointer::{Pointer, clamp_to_arena};
use crate::app::{
    edit::similarity::round_off,
    files::preferences::Preferences,
    view::camera::{Lens, Viewpoint},
};
use crate::physics::{WallParts, WallShape, WorldSettings, geometry::direction};
use crate::scene::fixture::FixtureId;

const ANGLE_STEP: f64 = 15.0;
/// The minimum spacing of the grid, in points.
const FINEST_GRID: f32 = 6.0;
/// The pointer snaps to a wall's end within this distance, in points.
const SNAP_DISTANCE: f32 = 8.0;

#[derive(SystemParam)]
pub(super) struct Snapper<'w, 's> {
    pub view: Res<'w, Viewpoint>,
    pub settings: Res<'w, WorldSettings>,
    preferences: Res<'w, Preferences>,
    pointer: Res<'w, Pointer>,
    walls: Query<'w, 's, (&'static FixtureId, WallParts)>,
}

impl Snapper<'_, '_> {
    /// The grid's spacing in metres: 1 or 5 times a power of ten.
    pub fn grid(lens: &Lens) -> f64 {
        let power = 10f64.powf(lens.metres(FINEST_GRID).log10().ceil());
        if 0.5 * power >= lens.metres(FINEST_GRID) { 0.5 * power } else { power }
    }

    /// The unsnapped place under the pointer, within the arena, rounded to about a pixel.
    pub fn free(&self, at: Vec2) -> DVec2 {
        self.rounded(self.view.lens.world(at))
    }

    /// As [`Self::free`], for a place in the world.
    pub fn rounded(&self, place: DVec2) -> DVec2 {
        let step = 10f64.powf(self.view.lens.metres(0.5).log10().floor());
        clamp_to_arena(to_multiple(place, step), &self.settings)
    }

    pub fn offset(&self, offset: DVec2) -> DVec2 {
        if self.preferences.snaps_to_grid {
            to_multiple(offset, Self::grid(&self.view.lens))
        } else {
            round_off(offset)
        }
    }

    /// Snaps a length, but never down to zero.
    pub fn length(&self, length: f64) -> f64 {
        let least = if self.preferences.snaps_to_grid { Self::grid(&self.view.lens) } else { 0.0 };
        self.offset(DVec2::X * length.max(least)).x
    }

    /// Rounds a factor of scale to a twentieth, or to a hundredth with the grid off.
    pub fn factor(&self, factor: f64) -> f64 {
        let steps = if self.preferences.snaps_to_grid { 20.0 } else { 100.0 };
        (factor * steps).round().max(1.0) / steps
    }

    pub fn angle(&self, degrees: f64) -> f64 {
        let step = if self.snaps_angles() { ANGLE_STEP } else { 1.0 };
        (degrees / step).round() * step
    }

    /// The end of any wall but `except` wins over the grid, so that walls join with no gap.
    pub fn point(&self, at: Vec2, except: Option<FixtureId>) -> DVec2 {
        let place = clamp_to_arena(self.offset(self.free(at)), &self.settings);
        let edge = self.settings.size * 0.5;
        // A sliver between a drain and the floor would let small bodies through.
        let is_at_edge =
            (edge - place.abs()).cmplt(DVec2::splat(self.view.lens.metres(1.5 * SNAP_DISTANCE)));
        self.end_near(at, except).unwrap_or(DVec2::select(is_at_edge, edge * place.signum(), place))
    }

    /// The far end of a line from `anchor`.
    pub fn end(&self, anchor: DVec2, at: Vec2, except: Option<FixtureId>) -> DVec2 {
        if !self.snaps_angles() {
            return self.point(at, except);
        }
        let reach = self.free(at) - anchor;
        let angle = self.angle(reach.to_angle().to_degrees());
        round_off(anchor + direction(angle) * self.length(reach.length()))
    }

    pub fn wall_shapes(&self) -> impl Iterator<Item = &WallShape> {
        self.walls.iter().map(|(_, wall)| wall.shape())
    }

    fn snaps_angles(&self) -> bool {
        self.preferences.snaps_angles != self.pointer.is_shift_down
    }

    fn end_near(&self, at: Vec2, except: Option<FixtureId>) -> Option<DVec2> {
        let fixed =
            self.walls.iter().filter(|(id, wall)| Some(**id) != except && wall.motion().is_none());
        let ends = fixed.filter_map(|(_, wall)| match *wall.shape() {
            WallShape::Polyline { ref points, .. } => Some([*points.first()?, *points.last()?]),
            WallShape::Circle { center, radius, arc } => {
                Some(arc?.map(|end| center + direction(end) * radius))
            }
        });
        let distance = |end: &DVec2| self.view.lens.screen(*end).distance(at);
        ends.flatten()
            .filter(|end| distance(end) < SNAP_DISTANCE)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn to_multiple(point: DVec2, step: f64) -> DVec2 {
    round_off((point / step).round() * step)
}
