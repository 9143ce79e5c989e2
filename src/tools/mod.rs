//! Turns the pointer and the keys into edits.

pub(crate) mod keys;
pub(crate) mod pointer;
pub(crate) mod spawner;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::session::{FrameSystems, PassSystems};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<pointer::Pointer>()
        .init_resource::<spawner::Spawner>()
        .init_resource::<keys::Sheets>()
        .add_message::<keys::Command>()
        .add_systems(
            EguiPrimaryContextPass,
            (
                (pointer::read_pointer, keys::read_keys).in_set(PassSystems::ReadInput),
                (spawner::spawn_by_hand, pointer::move_seek_target, keys::obey)
                    .chain()
                    .in_set(PassSystems::UseTools),
            ),
        )
        .add_systems(
            Update,
            (spawner::adopt_scene_defaults, spawner::draw_aim).after(FrameSystems::Draw),
        );
}
