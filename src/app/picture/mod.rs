//! Screenshots, GIFs, videos and thumbnails, drawn from the canvas by the window's own shader.

pub(crate) mod draw_list;
pub(crate) mod encoder;
mod figure;
pub(crate) mod film;
pub(crate) mod gif_encoder;
pub(crate) mod headless_view;
mod quantize;
pub(crate) mod rasterizer;
pub(crate) mod recorder;
mod text;
pub(crate) mod thumbnails;
pub(crate) mod video;
pub(crate) mod video_source;

use bevy::prelude::*;

use crate::app::view::palette::Rgba;

pub(crate) struct Picture {
    pub size: UVec2,
    /// The pixels are in rows, from the top left.
    pub pixels: Vec<Rgba>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PictureError {
    #[error("the graphics driver did not return the picture")]
    Lost,
    #[error(transparent)]
    Png(#[from] png::EncodingError),
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
}

impl Picture {
    pub fn to_png(&self) -> Result<Vec<u8>, PictureError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
