//! The simulation. It knows nothing of windows or files, and runs under `MinimalPlugins`.

pub(crate) mod body_collision;
mod checkpoint;
pub(crate) mod components;
pub(crate) mod contact;
pub(crate) mod diagnostics;
pub(crate) mod exact_sum;
pub(crate) mod geometry;
mod plugin;
pub(crate) mod queries;
mod solver;
mod solver_body;
pub(crate) mod speed_limit;
pub(crate) mod storage;
pub(crate) mod systems;
pub(crate) mod tolerances;
pub(crate) mod walls;

pub use checkpoint::{Checkpoint, Rollback, RollbackApp};
pub use components::body::{
    Acceleration, BounceCount, Hitbox, Mass, Position, Restitution, Velocity,
};
pub(crate) use components::body::{BodyId, Motion};
pub use components::bounce::{Bounce, Obstacle};
pub use components::control::{Arrow, Axis, Control, Input};
pub use components::effects::{Effects, Painted, Score};
pub use components::follow::FollowPosition;
pub use components::law::Law;
pub use components::layers::{CollisionLayers, LayerMask};
pub use components::rope::Rope;
pub use components::settings::{Clock, WorldSettings};
pub(crate) use components::spin::Rotor;
pub use components::spin::{Inertia, Spin};
pub use components::surface::Surface;
pub use components::wall::Wall;
pub(crate) use components::wall::WallId;
pub use components::wall_motion::WallMotion;
pub use components::wall_parts::WallColor;
pub(crate) use components::wall_parts::{WallDefinition, WallParts, WallPartsItem};
pub use components::wall_shape::WallShape;
pub use diagnostics::audit::Faulty;
pub use diagnostics::counters::{Fallbacks, SolverDiagnostics};
#[cfg(feature = "debug-draw")]
pub use diagnostics::debug_draw::PhysicsDebugPlugin;
pub use diagnostics::ledger::{Ledger, Totals, Work};
pub use plugin::{PhysicsPlugin, PhysicsSystems, PhysicsTick};
pub use queries::prediction::{PredictedPath, Predictor, Waypoint};
pub use queries::sensor::{Occupants, Sensor, SensorEntered, SensorLeft};
pub use queries::spatial_query::{CastHit, SpatialQuery, SpatialQueryFilter};
pub(crate) use solver_body::SolverBody;
pub use storage::threads::Threads;
pub use systems::acceleration::{ApplyImpulse, ConstantForce};
pub(crate) use systems::admission::NextIds;
pub use systems::effects::WallHit;
pub use systems::mouse_seek::Seek;
pub use systems::observers::Collided;
pub use systems::paddle::Paddle;
pub use systems::removal::{Crushed, Escaped};
pub use systems::wheel_reversal::{Wheel, reverses, turn_angle};
