//! The command line.

mod csv_output;
mod progress;
mod render;
mod run;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, Subcommand};

use crate::{
    Simulation,
    files::Source,
    game::round::{self, Loss, MOST_STARS, Outcome},
    language::Language,
    scene::{BUILT_IN, Override, Scene, SceneError, fixture::Fixture, level::Level, limits},
};

const EXAMPLES: &str = "Examples:
  rebond                                   open the playground
  rebond half-pipe                         open a built-in scene
  rebond --lang fr lesson-vector           take a lesson in French
  rebond check my-scene.toml               look for mistakes in a file
  rebond run gravity --seconds 5 --every 0.1 > drop.csv
  rebond render galton --seconds 8 --out galton.gif

`rebond list` names the built-in scenes, and `rebond help run` explains a command.";

/// A 2D bounce game and sandbox. With no command, it opens a window.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A scene file, or the name of a built-in scene
    scene: Option<PathBuf>,
    /// The window's language, instead of the system's
    #[arg(long, value_enum, ignore_case = true)]
    lang: Option<Language>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Print the built-in scenes
    List,
    /// Check a scene for mistakes, and that a level's stored solution wins
    Check {
        /// A scene file, or the name of a built-in scene
        scene: PathBuf,
    },
    /// Simulate a scene with no window, and print CSV
    Run(run::Options),
    /// Draw a scene with no window, as a PNG or a GIF
    Render(render::Options),
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("cannot save {}: {}", .0.display(), .1)]
    Save(PathBuf, String),
    #[error("{}: {}", .0.display(), .1)]
    Level(PathBuf, String),
    #[error("{0}")]
    Graphics(String),
}

/// Does what the process's arguments ask. Bad input exits with 1, and bad usage with 2.
pub fn run_command_line() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        Some(Command::List) => list(),
        Some(Command::Check { scene }) => check(&scene),
        Some(Command::Run(options)) => run::run(&options),
        Some(Command::Render(options)) => render::render(&options),
        None => play(arguments.scene, arguments.lang),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            tell(format_args!("error: {failure}"));
            ExitCode::FAILURE
        }
    }
}

/// Unlike `eprintln!`, does not panic when standard error is closed.
fn tell(message: std::fmt::Arguments) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn within(range: limits::Range) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let advice = if text.contains(',') { ", with a point and not a comma" } else { "" };
            format!("give a number from {} to {}{advice}", range.start(), range.end())
        })
    }
}

fn load(scene: &Path, overrides: &[Override]) -> Result<Scene, SceneError> {
    let scene = Scene::load(scene, overrides)?;
    for warning in scene.warnings() {
        tell(format_args!("warning: {warning}"));
    }
    Ok(scene)
}

fn list() -> Result<(), Failure> {
    let width = BUILT_IN.iter().map(|scene| scene.name.len()).max().unwrap_or(0);
    for built_in in BUILT_IN {
        let scene = Scene::parse(built_in.text, built_in.name)?;
        writeln!(
            io::stdout(),
            "{:width$}  {}",
            built_in.name,
            scene.presentation.title.description
        )?;
    }
    Ok(())
}

fn check(path: &Path) -> Result<(), Failure> {
    let scene = load(path, &[])?;
    Simulation::new(&scene)?;
    let (bodies, walls) =
        (scene.body_count(), scene.fixtures.iter().filter_map(Fixture::wall).count());
    let verdict =
        scene.presentation.level.as_ref().map(|level| check_solution(&scene, level)).transpose();
    let verdict =
        verdict.map_err(|cause| Failure::Level(path.to_owned(), cause))?.unwrap_or_default();
    writeln!(io::stdout(), "{}: ok (bodies: {bodies}, walls: {walls}){verdict}", path.display())?;
    Ok(())
}

fn check_solution(scene: &Scene, level: &Level) -> Result<String, String> {
    let solution = level
        .solution
        .as_ref()
        .ok_or("the level has no [solution]. Win it from the sandbox to record one.")?;
    if let Some(key) = level.forbids(solution) {
        return Err(format!("solution.{key} goes beyond what [level] lets the player use"));
    }
    let cause =
        match round::play(scene, level, solution, |_| {}).map_err(|error| error.to_string())? {
            Outcome::Won { stars } => {
                return Ok(format!("; its solution wins {stars} of {MOST_STARS} stars"));
            }
            Outcome::Lost(Loss::Hazard) => "too many bodies are lost",
            Outcome::Lost(Loss::WrongWay) => "a wheel arrives turning the wrong way",
            Outcome::Lost(Loss::Stopped) => "everything stops short of the goal",
            Outcome::Lost(Loss::OutOfTime) => "the time runs out",
        };
    Err(format!("its solution does not win: {cause}"))
}

fn play(path: Option<PathBuf>, language: Option<Language>) -> Result<(), Failure> {
    let (scene, source) = match path {
        Some(path) => (load(&path, &[])?, Source::of(&path)),
        None => (Scene::parse(BUILT_IN[0].text, BUILT_IN[0].name)?, Source::BuiltIn(&BUILT_IN[0])),
    };
    crate::window::desktop::open(scene, source, language).map_err(Failure::Graphics)
}
