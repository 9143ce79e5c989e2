use std::{collections::BTreeSet, fs, path::Path};

use super::*;

fn keys_in_code(folder: &Path, keys: &mut BTreeSet<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            keys_in_code(&path, keys);
        } else if !path.ends_with("language/tests.rs") {
            let code: String = fs::read_to_string(path).unwrap().split_whitespace().collect();
            for opening in ["tr!(\"", "phrase!(\""] {
                let uses =
                    code.match_indices(opening).filter(|(at, _)| !code[..*at].ends_with("_s"));
                keys.extend(uses.map(|(at, _)| {
                    code[at + opening.len()..].split('"').next().unwrap().to_owned()
                }));
            }
        }
    }
}

#[test]
fn the_code_and_the_english_file_have_the_same_keys() {
    let mut used = BTreeSet::new();
    keys_in_code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut used);
    let lines =
        Language::En.sources()[0].lines().filter(|line| line.starts_with(char::is_lowercase));
    let defined: BTreeSet<String> =
        lines.map(|line| line.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(used.symmetric_difference(&defined).collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn counts_are_grouped_in_thousands() {
    let counts = [1, 999, 1000, 1_234_567].map(|count| tr!("bodies-count", count = count));
    assert_eq!(counts, ["1 body", "999 bodies", "1,000 bodies", "1,234,567 bodies"]);
}

#[test]
fn numbers_lose_their_needless_zeros_and_signs() {
    assert_eq!(
        [fixed(-0.001, 2), rounded(10.0, 2), rounded(0.25, 3), rounded(100.0, 0)],
        ["0.00", "10", "0.25", "100"]
    );
}
