//! Walls that slide back and forth, or turn.

use std::f64::consts::PI;

use bevy::{math::DVec2, prelude::*};

use crate::physics::geometry::{Pose, direction};

/// How a [`Wall`](crate::physics::Wall) moves. Its shape says where it is when `phase` and `turned` are zero.
///
/// Nothing slows it, unless it has a [`Hinge`](crate::physics::Hinge). The simulation advances `phase` and
/// `turned`, and a hinge's `spin`, without marking it as changed.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[non_exhaustive]
pub struct WallMotion {
    /// The wall swings smoothly this far from where it is drawn, and back. In metres.
    pub slide: DVec2,
    /// The seconds that a swing there and back takes.
    pub period: f64,
    /// How far it is through that swing, from 0 to 1.
    pub phase: f64,
    /// In degrees per second, counter-clockwise.
    pub spin: f64,
    /// The point that it turns about, which slides with it.
    pub pivot: DVec2,
    /// How far it has turned, in degrees counter-clockwise.
    pub turned: f64,
    /// A paddle's velocity, and how far that takes it. They last for one tick.
    pub(crate) glide: DVec2,
    pub(crate) stride: DVec2,
}

/// The motion of a paddle or a piston within one tick. Between ticks it has none.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stride(pub Option<WallMotion>);

impl WallMotion {
    /// No motion yet, with this pivot and a period of four seconds.
    pub fn about(pivot: DVec2) -> Self {
        let [slide, glide, stride] = [DVec2::ZERO; 3];
        Self { slide, period: 4.0, phase: 0.0, spin: 0.0, pivot, turned: 0.0, glide, stride }
    }

    /// Turning at this many degrees per second, counter-clockwise.
    pub fn spinning(self, spin: f64) -> Self {
        Self { spin, ..self }
    }

    /// Swinging by `slide` metres and back, once in `period` seconds.
    pub fn sliding(self, slide: DVec2, period: f64) -> Self {
        Self { slide, period, ..self }
    }

    pub(crate) fn advance(&mut self, seconds: f64) {
        if self.slide != DVec2::ZERO {
            self.phase = (self.phase + seconds / self.period).rem_euclid(1.0);
        }
        self.turned = (self.turned + self.spin * seconds).rem_euclid(360.0);
    }

    /// Where the wall will be in `seconds`.
    pub(crate) fn pose(&self, seconds: f64) -> Pose {
        let shift = self.slide * 0.5 * (1.0 - self.swing(seconds).x) + self.glide * seconds;
        Pose::new(self.pivot, self.turned + self.spin * seconds, shift)
    }

    /// The velocity of the part of the wall that is at `point` in `seconds`.
    pub(crate) fn velocity(&self, seconds: f64, point: DVec2) -> DVec2 {
        let swing = self.swing(seconds);
        let arm = point - self.pivot - self.slide * 0.5 * (1.0 - swing.x);
        self.slide * (PI / self.period * swing.y) + arm.perp() * self.spin.to_radians() + self.glide
    }

    /// The acceleration of the part of the wall that is at `point` in `seconds`. `angular` is the
    /// wall's, in radians per second squared.
    pub(crate) fn acceleration(&self, seconds: f64, point: DVec2, angular: f64) -> DVec2 {
        let swing = self.swing(seconds);
        let arm = point - self.pivot - self.slide * 0.5 * (1.0 - swing.x);
        self.slide * (2.0 * (PI / self.period).powi(2) * swing.x) + arm.perp() * angular
            - arm * self.spin.to_radians().powi(2)
    }

    /// The highest speed of any part within `reach` of the pivot.
    pub(crate) fn top_speed(&self, reach: f64) -> f64 {
        self.slide.length() * PI / self.period
            + self.spin.to_radians().abs() * reach
            + self.glide.length()
    }

    fn swing(&self, seconds: f64) -> DVec2 {
        direction(360.0 * (self.phase + seconds / self.period))
    }
}
