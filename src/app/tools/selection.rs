//! The selection and its highlight.

use std::collections::BTreeSet;

use bevy::{ecs::query::QueryItem, math::DVec2, prelude::*};

use crate::app::{
    edit::{
        Group, Item,
        group::{body_bounds, fixture_bounds},
    },
    files::preferences::Preferences,
    history::tracks::Tracks,
    session::{Added, SceneLoaded, playback::Playback},
    view::{
        camera::{Lens, Viewpoint},
        canvas::Canvas,
        flow::EMITTER_SIZE,
        forecast::PathPreview,
        interpolation::Drawn,
        labels,
        palette::{Rgba, colors, faded},
        portals, walls,
    },
};
use crate::physics::{
    BodyId, Hitbox, Motion, Position, Rope, Spin, Velocity, WorldSettings, geometry::Bounds,
};
use crate::scene::{
    Body, BodyKind,
    capture::KindParts,
    fixture::{Fixture, FixtureId, FixtureParts},
};

#[derive(Resource, Default)]
pub(crate) struct Selection {
    /// A removed item stays in this set, so that it is selected again when a rewind brings it back.
    pub items: BTreeSet<Item>,
    /// The selected bodies and fixtures that exist, as they are in this frame.
    pub bodies: Vec<(Entity, Body)>,
    pub fixtures: Vec<(FixtureId, Fixture)>,
}

/// Makes these items the selection.
#[derive(Message)]
pub(crate) struct Select(pub Vec<Item>);

impl Selection {
    pub fn len(&self) -> usize {
        self.bodies.len() + self.fixtures.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn lone_body(&self) -> Option<&Body> {
        self.bodies.first().filter(|_| self.len() == 1).map(|(_, body)| body)
    }

    pub fn lone_fixture(&self) -> Option<&(FixtureId, Fixture)> {
        self.fixtures.first().filter(|_| self.len() == 1)
    }

    /// The bounds of each body, and then of each fixture.
    pub fn each_bounds(&self) -> impl Iterator<Item = Bounds> {
        let bodies = self.bodies.iter().map(|(_, body)| body_bounds(body));
        bodies.chain(self.fixtures.iter().map(|(_, fixture)| fixture_bounds(fixture)))
    }

    pub fn bounds(&self) -> Bounds {
        self.each_bounds().fold(Bounds::EMPTY, Bounds::union)
    }

    /// A copy of what is selected.
    pub fn group(&self) -> Group {
        Group {
            bodies: self.bodies.iter().map(|(_, body)| body.clone()).collect(),
            fixtures: self.fixtures.iter().map(|(_, fixture)| fixture.clone()).collect(),
        }
    }

    pub(super) fn refresh(
        &mut self,
        bodies: &Query<BodyParts>,
        fixtures: &Query<(&FixtureId, FixtureParts)>,
    ) {
        self.bodies.clear();
        self.fixtures.clear();
        if matches!(self.items.first(), Some(Item::Body(_))) {
            let chosen = bodies.iter().filter(|body| self.items.contains(&Item::Body(*body.1)));
            self.bodies.extend(chosen.map(|parts| (parts.0, body_of(parts))));
            self.bodies.sort_by_key(|(_, body)| body.id);
        }
        let chosen = fixtures.iter().filter(|(id, _)| self.items.contains(&Item::Fixture(**id)));
        self.fixtures.extend(chosen.filter_map(|(&id, parts)| Some((id, Fixture::of(parts)?))));
        self.fixtures.sort_by_key(|&(id, _)| id);
    }
}

pub(crate) type BodyParts = (
    Entity,
    &'static BodyId,
    &'static Position,
    &'static Velocity,
    KindParts<'static>,
    (Option<&'static Spin>, Option<&'static Rope>),
    Option<&'static Name>,
);

/// Builds a `Body` with every value that an edit may change.
pub(crate) fn body_of(parts: QueryItem<BodyParts>) -> Body {
    let (_, &id, position, velocity, kind, (spin, rope), name) = parts;
    Body {
        id,
        name: name.map(ToString::to_string),
        motion: Motion::new(position.0, velocity.0),
        kind: BodyKind { spin: spin.map_or(0.0, |spin| spin.rate), ..BodyKind::of(kind) },
        rope: rope.copied().map(Box::new),
        ..default()
    }
}

pub(super) fn resolve(
    mut loaded: MessageReader<SceneLoaded>,
    mut added: MessageReader<Added>,
    mut selected: MessageReader<Select>,
    settings: Res<WorldSettings>,
    bodies: Query<BodyParts>,
    fixtures: Query<(&FixtureId, FixtureParts)>,
    mut selection: ResMut<Selection>,
    mut tracks: ResMut<Tracks>,
    preferences: Res<Preferences>,
    mut view: ResMut<Viewpoint>,
) {
    if let Some(items) = selected.read().map(|it| &it.0).chain(added.read().map(|it| &it.0)).last()
    {
        selection.items = items.iter().copied().collect();
    }
    if loaded.read().count() > 0 {
        selection.items.clear();
        view.open(settings.size);
        view.is_enlarged = !preferences.reduces_motion;
    }
    selection.refresh(&bodies, &fixtures);
    tracks.watched = match selection.items.first() {
        Some(&Item::Body(id)) if selection.items.len() == 1 => Some(id),
        _ => None,
    };
}

pub(super) fn draw(
    view: Res<Viewpoint>,
    playback: Res<Playback>,
    settings: Res<WorldSettings>,
    selection: Res<Selection>,
    path_preview: PathPreview,
    drawn: Query<&Drawn>,
    mut canvas: ResMut<Canvas>,
) {
    for (_, fixture) in &selection.fixtures {
        let color = faded(colors().accent, 0.22);
        highlight_fixture(&mut canvas, &view.lens, fixture, playback.lag(&settings), color);
    }
    for (entity, body) in &selection.bodies {
        let position = drawn.get(*entity).map_or(body.motion.position, |drawn| drawn.0);
        highlight_body(&mut canvas, &view.lens, position, &body.kind.hitbox, colors().accent);
    }
    if let Some(body) = selection.lone_body() {
        path_preview.draw_path(&mut canvas, body, default());
    }
}

pub(super) fn highlight_fixture(
    canvas: &mut Canvas,
    lens: &Lens,
    fixture: &Fixture,
    time: f64,
    color: Rgba,
) {
    match fixture {
        Fixture::Wall(wall) => walls::stroke(canvas, lens, &wall.shape_at(time), 10.0, color),
        Fixture::Emitter(emitter) => {
            canvas.circle(lens.screen(emitter.position), EMITTER_SIZE + 3.0, 7.0, color)
        }
        Fixture::Zone(zone) => canvas.frame(lens.rect(zone.region), 7.0, color),
        Fixture::Counter(counter) => canvas.frame(lens.rect(counter.region), 7.0, color),
        Fixture::Switch(switch) => canvas.frame(lens.rect(switch.region), 7.0, color),
        Fixture::Portal(portal) => {
            for [first, second] in [portal.from, portal.to] {
                canvas.line(lens.screen(first), lens.screen(second), 24.0, color);
            }
            portals::link(canvas, lens, portal, faded(color, 0.6));
        }
        Fixture::Label(label) => canvas.frame(labels::extent(lens, label).inflate(3.0), 5.0, color),
    }
}

pub(super) fn highlight_body(
    canvas: &mut Canvas,
    lens: &Lens,
    position: DVec2,
    hitbox: &Hitbox,
    color: Rgba,
) {
    let (center, size) = (lens.screen(position), lens.size(hitbox.half_size()) + 3.5);
    if hitbox.shape().is_circle() {
        canvas.circle(center, size.x, 2.0, color);
    } else {
        canvas.frame(Rect::from_center_half_size(center, size), 2.0, color);
    }
}
