//! All of the simulation's state at one moment. Restoring it resumes bit for bit.

use bevy::prelude::*;

use super::{
    Appearance, BodyKind, Presentation, Rules, Title,
    attachments::SceneSensor,
    counter::Counter,
    fixture::{Emitter, Fixture, FixtureId, Label, Zone, fixtures_in_order},
};
use crate::physics::{
    BodyId, BounceCount, Clock, CollisionLayers, Hitbox, Inertia, Input, Ledger, Mass, Motion,
    NextIds, Position, Restitution, Rope, Score, Seek, Spin, Velocity, Wall, Wheel, WorldSettings,
    body_collision::links::{Link, Links},
};

/// A body joins a batch of its kind only if that is one of this many latest ones.
const OPEN_BATCHES: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    pub title: Title,
    pub rules: Rules,
    pub settings: WorldSettings,
    pub seek: Option<Seek>,
    pub fixtures: Vec<(FixtureId, Fixture)>,
    pub bodies: Vec<Batch>,
    pub links: Vec<Link>,
    pub clock: Clock,
    pub ids: NextIds,
    pub ledger: Option<Ledger>,
    pub score: Score,
    pub input: Input,
}

/// Bodies of one kind and name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    pub kind: BodyKind,
    pub name: Option<String>,
    pub rows: Vec<Row>,
    /// One for each row, or none for bodies that have not turned.
    pub wheels: Vec<Wheel>,
    /// One for each row, or none for bodies that have their kind's spin and have not rotated.
    pub spins: Vec<Spin>,
    pub rope: Option<Rope>,
}

/// What only some bodies have.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras<'a> {
    pub name: Option<&'a str>,
    pub wheel: Option<Wheel>,
    pub spin: Option<Spin>,
    pub rope: Option<Rope>,
}

/// What tells a body from the others of its batch. A million of these must fit in an undo step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Row {
    pub id: BodyId,
    pub motion: Motion,
    pub bounces: u64,
}

/// What a query must fetch to tell a [`BodyKind`].
pub(crate) type KindParts<'a> = (
    &'a Hitbox,
    &'a Mass,
    Option<&'a Restitution>,
    Option<&'a Inertia>,
    Option<&'a Appearance>,
    Option<&'a CollisionLayers>,
);

impl BodyKind {
    /// With no spin.
    #[inline]
    pub fn of((&hitbox, mass, own, inertia, appearance, layers): KindParts) -> Self {
        let (restitution, appearance) =
            (own.map(|own| own.0), appearance.copied().unwrap_or_default());
        let (inertia, layers) = (inertia.copied(), layers.copied().unwrap_or_default());
        Self { hitbox, mass: mass.0, restitution, inertia, spin: 0.0, layers, appearance }
    }
}

/// Makes the components known, so that a world which cannot be changed can be queried for them.
pub(crate) fn register_components(world: &mut World) {
    world.register_bundle::<(Appearance, Restitution, Name, Wheel, BodyId, Hitbox)>();
    world.register_bundle::<(FixtureId, crate::physics::WallId, Wall, Emitter, Zone, Counter, Label)>();
}

impl Snapshot {
    pub fn of(world: &World) -> Self {
        type RowParts =
            (&'static BodyId, &'static Position, &'static Velocity, &'static BounceCount);
        let mut bodies = Vec::new();
        if let Some(mut query) = world.try_query::<(
            RowParts,
            KindParts,
            Option<&Name>,
            Option<&Wheel>,
            Option<&Spin>,
            Option<&Rope>,
        )>() {
            for ((&id, position, velocity, bounces), kind, name, wheel, spin, rope) in
                query.iter(world)
            {
                let row =
                    Row { id, motion: Motion::new(position.0, velocity.0), bounces: bounces.0 };
                let (name, wheel) = (name.map(Name::as_str), wheel.copied());
                let extras = Extras { name, wheel, spin: spin.copied(), rope: rope.copied() };
                Batch::file(&mut bodies, BodyKind::of(kind), row, extras);
            }
        }
        for batch in &mut bodies {
            batch.rows.shrink_to_fit();
            batch.wheels.shrink_to_fit();
            batch.spins.shrink_to_fit();
        }
        Self {
            title: world
                .get_resource::<Presentation>()
                .map(|shown| shown.title.clone())
                .unwrap_or_default(),
            rules: world.get_resource().cloned().unwrap_or_default(),
            settings: world.resource::<WorldSettings>().clone(),
            seek: world.get_resource::<Seek>().copied(),
            fixtures: fixtures_in_order(world),
            bodies,
            links: world.resource::<Links>().all(),
            clock: *world.resource::<Clock>(),
            ids: *world.resource::<NextIds>(),
            ledger: world.get_resource().copied(),
            score: *world.resource(),
            input: *world.resource(),
        }
    }

    pub fn restore(&self, world: &mut World) {
        register_components(world);
        despawn_all::<Hitbox>(world);
        despawn_all::<Wall>(world);
        despawn_all::<FixtureId>(world);
        despawn_all::<SceneSensor>(world);
        world.get_resource_or_init::<Presentation>().title = self.title.clone();
        world.insert_resource(self.rules.clone());
        world.insert_resource(self.settings.clone());
        world.insert_resource(self.clock);
        world.insert_resource(self.ids);
        world.insert_resource(self.score);
        world.insert_resource(self.input);
        world.insert_resource(Links::new(self.links.clone()));
        set_resource(world, self.seek);
        set_resource(world, self.ledger);
        for (id, fixture) in &self.fixtures {
            fixture.clone().insert(*id, world.spawn_empty());
        }
        for batch in &self.bodies {
            batch.spawn(world);
        }
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let batch = |batch: &Batch| {
            let name = batch.name.as_ref().map_or(0, String::len);
            size_of::<Batch>()
                + name
                + size_of_val(&*batch.rows)
                + size_of_val(&*batch.wheels)
                + size_of_val(&*batch.spins)
        };
        size_of::<Self>()
            + self.title.name.len()
            + self.title.description.len()
            + size_of_val(&*self.links)
            + self.bodies.iter().map(batch).sum::<usize>()
            + self.fixtures.iter().map(|(_, fixture)| fixture.bytes()).sum::<usize>()
    }
}

impl Batch {
    /// Adds a body to `batches`.
    #[inline]
    pub fn file(
        batches: &mut Vec<Self>,
        kind: BodyKind,
        row: Row,
        Extras { name, wheel, spin, rope }: Extras,
    ) {
        let fits = |batch: &&mut Self| {
            batch.kind == kind
                && batch.name.as_deref() == name
                && batch.wheels.is_empty() == wheel.is_none()
                && batch.spins.is_empty() == spin.is_none()
                && batch.rope == rope
        };
        match batches.iter_mut().rev().take(OPEN_BATCHES).find(fits) {
            Some(batch) => {
                batch.rows.push(row);
                batch.wheels.extend(wheel);
                batch.spins.extend(spin);
            }
            None => {
                let (name, wheels) = (name.map(str::to_owned), wheel.into_iter().collect());
                let spins = spin.into_iter().collect();
                batches.push(Self { kind, name, rows: vec![row], wheels, spins, rope });
            }
        }
    }

    /// New bodies with these motions, and the next ids.
    pub fn fresh(kind: BodyKind, motions: &[Motion], ids: &mut NextIds) -> Self {
        let row = |&motion| Row { id: ids.take_body(), motion, bounces: 0 };
        Self { kind, rows: motions.iter().map(row).collect(), ..default() }
    }

    pub fn spawn(&self, world: &mut World) -> Vec<Entity> {
        let rotates = self.kind.rotates(world.resource());
        let spin = |row: usize| self.spins.get(row).copied().unwrap_or(Spin::new(self.kind.spin));
        let wheel = |row: usize| {
            let wheel = self.wheels.get(row).copied().unwrap_or_default();
            if rotates { wheel.spinning_at(spin(row).rate) } else { wheel }
        };
        let turns = self.kind.appearance.look.turns() || !self.wheels.is_empty();
        // Each goes straight to its final table; inserting afterwards would copy every column.
        let bodies = match (self.kind.restitution.map(Restitution), turns) {
            (None, false) => self.spawn_with(world, |_| ()),
            (Some(own), false) => self.spawn_with(world, |_| own),
            (None, true) => self.spawn_with(world, wheel),
            (Some(own), true) => self.spawn_with(world, |row| (own, wheel(row))),
        };
        if !self.spins.is_empty() || rotates {
            world.insert_batch(bodies.iter().enumerate().map(|(row, &body)| (body, spin(row))));
        }
        if let Some(inertia) = self.kind.inertia {
            world.insert_batch(bodies.iter().map(|&body| (body, inertia)));
        }
        if let Some(layers) = self.kind.own_layers() {
            world.insert_batch(bodies.iter().map(|&body| (body, layers)));
        }
        if let Some(rope) = self.rope {
            world.insert_batch(bodies.iter().map(|&body| (body, rope)));
        }
        if let Some(name) = &self.name {
            world.insert_batch(bodies.iter().map(|&body| (body, Name::new(name.clone()))));
        }
        bodies
    }

    fn spawn_with<B: Bundle<Effect: bevy::ecs::bundle::NoBundleEffect>>(
        &self,
        world: &mut World,
        extra: impl Fn(usize) -> B,
    ) -> Vec<Entity> {
        let shared = (self.kind.hitbox, Mass(self.kind.mass), self.kind.appearance);
        let bodies = self.rows.iter().enumerate().map(|(index, &Row { id, motion, bounces })| {
            let own =
                (id, Position(motion.position), Velocity(motion.velocity), BounceCount(bounces));
            (own, shared, extra(index))
        });
        world.spawn_batch(bodies).collect()
    }
}

pub(crate) fn set_resource<R: Resource>(world: &mut World, resource: Option<R>) {
    match resource {
        Some(resource) => world.insert_resource(resource),
        None => drop(world.remove_resource::<R>()),
    }
}

pub(crate) fn despawn_all<C: Component>(world: &mut World) {
    let entities: Vec<Entity> = world.query_filtered::<Entity, With<C>>().iter(world).collect();
    // From the end, so that no row has to be moved into the gap.
    for entity in entities.into_iter().rev() {
        world.despawn(entity);
    }
}
