//! Ends the typing in a field, which only then takes its value.

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::commands::Command;

/// It ends in the next frame, so that the field still gets the keys of this one.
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
