//! What the player has achieved.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::app::files::store::Stored;

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Progress {
    pub best_rally: u64,
    /// The most that each level has given, by its built-in name.
    stars: BTreeMap<String, u8>,
}

impl Progress {
    pub fn stars(&self, level: &str) -> u8 {
        self.stars.get(level).map_or(0, |&stars| stars.min(crate::app::round::MOST_STARS))
    }

    pub fn total<'a>(&self, levels: impl Iterator<Item = &'a str>) -> usize {
        levels.map(|level| usize::from(self.stars(level))).sum()
    }

    pub fn record(&mut self, level: &str, stars: u8) {
        let best = self.stars.entry(level.to_owned()).or_default();
        *best = stars.max(*best);
    }
}

impl Stored for Progress {
    const FORMAT: i64 = 1;

    fn merge(&mut self, other: Self) {
        self.best_rally = self.best_rally.max(other.best_rally);
        other.stars.iter().for_each(|(level, &stars)| self.record(level, stars));
    }
}
