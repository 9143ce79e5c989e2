//! Navigation between scenes: the modes, the gallery, the previous and next scenes, and Back.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Atom, AtomExt, RichText, Ui},
};
use egui_phosphor::regular as icon;

use super::{
    Actions, Controls, Library,
    names::Named,
    tips::Tip,
    title,
    widgets::{add_traced, fits, fitted_button_size, icon_button, wide_button},
};
use crate::app::{
    catalogue::{self, Entry},
    files::{Document, FileRequest, Files, SuspendedScene},
    history::History,
    language::{Phrase, phrase, tr},
    mode::Mode,
    play::TrialRequest,
    session::{Session, trace},
    tools::commands::Command,
};

pub(super) const MODES: [(Mode, Phrase); 3] = [
    (Mode::Sandbox, phrase!("mode-sandbox")),
    (Mode::Play, phrase!("mode-play")),
    (Mode::Learn, phrase!("mode-learn")),
];

/// Races are played as games are, but have a tab of their own.
pub(super) const RACE: Phrase = phrase!("mode-race");

/// Shows the mode tabs. Each mode reopens the scene that it was left on.
pub(super) fn modes(ui: &mut Ui, controls: &mut Controls) {
    let (current, is_trial) = (**controls.library.mode, controls.play.is_trial());
    let is_racing = current == Mode::Play && controls.world.rules.race().is_some();
    let library = &mut controls.library;
    match is_racing {
        _ if is_trial => {}
        true => *library.last_course = library.document.reopening(),
        false => drop(library.last_scenes.insert(current, library.document.reopening())),
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let names = MODES.iter().map(|(_, name)| name).chain([&RACE]);
        let size = fitted_button_size(ui, &Vec::from_iter(names.map(|name| name.text())), 26.0);
        let Controls { library, actions, play, .. } = controls;
        for (mode, name) in MODES {
            let is_open = mode == current && !is_racing;
            let button = ui.add(wide_button(name.text(), size(&name.text())).selected(is_open));
            trace::layout(ui.ctx(), name.0, button.rect);
            if button.tip(name.tip()).clicked() && !is_open {
                if mode == Mode::Sandbox && is_trial {
                    play.trial_requests.write(TrialRequest::Edit);
                    continue;
                }
                // Someone who is partway through the levels goes on with them.
                let stars = |entry: &&Entry| library.progress.stars(entry.built_in.name);
                let is_partway = mode == Mode::Play
                    && !library.has_stored_game.0
                    && catalogue::levels().any(|entry| stars(&entry) > 0);
                let unplayed = catalogue::levels().find(|entry| is_partway && stars(entry) == 0);
                let first = unplayed.or(catalogue::of(mode).next());
                let first = first.map(|entry| FileRequest::OpenBuiltIn(entry.built_in));
                let last = library.last_scenes.get(&mode).cloned().flatten();
                let is_suspended = library.sandbox.is_some() && mode == Mode::Sandbox;
                let is_kept =
                    library.played.scene(mode).is_some_and(|(it, _)| it.reopening() == last);
                let kept = is_kept.then_some(FileRequest::BackToPlayed(mode));
                if let Some(request) =
                    is_suspended.then_some(FileRequest::BackToSandbox).or(kept).or(last).or(first)
                {
                    actions.files.request(request);
                }
            }
        }
        let button = wide_button(RACE.text(), size(&RACE.text()));
        race_tab(ui, controls, button.selected(is_racing));
    });
}

/// Races on the course that is being made, or else goes back to the last race or the last course.
pub(super) fn race_tab(ui: &mut Ui, controls: &mut Controls, button: egui::Button) {
    let Controls { world, library, actions, play, .. } = controls;
    if !add_traced(ui, RACE.0, button).tip(RACE.tip()).clicked() {
        return;
    }
    if world.rules.race().is_some() {
        play.trial_requests.write(TrialRequest::Try);
    } else if library.played.has_race() {
        actions.files.request(FileRequest::BackToPlayed(Mode::Play));
    } else {
        let first = catalogue::courses().next().map(|it| FileRequest::OpenBuiltIn(it.built_in));
        library.last_course.clone().or(first).into_iter().for_each(|it| actions.files.request(it));
    }
}

/// The button shows the open scene's name.
pub(super) fn gallery_button(ui: &mut Ui, controls: &mut Controls, size: egui::Vec2) {
    let name = title::shown(&controls.library.document, &controls.options.shown.title).name;
    let mark = RichText::new(icon::SQUARES_FOUR).size(18.0).color(ui.visuals().hyperlink_color);
    let parts = (mark, name.atom_shrink(true), Atom::grow(), icon::CARET_DOWN);
    let button = egui::Button::new(parts).min_size(size);
    ui.allocate_ui(size, |ui| {
        controls.actions.button(ui, Command::ToggleGallery, button.truncate())
    });
}

/// Shows a link back to the kept scene of `mode`, if any. Returns whether it was clicked.
pub(super) fn back_link(ui: &mut Ui, library: &Library, actions: &mut Actions, mode: Mode) -> bool {
    let is_waiting = mode == Mode::Sandbox && *library.mode != mode;
    let suspended = library.sandbox.as_deref().filter(|_| is_waiting).map(SuspendedScene::scene);
    let request = if suspended.is_some() {
        FileRequest::BackToSandbox
    } else {
        FileRequest::BackToPlayed(mode)
    };
    let Some((document, title)) = suspended.or(library.played.scene(mode)) else { return false };
    let text = tr!("way-back", name = title::shown(document, title).name);
    let text = RichText::new(format!("{} {text}", icon::ARROW_U_UP_LEFT));
    let button = egui::Button::new(text.color(ui.visuals().hyperlink_color)).truncate();
    let button = ui.add(button.frame_when_inactive(false));
    if button.clicked() {
        actions.files.request(request);
    }
    button.clicked()
}

/// The open scene's index among the scenes of its mode, and their number.
pub(super) fn rank(library: &Library) -> Option<(usize, usize)> {
    let all = || catalogue::of(**library.mode);
    Some((all().position(|entry| library.document.is(entry.built_in))?, all().count()))
}

/// Shows Previous and Next at the right of a row.
pub(super) fn neighbours(ui: &mut Ui, library: &Library, actions: &mut Actions) {
    let Some((place, _)) = rank(library) else { return };
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let side = ui.spacing().interact_size.y.max(24.0);
        let words = format!("{} {}", tr!("next"), icon::CARET_RIGHT);
        let next = match fits(ui, [words.clone()], side) {
            true => egui::Button::new(words),
            false => icon_button(icon::CARET_RIGHT, side),
        };
        for (button, name, index) in [
            (next, phrase!("next"), place + 1),
            (icon_button(icon::CARET_LEFT, side), phrase!("previous"), place.wrapping_sub(1)),
        ] {
            let neighbour = catalogue::of(**library.mode).nth(index);
            let button = ui.add_enabled(neighbour.is_some(), button).named(name);
            if let Some(entry) = neighbour.filter(|_| button.clicked()) {
                actions.files.request(FileRequest::OpenBuiltIn(entry.built_in));
            }
        }
    });
}

/// Swaps the welcome scene for the version that fits the window, until the user changes it.
pub(super) fn fit_opening_to_window(
    mut contexts: EguiContexts,
    document: Res<Document>,
    session: Res<Session>,
    history: Res<History>,
    mut files: ResMut<Files>,
    mut was_phone: Local<bool>,
) -> Result {
    let is_phone = super::is_phone(contexts.ctx_mut()?);
    let fitting = catalogue::opening(is_phone);
    if files.is_idle()
        && std::mem::replace(&mut *was_phone, is_phone) != is_phone
        && document.built_in().is_some_and(catalogue::is_opening)
        && !document.is(fitting)
        && session.is_untouched(&history)
    {
        files.request(FileRequest::OpenBuiltIn(fitting));
    }
    Ok(())
}
