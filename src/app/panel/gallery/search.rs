//! The gallery's search field, and the scenes that match it.

use bevy_egui::egui::{self, Key, Ui};
use egui_phosphor::regular as icon;

use crate::app::{
    catalogue::{self, Entry},
    language::{Phrase, phrase, tr},
    mode::Mode,
    panel::{names::Named, scenes::MODES, touch},
    session::trace,
};

const LONGEST_QUERY: usize = 60;

/// What the user does in the field, other than typing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    OpenFirst,
    ToCards,
}

pub(super) fn field(ui: &mut Ui, query: &mut String, size: egui::Vec2) -> Option<Exit> {
    let id = egui::Id::new("search");
    let is_typing = |event: &egui::Event| match event {
        egui::Event::Text(text) => !text.trim().is_empty(),
        egui::Event::Key { key, pressed, .. } => *key == Key::Backspace && *pressed,
        _ => false,
    };
    // Typing goes here even while a card has the keyboard, but not from a dialog above.
    let is_on_top = ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id()));
    if is_on_top && ui.input(|input| input.events.iter().any(is_typing)) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let hint = format!("{} {}", icon::MAGNIFYING_GLASS, tr!("gallery-search"));
    let field = egui::TextEdit::singleline(query).id(id).hint_text(hint).char_limit(LONGEST_QUERY);
    let field = ui
        .add_sized(
            size,
            field.vertical_align(egui::Align::Center).background_color(ui.visuals().panel_fill),
        )
        .named(phrase!("gallery-search"));
    trace::layout(ui.ctx(), "gallery-search", field.rect);
    if let Some(typed) = touch::typed_after_tap(&field, phrase!("gallery-search"), || query.clone())
    {
        *query = typed.chars().take(LONGEST_QUERY).collect();
    }
    let is_pressed = |key| ui.input(|input| input.key_pressed(key));
    if field.lost_focus() && is_pressed(Key::Enter) {
        return Some(Exit::OpenFirst);
    }
    (field.has_focus() && is_pressed(Key::ArrowDown)).then_some(Exit::ToCards)
}

/// The titles and the scenes to show: those of `tab`, or else every mode's matches, `tab`'s first.
pub(super) fn groups(tab: Mode, query: &str) -> Vec<(String, Vec<&'static Entry>)> {
    let query = folded(query);
    if query.trim().is_empty() {
        return catalogue::groups(tab).map(|(name, entries)| (name.text(), entries)).collect();
    }
    let mut modes = MODES;
    modes.sort_by_key(|(mode, _)| *mode != tab);
    let matches_in = |(mode, title): (Mode, Phrase)| {
        let found = catalogue::groups(mode).flat_map(|(group, mut entries)| {
            entries.retain(|entry| has_all(&query, &words_of(entry, group)));
            entries
        });
        let mut found: Vec<_> = found.collect();
        found.sort_by_cached_key(|entry| !has_all(&query, &name_of(entry)));
        (title.text(), found)
    };
    modes.into_iter().map(matches_in).filter(|(_, found)| !found.is_empty()).collect()
}

fn has_all(query: &str, text: &str) -> bool {
    let text = folded(text);
    query.split_whitespace().all(|word| text.contains(word))
}

/// The docs give a scene's name on the command line, so that finds it too.
fn name_of(entry: &Entry) -> String {
    format!("{} {}", entry.translated(&entry.scene.presentation.title.name), entry.built_in.name)
}

fn words_of(entry: &Entry, group: Phrase) -> String {
    let shown = &entry.scene.presentation;
    let lesson = shown.lesson.as_ref().map(|it| entry.translated(&it.text)).unwrap_or_default();
    let description = entry.translated(&shown.title.description);
    format!("{} {description} {} {lesson}", name_of(entry), group.text())
}

/// People leave out capitals and the accents of French and Russian when they search.
fn folded(text: &str) -> String {
    let plain = |letter| match letter {
        'à' | 'â' => 'a',
        'ç' => 'c',
        'é' | 'è' | 'ê' | 'ë' => 'e',
        'î' | 'ï' => 'i',
        'ô' => 'o',
        'ù' | 'û' | 'ü' => 'u',
        'ё' => 'е',
        '’' => '\'',
        other => other,
    };
    text.to_lowercase().chars().map(plain).collect()
}

#[test]
fn a_search_minds_neither_case_nor_accents_nor_the_order_of_its_words() {
    assert!(has_all(&folded("ARENE l'eleve"), "L’élève dans l’arène"));
    assert!(has_all(&folded("колеса"), "Колёса") && !has_all("arena gas", "The arena"));
}
