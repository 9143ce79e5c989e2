//! The label tool: a click opens a field in the world, and what is typed there becomes a label.

use bevy::{input::keyboard::Key, prelude::*, window::WindowEvent};
use bevy_egui::{EguiContexts, egui};

use super::{
    commands::Command,
    pointer::{Pointer, PointerEvent},
    snap::Snapper,
    typing::needs_browser_prompt,
};
use crate::app::{
    edit::Edit, files::host, language::tr, session::EditQueue, view::camera::Viewpoint,
};
use crate::scene::{
    fixture::{Fixture, Label},
    limits,
};

/// The width of the text field, in points.
const FIELD_WIDTH: f32 = 160.0;

/// The label that is being typed. No key is a shortcut meanwhile.
#[derive(Resource, Default)]
pub(super) struct Draft {
    label: Option<Label>,
    /// Whether the field opened in this frame, by a click that must not close it again.
    is_new: bool,
}

impl Draft {
    pub fn is_open(&self) -> bool {
        self.label.is_some()
    }

    /// Adds the label to the scene. An empty label could never be found again, so it is dropped.
    fn finish(&mut self, edits: &mut EditQueue) {
        if let Some(mut label) = self.label.take().filter(|label| !label.text.trim().is_empty()) {
            label.text = label.text.chars().take(limits::LABEL_LETTERS).collect();
            edits.end_step();
            edits.add(vec![Edit::Add(vec![Fixture::Label(label)])]);
            edits.end_step();
        }
    }
}

/// A command such as Save must find the label in the scene.
pub(super) fn finish_on_command(
    mut commands: MessageReader<Command>,
    mut draft: ResMut<Draft>,
    mut edits: ResMut<EditQueue>,
) {
    if commands.read().count() > 0 {
        draft.finish(&mut edits);
    }
}

/// A game shows no field, so one that stayed open there would take every key unseen.
pub(super) fn discard(mut draft: ResMut<Draft>) {
    *draft = default();
}

pub(super) fn run(
    mut contexts: EguiContexts,
    mut events: MessageReader<WindowEvent>,
    pointer: Res<Pointer>,
    snapper: Snapper,
    mut draft: ResMut<Draft>,
    mut edits: ResMut<EditQueue>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let early_letters = letters_before_click(&mut events);
    if let Some(label) = &mut draft.label {
        label.text += &take_letters(context, early_letters);
    }
    for &stroke in &pointer.events {
        let PointerEvent::Release(at) = stroke else { continue };
        draft.finish(&mut edits);
        let label = draft.label.insert(Label { position: snapper.point(at, None), ..default() });
        if needs_browser_prompt(context) {
            label.text = host::prompt(&tr!("tool-label"), "").unwrap_or_default();
            draft.finish(&mut edits);
        } else {
            draft.is_new = true;
        }
    }
    Ok(())
}

/// Counts the letters that came before this frame's last click. egui has lost that order.
fn letters_before_click(events: &mut MessageReader<WindowEvent>) -> usize {
    let (mut letters, mut before_click) = (0, 0);
    for event in events.read() {
        match event {
            WindowEvent::MouseButtonInput(_) => before_click = letters,
            WindowEvent::KeyboardInput(key) if key.state.is_pressed() => {
                letters += usize::from(matches!(key.logical_key, Key::Character(_) | Key::Space))
            }
            _ => {}
        }
    }
    before_click
}

/// Takes the first `count` letters of the frame from egui.
fn take_letters(context: &egui::Context, count: usize) -> String {
    context.input_mut(|input| {
        let texts = input.events.extract_if(.., |event| matches!(event, egui::Event::Text(_)));
        let text = |event| if let egui::Event::Text(text) = event { Some(text) } else { None };
        texts.take(count).filter_map(text).collect()
    })
}

pub(super) fn show_field(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    mut draft: ResMut<Draft>,
    mut edits: ResMut<EditQueue>,
) -> Result {
    let (context, is_new) = (contexts.ctx_mut()?, std::mem::take(&mut draft.is_new));
    let Some(label) = &mut draft.label else { return Ok(()) };
    let field = text_field(context, label, view.lens.screen(label.position));
    let is_pressed = |key| context.input(|input| input.key_pressed(key));
    let is_press_outside = context.input(|input| {
        let press = input.pointer.interact_pos().filter(|_| input.pointer.any_pressed());
        press.is_some_and(|at| !field.rect.contains(at))
    });
    if is_pressed(egui::Key::Escape) {
        draft.label = None;
    } else if is_pressed(egui::Key::Enter) || (is_press_outside && !is_new) {
        draft.finish(&mut edits);
    }
    if !draft.is_open() {
        field.surrender_focus();
    }
    Ok(())
}

fn text_field(context: &egui::Context, label: &mut Label, center: Vec2) -> egui::Response {
    let id = egui::Id::new("label draft");
    // The field takes the focus first, so that it gets the letters of the frame in which it opens.
    if !context.memory(|memory| memory.has_focus(id)) {
        context.memory_mut(|memory| memory.request_focus(id));
    }
    let font = egui::FontId::proportional(label.size as f32);
    let field = egui::TextEdit::singleline(&mut label.text)
        .id(id)
        .font(font)
        .hint_text(tr!("label-text"))
        .char_limit(limits::LABEL_LETTERS)
        .horizontal_align(egui::Align::Center);
    let size = egui::vec2(FIELD_WIDTH, 1.6 * label.size as f32);
    let rect = egui::Rect::from_center_size(egui::pos2(center.x, center.y), size);
    // An `Area` would spend its first frame on finding its size, and drop that frame's keys.
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(rect);
    let field = egui::Ui::new(context.clone(), id.with("place"), builder).put(rect, field);
    context.accesskit_node_builder(field.id, |node| node.set_label(tr!("label-text")));
    field
}
