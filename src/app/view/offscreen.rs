//! The window's drawing, aimed at an image for the benchmark.

use bevy::{camera::RenderTarget, prelude::*};

use super::camera::Viewpoint;
use crate::app::session::{self, playback::Playback};
use crate::scene::simulation;

/// Draws the world to `target` in each frame, and runs no ticks. It is no part of the promised API.
pub struct OffscreenView {
    /// The image to draw to.
    pub target: RenderTarget,
    /// The size of the image, in pixels.
    pub size: Vec2,
}

impl Plugin for OffscreenView {
    fn build(&self, app: &mut App) {
        super::require_components(app);
        app.add_plugins((simulation::plugin, session::order_frame))
            .add_plugins((super::plugin, super::render::plugin))
            .init_resource::<Playback>()
            .insert_resource(Viewpoint::filling(self.size));
        app.world_mut().spawn((super::render::camera(), self.target.clone()));
    }
}
