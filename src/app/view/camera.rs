//! Where the arena lies in the window.
//!
//! Screen coordinates are egui's points: from the top left corner, y down, whatever the scale factor.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{WorldSettings, geometry::Bounds};

/// Room round the arena, in points.
pub(crate) const MARGIN: Vec2 = Vec2::splat(12.0);
/// The range of the zoom. Beyond it, `f32` rounding would make the largest shapes wobble.
const ZOOM: std::ops::RangeInclusive<f64> = -2.0..=10.0;

/// A wide arena on an upright screen is shown up to this many times as large as fits.
const MOST_ENLARGEMENT: f64 = 1.7;
/// An arena whose height is this many times its width, or more, opens at the top with its width fitted.
const TALL_ARENA: f64 = 1.95;
/// With its width fitted, the view shows at least this fraction of that width in height.
const PAGE_SHAPE: f64 = 2.0 / 3.0;

/// A view that tracks up and down stands still while the bodies are within this fraction of its height
/// from its middle.
const TRACKING_SLACK: f32 = 0.15;

#[derive(Resource, Default)]
pub(crate) struct Viewpoint {
    /// The part of the window that the panel leaves to the world.
    pub viewport: Rect,
    pub pixels_per_point: f32,
    pub lens: Lens,
    /// More room round the arena, in points, for a diagram that reaches past its walls.
    pub extra_margin: f32,
    /// Whether the arena is too wide for the screen's shape, so that `is_enlarged` applies.
    pub can_enlarge: bool,
    /// Whether the arena fills the viewport's height, and the view tracks the bodies from side to side.
    pub is_enlarged: bool,
    /// Whether a tall arena may be shown in part. A game shows all of its own.
    pub can_scroll: bool,
    /// The height that is fitted in place of the arena's, in metres. The rest is reached by scrolling.
    page: Option<f64>,
    /// It is set while the camera follows a body.
    pub(super) close_up: Option<CloseUp>,
    /// While one edge is dragged, this holds the other still.
    pin: Option<Pin>,
    /// The arena's size, as it was last framed.
    arena: DVec2,
    /// Whether the user or a game has moved the view since it was last fitted.
    is_moved: bool,
    /// Whether the user has scrolled since time last stood still.
    pub(super) is_scrolled: bool,
    /// The place in the middle of the viewport.
    focus: DVec2,
    /// The centre of mass adds this to the focus, if the view follows it.
    pub(super) follow_offset: DVec2,
    /// The velocity of the view. Arrows are drawn relative to it.
    pub(super) velocity: DVec2,
    /// The base-2 logarithm of the scale. At zero the whole arena fits.
    zoom: f64,
}

#[derive(Clone, Copy)]
pub(super) struct CloseUp {
    /// The part of the world that is fitted in place of the arena, unless the user can scroll.
    pub size: DVec2,
    /// The size of all that the view may move over.
    pub extent: DVec2,
}

#[derive(Clone, Copy)]
struct Pin {
    /// The sign of the edge's y in the world.
    side: f64,
    /// Its y on the screen.
    y: f32,
}

impl Viewpoint {
    /// A view of `size` points, for drawing with no window.
    pub fn filling(size: Vec2) -> Self {
        Self { viewport: Rect::from_corners(Vec2::ZERO, size), pixels_per_point: 1.0, ..default() }
    }

    pub fn fit(&mut self) {
        self.look_at(DVec2::ZERO, 0.0);
        (self.is_enlarged, self.is_moved, self.page) = (false, false, None);
    }

    /// Shows an arena that has just been opened.
    pub fn open(&mut self, arena: DVec2) {
        self.fit();
        self.is_scrolled = false;
        if arena.y >= TALL_ARENA * arena.x {
            self.fit_width(arena);
        }
    }

    /// Fits the whole arena, or the width of an upright one that is already seen whole.
    pub fn fit_next(&mut self) {
        let is_whole = !self.is_moved && !self.scrolls();
        self.fit();
        if is_whole && self.arena.y > self.arena.x {
            self.fit_width(self.arena);
        }
    }

    fn fit_width(&mut self, arena: DVec2) {
        (self.page, self.focus.y) = (Some(PAGE_SHAPE * arena.x), 0.5 * arena.y);
    }

    /// Whether the arena is too tall for the view even with no zoom, so that the wheel scrolls.
    pub fn scrolls(&self) -> bool {
        let unzoomed = self.lens.points(self.arena.y) / self.zoom.exp2() as f32;
        self.can_scroll && self.page.is_some() && unzoomed > self.sight().y + 1.0
    }

    /// Goes down the arena by so many points.
    pub fn scroll(&mut self, points: f32) {
        self.is_scrolled |= points != 0.0;
        match &mut self.pin {
            Some(pin) => pin.y -= points,
            None => self.focus.y -= self.lens.metres(points),
        }
    }

    /// How many points of the arena's height are above the view, in it, and below it.
    pub fn scroll_extents(&self) -> [f32; 3] {
        let above = self.lens.points(0.5 * self.arena.y - self.focus.y) - 0.5 * self.sight().y;
        let below = self.lens.points(self.arena.y) - self.sight().y - above;
        [above.max(0.0), self.sight().y, below.max(0.0)]
    }

    /// Keeps the scale, and the edge on this `side` where it is, while the arena's height changes.
    pub fn pin(&mut self, side: Option<f64>) {
        if side.is_some() == self.pin.is_some() {
            return;
        }
        self.pin = side.map(|side| Pin { side, y: self.lens.screen(0.5 * side * self.arena).y });
        if side.is_some() {
            self.page = Some(self.page.map_or(self.arena.y, |page| page.min(self.arena.y)));
        }
    }

    /// The size of the viewport within its margins.
    fn sight(&self) -> Vec2 {
        (self.viewport.size() - 2.0 * (MARGIN + self.extra_margin)).max(Vec2::ONE)
    }

    pub fn look_at(&mut self, focus: DVec2, doublings: f64) {
        (self.focus, self.zoom, self.is_moved) = (focus, doublings, true);
    }

    /// Keeps the place under `pointer` where it is.
    pub fn zoom_at(&mut self, pointer: Vec2, doublings: f64) {
        let doublings = (self.zoom + doublings).clamp(*ZOOM.start(), *ZOOM.end()) - self.zoom;
        let anchor = self.lens.world(pointer) - self.follow_offset;
        self.focus = anchor + (self.focus - anchor) / doublings.exp2();
        self.zoom += doublings;
        self.is_moved = true;
        let scale = self.lens.points_per_metre * doublings.exp2();
        self.lens = Lens::centered(self.focus + self.follow_offset, scale, self.viewport);
    }

    pub fn pan(&mut self, points: Vec2) {
        self.focus -= self.lens.world(points) - self.lens.world(Vec2::ZERO);
        self.is_moved = true;
    }

    /// Whether the view is the app's to move.
    pub(super) fn is_tracking(&self) -> bool {
        self.is_enlarged && !self.is_moved
    }

    /// Goes a `share` of the way to `x`, and never shows what lies beside the arena.
    pub(super) fn track(&mut self, x: f64, share: f64, arena: DVec2) {
        let sight = self.lens.metres(self.sight().x);
        let slack = (0.5 * (arena.x - sight)).max(0.0);
        self.focus.x = self.focus.x.lerp(x.clamp(-slack, slack), share).clamp(-slack, slack);
    }

    /// Whether the view is the app's to scroll.
    pub(super) fn is_tracking_height(&self) -> bool {
        self.scrolls() && !self.is_moved && !self.is_scrolled && self.pin.is_none()
    }

    /// Goes a `share` of the way to having `y` near the middle of the view.
    pub(super) fn track_height(&mut self, y: f64, share: f64) {
        let slack = self.lens.metres(TRACKING_SLACK * self.sight().y);
        self.focus.y = self.focus.y.lerp(self.focus.y.clamp(y - slack, y + slack), share);
    }

    pub fn is_following(&self) -> bool {
        self.close_up.is_some()
    }

    pub(super) fn is_moved(&self) -> bool {
        self.is_moved
    }

    pub(super) fn center_on(&mut self, focus: DVec2) {
        self.focus = focus;
    }

    pub(super) fn focus(&self) -> DVec2 {
        self.focus
    }

    fn frame(&mut self, arena: DVec2) {
        self.arena = arena;
        let (room, page) =
            (self.viewport.inflate(-self.extra_margin), self.page.filter(|_| self.can_scroll));
        let height =
            page.map_or(arena.y, |page| if self.pin.is_some() { page } else { page.min(arena.y) });
        let close_up = self.close_up.filter(|_| !self.can_scroll);
        let fitted = close_up.map_or(arena.with_y(height), |it| it.size);
        let mut scale = Lens::fitting(fitted, room).points_per_metre;
        if self.can_enlarge && self.is_enlarged {
            let filling = Lens::fitting(arena.with_x(0.0), room).points_per_metre;
            scale = filling.min(MOST_ENLARGEMENT * scale);
        }
        scale *= self.zoom.exp2();
        // A view that scrolls stops where an edge comes into sight.
        let extent = self.close_up.map_or(arena, |it| it.extent);
        let beyond = (extent - self.sight().as_dvec2() / scale).max(DVec2::ZERO);
        let slack = 0.5 * if page.is_some() || self.is_following() { beyond } else { arena };
        self.focus = self.focus.clamp(-slack, slack);
        if let Some(Pin { side, y }) = self.pin {
            let below_middle = f64::from(y - self.viewport.center().y) / scale;
            self.focus.y = 0.5 * side * arena.y + below_middle - self.follow_offset.y;
        }
        self.lens = Lens::centered(self.focus + self.follow_offset, scale, self.viewport);
    }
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
        Self::centered(DVec2::ZERO, (room.as_dvec2() / size).min_element(), viewport)
    }

    pub fn centered(focus: DVec2, points_per_metre: f64, viewport: Rect) -> Self {
        let origin =
            viewport.center().as_dvec2() - DVec2::new(focus.x, -focus.y) * points_per_metre;
        Self { origin, points_per_metre }
    }

    /// Shifts everything on the screen by `points`.
    pub fn shifted(self, points: Vec2) -> Self {
        Self { origin: self.origin + points.as_dvec2(), ..self }
    }

    pub fn rect(&self, bounds: Bounds) -> Rect {
        Rect::from_corners(self.screen(bounds.min), self.screen(bounds.max))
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
    view.frame(settings.size);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arena_fits_with_y_up() {
        let lens = Lens::fitting(DVec2::new(6.0, 4.0), Rect::new(0.0, 0.0, 1000.0, 424.0));
        assert_eq!(lens.screen(DVec2::new(3.0, 2.0)), Vec2::new(800.0, 12.0));
        assert_eq!(lens.world(Vec2::new(400.0, 312.0)), DVec2::new(-1.0, -1.0));
    }

    #[test]
    fn zooming_keeps_the_place_under_the_pointer() {
        let mut view = Viewpoint { viewport: Rect::new(40.0, 30.0, 900.0, 700.0), ..default() };
        view.frame(DVec2::new(6.0, 4.0));
        let pointer = Vec2::new(700.0, 200.0);
        let (place, metre) = (view.lens.world(pointer), view.lens.points(1.0));
        view.zoom_at(pointer, 1.0);
        view.zoom_at(pointer, 2.0);
        view.frame(DVec2::new(6.0, 4.0));
        assert!(view.lens.world(pointer).abs_diff_eq(place, 1e-9));
        assert_eq!(view.lens.points(1.0), 8.0 * metre);
    }

    #[test]
    fn a_close_up_is_not_taken_over_by_the_tracking() {
        let mut view = Viewpoint { is_enlarged: true, ..default() };
        assert!(view.is_tracking());
        view.look_at(DVec2::X, 1.0);
        assert!(!view.is_tracking());
    }

    #[test]
    fn a_window_with_no_room_still_maps_to_finite_places() {
        let lens = Lens::fitting(DVec2::new(6.0, 4.0), Rect::default());
        assert!(lens.world(Vec2::splat(5.0)).is_finite());
    }
}
