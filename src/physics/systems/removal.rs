//! Removes the bodies that leave the world in a tick.

use bevy::prelude::*;

use crate::physics::{
    BodyId, Cause, Crushed, Escaped, Ledger, Position, Removals, WorldSettings,
    components::removal::Removal, storage::columns::Columns,
};

pub(in crate::physics) fn remove_escapees(
    settings: Res<WorldSettings>,
    bodies: Columns<(Entity, &Position, &BodyId)>,
    mut commands: Commands,
) {
    let reach = settings.reach();
    let is_beyond = |(_, at, _): &(Entity, &Position, &BodyId)| at.abs().cmpgt(reach).any();
    for (body, ..) in bodies.iter().filter(is_beyond) {
        commands.queue(move |world: &mut World| remove_body(world, body, Cause::Escaped));
    }
}

pub(in crate::physics) fn remove_bodies(mut commands: Commands, mut removals: ResMut<Removals>) {
    let Removals { done, requested, crushed } = &mut *removals;
    done.clear();
    for (bodies, cause) in [(requested, Cause::Requested), (crushed, Cause::Crushed)] {
        for body in bodies.drain(..) {
            commands.queue(move |world: &mut World| remove_body(world, body, cause));
        }
    }
}

/// Does nothing to a body that is already gone.
fn remove_body(world: &mut World, entity: Entity, cause: Cause) {
    if let (Some(&id), Some(&Position(position))) = (world.get(entity), world.get(entity)) {
        world.resource_mut::<Removals>().done.push(Removal { entity, id, position, cause });
        match cause {
            Cause::Crushed => _ = world.write_message(Crushed { body: entity, position }),
            Cause::Escaped => _ = world.write_message(Escaped { body: entity, position }),
            Cause::Requested => {}
        }
        Ledger::enter_body(world, entity, -1.0);
        world.despawn(entity);
    }
}
