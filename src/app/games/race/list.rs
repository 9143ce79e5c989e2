//! Reads a list of names, as people paste or save it.

use crate::scene::{
    cause::{Cause, cause},
    race::{self, Entrant},
};

/// A longer text, in bytes, is refused unread.
pub(super) const LONGEST_LIST: usize = 1 << 19;
/// This many numbered marbles race while there are no names.
pub(crate) const UNNAMED_RACERS: usize = 12;

const SEPARATORS: [char; 3] = [',', ';', '\t'];
const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// The entrants of a list that can be raced.
pub(crate) fn read(text: &str) -> Result<Vec<Entrant>, Cause> {
    if text.len() > LONGEST_LIST {
        return Err(cause!("long-list", "this is too long to be a list of names"));
    }
    let text = text.trim_start_matches('\u{feff}');
    let mut lines = split(text, &LINE_BREAKS);
    lines.retain(|line| !line.trim_matches(is_padding).is_empty());
    let items: Vec<String> = match lines[..] {
        [line] => split(line, &SEPARATORS).into_iter().map(unquote).collect(),
        _ => lines.into_iter().map(join_cells).collect(),
    };
    let entrants = items.iter().filter_map(|item| Entrant::parse(item).transpose());
    let entrants: Vec<Entrant> = entrants.collect::<Result<_, _>>()?;
    race::check_count(&entrants).map(|()| entrants)
}

/// The list that reads back as these entrants.
pub(super) fn write(entrants: &[Entrant]) -> String {
    let line = |entrant: &Entrant| match entrant.to_string() {
        item if item.contains([',', ';', '"']) => format!("\"{}\"\n", item.replace('"', "\"\"")),
        item => item + "\n",
    };
    entrants.iter().map(line).collect()
}

pub(crate) fn numbered(count: usize) -> Vec<Entrant> {
    (1..=count).map(|number| Entrant { name: number.to_string(), marbles: 1 }).collect()
}

/// A spreadsheet pads a row with a separator for each empty cell.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || SEPARATORS.contains(&letter)
}

/// Two pasted columns, such as a first name and a surname, make one name.
fn join_cells(line: &str) -> String {
    let cells = split(line.trim_matches(is_padding), &['\t']).into_iter().map(unquote);
    Vec::from_iter(cells.filter(|cell| !cell.is_empty())).join(" ")
}

/// Splits at the `marks`, except within a cell that a spreadsheet has quoted.
///
/// A CSV reader would take the quotes out of `"Big" Red`, and let one stray quote swallow the rest.
fn split<'a>(mut text: &'a str, marks: &[char]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    loop {
        let quoted = quoted_length(text).unwrap_or(0);
        let Some(end) = text[quoted..].find(marks).map(|at| quoted + at) else {
            parts.push(text);
            return parts;
        };
        parts.push(&text[..end]);
        text = &text[end + 1..];
    }
}

/// The length of the quoted cell that `text` begins with, if it begins with one.
fn quoted_length(text: &str) -> Option<usize> {
    let mut rest = text.trim_start_matches(' ').strip_prefix('"')?;
    loop {
        rest = rest.split_once('"')?.1;
        match rest.strip_prefix('"') {
            Some(after_pair) => rest = after_pair,
            None => break,
        }
    }
    let next = rest.trim_start_matches(' ').chars().next();
    let ends_cell = next.is_none_or(|it| SEPARATORS.contains(&it) || LINE_BREAKS.contains(&it));
    ends_cell.then_some(text.len() - rest.len())
}

fn unquote(cell: &str) -> String {
    let cell = cell.trim();
    match quoted_length(cell) == Some(cell.len()) {
        true => cell[1..cell.len() - 1].replace("\"\"", "\""),
        false => cell.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(text: &str) -> String {
        Vec::from_iter(read(text).unwrap().iter().map(Entrant::to_string)).join("|")
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "Ana\nÉric*2\nЮля",
            "\u{feff}Ana\r\n\r\n  Éric * 2\u{a0}\r\nЮля\r\n",
            "Ana\rÉric*2\rЮля",
            "\nAna, Éric*2;\tЮля,\n\n",
            "Ana;;\n;;\nÉric*2;;\n;Юля;",
            "\"Ana\"\n\"Éric*2\",\n\"Юля\"\t\t",
            "\"Ana\", \"Éric*2\",Юля",
        ] {
            assert_eq!(items(text), "Ana|Éric*2|Юля", "{text:?}");
        }
    }

    #[test]
    fn names_stay_text_and_come_back_from_their_list() {
        for (text, expected) in [
            ("Red, Jr.\nBlue\tSky", "Red, Jr.|Blue Sky"),
            ("\"Red, Jr.\",Blue", "Red, Jr.|Blue"),
            ("\"Big\" Red\n\"Blue\n\"Say \"\"hi\"\"\"", "\"Big\" Red|\"Blue|Say \"hi\""),
            ("\"Two\r\nlines\"\r\nBlue", "Two lines|Blue"),
            ("=1+1\n*3\nA*B\nRed*2*1\nRed\nRed", "=1+1|*3|A*B|Red*2*1|Red|Red"),
            ("\"a,b*2\"", "a,b*2"),
        ] {
            assert_eq!(items(text), expected);
            assert_eq!(read(&write(&read(text).unwrap())), read(text));
        }
    }

    #[test]
    fn a_list_past_a_limit_is_refused_by_name() {
        let refusal = |text: &str| read(text).unwrap_err().id.unwrap();
        assert!(read("Red*999\nBlue").is_ok());
        assert_eq!(["", " \n", "Red"].map(refusal), ["few-racers"; 3]);
        let many = ["Red*1000\nBlue", "Red*99999999999999999999999,Blue", &"x\n".repeat(1001)];
        assert_eq!(many.map(refusal), ["many-racers"; 3]);
        assert_eq!(refusal("Red*0\nBlue*2"), "no-marbles");
        assert_eq!(refusal(&format!("Red\n{}", "x".repeat(201))), "long-name");
        assert_eq!(refusal(&"\"\n".repeat(LONGEST_LIST)), "long-list");
    }
}
