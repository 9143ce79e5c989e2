//! Strings and rods. Each is the inside of a ring, which only its own body meets.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    CollisionLayers, Hitbox, Ledger, Mass, Position, WorldSettings,
    diagnostics::audit::Valid,
    geometry::{Bounds, RoundedBox},
    systems::removal::Removals,
    tolerances::{SKIN, TOLERATED_STRAIN},
    walls::WallIndex,
};

/// A string that keeps a body's centre within its length of a fixed anchor, or a rod that holds it
/// at that distance. It has no mass and no friction, and collides with nothing.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// app.add_plugins(PhysicsPlugin::default());
/// let string = Rope::string(DVec2::ZERO, 0.5);
/// let ball = app.world_mut().spawn((Hitbox::default(), Velocity(DVec2::X * 60.0), string)).id();
/// app.world_mut().run_schedule(FixedUpdate);
/// assert_eq!(app.world().get::<Position>(ball).unwrap().x, 0.5);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[non_exhaustive]
pub struct Rope {
    /// In metres.
    pub anchor: DVec2,
    /// In metres, 0.001 or more.
    pub length: f64,
    /// The K with which a string snaps taut.
    pub restitution: f64,
    /// Whether it pushes as well as pulls.
    pub is_rod: bool,
}

impl Rope {
    /// A string with a K of 0.
    pub fn string(anchor: DVec2, length: f64) -> Self {
        Self { anchor, length, restitution: 0.0, is_rod: false }
    }

    /// A rod.
    pub fn rod(anchor: DVec2, length: f64) -> Self {
        Self { is_rod: true, ..Self::string(anchor, length) }
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.anchor.is_finite() && self.length.is_finite() && self.length > SKIN
    }

    /// By how many metres a body at `position` stretches the rope, or compresses a rod.
    pub(crate) fn strain(&self, position: DVec2) -> f64 {
        let stretch = position.distance(self.anchor) - self.length;
        if self.is_rod { stretch.abs() } else { stretch.max(0.0) }
    }

    /// The nearest place that the rope allows.
    pub(crate) fn nearest(&self, position: DVec2) -> DVec2 {
        match self.strain(position) > 0.0 {
            true => self.anchor + (position - self.anchor).normalize_or(DVec2::NEG_Y) * self.length,
            false => position,
        }
    }

    /// A place near `position` that the rope allows, clear of the walls and on the same side of them.
    pub(crate) fn room(
        &self,
        position: DVec2,
        hitbox: RoundedBox,
        walls: &WallIndex,
    ) -> Option<DVec2> {
        let step = |&place: &DVec2| walls.now().pushed_clear(self.nearest(place), hitbox);
        let mut places = std::iter::successors(Some(position), step).take(200);
        let found = places.find(|&place| self.strain(place) <= TOLERATED_STRAIN);
        found.filter(|&place| place == position || walls.now().in_sight(position, place, hitbox))
    }
}

type Shape<'a> = (&'a Hitbox, Option<&'a CollisionLayers>);

/// Corrects the strain that piles, moving walls and edits leave. A body that a moving wall holds
/// beyond its string is crushed, as it is against a ring. If a fixed wall holds it there, the rope
/// takes that length.
pub(in crate::physics) fn keep_on_ropes(
    settings: Res<WorldSettings>,
    walls: Res<WallIndex>,
    mut bodies: Query<(Entity, &mut Position, &mut Rope, Shape, &Mass), Valid>,
    mut removals: ResMut<Removals>,
    mut ledger: Option<ResMut<Ledger>>,
) {
    for (body, mut position, mut rope, (hitbox, layers), mass) in &mut bodies {
        let (from, hitbox) = (position.0, hitbox.on(layers));
        if !(rope.is_valid() && from.is_finite()) || rope.strain(from) <= TOLERATED_STRAIN {
            continue;
        }
        let room = rope.room(from, hitbox, &walls);
        let is_driven = walls.moving.top_speed(Bounds::around(from, hitbox.half_size())).is_some();
        if room.is_none() {
            rope.length = from.distance(rope.anchor).max(0.001);
            if is_driven && !removals.crushed.contains(&body) {
                removals.crushed.push(body);
            }
        }
        position.set_if_neq(Position(room.unwrap_or(from)));
        if let Some(ledger) = &mut ledger {
            ledger.work.bounces += mass.0 * settings.gravity.dot(from - position.0);
        }
    }
}
