//! What the player sees and hears of a gem that is taken.

use bevy::prelude::*;

use crate::app::{feel::Cue, round::Round, view::flow::HiddenZones};
use crate::scene::{
    fixture::{FixtureId, Zone},
    flow::Arrivals,
};

/// It comes before the referee, so a gem that the round has was taken in an earlier tick.
pub(super) fn announce(
    arrivals: Res<Arrivals>,
    round: Option<Res<Round>>,
    zones: Query<(&FixtureId, &Zone)>,
    mut cues: MessageWriter<Cue>,
) {
    let is_new = |id: &FixtureId| round.as_ref().is_none_or(|round| !round.collected.contains(id));
    let taken = zones.iter().filter(|(id, _)| is_new(id) && arrivals.gems().any(|gem| gem == **id));
    cues.write_batch(taken.map(|(_, zone)| Cue::Gem(zone.region.center())));
}

pub(super) fn hide_taken(round: Option<Res<Round>>, mut hidden: ResMut<HiddenZones>) {
    hidden.0 = round.map(|round| round.collected.clone()).unwrap_or_default();
}
