//! Bodies that come and go by themselves: emitters and zones.

mod emitters;
mod zones;

use bevy::prelude::*;

use crate::{
    scene::fixture::Emitter,
    simulation::{Tick, TickSystems},
};
pub(crate) use zones::GemsPassed;

pub(crate) fn plugin(app: &mut App) {
    let systems = (zones::enter_zones, emitters::emit_bodies.run_if(any_with_component::<Emitter>));
    app.init_resource::<GemsPassed>().add_systems(Tick, systems.chain().in_set(TickSystems::Flow));
}
