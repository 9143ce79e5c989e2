//! Commands, and the keys that give them. Buttons in the panel give the same ones.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Key},
};

use super::pointer::noticeable_seek;
use crate::{
    edit::Edit,
    physics::{Seek, WorldSettings},
    scene::{Overlays, Presentation},
    session::{Session, playback::Playback, trace},
};

const SLOW_MOTION: f64 = 0.2;

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    TogglePause,
    Step,
    Reset,
    Clear,
    ToggleSlowMotion,
    ToggleSeek,
    Toggle(Overlay),
    TogglePanel,
    ToggleHelp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlay {
    Hitboxes,
    Velocity,
    Acceleration,
    Trails,
    Contact,
    Wheels,
    Counts,
}

impl Overlay {
    pub fn switch(self, overlays: &mut Overlays) -> &mut bool {
        match self {
            Self::Hitboxes => &mut overlays.hitboxes,
            Self::Velocity => &mut overlays.velocity,
            Self::Acceleration => &mut overlays.acceleration,
            Self::Trails => &mut overlays.trails,
            Self::Contact => &mut overlays.contact,
            Self::Wheels => &mut overlays.wheels,
            Self::Counts => &mut overlays.counts,
        }
    }
}

/// Which parts of the window are up.
#[derive(Resource, Default)]
pub(crate) struct Sheets {
    pub is_help_open: bool,
    pub is_panel_hidden: bool,
}

pub(crate) struct Shortcut {
    pub key: Key,
    pub command: Command,
    pub meaning: &'static str,
}

const fn shortcut(key: Key, command: Command, meaning: &'static str) -> Shortcut {
    Shortcut { key, command, meaning }
}

pub(crate) const SHORTCUTS: &[Shortcut] = &[
    shortcut(Key::Space, Command::TogglePause, "Pause or play"),
    shortcut(Key::ArrowRight, Command::Step, "Step one tick"),
    shortcut(Key::R, Command::Reset, "Start again, keeping the settings"),
    shortcut(Key::C, Command::Clear, "Clear the bodies"),
    shortcut(Key::S, Command::ToggleSlowMotion, "Slow motion"),
    shortcut(Key::G, Command::ToggleSeek, "Seek on or off"),
    shortcut(Key::H, Command::Toggle(Overlay::Hitboxes), "Hitboxes"),
    shortcut(Key::V, Command::Toggle(Overlay::Velocity), "Velocity arrows"),
    shortcut(Key::A, Command::Toggle(Overlay::Acceleration), "Acceleration arrows"),
    shortcut(Key::T, Command::Toggle(Overlay::Trails), "Trails"),
    shortcut(Key::N, Command::Toggle(Overlay::Contact), "Last contact"),
    shortcut(Key::W, Command::Toggle(Overlay::Wheels), "Wheel test"),
    shortcut(Key::B, Command::Toggle(Overlay::Counts), "Bounce counts"),
    shortcut(Key::P, Command::TogglePanel, "Hide or show the panel"),
    shortcut(Key::F1, Command::ToggleHelp, "Help"),
];

impl Shortcut {
    pub fn keys(&self) -> String {
        if self.key == Key::ArrowRight { "Right arrow" } else { self.key.name() }.to_owned()
    }
}

impl Command {
    /// What it does, and its key.
    pub fn tooltip(self) -> String {
        let shortcut = SHORTCUTS.iter().find(|shortcut| shortcut.command == self);
        shortcut.map_or(String::new(), |known| format!("{} ({})", known.meaning, known.keys()))
    }
}

pub(super) fn read_keys(
    mut contexts: EguiContexts,
    mut commands: MessageWriter<Command>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if context.current_pass_index() > 0 || context.egui_wants_keyboard_input() {
        return Ok(());
    }
    // A click in this same frame may be about to give a field the keys that follow it.
    let is_before_click = |event: &egui::Event| !matches!(event, egui::Event::PointerButton { .. });
    let is_over_panel = context.is_pointer_over_egui();
    let events = context.input(|input| input.events.clone());
    for event in events.into_iter().take_while(|event| !is_over_panel || is_before_click(event)) {
        if let egui::Event::Key { key, pressed: true, repeat, modifiers, .. } = event
            && !(modifiers.command || modifiers.alt)
        {
            let key = if key == Key::Questionmark { Key::F1 } else { key };
            let command =
                SHORTCUTS.iter().find(|known| known.key == key).map(|known| known.command);
            commands.write_batch(command.filter(|&command| !repeat || command == Command::Step));
        }
    }
    Ok(())
}

pub(super) fn obey(
    mut commands: MessageReader<Command>,
    (settings, seek): (Res<WorldSettings>, Option<Res<Seek>>),
    (mut playback, mut session): (ResMut<Playback>, ResMut<Session>),
    (mut shown, mut sheets): (ResMut<Presentation>, ResMut<Sheets>),
    mut last_seek: Local<Option<Seek>>,
) {
    for &command in commands.read() {
        trace::command(command);
        match command {
            Command::TogglePause => playback.paused ^= true,
            Command::Step => playback.step(),
            Command::Reset => session.reset(),
            Command::Clear => session.edit(Edit::Clear),
            Command::ToggleSlowMotion => {
                playback.speed = if playback.speed < 1.0 { 1.0 } else { SLOW_MOTION };
            }
            Command::ToggleSeek => {
                let resumed = last_seek.unwrap_or_else(|| noticeable_seek(&settings));
                *last_seek = seek.as_deref().copied();
                session.edit(Edit::Seek(seek.is_none().then_some(resumed)));
            }
            Command::Toggle(overlay) => *overlay.switch(&mut shown.overlays) ^= true,
            Command::TogglePanel => sheets.is_panel_hidden ^= true,
            Command::ToggleHelp => sheets.is_help_open ^= true,
        }
    }
}
