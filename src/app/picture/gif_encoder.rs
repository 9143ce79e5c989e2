//! Encodes pictures as a GIF that loops. Each frame holds only the pixels that have changed.

use super::{Picture, PictureError, quantize};

/// Browsers show a frame of fewer hundredths of a second for a whole tenth.
const SHORTEST_DELAY: u64 = 2;

#[derive(Default)]
pub(crate) struct GifEncoder {
    /// The encoder, and the latest picture.
    started: Option<(gif::Encoder<Vec<u8>>, Picture)>,
    seconds: f64,
    /// The sum of the frames' delays, which is kept close to `seconds`.
    hundredths: u64,
}

impl GifEncoder {
    /// Shows `picture` for `seconds`. All pictures must have the same size.
    pub fn add(&mut self, picture: Picture, seconds: f64) -> Result<(), PictureError> {
        let (width, height) = (picture.size.x as u16, picture.size.y as u16);
        let (mut encoder, previous) = match self.started.take() {
            Some((encoder, previous)) => (encoder, previous.pixels),
            None => {
                let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
                encoder.set_repeat(gif::Repeat::Infinite)?;
                (encoder, Vec::new())
            }
        };
        let changes = (picture.pixels.iter().enumerate())
            .map(|(index, pixel)| (previous.get(index) != Some(pixel)).then_some(*pixel));
        let (palette, indices) = quantize::choose(changes.clone().flatten());
        let unchanged = palette.len() as u8;
        self.seconds += seconds;
        let end = (self.seconds * 100.0).round() as u64;
        let delay = end.saturating_sub(self.hundredths).max(SHORTEST_DELAY);
        self.hundredths += delay;
        let rgb = palette.iter().flat_map(|color| &color[..3]).chain(&[0; 3]);
        let buffer = changes.map(|change| change.map_or(unchanged, |pixel| indices[&pixel]));
        encoder.write_frame(&gif::Frame {
            width,
            height,
            delay: delay as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(unchanged),
            palette: Some(rgb.copied().collect()),
            buffer: buffer.collect(),
            ..Default::default()
        })?;
        self.started = Some((encoder, picture));
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>, PictureError> {
        Ok(self.started.ok_or(PictureError::Lost)?.0.into_inner()?)
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;

    #[test]
    fn a_clip_plays_back_with_its_flat_colour_exact_and_its_length_kept() {
        const FLAT: [u8; 4] = [22, 27, 40, 255];
        // A patch of 900 colours moves over a flat ground, and then rests.
        let picture = |frame: u32| {
            let left = 3 * frame.min(7);
            let pixel = |index: u32| match ((index % 64).wrapping_sub(left), index / 64) {
                (x @ 0..30, y @ 0..30) => [100 + 3 * x as u8, 100 + 3 * y as u8, 200, 255],
                _ => FLAT,
            };
            Picture { size: UVec2::new(64, 40), pixels: (0..64 * 40).map(pixel).collect() }
        };
        let mut clip = GifEncoder::default();
        (0..9).for_each(|frame| clip.add(picture(frame), 1.0 / 30.0).unwrap());
        let bytes = clip.finish().unwrap();

        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let (mut screen, mut delays) = (vec![[0; 4]; 64 * 40], Vec::new());
        for (frame, shown) in (0..).zip(options.read_info(&*bytes).unwrap()) {
            let shown = shown.unwrap();
            delays.push(shown.delay);
            let pixels = screen.iter_mut().zip(shown.buffer.as_chunks::<4>().0);
            for ((old, new), wanted) in pixels.zip(picture(frame).pixels) {
                *old = if new[3] == 0 { *old } else { *new };
                let allowed = if wanted == FLAT { 0 } else { 12 };
                let is_close = (0..4).all(|part| old[part].abs_diff(wanted[part]) <= allowed);
                assert!(is_close, "{old:?} for {wanted:?}");
            }
        }
        assert_eq!((delays.len(), delays.iter().sum::<u16>()), (9, 30));
    }
}
