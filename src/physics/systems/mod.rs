//! The systems of a tick. The first four of the README are `acceleration`, `mouse_seek`,
//! `wall_collision` and `wheel_reversal`.

pub(super) mod acceleration;
pub(super) mod admission;
mod chunk;
pub(super) mod cloth;
pub(crate) mod control;
pub(super) mod correction;
pub(super) mod effects;
pub(super) mod follow;
pub(crate) mod gates;
pub(super) mod mouse_seek;
pub(super) mod observers;
pub(super) mod occupancy;
pub(super) mod paddle;
pub(crate) mod removal;
pub(super) mod wall_collision;
pub(crate) mod wheel_reversal;
