//! The foot of the panel: the sharing buttons, the body count, and a warning of slowdown.

use bevy_egui::egui::{Button, RichText, Sides, Ui};
use egui_phosphor::regular as icon;

use super::{
    Actions, Controls,
    names::Named,
    sound,
    tips::Tip,
    widgets::{command_tip, equal_button_size, note, wide_button},
};
use crate::app::{
    files::host,
    language::{fixed, phrase, rounded, tr},
    mode::Mode,
    session::Tone,
    tools::commands::Command,
};
use crate::physics::SolverDiagnostics;

/// Warns of slowdown. It has its own line, so that no button moves when the warning appears.
pub(super) fn lag(ui: &mut Ui, controls: &Controls) {
    if let Some(share) = controls.time.playback.pace.lag {
        let warning = tr!("status-slow", percent = fixed(share * 100.0, 0));
        ui.label(RichText::new(warning).small().color(ui.visuals().warn_fg_color))
            .tip(phrase!("status-slow").tip());
    }
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    sharing_buttons(ui, &mut controls.actions, **controls.library.mode);
    ui.horizontal(|ui| {
        let silence = controls.options.speaker.silence;
        let speaker = if silence.is_some() || controls.options.preferences.is_muted {
            icon::SPEAKER_SLASH
        } else {
            icon::SPEAKER_HIGH
        };
        let button = ui
            .add(Button::new(speaker).frame(false))
            .named(Command::ToggleMute.name())
            .tip_ui(|ui| match silence {
                Some(silence) => drop(ui.label(sound::reason(silence))),
                None => command_tip(ui, Command::ToggleMute),
            });
        match silence.filter(|_| button.clicked()) {
            Some(silence) => controls.actions.notices.tell(Tone::News, sound::reason(silence)),
            None => controls.options.preferences.is_muted ^= button.clicked(),
        }
        if *controls.library.mode != Mode::Play {
            let bodies = tr!("bodies-count", count = controls.world.bodies.count());
            ui.label(RichText::new(bodies).small().weak()).tip_ui(|ui| show_speed(ui, controls));
        }
    });
}

/// The figures that only a developer needs.
fn show_speed(ui: &mut Ui, controls: &Controls) {
    let pace = &controls.time.playback.pace;
    let (frames, tick) = (fixed(pace.frames_per_second, 0), fixed(pace.tick_seconds * 1e3, 2));
    ui.label(tr!("status", frames = frames, tick = tick));
    if controls.world.settings.ball_collisions {
        show_solver(ui, &controls.world.solver);
    }
}

/// The buttons that share the scene. A game has no File menu, so it has more of them here.
fn sharing_buttons(ui: &mut Ui, actions: &mut Actions, mode: Mode) {
    let picture = (Command::Screenshot, icon::CAMERA, tr!("share-screenshot"));
    let clip = (Command::Clip, icon::FILM_STRIP, tr!("share-clip"));
    let video = (Command::Video, icon::VIDEO_CAMERA, tr!("share-video"));
    let link = (Command::CopyLink, icon::LINK, tr!("share-link"));
    let page = (Command::SaveAsWebPage, icon::GLOBE, tr!("share-page"));
    let buttons = match mode {
        Mode::Play => vec![picture, clip, link, page],
        _ if host::IS_BROWSER => vec![picture, clip, video, link],
        _ => vec![picture, clip, video],
    };
    let has_icons = buttons.len() < 4;
    ui.horizontal(|ui| {
        let size = equal_button_size(ui, buttons.len(), 22.0);
        for (command, icon, name) in buttons {
            let text = if has_icons { format!("{icon} {name}") } else { name };
            actions.button(ui, command, wide_button(text, size));
        }
    });
}

/// The contact solver's counters, with each fallback that it has taken.
fn show_solver(ui: &mut Ui, solver: &SolverDiagnostics) {
    let residual = format!("{} {}", rounded(solver.residual * 1e3, 3), tr!("solver-residual-unit"));
    let latest = [
        (phrase!("solver-islands"), solver.islands.to_string()),
        (phrase!("solver-sleeping"), solver.sleeping_bodies.to_string()),
        (phrase!("solver-steps"), solver.steps.to_string()),
        (phrase!("solver-iterations"), solver.iterations.to_string()),
        (phrase!("solver-residual"), residual),
    ];
    let fallbacks = [
        phrase!("solver-merged-steps"),
        phrase!("solver-dropped-impacts"),
        phrase!("solver-mass-scalings"),
        phrase!("solver-jams"),
        phrase!("solver-energy-corrections"),
        phrase!("solver-overlaps"),
        phrase!("solver-island-merges"),
        phrase!("solver-event-limits"),
        phrase!("solver-trapped-bodies"),
        phrase!("solver-strips"),
    ];
    let taken =
        fallbacks.into_iter().zip(solver.fallbacks.counts()).filter(|&(_, count)| count > 0);
    let taken: Vec<_> = taken.map(|(name, count)| (name, count.to_string())).collect();
    for (title, rows) in [(tr!("solver-latest"), &latest[..]), (tr!("solver-fallbacks"), &taken)] {
        if !rows.is_empty() {
            note(ui, title);
        }
        for (name, value) in rows {
            Sides::new().show(ui, |ui| ui.label(name.text()), |ui| ui.label(value));
        }
    }
}
