//! Makes the video that the user asks for, in the time that frames can spare.

use bevy::{platform::time::Instant, prelude::*};

use super::{
    encoder::{Codec, Encoder, VideoError},
    film::Film,
    printer::{Print, Printer},
    recorder,
    still::{Framing, viewport_for},
    studio::Studio,
};
use crate::app::{
    feel::soundtrack::Sample,
    files::{Document, Files, Source, host, preferences::Preferences},
    history::{History, Start},
    language::{scene_error, tr},
    melody::Melody,
    session::{Notices, Tone, trace},
    view::palette,
};
use crate::physics::{Threads, WorldSettings};
use crate::scene::Presentation;

const FPS: u32 = 60;
/// In pixels. A browser records in real time, which a larger frame is too much for.
const NARROWER_SIDE: u32 = if host::IS_BROWSER { 720 } else { 1080 };
/// A frame of the window starts no more work after this many seconds.
const BUDGET: f32 = 0.008;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Video>().add_systems(Update, develop.after(recorder::develop));
}

#[derive(Resource, Default)]
pub(crate) struct Video {
    pub order: Option<Order>,
    /// The share that is done, while one is being made.
    pub progress: Option<f32>,
    pub is_cancelled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Order {
    /// Otherwise it is the timeline's last stretch.
    pub is_from_start: bool,
    pub seconds: f64,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Upright,
    Square,
    Wide,
}

impl Shape {
    pub fn pixels(self) -> UVec2 {
        let ninths = [(9, 16), (9, 9), (16, 9)][self as usize];
        UVec2::from(ninths) * NARROWER_SIDE / 9
    }
}

/// A studio holds an `App`, which must stay on its thread.
struct Job {
    film: Film,
    printer: Printer,
    encoder: Encoder,
    pixels: UVec2,
    /// The first frame's, which all keep.
    framing: Option<Framing>,
    printing: Option<(Print, Vec<Sample>)>,
    is_light: bool,
}

/// It has the world to itself, since a studio changes the palette of the whole process.
fn develop(world: &mut World) {
    let Video { order, is_cancelled, .. } = std::mem::take(&mut *world.resource_mut());
    let job = match (world.remove_non_send::<Job>(), order) {
        (Some(_), _) if is_cancelled => return trace::event("video-cancelled"),
        (Some(job), _) => Ok(job),
        (None, Some(order)) => Job::new(world, order),
        (None, None) => return,
    };
    let mut job = match job {
        Ok(job) => job,
        Err(message) => return world.resource_mut::<Notices>().tell(Tone::Error, message),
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
            trace::event("video-saved");
        }
        Some(Err(error)) => notices.tell(Tone::Error, error.to_string()),
        None => {
            let frames = job.film.done as f32 / job.film.frames as f32;
            world.resource_mut::<Video>().progress = Some(job.encoder.progress(frames));
            world.resource_mut::<Files>().awaits_picture = true;
            world.insert_non_send(job);
        }
    }
}

impl Job {
    fn new(world: &World, order: Order) -> Result<Self, String> {
        let codec = Codec::find().map_err(|error| error.to_string())?;
        let (pixels, rate) = (order.shape.pixels(), world.resource::<WorldSettings>().tick_rate);
        let (viewport, threads) = (viewport_for(pixels), Threads::default());
        let (mut studio, seconds) = if order.is_from_start {
            let scene = Start::scene(world);
            (
                Studio::new(&scene, viewport, threads).map_err(|error| scene_error(&error))?,
                order.seconds,
            )
        } else {
            let replay = world.resource::<History>().timeline.replay((order.seconds * rate) as u64);
            let replay = replay.filter(|it| it.ticks > 0).ok_or_else(|| tr!("video-no-past"))?;
            let (seconds, shown) = (replay.ticks as f64 / rate, world.resource::<Presentation>());
            (Studio::replaying(replay, shown.clone(), viewport, threads), seconds)
        };
        let (document, own) = (world.resource::<Document>(), studio.world());
        own.resource_mut::<Preferences>().plays_scale = world.resource::<Preferences>().plays_scale;
        world.get_resource::<Melody>().into_iter().for_each(|it| own.insert_resource(it.clone()));
        own.insert_resource(Document::new(
            document.built_in().map_or(Source::Blank, Source::BuiltIn),
        ));
        let stem = document.export("mp4").stem;
        let destination = move || host::picture_path(&stem, "mp4");
        let encoder = Encoder::start(codec, (pixels, FPS), destination);
        Ok(Self {
            film: Film::new(studio, seconds, FPS.into()),
            printer: Printer::of(world.resource(), world.resource()),
            encoder: encoder.map_err(|error| error.to_string())?,
            pixels,
            framing: None,
            printing: None,
            is_light: palette::is_light(),
        })
    }

    fn advance(&mut self) -> Result<(), VideoError> {
        let start = Instant::now();
        loop {
            if let Some((print, sound)) = self.printing.take_if(|(it, _)| self.printer.has_come(it))
            {
                self.encoder.add(self.printer.finish(print).map_err(VideoError::of)?, sound);
            }
            if self.printing.is_some() || !self.encoder.has_room() {
                return Ok(());
            }
            if self.film.is_over() {
                self.encoder.close();
                return Ok(());
            }
            if !self.film.lead_in() {
                let (still, framing, sound) = self.film.shoot();
                let framing = *self.framing.get_or_insert(framing.filling(self.pixels));
                self.printing = Some((self.printer.start(still, framing), sound));
            }
            if start.elapsed().as_secs_f32() > BUDGET {
                return Ok(());
            }
        }
    }
}
