//! Keeps the window's last seconds, and makes the screenshot, the clip or the figure that the user asks for.

use std::collections::VecDeque;

use bevy::{
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};

use super::{
    PictureError,
    clip::Clip,
    figure,
    printer::{Print, Printer},
    still::{Framing, Still},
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
/// A clip's frame lasts from the first to the second, in seconds.
const FRAME: [f64; 2] = [0.03, 0.25];
const MOST_SHAPES: usize = 64_000_000 / size_of::<Shape>();
/// A crowd that leaves room for fewer frames is not recorded.
const FEWEST_FRAMES: usize = 10;
/// In pixels.
const CLIP_SIDE: u32 = 720;

pub(crate) fn plugin(app: &mut App) {
    let develop = develop.run_if(resource_exists::<RenderDevice>);
    let systems = (record, take_orders, take_charts, develop).chain().after(FrameSystems::Label);
    app.init_resource::<Reel>().init_resource::<Darkroom>().add_systems(Update, systems);
}

#[derive(Clone)]
struct Frame {
    still: Still,
    framing: Framing,
    seconds: f64,
}

#[derive(Resource, Default)]
struct Reel {
    /// Oldest first.
    frames: VecDeque<Frame>,
    unrecorded_seconds: f64,
    ticks: u64,
}

impl Reel {
    fn add(&mut self, canvas: &Canvas, framing: Framing, seconds: f64) {
        if canvas.shapes().len() * FEWEST_FRAMES > MOST_SHAPES {
            return self.frames.clear();
        }
        self.frames.push_back(Frame { still: Still::of(canvas), framing, seconds });
        while self.frames.iter().map(|frame| frame.seconds).sum::<f64>() > SECONDS
            || self.frames.iter().map(|frame| frame.still.shapes.len()).sum::<usize>() > MOST_SHAPES
        {
            self.frames.pop_front();
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct Darkroom {
    printer: Option<Printer>,
    jobs: VecDeque<Job>,
}

/// It is done a frame at a time, so that the game goes on.
struct Job {
    frames: VecDeque<Frame>,
    count: usize,
    framing: Framing,
    printing: Option<(Print, f64)>,
    /// `None` for a screenshot.
    clip: Option<Clip>,
    /// Named when it was asked for, as another scene may be open by the end.
    file: Export,
    /// The latest notice of its progress.
    report: Option<String>,
}

/// A pause is left out, so that there is time to reach the button.
fn record(
    canvas: Res<Canvas>,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    time: Res<Time<Real>>,
    clock: Res<Clock>,
    playback: Res<Playback>,
    mut loaded: MessageReader<SceneLoaded>,
    mut reel: ResMut<Reel>,
    mut viewport: Local<Rect>,
) {
    if loaded.read().count() > 0
        || std::mem::replace(&mut *viewport, view.viewport) != view.viewport
    {
        reel.frames.clear();
    }
    if playback.is_running() || reel.ticks != clock.ticks || reel.frames.is_empty() {
        reel.unrecorded_seconds += time.delta_secs_f64();
        if reel.unrecorded_seconds >= FRAME[0] {
            let seconds = std::mem::take(&mut reel.unrecorded_seconds).min(FRAME[1]);
            reel.add(&canvas, Framing::of(&view, settings.size), seconds);
            reel.ticks = clock.ticks;
        }
    }
}

fn take_orders(
    mut commands: MessageReader<Command>,
    canvas: Res<Canvas>,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    reel: Res<Reel>,
    document: Res<Document>,
    mut darkroom: ResMut<Darkroom>,
    mut notices: ResMut<Notices>,
) {
    for command in commands.read() {
        // The view may have moved in the course of a clip.
        let of_all = || reel.frames.iter().map(|frame| frame.framing).reduce(Framing::union);
        let (frames, framing, clip) = match command {
            Command::Screenshot => {
                let framing = Framing::of(&view, settings.size);
                ([Frame { still: Still::of(&canvas), framing, seconds: 0.0 }].into(), framing, None)
            }
            Command::Clip if let Some(framing) = of_all() => {
                (reel.frames.clone(), framing.no_larger_than(CLIP_SIDE), Some(Clip::default()))
            }
            Command::Clip => {
                notices.tell(Tone::Warning, tr!("notice-no-clip"));
                continue;
            }
            _ => continue,
        };
        let file = document.export(if clip.is_some() { "gif" } else { "png" });
        darkroom.take(frames, framing, clip, file);
    }
}

fn take_charts(
    mut charts: MessageReader<Chart>,
    document: Res<Document>,
    mut darkroom: ResMut<Darkroom>,
) {
    for (still, framing) in charts.read().map(figure::draw) {
        let mut file = document.export("png");
        file.stem += "-plot";
        darkroom.take([Frame { still, framing, seconds: 0.0 }].into(), framing, None, file);
    }
}

impl Darkroom {
    /// One clip and one picture at a time, which bounds the memory.
    fn take(
        &mut self,
        frames: VecDeque<Frame>,
        framing: Framing,
        clip: Option<Clip>,
        file: Export,
    ) {
        if self.jobs.iter().all(|job| job.clip.is_some() != clip.is_some()) {
            let count = frames.len();
            self.jobs.push_back(Job {
                count,
                frames,
                framing,
                printing: None,
                clip,
                file,
                report: None,
            });
        }
    }
}

pub(super) fn develop(
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    mut notices: ResMut<Notices>,
    mut files: ResMut<Files>,
    mut darkroom: ResMut<Darkroom>,
) {
    let Darkroom { printer, jobs } = &mut *darkroom;
    files.awaits_picture = !jobs.is_empty();
    let Some(job) = jobs.front_mut() else { return };
    let printer = printer.get_or_insert_with(|| Printer::of(&device, &queue));
    match job.advance(printer) {
        Ok(None) => return job.report_progress(&mut notices, files.is_quitting()),
        Ok(Some(bytes)) => {
            files.request(FileRequest::KeepPicture(Export { bytes, ..job.file.clone() }))
        }
        Err(error) => notices.tell(Tone::Error, tr!("error-no-picture", cause = error.to_string())),
    }
    jobs.pop_front();
}

impl Job {
    /// It does not cover a message that has come since it began.
    fn report_progress(&mut self, notices: &mut Notices, is_quitting: bool) {
        let is_free =
            |report: &String| notices.shown.as_ref().is_none_or(|shown| shown.text == *report);
        if self.clip.is_some() && (is_quitting || self.report.as_ref().is_none_or(is_free)) {
            let percent = 100 * (self.count - self.frames.len()) / self.count;
            let report = self.report.insert(match is_quitting {
                true => tr!("notice-making-clip-to-quit", percent = percent),
                false => tr!("notice-making-clip", percent = percent),
            });
            notices.tell(Tone::News, report.clone());
        }
    }

    /// Gives the file once it is whole.
    fn advance(&mut self, printer: &mut Printer) -> Result<Option<Vec<u8>>, PictureError> {
        if let Some((print, seconds)) = self.printing.take_if(|(print, _)| printer.is_ready(print))
        {
            let picture = printer.finish(print)?;
            match &mut self.clip {
                Some(clip) => clip.add(picture, seconds)?,
                None => return picture.to_png().map(Some),
            }
        }
        if self.printing.is_none() {
            let Some(Frame { still, seconds, .. }) = self.frames.pop_front() else {
                return self.clip.take().unwrap_or_default().finish().map(Some);
            };
            self.printing = Some((printer.start(still, self.framing), seconds));
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reel_keeps_to_its_seconds_and_its_memory() {
        let frames_kept = |shapes: usize| {
            let (mut reel, mut canvas) = (Reel::default(), Canvas::default());
            canvas.reserve(shapes);
            (0..30).for_each(|_| reel.add(&canvas, Framing::of(&default(), default()), 0.25));
            reel.frames.len()
        };
        assert_eq!([10, MOST_SHAPES / 12, MOST_SHAPES / 9].map(frames_kept), [20, 12, 0]);
    }
}
