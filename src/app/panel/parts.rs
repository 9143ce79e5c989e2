//! The palette of parts: a row of cards to drag into the world, or to click and then place.

use std::sync::{Arc, LazyLock};

use bevy::math::{DVec2, Vec2};
use bevy_egui::egui::{self, Rect, Sense, Ui, style::ScrollAnimation};
use egui_phosphor::regular as icon;

use super::{
    Controls, is_phone,
    theme::color32,
    tips::Tip,
    widgets::{add_traced, icon_button, note},
};
use crate::app::{
    files::parts::{BUILT_IN_PARTS, Part, SavedParts},
    language::{phrase, tr},
    session::{Tone, trace},
    tools::{
        commands::Command,
        outline::{self, Stroke},
    },
    view::palette::colors,
};
use crate::physics::geometry::Piece;

const CARD: egui::Vec2 = egui::vec2(74.0, 62.0);
/// The height of a card's name, and the room round its picture, in points.
const NAME_HEIGHT: f32 = 16.0;
const PADDING: f32 = 5.0;
/// A picture has at most this many pieces of line.
const MOST_PIECES: usize = 1500;

/// The error is a message for the user.
type Parsed = Result<Arc<Part>, String>;

static BUILT_IN: LazyLock<Vec<Parsed>> = LazyLock::new(|| {
    BUILT_IN_PARTS.iter().map(|(name, text)| Part::parse(text, name.0).map(Arc::new)).collect()
});

/// The user's parts as they were last read, which is stored in egui's memory.
#[derive(Default)]
struct Saved {
    source: SavedParts,
    parsed: Vec<Parsed>,
}

fn saved(ui: &Ui, source: &SavedParts) -> Arc<Saved> {
    ui.data_mut(|data| {
        let known = data.get_temp_mut_or_default::<Arc<Saved>>(egui::Id::NULL);
        if known.source != *source {
            let parsed =
                source.parts.iter().map(|(name, text)| Part::parse(text, name).map(Arc::new));
            *known = Arc::new(Saved { source: source.clone(), parsed: parsed.collect() });
        }
        known.clone()
    })
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let saved = saved(ui, &controls.actions.saved_parts);
    let side = ui.spacing().interact_size.y;
    ui.style_mut().always_scroll_the_only_direction = true;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let area = egui::ScrollArea::horizontal().id_salt("parts").auto_shrink([false, true]);
        area.max_width(ui.available_width() - side - 4.0).show(ui, |ui| {
            for ((name, _), part) in BUILT_IN_PARTS.iter().zip(&*BUILT_IN) {
                let card = card(ui, controls, &name.text(), part);
                trace::layout(ui.ctx(), name.0, card.rect);
                card.tip_ui(|ui| {
                    ui.label(name.text());
                    note(ui, name.tip());
                });
            }
            for (name, part) in saved.source.parts.keys().zip(&saved.parsed) {
                ui.push_id(name, |ui| own_card(ui, controls, name, part));
            }
        });
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
        let close = add_traced(ui, "parts-close", icon_button(icon::CARET_UP, side));
        if close.tip(tr!("dismiss")).clicked() {
            controls.actions.commands.write(Command::ToggleParts);
        }
    });
}

/// A deletion cannot be undone, so its button shows only once the card has been clicked, and then asks.
fn own_card(ui: &mut Ui, controls: &mut Controls, name: &str, part: &Parsed) {
    let (card, id) = (card(ui, controls, name, part).tip(name), ui.id().with("asks"));
    let asks = ui.data_mut(|data| data.remove_temp::<bool>(id)).is_some();
    if part.is_err() || (is_held(controls, part) && !card.dragged()) {
        let (delete, side) = (phrase!("part-delete"), ui.spacing().interact_size.y);
        let button = if asks {
            egui::Button::new(delete.text())
        } else {
            icon_button(icon::TRASH_SIMPLE, side)
        };
        let button = add_traced(ui, delete.0, button).tip(delete.text());
        if card.clicked() || asks {
            button.scroll_to_me(None);
        }
        if asks && button.clicked() {
            controls.actions.saved_parts.parts.remove(name);
            controls.options.placing.put_back();
        } else if button.clicked() || (asks && !button.clicked_elsewhere()) {
            ui.data_mut(|data| data.insert_temp(id, true));
        }
    }
}

fn is_held(controls: &Controls, part: &Parsed) -> bool {
    let held = controls.options.placing.held.as_ref();
    held.zip(part.as_ref().ok()).is_some_and(|(held, part)| Arc::ptr_eq(held, part))
}

fn card(ui: &mut Ui, controls: &mut Controls, name: &str, part: &Parsed) -> egui::Response {
    let (rect, card) = ui.allocate_exact_size(CARD, Sense::click_and_drag());
    card.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, name));
    let was_held = is_held(controls, part);
    if ui.is_rect_visible(rect) {
        let visuals = ui.style().interact_selectable(&card, was_held);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, visuals.corner_radius, visuals.weak_bg_fill);
        let (above, below) = rect.split_top_bottom_at_y(rect.bottom() - NAME_HEIGHT);
        part.iter().for_each(|part| picture(&painter, above.shrink(PADDING), part));
        let mut job = egui::text::LayoutJob::simple_singleline(
            name.to_owned(),
            egui::FontId::proportional(11.0),
            color32(colors().text),
        );
        job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width() - 2.0);
        let text = painter.layout_job(job);
        painter.galley(
            below.center_top() - egui::vec2(0.5 * text.size().x, 0.0),
            text,
            visuals.text_color(),
        );
    }
    let placing = &mut *controls.options.placing;
    match part {
        Err(error) if card.clicked() => controls.actions.notices.tell(Tone::Error, error.clone()),
        Err(_) => {}
        Ok(_) if card.clicked() && was_held => placing.put_back(),
        Ok(part) if card.clicked() => placing.held = Some(part.clone()),
        Ok(part) if card.dragged() || card.drag_stopped() => {
            let at = card.interact_pointer_pos().unwrap_or(rect.center());
            // A finger that stays in the row scrolls it.
            if rect.y_range().contains(at.y)
                && (is_phone(ui.ctx()) || ui.input(|it| it.any_touches()))
            {
                ui.scroll_with_delta_animation(
                    egui::vec2(card.drag_delta().x, 0.0),
                    ScrollAnimation::none(),
                );
            }
            placing.held = Some(part.clone());
            placing.carried_to = Some(Vec2::new(at.x, at.y));
            placing.is_dropped = card.drag_stopped();
            if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                placing.put_back();
            }
        }
        Ok(_) => {}
    }
    card
}

fn picture(painter: &egui::Painter, room: Rect, part: &Part) {
    let bounds = part.group.bounds();
    let scale = (DVec2::new(room.width().into(), room.height().into())
        / bounds.size().max(DVec2::splat(1e-3)))
    .min_element();
    let screen = |point: DVec2| {
        let offset = ((point - bounds.center()) * scale).as_vec2();
        room.center() + egui::vec2(offset.x, -offset.y)
    };
    let mut left = MOST_PIECES;
    for Stroke { shape, color } in outline::strokes(&part.group, 3.0 / scale) {
        shape.pieces(|piece| {
            let steps: u8 = if matches!(piece, Piece::Arc { .. }) { 4 } else { 1 };
            let points =
                (0..=steps).map(|step| screen(piece.point(f64::from(step) / f64::from(steps))));
            if left > 0 {
                left -= 1;
                painter.line(points.collect(), (1.5, color32(color)));
            }
        });
    }
}
