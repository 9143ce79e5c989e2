//! Chooses the palette for one frame of a GIF.

use std::cmp::Reverse;

use bevy::platform::collections::HashMap;
use color_quant::NeuQuant;

use crate::app::view::palette::Rgba;

/// The last of the 256 indices marks a pixel that has not changed.
const MAX_COLORS: usize = 255;
/// The commonest colours stay exact, or flat areas would show where a body has passed.
const EXACT: usize = 127;
/// The quantiser learns poorly from fewer pixels.
const SAMPLES: usize = 8000;

/// Returns a palette for `pixels`, and the index of the entry that is nearest to each colour.
pub(super) fn choose(pixels: impl Iterator<Item = Rgba>) -> (Vec<Rgba>, HashMap<Rgba, u8>) {
    let mut counts = HashMap::<Rgba, usize>::new();
    pixels.for_each(|pixel| *counts.entry(pixel).or_default() += 1);
    let mut all: Vec<Rgba> = counts.keys().copied().collect();
    all.sort_by_cached_key(|color| (Reverse(counts[color]), *color));
    let mut palette = all.clone();
    if all.len() > MAX_COLORS {
        let rare = &all[EXACT..];
        let samples = Vec::from_iter((0..SAMPLES).map(|index| rare[index * rare.len() / SAMPLES]));
        let learnt = NeuQuant::new(1, MAX_COLORS - EXACT, samples.as_flattened()).color_map_rgba();
        palette.truncate(EXACT);
        palette.extend_from_slice(learnt.as_chunks().0);
    }
    let nearest = |color: Rgba| {
        let distance = |entry: &Rgba| -> u32 {
            (0..3).map(|channel| u32::from(entry[channel].abs_diff(color[channel])).pow(2)).sum()
        };
        (0..palette.len()).min_by_key(|&index| distance(&palette[index])).unwrap_or(0) as u8
    };
    let indices = all.into_iter().map(|color| (color, nearest(color))).collect();
    (palette, indices)
}
