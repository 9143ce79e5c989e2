//! The keyboard's focus: it is always in sight, and it moves on with the task.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Key, Stroke, Ui},
};

use super::theme::color32;
use crate::app::{language::Phrase, view::palette::colors};

/// PageUp and PageDown scroll a text by this fraction of what is in sight.
const PAGE: f32 = 0.8;

/// Whether Tab has been pressed since the last click. It is stored in egui's memory.
#[derive(Clone, Copy)]
struct IsInUse(bool);

pub(super) fn notice_use(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    let (has_tabbed, has_clicked) =
        context.input(|input| (input.key_pressed(Key::Tab), input.pointer.any_pressed()));
    if has_tabbed || has_clicked {
        context.data_mut(|data| data.insert_temp(egui::Id::NULL, IsInUse(has_tabbed)));
    }
    Ok(())
}

fn is_in_use(context: &egui::Context) -> bool {
    matches!(context.data(|data| data.get_temp(egui::Id::NULL)), Some(IsInUse(true)))
}

/// The keyboard's wording of `phrase`, if it has one and the keyboard is in use.
pub(super) fn wording(context: &egui::Context, phrase: Phrase) -> Option<String> {
    phrase.for_keyboard().filter(|_| is_in_use(context))
}

/// Gives the focus to the control of a task's `step` when that appears, or at the first Tab. The control
/// that has ended the step before is gone, and Tab would otherwise start again from the top.
pub(crate) fn move_on_to(control: &egui::Response, step: impl std::hash::Hash + std::fmt::Debug) {
    let context = &control.ctx;
    let is_on_top = context.memory(|memory| memory.is_above_modal_layer(control.layer_id));
    if !is_on_top || !(is_in_use(context) || control.has_focus()) {
        return;
    }
    let (id, frame) = (egui::Id::new(("step", step)), context.cumulative_frame_nr());
    let last_seen: Option<u64> = context.data(|data| data.get_temp(id));
    context.data_mut(|data| data.insert_temp(id, frame));
    if last_seen.is_none_or(|seen| seen + 1 < frame) {
        control.request_focus();
    }
}

/// Lets PageUp and PageDown scroll the text in `ui`, which has no control for Tab to reach.
pub(super) fn scroll_by_keys(ui: &Ui) {
    let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
    let pages = presses(Key::PageUp) - presses(Key::PageDown);
    if pages != 0.0 {
        ui.scroll_with_delta(egui::vec2(0.0, pages * PAGE * ui.clip_rect().height()));
    }
}

/// Outlines the control that has the keyboard focus.
pub(super) fn outline(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    let focused = context.memory(|memory| memory.focused());
    if let Some(control) = focused.and_then(|id| context.read_response(id)) {
        let painter =
            context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "focus".into()));
        let stroke = Stroke::new(2.0, color32(colors().text));
        painter.rect_stroke(control.interact_rect, 5.0, stroke, egui::StrokeKind::Outside);
    }
    Ok(())
}

/// Scrolls to the control in `ui` that Tab has just reached.
pub(super) fn keep_in_view(ui: &Ui) {
    let focused = ui.memory(|memory| memory.focused());
    let known = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default(ui.id().with("focus")), focused)
    });
    if let Some(control) =
        focused.filter(|_| known != focused).and_then(|id| ui.ctx().read_response(id))
        && ui.min_rect().contains(control.rect.center())
        // What is scrolled out of sight lies under other controls, which are not clipped with it.
        && (!control.interact_rect.is_positive() || ui.clip_rect().intersects(control.interact_rect))
    {
        ui.scroll_to_rect(control.rect.expand(8.0), None);
    }
}
