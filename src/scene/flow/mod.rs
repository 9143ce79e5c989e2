//! What becomes of bodies beyond the physics: emitters, zones, counters, paint, and the experiment.

mod counting;
mod emitters;
mod paint;
mod zones;

use bevy::prelude::*;

use crate::physics::PhysicsSystems;
use crate::scene::{
    counter::Counter,
    fixture::Emitter,
    gas, line,
    tick::{Tick, TickSystems},
};
pub(crate) use zones::{Arrivals, Fate};

pub(crate) fn plugin(app: &mut App) {
    let has_counters = || any_with_component::<Counter>;
    let systems = (
        (zones::place_sensors, counting::note_starts.run_if(has_counters()))
            .before(PhysicsSystems::Prepare),
        (line::pull_along.run_if(line::is_wanted))
            .after(PhysicsSystems::Seek)
            .before(PhysicsSystems::Pairs),
        (zones::enter_zones, gas::feel_blows)
            .after(PhysicsSystems::Walls)
            .before(PhysicsSystems::Wheels),
        (
            paint::take_paint,
            emitters::emit_bodies.run_if(any_with_component::<Emitter>),
            counting::count_entries.run_if(has_counters()),
            line::keep_to_it.run_if(line::is_wanted),
            gas::hold_temperature.run_if(gas::has_thermostat),
        )
            .chain()
            .in_set(TickSystems::Flow),
    );
    app.init_resource::<Arrivals>()
        .init_resource::<zones::Sensed>()
        .init_resource::<counting::Starts>()
        .add_systems(Tick, systems);
}
