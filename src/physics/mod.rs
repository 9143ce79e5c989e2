//! The simulation. It knows nothing of windows or files, and runs under `MinimalPlugins`.

mod acceleration;
mod admission;
mod body;
mod bounce;
mod columns;
pub(crate) mod contact;
mod control;
mod effects;
pub(crate) mod exact_sum;
mod follow;
pub(crate) mod geometry;
mod law;
pub(crate) mod ledger;
mod mouse_seek;
mod mover;
mod paddle;
pub(crate) mod pairs;
mod prediction;
pub(crate) mod removal;
pub(crate) mod room;
pub(crate) mod rope;
pub(crate) mod sensor;
mod settings;
mod spin;
pub(crate) mod threads;
pub(crate) mod wall;
mod wall_collision;
mod wall_motion;
pub(crate) mod walls;
pub(crate) mod wheel_reversal;

pub(crate) use admission::NextIds;
pub use body::{Acceleration, BounceCount, Hitbox, Mass, Position, Restitution, Velocity};
pub(crate) use body::{BodyId, Motion};
pub use bounce::{Bounce, Obstacle};
pub use control::{Arrow, Axis, Control, Input};
pub use effects::{Effects, Painted, Score, WallHit};
pub use follow::FollowPosition;
pub use law::Law;
pub use ledger::{Ledger, Totals, Work};
pub use mouse_seek::Seek;
pub(crate) use mover::Mover;
pub use paddle::Paddle;
pub use prediction::{PredictedPath, Predictor, Waypoint};
pub use removal::Crushed;
pub use rope::Rope;
pub use settings::{Clock, WorldSettings};
pub(crate) use spin::Rotor;
pub use spin::{Inertia, Spin};
pub use threads::Threads;
pub(crate) use wall::WallId;
pub use wall::{Surface, Wall, WallShape};
pub use wall_motion::WallMotion;
pub use wheel_reversal::{Wheel, reverses, turn_angle};

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

/// All of the [`PhysicsSystems`]. Give it a run condition to pause the physics alone.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// #[derive(Resource)]
/// struct Paused;
///
/// let mut app = App::new();
/// app.add_plugins(PhysicsPlugin::default()).insert_resource(Paused);
/// app.configure_sets(FixedUpdate, PhysicsTick.run_if(not(resource_exists::<Paused>)));
/// app.world_mut().run_schedule(FixedUpdate);
/// assert_eq!(app.world().resource::<Clock>().ticks, 0);
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhysicsTick;

/// The steps of a tick, in order. Put your own systems before, between or after them.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// fn blow(mut pulls: Query<&mut Acceleration>) {
///     pulls.iter_mut().for_each(|mut pull| pull.x += 6.0);
/// }
///
/// let mut app = App::new();
/// app.add_plugins(PhysicsPlugin::default());
/// app.add_systems(FixedUpdate, blow.after(PhysicsSystems::Seek).before(PhysicsSystems::Pairs));
/// let ball = app.world_mut().spawn(Hitbox::default()).id();
/// app.world_mut().run_schedule(FixedUpdate);
/// assert_eq!(app.world().get::<Velocity>(ball).unwrap().x, 0.1);
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Takes in new and changed walls and bodies, and where each [`Paddle`] is to go.
    Prepare,
    /// Sets each [`Acceleration`] to gravity.
    Accelerate,
    /// Adds the pull of [`Seek`].
    Seek,
    /// Moves the bodies that meet other bodies, with their impacts on walls in the same time order.
    Pairs,
    /// Moves every other body, and bounces it off walls.
    Walls,
    /// Turns and reverses each [`Wheel`].
    Wheels,
    /// Advances the [`Clock`] and the moving walls, applies the [`Effects`] of hits, and removes the
    /// bodies that moving walls have crushed.
    Finish,
}

/// Adds the simulation to an app.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, PhysicsPlugin::default()));
/// let velocity = Velocity(DVec2::new(6.0, 0.0));
/// let ball = app.world_mut().spawn((Hitbox::Circle { radius: 0.2 }, velocity)).id();
/// app.world_mut().run_schedule(FixedUpdate);
/// assert_eq!(app.world().get::<Position>(ball).unwrap().x, 0.1);
/// ```
pub struct PhysicsPlugin {
    schedule: InternedScheduleLabel,
}

impl Default for PhysicsPlugin {
    /// Ticks in `FixedUpdate`, and keeps its timestep at [`WorldSettings::tick_rate`].
    fn default() -> Self {
        Self::in_schedule(FixedUpdate)
    }
}

impl PhysicsPlugin {
    /// Ticks once for each run of `schedule`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Plugin for PhysicsPlugin {
    fn build(&self, app: &mut App) {
        use PhysicsSystems as Step;
        // So that a world which cannot be changed can be queried for them.
        app.world_mut().register_bundle::<(Inertia, Rope)>();
        app.init_resource::<WorldSettings>()
            .init_resource::<Clock>()
            .init_resource::<Threads>()
            .init_resource::<NextIds>()
            .init_resource::<walls::WallIndex>()
            .init_resource::<pairs::links::Links>()
            .init_resource::<removal::Removals>()
            .init_resource::<sensor::Sensors>()
            .init_resource::<sensor::Entries>()
            .init_resource::<Input>()
            .init_resource::<Score>()
            .add_message::<WallHit>()
            .add_message::<Bounce>()
            .add_message::<Crushed>()
            .configure_sets(
                self.schedule,
                (
                    Step::Prepare,
                    Step::Accelerate,
                    Step::Seek,
                    Step::Pairs,
                    Step::Walls,
                    Step::Wheels,
                    Step::Finish,
                )
                    .chain()
                    .in_set(PhysicsTick),
            )
            .configure_sets(self.schedule, PhysicsTick.run_if(has_tick_rate))
            .add_systems(
                self.schedule,
                (
                    (
                        columns::park_disabled_bodies,
                        admission::number_new_walls,
                        paddle::start_strides,
                        walls::index_walls,
                        (control::start_moves, walls::index_walls)
                            .chain()
                            .run_if(control::any_wall_has_one),
                        admission::keep_clear_of_walls,
                        admission::admit_new_bodies,
                        spin::grant_spin,
                        (rope::keep_on_ropes, walls::index_walls)
                            .chain()
                            .run_if(any_with_component::<Rope>),
                        wheel_reversal::note_wheel_positions,
                        follow::note_starts,
                    )
                        .chain()
                        .in_set(Step::Prepare),
                    acceleration::apply_acceleration.in_set(Step::Accelerate),
                    mouse_seek::apply_mouse_seek.in_set(Step::Seek),
                    pairs::collide_bodies.in_set(Step::Pairs),
                    wall_collision::apply_wall_collision.in_set(Step::Walls),
                    wheel_reversal::apply_wheel_reversal.in_set(Step::Wheels),
                    (
                        (advance_clock, ledger::enter_pushes),
                        walls::advance_walls,
                        paddle::finish_strides,
                        control::finish_moves.run_if(control::any_wall_has_one),
                        walls::index_walls.run_if(
                            any_with_component::<Paddle>.or_else(control::any_wall_has_one),
                        ),
                        walls::depenetrate_riders,
                        rope::keep_on_ropes,
                        effects::apply_effects,
                        walls::index_walls.run_if(on_message::<WallHit>),
                        follow::note_ends,
                        removal::remove_bodies,
                    )
                        .chain()
                        .in_set(Step::Finish),
                ),
            );
        add_frame_systems(app, self.schedule == FixedUpdate.intern());
    }
}

/// What happens in each frame, whether or not it has a tick.
fn add_frame_systems(app: &mut App, ticks_in_fixed_update: bool) {
    let share_of_tick = move |time: Option<Res<Time<Fixed>>>| {
        time.filter(|_| ticks_in_fixed_update).map_or(1.0, |time| time.overstep_fraction_f64())
    };
    // So that a prediction knows the walls in a pause too.
    app.add_systems(PreUpdate, (admission::number_new_walls, walls::index_walls).chain())
        .add_systems(
            PostUpdate,
            share_of_tick.pipe(follow::move_transforms).before(TransformSystems::Propagate),
        );
    if ticks_in_fixed_update {
        let is_new_rate = resource_changed::<WorldSettings>.and_then(has_tick_rate);
        app.add_systems(PreUpdate, follow_tick_rate.run_if(is_new_rate))
            .add_systems(FixedFirst, follow::forget_last_tick);
    }
}

fn has_tick_rate(settings: Res<WorldSettings>) -> bool {
    settings.tick_rate.is_finite() && settings.tick_rate > 0.0
}

fn advance_clock(mut clock: ResMut<Clock>) {
    clock.ticks += 1;
}

fn follow_tick_rate(settings: Res<WorldSettings>, time: Option<ResMut<Time<Fixed>>>) {
    if let Some(mut time) = time {
        time.set_timestep_hz(settings.tick_rate);
    }
}
