//! A race as a video: the countdown, the race with its slow motion, and the result.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    broadcast::{Broadcast, COUNTDOWN_SECONDS},
    game::Race,
    referee::Referee,
    slow_motion::{self, SlowMotion},
    view,
};
use crate::app::{
    feel::Cue,
    picture::film::{Film, Stretch, Timing},
    session::FrameSystems,
};
use crate::scene::{
    Scene,
    race::End,
    tick::{Tick, TickSystems},
};

const RESULT_SECONDS: f64 = 5.0;

/// The whole of a race that is over.
pub(super) fn of_race(referee: &Referee, slow_motion: &SlowMotion) -> Film {
    let countdown = Stretch { start: 0.0, simulated: 0.0, filmed: COUNTDOWN_SECONDS.into() };
    let (simulated, filmed) = (slow_motion::DURATION, slow_motion::DURATION / slow_motion::PACE);
    let slowed = slow_motion.0.iter().map(|&start| Stretch { start, simulated, filmed });
    let timing = Timing([countdown].into_iter().chain(slowed).collect());
    let last_winner = referee.winners().last().filter(|_| referee.rules.win.end == End::First);
    let decided_at = last_winner.and_then(|racer| referee.time(racer)).unwrap_or(referee.seconds);
    let beep = |left: u32| (f64::from(COUNTDOWN_SECONDS - left), Cue::Countdown(left));
    Film {
        seconds: timing.filmed(referee.seconds) + RESULT_SECONDS,
        cues: (0..=COUNTDOWN_SECONDS)
            .map(beep)
            .chain([(timing.filmed(decided_at), Cue::Win)])
            .collect(),
        timing,
        ..with_countdown(Arc::new(referee.replay()), COUNTDOWN_SECONDS.into())
    }
}

/// So many seconds from the start of a settled race, at the simulation's own pace.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn of_start(settled: Arc<Scene>, seconds: f64) -> Film {
    Film { seconds, ..with_countdown(settled, 0.0) }
}

fn with_countdown(settled: Arc<Scene>, countdown: f64) -> Film {
    let set_up = move |world: &mut World| {
        let broadcast =
            Broadcast { countdown: Some(countdown), ..Broadcast::begin(world, settled.clone())? };
        world.insert_resource(Race::showing(settled.clone(), broadcast));
        let mut schedules = world.resource_mut::<Schedules>();
        schedules.add_systems(Tick, observe.in_set(TickSystems::Referee));
        schedules.add_systems(Update, (count_down.in_set(FrameSystems::Game), view::systems()));
        Ok(())
    };
    Film { set_up: Arc::new(set_up), seconds: 0.0, timing: default(), cues: Vec::new() }
}

fn observe(world: &mut World) {
    world.resource_scope(|world, mut race: Mut<Race>| race.broadcast.observe(world));
}

fn count_down(time: Res<Time>, mut race: ResMut<Race>) {
    race.broadcast.count_down(time.delta_secs_f64());
}
