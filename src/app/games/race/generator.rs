//! Fills a region with rows of the editor's parts, as a seed decides.

use bevy::math::DVec2;
use rand::{RngExt, SeedableRng};

use crate::app::{
    edit::{Group, Similarity},
    files::parts::{BUILT_IN_PARTS, Part},
    language::{Phrase, phrase},
};
use crate::physics::geometry::Bounds;
use crate::scene::{fixture::Fixture, placement::Random};

/// The rows are laid out for a region of this width, and then scaled to the real one.
const WIDTH: f64 = 8.0;
/// A region that is higher than this, at that width, is empty below it.
const GREATEST_HEIGHT: f64 = 400.0;

const FUNNEL: Phrase = phrase!("part-funnel");
const PEGS: Phrase = phrase!("part-peg-field");
const ZIGZAG: Phrase = phrase!("part-zigzag");
const SPINNER: Phrase = phrase!("part-spinner");
const SEESAW: Phrase = phrase!("part-seesaw");
const BOWL: Phrase = phrase!("part-bowl");
const SPLITTER: Phrase = phrase!("part-splitter");

/// Parts that lie across the whole width. No gap in or beside them is narrow enough to hold a marble.
struct Row {
    height: f64,
    /// Each part, with its scale and the place of its origin from the middle of the row's top.
    parts: &'static [(Phrase, f64, [f64; 2])],
}

const ROWS: [Row; 7] = [
    Row { height: 7.6, parts: &[(ZIGZAG, 2.0, [0.0, -4.0])] },
    Row { height: 4.8, parts: &[(BOWL, 2.5, [0.0, -2.0])] },
    Row { height: 7.2, parts: &[(FUNNEL, 2.0, [0.0, -2.0]), (SEESAW, 1.8, [0.0, -5.6])] },
    Row { height: 8.4, parts: &[(FUNNEL, 2.0, [0.0, -2.0]), (SPLITTER, 1.6, [0.0, -6.3])] },
    Row { height: 6.8, parts: &[(FUNNEL, 2.0, [0.0, -2.0]), (PEGS, 0.8, [0.0, -5.5])] },
    Row {
        height: 6.2,
        parts: &[
            (SPINNER, 1.4, [-2.0, -1.6]),
            (SPINNER, 1.4, [2.0, -1.6]),
            (SPINNER, 1.4, [0.0, -4.4]),
        ],
    },
    Row { height: 2.8, parts: &[(PEGS, 0.75, [-1.875, -1.2]), (PEGS, 0.75, [1.875, -1.2])] },
];

/// Every row is dealt once before any comes again, which keeps a course varied.
pub(super) fn generate(region: Bounds, seed: u64) -> Vec<Fixture> {
    let (mut random, scale) = (Random::seed_from_u64(seed), region.size().x / WIDTH);
    let height = if scale > 0.0 { (region.size().y / scale).min(GREATEST_HEIGHT) } else { 0.0 };
    let top = DVec2::new(region.center().x, region.max.y);
    let (mut fixtures, mut depth, mut deck) = (Vec::new(), 0.0, Vec::<&Row>::new());
    loop {
        let fits = |row: &&Row| depth + row.height <= height;
        deck.retain(fits);
        if deck.is_empty() {
            deck.extend(ROWS.iter().filter(fits));
        }
        if deck.is_empty() {
            return fixtures;
        }
        let row = deck.swap_remove(random.random_range(0..deck.len() as u64) as usize);
        for &(name, size, [x, y]) in row.parts {
            let mut part = part(name);
            if random.random() {
                part = part.transformed(&Similarity::mirror_x(DVec2::ZERO));
            }
            let place = top + scale * DVec2::new(x, y - depth);
            let placement = Similarity::scale(DVec2::ZERO, scale * size).then_shift(place);
            fixtures.extend(part.transformed(&placement).fixtures);
        }
        depth += row.height;
    }
}

fn part(name: Phrase) -> Group {
    let text = BUILT_IN_PARTS.iter().find(|(own, _)| *own == name).map(|&(_, text)| text);
    text.and_then(|text| Part::parse(text, name.0).ok()).expect("a test reads each part").group
}
