//! Tells a system that can end the program without asking whether that would lose something.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Document, Files, Shelf};
use crate::app::session::Session;

#[derive(SystemParam)]
pub(crate) struct OpenWork<'w> {
    document: Res<'w, Document>,
    session: Res<'w, Session>,
    shelf: Option<Res<'w, Shelf>>,
}

impl OpenWork<'_> {
    pub fn is_at_risk(&self, files: &Files) -> bool {
        self.document.is_unsaved(&self.session)
            || self.shelf.as_ref().is_some_and(|shelf| shelf.is_unsaved())
            || files.awaits_picture
    }
}
