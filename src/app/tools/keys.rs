//! The keys that give commands.
//!
//! Keys are read from the window's own events, which have each key's position as well as its label.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
    window::WindowEvent,
};
use bevy_egui::{EguiContexts, egui};

use super::{
    Tool, Toolbox, commands::Command, dispatch::UiState, egui_input::Modifiers, key_cursor,
    label::Draft, typing::Typing,
};
use crate::app::{
    files::{FileRequest, Files, host},
    mode::Embedded,
};

impl Modifiers {
    fn command(&mut self, input: &KeyboardInput) -> Option<Command> {
        self.update(input);
        // With either Alt, a key types another character.
        if !input.state.is_pressed() || self.is_down(Key::Alt) || self.is_down(Key::AltGraph) {
            return None;
        }
        let has_ctrl = self.is_down(Key::Control) || self.is_down(Key::Super);
        let prefix = match (has_ctrl, self.is_down(Key::Shift)) {
            (true, true) => "Ctrl+Shift+",
            (true, false) => "Ctrl+",
            (false, _) => "",
        };
        let command = Command::with_shortcut(&format!("{prefix}{}", key_name(input)))?;
        let repeats =
            matches!(command, Command::Step | Command::StepBack | Command::Undo | Command::Redo);
        (repeats || !input.repeat).then_some(command)
    }
}

/// Names a key as the shortcuts do. A Latin letter is named by its label, and any other key by its
/// position, so that French keyboards have their digits without Shift and Russian ones have their
/// letters. A key of the keypad has two labels, so it is named by the active one.
fn key_name(input: &KeyboardInput) -> String {
    let place = format!("{:?}", input.key_code);
    match &input.logical_key {
        Key::Character(text) if place.starts_with("Numpad") => text.to_string(),
        label if place.starts_with("Numpad") => format!("{label:?}").replace("Arrow", ""),
        Key::Character(text)
            if text.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '?') =>
        {
            text.to_uppercase()
        }
        Key::Character(text) if text.is_ascii() && place.starts_with("Key") => text.to_string(),
        _ => ["Key", "Digit", "Arrow"]
            .iter()
            .fold(&*place, |name, kind| name.trim_start_matches(kind))
            .to_owned(),
    }
}

pub(super) fn read_keys(
    mut contexts: EguiContexts,
    mut files: ResMut<Files>,
    mut typing: ResMut<Typing>,
    mut events: MessageReader<WindowEvent>,
    ui_state: Res<UiState>,
    mut commands: MessageWriter<Command>,
    toolbox: Res<Toolbox>,
    draft: Res<Draft>,
    embedded: Option<Res<Embedded>>,
    mut modifiers: Local<Modifiers>,
    mut had_focus: Local<bool>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let mut is_typing = context.text_edit_focused() || draft.is_open();
    // Escape has already taken the focus from the control that it was meant for.
    let has_focus =
        std::mem::replace(&mut *had_focus, context.egui_wants_keyboard_input()) || *had_focus;
    for event in events.read() {
        match event {
            WindowEvent::WindowFocused(_) => *modifiers = default(),
            // A click may be about to give a field the keys that follow it in this frame.
            WindowEvent::MouseButtonInput(_) => {
                is_typing |= context.is_pointer_over_egui() || toolbox.tool == Tool::Label
            }
            WindowEvent::KeyboardInput(input) => match modifiers.command(input) {
                _ if files.question().is_some() => {}
                Some(command) if embedded.is_some() && !command.is_allowed_embedded() => {}
                // These commands must see the scene with the value that is being typed.
                command @ Some(
                    Command::Save | Command::SaveAs | Command::Open | Command::New | Command::Quit,
                ) if is_typing => typing.end(command),
                _ if is_typing => {}
                Some(command)
                    if ui_state.is_gallery_open
                        && !matches!(command, Command::ToggleGallery | Command::Quit) => {}
                Some(command @ Command::TogglePause) if key_cursor::has_focus(context) => {
                    commands.write(command);
                }
                // A focused control has its own use for these keys.
                Some(
                    Command::TogglePause | Command::Step | Command::StepBack | Command::Deselect,
                ) if has_focus || context.any_popup_open() => {}
                command => drop(commands.write_batch(command)),
            },
            _ => {}
        }
    }
    // A page may read the clipboard only as the browser pastes it.
    let takes_scenes = host::IS_BROWSER && embedded.is_none();
    if takes_scenes && !is_typing && files.is_idle() && context.current_pass_index() == 0 {
        for event in context.input(|input| input.events.clone()) {
            if let egui::Event::Paste(text) = event {
                files.request(FileRequest::OpenText(text));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState;

    use super::*;

    fn input(key_code: KeyCode, logical_key: Key) -> KeyboardInput {
        let (state, window) = (ButtonState::Pressed, Entity::PLACEHOLDER);
        KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window }
    }

    fn press(modifiers: &mut Modifiers, key_code: KeyCode, logical_key: Key) -> Option<Command> {
        modifiers.command(&input(key_code, logical_key))
    }

    #[test]
    fn alt_is_let_go_whatever_its_name_has_become() {
        let (mut modifiers, reset) = (Modifiers::default(), || Key::Character("к".into()));
        press(&mut modifiers, KeyCode::AltLeft, Key::Alt);
        assert_eq!(press(&mut modifiers, KeyCode::KeyR, reset()), None);
        let state = ButtonState::Released;
        modifiers.command(&KeyboardInput { state, ..input(KeyCode::AltLeft, Key::GroupNext) });
        assert_eq!(press(&mut modifiers, KeyCode::KeyR, reset()), Some(Command::Reset));
    }

    #[test]
    fn what_alt_graph_types_is_no_shortcut_even_with_the_ctrl_that_windows_adds() {
        for has_ctrl in [false, true] {
            let mut modifiers = Modifiers::default();
            if has_ctrl {
                press(&mut modifiers, KeyCode::ControlLeft, Key::Control);
            }
            press(&mut modifiers, KeyCode::AltRight, Key::AltGraph);
            let typed = [
                (KeyCode::Digit3, "#"),
                (KeyCode::Digit5, "["),
                (KeyCode::Digit0, "@"),
                (KeyCode::KeyE, "€"),
                (KeyCode::KeyS, "ś"),
            ];
            for (place, text) in typed {
                assert_eq!(press(&mut modifiers, place, Key::Character(text.into())), None);
            }
            assert!(!modifiers.is_down(Key::Control));
        }
    }

    #[test]
    fn the_keypad_gives_its_digits_or_else_its_arrows() {
        let keys = [Key::Character("4".into()), Key::ArrowLeft];
        assert_eq!(
            keys.map(|key| press(&mut default(), KeyCode::Numpad4, key)),
            [Some(Command::Use(Tool::Freehand)), Some(Command::StepBack)]
        );
    }

    #[test]
    fn shortcuts_work_on_french_and_russian_keyboards() {
        let mut modifiers = Modifiers::default();
        let letter = |text: &str| Key::Character(text.into());
        assert_eq!(
            press(&mut modifiers, KeyCode::Digit3, letter("\"")),
            Some(Command::Use(Tool::Line))
        );
        assert_eq!(press(&mut modifiers, KeyCode::KeyM, letter(",")), None);
        press(&mut modifiers, KeyCode::ControlLeft, Key::Control);
        assert_eq!(press(&mut modifiers, KeyCode::KeyW, letter("z")), Some(Command::Undo));
        assert_eq!(press(&mut modifiers, KeyCode::KeyZ, letter("я")), Some(Command::Undo));
    }
}
