//! Turns frames and samples into a video file. A desktop and a page give the same functions.

#[cfg(not(target_family = "wasm"))]
mod ffmpeg;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod wav;

#[cfg(not(target_family = "wasm"))]
pub(crate) use ffmpeg::{Codec, Encoder};
#[cfg(target_family = "wasm")]
pub(crate) use page::{Codec, Encoder};

use crate::app::language::tr;

#[derive(Debug, thiserror::Error)]
#[allow(dead_code, reason = "no build has them all")]
pub(crate) enum VideoError {
    #[error("{}", tr!("video-no-ffmpeg"))]
    NoFfmpeg,
    /// With what it said.
    #[error("{}", broken_ffmpeg(.0))]
    BrokenFfmpeg(String),
    #[error("{}", tr!("video-no-codec"))]
    NoCodec,
    #[error("{}", tr!("video-no-recorder"))]
    NoRecorder,
    #[error("{}", tr!("video-cancelled"))]
    Cancelled,
    /// With what the encoder said.
    #[error("{}", failure(.0))]
    Failed(String),
    /// With the file's name, and the cause.
    #[error("{}", not_saved(.0, .1))]
    NotSaved(String, String),
}

impl VideoError {
    pub fn of(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}

fn failure(cause: &str) -> String {
    tr!("video-failed", cause = cause)
}

fn broken_ffmpeg(cause: &str) -> String {
    tr!("video-broken-ffmpeg", cause = cause)
}

fn not_saved(file: &str, cause: &str) -> String {
    tr!("error-not-saved", file = file, cause = cause)
}
