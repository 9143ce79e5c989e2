//! The parts of a scene that are not bodies: walls, portals, emitters, zones, switches, counters and labels.

use bevy::{ecs::query::QueryItem, math::DVec2, prelude::*};

pub(crate) use super::fixture_id::FixtureId;
use super::{BodyKind, Switch, counter::Counter, fixture_id::number};
use crate::physics::{
    CollisionLayers, Control, Gate, Hitbox, Portal, Rollback, WallDefinition, WallId, WallParts,
    Wheel,
    geometry::{Bounds, Pose},
};

#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "nearly all are walls, which a box would only slow")]
pub(crate) enum Fixture {
    Wall(WallDefinition),
    Emitter(Emitter),
    Zone(Zone),
    Counter(Counter),
    Label(Label),
    Portal(Portal),
    Switch(Switch),
}

/// Sends out a stream of bodies, as far as there is room for them. It needs the
/// [`FlowPlugin`](super::FlowPlugin).
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[component(on_add = number)]
#[require(Rollback)]
pub struct Emitter {
    /// In metres.
    pub position: DVec2,
    /// Bodies per second.
    pub rate: f64,
    /// In degrees, where 0 is up and 90 is right.
    pub heading: f64,
    /// The whole width of its fan, in degrees.
    pub spread: f64,
    /// In metres per second.
    pub speed: f64,
    /// It waits while the world has this many bodies.
    pub limit: usize,
    /// How much of the next body is due, from 0 to 1.
    pub(crate) due: f64,
    pub(crate) kind: BodyKind,
}

impl Emitter {
    /// At `position`, in metres, for `rate` default bodies a second, with no speed, up to 10,000 in all.
    pub fn new(position: DVec2, rate: f64) -> Self {
        Self { position, rate, ..default() }
    }

    /// With this [`heading`](Self::heading) and [`speed`](Self::speed).
    pub fn aimed(self, heading: f64, speed: f64) -> Self {
        Self { heading, speed, ..self }
    }

    /// In a fan that is this many degrees wide.
    pub fn with_spread(self, spread: f64) -> Self {
        Self { spread, ..self }
    }

    /// Waiting while the world has this many bodies.
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// For bodies of this shape, and of this mass in kilograms.
    pub fn of(mut self, hitbox: Hitbox, mass: f64) -> Self {
        let appearance = BodyKind::plain(hitbox).appearance;
        self.kind = BodyKind { hitbox, mass, appearance, ..self.kind };
        self
    }

    /// For bodies with a K of their own.
    pub fn with_restitution(mut self, restitution: f64) -> Self {
        self.kind.restitution = Some(restitution);
        self
    }

    /// For bodies with a friction of their own.
    pub fn with_friction(mut self, friction: f64) -> Self {
        self.kind.friction = Some(friction);
        self
    }

    /// For bodies with an air drag of their own.
    pub fn with_drag(mut self, drag: f64) -> Self {
        self.kind.drag = Some(drag);
        self
    }

    /// For bodies whose gravity is multiplied by `scale`.
    pub fn with_gravity_scale(mut self, scale: f64) -> Self {
        self.kind.gravity_scale = Some(scale);
        self
    }

    /// For bodies with these layers.
    pub fn with_layers(mut self, layers: CollisionLayers) -> Self {
        self.kind.layers = layers;
        self
    }

    pub(super) fn is_valid(&self) -> bool {
        let Self { position, rate, heading, spread, speed, due, kind, .. } = *self;
        let [k, friction, drag, scale] =
            [kind.restitution, kind.friction, kind.drag, kind.gravity_scale]
                .map(|own| own.unwrap_or(0.0));
        let own = kind.mass + k + friction + drag + scale;
        (position.element_sum() + rate + heading + spread + speed + due + own).is_finite()
            && kind.hitbox.is_valid()
            && kind.mass > 0.0
            && k.min(friction).min(drag).min(rate) >= 0.0
    }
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

/// A rectangle that acts on each body whose centre enters it. It needs the
/// [`FlowPlugin`](super::FlowPlugin), and sends [`ZoneEntered`](super::ZoneEntered).
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[component(on_add = number)]
#[require(Rollback)]
pub struct Zone {
    pub(crate) region: Bounds,
    /// What it does.
    pub role: Role,
    /// A goal or a gem may count only for a wheel that turns this way.
    pub sense: Option<Sense>,
}

impl Zone {
    /// Of this width and height in metres.
    pub fn new(role: Role, center: DVec2, size: DVec2) -> Self {
        Self { region: Bounds::around(center, 0.5 * size.abs()), role, sense: None }
    }

    /// In metres.
    pub fn center(&self) -> DVec2 {
        self.region.center()
    }

    /// Its width and height, in metres.
    pub fn size(&self) -> DVec2 {
        self.region.size()
    }
}

/// What a [`Zone`] is for. All but a gem despawn the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Role {
    /// It only takes bodies away.
    #[default]
    Drain,
    /// It saves them.
    Goal,
    /// It loses them.
    Hazard,
    /// It lets them through.
    Gem,
}

impl Role {
    pub(crate) const WORDS: [(&str, Self); 4] = [
        ("drain", Self::Drain),
        ("goal", Self::Goal),
        ("hazard", Self::Hazard),
        ("gem", Self::Gem),
    ];

    pub(crate) fn has_sense(self) -> bool {
        matches!(self, Self::Goal | Self::Gem)
    }
}

/// The way that a wheel turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "their names say it")]
pub enum Sense {
    Clockwise,
    CounterClockwise,
}

impl Sense {
    pub(crate) const WORDS: [(&str, Self); 2] =
        [("clockwise", Self::Clockwise), ("counter-clockwise", Self::CounterClockwise)];

    pub(crate) fn of_wheel(wheel: &Wheel) -> Self {
        if wheel.counter_clockwise { Self::CounterClockwise } else { Self::Clockwise }
    }

    /// `None` for a body that does not turn.
    pub(crate) fn of_spin(rate: f64) -> Option<Self> {
        (rate != 0.0).then_some(if rate > 0.0 { Self::CounterClockwise } else { Self::Clockwise })
    }
}

/// Text in the world.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Rollback)]
pub(crate) struct Label {
    /// The place of its middle.
    pub position: DVec2,
    pub text: String,
    /// The size of its letters, in points.
    pub size: f64,
}

impl Default for Label {
    fn default() -> Self {
        Self { position: DVec2::ZERO, text: String::new(), size: 14.0 }
    }
}

/// What a query must fetch to make a [`Fixture`].
pub(crate) type FixtureParts = AnyOf<(
    WallParts,
    &'static Emitter,
    &'static Zone,
    &'static Counter,
    &'static Label,
    &'static Portal,
    &'static Switch,
)>;

impl Fixture {
    pub fn of(parts: QueryItem<FixtureParts>) -> Option<Self> {
        let (wall, emitter, zone, counter, label, portal, switch) = parts;
        (wall.map(|wall| Self::Wall(wall.definition())))
            .or(emitter.copied().map(Self::Emitter))
            .or(zone.copied().map(Self::Zone))
            .or(counter.cloned().map(Self::Counter))
            .or(label.cloned().map(Self::Label))
            .or(portal.copied().map(Self::Portal))
            .or(switch.cloned().map(Self::Switch))
    }

    pub fn wall(&self) -> Option<&WallDefinition> {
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
                Self::Switch(switch) => switch.heap_bytes(),
                _ => self.segment_count() * size_of::<DVec2>(),
            }
    }

    /// Resets what time changes, such as hits taken, to how it is in `other`, or else to zero.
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
                rewind_hinge(wall, other);
                rewind_gate(wall, other);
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
            Self::Switch(switch) => {
                switch.entered = match other {
                    Some(Self::Switch(other)) => other.entered.clone(),
                    _ => Vec::new(),
                }
            }
            _ => {}
        }
        self
    }

    pub fn insert(self, id: FixtureId, mut entity: EntityWorldMut) {
        match self {
            Self::Wall(wall) => wall.insert(entity.insert((id, WallId(id.0)))),
            Self::Emitter(emitter) => _ = entity.insert((id, emitter)),
            Self::Zone(zone) => _ = entity.insert((id, zone)),
            Self::Counter(counter) => _ = entity.insert((id, counter)),
            Self::Label(label) => _ = entity.insert((id, label)),
            Self::Portal(portal) => _ = entity.insert((id, WallId(id.0), portal)),
            Self::Switch(switch) => _ = entity.insert((id, switch)),
        }
    }
}

/// Bodies change a hinged wall's rate, so that is progress too.
fn rewind_hinge(wall: &mut WallDefinition, start: Option<&WallDefinition>) {
    if let Some(motion) = wall.motion.as_mut().filter(|_| wall.hinge.is_some()) {
        let start = start.filter(|start| start.hinge.is_some()).and_then(|start| start.motion);
        motion.spin = start.map_or(0.0, |start| start.spin);
    }
}

/// A gate whose times the user has changed starts as those say.
fn rewind_gate(wall: &mut WallDefinition, start: Option<&WallDefinition>) {
    let Some(gate) = wall.gate.as_deref_mut() else { return };
    let start = start.and_then(|start| start.gate.as_deref());
    let fresh = |gate: &Gate| Gate { is_released: false, ..gate.clone() }.at(0.0);
    *gate = match start {
        Some(start) if fresh(start) == fresh(gate) => start.clone(),
        _ => fresh(gate),
    };
}

/// Moves a piston to where it is in `start`, or to its home if the user has moved that since.
fn rewind_piston(wall: &mut WallDefinition, start: Option<&WallDefinition>) {
    let Some(Control::Piston { speed, .. }) = wall.control else { return };
    let middle = |wall: &WallDefinition| wall.shape.bounds().center().x;
    let home = |wall: &WallDefinition| wall.home.unwrap_or(middle(wall));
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
        // Shifting by way of the origin puts an upright piston exactly there.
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
