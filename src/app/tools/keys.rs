//! The keys that give commands.
//!
//! They are read from the window's own events, which have each key's place as well as its label.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
    window::WindowEvent,
};
use bevy_egui::{EguiContexts, egui};

use super::{
    Tool, Toolbox,
    commands::{Command, Overlay},
    feed::Modifiers,
    label::Draft,
    obey::Sheets,
    typing::Typing,
};
use crate::app::{
    files::{FileRequest, Files, host},
    language::tr,
};

/// A key's name, after `Ctrl+` and `Shift+` where it needs them. A command's first one is shown.
pub(crate) const SHORTCUTS: &[(&str, Command)] = &[
    ("1", Command::Use(Tool::Spawn)),
    ("2", Command::Use(Tool::Select)),
    ("3", Command::Use(Tool::Line)),
    ("4", Command::Use(Tool::Freehand)),
    ("5", Command::Use(Tool::Box)),
    ("6", Command::Use(Tool::Circle)),
    ("7", Command::Use(Tool::Arc)),
    ("8", Command::Use(Tool::Emitter)),
    ("9", Command::Use(Tool::Zone)),
    ("0", Command::Use(Tool::Erase)),
    ("X", Command::Use(Tool::Tie)),
    ("K", Command::Use(Tool::Counter)),
    ("Y", Command::Use(Tool::Label)),
    ("D", Command::Use(Tool::Pan)),
    ("U", Command::Use(Tool::Ruler)),
    ("O", Command::Use(Tool::Protractor)),
    ("F", Command::Fit),
    ("L", Command::ToggleLab),
    ("E", Command::Explain),
    ("Space", Command::TogglePause),
    ("Right", Command::Step),
    ("Left", Command::StepBack),
    ("R", Command::Reset),
    ("C", Command::Clear),
    ("S", Command::ToggleSlowMotion),
    ("G", Command::ToggleSeek),
    ("H", Command::Toggle(Overlay::Hitboxes)),
    ("V", Command::Toggle(Overlay::Velocity)),
    ("A", Command::Toggle(Overlay::Acceleration)),
    ("T", Command::Toggle(Overlay::Trails)),
    ("N", Command::Toggle(Overlay::Contact)),
    ("W", Command::Toggle(Overlay::Wheels)),
    ("B", Command::Toggle(Overlay::Counts)),
    ("Z", Command::Toggle(Overlay::Sleep)),
    ("M", Command::ToggleMute),
    ("P", Command::TogglePanel),
    ("I", Command::Screenshot),
    ("J", Command::Clip),
    ("Q", Command::Video),
    ("F1", Command::ToggleHelp),
    ("?", Command::ToggleHelp),
    ("F2", Command::ToggleGallery),
    ("Ctrl+Z", Command::Undo),
    ("Ctrl+Y", Command::Redo),
    ("Ctrl+Shift+Z", Command::Redo),
    ("Ctrl+D", Command::Duplicate),
    ("Delete", Command::Delete),
    ("Backspace", Command::Delete),
    ("Escape", Command::Deselect),
    ("Ctrl+N", Command::New),
    ("Ctrl+O", Command::Open),
    ("Ctrl+S", Command::Save),
    ("Ctrl+Shift+S", Command::SaveAs),
    ("Ctrl+C", Command::Copy),
    ("Ctrl+V", Command::Paste),
    ("Ctrl+Q", Command::Quit),
];

impl Command {
    /// Its keys, for the user to read. Empty if it has none.
    pub fn keys(self) -> String {
        match SHORTCUTS.iter().find(|(_, known)| *known == self).map_or("", |(keys, _)| keys) {
            "Space" => tr!("key-space"),
            "Right" => tr!("key-right"),
            "Left" => tr!("key-left"),
            keys if cfg!(target_os = "macos") => keys.replace("Ctrl", "Cmd"),
            keys => keys.to_owned(),
        }
    }
}

impl Modifiers {
    fn command(&mut self, input: &KeyboardInput) -> Option<Command> {
        self.follow(input);
        let is_down = input.state.is_pressed();
        let prefix = match (self.hold(Key::Control) || self.hold(Key::Super), self.hold(Key::Shift))
        {
            (true, true) => "Ctrl+Shift+",
            (true, false) => "Ctrl+",
            (false, _) => "",
        };
        let keys = format!("{prefix}{}", key_name(input));
        // With either Alt, a key types another character.
        let is_alternative = self.hold(Key::Alt) || self.hold(Key::AltGraph);
        let &(_, command) =
            SHORTCUTS.iter().find(|(known, _)| *known == keys && is_down && !is_alternative)?;
        let repeats =
            matches!(command, Command::Step | Command::StepBack | Command::Undo | Command::Redo);
        (repeats || !input.repeat).then_some(command)
    }
}

/// A Latin letter goes by its label. Anything else goes by its place, so that French keyboards have
/// their digits without Shift, and Russian ones their letters. The keypad has two labels a place.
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
    sheets: Res<Sheets>,
    mut commands: MessageWriter<Command>,
    toolbox: Res<Toolbox>,
    draft: Res<Draft>,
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
                // These go by the scene as it is, with the value that is being typed.
                command @ Some(
                    Command::Save | Command::SaveAs | Command::Open | Command::New | Command::Quit,
                ) if is_typing => typing.end(command),
                _ if is_typing => {}
                Some(command)
                    if sheets.is_gallery_open
                        && !matches!(command, Command::ToggleGallery | Command::Quit) => {}
                // A focused control has its own use for these.
                Some(
                    Command::TogglePause | Command::Step | Command::StepBack | Command::Deselect,
                ) if has_focus || context.any_popup_open() => {}
                command => drop(commands.write_batch(command)),
            },
            _ => {}
        }
    }
    // A page may read the clipboard only as the browser pastes it.
    if host::IS_BROWSER && !is_typing && files.is_idle() && context.current_pass_index() == 0 {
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
            assert!(!modifiers.hold(Key::Control));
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
