//! What a game can ask about the world: casts and predictions.

pub(super) mod prediction;
pub(super) mod spatial_query;
