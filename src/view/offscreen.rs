//! The game's own drawing, with no window or panel.

use bevy::{camera::RenderTarget, prelude::*};

use super::camera::Viewpoint;
use crate::{session::playback::Playback, simulation};

/// Draws the world to `target` in each frame, and runs no ticks. It is public only for the drawing
/// benchmark, and is no part of the promised API.
#[doc(hidden)]
pub struct OffscreenView {
    pub target: RenderTarget,
    /// In pixels.
    pub size: Vec2,
}

impl Plugin for OffscreenView {
    fn build(&self, app: &mut App) {
        super::require_components(app);
        let viewport = Rect::from_corners(Vec2::ZERO, self.size);
        app.add_plugins((simulation::plugin, super::plugin))
            .init_resource::<Playback>()
            .insert_resource(Viewpoint { viewport, pixels_per_point: 1.0, ..default() });
        app.world_mut().spawn((super::screen_camera(), self.target.clone()));
    }
}
