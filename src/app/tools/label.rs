//! The label tool: a click opens a field in the world, and what is typed there becomes a label.

use bevy::{
    ecs::system::SystemParam, input::keyboard::Key, math::DVec2, prelude::*, window::WindowEvent,
};
use bevy_egui::{EguiContexts, egui};

use super::{
    Tool, Toolbox,
    commands::Command,
    pointer::{Pointer, Stroke},
    snap::Snapper,
};
use crate::app::{
    edit::Edit,
    files::host,
    language::tr,
    session::{EditQueue, trace},
};
use crate::scene::{
    fixture::{Fixture, Label},
    limits,
};

/// In points.
const FIELD_WIDTH: f32 = 160.0;

/// The label that is being typed. While there is one, no key is a shortcut.
#[derive(Resource, Default)]
pub(super) struct Draft(Option<Label>);

impl Draft {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    fn begin(&mut self, position: DVec2, text: String) {
        self.0 = Some(Label { position, text, ..default() });
    }

    /// One with no text could never be found again, so it makes no label.
    fn finish(&mut self, edits: &mut EditQueue) {
        if let Some(mut label) = self.0.take().filter(|label| !label.text.trim().is_empty()) {
            label.text = label.text.chars().take(limits::LABEL_LETTERS).collect();
            edits.end_step();
            edits.add(vec![Edit::Add(vec![Fixture::Label(label)])]);
            edits.end_step();
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Input<'w, 's> {
    pointer: Res<'w, Pointer>,
    events: MessageReader<'w, 's, WindowEvent>,
}

impl Input<'_, '_> {
    /// How many letters came before this frame's last click. egui has lost that order.
    fn letters_before_click(&mut self) -> usize {
        let (mut letters, mut before_click) = (0, 0);
        for event in self.events.read() {
            match event {
                WindowEvent::MouseButtonInput(_) => before_click = letters,
                WindowEvent::KeyboardInput(key) if key.state.is_pressed() => {
                    letters +=
                        usize::from(matches!(key.logical_key, Key::Character(_) | Key::Space))
                }
                _ => {}
            }
        }
        before_click
    }
}

/// Takes the first `count` letters of the frame from egui.
fn take_letters(context: &egui::Context, count: usize) -> String {
    context.input_mut(|input| {
        let texts = input.events.extract_if(.., |event| matches!(event, egui::Event::Text(_)));
        let text = |event| if let egui::Event::Text(text) = event { Some(text) } else { None };
        texts.take(count).filter_map(text).collect()
    })
}

pub(super) fn label_by_hand(
    mut contexts: EguiContexts,
    mut input: Input,
    toolbox: Res<Toolbox>,
    snapper: Snapper,
    mut commands: MessageReader<Command>,
    mut draft: ResMut<Draft>,
    mut edits: ResMut<EditQueue>,
) -> Result {
    let context = contexts.ctx_mut()?;
    // A command such as Save must find the label in the scene.
    if commands.read().count() > 0 {
        draft.finish(&mut edits);
    }
    let (early_letters, mut is_new) = (input.letters_before_click(), false);
    if let Some(label) = &mut draft.0 {
        label.text += &take_letters(context, early_letters);
    }
    for stroke in input.pointer.strokes.iter().filter(|_| toolbox.tool == Tool::Label) {
        let Stroke::Release(at) = *stroke else { continue };
        draft.finish(&mut edits);
        let position = snapper.point(at, None);
        // A field that is only drawn cannot call up the keyboard on most tablets.
        if host::IS_BROWSER && context.input(|input| input.events.iter().any(is_touch)) {
            draft.begin(position, host::prompt(&tr!("tool-label"), "").unwrap_or_default());
            draft.finish(&mut edits);
        } else {
            draft.begin(position, String::new());
            is_new = true;
        }
    }
    let Some(label) = &mut draft.0 else { return Ok(()) };
    let field = show_field(context, label, snapper.view.lens.screen(label.position));
    let is_pressed = |key| context.input(|input| input.key_pressed(key));
    let is_left = context.input(|input| {
        let press = input.pointer.interact_pos().filter(|_| input.pointer.any_pressed());
        press.is_some_and(|at| !field.rect.contains(at))
    });
    if is_pressed(egui::Key::Escape) {
        draft.0 = None;
    } else if is_pressed(egui::Key::Enter) || (is_left && !is_new) {
        draft.finish(&mut edits);
    }
    if !draft.is_open() {
        field.surrender_focus();
    }
    Ok(())
}

fn is_touch(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Touch { .. })
}

fn show_field(context: &egui::Context, label: &mut Label, center: Vec2) -> egui::Response {
    let id = egui::Id::new("label draft");
    // It takes the keyboard first, so that it gets the letters of the frame in which it opens.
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
    trace::layout(context, "label-field", field.rect);
    field
}
