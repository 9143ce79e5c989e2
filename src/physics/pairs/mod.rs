//! Contact between bodies.
//!
//! Impacts are solved exactly and in time order, together with the walls. Bodies in lasting contact,
//! and those about to touch them, go to a substepped solver instead. Bodies that meet nothing in a
//! tick are left to the wall system.

mod columns;
mod crowd;
mod grid;
mod groups;
mod impacts;
pub(crate) mod links;
mod meeting;
mod member;
mod neighbours;
mod outbox;
mod solver;

use bevy::prelude::*;

use super::{
    Bounce, Clock, Ledger, Threads, WorldSettings,
    columns::Columns,
    removal::Removals,
    sensor::{Entries, Sensors},
    walls::{Flight, WallIndex},
};
use columns::Body;
use crowd::Crowd;
use links::Links;

/// A tick is cut into no more slices than this, however fast the bodies.
const MOST_SLICES: usize = 32;
/// In a slice, most bodies travel no more than this many of their radii.
const RADII_PER_SLICE: f64 = 3.0;

pub(super) fn collide_bodies(
    (settings, clock, walls): (Res<WorldSettings>, Res<Clock>, Res<WallIndex>),
    (threads, sensors, mut entries): (Res<Threads>, Res<Sensors>, ResMut<Entries>),
    mut bodies: Columns<Body>,
    (mut links, mut messages): (ResMut<Links>, MessageWriter<Bounce>),
    (mut removals, ledger): (ResMut<Removals>, Option<ResMut<Ledger>>),
    mut crowd: Local<Crowd>,
) {
    if !settings.ball_collisions {
        return links.all.clear();
    }
    let tick = settings.tick_seconds();
    // Fast bodies in a crowd would each sweep past hundreds of others, so their tick is sliced.
    let mut survey = columns::survey(&bodies, tick);
    let wanted = (survey.radii_travelled.quantile(0.75) / RADII_PER_SLICE).ceil() as usize;
    let slices = wanted.min(survey.count / 64).clamp(1, MOST_SLICES);
    let mut flight = Flight::over(tick / slices as f64, &settings, &walls);
    (flight.is_tallying, flight.sensors) = (ledger.is_some(), sensors.any());
    crowd.outbox.work = default();
    for slice in 0..slices {
        if slices > 1 {
            survey = columns::survey(&bodies, flight.span);
        }
        flight.start = slice as f64 * flight.span;
        crowd.outbox.start = clock.seconds(&settings) + flight.start;
        crowd.table.take(&mut links, survey.count);
        columns::sort(&bodies, &survey, &flight, &threads, &mut crowd);
        columns::gather(&bodies, &flight, &threads, &mut crowd);
        crowd.collide(&flight, &threads, &mut links, slices > 1);
        columns::scatter(&mut bodies, &flight, &threads, &crowd);
    }
    messages.write_batch(crowd.outbox.drain());
    removals.crushed.append(&mut crowd.outbox.crushed);
    entries.0.append(&mut crowd.outbox.entries);
    if let Some(mut ledger) = ledger {
        ledger.work += crowd.outbox.work;
    }
}
