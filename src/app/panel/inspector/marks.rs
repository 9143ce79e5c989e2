//! The values of a counter or a label.

use bevy_egui::egui::Ui;

use super::{POSITION, flow};
use crate::app::{
    language::{Phrase, phrase, tr},
    panel::{
        kind::color_row,
        tips::Tip,
        widgets::{Dial, Unit, choice, text_row},
    },
};
use crate::scene::{
    counter::{Counter, Tally},
    fixture::Label,
    keys::{COUNTER, LABEL},
    limits,
};

const BINS: Dial =
    Dial::new(phrase!("counter-bins"), Unit::None, 1.0..=40.0, COUNTER.range("bins"), 0);
const LETTERS: Dial =
    Dial::new(phrase!("label-size"), Unit::None, 8.0..=48.0, LABEL.range("size"), 0);
const TALLIES: [(Tally, Phrase); 2] =
    [(Tally::Inside, phrase!("counter-inside")), (Tally::Entered, phrase!("counter-entered"))];

pub(super) fn counter(ui: &mut Ui, counter: &mut Counter) {
    let (before, mut bins) = ((counter.region, counter.bins, counter.color), counter.bins as f64);
    BINS.show(ui, &mut bins);
    counter.bins = bins.round() as usize;
    choice(ui, None, &mut counter.shows, &TALLIES);
    color_row(ui, [phrase!("counter-color"), phrase!("counter-any-color")], &mut counter.color);
    flow::region(ui, &mut counter.region);
    let is_cleared = ui.button(tr!("counter-clear")).tip(phrase!("counter-clear").tip()).clicked();
    if is_cleared || before != (counter.region, counter.bins, counter.color) {
        counter.entered.clear();
    }
}

pub(super) fn label(ui: &mut Ui, label: &mut Label) {
    let mut text = label.text.clone();
    // One with no text could never be found again.
    if text_row(ui, phrase!("label-text"), &mut text) && !text.trim().is_empty() {
        label.text = text.chars().take(limits::LABEL_LETTERS).collect();
    }
    LETTERS.show(ui, &mut label.size);
    POSITION.pair(ui, &mut label.position);
}
