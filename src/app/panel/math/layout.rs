//! Sets a formula's tree as boxes on a baseline. Lengths that are not in points are in ems.

use std::sync::Arc;

use bevy_egui::egui::{Color32, FontFamily, FontId, Galley, Painter, Pos2, Vec2, vec2};

use super::parse::Node;
use crate::app::panel::theme::{MATH_ITALIC, MATH_UPRIGHT, family};

/// How far letters reach above and below the baseline, and the height of a fraction's bar.
const ASCENT: f32 = 0.72;
const DESCENT: f32 = 0.22;
pub(super) const AXIS: f32 = 0.25;
const SCRIPT_SIZE: f32 = 0.72;
/// A fraction in a line of text has smaller letters.
const INLINE_FRACTION_SIZE: f32 = 0.85;
/// Deep scripts stop shrinking at this many points.
const LEAST_SIZE: f32 = 7.0;
/// A bracket grows to at most this many times its size.
const TALLEST_BRACKET: f32 = 3.0;

/// A typeset formula, in points from the left end of its baseline.
#[derive(Default)]
pub(super) struct Formula {
    pub width: f32,
    pub ascent: f32,
    pub descent: f32,
    glyphs: Vec<(Vec2, Arc<Galley>)>,
    rules: Vec<Vec<Vec2>>,
}

#[derive(Clone, Copy)]
pub(super) struct Typesetter<'a> {
    pub painter: &'a Painter,
    /// The em, in points.
    pub size: f32,
    /// Whether the formula has a line to itself.
    pub is_display: bool,
}

impl Typesetter<'_> {
    pub fn set(self, node: &Node) -> Formula {
        let em = self.size;
        match node {
            // An italic letter leans over its neighbour.
            Node::Italic(text) => self.glyphs(text, family(MATH_ITALIC)).padded(0.0, 0.07 * em),
            // The font's degree sign is an accent, and stands far from its number.
            Node::Upright(text) if text == "°" => self.glyphs(text, FontFamily::Proportional),
            Node::Upright(text) => self.glyphs(text, family(MATH_UPRIGHT)),
            Node::Operator(sign) => {
                self.glyphs(&sign.to_string(), family(MATH_UPRIGHT)).padded(0.2 * em, 0.2 * em)
            }
            Node::Space => Formula { width: 0.17 * em, ..Formula::default() },
            Node::Row(all) => {
                all.iter().map(|it| self.set(it)).fold(Formula::default(), Formula::then)
            }
            Node::Brackets(signs, inside) => self.brackets(*signs, self.set(inside)),
            Node::Root(inside) => self.root(self.set(inside)),
            Node::Fraction(parts) => self.fraction(parts),
            Node::Scripts(base, scripts) => self.scripts(self.set(base), scripts),
        }
    }

    fn scaled(self, factor: f32) -> Self {
        Self { size: (self.size * factor).round().max(LEAST_SIZE), is_display: false, ..self }
    }

    fn glyphs(self, text: &str, family: FontFamily) -> Formula {
        let font = FontId::new(self.size, family);
        let galley = self.painter.layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER);
        Formula {
            width: galley.size().x,
            ascent: ASCENT * self.size,
            descent: DESCENT * self.size,
            glyphs: vec![(vec2(0.0, -baseline(&galley)), galley)],
            rules: Vec::new(),
        }
    }

    fn brackets(self, signs: [char; 2], inside: Formula) -> Formula {
        let (axis, height) = (AXIS * self.size, (inside.ascent + inside.descent) / self.size);
        // Scripts do not need a larger bracket, but a fraction does.
        let tall = self.scaled(if height > 1.5 { height.min(TALLEST_BRACKET) } else { 1.0 });
        let [open, close] = signs.map(|sign| {
            let sign = tall.glyphs(&sign.to_string(), family(MATH_UPRIGHT));
            Formula::default().with(sign, vec2(0.0, AXIS * tall.size - axis))
        });
        open.then(inside).then(close)
    }

    fn root(self, inside: Formula) -> Formula {
        let em = self.size;
        let (top, bottom) = (-inside.ascent - 0.1 * em, inside.descent);
        let (start, end) = (0.7 * em, 0.75 * em + inside.width);
        let mut root =
            Formula { ascent: 1.0 - top, ..Formula::default() }.with(inside, vec2(start, 0.0));
        let hook = [(0.05, 0.35), (0.18, 0.43), (0.35, 0.0)];
        let hook = hook.map(|(x, up)| vec2(x * em, bottom - up * em));
        root.rules.push([&hook[..], &[vec2(0.62 * em, top), vec2(end, top)]].concat());
        root.padded(0.0, 0.1 * em)
    }

    fn fraction(self, parts: &[Node; 2]) -> Formula {
        let inner = self.scaled(if self.is_display { 1.0 } else { INLINE_FRACTION_SIZE });
        let [above, below] = parts.each_ref().map(|part| inner.set(part));
        let (bar, gap) = (-AXIS * self.size, 0.08 * self.size);
        let width = above.width.max(below.width) + 0.2 * self.size;
        let top = vec2(0.5 * (width - above.width), bar - gap - above.descent);
        let bottom = vec2(0.5 * (width - below.width), bar + 2.0 * gap + below.ascent);
        let rules = vec![vec![vec2(0.0, bar), vec2(width, bar)]];
        let fraction = Formula { width, rules, ..Formula::default() };
        fraction.with(above, top).with(below, bottom).padded(gap, gap)
    }

    fn scripts(self, mut base: Formula, scripts: &[Option<Node>; 2]) -> Formula {
        let (small, x) = (self.scaled(SCRIPT_SIZE), base.width);
        let heights = [base.descent, 0.34 * self.size - base.ascent];
        for (script, y) in scripts.iter().zip(heights) {
            if let Some(script) = script {
                base = base.with(small.set(script), vec2(x, y));
            }
        }
        base
    }
}

/// The distance from a galley's top to the baseline of its first row.
pub(super) fn baseline(galley: &Galley) -> f32 {
    galley.rows.first().and_then(|row| row.glyphs.first()).map_or(0.0, |glyph| glyph.pos.y)
}

impl Formula {
    fn with(mut self, part: Self, at: Vec2) -> Self {
        self.width = self.width.max(at.x + part.width);
        self.ascent = self.ascent.max(part.ascent - at.y);
        self.descent = self.descent.max(part.descent + at.y);
        self.glyphs.extend(part.glyphs.into_iter().map(|(place, galley)| (place + at, galley)));
        let moved = |rule: Vec<Vec2>| rule.into_iter().map(|point| point + at).collect();
        self.rules.extend(part.rules.into_iter().map(moved));
        self
    }

    fn then(self, next: Self) -> Self {
        let end = vec2(self.width, 0.0);
        self.with(next, end)
    }

    fn padded(self, left: f32, right: f32) -> Self {
        let space = |width| Self { width, ..Self::default() };
        space(left).then(self).then(space(right))
    }

    pub fn paint(&self, painter: &Painter, origin: Pos2, color: Color32) {
        for (place, galley) in &self.glyphs {
            painter.galley(origin + *place, galley.clone(), color);
        }
        for rule in &self.rules {
            let snapped = |point: &Vec2| (origin + *point).floor() + Vec2::splat(0.5);
            painter.line(rule.iter().map(snapped).collect(), (1.0, color));
        }
    }
}
