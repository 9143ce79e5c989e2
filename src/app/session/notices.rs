//! The messages that are shown over the world.

use bevy::{prelude::*, window::RequestRedraw};

use crate::app::language::scene_error;
use crate::scene::Scene;

/// How long a notice stays up, in seconds.
const SECONDS: f32 = 5.0;
/// A warning that is newer than this has not been read yet.
const UNREAD_SECONDS: f32 = 1.0;

#[derive(Resource, Default)]
pub(crate) struct Notices {
    pub shown: Option<Notice>,
    /// Problems with the user's stored files. They stay until they are dismissed.
    pub alerts: Vec<String>,
}

pub(crate) struct Notice {
    pub text: String,
    /// A message that came just after this warning, and is shown under it.
    pub news: Option<String>,
    pub tone: Tone,
    seconds: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    News,
    Warning,
    /// An error stays until it is dismissed or replaced.
    Error,
}

impl Notices {
    /// Replaces the notice with all of a scene's warnings, and gives each the usual time.
    pub fn show_warnings(&mut self, scene: &Scene) {
        let lines: Vec<String> = scene.warnings().iter().map(scene_error).collect();
        let seconds = SECONDS * (1.0 - lines.len() as f32);
        let notice = Notice { text: lines.join("\n"), news: None, tone: Tone::Warning, seconds };
        self.shown = (!lines.is_empty()).then_some(notice);
    }

    pub fn alert(&mut self, text: String) {
        if !self.alerts.contains(&text) {
            self.alerts.push(text);
        }
    }

    /// Replaces the notice. News does not hide a warning that is still unread, and goes under it.
    pub fn tell(&mut self, tone: Tone, text: String) {
        let is_unread = |old: &Notice| old.tone == Tone::Warning && old.seconds < UNREAD_SECONDS;
        match &mut self.shown {
            Some(old) if tone == Tone::News && is_unread(old) => old.news = Some(text),
            shown => *shown = Some(Notice { text, news: None, tone, seconds: 0.0 }),
        }
    }
}

pub(super) fn age(
    time: Res<Time>,
    mut notices: ResMut<Notices>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    if let Some(notice) = notices.shown.as_mut().filter(|notice| notice.tone != Tone::Error) {
        notice.seconds += time.delta_secs();
        notices.shown.take_if(|notice| notice.seconds > SECONDS);
        redraws.write(RequestRedraw);
    }
}
