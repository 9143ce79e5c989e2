//! The wall component, and its builders.

use std::{
    borrow::Cow,
    sync::atomic::{AtomicU64, Ordering},
};

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    math::DVec2,
    prelude::*,
};

use crate::physics::{
    CollisionLayers, Control, Effects, Gate, Hinge, Surface, WallMotion, WallShape, geometry::Pose,
};

/// An obstacle with two sides and no thickness. Change or despawn it at any time.
///
/// Its other properties are components of the same entity: a [`Surface`], and any of
/// [`WallMotion`], [`Hinge`], [`Gate`], [`Control`], [`Effects`] and
/// [`WallColor`](crate::physics::WallColor). Insert them yourself, or let the builders do so.
///
/// ```
/// use rebond::{Scene, prelude::*};
///
/// let scene = Scene::parse("ball = [{ position = [0, 1], velocity = [0, -2] }]", "drop")?;
/// let mut simulation = Simulation::new(&scene)?;
/// simulation.world_mut().spawn(Wall::line(DVec2::NEG_X, DVec2::X).with_restitution(1.5));
/// simulation.run(30);
/// assert!(simulation.bodies().all(|ball| ball.velocity.y == 3.0));
/// # Ok::<(), rebond::SceneError>(())
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[component(on_insert = insert_built_components)]
#[require(Surface, SpawnOrder = SpawnOrder::next())]
pub struct Wall {
    /// Where it is, before any [`WallMotion`].
    pub shape: WallShape,
    /// The wall index derives these two from the other components, as Bevy does a `GlobalTransform`.
    pub(in crate::physics) pose: Option<Pose>,
    pub(in crate::physics) is_broken: bool,
    built: Vec<BuiltProperty>,
}

/// A property that a builder has set. It moves to a component of the entity as soon as there is one.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum BuiltProperty {
    Restitution(f64),
    Friction(f64),
    Belt(f64),
    OneWay,
    Layers(CollisionLayers),
    Motion(WallMotion),
    Effects(Effects),
    Control(Control),
    Hinge(Hinge),
    Gate(Gate),
}

/// A wall's or a portal's number. Of coincident walls, the one with the highest turns a body.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(clone_behavior = Ignore)]
pub(crate) struct WallId(pub u64);

/// Orders the walls that have no [`WallId`] yet, which a query would group by their components.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::physics) struct SpawnOrder(u64);

impl SpawnOrder {
    pub(super) fn next() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Wall {
    /// A plain wall of this shape.
    pub fn new(shape: WallShape) -> Self {
        Self { shape, pose: None, is_broken: false, built: Vec::new() }
    }

    /// A plain straight wall between two points, in metres.
    pub fn line(from: DVec2, to: DVec2) -> Self {
        Self::new(WallShape::Polyline { points: vec![from, to], closed: false })
    }

    /// A plain upright rectangle, of this width and height in metres.
    pub fn rectangle(center: DVec2, size: DVec2) -> Self {
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
        let points = corners.map(|corner| center + size * DVec2::from(corner)).to_vec();
        Self::new(WallShape::Polyline { points, closed: true })
    }

    /// A plain whole circle, of this radius in metres.
    pub fn circle(center: DVec2, radius: f64) -> Self {
        Self::new(WallShape::Circle { center, radius, arc: None })
    }

    /// With a K of its own, from 0 to 10.
    pub fn with_restitution(self, restitution: f64) -> Self {
        self.with(BuiltProperty::Restitution(restitution))
    }

    /// With a friction coefficient of its own.
    pub fn with_friction(self, friction: f64) -> Self {
        self.with(BuiltProperty::Friction(friction))
    }

    /// As a belt, whose surface moves at this speed in metres per second.
    pub fn with_belt(self, speed: f64) -> Self {
        self.with(BuiltProperty::Belt(speed))
    }

    /// Solid from one side only.
    pub fn one_way(self) -> Self {
        self.with(BuiltProperty::OneWay)
    }

    /// Stopping only the bodies that these layers interact with.
    pub fn with_layers(self, layers: CollisionLayers) -> Self {
        self.with(BuiltProperty::Layers(layers))
    }

    /// Sliding or turning by itself.
    pub fn with_motion(self, motion: WallMotion) -> Self {
        Self { pose: Some(motion.pose(0.0)), ..self.with(BuiltProperty::Motion(motion)) }
    }

    /// With these effects of a hit.
    pub fn with_effects(self, effects: Effects) -> Self {
        Self { is_broken: effects.is_broken(), ..self.with(BuiltProperty::Effects(effects)) }
    }

    /// Moved by the player's [`Input`](crate::physics::Input). A flipper turns about the pivot of the wall's
    /// motion, or else about its centre.
    pub fn with_control(self, control: Control) -> Self {
        self.with(BuiltProperty::Control(control))
    }

    /// Turned by the bodies that push it, about the pivot of the wall's motion, or else about its centre.
    pub fn with_hinge(self, hinge: Hinge) -> Self {
        self.with(BuiltProperty::Hinge(hinge))
    }

    /// Opening and closing as this gate says.
    pub fn with_gate(self, gate: Gate) -> Self {
        self.with(BuiltProperty::Gate(gate))
    }

    /// Whether it has taken all its hits, is an open gate, or is a divider that is out. Bodies then
    /// pass through it.
    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    /// Where its motion has taken it, for drawing it.
    pub fn current_shape(&self) -> Cow<'_, WallShape> {
        self.pose.map_or(Cow::Borrowed(&self.shape), |pose| Cow::Owned(self.shape.posed(&pose)))
    }

    fn with(mut self, property: BuiltProperty) -> Self {
        self.built.push(property);
        self
    }

    /// The command that gives the entity what the builders have set, if they have set anything.
    pub(in crate::physics) fn take_built(&mut self) -> Option<impl FnOnce(EntityWorldMut) + use<>> {
        let built = std::mem::take(&mut self.built);
        (!built.is_empty()).then_some(|mut wall: EntityWorldMut| {
            let mut surface: Surface = wall.get().copied().unwrap_or_default();
            for property in built {
                match property {
                    BuiltProperty::Restitution(restitution) => {
                        surface.restitution = Some(restitution)
                    }
                    BuiltProperty::Friction(friction) => surface.friction = Some(friction),
                    BuiltProperty::Belt(speed) => surface.belt = Some(speed),
                    BuiltProperty::OneWay => surface.one_way = true,
                    BuiltProperty::Layers(layers) => surface.layers = layers,
                    BuiltProperty::Motion(motion) => _ = wall.insert(motion),
                    BuiltProperty::Effects(effects) => _ = wall.insert(effects),
                    BuiltProperty::Control(control) => _ = wall.insert(control),
                    BuiltProperty::Hinge(hinge) => _ = wall.insert(hinge),
                    BuiltProperty::Gate(gate) => _ = wall.insert(gate),
                }
            }
            wall.insert(surface);
        })
    }
}

fn insert_built_components(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(insert) = world.get_mut::<Wall>(entity).and_then(|mut wall| wall.take_built()) {
        world.commands().entity(entity).queue_silenced(insert);
    }
}
