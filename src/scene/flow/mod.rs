//! Bodies that come and go by themselves: emitters and zones.

mod emitters;
mod zones;

use bevy::prelude::*;

use crate::physics::PhysicsSystems;
use crate::scene::{
    fixture::Emitter,
    tick::{Tick, TickSystems},
};
pub(crate) use zones::{Arrivals, Fate};

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        zones::place_sensors.before(PhysicsSystems::Prepare),
        zones::enter_zones.after(PhysicsSystems::Walls).before(PhysicsSystems::Wheels),
        emitters::emit_bodies.run_if(any_with_component::<Emitter>).in_set(TickSystems::Flow),
    );
    app.init_resource::<Arrivals>().init_resource::<zones::Sensed>().add_systems(Tick, systems);
}
