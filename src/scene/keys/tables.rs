//! The keys, table by table. `docs/scene-file.md` says what each means.

use bevy::math::DVec2;

use super::{Key, Keys, Value, forms::*, key};
use crate::physics::{
    Arrow, Axis, Control, Gate, Hinge, Hitbox, Law, Portal, Rope, Surface, WallDefinition,
    WallMotion,
    WallShape::{self, Circle, Polyline},
    Wheel, WorldSettings,
};
use crate::scene::{
    Body, BodyKind, ColorBy, Experiment, Follow, Look, Palette, Presentation, Scene, Swarm, Switch,
    counter::{Counter, Tally},
    field::Field,
    fixture::{Emitter, Label, Sense, Zone},
    lesson::{Lesson, Mistake, Page},
    limits::*,
    prediction::{Measure, Prediction},
    sound::{Instrument, Sound, Tune},
};

/// Each has a body, what it touches, and the force.
type Contacts = Vec<(u64, u64, DVec2)>;

const BODY_COUNT: Range = 0.0..=BODIES as f64;

pub(crate) const TOP: Keys<Scene> = Keys(&[
    key!("name", presentation.title.name, Field::text),
    key!("description", presentation.title.description, Field::text),
    key!("seed", rules.seed, seed),
]);

pub(crate) const WORLD: Keys<WorldSettings> = Keys(&[
    key!("size", size, Field::size(0.01..=10_000.0), always),
    key!("open", open, Field::boolean),
    key!("gravity", gravity, Field::vector(-10_000.0..=10_000.0)),
    key!("restitution", restitution, Field::restitution, always),
    key!("law", law, Field::word of Law),
    key!("friction", friction, Field::number(FRICTION)),
    key!("inertia", inertia, Field::inertia),
    key!("grip", grip, Field::number(FRACTION)),
    key!("rolling_resistance", rolling_resistance, Field::number(FRACTION)),
    key!("drag", drag, Field::number(DRAG)),
    key!("cloth_friction", cloth_friction, Field::number(CLOTH_FRICTION)),
    key!("reverse_angle", reverse_angle, Field::number(REVERSE_ANGLE)),
    key!("ball_collisions", ball_collisions, Field::boolean),
    key!("max_speed", max_speed, Field::number(MAX_SPEED)),
    key!("body_limit", body_limit, count(0.0..=1e6)),
    key!("tick_rate", tick_rate, Field::number(10.0..=1_000.0)),
]);

pub(crate) const SEEK: Keys<Scene> = Keys(&[
    key!("target", Scene { seek: Some(seek), .. } => seek.target, point),
    key!("strength", Scene { seek: Some(seek), .. } => seek.strength, Field::number(0.0..=10_000.0)),
    key!("follow", rules.follow, Field::word of Follow),
    key!("tethers", presentation.overlays.tethers, Field::boolean),
]);

pub(crate) const VIEW: Keys<Presentation> = Keys(&[
    key!("hitboxes", overlays.hitboxes, Field::boolean),
    key!("velocity", overlays.velocity, Field::boolean),
    key!("acceleration", overlays.acceleration, Field::boolean),
    key!("trails", overlays.trails, Field::boolean),
    key!("contact", overlays.contact, Field::boolean),
    key!("wheels", overlays.wheels, Field::boolean),
    key!("counts", overlays.counts, Field::boolean),
    key!("sleep", overlays.sleep, Field::boolean),
    key!("names", overlays.names, Field::boolean),
    key!("clean", overlays.clean, Field::boolean),
    key!("momentum", overlays.momentum, Field::boolean),
    key!("center_of_mass", overlays.center_of_mass, Field::boolean),
    key!("follow_center", overlays.follow_center, Field::boolean),
    key!("follow", follow, label),
    key!("color_by", color_by, Field::word of ColorBy),
    key!("palette", palette, Field::word of Palette),
]);

pub(crate) const SOUND: Keys<Sound> = Keys(&[
    key!("melody", melody, Field::word of Tune),
    key!("instrument", instrument, Field::word of Instrument),
    key!("gap", gap, Field::number(0.0..=10.0)),
]);

pub(crate) const EXPERIMENT: Keys<Experiment> = Keys(&[
    key!("one_line", is_on_one_line, Field::boolean),
    key!("thermostat", thermostat, Field::number(TEMPERATURE)),
]);

pub(crate) const KIND: Keys<BodyKind> = Keys(&[
    key!("radius", BodyKind { hitbox: Hitbox::Circle { radius }, .. } => *radius, Field::number(RADIUS), always),
    key!("box", BodyKind { hitbox: Hitbox::Box { size }, .. } => *size, Field::size(0.002..=10_000.0), always),
    key!("mass", mass, Field::number(MASS)),
    key!("restitution", restitution, Field::restitution),
    key!("friction", friction, Field::number(FRICTION)),
    key!("drag", drag, Field::number(DRAG)),
    key!("gravity_scale", gravity_scale, Field::number(-1_000.0..=1_000.0)),
    key!("inertia", inertia, Field::inertia),
    key!("spin", spin, Field::number(SPIN)),
    key!("layers", layers.memberships, layer_numbers),
    key!("collides_with", layers.filters, layer_numbers),
    key!("look", appearance.look, Field::word of Look),
    key!("color", appearance.color, Field::color),
]);

pub(crate) const NAME: Keys<Body> = Keys(&[key!("name", name, Field::text)]);
pub(crate) const ID: Keys<Body> = Keys(&[key!("id", ball => ball.id.0, counter)]);
pub(crate) const HISTORY: Keys<Body> = Keys(&[
    key!("bounces", bounces, counter),
    key!("angle", angle, Field::number(SIMULATED_VALUE)),
    key!("just_placed", is_just_placed, Field::boolean),
]);

/// Of a ball's `string` or `rod`.
pub(crate) const ROPE: Keys<Rope> = Keys(&[
    key!("anchor", anchor, point, required "[0, 1]"),
    key!("length", length, Field::number(ROPE_LENGTH), always),
    key!("restitution", restitution, Field::restitution),
]);

pub(crate) const BALL: Keys<Body> = Keys(&[
    key!("position", motion.position, point, required "[0, 1]"),
    key!("velocity", motion.velocity, Field::vector(VELOCITY)),
]);

/// Another way to give a ball's velocity.
pub(crate) const AIM: Keys<(f64, f64)> = Keys(&[
    key!("heading", (heading, _) => *heading, Field::number(ANGLE), required "30"),
    key!("speed", (_, speed) => *speed, Field::number(SPEED), required "2"),
]);

pub(crate) const WHEEL: Keys<Wheel> = Keys(&[
    key!("turn", turn, Field::number(SIMULATED_VALUE)),
    key!("reversals", reversals, counter),
    key!("counter_clockwise", counter_clockwise, Field::boolean),
    key!("last_move", last_move, Field::vector(VELOCITY)),
    key!("last_position", last_position, point),
]);

pub(crate) const SWARM: Keys<Swarm> = Keys(&[
    key!("count", count, count(BODY_COUNT), required "10"),
    key!("speed", speed, Field::number(SPEED)),
    key!("region", region, region),
]);

pub(crate) const SHAPE: Keys<WallShape> = Keys(&[
    key!("points", Polyline { points: all, .. } => *all, points, always),
    key!("closed", Polyline { closed, .. } => *closed, Field::boolean),
    key!("center", Circle { center, .. } => *center, point, required "[0, 0]"),
    key!("radius", Circle { radius, .. } => *radius, Field::number(RADIUS), required "0.5"),
    key!("arc", Circle { arc: ends, .. } => *ends, arc),
]);

pub(crate) const SURFACE: Keys<Surface> = Keys(&[
    key!("restitution", restitution, Field::restitution),
    key!("friction", friction, Field::number(FRICTION)),
    key!("grip", grip, Field::number(FRACTION)),
    key!("rolling_resistance", rolling_resistance, Field::number(FRACTION)),
    key!("belt", belt, Field::number(-1_000.0..=1_000.0)),
    key!("launch_vx", launch_vx, Field::number(VELOCITY)),
    key!("launch_vy", launch_vy, Field::number(VELOCITY)),
    key!("one_way", one_way, Field::boolean),
    key!("layers", layers.memberships, layer_numbers),
    key!("collides_with", layers.filters, layer_numbers),
]);

pub(crate) const WALL: Keys<WallDefinition> = Keys(&[
    key!("color", color, Field::color),
    key!("hits", effects.hits, whole_number(1.0..=1e9)),
    key!("struck", effects.struck, whole_number(0.0..=1e9)),
    key!("score", effects.score, whole_number(0.0..=1e9)),
    key!("grow", effects.grow, Field::number(0.01..=100.0)),
    key!("split", effects.split, whole_number(1.0..=100.0)),
    key!("paint", effects.paint, Field::color),
    key!("divider", is_divider, Field::boolean),
    key!("taken_out", is_taken_out, Field::boolean),
    key!("home", home, Field::number(COORDINATE)),
]);

pub(crate) const FLIPPER: Keys<Control> = Keys(&[
    key!("key", Control::Flipper { key, .. } => *key, Field::word of Arrow, required "\"left\""),
    key!("flip", Control::Flipper { flip, .. } => *flip, Field::number(-170.0..=170.0), required "60"),
    key!("flip_speed", Control::Flipper { speed, .. } => *speed, Field::number(1.0..=3_600.0)),
]);

pub(crate) const PADDLE: Keys<Control> = Keys(&[
    key!("follow", Control::Follow { axis, .. } => *axis, Field::word of Axis, required "\"x\""),
    key!("follow_speed", Control::Follow { speed, .. } => *speed, Field::number(0.001..=1_000.0)),
]);

pub(crate) const PISTON: Keys<Control> = Keys(&[
    key!("piston", Control::Piston { target, .. } => *target, Field::number(COORDINATE), required "2"),
    key!("piston_speed", Control::Piston { speed, .. } => *speed, Field::number(0.001..=1_000.0)),
]);

pub(crate) const MOTION: Keys<WallMotion> = Keys(&[
    key!("slide", slide, point),
    key!("period", period, Field::number(0.1..=10_000.0)),
    key!("phase", phase, Field::number(FRACTION)),
    key!("spin", spin, Field::number(-3_600.0..=3_600.0)),
    key!("pivot", pivot, point),
    key!("turned", turned, Field::number(ANGLE)),
]);

/// Of a wall's `hinge`.
pub(crate) const HINGE: Keys<Hinge> = Keys(&[
    key!("inertia", inertia, Field::number(1e-12..=1e18), required "0.5"),
    key!("limits", limits, hinge_limits),
    key!("spring", spring, Field::number(0.0..=1e18)),
    key!("damping", damping, Field::number(0.0..=1e18)),
    key!("motor", motor, Field::number(-3_600.0..=3_600.0)),
    key!("torque", torque, Field::number(0.0..=1e18)),
]);

/// Bodies decide a hinged wall's rate and angle, and every save must open.
pub(crate) const HINGED_MOTION: Keys<WallMotion> = Keys(&[
    key!("spin", spin, Field::number(SIMULATED_VALUE)),
    key!("pivot", pivot, point),
    key!("turned", turned, Field::number(SIMULATED_VALUE)),
]);

pub(crate) const GATE: Keys<Gate> = Keys(&[
    key!("opens_at", opens_at, Field::number(GATE_SECONDS)),
    key!("closes_at", closes_at, Field::number(GATE_SECONDS)),
    key!("repeats", repeats, Field::number(0.001..=1e6)),
    key!("opened_by", opened_by, switch_name),
]);

pub(crate) const GATE_STATE: Keys<Gate> = Keys(&[
    key!("elapsed", elapsed, Field::number(0.0..=1e60)),
    key!("is_open", is_open, Field::boolean),
]);

pub(crate) const PORTAL: Keys<Portal> = Keys(&[
    key!("from", from, segment, required "[[-1, -1], [1, -1]]"),
    key!("to", to, segment, required "[[-1, 1], [1, 1]]"),
]);

pub(crate) const SWITCH: Keys<Switch> = Keys(&[
    key!("name", name, switch_name, required "\"door\""),
    key!("region", region, region, required "[-1, -2, 1, -1.5]"),
    key!("needs", needs, positive_count(1.0..=SWITCH_BODIES as f64)),
    key!("entered", entered, body_ids),
]);

pub(crate) const EMITTER: Keys<Emitter> = Keys(&[
    key!("position", position, point, required "[0, 1]"),
    key!("rate", rate, Field::number(0.0..=10_000.0), always),
    key!("heading", heading, Field::number(ANGLE), always),
    key!("spread", spread, Field::number(0.0..=360.0)),
    key!("speed", speed, Field::number(SPEED)),
    key!("limit", limit, count(BODY_COUNT)),
    key!("due", due, Field::number(FRACTION)),
]);

pub(crate) const ZONE: Keys<Zone> = Keys(&[
    key!("region", region, region, required "[-1, -2, 1, -1.5]"),
    key!("sense", sense, Field::word of Sense),
]);

pub(crate) const COUNTER: Keys<Counter> = Keys(&[
    key!("region", region, region, required "[-3, -2, 3, -1]"),
    key!("bins", bins, positive_count(1.0..=1_000.0)),
    key!("color", color, Field::color),
    key!("shows", shows, Field::word of Tally),
    key!("entered", entered, counts),
]);

pub(crate) const LABEL: Keys<Label> = Keys(&[
    key!("position", position, point, required "[0, 1.5]"),
    key!("text", text, label, required "\"Before\""),
    key!("size", size, Field::number(8.0..=48.0)),
]);

pub(crate) const PREDICTION: Keys<Prediction> = Keys(&[
    key!("question", question, Field::text, required "\"How fast will it go?\""),
    key!("choices", choices, choices),
    key!("answer", answer, choice_number),
    key!("measure", measure, Field::word of Measure),
    key!("body", body, Field::text),
    key!("counter", counter, count(0.0..=EMITTERS_AND_ZONES as f64)),
    key!("seconds", seconds, Field::number(LEVEL_SECONDS), always),
    key!("tolerance", tolerance, tolerance),
    key!("explanation", explanation, Field::text),
    key!("restitution", set_up.restitution, Field::restitution),
    key!("masses", set_up.masses, masses),
    key!("thermostat", set_up.thermostat, Field::number(TEMPERATURE)),
    key!("piston", set_up.piston, Field::number(COORDINATE)),
    key!("take_out", set_up.opens, Field::boolean),
]);

pub(crate) const LESSON: Keys<Lesson> = Keys(&[
    key!("text", text, Field::text, required "\"A ball falls.\""),
    key!("try", task, Field::text),
    key!("try_touch", touch_task, Field::text),
    key!("lab", page, Field::word of Page),
    key!("mistake", mistake, Field::word of Mistake),
    key!("a", Lesson { vectors: Some([a, _]), .. } => *a, point, required "[2, 1]"),
    key!("b", Lesson { vectors: Some([_, b]), .. } => *b, point, required "[-1, 1]"),
]);

/// The next id and the score; the contacts between bodies, and those with pieces of wall; and the
/// force against rolling in each of the former.
pub(crate) const STATE: Keys<([u64; 2], [Contacts; 2], Vec<f64>)> = Keys(&[
    key!("next_id", ([next_id, _], _, _) => *next_id, counter, always),
    key!("score", ([_, score], _, _) => *score, counter),
    key!("contacts", (_, [all, _], _) => *all, contacts(0.0..=HIGHEST_COUNT as f64)),
    key!("rolling_forces", (_, _, all) => *all, forces),
    key!("wall_contacts", (_, [_, all], _) => *all, contacts(0.0..=u32::MAX as f64)),
]);
