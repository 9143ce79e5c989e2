//! Imports go one way, as `docs/architecture.md` draws them.

use std::{fs, iter::Peekable, path::Path};

use proc_macro2::{Delimiter, TokenStream, TokenTree, token_stream::IntoIter};

/// From the bottom up.
const APP: &str = "language melody mode catalogue round cascade edit history session files view feel \
    tools lab game picture panel window cli";

type Tokens = Peekable<IntoIter>;

/// Each path that starts with `crate` or `super`, as seen from the crate's root. Tests are left out.
fn paths(source: TokenStream, module: &[String], found: &mut Vec<Vec<String>>) {
    let mut tokens = source.into_iter().peekable();
    while let Some(token) = tokens.peek() {
        match token {
            TokenTree::Ident(word) if word == "crate" || word == "super" => {
                expand(&mut tokens, module.to_vec(), found);
            }
            TokenTree::Ident(word) if word == "mod" => {
                let name = tokens.nth(1).unwrap().to_string();
                if let Some(TokenTree::Group(body)) = tokens.next().filter(|_| name != "tests") {
                    paths(body.stream(), &[module, &[name]].concat(), found);
                }
            }
            // As in `pub(super)`.
            TokenTree::Ident(word) if word == "pub" => {
                tokens.next();
                tokens.next_if(|it| matches!(it, TokenTree::Group(_)));
            }
            TokenTree::Group(group) => {
                paths(group.stream(), module, found);
                tokens.next();
            }
            _ => _ = tokens.next(),
        }
    }
}

/// Reads the rest of a `path`, with each branch of its groups.
fn expand(tokens: &mut Tokens, mut path: Vec<String>, found: &mut Vec<Vec<String>>) {
    match tokens.next() {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
            let mut branches = group.stream().into_iter().peekable();
            while branches.peek().is_some() {
                expand(&mut branches, path.clone(), found);
                branches.find(|token| token.to_string() == ",");
            }
            return;
        }
        Some(TokenTree::Ident(word)) if word == "crate" => path.clear(),
        Some(TokenTree::Ident(word)) if word == "super" => _ = path.pop(),
        Some(TokenTree::Ident(word)) => path.push(word.to_string()),
        _ => {}
    }
    let colons = std::iter::from_fn(|| tokens.next_if(|token| token.to_string() == ":")).count();
    if colons == 2 { expand(tokens, path, found) } else { found.push(path) }
}

/// Those of a module and of all that are inside it.
fn imports(module: &[String]) -> Vec<Vec<String>> {
    let place = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module.join("/"));
    let file = if place.is_dir() { place.join("mod.rs") } else { place.with_extension("rs") };
    let mut found = Vec::new();
    paths(fs::read_to_string(file).unwrap().parse().unwrap(), module, &mut found);
    for entry in fs::read_dir(place).into_iter().flatten() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let is_rust = path.is_dir() || path.extension().is_some_and(|it| it == "rs");
        if is_rust && name != "mod" && name != "tests" {
            found.extend(imports(&[module, &[name]].concat()));
        }
    }
    found
}

fn words(path: &str) -> Vec<String> {
    path.split("::").map(str::to_owned).collect()
}

#[test]
fn every_way_to_write_an_import_is_seen() {
    let source = "use crate::{app::{a, b::{self, C as D}}, scene::*}; use super::{super::e};
        pub(super) fn f() { m!(crate::g::h()); } // crate::comment
        mod inner { use super::i; } mod tests { use crate::j; }";
    let mut found = Vec::new();
    paths(source.parse().unwrap(), &words("x::y::z"), &mut found);
    let expected = "app::a app::b::self app::b::C scene x::e g::h x::y::z::i";
    assert_eq!(found, Vec::from_iter(expected.split(' ').map(words)));
}

#[test]
fn the_library_knows_nothing_of_the_app_nor_the_physics_of_scenes() {
    for (module, allowed) in [("physics", &["physics"][..]), ("scene", &["physics", "scene"])] {
        let imports = imports(&words(module));
        assert!(imports.len() > 100);
        assert_eq!(imports.iter().find(|path| !allowed.contains(&&*path[0])), None);
    }
}

#[test]
fn each_part_of_the_app_imports_only_from_those_below_it() {
    let layers: Vec<&str> = APP.split(' ').collect();
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/app")).unwrap();
    assert_eq!(folder.count(), layers.len() + 1, "a new module needs its place among the layers");
    for (height, name) in layers.iter().enumerate() {
        let is_upward = |path: &Vec<String>| {
            path[0] == "app" && !path.get(1).is_some_and(|it| layers[..=height].contains(&&**it))
        };
        let upward = imports(&words(&format!("app::{name}"))).into_iter().find(is_upward);
        assert_eq!(upward, None, "{name} imports from above");
    }
    assert!(imports(&words("app::game")).iter().any(|it| it.starts_with(&words("app::round"))));
}
