//! Draws the world. Everything here is derived from the simulation, and changes nothing in it.

pub(crate) mod bodies;
pub(crate) mod camera;
pub(crate) mod canvas;
pub(crate) mod effects;
pub(crate) mod flow;
pub(crate) mod forecast;
mod ghosts;
pub(crate) mod interpolation;
pub(crate) mod offscreen;
pub(crate) mod overlays;
pub(crate) mod palette;
mod render;
pub(crate) mod trails;
pub(crate) mod walls;
pub(crate) mod wheel_overlay;

use bevy::prelude::*;

use crate::{
    physics::{Hitbox, PhysicsSystems},
    scene::Appearance,
    session::FrameSystems,
    simulation::{Tick, TickSystems},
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
        .init_resource::<trails::Trails>()
        .init_resource::<overlays::LastContact>()
        .init_resource::<wheel_overlay::WheelOverlay>()
        .add_plugins(render::plugin)
        .add_systems(
            Tick,
            (
                interpolation::remember_positions.before(PhysicsSystems::Prepare),
                (interpolation::remember_bounces, trails::extend, overlays::remember_contact)
                    .in_set(TickSystems::Observe),
            ),
        )
        .add_systems(
            Update,
            (
                (clear_to_arena, camera::frame_arena),
                canvas::start_frame,
                interpolation::interpolate,
                walls::draw_arena,
                flow::draw,
                ghosts::draw.run_if(resource_exists::<crate::history::tracks::Tracks>),
                trails::draw,
                overlays::draw_tethers,
                walls::draw_walls,
                (bodies::draw, effects::draw, effects::age).chain(),
                bodies::mark_own_restitution,
                overlays::draw_target,
                overlays::draw_body_overlays,
                overlays::draw_counts,
                overlays::draw_contact,
                wheel_overlay::draw,
            )
                .chain()
                .in_set(FrameSystems::Draw),
        );
}

pub(crate) fn screen_camera() -> impl Bundle {
    // The shader smooths edges, at a fraction of multisampling's cost.
    (Camera2d, Msaa::Off)
}

fn clear_to_arena(mut clear: ResMut<ClearColor>) {
    let [red, green, blue, _] = palette::colors().arena;
    clear.0 = Color::srgb_u8(red, green, blue);
}
