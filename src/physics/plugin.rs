//! The plugin, and the order of a tick's systems.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use super::{
    body_collision::placed,
    components::position,
    diagnostics::{audit, ledger},
    queries::spatial_query,
    storage::columns,
    systems::{
        acceleration, admission, cloth, control, correction, effects, follow, gates, mouse_seek,
        observers, occupancy, paddle, removal, wall_collision, wheel_reversal,
    },
    *,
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
/// fn wind(mut accelerations: Query<&mut Acceleration>) {
///     accelerations.iter_mut().for_each(|mut acceleration| acceleration.x += 6.0);
/// }
///
/// let mut app = App::new();
/// app.add_plugins(PhysicsPlugin::default());
/// app.add_systems(FixedUpdate, wind.after(PhysicsSystems::Seek).before(PhysicsSystems::Pairs));
/// let ball = app.world_mut().spawn(Hitbox::default()).id();
/// app.world_mut().run_schedule(FixedUpdate);
/// assert_eq!(app.world().get::<Velocity>(ball).unwrap().x, 0.1);
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Takes in new and changed walls and bodies, and where each [`Paddle`] is to go.
    Prepare,
    /// Sets each [`Acceleration`] to gravity, and adds each [`ConstantForce`].
    Accelerate,
    /// Adds the acceleration of [`Seek`].
    Seek,
    /// Moves the bodies that meet other bodies or a [`Hinge`], with their impacts on walls in the same time order.
    Pairs,
    /// Moves every other body, and bounces it off walls.
    Walls,
    /// Turns and reverses each [`Wheel`].
    Wheels,
    /// Advances the [`Clock`] and the moving walls, applies the [`Effects`] of hits, works the gates, lists
    /// contacts, tells of sensors and observers, and removes the bodies that are crushed or have escaped.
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
    checks_values: bool,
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
        Self { schedule: schedule.intern(), checks_values: true }
    }

    /// Skips the check of every body in every tick, which finds [`Faulty`] values, and moves a body
    /// clear that a program has put in a wall.
    pub fn unchecked(self) -> Self {
        Self { checks_values: false, ..self }
    }
}

impl Plugin for PhysicsPlugin {
    fn build(&self, app: &mut App) {
        // A world that cannot be changed can only be queried for components that it knows.
        app.world_mut().query::<(WallParts, &Portal)>();
        app.world_mut().get_resource_or_init::<audit::Audit>().is_wanted = self.checks_values;
        app.init_resource::<WorldSettings>()
            .init_resource::<Clock>()
            .init_resource::<Threads>()
            .init_resource::<SolverDiagnostics>()
            .init_resource::<NextIds>()
            .init_resource::<walls::WallIndex>()
            .init_resource::<body_collision::links::Links>()
            .init_resource::<placed::PlacedBodies>()
            .init_resource::<Removals>()
            .init_resource::<sensors::Sensors>()
            .init_resource::<sensors::Entries>()
            .init_resource::<occupancy::Departures>()
            .init_resource::<spatial_query::BodyTrees>()
            .init_resource::<Input>()
            .init_resource::<Score>()
            .add_message::<WallHit>()
            .add_message::<Bounce>()
            .add_message::<Teleported>()
            .add_message::<GateMoved>()
            .add_message::<Crushed>()
            .add_message::<Escaped>()
            .add_message::<SensorEntered>()
            .add_message::<SensorLeft>()
            .add_observer(walls::note_removed_component)
            .add_observer(occupancy::note_removed_sensor)
            .add_observer(admission::note_removed_layers);
        state::declare(app.world_mut());
        register_types(app);
        add_tick_systems(app, self.schedule);
        add_frame_systems(app, self.schedule == FixedUpdate.intern());
    }
}

fn register_types(app: &App) {
    // A `Simulation` has no registry, and so starts sooner.
    if let Some(registry) = app.world().get_resource::<AppTypeRegistry>() {
        let mut registry = registry.write();
        registry.register::<(Position, Velocity, Acceleration, Restitution, Mass, BounceCount)>();
        registry.register::<(Hitbox, Inertia, Spin, Rope, Wheel, CollisionLayers, ConstantForce)>();
        registry.register::<(Wall, Surface, WallMotion, Control, Effects, WallColor)>();
        registry.register::<(Hinge, Gate, Portal)>();
        registry.register::<(Friction, AirDrag, GravityScale, Sleeping)>();
        registry.register::<(Paddle, Sensor, Occupants, FollowPosition, Painted, Faulty)>();
        registry
            .register::<(Rollback, WorldSettings, Clock, Seek, Score, Input, Ledger, Threads)>();
        registry.register::<SolverDiagnostics>();
    }
}

fn add_tick_systems(app: &mut App, schedule: InternedScheduleLabel) {
    use PhysicsSystems::{Accelerate, Finish, Pairs, Prepare, Seek, Walls, Wheels};
    let is_open = |settings: Res<WorldSettings>| settings.open;
    let do_bodies_meet = |settings: Res<WorldSettings>| settings.ball_collisions;
    let has_cloth = |settings: Res<WorldSettings>| settings.cloth_friction > 0.0;
    let lists_contacts = resource_exists::<contact_graph::ContactGraph>;
    let marks_sleep = resource_exists::<sleeping::MotionStart>;
    let prepare = (
        position::settle,
        admission::complete_walls,
        admission::admit_walls,
        (audit::check_walls, audit::check_newcomers).chain().run_if(audit::is_wanted),
        columns::park_disabled_bodies,
        paddle::start_strides,
        gates::operate_gates.run_if(any_with_component::<Gate>),
        walls::index_walls,
        (control::start_moves, walls::index_walls).chain().run_if(control::any_wall_has_one),
        admission::keep_clear_of_walls,
        admission::admit_new_bodies,
        admission::grant_spin,
        (correction::keep_on_ropes, walls::index_walls).chain().run_if(any_with_component::<Rope>),
        wheel_reversal::note_wheel_positions,
        follow::note_starts,
        spatial_query::forget_body_trees,
    );
    let pairs = (
        audit::check_bodies.run_if(audit::is_wanted),
        occupancy::place_sensors,
        placed::find_placed_bodies.run_if(do_bodies_meet),
        sleeping::note_motion_start.run_if(marks_sleep),
        body_collision::apply_body_collision,
    );
    let finish = (
        (advance_clock, ledger::enter_pushes),
        (contact_graph::update_contacts, contact_graph::send_changes)
            .chain()
            .run_if(lists_contacts),
        (walls::advance_walls, gates::run_timers).chain(),
        paddle::finish_strides,
        control::finish_moves.run_if(control::any_wall_has_one),
        walls::index_walls.run_if(any_with_component::<Paddle>.or_else(control::any_wall_has_one)),
        correction::depenetrate_riders,
        correction::keep_on_ropes,
        effects::apply_effects,
        gates::operate_gates.run_if(any_with_component::<Gate>),
        walls::index_walls.run_if(on_message::<WallHit>.or_eager(on_message::<GateMoved>)),
        sleeping::mark_sleeping_bodies.run_if(marks_sleep),
        follow::note_ends,
        spatial_query::forget_body_trees,
        // A body that an observer despawns must still have passed its sensors.
        (
            observers::tell_observers,
            contact_graph::tell_observers.run_if(lists_contacts),
            occupancy::report_occupants,
        )
            .chain_ignore_deferred(),
        removal::remove_bodies,
        removal::remove_escapees.run_if(is_open),
    );
    let steps = (Prepare, Accelerate, Seek, Pairs, Walls, Wheels, Finish);
    // Each step looks again, since a system with no order may spoil the settings between two.
    for step in [Accelerate, Seek, Pairs, Walls, Wheels, Finish] {
        app.configure_sets(schedule, step.run_if(audit::has_valid_settings));
    }
    app.configure_sets(schedule, steps.chain().in_set(PhysicsTick))
        .configure_sets(schedule, PhysicsTick.run_if(audit::check_resources))
        .add_systems(
            schedule,
            (
                prepare.chain().in_set(Prepare),
                (acceleration::apply_acceleration, acceleration::apply_forces)
                    .chain()
                    .in_set(Accelerate),
                mouse_seek::apply_mouse_seek.in_set(Seek),
                pairs.chain().in_set(Pairs),
                (
                    wall_collision::apply_wall_collision,
                    cloth::brake_spins.run_if(has_cloth),
                    audit::note_move,
                )
                    .chain()
                    .in_set(Walls),
                wheel_reversal::apply_wheel_reversal.in_set(Wheels),
                finish.chain().in_set(Finish),
            ),
        );
}

/// What happens in each frame, whether or not it has a tick.
fn add_frame_systems(app: &mut App, ticks_in_fixed_update: bool) {
    let share_of_tick = move |time: Option<Res<Time<Fixed>>>| {
        time.filter(|_| ticks_in_fixed_update).map_or(1.0, |time| time.overstep_fraction_f64())
    };
    // With these, predictions and queries know the world in a pause too, and see the same in each
    // tick of a frame.
    let refresh = || {
        (
            admission::complete_walls,
            admission::admit_walls,
            audit::check_walls.run_if(audit::is_wanted),
            walls::index_walls,
            spatial_query::forget_body_trees,
        )
            .chain()
            .run_if(audit::has_valid_settings)
    };
    app.add_systems(PreUpdate, refresh()).add_systems(
        PostUpdate,
        (position::settle, share_of_tick.pipe(follow::move_transforms))
            .chain()
            .before(TransformSystems::Propagate),
    );
    app.add_systems(PreUpdate, contact_graph::warn_of_unheard_observers);
    if ticks_in_fixed_update {
        let is_new_rate = resource_changed::<WorldSettings>.and_then(audit::has_valid_settings);
        app.add_systems(PreUpdate, follow_tick_rate.run_if(is_new_rate))
            .add_systems(FixedFirst, (follow::forget_last_tick, refresh()));
    }
}

fn advance_clock(mut clock: ResMut<Clock>) {
    clock.ticks += 1;
}

fn follow_tick_rate(settings: Res<WorldSettings>, time: Option<ResMut<Time<Fixed>>>) {
    if let Some(mut time) = time {
        time.set_timestep_hz(settings.tick_rate);
    }
}
