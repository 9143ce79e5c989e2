//! Contact between bodies.
//!
//! Impacts are solved exactly and in time order, together with the walls, and all those of one
//! instant as one. A few bodies in lasting contact are a cluster, which is solved directly. More are
//! a pile, which takes substeps. Bodies that meet nothing in a tick are left to the wall system.
//!
//! | Word | Means |
//! |---|---|
//! | Member | A body's working copy for one tick. Its slot is its index among them. |
//! | Party | A member in a group, which is all that touch at one instant. |
//! | Link | A lasting contact, whose force warm starts the next tick. |
//! | Leash | A body's fat bounds in a pile. One that leaves them is a stray. |
//! | Settled | Having a path that no longer changes in this tick. |

mod agenda;
mod cluster;
mod cluster_leg;
mod columns;
mod crowd;
mod forest;
mod grid;
mod group;
mod impacts;
mod instant;
pub(crate) mod links;
mod meeting;
mod member;
mod neighbours;
mod packing;
mod pile;
mod report;
mod sleep;
mod space;
mod strips;
mod waves;
mod window;

use bevy::prelude::*;

use super::{
    Bounce, Clock, Ledger, Mass, SolverDiagnostics, Threads, WorldSettings,
    removal::Removals,
    sensor::{Entries, Sensors},
    walls::{StepContext, WallIndex},
};
use columns::Bodies;
use crowd::Crowd;
use links::Links;
use strips::Strips;
use window::Window;

/// Islands at rest are looked for once in this many ticks.
const SLEEP_TICKS: u64 = 16;
/// After so many tries at a tick that each wake more sleepers, all are woken.
const TRIES: u32 = 3;

pub(super) fn collide_bodies(
    (settings, clock, walls): (Res<WorldSettings>, Res<Clock>, Res<WallIndex>),
    (threads, sensors, mut entries): (Res<Threads>, Res<Sensors>, ResMut<Entries>),
    (mut bodies, masses): (Bodies, Query<&Mass>),
    (mut links, mut messages): (ResMut<Links>, MessageWriter<Bounce>),
    (mut removals, ledger): (ResMut<Removals>, Option<ResMut<Ledger>>),
    (mut crowd, mut strips): (Local<Crowd>, Local<Strips>),
    mut diagnostics: ResMut<SolverDiagnostics>,
) {
    let links = &mut *links;
    diagnostics.sleeping_bodies = 0;
    if !settings.ball_collisions {
        return *links = Links::default();
    }
    let mut context = StepContext::new(settings.tick_seconds(), &settings, &walls);
    context.sensors = sensors.any();
    links.sleepers.check_settings(&settings);
    if walls.is_changed() {
        links.sleepers.check_walls(&walls);
    }
    if sensors.is_changed() {
        sensors.areas().for_each(|area| links.sleepers.alarm().watch(area));
    }
    for tries in 0.. {
        if tries == TRIES {
            links.sleepers.disturb_all();
        }
        links.sleepers.wake_changed(&mut bodies, &mut links.awake, &threads);
        diagnostics.sleeping_bodies = links.sleepers.count();
        let count = bodies.count() - links.sleepers.count();
        if count == 0 {
            return links.awake.clear();
        }
        crowd.report.open(clock.seconds(&settings), ledger.is_some());
        crowd.table.take(&mut links.awake);
        let mut survey = columns::survey(&bodies, count, context.span);
        crowd.window = Window::first(context.span, count, survey.radii_travelled.quantile(0.75));
        if !crowd.window.is_whole() {
            survey = columns::survey(&bodies, count, crowd.window.length());
        }
        columns::sort(&bodies, &survey, &context, &threads, &mut crowd);
        let is_lossy = settings.drag > 0.0 || settings.friction > 0.0;
        let is_watched = (ledger.is_some() && is_lossy) || context.sensors.is_some();
        let is_gas = links.sleepers.count() == 0 && crowd.table.links().is_empty();
        if is_gas
            && !is_watched
            && strips.collide(&crowd, &bodies, &context, &threads, &mut diagnostics)
        {
            strips.outcomes().for_each(|outcomes| columns::scatter_some(&mut bodies, outcomes));
            messages.write_batch(strips.messages());
            if let Some(mut ledger) = ledger {
                ledger.work += strips.work(&masses);
            }
            return;
        }
        columns::gather(&bodies, &context, &threads, &mut crowd);
        if crowd.collide(&context, &threads, links).is_ok() {
            break;
        }
        crowd.table.links().clone_into(&mut links.awake);
    }
    columns::scatter(&mut bodies, &context, &threads, &mut crowd);
    if clock.ticks.is_multiple_of(SLEEP_TICKS) && !links.awake.is_empty() {
        links.sleepers.put_to_sleep(&crowd, &mut links.awake, &context);
    }
    super::bounce::publish(&mut crowd.report.messages, &mut messages);
    removals.crushed.append(&mut crowd.report.crushed);
    entries.append(&mut crowd.report.entries);
    if let (Some(mut ledger), Some(work)) = (ledger, crowd.report.work) {
        ledger.work += work;
    }
}
