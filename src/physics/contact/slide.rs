//! Sliding along a flat or a curved wall.

use bevy::math::DVec2;

use crate::physics::{
    Mover, Work, WorldSettings,
    geometry::{Facet, Path, SKIN},
};

/// The most that one leg turns along a curve, in radians.
const LEG_ANGLE: f64 = 0.04;
/// In one leg the pull moves a body by at most this share of a curve's radius.
const LEG_FALL: f64 = 0.002;
/// How far past the point of lift-off a body may stay on a curve, in radians.
const LIFT_OFF_ANGLE: f64 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    pub facet: Facet,
    /// Exact on a flat wall. On a curve it is the nearest parabola, and serves only for sweeping.
    pub path: Path,
    pub duration: f64,
    normal: DVec2,
    /// The unit direction of travel.
    tangent: DVec2,
    speed: f64,
    friction: f64,
    /// The acceleration along the wall, at the start.
    gain: f64,
}

/// Where a part of a slide ends, and what acted along its chord.
#[derive(Clone, Copy, Default)]
struct Stride {
    position: DVec2,
    speed: f64,
    tangent: DVec2,
    load: f64,
    gain: f64,
}

impl Slide {
    /// The slide along `facet`, or `None` if the body stays put.
    #[inline(always)]
    pub fn new(
        mover: &Mover,
        (facet, normal): (Facet, DVec2),
        friction: f64,
        remaining: f64,
        settings: &WorldSettings,
        damping: impl Fn(f64) -> f64,
    ) -> Option<Self> {
        let along = normal.perp_dot(settings.within_speed_limit(mover.velocity));
        let is_moving = along.abs() > Facet::grazing_speed(DVec2::ZERO);
        let tangent =
            normal.perp() * if is_moving { along } else { normal.perp_dot(mover.pull) }.signum();
        let speed = if is_moving { along.abs() } else { 0.0 };
        let path = Path::straight(mover.position, tangent * speed);
        let mut slide =
            Self { facet, path, duration: remaining, normal, tangent, speed, friction, gain: 0.0 };

        let curvature = facet.curvature();
        if curvature != 0.0 {
            let radius = curvature.abs().recip();
            let falling = (2.0 * LEG_FALL * radius / mover.pull.length()).sqrt();
            slide.duration = remaining.min(LEG_ANGLE * radius / speed).min(falling);
        }
        let gain =
            slide.gain(mover.pull, [tangent, normal], speed, damping(slide.duration), settings);
        if !is_moving && gain <= Facet::grazing_speed(mover.pull) {
            return None;
        }
        slide.gain = gain;
        slide.path.acceleration = tangent * gain - normal * (curvature * speed * speed);

        // A leg ends where the body stops, because friction then turns round, and with the wall.
        if gain < 0.0 {
            slide.duration = slide.duration.min(speed / -gain);
        }
        let mut room = facet.distance_to_end(mover.position, tangent);
        // It also ends just past where a curve stops bearing the body, which then flies off.
        let unloading = curvature * (tangent.dot(mover.pull) + 2.0 * gain);
        if unloading > 0.0 {
            let load = slide.load(mover.pull, normal, speed);
            room = room.min(load / unloading + LIFT_OFF_ANGLE / curvature.abs());
        }
        if room < (speed + 0.5 * gain * slide.duration) * slide.duration {
            let arrival = (speed * speed + 2.0 * gain * room).max(0.0).sqrt();
            slide.duration = 2.0 * room / (speed + arrival);
            if slide.strays_within(slide.duration) {
                slide.duration *= 0.99;
            }
        }
        Some(slide)
    }

    /// How hard the wall pushes on each kilogram, where it has this normal.
    fn load(&self, pull: DVec2, normal: DVec2, speed: f64) -> f64 {
        (-normal.dot(pull) - self.facet.curvature() * speed * speed).max(0.0)
    }

    /// Whether the parabola is measurably off the true curve after `time`.
    pub fn strays_within(&self, time: f64) -> bool {
        let distance = self.path.position_at(time).distance(self.path.position);
        distance * distance * self.facet.curvature().abs() > SKIN
    }

    /// The acceleration along the wall, where it has these directions and the body this speed.
    fn gain(
        &self,
        pull: DVec2,
        [tangent, normal]: [DVec2; 2],
        speed: f64,
        damping: f64,
        settings: &WorldSettings,
    ) -> f64 {
        let load = self.load(pull, normal, speed);
        let drive = tangent.dot(pull) - self.friction * load - settings.drag * self.speed;
        let headroom = (settings.max_speed - self.speed).max(0.0) / self.duration;
        (drive * damping).min(headroom)
    }

    /// The position and velocity after `time` seconds.
    pub fn motion_at(&self, pull: DVec2, time: f64, settings: &WorldSettings) -> (DVec2, DVec2) {
        let facet = &self.facet;
        let Stride { position, speed, .. } = self.stride(pull, time, settings);
        let position = facet.snap(position);
        let tangent = facet.separation(position).normal.perp() * self.normal.perp_dot(self.tangent);
        let has_stopped = speed.abs() <= Facet::grazing_speed(self.path.velocity)
            || (speed < 0.0 && self.friction > 0.0);
        (position, if has_stopped { DVec2::ZERO } else { tangent * speed })
    }

    /// Each force along the wall, times the distance.
    pub fn work(&self, pull: DVec2, time: f64, settings: &WorldSettings) -> Work {
        let Stride { position, speed, tangent, load, gain } = self.stride(pull, time, settings);
        let (step, rubbing) = (position - self.path.position, self.friction * load);
        // Friction also takes the little speed with which a stopping body would have turned round.
        let (snapped, velocity) = self.motion_at(pull, time, settings);
        let stop =
            if velocity == DVec2::ZERO && self.friction > 0.0 { 0.5 * speed * speed } else { 0.0 };
        Work {
            bounces: settings.gravity.dot(position - snapped),
            friction: -rubbing * tangent.dot(step) - stop,
            drag: (gain - (tangent.dot(pull) - rubbing)) * tangent.dot(step),
            seek: (pull - settings.gravity).dot(step),
            ..Work::default()
        }
    }

    fn stride(&self, pull: DVec2, time: f64, settings: &WorldSettings) -> Stride {
        if self.facet.curvature() != 0.0 {
            return self.round_the_curve(pull, time, settings);
        }
        let Self { path, tangent, normal, speed, gain, .. } = *self;
        let (position, load) = (path.position_at(time), self.load(pull, normal, speed));
        Stride { position, speed: tangent.dot(path.velocity_at(time)), tangent, load, gain }
    }

    /// Steps along a chord, driven by the pull along that same chord. The work done is then exactly
    /// the change in kinetic energy, so a frictionless swing never runs down or up.
    fn round_the_curve(&self, pull: DVec2, time: f64, settings: &WorldSettings) -> Stride {
        let (curvature, damping) = (self.facet.curvature(), settings.damping(self.duration));
        let mut stride = Stride { speed: self.speed, ..Stride::default() };
        // The sine of half the angle turned. It depends on the chord, and the chord on it.
        let mut sin = 0.0f64;
        for _ in 0..12 {
            let cos = (1.0 - sin * sin).sqrt();
            let tangent = self.tangent * cos - self.normal * sin;
            let normal = self.normal * cos + self.tangent * sin;
            // A chord is shorter than its arc by this factor.
            let time = time * (1.0 - sin * sin / 6.0);
            let mean_speed = 0.5 * (self.speed + stride.speed);
            let gain = self.gain(pull, [tangent, normal], mean_speed, damping, settings);
            let speed = self.speed + gain * time;
            let chord = 0.5 * (self.speed + speed) * time;
            let (position, load) =
                (self.path.position + tangent * chord, self.load(pull, normal, mean_speed));
            stride = Stride { position, speed, tangent, load, gain };
            let previous = std::mem::replace(&mut sin, (0.5 * chord * curvature).clamp(-0.5, 0.5));
            if (sin - previous).abs() < 1e-16 {
                break;
            }
        }
        stride
    }
}
