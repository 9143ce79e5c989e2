//! The components, resources and messages that a program reads and writes.

pub(super) mod body;
pub(crate) mod body_settings;
pub(super) mod bounce;
pub(super) mod contact;
pub(crate) mod control;
pub(crate) mod effects;
pub(super) mod faulty;
pub(super) mod follow;
pub(super) mod gate;
pub(super) mod hinge;
pub(super) mod law;
pub(super) mod portal;
pub(super) mod position;
pub(super) mod removal;
pub(crate) mod rope;
pub(super) mod rotor;
pub(super) mod seek;
pub(super) mod sensor;
pub(super) mod settings;
pub(super) mod spin;
pub(crate) mod surface;
pub(super) mod vec2;
pub(crate) mod wall;
pub(super) mod wall_motion;
pub(crate) mod wall_parts;
pub(crate) mod wall_shape;

use bevy::prelude::*;

pub(crate) fn insert_or_remove<C: Component>(entity: &mut EntityWorldMut, component: Option<C>) {
    match component {
        Some(component) => _ = entity.insert(component),
        None if entity.contains::<C>() => _ = entity.remove::<C>(),
        None => {}
    }
}
