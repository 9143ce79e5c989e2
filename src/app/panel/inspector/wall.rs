//! A wall's values.

use bevy::math::DVec2;
use bevy_egui::egui::Ui;

use super::{HEADING, POSITION, body::VELOCITY, effects, gate, hinge};
use crate::app::{
    edit::Similarity,
    language::phrase,
    panel::{
        WorldState,
        color::color_row,
        kind::{OWN_RESTITUTION, RADIUS},
        layers,
        number_input::{NumberInput, Unit},
        property::shared,
        spin::{GRIP, ROLLING_RESISTANCE},
        toolbar,
        widgets::switch,
        world::FRICTION,
    },
    tools::{reshape, sketch},
    view::walls::SurfaceKind,
};
use crate::physics::{
    Surface, WallDefinition, WallMotion, WallShape, WorldSettings,
    components::wall_shape::start_and_sweep, geometry::Pose,
};
use crate::scene::{
    keys::{MOTION, SURFACE},
    limits,
};

pub(super) const LENGTH: NumberInput =
    NumberInput { name: phrase!("wall-length"), allowed: limits::RADIUS, ..POSITION };
const SWEEP: NumberInput =
    NumberInput { name: phrase!("wall-sweep"), allowed: 1.0..=360.0, ..HEADING };
const OWN_ROLLING: NumberInput = NumberInput { name: phrase!("own-rolling"), ..ROLLING_RESISTANCE };
const BELT: NumberInput =
    NumberInput { name: phrase!("belt-speed"), allowed: SURFACE.range("belt"), ..VELOCITY };
pub(super) const SPIN: NumberInput = NumberInput::new(
    phrase!("wall-spin"),
    Unit::DegreesPerSecond,
    -360.0..=360.0,
    MOTION.range("spin"),
    0,
);
pub(super) const PERIOD: NumberInput =
    NumberInput::new(phrase!("wall-period"), Unit::Seconds, 0.5..=10.0, MOTION.range("period"), 1);

pub(super) fn show(ui: &mut Ui, wall: &mut WallDefinition, world: &WorldState) {
    let settings = &*world.settings;
    // What makes the wall a hinge or a gate comes first, where it needs no scrolling.
    ui.horizontal(|ui| {
        hinge::switch(ui, wall, &world.loads);
        gate::switch(ui, wall);
    });
    ui.scope(|ui| {
        if let Some(gate) = &mut wall.gate {
            gate::show(ui, gate, world);
            ui.separator();
        }
    });
    ui.scope(|ui| hinge::show(ui, wall, &world.loads));
    let mut kind = SurfaceKind::of(&wall.surface);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if toolbar::surfaces(ui, &mut kind) {
            sketch::resurface(wall, kind, settings);
        }
    });
    shape(ui, wall);
    OWN_RESTITUTION.optional(ui, &mut wall.surface.restitution, settings.restitution);
    surface(ui, &mut [&mut wall.surface], settings);
    color_row(ui, phrase!("color"), phrase!("wall-color-none"), &mut wall.color);
    let is_hinged = wall.hinge.is_some();
    ui.scope(|ui| (wall.control.is_none() && !is_hinged).then(|| motion(ui, wall, settings)));
    let is_moved = wall.control.is_none() && wall.motion.is_some();
    ui.scope(|ui| (!is_moved).then(|| effects::control(ui, wall)));
    switch(ui, phrase!("wall-one-way"), &mut wall.surface.one_way);
    effects::show(ui, &mut [&mut wall.effects]);
    layers::show(ui, &mut wall.surface.layers);
}

/// Each property of a surface is one row here, but for K, which bodies have too.
pub(super) fn surface(ui: &mut Ui, all: &mut [&mut Surface], world: &WorldSettings) {
    shared(ui, all.iter_mut().map(|it| &mut it.friction), |ui, own| {
        FRICTION.named(phrase!("own-friction")).optional(ui, own, world.friction)
    });
    shared(ui, all.iter_mut().map(|it| &mut it.grip), |ui, own| {
        GRIP.named(phrase!("own-grip")).optional(ui, own, world.grip)
    });
    shared(ui, all.iter_mut().map(|it| &mut it.rolling_resistance), |ui, own| {
        OWN_ROLLING.optional(ui, own, world.rolling_resistance)
    });
    shared(ui, all.iter_mut().flat_map(|it| &mut it.belt), |ui, speed| BELT.row(ui, speed));
    let mut springs = Vec::from_iter(all.iter_mut().filter(|it| it.is_spring()));
    shared(ui, springs.iter_mut().map(|it| &mut it.launch_vx), |ui, own| {
        VELOCITY.named(phrase!("launch-vx")).optional(ui, own, 0.0)
    });
    shared(ui, springs.iter_mut().map(|it| &mut it.launch_vy), |ui, own| {
        VELOCITY.named(phrase!("launch-vy")).optional(ui, own, 0.0)
    });
}

fn shape(ui: &mut Ui, wall: &mut WallDefinition) {
    let center = wall.shape.center();
    let mut position = center;
    if POSITION.pair(ui, &mut position).changed() {
        *wall = Similarity::shift(position - center).wall(wall);
    }
    let angle = match &mut wall.shape {
        WallShape::Polyline { points, closed } => {
            let closing = if *closed { points[0].distance(points[points.len() - 1]) } else { 0.0 };
            let before = reshape::open_length(points) + closing;
            let mut length = before;
            if LENGTH.row(ui, &mut length).changed() {
                let scale = length / before;
                points.iter_mut().for_each(|point| *point = center + (*point - center) * scale);
            }
            Some(reshape::baseline(points, *closed).to_angle().to_degrees())
        }
        WallShape::Circle { radius, arc, .. } => {
            RADIUS.row(ui, radius);
            let (start, mut sweep) = arc.map_or((0.0, 360.0), start_and_sweep);
            if SWEEP.row(ui, &mut sweep).changed() {
                *arc = (sweep < 360.0).then_some([start, start + sweep]);
            }
            arc.map(|_| start)
        }
    };
    ui.scope(|ui| {
        if let Some(mut wanted) = angle
            && HEADING.named(phrase!("wall-angle")).row(ui, &mut wanted).changed()
        {
            *wall = Similarity::turn(center, wanted - angle.unwrap_or(0.0)).wall(wall);
        }
    });
}

fn motion(ui: &mut Ui, wall: &mut WallDefinition, settings: &WorldSettings) {
    let mut motion = wall.motion.unwrap_or(WallMotion::about(wall.shape.center()));
    let (mut spins, mut slides) = (motion.spin != 0.0, motion.slide != DVec2::ZERO);
    let switches = ui.horizontal(|ui| {
        if switch(ui, phrase!("wall-spins"), &mut spins).changed() {
            motion.spin = if spins { 60.0 } else { 0.0 };
        }
        if switch(ui, phrase!("wall-slides"), &mut slides).changed() {
            // The wall stops where it is, and a new slide starts toward the middle.
            let shift = motion.pose(0.0).point(motion.pivot) - motion.pivot;
            wall.shape = wall.shape.posed(&Pose::shift(shift));
            motion = WallMotion { pivot: motion.pivot + shift, phase: 0.0, ..motion };
            let reach = 0.25 * settings.size.x * if motion.pivot.x > 0.0 { -1.0 } else { 1.0 };
            motion.slide = if slides { DVec2::X * reach } else { DVec2::ZERO };
        }
        !spins && !slides
    });
    if switches.inner {
        wall.motion = wall.motion.map(|_| motion);
        return (wall.shape, wall.motion) = (wall.shape_at(0.0).into_owned(), None);
    }
    // A value that is dragged through zero must not lose its field.
    let is_dragging = ui.ctx().dragged_id().is_some();
    let before = motion;
    ui.scope(|ui| spins.then(|| SPIN.row(ui, &mut motion.spin)));
    if slides {
        POSITION.named(phrase!("wall-slide")).pair(ui, &mut motion.slide);
        PERIOD.row(ui, &mut motion.period);
    }
    let has_stopped = (spins && motion.spin == 0.0) || (slides && motion.slide == DVec2::ZERO);
    wall.motion = Some(if is_dragging && has_stopped { before } else { motion });
}
