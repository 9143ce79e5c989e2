//! Records the window's last seconds, and makes the screenshots, GIFs and figures that the user
//! asks for.

use std::collections::VecDeque;

use bevy::{
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};
use wgpu::PollType;

use super::{
    PictureError,
    draw_list::{DrawList, Framing},
    figure,
    gif_encoder::GifEncoder,
    rasterizer::Rasterizer,
};
use crate::app::{
    files::{Document, Export, FileRequest, Files},
    lab::chart::Chart,
    language::tr,
    session::{FrameSystems, Notices, SceneLoaded, Tone, playback::Playback},
    tools::commands::Command,
    view::{
        camera::Viewpoint,
        canvas::{Canvas, Shape},
    },
};
use crate::physics::{Clock, WorldSettings};

const SECONDS: f64 = 5.0;
const MIN_FRAME_SECONDS: f64 = 0.03;
const MAX_FRAME_SECONDS: f64 = 0.25;
const MAX_SHAPES: usize = 64_000_000 / size_of::<Shape>();
/// A crowd that leaves room for fewer frames is not recorded.
const MIN_FRAMES: usize = 10;
const MAX_GIF_PIXELS: u32 = 720;

pub(crate) fn plugin(app: &mut App) {
    let advance = advance_captures.run_if(resource_exists::<RenderDevice>);
    let systems =
        (record, capture_view, capture_charts, advance).chain().after(FrameSystems::Label);
    app.init_resource::<RecentFrames>().init_resource::<Captures>().add_systems(Update, systems);
}

#[derive(Clone)]
struct Frame {
    list: DrawList,
    seconds: f64,
}

#[derive(Resource, Default)]
struct RecentFrames {
    /// The oldest comes first.
    frames: VecDeque<Frame>,
    unrecorded_seconds: f64,
    ticks: u64,
}

impl RecentFrames {
    fn add(&mut self, canvas: &Canvas, framing: Framing, seconds: f64) {
        if canvas.shapes().len() * MIN_FRAMES > MAX_SHAPES {
            return self.frames.clear();
        }
        self.frames.push_back(Frame { list: DrawList::of(canvas, framing), seconds });
        while self.frames.iter().map(|frame| frame.seconds).sum::<f64>() > SECONDS
            || self.frames.iter().map(|frame| frame.list.shapes.len()).sum::<usize>() > MAX_SHAPES
        {
            self.frames.pop_front();
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct Captures {
    /// Each picture is tagged with its duration in seconds.
    rasterizer: Option<Rasterizer<f64>>,
    jobs: VecDeque<Job>,
}

/// A job draws one picture in each frame of the window, so that the game goes on.
struct Job {
    frames: VecDeque<Frame>,
    frame_count: usize,
    /// `None` for a PNG.
    gif: Option<GifEncoder>,
    /// The file is named at the start, as another scene may be open by the end.
    file: Export,
    /// The latest notice of the job's progress.
    notice: Option<String>,
}

/// Pauses are not recorded, so that the user has time to reach the button.
fn record(
    canvas: Res<Canvas>,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    time: Res<Time<Real>>,
    clock: Res<Clock>,
    playback: Res<Playback>,
    mut loaded: MessageReader<SceneLoaded>,
    mut recent: ResMut<RecentFrames>,
    mut viewport: Local<Rect>,
) {
    let is_resized = std::mem::replace(&mut *viewport, view.viewport) != view.viewport;
    if loaded.read().count() > 0 || is_resized {
        recent.frames.clear();
    }
    if playback.is_running() || recent.ticks != clock.ticks || recent.frames.is_empty() {
        recent.unrecorded_seconds += time.delta_secs_f64();
        if recent.unrecorded_seconds >= MIN_FRAME_SECONDS {
            let seconds = std::mem::take(&mut recent.unrecorded_seconds).min(MAX_FRAME_SECONDS);
            recent.add(&canvas, Framing::of(&view, settings.size), seconds);
            recent.ticks = clock.ticks;
        }
    }
}

fn capture_view(
    mut commands: MessageReader<Command>,
    canvas: Res<Canvas>,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    recent: Res<RecentFrames>,
    document: Res<Document>,
    mut captures: ResMut<Captures>,
    mut notices: ResMut<Notices>,
) {
    for command in commands.read() {
        match command {
            Command::Screenshot => {
                let list = DrawList::of(&canvas, Framing::of(&view, settings.size));
                captures.add([Frame { list, seconds: 0.0 }].into(), document.export("png"));
            }
            // The view may have moved during the recording, so the GIF covers every framing.
            Command::Clip => {
                match recent.frames.iter().map(|it| it.list.framing).reduce(Framing::union) {
                    Some(framing) => {
                        let mut frames = recent.frames.clone();
                        let framing = framing.no_larger_than(MAX_GIF_PIXELS);
                        frames.iter_mut().for_each(|frame| frame.list.framing = framing);
                        captures.add(frames, document.export("gif"));
                    }
                    None => notices.tell(Tone::Warning, tr!("notice-no-clip")),
                }
            }
            _ => {}
        }
    }
}

fn capture_charts(
    mut charts: MessageReader<Chart>,
    document: Res<Document>,
    mut captures: ResMut<Captures>,
) {
    for list in charts.read().map(figure::draw) {
        let mut file = document.export("png");
        file.stem += "-plot";
        captures.add([Frame { list, seconds: 0.0 }].into(), file);
    }
}

impl Captures {
    /// Takes one GIF and one PNG at a time, which bounds the memory.
    fn add(&mut self, frames: VecDeque<Frame>, file: Export) {
        if self.jobs.iter().all(|job| job.file.extension != file.extension) {
            let gif = (file.extension == "gif").then(GifEncoder::default);
            let frame_count = frames.len();
            self.jobs.push_back(Job { frames, frame_count, gif, file, notice: None });
        }
    }
}

pub(super) fn advance_captures(
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut notices: ResMut<Notices>,
    mut files: ResMut<Files>,
    mut captures: ResMut<Captures>,
) {
    let Captures { rasterizer, jobs } = &mut *captures;
    files.awaits_picture = !jobs.is_empty();
    let Some(job) = jobs.front_mut() else { return };
    let rasterizer = rasterizer.get_or_insert_with(|| Rasterizer::of(&device, &queue));
    match job.advance(rasterizer) {
        Ok(None) => return job.report_progress(&mut notices, files.is_quitting()),
        Ok(Some(bytes)) => {
            files.request(FileRequest::KeepPicture(Export { bytes, ..job.file.clone() }))
        }
        Err(error) => notices.tell(Tone::Error, tr!("error-no-picture", cause = error.to_string())),
    }
    jobs.pop_front();
}

impl Job {
    /// Leaves alone any other message that has come since the job began, unless the user is quitting.
    fn report_progress(&mut self, notices: &mut Notices, is_quitting: bool) {
        let is_free = |own: &String| notices.shown.as_ref().is_none_or(|shown| shown.text == *own);
        if self.gif.is_some() && (is_quitting || self.notice.as_ref().is_none_or(is_free)) {
            let percent = 100 * (self.frame_count - self.frames.len()) / self.frame_count;
            let notice = self.notice.insert(match is_quitting {
                true => tr!("notice-making-clip-to-quit", percent = percent),
                false => tr!("notice-making-clip", percent = percent),
            });
            notices.tell(Tone::News, notice.clone());
        }
    }

    /// Returns the file's bytes once every frame is encoded.
    fn advance(
        &mut self,
        rasterizer: &mut Rasterizer<f64>,
    ) -> Result<Option<Vec<u8>>, PictureError> {
        if let Some((picture, seconds)) =
            rasterizer.poll(PollType::wait_indefinitely()).transpose()?
        {
            let Some(gif) = &mut self.gif else { return picture.to_png().map(Some) };
            gif.add(picture, seconds)?;
        }
        if !rasterizer.is_busy() {
            let Some(Frame { list, seconds }) = self.frames.pop_front() else {
                return self.gif.take().unwrap_or_default().finish().map(Some);
            };
            rasterizer.start(list, seconds);
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recording_keeps_to_its_seconds_and_its_memory() {
        let frames_kept = |shapes: usize| {
            let (mut recent, mut canvas) = (RecentFrames::default(), Canvas::default());
            canvas.reserve(shapes);
            (0..30).for_each(|_| recent.add(&canvas, Framing::of(&default(), default()), 0.25));
            recent.frames.len()
        };
        assert_eq!([10, MAX_SHAPES / 12, MAX_SHAPES / 9].map(frames_kept), [20, 12, 0]);
    }
}
