//! What most of the systems that draw have in common.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{camera::Viewpoint, canvas::Canvas};
use crate::app::session::playback::Playback;
use crate::physics::{Clock, WorldSettings};
use crate::scene::{Presentation, Rules};

/// The canvas, and the state of the frame that is drawn on it. A system names the fields it uses.
#[derive(SystemParam)]
pub(crate) struct DrawContext<'w> {
    pub canvas: ResMut<'w, Canvas>,
    pub view: Res<'w, Viewpoint>,
    pub shown: Res<'w, Presentation>,
    pub settings: Res<'w, WorldSettings>,
    pub playback: Res<'w, Playback>,
    pub clock: Res<'w, Clock>,
}

/// Whether walls and zones have their labels. A video or a game may do without them.
pub(super) fn has_labels(shown: &Presentation, rules: Option<&Rules>) -> bool {
    !shown.overlays.clean && !rules.is_some_and(|rules| rules.game_style().hides_labels)
}
