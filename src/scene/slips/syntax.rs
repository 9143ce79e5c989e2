//! The slip behind one of the TOML parser's errors.

use toml::de::DeValue;
use toml_parser::lexer::TokenKind;

use super::{
    LONGEST, Spelling, is_among, is_list_of_tables,
    lists::{commas_between, list, square_brackets, takes_list},
    numbers::{number, unknown_form},
};
use crate::scene::{
    cause::{Cause, cause},
    error::excerpt,
};

const QUOTES: &str = "\"'“”‘’«»„`´\u{2033}";
const TEXT_KEYS: &str = "name description text try try_touch hint color look law follow sense lab mistake color_by palette \
     paint key";

/// The line that the parser stopped at.
struct Line<'a> {
    text: &'a str,
    /// The same bytes up to any comment, with `_` for what is in quotes.
    code: String,
    /// Where in it the parser stopped.
    at: usize,
    /// Whether it is inside brackets that an earlier line opened.
    is_continued: bool,
    key: &'a str,
}

/// The offset, the key and the cause to report, for the parser's `message` about offset `at`.
pub(in crate::scene) fn explain<'a>(
    text: &'a str,
    at: usize,
    message: &str,
) -> (usize, &'a str, Cause) {
    let (statement, key) = statement_at(text, at);
    let line = Line::new(text, at, statement, key);
    let is_left_open = ["unclosed array,", "unclosed inline", "invalid multi-line"]
        .iter()
        .any(|start| message.starts_with(start));
    let opening = text[statement..].trim_start();
    if line.is_continued && (is_left_open || line.starts_anew(opening)) {
        let first = Line::new(text, statement, statement, "");
        let (key, value) = first.code.split_once('=').unwrap_or_default();
        let cause = closed(value.trim()).map_or_else(left_open, Spelling::advice);
        return (statement, first.text[..key.len()].trim(), cause);
    }
    let slip = line.repeated(message).or_else(|| line.foreign()).or_else(|| line.misspelt());
    (at, key, slip.unwrap_or_else(|| line.unexplained(message, is_left_open)))
}

/// The start of the last line before `at` that is outside all brackets, and the last key since.
fn statement_at(text: &str, at: usize) -> (usize, &str) {
    let (mut statement, mut depth, mut word, mut key) = (0, 0usize, 0, "");
    let tokens = toml_parser::Source::new(text).lex();
    for token in tokens.take_while(|token| token.span().start() < at) {
        let (start, end) = (token.span().start(), token.span().end());
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            TokenKind::Newline if depth == 0 && end <= at => (statement, key) = (end, ""),
            TokenKind::Equals if depth > 0 || key.is_empty() => key = text[word..start].trim(),
            TokenKind::Newline | TokenKind::Comma => {}
            _ => continue,
        }
        word = end;
    }
    (statement, key)
}

impl<'a> Line<'a> {
    fn new(text: &'a str, at: usize, statement: usize, key: &'a str) -> Self {
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let text = text[start..].lines().next().unwrap_or_default();
        let mut code = String::new();
        for token in toml_parser::Source::new(text).lex() {
            let written = &text[code.len()..token.span().end()];
            match token.kind() {
                TokenKind::Comment => break,
                _ if written.starts_with(['"', '\'']) => code += &"_".repeat(written.len()),
                _ => code += written,
            }
        }
        let (at, key) = ((at - start).min(code.len()), key.rsplit('.').next().unwrap_or(key));
        Self { text, code, at, is_continued: statement < start, key }
    }

    /// Whether it is a header or a key, which `statement` cannot go on with.
    fn starts_anew(&self, statement: &str) -> bool {
        let code = self.code.trim_start();
        let is_named = code.trim_start_matches('[').starts_with(char::is_alphabetic);
        let is_in_braces = statement.lines().next().is_some_and(|line| line.contains('{'))
            || self.text.starts_with([' ', '\t']) && statement.contains('{');
        is_named && (code.starts_with('[') || code.contains('=') && !is_in_braces)
    }

    /// The name in it, if it is a header.
    fn header(&self) -> Option<&str> {
        let inside = self.code.trim_start().strip_prefix('[').filter(|_| !self.is_continued)?;
        inside.trim_start_matches(['[', ' ']).split(|letter| !is_in_key(letter)).next()
    }

    fn repeated(&self, message: &str) -> Option<Cause> {
        if !message.starts_with("duplicate key") {
            return None;
        }
        let name = self.text[self.at..].split(|letter| !is_in_key(letter)).next().map(excerpt)?;
        Some(match self.header() {
            Some(_) if is_list_of_tables(&name) => cause!(
                "list-twice",
                "there is more than one {name}, so each needs double brackets. Write [[{name}]]",
                name
            ),
            Some(_) => cause!(
                "table-twice",
                "{name} is given twice. Put all its keys under one [{name}]",
                name
            ),
            None => cause!(
                "key-twice",
                "{name} is given twice in one table. Keep one, or start the next table with its \
                 header, such as [[ball]]",
                name
            ),
        })
    }

    /// What another program or another language has left in it.
    fn foreign(&self) -> Option<Cause> {
        let code = self.code.trim_start();
        let is_marker = |&at: &usize| !self.code[..at].ends_with(':');
        let marker = ["//", "/*", "<!--"].iter().filter_map(|mark| self.code.find(mark));
        let marker = marker.filter(is_marker).min().or_else(|| {
            let is_comment = code.starts_with([';', '%']) || code.starts_with("--");
            is_comment.then(|| self.code.len() - code.len())
        });
        // Between digits, a gap groups thousands.
        let is_stray = |&(at, letter): &(usize, char)| {
            let is_digit = |letter: char| letter.is_ascii_digit();
            let (before, after) = (&self.code[..at], &self.code[at + letter.len_utf8()..]);
            let is_gap = letter.is_whitespace() && before.ends_with(is_digit);
            is_invisible(letter) && !(is_gap && after.starts_with(is_digit))
        };
        if code.starts_with("```") {
            Some(cause!("fence", "remove the lines of backticks round the scene."))
        } else if code.starts_with("{\\rtf") {
            Some(cause!("rich-text", "this is rich text. Save the file as plain text."))
        } else if self.text.contains('\r') {
            Some(cause!("line-ends", "a line ends in CR alone. Save the file with LF or CRLF."))
        } else if let Some(at) = marker {
            let words = self.text[at..].trim_matches([' ', '/', '*', '<', '!', '-', '>', ';', '%']);
            let slip = cause!("comment", "a comment starts with #");
            Some(Spelling::new(format!("{}# {words}", &self.text[..at]).trim(), slip).advice())
        } else {
            let is_control = |&letter: &char| letter.is_ascii_control() && letter != '\t';
            let stray = self.code.char_indices().find(is_stray).map(|(_, letter)| letter);
            let stray = stray.filter(|_| !self.text.contains(['«', '“']));
            let letter = stray.or_else(|| self.text.chars().find(is_control))?;
            let slip = cause!(
                "invisible",
                "this line has a no-break space or another invisible character ({code})",
                code = format!("U+{:04X}", u32::from(letter))
            );
            let right = self.text.replace(letter, if letter.is_whitespace() { " " } else { "" });
            Some(Spelling::new(right.trim(), slip).advice())
        }
    }

    fn misspelt(&self) -> Option<Cause> {
        let equals = self.code.find('=');
        if let Some(name) = self.header() {
            let right = format!("[{name}]");
            let right = if is_list_of_tables(name) { format!("[{right}]") } else { right };
            let slip = cause!("header", "a header is one name in brackets, on a line of its own");
            let inside = self.code.trim().trim_matches(['[', ']']);
            return not_latin(inside)
                .or_else(|| (!name.is_empty()).then(|| Spelling::new(right, slip).advice()));
        }
        if !self.is_continued && equals.is_none_or(|equals| self.at <= equals) {
            return self.misspelt_key(equals);
        }
        let is_inline = self.is_continued || self.code.contains('{');
        let start = if is_inline { self.code[..self.at].rfind('=') } else { equals };
        self.misspelt_value(start.map_or(0, |equals| equals + 1), is_inline)
    }

    fn misspelt_key(&self, equals: Option<usize>) -> Option<Cause> {
        let Some(equals) = equals else {
            let text = self.text.trim();
            let (key, rest) = text.split_at(text.find(|l| !is_in_key(l)).unwrap_or(text.len()));
            let value = rest.trim_start_matches([' ', '\t', ':']);
            let is_value = DeValue::parse(value).is_ok() || number(value, key).is_some();
            let spelling = if is_list_of_tables(key) && value.is_empty() {
                Spelling::new(format!("[[{key}]]"), square_brackets())
            } else if !key.is_empty() && (is_value || is_among(key, TEXT_KEYS)) {
                Spelling::new(format!("{key} = {value}"), equals_sign())
            } else {
                let slip = cause!(
                    "stray-line",
                    "a line is key = value, a [header], or a comment, which starts with #"
                );
                let is_prose = !key.is_empty() && !rest.starts_with(':') || !text.is_ascii();
                Spelling::new(if is_prose { format!("# {text}") } else { String::new() }, slip)
            };
            return Some(spelling.advice());
        };
        let key = self.text[..equals].trim();
        let words = key.split(|letter| !is_in_key(letter) && letter != '.');
        let right = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        let slip = cause!("key", "a key is one word, with no spaces or signs");
        not_latin(key).or_else(|| {
            (!right.is_empty() && right != key).then(|| Spelling::new(right, slip).advice())
        })
    }

    /// The value starts at `start`, or on an earlier line.
    fn misspelt_value(&self, start: usize, is_inline: bool) -> Option<Cause> {
        let (written, mut code) = (self.text[start..].trim(), &self.code[start..]);
        if written.starts_with('=') || self.code[..start].ends_with("==") {
            let right = format!("{} = {}", self.key, written.trim_start_matches(['=', ' ']));
            return Some(Spelling::new(right, equals_sign()).advice());
        }
        if is_inline && code.trim_start().starts_with(|letter| letter != '{') {
            // It ends before the next key, or with its table.
            code = match code.find(['=', '}']) {
                Some(end) if code[end..].starts_with('=') => code[..end].rsplit_once(',')?.0,
                end => code[..end.unwrap_or(code.len())].trim_end().trim_end_matches(','),
            };
        }
        let value = self.text[start..start + code.len()].trim();
        let is_text = is_among(self.key, TEXT_KEYS);
        if let Some(spelling) = stray_mark(value).or_else(|| quotation(written, is_inline)) {
            return Some(spelling.advice());
        }
        if is_text && (value.is_empty() || !value.starts_with(['"', '\''])) {
            let color = written.split([' ', ',', '}']).next().filter(|word| word.len() > 1);
            let text =
                Some(value.trim_end_matches(';')).filter(|value| !value.is_empty()).or(color)?;
            return Some(in_quotes(text, cause!("quotes", "text takes quotes")).advice());
        }
        if !is_inline && code.contains('=') {
            return Some(cause!("one-key", "each key takes a line of its own."));
        }
        let spelling = if value.starts_with(['[', '(', '{']) || takes_list(self.key) {
            self.misspelt_list(value, start)
        } else {
            number(value, self.key).or_else(|| word(value))
        };
        let spelling = spelling.filter(|spelling| spelling.slip.is_some());
        spelling.map(Spelling::advice).or_else(|| unknown_form(self.item()))
    }

    fn misspelt_list(&self, value: &str, start: usize) -> Option<Spelling> {
        let has_slip = |spelling: &Spelling| spelling.slip.is_some();
        let opening = self.code[start..self.code.ceil_char_boundary(self.at + 1).max(start)]
            .rfind(['[', '('])
            .map(|at| start + at);
        let inner = opening.and_then(|at| self.code[at..].split_inclusive([']', ')']).next());
        let whole = Some(value).filter(|value| value.len() <= LONGEST && !self.is_continued);
        let rewritten = |value: &str| {
            let square = value.replace(['(', '{'], "[").replace([')', '}'], "]");
            let parts: Vec<_> =
                square.split(']').map(|part| part.trim_matches([' ', ';'])).collect();
            let parted = parts.join("]").replace("][", "], [");
            (Spelling::checked(square.clone(), square_brackets()))
                .or_else(|| Spelling::checked(parted, commas_between()))
                .or_else(|| closed(value))
                .or_else(|| {
                    let is_nested = square.matches('[').count() > 1;
                    Spelling::checked(format!("[{square}]"), square_brackets())
                        .filter(|_| is_nested)
                })
        };
        let is_left_open = value.matches('[').count() > value.matches(']').count();
        (whole.filter(|_| is_left_open).and_then(closed))
            .or_else(|| list(value, self.key).filter(has_slip).filter(|_| start > 0))
            .or_else(|| rewritten(whole?))
            .or_else(|| list(inner?, self.key).filter(has_slip))
            .or_else(|| number(self.item(), self.key))
    }

    /// What is between the commas or brackets round the place where the parser stopped.
    fn item(&self) -> &str {
        const ENDS: [char; 6] = ['=', ',', '[', ']', '{', '}'];
        let start = self.code[..self.at].rfind(ENDS).map_or(0, |at| at + 1);
        self.code[start..].split(ENDS).next().unwrap_or_default().trim()
    }

    /// The parser's own `message`, in words that can be translated.
    fn unexplained(&self, message: &str, is_left_open: bool) -> Cause {
        let is = |starts: &[&str]| starts.iter().any(|start| message.starts_with(start));
        let near = Some(self.item()).filter(|item| !item.is_empty() && !item.contains("__"));
        let near = excerpt(near.unwrap_or(self.text[self.at..].trim()));
        if is_left_open {
            left_open()
        } else if is(&["missing value"])
            || self.code[..self.at].trim().ends_with('=') && self.item().is_empty()
        {
            cause!("no-value", "a value must follow the = sign, on the same line.")
        } else if is(&["missing comma", "extra comma"]) {
            commas_between()
        } else if is(&["missing assignment", "extra assignment", "key with no value"]) {
            equals_sign()
        } else if is(&["missing escaped", "too few unicode", "invalid value"]) {
            backslash()
        } else if is(&["cannot recurse"]) {
            cause!("nesting", "lists or tables are nested too deeply.")
        } else if is(&[
            "string values",
            "invalid float",
            "invalid integer",
            "invalid boolean",
            "invalid date",
            "invalid time",
        ]) {
            cause!("no-kind", "\"{near}\" is not a number, true, false, or text in quotes.", near)
        } else {
            let cause = cause!("syntax", "this is not valid TOML, at \"{near}\"", near);
            Cause {
                english: format!("{}: {}.", cause.english, message.replace('\n', "; ")),
                ..cause
            }
        }
    }
}

fn is_in_key(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
        || (letter.is_whitespace() && !letter.is_ascii())
}

/// Such as a Cyrillic letter that looks like a Latin one.
fn not_latin(key: &str) -> Option<Cause> {
    let letter = key.chars().find(|letter| letter.is_alphabetic() && !letter.is_ascii())?;
    Some(cause!(
        "not-latin",
        "keys are English words in plain Latin letters, and \"{letter}\" in \"{key}\" is not one.",
        letter,
        key = excerpt(key)
    ))
}

fn equals_sign() -> Cause {
    cause!("equals", "one = sign goes between a key and its value")
}

fn backslash() -> Cause {
    cause!("backslash", "in double quotes, a backslash is written twice")
}

fn left_open() -> Cause {
    cause!("left-open", "a bracket or a quote that opens here is not closed")
}

fn closed(value: &str) -> Option<Spelling> {
    let value =
        Some(value).filter(|value| !value.ends_with([',', '[', '{']) && !value.contains("__"))?;
    let close = |ending| Spelling::checked(format!("{value}{ending}"), left_open());
    ["]", "]]", " }", " }]"].into_iter().find_map(close)
}

/// A value that is right but for its last sign.
fn stray_mark(value: &str) -> Option<Spelling> {
    let right = value.strip_suffix([';', ',', '.', ']', '}', ')'])?;
    let slip =
        cause!("stray-mark", "\"{mark}\" does not belong after it", mark = &value[right.len()..]);
    Spelling::checked(right.trim().to_owned(), slip)
}

fn in_quotes(text: &str, slip: Cause) -> Spelling {
    Spelling::new(toml::Value::from(text), slip)
}

/// Text with quotes of any kind, and the rest of its line.
fn quotation(written: &str, is_inline: bool) -> Option<Spelling> {
    let is_quote = |letter| QUOTES.contains(letter);
    let rest = written.strip_prefix(is_quote).filter(|rest| !rest.starts_with("\"\""))?;
    let is_end = |&(at, quote): &(usize, &str)| match rest[at + quote.len()..].trim().chars().next()
    {
        None | Some('#') => true,
        Some(next) => is_inline && matches!(next, ',' | '}'),
    };
    let (end, closing) = rest.match_indices(is_quote).find(is_end).unwrap_or((rest.len(), ""));
    let (opening, text) = (&written[..written.len() - rest.len()], rest[..end].trim());
    let curly = [opening, closing].into_iter().find(|&quote| !matches!(quote, "\"" | "'" | ""));
    let slip = match curly {
        Some(quote) => cause!("curly", "{quote} is not a straight quote", quote),
        None if DeValue::parse(&written[..opening.len() + end + closing.len()]).is_ok() => {
            return None;
        }
        None if closing != opening => left_open(),
        None if text.contains('\\') => backslash(),
        None => cause!("inner-quote", "a quote inside the text ends it early"),
    };
    Some(in_quotes(text, slip))
}

/// A yes or a no, in one of the game's languages.
fn word(value: &str) -> Option<Spelling> {
    let words =
        [(true, "yes y on oui vrai да вкл истина"), (false, "no n off non faux нет выкл ложь")];
    let (truth, _) = words.into_iter().find(|(_, words)| is_among(value, words))?;
    Some(Spelling::new(truth, cause!("boolean", "a switch is true or false")))
}
