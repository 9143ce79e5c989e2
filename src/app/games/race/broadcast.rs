//! A race as it is shown, in the window and in a video.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    captions::{self, Caption, Typeface},
    looks::Look,
    referee::{Referee, Status},
};
use crate::physics::BodyId;
use crate::scene::{Appearance, Presentation, Scene, SceneError, race::End};

pub(super) const COUNTDOWN_SECONDS: u32 = 3;
/// The camera stays on the line for this many seconds after someone has crossed it.
const STAY_AT_LINE: f64 = 1.5;

#[derive(Clone)]
pub(super) struct Broadcast {
    pub referee: Referee,
    /// Each racer's caption, at the two widths.
    pub captions: Vec<Caption>,
    pub long_captions: Vec<Caption>,
    /// The real seconds until the start, or `None` before the countdown has begun.
    pub countdown: Option<f64>,
    /// The racer that the camera follows in place of the leader.
    pub chosen: Option<usize>,
}

impl Broadcast {
    pub fn begin(world: &mut World, scene: Arc<Scene>) -> Result<Self, SceneError> {
        let referee = Referee::begin(world, scene)?;
        // Sparks and trails take a body's own colour.
        for (&body, mut appearance) in world.query::<(&BodyId, &mut Appearance)>().iter_mut(world) {
            if let Some([red, green, blue, _]) = referee.racer_of(body).map(|it| Look::of(it).color)
            {
                appearance.color = Some([red, green, blue]);
            }
        }
        let names = Vec::from_iter((0..referee.racers.len()).map(|racer| referee.name(racer)));
        let followed = world.resource::<Presentation>().follow.as_deref();
        let mut typeface = Typeface::default();
        Ok(Self {
            captions: typeface.captions(&names, captions::SHORT),
            long_captions: typeface.captions(&names, captions::LONG),
            chosen: names.iter().position(|&name| Some(name) == followed),
            countdown: None,
            referee,
        })
    }

    pub fn count_down(&mut self, seconds: f64) {
        self.countdown = self.countdown.map(|left| (left - seconds).max(0.0));
    }

    pub fn has_started(&self) -> bool {
        self.countdown == Some(0.0)
    }

    /// The racer that the camera is on. With none, it is on the finish.
    pub fn followed(&self) -> Option<usize> {
        let referee = &self.referee;
        let is_racing = |&racer: &usize| referee.racers[racer].status == Status::Racing;
        let latest = referee.order[..referee.finishers].last().and_then(|&it| referee.time(it));
        let is_at_line = latest.is_some_and(|time| referee.seconds < time + STAY_AT_LINE);
        self.chosen.filter(is_racing).or_else(|| match referee.rules.win.end {
            _ if referee.is_over => referee.order.get(referee.finishers).copied(),
            End::First => referee.racing().next().filter(|_| !is_at_line),
            End::Last => referee.racing().next_back(),
        })
    }
}
