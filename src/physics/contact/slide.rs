//! Sliding or rolling along a flat or a curved wall.

use bevy::math::DVec2;

use super::{
    Traction,
    roll::{Forces, Roll},
};
use crate::physics::{
    Rotor, SolverBody, Work, WorldSettings,
    geometry::{Facet, Path, bisect},
    resistance,
    tolerances::{LEG_ANGLE, LEG_FALL, LIFT_OFF_ANGLE, SKIN},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    pub facet: Facet,
    /// The path is exact on a flat wall. On a curve it is the nearest parabola, and serves only for
    /// sweeping.
    pub path: Path,
    pub duration: f64,
    normal: DVec2,
    /// The unit direction of travel.
    tangent: DVec2,
    speed: f64,
    friction: f64,
    /// The body's applied acceleration.
    applied: DVec2,
    drag: f64,
    /// The deceleration by a table's cloth.
    cloth: f64,
    /// The acceleration along the wall, at the start.
    gain: f64,
    roll: Option<Roll>,
}

/// Where a part of a slide ends, and what acted along its chord.
#[derive(Clone, Copy, Default)]
struct Chord {
    position: DVec2,
    speed: f64,
    tangent: DVec2,
    load: f64,
    gain: f64,
    /// How long `gain` acted.
    time: f64,
}

impl Slide {
    /// The slide along `facet`, or `None` if the body stays put.
    #[inline(always)]
    pub fn new(
        body: &SolverBody,
        facet: Facet,
        normal: DVec2,
        traction: Traction,
        belt: f64,
        remaining: f64,
        settings: &WorldSettings,
        damping: impl Fn(f64) -> f64,
    ) -> Option<Self> {
        let applied = body.applied_acceleration;
        let along = normal.perp_dot(settings.within_speed_limit(body.velocity));
        let is_moving = along.abs() > Facet::grazing_speed(DVec2::ZERO);
        let tangent =
            normal.perp() * if is_moving { along } else { normal.perp_dot(applied) }.signum();
        let speed = if is_moving { along.abs() } else { 0.0 };
        let path = Path::straight(body.position, tangent * speed);
        let mut slide = Self {
            facet,
            path,
            duration: remaining,
            normal,
            tangent,
            speed,
            friction: traction.friction,
            gain: 0.0,
            roll: None,
            applied,
            drag: body.settings.drag,
            cloth: settings.cloth_deceleration(),
        };
        if traction.acts() && (body.rotor.rotates() || belt != 0.0) {
            slide.start_roll(body.rotor, traction, belt);
        }
        let (tangent, speed) = (slide.tangent, slide.speed);

        let curvature = facet.curvature();
        if curvature != 0.0 {
            let radius = curvature.abs().recip();
            let falling = (2.0 * LEG_FALL * radius / applied.length()).sqrt();
            slide.duration = remaining.min(LEG_ANGLE * radius / speed).min(falling);
        }
        let gain = slide.gain(tangent, normal, speed, damping(slide.duration), settings);
        let is_turning = slide.roll.is_some_and(|roll| roll.surface_speed != 0.0);
        if speed == 0.0 && gain <= Facet::grazing_speed(applied) && !is_turning {
            return None;
        }
        slide.gain = gain;
        slide.path.acceleration = tangent * gain - normal * (curvature * speed * speed);

        // A leg ends where the body stops, because friction then turns round, and with the wall.
        if gain < 0.0 && speed > 0.0 {
            slide.duration = slide.duration.min(speed / -gain);
        }
        let mut room = facet.distance_to_end(body.position, tangent);
        // A leg also ends just past where a curve stops bearing the body, which then flies off.
        let unloading = curvature * (tangent.dot(applied) + 2.0 * gain);
        if unloading > 0.0 {
            let load = slide.load(normal, speed);
            room = room.min(load / unloading + LIFT_OFF_ANGLE / curvature.abs());
        }
        if room < (speed + 0.5 * gain * slide.duration) * slide.duration {
            let arrival = (speed * speed + 2.0 * gain * room).max(0.0).sqrt();
            slide.duration = 2.0 * room / (speed + arrival);
            if slide.leaves_curve_within(slide.duration) {
                slide.duration *= 0.99;
            }
        }
        if let Some(roll) = slide.roll {
            slide.end_with_phase(&roll, settings);
        }
        Some(slide)
    }

    #[inline(never)]
    fn start_roll(&mut self, rotor: Rotor, traction: Traction, belt: f64) {
        let start = |slide: &Self| {
            let forces = slide.forces(slide.tangent, slide.normal, slide.speed);
            let (roll, speed) =
                Roll::new(slide.speed, slide.sense(), rotor, traction, belt, forces);
            (roll, speed, roll.gain(forces, 1.0))
        };
        // From a standstill, friction may move the body against its applied acceleration.
        if self.speed == 0.0 && start(self).2 < 0.0 {
            self.tangent = -self.tangent;
        }
        let (roll, speed, _) = start(self);
        (self.roll, self.speed, self.path.velocity) = (Some(roll), speed, self.tangent * speed);
    }

    /// Ends the leg where friction changes: a slip stops or starts, or the spin stops.
    #[inline(never)]
    fn end_with_phase(&mut self, roll: &Roll, settings: &WorldSettings) {
        if self.facet.curvature() == 0.0 {
            let forces = self.forces(self.tangent, self.normal, self.speed);
            self.duration = self.duration.min(roll.duration(self.speed, self.gain, forces));
            return;
        }
        let has_ended = |time: f64| {
            let chord = self.chord(time, settings);
            let normal = self.facet.separation(chord.position).normal;
            let forces = self.forces(normal.perp() * self.sense(), normal, chord.speed);
            let surface_speed =
                roll.surface_speed + self.friction_and_spin(roll, &chord).1 * chord.time;
            roll.has_ended(chord.speed, surface_speed, forces)
        };
        if has_ended(self.duration) {
            // A phase that cannot even start must not hold the body up.
            let least = 1e-4 * self.duration;
            self.duration =
                if has_ended(0.0) { least } else { bisect(0.0, self.duration, has_ended)[1] };
        }
    }

    /// Gives 1 if the body goes along the normal turned counter-clockwise, and otherwise -1.
    fn sense(&self) -> f64 {
        self.normal.perp_dot(self.tangent).signum()
    }

    fn forces(&self, tangent: DVec2, normal: DVec2, speed: f64) -> Forces {
        let drive = tangent.dot(self.applied) - self.drag * self.speed - self.cloth;
        Forces { drive, load: self.load(normal, speed), friction: self.friction }
    }

    /// The force of friction along a `chord`, and the surface acceleration.
    fn friction_and_spin(&self, roll: &Roll, chord: &Chord) -> (f64, f64) {
        let drive = chord.tangent.dot(self.applied) - self.drag * self.speed - self.cloth;
        roll.friction_and_spin(
            chord.gain,
            Forces { drive, load: chord.load, friction: self.friction },
        )
    }

    pub fn rolls(&self) -> bool {
        self.roll.is_some()
    }

    /// What becomes of the body's `rotor` in `time` seconds.
    pub fn rotor_at(&self, rotor: Rotor, time: f64, settings: &WorldSettings) -> Rotor {
        let Some(roll) = &self.roll else { return rotor.later(0.0, time) };
        let chord = self.chord(time, settings);
        let start = Rotor { surface_speed: roll.surface_speed * self.sense(), ..rotor };
        let gain = self.friction_and_spin(roll, &chord).1 * self.sense();
        let surface_speed = start.later(gain, chord.time).surface_speed;
        let turned = rotor.turned + 0.5 * (start.surface_speed + surface_speed) * time;
        Rotor { surface_speed, turned, ..rotor }
    }

    /// How hard the wall pushes on each kilogram, where it has this normal.
    fn load(&self, normal: DVec2, speed: f64) -> f64 {
        (-normal.dot(self.applied) - self.facet.curvature() * speed * speed).max(0.0)
    }

    /// Whether the parabola is measurably off the true curve after `time`.
    pub fn leaves_curve_within(&self, time: f64) -> bool {
        let distance = self.path.position_at(time).distance(self.path.position);
        distance * distance * self.facet.curvature().abs() > SKIN
    }

    /// The acceleration along the wall, where it has these directions and the body this speed.
    fn gain(
        &self,
        tangent: DVec2,
        normal: DVec2,
        speed: f64,
        damping: f64,
        settings: &WorldSettings,
    ) -> f64 {
        let load = self.load(normal, speed);
        let headroom = (settings.max_speed - self.speed).max(0.0) / self.duration;
        if let Some(roll) = &self.roll {
            let forces = self.forces(tangent, normal, speed);
            let damping = resistance::damping(self.drag, self.duration / roll.effective_mass());
            // The cloth holds a body that spins on the spot, and never pushes it back.
            let least = if self.speed == 0.0 && self.cloth > 0.0 { 0.0 } else { f64::NEG_INFINITY };
            return roll.gain(forces, damping).max(least).min(headroom);
        }
        let drive =
            tangent.dot(self.applied) - self.friction * load - self.drag * self.speed - self.cloth;
        (drive * damping).min(headroom)
    }

    /// The position and velocity after `time` seconds.
    pub fn motion_at(&self, time: f64, settings: &WorldSettings) -> (DVec2, DVec2) {
        let facet = &self.facet;
        let Chord { position, speed, .. } = self.chord(time, settings);
        let position = facet.snap(position);
        let tangent = facet.separation(position).normal.perp() * self.normal.perp_dot(self.tangent);
        let has_stopped = speed.abs() <= Facet::grazing_speed(self.path.velocity)
            || (speed < 0.0 && self.friction + self.cloth > 0.0 && !self.rolls());
        (position, if has_stopped { DVec2::ZERO } else { tangent * speed })
    }

    /// The work of each force along the wall, on the `body` that starts the slide.
    pub fn work(&self, body: &SolverBody, time: f64, settings: &WorldSettings) -> Work {
        let (rotor, applied, chord) = (body.rotor, self.applied, self.chord(time, settings));
        let Chord { position, speed, tangent, load, gain, .. } = chord;
        let friction_force = self.cloth
            + match &self.roll {
                Some(roll) => -self.friction_and_spin(roll, &chord).0,
                None => self.friction * load,
            };
        let step = position - self.path.position;
        let turning = self.rotor_at(rotor, time, settings).kinetic() - rotor.kinetic();
        // Friction also takes the little speed with which a stopping body would have turned round.
        let (snapped, velocity) = self.motion_at(time, settings);
        let stop = if velocity == DVec2::ZERO && self.friction + self.cloth > 0.0 {
            0.5 * speed * speed
        } else {
            0.0
        };
        Work {
            bounces: body.settings.gravity.dot(position - snapped),
            friction: turning - friction_force * tangent.dot(step) - stop,
            drag: (gain - (tangent.dot(applied) - friction_force)) * tangent.dot(step),
            seek: (applied - body.settings.gravity).dot(step),
            ..Work::default()
        }
    }

    fn chord(&self, time: f64, settings: &WorldSettings) -> Chord {
        if self.facet.curvature() != 0.0 {
            return self.chord_on_curve(time, settings);
        }
        let Self { path, tangent, normal, speed, gain, .. } = *self;
        let (position, load) = (path.position_at(time), self.load(normal, speed));
        Chord { position, speed: tangent.dot(path.velocity_at(time)), tangent, load, gain, time }
    }

    /// Steps along a chord, driven by the acceleration along that same chord. The work done is then
    /// exactly the change in kinetic energy, so a frictionless swing neither loses nor gains energy.
    fn chord_on_curve(&self, time: f64, settings: &WorldSettings) -> Chord {
        let (curvature, damping) =
            (self.facet.curvature(), resistance::damping(self.drag, self.duration));
        let mut chord = Chord { speed: self.speed, ..Chord::default() };
        // The sine of half the angle turned and the chord depend on each other, so both are iterated.
        let mut sin = 0.0f64;
        for _ in 0..12 {
            let cos = (1.0 - sin * sin).sqrt();
            let tangent = self.tangent * cos - self.normal * sin;
            let normal = self.normal * cos + self.tangent * sin;
            // A chord is shorter than its arc by this factor.
            let time = time * (1.0 - sin * sin / 6.0);
            let mean_speed = 0.5 * (self.speed + chord.speed);
            let gain = self.gain(tangent, normal, mean_speed, damping, settings);
            let speed = self.speed + gain * time;
            let length = 0.5 * (self.speed + speed) * time;
            let position = self.path.position + tangent * length;
            let load = self.load(normal, mean_speed);
            chord = Chord { position, speed, tangent, load, gain, time };
            let previous = std::mem::replace(&mut sin, (0.5 * length * curvature).clamp(-0.5, 0.5));
            if (sin - previous).abs() < 1e-16 {
                break;
            }
        }
        chord
    }
}
