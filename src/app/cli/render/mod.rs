//! `rebond render`: a scene with no window, as a picture, a clip, a video or its sound.

mod options;
mod video;

use std::path::Path;

use bevy::math::Vec2;

use super::{Failure, load, prepare_output, progress::Progress};
use crate::app::{
    files::{self, Document, Source, host::atomic},
    language::Language,
    melody::Melody,
    picture::{
        Picture, PictureError,
        clip::Clip,
        encoder::Codec,
        film::Film,
        printer::Printer,
        still::{Framing, Still, viewport_for},
        studio::Studio,
    },
    view::palette,
    window::graphics,
};
use crate::physics::Threads;
use crate::scene::sound::Tune;
pub(super) use options::Options;
use options::{Format, Size};

/// In points.
const VIEWPORT: Vec2 = Vec2::new(800.0, 720.0);
/// Sparks last no longer than this, in seconds. A still draws that much before its own moment.
const AFTERGLOW: f64 = 1.0;

pub(super) fn render(options: &Options, labels: Language) -> Result<(), Failure> {
    let (format, out) = (options.out.0, &options.out.1);
    let (size, fps) = options.size_and_fps();
    let scene = load(&options.scene, &options.overrides)?;
    let melody = options.melody.as_deref().map(melody).transpose()?;
    if options.seconds > format.longest() {
        let cause = format!("it can last {} seconds at most", format.longest());
        return Err(Failure::of_saving(out, cause));
    }
    prepare_output(out)?;
    let codec = (format == Format::Mp4).then(Codec::find).transpose()?;
    let driver = (format != Format::Wav).then(graphics::without_display).transpose();
    let printer =
        driver.map_err(Failure::Graphics)?.map(|(device, queue)| Printer::new(device, queue));

    palette::set_light(options.light);
    labels.make_current();
    let viewport = if let Size::Exactly(pixels) = size { viewport_for(pixels) } else { VIEWPORT };
    let mut studio = Studio::new(&scene, viewport, Threads::default().including_caller())?;
    melody.into_iter().for_each(|melody| studio.world().insert_resource(melody));
    studio.world().insert_resource(Document::new(Source::of(&options.scene)));
    let rate = scene.settings().tick_rate;
    let seconds = (options.seconds * rate).round() / rate;
    let Some(mut printer) = printer else {
        let made = video::sound(Film::new(studio, seconds, rate), out);
        return made.map_err(|error| Failure::of_saving(out, error));
    };
    let mut kept = None;
    let print = |(still, framing): (Still, Framing)| {
        let print = printer.start(still, *kept.get_or_insert(size.frame(framing, format)));
        while !printer.is_ready(&print) {}
        printer.finish(print)
    };
    let bytes = match codec {
        Some(codec) => {
            return Ok(video::film(
                Film::new(studio, seconds, fps.into()),
                print,
                (codec, fps),
                out,
            )?);
        }
        None if format == Format::Gif => clip(studio, print, seconds, fps.into()),
        None => still(studio, print, seconds, rate),
    };
    let bytes = bytes.map_err(|error| Failure::of_saving(out, error))?;
    atomic::deliver(out, &bytes).map_err(|error| Failure::of_saving(out, error))
}

/// From the file at this path, or else the built-in tune of this name.
fn melody(path: &Path) -> Result<Melody, Failure> {
    let tune =
        Tune::WORDS.into_iter().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name));
    match tune.filter(|_| !path.is_file()) {
        Some((_, tune)) => Ok(Melody::of(tune).clone()),
        None => files::load_melody(path).map_err(Failure::Melody),
    }
}

fn clip(
    mut studio: Studio,
    mut print: impl FnMut((Still, Framing)) -> Result<Picture, PictureError>,
    seconds: f64,
    fps: f64,
) -> Result<Vec<u8>, PictureError> {
    let frames = (seconds * fps).round().max(1.0) as u64;
    let (mut clip, progress) = (Clip::default(), Progress::new(frames, false));
    for frame in 0..frames {
        clip.add(print(studio.shoot(frame as f64 / fps))?, fps.recip())?;
        progress.reach(frame);
    }
    clip.finish()
}

fn still(
    mut studio: Studio,
    mut print: impl FnMut((Still, Framing)) -> Result<Picture, PictureError>,
    seconds: f64,
    tick_rate: f64,
) -> Result<Vec<u8>, PictureError> {
    let ticks = (seconds * tick_rate).round() as u64;
    let progress = Progress::new(ticks, false);
    for tick in 1..ticks {
        match tick as f64 / tick_rate {
            moment if moment < seconds - AFTERGLOW => studio.skip_tick(),
            moment => drop(studio.shoot(moment)),
        }
        progress.reach(tick);
    }
    print(studio.shoot(seconds))?.to_png()
}
