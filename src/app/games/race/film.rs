//! A race as a video: the countdown, the race with its slow motion, and the result.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    broadcast::{Broadcast, COUNTDOWN_SECONDS},
    game::Race,
    referee::Referee,
    slow_motion, view,
};
use crate::app::{
    feel::Cue,
    picture::film::{Film, Stretch, Timing},
    session::FrameSystems,
};
use crate::scene::{
    Scene,
    tick::{Tick, TickSystems},
};

const RESULT_SECONDS: f64 = 5.0;

/// The whole of a race that is over.
pub(crate) fn of_race(referee: &Referee) -> Film {
    let hold = |start, filmed| Stretch { start, simulated: 0.0, filmed };
    let slowed = referee.slow_motion.0.iter().map(|&start| {
        let simulated = slow_motion::DURATION.min(referee.seconds - start);
        Stretch { start, simulated, filmed: simulated / slow_motion::PACE }
    });
    let mut timing =
        Timing([hold(0.0, COUNTDOWN_SECONDS.into())].into_iter().chain(slowed).collect());
    let beep = |left: u32| (f64::from(COUNTDOWN_SECONDS - left), Cue::Countdown(left));
    let fanfare = referee.decided_at.map(|time| (timing.filmed(time), Cue::Win));
    timing.0.push(hold(referee.seconds, RESULT_SECONDS));
    Film {
        seconds: timing.filmed(referee.seconds),
        cues: (0..=COUNTDOWN_SECONDS).map(beep).chain(fanfare).collect(),
        timing,
        ..with_countdown(Arc::new(referee.replay()), COUNTDOWN_SECONDS.into())
    }
}

/// So many seconds from the start of a race, at the simulation's own pace.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn of_start(scene: Arc<Scene>, seconds: f64) -> Film {
    Film { seconds, ..with_countdown(scene, 0.0) }
}

fn with_countdown(scene: Arc<Scene>, countdown: f64) -> Film {
    let set_up = move |world: &mut World| {
        let broadcast =
            Broadcast { countdown: Some(countdown), ..Broadcast::begin(world, scene.clone())? };
        world.insert_resource(Race::showing(scene.clone(), broadcast));
        let mut schedules = world.resource_mut::<Schedules>();
        schedules.add_systems(Tick, observe.in_set(TickSystems::Referee));
        schedules.add_systems(Update, (count_down.in_set(FrameSystems::Game), view::systems()));
        Ok(())
    };
    Film { set_up: Arc::new(set_up), seconds: 0.0, timing: default(), cues: Vec::new() }
}

fn observe(world: &mut World) {
    world.resource_scope(|world, mut race: Mut<Race>| race.broadcast.referee.observe(world));
}

fn count_down(time: Res<Time>, mut race: ResMut<Race>) {
    race.broadcast.count_down(time.delta_secs_f64());
}
