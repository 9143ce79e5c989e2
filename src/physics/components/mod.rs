//! The components, resources and messages that a program reads and writes.

pub(super) mod body;
pub(super) mod bounce;
pub(super) mod follow;
pub(super) mod law;
pub(super) mod layers;
pub(crate) mod rope;
pub(super) mod settings;
pub(super) mod spin;
pub(super) mod start_position;
pub(crate) mod wall;
pub(super) mod wall_motion;
