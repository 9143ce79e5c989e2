//! Text with formulas in it, between dollar signs. A formula is set as mathematics, and is never
//! broken across lines.

mod layout;
mod parse;

use std::sync::Arc;

use bevy_egui::egui::{
    self, Color32, FontId, Galley, Response, Ui, Vec2, WidgetInfo, WidgetType,
    text::{CCursor, LayoutJob, TextFormat},
};

use super::theme::{MATH_SIZE, color32};
use crate::app::view::palette::{Rgba, colors};
use layout::{AXIS, Formula, Typesetter, baseline};
use parse::Span;

/// A line's height, and the size of a formula that has its own line, as multiples of the font's size.
const LINE_HEIGHT: f32 = 1.3;
const DISPLAY_SIZE: f32 = 1.3;
/// Two of these hold a formula's place in its line, which cannot break between them.
const NO_BREAK_SPACE: &str = "\u{a0}";

struct Paragraph {
    words: Arc<Galley>,
    /// Each formula has the left end of its baseline.
    formulas: Vec<(Vec2, Formula)>,
}

/// Shows `text` in the body's font.
pub(crate) fn label(ui: &mut Ui, text: &str, color: Rgba) -> Response {
    let paragraph = Paragraph::new(ui, text, ui.available_width());
    let (rect, response) = ui.allocate_exact_size(paragraph.words.size(), egui::Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, plain(text)));
    paragraph.paint(ui, rect.min, color32(color));
    response
}

/// A button as wide as `ui`.
pub(crate) fn button(ui: &mut Ui, text: &str) -> Response {
    let padding = egui::vec2(10.0, 4.0);
    let paragraph = Paragraph::new(ui, text, ui.available_width() - 2.0 * padding.x);
    let height = paragraph.words.size().y;
    let size = egui::vec2(ui.available_width(), height + 2.0 * padding.y);
    let response = ui.add(egui::Button::new("").fill(color32(colors().control_lit)).min_size(size));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, plain(text)));
    let corner = response.rect.left_center() + egui::vec2(padding.x, -0.5 * height);
    paragraph.paint(ui, corner, color32(colors().text));
    response
}

/// The text without its markup, for a file or a screen reader.
pub(crate) fn plain(text: &str) -> String {
    let unmarked = |span| match span {
        Span::Words(words) => words.to_owned(),
        Span::Formula(formula) => formula.replace('"', ""),
    };
    parse::spans(text).into_iter().map(unmarked).collect()
}

impl Paragraph {
    fn new(ui: &Ui, text: &str, width: f32) -> Self {
        let (painter, font) = (ui.painter(), egui::TextStyle::Body.resolve(ui.style()));
        let (size, line) = (font.size, (LINE_HEIGHT * font.size).round());
        let format = |height: f32| TextFormat {
            line_height: Some(height),
            valign: egui::Align::Center,
            ..TextFormat::simple(FontId::proportional(size), Color32::PLACEHOLDER)
        };
        let space = painter.layout_no_wrap(NO_BREAK_SPACE.into(), font, Color32::PLACEHOLDER);
        // Words and formulas have their baseline this far under the middle of their row.
        let drop = baseline(&space) - 0.5 * line;
        let (spans, mut job) = (parse::spans(text), LayoutJob::default());
        job.wrap.max_width = width;
        let (mut formulas, mut letters) = (Vec::new(), 0);
        for (index, span) in spans.iter().enumerate() {
            let source = match *span {
                Span::Formula(source) => source,
                Span::Words(words) => {
                    for (index, words) in words.split("\n\n").enumerate() {
                        let gap = if index > 0 { "\n\n" } else { "" };
                        job.append(gap, 0.0, format((0.5 * line).round()));
                        job.append(words, 0.0, format(line));
                    }
                    letters += words.chars().count();
                    continue;
                }
            };
            let is_display = has_own_line(&spans, index);
            let em = size * if is_display { DISPLAY_SIZE } else { MATH_SIZE };
            let setter = Typesetter { painter, size: em.round(), is_display };
            // The punctuation that follows a formula must fit beside it.
            let formula = fitted(setter, source, width - size);
            let margin = if is_display { AXIS * em } else { 0.0 };
            let reach = (formula.ascent - drop).max(formula.descent + drop) + margin;
            let height = if 2.0 * reach > 1.15 * line { (2.0 * reach).round() } else { line };
            let room = (formula.width - 2.0 * space.size().x).max(0.0);
            job.append(NO_BREAK_SPACE, 0.0, format(height));
            job.append(NO_BREAK_SPACE, room, format(height));
            formulas.push((letters, is_display, formula));
            letters += 2;
        }
        let words = painter.layout_job(job);
        let place = |(letters, is_display, formula): (usize, bool, Formula)| {
            let row =
                words.pos_from_cursor(CCursor { prefer_next_row: true, ..CCursor::new(letters) });
            let x = if is_display { 0.5 * (width - formula.width) } else { row.left() };
            (egui::vec2(x, row.center().y + drop), formula)
        };
        let formulas = formulas.into_iter().map(place).collect();
        Self { words, formulas }
    }

    fn paint(self, ui: &Ui, corner: egui::Pos2, color: Color32) {
        for (place, formula) in &self.formulas {
            formula.paint(ui.painter(), (corner + *place).round(), color);
        }
        ui.painter().galley(corner, self.words, color);
    }
}

/// Whether the formula at `index` stands alone on a line of a longer text.
fn has_own_line(spans: &[Span], index: usize) -> bool {
    let [Span::Words(before), _, Span::Words(after)] = spans[index - 1..=index + 1] else {
        return false;
    };
    let starts_line = before.ends_with('\n') || (index == 1 && before.is_empty());
    let ends_line = after.starts_with('\n') || (index + 2 == spans.len() && after.is_empty());
    starts_line && ends_line && !(before.is_empty() && after.is_empty())
}

/// A formula that is wider than a line gets smaller letters.
fn fitted(setter: Typesetter, source: &str, width: f32) -> Formula {
    let tree = parse::formula(source);
    let formula = setter.set(&tree);
    if formula.width <= width {
        return formula;
    }
    let size = (0.98 * setter.size * width / formula.width).floor().max(1.0);
    Typesetter { size, ..setter }.set(&tree)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::panel::theme;

    #[test]
    fn a_formula_lies_whole_in_the_gap_that_its_line_leaves_at_any_width() {
        let context = egui::Context::default();
        context.set_fonts(theme::fonts());
        let text = "The new velocity is $v′ = v − (1 + K)(v · n) n$, or $√π/2$ of it.";
        let _ = context.run_ui(egui::RawInput::default(), |ui| {
            for width in (120..500).step_by(7).map(|width| width as f32) {
                let Paragraph { words, formulas } = Paragraph::new(ui, text, width);
                assert_eq!(formulas.len(), 2);
                for (place, formula) in formulas {
                    let span = egui::Rangef::new(place.x, place.x + formula.width).shrink(1.0);
                    assert!(span.min >= 0.0 && span.max <= width, "{width}");
                    let is_its_row = |row: &&egui::epaint::text::PlacedRow| {
                        row.rect().y_range().contains(place.y)
                    };
                    let row = words.rows.iter().find(is_its_row).unwrap();
                    let mut letters = row.glyphs.iter().filter(|it| !it.chr.is_whitespace());
                    assert!(letters.all(|it| !span.contains(row.pos.x + it.pos.x)), "{width}");
                }
            }
        });
    }
}
