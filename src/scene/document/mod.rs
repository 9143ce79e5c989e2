//! A TOML document as a compact tree, whose keys match in any letter case.
//!
//! The `toml` crate's own tree is some 70 times the size of its text, which a large scene cannot
//! afford. This one is built from the same parser's events, and takes 24 bytes for a key or a value.

mod builder;
mod parse;
#[cfg(test)]
mod tests;

use std::{iter, num::NonZeroU32, ops::Range};

use toml_parser::decoder::ScalarKind;

pub(super) use builder::{DUPLICATE_KEY, TOO_MANY_KEYS};
pub(super) use parse::{TOO_MANY_TOKENS, message_of, offset_of};

pub(super) struct Document {
    nodes: Vec<Node>,
    /// The keys and scalars, without their quotes, escapes and underscores.
    decoded: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct NodeId(NonZeroU32);

/// One of a table's keys, with its value.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub key: &'a str,
    /// Where the key is written.
    pub offset: usize,
    pub value: NodeId,
}

/// A key that is ready to be put in a table.
#[derive(Clone, Copy)]
pub(super) struct Key {
    span: Span,
    name: Span,
}

#[derive(Clone, Copy)]
struct Node {
    /// Where the node is written. For a table with a header, that is the header.
    span: Span,
    /// The next item of its array, or the next key of its table.
    next: Option<NodeId>,
    content: Content,
}

/// Its spans are ranges of [`Document::decoded`].
#[derive(Clone, Copy)]
enum Content {
    /// A key's value is the node that follows the key.
    Key(Span),
    Scalar(ScalarKind, Span),
    Array(Children, Definition),
    Table(Children, Definition),
}

/// How a table or an array was defined, which decides what TOML lets a later line add to it.
#[derive(Clone, Copy, PartialEq)]
enum Definition {
    Header,
    /// The header `[a.b]` defines `a` implicitly.
    Implicit,
    /// The line `a.b = 1` defines `a` by a dotted key.
    Dotted,
    Inline,
}

#[derive(Clone, Copy, Default)]
struct Children {
    first: Option<NodeId>,
    last: Option<NodeId>,
}

/// A range of bytes, in half the size of the parser's own span.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl NodeId {
    pub const ROOT: Self = Self(NonZeroU32::MIN);

    fn plus(self, count: usize) -> Self {
        Self(self.0.saturating_add(count as u32))
    }

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl Node {
    fn new(span: Span, content: Content) -> Self {
        Self { span, next: None, content }
    }

    fn table(span: Span, definition: Definition) -> Self {
        Self::new(span, Content::Table(Children::default(), definition))
    }

    fn array(span: Span, definition: Definition) -> Self {
        Self::new(span, Content::Array(Children::default(), definition))
    }
}

impl Document {
    /// The kind and the decoded text of a value that is neither an array nor a table.
    pub fn scalar(&self, id: NodeId) -> Option<(ScalarKind, &str)> {
        let Content::Scalar(kind, text) = self.node(id).content else { return None };
        Some((kind, self.text(text)))
    }

    pub fn is_table(&self, id: NodeId) -> bool {
        matches!(self.node(id).content, Content::Table(..))
    }

    /// Where a value is written.
    pub fn span(&self, id: NodeId) -> Range<usize> {
        self.node(id).span.range()
    }

    /// Returns `None` if the node is not an array.
    pub fn items(&self, array: NodeId) -> Option<impl Iterator<Item = NodeId>> {
        let Content::Array(items, _) = self.node(array).content else { return None };
        Some(self.siblings(items.first))
    }

    /// The entries come in the order in which they were first written.
    pub fn entries(&self, table: NodeId) -> impl Iterator<Item = Entry<'_>> {
        let first = match self.node(table).content {
            Content::Table(keys, _) => keys.first,
            _ => None,
        };
        self.siblings(first).filter_map(|id| match *self.node(id) {
            Node { span, content: Content::Key(name), .. } => {
                Some(Entry { key: self.text(name), offset: span.start as usize, value: id.plus(1) })
            }
            _ => None,
        })
    }

    pub fn get(&self, table: NodeId, key: &str) -> Option<Entry<'_>> {
        self.entries(table).find(|entry| entry.key.eq_ignore_ascii_case(key))
    }

    /// A key that counts as written at `offset`.
    pub fn new_key(&mut self, name: &str, offset: usize) -> Key {
        Key { span: Span::new(offset..offset), name: self.store_text(name) }
    }

    /// Gives `key` a copy of `value`, in place of any that it has.
    pub fn set(&mut self, table: NodeId, key: Key, value: NodeId) {
        let copy = self.copy(value);
        match self.find(table, key) {
            Some(known) => self.replace(known, key, copy),
            None => _ = self.insert(table, key, copy),
        }
    }

    /// The value of `key`, which becomes an empty table if there is none.
    pub fn get_or_insert_table(&mut self, table: NodeId, key: Key) -> NodeId {
        let empty = Node::table(key.span, Definition::Dotted);
        self.find(table, key).unwrap_or_else(|| self.insert(table, key, empty))
    }

    /// Copies share an array's items, but not a table's keys, which may yet be set.
    fn copy(&mut self, value: NodeId) -> Node {
        let original = *self.node(value);
        let Content::Table(keys, definition) = original.content else { return original };
        let table = self.push(Node::table(original.span, definition));
        for id in Vec::from_iter(self.siblings(keys.first)) {
            if let Node { span, content: Content::Key(name), .. } = *self.node(id) {
                self.set(table, Key { span, name }, id.plus(1));
            }
        }
        *self.node(table)
    }

    fn find(&self, table: NodeId, key: Key) -> Option<NodeId> {
        self.get(table, self.text(key.name)).map(|entry| entry.value)
    }

    /// Adds a key that `table` does not have, and returns its value.
    fn insert(&mut self, table: NodeId, key: Key, value: Node) -> NodeId {
        self.append(table, Node::new(key.span, Content::Key(key.name)));
        self.push(value)
    }

    /// Overwrites the value `old`, and its key.
    fn replace(&mut self, old: NodeId, key: Key, value: Node) {
        let known = &mut self.nodes[old.index() - 1];
        (known.span, known.content) = (key.span, Content::Key(key.name));
        self.nodes[old.index()] = value;
    }

    /// Adds an item to an array, or a key to a table.
    fn append(&mut self, parent: NodeId, child: Node) -> NodeId {
        let id = self.push(child);
        if let Content::Array(children, _) | Content::Table(children, _) =
            &mut self.nodes[parent.index()].content
        {
            children.first.get_or_insert(id);
            if let Some(previous) = children.last.replace(id) {
                self.nodes[previous.index()].next = Some(id);
            }
        }
        id
    }

    fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::ROOT.plus(self.nodes.len() - 1)
    }

    fn store_text(&mut self, text: &str) -> Span {
        let start = self.decoded.len();
        self.decoded.push_str(text);
        Span::new(start..self.decoded.len())
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    fn text(&self, span: Span) -> &str {
        &self.decoded[span.range()]
    }

    fn siblings(&self, first: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        iter::successors(first, |&id| self.node(id).next)
    }
}
