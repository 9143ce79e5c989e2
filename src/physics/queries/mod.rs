//! What a game can ask about the world: casts and predictions.

pub(super) mod prediction;
pub(super) mod spatial_query;

// Old path.
pub(crate) use super::{sensors as sensor, walls::room};
