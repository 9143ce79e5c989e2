//! How the systems reach the ECS's tables, the threads and their outputs.

pub(super) mod buffers;
pub(super) mod columns;
pub(super) mod marking;
pub(super) mod output;
pub(crate) mod threads;
