//! The language, the theme, and the size of everything.

use bevy_egui::egui::{self, Ui};

use super::widgets::choice;
use crate::{
    files::preferences::Preferences,
    language::{Language, phrase, tr},
};

const SCALES: [u16; 5] = [80, 100, 125, 150, 200];

pub(super) fn show(ui: &mut Ui, preferences: &mut Preferences) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for language in Language::ALL {
            if ui
                .add(
                    egui::Button::new(language.own_name())
                        .selected(language == Language::current()),
                )
                .clicked()
            {
                language.make_current();
                preferences.language = Some(language);
            }
        }
    });
    let themes = [(false, phrase!("theme-dark")), (true, phrase!("theme-light"))];
    choice(ui, Some(phrase!("theme")), &mut preferences.is_light, &themes);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 4.0;
        ui.label(tr!("scale"));
        for scale in SCALES {
            if ui
                .add(egui::Button::new(scale.to_string()).selected(scale == preferences.scale))
                .clicked()
            {
                preferences.scale = scale;
            }
        }
    });
}
