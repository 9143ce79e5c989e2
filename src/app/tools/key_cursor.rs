//! The world as a stop of the Tab key, where the arrows move a cursor and Enter is its button.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Event, Key},
};

use super::pointer::{Pointer, PointerEvent};
use crate::app::{language::tr, view::camera::Viewpoint};

/// How far an arrow moves the cursor, and the radius of its ring, in points.
const STEP: f32 = 16.0;
const RADIUS: f32 = 11.0;
/// The outline of the focus lies outside its control, and must not be cut off.
const OUTLINE: f32 = 3.0;

fn id() -> egui::Id {
    egui::Id::new("world")
}

pub(crate) fn has_focus(context: &egui::Context) -> bool {
    context.memory(|memory| memory.has_focus(id()))
}

/// `offset` is from the middle of the view. This runs before the panel, so the world is Tab's first stop.
pub(super) fn read(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    mut pointer: ResMut<Pointer>,
    mut offset: Local<Vec2>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let room = view.viewport.inflate(-OUTLINE);
    let rect = egui::Rect::from([room.min, room.max].map(|it| egui::pos2(it.x, it.y)));
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(rect);
    let ui = egui::Ui::new(context.clone(), id().with("ui"), builder);
    let world = ui.interact(rect, id(), egui::Sense::FOCUSABLE);
    context.accesskit_node_builder(id(), |node| {
        node.set_role(egui::accesskit::Role::Canvas);
        node.set_label(tr!("world-view"));
        node.set_description(tr!("hint-key-cursor"));
    });
    if context.input(|input| input.pointer.any_pressed()) {
        world.surrender_focus();
    }
    if !world.has_focus() {
        if std::mem::take(&mut pointer.is_enter_down) {
            pointer.events.push(PointerEvent::Cancel);
        }
        return Ok(());
    }
    let arrows = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..default() };
    context.memory_mut(|memory| memory.set_focus_lock_filter(id(), arrows));
    let within = |at: Vec2| at.min(room.max).max(room.min);
    let mut at = within(room.center() + *offset);
    for event in context.input(|input| input.events.clone()) {
        let Event::Key { key, pressed, modifiers, .. } = event else { continue };
        match (key, direction(key)) {
            (Key::Enter, _) if pressed && modifiers.shift => {
                (pointer.right_click, pointer.is_right_click_new) = (Some(at), true);
            }
            (Key::Enter, _) if pressed != pointer.is_enter_down => {
                pointer.is_enter_down = pressed;
                let event = if pressed { PointerEvent::Press } else { PointerEvent::Release };
                pointer.events.push(event(at));
            }
            (_, Some(direction)) if pressed => {
                at = within(at + STEP * direction);
                let drag = pointer.is_enter_down.then_some(PointerEvent::Drag(at));
                pointer.events.extend(drag);
            }
            _ => {}
        }
    }
    (*offset, pointer.hover) = (at - room.center(), Some(at));
    draw(&ui, egui::pos2(at.x, at.y));
    Ok(())
}

fn direction(key: Key) -> Option<Vec2> {
    match key {
        Key::ArrowLeft => Some(Vec2::NEG_X),
        Key::ArrowRight => Some(Vec2::X),
        Key::ArrowUp => Some(Vec2::NEG_Y),
        Key::ArrowDown => Some(Vec2::Y),
        _ => None,
    }
}

fn draw(ui: &egui::Ui, at: egui::Pos2) {
    let (painter, stroke) = (ui.painter(), egui::Stroke::new(2.0, ui.visuals().text_color()));
    painter.circle_stroke(at, RADIUS, stroke);
    for way in [egui::Vec2::LEFT, egui::Vec2::RIGHT, egui::Vec2::UP, egui::Vec2::DOWN] {
        painter.line_segment([at + 0.5 * RADIUS * way, at + 1.6 * RADIUS * way], stroke);
    }
}
