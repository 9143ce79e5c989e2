//! The last target of a board: time slows, the camera closes in, and the rest of the board dims.

use std::f32::consts::TAU;

use bevy::{math::DVec2, prelude::*};

use super::rules::{board::TARGET_COLOR, shot::Shot};
use crate::app::view::{
    camera::Viewpoint,
    canvas::Canvas,
    palette::{colors, faded, own},
};

pub(super) const PACE: f64 = 0.18;
/// It lasts from this many ticks before the last target breaks to this many after.
const TICKS: [u32; 2] = [20, 9];
/// The camera takes this long to close in, or to draw back.
const TRAVEL_SECONDS: f64 = 0.5;
const DOUBLINGS: f64 = 1.4;
/// The radius of the light round the target, in metres.
const SPOTLIGHT: f64 = 1.7;
const BURST_SECONDS: f64 = 1.3;
const RAYS: u8 = 18;

#[derive(Default)]
pub(super) struct CloseUp {
    place: DVec2,
    /// How far it has closed in, from 0 to 1.
    closeness: f64,
    /// The ticks until the target breaks, while the close-up lasts. They are negative once it has.
    countdown: Option<i64>,
    /// The seconds since the target broke.
    burst_age: Option<f64>,
}

impl CloseUp {
    /// `ahead` is a copy of `shot` that is played in advance, and so tells when the last target breaks.
    pub fn follow(&mut self, shot: &Shot, ahead: Option<&Shot>) {
        let [before, after] = TICKS.map(i64::from);
        let cleared = ahead.and_then(|ahead| ahead.cleared);
        let countdown = cleared.map(|(tick, _)| i64::from(tick) - i64::from(shot.ticks));
        self.countdown = countdown.filter(|ticks| (1 - after..=before).contains(ticks));
        self.place = cleared.map_or(self.place, |(_, place)| place);
        if self.countdown == Some(0) {
            self.burst_age = Some(0.0);
        }
    }

    pub fn is_on(&self) -> bool {
        self.countdown.is_some()
    }

    /// Whether the view is not yet back to the whole board.
    pub fn is_seen(&self) -> bool {
        self.closeness > 0.0
    }

    /// The beat of a roll that rises until the target breaks, if one falls on this tick.
    pub fn beat(&self) -> Option<u32> {
        let left = u32::try_from(self.countdown?).ok().filter(|&left| left > 0 && left % 2 == 0)?;
        Some((TICKS[0] - left) / 2)
    }

    /// Under reduced motion the camera stays where it is.
    pub fn advance(&mut self, seconds: f64, view: &mut Viewpoint, reduces_motion: bool) {
        self.burst_age = self.burst_age.map(|age| age + seconds).filter(|&age| age < BURST_SECONDS);
        let (wanted, step) = (f64::from(self.is_on()), seconds / TRAVEL_SECONDS);
        if self.closeness != wanted {
            self.closeness = wanted.clamp(self.closeness - step, self.closeness + step);
            let near = if reduces_motion { 0.0 } else { self.closeness };
            let eased = near * near * (3.0 - 2.0 * near);
            view.look_at(self.place * eased, DOUBLINGS * eased);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &Viewpoint, reduces_motion: bool) {
        let (center, light) = (view.lens.screen(self.place), view.lens.points(SPOTLIGHT));
        if self.is_seen() {
            let (width, shade) = (view.viewport.size().length(), 0.65 * self.closeness as f32);
            canvas.circle(center, light + 0.5 * width, width, faded(colors().backdrop, shade));
        }
        let Some(age) = self.burst_age.filter(|_| !reduces_motion) else { return };
        let life = (1.0 - age / BURST_SECONDS) as f32;
        let reach = light * (1.0 - life.powi(3));
        canvas.glow(center, Vec2::splat(1.2 * reach), faded(colors().warning, 0.7 * life));
        for (share, color) in [(1.0, own(TARGET_COLOR)), (0.7, colors().warning)] {
            canvas.circle(center, share * reach, 2.0 + 8.0 * life, faded(color, life));
        }
        for ray in 0..RAYS {
            let length = if ray % 2 == 0 { 1.7 } else { 1.25 };
            let tip = length * reach * Vec2::from_angle(TAU * f32::from(ray) / f32::from(RAYS));
            let color =
                faded(colors().bodies[usize::from(ray) % colors().bodies.len()], life.sqrt());
            canvas.line(center + tip * (1.0 - 0.5 * life), center + tip, 5.0, color);
        }
    }
}
