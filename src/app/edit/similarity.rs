//! The one transform that moves, turns, scales and mirrors bodies and fixtures.
//!
//! What it gives behaves as the image of what it took: a mirrored belt runs the other way. Speeds grow
//! with the square root of the scale, so that a throw under the same gravity keeps its shape. Masses,
//! rates and periods stay as they are.

use bevy::math::DVec2;

use crate::physics::{
    Arrow, Axis, Control, Hinge, Hitbox, Motion, Portal, Rope, Surface, WallDefinition, WallMotion,
    WallShape,
    components::wall_shape::start_and_sweep,
    geometry::{Bounds, direction},
};
use crate::scene::{
    Body, BodyKind, Switch,
    fixture::{Emitter, Fixture, Label, Sense, Zone},
    keys::{HINGE, KIND, SURFACE},
    limits::{self, Range},
};

/// A mirror from left to right, a scaling and a turn, all about the origin, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Similarity {
    is_mirrored: bool,
    scale: f64,
    /// Counter-clockwise.
    degrees: f64,
    shift: DVec2,
}

impl Similarity {
    pub const IDENTITY: Self =
        Self { is_mirrored: false, scale: 1.0, degrees: 0.0, shift: DVec2::ZERO };

    pub fn shift(shift: DVec2) -> Self {
        Self { shift, ..Self::IDENTITY }
    }

    pub fn turn(center: DVec2, degrees: f64) -> Self {
        Self { degrees, ..Self::IDENTITY }.about(center)
    }

    pub fn scale(center: DVec2, scale: f64) -> Self {
        Self { scale, ..Self::IDENTITY }.about(center)
    }

    /// Swaps left and right.
    pub fn mirror_x(center: DVec2) -> Self {
        Self { is_mirrored: true, ..Self::IDENTITY }.about(center)
    }

    /// Swaps top and bottom.
    pub fn mirror_y(center: DVec2) -> Self {
        Self { is_mirrored: true, degrees: 180.0, ..Self::IDENTITY }.about(center)
    }

    pub fn then_shift(self, shift: DVec2) -> Self {
        Self { shift: self.shift + shift, ..self }
    }

    fn about(self, center: DVec2) -> Self {
        self.then_shift(center - self.direction(center) * self.scale)
    }

    pub fn point(&self, point: DVec2) -> DVec2 {
        round_off(self.direction(point) * self.scale + self.shift)
    }

    /// The upright rectangle that holds the image of `bounds`.
    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        let images = corners(bounds).map(|corner| self.point(corner));
        images.into_iter().fold(Bounds::EMPTY, Bounds::including)
    }

    pub fn body(&self, body: &Body) -> Body {
        let motion =
            Motion::new(self.point(body.motion.position), self.velocity(body.motion.velocity));
        let rope = body.rope.as_deref().map(|rope| {
            let length = clamped(self.length(rope.length), limits::ROPE_LENGTH);
            Box::new(Rope { anchor: self.point(rope.anchor), length, ..*rope })
        });
        let mut wheel = body.wheel.clone();
        if let Some(wheel) = &mut wheel {
            wheel.last_position = wheel.last_position.map(|place| self.point(place));
        }
        Body { motion, rope, wheel, kind: self.kind(body.kind), ..body.clone() }
    }

    pub fn fixture(&self, fixture: &Fixture) -> Fixture {
        match fixture {
            Fixture::Wall(wall) => Fixture::Wall(self.wall(wall)),
            Fixture::Emitter(emitter) => Fixture::Emitter(Emitter {
                position: self.point(emitter.position),
                heading: self.heading(emitter.heading),
                speed: self.speed(emitter.speed, limits::SPEED),
                kind: self.kind(emitter.kind),
                ..*emitter
            }),
            Fixture::Zone(zone) => {
                let sense = zone.sense.map(|sense| self.sense(sense));
                Fixture::Zone(Zone { region: self.region(zone.region), sense, ..*zone })
            }
            Fixture::Counter(counter) => {
                Fixture::Counter(counter.over(self.region(counter.region)))
            }
            Fixture::Switch(switch) => {
                Fixture::Switch(Switch { region: self.region(switch.region), ..switch.clone() })
            }
            // A mirror swaps the ends of each mouth, which keeps its sides.
            Fixture::Portal(portal) => {
                let [from, to] = [portal.from, portal.to].map(|[first, second]| {
                    let ends = if self.is_mirrored { [second, first] } else { [first, second] };
                    ends.map(|end| self.point(end))
                });
                Fixture::Portal(Portal::new(from, to))
            }
            Fixture::Label(label) => {
                Fixture::Label(Label { position: self.point(label.position), ..label.clone() })
            }
        }
    }

    pub fn wall(&self, wall: &WallDefinition) -> WallDefinition {
        let shape = self.shape(&wall.shape);
        let (mut control, mut home) = (wall.control, wall.home);
        match &mut control {
            Some(Control::Flipper { key, flip, .. }) => {
                (*key, *flip) = (self.key(*key), self.signed(*flip))
            }
            Some(Control::Follow { axis, .. }) => *axis = self.axis(*axis),
            // A piston would otherwise go straight back to its old target.
            Some(Control::Piston { target, .. }) => {
                let [before, after] = [&wall.shape, &shape].map(|it| it.bounds().center().x);
                if (after - before).abs() > limits::SHORTEST_WALL {
                    (*target, home) = (after, None);
                }
            }
            None => {}
        }
        let motion = wall.motion.map(|motion| self.motion(motion));
        WallDefinition {
            shape,
            surface: self.surface(wall.surface),
            motion,
            control,
            home,
            hinge: wall.hinge.map(|hinge| self.hinge(hinge)),
            ..wall.clone()
        }
    }

    /// A mirror reverses the order of the points, which keeps a one-way wall's solid side.
    pub fn shape(&self, shape: &WallShape) -> WallShape {
        match *shape {
            WallShape::Polyline { ref points, closed } => {
                let mut points = Vec::from_iter(points.iter().map(|&point| self.point(point)));
                if self.is_mirrored {
                    points.reverse();
                }
                WallShape::Polyline { points, closed }
            }
            WallShape::Circle { center, radius, arc } => {
                let arc = arc.map(|arc| {
                    let (start, sweep) = start_and_sweep(arc);
                    let start = if self.is_mirrored { 180.0 - start - sweep } else { start };
                    let start = rounded(start + self.degrees).rem_euclid(360.0);
                    [start, rounded(start + sweep)]
                });
                WallShape::Circle { center: self.point(center), radius: self.length(radius), arc }
            }
        }
    }

    fn surface(&self, surface: Surface) -> Surface {
        let belt = surface.belt.map(|belt| self.signed(self.speed(belt, SURFACE.range("belt"))));
        let own = [surface.launch_vx, surface.launch_vy];
        let launch = self.velocity(own.map(|part| part.unwrap_or(0.0)).into());
        // A spring that sets one part of a velocity to zero can do so only along x or y.
        let is_upright = self.degrees % 90.0 == 0.0;
        let [launch_vx, launch_vy] = [0, 1].map(|axis| {
            let was_set = own[axis ^ usize::from(self.swaps_axes())].is_some();
            (launch[axis] != 0.0 || (was_set && (is_upright || launch == DVec2::ZERO)))
                .then_some(clamped(launch[axis], SURFACE.range("launch_vx")))
        });
        Surface { belt, launch_vx, launch_vy, ..surface }
    }

    fn motion(&self, motion: WallMotion) -> WallMotion {
        WallMotion {
            pivot: self.point(motion.pivot),
            slide: round_off(self.direction(motion.slide) * self.scale),
            spin: self.signed(motion.spin),
            turned: self.signed(motion.turned),
            ..motion
        }
    }

    /// The wall keeps its mass, and answers the same bodies with the same angles.
    fn hinge(&self, hinge: Hinge) -> Hinge {
        let scaled = |value: f64, factor: f64, key| {
            // An inertia may be tiny, so this rounds to nine digits and not to nine decimals.
            let tidy = format!("{:.8e}", value * factor).parse().unwrap_or(value);
            if factor == 1.0 { value } else { clamped(tidy, HINGE.range(key)) }
        };
        let limits = hinge.limits.map(|[least, most]| {
            if self.is_mirrored { [most, least] } else { [least, most] }.map(|it| self.signed(it))
        });
        Hinge {
            inertia: scaled(hinge.inertia, self.scale * self.scale, "inertia"),
            spring: scaled(hinge.spring, self.scale, "spring"),
            damping: scaled(hinge.damping, self.scale * self.scale.sqrt(), "damping"),
            torque: scaled(hinge.torque, self.scale, "torque"),
            motor: self.signed(hinge.motor),
            limits,
        }
    }

    fn kind(&self, kind: BodyKind) -> BodyKind {
        let hitbox = match kind.hitbox {
            Hitbox::Circle { radius } => {
                Hitbox::Circle { radius: clamped(self.length(radius), limits::RADIUS) }
            }
            Hitbox::Box { size } => {
                Hitbox::Box { size: self.size(size).map(|side| clamped(side, KIND.range("box"))) }
            }
        };
        BodyKind { hitbox, spin: self.signed(kind.spin), ..kind }
    }

    /// A region is always upright, so it takes only the nearest quarter turn.
    fn region(&self, region: Bounds) -> Bounds {
        let center = self.direction(region.center()) * self.scale + self.shift;
        let half = 0.5 * self.size(region.size());
        Bounds { min: round_off(center - half), max: round_off(center + half) }
    }

    fn size(&self, size: DVec2) -> DVec2 {
        let size = size.map(|side| self.length(side));
        if self.swaps_axes() { DVec2::new(size.y, size.x) } else { size }
    }

    /// A heading goes clockwise from straight up.
    fn heading(&self, heading: f64) -> f64 {
        if !self.is_mirrored && self.degrees == 0.0 {
            return heading;
        }
        rounded(180.0 - (180.0 - self.signed(heading) + self.degrees).rem_euclid(360.0))
    }

    fn sense(&self, sense: Sense) -> Sense {
        match sense {
            _ if !self.is_mirrored => sense,
            Sense::Clockwise => Sense::CounterClockwise,
            Sense::CounterClockwise => Sense::Clockwise,
        }
    }

    /// A left flipper's mirror image is a right one.
    fn key(&self, key: Arrow) -> Arrow {
        match key {
            _ if !self.is_mirrored || self.direction(DVec2::X).x > 0.0 => key,
            Arrow::Left => Arrow::Right,
            Arrow::Right => Arrow::Left,
            Arrow::Up | Arrow::Down => key,
        }
    }

    fn axis(&self, axis: Axis) -> Axis {
        match axis {
            Axis::X if self.swaps_axes() => Axis::Y,
            Axis::Y if self.swaps_axes() => Axis::X,
            _ => axis,
        }
    }

    fn swaps_axes(&self) -> bool {
        let turn = direction(self.degrees);
        turn.y.abs() > turn.x.abs()
    }

    /// Mirrors and turns a vector, and keeps its length.
    fn direction(&self, vector: DVec2) -> DVec2 {
        direction(self.degrees).rotate(vector.with_x(self.signed(vector.x)))
    }

    fn velocity(&self, velocity: DVec2) -> DVec2 {
        let image = self.direction(velocity) * self.scale.sqrt();
        if image == velocity { velocity } else { round_off(image) }
    }

    fn length(&self, length: f64) -> f64 {
        if self.scale == 1.0 { length } else { rounded(length * self.scale) }
    }

    fn speed(&self, speed: f64, range: Range) -> f64 {
        if self.scale == 1.0 { speed } else { clamped(rounded(speed * self.scale.sqrt()), range) }
    }

    /// For a value whose sign tells left from right, or one way round from the other.
    fn signed(&self, value: f64) -> f64 {
        if self.is_mirrored { 0.0 - value } else { value }
    }
}

pub(crate) fn corners(Bounds { min, max }: Bounds) -> [DVec2; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

/// Rounds to the nanometre, so that a file says 0.3 and not 0.30000000000000004.
pub(crate) fn round_off(point: DVec2) -> DVec2 {
    point.map(rounded)
}

fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}

fn clamped(value: f64, range: Range) -> f64 {
    value.clamp(*range.start(), *range.end())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Scene, Simulation};

    const WORLD: &str = "world = { gravity = [0, -9.81], restitution = 0.6, friction = 0.4 }";
    /// Each has a ball that meets something with a side, or with a way round.
    const SIDED: [&str; 11] = [
        "portal = [{ from = [[-1, 0], [0, 0]], to = [[1, 0], [1.5, 1]] }]
        ball = [{ position = [-0.3, 1] }]",
        "wall = [{ points = [[-1, 0], [1, 0]], hinge = { inertia = 0.5, limits = [-10, 30], spring = 1, damping = 0.2 } }]
        ball = [{ position = [0.7, 0.5] }]",
        "wall = [{ points = [[-1, 0], [1, 0]], hinge = { inertia = 0.5, motor = 40, torque = 20 } }]
        ball = [{ position = [0.7, 0.5] }]",
        "wall = [{ points = [[-1, 0.3], [1, -0.4]], one_way = true }]
        ball = [{ position = [0.2, 1] }, { position = [0.1, -1], velocity = [0.5, 7] }]",
        "wall = [{ points = [[-1, 0], [2, 0]], belt = 1.5 }]\nball = [{ position = [0, 0.5] }]",
        "wall = [{ center = [0.1, 0], radius = 1, arc = [170, 300], belt = 1 }]
        ball = [{ position = [-0.4, 0.2] }]",
        "wall = [{ points = [[-1, 0], [1, 0]], spin = 50, pivot = [0.2, 0], turned = 10 }]
        ball = [{ position = [0.6, 1] }]",
        "wall = [{ points = [[-1, 0], [1, 0]], slide = [1, 0.3], period = 1 }]
        ball = [{ position = [0.3, 1] }]",
        "wall = [{ points = [[-1, 0], [1, 0]], launch_vx = 2 }]\nball = [{ position = [0, 1] }]",
        "emitter = [{ position = [1, 0], heading = 30, speed = 3, rate = 2, radius = 0.05 }]",
        "ball = [{ position = [0, -1.5], inertia = 'disc', spin = 900 },
            { position = [1, 1], rod = { anchor = [0.5, 1.5] } }]",
    ];

    fn scene(text: &str) -> Scene {
        Scene::parse(&format!("{WORLD}\n{text}"), "test").unwrap()
    }

    fn image(scene: &Scene, by: Similarity) -> Scene {
        let balls = scene.balls.iter().map(|ball| by.body(ball)).collect();
        let fixtures = scene.fixtures.iter().map(|fixture| by.fixture(fixture)).collect();
        Scene { balls, fixtures, ..scene.clone() }
    }

    fn places_after(scene: &Scene, ticks: u64) -> Vec<DVec2> {
        let mut simulation = Simulation::new(scene).unwrap();
        simulation.run(ticks);
        simulation.bodies().map(|body| body.position).collect()
    }

    #[track_caller]
    fn assert_runs_as_image(scene: &Scene, other: &Scene, by: Similarity, ticks: [u64; 2]) {
        let (own, others) = (places_after(scene, ticks[0]), places_after(other, ticks[1]));
        assert!(!own.is_empty() && own.len() == others.len());
        for (own, other) in own.into_iter().zip(others) {
            assert!(by.point(own).abs_diff_eq(other, 1e-4), "{own} {other} in {scene:?}");
        }
    }

    #[test]
    fn a_mirrored_scene_runs_as_the_mirror_image() {
        let mirror = Similarity::mirror_x(DVec2::ZERO);
        for scene in SIDED.map(scene) {
            assert_runs_as_image(&scene, &image(&scene, mirror), mirror, [70, 70]);
        }
    }

    #[test]
    fn a_scene_that_is_turned_or_flipped_with_its_gravity_runs_alike() {
        for by in [Similarity::turn(DVec2::ZERO, 90.0), Similarity::mirror_y(DVec2::ZERO)] {
            for scene in SIDED.map(scene) {
                let mut other = image(&scene, by);
                other.world.gravity = by.direction(scene.world.gravity);
                other.world.size = by.size(scene.world.size);
                assert_runs_as_image(&scene, &other, by, [70, 70]);
            }
        }
    }

    #[test]
    fn a_scaled_spring_throws_along_the_scaled_path() {
        let (small, by) = (scene(SIDED[8]), Similarity::scale(DVec2::ZERO, 4.0));
        let mut large = image(&small, by);
        large.world.size *= 4.0;
        assert_runs_as_image(&small, &large, by, [40, 80]);
    }

    #[test]
    fn a_mirror_makes_a_left_flipper_a_right_one_and_twice_changes_nothing() {
        let text = |sign: &str, key, sense| {
            format!(
                "wall = [{{ center = [{sign}2, 0], radius = 1, key = '{key}', flip = {sign}40 }}]
                goal = [{{ region = [-1, 0, 1, 1], sense = '{sense}' }}]"
            )
        };
        let [left, right] =
            [text("-", "left", "clockwise"), text("", "right", "counter-clockwise")];
        let mirror = Similarity::mirror_x(DVec2::ZERO);
        assert_eq!(image(&scene(&left), mirror).fixtures, scene(&right).fixtures);
        let mirror = Similarity::mirror_y(DVec2::new(0.3, 0.7));
        for scene in SIDED.map(scene) {
            assert_eq!(image(&image(&scene, mirror), mirror).fixtures, scene.fixtures);
        }
    }
}
