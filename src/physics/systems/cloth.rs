//! The cloth's friction on spin. That on a body's path is part of each leg.

use bevy::prelude::*;

use crate::physics::{
    Hitbox, Inertia, Ledger, Mass, Rotor, Spin, Valid, WorldSettings, exact_sum::exact_sum,
};

pub(in crate::physics) fn brake_spins(
    settings: Res<WorldSettings>,
    mut bodies: Query<(&mut Spin, Option<&Inertia>, &Hitbox, &Mass), Valid>,
    ledger: Option<ResMut<Ledger>>,
) {
    let mut losses = Vec::new();
    for (mut spin, inertia, hitbox, mass) in &mut bodies {
        let energy =
            |spin: &Spin| mass.0 * Rotor::of((inertia, Some(spin)), hitbox, &settings).kinetic();
        let before = energy(&spin);
        if before > 0.0 {
            *spin = spin.on_cloth(hitbox.shape().inradius(), &settings);
            losses.extend(ledger.is_some().then(|| before - energy(&spin)));
        }
    }
    ledger.into_iter().for_each(|mut it| it.work.friction -= exact_sum(losses.iter().copied()));
}
