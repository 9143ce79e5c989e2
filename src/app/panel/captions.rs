//! The strips of text above and below the world: the description or a notice, and a hint or the tour.
//!
//! They take their room from the world, so that they never cover any of it.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, Align2, FontId, Galley, Ui};
use egui_phosphor::regular as icon;

use super::{
    Controls,
    game::GameHelp,
    names,
    number_input::take_rejection,
    strip::{HEIGHT, take_strip},
    theme::{FINGER, color32},
    tips::Tip,
    title, touch,
    tour::{self, Tour},
    widgets::{add_traced, icon_button},
};
use crate::app::{
    language::{Phrase, phrase, tr},
    mode::Mode,
    session::{Notices, Tone},
    tools::{dispatch::UiState, key_cursor},
    view::{
        camera::Viewpoint,
        palette::{Rgba, colors},
    },
};

const PADDING: f32 = 8.0;
const CAPTION_ROWS: usize = 3;

#[derive(SystemParam)]
pub(super) struct Captions<'w> {
    pub ui_state: Res<'w, UiState>,
    pub game_help: ResMut<'w, GameHelp>,
    tour: ResMut<'w, Tour>,
}

impl Captions<'_> {
    /// Gives the part of `ui` that is left to the world. Where that `is_cramped`, only a notice
    /// gets a strip.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls,
        view: &mut Viewpoint,
        is_cramped: bool,
    ) -> egui::Rect {
        let mut room = ui.available_rect_before_wrap();
        let (notices, document) = (&mut *controls.actions.notices, &*controls.library.document);
        if let Some(rejection) = take_rejection(ui.ctx()) {
            notices.tell(Tone::Warning, rejection);
        }
        if notices.shown.is_some() || !notices.alerts.is_empty() {
            notice(ui, &mut room, notices);
        } else if !is_cramped {
            let description = title::shown(document, &controls.options.shown.title).description;
            caption(ui, &mut room, egui::Align::TOP, description, colors().text);
        }
        let step = self.tour.step(document).filter(|_| !self.ui_state.is_panel_hidden);
        match step {
            _ if is_cramped => {}
            Some(step) => tour::prompt(ui, &mut room, step, &mut self.tour),
            None => {
                let hint = self.hint(ui.ctx(), controls);
                caption(ui, &mut room, egui::Align::BOTTOM, hint, colors().faint_text);
            }
        }
        if view.can_enlarge {
            enlargement(ui, &mut room, view);
        }
        room
    }

    fn hint(&self, context: &egui::Context, controls: &Controls) -> String {
        let for_touch = |phrase: Phrase| touch::wording(context, phrase);
        let tool = controls.options.toolbox.hint();
        if *controls.library.mode == Mode::Play {
            let how = self.game_help.instruction;
            how.map(|how| for_touch(how).unwrap_or_else(|| how.text())).unwrap_or_default()
        } else if key_cursor::has_focus(context) {
            tr!("hint-key-cursor")
        } else if self.ui_state.is_panel_hidden {
            tr!("hint-panel")
        } else if controls.options.placing.held.is_some() {
            let placing = phrase!("hint-placing");
            for_touch(placing).unwrap_or_else(|| placing.text())
        } else {
            for_touch(tool).unwrap_or_else(|| tool.tip())
        }
    }
}

/// Text that does not fit on one line gets smaller letters.
fn fitted(
    ui: &Ui,
    text: String,
    width: f32,
    color: Rgba,
    most_rows: usize,
    align: egui::Align,
) -> Arc<Galley> {
    let lay_out = |size| {
        let (font, width) = (FontId::proportional(size), width.max(1.0));
        let mut job = egui::text::LayoutJob::simple(text.clone(), font, color32(color), width);
        (job.wrap.max_rows, job.halign) = (most_rows, align);
        ui.painter().layout_job(job)
    };
    Some(lay_out(14.0)).filter(|it| it.rows.len() == 1).unwrap_or_else(|| lay_out(12.0))
}

fn caption(ui: &Ui, room: &mut egui::Rect, side: egui::Align, text: String, color: Rgba) {
    let text =
        fitted(ui, text, room.width() - 2.0 * PADDING, color, CAPTION_ROWS, egui::Align::Center);
    let strip = take_strip(ui, room, side, text.size().y);
    let top = strip.center() - egui::vec2(0.0, 0.5 * text.size().y);
    names::painted_text(ui, strip, &format!("caption {side:?}"), text.text());
    ui.painter_at(strip).galley(top, text, color32(color));
}

/// The button that swaps between the whole of a wide arena and a larger part of it.
fn enlargement(ui: &mut Ui, room: &mut egui::Rect, view: &mut Viewpoint) {
    let was_enlarged = view.is_enlarged;
    let text = match was_enlarged {
        true => format!("{} {}", icon::ARROWS_IN, tr!("view-whole")),
        false => format!("{} {}", icon::ARROWS_OUT, tr!("view-larger")),
    };
    let strip = take_strip(ui, room, egui::Align::BOTTOM, FINGER);
    let place = egui::Rect::from_center_size(strip.center(), egui::vec2(180.0, strip.height()));
    if ui.place(place, egui::Button::new(text)).clicked() {
        view.fit();
        view.is_enlarged = !was_enlarged;
    }
}

fn notice(ui: &mut Ui, room: &mut egui::Rect, notices: &mut Notices) {
    let tone = notices.shown.as_ref().map(|notice| notice.tone);
    let stays = tone == Some(Tone::Error) || !notices.alerts.is_empty();
    let mut lines = notices.alerts.clone();
    if let Some(notice) = &notices.shown {
        lines.extend([notice.text.clone()].into_iter().chain(notice.news.clone()));
    }
    let (fill, color) = match tone == Some(Tone::News) && !stays {
        true => (colors().selected, colors().text),
        false => (colors().prompt, colors().on_prompt),
    };
    let button = if stays { ui.spacing().interact_size.y.max(HEIGHT) } else { 0.0 };
    let width = room.width() - 2.0 * PADDING - button;
    let text = fitted(ui, lines.join("\n"), width, color, usize::MAX, egui::Align::LEFT);
    let strip = take_strip(ui, room, egui::Align::TOP, text.size().y.max(button));
    ui.painter().rect_filled(strip, 0.0, color32(fill));
    let (left, right) = strip.split_left_right_at_x(strip.right() - button);
    let place = Align2::CENTER_CENTER.anchor_size(left.center(), text.size()).intersect(strip);
    let mut words = ui.new_child(egui::UiBuilder::new().id_salt("notice").max_rect(place));
    egui::ScrollArea::vertical()
        .min_scrolled_height(0.0)
        .show(&mut words, |ui| names::announce(&ui.label(text)));
    if stays {
        let mut corner = ui.new_child(egui::UiBuilder::new().id_salt("dismiss").max_rect(right));
        corner.spacing_mut().button_padding = egui::Vec2::ZERO;
        corner.visuals_mut().override_text_color = Some(color32(color));
        let cross = add_traced(&mut corner, "dismiss", icon_button(icon::X, button).frame(false));
        if cross.tip(tr!("dismiss")).clicked() {
            *notices = default();
        }
    }
}
