//! Connects egui's controls to a screen reader, by way of AccessKit.

use bevy::{
    a11y::{AccessibilityRequested, ActionRequest},
    prelude::*,
    window::RequestRedraw,
};
use bevy_egui::{
    EguiContext, EguiInput, EguiOutput, EguiPostUpdateSet, EguiPreUpdateSet,
    egui::{self, accesskit::Role},
};
use egui_phosphor::regular as icon;

use crate::app::language::{Phrase, phrase};

/// The file dialog is another crate's, whose buttons can be given only an icon.
const DIALOG_BUTTONS: [(&str, Phrase); 6] = [
    (icon::ARROW_UP, phrase!("browser-parent")),
    (icon::ARROW_LEFT, phrase!("previous")),
    (icon::ARROW_RIGHT, phrase!("next")),
    (icon::FOLDER_PLUS, phrase!("browser-new-folder")),
    (icon::MAGNIFYING_GLASS, phrase!("browser-search")),
    (icon::PENCIL_SIMPLE, phrase!("browser-path")),
];

pub(super) fn plugin(app: &mut App) {
    let listen = listen.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    let remove_icons = remove_icons
        .after(EguiPostUpdateSet::ProcessOutput)
        .before(EguiPostUpdateSet::PostProcessOutput);
    app.add_message::<ActionRequest>()
        .add_systems(PreUpdate, listen)
        .add_systems(PostUpdate, remove_icons);
}

/// bevy_egui would describe the controls with nobody listening, and does not pass on a reader's clicks.
fn listen(
    requested: Res<AccessibilityRequested>,
    egui: Single<(&mut EguiContext, &mut EguiInput)>,
    mut actions: MessageReader<ActionRequest>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    let (mut context, mut input) = egui.into_inner();
    match requested.get() {
        true => context.get_mut().enable_accesskit(),
        false => context.get_mut().disable_accesskit(),
    }
    for ActionRequest(action) in actions.read() {
        input.events.push(egui::Event::AccessKitActionRequest(action.clone()));
        redraws.write(RequestRedraw);
    }
}

/// An icon is a letter of a private alphabet, which a reader would spell out as a number. The
/// window itself has no name until it is given one here.
fn remove_icons(mut output: Single<&mut EguiOutput>) {
    let updates = output.platform_output.accesskit_update.iter_mut();
    for (_, node) in updates.flat_map(|update| &mut update.nodes) {
        match (node.role(), node.label(), node.value()) {
            (Role::Label, _, Some(text)) => node.set_value(spoken(text)),
            (_, Some(label), _) => node.set_label(spoken(label)),
            (Role::Window, None, _) => node.set_label("Rebond"),
            _ => {}
        }
    }
}

fn spoken(label: &str) -> String {
    let is_icon = |letter: char| ('\u{e000}'..='\u{f8ff}').contains(&letter);
    match DIALOG_BUTTONS.iter().find(|(icon, _)| *icon == label) {
        Some((_, name)) => name.text(),
        None => label.replace(is_icon, "").trim().to_owned(),
    }
}

#[test]
fn an_icon_is_never_read_out() {
    assert_eq!(spoken(&format!("{} Race {}", icon::FLAG, icon::CARET_DOWN)), "Race");
    assert_eq!(spoken(icon::FOLDER_PLUS), "New folder");
}
