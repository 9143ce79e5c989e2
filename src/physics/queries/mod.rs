//! What a game can ask: casts, sensors, predictions, and where there is room.

pub(super) mod prediction;
pub(crate) mod room;
pub(crate) mod sensor;
pub(super) mod spatial_query;
