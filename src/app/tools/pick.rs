//! Finds what is under the pointer.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    Tool, Toolbox,
    pointer::Pointer,
    selection::{highlight_body, highlight_fixture},
};
use crate::app::{
    edit::{Item, group::fixture_bounds},
    view::{
        bricks,
        camera::Viewpoint,
        canvas::Canvas,
        flow::EMITTER_SIZE,
        interpolation::Drawn,
        labels,
        palette::{colors, faded},
        walls,
    },
};
use crate::physics::{
    BodyId, Hitbox, Rope,
    geometry::{Bounds, Piece, RoundedBox},
};
use crate::scene::fixture::{Fixture, FixtureId, FixtureParts};

/// The pointer picks what lies within this distance, in points.
pub(super) const REACH: f32 = 7.0;
/// With more bodies than this, hovering highlights nothing. A marquee selects at most this many.
const MAX_BODIES: usize = 20_000;

#[derive(SystemParam)]
pub(super) struct Picker<'w, 's> {
    view: Res<'w, Viewpoint>,
    bodies: Query<'w, 's, (&'static BodyId, &'static Drawn, &'static Hitbox)>,
    ropes: Query<'w, 's, (&'static BodyId, &'static Rope)>,
    fixtures: Query<'w, 's, (&'static FixtureId, FixtureParts)>,
}

impl Picker<'_, '_> {
    /// A wall wins over a body that lies on it. The wall could otherwise not be picked in a pile.
    pub fn at(&self, at: Vec2) -> Option<Item> {
        let (place, reach) = (self.view.lens.world(at), self.view.lens.metres(REACH));
        let bodies = self.bodies.iter().map(|(&id, drawn, hitbox)| {
            (Item::Body(id), hitbox.shape().separation(place - drawn.0).gap.max(0.6 * reach))
        });

        nearest(self.fixture_distances(place).chain(bodies), reach)
    }

    /// The nearest fixture, whatever bodies lie on it.
    pub fn fixture_at(&self, at: Vec2) -> Option<(FixtureId, Fixture)> {
        let distances = self.fixture_distances(self.view.lens.world(at));
        let item = nearest(distances, self.view.lens.metres(REACH))?;
        let (&id, parts) = self.fixtures.iter().find(|(id, _)| Item::Fixture(**id) == item)?;
        Some((id, Fixture::of(parts)?))
    }

    pub fn body_at(&self, at: Vec2) -> Option<BodyId> {
        let (place, reach) = (self.view.lens.world(at), self.view.lens.metres(REACH));
        let gaps = (self.bodies.iter())
            .map(|(&id, drawn, hitbox)| (id, hitbox.shape().separation(place - drawn.0).gap));
        nearest(gaps, reach)
    }

    /// The body whose anchor is there.
    pub fn anchor_at(&self, at: Vec2) -> Option<BodyId> {
        let (place, reach) = (self.view.lens.world(at), self.view.lens.metres(REACH));
        nearest(self.ropes.iter().map(|(&id, rope)| (id, rope.anchor.distance(place))), reach)
    }

    /// The upright rectangle that holds every fixture and anchor.
    pub fn built_bounds(&self) -> Bounds {
        let fixtures = self.fixtures.iter().filter_map(|(_, parts)| Fixture::of(parts));
        let bounds = fixtures.fold(Bounds::EMPTY, |all, it| all.union(fixture_bounds(&it)));
        self.ropes.iter().fold(bounds, |all, (_, rope)| all.including(rope.anchor))
    }

    /// The fixtures that lie wholly in `area`, and the bodies whose centres do.
    pub fn within(&self, area: Bounds) -> Vec<Item> {
        let is_within = |fixture: Fixture| {
            !fixture.wall().is_some_and(|wall| wall.is_gone())
                && area.contains(&fixture_bounds(&fixture))
        };
        let fixtures =
            self.fixtures.iter().filter(|&(_, parts)| Fixture::of(parts).is_some_and(is_within));
        let is_inside = |place| area.contains(&Bounds::between(place, place));
        let bodies = self.bodies.iter().filter(|(_, drawn, _)| is_inside(drawn.0));
        let bodies = bodies.take(MAX_BODIES).map(|(&id, ..)| Item::Body(id));
        fixtures.map(|(&id, _)| Item::Fixture(id)).chain(bodies).collect()
    }

    /// Finds everything that the pointer touches on its way between two places.
    pub fn along(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = Item> {
        let (steps, reach) =
            ((from.distance(to) / REACH).ceil().clamp(1.0, 300.0), self.view.lens.metres(REACH));
        let [from, to] = [from, to].map(|at| self.view.lens.world(at));
        let places =
            (1..=steps as u16).map(move |step| from.lerp(to, f64::from(step) / f64::from(steps)));
        let fixtures = places.flat_map(|place| self.fixture_distances(place));
        let bodies = self.bodies.iter().map(move |(&id, drawn, hitbox)| {
            let fraction = ((drawn.0 - from).dot(to - from) / from.distance_squared(to).max(1e-18))
                .clamp(0.0, 1.0);
            (Item::Body(id), hitbox.shape().separation(from.lerp(to, fraction) - drawn.0).gap)
        });
        let distances = fixtures.chain(bodies);
        distances.filter(move |&(_, distance)| distance <= 0.7 * reach).map(|(item, _)| item)
    }

    fn fixture_distances(&self, place: DVec2) -> impl Iterator<Item = (Item, f64)> {
        let lens = self.view.lens;
        self.fixtures.iter().map(
            move |(&id, (wall, emitter, zone, counter, label, portal, switch))| {
                let mut distance = f64::INFINITY;
                if let Some(wall) = wall.filter(|wall| !wall.is_gone()) {
                    let shape = wall.shape();
                    let local = wall.motion().map_or(place, |motion| motion.pose(0.0).undo(place));
                    shape.pieces(|piece| {
                        distance = distance.min(piece.separation(local, default()).gap)
                    });
                    // A brick or a peg is picked by its inside too.
                    if (bricks::is_brick(shape, &wall.effects())
                        || walls::as_peg(&lens, shape).is_some())
                        && shape.bounds().contains(&Bounds::around(local, DVec2::ZERO))
                    {
                        distance = distance.min(lens.metres(0.5 * REACH));
                    }
                    if local.distance(shape.center()) < lens.metres(REACH)
                        && distance < lens.metres(3.0 * REACH)
                    {
                        distance = 0.0;
                    }
                } else if let Some(emitter) = emitter {
                    distance = place.distance(emitter.position) - lens.metres(EMITTER_SIZE);
                } else if let Some(portal) = portal {
                    let gap =
                        |[a, b]: [DVec2; 2]| Piece::segment(a, b).separation(place, default()).gap;
                    distance = gap(portal.from).min(gap(portal.to)) - lens.metres(0.5 * REACH);
                } else if let Some(region) = (zone.map(|it| it.region))
                    .or(counter.map(|it| it.region))
                    .or(switch.map(|it| it.region))
                {
                    let outline = RoundedBox::new(region.size() * 0.5 + 1e-12, 0.0);
                    distance = outline
                        .separation(place - region.center())
                        .gap
                        .max(lens.metres(0.65 * REACH));
                } else if label.is_some_and(|it| {
                    labels::extent(&lens, it).inflate(3.0).contains(lens.screen(place))
                }) {
                    distance = 0.0;
                }
                (Item::Fixture(id), distance)
            },
        )
    }
}

fn nearest<T>(distances: impl Iterator<Item = (T, f64)>, reach: f64) -> Option<T> {
    let near = distances.filter(|&(_, distance)| distance <= reach);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(item, _)| item)
}

pub(super) fn draw_hover(
    pointer: Res<Pointer>,
    toolbox: Res<Toolbox>,
    picker: Picker,
    mut canvas: ResMut<Canvas>,
) {
    let color = match toolbox.tool {
        Tool::Select => colors().accent,
        Tool::Erase => colors().reversal,
        _ => return,
    };
    let lens = &picker.view.lens;
    let hover = pointer.hover.filter(|_| picker.bodies.count() <= MAX_BODIES);
    match hover.and_then(|at| picker.at(at)) {
        Some(Item::Body(id)) => {
            for (_, drawn, hitbox) in picker.bodies.iter().filter(|body| *body.0 == id) {
                highlight_body(&mut canvas, lens, drawn.0, hitbox, faded(color, 0.5));
            }
        }
        Some(Item::Fixture(id)) => {
            let found = picker.fixtures.iter().filter(|found| *found.0 == id);
            for fixture in found.filter_map(|found| Fixture::of(found.1)) {
                highlight_fixture(&mut canvas, lens, &fixture, 0.0, faded(color, 0.15));
            }
        }
        None => {}
    }
}
