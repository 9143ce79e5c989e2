//! What the player has achieved.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::app::files::store::Stored;

pub(crate) const MOST_STARS: u8 = 3;

/// Format 1 had only this game, so its best score has a key of its own in the file.
const RALLY: &str = "rally";
/// Release 2 often kept these games' best scores under the digests that their files then had.
const MISFILED: [(&str, &str); 2] = [("scene-fef9fbe2", "pinball"), ("scene-69ec299e", "breakout")];

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Progress {
    best_rally: u64,
    /// The most that each level has given, by its built-in name.
    stars: BTreeMap<String, u8>,
    /// The best score in each arcade game, by its built-in name or a digest of its file.
    scores: BTreeMap<String, u64>,
}

/// Whether a game has stored a run that the player has yet to finish.
#[derive(Resource, Default)]
pub(crate) struct HasStoredGame(pub bool);

impl Progress {
    pub fn stars(&self, level: &str) -> u8 {
        self.stars.get(level).map_or(0, |&stars| stars.min(MOST_STARS))
    }

    pub fn total<'a>(&self, levels: impl Iterator<Item = &'a str>) -> usize {
        levels.map(|level| usize::from(self.stars(level))).sum()
    }

    pub fn best(&self, game: &str) -> u64 {
        if game == RALLY { self.best_rally } else { self.scores.get(game).copied().unwrap_or(0) }
    }

    pub fn record_score(&mut self, game: &str, score: u64) {
        let best = match game {
            RALLY => &mut self.best_rally,
            _ => self.scores.entry(game.to_owned()).or_default(),
        };
        // TOML's whole numbers are signed.
        *best = score.max(*best).min(i64::MAX as u64);
    }

    pub fn record(&mut self, level: &str, stars: u8) {
        let best = self.stars.entry(level.to_owned()).or_default();
        *best = stars.max(*best);
    }
}

impl Stored for Progress {
    /// Format 1 has no scores.
    const FORMAT: i64 = 2;

    fn merge(&mut self, _: &Self, other: Self) {
        self.best_rally = self.best_rally.max(other.best_rally);
        other.stars.iter().for_each(|(level, &stars)| self.record(level, stars));
        // `record_score` would take a score that release 2 misfiled under "rally" for Rally's own.
        for (game, score) in other.scores {
            let best = self.scores.entry(game).or_default();
            *best = score.max(*best);
        }
    }

    fn migrate(&mut self) {
        for (digest, game) in MISFILED {
            if let Some(score) = self.scores.remove(digest) {
                self.record_score(game, score);
            }
        }
    }
}
