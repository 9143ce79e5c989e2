//! The components of a wall.

use std::borrow::Cow;

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    CollisionLayers, Control, Effects, WallMotion, WorldSettings,
    geometry::{Bounds, Piece, Pose, direction},
    tolerances::SKIN,
};

/// An obstacle with two sides and no thickness. Change or despawn it at any time.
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
#[non_exhaustive]
pub struct Wall {
    /// Where it is.
    pub shape: WallShape,
    /// What it does to a body.
    pub surface: Surface,
    /// How it slides and turns, if it does.
    pub motion: Option<WallMotion>,
    /// What a hit on it does.
    pub effects: Effects,
    /// How the player moves it, if they do.
    pub control: Option<Control>,
    /// In sRGB, for whatever draws it.
    pub color: Option<[u8; 3]>,
    /// Whether the lab can take it out and put it back, and whether it is out.
    pub(crate) is_divider: bool,
    pub(crate) is_taken_out: bool,
    /// The x of a piston's middle before it first moved.
    pub(crate) home: Option<f64>,
}

/// A wall's place in the order of spawning. Of coincident walls, the last turns a body.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(clone_behavior = Ignore)]
pub(crate) struct WallId(pub u64);

/// The line that a wall follows, in metres.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WallShape {
    /// Straight pieces from each point to the next.
    Polyline {
        /// Two or more.
        points: Vec<DVec2>,
        /// Whether the last point joins the first.
        closed: bool,
    },
    /// A true circle: a peg from outside, and a ring from inside.
    Circle {
        /// In metres.
        center: DVec2,
        /// In metres.
        radius: f64,
        /// The part that exists: from and to, in degrees counter-clockwise from +x.
        arc: Option<[f64; 2]>,
    },
}

/// What a wall has of its own. `None` leaves a value to the body or the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Surface {
    /// K, from 0 to 10. Above 1 the wall is a trampoline.
    pub restitution: Option<f64>,
    /// The friction coefficient.
    pub friction: Option<f64>,
    /// See [`WorldSettings::grip`].
    pub grip: Option<f64>,
    /// See [`WorldSettings::rolling_resistance`].
    pub rolling_resistance: Option<f64>,
    /// A belt: the speed in metres per second at which the surface moves along itself, toward the
    /// wall's last point, or counter-clockwise.
    pub belt: Option<f64>,
    /// A spring: the x velocity that it gives, in metres per second.
    pub launch_vx: Option<f64>,
    /// A spring: the y velocity that it gives, in metres per second.
    pub launch_vy: Option<f64>,
    /// Solid only from its left as one follows its points, or a circle from outside. A wall that
    /// moves or has a [`Control`] is solid from both sides.
    pub one_way: bool,
    /// Which bodies it stops.
    pub layers: CollisionLayers,
}

impl Surface {
    /// Whether it sets a velocity.
    pub(crate) fn is_spring(&self) -> bool {
        self.launch_vx.is_some() || self.launch_vy.is_some()
    }

    /// `velocity`, with the parts that its spring sets.
    pub(crate) fn launch(&self, velocity: DVec2) -> DVec2 {
        DVec2::new(self.launch_vx.unwrap_or(velocity.x), self.launch_vy.unwrap_or(velocity.y))
    }

    /// The K between it and a body whose own is `body`.
    #[inline]
    pub(crate) fn restitution_with(&self, body: f64) -> f64 {
        self.restitution.unwrap_or(body)
    }

    pub(crate) fn friction_in(&self, settings: &WorldSettings) -> f64 {
        self.friction.unwrap_or(settings.friction)
    }
}

impl Wall {
    /// A plain wall of this shape.
    pub fn new(shape: WallShape) -> Self {
        Self {
            shape,
            surface: default(),
            motion: None,
            effects: default(),
            control: None,
            is_divider: false,
            is_taken_out: false,
            home: None,
            color: None,
        }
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
    pub fn with_restitution(mut self, restitution: f64) -> Self {
        self.surface.restitution = Some(restitution);
        self
    }

    /// With a friction coefficient of its own.
    pub fn with_friction(mut self, friction: f64) -> Self {
        self.surface.friction = Some(friction);
        self
    }

    /// As a belt, whose surface moves at this speed in metres per second.
    pub fn with_belt(mut self, speed: f64) -> Self {
        self.surface.belt = Some(speed);
        self
    }

    /// Sliding or turning by itself.
    pub fn with_motion(self, motion: WallMotion) -> Self {
        Self { motion: Some(motion), ..self }
    }

    /// Solid from one side only.
    pub fn one_way(mut self) -> Self {
        self.surface.one_way = true;
        self
    }

    /// Stopping only the bodies that these layers interact with.
    pub fn with_layers(mut self, layers: CollisionLayers) -> Self {
        self.surface.layers = layers;
        self
    }

    /// With these effects of a hit.
    pub fn with_effects(self, effects: Effects) -> Self {
        Self { effects, ..self }
    }

    /// Moved by the player's [`Input`](crate::physics::Input). A flipper turns about the pivot of the wall's
    /// motion, or else about its centre.
    pub fn with_control(self, control: Control) -> Self {
        Self { control: Some(control), ..self }
    }

    /// Whether it has taken all its hits, or is a divider that is out. Bodies then pass as if it were not there.
    pub fn is_broken(&self) -> bool {
        self.effects.hits_left() == Some(0) || self.is_taken_out
    }

    /// Where its motion has taken it, for drawing it.
    pub fn current_shape(&self) -> Cow<'_, WallShape> {
        self.shape_at(0.0)
    }

    /// Where its motion has it in `seconds` from now.
    pub(crate) fn shape_at(&self, seconds: f64) -> Cow<'_, WallShape> {
        let posed = |motion: WallMotion| Cow::Owned(self.shape.posed(&motion.pose(seconds)));
        self.motion.map_or(Cow::Borrowed(&self.shape), posed)
    }
}

impl WallShape {
    pub(crate) fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.pieces(|piece| bounds = bounds.union(piece.bounds()));
        bounds
    }

    /// A circle's centre, or the mean of the points.
    pub(crate) fn center(&self) -> DVec2 {
        match self {
            Self::Polyline { points, .. } => points.iter().sum::<DVec2>() / points.len() as f64,
            Self::Circle { center, .. } => *center,
        }
    }

    pub(crate) fn posed(&self, pose: &Pose) -> Self {
        match *self {
            Self::Polyline { ref points, closed } => Self::Polyline {
                points: points.iter().map(|&point| pose.point(point)).collect(),
                closed,
            },
            Self::Circle { center, radius, arc } => {
                let turned = |arc: [f64; 2]| {
                    let (start, sweep) = start_and_sweep(arc);
                    let start = (start + pose.degrees).rem_euclid(360.0);
                    [start, start + sweep]
                };
                Self::Circle { center: pose.point(center), radius, arc: arc.map(turned) }
            }
        }
    }

    /// How much it counts toward the limit on walls. A circle or an arc counts as one.
    pub(crate) fn segment_count(&self) -> usize {
        match self {
            Self::Polyline { points, closed } => points.len().saturating_sub(usize::from(!closed)),
            Self::Circle { .. } => 1,
        }
    }

    /// Cuts it into segments, or into arcs that each keep to one quadrant.
    pub(crate) fn pieces(&self, mut visit: impl FnMut(Piece)) {
        match *self {
            Self::Polyline { ref points, closed } => {
                let closing = points.first().filter(|_| closed && points.len() > 2);
                for (&from, &to) in points.iter().zip(points.iter().skip(1).chain(closing)) {
                    if from.distance(to) > SKIN && (to - from).is_finite() {
                        visit(Piece::segment(from, to));
                    }
                }
            }
            Self::Circle { center, radius, arc } => {
                let (start, sweep) = arc.map_or((0.0, 360.0), start_and_sweep);
                let (mut from, end) = (start, start + sweep);
                while from < end {
                    let to = end.min(((from / 90.0).floor() + 1.0) * 90.0);
                    let tips = [from == start, to == end].map(|tip| tip && sweep < 360.0);
                    visit(Piece::Arc { center, radius, span: [from, to].map(direction), tips });
                    from = to;
                }
            }
        }
    }
}

/// An arc's start, from 0 to 360 degrees, and how far it runs counter-clockwise from there.
pub(crate) fn start_and_sweep([from, to]: [f64; 2]) -> (f64, f64) {
    let sweep = if (to - from).abs() >= 360.0 { 360.0 } else { (to - from).rem_euclid(360.0) };
    (from.rem_euclid(360.0), sweep)
}
