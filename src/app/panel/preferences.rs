//! The language, the theme, and the size of everything.

use bevy_egui::egui::{self, Ui};

use super::{
    has_room_for_panel,
    tips::Tip,
    widgets::{add_traced, choice, reduce_padding},
};
use crate::app::{
    files::{host, preferences::Preferences},
    language::{Language, phrase, tr},
};

const SCALES: [u16; 5] = [80, 100, 125, 150, 200];

/// The scale for a window of this size, in percent. A scale that hides the panel could not be
/// undone, so the next smaller scale replaces it.
pub(super) fn usable_scale(wanted: u16, window: egui::Vec2) -> u16 {
    let wanted = wanted.clamp(50, 300);
    let mut scales =
        [wanted].into_iter().chain(SCALES.into_iter().rev().filter(|&scale| scale < wanted));
    let fits = |&scale: &u16| scale <= 100 || has_room_for_panel(window * 100.0 / f32::from(scale));
    scales.find(fits).unwrap_or(wanted)
}

pub(super) fn show(ui: &mut Ui, preferences: &mut Preferences) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for language in Language::ALL {
            let button = egui::Button::new(language.own_name());
            let button = button.selected(language == Language::current());
            if add_traced(ui, language.own_name(), button).clicked() {
                language.make_current();
                preferences.language = Some(language);
                host::overrule_language();
            }
        }
    });
    let themes = [(false, phrase!("theme-dark")), (true, phrase!("theme-light"))];
    choice(ui, Some(phrase!("theme")), &mut preferences.is_light, &themes);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        reduce_padding(ui, 4.0);
        ui.label(tr!("scale"));
        let window = ui.ctx().viewport_rect().size() * ui.ctx().zoom_factor();
        let current = usable_scale(preferences.scale, window);
        for scale in SCALES {
            let button = egui::Button::new(scale.to_string()).selected(scale == current);
            let button = ui.add_enabled(usable_scale(scale, window) == scale, button);
            let button = if button.enabled() { button } else { button.tip(tr!("scale-too-large")) };
            if button.clicked() {
                preferences.scale = scale;
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_scale_hides_the_panel() {
        let on = |width, height| SCALES.map(|scale| usable_scale(scale, egui::vec2(width, height)));
        assert_eq!(on(390.0, 844.0), [80, 100, 125, 125, 125]);
        assert_eq!(on(360.0, 640.0), [80, 100, 100, 100, 100]);
        assert_eq!(on(1280.0, 720.0), SCALES);
    }
}
