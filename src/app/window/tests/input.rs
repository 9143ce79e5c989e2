//! The mouse, the keys, a finger and the window manager, as the messages that winit would send.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKeyCode},
        mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
    window::{WindowEvent, WindowFocused, WindowOccluded, WindowResized},
};

use super::Rig;

/// These methods only queue their input, so that a test can put several events in one frame.
impl Rig {
    pub fn move_mouse(&mut self, position: Vec2) {
        self.send(|window| CursorMoved { window, position, delta: None });
    }

    pub fn mouse_down(&mut self, button: MouseButton) {
        self.send(|window| MouseButtonInput { window, button, state: ButtonState::Pressed });
    }

    pub fn mouse_up(&mut self, button: MouseButton) {
        self.send(|window| MouseButtonInput { window, button, state: ButtonState::Released });
    }

    /// Presses and releases within one frame, as a tap on a trackpad does.
    pub fn quick_click(&mut self, at: Vec2) {
        self.move_mouse(at);
        self.mouse_down(MouseButton::Left);
        self.mouse_up(MouseButton::Left);
    }

    /// Presses and releases the keys of a chord, such as `"Ctrl+z"`.
    pub fn queue_chord(&mut self, chord: &str) {
        chord.split('+').for_each(|name| self.key(name, ButtonState::Pressed));
        chord.rsplit('+').for_each(|name| self.key(name, ButtonState::Released));
    }

    pub fn set_focus(&mut self, focused: bool) {
        self.window().focused = focused;
        self.send(|window| WindowFocused { window, focused });
    }

    pub fn set_covered(&mut self, occluded: bool) {
        self.send(|window| WindowOccluded { window, occluded });
    }

    pub fn touch(&mut self, phase: TouchPhase, position: Vec2) {
        self.send(|window| TouchInput { window, phase, position, force: None, id: 0 });
    }

    pub fn key(&mut self, name: &str, state: ButtonState) {
        let (key_code, logical_key) = us_key(name);
        let (text, repeat) = (None, false);
        self.send(|window| KeyboardInput { window, key_code, logical_key, state, text, repeat });
    }

    /// What a key sends again and again while it is held.
    pub fn repeat_key(&mut self, name: &str) {
        let ((key_code, logical_key), state) = (us_key(name), ButtonState::Pressed);
        let (text, repeat) = (None, true);
        self.send(|window| KeyboardInput { window, key_code, logical_key, state, text, repeat });
    }

    /// Bevy sends each event twice: under its own type, and in order among all the window's events.
    fn send<M: Message + Clone + Into<WindowEvent>>(&mut self, event: impl FnOnce(Entity) -> M) {
        let world = self.world_mut();
        let event = event(world.query_filtered::<Entity, With<Window>>().single(world).unwrap());
        world.write_message(event.clone());
        world.write_message::<WindowEvent>(event.into());
    }

    fn window(&mut self) -> Mut<'_, Window> {
        let world = self.world_mut();
        world.query::<&mut Window>().single_mut(world).unwrap()
    }
}

/// These methods also run the frames that the app needs to act on their input.
impl Rig {
    pub fn click(&mut self, at: Vec2) {
        self.drag_with(MouseButton::Left, &[at]);
    }

    pub fn right_click(&mut self, at: Vec2) {
        self.drag_with(MouseButton::Right, &[at]);
    }

    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.drag_with(MouseButton::Left, &[from, to]);
    }

    fn drag_with(&mut self, button: MouseButton, path: &[Vec2]) {
        self.move_mouse(path[0]);
        self.frames(1);
        self.mouse_down(button);
        for &position in path {
            self.move_mouse(position);
            self.frames(1);
        }
        self.mouse_up(button);
        self.settle();
    }

    /// Clicks the control that has this label.
    #[track_caller]
    pub fn press(&mut self, label: &str) {
        self.click(self.control(label).center());
    }

    /// Clicks the slider that follows this label, at a fraction of its length.
    #[track_caller]
    pub fn slide(&mut self, label: &str, fraction: f32) {
        let slider = self.slider(label);
        self.click(Vec2::new(slider.min.x + fraction * slider.width(), slider.center().y));
    }

    /// Types a value in the first field after this label.
    #[track_caller]
    pub fn enter(&mut self, label: &str, value: &str) {
        self.click(self.field(label).center());
        self.type_text(value);
        self.keys("Enter");
    }

    pub fn tap(&mut self, at: Vec2) {
        self.touch(TouchPhase::Started, at);
        self.frames(1);
        self.touch(TouchPhase::Ended, at);
        self.settle();
    }

    pub fn scroll(&mut self, notches: f32) {
        let (unit, phase) = (MouseScrollUnit::Line, TouchPhase::Moved);
        self.send(|window| MouseWheel { window, unit, phase, x: 0.0, y: notches });
        self.settle();
    }

    /// Presses each of a list of chords, such as `"Space Ctrl+z"`.
    pub fn keys(&mut self, chords: &str) {
        for chord in chords.split(' ') {
            self.queue_chord(chord);
            self.settle();
        }
    }

    /// Types all of `text` within one frame.
    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|character| self.queue_chord(&character.to_string()));
        self.settle();
    }

    /// Gives the window a size in points, and a scale in pixels for each point.
    pub fn resize(&mut self, width: f32, height: f32, scale: f32) {
        let resolution = &mut self.window().resolution;
        resolution.set_scale_factor(scale);
        resolution.set(width, height);
        self.send(|window| WindowResized { window, width, height });
        self.settle();
        // The panel takes on its new style, and the first scene its new shape, only after that.
        self.settle();
    }
}

/// The place and the meaning of a key on a US keyboard.
fn us_key(name: &str) -> (KeyCode, Key) {
    use KeyCode::{Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9};
    let digits = [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    match name {
        "Ctrl" if cfg!(target_os = "macos") => (KeyCode::SuperLeft, Key::Super),
        "Ctrl" => (KeyCode::ControlLeft, Key::Control),
        "Space" => (KeyCode::Space, Key::Space),
        "Enter" => (KeyCode::Enter, Key::Enter),
        "Escape" => (KeyCode::Escape, Key::Escape),
        "Tab" => (KeyCode::Tab, Key::Tab),
        "Backspace" => (KeyCode::Backspace, Key::Backspace),
        "Delete" => (KeyCode::Delete, Key::Delete),
        "Left" => (KeyCode::ArrowLeft, Key::ArrowLeft),
        "Right" => (KeyCode::ArrowRight, Key::ArrowRight),
        "Down" => (KeyCode::ArrowDown, Key::ArrowDown),
        "Shift" => (KeyCode::ShiftLeft, Key::Shift),
        "PageDown" => (KeyCode::PageDown, Key::PageDown),
        "F2" => (KeyCode::F2, Key::F2),
        _ => {
            assert_eq!(name.chars().count(), 1, "add the key {name} to this table");
            // The app knows a digit by its place, and a letter by its meaning alone.
            let unknown = KeyCode::Unidentified(NativeKeyCode::Unidentified);
            let place = name.parse().map_or(unknown, |digit: usize| digits[digit]);
            (place, Key::Character(name.into()))
        }
    }
}
