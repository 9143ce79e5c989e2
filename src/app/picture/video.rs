//! Makes the video that the user asks for, in the time that frames can spare.

use bevy::{platform::time::Instant, prelude::*};
use wgpu::PollType;

use super::{
    draw_list::{Framing, viewport_for},
    encoder::{Codec, Encoder, VideoError},
    film::Film,
    headless_view::HeadlessView,
    rasterizer::Rasterizer,
    recorder,
    video_source::VideoSource,
};
use crate::app::{
    feel::soundtrack::Sample,
    files::{Document, Files, Source, host, preferences::Preferences},
    history::{History, Start},
    language::{scene_error, tr},
    melody::Melody,
    session::{Notices, Tone},
    view::palette,
};
use crate::physics::WorldSettings;
use crate::scene::Presentation;

const FPS: u32 = 60;
/// A web page must keep every frame in memory until the end, so a game's longer film has fewer.
const FILM_FPS: u32 = if host::IS_BROWSER { 30 } else { FPS };
const MOST_FRAMES: u32 = if host::IS_BROWSER { 3600 } else { 72_000 };
/// A browser records in real time, and cannot keep up with more pixels.
const SHORTER_SIDE: u32 = if host::IS_BROWSER { 720 } else { 1080 };
/// No more work starts after this many seconds of a window's frame.
const BUDGET: f32 = 0.008;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Video>()
        .add_systems(Update, advance_video.after(recorder::advance_captures));
}

#[derive(Resource, Default)]
pub(crate) struct Video {
    pub order: Option<(Footage, Aspect)>,
    /// The fraction that is done, while a video is being made.
    pub progress: Option<f32>,
    pub is_cancelled: bool,
}

/// What a video shows.
pub(crate) enum Footage {
    /// So many seconds from the scene's start.
    Start(f64),
    /// The last so many seconds of the timeline.
    Latest(f64),
    Game(Film),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    Upright,
    Square,
    Wide,
}

impl Aspect {
    pub fn pixels(self) -> UVec2 {
        let ninths = [(9, 16), (9, 9), (16, 9)][self as usize];
        UVec2::from(ninths) * SHORTER_SIDE / 9
    }
}

/// A job is a non-send resource, since a headless view holds an `App`.
struct Job {
    source: VideoSource,
    rasterizer: Rasterizer<Vec<Sample>>,
    encoder: Encoder,
    pixels: UVec2,
    /// Every frame keeps the first frame's framing.
    framing: Option<Framing>,
    is_light: bool,
}

/// The system is exclusive, since a headless view changes the palette of the whole process.
fn advance_video(world: &mut World) {
    let Video { order, is_cancelled, .. } = std::mem::take(&mut *world.resource_mut());
    let mut job = match (world.remove_non_send::<Job>(), order) {
        (Some(_), _) if is_cancelled => return,
        (Some(job), _) => job,
        (None, Some((footage, shape))) => match Job::new(world, footage, shape) {
            Ok(job) => job,
            Err(message) => return world.resource_mut::<Notices>().tell(Tone::Error, message),
        },
        (None, None) => return,
    };
    let is_light = palette::is_light();
    palette::set_light(job.is_light);
    let outcome = job.advance().err().map(Err).or_else(|| job.encoder.outcome());
    palette::set_light(is_light);
    palette::choose(world.resource::<Presentation>().palette);
    let mut notices = world.resource_mut::<Notices>();
    match outcome {
        Some(Ok(path)) => {
            notices.tell(Tone::News, tr!("notice-saved", file = path.display().to_string()));
        }
        Some(Err(error)) => notices.tell(Tone::Error, error.to_string()),
        None => {
            let frames = job.source.done as f32 / job.source.frames as f32;
            world.resource_mut::<Video>().progress = Some(job.encoder.progress(frames));
            world.resource_mut::<Files>().awaits_picture = true;
            world.insert_non_send(job);
        }
    }
}

impl Job {
    fn new(world: &World, footage: Footage, shape: Aspect) -> Result<Self, String> {
        let codec = Codec::find().map_err(|error| error.to_string())?;
        let (pixels, refusal) = (shape.pixels(), |error| scene_error(&error));
        let viewport = viewport_for(pixels);
        let (mut view, seconds, fps) = match footage {
            Footage::Start(seconds) => {
                let view = HeadlessView::new(&Start::scene(world), viewport, default());
                (view.map_err(refusal)?, seconds, FPS)
            }
            Footage::Latest(seconds) => {
                let rate = world.resource::<WorldSettings>().tick_rate;
                let replay = world.resource::<History>().timeline.replay((seconds * rate) as u64);
                let replay =
                    replay.filter(|it| it.ticks > 0).ok_or_else(|| tr!("video-no-past"))?;
                let (seconds, shown) =
                    (replay.ticks as f64 / rate, world.resource::<Presentation>());
                (HeadlessView::replaying(replay, shown.clone(), viewport), seconds, FPS)
            }
            Footage::Game(film) => {
                let (seconds, limit) = (film.seconds, MOST_FRAMES / FILM_FPS);
                if seconds > limit.into() {
                    return Err(tr!("video-too-long", limit = limit));
                }
                (
                    HeadlessView::filming(film, viewport, default()).map_err(refusal)?,
                    seconds,
                    FILM_FPS,
                )
            }
        };
        let (document, own) = (world.resource::<Document>(), view.world());
        own.resource_mut::<Preferences>().plays_scale = world.resource::<Preferences>().plays_scale;
        world.get_resource::<Melody>().into_iter().for_each(|it| own.insert_resource(it.clone()));
        let origin = document.built_in().map_or(Source::Blank, Source::BuiltIn);
        own.insert_resource(Document::new(origin));
        let stem = document.export("mp4").stem;
        let encoder = Encoder::start(codec, pixels, fps, move || host::picture_path(&stem, "mp4"));
        Ok(Self {
            source: VideoSource::new(view, seconds, fps.into()),
            rasterizer: Rasterizer::of(world.resource(), world.resource()),
            encoder: encoder.map_err(|error| error.to_string())?,
            pixels,
            framing: None,
            is_light: palette::is_light(),
        })
    }

    fn advance(&mut self) -> Result<(), VideoError> {
        let start = Instant::now();
        while start.elapsed().as_secs_f32() <= BUDGET {
            if let Some(result) = self.rasterizer.poll(PollType::Poll) {
                let (picture, sound) = result.map_err(VideoError::of)?;
                self.encoder.add(picture, sound);
            }
            if self.rasterizer.is_busy() || !self.encoder.has_room() {
                break;
            } else if self.source.is_over() {
                self.encoder.close();
                break;
            } else if self.source.view.is_in_pre_roll() {
                self.source.view.skip_tick();
            } else {
                let (mut list, sound) = self.source.next_frame();
                list.framing = *self.framing.get_or_insert(list.framing.filling(self.pixels));
                self.rasterizer.start(list, sound);
            }
        }
        Ok(())
    }
}
