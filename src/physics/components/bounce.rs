//! The message that reports each impact.

use bevy::{math::DVec2, prelude::*};

/// What a body bounced off, or touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// A side of the arena.
    Border,
    /// An entity with a [`Wall`](crate::physics::Wall).
    Wall(Entity),
    /// Another body, which gets a message of its own.
    Body(Entity),
    /// The body's own [`Rope`](crate::physics::Rope), which has snapped taut.
    Rope,
    /// An entity with a [`Portal`](crate::physics::Portal), whose exit has no room.
    Portal(Entity),
}

impl Obstacle {
    /// The entity of the wall, the body or the portal.
    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Wall(entity) | Self::Body(entity) | Self::Portal(entity) => Some(entity),
            Self::Border | Self::Rope => None,
        }
    }
}

/// One impact, as one body felt it. A body's messages come in time order.
///
/// A body that meets several walls at once, as at the seam of two bricks, sends one for each.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// fn break_walls(mut bounces: MessageReader<Bounce>, mut commands: Commands) {
///     for bounce in bounces.read() {
///         if let Obstacle::Wall(wall) = bounce.other {
///             commands.entity(wall).try_despawn();
///         }
///     }
/// }
///
/// let mut app = App::new();
/// app.add_plugins(PhysicsPlugin::default());
/// app.add_systems(FixedUpdate, break_walls.after(PhysicsSystems::Finish));
/// let brick = app.world_mut().spawn(Wall::rectangle(DVec2::X, DVec2::ONE)).id();
/// app.world_mut().spawn((Hitbox::default(), Velocity(DVec2::new(30.0, 0.0))));
/// app.world_mut().run_schedule(FixedUpdate);
/// assert!(app.world().get_entity(brick).is_err());
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounce {
    /// The body that bounced.
    pub body: Entity,
    /// What the body met.
    pub other: Obstacle,
    /// The simulated time, in seconds.
    pub time: f64,
    /// The body's centre, in metres: its last non-contact position.
    pub position: DVec2,
    /// Where the two touched, in metres.
    pub point: DVec2,
    /// The unit normal, pointing toward the body.
    pub normal: DVec2,
    /// What this obstacle gave the body, friction included, in newton seconds. The impulses of one
    /// instant add up to the body's change of momentum, so a seam's further walls give none.
    pub impulse: DVec2,
    /// The K that applied.
    pub restitution: f64,
    /// In metres per second.
    pub velocity_before: DVec2,
    /// In metres per second, after friction, a spring, and coming to rest.
    pub velocity_after: DVec2,
    /// The obstacle's velocity at the point of contact, just before the impact. In metres per second.
    pub other_velocity: DVec2,
    /// In degrees a second, counter-clockwise. It is zero unless the body rotates.
    pub spin_before: f64,
    /// In degrees a second, after the impact.
    pub spin_after: f64,
    pub(crate) applied: Applied,
}

impl Bounce {
    /// What the impact adds to its body's [`BounceCount`](crate::physics::BounceCount).
    #[inline]
    pub(crate) fn count(&self) -> u64 {
        u64::from(!self.applied.is_repeat)
    }

    /// The change of velocity along the normal. A repeat adds none.
    pub(crate) fn kick(&self) -> f64 {
        let change = self.normal.dot(self.velocity_after - self.velocity_before);
        if self.applied.is_repeat { 0.0 } else { change }
    }
}

/// Which rules made an impact. Its [`Bounce`] carries this to the lab.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Applied {
    pub rule: Rule,
    pub source: RestitutionSource,
    /// Whether a spring then set the velocity.
    pub is_launched: bool,
    /// Whether the impact was solved together with others at the same instant.
    pub is_shared: bool,
    /// Whether the message only reports one more wall of an impact that another message counts.
    pub is_repeat: bool,
    /// The slip, the wanted impulse and its limit for each kilogram, if friction acted on spin.
    /// Single precision keeps the message small.
    pub friction_impulse: Option<[f32; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Rebound,
    /// The body rebounds too little to leave.
    Rest,
    /// The body arrives too slowly to rebound, and so keeps its sliding speed under either law.
    Land,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RestitutionSource {
    Wall,
    /// The body's own K, or else the world's.
    Body,
    /// The mean of the two bodies' K.
    Pair,
}

impl Applied {
    pub const BETWEEN_BODIES: Self = Self {
        rule: Rule::Rebound,
        source: RestitutionSource::Pair,
        is_launched: false,
        is_shared: false,
        is_repeat: false,
        friction_impulse: None,
    };
}

/// The most messages that one tick of a small scene sends. Impacts past it still happen and are
/// counted; without a limit, a crowd of trapped bodies would fill the memory.
pub(crate) const MESSAGES_PER_TICK: usize = 1 << 20;

/// Gives back the room that one far busier tick has left in a buffer.
pub(in crate::physics) fn shrink(bounces: &mut Vec<Bounce>) {
    bounces.shrink_to(8 * bounces.len().max(1024));
}

/// Sends `bounces` on, and leaves their buffer empty.
pub(in crate::physics) fn publish(bounces: &mut Vec<Bounce>, messages: &mut MessageWriter<Bounce>) {
    shrink(bounces);
    messages.write_batch(bounces.drain(..));
}

#[test]
fn a_buffer_does_not_keep_the_size_of_its_busiest_tick() {
    let (mut world, mut bounces) = (World::new(), Vec::with_capacity(MESSAGES_PER_TICK));
    world.init_resource::<Messages<Bounce>>();
    let mut writer = bevy::ecs::system::SystemState::<MessageWriter<Bounce>>::new(&mut world);
    publish(&mut bounces, &mut writer.get_mut(&mut world).unwrap());
    assert!(bounces.capacity() < MESSAGES_PER_TICK / 100);
}
