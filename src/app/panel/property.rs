//! A row that edits one property of any number of things.

use bevy_egui::egui::{self, Ui};

use crate::app::{language::phrase, panel::tips::Tip};

/// Shows the first of the `values`, if there is one, and gives a change to them all.
pub(super) fn shared<'a, T: Clone + PartialEq + 'a, R>(
    ui: &mut Ui,
    values: impl IntoIterator<Item = &'a mut T>,
    show: impl FnOnce(&mut Ui, &mut T) -> R,
) {
    derived(ui, &mut Vec::from_iter(values), T::clone, |own, value| *own = value, show);
}

/// As [`shared`], for a value that `get` works out from each thing, and `set` gives to it.
pub(super) fn derived<Thing, T: Clone + PartialEq, R>(
    ui: &mut Ui,
    things: &mut [&mut Thing],
    get: impl Fn(&Thing) -> T,
    set: impl Fn(&mut Thing, T),
    show: impl FnOnce(&mut Ui, &mut T) -> R,
) {
    // A row that comes or goes takes one id either way, so that the rows below keep theirs.
    let Some(first) = things.first().map(|thing| get(thing)) else {
        return ui.skip_ahead_auto_ids(1);
    };
    let mut value = first.clone();
    let row = ui.scope(|ui| {
        show(ui, &mut value);
        things.iter().any(|thing| get(thing) != first) && make_alike(ui)
    });
    if row.inner || value != first {
        things.iter_mut().for_each(|thing| set(thing, value.clone()));
    }
}

/// The first thing's value could otherwise not be chosen for the rest.
fn make_alike(ui: &mut Ui) -> bool {
    let name = phrase!("inspector-differ");
    ui.add_space(-4.0);
    let text = egui::RichText::new(name.text()).small().color(ui.visuals().hyperlink_color);
    ui.add(egui::Button::new(text).small().frame(false)).tip(name.tip()).clicked()
}
