//! Puts each of the parser's events in its place in the tree, by TOML's rules for tables.

use std::borrow::Cow;

use toml::value::Datetime;
use toml_parser::{
    ParseError, Source,
    decoder::ScalarKind,
    parser::{Event, EventKind},
};

use super::{Content, Definition, Document, Key, Node, NodeId, Span};
use crate::scene::limits;

pub(in crate::scene) const DUPLICATE_KEY: &str = "duplicate key";
pub(in crate::scene) const TOO_MANY_KEYS: &str = "too many keys";

pub(super) struct Builder<'a> {
    pub document: &'a mut Document,
    source: Source<'a>,
    /// The offset that the source's first byte counts as.
    base: usize,
    /// The table of the latest header.
    table: NodeId,
    /// The arrays and inline tables that are open, the innermost last.
    open: Vec<NodeId>,
    /// The parts of the dotted key or the header that is being read.
    path: Vec<Key>,
    header_start: u32,
}

impl<'a> Builder<'a> {
    pub fn new(document: &'a mut Document, source: Source<'a>, base: usize) -> Self {
        let (open, path) = (Vec::new(), Vec::new());
        Self { document, source, base, table: NodeId::ROOT, open, path, header_start: 0 }
    }

    pub fn add_event(&mut self, event: Event) -> Result<(), ParseError> {
        let span = Span::new(self.base + event.span().start()..self.base + event.span().end());
        match event.kind() {
            EventKind::SimpleKey => self.add_key(event, span)?,
            EventKind::Scalar => {
                let content = self.scalar(event)?;
                self.add_value(Node::new(span, content))?;
            }
            EventKind::ArrayOpen => self.open(Node::array(span, Definition::Inline))?,
            EventKind::InlineTableOpen => self.open(Node::table(span, Definition::Inline))?,
            EventKind::ArrayClose | EventKind::InlineTableClose => {
                if let Some(closed) = self.open.pop() {
                    self.document.nodes[closed.index()].span.end = span.end;
                }
            }
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => self.header_start = span.start,
            EventKind::StdTableClose | EventKind::ArrayTableClose => {
                let header = Span { start: self.header_start, ..span };
                self.start_table(header, event.kind() == EventKind::ArrayTableClose)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn add_key(&mut self, event: Event, span: Span) -> Result<(), ParseError> {
        let (mut name, mut error) = (Cow::Borrowed(""), None);
        if let Some(raw) = self.source.get(event) {
            raw.decode_key(&mut name, &mut error);
        }
        self.path.push(Key { span, name: self.document.store_text(&name) });
        error.map_or(Ok(()), Err)
    }

    fn scalar(&mut self, event: Event) -> Result<Content, ParseError> {
        let raw = self.source.get(event).expect("the parser's spans lie in its text");
        // TOML spells its booleans in lower case only, but a scene's words may be in any.
        for (word, truth) in [("true", true), ("false", false)] {
            if raw.as_str().eq_ignore_ascii_case(word) {
                return Ok(Content::Scalar(ScalarKind::Boolean(truth), Span::default()));
            }
        }
        let (mut text, mut error) = (Cow::Borrowed(""), None::<ParseError>);
        let kind = raw.decode_scalar(&mut text, &mut error);
        error.map_or(Ok(()), Err)?;
        if kind == ScalarKind::DateTime
            && let Err(error) = text.parse::<Datetime>()
        {
            return Err(ParseError::new(error.to_string()).with_unexpected(event.span()));
        }
        Ok(Content::Scalar(kind, self.document.store_text(&text)))
    }

    fn open(&mut self, container: Node) -> Result<(), ParseError> {
        let id = self.add_value(container)?;
        self.open.push(id);
        Ok(())
    }

    /// Puts `value` under the key that has just been read, or else in the open array.
    fn add_value(&mut self, value: Node) -> Result<NodeId, ParseError> {
        let parent = self.open.last().copied().unwrap_or(self.table);
        let Some(key) = self.path.pop() else {
            return Ok(match self.document.is_table(parent) {
                true => self.document.push(value),
                false => self.document.append(parent, value),
            });
        };
        let table = self.follow_path(parent, Definition::Dotted)?;
        match self.document.find(table, key) {
            Some(_) => Err(error_at(key, DUPLICATE_KEY)),
            None => self.insert(table, key, value),
        }
    }

    fn start_table(&mut self, header: Span, is_in_array: bool) -> Result<(), ParseError> {
        let Some(key) = self.path.pop() else { return Ok(()) };
        let parent = self.follow_path(NodeId::ROOT, Definition::Implicit)?;
        let table = Node::table(header, Definition::Header);
        let known = self.document.find(parent, key).map(|id| (id, self.document.node(id).content));
        self.table = match (known, is_in_array) {
            (None, false) => self.insert(parent, key, table)?,
            (None, true) => {
                let array = self.insert(parent, key, Node::array(header, Definition::Header))?;
                self.document.append(array, table)
            }
            (Some((array, Content::Array(_, Definition::Header))), true) => {
                self.document.append(array, table)
            }
            (Some((id, Content::Table(keys, Definition::Implicit))), false) => {
                let content = Content::Table(keys, Definition::Header);
                self.document.replace(id, key, Node { content, ..table });
                id
            }
            _ => return Err(error_at(key, DUPLICATE_KEY)),
        };
        Ok(())
    }

    /// The table that the path leads to from `table`. New tables on the way get `definition`.
    fn follow_path(
        &mut self,
        mut table: NodeId,
        definition: Definition,
    ) -> Result<NodeId, ParseError> {
        let is_header = definition == Definition::Implicit;
        for index in 0..self.path.len() {
            let key = self.path[index];
            let Some(known) = self.document.find(table, key) else {
                table = self.insert(table, key, Node::table(key.span, definition))?;
                continue;
            };
            table = match &mut self.document.nodes[known.index()].content {
                Content::Table(_, own @ Definition::Implicit) => {
                    *own = definition;
                    known
                }
                Content::Table(_, Definition::Dotted) => known,
                Content::Table(_, Definition::Header) if is_header => known,
                Content::Array(tables, Definition::Header) if is_header => {
                    tables.last.unwrap_or(known)
                }
                _ => return Err(error_at(key, DUPLICATE_KEY)),
            };
        }
        self.path.clear();
        Ok(table)
    }

    fn insert(&mut self, table: NodeId, key: Key, value: Node) -> Result<NodeId, ParseError> {
        if self.document.entries(table).count() == limits::KEYS {
            return Err(error_at(key, TOO_MANY_KEYS));
        }
        Ok(self.document.insert(table, key, value))
    }
}

fn error_at(key: Key, description: &'static str) -> ParseError {
    let range = key.span.range();
    ParseError::new(description)
        .with_unexpected(toml_parser::Span::new_unchecked(range.start, range.end))
}
