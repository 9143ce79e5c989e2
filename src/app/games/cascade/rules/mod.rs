//! Cascade's rules, which need no window.
//!
//! Between shots a [`Run`] is a few numbers. Each shot starts from a scene that is made of them, so
//! the preview, the window, a bot and a restart all see the same flight.

pub(crate) mod board;
#[cfg(any(test, feature = "bench-internals"))]
pub(crate) mod bots;
pub(crate) mod bucket;
mod patterns;
pub(crate) mod rehearsal;
pub(crate) mod run;
pub(crate) mod shards;
pub(crate) mod shot;
pub(crate) mod shot_scene;
pub(crate) mod upgrades;

#[cfg(test)]
mod tests;
