//! Imports go one way, as `docs/architecture.md` draws them.

use std::{fs, path::Path};

/// From the bottom up.
const APP: &str = "language melody mode catalogue round cascade edit history session files view feel \
    tools lab game picture panel window cli";

/// Without its tests.
fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("tests.rs") => String::new(),
        Err(_) => {
            let text = fs::read_to_string(path.with_extension("rs")).unwrap();
            text.split("mod tests {").next().unwrap().to_owned()
        }
    }
}

fn module(name: &str) -> String {
    source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name))
}

/// The first word of each path that follows `crate::app::`.
fn app_imports(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for rest in text.split("crate::app::").skip(1) {
        let mut depth = 0;
        let is_cut = |letter: char| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            depth == 1 && matches!(letter, '{' | ',')
        };
        let paths = match rest.starts_with('{') {
            true => rest.split(';').next().unwrap().split(is_cut).collect(),
            false => vec![rest],
        };
        words.extend(
            paths.iter().filter_map(|it| it.trim().split(|c: char| !c.is_alphabetic()).next()),
        );
    }
    words
}

#[test]
fn the_library_knows_nothing_of_the_app_nor_the_physics_of_scenes() {
    let physics = module("physics");
    assert!(physics.contains("fn back_off("));
    assert!(!physics.contains("crate::scene") && !physics.contains("crate::app"));
    assert!(!module("scene").contains("crate::app"));
}

#[test]
fn each_part_of_the_app_imports_only_from_those_below_it() {
    let layers: Vec<&str> = APP.split(' ').collect();
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/app")).unwrap();
    assert_eq!(folder.count(), layers.len() + 1, "a new module needs its place among the layers");
    for (height, name) in layers.iter().enumerate() {
        let text = module(&format!("app/{name}"));
        let upward = app_imports(&text).into_iter().find(|it| layers[height + 1..].contains(it));
        assert_eq!(upward, None, "{name} imports from above");
    }
    assert!(app_imports(&module("app/game")).contains(&"round"));
}
