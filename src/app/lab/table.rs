//! Numbers in columns, as a spreadsheet in the user's language takes them.

use crate::app::language::Language;

pub(crate) struct Table {
    pub columns: Vec<String>,
    /// Each row has numbers, and then a word if the last column holds text.
    pub rows: Vec<(Vec<f64>, Option<&'static str>)>,
}

impl Table {
    /// Where the comma is the decimal mark, a spreadsheet expects semicolons between the columns.
    pub fn csv(&self, language: Language) -> String {
        self.text(if language == Language::En { "," } else { ";" }, language)
    }

    pub fn for_pasting(&self, language: Language) -> String {
        self.text("\t", language)
    }

    fn text(&self, separator: &str, language: Language) -> String {
        let number = |number: &f64| language.localised(&(number + 0.0).to_string());
        let rows = self.rows.iter().map(|(numbers, word)| {
            numbers.iter().map(number).chain(word.map(str::to_owned)).collect::<Vec<_>>()
        });
        let lines = std::iter::once(self.columns.clone()).chain(rows);
        lines.map(|cells| cells.join(separator) + "\n").collect()
    }
}

#[test]
fn french_and_russian_get_decimal_commas_between_semicolons() {
    let columns = ["t", "x", "event"].map(str::to_owned).into();
    let table = Table { columns, rows: vec![(vec![0.5, -1e-7], Some("peak"))] };
    assert_eq!(table.csv(Language::En), "t,x,event\n0.5,-0.0000001,peak\n");
    for language in [Language::Fr, Language::Ru] {
        assert_eq!(table.csv(language), "t;x;event\n0,5;-0,0000001;peak\n");
    }
}
