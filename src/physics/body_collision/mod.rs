//! Contact between bodies, and with the hinged walls that they push.
//!
//! An event queue takes the impacts of two bodies exactly and in time order, together with the walls.
//! It defers the rest to the contact solver, an island at a time. Bodies that meet nothing in a tick
//! are left to the wall system.
//!
//! A swept body is a body's working copy for one tick, and its slot is its index among them. A link
//! is a lasting contact, whose force warm starts the next tick.

mod columns;
mod crowd;
mod event_queue;
mod grid;
mod impacts;
mod islands;
mod link_table;
pub(crate) mod links;
mod neighbours;
pub(super) mod placed;
mod report;
mod sleep;
mod space;
mod strips;
mod swept_body;
mod ties;
pub(super) mod touches;
mod union_find;
mod wake_detector;
mod window;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{
    BodySettings, Hinge, Mass, SettingParts, WallMotion, WorldSettings,
    components::body_settings::HasOwnSettings,
    tick_io::{OutputWriter, TickInputs},
    walls::StepContext,
};
use columns::Bodies;
use crowd::Crowd;
use links::Links;
use placed::PlacedBodies;
use sleep::Sleepers;
use strips::Strips;
use touches::Touches;

/// Islands at rest are looked for once in this many ticks.
const SLEEP_TICKS: u64 = 4;
/// After this many tries at a tick that each wake more sleepers, all are woken.
const TRIES: u32 = 3;

/// Buffers that are kept from tick to tick.
#[derive(Default)]
pub(super) struct Scratch {
    crowd: Crowd,
    strips: Strips,
    own_settings: EntityHashMap<BodySettings>,
}

pub(super) fn apply_body_collision(
    inputs: TickInputs,
    mut bodies: Bodies,
    masses: Query<&Mass>,
    setting_owners: Query<(Entity, SettingParts), HasOwnSettings>,
    mut hinges: Query<&mut WallMotion, With<Hinge>>,
    placed: Res<PlacedBodies>,
    mut links: ResMut<Links>,
    mut touches: Option<ResMut<Touches>>,
    mut writer: OutputWriter,
    mut scratch: Local<Scratch>,
) {
    let (links, Scratch { crowd, strips, own_settings }) = (&mut *links, &mut *scratch);
    let (mut context, threads) = (inputs.context(), &*inputs.threads);
    writer.diagnostics.start_tick();
    links.sleepers.start_tick();
    if !inputs.settings.ball_collisions {
        *links = Links::default();
    }
    if !context.has_body_collision() {
        return;
    }
    own_settings.clear();
    own_settings.extend(
        setting_owners.iter().map(|(body, own)| (body, BodySettings::of(own, context.settings))),
    );
    context.own_settings = Some(&*own_settings).filter(|all| !all.is_empty());
    crowd.islands.placed.clone_from(&placed);
    crowd.islands.lists_contacts = touches.is_some();
    disturb_sleepers(&mut links.sleepers, &inputs);
    let has_hinges = context.walls.moving.has_hinges();

    // A tick in which a body comes near one that sleeps is done again, with that one awake.
    for tries in 0.. {
        if tries == TRIES {
            links.sleepers.disturb_all();
        }
        links.sleepers.wake_changed(&mut bodies, &mut links.awake, threads);
        let diagnostics = &mut *writer.diagnostics;
        diagnostics.sleeping_bodies = links.sleepers.count();
        let awake = bodies.count() - links.sleepers.count();
        if awake == 0 && !has_hinges {
            return links.awake.clear();
        }
        crowd.report.open(inputs.start(), writer.ledger.is_some());
        crowd.table.take(&mut links.awake);
        columns::sort(&bodies, awake, &context, threads, crowd);

        let is_gas = links.sleepers.count() == 0 && crowd.table.links().is_empty() && !has_hinges;
        if is_gas
            && touches.is_none()
            && suits_strips(crowd, &context)
            && strips.collide(crowd, &bodies, &context, threads, diagnostics)
        {
            threads.join(
                || _ = writer.messages.write_batch(strips.messages()),
                || strips.outcomes().for_each(|moved| columns::scatter_some(&mut bodies, moved)),
            );
            strips.entries().for_each(|entries| writer.entries.append(entries));
            if let Some(ledger) = &mut writer.ledger {
                ledger.work += strips.work(&masses);
            }
            return;
        }
        let before = *diagnostics;
        columns::gather(&bodies, &context, threads, crowd);
        crowd.take_events(&context, threads, links.sleepers.wake_detector());
        crowd.solve_islands(&context, threads, links.sleepers.wake_detector(), diagnostics);
        if !links.sleepers.wake_detector().has_found_any() {
            break;
        }
        *diagnostics = before;
        crowd.table.links().clone_into(&mut links.awake);
    }

    crowd.finish_paths(&context);
    if let Some(touches) = &mut touches {
        crowd.islands.take_contacts(&crowd.bodies, context.span, &mut touches.contacts);
        touches.hinges.extend(crowd.islands.hinges().iter().map(|it| (it.wall, *it)));
    }
    columns::scatter(&mut bodies, &context, threads, crowd);
    if inputs.clock.ticks.is_multiple_of(SLEEP_TICKS) {
        links.sleepers.put_to_sleep(crowd.islands.groups(), &crowd.bodies, &context);
    }
    crowd.islands.groups().iter().for_each(|group| links.awake.extend_from_slice(&group.links));
    for outcome in crowd.islands.hinges() {
        // The wall index takes this up as it advances, and need not be told.
        if let Ok(mut motion) = hinges.get_mut(outcome.wall) {
            *motion.bypass_change_detection() = outcome.motion;
        }
        writer.ledger.iter_mut().for_each(|ledger| ledger.pushes += outcome.motor_work);
    }
    writer.publish(crowd.report.close());
}

/// Marks for waking the sleepers that a changed setting, wall or sensor affects.
fn disturb_sleepers(sleepers: &mut Sleepers, inputs: &TickInputs) {
    sleepers.check_settings(&inputs.settings);
    if inputs.walls.is_changed() {
        sleepers.check_walls(&inputs.walls);
    }
    if inputs.sensors.is_changed() {
        inputs.sensors.changed_areas().for_each(|area| sleepers.wake_detector().watch(area));
    }
}

/// Two strips would both enter a body that they share in the ledger, and only an impact's work can
/// be recovered from its message.
fn suits_strips(crowd: &Crowd, context: &StepContext) -> bool {
    let WorldSettings { drag, friction, cloth_friction, .. } = *context.settings;
    let is_lossy = drag.max(friction).max(cloth_friction) > 0.0 || context.own_settings.is_some();
    !(crowd.report.keeps_ledger() && is_lossy)
}
