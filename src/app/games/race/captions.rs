//! The racers' names as they are drawn. No two are the same, whatever the font lacks or the room cuts.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_egui::egui::{FontId, epaint::text::Fonts};
use unicode_normalization::UnicodeNormalization;

/// The widest name in a ranking or beside a marble, and the widest on a banner, in ems.
pub(super) const SHORT: f32 = 9.0;
pub(super) const LONG: f32 = 17.0;
/// Widths are measured at this font size, in points.
const MEASURED_SIZE: f32 = 20.0;

#[derive(Clone, Debug)]
pub(super) struct Caption {
    pub text: String,
    /// In ems.
    pub width: f32,
}

/// The fonts that a video has. The window has these too.
pub(super) struct Typeface(Fonts);

impl Default for Typeface {
    fn default() -> Self {
        Self(Fonts::new(default(), default()))
    }
}

impl Typeface {
    /// A name that would look like another's, or has a character that is not drawn, gets its number
    /// in the list.
    pub fn captions(&mut self, names: &[&str], widest: f32) -> Vec<Caption> {
        let drawn = Vec::from_iter(names.iter().map(|name| self.drawable(name, widest)));
        let numbered = |index: usize| format!("{} #{}", drawn[index].0, index + 1);
        let uses = count_uses(drawn.iter().map(|(text, _)| text));
        let text = |(index, (text, is_whole)): (usize, &(String, bool))| {
            if *is_whole && uses[text] == 1 { text.clone() } else { numbered(index) }
        };
        let mut texts = Vec::from_iter(drawn.iter().enumerate().map(text));
        // A name may itself end in such a number.
        if count_uses(texts.iter()).len() < texts.len() {
            texts = (0..texts.len()).map(numbered).collect();
        }
        let caption =
            |text: String| Caption { width: text.chars().map(|it| self.width(it)).sum(), text };
        texts.into_iter().map(caption).collect()
    }

    /// A letter that the font lacks is drawn without its accents. Also says whether all are drawn.
    fn drawable(&mut self, name: &str, widest: f32) -> (String, bool) {
        let (mut text, mut width, mut has_all) = (String::new(), 0.0, true);
        for letter in Vec::from_iter(name.split_whitespace()).join(" ").nfc() {
            let mut forms = [letter].into_iter().chain(letter.nfd().take(1));
            let form = forms.find(|&it| {
                it == ' ' || self.0.has_glyph(&FontId::proportional(MEASURED_SIZE), it)
            });
            let letter = form.unwrap_or('?');
            has_all &= form.is_some() && self.width(letter) > 0.0;
            width += self.width(letter);
            if width > widest {
                text.pop();
                return (text.trim_end().to_owned() + "…", has_all);
            }
            text.push(letter);
        }
        (text, has_all)
    }

    fn width(&mut self, letter: char) -> f32 {
        let font = FontId::proportional(MEASURED_SIZE);
        self.0.with_pixels_per_point(1.0).glyph_width(&font, letter) / MEASURED_SIZE
    }
}

fn count_uses<'a>(texts: impl Iterator<Item = &'a String>) -> HashMap<&'a String, usize> {
    let mut uses = HashMap::new();
    texts.for_each(|text| *uses.entry(text).or_default() += 1);
    uses
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(names: &[&str]) -> Vec<String> {
        Typeface::default().captions(names, SHORT).into_iter().map(|it| it.text).collect()
    }

    #[test]
    fn latin_and_cyrillic_are_drawn_and_no_two_captions_are_alike() {
        let whole = ["Zoë Müller", "Łukasz", "Ёжик", "Їжак"];
        assert_eq!(texts(&whole), whole);
        assert_eq!(texts(&["Zoe\u{308}", "Th\u{1ecb}", "Thi"]), ["Zoë", "Thi #2", "Thi #3"]);
        assert_eq!(
            texts(&["\u{674e}\u{660e}", "\u{738b}\u{82b3}", "Red", "Red"]),
            ["?? #1", "?? #2", "Red #3", "Red #4"]
        );
        assert_eq!(texts(&["A", "A", "A #1"]), ["A #1", "A #2", "A #1 #3"]);
        assert!(texts(&["Red", "R\u{200d}ed"])[1].ends_with("#2"));
        let [one, other] =
            &texts(&["A very long name indeed, one", "A very long name indeed, two"])[..]
        else {
            panic!()
        };
        assert!(one.ends_with("… #1") && other.ends_with("… #2"), "{one}");
    }
}
