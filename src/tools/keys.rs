//! The keys that give commands.
//!
//! They are read from the window's own events: egui loses the Ctrl of a chord that falls within one
//! frame, and knows no letters in a Russian layout.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
    window::WindowEvent,
};
use bevy_egui::EguiContexts;

use super::{
    Tool,
    commands::{Command, Overlay},
};
use crate::{files::Document, language::tr};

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
    ("M", Command::ToggleMute),
    ("P", Command::TogglePanel),
    ("I", Command::Screenshot),
    ("J", Command::Clip),
    ("F1", Command::ToggleHelp),
    ("?", Command::ToggleHelp),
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

#[derive(Default)]
pub(super) struct Modifiers {
    control: bool,
    shift: bool,
    alt: bool,
}

impl Modifiers {
    fn command(&mut self, input: &KeyboardInput) -> Option<Command> {
        let is_down = input.state.is_pressed();
        match input.logical_key {
            Key::Control | Key::Super => self.control = is_down,
            Key::Shift => self.shift = is_down,
            Key::Alt => self.alt = is_down,
            _ => {}
        }
        let prefix = match (self.control, self.shift) {
            (true, true) => "Ctrl+Shift+",
            (true, false) => "Ctrl+",
            (false, _) => "",
        };
        let keys = format!("{prefix}{}", key_name(input));
        let &(_, command) =
            SHORTCUTS.iter().find(|(known, _)| *known == keys && is_down && !self.alt)?;
        let repeats =
            matches!(command, Command::Step | Command::StepBack | Command::Undo | Command::Redo);
        (repeats || !input.repeat).then_some(command)
    }
}

/// A Latin letter goes by its label. Anything else goes by its place, so that French keyboards have
/// their digits without Shift, and Russian ones their letters.
fn key_name(input: &KeyboardInput) -> String {
    let place = format!("{:?}", input.key_code);
    match &input.logical_key {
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
    document: Res<Document>,
    mut events: MessageReader<WindowEvent>,
    mut commands: MessageWriter<Command>,
    (mut modifiers, mut had_focus): (Local<Modifiers>, Local<bool>),
) -> Result {
    let context = contexts.ctx_mut()?;
    let mut is_typing = context.text_edit_focused();
    // Escape has already taken the focus from the control that it was meant for.
    let has_focus =
        std::mem::replace(&mut *had_focus, context.egui_wants_keyboard_input()) || *had_focus;
    for event in events.read() {
        match event {
            WindowEvent::KeyboardFocusLost(_) => *modifiers = default(),
            // A click may be about to give a field the keys that follow it in this frame.
            WindowEvent::MouseButtonInput(_) => is_typing |= context.is_pointer_over_egui(),
            WindowEvent::KeyboardInput(input) => {
                let is_free = |command: &Command| match command {
                    _ if document.question.is_some() => false,
                    Command::Save
                    | Command::SaveAs
                    | Command::Open
                    | Command::New
                    | Command::Quit => true,
                    // A focused control has its own use for these.
                    Command::TogglePause
                    | Command::Step
                    | Command::StepBack
                    | Command::Deselect => !is_typing && !has_focus && !context.any_popup_open(),
                    _ => !is_typing,
                };
                commands.write_batch(modifiers.command(input).filter(is_free));
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState;

    use super::*;

    fn press(modifiers: &mut Modifiers, key_code: KeyCode, logical_key: Key) -> Option<Command> {
        let (state, window) = (ButtonState::Pressed, Entity::PLACEHOLDER);
        modifiers.command(&KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        })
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
