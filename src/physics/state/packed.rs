//! A component's values in one of the ECS's tables, packed to take little memory.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{covered::Covered, parts::is_in_use};

/// The columns of each table, by the table's first entity.
pub(super) type PackedTables = EntityHashMap<Vec<Box<dyn PackedColumn>>>;

pub(super) trait PackedColumn: Send + Sync {
    /// Gives `entities` the values from this row on.
    fn insert(&self, world: &mut World, entities: &[Entity], first_row: usize);

    fn bytes(&self) -> usize;
}

/// How a component is packed.
pub(super) struct Packing<C> {
    /// With this test, neighbours that are equal are stored once.
    pub is_equal: Option<fn(&C, &C) -> bool>,
    pub heap_bytes: fn(&C) -> usize,
}

impl<C: Component + Clone> Packing<C> {
    pub fn pack(&self, world: &World, tables: &mut PackedTables) {
        let query =
            is_in_use::<C>(world).then(|| world.try_query_filtered::<(Entity, &C), Covered>());
        let Some(mut query) = query.flatten() else { return };
        let columns =
            query.contiguous_iter(world).expect("declared components are stored in tables");
        for (entities, values) in columns.filter(|(entities, _)| !entities.is_empty()) {
            tables.entry(entities[0]).or_default().push(Box::new(self.encode(values)));
        }
    }

    fn encode(&self, column: &[C]) -> RunLengths<C> {
        let (values, ends): (Box<[C]>, Box<[usize]>) = match self.is_equal {
            None => (column.into(), default()),
            Some(is_equal) => {
                let runs = || column.chunk_by(is_equal);
                let ends = runs().scan(0, |end, run| {
                    *end += run.len();
                    Some(*end)
                });
                (runs().map(|run| run[0].clone()).collect(), ends.collect())
            }
        };
        let heap: usize = values.iter().map(self.heap_bytes).sum();
        RunLengths { bytes: size_of_val(&*values) + size_of_val(&*ends) + heap, values, ends }
    }
}

struct RunLengths<C> {
    values: Box<[C]>,
    /// The row after each value's last. It is empty if each row has a value of its own.
    ends: Box<[usize]>,
    bytes: usize,
}

impl<C: Component + Clone> PackedColumn for RunLengths<C> {
    fn insert(&self, world: &mut World, entities: &[Entity], first_row: usize) {
        let index = |row| match self.ends.is_empty() {
            true => row,
            false => self.ends.partition_point(|&end| end <= row),
        };
        let values = (first_row..).map(|row| self.values[index(row)].clone());
        world.insert_batch(entities.iter().copied().zip(values));
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.bytes
    }
}
