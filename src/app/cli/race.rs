//! `rebond race`: runs a marble race with no window, and prints its result as CSV.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Args;

use super::{Failure, load, print_message, progress::Progress, warn};
use crate::app::{
    files::list::read_text,
    games::race::{headless::HeadlessRace, line_up, list, referee::Status, result},
    language::Language,
};
use crate::physics::Threads;
use crate::scene::{
    Override, Scene, SceneError,
    cause::{Cause, cause},
    error::Origin,
    race::{Entrant, RaceRules},
};

#[derive(Args)]
pub(super) struct Options {
    /// A scene file with a [race] table, or the name of a built-in course
    course: PathBuf,
    #[command(flatten)]
    entry: Entry,
    /// Override a setting, as in world.restitution=0.5 or race.radius=0.1
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<Override>,
}

/// Who races, and with which seed.
#[derive(Args)]
pub(super) struct Entry {
    /// A race's list of names, one on each line. `Red*3` is three marbles [default: the file's own]
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// A race's seed [default: the file's own, or else a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Entry {
    pub(super) fn is_given(&self) -> bool {
        self.names.is_some() || self.seed.is_some()
    }

    /// Gives the scene of the race. If neither the options nor the file have names, the `unnamed` entrants race.
    pub(super) fn scene(
        &self,
        course: &Scene,
        path: &Path,
        unnamed: Option<Vec<Entrant>>,
    ) -> Result<Arc<Scene>, SceneError> {
        let refuse = |cause: Cause| Origin::whole(&path.display().to_string()).error("", cause);
        let own = course.rules.race().ok_or_else(|| {
            refuse(cause!(
                "no-course",
                "it is no race course: it needs a [race] table, with a start and a finish"
            ))
        })?;
        let entrants = match &self.names {
            Some(file) => read_list(file)?,
            None => Some(own.entrants.clone()).filter(|it| !it.is_empty()).or(unnamed).ok_or_else(
                || refuse(cause!("no-names", "it has no names. Give a list with --names FILE.")),
            )?,
        };
        let seed = self.seed.or(own.seed).unwrap_or_else(|| {
            let seed = line_up::fresh_seed();
            print_message(cause!("new-seed", "seed: {seed}", seed));
            seed
        });
        if !own.restitution_changes.is_empty() {
            warn(cause!("altered", "K is changed in this race, as its restitution_changes say"));
        }
        Ok(Arc::new(line_up::race_scene(
            course,
            RaceRules { entrants, seed: Some(seed), ..own.clone() },
        )))
    }
}

fn read_list(path: &Path) -> Result<Vec<Entrant>, SceneError> {
    let origin = Origin::whole(&path.display().to_string());
    list::read(&read_text(path)?).map_err(|cause| origin.error("", cause))
}

pub(super) fn race(options: &Options) -> Result<(), Failure> {
    let course = load(&options.course, &options.overrides)?;
    let race = run_to_result(options.entry.scene(&course, &options.course, None)?)?;
    Ok(io::stdout().write_all(&result::csv(race.referee(), Language::En))?)
}

/// Warns of those who do not finish.
pub(super) fn run_to_result(scene: Arc<Scene>) -> Result<HeadlessRace, SceneError> {
    let mut race = HeadlessRace::new(scene, Threads::default().including_caller())?;
    let progress = Progress::new(race.referee().racers.len() as u64, false);
    while race.tick() {
        progress.set_position(race.finishers() as u64);
    }
    drop(progress);
    let referee = race.referee();
    let unfinished =
        Vec::from_iter(referee.order[referee.finishers..].iter().map(|&it| &referee.racers[it]));
    if let Some(furthest) = unfinished.first() {
        warn(cause!(
            "unfinished",
            "after {seconds} s, {stuck} are stuck and {lost} are lost. They are ranked by how far they \
             got, and the furthest ended at {place}.",
            seconds = format!("{:.1}", race.seconds()),
            stuck = unfinished.iter().filter(|racer| racer.status == Status::Racing).count(),
            lost = unfinished.iter().filter(|racer| racer.status == Status::Lost).count(),
            place = format!("{:.2}", furthest.position)
        ));
    }
    Ok(race)
}
