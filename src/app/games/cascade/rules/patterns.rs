//! The designs that boards are laid out on.

use bevy::math::DVec2;
use rand::RngExt;

use crate::physics::geometry::direction;
use crate::scene::placement::Random;

/// The middle of the field of pegs, in metres.
const MIDDLE: DVec2 = DVec2::new(0.0, -0.7);
/// How far the field reaches from its middle.
const REACH: DVec2 = DVec2::new(3.95, 3.55);
/// The usual distance between neighbouring pegs.
const STEP: f64 = 0.86;
const MIN_DISTANCE: f64 = 0.74;
/// A peg that only fills a gap in the pattern keeps further away.
const MIN_FILLER_DISTANCE: f64 = 1.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Peg,
    /// A brick that lies along this direction.
    Brick(DVec2),
    Bumper,
}

pub(super) type Spot = (DVec2, Form);
pub(super) type Pattern = fn(&mut Sketch, f64);

/// A run starts with the patterns that have no bricks. The number, from 0 to 1, varies a pattern.
pub(super) const OPEN: [Pattern; 5] = [lattice, sunflower, spiral, flowers, hearts];
pub(super) const SHELTERED: [Pattern; 6] = [waves, rings, bowls, chevrons, towers, diamonds];

/// The spots of a pattern, centred on the origin.
#[derive(Default)]
pub(super) struct Sketch(Vec<Spot>);

pub(super) fn lay_out(pattern: Pattern, random: &mut Random) -> Vec<Spot> {
    let mut sketch = Sketch::default();
    pattern(&mut sketch, random.random());
    grid(1.1).for_each(|place| sketch.place(place, Form::Peg, MIN_FILLER_DISTANCE));
    let mirror = DVec2::new(if random.random() { 1.0 } else { -1.0 }, 1.0);
    let placed = |(place, form): Spot| {
        let form = if let Form::Brick(way) = form { Form::Brick(way * mirror) } else { form };
        (MIDDLE + place * mirror, form)
    };
    sketch.0.into_iter().map(placed).collect()
}

impl Sketch {
    fn place(&mut self, place: DVec2, form: Form, room: f64) {
        if place.abs().cmple(REACH).all() && self.0.iter().all(|it| it.0.distance(place) >= room) {
            self.0.push((place, form));
        }
    }

    fn add(&mut self, place: DVec2, form: Form) {
        self.place(place, form, MIN_DISTANCE);
    }

    /// Spots at even steps along `curve`, from 0 to 1, with one at each end.
    fn trace(&mut self, is_brick: impl Fn(u32) -> bool, curve: impl Fn(f64) -> DVec2) {
        let points: Vec<DVec2> = (0..=2000).map(|step| curve(f64::from(step) / 2000.0)).collect();
        let length: f64 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        let step = length / (length / STEP).floor().max(1.0) - 1e-9;
        let (mut count, mut gone) = (0, 0.0);
        for ends in points.windows(2) {
            gone += ends[0].distance(ends[1]);
            if gone >= f64::from(count) * step {
                let brick = Form::Brick((ends[1] - ends[0]).normalize_or(DVec2::X));
                self.add(ends[1], if is_brick(count) { brick } else { Form::Peg });
                count += 1;
            }
        }
    }

    fn pegs(&mut self, curve: impl Fn(f64) -> DVec2) {
        self.trace(|_| false, curve);
    }

    fn bricks(&mut self, curve: impl Fn(f64) -> DVec2) {
        self.trace(|_| true, curve);
    }
}

/// Staggered rows, from the top.
fn grid(step: f64) -> impl Iterator<Item = DVec2> {
    (0..12).flat_map(move |row| {
        let (shift, y) = (0.5 * f64::from(row % 2), REACH.y - 0.1 - 0.9 * step * f64::from(row));
        (-6..=6).map(move |column| DVec2::new(step * (f64::from(column) + shift), y))
    })
}

/// The arc between two angles in degrees.
fn arc(center: DVec2, radius: f64, from: f64, to: f64) -> impl Fn(f64) -> DVec2 {
    move |share| center + radius * direction(from + (to - from) * share)
}

fn line(from: DVec2, to: DVec2) -> impl Fn(f64) -> DVec2 {
    move |share| from.lerp(to, share)
}

fn lattice(sketch: &mut Sketch, variety: f64) {
    grid(0.96 + 0.14 * variety).for_each(|place| sketch.add(place, Form::Peg));
}

fn sunflower(sketch: &mut Sketch, variety: f64) {
    sketch.add(DVec2::ZERO, Form::Bumper);
    for seed in (3..100).map(f64::from) {
        sketch.add(0.52 * seed.sqrt() * direction(137.508 * seed + 360.0 * variety), Form::Peg);
    }
}

fn spiral(sketch: &mut Sketch, variety: f64) {
    for arm in [0.0, 120.0, 240.0] {
        let start = arm + 120.0 * variety;
        sketch.pegs(|share| (0.55 + 4.9 * share) * direction(start + 500.0 * share));
    }
}

fn flowers(sketch: &mut Sketch, variety: f64) {
    for center in [[0.0, 0.0], [-2.6, 2.1], [2.6, 2.1], [-2.6, -2.1], [2.6, -2.1]].map(DVec2::from)
    {
        sketch.add(center, Form::Bumper);
        sketch.pegs(arc(center, 1.25, 40.0 * variety, 40.0 * variety + 360.0));
    }
}

fn hearts(sketch: &mut Sketch, variety: f64) {
    for (size, side) in [3.7, 2.5, 1.2].into_iter().flat_map(|size| [(size, 1.0), (size, -1.0)]) {
        sketch.pegs(|share| {
            let cosine = |times: f64| direction(times * 180.0 * share).x;
            let (sine, dip) = (direction(180.0 * share).y, 4.0 + variety);
            let y = 13.0 * cosine(1.0) - dip * cosine(2.0) - 2.0 * cosine(3.0) - cosine(4.0) + 2.2;
            size * DVec2::new(side * sine * sine * sine, y / 15.5)
        });
    }
}

fn waves(sketch: &mut Sketch, variety: f64) {
    for row in 0..6 {
        let wave = |share: f64| {
            let swell = 0.45 * direction(540.0 * share + 360.0 * variety).y;
            DVec2::new(7.8 * (share - 0.5), 3.0 - 1.2 * f64::from(row) + swell)
        };
        sketch.trace(|count| row % 2 == 1 && (count + row) % 5 < 3, wave);
    }
}

fn rings(sketch: &mut Sketch, variety: f64) {
    sketch.add(DVec2::ZERO, Form::Bumper);
    let ring = |radius| arc(DVec2::ZERO, radius, 90.0 * variety, 90.0 * variety + 360.0);
    sketch.pegs(ring(1.15));
    sketch.trace(|count| count % 4 > 0, ring(2.25));
    sketch.pegs(ring(3.35));
    sketch.pegs(ring(4.45));
}

fn bowls(sketch: &mut Sketch, variety: f64) {
    let top = 2.2 + 0.5 * variety;
    for center in [[-2.5, top], [2.5, top], [0.0, 0.4], [-2.5, -1.9], [2.5, -1.9]].map(DVec2::from)
    {
        sketch.bricks(arc(center, 1.35, 195.0, 345.0));
        sketch.pegs(arc(center, 0.5, 200.0, 340.0));
    }
}

fn chevrons(sketch: &mut Sketch, variety: f64) {
    for (row, side) in (0..8).flat_map(|row| [(row, 1.0), (row, -1.0)]) {
        let tip = DVec2::new(0.45 * side, 4.6 - 1.15 * f64::from(row));
        let arm = line(tip, tip + DVec2::new(3.45 * side, -1.3 - 0.6 * variety));
        sketch.trace(|count| row % 3 == 2 && count < 3, arm);
    }
}

fn towers(sketch: &mut Sketch, variety: f64) {
    for (x, top) in [(-3.0, 0.6), (-1.0, 2.0), (1.0, 2.0), (3.0, 0.6)] {
        let top = DVec2::new(x, top + 0.6 * variety);
        sketch.add(top + DVec2::Y, Form::Bumper);
        sketch.bricks(line(top, top - 3.5 * DVec2::Y));
    }
    for x in [-3.9, -2.0, 0.0, 2.0, 3.9] {
        sketch.pegs(line(DVec2::new(x, 3.2), DVec2::new(x, -3.4)));
    }
}

fn diamonds(sketch: &mut Sketch, variety: f64) {
    sketch.add(DVec2::ZERO, Form::Bumper);
    for (rank, size) in (0..).zip([1.6, 3.0 + 0.3 * variety, 4.7, 6.2]) {
        for corner in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            let side = line(size * corner, size * corner.perp());
            sketch.trace(|count| rank == 1 && (1..4).contains(&count), side);
        }
    }
}
