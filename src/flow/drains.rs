//! Removes the bodies that entered a zone in this tick, however fast they crossed it.

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use crate::{
    physics::{
        BodyId, Bounce, Clock, Position, Velocity, WorldSettings,
        geometry::{Bounds, Tree},
        removal::{Cause, remove_body},
    },
    scene::fixture::Zone,
};

pub(super) fn drain_bodies(
    mut commands: Commands,
    (clock, settings): (Res<Clock>, Res<WorldSettings>),
    zones: Query<&Zone>,
    bodies: Query<(Entity, &Position, &Velocity), With<BodyId>>,
    mut bounces: MessageReader<Bounce>,
    mut last_bounces: Local<EntityHashMap<f64>>,
) {
    // Otherwise the first drain to be drawn would find the bounces of earlier ticks.
    if zones.is_empty() {
        return bounces.clear();
    }
    let zones: Vec<&Zone> = zones.iter().collect();
    let tree = Tree::new(&mut zones.iter().map(|zone| zone.region).zip(0..).collect::<Vec<_>>());
    // Each stretch between bounces is traced back from its end, as a straight line.
    let entered = |end: DVec2, velocity: DVec2, seconds: f64| {
        let (start, mut found) = (end - velocity * seconds, false);
        tree.search(Bounds::between(start, end), |zone, _| {
            found |= zones[zone as usize].region.is_crossed(start, end);
        });
        found
    };
    let mut drain = |body: Entity| {
        commands.queue(move |world: &mut World| remove_body(world, body, Cause::Drained));
    };
    let (end, tick) = (clock.seconds(&settings), settings.tick_seconds());
    last_bounces.clear();
    for bounce in bounces.read() {
        let since = last_bounces.insert(bounce.body, bounce.time);
        let seconds = since.map_or(tick - (end - bounce.time), |since| bounce.time - since);
        if entered(bounce.position, bounce.velocity_before, seconds.clamp(0.0, tick)) {
            drain(bounce.body);
        }
    }
    for (body, position, velocity) in &bodies {
        // The look-up is the slower test, so it comes second.
        if entered(position.0, velocity.0, tick)
            && last_bounces
                .get(&body)
                .is_none_or(|since| entered(position.0, velocity.0, end - since))
        {
            drain(body);
        }
    }
}
