//! Imports go one way, as `docs/architecture.md` draws them, and never in a circle.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    iter::Peekable,
    path::Path,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree, token_stream::IntoIter};

/// From the bottom up.
const APP: &str = "language spreadsheet melody mode catalogue edit history session files view feel \
    tools lab play picture panel games window cli";

type Tokens = Peekable<IntoIter>;

/// A path from the crate's root, such as `physics::Wall`.
type Item = Vec<String>;

/// What one file names, outside its tests.
#[derive(Default)]
struct Module {
    paths: Vec<Item>,
    /// The names that its `use` items bring in, which other modules can import through it.
    uses: BTreeMap<String, Item>,
    words: BTreeSet<String>,
}

impl Module {
    fn read(&mut self, source: TokenStream, place: &[String], children: &[String]) {
        let (mut tokens, mut is_use) = (source.into_iter().peekable(), false);
        while let Some(token) = tokens.peek() {
            let word =
                if let TokenTree::Ident(word) = token { word.to_string() } else { "".into() };
            if word == "crate" || word == "super" || (is_use && children.contains(&word)) {
                self.read_path(&mut tokens, place.to_vec(), is_use);
            } else if word == "mod" {
                let name = tokens.nth(1).unwrap().to_string();
                if let Some(TokenTree::Group(body)) = tokens.next().filter(|_| name != "tests") {
                    self.read(body.stream(), &[place, &[name]].concat(), &[]);
                }
            } else if word == "pub" {
                // `pub(super)` is no path.
                tokens.next();
                tokens.next_if(|it| matches!(it, TokenTree::Group(_)));
            } else if let Some(TokenTree::Group(group)) = tokens.next() {
                self.read(group.stream(), place, children);
            }
            is_use = word == "use";
            self.words.insert(word);
        }
    }

    /// Reads the rest of a `path`, with each branch of its groups.
    fn read_path(&mut self, tokens: &mut Tokens, mut path: Item, is_use: bool) {
        match tokens.next() {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
                let mut branches = group.stream().into_iter().peekable();
                while branches.peek().is_some() {
                    self.read_path(&mut branches, path.clone(), is_use);
                    branches.find(|token| token.to_string() == ",");
                }
                return;
            }
            Some(TokenTree::Ident(word)) if word == "crate" => path.clear(),
            Some(TokenTree::Ident(word)) if word == "super" => _ = path.pop(),
            Some(TokenTree::Ident(word)) if word == "self" => {}
            Some(token) if token.to_string() != "<" => path.push(token.to_string()),
            _ => {}
        }
        if std::iter::from_fn(|| tokens.next_if(|token| token.to_string() == ":")).count() == 2 {
            return self.read_path(tokens, path, is_use);
        }
        let alias = tokens.next_if(|token| token.to_string() == "as").and_then(|_| tokens.next());
        if is_use {
            let name = alias.map_or(path[path.len() - 1].clone(), |it| it.to_string());
            self.uses.entry(name).or_insert(path.clone());
        }
        self.paths.push(path);
    }
}

#[derive(Default)]
struct Crate(BTreeMap<Item, Module>);

impl Crate {
    fn ours() -> Self {
        let mut all = Self::default();
        let layers = item("physics::scene::app");
        all.add(&vec![], include_str!("../../src/lib.rs"), &layers);
        layers.into_iter().for_each(|name| all.read(vec![name]));
        all
    }

    fn read(&mut self, place: Item) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(place.join("/"));
        let file =
            if folder.is_dir() { folder.join("mod.rs") } else { folder.with_extension("rs") };
        let children: Vec<String> = (fs::read_dir(folder).into_iter().flatten())
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_dir() || path.extension().is_some_and(|it| it == "rs"))
            .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
            .filter(|name| name != "mod" && name != "tests")
            .collect();
        self.add(&place, &fs::read_to_string(file).unwrap(), &children);
        children.into_iter().for_each(|name| self.read([&place[..], &[name]].concat()));
    }

    fn add(&mut self, place: &Item, source: &str, children: &[String]) {
        self.0.entry(place.clone()).or_default().read(source.parse().unwrap(), place, children);
    }

    /// Follows re-exports to where `path` is defined, since a circle may hide behind one.
    fn definition(&self, path: &[String]) -> Item {
        let end = (1..=path.len()).take_while(|&end| self.0.contains_key(&path[..end])).count();
        match path.get(end).and_then(|name| self.0.get(&path[..end])?.uses.get(name)) {
            Some(source) if source != path => self.definition(&[source, &path[end + 1..]].concat()),
            _ => path.to_vec(),
        }
    }

    /// Each module, with each item that it names. A glob stands for the names that it uses.
    fn imports(&self) -> Vec<(&Item, Item)> {
        let mut found = Vec::new();
        for (place, module) in &self.0 {
            for path in &module.paths {
                let (name, parent) = path.split_last().unwrap();
                found.push((place, self.definition(path)));
                for word in module.words.iter().filter(|_| name == "*") {
                    found.push((
                        place,
                        self.definition(&[parent, std::slice::from_ref(word)].concat()),
                    ));
                }
            }
        }
        found
    }

    /// The imports between two modules of one folder that lead back to where they start.
    fn circles(&self) -> BTreeSet<String> {
        let mut edges = BTreeMap::<Item, BTreeMap<Item, BTreeSet<String>>>::new();
        for (from, to) in self.imports() {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            if let (Some(a), Some(b)) = (from.get(..=shared), to.get(..=shared))
                && self.0.contains_key(b)
            {
                let import = format!("{} uses {}", from.join("::"), to.join("::"));
                edges.entry(a.to_vec()).or_default().entry(b.to_vec()).or_default().insert(import);
            }
        }
        let reaches = |from: &Item, goal: &Item| {
            let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
            while let Some(next) = open.pop() {
                let targets = edges.get(next).into_iter().flat_map(BTreeMap::keys);
                open.extend(targets.filter(|&it| seen.insert(it)));
            }
            seen.contains(goal)
        };
        let all = edges.iter().flat_map(|(a, to)| to.iter().map(move |(b, uses)| (a, b, uses)));
        all.filter(|(a, b, _)| reaches(b, a)).flat_map(|(.., uses)| uses.clone()).collect()
    }
}

fn item(path: &str) -> Item {
    path.split("::").map(str::to_owned).collect()
}

#[test]
fn every_way_to_write_an_import_is_seen() {
    let source = "use crate::{app::{a, b::{self, C as D}}, scene::*}; use super::{super::e};
        pub(super) fn f() { m!(crate::g::h()); } // crate::comment
        mod inner { use super::i; } mod tests { use crate::j; }";
    let mut module = Module::default();
    module.read(source.parse().unwrap(), &item("x::y::z"), &[]);
    let expected = "app::a app::b app::b::C scene::* x::e g::h x::y::z::i";
    assert_eq!(module.paths, Vec::from_iter(expected.split(' ').map(item)));
}

#[test]
fn a_circle_is_seen_behind_a_re_export_and_a_glob() {
    let mut all = Crate::default();
    all.add(&item("x"), "pub use a::A;", &item("a::b::c"));
    all.add(&item("x::a"), "use super::b::B;", &[]);
    all.add(&item("x::b"), "", &[]);
    all.add(&item("x::c"), "use super::A;", &[]);
    assert!(all.circles().is_empty());
    all.add(&item("x::b"), "use super::*; struct B(A);", &[]);
    assert_eq!(Vec::from_iter(all.circles()), ["x::a uses x::b::B", "x::b uses x::a::A"]);
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let circles = Vec::from_iter(Crate::ours().circles());
    assert!(circles.is_empty(), "\n{}", circles.join("\n"));
}

#[test]
fn each_layer_imports_only_from_those_below_it() {
    let all = Crate::ours();
    let app = APP.split(' ').map(|name| item(&format!("app::{name}")));
    let layers: Vec<Item> = [item("physics"), item("scene")].into_iter().chain(app).collect();
    let height = |path: &Item| layers.iter().position(|layer| path.starts_with(layer));
    let imports = all.imports();
    assert!(imports.len() > 1000);
    for (from, to) in imports.iter().filter(|(from, _)| !item("app").starts_with(from)) {
        let own = height(from).expect("a new module needs its place among the layers");
        assert!(height(to).is_some_and(|it| it <= own), "{from:?} imports {to:?} from above");
    }
}

#[test]
fn no_game_imports_another() {
    let (all, games) = (Crate::ours(), item("app::games"));
    let game = |path: &Item| path.strip_prefix(&games[..])?.first().cloned();
    let imports = Vec::from_iter(
        all.imports().into_iter().filter_map(|(from, to)| game(from).zip(game(&to))),
    );
    assert!(imports.len() > 50);
    assert_eq!(imports.iter().find(|(from, to)| from != to), None);
}
