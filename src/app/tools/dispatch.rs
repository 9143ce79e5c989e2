//! Carries out each [`Command`].

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    Toolbox, commands::Command, placing::Placing, repeat::Repeating, selection::Selection,
    snap::Snapper,
};
use crate::app::{
    edit::{Edit, Similarity},
    files::{Document, FileRequest, Files, PlayedScenes, preferences::Preferences},
    history::History,
    mode::Mode,
    session::{EditQueue, Session, playback::Playback, trace},
    view::camera::Viewpoint,
};
use crate::physics::{Seek, WorldSettings, walls::WallIndex};
use crate::scene::Presentation;

const SLOW_MOTION: f64 = 0.2;
/// The distance from an original to its duplicate, in points.
const DUPLICATE_OFFSET: f32 = 24.0;
/// PageUp and PageDown scroll by this fraction of the view's height.
const PAGE: f32 = 0.8;

/// Which optional parts of the window are shown.
#[derive(Resource, Default)]
pub(crate) struct UiState {
    pub is_help_open: bool,
    pub is_gallery_open: bool,
    pub is_video_open: bool,
    pub is_panel_hidden: bool,
}

/// What commands act on.
#[derive(SystemParam)]
pub(super) struct CommandTargets<'w> {
    settings: Res<'w, WorldSettings>,
    seek: Option<Res<'w, Seek>>,
    history: Res<'w, History>,
    session: Res<'w, Session>,
    document: Res<'w, Document>,
    walls: Res<'w, WallIndex>,
    played: Res<'w, PlayedScenes>,
    playback: ResMut<'w, Playback>,
    edits: ResMut<'w, EditQueue>,
    files: ResMut<'w, Files>,
    shown: ResMut<'w, Presentation>,
    ui_state: ResMut<'w, UiState>,
    toolbox: ResMut<'w, Toolbox>,
    selection: ResMut<'w, Selection>,
    placing: ResMut<'w, Placing>,
    repeating: ResMut<'w, Repeating>,
    view: ResMut<'w, Viewpoint>,
    preferences: ResMut<'w, Preferences>,
}

pub(super) fn run_commands(
    mut commands: MessageReader<Command>,
    mut app: CommandTargets,
    mode: Res<State<Mode>>,
    mut last_seek: Local<Option<Seek>>,
) {
    for &command in commands.read() {
        trace::command(command);
        match command {
            _ if !command.is_available()
                || (*mode == Mode::Play && !command.is_allowed_in_game()) => {}
            Command::TogglePause => app.playback.paused ^= true,
            // While time runs, the arrow keys move the flippers and paddles.
            Command::Step | Command::StepBack
                if app.walls.records.has_controls && !app.playback.paused => {}
            Command::Step => app.playback.step(),
            Command::StepBack => {
                app.playback.paused = true;
                let moment = app.edits.moment(&app.history);
                app.edits.go_to(moment.saturating_sub(1));
            }
            Command::Reset => app.edits.reset(),
            Command::Clear => app.edits.push(Edit::Clear),
            Command::ToggleSlowMotion => {
                app.playback.speed = if app.playback.speed < 1.0 { 1.0 } else { SLOW_MOTION };
            }
            Command::ToggleSeek => {
                let resumed = last_seek.unwrap_or_else(|| Seek::noticeable_in(&app.settings));
                *last_seek = app.seek.as_deref().copied();
                app.edits.push(Edit::Seek(last_seek.is_none().then_some(resumed)));
            }
            Command::Toggle(overlay) => *overlay.switch(&mut app.shown.overlays) ^= true,
            Command::TogglePanel => app.ui_state.is_panel_hidden ^= true,
            Command::ToggleHelp => app.ui_state.is_help_open ^= true,
            Command::ToggleGallery => app.ui_state.is_gallery_open ^= true,
            Command::Video => app.ui_state.is_video_open ^= true,
            Command::ToggleMute => app.preferences.is_muted ^= true,
            Command::Use(tool) => {
                app.toolbox.tool = tool;
                app.placing.put_back();
            }
            Command::ToggleParts => {
                app.placing.is_palette_open ^= true;
                app.placing.put_back();
            }
            Command::Fit => app.view.fit_next(),
            Command::PageUp | Command::PageDown => {
                let way = if command == Command::PageUp { -PAGE } else { PAGE };
                let points =
                    if app.view.scrolls() { way * app.view.viewport.height() } else { 0.0 };
                app.view.scroll(points);
            }
            Command::Undo
                if app.played.takes_undo(**mode, &app.document, &app.session, &app.history) =>
            {
                app.files.request(FileRequest::BackToPlayed(**mode))
            }
            Command::Undo => app.edits.undo(),
            Command::Redo => app.edits.redo(),
            Command::Duplicate if app.selection.is_empty() => {}
            Command::Duplicate => duplicate(&mut app),
            Command::Delete if !app.selection.is_empty() => {
                let items = std::mem::take(&mut app.selection.items);
                app.edits.push(Edit::Remove(items.into_iter().collect()));
            }
            // Escape first ends what the user is in the middle of.
            Command::Deselect if app.placing.held.is_some() => app.placing.put_back(),
            Command::Deselect if app.repeating.0.is_some() => app.repeating.0 = None,
            Command::Delete | Command::Deselect => app.selection.items.clear(),
            Command::New => app.files.request(FileRequest::New),
            Command::Open => app.files.request(FileRequest::ChooseAndOpen),
            Command::Save => app.files.request(FileRequest::Save),
            Command::SaveAs => app.files.request(FileRequest::ChooseAndSave),
            Command::SaveAsWebPage => app.files.request(FileRequest::SaveAsWebPage),
            Command::Cut | Command::Copy if !app.selection.is_empty() && *mode != Mode::Play => {
                let cut = app.selection.items.iter().copied().filter(|_| command == Command::Cut);
                let (group, cut) = (app.selection.group(), cut.collect());
                app.files.request(FileRequest::CopyPart { group, cut });
            }
            Command::Cut => {}
            Command::Copy | Command::CopyScene => app.files.request(FileRequest::Copy),
            Command::Paste => app.files.request(FileRequest::Paste),
            Command::CopyLink => app.files.request(FileRequest::CopyLink),
            // The recorder and the lab read these commands themselves.
            Command::Screenshot | Command::Clip => app.files.awaits_picture = true,
            Command::ToggleLab | Command::Explain => {}
            Command::Quit => app.files.request(FileRequest::Quit),
        }
    }
}

/// Stops time while the window is hidden, or a question, the gallery or a game's help hides the world.
pub(super) fn suspend_playback(
    files: Res<Files>,
    ui_state: Res<UiState>,
    mode: Res<State<Mode>>,
    mut playback: ResMut<Playback>,
) {
    playback.is_held = playback.is_hidden
        || files.question().is_some()
        || ui_state.is_gallery_open
        || (ui_state.is_help_open && *mode == Mode::Play);
}

/// Copies the selection, and selects the copies.
fn duplicate(app: &mut CommandTargets) {
    let step = Snapper::grid(&app.view.lens);
    let offset =
        DVec2::new(1.0, -1.0) * (app.view.lens.metres(DUPLICATE_OFFSET) / step).round() * step;
    app.edits.add(vec![Edit::AddCopies(app.selection.group(), vec![Similarity::shift(offset)])]);
}
