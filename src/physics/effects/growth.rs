//! A body that a hit makes larger or smaller.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{Hitbox, Ledger, Position, Wheel, room::Room};

/// The least and the most that half of a body's side may be, in metres, as in a scene file.
const HALF_SIZES: [f64; 2] = [0.001, 5000.0];
/// It leaves this share of its size as play, since a body that fitted exactly could never move.
const PLAY: f64 = 0.002;
const HALVINGS: u32 = 10;

pub(super) fn grow(world: &mut World, room: &mut Room, body: Entity, scale: f64) {
    let (Some(&hitbox), Some(&Position(from))) = (world.get::<Hitbox>(body), world.get(body))
    else {
        return;
    };
    let size = hitbox.half_size();
    let least = (HALF_SIZES[0] / size.min_element()).min(1.0);
    let scale = scale.max(least).min((HALF_SIZES[1] / size.max_element()).max(1.0));
    if scale == 1.0 {
        return;
    }
    let layers = world.get(body);
    room.vacate(from, hitbox.shape());
    let fit = |scale: f64| {
        let place = room.pushed_clear(from, scaled(hitbox, scale * (1.0 + PLAY)).on(layers))?;
        room.walls.now().in_sight(from, place, hitbox.on(layers)).then_some((scale, place))
    };
    let (scale, position) = match scale < 1.0 {
        true => (scale, from),
        false => fit(scale).unwrap_or_else(|| largest(fit, scale, from)),
    };
    let hitbox = scaled(hitbox, scale);
    room.claim(position, hitbox.on(layers));
    if scale != 1.0 {
        Ledger::enter_body(world, body, -1.0);
        world.entity_mut(body).insert((hitbox, Position(position)));
        Ledger::enter_body(world, body, 1.0);
        // Being moved aside is no turn.
        if let Some(mut wheel) = world.get_mut::<Wheel>(body) {
            wheel.last_position = Some(position);
        }
    }
}

/// The largest scale below `too_large` that fits, and where.
fn largest(
    fit: impl Fn(f64) -> Option<(f64, DVec2)>,
    mut too_large: f64,
    from: DVec2,
) -> (f64, DVec2) {
    let Some(mut best) = fit(1.0 + PLAY).filter(|_| too_large > 1.0 + PLAY) else {
        return (1.0, from);
    };
    for _ in 0..HALVINGS {
        let middle = (best.0 * too_large).sqrt();
        match fit(middle) {
            Some(found) => best = found,
            None => too_large = middle,
        }
    }
    best
}

fn scaled(hitbox: Hitbox, scale: f64) -> Hitbox {
    // Rounding must not take it under what a file can hold.
    let least = HALF_SIZES[0].min(hitbox.half_size().min_element());
    match hitbox {
        Hitbox::Circle { radius } => Hitbox::Circle { radius: (radius * scale).max(least) },
        Hitbox::Box { size } => Hitbox::Box { size: (size * scale).max(DVec2::splat(2.0 * least)) },
    }
}
