//! What a hit on a wall does, beyond the bounce. It is applied at the end of the tick, in time order.

mod growth;
mod splitting;

use bevy::{
    ecs::{entity::EntityHashMap, message::MessageCursor},
    prelude::*,
};

use crate::physics::{
    BodyId, Bounce, Obstacle, Wall, WallId, WorldSettings,
    diagnostics::audit::Valid,
    queries::room::{Placed, Room},
    walls::WallIndex,
};

/// What a hit on a [`Wall`] does. Lying or sliding on it is no hit.
///
/// ```
/// use rebond::{Scene, physics::{Effects, Score}, prelude::*};
///
/// let scene = Scene::parse("ball = [{ position = [0, 0], velocity = [4, 0] }]", "shot")?;
/// let mut simulation = Simulation::new(&scene)?;
/// let effects = Effects::default().breaking_after(1).scoring(10).splitting_into(3);
/// let brick = Wall::rectangle(DVec2::X, DVec2::splat(0.5)).with_effects(effects);
/// let brick = simulation.world_mut().spawn(brick).id();
/// simulation.run(20);
/// assert!(simulation.world().get::<Wall>(brick).unwrap().is_broken());
/// assert_eq!((simulation.world().resource::<Score>().0, simulation.bodies().count()), (10, 3));
/// # Ok::<(), rebond::SceneError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Effects {
    /// It breaks after so many. The last still bounces. Its entity stays, to be mended or despawned.
    pub hits: Option<u64>,
    /// How many of those it has taken.
    pub struck: u64,
    /// What each adds to the [`Score`].
    pub score: u64,
    /// Multiplies the body's size, as far as there is room. Its mass and velocity stay, until it
    /// has filled its room and stops.
    pub grow: f64,
    /// The body becomes so many, up to [`WorldSettings::body_limit`]. Each is a clone of its entity.
    pub split: u64,
    /// The body is [`Painted`] in this colour.
    pub paint: Option<[u8; 3]>,
}

impl Default for Effects {
    /// None at all.
    fn default() -> Self {
        Self { hits: None, struck: 0, score: 0, grow: 1.0, split: 1, paint: None }
    }
}

impl Effects {
    /// The wall breaks after this many hits.
    pub fn breaking_after(self, hits: u64) -> Self {
        Self { hits: Some(hits), ..self }
    }

    /// Each hit adds this to the score.
    pub fn scoring(self, score: u64) -> Self {
        Self { score, ..self }
    }

    /// Each hit multiplies the body's size by this.
    pub fn growing_by(self, grow: f64) -> Self {
        Self { grow, ..self }
    }

    /// Each hit makes this many bodies of one.
    pub fn splitting_into(self, split: u64) -> Self {
        Self { split, ..self }
    }

    /// Each hit paints the body, in sRGB.
    pub fn painting(self, color: [u8; 3]) -> Self {
        Self { paint: Some(color), ..self }
    }

    /// `None` for a wall that never breaks.
    pub fn hits_left(&self) -> Option<u64> {
        self.hits.map(|hits| hits.saturating_sub(self.struck))
    }
}

/// What hits have scored so far.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
pub struct Score(pub u64);

/// The colour that a hit has given a body, in sRGB, for whatever draws it to take.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct Painted(pub [u8; 3]);

/// A hit on a wall that has [`Effects`]. They come in time order.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// The entity with the [`Wall`].
    pub wall: Entity,
    /// The impact.
    pub bounce: Bounce,
    /// The wall's effects, with this hit counted. With no hits left, this one has broken it.
    pub effects: Effects,
}

/// What a tick's hits make of one body.
struct Change {
    scale: f64,
    /// Of bodies to add.
    copies: u64,
    latest: Bounce,
}

pub(in crate::physics) fn apply_effects(
    world: &mut World,
    mut cursor: Local<MessageCursor<Bounce>>,
    bodies: &mut QueryState<Placed<'static>, Valid>,
) {
    let bounces = world.resource::<Messages<Bounce>>();
    if !world.resource::<WallIndex>().roster.has_effects {
        return cursor.clear(bounces);
    }
    let on_wall = |bounce: &Bounce| {
        let Obstacle::Wall(wall) = bounce.other else { return None };
        let ids = (*world.get::<BodyId>(bounce.body)?, *world.get::<WallId>(wall)?);
        (world.get::<Wall>(wall)?.effects != default()).then_some((ids, wall, *bounce))
    };
    let mut hits: Vec<_> = cursor.read(bounces).filter_map(on_wall).collect();
    hits.sort_by(|a, b| a.2.time.total_cmp(&b.2.time).then(a.0.cmp(&b.0)));

    // A body that nearly fills its ring is hit many times a tick, and is changed once for all.
    let (mut changes, mut places) = (Vec::<Change>::new(), EntityHashMap::default());
    for (_, wall, bounce) in hits {
        let Some(effects) = strike(world, wall, bounce) else { continue };
        if effects.grow != 1.0 || effects.split > 1 {
            let place = *places.entry(bounce.body).or_insert(changes.len());
            let fresh = Change { scale: 1.0, copies: 0, latest: bounce };
            changes.extend((place == changes.len()).then_some(fresh));
            let change = &mut changes[place];
            (change.scale, change.latest) = (change.scale * effects.grow, bounce);
            change.copies = change.copies.saturating_add(effects.split.saturating_sub(1));
        }
    }
    if changes.is_empty() {
        return;
    }
    let count = bodies.query(world).count();
    let mut spare = world.resource::<WorldSettings>().body_limit.saturating_sub(count);
    changes.retain(|change| change.scale != 1.0 || spare > 0);
    // It is only borrowed, which must not pass for a change.
    let walls = std::mem::take(world.resource_mut::<WallIndex>().bypass_change_detection());
    let mut room = Room::among(&walls, world.resource(), bodies.iter(world));
    for Change { scale, copies, latest } in changes {
        growth::grow(world, &mut room, &latest, scale);
        spare -= splitting::split(world, &mut room, &latest, copies.min(spare as u64) as usize);
    }
    *world.resource_mut::<WallIndex>().bypass_change_detection() = walls;
}

/// Gives the wall's effects, unless an earlier hit of this tick has broken it.
fn strike(world: &mut World, entity: Entity, bounce: Bounce) -> Option<Effects> {
    let mut wall = world.get_mut::<Wall>(entity).filter(|wall| !wall.is_broken())?;
    // The index need hear only of a break.
    wall.bypass_change_detection().effects.struck += u64::from(wall.effects.hits.is_some());
    if wall.is_broken() {
        wall.set_changed();
    }
    let effects = wall.effects;
    let score = &mut world.resource_mut::<Score>().into_inner().0;
    *score = score.saturating_add(effects.score);
    // An observer may have despawned it.
    if let (Some(color), Ok(mut body)) = (effects.paint, world.get_entity_mut(bounce.body)) {
        body.insert(Painted(color));
    }
    world.write_message(WallHit { wall: entity, bounce, effects });
    Some(effects)
}
