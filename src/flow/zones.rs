//! Finds the bodies that entered a zone in this tick, however fast they crossed it.

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use crate::{
    physics::{
        Bounce, Clock, Position, Velocity, Wheel, WorldSettings,
        geometry::{Bounds, Tree},
        removal::{Cause, remove_body},
    },
    scene::fixture::{FixtureId, Role, Zone},
};

/// The gems that a body passed in the latest tick, turning the right way.
#[derive(Resource, Default)]
pub(crate) struct GemsPassed(pub Vec<FixtureId>);

pub(super) fn enter_zones(
    (clock, settings): (Res<Clock>, Res<WorldSettings>),
    zones: Query<(&FixtureId, &Zone)>,
    (bodies, wheels): (Query<(Entity, &Position, &Velocity)>, Query<&Wheel>),
    (mut commands, mut gems): (Commands, ResMut<GemsPassed>),
    mut bounces: MessageReader<Bounce>,
    mut last_bounces: Local<EntityHashMap<f64>>,
) {
    gems.0.clear();
    // Otherwise the first zone to be drawn would find the bounces of earlier ticks.
    if zones.is_empty() {
        return bounces.clear();
    }
    let zones: Vec<_> = zones.iter().sort::<&FixtureId>().collect();
    let tree =
        Tree::new(&mut zones.iter().map(|(_, zone)| zone.region).zip(0..).collect::<Vec<_>>());
    // Each stretch between bounces is traced back from its end, as a straight line.
    let trace =
        |end: DVec2, velocity: DVec2, seconds: f64, visit: &mut dyn FnMut(FixtureId, &Zone)| {
            let start = end - velocity * seconds;
            tree.search(Bounds::between(start, end), |index, _| {
                let (&id, zone) = zones[index as usize];
                if zone.region.is_crossed(start, end) {
                    visit(id, zone);
                }
            });
        };
    let mut enter = |body: Entity, id: FixtureId, zone: &Zone| {
        let turns_right = zone
            .sense
            .is_none_or(|sense| wheels.get(body).is_ok_and(|wheel| sense.is_that_of(wheel)));
        let cause = match zone.role {
            Role::Gem => return gems.0.extend(turns_right.then_some(id)),
            Role::Drain => Cause::Drain,
            Role::Hazard => Cause::Hazard,
            Role::Goal if turns_right => Cause::Goal,
            Role::Goal => Cause::WrongWay,
        };
        commands.queue(move |world: &mut World| remove_body(world, body, cause));
    };
    let (end, tick) = (clock.seconds(&settings), settings.tick_seconds());
    last_bounces.clear();
    for bounce in bounces.read() {
        let since = last_bounces.insert(bounce.body, bounce.time);
        let seconds =
            since.map_or(tick - (end - bounce.time), |since| bounce.time - since).clamp(0.0, tick);
        trace(bounce.position, bounce.velocity_before, seconds, &mut |id, zone| {
            enter(bounce.body, id, zone)
        });
    }
    for (body, position, velocity) in &bodies {
        // Looking up its last bounce is the slower test, so it comes second.
        let mut is_near = false;
        trace(position.0, velocity.0, tick, &mut |_, _| is_near = true);
        if is_near {
            let seconds = last_bounces.get(&body).map_or(tick, |since| end - since);
            trace(position.0, velocity.0, seconds, &mut |id, zone| enter(body, id, zone));
        }
    }
}
