//! Tests that use Rebond from outside: as a library, as a command, and as a window.

mod built_in;
mod command_line;
mod counters;
mod crowds;
mod effects;
mod files;
mod flow;
mod gases;
mod large_files;
mod layers;
mod ledger;
mod moving_walls;
mod pictures;
mod pinned;
mod plugin;
mod predictions;
mod properties;
mod random_scene;
mod ropes;
mod saving;
mod sleep;
mod sliding;
mod slips;
mod spin;
mod spin_properties;
mod support;
mod touching;
mod touching_properties;
mod videos;
mod walls;
mod wheels;
#[cfg(target_os = "linux")]
mod window;
