//! An account of every joule. It is kept only once it has been opened.

use std::ops::{AddAssign, Mul};

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    Bounce, Clock, GravityScale, Hinge, Hitbox, Inertia, Mass, Obstacle, Position, Rotor, Spin,
    Valid, Velocity, WallMotion, WorldSettings,
};

/// The energy that each cause has added, in joules. A loss is negative.
///
/// Each entry is tallied where it happens, from the force or the impulse that acts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Work {
    /// Impacts, springs, and the push of moving walls and motors.
    pub bounces: f64,
    /// The work of friction, in impacts and in slides, and the damping of hinges.
    pub friction: f64,
    /// Air drag, and the speed limit.
    pub drag: f64,
    /// Every acceleration but gravity, your own forces included.
    pub seek: f64,
    /// Bodies that are emitted, drained, crushed or lifted by a portal, and edits in the game's window. What your own
    /// systems spawn or change is not entered, and shows as [`Ledger::error`].
    pub edits: f64,
}

impl Work {
    /// The sum of its entries.
    pub fn total(&self) -> f64 {
        self.bounces + self.friction + self.drag + self.seek + self.edits
    }

    /// Moves friction's part of an impact out of the bounces, into its own entry.
    #[inline]
    pub(crate) fn friction_in_impact(friction: f64) -> Self {
        Self { friction, bounces: -friction, ..default() }
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.bounces += other.bounces;
        self.friction += other.friction;
        self.drag += other.drag;
        self.seek += other.seek;
        self.edits += other.edits;
    }
}

impl Mul<f64> for Work {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        let [bounces, friction, drag, seek, edits] =
            [self.bounces, self.friction, self.drag, self.seek, self.edits]
                .map(|entry| entry * factor);
        Self { bounces, friction, drag, seek, edits }
    }
}

/// What all the bodies and hinged walls have at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// In joules, rotation included.
    pub kinetic: f64,
    /// The rotational part of `kinetic`.
    pub rotation: f64,
    /// In joules. A body has none where gravity would leave it in the empty arena. A hinge's spring counts too.
    pub potential: f64,
    /// In kilogram metres per second.
    pub momentum: DVec2,
}

/// What a query must fetch for a body's energy.
pub(crate) type EnergyParts<'a> = (
    &'a Position,
    &'a Velocity,
    &'a Hitbox,
    &'a Mass,
    (Option<&'a Inertia>, Option<&'a Spin>),
    Option<&'a GravityScale>,
);

/// What a query must fetch for a hinged wall's energy.
pub(crate) type HingeParts<'a> = (&'a Hinge, &'a WallMotion);

impl Totals {
    /// Sums over the bodies and hinged walls of `world`.
    pub fn of(world: &World) -> Self {
        let (settings, mut totals) = (world.resource::<WorldSettings>(), Self::default());
        if let Some(mut bodies) = world.try_query_filtered::<EnergyParts, Valid>() {
            bodies.iter(world).for_each(|body| totals.add(body, settings));
        }
        if let Some(mut hinges) = world.try_query_filtered::<HingeParts, Valid>() {
            hinges.iter(world).for_each(|wall| totals.add_hinge(wall));
        }
        totals
    }

    pub(crate) fn add_hinge(&mut self, (hinge, motion): HingeParts) {
        self.kinetic += hinge.kinetic_energy(motion);
        self.rotation += hinge.kinetic_energy(motion);
        self.potential += hinge.potential_energy(motion);
    }

    pub(crate) fn add(&mut self, body: EnergyParts, settings: &WorldSettings) {
        let (position, velocity, hitbox, mass, turning, scale) = body;
        let gravity = settings.gravity_on(scale);
        let rotation = Rotor::of(turning, hitbox, settings).kinetic();
        let lowest = gravity.abs().dot(settings.size * 0.5 - hitbox.half_size());
        self.kinetic += mass.0 * (kinetic(velocity.0) + rotation);
        self.rotation += mass.0 * rotation;
        self.potential += mass.0 * (lowest - gravity.dot(position.0));
        self.momentum += velocity.0 * mass.0;
    }

    /// kT, for totals over this many `bodies`.
    pub(crate) fn temperature(&self, bodies: usize) -> f64 {
        (self.kinetic - self.rotation) / bodies.max(1) as f64
    }

    /// Kinetic plus potential.
    pub fn energy(&self) -> f64 {
        self.kinetic + self.potential
    }
}

/// While this resource exists, the simulation tallies its [`Work`]. The motion is the same either way.
///
/// ```
/// # use rebond::{Scene, prelude::*};
/// let text = "world.restitution = 0.5\n[[ball]]\nposition = [0, 0]\nvelocity = [4, 0]";
/// let mut simulation = Simulation::new(&Scene::parse(text, "example")?)?;
/// Ledger::open(simulation.world_mut());
/// simulation.run(60);
/// let ledger = simulation.world().resource::<Ledger>();
/// assert_eq!(ledger.work.bounces, -6.0);
/// assert_eq!(ledger.error(&Totals::of(simulation.world())), 0.0);
/// # Ok::<(), rebond::SceneError>(())
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource)]
#[non_exhaustive]
pub struct Ledger {
    /// The energy when it was opened, in joules.
    pub opening: f64,
    /// The tick at which it was opened.
    pub opened_at: u64,
    /// The work since the ledger was opened.
    pub work: Work,
    /// The part of [`Work::edits`] that is heating and cooling.
    pub(crate) heat: f64,
    /// The part of [`Work::bounces`] that moving walls have done in impacts, and motors at any time.
    pub(crate) pushes: f64,
}

impl Ledger {
    /// Starts a new account from where `world` is.
    pub fn open(world: &mut World) {
        let opening = Totals::of(world).energy();
        let opened_at = world.resource::<Clock>().ticks;
        world.insert_resource(Self { opening, opened_at, work: default(), heat: 0.0, pushes: 0.0 });
    }

    /// The change in energy that its entries leave unexplained, in joules.
    pub fn error(&self, now: &Totals) -> f64 {
        now.energy() - self.opening - self.work.total()
    }

    /// Enters the energy of a body that was just added, with a `sign` of 1, or is about to be
    /// removed, with -1.
    pub(crate) fn enter_body(world: &mut World, body: Entity, sign: f64) {
        if world.contains_resource::<Self>()
            && let Ok(body) = world.get_entity(body)
            && let Ok(parts) = body.get_components::<EnergyParts>()
        {
            let mut totals = Totals::default();
            totals.add(parts, world.resource());
            world.resource_mut::<Self>().work.edits += sign * totals.energy();
        }
    }
}

pub(in crate::physics) fn enter_pushes(
    mut bounces: MessageReader<Bounce>,
    masses: Query<&Mass>,
    hinges: Query<(), With<Hinge>>,
    ledger: Option<ResMut<Ledger>>,
) {
    let Some(mut ledger) = ledger else { return bounces.clear() };
    for bounce in bounces
        .read()
        .filter(|bounce| matches!(bounce.other, Obstacle::Wall(wall) if !hinges.contains(wall)))
    {
        let push = bounce.normal.dot(bounce.other_velocity) * bounce.kick();
        ledger.pushes += masses.get(bounce.body).map_or(0.0, |mass| mass.0 * push);
    }
}

/// The kinetic energy of each kilogram.
#[inline]
pub(crate) fn kinetic(velocity: DVec2) -> f64 {
    0.5 * velocity.length_squared()
}
