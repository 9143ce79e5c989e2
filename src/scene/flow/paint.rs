//! A body takes the colour that a hit has painted it.

use bevy::prelude::*;

use crate::{physics::Painted, scene::Appearance};

pub(super) fn take_paint(
    mut commands: Commands,
    mut bodies: Query<(Entity, &Painted, &mut Appearance)>,
) {
    for (body, painted, mut appearance) in &mut bodies {
        appearance.color = Some(painted.0);
        commands.entity(body).remove::<Painted>();
    }
}
