//! The counts and distances of a repeat, while its copies are previewed.

use bevy_egui::egui::{self, Ui};

use super::POSITION;
use crate::app::{
    edit::Edit,
    language::{Phrase, phrase, tr},
    panel::{
        Actions, WorldState,
        number_input::{NumberInput, Unit},
        theme::color32,
        widgets::{add_traced, choice, note, switch},
    },
    tools::repeat::Pattern,
    view::palette::colors,
};
use crate::scene::limits;

const COUNT: NumberInput =
    NumberInput::new(phrase!("repeat-count"), Unit::None, 1.0..=40.0, 1.0..=100_000.0, 0);
const RADIUS: NumberInput =
    NumberInput { name: phrase!("repeat-radius"), allowed: limits::RADIUS, ..POSITION };
const PATTERNS: [(Pattern, Phrase); 3] = [
    (Pattern::Row, phrase!("repeat-row")),
    (Pattern::Grid, phrase!("repeat-grid")),
    (Pattern::Ring, phrase!("repeat-ring")),
];

pub(super) fn show(ui: &mut Ui, world: &WorldState, actions: &mut Actions) {
    let Some(repeat) = &mut actions.repeating.0 else { return };
    choice(ui, None, &mut repeat.pattern, &PATTERNS);
    ui.push_id(repeat.pattern as u8, |ui| match repeat.pattern {
        Pattern::Row => {
            COUNT.count(ui, &mut repeat.row_count);
            POSITION.named(phrase!("repeat-step")).pair(ui, &mut repeat.step);
        }
        Pattern::Grid => {
            COUNT.named(phrase!("repeat-columns")).count(ui, &mut repeat.columns);
            COUNT.named(phrase!("repeat-rows")).count(ui, &mut repeat.rows);
            POSITION.named(phrase!("repeat-spacing")).pair(ui, &mut repeat.spacing);
            switch(ui, phrase!("repeat-staggered"), &mut repeat.is_staggered);
        }
        Pattern::Ring => {
            COUNT.count(ui, &mut repeat.ring_count);
            RADIUS.row(ui, &mut repeat.radius);
        }
    });
    let group = world.selection.group();
    let placements = repeat.placements(&group, &world.settings);
    let (count, asked) = (placements.as_ref().map_or(0, Vec::len), repeat.copies());
    let buttons = ui.horizontal_wrapped(|ui| {
        let add = egui::Button::new(tr!("repeat-add", count = count)).selected(count > 0);
        let add = ui.add_enabled_ui(count > 0, |ui| add_traced(ui, "repeat-add", add)).inner;
        (add.clicked(), ui.button(tr!("cancel")).clicked())
    });
    let (is_added, is_cancelled) = buttons.inner;
    match placements {
        Err(refusal) => _ = ui.colored_label(color32(colors().warning), refusal.message()),
        Ok(placements) if is_added => {
            actions.edits.add_beside(vec![Edit::AddCopies(group, placements)], repeat.items.clone())
        }
        Ok(_) if count < asked => note(ui, tr!("repeat-outside", count = asked - count)),
        Ok(_) => {}
    }
    if is_cancelled {
        actions.repeating.0 = None;
    }
}
