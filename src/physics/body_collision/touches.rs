//! The bodies that touch as a tick ends. They are listed only for a program that wants its contacts.

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use crate::physics::{
    Contact, Obstacle,
    geometry::{RoundedBox, Separation},
    solver::{HingeOutcome, is_seam},
    tolerances::BEARING_GAP,
};

/// What a tick has found among the bodies that were awake. It is kept only while this resource exists.
#[derive(Resource, Default)]
pub(in crate::physics) struct Touches {
    /// In each, `entity` is the older body.
    pub contacts: Vec<Contact>,
    pub hinges: EntityHashMap<HingeOutcome>,
}

/// A body as a tick ends.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub entity: Entity,
    pub id: u64,
    pub position: DVec2,
    pub hitbox: RoundedBox,
}

/// The contact of two bodies, if they touch. `force` acts on the first.
#[inline(always)]
pub(super) fn contact(a: &Side, b: &Side, force: DVec2) -> Option<Contact> {
    // Which comes first in a pair depends on who else is awake.
    let (a, b, force) = std::hint::select_unpredictable(a.id < b.id, (a, b, force), (b, a, -force));
    let (shape, offset) = (a.hitbox.plus(b.hitbox), a.position - b.position);
    let Separation { gap, normal } = shape.separation(offset);
    let size = a.hitbox.inradius().min(b.hitbox.inradius());
    let touches =
        (force != DVec2::ZERO) | (gap <= BEARING_GAP * size && !is_seam(shape, offset, size));
    touches.then(|| {
        let point = touching_point([a.position, b.position], [a.hitbox, b.hitbox], normal);
        Contact { entity: a.entity, other: Obstacle::Body(b.entity), point, normal, force }
    })
}

/// Where two bodies touch, with a `normal` that points toward the first.
#[inline(always)]
pub(super) fn touching_point(
    positions: [DVec2; 2],
    [a, b]: [RoundedBox; 2],
    normal: DVec2,
) -> DVec2 {
    // The middle of a box's side is not the point of contact, unless it is the smaller side.
    let side = |hitbox: RoundedBox| normal.perp().abs().dot(hitbox.core);
    match side(b) < side(a) {
        true => positions[1] + b.contact_offset(-normal),
        false => positions[0] + a.contact_offset(normal),
    }
}
