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
    /// The best score in each arcade game, by its built-in name or a digest of its file.
    scores: BTreeMap<String, u64>,
}

impl Progress {
    pub fn stars(&self, level: &str) -> u8 {
        self.stars.get(level).map_or(0, |&stars| stars.min(crate::app::round::MOST_STARS))
    }

    pub fn total<'a>(&self, levels: impl Iterator<Item = &'a str>) -> usize {
        levels.map(|level| usize::from(self.stars(level))).sum()
    }

    pub fn best(&self, game: &str) -> u64 {
        self.scores.get(game).copied().unwrap_or(0)
    }

    pub fn record_score(&mut self, game: &str, score: u64) {
        // TOML's whole numbers are signed.
        self.scores.insert(game.to_owned(), score.max(self.best(game)).min(i64::MAX as u64));
    }

    pub fn record(&mut self, level: &str, stars: u8) {
        let best = self.stars.entry(level.to_owned()).or_default();
        *best = stars.max(*best);
    }
}

impl Stored for Progress {
    /// Format 1 has no scores.
    const FORMAT: i64 = 2;

    fn merge(&mut self, other: Self) {
        self.best_rally = self.best_rally.max(other.best_rally);
        other.stars.iter().for_each(|(level, &stars)| self.record(level, stars));
        other.scores.iter().for_each(|(game, &score)| self.record_score(game, score));
    }
}
