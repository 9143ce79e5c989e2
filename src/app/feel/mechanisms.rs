//! The cues of portals, gates and switches.

use bevy::prelude::*;

use super::{Cue, TimedCue};
use crate::app::history::Moment;
use crate::physics::{GateMoved, Teleported};
use crate::scene::{Switch, SwitchSet};

/// Two cues of one kind lie at least this many seconds apart, or a stream of them would be a drone.
const GAP: f64 = 0.12;

pub(super) fn report_cues(
    moment: Res<Moment>,
    switches: Query<&Switch>,
    mut passages: MessageReader<Teleported>,
    mut gates: MessageReader<GateMoved>,
    mut set: MessageReader<SwitchSet>,
    mut cues: MessageWriter<Cue>,
    mut timed: MessageWriter<TimedCue>,
    mut last_times: Local<[Option<f64>; 3]>,
) {
    // Time and place break ties, so the order of the messages does not matter.
    let order = |it: &&Teleported| [it.time, it.from.x, it.from.y];
    let passage = passages.read().reduce(|a, b| if order(&b) < order(&a) { b } else { a });
    let gate = gates.read().max_by_key(|it| it.is_open);
    let switch = set.read().last().and_then(|it| Some((it.time, switches.get(it.switch).ok()?)));
    let latest = [
        passage.map(|it| (it.time, Cue::Passage { from: it.from, to: it.to })),
        gate.map(|it| (it.time, Cue::Gate { is_open: it.is_open })),
        switch.map(|(time, it)| (time, Cue::Switch(it.region.center()))),
    ];
    for (event, last_time) in latest.into_iter().zip(&mut *last_times) {
        if let Some((time, cue)) = event.filter(|_| !moment.is_scrubbing)
            // After a reset or a rewind, the same time comes again.
            && last_time.is_none_or(|last| time <= last || time >= last + GAP)
        {
            *last_time = Some(time);
            cues.write(cue);
            timed.write(TimedCue(time, cue));
        }
    }
}
