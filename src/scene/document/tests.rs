//! Compares the tree with the `toml` crate's own.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::*;

fn to_toml(document: &Document, id: NodeId) -> toml::Value {
    if let Some(items) = document.items(id) {
        return Vec::from_iter(items.map(|item| to_toml(document, item))).into();
    }
    let Some((kind, text)) = document.scalar(id) else {
        let entries = document.entries(id);
        let entries = entries.map(|it| (it.key.to_owned(), to_toml(document, it.value)));
        return toml::Table::from_iter(entries).into();
    };
    match kind {
        ScalarKind::String => text.into(),
        ScalarKind::Integer(radix) => i64::from_str_radix(text, radix.value()).unwrap().into(),
        ScalarKind::Float => text.parse::<f64>().unwrap().into(),
        ScalarKind::Boolean(truth) => truth.into(),
        ScalarKind::DateTime => toml::Value::Datetime(text.parse().unwrap()),
    }
}

#[test]
fn random_documents_read_as_the_toml_crate_reads_them() {
    const KEYS: &str = r#"a b c a b a.a a.b b.a b.c "a" 'b' "\u0061".b"#;
    const VALUES: [&str; 18] = [
        "1_000",
        "0xff",
        "-2.5e3",
        "true",
        "1979-05-27",
        r#""a\tb # ]""#,
        "'''\n[[a]]\n'''",
        "[]",
        "[1, [2, 3], # [\n{ a = 4 },\n]",
        "{}",
        "{ a.b = 1, a.c = [{}] }",
        "{\nb = { c = 1 },\n}",
        "{ a = {}, a.b = 1 }",
        "{ a = 1, a = 2 }",
        "[1, 2",
        "1]",
        "1979-13-27",
        "",
    ];
    let keys = Vec::from_iter(KEYS.split(' '));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut outcomes = [0; 2];
    for _ in 0..20_000 {
        let mut text = String::new();
        for _ in 0..random.random_range(1..7) {
            let key = keys[random.random_range(0..keys.len())];
            text += &match random.random_range(0..9) {
                0 | 1 => format!("[{key}]\n"),
                2 => format!("[ {key} . c ] # ]\r\n"),
                3 | 4 => format!("[[{key}]]\n"),
                _ => format!("{key} = {}\n", VALUES[random.random_range(0..VALUES.len())]),
            };
        }
        let ours = Document::parse(&text).ok().map(|it| to_toml(&it, NodeId::ROOT));
        assert_eq!(ours, text.parse::<toml::Table>().ok().map(toml::Value::Table), "{text}");
        outcomes[usize::from(ours.is_some())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 5000), "{outcomes:?}");
}

#[test]
fn the_limit_on_tokens_keeps_the_parser_under_two_gigabytes() {
    let each = size_of::<Node>().max(size_of::<toml_parser::lexer::Token>());
    let texts = 3 * crate::scene::limits::FILE_BYTES as usize;
    assert!(crate::scene::limits::TOKENS * each + texts < 2_000_000_000);
}
