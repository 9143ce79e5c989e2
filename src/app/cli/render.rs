//! `rebond render`: a scene with no window, as a picture or a clip.

use std::path::{Path, PathBuf};

use bevy::math::Vec2;
use clap::{
    Args,
    builder::{PathBufValueParser, TypedValueParser},
    value_parser,
};

use super::{Failure, load, progress::Progress, within};
use crate::app::{
    files::host::atomic,
    language::Language,
    picture::{
        Picture, PictureError,
        clip::Clip,
        printer::Printer,
        still::{Framing, Still},
        studio::Studio,
    },
    view::palette,
    window::graphics,
};
use crate::physics::Threads;
use crate::scene::Override;

/// In points.
const VIEWPORT: Vec2 = Vec2::new(800.0, 720.0);

/// A GIF is made in memory, so that a failure leaves no half of one.
const LONGEST_CLIP: f64 = 600.0;
/// Sparks last no longer than this, in seconds. A still draws that much before its own moment.
const AFTERGLOW: f64 = 1.0;

#[derive(Args)]
pub(super) struct Options {
    /// A scene file, or the name of a built-in scene
    scene: PathBuf,
    /// The time to simulate, rounded to whole ticks
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = within(0.0..=1e12))]
    seconds: f64,
    /// A .png for the final time, or a .gif for the whole run
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(picture_path))]
    out: PathBuf,
    /// The picture's longer side [default: 1280 for a PNG, 640 for a GIF]
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(16..=4096))]
    size: Option<u32>,
    /// A GIF's frames per second
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = value_parser!(u32).range(1..=50))]
    fps: u32,
    /// Use the light theme
    #[arg(long)]
    light: bool,
    /// Override a setting, as in view.trails=true
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<Override>,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn picture_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_picture = has_extension(&path, "png") || has_extension(&path, "gif");
    is_picture.then_some(path).ok_or("its name must end in .png or .gif")
}

pub(super) fn render(options: &Options, labels: Language) -> Result<(), Failure> {
    let not_saved = |cause: &dyn ToString| Failure::Save(options.out.clone(), cause.to_string());
    let scene = load(&options.scene, &options.overrides)?;
    let is_clip = has_extension(&options.out, "gif");
    if is_clip && options.seconds > LONGEST_CLIP {
        return Err(not_saved(&format!("a GIF can last {LONGEST_CLIP} seconds at most")));
    }
    atomic::check(&options.out).map_err(|error| not_saved(&error))?;
    palette::set_light(options.light);
    labels.make_current();
    let (device, queue) = graphics::without_display().map_err(Failure::Graphics)?;
    let studio = Studio::new(&scene, VIEWPORT, Threads::default().including_caller())?;
    let size = options.size.unwrap_or(if is_clip { 640 } else { 1280 });
    let mut printer = Printer::new(device, queue);
    let print = |(still, framing): (Still, Framing)| {
        let print = printer.start(still, framing.with_longer_side(size));
        while !printer.is_ready(&print) {}
        printer.finish(print)
    };
    let rate = scene.settings().tick_rate;
    let (seconds, fps) = ((options.seconds * rate).round() / rate, f64::from(options.fps));
    let bytes = if is_clip {
        clip(studio, print, seconds, fps)
    } else {
        still(studio, print, seconds, rate)
    };
    atomic::write(&options.out, &bytes.map_err(|error| not_saved(&error))?)
        .map_err(|error| not_saved(&error))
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
