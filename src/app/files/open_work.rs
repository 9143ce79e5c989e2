//! Says whether work would be lost, for platforms that can end the program without a question.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Document, Files, SuspendedScene};
use crate::app::session::Session;

#[derive(SystemParam)]
pub(crate) struct OpenWork<'w> {
    document: Res<'w, Document>,
    session: Res<'w, Session>,
    sandbox: Option<Res<'w, SuspendedScene>>,
}

impl OpenWork<'_> {
    pub fn is_at_risk(&self, files: &Files) -> bool {
        self.document.is_unsaved(&self.session)
            || self.sandbox.as_ref().is_some_and(|sandbox| sandbox.is_unsaved())
            || files.awaits_picture
            || files.has_unsaved_answers
    }
}
