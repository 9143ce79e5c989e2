//! Takes in new walls and bodies: numbers them, and depenetrates them.

use bevy::{
    ecs::{
        change_detection::{ContiguousComponentTicksRef, ContiguousRef},
        world::DeferredWorld,
    },
    prelude::*,
};

use crate::physics::{
    BodyId, CollisionLayers, Hinge, Hitbox, Inertia, Portal, Position, Spin, Surface, Valid, Wall,
    WallId, WallMotion, WorldSettings,
    components::wall::SpawnOrder,
    diagnostics::audit::Audit,
    storage::{columns::Columns, marking::Marked},
    walls::{WallIndex, room::Room},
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

/// Notes that a wall's surface has the layers of its entity, and what it had before.
#[derive(Component, Clone, Copy, PartialEq)]
pub(in crate::physics) struct CopiedLayers {
    copied: CollisionLayers,
    own: CollisionLayers,
}

type Unnumbered = (Or<(With<Wall>, With<Portal>)>, Without<WallId>);

type Layered<'a> = (Entity, &'a mut Surface, AnyOf<(&'a CollisionLayers, &'a CopiedLayers)>);

/// Gives each wall the components that it lacks after a program has changed it.
pub(in crate::physics) fn complete_walls(
    mut commands: Commands,
    mut changed: Query<(Entity, &mut Wall), Changed<Wall>>,
    bare: Query<Entity, (With<Wall>, Without<Surface>)>,
    unpivoted: Query<Entity, (With<Wall>, With<Hinge>, Without<WallMotion>)>,
) {
    for wall in &unpivoted {
        commands.entity(wall).queue_silenced(|mut wall: EntityWorldMut| {
            let center = wall.get::<Wall>().map(|wall| wall.shape.center());
            center.into_iter().for_each(|center| _ = wall.insert(WallMotion::about(center)));
        });
    }
    bare.iter().for_each(|wall| _ = commands.entity(wall).try_insert(Surface::default()));
    // A program may assign a built wall to an old one, and no hook sees that.
    changed.iter_mut().for_each(|(entity, mut wall)| {
        if let Some(insert) = wall.bypass_change_detection().take_built() {
            commands.entity(entity).queue_silenced(insert);
        }
    });
}

/// Numbers the new walls and portals, and gives each wall the layers of its entity for as long as that has any.
pub(in crate::physics) fn admit_walls(
    mut commands: Commands,
    mut ids: ResMut<NextIds>,
    new: Query<(Entity, &SpawnOrder), Unnumbered>,
    mut layered: Query<Layered>,
) {
    for (entity, surface, (layers, known)) in &mut layered {
        let mut surface = surface.map_unchanged(|surface| &mut surface.layers);
        // If the surface's layers are no longer the copy, the program has set them since.
        let own = known.filter(|it| it.copied == *surface).map_or(*surface, |it| it.own);
        surface.set_if_neq(layers.copied().unwrap_or(own));
        match layers.map(|&copied| CopiedLayers { copied, own }) {
            Some(note) if Some(&note) != known => _ = commands.entity(entity).insert(note),
            Some(_) => {}
            None => _ = commands.entity(entity).remove::<CopiedLayers>(),
        }
    }
    // Sorting allocates, even with nothing to sort.
    if new.is_empty() {
        return;
    }
    for (wall, _) in new.iter().sort::<&SpawnOrder>() {
        commands.entity(wall).insert(ids.take_wall());
    }
}

type Newcomer<'a> = (Entity, &'a mut Position, &'a Hitbox, Option<&'a CollisionLayers>);

/// Numbers the new bodies, and moves each clear of walls and of other new ones. A new body stays on
/// top of older ones, which the contact solver then moves away.
pub(in crate::physics) fn admit_new_bodies(
    mut commands: Commands,
    mut ids: ResMut<NextIds>,
    walls: Res<WallIndex>,
    settings: Res<WorldSettings>,
    mut new: Query<Newcomer, (Without<BodyId>, Valid)>,
) {
    let mut room = Room::new(&walls, settings.ball_collisions);
    for (body, mut position, hitbox, layers) in &mut new {
        let hitbox = hitbox.on(layers);
        let place = room.nearest(position.0, hitbox);
        let place = place.or_else(|| walls.now().nearest_room(position.0, hitbox));
        position.set_if_neq(Position(place.unwrap_or(position.0)));
        room.claim(position.0, hitbox);
        commands.entity(body).insert(ids.take_body());
    }
}

type NewLayers = Option<Ref<'static, CollisionLayers>>;

/// Depenetrates the bodies that a changed wall, a new size, new layers or a program have left in a wall.
pub(in crate::physics) fn keep_clear_of_walls(
    walls: Res<WallIndex>,
    audit: Res<Audit>,
    mut bodies: Columns<(&mut Position, Ref<Hitbox>, NewLayers)>,
) {
    let is_any_due = walls.is_changed();
    for (positions, hitboxes, layers) in bodies.contiguous_iter_mut().into_iter().flatten() {
        let (hitboxes, sizes) = ContiguousRef::split(hitboxes);
        let layers = layers.map(ContiguousRef::split);
        let changes = || std::iter::once(&sizes).chain(layers.as_ref().map(|(_, ticks)| ticks));
        // With no early exit, this scan vectorises.
        let counts = changes().map(|ticks| ticks.is_changed_iter().filter(|&it| it).count());
        let is_put = audit.is_new(positions.this_run_tick());
        let is_any_put = audit.is_wanted
            && positions.changed_ticks_slice().iter().fold(false, |any, it| any | is_put(it));
        if !is_any_due && !is_any_put && counts.sum::<usize>() == 0 {
            continue;
        }
        let mut positions = Marked::new(positions);
        let mut positions = positions.rows();
        for (row, hitbox) in hitboxes.iter().enumerate() {
            let is_new = |it: &ContiguousComponentTicksRef| {
                it.changed()[row].is_newer_than(it.last_run(), it.this_run())
            };
            if is_any_due || changes().any(is_new) || (is_any_put && is_put(&positions.ticks[row]))
            {
                let hitbox = hitbox.on(layers.as_ref().map(|(all, _)| &all[row]));
                let place = walls.now().nearest_room(positions[row].0, hitbox);
                positions.set(row, place.map_or(positions[row], Position));
            }
        }
    }
}

/// A body that loses its layers may now be in a wall. Bevy forgets a removal after two frames, which
/// can be before the next tick, but it keeps a change.
pub(in crate::physics) fn note_removed_layers(
    removal: On<Remove, CollisionLayers>,
    mut world: DeferredWorld,
) {
    if let Some(mut hitbox) = world.get_mut::<Hitbox>(removal.entity) {
        hitbox.set_changed();
    }
}

/// Gives a [`Spin`] only to the bodies that may rotate, so that the others pay nothing for it.
pub(in crate::physics) fn grant_spin(
    settings: Res<WorldSettings>,
    bodies: Query<Entity, (With<Hitbox>, Without<Spin>)>,
    mut commands: Commands,
) {
    if settings.inertia != Inertia::NONE && !bodies.is_empty() {
        commands.insert_batch(Vec::from_iter(bodies.iter().map(|body| (body, Spin::default()))));
    }
}
