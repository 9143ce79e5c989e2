//! Tooltips, which are placed over the world so that they never cover a control.

use bevy_egui::egui::{self, Align, Align2, Rect, Response, Ui};

use super::names::Named;

/// A tooltip's width, and its margin from the edge of the world, in points.
const WIDTH: f32 = 270.0;
const GAP: f32 = 10.0;

/// The area that tooltips may cover, which is stored in egui's memory.
#[derive(Clone, Copy)]
struct Room(Rect);

pub(crate) fn confine(context: &egui::Context, room: Rect) {
    context.data_mut(|data| data.insert_temp(egui::Id::NULL, Room(room.shrink(GAP))));
}

pub(crate) trait Tip: Sized {
    fn tip_ui(self, contents: impl FnOnce(&mut Ui)) -> Self;

    /// A screen reader gets it too: as the name of a control that has none, or else as its description.
    fn tip(self, text: impl Into<String>) -> Self;
}

impl Tip for Response {
    fn tip(self, text: impl Into<String>) -> Self {
        let text = text.into();
        let control =
            if self.sense.interactive() { self.named_with(|| text.clone()) } else { self };
        control.ctx.accesskit_node_builder(control.id, |node| {
            if node.label() != Some(&text) {
                node.set_description(&*text);
            }
        });
        control.tip_ui(|ui| drop(ui.label(text)))
    }

    fn tip_ui(self, contents: impl FnOnce(&mut Ui)) -> Self {
        let room = self.ctx.data(|data| data.get_temp::<Room>(egui::Id::NULL));
        if let Some(Room(mut room)) = room.filter(|room| room.0.is_positive())
            && self.ctx.memory(|memory| memory.is_above_modal_layer(self.layer_id))
            && egui::Tooltip::should_show_tooltip(&self, false)
        {
            // A menu lies over the world too, so the tooltip must stay clear of it.
            if self.layer_id.order != egui::Order::Background {
                room.min.x = room.min.x.max(self.rect.right() + 2.0 * GAP).min(room.max.x);
            }
            let (corner, child, width) = place(self.rect, room);
            let mut tooltip = egui::Tooltip::for_widget(&self).width(width).gap(0.0);
            let align = egui::RectAlign { parent: Align2::CENTER_CENTER, child };
            tooltip.popup = tooltip.popup.anchor(corner).align(align).align_alternatives(&[]);
            tooltip.show(|ui| {
                ui.set_max_width(width);
                contents(ui)
            });
        }
        self
    }
}

/// Returns a point of `room` near `control`, the tooltip's corner to put there, and the text's
/// width.
fn place(control: Rect, room: Rect) -> (egui::Pos2, Align2, f32) {
    let (mut corner, width) = (room.clamp(control.center()), WIDTH.min(room.width()).max(100.0));
    let side = |is_first_half: bool| if is_first_half { Align::Min } else { Align::Max };
    let sides = [side(corner.x < room.center().x), side(corner.y < room.center().y)];
    corner.x = match sides[0] {
        Align::Min => corner.x.min(room.right() - width),
        _ => corner.x.max(room.left() + width),
    };
    (corner, Align2(sides), width - 2.0 * GAP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tip_stays_over_the_world_wherever_its_control_is() {
        let room = Rect::from_x_y_ranges(10.0..=380.0, 60.0..=600.0);
        for x in [-20.0, 30.0, 190.0, 370.0, 500.0] {
            for y in [20.0, 300.0, 800.0] {
                let (corner, align, width) = place(Rect::from_pos(egui::pos2(x, y)), room);
                let tip = align.anchor_size(corner, egui::vec2(width + 2.0 * GAP, 200.0));
                assert!(room.contains_rect(tip), "{x} {y} {tip:?}");
            }
        }
    }
}
