//! A hinged wall's values.

use bevy_egui::egui::Ui;

use super::POSITION;
use crate::app::{
    language::phrase,
    panel::{
        number_input::{NumberInput, Unit},
        widgets::{self, FIELD_WIDTH, row},
    },
    tools::hinges::{Loads, Suited, TILT, unhinge},
};
use crate::physics::{Hinge, WallDefinition, WallMotion};
use crate::scene::{keys::HINGE, limits};

const LEAST: NumberInput = NumberInput::new(
    phrase!("hinge-range"),
    Unit::Degrees,
    -180.0..=0.0,
    *limits::ANGLE.start()..=0.0,
    0,
);
const MOST: NumberInput = NumberInput { allowed: 0.0..=*limits::ANGLE.end(), ..LEAST };
const MOTOR: NumberInput = NumberInput::new(
    phrase!("hinge-motor"),
    Unit::DegreesPerSecond,
    -360.0..=360.0,
    HINGE.range("motor"),
    0,
);
/// The rate of a new motor, in degrees a second.
const USUAL_RATE: f64 = -60.0;
const LARGEST: f64 = 1e9;

pub(super) fn switch(ui: &mut Ui, wall: &mut WallDefinition, loads: &Loads) {
    let mut is_hinged = wall.hinge.is_some();
    if widgets::switch(ui, phrase!("wall-hinged"), &mut is_hinged).changed() {
        match is_hinged {
            true => loads.hinge(wall, wall.shape_at(0.0).center()),
            false => unhinge(wall),
        }
    }
}

pub(super) fn show(ui: &mut Ui, wall: &mut WallDefinition, loads: &Loads) {
    let (Some(hinge), Some(motion)) = (&mut wall.hinge, wall.motion) else { return };
    values(ui, hinge, loads.suited(&wall.shape, motion.pivot));
    let mut pivot = motion.pivot;
    if POSITION.named(phrase!("hinge-pivot")).pair(ui, &mut pivot).changed() {
        // The wall goes back to where it is drawn, so that its limits stay what they were.
        wall.motion = Some(WallMotion::about(pivot));
    }
    ui.separator();
}

/// Shows the first hinged wall's values, and gives the others only those that change.
pub(super) fn of_several(ui: &mut Ui, walls: &mut [&mut WallDefinition], loads: &Loads) {
    let first = walls.iter().find_map(|wall| Some((&wall.shape, wall.hinge?, wall.motion?)));
    let Some((shape, before, motion)) = first else { return };
    let mut after = before;
    values(ui, &mut after, loads.suited(shape, motion.pivot));
    ui.separator();
    let carried = |own: f64, [old, new]: [f64; 2]| if new == old { own } else { new };
    for hinge in walls.iter_mut().flat_map(|wall| &mut wall.hinge) {
        *hinge = Hinge {
            inertia: carried(hinge.inertia, [before.inertia, after.inertia]),
            spring: carried(hinge.spring, [before.spring, after.spring]),
            damping: carried(hinge.damping, [before.damping, after.damping]),
            motor: carried(hinge.motor, [before.motor, after.motor]),
            torque: carried(hinge.torque, [before.torque, after.torque]),
            limits: if after.limits == before.limits { hinge.limits } else { after.limits },
        };
    }
}

fn values(ui: &mut Ui, hinge: &mut Hinge, suited: Suited) {
    // A drag changes a value at a pace that suits the wall. One that ends at zero would lose its field.
    let input = |name, unit, usual: f64, least: f64| {
        let decimals = (1.0 - usual.log10().floor()).clamp(0.0, 6.0) as usize;
        NumberInput::new(
            name,
            unit,
            0.0..=4.0 * usual,
            least.min(usual)..=LARGEST.max(usual),
            decimals,
        )
    };
    input(phrase!("hinge-inertia"), Unit::MomentOfInertia, suited.inertia, 0.001)
        .row(ui, &mut hinge.inertia);
    input(phrase!("hinge-damping"), Unit::TorqueSeconds, suited.inertia, 0.0)
        .row(ui, &mut hinge.damping);
    let mut spring = Some(hinge.spring).filter(|&it| it > 0.0);
    input(phrase!("hinge-spring"), Unit::Torque, suited.spring, 0.001).optional(
        ui,
        &mut spring,
        suited.spring,
    );
    hinge.spring = spring.unwrap_or(0.0);

    let had_motor = hinge.torque > 0.0;
    let mut motor = had_motor.then_some(hinge.motor);
    MOTOR.optional(ui, &mut motor, USUAL_RATE);
    if motor.is_some() != had_motor {
        (hinge.motor, hinge.torque) = motor.map_or((0.0, 0.0), |rate| (rate, suited.torque));
    }
    ui.scope(|ui| {
        if let Some(rate) = motor {
            hinge.motor = rate;
            input(phrase!("hinge-torque"), Unit::Torque, suited.torque, 0.001)
                .row(ui, &mut hinge.torque);
        }
    });

    let mut is_limited = hinge.limits.is_some();
    if widgets::switch(ui, phrase!("hinge-limits"), &mut is_limited).changed() {
        hinge.limits = is_limited.then_some([-TILT, TILT]);
    }
    ui.scope(|ui| {
        if let Some([least, most]) = &mut hinge.limits {
            row(ui, LEAST.name, 2.0, |ui| {
                LEAST.field(ui, least) | MOST.sized_field(ui, most, FIELD_WIDTH)
            });
        }
    });
}
