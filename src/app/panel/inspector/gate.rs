//! The values of a gate and of a switch.

use std::collections::BTreeSet;

use bevy_egui::egui::{self, Ui};

use super::fixtures::region;
use crate::app::{
    language::{phrase, tr},
    panel::{
        WorldState,
        names::Named,
        number_input::{NumberInput, Unit, reject},
        widgets::{self, FIELD_WIDTH, note, row, text_row},
    },
    tools::gates::{self, WAIT},
};
use crate::physics::{Gate, WallDefinition};
use crate::scene::{Switch, keys::GATE, limits};

const OPENS: NumberInput =
    NumberInput::new(phrase!("gate-opens"), Unit::Seconds, 0.0..=20.0, limits::GATE_SECONDS, 1);
const CLOSES: NumberInput = NumberInput { name: phrase!("gate-closes"), ..OPENS };
const REPEATS: NumberInput =
    NumberInput { name: phrase!("gate-repeats"), allowed: GATE.range("repeats"), ..OPENS };
pub(super) const NEEDS: NumberInput = NumberInput::new(
    phrase!("switch-needs"),
    Unit::None,
    1.0..=40.0,
    1.0..=limits::SWITCH_BODIES as f64,
    0,
);

pub(super) fn switch(ui: &mut Ui, wall: &mut WallDefinition) {
    let mut is_gate = wall.gate.is_some();
    if widgets::switch(ui, phrase!("wall-gate"), &mut is_gate).changed() {
        wall.gate = is_gate.then(gates::timed);
    }
}

pub(super) fn show(ui: &mut Ui, gate: &mut Gate, world: &WorldState) {
    let opener = opener(ui, gate, world);
    if opener != gate.opened_by {
        *gate = *opener.as_deref().map_or_else(gates::timed, gates::switched);
    }
    match times(ui, gate) {
        Ok(changed) if changed != *gate => *gate = changed.at(gate.elapsed),
        // A value that is dragged only stops at a time that it may not take.
        Err(reason) if ui.ctx().dragged_id().is_none() => reject(ui, reason),
        _ => {}
    }
}

/// Offers the clock and each switch, and gives the name of the one that is chosen.
fn opener(ui: &mut Ui, gate: &Gate, world: &WorldState) -> Option<String> {
    let mut chosen = gate.opened_by.as_deref();
    let text = |name: Option<&str>| match name {
        Some(name) => tr!("gate-by-switch", name = name),
        None => tr!("gate-by-clock"),
    };
    row(ui, phrase!("gate-opened-by"), 2.0, |ui| {
        let menu = egui::ComboBox::from_id_salt("opener").width(2.0 * FIELD_WIDTH).truncate();
        menu.selected_text(text(chosen))
            .show_ui(ui, |ui| {
                let names = BTreeSet::from_iter(world.switches.iter().map(|it| Some(&*it.name)));
                for name in [None].into_iter().chain(names) {
                    ui.selectable_value(&mut chosen, name, text(name));
                }
            })
            .response
            .named(phrase!("gate-opened-by"));
    });
    chosen.map(str::to_owned)
}

/// Gives the gate with the times that the fields hold, or says why it cannot have them.
fn times(ui: &mut Ui, before: &Gate) -> Result<Gate, String> {
    let mut gate = before.clone();
    let later = before.opens_at.unwrap_or(0.0).max(before.closes_at.unwrap_or(0.0)) + WAIT;
    let sooner =
        before.closes_at.map_or(WAIT, |closes| if closes > 0.0 { 0.5 * closes } else { WAIT });
    OPENS.optional(ui, &mut gate.opens_at, sooner);
    CLOSES.optional(ui, &mut gate.closes_at, later);
    REPEATS.optional(ui, &mut gate.repeats, later);
    if gate.repeats != before.repeats && gate.has_equal_times() && gate.closes_at.is_none() {
        // A gate that opens at once needs a time to close before it can repeat.
        gate.closes_at = gate.repeats.map(|period| 0.5 * period);
    } else if gate.repeats == before.repeats && gate.repeats_too_soon() {
        // The period makes room for a time that has moved past it.
        let [opens, closes] = gate.times().map(Option::unwrap_or_default);
        gate.repeats = Some(((opens - closes).abs() + WAIT).min(*REPEATS.allowed.end()));
    }
    match gate.opens_at.or(gate.closes_at) {
        _ if gate == *before => Ok(gate),
        None if gate.opened_by.is_none() => Err(tr!("notice-gate-needs-time")),
        _ if gate.has_equal_times() => Err(tr!("notice-gate-equal-times")),
        _ if gate.repeats_too_soon() => Err(tr!("notice-gate-period")),
        _ => Ok(gate),
    }
}

pub(super) fn of_switch(ui: &mut Ui, switch: &mut Switch, world: &WorldState) {
    let mut name = switch.name.clone();
    let is_linked = |gate: &&Gate| gate.opened_by.as_ref() == Some(&name);
    match world.walls.iter().filter_map(|wall| wall.gate).filter(is_linked).count() {
        0 => note(ui, tr!("switch-no-gates")),
        count => note(ui, tr!("switch-gates", count = count)),
    }
    if text_row(ui, phrase!("switch-name"), &mut name) && !name.trim().is_empty() {
        let kept: String = name.trim().chars().take(limits::LABEL_LETTERS).collect();
        switch.name = kept.trim_end().to_owned();
    }
    let mut needs = switch.needs as f64;
    NEEDS.show(ui, &mut needs);
    switch.needs = needs.round() as usize;
    region(ui, &mut switch.region);
}
