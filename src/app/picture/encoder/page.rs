//! Encodes with the browser's own recorder, through `web/video.js`, which describes each function.

use std::{io, path::PathBuf};

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::VideoError;
use crate::app::{
    feel::{SAMPLE_RATE, soundtrack::Sample},
    picture::Picture,
};

#[wasm_bindgen(raw_module = "./video.js")]
extern "C" {
    #[wasm_bindgen(js_name = videoExtension)]
    fn video_extension() -> Option<String>;

    type Video;
    #[wasm_bindgen(catch, constructor)]
    fn new(name: &str, width: u32, height: u32, fps: u32, rate: u32) -> Result<Video, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn add(video: &Video, pixels: &[u8], samples: &[i16]) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn close(video: &Video);
    #[wasm_bindgen(method)]
    fn cancel(video: &Video);
    #[wasm_bindgen(method, getter)]
    fn backlog(video: &Video) -> u32;
    #[wasm_bindgen(method, getter)]
    fn played(video: &Video) -> f32;
    #[wasm_bindgen(method, getter)]
    fn outcome(video: &Video) -> Option<String>;
    #[wasm_bindgen(method)]
    fn fail(video: &Video, error: JsValue);
}

/// The extension of a format that the browser can record.
pub(crate) struct Codec(String);

impl Codec {
    pub fn find() -> Result<Self, VideoError> {
        video_extension().map(Self).ok_or(VideoError::NoRecorder)
    }
}

/// Dropping the encoder cancels the video.
pub(crate) struct Encoder(Video, PathBuf);

impl Encoder {
    pub fn start(
        Codec(extension): Codec,
        size: UVec2,
        fps: u32,
        destination: impl FnOnce() -> io::Result<PathBuf>,
    ) -> Result<Self, VideoError> {
        let name = destination().map_err(VideoError::of)?.with_extension(extension);
        let video = Video::new(&name.to_string_lossy(), size.x, size.y, fps, SAMPLE_RATE);
        Ok(Self(video.map_err(|_| VideoError::NoRecorder)?, name))
    }

    pub fn has_room(&self) -> bool {
        self.0.backlog() < 2
    }

    pub fn add(&mut self, picture: Picture, samples: Vec<Sample>) {
        if let Err(error) = self.0.add(picture.pixels.as_flattened(), samples.as_flattened()) {
            self.0.fail(error);
        }
    }

    pub fn close(&mut self) {
        self.0.close();
    }

    /// Once the frames are made, they are played to the recorder.
    pub fn progress(&self, frames: f32) -> f32 {
        0.7 * frames + 0.3 * self.0.played()
    }

    pub fn outcome(&mut self) -> Option<Result<PathBuf, VideoError>> {
        let failure = self.0.outcome()?;
        Some(if failure.is_empty() { Ok(self.1.clone()) } else { Err(VideoError::Failed(failure)) })
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
