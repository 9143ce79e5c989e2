use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use bevy_egui::egui::{FontFamily, FontId, epaint::text::Fonts};

use super::*;
use crate::app::{catalogue, session::Notices};
use crate::scene::{BUILT_IN, Scene};

/// Each key and attribute of a Fluent file, with the arguments that it uses.
type Outline = BTreeMap<String, BTreeSet<String>>;

fn code_in(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code_in(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("tests.rs") => String::new(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

fn all_code() -> String {
    code_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

#[track_caller]
fn assert_same(one: &Outline, other: &Outline, language: Language) {
    let differing = one.keys().chain(other.keys()).filter(|&key| one.get(key) != other.get(key));
    assert_eq!(Vec::from_iter(differing), Vec::<&String>::new(), "{language:?}");
}

fn outline(source: &str) -> Outline {
    assert!(FluentResource::try_new(source.to_owned()).is_ok());
    let (mut outline, mut message, mut key) = (Outline::new(), "", String::new());
    for line in source.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let word = line.split_whitespace().next().unwrap();
        if line.starts_with(word) {
            (message, key) = (word, word.to_owned());
            assert!(!outline.contains_key(word), "{word} is there twice");
        } else if word.starts_with('.') {
            key = format!("{message}{word}");
        }
        let arguments = line.split_whitespace().filter(|word| word.starts_with('$'));
        outline.entry(key.clone()).or_default().extend(arguments.map(str::to_owned));
    }
    outline
}

#[test]
fn the_code_and_the_english_file_have_the_same_keys() {
    let code: String = all_code().split_whitespace().collect();
    let uses = ["tr!(\"", "phrase!(\""].into_iter().flat_map(|opening| code.match_indices(opening));
    let uses = uses.filter(|(at, _)| !code[..*at].ends_with("_s"));
    let used: BTreeSet<String> = uses
        .map(|(at, opening)| code[at + opening.len()..].split('"').next().unwrap().to_owned())
        .collect();
    let defined =
        outline(Language::En.sources()[0]).into_keys().filter(|key| !key.contains('.')).collect();
    assert_eq!(used.symmetric_difference(&defined).collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn each_translation_has_every_key_with_the_same_arguments() {
    let english = outline(Language::En.sources()[0]);
    let mut scene_keys = BTreeSet::new();
    for built_in in BUILT_IN {
        let texts = catalogue::entry(built_in).unwrap().texts();
        scene_keys.extend(texts.iter().map(|(key, _)| format!("scene-{}.{key}", built_in.name)));
    }
    for language in [Language::Fr, Language::Ru] {
        assert_same(&english, &outline(language.sources()[0]), language);
        let scenes = outline(language.sources()[1]).into_keys().filter(|key| key.contains('.'));
        let differing = &scene_keys ^ &scenes.collect();
        assert!(differing.is_empty(), "{language:?}: {differing:?}");
    }
}

#[test]
fn each_cause_has_both_translations_with_the_same_arguments() {
    let code = all_code().split_whitespace().collect::<String>().replace("\\\"", "");
    let mut english = BTreeMap::new();
    for call in code.split("cause!(\"").skip(1) {
        let [id, _, text, _] = call.splitn(4, '"').collect::<Vec<_>>()[..] else {
            panic!("{call}")
        };
        let names = text.split('{').skip(1).map(|rest| rest.split_once('}').unwrap().0);
        let arguments: BTreeSet<String> = names.map(|name| format!("${name}")).collect();
        let other = english.insert(format!("cause-{id}"), arguments.clone());
        assert!(other.is_none_or(|other| other == arguments), "{id} has two meanings");
    }
    for language in [Language::Fr, Language::Ru] {
        assert_same(&english, &outline(language.sources()[2]), language);
    }
}

#[test]
fn a_scene_error_is_translated_to_its_last_part() {
    let error = Scene::parse("[world]\ndrag = [1]", "a.toml").unwrap_err();
    assert_eq!(
        Language::ALL.map(|language| language.explain(&error.message())),
        [
            "a.toml, line 2: world.drag: must be a number from 0 to 10000, not a list",
            "a.toml, ligne 2 : world.drag : doit être un nombre de 0 à 10000, et non une liste",
            "a.toml, строка 2: world.drag: нужно число от 0 до 10000, а не список",
        ]
    );
}

#[test]
fn the_window_shows_every_warning() {
    let scene = Scene::parse("world.gravity = [-9,81]\nswarm = [{ count = 1.000 }]", "a").unwrap();
    let mut notices = Notices::default();
    notices.show_warnings(&scene);
    let text = notices.shown.unwrap().text;
    assert!(text.contains("[0, -9.81]") && text.contains("write 1000"), "{text}");
}

#[test]
fn the_font_has_every_glyph_that_is_used() {
    let mut text = all_code();
    text.extend(Language::ALL.iter().flat_map(|language| language.sources()).copied());
    text.extend(BUILT_IN.iter().map(|scene| scene.text));
    let letters: BTreeSet<char> = text.chars().filter(|letter| !letter.is_whitespace()).collect();
    let (definitions, font) = (crate::app::panel::theme::fonts(), FontId::proportional(14.0));
    // The font for code falls back on the one for text.
    let families = &definitions.families;
    assert!(families[&FontFamily::Monospace].contains(&families[&font.family][0]));
    let mut fonts = Fonts::new(Default::default(), definitions);
    let missing: String =
        letters.iter().filter(|&&letter| !fonts.has_glyph(&font, letter)).collect();
    assert_eq!(missing, "");
    assert!(!fonts.has_glyph(&font, '漢'));
}

#[test]
fn the_systems_first_known_language_is_taken() {
    let among = |locales: &str| Language::first_among(locales.split(' ').map(str::to_owned));
    let found = ["fr-CA", "uk-UA ru_RU.UTF-8", "fry"].map(among);
    assert_eq!(found, [Some(Language::Fr), Some(Language::Ru), None]);
}

#[test]
fn russian_counts_take_their_three_forms() {
    let counts = [21, 22, 25].map(|count| FluentArgs::from_iter([("count", count)]));
    let say = |count| Language::Ru.say("bodies-count", None, Some(&count)).unwrap();
    assert_eq!(counts.map(say), ["21 тело", "22 тела", "25 тел"]);
}

#[test]
fn counts_are_grouped_in_thousands() {
    let counts = [1, 999, 1000, 1_234_567].map(|count| tr!("bodies-count", count = count));
    assert_eq!(counts, ["1 body", "999 bodies", "1,000 bodies", "1,234,567 bodies"]);
}

#[test]
fn numbers_lose_their_needless_zeros_and_signs() {
    let numbers = [fixed(-0.001, 2), rounded(10.0, 2), rounded(0.25, 3), rounded(100.0, 0)];
    assert_eq!(numbers, ["0.00", "10", "0.25", "100"]);
}
