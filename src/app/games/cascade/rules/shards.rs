//! The balls that prisms make. They are small and alike, so that pegs and the fired ball stand out.

use bevy::prelude::*;

use super::upgrades::Upgrades;
use crate::physics::Hitbox;
use crate::scene::{Appearance, Look};

/// A shard's radius, as a fraction of the fired ball's.
const SIZE: f64 = 0.6;
pub(crate) const SHARD_COLOR: [u8; 3] = [0x6c, 0xc0, 0xff];

/// Makes a shard of each ball but the `fired` ones. A prism gives exact copies of what hits it.
pub(super) fn shrink_copies(world: &mut World, fired: &[Entity], upgrades: &Upgrades) {
    let small = Hitbox::Circle { radius: SIZE * upgrades.ball_radius() };
    let mut balls = world.query::<(Entity, &mut Hitbox, &mut Appearance)>();
    for (ball, mut hitbox, mut appearance) in balls.iter_mut(world) {
        if !fired.contains(&ball) && hitbox.set_if_neq(small) {
            *appearance = Appearance { look: Look::Ball, color: Some(SHARD_COLOR) };
        }
    }
}
