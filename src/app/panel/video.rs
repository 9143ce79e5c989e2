//! The dialog that sets up a video, and then shows its progress.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Ui},
};

use super::{
    number_input::{NumberInput, Unit},
    widgets::{add_traced, choice, equal_button_size, note, wide_button},
    world_rect,
};
use crate::app::{
    files::host,
    history::History,
    language::{Phrase, phrase, tr},
    mode::Mode,
    picture::video::{Aspect, Footage, Video},
    tools::dispatch::UiState,
    view::camera::Viewpoint,
};
use crate::physics::WorldSettings;

/// The dialog's width, in points.
const WIDTH: f32 = 300.0;
/// The longest video, in seconds. A web page must keep every frame in memory until the end.
const LONGEST: f64 = if host::IS_BROWSER { 60.0 } else { 600.0 };
const LENGTH: NumberInput =
    NumberInput::new(phrase!("video-length"), Unit::Seconds, 0.0..=60.0, 0.0..=LONGEST, 0);
const STARTS: [(bool, Phrase); 2] =
    [(false, phrase!("video-last")), (true, phrase!("video-from-start"))];
const SHAPES: [(Aspect, Phrase); 3] = [
    (Aspect::Upright, phrase!("video-upright")),
    (Aspect::Square, phrase!("video-square")),
    (Aspect::Wide, phrase!("video-wide")),
];

#[derive(Clone, Copy)]
pub(super) struct VideoRequest {
    /// If false, the video shows the last seconds of the timeline.
    is_from_start: bool,
    seconds: f64,
    shape: Aspect,
}

pub(super) fn show(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    history: Res<History>,
    mode: Res<State<Mode>>,
    mut ui_state: ResMut<UiState>,
    mut video: ResMut<Video>,
    mut draft: Local<Option<VideoRequest>>,
) -> Result {
    ui_state.is_video_open &= *mode != Mode::Play && video.progress.is_none();
    draft.take_if(|_| !ui_state.is_video_open);
    if ui_state.is_gallery_open || (!ui_state.is_video_open && video.progress.is_none()) {
        return Ok(());
    }
    let (context, room) = (contexts.ctx_mut()?, world_rect(&view));
    let area = egui::Area::new(egui::Id::new(("video", video.progress.is_some())))
        .pivot(egui::Align2::RIGHT_BOTTOM)
        .fixed_pos(room.right_bottom() - egui::Vec2::splat(8.0));
    area.show(context, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
            ui.set_width(WIDTH.min(room.width() - 40.0).max(120.0));
            if let Some(fraction) = video.progress {
                return video.is_cancelled |= progress(ui, fraction);
            }
            let played = (history.timeline.now() - history.timeline.range().start()) as f64
                / settings.tick_rate;
            let order = draft.get_or_insert_with(|| usual_order(&settings, played));
            if let Some(is_wanted) = ask(ui, order, played) {
                let footage = if order.is_from_start { Footage::Start } else { Footage::Latest };
                video.order = is_wanted.then(|| (footage(order.seconds), order.shape));
                ui_state.is_video_open = false;
            }
        });
    });
    Ok(())
}

fn usual_order(settings: &WorldSettings, played: f64) -> VideoRequest {
    let shape = match settings.size.x / settings.size.y {
        ..0.8 => Aspect::Upright,
        ..1.3 => Aspect::Square,
        _ => Aspect::Wide,
    };
    VideoRequest { is_from_start: played < 1.0, seconds: 10.0, shape }
}

fn button(ui: &mut Ui, name: Phrase, size: egui::Vec2, is_main: bool) -> bool {
    add_traced(ui, name.0, wide_button(name.text(), size).selected(is_main)).clicked()
}

/// Returns `Some(true)` on Save, and `Some(false)` on Cancel.
fn ask(ui: &mut Ui, order: &mut VideoRequest, played: f64) -> Option<bool> {
    ui.strong(tr!("video-title"));
    choice(ui, None, &mut order.is_from_start, &STARTS);
    choice(ui, None, &mut order.shape, &SHAPES);
    LENGTH.show(ui, &mut order.seconds);
    order.seconds = order.seconds.max(1.0);
    let seconds = if order.is_from_start { order.seconds } else { order.seconds.min(played) };
    let [width, height] = order.shape.pixels().to_array().map(|side| side.to_string());
    let seconds = seconds.round() as u64;
    note(ui, tr!("video-summary", width = width, height = height, seconds = seconds));
    let answers = ui.horizontal(|ui| {
        let size = equal_button_size(ui, 2, ui.spacing().interact_size.y.max(26.0));
        [(phrase!("cancel"), false), (phrase!("video-save"), true)]
            .map(|(name, is_wanted)| button(ui, name, size, is_wanted).then_some(is_wanted))
    });
    let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
    answers.inner.into_iter().flatten().next().or(is_escaped.then_some(false))
}

/// Returns whether the user stopped the video.
fn progress(ui: &mut Ui, fraction: f32) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(tr!("video-progress", percent = (100.0 * fraction) as u64));
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        ui.with_layout(layout, |ui| button(ui, phrase!("video-stop"), egui::vec2(80.0, 0.0), false))
            .inner
    });
    ui.add(egui::ProgressBar::new(fraction).desired_height(6.0));
    row.inner
}
