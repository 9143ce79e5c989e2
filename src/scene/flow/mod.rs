//! The systems that a scene adds to the physics: emitters, zones, switches, counters, paint and experiments.

mod counting;
mod emitters;
mod paint;
mod pressure;
mod switches;
mod zones;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use crate::physics::{PhysicsSystems, PhysicsTick, systems::gates, walls::index_walls};
use crate::scene::{
    Rules, Switch, SwitchSet,
    counter::Counter,
    fixture::{Emitter, Zone},
    gas, line, state,
    tick::TickSystems,
};
pub use emitters::Emitted;
pub(crate) use zones::Arrivals;
pub use zones::{Fate, ZoneEntered};

/// Makes each [`Emitter`], [`Zone`] and [`Switch`] act in an app, and all that a spawned [`Scene`](super::Scene)
/// has. Add it beside the [`PhysicsPlugin`](crate::physics::PhysicsPlugin), in the same schedule.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::{prelude::*, scene::{Emitter, FlowPlugin, Role, Zone, ZoneEntered}};
///
/// let mut app = App::new();
/// let world = app.add_plugins((PhysicsPlugin::default(), FlowPlugin::default())).world_mut();
/// world.spawn(Emitter::new(DVec2::ZERO, 10.0).aimed(90.0, 4.0));
/// world.spawn(Zone::new(Role::Goal, DVec2::new(2.5, 0.0), DVec2::ONE));
/// (0..63).for_each(|_| world.run_schedule(FixedUpdate));
/// assert_eq!(world.resource::<Messages<ZoneEntered>>().len(), 5);
/// ```
pub struct FlowPlugin {
    schedule: InternedScheduleLabel,
}

impl Default for FlowPlugin {
    /// Acts in `FixedUpdate`.
    fn default() -> Self {
        Self::in_schedule(FixedUpdate)
    }
}

impl FlowPlugin {
    /// Acts in `schedule`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Plugin for FlowPlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            (
                zones::place_sensors,
                switches::release_gates.run_if(any_with_component::<Switch>),
                counting::record_start_positions.run_if(any_with_component::<Counter>),
            )
                .before(PhysicsSystems::Prepare),
            (line::cancel_vertical_acceleration.run_if(line::is_enabled))
                .after(PhysicsSystems::Seek)
                .before(PhysicsSystems::Pairs),
            (
                (zones::enter_zones, switches::enter_switches.run_if(any_with_component::<Switch>))
                    .chain(),
                pressure::measure_pressure,
            )
                .after(PhysicsSystems::Walls)
                .before(PhysicsSystems::Wheels),
            (
                paint::apply_paint,
                (switches::release_gates, gates::operate_gates, index_walls)
                    .chain()
                    .run_if(on_message::<SwitchSet>),
                emitters::emit_bodies.run_if(any_with_component::<Emitter>),
                counting::count_entries.run_if(any_with_component::<Counter>),
                line::return_to_line.run_if(line::is_enabled),
                gas::hold_temperature.run_if(gas::has_thermostat),
            )
                .chain()
                .in_set(TickSystems::Flow),
        );
        state::declare(app.world_mut());
        app.init_resource::<Arrivals>()
            .init_resource::<Rules>()
            .init_resource::<zones::SensorOwners>()
            .init_resource::<counting::StartPositions>()
            .add_message::<Emitted>()
            .add_message::<ZoneEntered>()
            .add_message::<SwitchSet>()
            .configure_sets(self.schedule, TickSystems::Flow.after(PhysicsSystems::Finish))
            .add_systems(self.schedule, systems.in_set(PhysicsTick));
        if let Some(registry) = app.world().get_resource::<AppTypeRegistry>() {
            registry.write().register::<(Emitter, Zone, Switch)>();
        }
    }
}
