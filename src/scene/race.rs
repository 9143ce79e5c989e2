//! The rules that make a scene a race course, and who races on it.

use std::fmt::{self, Display};

use super::{
    BodyKind,
    cause::{Cause, cause},
    error::excerpt,
    limits,
};
use crate::physics::geometry::Bounds;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RaceRules {
    pub start: Bounds,
    pub finish: Bounds,
    /// The region that each race fills with parts, as its seed decides.
    pub generated: Option<Bounds>,
    pub kind: BodyKind,
    pub entrants: Vec<Entrant>,
    /// Without a seed, each race gets a new one.
    pub seed: Option<u64>,
    pub win: Win,
    /// When the world's K became what, in time order.
    pub restitution_changes: Vec<(f64, f64)>,
}

/// Which places win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Win {
    pub end: End,
    pub places: usize,
}

impl Default for Win {
    fn default() -> Self {
        Self { end: End::First, places: 1 }
    }
}

/// The end of the finishing order that the winners come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    First,
    Last,
}

impl End {
    pub const WORDS: [(&str, Self); 2] = [("first", Self::First), ("last", Self::Last)];
}

/// One item of a list of names, such as `Ana` or `Ana*3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entrant {
    pub name: String,
    pub marbles: usize,
}

impl Entrant {
    /// Gives `None` for an item that is blank.
    pub fn parse(item: &str) -> Result<Option<Self>, Cause> {
        let is_blank = |letter: char| letter.is_whitespace() || "\u{feff}\u{200b}".contains(letter);
        let item = item.replace("\r\n", " ").replace(char::is_control, " ");
        let item = item.trim_matches(is_blank);
        let (name, marbles) = split_count(item).unwrap_or((item, 1));
        let limit = limits::LABEL_LETTERS;
        if name.chars().count() > limit {
            let name = excerpt(name);
            Err(cause!("long-name", "\"{name}\" is longer than {limit} characters", name, limit))
        } else if marbles == 0 {
            let name = excerpt(item);
            Err(cause!("no-marbles", "\"{name}\" has no marble. Give it 1 or more.", name))
        } else {
            Ok((!name.is_empty()).then(|| Self { name: name.to_owned(), marbles }))
        }
    }
}

impl Display for Entrant {
    /// Writes the item that reads back as this entrant.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.marbles == 1 && split_count(&self.name).is_none() {
            true => f.write_str(&self.name),
            false => write!(f, "{}*{}", self.name, self.marbles),
        }
    }
}

fn split_count(item: &str) -> Option<(&str, usize)> {
    let (name, digits) = item.rsplit_once('*')?;
    let (name, digits) = (name.trim_end(), digits.trim_start());
    let is_count = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    (is_count && !name.is_empty()).then(|| (name, digits.parse().unwrap_or(usize::MAX)))
}

pub(crate) fn marble_count(entrants: &[Entrant]) -> usize {
    entrants.iter().fold(0, |count, entrant| count.saturating_add(entrant.marbles))
}

/// Refuses too few racers, and too many.
pub(crate) fn check_count(entrants: &[Entrant]) -> Result<(), Cause> {
    let limit = limits::RACERS;
    match marble_count(entrants) {
        count @ ..2 => {
            Err(cause!("few-racers", "a race needs 2 racers or more, and this has {count}", count))
        }
        count if count > limit => {
            Err(cause!("many-racers", "there are more racers than the limit of {limit}", limit))
        }
        _ => Ok(()),
    }
}
