//! The parts of a scene that are not bodies: walls, emitters, zones, counters and labels.

use bevy::{ecs::query::QueryItem, math::DVec2, prelude::*};

use super::{BodyKind, counter::Counter};
use crate::physics::{
    Control, Wall, WallId, Wheel,
    geometry::{Bounds, Pose},
};

#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "nearly all are walls, which a box would only slow")]
pub(crate) enum Fixture {
    Wall(Wall),
    Emitter(Emitter),
    Zone(Zone),
    Counter(Counter),
    Label(Label),
}

/// Names a fixture across undo and rewind, which its entity does not. A wall's is its [`WallId`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FixtureId(pub u64);

/// Sends out a stream of bodies.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Emitter {
    pub position: DVec2,
    /// Bodies per second.
    pub rate: f64,
    pub heading: f64,
    /// The whole width of its fan, in degrees.
    pub spread: f64,
    pub speed: f64,
    /// It waits while the scene has this many bodies.
    pub limit: usize,
    /// How much of the next body is due, from 0 to 1.
    pub due: f64,
    pub kind: BodyKind,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            position: DVec2::ZERO,
            rate: 10.0,
            heading: 0.0,
            spread: 0.0,
            speed: 0.0,
            limit: 10_000,
            due: 0.0,
            kind: default(),
        }
    }
}

/// A rectangle that acts on each body whose centre enters it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Zone {
    pub region: Bounds,
    pub role: Role,
    /// A goal or a gem may count only for a wheel that turns this way.
    pub sense: Option<Sense>,
}

/// All but a gem remove the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    #[default]
    Drain,
    Goal,
    Hazard,
    Gem,
}

impl Role {
    pub const WORDS: [(&str, Self); 4] = [
        ("drain", Self::Drain),
        ("goal", Self::Goal),
        ("hazard", Self::Hazard),
        ("gem", Self::Gem),
    ];

    pub fn has_sense(self) -> bool {
        matches!(self, Self::Goal | Self::Gem)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Clockwise,
    CounterClockwise,
}

impl Sense {
    pub const WORDS: [(&str, Self); 2] =
        [("clockwise", Self::Clockwise), ("counter-clockwise", Self::CounterClockwise)];

    pub fn is_that_of(self, wheel: &Wheel) -> bool {
        wheel.counter_clockwise == (self == Self::CounterClockwise)
    }
}

/// Text in the world.
#[derive(Component, Clone, Debug, PartialEq)]
pub(crate) struct Label {
    /// Of its middle.
    pub position: DVec2,
    pub text: String,
    /// Of its letters, in points.
    pub size: f64,
}

impl Default for Label {
    fn default() -> Self {
        Self { position: DVec2::ZERO, text: String::new(), size: 14.0 }
    }
}

/// What a query must fetch to tell a [`Fixture`].
pub(crate) type FixtureParts =
    AnyOf<(&'static Wall, &'static Emitter, &'static Zone, &'static Counter, &'static Label)>;

impl Fixture {
    pub fn of(parts: QueryItem<FixtureParts>) -> Option<Self> {
        let (wall, emitter, zone, counter, label) = parts;
        (wall.cloned().map(Self::Wall))
            .or(emitter.copied().map(Self::Emitter))
            .or(zone.copied().map(Self::Zone))
            .or(counter.cloned().map(Self::Counter))
            .or(label.cloned().map(Self::Label))
    }

    pub fn wall(&self) -> Option<&Wall> {
        if let Self::Wall(wall) = self { Some(wall) } else { None }
    }

    pub fn segment_count(&self) -> usize {
        self.wall().map_or(0, |wall| wall.shape.segment_count())
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Counter(counter) => size_of_val(&*counter.entered),
                Self::Label(label) => label.text.len(),
                _ => self.segment_count() * size_of::<DVec2>(),
            }
    }

    /// With all that a run has changed as it is in `other`, or else as if it had not run yet.
    pub fn with_progress_of(mut self, other: Option<&Self>) -> Self {
        match &mut self {
            Self::Wall(wall) => {
                let other = other.and_then(Self::wall);
                wall.effects.struck = other.map_or(0, |other| other.effects.struck);
                wall.is_taken_out = other.is_some_and(|other| other.is_taken_out);
                rewind_piston(wall, other);
                if let Some(motion) = &mut wall.motion {
                    let other = other.and_then(|other| other.motion);
                    (motion.phase, motion.turned) =
                        other.map_or((0.0, 0.0), |other| (other.phase, other.turned));
                }
            }
            Self::Emitter(emitter) => {
                emitter.due = if let Some(Self::Emitter(other)) = other { other.due } else { 0.0 }
            }
            Self::Counter(counter) => {
                counter.entered = match other {
                    Some(Self::Counter(other)) if other.bins == counter.bins => {
                        other.entered.clone()
                    }
                    _ => Vec::new(),
                }
            }
            _ => {}
        }
        self
    }

    pub fn insert(self, id: FixtureId, mut entity: EntityWorldMut) {
        match self {
            Self::Wall(wall) => entity.insert((id, WallId(id.0), wall)),
            Self::Emitter(emitter) => entity.insert((id, emitter)),
            Self::Zone(zone) => entity.insert((id, zone)),
            Self::Counter(counter) => entity.insert((id, counter)),
            Self::Label(label) => entity.insert((id, label)),
        };
    }
}

/// Takes it to where it is in `start`, or to its home if it has been put somewhere else since.
fn rewind_piston(wall: &mut Wall, start: Option<&Wall>) {
    let Some(Control::Piston { speed, .. }) = wall.control else { return };
    let middle = |wall: &Wall| wall.shape.bounds().center().x;
    let home = |wall: &Wall| wall.home.unwrap_or(middle(wall));
    let (x, target, home) = match start {
        Some(start)
            if let Some(Control::Piston { target, .. }) = start.control
                && home(start) == home(wall) =>
        {
            (middle(start), target, start.home)
        }
        _ => (home(wall), home(wall), None),
    };
    if x != middle(wall) {
        // In two steps, an upright one lands there exactly.
        let [there, back] = [-middle(wall), x].map(|by| Pose::shift(DVec2::X * by));
        wall.shape = wall.shape.posed(&there).posed(&back);
    }
    (wall.control, wall.home) = (Some(Control::Piston { target, speed }), home);
}

/// Every fixture, in the order they were added.
pub(crate) fn fixtures_in_order(world: &World) -> Vec<(FixtureId, Fixture)> {
    let Some(mut query) = world.try_query::<(AnyOf<(&WallId, &FixtureId)>, FixtureParts)>() else {
        return Vec::new();
    };
    let mut fixtures: Vec<_> = (query.iter(world))
        .filter_map(|((wall_id, id), parts)| {
            Some((id.copied().or(wall_id.map(|id| FixtureId(id.0)))?, Fixture::of(parts)?))
        })
        .collect();
    fixtures.sort_unstable_by_key(|&(id, _)| id);
    fixtures
}
