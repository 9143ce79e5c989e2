//! Contact between bodies.
//!
//! Impacts are solved exactly and in time order, together with the walls. Bodies in lasting contact,
//! and those about to touch them, go to a substepped solver instead. Bodies that meet nothing in a
//! tick are left to the wall system.

mod columns;
mod crowd;
mod grid;
mod impacts;
mod islands;
pub(crate) mod links;
mod meeting;
mod member;
mod neighbours;
mod report;
mod solver;

use bevy::prelude::*;

use super::{
    Bounce, Clock, Ledger, Threads, WorldSettings,
    columns::Columns,
    removal::Removals,
    sensor::{Entries, Sensors},
    walls::{StepContext, WallIndex},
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
    let mut context = StepContext::new(tick / slices as f64, &settings, &walls);
    context.sensors = sensors.any();
    crowd.report.work = ledger.as_ref().map(|_| default());
    for slice in 0..slices {
        if slices > 1 {
            survey = columns::survey(&bodies, context.span);
        }
        context.start = slice as f64 * context.span;
        crowd.report.start = clock.seconds(&settings) + context.start;
        crowd.table.take(&mut links, survey.count);
        columns::sort(&bodies, &survey, &context, &threads, &mut crowd);
        columns::gather(&bodies, &context, &threads, &mut crowd);
        crowd.collide(&context, &threads, &mut links, slices > 1);
        columns::scatter(&mut bodies, &context, &threads, &crowd);
    }
    super::bounce::publish(&mut crowd.report.messages, &mut messages);
    removals.crushed.append(&mut crowd.report.crushed);
    entries.0.append(&mut crowd.report.entries);
    if let (Some(mut ledger), Some(work)) = (ledger, crowd.report.work) {
        ledger.work += work;
    }
}
