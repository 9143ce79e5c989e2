//! Lying and sliding on walls.
//!
//! Nothing is remembered from tick to tick: a body is on a wall when it touches it and does not move
//! across it. So a changed setting acts at once, and position and velocity are the whole state.

use bevy::math::DVec2;

use super::{Flight, Mover, impact::touch_facet, index::WallFacet};
use crate::physics::{
    Work,
    geometry::{Facet, Path, SKIN},
};

/// The most that one leg turns along a curve, in radians.
const LEG_ANGLE: f64 = 0.04;
/// In one leg the pull moves a body by at most this share of a curve's radius.
const LEG_FALL: f64 = 0.002;
/// How far past the point of lift-off a body may stay on a curve, in radians.
const LIFT_OFF_ANGLE: f64 = 1e-4;
/// More distinct walls than this at one place add nothing that matters.
const MOST_SUPPORTS: usize = 6;

/// How the walls that a body touches decide its next leg.
pub(super) enum Stance {
    Free,
    Sliding(Slide),
    /// Kept still by a corner or by friction.
    Held,
    /// Lying on a spring or a trampoline, which acts at once.
    Thrown(WallFacet),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slide {
    pub wall: WallFacet,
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
    /// How hard the wall pushes on each kilogram, where it has this normal.
    fn load(&self, pull: DVec2, normal: DVec2, speed: f64) -> f64 {
        (-normal.dot(pull) - self.wall.facet.curvature() * speed * speed).max(0.0)
    }

    /// Whether the parabola is measurably off the true curve after `time`.
    pub fn strays_within(&self, time: f64) -> bool {
        let distance = self.path.position_at(time).distance(self.path.position);
        distance * distance * self.wall.facet.curvature().abs() > SKIN
    }
}

type Support = (WallFacet, DVec2);

impl Flight<'_> {
    pub(super) fn stance(&self, mover: &Mover, free: &Path, remaining: f64) -> Stance {
        let supports = self.supports(mover);
        let supports = || supports.iter().flatten();
        let sinks_into = |path: &Path, (wall, normal): &Support| {
            let bend = wall.facet.curvature() * path.velocity.length_squared();
            normal.dot(path.acceleration) + bend < -Facet::grazing_speed(path.acceleration)
        };
        let mut stance = Stance::Free;
        for &(wall, normal) in supports().filter(|support| sinks_into(free, support)) {
            if !self.respond(mover, &touch_facet(mover, &wall, normal, DVec2::ZERO)).settles {
                return Stance::Thrown(wall);
            }
            let Some(slide) = self.slide(mover, free.velocity, wall, normal, remaining) else {
                return Stance::Held;
            };
            let is_blocked = supports()
                .any(|other| other.0.facet != wall.facet && sinks_into(&slide.path, other));
            if !is_blocked {
                return Stance::Sliding(slide);
            }
            stance = Stance::Held;
        }
        stance
    }

    /// The facets that `mover` touches without moving across them.
    fn supports(&self, mover: &Mover) -> [Option<Support>; MOST_SUPPORTS] {
        let mut supports: [Option<Support>; MOST_SUPPORTS] = [None; MOST_SUPPORTS];
        self.walls.touching(mover.position, mover.hitbox, |wall, normal| {
            // A curve's normal is as uncertain as the position, times its curvature.
            let blur = 1.0 + 100.0 * wall.facet.curvature().abs();
            if normal.dot(mover.velocity).abs() > blur * Facet::grazing_speed(mover.velocity) {
                return;
            }
            let is_same = |(known, its_normal): &Support| {
                its_normal.abs_diff_eq(normal, 1e-9)
                    && known.facet.curvature() == wall.facet.curvature()
            };
            // Of coincident walls, the last added acts.
            if let Some(slot) = supports.iter_mut().find(|slot| slot.as_ref().is_none_or(is_same))
                && slot.is_none_or(|(known, _)| known.piece < wall.piece)
            {
                *slot = Some((wall, normal));
            }
        });
        supports
    }

    /// The slide along `wall`, or `None` if the body stays put.
    fn slide(
        &self,
        mover: &Mover,
        velocity: DVec2,
        wall: WallFacet,
        normal: DVec2,
        remaining: f64,
    ) -> Option<Slide> {
        let along = normal.perp_dot(velocity);
        let is_moving = along.abs() > Facet::grazing_speed(DVec2::ZERO);
        let tangent =
            normal.perp() * if is_moving { along } else { normal.perp_dot(mover.pull) }.signum();
        let speed = if is_moving { along.abs() } else { 0.0 };
        let friction = self.friction(wall.piece);
        let path = Path::straight(mover.position, tangent * speed);
        let mut slide =
            Slide { wall, path, duration: remaining, normal, tangent, speed, friction, gain: 0.0 };

        let curvature = wall.facet.curvature();
        if curvature != 0.0 {
            let radius = curvature.abs().recip();
            let falling = (2.0 * LEG_FALL * radius / mover.pull.length()).sqrt();
            slide.duration = remaining.min(LEG_ANGLE * radius / speed).min(falling);
        }
        let gain = self.gain(&slide, mover.pull, [tangent, normal], speed);
        if !is_moving && gain <= Facet::grazing_speed(mover.pull) {
            return None;
        }
        slide.gain = gain;
        slide.path.acceleration = tangent * gain - normal * (curvature * speed * speed);

        // A leg ends where the body stops, because friction then turns round, and with the wall.
        if gain < 0.0 {
            slide.duration = slide.duration.min(speed / -gain);
        }
        let mut room = wall.facet.distance_to_end(mover.position, tangent);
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

    /// Shortens a leg along a curve until it ends in no other wall. The sweep followed only the
    /// parabola, which can pass a wall that the curve touches.
    pub(super) fn clear_duration(&self, slide: &Slide, mover: &Mover, mut duration: f64) -> f64 {
        let overlap = |position: DVec2| self.walls.fixed().overlap(position, mover.hitbox);
        let allowed = overlap(mover.position) + 4.0 * SKIN;
        while slide.strays_within(duration)
            && overlap(self.slide_for(slide, mover.pull, duration).0) > allowed
        {
            duration *= 0.5;
        }
        duration
    }

    /// The acceleration along the wall, where it has these directions and the body this speed.
    fn gain(&self, slide: &Slide, pull: DVec2, [tangent, normal]: [DVec2; 2], speed: f64) -> f64 {
        let load = slide.load(pull, normal, speed);
        let drive = tangent.dot(pull) - slide.friction * load - self.settings.drag * slide.speed;
        let headroom = (self.settings.max_speed - slide.speed).max(0.0) / slide.duration;
        (drive * self.damping(slide.duration)).min(headroom)
    }

    /// The position and velocity after `time` seconds of `slide`.
    pub(super) fn slide_for(&self, slide: &Slide, pull: DVec2, time: f64) -> (DVec2, DVec2) {
        let facet = &slide.wall.facet;
        let Stride { position, speed, .. } = self.stride(slide, pull, time);
        let position = facet.snap(position);
        let tangent =
            facet.separation(position).normal.perp() * slide.normal.perp_dot(slide.tangent);
        let has_stopped = speed.abs() <= Facet::grazing_speed(slide.path.velocity)
            || (speed < 0.0 && slide.friction > 0.0);
        (position, if has_stopped { DVec2::ZERO } else { tangent * speed })
    }

    /// Each force along the wall, times the distance.
    pub(super) fn work_of_slide(&self, slide: &Slide, pull: DVec2, time: f64) -> Work {
        let Stride { position, speed, tangent, load, gain } = self.stride(slide, pull, time);
        let (step, rubbing) = (position - slide.path.position, slide.friction * load);
        // Friction also takes the little speed with which a stopping body would have turned round.
        let (snapped, velocity) = self.slide_for(slide, pull, time);
        let stop =
            if velocity == DVec2::ZERO && slide.friction > 0.0 { 0.5 * speed * speed } else { 0.0 };
        Work {
            bounces: self.settings.gravity.dot(position - snapped),
            friction: -rubbing * tangent.dot(step) - stop,
            drag: (gain - (tangent.dot(pull) - rubbing)) * tangent.dot(step),
            seek: (pull - self.settings.gravity).dot(step),
            ..Work::default()
        }
    }

    fn stride(&self, slide: &Slide, pull: DVec2, time: f64) -> Stride {
        if slide.wall.facet.curvature() != 0.0 {
            return self.round_the_curve(slide, pull, time);
        }
        let Slide { path, tangent, normal, speed, gain, .. } = *slide;
        let (position, load) = (path.position_at(time), slide.load(pull, normal, speed));
        Stride { position, speed: tangent.dot(path.velocity_at(time)), tangent, load, gain }
    }

    /// Steps along a chord, driven by the pull along that same chord. The work done is then exactly
    /// the change in kinetic energy, so a frictionless swing never runs down or up.
    fn round_the_curve(&self, slide: &Slide, pull: DVec2, time: f64) -> Stride {
        let curvature = slide.wall.facet.curvature();
        let mut stride = Stride { speed: slide.speed, ..Stride::default() };
        // The sine of half the angle turned. It depends on the chord, and the chord on it.
        let mut sin = 0.0f64;
        for _ in 0..12 {
            let cos = (1.0 - sin * sin).sqrt();
            let tangent = slide.tangent * cos - slide.normal * sin;
            let normal = slide.normal * cos + slide.tangent * sin;
            // A chord is shorter than its arc by this factor.
            let time = time * (1.0 - sin * sin / 6.0);
            let mean_speed = 0.5 * (slide.speed + stride.speed);
            let gain = self.gain(slide, pull, [tangent, normal], mean_speed);
            let speed = slide.speed + gain * time;
            let chord = 0.5 * (slide.speed + speed) * time;
            let (position, load) =
                (slide.path.position + tangent * chord, slide.load(pull, normal, mean_speed));
            stride = Stride { position, speed, tangent, load, gain };
            let previous = std::mem::replace(&mut sin, (0.5 * chord * curvature).clamp(-0.5, 0.5));
            if (sin - previous).abs() < 1e-16 {
                break;
            }
        }
        stride
    }
}
