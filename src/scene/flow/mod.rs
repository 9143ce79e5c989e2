//! What becomes of bodies beyond the physics: emitters, zones and paint.

mod emitters;
mod paint;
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
        (paint::take_paint, emitters::emit_bodies.run_if(any_with_component::<Emitter>))
            .chain()
            .in_set(TickSystems::Flow),
    );
    app.init_resource::<Arrivals>().init_resource::<zones::Sensed>().add_systems(Tick, systems);
}
