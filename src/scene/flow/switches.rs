//! Counts the bodies that come into switches, and releases their gates.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

use super::{Arrivals, Fate, zones::SensorOwners};
use crate::physics::{BodyId, Clock, Gate, WorldSettings, sensors::Entries};
use crate::scene::{Switch, SwitchSet};

/// This system runs after the zones have acted, and before their bodies are despawned.
pub(super) fn enter_switches(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    owners: Res<SensorOwners>,
    arrivals: Res<Arrivals>,
    ids: Query<&BodyId>,
    mut entries: ResMut<Entries>,
    mut switches: Query<&mut Switch>,
    mut messages: MessageWriter<SwitchSet>,
) {
    let removed = arrivals.0.iter().filter(|arrival| arrival.fate != Fate::Gem);
    let removed: EntityHashMap<f64> = removed.map(|it| (it.body, it.time)).collect();
    let mut own: Vec<_> = (entries.regions.extract_if(.., |it| owners.switch(it.sensor).is_some()))
        .filter(|entry| removed.get(&entry.body).is_none_or(|&time| entry.time <= time))
        .filter_map(|it| Some((it.time, ids.get(it.body).ok()?.0, owners.switch(it.sensor)?)))
        .collect();
    own.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    for (time, id, entity) in own {
        if let Ok(mut switch) = switches.get_mut(entity)
            && !switch.is_set()
            && let Err(place) = switch.entered.binary_search(&id)
        {
            switch.entered.insert(place, id);
            if switch.is_set() {
                messages.write(SwitchSet { switch: entity, time: clock.seconds(&settings) + time });
            }
        }
    }
}

pub(super) fn release_gates(switches: Query<&Switch>, mut gates: Query<&mut Gate>) {
    let mut are_set = HashMap::<&str, bool>::new();
    switches.iter().for_each(|switch| *are_set.entry(&switch.name).or_default() |= switch.is_set());
    for mut gate in &mut gates {
        if let Some(&is_set) = gate.opened_by.as_deref().and_then(|name| are_set.get(name)) {
            gate.bypass_change_detection().is_released = is_set;
        }
    }
}
