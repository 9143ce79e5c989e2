//! The system parameter that lists contacts.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{ContactGraph, list::by_place};
use crate::physics::Contact;

/// A system parameter that lists what touched as the latest tick ended. It needs the
/// [`ContactPlugin`](crate::physics::ContactPlugin).
///
/// Two things touch if one bears the other, or if they are within a thousandth of the smaller body's
/// radius. What has been despawned since that tick is still listed.
///
/// ```
/// use bevy::{ecs::system::RunSystemOnce, prelude::*};
/// use rebond::prelude::*;
///
/// fn is_on_ground(contacts: Contacts, player: Single<Entity, With<Hitbox>>) -> bool {
///     contacts.of(*player).any(|contact| contact.normal.y > 0.7)
/// }
///
/// let mut app = App::new();
/// let world = app.add_plugins((PhysicsPlugin::default(), ContactPlugin)).world_mut();
/// world.resource_mut::<WorldSettings>().gravity.y = -9.81;
/// world.spawn((Hitbox::default(), Position(DVec2::new(0.0, -1.8))));
/// world.run_schedule(FixedUpdate);
/// assert!(world.run_system_once(is_on_ground).unwrap());
/// ```
#[derive(SystemParam)]
pub struct Contacts<'w> {
    #[system_param(validation_message = "`Contacts` needs Rebond's `ContactPlugin`")]
    graph: Res<'w, ContactGraph>,
}

impl Contacts<'_> {
    /// The contacts of a body or a wall, as that feels them, from left to right.
    pub fn of(&self, entity: Entity) -> impl ExactSizeIterator<Item = Contact> + use<> {
        let mut own = Vec::with_capacity(8);
        for list in [&self.graph.awake, &self.graph.asleep].into_iter().filter(|it| !it.is_empty())
        {
            list.places_of(entity).for_each(|place| own.push(list[place]));
            list.with_other(entity).for_each(|contact| own.extend(contact.mirrored()));
        }
        own.sort_by(by_place);
        own.into_iter()
    }

    /// Whether two bodies touch, or a body and a wall.
    pub fn touches(&self, a: Entity, b: Entity) -> bool {
        let has = |body, other| {
            let mut lists = [&self.graph.awake, &self.graph.asleep].into_iter();
            lists.any(|list| {
                list.places_of(body).any(|place| list[place].other.entity() == Some(other))
            })
        };
        has(a, b) || has(b, a)
    }

    /// Every contact once, as its body or the older of two feels it. Like a query's, the order may
    /// differ after a rollback.
    pub fn iter(&self) -> impl Iterator<Item = &Contact> {
        self.graph.awake.iter().chain(self.graph.asleep.iter())
    }
}
