//! What a screen reader is told, where egui cannot take it from a control's own text.

use bevy_egui::egui::{self, Response, Ui, accesskit::Live};

use crate::app::language::Phrase;

pub(crate) trait Named: Sized {
    /// Names a control that shows no words. `name` is called only for a screen reader.
    fn named_with(self, name: impl FnOnce() -> String) -> Self;

    fn named(self, name: Phrase) -> Self {
        self.named_with(|| name.text())
    }
}

impl Named for Response {
    fn named_with(self, name: impl FnOnce() -> String) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| {
            if !node.label().is_some_and(|label| label.contains(char::is_alphanumeric)) {
                node.set_label(name());
            }
        });
        self
    }
}

/// Describes a text that is only painted.
pub(super) fn painted_text(ui: &Ui, place: egui::Rect, role: &str, text: &str) -> Response {
    let label = ui.interact(place, egui::Id::new(role), egui::Sense::hover());
    label.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, text));
    label
}

/// Has a text read out whenever it changes, wherever the focus is.
pub(super) fn announce(text: &Response) {
    text.ctx.accesskit_node_builder(text.id, |node| node.set_live(Live::Polite));
}
