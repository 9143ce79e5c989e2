//! Every contact as a tick ends, for a program that wants them.
//!
//! Body collision hands over the pairs of bodies, and the walls are added here. The contacts of
//! sleepers are set aside, and cost nothing until they wake.

mod changes;
mod list;
mod query;
mod walls;

pub(super) use changes::{send_changes, tell_observers};
pub use query::Contacts;

use bevy::{ecs::entity::MapEntities, prelude::*};

use super::{
    ContactEnded, ContactStarted, RollbackApp, SolverDiagnostics,
    body_collision::{links::Links, touches::Touches},
    tick_io::TickInputs,
};
use list::ContactList;
use walls::{LoadedBodies, WallContacts};

/// Adds [`Contacts`], [`ContactStarted`] and [`ContactEnded`] to the
/// [`PhysicsPlugin`](super::PhysicsPlugin). It changes no motion.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// fn stick(start: On<ContactStarted>, mut commands: Commands) {
///     commands.entity(start.entity).insert(Velocity::default());
/// }
///
/// let mut app = App::new();
/// let world = app.add_plugins((PhysicsPlugin::default(), ContactPlugin)).world_mut();
/// let dart = world.spawn((Hitbox::default(), Velocity(DVec2::X * 200.0))).observe(stick).id();
/// world.run_schedule(FixedUpdate);
/// assert_eq!(world.get::<Velocity>(dart).unwrap().0, DVec2::ZERO);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ContactPlugin;

impl Plugin for ContactPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<ContactGraph>()
            .init_resource::<FormerContacts>()
            .init_resource::<Touches>()
            .rollback_resource::<ContactGraph>()
            .add_message::<ContactStarted>()
            .add_message::<ContactEnded>();
    }
}

/// Each contact is here once. Its `entity` is the body, or the older of two.
#[derive(Resource, Clone, Default, MapEntities)]
#[component(map_entities)]
pub(super) struct ContactGraph {
    #[entities]
    awake: ContactList,
    #[entities]
    asleep: ContactList,
}

/// The contacts that the bodies which were awake in the latest tick had before it.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct FormerContacts(ContactList);

pub(super) fn update_contacts(
    inputs: TickInputs,
    links: Res<Links>,
    diagnostics: Res<SolverDiagnostics>,
    bodies: LoadedBodies,
    mut touches: ResMut<Touches>,
    mut graph: ResMut<ContactGraph>,
    mut former: ResMut<FormerContacts>,
    mut wall_contacts: Local<WallContacts>,
) {
    let ContactGraph { awake, asleep } = &mut *graph;
    std::mem::swap(awake, &mut former);
    if !links.have_all_slept_on() {
        asleep.move_to(&mut former, |contact| !links.has_slept(contact.entity));
    }
    if diagnostics.sleeping_bodies > 0 {
        former.move_to(asleep, |contact| links.has_slept(contact.entity));
    }
    if diagnostics.sleeping_bodies < bodies.count() {
        wall_contacts.add(&inputs, &bodies, &links, &mut touches);
    }
    awake.take(&mut touches.contacts);
    touches.hinges.clear();
}

/// Without the plugin an observer of contacts would wait in silence.
pub(super) fn warn_of_unheard_observers(world: &World, mut has_warned: Local<bool>) {
    let is_observed =
        world.event_key::<ContactStarted>().or(world.event_key::<ContactEnded>()).is_some();
    if is_observed
        && !world.contains_resource::<ContactGraph>()
        && !std::mem::replace(&mut has_warned, true)
    {
        log::warn!(
            "A contact has an observer, which hears nothing until the ContactPlugin is added."
        );
    }
}
