//! The inspector, which shows and edits the selection's current values.

mod arrange;
mod body;
mod effects;
mod fixtures;
mod gate;
mod hinge;
mod portal;
mod repeat;
mod several;
mod wall;

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Actions, WorldState, accordion,
    number_input::{NumberInput, Unit},
    widgets::icon_button,
};
use crate::app::{
    edit::Edit,
    language::{phrase, tr},
    tools::commands::Command,
};
use crate::scene::{fixture::Fixture, limits};

const POSITION: NumberInput =
    NumberInput::new(phrase!("position"), Unit::Length, -2.0..=2.0, limits::COORDINATE, 2);
const HEADING: NumberInput =
    NumberInput::new(phrase!("inspector-heading"), Unit::Degrees, -180.0..=180.0, limits::ANGLE, 0);
const SPEED: NumberInput =
    NumberInput::new(phrase!("speed"), Unit::Speed, 0.0..=20.0, limits::SPEED, 2);

pub(super) fn show(ui: &mut Ui, world: &WorldState, actions: &mut Actions) {
    let selection = &*world.selection;
    let title = match (selection.lone_body(), selection.lone_fixture()) {
        _ if selection.is_empty() => return,
        (Some(body), _) => tr!("inspector-body", id = body.id.0.to_string()),
        (_, Some((_, Fixture::Wall(wall)))) if wall.gate.is_some() => tr!("tool-gate"),
        (_, Some((_, Fixture::Wall(wall)))) if wall.hinge.is_some() => tr!("inspector-hinged"),
        (_, Some((_, Fixture::Wall(_)))) => tr!("inspector-wall"),
        (_, Some((_, Fixture::Portal(_)))) => tr!("tool-portal"),
        (_, Some((_, Fixture::Switch(_)))) => tr!("tool-switch"),
        (_, Some((_, Fixture::Emitter(_)))) => tr!("tool-emitter"),
        (_, Some((_, Fixture::Zone(zone)))) => zone.role.name().text(),
        (_, Some((_, Fixture::Counter(_)))) => tr!("tool-counter"),
        (_, Some((_, Fixture::Label(_)))) => tr!("tool-label"),
        _ => tr!("inspector-several", count = selection.len()),
    };
    let is_open = accordion::has_inspector(ui.ctx());
    // A value that is half typed must not land in whatever is selected next.
    let id = egui::Id::new(("inspector", selection.items.first()));
    ui.scope_builder(egui::UiBuilder::new().id(id), |ui| {
        ui.horizontal(|ui| {
            let caret = if is_open { icon::CARET_DOWN } else { icon::CARET_RIGHT };
            let title = egui::RichText::new(format!("{caret} {title}")).size(15.0);
            let header = egui::Button::new(title.color(ui.visuals().hyperlink_color));
            let header = ui.add(header.frame_when_inactive(false));
            // The panel may have been scrolled for what was selected before.
            if ui.data_mut(|data| {
                std::mem::replace(
                    data.get_temp_mut_or(egui::Id::new("inspected"), egui::Id::NULL),
                    id,
                )
            }) != id
            {
                header.scroll_to_me(None);
            }
            if header.clicked() {
                accordion::toggle_inspector(ui.ctx());
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                for (command, icon) in [
                    (Command::Deselect, icon::X),
                    (Command::Delete, icon::TRASH),
                    (Command::Duplicate, icon::COPY),
                ] {
                    actions.button(ui, command, icon_button(icon, 24.0));
                }
            });
        });
        if !is_open {
            return;
        }
        arrange::buttons(ui, world, actions);
        if actions.repeating.0.is_some() {
            return ui.push_id("repeat", |ui| repeat::show(ui, world, actions)).inner;
        }
        if selection.len() > 1 {
            several::kinds(ui, selection, actions);
            arrange::of_several(ui, selection, &world.settings, actions);
            ui.separator();
        }
        if let Some(edit) = fields(ui, world) {
            actions.edits.push(edit);
        }
    });
    ui.separator();
}

fn fields(ui: &mut Ui, world: &WorldState) -> Option<Edit> {
    let (selection, settings) = (&*world.selection, &*world.settings);
    if let Some(before) = selection.lone_body() {
        let mut after = before.clone();
        body::show(ui, &mut after, settings);
        return (after != *before).then(|| Edit::ChangeBodies(vec![after]));
    }
    if let Some((id, before)) = selection.lone_fixture() {
        let mut after = before.clone();
        match &mut after {
            Fixture::Wall(wall) => wall::show(ui, wall, world),
            Fixture::Emitter(emitter) => fixtures::emitter(ui, emitter, settings),
            Fixture::Zone(zone) => fixtures::zone(ui, zone),
            Fixture::Counter(counter) => fixtures::counter(ui, counter),
            Fixture::Label(label) => fixtures::label(ui, label),
            Fixture::Portal(portal) => portal::show(ui, portal),
            Fixture::Switch(switch) => gate::of_switch(ui, switch, world),
        }
        return (after != *before).then(|| Edit::ChangeFixtures(vec![(*id, after)]));
    }
    several::show(ui, world)
}
