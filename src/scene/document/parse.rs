//! Runs the TOML parser over a text, and chooses the error to report.

use toml_parser::{
    ErrorSink, Expected, ParseError, Source,
    decoder::ScalarKind,
    lexer::{Token, TokenKind},
    parser::{self, Event, EventReceiver, RecursionGuard, ValidateWhitespace},
};

use super::{Content, Definition, Document, Node, NodeId, Span, builder::Builder};
use crate::scene::limits;

/// The deepest that values and keys may be nested, as in the `toml` crate.
const DEPTH: u32 = 80;

pub(in crate::scene) const TOO_MANY_TOKENS: &str = "too many tokens";

pub(in crate::scene) fn offset_of(error: &ParseError) -> usize {
    error.unexpected().or(error.context()).map_or(0, |span| span.start())
}

/// The parser's own words, with the tokens that it expected.
pub(in crate::scene) fn message_of(error: &ParseError) -> String {
    let expected = error.expected().unwrap_or_default().iter().filter_map(|it| match it {
        Expected::Literal("\n") => Some("newline".to_owned()),
        Expected::Literal(text) => Some(format!("`{text}`")),
        Expected::Description(text) => Some((*text).to_owned()),
        _ => None,
    });
    match Vec::from_iter(expected).join(", ") {
        expected if expected.is_empty() => error.description().to_owned(),
        expected => format!("{}, expected {expected}", error.description()),
    }
}

impl Document {
    /// An error's context is the first token of the expression that it is in.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let source = Source::new(text);
        let root = Node::table(Span::default(), Definition::Header);
        let mut document = Self { nodes: vec![root], decoded: String::new() };
        let mut builder = Builder::new(&mut document, source, 0);
        // The parser takes a slice of tokens, and a whole file's could fill a gigabyte. So it gets
        // one expression at a time, which ends with the first line end outside all brackets.
        let (mut expression, mut depth) = (Vec::new(), 0usize);
        for token in source.lex() {
            expression.push(token);
            match token.kind() {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    depth = depth.saturating_sub(1);
                }
                TokenKind::Newline if depth > 0 => {}
                TokenKind::Newline | TokenKind::Eof => {
                    run(parser::parse_document, source, &expression, &mut builder).map_err(
                        |error| {
                            let span = error.unexpected().or(error.context()).unwrap_or_default();
                            error.with_unexpected(span).with_context(expression[0].span())
                        },
                    )?;
                    expression.clear();
                }
                _ => {}
            }
        }
        Ok(document)
    }

    /// Adds a value that is in no table yet, and counts as written from `offset`. Text that is not
    /// TOML becomes a string.
    pub fn add_value(&mut self, text: &str, offset: usize) -> NodeId {
        let (source, first) = (Source::new(text), NodeId::ROOT.plus(self.nodes.len()));
        let tokens = Vec::from_iter(source.lex());
        let parsed =
            run(parser::parse_value, source, &tokens, &mut Builder::new(self, source, offset));
        // Unlike a file, the command line has no other way to give the text "True".
        let is_boolean = || matches!(self.scalar(first), Some((ScalarKind::Boolean(_), _)));
        if parsed.is_ok() && first.index() < self.nodes.len() && !is_boolean() {
            return first;
        }
        let kind = text.parse().map_or(ScalarKind::String, ScalarKind::Boolean);
        let content = Content::Scalar(kind, self.store_text(text));
        self.push(Node::new(Span::new(offset..offset + text.len()), content))
    }
}

/// Fails with the first error on the earliest line. The parser may report its consequences first.
fn run(
    parse: fn(&[Token], &mut dyn EventReceiver, &mut dyn ErrorSink),
    source: Source,
    tokens: &[Token],
    builder: &mut Builder,
) -> Result<(), ParseError> {
    let is_on_earlier_line = |error: &ParseError, other: &ParseError| {
        let between = source.input().as_bytes().get(offset_of(error)..offset_of(other));
        between.is_some_and(|between| between.contains(&b'\n'))
    };
    let (mut built, mut earliest) = (Ok(()), None::<ParseError>);
    let mut build = |event: Event| {
        if built.is_ok() {
            built = match builder.document.nodes.len() + tokens.len() > limits::TOKENS {
                true => Err(ParseError::new(TOO_MANY_TOKENS).with_unexpected(event.span())),
                false => builder.add_event(event),
            };
        }
    };
    let mut report = |error: ParseError| {
        if earliest.as_ref().is_none_or(|it| is_on_earlier_line(&error, it)) {
            earliest = Some(error);
        }
    };
    let mut validated = ValidateWhitespace::new(&mut build, source);
    parse(tokens, &mut RecursionGuard::new(&mut validated, DEPTH), &mut report);
    match (earliest, built) {
        (Some(later), Err(error)) if is_on_earlier_line(&error, &later) => Err(error),
        (Some(error), _) => Err(error),
        (None, built) => built,
    }
}
