//! A body that a hit makes larger or smaller.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    Acceleration, Bounce, CollisionLayers, Hitbox, Ledger, Position, SettledSize, Spin, Velocity,
    Wheel,
    geometry::RoundedBox,
    tolerances::{GROWTH_PLAY, WEDGED_PLAY},
    walls::room::Room,
};

/// The bounds on half of a body's side, in metres, as in a scene file.
const LEAST_HALF_SIZE: f64 = 0.001;
const MOST_HALF_SIZE: f64 = 5000.0;
const HALVINGS: u32 = 10;
/// Steps toward the bottom of a wedged body's room, each a third of the one before. The last
/// is too short to leave a gap that it could hop in.
const SEATING_STEPS: u32 = 18;

/// A body as a tick has left it.
struct Growth<'a> {
    room: &'a Room<'a>,
    position: DVec2,
    hitbox: Hitbox,
    layers: Option<CollisionLayers>,
}

/// Multiplies the size of the body of the `latest` hit. A body that has filled its room stops,
/// except along a corridor, since it would otherwise rattle there hundreds of times in each tick.
pub(super) fn grow(world: &mut World, room: &mut Room, latest: &Bounce, scale: f64) {
    let Ok(body) = world.get_entity(latest.body) else { return };
    let (Some(&hitbox), Some(&Position(from))) = (body.get::<Hitbox>(), body.get()) else { return };
    let size = hitbox.half_size();
    let least = (LEAST_HALF_SIZE / size.min_element()).min(1.0);
    let wanted = scale.max(least).min((MOST_HALF_SIZE / size.max_element()).max(1.0));
    if wanted == 1.0 {
        return;
    }
    let layers = body.get().copied();
    let acceleration = body.get::<Acceleration>().copied().unwrap_or_default();
    room.vacate(from, hitbox.shape());
    let growth = Growth { room, position: from, hitbox, layers };
    let (scale, mut position) = if wanted < 1.0 { (wanted, from) } else { growth.largest(wanted) };
    // Other bodies may only be passing, so walls alone can stop it.
    let among_walls = Growth { room: &Room::new(room.walls, false), position, ..growth };
    let stops = scale < wanted && among_walls.is_wedged(scale, latest.normal);
    let mut passage = None;
    if stops {
        position = growth.seat(scale, position, acceleration.0);
        passage = among_walls.passage(scale, position, latest.normal);
    }
    let hitbox = scaled(hitbox, scale);
    room.claim(position, hitbox.on(layers.as_ref()));
    if scale != 1.0 || stops {
        Ledger::enter_body(world, latest.body, -1.0);
        let mut body = world.entity_mut(latest.body);
        body.insert((hitbox, SettledSize::of(&hitbox), Position(position)));
        // Being moved aside is no turn.
        body.get_mut::<Wheel>().into_iter().for_each(|mut it| it.last_position = Some(position));
        if stops {
            let kept =
                |velocity: DVec2| passage.map_or(DVec2::ZERO, |way| velocity.project_onto(way));
            body.get_mut::<Velocity>().into_iter().for_each(|mut it| it.0 = kept(it.0));
            let spin = body.get_mut::<Spin>().filter(|_| passage.is_none());
            spin.into_iter().for_each(|mut it| it.rate = 0.0);
        }
        Ledger::enter_body(world, latest.body, 1.0);
    }
}

impl Growth<'_> {
    fn shape(&self, scale: f64) -> RoundedBox {
        scaled(self.hitbox, scale).on(self.layers.as_ref())
    }

    /// A place near `start` for the body at this scale.
    fn fit(&self, scale: f64, start: DVec2) -> Option<DVec2> {
        let place = self.room.pushed_clear(start, self.shape(scale * (1.0 + GROWTH_PLAY)))?;
        self.room.walls.now().in_sight(self.position, place, self.shape(1.0)).then_some(place)
    }

    /// The largest scale up to `wanted` that fits, and where.
    fn largest(&self, wanted: f64) -> (f64, DVec2) {
        let fit = |scale: f64| Some((scale, self.fit(scale, self.position)?));
        if let Some(whole) = fit(wanted) {
            return whole;
        }
        let Some(mut best) = (wanted > 1.0 + GROWTH_PLAY).then(|| fit(1.0 + GROWTH_PLAY)).flatten()
        else {
            return (1.0, self.position);
        };
        let mut too_large = wanted;
        for _ in 0..HALVINGS {
            let middle = (best.0 * too_large).sqrt();
            match fit(middle) {
                Some(found) => best = found,
                None => too_large = middle,
            }
        }
        best
    }

    /// Where gravity and other forces would bring a wedged body to lie. If it fell there through
    /// its play, it would rattle.
    fn seat(&self, scale: f64, mut position: DVec2, acceleration: DVec2) -> DVec2 {
        let shape = self.shape(scale);
        let mut step = acceleration.normalize_or_zero() * (WEDGED_PLAY * shape.inradius());
        for _ in 0..SEATING_STEPS {
            position = self.room.pushed_clear(position + step, shape).unwrap_or(position);
            step /= 3.0;
        }
        position
    }

    /// The way, along the wall with `normal` or away from it, that a wedged body can still go.
    fn passage(&self, scale: f64, position: DVec2, normal: DVec2) -> Option<DVec2> {
        let shape = self.shape(scale);
        let is_open = |way: &DVec2| {
            self.room.is_free(position + *way * (4.0 * WEDGED_PLAY * shape.inradius()), shape)
        };
        [normal.perp(), -normal.perp(), normal].into_iter().find(is_open)
    }

    /// Whether the body at this scale finds no more room either way along the wall with `normal`.
    /// In a corner or between two pegs it does.
    fn is_wedged(&self, scale: f64, normal: DVec2) -> bool {
        let aside = normal.perp() * (0.5 * scale * self.hitbox.half_size().min_element());
        let fits = |step| self.fit(scale * (1.0 + WEDGED_PLAY), self.position + step).is_some();
        !(fits(aside) || fits(-aside))
    }
}

fn scaled(hitbox: Hitbox, scale: f64) -> Hitbox {
    // Rounding must not take the size under what a file can hold.
    let least = LEAST_HALF_SIZE.min(hitbox.half_size().min_element());
    match hitbox {
        Hitbox::Circle { radius } => Hitbox::Circle { radius: (radius * scale).max(least) },
        Hitbox::Box { size } => Hitbox::Box { size: (size * scale).max(DVec2::splat(2.0 * least)) },
    }
}
