//! Carries out each [`Command`].

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{Toolbox, commands::Command, reshape, selection::Selection, snap::Snapper};
use crate::app::{
    edit::Edit,
    files::{Document, FileRequest, Files, Played, preferences::Preferences},
    history::History,
    mode::Mode,
    session::{EditQueue, Session, playback::Playback, trace},
    view::camera::Viewpoint,
};
use crate::physics::{Seek, WorldSettings, walls::WallIndex};
use crate::scene::{Body, Presentation};

const SLOW_MOTION: f64 = 0.2;
/// How far from its original a duplicate appears, in points.
const DUPLICATE_OFFSET: f32 = 24.0;

/// Which parts of the window are up.
#[derive(Resource, Default)]
pub(crate) struct Sheets {
    pub is_help_open: bool,
    pub is_gallery_open: bool,
    pub is_video_open: bool,
    pub is_panel_hidden: bool,
}

/// What commands act on.
#[derive(SystemParam)]
pub(super) struct Subjects<'w> {
    settings: Res<'w, WorldSettings>,
    seek: Option<Res<'w, Seek>>,
    history: Res<'w, History>,
    session: Res<'w, Session>,
    document: Res<'w, Document>,
    walls: Res<'w, WallIndex>,
    played: Res<'w, Played>,
    playback: ResMut<'w, Playback>,
    edits: ResMut<'w, EditQueue>,
    files: ResMut<'w, Files>,
    shown: ResMut<'w, Presentation>,
    sheets: ResMut<'w, Sheets>,
    toolbox: ResMut<'w, Toolbox>,
    selection: ResMut<'w, Selection>,
    view: ResMut<'w, Viewpoint>,
    preferences: ResMut<'w, Preferences>,
}

pub(super) fn obey(
    mut commands: MessageReader<Command>,
    mut it: Subjects,
    mode: Res<State<Mode>>,
    mut last_seek: Local<Option<Seek>>,
) {
    for &command in commands.read() {
        trace::command(command);
        match command {
            _ if !command.is_offered() || (*mode == Mode::Play && !command.is_fair()) => {}
            Command::TogglePause => it.playback.paused ^= true,
            // The arrow keys are the flippers' and the paddles' then.
            Command::Step | Command::StepBack
                if it.walls.roster.has_controls && !it.playback.paused => {}
            Command::Step => it.playback.step(),
            Command::StepBack => {
                it.playback.paused = true;
                let moment = it.edits.moment(&it.history);
                it.edits.go_to(moment.saturating_sub(1));
            }
            Command::Reset => it.edits.reset(),
            Command::Clear => it.edits.push(Edit::Clear),
            Command::ToggleSlowMotion => {
                it.playback.speed = if it.playback.speed < 1.0 { 1.0 } else { SLOW_MOTION };
            }
            Command::ToggleSeek => {
                let resumed = last_seek.unwrap_or_else(|| Seek::noticeable_in(&it.settings));
                *last_seek = it.seek.as_deref().copied();
                it.edits.push(Edit::Seek(last_seek.is_none().then_some(resumed)));
            }
            Command::Toggle(overlay) => *overlay.switch(&mut it.shown.overlays) ^= true,
            Command::TogglePanel => it.sheets.is_panel_hidden ^= true,
            Command::ToggleHelp => it.sheets.is_help_open ^= true,
            Command::ToggleGallery => it.sheets.is_gallery_open ^= true,
            Command::Video => it.sheets.is_video_open ^= true,
            Command::ToggleMute => it.preferences.is_muted ^= true,
            Command::Use(tool) => it.toolbox.tool = tool,
            Command::Fit => it.view.fit(),
            Command::Undo
                if it.played.takes_undo(**mode, (&it.document, &it.session, &it.history)) =>
            {
                it.files.request(FileRequest::BackToPlayed(**mode))
            }
            Command::Undo => it.edits.undo(),
            Command::Redo => it.edits.redo(),
            Command::Duplicate => duplicate(&mut it),
            Command::Delete if !it.selection.is_empty() => {
                let items = std::mem::take(&mut it.selection.items);
                it.edits.push(Edit::Remove(items.into_iter().collect()));
            }
            Command::Delete | Command::Deselect => it.selection.items.clear(),
            Command::New => it.files.request(FileRequest::New),
            Command::Open => it.files.request(FileRequest::ChooseAndOpen),
            Command::Save => it.files.request(FileRequest::Save),
            Command::SaveAs => it.files.request(FileRequest::ChooseAndSave),
            Command::Copy => it.files.request(FileRequest::Copy),
            Command::Paste => it.files.request(FileRequest::Paste),
            Command::CopyLink => it.files.request(FileRequest::CopyLink),
            // The recorder and the lab read their own.
            Command::Screenshot | Command::Clip => it.files.awaits_picture = true,
            Command::ToggleLab | Command::Explain => {}
            Command::Quit => it.files.request(FileRequest::Quit),
        }
    }
}

/// Nothing is missed, and no level is lost, behind a question, the gallery or a game's help.
pub(super) fn hold_time(
    files: Res<Files>,
    sheets: Res<Sheets>,
    mode: Res<State<Mode>>,
    mut playback: ResMut<Playback>,
) {
    playback.is_held = files.question().is_some()
        || sheets.is_gallery_open
        || (sheets.is_help_open && *mode == Mode::Play);
}

/// Leaves the copies selected.
fn duplicate(it: &mut Subjects) {
    let step = Snapper::grid(&it.view.lens);
    let offset =
        DVec2::new(1.0, -1.0) * (it.view.lens.metres(DUPLICATE_OFFSET) / step).round() * step;
    let Selection { bodies, fixtures, .. } = &*it.selection;
    let fixtures = fixtures.iter().map(|(_, old)| reshape::shifted(old, offset, &it.settings));
    let fixtures: Vec<_> = fixtures.collect();
    let shifted = |(_, body): &(Entity, Body)| {
        let mut copy = body.clone();
        copy.motion.position += offset;
        copy.rope.iter_mut().for_each(|rope| rope.anchor += offset);
        copy
    };
    let edits = [
        (!fixtures.is_empty()).then_some(Edit::Add(fixtures)),
        (!bodies.is_empty()).then(|| Edit::AddBodies(bodies.iter().map(shifted).collect())),
    ];
    it.edits.add(edits.into_iter().flatten().collect());
}
