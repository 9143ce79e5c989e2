//! Chooses the few colours that a frame of a GIF may have.

use std::cmp::Reverse;

use bevy::platform::collections::HashMap;
use color_quant::NeuQuant;

use crate::app::view::palette::Rgba;

/// One more index stands for a pixel that has not changed.
pub(super) const MOST: usize = 255;
/// The commonest colours stay exact, or flat areas would show where a body has passed.
const EXACT: usize = 127;
/// The quantiser learns poorly from fewer pixels.
const SAMPLES: usize = 8000;

/// A palette for `pixels`, and the nearest entry in it to each of them.
pub(super) fn choose(pixels: impl Iterator<Item = Rgba>) -> (Vec<Rgba>, HashMap<Rgba, u8>) {
    let mut counts = HashMap::<Rgba, usize>::new();
    pixels.for_each(|pixel| *counts.entry(pixel).or_default() += 1);
    let mut all: Vec<Rgba> = counts.keys().copied().collect();
    all.sort_by_cached_key(|color| (Reverse(counts[color]), *color));
    let mut palette = all.clone();
    if all.len() > MOST {
        let rare = &all[EXACT..];
        let samples: Vec<Rgba> =
            (0..SAMPLES).map(|sample| rare[sample * rare.len() / SAMPLES]).collect();
        let learnt = NeuQuant::new(1, MOST - EXACT, samples.as_flattened()).color_map_rgba();
        palette.truncate(EXACT);
        palette.extend_from_slice(learnt.as_chunks().0);
    }
    let nearest = |color: Rgba| {
        let distance = |entry: &Rgba| -> u32 {
            (0..3).map(|channel| u32::from(entry[channel].abs_diff(color[channel])).pow(2)).sum()
        };
        (0..=u8::MAX)
            .zip(&palette)
            .min_by_key(|(_, entry)| distance(entry))
            .map_or(0, |(index, _)| index)
    };
    let indices = all.into_iter().map(|color| (color, nearest(color))).collect();
    (palette, indices)
}
