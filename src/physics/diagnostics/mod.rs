//! Seeing inside: counters, the energy ledger, bad values and debug drawing.

pub(crate) mod audit;
pub(super) mod counters;
#[cfg(feature = "debug-draw")]
pub(super) mod debug_draw;
pub(crate) mod ledger;
