//! Encodes frames and samples as a video. The desktop and the browser each implement the same
//! types.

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
    #[error("{}", tr!("video-broken-ffmpeg", cause = .0))]
    BrokenFfmpeg(String),
    #[error("{}", tr!("video-no-codec"))]
    NoCodec,
    #[error("{}", tr!("video-no-recorder"))]
    NoRecorder,
    #[error("{}", tr!("video-cancelled"))]
    Cancelled,
    #[error("{}", tr!("video-failed", cause = .0))]
    Failed(String),
    #[error("{}", tr!("error-not-saved", file = .file, cause = .cause))]
    NotSaved { file: String, cause: String },
}

impl VideoError {
    pub fn of(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}
