//! How the systems reach the ECS's tables and the threads.

pub(super) mod buffers;
pub(super) mod chains;
pub(super) mod columns;
pub(super) mod marking;

pub(crate) mod threads;
