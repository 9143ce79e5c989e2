//! The runs that wait to be finished, and the seeds of new ones.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::{Duration, SystemTime};

use crate::app::{
    cascade::run::{FIRST_DAY, Run},
    files::store::Stored,
};

const MOST_KEPT: usize = 4;
/// What the best score of all runs is kept under.
pub(crate) const BEST: &str = "cascade";

/// The latest first.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Runs {
    run: Vec<Run>,
    /// The seeds whose runs have ended in this window, which a merge must not bring back.
    #[serde(skip)]
    ended: Vec<u32>,
}

impl Stored for Runs {
    const FORMAT: i64 = 1;

    /// Of two runs with one seed, the one that has come further stays.
    fn merge(&mut self, other: Self) {
        for theirs in other.run.into_iter().filter(|run| !self.ended.contains(&run.seed)) {
            match self.run.iter_mut().find(|ours| ours.seed == theirs.seed) {
                Some(ours) if (ours.board(), ours.fired) < (theirs.board(), theirs.fired) => {
                    *ours = theirs
                }
                Some(_) => {}
                None => self.run.push(theirs),
            }
        }
        self.run.truncate(MOST_KEPT);
    }
}

impl Runs {
    pub fn all(&self) -> impl Iterator<Item = &Run> {
        self.run.iter().take(MOST_KEPT)
    }

    pub fn latest(&self) -> Option<u32> {
        self.run.first().map(|run| run.seed)
    }

    /// The run of this seed as it was left, or else from its start. With no seed, a new one.
    pub fn resume(&self, seed: Option<u32>) -> Run {
        let seed = seed.unwrap_or_else(|| (now().as_millis() % u128::from(FIRST_DAY)) as u32);
        self.run.iter().find(|run| run.seed == seed).cloned().unwrap_or_else(|| Run::new(seed))
    }

    pub fn keep(&mut self, run: &Run) {
        self.run.retain(|kept| kept.seed != run.seed);
        if run.is_over() {
            self.ended.push(run.seed);
        } else if run.has_begun() {
            self.run.insert(0, run.clone());
            self.run.truncate(MOST_KEPT);
        }
    }
}

fn now() -> Duration {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

/// It changes at midnight UTC, so that it is the same for everyone.
pub(crate) fn todays_seed() -> u32 {
    FIRST_DAY.saturating_add((now().as_secs() / 86_400) as u32)
}

pub(crate) fn days_best(seed: u32) -> String {
    format!("{BEST}-{seed}")
}

/// The bests that a run of this seed counts for.
pub(super) fn score_names(seed: u32) -> impl Iterator<Item = String> {
    [BEST.to_owned()].into_iter().chain((seed >= FIRST_DAY).then(|| days_best(seed)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::cascade::{run::Stage, upgrades::Upgrade};

    #[test]
    fn the_sample_of_format_1_opens_whole() {
        let mut sample: toml::Table =
            include_str!("../../../../tests/samples/cascade-1.toml").parse().unwrap();
        sample.remove("format");
        let runs: Runs = sample.clone().try_into().unwrap();
        let run = runs.resume(runs.latest());
        assert_eq!((run.seed, run.board(), run.stage, run.score()), (42, 2, Stage::Flying, 9150));
        assert_eq!(run.upgrades.0, [Upgrade::Twin, Upgrade::Blast]);
        assert_eq!(toml::Table::try_from(runs).unwrap(), sample);
    }

    #[test]
    fn two_windows_keep_each_others_runs_but_not_one_that_has_ended() {
        let window = |shots: &[(u32, u32)]| {
            let mut runs = Runs::default();
            for &(seed, fired) in shots {
                let mut run = Run::new(seed);
                run.fired = fired;
                runs.keep(&run);
            }
            runs
        };
        let (mut ours, mut lost) = (window(&[(1, 2), (2, 5)]), Run::new(4));
        lost.stage = Stage::Lost;
        ours.keep(&lost);
        ours.merge(window(&[(1, 3), (2, 1), (3, 1), (4, 6)]));
        let kept: Vec<_> = ours.all().map(|run| (run.seed, run.fired)).collect();
        assert_eq!(kept, [(2, 5), (1, 3), (3, 1)]);
    }

    #[test]
    fn a_new_run_loses_no_other_and_one_that_is_over_is_dropped() {
        let mut runs = Runs::default();
        for seed in [1, 2] {
            let mut run = runs.resume(Some(seed));
            run.fire();
            runs.keep(&run);
        }
        runs.keep(&Run::new(3));
        assert_eq!((runs.latest(), runs.resume(Some(1)).fired), (Some(2), 1));
        let mut lost = runs.resume(Some(2));
        lost.stage = Stage::Lost;
        runs.keep(&lost);
        assert_eq!((runs.latest(), runs.resume(Some(2)).fired), (Some(1), 0));
    }
}
