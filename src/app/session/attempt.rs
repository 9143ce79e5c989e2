//! What all games have in common while they are played.

use std::sync::Arc;

use bevy::prelude::*;

use crate::scene::{BuiltIn, Scene};

/// This resource exists for as long as the mode is Play.
#[derive(Resource, Clone, Default)]
pub(crate) struct Attempt {
    /// The game as its author made it.
    pub scene: Arc<Scene>,
    /// The scene that plays this very attempt again. A link, a copy or a new file gets it in place of `scene`.
    pub replay: Option<Arc<Scene>>,
    /// What the sandbox gets in place of `scene`, if the game has generated its walls.
    pub generated: Option<Arc<Scene>>,
    /// Whether it needs no player, and so goes on while another window has the focus.
    pub runs_unattended: bool,
    /// The key of its stars or its best score.
    pub name: String,
    /// Whether it has beaten a best score.
    pub is_record: bool,
    /// Whether time has run in it, and it is not over.
    pub is_under_way: bool,
    /// Whether it shows a result that is kept nowhere else, as a best score is.
    pub has_result: bool,
    /// Whether its maker is trying it from the sandbox, which wins no stars and no best score.
    pub is_trial: bool,
    pub is_turn_based: bool,
    /// The scene that a win has unlocked.
    pub next: Option<&'static BuiltIn>,
}
