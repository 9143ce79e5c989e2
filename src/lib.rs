//! Exact and fast 2D bouncing for Bevy.
//!
//! Add [`PhysicsPlugin`](physics::PhysicsPlugin) to an app, or run a [`Scene`](scene::Scene) on its
//! own with a [`Simulation`]. Units are metres, seconds and kilograms; angles are in degrees.
//!
//! ```
//! use rebond::prelude::*;
//!
//! let scene = Scene::parse("[[ball]]\nposition = [0, 0]\nvelocity = [2, 0]", "example")?;
//! let mut simulation = Simulation::new(&scene)?;
//! let bounces: usize = (0..120).map(|_| simulation.tick().count()).sum();
//! assert_eq!(bounces, 1);
//! # Ok::<(), SceneError>(())
//! ```

#![warn(missing_docs)]
// The window is the only user of some of the crate's inner parts.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod flow;
pub mod physics;
pub mod scene;
mod simulation;

#[cfg(feature = "app")]
mod catalogue;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod edit;
#[cfg(feature = "app")]
mod feel;
#[cfg(feature = "app")]
mod files;
#[cfg(feature = "app")]
mod game;
#[cfg(feature = "app")]
mod history;
#[cfg(feature = "app")]
mod lab;
#[cfg(feature = "app")]
mod language;
#[cfg(feature = "app")]
mod panel;
#[cfg(feature = "app")]
mod session;
#[cfg(feature = "app")]
mod tools;
#[cfg(feature = "app")]
mod view;
#[cfg(feature = "app")]
mod window;

#[cfg(feature = "app")]
pub use cli::run_command_line;
pub use simulation::{BodyState, Simulation};
#[cfg(feature = "app")]
#[doc(hidden)]
pub use view::offscreen::OffscreenView;

/// The items that most programs need.
pub mod prelude {
    pub use bevy::math::{DVec2, DVec3};

    pub use crate::{
        BodyState, Simulation,
        physics::{
            Acceleration, BodyId, Bounce, BounceCount, Clock, Hitbox, Law, Ledger, Mass, Obstacle,
            PhysicsPlugin, PhysicsSystems, Position, Restitution, Seek, Surface, Threads, Totals,
            Velocity, Wall, WallMotion, WallShape, Wheel, WorldSettings, reverses, turn_angle,
        },
        scene::{Scene, SceneError},
    };
}
