//! The sections of the panel that fold away.

use bevy_egui::egui::Ui;

use super::{
    Controls, accordion::section, click, crowd, overlays, preferences, seek, sound, title, widgets,
    world,
};
use crate::app::language::phrase;
use crate::physics::WorldSettings;

pub(super) fn of_scene(ui: &mut Ui, controls: &mut Controls, settings: &mut WorldSettings) {
    widgets::switch(ui, phrase!("collisions"), &mut settings.ball_collisions);
    let is_count_in_sight = crowd::is_in_sight(ui, &controls.world);
    if is_count_in_sight {
        crowd::count(ui, controls);
    }
    section(ui, phrase!("section-world"), |ui| {
        world::show(ui, settings);
        if !is_count_in_sight {
            crowd::count(ui, controls);
        }
        title::edit(ui, &mut controls.options, &mut controls.actions);
    });
    section(ui, phrase!("section-seek"), |ui| seek::show(ui, controls));
    section(ui, phrase!("section-click"), |ui| click::show(ui, controls));
    section(ui, phrase!("section-overlays"), |ui| {
        overlays::show(ui, &controls.world, &mut controls.options)
    });
    section(ui, phrase!("section-level"), |ui| {
        for edit in controls.editors.0.clone() {
            ui.scope(|ui| edit(ui, controls));
        }
    });
}

pub(super) fn of_user(ui: &mut Ui, controls: &mut Controls) {
    let options = &mut controls.options;
    section(ui, phrase!("section-sound"), |ui| sound::show(ui, options, &mut controls.actions));
    section(ui, phrase!("section-preferences"), |ui| {
        preferences::show(ui, &mut options.preferences, &mut controls.actions.files)
    });
}
