//! Takes in new walls and bodies: numbers them, and moves bodies clear of walls.

use bevy::prelude::*;

use super::{BodyId, Hitbox, Position, Wall, WallId, walls::WallIndex};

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
    walls: Res<WallIndex>,
    mut bodies: Query<(Entity, &mut Position, &Hitbox), Without<BodyId>>,
) {
    for (body, mut position, hitbox) in &mut bodies {
        position.0 = walls.nearest_room(position.0, hitbox.shape()).unwrap_or(position.0);
        commands.entity(body).insert(ids.take_body());
    }
}

pub(super) fn clear_changed_walls(
    walls: Res<WallIndex>,
    mut bodies: Query<(&mut Position, &Hitbox)>,
) {
    if walls.is_changed() {
        for (mut position, hitbox) in &mut bodies {
            position.0 = walls.nearest_room(position.0, hitbox.shape()).unwrap_or(position.0);
        }
    }
}
