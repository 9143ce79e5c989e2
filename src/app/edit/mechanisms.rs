//! What a scene file asks of hinges, gates and switches, and the link that a new name must keep.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;

use crate::physics::{Gate, Hinge, WallDefinition};
use crate::scene::{
    Switch,
    fixture::{Fixture, FixtureId},
    keys::{GATE, HINGE},
    limits::{self, Range},
};

/// Whether a file could hold this wall's hinge and gate.
pub(super) fn can_be_saved(wall: &WallDefinition) -> bool {
    let turns_only = wall.motion.is_some_and(|motion| motion.slide == default())
        && wall.control.is_none()
        && !wall.surface.is_spring();
    wall.hinge.is_none_or(|hinge| turns_only && is_hinge(hinge))
        && wall.gate.as_deref().is_none_or(is_gate)
}

pub(super) fn is_switch(switch: &Switch) -> bool {
    is_name(&switch.name) && (1..=limits::SWITCH_BODIES).contains(&switch.needs)
}

fn is_hinge(Hinge { inertia, limits, spring, damping, motor, torque }: Hinge) -> bool {
    const RANGES: [Range; 5] = [
        HINGE.range("inertia"),
        HINGE.range("spring"),
        HINGE.range("damping"),
        HINGE.range("motor"),
        HINGE.range("torque"),
    ];
    let are_limits = |ends @ [least, most]: [f64; 2]| {
        least <= 0.0 && most >= 0.0 && ends.iter().all(|end| limits::ANGLE.contains(end))
    };
    RANGES
        .iter()
        .zip([inertia, spring, damping, motor, torque])
        .all(|(it, value)| it.contains(&value))
        && limits.is_none_or(are_limits)
}

/// A gate may outlive its switch, which an undo or a paste can bring back. It is saved as a plain wall.
fn is_gate(gate: &Gate) -> bool {
    const PERIOD: Range = GATE.range("repeats");
    let mut times = gate.opens_at.iter().chain(&gate.closes_at);
    gate.opened_by.as_deref().map_or(times.clone().next().is_some(), is_name)
        && times.all(|time| limits::GATE_SECONDS.contains(time))
        && gate.repeats.is_none_or(|period| PERIOD.contains(&period))
        && !gate.has_equal_times()
        && !gate.repeats_too_soon()
}

fn is_name(name: &str) -> bool {
    name == name.trim() && (1..=limits::LABEL_LETTERS).contains(&name.chars().count())
}

/// The old and the new name of each switch that these changes rename.
pub(super) fn renamings(world: &mut World, changes: &[(FixtureId, Fixture)]) -> Vec<[String; 2]> {
    let mut switches = world.query::<(&FixtureId, &Switch)>();
    let renaming = |(id, fixture): &(FixtureId, Fixture)| {
        let Fixture::Switch(new) = fixture else { return None };
        let (_, old) = switches.iter(world).find(|(known, _)| *known == id)?;
        (old.name != new.name).then(|| [old.name.clone(), new.name.clone()])
    };
    changes.iter().filter_map(renaming).collect()
}

/// Gates follow a switch to its new name, unless another switch still has the old one.
pub(super) fn follow_renamings(world: &mut World, renamings: Vec<[String; 2]>) {
    for [old, new] in renamings {
        if world.query::<&Switch>().iter(world).all(|switch| switch.name != old) {
            let mut gates = world.query::<&mut Gate>();
            for mut gate in gates.iter_mut(world).filter(|it| it.opened_by.as_ref() == Some(&old)) {
                gate.opened_by = Some(new.clone());
            }
        }
    }
}

/// The first name for a switch that is not taken: A to Z, then A2 to Z2, and so on.
pub(crate) fn free_switch_name(is_taken: impl Fn(&str) -> bool) -> String {
    let suffixes = (1u32..).map(|round| if round > 1 { round.to_string() } else { String::new() });
    let mut names =
        suffixes.flat_map(|end| ('A'..='Z').map(move |letter| format!("{letter}{end}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Gives each switch of a `copy` a name that is not yet `taken`, and the copy's gates follow. A gate
/// that came without its switch keeps to the original. No new name is one that a gate has `awaited` since
/// it lost its own switch.
pub(super) fn name_apart(
    copy: &mut [Fixture],
    taken: &mut HashSet<String>,
    awaited: &HashSet<String>,
) {
    let mut renamed = HashMap::new();
    for fixture in &mut *copy {
        let Fixture::Switch(switch) = fixture else { continue };
        let new = renamed.entry(switch.name.clone()).or_insert_with_key(|old| {
            let is_taken = |name: &str| taken.contains(name) || awaited.contains(name);
            if taken.contains(old) { free_switch_name(is_taken) } else { old.clone() }
        });
        taken.insert(new.clone());
        (switch.name, switch.entered) = (new.clone(), Vec::new());
    }
    for fixture in copy {
        if let Fixture::Wall(WallDefinition { gate: Some(gate), .. }) = fixture
            && let Some(new) = gate.opened_by.as_ref().and_then(|old| renamed.get(old))
        {
            **gate = Gate { opened_by: Some(new.clone()), is_released: false, ..**gate }.at(0.0);
        }
    }
}
