//! `rebond run`: simulates a scene with no window, and prints CSV.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use clap::Args;

use super::{
    Failure,
    csv_output::{CsvOutput, Table},
    load, prepare_output,
    progress::Progress,
    warn, within,
};
use crate::Simulation;
use crate::app::files::host::atomic;
use crate::physics::{Clock, Threads};
use crate::scene::{Override, cause::cause, fixture::Fixture, keys};

#[derive(Args)]
pub(super) struct Options {
    /// A scene file, or the name of a built-in scene
    scene: PathBuf,
    /// The time to simulate, rounded to whole ticks
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = within(0.0..=1e12))]
    seconds: f64,
    /// Print rows at the start, every S seconds, and at the end
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = within(1e-9..=1e12))]
    every: Option<f64>,
    /// Print a row for each bounce instead
    #[arg(long, conflicts_with = "every")]
    bounces: bool,
    /// Print the energy ledger instead, in joules
    #[arg(long, conflicts_with = "bounces")]
    energy: bool,
    /// Print the number of bodies, the score, the momentum, the temperature and the pressure instead
    #[arg(long, conflicts_with_all = ["bounces", "energy"])]
    totals: bool,
    /// Print a row for each bin of each counter instead
    #[arg(long, conflicts_with_all = ["bounces", "energy", "totals"])]
    counts: bool,
    /// Print how the contact solver has done its work instead
    #[arg(long, conflicts_with_all = ["bounces", "energy", "totals", "counts"])]
    solver: bool,
    /// Print only a digest of the final state, which is the same on every platform
    #[arg(long, conflicts_with_all = ["every", "bounces", "energy", "totals", "counts", "solver"])]
    hash: bool,
    /// Also write the final state as a scene, which resumes bit for bit
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Ticks per second, instead of the scene's
    #[arg(long, value_name = "HZ", value_parser = within(const { keys::WORLD.range("tick_rate") }))]
    tick_rate: Option<f64>,
    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Override a setting, as in world.restitution=0.5 or ball.0.mass=2
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<Override>,
}

pub(super) fn run(options: &Options) -> Result<(), Failure> {
    let mut scene = load(&options.scene, &options.overrides)?;
    options.save.as_deref().map(prepare_output).transpose()?;
    if options.counts && !scene.fixtures.iter().any(|it| matches!(it, Fixture::Counter(_))) {
        warn(cause!("no-counter", "the scene has no [[counter]], so there are no rows"));
    }
    let rate = options.tick_rate.unwrap_or(scene.world.tick_rate);
    scene.world.tick_rate = rate;
    let threads = options.threads.map_or_else(Threads::default, |count| Threads::new(count.into()));
    let mut simulation = Simulation::with_threads(&scene, threads.including_caller())?;

    let ticks = (options.seconds * rate).round() as u64;
    if !options.hash {
        let table = match options {
            Options { bounces: true, .. } => Table::Bounces,
            Options { energy: true, .. } => Table::Energy,
            Options { totals: true, .. } => Table::Totals,
            Options { counts: true, .. } => Table::Counts,
            Options { solver: true, .. } => Table::Solver,
            _ => Table::Bodies { has_spin: scene.has_inertia() },
        };
        return print_rows(options, simulation, table, ticks, rate);
    }
    run_to_end(&mut simulation, ticks, Progress::new(ticks, false));
    save(&simulation, options)?;
    Ok(writeln!(io::stdout(), "{:016x}", simulation.state_hash())?)
}

fn print_rows(
    options: &Options,
    mut simulation: Simulation,
    table: Table,
    ticks: u64,
    rate: f64,
) -> Result<(), Failure> {
    let progress = Progress::new(ticks, options.every.is_some() || options.bounces);
    let mut output = CsvOutput::new(table, &mut simulation)?;
    let bounces_at_start = options.bounces.then(|| bounce_count(&simulation));
    let printed = (0..ticks).try_for_each(|tick| {
        if options.every.is_some_and(|every| is_due(tick, every * rate)) {
            output.write_state(&simulation)?;
        }
        output.tick(&mut simulation).map(|()| progress.set_position(tick))
    });
    // The file is still wanted when the rows no longer are, as after `| head`.
    match options.save {
        Some(_) => run_to_end(&mut simulation, ticks, progress),
        None => drop(progress),
    }
    let saved = save(&simulation, options);
    if let Some(at_start) = bounces_at_start.filter(|_| printed.is_ok())
        && let missing @ 1.. =
            bounce_count(&simulation).saturating_sub(at_start + output.bounce_rows)
    {
        warn(cause!(
            "missing-rows",
            "{missing} bounces have no row, as their ticks had too many",
            missing
        ));
    }
    let printed = printed.and_then(|()| output.write_state(&simulation));
    saved.and(printed.and_then(|()| output.finish()).map_err(Failure::from))
}

fn bounce_count(simulation: &Simulation) -> u128 {
    simulation.bodies().map(|body| u128::from(body.bounces)).sum()
}

fn run_to_end(simulation: &mut Simulation, ticks: u64, progress: Progress) {
    for tick in simulation.world().resource::<Clock>().ticks..ticks {
        simulation.run(1);
        progress.set_position(tick);
    }
}

fn save(simulation: &Simulation, options: &Options) -> Result<(), Failure> {
    let Some(path) = &options.save else { return Ok(()) };
    let text = simulation.capture().to_toml().map_err(|error| Failure::of_saving(path, error))?;
    atomic::deliver(path, text.as_bytes()).map_err(|error| Failure::of_saving(path, error))
}

/// Whether `tick` is the nearest one to a multiple of `interval`, which need not be whole.
fn is_due(tick: u64, interval: f64) -> bool {
    ((tick as f64 / interval).round() * interval).round() as u64 == tick
}
