//! Bodies that come and go by themselves: emitters and drains.

mod drains;
mod emitters;

use bevy::prelude::*;

use crate::{
    scene::fixture::Emitter,
    simulation::{Tick, TickSystems},
};

pub(crate) fn plugin(app: &mut App) {
    let systems =
        (drains::drain_bodies, emitters::emit_bodies.run_if(any_with_component::<Emitter>));
    app.add_systems(Tick, systems.chain().in_set(TickSystems::Flow));
}
