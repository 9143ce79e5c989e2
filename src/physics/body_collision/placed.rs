//! The bodies that are new or resized in a tick. They stay where they were put, and others make way.

use bevy::{
    ecs::{change_detection::ContiguousRef, entity::EntityHashSet},
    prelude::*,
};

use crate::physics::{Hitbox, SettledSize, storage::columns::WithDisabled};

#[derive(Resource, Default, Deref, DerefMut)]
pub(in crate::physics) struct PlacedBodies(EntityHashSet);

/// It looks at the disabled bodies too, since it sees a change only once.
pub(in crate::physics) fn find_placed_bodies(
    mut sizes: WithDisabled<(Entity, Ref<Hitbox>, &mut SettledSize)>,
    mut placed: ResMut<PlacedBodies>,
) {
    placed.clear();
    for (bodies, hitboxes, mut settled) in sizes.contiguous_iter_mut().into_iter().flatten() {
        let (hitboxes, ticks) = ContiguousRef::split(hitboxes);
        // A rollback counts as a change, so the sizes decide. With no early exit, this scan vectorises.
        if ticks.is_changed_iter().filter(|&it| it).count() > 0 {
            for ((&body, hitbox), settled) in
                bodies.iter().zip(hitboxes).zip(settled.bypass_change_detection())
            {
                let size = SettledSize::of(hitbox);
                placed.extend((std::mem::replace(settled, size) != size).then_some(body));
            }
        }
    }
}
