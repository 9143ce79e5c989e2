//! The command line.

#[cfg(windows)]
mod console;
mod csv_output;
mod progress;
mod race;
mod render;
mod run;
mod signals;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};

use crate::Simulation;
use crate::app::{
    files::{
        FileRequest, PAGE_EXTENSION, Source, has_extension, host::atomic,
        progress_file::PROGRESS_EXTENSION,
    },
    games::{
        level::round::{self, Loss, Outcome},
        race::headless::HeadlessRace,
    },
    language::{Language, scene_error},
    picture::encoder::VideoError,
    play::progress::MOST_STARS,
};
use crate::physics::Threads;
use crate::scene::{
    BUILT_IN, Override, Scene, SceneError,
    cause::{Cause, cause},
    fixture::Fixture,
    game::Level,
    limits,
    race::marble_count,
};

const USAGE: &str = "rebond [OPTIONS] [SCENE]\n       rebond [OPTIONS] <COMMAND>";
const EXAMPLES: &str = "Examples:
  rebond                                   open the window
  rebond half-pipe                         open a built-in scene
  rebond --lang fr lesson-vector           take a lesson in French
  rebond check my-scene.toml               look for mistakes in a file
  rebond run gravity --seconds 5 --every 0.1 > drop.csv
  rebond render galton --seconds 8 --out galton.gif
  rebond render clip-rings --seconds 30 --size 1080x1920 --out rings.mp4
  rebond race race-pegs --names class.txt --seed 7

`rebond list` names the built-in scenes, and `rebond help run` explains a command.";

/// A 2D bounce game and sandbox. With no command, it opens a window.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, override_usage = USAGE)]
struct Arguments {
    /// A scene file, or the name of a built-in scene
    scene: Option<PathBuf>,
    /// The language of the window and of messages about a scene [default: the system's], and of a
    /// picture's labels [default: en]
    #[arg(long, global = true, value_enum, ignore_case = true)]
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
    /// Draw a scene with no window, as a PNG, a GIF or an MP4, or play it to a WAV
    Render(render::Options),
    /// Run a marble race with no window, and print its result as CSV
    Race(race::Options),
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{}", scene_error(.0))]
    Scene(#[from] SceneError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("cannot save {}: {}", .0.display(), .1)]
    Save(PathBuf, String),
    #[error("{}", Language::current().explain(.0))]
    Level(Cause),
    #[error("{0}")]
    Other(String),
    #[error(transparent)]
    Video(#[from] VideoError),
}

impl Failure {
    fn of_saving(path: &Path, cause: impl ToString) -> Self {
        Self::Save(path.to_owned(), cause.to_string())
    }
}

/// Does what the process's arguments ask. Bad input exits with 1, and bad usage with 2.
pub fn run_command_line() -> ExitCode {
    #[cfg(windows)]
    console::attach();
    let arguments = Arguments::parse();
    if let (Some(scene), Some(_)) = (&arguments.scene, &arguments.command) {
        let advice = format!("name the scene after the command, as in `check {}`", scene.display());
        exit_with_usage_error(&advice);
    }
    let language = arguments.lang.unwrap_or_else(Language::of_system);
    language.make_current();
    let outcome = match arguments.command {
        Some(Command::List) => list(),
        Some(Command::Check { scene }) => check(&scene),
        Some(Command::Run(options)) => run::run(&options),
        Some(Command::Render(options)) => {
            render::render(&options, arguments.lang.unwrap_or(Language::En))
        }
        Some(Command::Race(options)) => race::race(&options),
        #[cfg(windows)]
        None => play(arguments.scene, arguments.lang)
            .inspect_err(|failure| console::show_unprinted(&failure.to_string())),
        #[cfg(not(windows))]
        None => play(arguments.scene, arguments.lang),
    };
    // The terminal sends Ctrl+C to ffmpeg too, and that failure must not be reported.
    signals::end_if_received();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            // Drawing a picture's labels may have changed the language.
            language.make_current();
            print_message(cause!("error", "error").then(Cause::from(failure)));
            ExitCode::FAILURE
        }
    }
}

fn exit_with_usage_error(advice: &str) -> ! {
    Arguments::command().error(ErrorKind::ArgumentConflict, advice).exit()
}

/// Unlike `eprintln!`, does not panic when standard error is closed.
fn print_message(message: Cause) {
    let _ = writeln!(io::stderr(), "{}", Language::current().explain(&message));
}

fn warn(message: Cause) {
    print_message(cause!("warning", "warning").then(message));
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
    scene.warnings().iter().for_each(|warning| warn(warning.message()));
    Ok(scene)
}

/// Checks that `path` can be written, before the work that would fill it.
fn prepare_output(path: &Path) -> Result<(), Failure> {
    let prepared = signals::watch().and_then(|()| atomic::check(path));
    prepared.map_err(|error| Failure::of_saving(path, error))
}

fn list() -> Result<(), Failure> {
    let width = BUILT_IN.iter().map(|scene| scene.name.len()).max().unwrap_or(0);
    for built_in in BUILT_IN {
        let scene = Scene::parse(built_in.text, built_in.name)?;
        let description = scene.presentation.title.description;
        writeln!(io::stdout(), "{:width$}  {}", built_in.name, description)?;
    }
    Ok(())
}

fn check(path: &Path) -> Result<(), Failure> {
    let scene = load(path, &[])?;
    Simulation::new(&scene)?;
    if let Some(rules) = scene.rules.race() {
        HeadlessRace::numbered(&scene, marble_count(&rules.entrants).max(2), 0, Threads::new(1))?;
    }
    let bodies = scene.body_count();
    let walls = scene.fixtures.iter().filter_map(Fixture::wall).count();
    let verdict = scene.rules.level().map(|level| check_solution(&scene, level)).transpose();
    let verdict = verdict
        .map_err(|cause| Failure::Level(Cause::from(path.display()).then(cause)))?
        .unwrap_or_default();
    writeln!(io::stdout(), "{}: ok (bodies: {bodies}, walls: {walls}){verdict}", path.display())?;
    Ok(())
}

fn check_solution(scene: &Scene, level: &Level) -> Result<String, Cause> {
    let solution = level.solution.as_ref().ok_or_else(|| {
        cause!("no-solution", "the level has no [solution]. Win it from the sandbox to record one.")
    })?;
    if let Some(key) = level.forbids(solution) {
        return Err(cause!(
            "forbidden",
            "solution.{key} goes beyond what [level] lets the player use",
            key
        ));
    }
    let cause =
        match round::play(scene, level, solution, |_| {}).map_err(|error| error.message())? {
            Outcome::Won { stars } => {
                return Ok(format!("; its solution wins {stars} of {MOST_STARS} stars"));
            }
            Outcome::Lost(Loss::Hazard) => cause!("lost-bodies", "too many bodies are lost"),
            Outcome::Lost(Loss::WrongWay) => {
                cause!("lost-way", "a wheel arrives turning the wrong way")
            }
            Outcome::Lost(Loss::Stopped) => {
                cause!("lost-stopped", "everything stops short of the goal")
            }
            Outcome::Lost(Loss::OutOfTime) => cause!("lost-time", "the time runs out"),
        };
    Err(cause!("lost", "its solution does not win").then(cause))
}

fn play(mut path: Option<PathBuf>, language: Option<Language>) -> Result<(), Failure> {
    // These are no scene files, so the window opens them as its Open does.
    let is_for_window = |path: &mut PathBuf| {
        [PAGE_EXTENSION, PROGRESS_EXTENSION].iter().any(|extension| has_extension(path, extension))
    };
    let request = path.take_if(is_for_window).map(FileRequest::Open);
    let (scene, source) = match path {
        Some(path) => (load(&path, &[])?, Source::of(&path)),
        None => {
            let first = super::catalogue::opening(false);
            (Scene::parse(first.text, first.name)?, Source::BuiltIn(first))
        }
    };
    crate::app::window::desktop::open(scene, source, request, language).map_err(Failure::Other)
}
