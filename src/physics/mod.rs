//! The simulation. It knows nothing of windows or files, and runs under `MinimalPlugins`.

mod acceleration;
mod admission;
mod body;
mod bounce;
pub(crate) mod forecast;
pub(crate) mod geometry;
pub(crate) mod ledger;
pub(crate) mod pairs;
pub(crate) mod removal;
pub(crate) mod room;
mod seek;
mod settings;
pub(crate) mod threads;
pub(crate) mod wall;
mod wall_motion;
pub(crate) mod walls;
pub(crate) mod wheel;

pub(crate) use admission::NextIds;
pub use body::{Acceleration, BodyId, BounceCount, Hitbox, Mass, Position, Restitution, Velocity};
pub use bounce::{Bounce, Law, Obstacle};
pub use ledger::{Ledger, Totals, Work};
pub use seek::Seek;
pub use settings::{Clock, WorldSettings};
pub use threads::Threads;
pub use wall::{Surface, Wall, WallId, WallShape};
pub use wall_motion::WallMotion;
pub use wheel::{Wheel, reverses, turn_angle};

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

/// The steps of a tick, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Takes in new and changed walls and bodies.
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
    /// Advances the [`Clock`] and the moving walls, and removes the bodies that those have crushed.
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
        app.init_resource::<WorldSettings>()
            .init_resource::<Clock>()
            .init_resource::<Threads>()
            .init_resource::<NextIds>()
            .init_resource::<walls::WallIndex>()
            .init_resource::<pairs::links::Links>()
            .init_resource::<removal::Removals>()
            .add_message::<Bounce>()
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
                    .chain(),
            )
            .add_systems(
                self.schedule,
                (
                    (
                        admission::number_new_walls,
                        walls::index_walls,
                        admission::keep_clear_of_walls,
                        admission::admit_new_bodies,
                        wheel::note_wheel_positions,
                    )
                        .chain()
                        .in_set(Step::Prepare),
                    acceleration::apply_gravity.in_set(Step::Accelerate),
                    seek::steer_toward_target.in_set(Step::Seek),
                    pairs::collide_bodies.in_set(Step::Pairs),
                    walls::collide_with_walls.in_set(Step::Walls),
                    wheel::turn_wheels.in_set(Step::Wheels),
                    (
                        advance_clock,
                        walls::advance_walls,
                        walls::mend_interrupted_rides,
                        removal::remove_crushed_bodies,
                    )
                        .chain()
                        .in_set(Step::Finish),
                ),
            );
        if self.schedule == FixedUpdate.intern() {
            app.add_systems(PreUpdate, follow_tick_rate.run_if(resource_changed::<WorldSettings>));
        }
    }
}

fn advance_clock(mut clock: ResMut<Clock>) {
    clock.ticks += 1;
}

fn follow_tick_rate(settings: Res<WorldSettings>, mut time: ResMut<Time<Fixed>>) {
    time.set_timestep_hz(settings.tick_rate);
}
