//! Ends the typing in a field. A field takes its value only at that point.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::commands::Command;
use crate::app::files::host;

/// A request to end the typing. It takes effect in the next frame, so that the field still gets
/// this frame's keys. The commands in `then` follow it.
#[derive(Resource, Default)]
pub(super) struct Typing {
    must_end: bool,
    then: Vec<Command>,
}

impl Typing {
    pub fn end(&mut self, then: Option<Command>) {
        self.must_end = true;
        self.then.extend(then);
    }
}

pub(super) fn end_typing(
    mut contexts: EguiContexts,
    mut typing: ResMut<Typing>,
    mut commands: MessageWriter<Command>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if context.current_pass_index() == 0 && std::mem::take(&mut typing.must_end) {
        context.memory_mut(|memory| memory.stop_text_input());
        commands.write_batch(typing.then.drain(..));
    }
    Ok(())
}

/// Whether a finger touches a web page in this frame. A field that is only drawn cannot call up the
/// keyboard on most tablets, so the browser's own dialog must ask for the text.
pub(crate) fn needs_browser_prompt(context: &egui::Context) -> bool {
    let is_touch = |event: &egui::Event| matches!(event, egui::Event::Touch { .. });
    host::IS_BROWSER && context.input(|input| input.events.iter().any(is_touch))
}
