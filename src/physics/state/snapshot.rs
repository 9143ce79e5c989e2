//! All of the simulation's state at one moment, in little memory. Restoring it resumes bit for bit.

use std::{iter::repeat_n, sync::Arc};

use bevy::{ecs::query::QueryFilter, prelude::*};

use super::{
    covered::Covered,
    packed::{PackedColumn, PackedTables},
    parts::Part,
    registry::StateRegistry,
};
use crate::physics::{BodyId, BounceCount, Hitbox, Position, Velocity};

/// Entities are spawned this many at a time, so that the tables that they pass through stay small.
const ROWS_AT_ONCE: usize = 1 << 14;

/// A clone shares its memory. It can be restored in any world that has the same plugins.
#[derive(Clone)]
pub(crate) struct Snapshot {
    tables: Arc<[Table]>,
    resources: Arc<[Box<dyn Part>]>,
    bytes: usize,
}

/// Entities that have the same components.
struct Table {
    rows: usize,
    holds_bodies: bool,
    columns: Vec<Box<dyn PackedColumn>>,
}

impl Snapshot {
    /// The least that each body adds to [`bytes`](Self::bytes).
    pub const BYTES_PER_BODY: usize = size_of::<(BodyId, Position, Velocity, BounceCount)>();

    pub fn of(world: &World) -> Self {
        let (registry, mut packed) = (world.resource::<StateRegistry>(), PackedTables::default());
        registry.components.iter().for_each(|(_, pack)| pack(world, &mut packed));
        let mut query = (world.try_query_filtered::<Entity, Covered>())
            .expect("the plugin registers the components that cover an entity");
        let tables = query.contiguous_iter(world).into_iter().flatten().filter_map(|entities| {
            let first = world.entity(*entities.first()?);
            let holds_bodies = first.contains::<BodyId>() && first.contains::<Hitbox>();
            Some(Table { rows: entities.len(), holds_bodies, columns: packed.remove(&first.id())? })
        });
        let tables: Arc<[Table]> = tables.collect();
        let resources: Arc<[_]> = registry.resources.iter().map(|save| save(world)).collect();
        let columns = tables.iter().flat_map(|table| &table.columns).map(|column| column.bytes());
        let bytes = columns.chain(resources.iter().map(|part| part.bytes())).sum();
        Self { tables, resources, bytes }
    }

    pub fn restore(&self, world: &mut World) {
        despawn_all::<Covered>(world);
        for table in &*self.tables {
            for first_row in (0..table.rows).step_by(ROWS_AT_ONCE) {
                let entities = table.spawn_blanks(world, ROWS_AT_ONCE.min(table.rows - first_row));
                table.columns.iter().for_each(|column| column.insert(world, &entities, first_row));
            }
        }
        world.flush();
        self.resources.iter().for_each(|part| part.restore(world, &mut default()));
    }

    pub fn body_count(&self) -> usize {
        self.tables.iter().filter(|table| table.holds_bodies).map(|table| table.rows).sum()
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Table {
    /// A body starts with its usual components, since each new one would move it to another table.
    fn spawn_blanks(&self, world: &mut World, count: usize) -> Vec<Entity> {
        let body = (BodyId::default(), Position::default(), Hitbox::default());
        match self.holds_bodies {
            true => world.spawn_batch(repeat_n(body, count)).collect(),
            false => world.spawn_batch(repeat_n((), count)).collect(),
        }
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a snapshot of {} bodies", self.body_count())
    }
}

pub(crate) fn despawn_all<F: QueryFilter>(world: &mut World) {
    let entities: Vec<Entity> = world.query_filtered::<Entity, F>().iter(world).collect();
    // Despawning from the end leaves no gap that a row has to be moved into.
    for entity in entities.into_iter().rev() {
        world.despawn(entity);
    }
}
