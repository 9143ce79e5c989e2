//! Gives a body the colour of the painting wall that it hit.

use bevy::prelude::*;

use crate::{physics::Painted, scene::Appearance};

pub(super) fn apply_paint(
    mut commands: Commands,
    mut bodies: Query<(Entity, &Painted, &mut Appearance)>,
) {
    for (body, painted, mut appearance) in &mut bodies {
        appearance.color = Some(painted.0);
        commands.entity(body).remove::<Painted>();
    }
}
