//! The pointer's events that belong to the world, in the order they happened.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::{EguiContexts, egui};

use super::{Tool, Toolbox, touch::Fingers, typing::Typing};
use crate::app::{session::EditQueue, view::camera::Viewpoint};
use crate::physics::WorldSettings;

/// The zoom for one notch of the wheel, in doublings.
const ZOOM_PER_NOTCH: f64 = 0.25;
/// How far one notch scrolls a tall arena, in points.
const SCROLL_PER_NOTCH: f32 = 90.0;
/// The smooth scrolling that counts as one notch, at an interface scale of 100%.
const POINTS_PER_NOTCH: f32 = 50.0;
/// A press within this many seconds of regaining the focus is the click that regained it.
const ACTIVATION_SECONDS: f64 = 0.2;
/// A press that moves further than this, in points, is a drag and not a click.
pub(super) const CLICK_TOLERANCE: f32 = 8.0;
/// A drag sets the velocity that covers its length in this many seconds.
pub(super) const THROW_SECONDS: f64 = 0.25;

/// What the left button did, at a place in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PointerEvent {
    Press(Vec2),
    Drag(Vec2),
    Release(Vec2),
    /// The press ended with no release, as when the window lost the focus.
    Cancel,
}

#[derive(Resource, Default)]
pub(crate) struct Pointer {
    /// This frame's events. One slow frame can hold several clicks.
    pub events: Vec<PointerEvent>,
    /// Where the pointer is, while it is over the world.
    pub hover: Option<Vec2>,
    /// Where the right button pointed in this frame.
    pub(super) right_click: Option<Vec2>,
    /// Whether `right_click` came from a new press or a tap, and not from a drag.
    pub(super) is_right_click_new: bool,
    is_left_down: bool,
    /// Whether Enter is down as the left button of the keyboard's cursor.
    pub(super) is_enter_down: bool,
    pub(super) is_right_down: bool,
    /// Where the pointer last was, while the middle button pans.
    panning_from: Option<Vec2>,
    pub is_shift_down: bool,
    /// Whether the latest press brought the user back from another window.
    pub is_activating: bool,
    focused_at: Option<f64>,
    fingers: Fingers,
    /// Whether two fingers work the flippers, and so must not move the view.
    pub is_view_locked: bool,
}

impl Pointer {
    /// Ends every press whose release will not arrive, or must be ignored.
    fn cancel(&mut self) {
        self.events.extend(self.is_left_down.then_some(PointerEvent::Cancel));
        (self.is_left_down, self.is_right_down, self.panning_from) = default();
    }

    /// Where each finger is, or the mouse while its left button is down.
    pub fn presses(&self) -> impl Iterator<Item = Vec2> {
        let begun = self.events.iter().filter_map(|stroke| match stroke {
            PointerEvent::Press(at) => Some(*at),
            _ => None,
        });
        self.fingers.places().chain(self.hover.filter(|_| self.is_left_down)).chain(begun)
    }

    pub fn is_right_down(&self) -> bool {
        self.is_right_down || self.is_right_click_new
    }

    /// Removes the events of each press that `wants` accepts, so that no tool sees them. `is_held`
    /// records between frames that such a press is in progress.
    pub fn claim(&mut self, is_held: &mut bool, wants: impl Fn(Vec2) -> bool) -> Vec<PointerEvent> {
        let is_claimed = |stroke: &mut PointerEvent| match *stroke {
            PointerEvent::Press(at) => {
                *is_held = wants(at);
                *is_held
            }
            PointerEvent::Drag(_) => *is_held,
            PointerEvent::Release(_) | PointerEvent::Cancel => std::mem::take(is_held),
        };
        self.events.extract_if(.., is_claimed).collect()
    }
}

pub(super) fn read_pointer(
    mut contexts: EguiContexts,
    mut view: ResMut<Viewpoint>,
    mut edits: ResMut<EditQueue>,
    mut pointer: ResMut<Pointer>,
    mut typing: ResMut<Typing>,
    toolbox: Res<Toolbox>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let pointer = &mut *pointer;
    pointer.events.clear();
    (pointer.right_click, pointer.is_right_click_new) = (None, false);
    if context.current_pass_index() > 0 {
        return Ok(());
    }
    pointer.is_shift_down = context.input(|input| input.modifiers.shift);
    let (is_menu_open, viewport) = (context.any_popup_open(), view.viewport);
    let has_modal = context.memory(|memory| memory.top_modal_layer().is_some());
    let in_world = |at: egui::Pos2| {
        !is_menu_open
            && !has_modal
            && viewport.contains(Vec2::new(at.x, at.y))
            && context.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background)
            && !is_on_control(context, at)
    };
    let (events, now) = context.input(|input| (input.events.clone(), input.time));
    if events.contains(&egui::Event::WindowFocused(true)) {
        pointer.focused_at = Some(now);
    }
    let zoom_factor = context.zoom_factor();
    let zoom = |view: &mut Viewpoint, doublings: f64| {
        if let Some(at) = context.pointer_hover_pos().filter(|&at| in_world(at)) {
            view.zoom_at(Vec2::new(at.x, at.y), doublings);
        }
    };
    for event in events {
        match event {
            // The click that leaves a field does nothing else, unless it opens the next field.
            egui::Event::PointerButton { pos, pressed: true, .. }
                if in_world(pos) && context.text_edit_focused() && toolbox.tool != Tool::Label =>
            {
                typing.end(None)
            }
            egui::Event::PointerButton { pos, button, pressed, .. } => {
                let at = Vec2::new(pos.x, pos.y);
                let is_world_press = pressed && in_world(pos) && !pointer.fingers.are_pinching();
                if pressed {
                    edits.end_step();
                    pointer.is_activating = pointer
                        .focused_at
                        .take()
                        .is_some_and(|since| now - since < ACTIVATION_SECONDS);
                }
                if button == egui::PointerButton::Primary {
                    if is_world_press {
                        pointer.events.push(PointerEvent::Press(at));
                    } else if pointer.is_left_down {
                        pointer.events.push(PointerEvent::Release(at));
                    }
                    pointer.is_left_down = is_world_press;
                } else if button == egui::PointerButton::Secondary {
                    pointer.right_click = is_world_press.then_some(at).or(pointer.right_click);
                    pointer.is_right_down = is_world_press;
                    pointer.is_right_click_new |= is_world_press;
                } else if button == egui::PointerButton::Middle {
                    pointer.panning_from = is_world_press.then_some(at);
                }
            }
            egui::Event::PointerMoved(pos) => {
                let at = Vec2::new(pos.x, pos.y);
                pointer.events.extend(pointer.is_left_down.then_some(PointerEvent::Drag(at)));
                pointer.right_click = pointer.is_right_down.then_some(at).or(pointer.right_click);
                if let Some(from) = &mut pointer.panning_from {
                    view.pan(at - std::mem::replace(from, at));
                }
            }
            egui::Event::MouseWheel { unit, delta, modifiers, .. } => {
                let is_smooth = unit == egui::MouseWheelUnit::Point;
                let notches =
                    if is_smooth { delta.y * zoom_factor / POINTS_PER_NOTCH } else { delta.y };
                if !view.scrolls() || modifiers.command {
                    zoom(&mut view, f64::from(notches) * ZOOM_PER_NOTCH);
                } else if context.pointer_hover_pos().is_some_and(in_world) {
                    view.scroll(if is_smooth { -delta.y } else { -notches * SCROLL_PER_NOTCH });
                }
            }
            egui::Event::Zoom(factor) => zoom(&mut view, f64::from(factor).log2()),
            egui::Event::WindowFocused(false)
            | egui::Event::Touch { phase: egui::TouchPhase::Cancel, .. } => {
                pointer.cancel();
                pointer.fingers = default();
                // egui would otherwise keep waiting for the release.
                context.stop_dragging();
                context.input_mut(|input| input.pointer = default());
            }
            egui::Event::Touch { id, phase, pos, .. }
                if phase != egui::TouchPhase::Start || in_world(pos) =>
            {
                let moved = if pointer.is_view_locked { &mut default() } else { &mut *view };
                let tap = pointer.fingers.update(id.0, phase, Vec2::new(pos.x, pos.y), moved);
                pointer.right_click = tap.or(pointer.right_click);
                pointer.is_right_click_new |= tap.is_some();
                if pointer.fingers.are_pinching() {
                    pointer.cancel();
                }
            }
            egui::Event::Key { key: egui::Key::Escape, pressed: true, .. } => pointer.cancel(),
            _ => {}
        }
    }
    // A slider that is dragged out over the world still owns the pointer.
    let hover =
        context.pointer_hover_pos().filter(|&at| in_world(at) && context.dragged_id().is_none());
    pointer.hover = hover.map(|at| Vec2::new(at.x, at.y));
    Ok(())
}

/// Whether a control covered `at` in the last frame. The panels share the world's layer.
fn is_on_control(context: &egui::Context, at: egui::Pos2) -> bool {
    context.viewport(|viewport| {
        let mut widgets = viewport.prev_pass.widgets.get_layer(egui::LayerId::background());
        widgets.any(|widget| widget.sense.interactive() && widget.interact_rect.contains(at))
    })
}

/// All edits are one undo step while a button stays down, in the world or on a slider.
pub(super) fn end_step_on_release(
    mut contexts: EguiContexts,
    pointer: Res<Pointer>,
    mut edits: ResMut<EditQueue>,
) -> Result {
    if !pointer.is_enter_down && !contexts.ctx_mut()?.input(|input| input.pointer.any_down()) {
        edits.end_step();
    }
    Ok(())
}

/// The nearest place to `at` that is inside the arena.
pub(crate) fn in_arena(at: Vec2, view: &Viewpoint, settings: &WorldSettings) -> DVec2 {
    clamp_to_arena(view.lens.world(at), settings)
}

pub(crate) fn clamp_to_arena(place: DVec2, settings: &WorldSettings) -> DVec2 {
    place.clamp(settings.size * -0.5, settings.size * 0.5)
}
