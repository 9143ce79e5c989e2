//! Exact and fast 2D bouncing for Bevy 0.19. With default features off, it is the physics alone.
//!
//! Add [`PhysicsPlugin`](physics::PhysicsPlugin) to an app, or run a [`Scene`] on its
//! own with a [`Simulation`]. Units are metres, seconds and kilograms; angles are in degrees.
//!
//! ```
//! use rebond::{Scene, prelude::*};
//!
//! let scene = Scene::parse("[[ball]]\nposition = [0, 0]\nvelocity = [2, 0]", "example")?;
//! let mut simulation = Simulation::new(&scene)?;
//! let bounces: usize = (0..120).map(|_| simulation.tick().count()).sum();
//! assert_eq!(bounces, 1);
//! # Ok::<(), rebond::SceneError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Spawn a body | [`Hitbox`](physics::Hitbox), with a [`Position`](physics::Position) and a [`Velocity`](physics::Velocity) |
//! | Make it roll, or hang it on a string | [`Inertia`](physics::Inertia), [`Rope`](physics::Rope) |
//! | Spawn a wall | [`Wall`](physics::Wall) |
//! | Move a wall | [`Paddle`](physics::Paddle), or [`WallMotion`](physics::WallMotion) |
//! | Let the player move one | [`Control`](physics::Control), [`Input`](physics::Input) |
//! | Make a hit break, score, grow or split | [`Effects`](physics::Effects) |
//! | Hear of impacts | [`Bounce`](physics::Bounce) |
//! | Hear of one entity's own | [`Collided`](physics::Collided) |
//! | Choose what meets what | [`CollisionLayers`](physics::CollisionLayers) |
//! | Note who comes and goes | [`Sensor`](physics::Sensor) |
//! | Cast a ray or a shape | [`SpatialQuery`](physics::SpatialQuery) |
//! | Send out or take in bodies | [`FlowPlugin`](scene::FlowPlugin) |
//! | Save, restore and replay | [`Checkpoint`](physics::Checkpoint) |
//! | Predict a path | [`Predictor`](physics::Predictor) |
//! | Draw a body | [`FollowPosition`](physics::FollowPosition) |
//! | Push a body | [`ConstantForce`](physics::ConstantForce), [`ApplyImpulse`](physics::ApplyImpulse), [`PhysicsSystems`](physics::PhysicsSystems) |
//! | Set gravity and K | [`WorldSettings`](physics::WorldSettings) |

#![warn(missing_docs)]
// Some inner parts serve only the window or the command line. The full build finds dead code.
#![cfg_attr(any(not(feature = "app"), target_family = "wasm"), allow(dead_code, unused_imports))]

#[cfg(feature = "app")]
mod app;
pub mod physics;
pub mod scene;

#[cfg(feature = "app")]
pub use app::entry_points::*;
pub use scene::{
    Scene, SceneError,
    simulation::{BodyState, Simulation},
};

/// The items that most programs need. [`Scene`] is not among them, as Bevy's prelude has that name.
pub mod prelude {
    pub use bevy::math::DVec2;

    #[cfg(feature = "debug-draw")]
    pub use crate::physics::PhysicsDebugPlugin;
    pub use crate::{
        BodyState, Simulation,
        physics::{
            Acceleration, AirDrag, ApplyImpulse, Bounce, BounceCount, CastHit, Checkpoint, Clock,
            Collided, CollisionLayers, ConstantForce, Contact, ContactEnded, ContactPlugin,
            ContactStarted, Contacts, Crushed, Escaped, Faulty, FollowPosition, Friction, Gate,
            GateMoved, GravityScale, Hinge, Hitbox, Inertia, Law, LayerMask, Ledger, Mass,
            Obstacle, Occupants, Paddle, PhysicsPlugin, PhysicsSystems, PhysicsTick, Portal,
            Position, PredictedPath, Predictor, Restitution, Rollback, RollbackApp, Rope, Seek,
            Sensor, SensorEntered, SensorLeft, SleepPlugin, Sleeping, SpatialQuery,
            SpatialQueryFilter, Spin, Surface, Teleported, Threads, Totals, Velocity, Wall,
            WallMotion, WallShape, Waypoint, Wheel, WorldSettings,
        },
    };
}
