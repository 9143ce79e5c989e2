//! The part of the panel where a race is set up: the names, the course, who wins, and the seed.

use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icon;

use super::{
    game::Race,
    list::{self, LONGEST_LIST},
    result,
};
use crate::app::{
    catalogue,
    files::{FileRequest, host},
    language::{Phrase, phrase, tr},
    panel::{
        Controls, focus, is_phone,
        names::Named,
        number_input::{NumberInput, Unit, reject},
        tips::Tip,
        widgets::{self, add_traced, equal_button_size, note, text_row, wide_button},
    },
    session::trace,
    tools::typing::needs_browser_prompt,
};
use crate::scene::{
    keys::RACE,
    race::{End, Win},
};

const WINNERS: NumberInput =
    NumberInput::new(phrase!("race-winners"), Unit::None, 1.0..=10.0, RACE.range("winners"), 0);
const USUAL_FEW: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    First,
    Few,
    Last,
}

const CHOICES: [(Choice, Phrase); 3] = [
    (Choice::First, phrase!("race-first")),
    (Choice::Few, phrase!("race-few")),
    (Choice::Last, phrase!("race-last")),
];

pub(super) fn names(ui: &mut Ui, race: &mut Race, controls: &mut Controls) {
    let rows = if is_phone(ui.ctx()) { 3 } else { 7 };
    let height = rows as f32 * ui.text_style_height(&egui::TextStyle::Body) + 6.0;
    let mut text = race.form.list.clone();
    widgets::scroll(ui, "names", height, |ui| {
        let field = egui::TextEdit::multiline(&mut text).hint_text(tr!("race-names-hint"));
        let field = ui
            .add(field.desired_rows(rows).desired_width(f32::INFINITY))
            .named(phrase!("race-names-hint"));
        trace::layout(ui.ctx(), "race-names", field.rect.intersect(ui.clip_rect()));
        if race.form.list.is_empty() {
            focus::move_on_to(&field, "names");
        }
        if field.clicked() && needs_browser_prompt(ui.ctx()) {
            field.surrender_focus();
            host::ask_for_list(&tr!("race-names-hint"), &race.form.list);
        }
    });
    if text.len() > LONGEST_LIST {
        reject(ui, tr!("race-list-too-long"));
    } else if text != race.form.list {
        race.edit_list(text);
    }
    ui.horizontal(|ui| {
        let size = equal_button_size(ui, 3, ui.spacing().interact_size.y.max(26.0));
        if button(ui, icon::CLIPBOARD_TEXT, phrase!("race-paste"), size).clicked() {
            controls.actions.files.request(FileRequest::Paste);
        }
        if button(ui, icon::FOLDER_OPEN, phrase!("race-open"), size).clicked() {
            controls.actions.files.request(FileRequest::ChooseAndOpen);
        }
        if button(ui, icon::BROOM, phrase!("race-clear"), size).clicked() {
            race.edit_list(String::new());
        }
    });
    let count = race.broadcast.referee.racers.len();
    if let Some(problem) = &race.problem {
        ui.colored_label(ui.visuals().warn_fg_color, tr!("race-problem", cause = &**problem));
    } else {
        let count = if race.form.has_names() {
            tr!("race-count", count = count)
        } else {
            tr!("race-unnamed", count = count)
        };
        let seed = tr!("race-seed-shown", seed = race.seed.to_string());
        note(ui, [count, result::rule(&race.broadcast.referee), seed].join("  ·  "));
    }
    ui.scope(|ui| {
        let (names, count) = (list::write(&race.form.left_out), race.form.left_out.len());
        if count > 0
            && ui
                .button(tr!("race-bring-back", count = count))
                .tip(names.trim_end().to_owned())
                .clicked()
        {
            race.form.left_out.clear();
        }
    });
}

pub(super) fn button(ui: &mut Ui, icon: &str, name: Phrase, size: egui::Vec2) -> egui::Response {
    let button = wide_button(format!("{icon} {}", name.text()), size);
    add_traced(ui, name.0, button).tip(name.tip())
}

pub(super) fn courses(ui: &mut Ui, controls: &mut Controls) {
    let courses = Vec::from_iter(catalogue::courses());
    let columns = if is_phone(ui.ctx()) { 4 } else { 3 };
    for row in courses.chunks(columns) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let size = equal_button_size(ui, columns, ui.spacing().interact_size.y.max(26.0));
            for entry in row {
                let (title, is_open) =
                    (&entry.scene.presentation.title, controls.library.document.is(entry.built_in));
                let name = egui::RichText::new(entry.translated(&title.name)).size(13.0);
                let button =
                    egui::Button::new((egui::Atom::grow(), name, egui::Atom::grow())).gap(0.0);
                let button =
                    add_traced(ui, entry.built_in.name, button.min_size(size).selected(is_open));
                if button.tip(entry.translated(&title.description)).clicked() {
                    controls.actions.files.request(FileRequest::OpenBuiltIn(entry.built_in));
                }
            }
        });
    }
}

pub(super) fn winners(ui: &mut Ui, win: &mut Win) {
    let before = match *win {
        Win { end: End::Last, .. } => Choice::Last,
        Win { places: 1, .. } => Choice::First,
        _ => Choice::Few,
    };
    let mut choice = before;
    ui.label(tr!("race-who-wins"));
    widgets::choice(ui, None, &mut choice, &CHOICES);
    *win = match choice {
        _ if choice == before => *win,
        Choice::First => Win { end: End::First, places: 1 },
        Choice::Few => Win { end: End::First, places: USUAL_FEW },
        Choice::Last => Win { end: End::Last, places: 1 },
    };
    ui.scope(|ui| (win.places > 1).then(|| WINNERS.count(ui, &mut win.places)));
}

pub(super) fn seed(ui: &mut Ui, seed: &mut u64) {
    let mut text = seed.to_string();
    if text_row(ui, phrase!("race-seed"), &mut text) {
        match text.replace(char::is_whitespace, "").parse() {
            Ok(typed) => *seed = typed,
            Err(_) => reject(ui, tr!("race-bad-seed")),
        }
    }
}
