//! A new scene fades in.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::{theme::color32, world_rect};
use crate::app::{
    files::preferences::Preferences,
    session::SceneLoaded,
    view::{
        camera::Viewpoint,
        palette::{colors, faded},
    },
};

const SECONDS: f32 = 0.3;

pub(super) fn show(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    time: Res<Time<Real>>,
    preferences: Res<Preferences>,
    mut loaded: MessageReader<SceneLoaded>,
    mut opacity: Local<f32>,
) -> Result {
    // Loading makes one frame long, which must not use up the fade.
    *opacity = (*opacity - time.delta_secs().min(0.1) / SECONDS).max(0.0);
    if loaded.read().count() > 0 && !preferences.reduces_motion {
        *opacity = 1.0;
    }
    if *opacity > 0.0 {
        let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
        painter.rect_filled(
            world_rect(&view),
            0.0,
            color32(faded(colors().backdrop, opacity.powi(2))),
        );
    }
    Ok(())
}
