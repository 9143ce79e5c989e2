//! Finds the formulas in a text, and reads each into a tree.

use std::{iter::Peekable, str::Chars};

/// A longer formula stays text, as do those past the last. This bounds the work of a frame.
const LONGEST_FORMULA: usize = 200;
const MOST_FORMULAS: usize = 100;
const FUNCTIONS: [&str; 8] = ["cos", "sin", "tan", "acos", "asin", "atan", "min", "max"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Span<'a> {
    Words(&'a str),
    Formula(&'a str),
}

/// Splits `text` at its dollar signs. As in Pandoc, a formula has no space just inside either sign
/// and no digit after it, so that prices stay text.
pub(super) fn spans(mut text: &str) -> Vec<Span<'_>> {
    let (mut spans, mut from) = (Vec::new(), 0);
    while let Some(open) = text[from..].find('$').map(|at| from + at)
        && let Some((formula, rest)) = text[open + 1..].split_once('$')
        && spans.len() < 2 * MOST_FORMULAS
    {
        let is_formula = (1..=LONGEST_FORMULA).contains(&formula.len())
            && formula.trim() == formula
            && !formula.contains('\n')
            && !rest.starts_with(|next: char| next.is_ascii_digit());
        if is_formula {
            spans.extend([Span::Words(&text[..open]), Span::Formula(formula)]);
            (text, from) = (rest, 0);
        } else {
            from = open + 1;
        }
    }
    spans.push(Span::Words(text));
    spans
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Italic(String),
    Upright(String),
    /// A sign that has space on both sides.
    Operator(char),
    Space,
    Row(Vec<Node>),
    Brackets([char; 2], Box<Node>),
    Root(Box<Node>),
    /// The numerator and the denominator.
    Fraction(Box<[Node; 2]>),
    /// The base, and its subscript and superscript.
    Scripts(Box<Node>, Box<[Option<Node>; 2]>),
}

/// Any text is a formula. What cannot be read as mathematics is shown as it was typed.
pub(super) fn formula(text: &str) -> Node {
    Parser(text.chars().peekable()).row(None)
}

struct Parser<'a>(Peekable<Chars<'a>>);

impl Parser<'_> {
    fn row(&mut self, end: Option<char>) -> Node {
        let mut nodes = Vec::new();
        while let Some(&next) = self.0.peek().filter(|&&next| Some(next) != end) {
            let last = nodes.iter().rposition(|node| *node != Node::Space);
            let follows_term = last.is_some_and(|last| match &nodes[last] {
                Node::Upright(text) => text != "," && text != ";",
                node => !matches!(node, Node::Operator(_)),
            });
            if next == '/' && follows_term {
                self.0.next();
                self.take_while(char::is_whitespace);
                nodes.truncate(last.map_or(0, |last| last + 1));
                let parts = [nodes.pop(), Some(self.term())].map(|it| it.map(unbracketed));
                nodes.push(Node::Fraction(Box::new(parts.map(|it| it.unwrap_or(Node::Space)))));
            } else if next.is_whitespace() {
                self.take_while(char::is_whitespace);
                let is_after_operator = matches!(nodes.last(), Some(Node::Operator(_)));
                nodes.extend((!is_after_operator).then_some(Node::Space));
            } else if "=≈<>≤≥".contains(next) || ("+−-×·*".contains(next) && follows_term)
            {
                self.0.next();
                nodes.truncate(last.map_or(0, |last| last + 1));
                nodes.push(Node::Operator(typeset(next)));
            } else {
                nodes.push(self.term());
            }
        }
        Node::Row(nodes)
    }

    /// A sign in front belongs to the term, so that `−1/2` is one fraction.
    fn term(&mut self) -> Node {
        let sign = self.minus();
        let base = self.primary();
        let mut scripts = [None, None];
        while let Some(mark) = self.0.next_if(|&it| "_^′'".contains(it)) {
            let script = match mark {
                '_' | '^' => joined(self.minus(), unbracketed(self.primary())),
                _ => Node::Upright("′".into()),
            };
            let slot = &mut scripts[usize::from(mark != '_')];
            *slot = Some(joined(slot.take(), script));
        }
        let term = match scripts {
            [None, None] => base,
            scripts => Node::Scripts(Box::new(base), Box::new(scripts)),
        };
        joined(sign, term)
    }

    fn minus(&mut self) -> Option<Node> {
        self.0.next_if(|&it| it == '−' || it == '-').map(|_| Node::Upright("−".into()))
    }

    fn primary(&mut self) -> Node {
        let Some(first) = self.0.next() else { return Node::Row(Vec::new()) };
        match first {
            '√' => Node::Root(Box::new(unbracketed(self.term()))),
            '"' => {
                let words = self.take_while(|it| it != '"');
                self.0.next();
                Node::Upright(words)
            }
            '(' | '|' => {
                let close = if first == '(' { ')' } else { first };
                let inside = self.row(Some(close));
                match self.0.next() {
                    Some(_) => Node::Brackets([first, close], Box::new(inside)),
                    None => Node::Row(vec![Node::Upright(first.into()), inside]),
                }
            }
            _ if first.is_ascii_digit() => Node::Upright(self.number(first)),
            _ if first.is_alphabetic() => {
                let word = format!("{first}{}", self.take_while(char::is_alphabetic));
                let is_function = FUNCTIONS.contains(&&*word);
                let name = if is_function { Node::Upright(word) } else { Node::Italic(word) };
                // A name and its argument are one term, so that all of `f(x)/2` is halved.
                match self.0.peek() {
                    Some('(') => Node::Row(vec![name, self.primary()]),
                    _ => name,
                }
            }
            _ => Node::Upright(typeset(first).into()),
        }
    }

    /// A point or a comma is a decimal mark only if a digit follows it.
    fn number(&mut self, first: char) -> String {
        let mut digits = format!("{first}{}", self.take_while(|it| it.is_ascii_digit()));
        let mut ahead = self.0.clone();
        if let (Some(mark @ ('.' | ',')), Some('0'..='9')) = (ahead.next(), ahead.next()) {
            self.0.next();
            digits = format!("{digits}{mark}{}", self.take_while(|it| it.is_ascii_digit()));
        }
        digits
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.0.next_if(|&it| accepts(it))).collect()
    }
}

fn joined(first: Option<Node>, second: Node) -> Node {
    match first {
        Some(first) => Node::Row(vec![first, second]),
        None => second,
    }
}

/// The sign that a printer would set for one that is easy to type.
fn typeset(sign: char) -> char {
    match sign {
        '-' => '−',
        '*' => '×',
        '·' => '\u{22c5}',
        _ => sign,
    }
}

/// A bar, a root or a raised position groups its part, so round brackets are dropped there.
fn unbracketed(node: Node) -> Node {
    if let Node::Brackets(['(', _], inside) = node { *inside } else { node }
}

#[cfg(test)]
mod tests {
    use super::{Span::*, *};

    /// Writes the tree with its structure in square brackets.
    fn outline(node: &Node) -> String {
        let maybe = |it: &Option<Node>| it.as_ref().map(outline).unwrap_or_default();
        match node {
            Node::Italic(text) => format!("*{text}"),
            Node::Upright(text) => text.clone(),
            Node::Operator(sign) => format!(" {sign} "),
            Node::Space => "~".into(),
            Node::Row(all) => all.iter().map(outline).collect(),
            Node::Brackets([open, close], it) => format!("{open}{}{close}", outline(it)),
            Node::Root(it) => format!("root[{}]", outline(it)),
            Node::Fraction(it) => format!("[{} over {}]", outline(&it[0]), outline(&it[1])),
            Node::Scripts(base, it) => {
                format!("{}[{}:{}]", outline(base), maybe(&it[0]), maybe(&it[1]))
            }
        }
    }

    #[test]
    fn formulas_are_read_as_they_are_meant() {
        for (text, tree) in [
            ("√(x^2 + y^2)", "root[*x[:2] + *y[:2]]"),
            ("√π/2 ≈ 0,886", "[root[*π] over 2] ≈ 0,886"),
            ("cos θ = (V_1)/(|a| |b|)", "cos~*θ = [*V[1:] over |*a|~|*b|]"),
            ("v' = -1 / 2-(3, -4)", "*v[:′] = [−1 over 2] − (3,~−4)"),
            ("v'^2 + x''", "*v[:′2] + *x[:′′]"),
            ("f(x)/cos(θ) * 10^-3", "[*f(*x) over cos(*θ)] × 10[:−3]"),
            ("9.81 \"m/s\"", "9.81~m/s"),
            ("/a) (b^", "/*a)~(*b[:]"),
        ] {
            assert_eq!(outline(&formula(text)), tree);
        }
    }

    #[test]
    fn prices_and_lone_dollar_signs_stay_text() {
        assert_eq!(spans("a $x$, b"), [Words("a "), Formula("x"), Words(", b")]);
        assert_eq!(spans("$5 or $y$"), [Words("$5 or "), Formula("y"), Words("")]);
        let long = format!("${}$", "(".repeat(100_000));
        for text in ["$5 and $10", "$5-$10", "5 $ or 6 $", "$$", "$", "$a\nb$", &long] {
            assert_eq!(spans(text), [Words(text)]);
        }
    }
}
