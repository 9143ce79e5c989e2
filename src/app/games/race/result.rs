//! The result of a race, as a table and in words.

use super::referee::{Referee, Status};
use crate::app::{
    language::{Language, fixed, tr},
    spreadsheet,
};
use crate::scene::race::End;

/// Where the comma is the decimal mark, a spreadsheet expects semicolons between the columns.
pub(crate) fn csv(referee: &Referee, language: Language) -> Vec<u8> {
    let separator = if language == Language::En { b',' } else { b';' };
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    let exact = |time: f64| language.localised(&time.to_string());
    let header = ["place", "name", "time"].map(str::to_owned);
    let written = std::iter::once(header)
        .chain(rows(referee, exact))
        .try_for_each(|row| writer.write_record(row));
    written.ok().and_then(|()| writer.into_inner().ok()).expect("memory takes any text")
}

/// It pastes into a message or a spreadsheet.
pub(super) fn for_pasting(referee: &Referee, course: &str) -> String {
    // A spreadsheet would join the rows between two quotes.
    let quoted = |cell: String| if cell.starts_with('"') { format!("'{cell}") } else { cell };
    let rows = rows(referee, |time| fixed(time, 3)).map(|row| row.map(quoted).join("\t"));
    let course = quoted(spreadsheet::as_text(&course.replace(char::is_control, " ")));
    let heading = [course, rule(referee)].into_iter().chain(notes(referee));
    let lines = std::iter::once(Vec::from_iter(heading).join(" · ")).chain(rows);
    lines.map(|line| line + "\n").collect()
}

fn rows(referee: &Referee, written: impl Fn(f64) -> String) -> impl Iterator<Item = [String; 3]> {
    (1..).zip(&referee.order).map(move |(place, &racer): (usize, _)| {
        let time = referee.time(racer).map(&written).unwrap_or_default();
        [place.to_string(), spreadsheet::as_text(referee.name(racer)), time]
    })
}

/// Says which places win.
pub(super) fn rule(referee: &Referee) -> String {
    let count = referee.winning_places();
    match referee.rules.win.end {
        End::First => tr!("race-first-win", count = count),
        End::Last => tr!("race-last-win", count = count),
    }
}

/// The seed, and whatever a reader needs in order to trust the result.
pub(super) fn notes(referee: &Referee) -> impl Iterator<Item = String> {
    let count = |status| referee.racers.iter().filter(|racer| racer.status == status).count();
    let (stuck, lost) = (count(Status::Racing), count(Status::Lost));
    let notes = [
        Some(tr!("race-seed-shown", seed = referee.seed().to_string())),
        referee.is_altered().then(|| tr!("race-altered")),
        (referee.is_over && stuck > 0).then(|| tr!("race-stuck", count = stuck)),
        (lost > 0).then(|| tr!("race-lost", count = lost)),
    ];
    notes.into_iter().flatten()
}

pub(super) fn time(referee: &Referee, racer: usize) -> String {
    match referee.racers[racer].status {
        Status::Finished(time) => fixed(time, 3),
        Status::Racing if !referee.is_over => String::new(),
        _ => "—".to_owned(),
    }
}
