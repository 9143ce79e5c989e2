//! Sends egui the keys and the changes of focus in the order that they happened.
//!
//! This replaces a part of bevy_egui, which reads the modifiers once a frame and by name, sends no
//! change of focus, and treats a wheel's pixels as points.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
    window::WindowEvent,
};
use bevy_egui::{
    EguiClipboard, EguiContext, EguiGlobalSettings, EguiInput, EguiPreUpdateSet, egui, helpers,
    input::ModifierKeysState,
};

use crate::app::session::trace;

pub(super) fn plugin(app: &mut App) {
    let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
    let systems = &mut settings.input_system_settings;
    systems.run_write_modifiers_keys_state_system = false;
    systems.run_write_keyboard_input_messages_system = false;
    let send = send_input.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, send);
}

/// The modifiers that are down, tracked by physical key. A key can be released under another name,
/// as Alt is once Alt+Shift has switched the layout.
#[derive(Default)]
pub(super) struct Modifiers(Vec<(KeyCode, Key)>);

impl Modifiers {
    pub fn update(&mut self, input: &KeyboardInput) {
        self.0.retain(|(place, _)| *place != input.key_code);
        if let key @ (Key::Control | Key::Super | Key::Shift | Key::Alt | Key::AltGraph) =
            &input.logical_key
            && input.state.is_pressed()
        {
            self.0.push((input.key_code, key.clone()));
        }
    }

    pub fn is_down(&self, key: Key) -> bool {
        let is_held = |key: Key| self.0.iter().any(|(_, held)| *held == key);
        // A browser on Windows reports a press of Ctrl with each one of AltGr.
        !(key == Key::Control && is_held(Key::AltGraph)) && is_held(key)
    }
}

fn send_input(
    mut events: MessageReader<WindowEvent>,
    egui: Single<(&mut EguiContext, &mut EguiInput)>,
    mut state: ResMut<ModifierKeysState>,
    mut clipboard: ResMut<EguiClipboard>,
    mut held: Local<Modifiers>,
) {
    let (mut context, mut input) = egui.into_inner();
    for event in &mut input.events {
        if let egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } = event {
            *delta /= context.get_mut().pixels_per_point();
        }
    }
    for event in events.read() {
        match event {
            WindowEvent::WindowFocused(change) => {
                trace::event(if change.focused { "focus" } else { "blur" });
                *held = default();
                input.events.push(egui::Event::WindowFocused(change.focused));
            }
            WindowEvent::KeyboardInput(key) => held.update(key),
            _ => continue,
        }
        [state.ctrl, state.win, state.shift, state.alt] =
            [Key::Control, Key::Super, Key::Shift, Key::Alt].map(|key| held.is_down(key));
        if let WindowEvent::KeyboardInput(key) = event {
            // The focus moves on after a press, so a held key would press the next button too.
            let presses = matches!(key.logical_key, Key::Enter | Key::Space);
            if key.repeat && presses && !context.get_mut().text_edit_focused() {
                continue;
            }
            input.events.extend(translate(key, &state, &mut clipboard).into_iter().flatten());
        }
    }
    // bevy_egui sends the modifiers in every frame, and any event makes egui ask for another frame.
    input.events.retain(|event| !matches!(event, egui::Event::ModifiersChanged(_)));
    let modifiers = state.to_egui_modifiers();
    if !input.events.is_empty() || context.get_mut().input(|known| known.modifiers) != modifiers {
        input.events.push(egui::Event::ModifiersChanged(modifiers));
    }
}

/// Returns the key's own event, and an event for what the key types, copies or pastes.
fn translate(
    input: &KeyboardInput,
    state: &ModifierKeysState,
    clipboard: &mut EguiClipboard,
) -> [Option<egui::Event>; 2] {
    let (pressed, modifiers) = (input.state.is_pressed(), state.to_egui_modifiers());
    let physical_key = helpers::bevy_to_egui_physical_key(&input.key_code);
    let key = helpers::bevy_to_egui_key(&input.logical_key).or(physical_key);
    let effect = match (&input.logical_key, key) {
        _ if !pressed => None,
        (Key::Character(text), _) if state.text_input_is_allowed() => {
            Some(egui::Event::Text(text.replace(char::is_control, "")))
        }
        (Key::Space, _) if state.text_input_is_allowed() => Some(egui::Event::Text(" ".into())),
        _ if !modifiers.command => None,
        (_, Some(egui::Key::C)) => Some(egui::Event::Copy),
        (_, Some(egui::Key::X)) => Some(egui::Event::Cut),
        (_, Some(egui::Key::V)) => clipboard.get_text().map(egui::Event::Paste),
        _ => None,
    };
    let event = |key| egui::Event::Key { key, physical_key, pressed, repeat: false, modifiers };
    [key.map(event), effect]
}
