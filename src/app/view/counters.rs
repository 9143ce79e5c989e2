//! Each counter, with its histogram in it.

use bevy::prelude::*;

use super::{
    camera::Lens,
    canvas::Canvas,
    context::DrawContext,
    labels::{Label, Placement},
    palette::{self, Rgba, colors, faded},
};
use crate::app::language::{grouped, tr};
use crate::scene::{
    counter::{Count, CountedParts, Counter, Tally},
    fixture::FixtureId,
};

/// The room for a number above the highest bar, and the least width of a marked bin, in points.
const HEADROOM: f32 = 20.0;
const NARROWEST: f32 = 5.0;
const ROOM_FOR_CAPTION: Vec2 = Vec2::new(150.0, 30.0);
const CAPTION_SIZE: f32 = 18.0;
/// The bars of a few bodies are not drawn full height.
const LEAST_SCALE: u64 = 5;

pub(super) fn draw(
    DrawContext { mut canvas, view, .. }: DrawContext,
    counters: Query<(&FixtureId, &Counter)>,
    bodies: Query<CountedParts>,
) {
    for count in Count::take(counters, bodies) {
        outline(&mut canvas, &view.lens, count.counter);
        // A lone bar would always be full.
        let show = if count.counter.bins == 1 { total } else { histogram };
        show(&mut canvas, &view.lens, &count);
    }
}

pub(crate) fn color(counter: &Counter) -> Rgba {
    counter.color.map_or(colors().accent, palette::own)
}

pub(crate) fn outline(canvas: &mut Canvas, lens: &Lens, counter: &Counter) {
    let (rect, color) = (lens.rect(counter.region), faded(color(counter), 0.7));
    canvas.frame(rect, 1.0, color);
    let width = rect.width() / counter.bins as f32;
    for bin in (1..counter.bins).filter(|_| width >= NARROWEST) {
        let foot = rect.max.with_x(rect.min.x + width * bin as f32);
        canvas.line(foot, foot - Vec2::Y * rect.height().min(6.0), 1.0, color);
    }
}

/// Shows the count as a number, with a caption if there is room.
fn total(canvas: &mut Canvas, lens: &Lens, count: &Count) {
    let (counter, rect) = (count.counter, lens.rect(count.counter.region));
    let number = grouped(count.get(counter.shows, 0));
    let is_roomy = rect.size().cmpge(ROOM_FOR_CAPTION).all();
    let (text, size) = match is_roomy {
        true => (tr!("counter-total", caption = caption(counter), number = number), CAPTION_SIZE),
        false => (number, Label::SIZE),
    };
    let (center, color) = (rect.center(), colors().text);
    canvas.labels.push(Label { center, text, color, placement: Placement::Pinned, size });
}

pub(crate) fn caption(counter: &Counter) -> String {
    match counter.shows {
        Tally::Inside => tr!("counter-inside"),
        Tally::Entered => tr!("counter-entered"),
    }
}

fn histogram(canvas: &mut Canvas, lens: &Lens, count: &Count) {
    let (counter, rect) = (count.counter, lens.rect(count.counter.region));
    let (width, color) = (rect.width() / counter.bins as f32, color(counter));
    let most = count.all(counter.shows).max().unwrap_or(0);
    let step = (rect.height() - HEADROOM).max(0.5 * rect.height()) / most.max(LEAST_SCALE) as f32;
    let has_numbers = Label::room_for(&grouped(most)).x - 6.0 <= width;
    for (bin, number) in count.all(counter.shows).enumerate() {
        let left = rect.min.x + width * bin as f32;
        let top = rect.max.y - step * number as f32;
        if number > 0 {
            canvas.rectangle(Rect::new(left, top, left + width, rect.max.y), faded(color, 0.2));
            canvas.line(Vec2::new(left + 1.0, top), Vec2::new(left + width - 1.0, top), 2.5, color);
        }
        if has_numbers {
            let place = Vec2::new(left + 0.5 * width, top - 10.0);
            canvas.placed_label(Placement::Pinned, place, grouped(number), colors().text);
        }
    }
}
