//! Takes in new walls and bodies: numbers them, and depenetrates them.

use bevy::{ecs::change_detection::ContiguousRef, prelude::*};

use super::{
    BodyId, Hitbox, Position, Wall, WallId, WorldSettings, columns::Columns, room::Room,
    walls::WallIndex,
};

/// The next unused ids.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NextIds {
    pub body: u64,
    pub wall: u64,
}

impl NextIds {
    pub fn take_body(&mut self) -> BodyId {
        self.body += 1;
        BodyId(self.body - 1)
    }

    pub fn take_wall(&mut self) -> WallId {
        self.wall += 1;
        WallId(self.wall - 1)
    }
}

pub(super) fn number_new_walls(
    mut commands: Commands,
    mut ids: ResMut<NextIds>,
    walls: Query<Entity, (With<Wall>, Without<WallId>)>,
) {
    for wall in &walls {
        commands.entity(wall).insert(ids.take_wall());
    }
}

pub(super) fn admit_new_bodies(
    mut commands: Commands,
    mut ids: ResMut<NextIds>,
    (walls, settings): (Res<WallIndex>, Res<WorldSettings>),
    known: Query<(&BodyId, &Position, &Hitbox)>,
    mut new: Query<(Entity, &mut Position, &Hitbox), Without<BodyId>>,
) {
    if new.is_empty() {
        return;
    }
    let mut room = Room::among(&walls, &settings, known);
    for (body, mut position, hitbox) in &mut new {
        position.0 = (room.nearest(position.0, hitbox.shape()))
            .or_else(|| walls.now().nearest_room(position.0, hitbox.shape()))
            .unwrap_or(position.0);
        room.claim(position.0, hitbox.shape());
        commands.entity(body).insert(ids.take_body());
    }
}

/// Depenetrates the bodies that a changed wall or a new size has left in a wall.
pub(super) fn keep_clear_of_walls(
    walls: Res<WallIndex>,
    mut bodies: Columns<(&mut Position, Ref<Hitbox>)>,
) {
    for (mut positions, hitboxes) in bodies.contiguous_iter_mut().into_iter().flatten() {
        let (hitboxes, ticks) = ContiguousRef::split(hitboxes);
        // With no early exit, this scan vectorises.
        if !walls.is_changed()
            && ticks.is_changed_iter().filter(|&is_changed| is_changed).count() == 0
        {
            continue;
        }
        let rows = positions
            .bypass_change_detection()
            .iter_mut()
            .zip(hitboxes)
            .zip(ticks.is_changed_iter());
        for ((position, hitbox), _) in
            rows.filter(|&(_, is_resized)| is_resized || walls.is_changed())
        {
            position.0 = walls.now().nearest_room(position.0, hitbox.shape()).unwrap_or(position.0);
        }
    }
}
