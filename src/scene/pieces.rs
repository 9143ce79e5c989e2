//! Cuts a large file's long lists into pieces, for the parser to take one at a time.
//!
//! The parser's tree is some 70 times the size of its text. What is left once the pieces are
//! blanked out is the outline, which is parsed whole. A small file is all outline.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use toml_parser::lexer::TokenKind;

use super::limits;

/// A piece ends at the first chance after this many bytes.
const PIECE_BYTES: usize = 1 << 16;

/// Whole `[[name]]` tables of one name, or items of one array, each with its comma.
pub(super) struct Piece {
    pub range: Range<usize>,
    pub count: usize,
    pub has_headers: bool,
}

#[derive(Default)]
pub(super) struct Pieces {
    /// By name, as it is spelt. The first table of a name is in the outline.
    pub tables: BTreeMap<String, Vec<Piece>>,
    /// By the offset of the opening bracket. An array's last items are in the outline.
    pub arrays: BTreeMap<usize, Vec<Piece>>,
    /// Each `True` or `FALSE`.
    capital_booleans: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum List<'a> {
    Tables(&'a str),
    Array { bracket: usize, depth: usize },
}

/// A piece whose end is still to be found.
struct Draft<'a> {
    list: List<'a>,
    start: usize,
    count: usize,
    tokens_before: usize,
}

#[derive(Default)]
struct Cutter<'a> {
    pieces: Pieces,
    draft: Option<Draft<'a>>,
    names: BTreeSet<&'a str>,
    open_brackets: Vec<TokenKind>,
    /// Those of the outline and the draft.
    tokens: usize,
    most_tokens_in_a_piece: usize,
}

impl Pieces {
    /// Fails with the offset at which the parser would have too much to hold at once.
    pub fn of(text: &str) -> Result<Self, usize> {
        let (mut cutter, mut previous) = (Cutter::default(), TokenKind::Newline);
        for token in toml_parser::Source::new(text).lex() {
            let (kind, at) = (token.kind(), token.span().start());
            cutter.tokens += 1;
            if cutter.tokens + cutter.most_tokens_in_a_piece > limits::TOKENS {
                return Err(at);
            }
            if previous == TokenKind::Equals && is_capital_boolean(&text[at..token.span().end()]) {
                cutter.pieces.capital_booleans.push(at..token.span().end());
            }
            if kind != TokenKind::Whitespace {
                cutter.take(text, at, kind, previous);
                previous = kind;
            }
        }
        cutter.close_brackets(0);
        cutter.end(text.len());
        Ok(cutter.pieces)
    }

    /// TOML spells its booleans in lower case only, but a scene's words may be in any.
    pub fn with_lowercase_booleans<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::from(text);
        for word in &self.capital_booleans {
            text.to_mut()[word.clone()].make_ascii_lowercase();
        }
        text
    }

    /// `text` with spaces for the pieces, so that offsets stay as they are.
    pub fn outline(&self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_vec();
        for piece in self.tables.values().chain(self.arrays.values()).flatten() {
            bytes[piece.range.clone()].fill(b' ');
        }
        String::from_utf8(bytes).expect("pieces start and end between tokens")
    }
}

impl<'a> Cutter<'a> {
    fn take(&mut self, text: &'a str, at: usize, kind: TokenKind, previous: TokenKind) {
        use TokenKind::*;
        let is_in_array = self.open_brackets.last() == Some(&LeftSquareBracket);
        match kind {
            LeftSquareBracket if previous == Newline && !is_in_array => {
                self.close_brackets(0);
                self.header(at, table_name(&text[at..]));
                self.open_brackets.push(kind);
            }
            LeftSquareBracket | LeftCurlyBracket => {
                self.open_brackets.push(kind);
                if kind == LeftSquareBracket && previous == Equals && self.draft.is_none() {
                    self.begin(
                        List::Array { bracket: at, depth: self.open_brackets.len() },
                        at + 1,
                    );
                }
            }
            RightSquareBracket | RightCurlyBracket => {
                self.close_brackets(self.open_brackets.len().saturating_sub(1));
            }
            // A bracket was left open. Cutting goes on, so that the parser gets to say so.
            Equals if is_in_array => self.close_brackets(0),
            Comma => self.comma(at + 1),
            _ => {}
        }
    }

    fn header(&mut self, at: usize, name: Option<&'a str>) {
        let list = name.filter(|name| !self.names.insert(name) && at > PIECE_BYTES);
        let list = list.map(List::Tables);
        let goes_on = |draft: &Draft| Some(draft.list) == list && at - draft.start < PIECE_BYTES;
        if !self.draft.as_ref().is_some_and(goes_on) {
            self.end(at);
            list.into_iter().for_each(|list| self.begin(list, at));
        }
        self.draft.iter_mut().for_each(|draft| draft.count += 1);
    }

    fn comma(&mut self, end: usize) {
        if let Some(Draft { list, start, count, .. }) = &mut self.draft
            && matches!(*list, List::Array { depth, .. } if depth == self.open_brackets.len())
        {
            *count += 1;
            if end - *start >= PIECE_BYTES {
                let list = *list;
                self.end(end);
                self.begin(list, end);
            }
        }
    }

    fn close_brackets(&mut self, left: usize) {
        self.open_brackets.truncate(left);
        self.draft.take_if(|draft| matches!(draft.list, List::Array { depth, .. } if depth > left));
    }

    fn begin(&mut self, list: List<'a>, start: usize) {
        self.draft = Some(Draft { list, start, count: 0, tokens_before: self.tokens });
    }

    fn end(&mut self, end: usize) {
        let Some(Draft { list, start, count, tokens_before }) = self.draft.take() else { return };
        self.most_tokens_in_a_piece = self.most_tokens_in_a_piece.max(self.tokens - tokens_before);
        self.tokens = tokens_before;
        let (pieces, has_headers) = match list {
            List::Tables(name) => (self.pieces.tables.entry(name.to_owned()).or_default(), true),
            List::Array { bracket, .. } => (self.pieces.arrays.entry(bracket).or_default(), false),
        };
        pieces.push(Piece { range: start..end, count, has_headers });
    }
}

/// The name in the `[[name]]` that `text` starts with, if it is one plain word.
fn table_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("[[")?.trim_start_matches([' ', '\t']);
    let (name, rest) = inside.split_at(inside.find(|letter: char| !letter.is_ascii_alphabetic())?);
    rest.trim_start_matches([' ', '\t']).starts_with("]]").then_some(name)
}

fn is_capital_boolean(word: &str) -> bool {
    ["true", "false"].iter().any(|&boolean| word.eq_ignore_ascii_case(boolean) && word != boolean)
}
