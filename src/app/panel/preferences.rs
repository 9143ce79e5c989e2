//! The language, the theme, the size of everything, the site for links, and the file of progress.

use bevy_egui::egui::{self, Ui};

use super::{
    number_input::reject,
    scale::{SCALES, usable_scale},
    tips::Tip,
    widgets::{add_traced, choice, equal_button_size, reduce_padding, row, text_row, wide_button},
};
use crate::app::{
    files::{FileRequest, Files, host, preferences::Preferences, site_address},
    language::{Language, phrase, tr},
};

pub(super) fn show(ui: &mut Ui, preferences: &mut Preferences, files: &mut Files) {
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
    if host::own_address().is_none() {
        site(ui, &mut preferences.site);
    }
    row(ui, phrase!("progress"), 2.0, |ui| {
        let size = equal_button_size(ui, 2, ui.spacing().interact_size.y);
        for (name, request) in [
            (phrase!("progress-save"), FileRequest::SaveProgress),
            (phrase!("progress-open"), FileRequest::ChooseAndOpen),
        ] {
            if add_traced(ui, name.0, wide_button(name.text(), size)).tip(name.tip()).clicked() {
                files.request(request);
            }
        }
    });
}

fn site(ui: &mut Ui, site: &mut String) {
    let mut typed = site.clone();
    if text_row(ui, phrase!("site"), &mut typed) {
        match site_address(&typed) {
            Some(address) => *site = address,
            None if typed.trim().is_empty() => site.clear(),
            None => reject(ui, tr!("notice-not-a-site")),
        }
    }
}
