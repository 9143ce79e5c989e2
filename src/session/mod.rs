//! The open scene, the edits that wait for the next frame, and what to tell the user about them.

pub(crate) mod playback;
pub(crate) mod trace;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::{edit::Edit, scene::Scene};

/// How long a notice stays up, in seconds.
const NOTICE_SECONDS: f32 = 5.0;

/// The steps of a frame in `Update`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FrameSystems {
    Edit,
    Simulate,
    Draw,
}

/// The steps that follow, in egui's pass.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PassSystems {
    /// Before the panel, while a menu that this click will close still counts as open.
    ReadInput,
    Panel,
    UseTools,
}

pub(crate) fn plugin(app: &mut App) {
    let frame = (FrameSystems::Edit, FrameSystems::Simulate, FrameSystems::Draw);
    let pass = (PassSystems::ReadInput, PassSystems::Panel, PassSystems::UseTools);
    app.configure_sets(Update, frame.chain())
        .configure_sets(EguiPrimaryContextPass, pass.chain())
        .add_plugins((playback::plugin, trace::plugin))
        .add_message::<SceneLoaded>()
        .add_systems(Startup, |mut loaded: MessageWriter<SceneLoaded>| {
            loaded.write(SceneLoaded);
        })
        .add_systems(Update, (age_notice, apply_edits).chain().in_set(FrameSystems::Edit));
}

/// A scene has been opened. Reset does not count.
#[derive(Message)]
pub(crate) struct SceneLoaded;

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
        self.edit(Edit::Restart(Box::new(self.start.clone())));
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
                    world.write_message(SceneLoaded);
                    session.start = scene;
                }
                (Ok(()), None) => {}
            }
        }
    });
}
