//! The options of `rebond render`.

use std::path::PathBuf;

use bevy::math::UVec2;
use clap::{
    Args,
    builder::{PathBufValueParser, TypedValueParser},
    value_parser,
};

use crate::app::{
    cli::{exit_with_usage_error, race, within},
    picture::draw_list::Framing,
};
use crate::scene::Override;

#[derive(Args)]
pub(in crate::app::cli) struct Options {
    /// A scene file, or the name of a built-in scene
    pub(super) scene: PathBuf,
    /// The time to simulate, rounded to whole ticks. Without it, a race is filmed to its result
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = within(0.0..=1e12))]
    pub(super) seconds: Option<f64>,
    #[command(flatten)]
    pub(super) entry: race::Entry,
    /// A .png of the final time, a .gif of the run, an .mp4 with sound, or a .wav of the sound alone
    #[arg(long, value_name = "FILE", allow_hyphen_values = true, value_parser = PathBufValueParser::new().try_map(output))]
    pub(super) out: (Format, PathBuf),
    /// The longer side, or a whole frame such as 1080x1920 [default: 1280, or 640 for a GIF]
    #[arg(long, value_name = "PIXELS", value_parser = size)]
    size: Option<Size>,
    /// Frames per second [default: 60, or 25 for a GIF]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=120))]
    fps: Option<u32>,
    /// Each bounce plays the next note of a MIDI file, or of scale, ode-to-joy, fur-elise or korobeiniki
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    pub(super) melody: Option<PathBuf>,
    /// Use the light theme
    #[arg(long)]
    pub(super) light: bool,
    /// Override a setting, as in view.trails=true or sound.instrument=harp
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub(super) overrides: Vec<Override>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Png,
    Gif,
    Mp4,
    Wav,
}

#[derive(Clone, Copy)]
pub(super) enum Size {
    LongerSide(u32),
    Exactly(UVec2),
}

impl Options {
    /// Exits if the options do not suit the format.
    pub(super) fn size_and_fps(&self) -> (Size, u32) {
        let (side, fps) = if self.out.0 == Format::Gif { (640, 25) } else { (1280, 60) };
        let (size, fps) = (self.size.unwrap_or(Size::LongerSide(side)), self.fps.unwrap_or(fps));
        match (self.out.0, size) {
            (Format::Gif, _) if fps > 50 => exit_with_usage_error("a GIF's --fps goes up to 50"),
            (Format::Png | Format::Gif, _) if self.melody.is_some() => {
                exit_with_usage_error("--melody needs an .mp4 or a .wav, as a picture has no sound")
            }
            (Format::Mp4, Size::Exactly(pixels)) if pixels % 2 != UVec2::ZERO => {
                exit_with_usage_error(
                    "a video's --size must be even both ways, or phones cannot play it",
                )
            }
            _ => (size, fps),
        }
    }
}

impl Format {
    /// A GIF is made in memory, and a WAV file cannot hold much more than an hour.
    pub fn max_seconds(self) -> f64 {
        match self {
            Self::Png => f64::INFINITY,
            Self::Gif => 600.0,
            Self::Mp4 | Self::Wav => 3600.0,
        }
    }
}

impl Size {
    pub fn frame(self, arena: Framing, format: Format) -> Framing {
        match self {
            Self::Exactly(pixels) => arena.filling(pixels),
            Self::LongerSide(side) if format == Format::Mp4 => {
                arena.filling((arena.with_longer_side(side).pixels() + 1) / 2 * 2)
            }
            Self::LongerSide(side) => arena.with_longer_side(side),
        }
    }
}

fn output(path: PathBuf) -> Result<(Format, PathBuf), &'static str> {
    let formats =
        [("png", Format::Png), ("gif", Format::Gif), ("mp4", Format::Mp4), ("wav", Format::Wav)];
    let extension = path.extension().unwrap_or_default();
    let format = formats.into_iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
    format
        .map(|(_, format)| (format, path))
        .ok_or("its name must end in .png or .gif, or with sound in .mp4 or .wav")
}

fn size(text: &str) -> Result<Size, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=4096).contains(side));
    // The last separator is the Cyrillic letter.
    let size = match text.split_once(['x', 'X', '×', 'х']) {
        Some((width, height)) => side(width).zip(side(height)).map(|it| Size::Exactly(it.into())),
        None => side(text).map(Size::LongerSide),
    };
    size.ok_or("give a side from 16 to 4096, or two of them as in 1080x1920")
}
