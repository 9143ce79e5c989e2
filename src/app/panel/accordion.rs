//! The panel is an accordion: it shows the inspector, or one section. Either takes the place of
//! a lesson's text.

use bevy_egui::egui::{self, Ui};

use crate::app::{edit::Item, language::Phrase, session::trace};

/// The accordion's state, which is stored in egui's memory.
#[derive(Clone, Copy, Default)]
struct Accordion {
    /// The section that is open whenever the inspector is not.
    section: Option<Phrase>,
    has_inspector: bool,
    selected: Option<Item>,
    /// Whether a lesson's page has the sections on it.
    has_settings: bool,
}

fn accordion<R>(context: &egui::Context, act: impl FnOnce(&mut Accordion) -> R) -> R {
    context.data_mut(|data| act(data.get_temp_mut_or_default(egui::Id::NULL)))
}

/// A new selection unfolds the inspector.
pub(super) fn follow_selection(context: &egui::Context, first: Option<Item>) {
    accordion(context, |accordion| {
        if std::mem::replace(&mut accordion.selected, first) != first {
            accordion.has_inspector = first.is_some();
        }
    });
}

pub(super) fn has_inspector(context: &egui::Context) -> bool {
    accordion(context, |accordion| accordion.has_inspector)
}

pub(super) fn toggle_inspector(context: &egui::Context) {
    accordion(context, |accordion| accordion.has_inspector ^= true);
}

pub(super) fn covers_lesson(context: &egui::Context) -> bool {
    accordion(context, |accordion| accordion.has_settings || accordion.has_inspector)
}

pub(super) fn cover_lesson(context: &egui::Context, is_covered: bool) {
    accordion(context, |accordion| {
        (accordion.has_settings, accordion.has_inspector) = (is_covered, false)
    });
}

pub(super) fn section(ui: &mut Ui, title: Phrase, contents: impl FnOnce(&mut Ui)) {
    let is_open = accordion(ui.ctx(), |accordion| {
        accordion.section == Some(title) && !accordion.has_inspector
    });
    let header = egui::CollapsingHeader::new(title.text()).id_salt(title.0).open(Some(is_open));
    let header = header.show_unindented(ui, |ui| {
        contents(ui);
        ui.separator();
    });
    if header.header_response.clicked() {
        let section = (!is_open).then_some(title);
        accordion(ui.ctx(), |accordion| {
            (accordion.section, accordion.has_inspector) = (section, false);
            accordion.has_settings = true;
        });
    }
    // Closing a section above this one may have moved this one out of sight.
    if is_open && header.openness < 1.0 {
        let body = header.body_response.map_or(header.header_response.rect, |body| body.rect);
        let height = body.height().min(ui.clip_rect().height() - 60.0).max(0.0);
        let top = header.header_response.rect;
        ui.scroll_to_rect(top.with_max_y(top.bottom() + height), None);
    }
    trace::layout(ui.ctx(), title.0, header.header_response.rect);
}
