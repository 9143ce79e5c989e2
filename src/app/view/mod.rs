//! Draws the world. Everything here is derived from the simulation, and changes nothing in it.

pub(crate) mod arena;
pub(crate) mod bodies;
pub(crate) mod bricks;
pub(crate) mod camera;
pub(crate) mod canvas;
pub(crate) mod counters;
pub(crate) mod effects;
pub(crate) mod flow;
pub(crate) mod forecast;
mod ghosts;
pub(crate) mod interpolation;
pub(crate) mod labels;
pub(crate) mod momentum;
#[cfg(feature = "bench-internals")]
pub(crate) mod offscreen;
pub(crate) mod overlays;
pub(crate) mod painter;
pub(crate) mod palette;
pub(crate) mod render;
pub(crate) mod ropes;
pub(crate) mod senses;
mod streaks;
pub(crate) mod trails;
pub(crate) mod walls;
pub(crate) mod wheel_overlay;

use bevy::prelude::*;

use crate::app::session::FrameSystems;
use crate::physics::{Hitbox, PhysicsSystems};
use crate::scene::{
    Appearance,
    tick::{Tick, TickSystems},
};

/// Must come before any body is spawned.
pub(crate) fn require_components(app: &mut App) {
    app.register_required_components::<Hitbox, Appearance>()
        .register_required_components::<Hitbox, interpolation::Previous>()
        .register_required_components::<Hitbox, interpolation::Drawn>();
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<camera::Viewpoint>()
        .init_resource::<canvas::Canvas>()
        .init_resource::<interpolation::LastBounces>()
        .init_resource::<effects::Effects>()
        .init_resource::<flow::HiddenZones>()
        .init_resource::<momentum::Center>()
        .init_resource::<senses::Senses>()
        .init_resource::<streaks::SetOut>()
        .init_resource::<trails::Trails>()
        .init_resource::<overlays::LastContact>()
        .init_resource::<wheel_overlay::WheelOverlay>()
        .add_systems(
            Tick,
            (
                interpolation::remember_positions.before(PhysicsSystems::Prepare),
                (
                    interpolation::remember_bounces,
                    streaks::remember_bounces,
                    trails::extend,
                    overlays::remember_contact,
                )
                    .in_set(TickSystems::Observe),
            ),
        )
        .add_systems(
            Update,
            (
                (interpolation::interpolate, momentum::locate, camera::frame_arena).chain(),
                (palette::follow_scene, canvas::start_frame, senses::follow),
                (arena::draw_backdrop, effects::draw_glows, arena::draw_border).chain(),
                arena::fill_closed_walls,
                (flow::draw, momentum::draw_line).chain(),
                ghosts::draw.run_if(resource_exists::<crate::app::history::tracks::Tracks>),
                trails::draw,
                overlays::draw_tethers,
                (wheel_overlay::draw_cones, streaks::draw).chain(),
                (ropes::draw, walls::draw, effects::draw_turns, bodies::draw).chain(),
                (effects::draw_sparks, effects::age).chain(),
                bodies::mark_own_restitution,
                overlays::draw_target,
                (counters::draw, labels::draw_scenes, overlays::draw_body_overlays, momentum::draw)
                    .chain(),
                (overlays::draw_counts, overlays::draw_names, overlays::draw_score).chain(),
                overlays::draw_contact,
                wheel_overlay::draw,
            )
                .chain()
                .in_set(FrameSystems::Draw),
        )
        .add_systems(Update, labels::arrange.in_set(FrameSystems::Label));
}
