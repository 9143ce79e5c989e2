//! Turns the pointer and the keys into edits.

pub(crate) mod keys;
pub(crate) mod pointer;
pub(crate) mod spawner;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::{panel::PanelSystems, window::FrameSystems};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<pointer::Pointer>()
        .init_resource::<spawner::Spawner>()
        .add_message::<keys::Command>()
        .add_systems(
            EguiPrimaryContextPass,
            (
                // Before the panel, while a menu that this click will close still counts as open.
                (pointer::read_pointer, keys::read_keys).before(PanelSystems),
                (spawner::spawn_by_hand, pointer::move_seek_target, keys::obey)
                    .chain()
                    .after(PanelSystems),
            ),
        )
        .add_systems(
            Update,
            (spawner::adopt_scene_defaults, spawner::draw_aim).after(FrameSystems::Draw),
        );
}
