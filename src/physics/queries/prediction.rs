//! Where a body will go if no other body gets in its way.

use std::{borrow::Cow, collections::VecDeque};

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use crate::physics::{
    BodySettings, Bounce, CollisionLayers, Hitbox, Inertia, Motion, Rope, Rotor, Seek, SolverBody,
    Spin, Teleported, WorldSettings,
    systems::wall_collision::collide_with_walls,
    walls::{StepContext, WallIndex, flight::FlightLog},
};

/// A system parameter that predicts paths, with the very functions that move the bodies.
///
/// It knows gravity, drag, [`Seek`] and the walls as they were at the latest tick or `PreUpdate`.
/// It leaves out other bodies and your own forces, and takes each
/// [`Paddle`](crate::physics::Paddle) to stand still, each gate to stay as it is, and each hinged wall to keep its rate.
///
/// ```
/// use bevy::{ecs::system::RunSystemOnce, prelude::*};
/// use rebond::prelude::*;
///
/// fn first_bounce(predictor: Predictor) -> Option<Bounce> {
///     let path = predictor.path(DVec2::ZERO, DVec2::new(2.0, 0.0), Hitbox::Circle { radius: 0.2 });
///     path.take_while(|waypoint| waypoint.time < 5.0).find_map(|waypoint| waypoint.bounce)
/// }
///
/// let mut app = App::new();
/// app.add_plugins(PhysicsPlugin::default());
/// let bounce = app.world_mut().run_system_once(first_bounce).unwrap().unwrap();
/// assert!((bounce.time - 1.4).abs() < 1e-9);
/// ```
#[derive(SystemParam)]
pub struct Predictor<'w> {
    settings: Res<'w, WorldSettings>,
    seek: Option<Res<'w, Seek>>,
    walls: Res<'w, WallIndex>,
}

impl Predictor<'_> {
    /// The path from `position`, in metres, at `velocity`, in metres per second.
    ///
    /// A body that overlaps a wall starts from the nearest place with room, as a spawned one does.
    pub fn path(&self, position: DVec2, velocity: DVec2, hitbox: Hitbox) -> PredictedPath<'_> {
        self.path_on_layers(position, velocity, hitbox, default())
    }

    /// As [`Self::path`], for a body with these `layers`.
    pub fn path_on_layers(
        &self,
        position: DVec2,
        velocity: DVec2,
        hitbox: Hitbox,
        layers: CollisionLayers,
    ) -> PredictedPath<'_> {
        let walls = match self.walls.is_for(&self.settings) {
            true => Cow::Borrowed(&*self.walls),
            // Nothing has been indexed in this arena yet.
            false => Cow::Owned(WallIndex::new(
                &self.settings,
                std::iter::empty::<(_, &crate::physics::WallDefinition)>(),
            )),
        };
        let inertia = Inertia::of(None, &hitbox, &self.settings);
        let (hitbox, restitution) = (hitbox.on(Some(&layers)), self.settings.restitution);
        let start = walls.now().nearest_room(position, hitbox);
        let body = start.map(|start| {
            let (motion, settings) =
                (Motion::new(start, velocity), BodySettings::of_world(&self.settings));
            let body = SolverBody::new(motion, DVec2::ZERO, hitbox, restitution, settings);
            SolverBody { rotor: Rotor { inertia, ..default() }, ..body }
        });
        let first = start.map(|position| Waypoint {
            time: 0.0,
            position,
            velocity,
            bounce: None,
            teleport: None,
        });
        let seek = self.seek.as_deref().copied().filter(Seek::is_valid);
        let ahead = first.into_iter().collect();
        PredictedPath {
            settings: &self.settings,
            seek,
            walls,
            body,
            spin: default(),
            ticks: 0,
            ahead,
        }
    }
}

/// An iterator over a path's start, each bounce or passage through a portal, and the end of each tick, in time order.
///
/// It ends only if the body has no room or escapes, so limit it, as with `take_while`.
pub struct PredictedPath<'a> {
    settings: &'a WorldSettings,
    seek: Option<Seek>,
    /// The index is copied only if some walls move, or to add a rope.
    walls: Cow<'a, WallIndex>,
    /// This is `None` once the body is gone.
    body: Option<SolverBody>,
    /// Between ticks a body's spin is in degrees, and rounds as that does.
    spin: Spin,
    ticks: u64,
    /// What is left of the latest tick.
    ahead: VecDeque<Waypoint>,
}

/// A moment on a [`PredictedPath`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// In seconds from the start of the path.
    pub time: f64,
    /// In metres.
    pub position: DVec2,
    /// In metres per second, after any bounce.
    pub velocity: DVec2,
    /// The impact here, if there is one. Its `time` is the waypoint's, its `body` is a placeholder, and its
    /// `impulse` is for one kilogram.
    pub bounce: Option<Bounce>,
    /// The passage through a portal that has brought the body here, if there is one. A line along the
    /// path ends at its `from`, and starts again here.
    pub teleport: Option<Teleported>,
}

impl PredictedPath<'_> {
    /// Predicts for a body with a [`Restitution`](crate::physics::Restitution) of its own.
    pub fn with_restitution(mut self, restitution: f64) -> Self {
        self.body.iter_mut().for_each(|body| body.restitution = restitution);
        self
    }

    /// Predicts for a body with a [`Friction`](crate::physics::Friction) of its own.
    pub fn with_friction(mut self, friction: f64) -> Self {
        self.body.iter_mut().for_each(|body| body.settings.friction = friction);
        self
    }

    /// Predicts for a body with an [`AirDrag`](crate::physics::AirDrag) of its own.
    pub fn with_drag(mut self, drag: f64) -> Self {
        self.body.iter_mut().for_each(|body| body.settings.drag = drag);
        self
    }

    /// Predicts for a body with this [`GravityScale`](crate::physics::GravityScale).
    pub fn with_gravity_scale(mut self, scale: f64) -> Self {
        self.body.iter_mut().for_each(|body| body.settings.gravity = self.settings.gravity * scale);
        self
    }

    /// Predicts for a body with this [`Spin`], and perhaps an [`Inertia`] of its own.
    pub fn with_spin(mut self, spin: Spin, inertia: Option<Inertia>) -> Self {
        self.spin = spin;
        for body in self.body.iter_mut().filter(|body| body.hitbox.is_circle()) {
            body.rotor.inertia = inertia.map_or(body.rotor.inertia, |own| own.0.max(0.0));
        }
        self
    }

    /// Predicts for a body on a string or a rod.
    pub fn with_rope(mut self, rope: Rope) -> Self {
        let ring = self.walls.to_mut().add_rope(&rope);
        self.body.iter_mut().for_each(|body| body.ring = ring);
        self
    }

    fn tick(&mut self) {
        let Some(body) = &mut self.body else { return };
        let seconds = self.settings.tick_seconds();
        let [start, end] = [self.ticks, self.ticks + 1].map(|n| n as f64 / self.settings.tick_rate);
        body.applied_acceleration = body.settings.gravity;
        if let Some(seek) = self.seek {
            body.applied_acceleration +=
                seek.applied_acceleration(body.position, body.velocity, seconds);
        }
        let radius = body.hitbox.inradius();
        body.rotor.surface_speed =
            if body.rotor.rotates() { self.spin.rate.to_radians() * radius } else { 0.0 };
        let context = StepContext::new(seconds, self.settings, &self.walls);
        let SolverBody { position, velocity, applied_acceleration, hitbox, .. } = *body;
        let motion = Motion::new(position, velocity);
        let mut log = Waypoints { start, ahead: &mut self.ahead };
        if let Some(path) = context.open_path(
            motion,
            applied_acceleration,
            body.settings.drag,
            hitbox.half_size(),
            seconds,
        ) && body.ring.is_none()
        {
            (body.position, body.velocity) = (path.position_at(seconds), path.velocity_at(seconds));
        } else if collide_with_walls(body, &context, &mut log).is_crushed {
            return self.body = None;
        }
        self.spin = self.spin.after(&body.rotor, radius).on_cloth(radius, self.settings);
        let SolverBody { position, velocity, .. } = *body;
        self.ahead.push_back(Waypoint {
            time: end,
            position,
            velocity,
            bounce: None,
            teleport: None,
        });
        if self.settings.open && position.abs().cmpgt(self.settings.reach()).any() {
            self.body = None;
        }
        if !self.walls.moving.is_empty() {
            self.walls.to_mut().moving.advance(seconds, |_| None);
        }
        self.ticks += 1;
    }
}

impl Iterator for PredictedPath<'_> {
    type Item = Waypoint;

    fn next(&mut self) -> Option<Waypoint> {
        if self.ahead.is_empty() {
            self.tick();
        }
        self.ahead.pop_front()
    }
}

/// Makes a waypoint of each bounce and passage, in a tick that begins at `start`.
struct Waypoints<'a> {
    start: f64,
    ahead: &'a mut VecDeque<Waypoint>,
}

impl FlightLog for Waypoints<'_> {
    fn teleport(&mut self, passage: Teleported) {
        let passage = Teleported { time: self.start + passage.time, ..passage };
        let Teleported { time, to: position, velocity_after: velocity, .. } = passage;
        self.ahead.push_back(Waypoint {
            time,
            position,
            velocity,
            bounce: None,
            teleport: Some(passage),
        });
    }

    fn bounce(&mut self, bounce: Bounce) {
        let bounce = Bounce { time: self.start + bounce.time, ..bounce };
        let Bounce { time, position, velocity_after: velocity, .. } = bounce;
        self.ahead.push_back(Waypoint {
            time,
            position,
            velocity,
            bounce: Some(bounce),
            teleport: None,
        });
    }
}
