//! Tells of the contacts that a tick has started and ended.

use bevy::{ecs::observer::ObservedBy, math::DVec2, platform::collections::HashSet, prelude::*};

use super::{
    ContactGraph, FormerContacts,
    list::{ContactList, by_place},
};
use crate::physics::{
    BodyId, Bounce, Clock, Contact, ContactEnded, ContactStarted, Obstacle, WorldSettings,
    storage::buffers::refill, systems::observers::has_global_observer,
};

/// Contacts, each with the time at which it has changed.
type Changes = Vec<(f64, Contact)>;

pub(in crate::physics) fn send_changes(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    graph: Res<ContactGraph>,
    former: Res<FormerContacts>,
    ids: Query<&BodyId>,
    mut bounces: MessageReader<Bounce>,
    mut starts: MessageWriter<ContactStarted>,
    mut ends: MessageWriter<ContactEnded>,
    mut is_kept: Local<Vec<bool>>,
) {
    let (now, mut started, mut ended) = (clock.seconds(&settings), Changes::new(), Changes::new());
    refill(&mut is_kept, former.len(), false);
    let mut next = 0;
    for contact in graph.awake.iter() {
        if !mark_former(&former, contact, &mut next, &mut is_kept) {
            started.push((now, *contact));
        }
    }
    ended.extend(
        former.iter().zip(&*is_kept).filter(|&(_, &is_kept)| !is_kept).map(|(it, _)| (now, *it)),
    );

    // An impact is a contact too, however short. Of its two messages, the older body's stands for it.
    let id = |body: Entity| ids.get(body).ok();
    let is_first =
        |it: &&Bounce| !matches!(it.other, Obstacle::Body(other) if id(other) < id(it.body));
    for &Bounce { body: entity, other, time, point, normal, .. } in bounces.read().filter(is_first)
    {
        if former.places_between(entity, other).next().is_none() {
            let change = (time, Contact { entity, other, point, normal, force: DVec2::ZERO });
            started.push(change);
            ended.extend(
                graph.awake.places_between(entity, other).next().is_none().then_some(change),
            );
        }
    }

    starts.write_batch(in_order(started, id).map(
        |(time, Contact { entity, other, point, normal, .. })| ContactStarted {
            entity,
            other,
            time,
            point,
            normal,
        },
    ));
    ends.write_batch(
        in_order(ended, id)
            .map(|(_, Contact { entity, other, .. })| ContactEnded { entity, other }),
    );
}

/// Marks the `former` contacts between the same two things, and returns whether there are any. It first
/// tries the one at `next`, since pairs tend to come in the order that they had.
#[inline]
fn mark_former(
    former: &ContactList,
    contact: &Contact,
    next: &mut usize,
    marks: &mut [bool],
) -> bool {
    let Contact { entity, other, .. } = *contact;
    // Two bodies touch at one point, but a wall may be touched at several.
    let is_next = matches!(other, Obstacle::Body(_))
        && former.get(*next).is_some_and(|it| (it.entity, it.other) == (entity, other));
    if is_next {
        (marks[*next], *next) = (true, *next + 1);
        return true;
    }
    let mut is_found = false;
    for place in former.places_between(entity, other) {
        (marks[place], *next, is_found) = (true, place + 1, true);
    }
    is_found
}

/// The first change of each pair, in time order. Ties are settled in a way that a rollback keeps.
fn in_order<'a>(
    mut changes: Changes,
    id: impl Fn(Entity) -> Option<&'a BodyId>,
) -> impl Iterator<Item = (f64, Contact)> {
    changes.sort_by(|(early, a), (late, b)| {
        early
            .total_cmp(late)
            .then_with(|| by_place(a, b))
            .then_with(|| id(a.entity).cmp(&id(b.entity)))
    });
    let mut known = HashSet::with_capacity(changes.len());
    changes.into_iter().filter(move |(_, it)| known.insert((it.entity, it.other)))
}

pub(in crate::physics) fn tell_observers(
    world: &World,
    mut starts: MessageReader<ContactStarted>,
    mut ends: MessageReader<ContactEnded>,
    mut commands: Commands,
) {
    // Each side that has an observer is told, with the sign of the normal that it feels.
    let sides = |entity: Entity, other: Obstacle, tells_all: bool| {
        let mirrored = other.entity().map(|own| (own, Obstacle::Body(entity), -1.0));
        let both = [(entity, other, 1.0)].into_iter().chain(mirrored);
        both.filter(move |&(told, ..)| tells_all || world.get::<ObservedBy>(told).is_some())
    };
    let tells_all = has_global_observer::<ContactStarted>(world);
    for &start in starts.read() {
        for (entity, other, sign) in sides(start.entity, start.other, tells_all) {
            commands.trigger(ContactStarted {
                entity,
                other,
                normal: start.normal * sign,
                ..start
            });
        }
    }
    let tells_all = has_global_observer::<ContactEnded>(world);
    for (entity, other, _) in ends.read().flat_map(|end| sides(end.entity, end.other, tells_all)) {
        commands.trigger(ContactEnded { entity, other });
    }
}
