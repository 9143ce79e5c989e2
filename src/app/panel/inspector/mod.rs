//! The inspector, which shows and edits the selection's current values.

mod body;
mod effects;
mod fixtures;
mod gate;
mod hinge;
mod portal;
mod wall;

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    Actions, WorldState, accordion, kind,
    number_input::{NumberInput, Unit},
    toolbar,
    widgets::icon_button,
};
use crate::app::{
    edit::Edit,
    language::{phrase, tr},
    tools::{commands::Command, sketch},
    view::walls::SurfaceKind,
};
use crate::physics::WallDefinition;
use crate::scene::{Body, BodyKind, fixture::Fixture, limits};

const POSITION: NumberInput =
    NumberInput::new(phrase!("position"), Unit::Length, -2.0..=2.0, limits::COORDINATE, 2);
const HEADING: NumberInput =
    NumberInput::new(phrase!("heading"), Unit::Degrees, -180.0..=180.0, limits::ANGLE, 0);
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
            if ui.add(header.frame_when_inactive(false)).clicked() {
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
        if is_open && let Some(edit) = fields(ui, world) {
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
    let walls = selection.fixtures.iter().filter_map(|(id, fixture)| Some((*id, fixture.wall()?)));
    if let Some((_, first)) = walls.clone().next() {
        let mut kind = SurfaceKind::of(&first.surface);
        let is_chosen = ui.horizontal_wrapped(|ui| toolbar::surfaces(ui, &mut kind)).inner;
        let resurfaced = |wall: &WallDefinition| {
            let mut wall = wall.clone();
            sketch::resurface(&mut wall, kind, settings);
            wall
        };
        let changed = walls.map(|(id, wall)| (id, Fixture::Wall(resurfaced(wall))));
        return is_chosen.then(|| Edit::ChangeFixtures(changed.collect()));
    }
    let before = selection.bodies.first()?.1.kind;
    let mut after = before;
    kind::show(ui, &mut after, settings);
    let changed = |(_, body): &(_, Body)| Body {
        kind: with_change(body.kind, before, after),
        ..body.clone()
    };
    (after != before).then(|| Edit::ChangeBodies(selection.bodies.iter().map(changed).collect()))
}

/// Gives `kind` only the values in which `after` differs from `before`.
fn with_change(mut kind: BodyKind, before: BodyKind, after: BodyKind) -> BodyKind {
    fn carry<T: PartialEq>(value: &mut T, before: T, after: T) {
        if before != after {
            *value = after;
        }
    }
    carry(&mut kind.hitbox, before.hitbox, after.hitbox);
    carry(&mut kind.mass, before.mass, after.mass);
    carry(&mut kind.restitution, before.restitution, after.restitution);
    carry(&mut kind.inertia, before.inertia, after.inertia);
    carry(&mut kind.spin, before.spin, after.spin);
    carry(&mut kind.appearance.look, before.appearance.look, after.appearance.look);
    carry(&mut kind.appearance.color, before.appearance.color, after.appearance.color);
    kind
}
