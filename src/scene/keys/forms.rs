//! Readers for the values that are more than one number, pair or word.

use bevy::math::DVec2;

use crate::physics::{LayerMask, geometry::Bounds};
use crate::scene::{
    SceneError,
    cause::cause,
    field::Field,
    limits::{self, Range},
    prediction::{self, Tolerance},
    race::{self, Entrant},
};

type Read<T> = Result<T, SceneError>;

pub(super) fn counter(field: &Field) -> Read<u64> {
    field.whole(limits::HIGHEST_COUNT)
}

pub(super) fn seed(field: &Field) -> Read<u64> {
    field.whole(u64::MAX)
}

pub(super) fn count(field: &Field, range: Range) -> Read<usize> {
    Ok(field.whole(*range.end() as u64)? as usize)
}

pub(super) fn whole_number(field: &Field, range: Range) -> Read<u64> {
    field.number(range.clone())?;
    field.whole(*range.end() as u64)
}

pub(super) fn positive_count(field: &Field, range: Range) -> Read<usize> {
    whole_number(field, range).map(|count| count as usize)
}

pub(super) fn counts(field: &Field) -> Read<Vec<u64>> {
    field.list("[0, 3, 1]", counter)
}

pub(super) fn layer_numbers(field: &Field) -> Read<LayerMask> {
    let layers =
        field.list("[0, 2]", |item| item.whole(31).map(|it| LayerMask::layer(it as u32)))?;
    Ok(layers.into_iter().fold(LayerMask::NONE, |all, layer| all | layer))
}

pub(super) fn masses(field: &Field) -> Read<Vec<f64>> {
    field.list("[1, 100]", |item| item.number(limits::MASS))
}

pub(super) fn label(field: &Field) -> Read<String> {
    let (text, limit) = (field.text()?, limits::LABEL_LETTERS);
    if text.chars().count() > limit {
        return Err(field.error(cause!("long-label", "is longer than {limit} characters", limit)));
    }
    Ok(text)
}

pub(super) fn choices(field: &Field) -> Read<Vec<String>> {
    let (example, limit) = ("[\"Faster\", \"Slower\"]", limits::CHOICES);
    if !(2..=limit).contains(&field.count(example)?) {
        let cause = cause!("choice-count", "must list from 2 to {limit} answers", limit);
        return Err(field.error(cause));
    }
    field.list(example, |item| item.text())
}

pub(super) fn choice_number(field: &Field) -> Read<usize> {
    positive_count(field, 1.0..=limits::CHOICES as f64)
        .map_err(|_| field.error(prediction::not_a_choice()))
}

pub(super) fn tolerance(field: &Field) -> Read<Tolerance> {
    let range = 0.0..=1e30;
    match field.percent_digits().and_then(|digits| digits.parse().ok()) {
        Some(percent) if range.contains(&percent) => Ok(Tolerance::Percent(percent)),
        _ => field.number(range).map(Tolerance::Amount),
    }
}

pub(super) fn run_number(field: &Field) -> Read<u32> {
    field.whole(u32::MAX.into()).map(|seed| seed as u32)
}

pub(super) fn point(field: &Field) -> Read<DVec2> {
    field.vector(limits::COORDINATE)
}

pub(super) fn region(field: &Field) -> Read<Bounds> {
    let [x0, y0, x1, y1] = field.numbers("[left, bottom, right, top]", limits::COORDINATE)?;
    let region = Bounds { min: DVec2::new(x0, y0), max: DVec2::new(x1, y1) };
    if region.size().min_element() < 0.0 {
        let cause =
            cause!("region-order", "must be [left, bottom, right, top], smaller values first");
        return Err(field.error(cause));
    }
    Ok(region)
}

pub(super) fn points(field: &Field) -> Read<Vec<DVec2>> {
    let example = "[[-1, 0], [1, 0]]";
    if field.count(example)? > limits::WALL_SEGMENTS + 1 {
        return Err(field.error(limits::too_many_segments()));
    }
    let points = field.list(example, point)?;
    if points.iter().all(|point| point.distance(points[0]) < limits::SHORTEST_WALL) {
        return Err(field.error(cause!(
            "two-points",
            "needs at least two different points, as in [[-1, 0], [1, 0]]"
        )));
    }
    Ok(points)
}

pub(super) fn segment(field: &Field) -> Read<[DVec2; 2]> {
    let example = "[[-1, 0], [1, 0]]";
    match field.list(example, point)?[..] {
        [first, second] if first.distance(second) >= limits::SHORTEST_WALL => Ok([first, second]),
        [_, _] => {
            Err(field.error(cause!("no-length", "has no length: its two ends are one point")))
        }
        _ => Err(field.error(cause!("two-ends", "needs two ends, as in {example}", example))),
    }
}

pub(super) fn hinge_limits(field: &Field) -> Read<[f64; 2]> {
    match field.numbers("[least, most]", limits::ANGLE)? {
        [least, most] if least <= 0.0 && most >= 0.0 => Ok([least, most]),
        _ => Err(field.error(cause!(
            "limits",
            "are degrees from where the wall is drawn, so the first is 0 or less and the second 0 or \
             more, as in [-20, 20]"
        ))),
    }
}

/// Outer spaces do not count, since nobody sees them.
pub(super) fn switch_name(field: &Field) -> Read<String> {
    match label(field)?.trim() {
        "" => Err(field.error(cause!("no-name", "is empty. Give the switch a name."))),
        name => Ok(name.to_owned()),
    }
}

pub(super) fn body_ids(field: &Field) -> Read<Vec<u64>> {
    let mut ids = counts(field)?;
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

pub(super) fn arc(field: &Field) -> Read<[f64; 2]> {
    let [from, to] = field.numbers("[from, to]", limits::ANGLE)?;
    if (to - from).abs() < limits::NARROWEST_ARC {
        return Err(field.error(cause!(
            "empty-arc",
            "starts and ends at one angle. For a whole circle, leave it out."
        )));
    }
    Ok([from, to])
}

pub(super) fn k_range(field: &Field) -> Read<[f64; 2]> {
    match field.numbers("[least, most]", limits::RESTITUTION)? {
        [least, most] if least <= most => Ok([least, most]),
        _ => Err(field.error(cause!("smaller-first", "must be [least, most], the smaller first"))),
    }
}

pub(super) fn walls(field: &Field) -> Read<Vec<[DVec2; 2]>> {
    field.list("[[-1, 0, 1, 0]]", |item| {
        let [x0, y0, x1, y1] = item.numbers("[x1, y1, x2, y2]", limits::COORDINATE)?;
        Ok([DVec2::new(x0, y0), DVec2::new(x1, y1)])
    })
}

pub(super) fn targets(field: &Field) -> Read<Vec<(f64, DVec2)>> {
    let target = |[time, x, y]: [f64; 3]| (time, DVec2::new(x, y));
    let read = |item: &Field| item.numbers("[time, x, y]", limits::COORDINATE).map(target);
    in_time_order(field, field.list("[[0.5, 1, 2]]", read)?)
}

pub(super) fn presses(field: &Field) -> Read<Vec<(f64, u8)>> {
    let press = |[time, keys]: [f64; 2]| (time, keys as u8);
    let read = |item: &Field| item.numbers("[time, keys]", 0.0..=10_000.0).map(press);
    in_time_order(field, field.list("[[0.5, 1]]", read)?)
}

pub(super) fn restitution_changes(field: &Field) -> Read<Vec<(f64, f64)>> {
    let read = |item: &Field| match item.numbers("[time, K]", limits::GATE_SECONDS)? {
        [time, k] if limits::RESTITUTION.contains(&k) => Ok((time, k)),
        _ => Err(item.error(cause!("changed-k", "each K must be from 0 to 10"))),
    };
    in_time_order(field, field.list("[[2.5, 0.8]]", read)?)
}

pub(super) fn entrants(field: &Field) -> Read<Vec<Entrant>> {
    let read = |item: &Field| Entrant::parse(&item.text()?).map_err(|cause| item.error(cause));
    let entrants = Vec::from_iter(field.list("[\"Red\", \"Blue*3\"]", read)?.into_iter().flatten());
    if !entrants.is_empty() {
        race::check_count(&entrants).map_err(|cause| field.error(cause))?;
    }
    Ok(entrants)
}

fn in_time_order<T>(field: &Field, items: Vec<(f64, T)>) -> Read<Vec<(f64, T)>> {
    match items.is_sorted_by_key(|&(time, _)| time) {
        true => Ok(items),
        false => Err(field.error(cause!("time-order", "must be in time order"))),
    }
}

/// The `range` is that of each contact's second number.
pub(super) fn contacts(field: &Field, range: Range) -> Read<Vec<(u64, u64, DVec2)>> {
    let form = "[body, other, [fx, fy]]";
    field.list("[[body, other, [fx, fy]]]", |item| {
        let [body, other, force] = Vec::from_iter(item.items_like(form)?.take(4))[..] else {
            return Err(item.error(cause!("item-form", "each item must be {form}", form)));
        };
        Ok((
            counter(&body)?,
            other.whole(*range.end() as u64)?,
            force.vector(limits::SIMULATED_VALUE)?,
        ))
    })
}

pub(super) fn forces(field: &Field) -> Read<Vec<f64>> {
    field.list("[force]", |item| item.number(limits::SIMULATED_VALUE))
}
