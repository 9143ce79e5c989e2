//! Draws the world. Everything here is derived from the simulation, and changes nothing in it.

pub(crate) mod arena;
pub(crate) mod bodies;
pub(crate) mod bricks;
pub(crate) mod camera;
pub(crate) mod canvas;
pub(crate) mod context;
pub(crate) mod counters;
pub(crate) mod effects;
pub(crate) mod flow;
pub(crate) mod follow;
pub(crate) mod forecast;
pub(crate) mod gates;
mod ghosts;
pub(crate) mod hinges;
pub(crate) mod interpolation;
mod label_layout;
pub(crate) mod labels;
mod momentum;
#[cfg(feature = "bench-internals")]
pub(crate) mod offscreen;
pub(crate) mod overlays;
pub(crate) mod painter;
pub(crate) mod palette;
pub(crate) mod portals;
pub(crate) mod render;
pub(crate) mod ropes;
mod streaks;
pub(crate) mod switches;
mod tracking;
pub(crate) mod trails;
pub(crate) mod turn_marks;
pub(crate) mod walls;
mod wheel_direction;
pub(crate) mod wheel_overlay;

use bevy::prelude::*;

use crate::app::{history::tracks::Tracks, session::FrameSystems};
use crate::physics::{Hitbox, PhysicsSystems};
use crate::scene::{
    Appearance,
    tick::{Tick, TickSystems},
};

/// This must run before any body is spawned.
pub(crate) fn require_components(app: &mut App) {
    app.register_required_components::<Hitbox, Appearance>()
        .register_required_components::<Hitbox, interpolation::Previous>()
        .register_required_components::<Hitbox, interpolation::Drawn>();
}

pub(crate) fn plugin(app: &mut App) {
    let observe = (
        interpolation::remember_bounces,
        streaks::remember_bounces,
        trails::extend,
        overlays::remember_contact,
        turn_marks::observe,
    );
    let prepare = (
        (
            interpolation::interpolate,
            momentum::locate,
            follow::follow,
            tracking::track,
            camera::frame_arena,
        )
            .chain(),
        (palette::follow_scene, canvas::start_frame, wheel_direction::follow, turn_marks::age),
    );
    let back_to_front = (
        (arena::draw_backdrop, effects::draw_glows, arena::draw_border).chain(),
        (arena::fill_closed_walls, flow::draw, momentum::draw_line).chain(),
        (switches::draw, portals::draw).chain(),
        ghosts::draw.run_if(resource_exists::<Tracks>),
        (trails::draw, overlays::draw_tethers, streaks::draw).chain(),
        (ropes::draw, hinges::draw_stands, walls::draw, gates::draw, hinges::draw_axles).chain(),
        (bodies::draw, turn_marks::draw).chain(),
        (effects::draw_sparks, effects::age, bodies::mark_own_restitution).chain(),
        (overlays::draw_target, counters::draw, label_layout::draw_scene_labels).chain(),
        (overlays::draw_body_overlays, momentum::draw, overlays::draw_counts).chain(),
        (overlays::draw_names, overlays::draw_score, overlays::draw_contact).chain(),
        wheel_overlay::draw,
    );
    let draw = (prepare, back_to_front.chain()).chain();
    app.init_resource::<camera::Viewpoint>()
        .init_resource::<canvas::Canvas>()
        .init_resource::<interpolation::LastBounces>()
        .init_resource::<effects::Effects>()
        .init_resource::<flow::HiddenZones>()
        .init_resource::<follow::CameraSubject>()
        .init_resource::<momentum::CenterOfMass>()
        .init_resource::<wheel_direction::ShownDirections>()
        .init_resource::<streaks::StreakStarts>()
        .init_resource::<trails::Trails>()
        .init_resource::<turn_marks::TurnMarks>()
        .init_resource::<overlays::LastContact>()
        .init_resource::<wheel_overlay::WheelOverlay>()
        .add_systems(Tick, interpolation::remember_positions.before(PhysicsSystems::Prepare))
        .add_systems(Tick, observe.in_set(TickSystems::Observe))
        .add_systems(Update, draw.in_set(FrameSystems::Draw))
        .add_systems(Update, label_layout::arrange.in_set(FrameSystems::Label));
}
