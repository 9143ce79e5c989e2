//! The runs that wait to be finished, and the seeds of new ones.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::{Duration, SystemTime};

use super::rules::run::{FIRST_DAY, Run};
use crate::app::files::store::Stored;

/// What the best score of all runs is kept under.
pub(crate) const BEST: &str = "cascade";

/// The latest first. A run goes only when it is won or lost.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Runs {
    run: Vec<Run>,
}

impl Stored for Runs {
    /// Format 1 has no bucket.
    const FORMAT: i64 = 2;

    /// Only a run that another window has played since counts, so one that has ended here stays
    /// gone. Of two runs with one seed, the one that has come further stays.
    fn merge(&mut self, base: &Self, file: Self) {
        for theirs in file.run.into_iter().filter(|run| !base.run.contains(run)) {
            match self.run.iter_mut().find(|ours| ours.seed == theirs.seed) {
                Some(ours) if (ours.board(), ours.fired) < (theirs.board(), theirs.fired) => {
                    *ours = theirs
                }
                Some(_) => {}
                None => self.run.push(theirs),
            }
        }
    }
}

impl Runs {
    pub fn all(&self) -> impl Iterator<Item = &Run> {
        self.run.iter()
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
        if run.has_begun() && !run.is_over() {
            self.run.insert(0, run.clone());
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
    use crate::app::games::cascade::rules::{run::Stage, upgrades::Upgrade};

    #[test]
    fn the_sample_of_each_format_opens_whole() {
        for text in [
            include_str!("../../../../tests/samples/cascade-1.toml"),
            include_str!("../../../../tests/samples/cascade-2.toml"),
        ] {
            let mut sample: toml::Table = text.parse().unwrap();
            sample.remove("format");
            let runs: Runs = sample.clone().try_into().unwrap();
            let run = runs.resume(runs.latest());
            assert_eq!(
                (run.seed, run.board(), run.stage, run.score()),
                (42, 2, Stage::Flying, 9150)
            );
            assert_eq!(run.upgrades.0, [Upgrade::Twin, Upgrade::Blast]);
            let written = toml::Table::try_from(run).unwrap();
            for (key, value) in sample["run"][0].as_table().unwrap() {
                assert_eq!(&written[key], value, "{key}");
            }
        }
    }

    /// From each run's seed and the shots that it has fired.
    fn window(shots: &[(u32, u32)]) -> Runs {
        let mut runs = Runs::default();
        for &(seed, fired) in shots {
            let mut run = Run::new(seed);
            run.fired = fired;
            runs.keep(&run);
        }
        runs
    }

    fn shots(runs: &Runs) -> Vec<(u32, u32)> {
        runs.all().map(|run| (run.seed, run.fired)).collect()
    }

    #[test]
    fn two_windows_keep_each_others_runs() {
        let mut ours = window(&[(1, 2), (2, 5)]);
        ours.merge(&default(), window(&[(1, 3), (2, 1), (3, 1)]));
        assert_eq!(shots(&ours), [(2, 5), (1, 3), (3, 1)]);
    }

    #[test]
    fn a_lost_run_goes_unless_another_window_has_played_on_in_it() {
        let base = window(&[(4, 2)]);
        let mut lost = base.resume(Some(4));
        lost.stage = Stage::Lost;
        for (in_file, left) in [(2, vec![]), (6, vec![(4, 6)])] {
            let mut ours = base.clone();
            ours.keep(&lost);
            ours.merge(&base, window(&[(4, in_file)]));
            assert_eq!(shots(&ours), left);
        }
    }

    #[test]
    fn no_number_of_new_runs_pushes_an_old_one_out() {
        let mut ours = window(&(1..=30).map(|seed| (seed, 1)).collect::<Vec<_>>());
        ours.merge(&default(), window(&[(31, 1)]));
        assert_eq!((ours.all().count(), ours.resume(Some(1)).fired), (31, 1));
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
