//! The open scene, the edits that wait for the next frame, and what to tell the user about them.

use bevy::prelude::*;

use super::{FrameSystems, trace};
use crate::{edit::Edit, scene::Scene};

/// How long a notice stays up, in seconds.
const NOTICE_SECONDS: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<SceneLoaded>()
        .add_systems(Startup, |mut loaded: MessageWriter<SceneLoaded>| {
            loaded.write(SceneLoaded { is_new: true });
        })
        .add_systems(Update, (age_notice, apply_edits).chain().in_set(FrameSystems::Edit));
}

/// Every body and wall has been replaced.
#[derive(Message)]
pub(crate) struct SceneLoaded {
    /// `false` when the same scene started again.
    pub is_new: bool,
}

#[derive(Resource)]
pub(crate) struct Session {
    /// The scene as it was opened, which Reset returns to.
    start: Scene,
    pending: Vec<Edit>,
    notice: Option<(String, f32)>,
}

impl Session {
    pub fn new(start: Scene) -> Self {
        let notice = start.warnings().first().map(|warning| (warning.to_string(), NOTICE_SECONDS));
        Self { start, pending: Vec::new(), notice }
    }

    pub fn edit(&mut self, edit: Edit) {
        self.pending.push(edit);
    }

    pub fn reset(&mut self) {
        self.edit(Edit::Load(Box::new(self.start.clone())));
    }

    /// Shows a message in the window for a few seconds.
    pub fn tell(&mut self, message: impl ToString) {
        self.notice = Some((message.to_string(), NOTICE_SECONDS));
    }

    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(|(message, _)| message.as_str())
    }
}

fn age_notice(time: Res<Time>, mut session: ResMut<Session>) {
    session.notice.take_if(|(_, seconds_left)| {
        *seconds_left -= time.delta_secs();
        *seconds_left < 0.0
    });
}

fn apply_edits(world: &mut World) {
    world.resource_scope(|world, mut session: Mut<Session>| {
        for edit in std::mem::take(&mut session.pending) {
            trace::edit(&edit);
            let loaded = if let Edit::Load(scene) = &edit { Some(*scene.clone()) } else { None };
            match (edit.apply(world), loaded) {
                (Err(refusal), _) => session.tell(refusal),
                (Ok(()), Some(scene)) => {
                    world.write_message(SceneLoaded { is_new: scene != session.start });
                    session.start = scene;
                }
                (Ok(()), None) => {}
            }
        }
    });
}
