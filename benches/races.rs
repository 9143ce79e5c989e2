//! The built-in courses: who finishes and when, and how fast they run. `docs/races.md` has the figures.
//!
//! `cargo bench --bench races --features sound,bench-internals -- [SEEDS] [courses speed]`

use std::{panic::resume_unwind, time::Instant};

use rayon::prelude::*;
use rebond::{HeadlessRace, Scene, SceneError, physics::Threads, scene::BUILT_IN};

/// A race is timed on so many seeds.
const TIMED_SEEDS: u64 = 3;

struct Record {
    finishers: usize,
    winners_seconds: f64,
    seconds: f64,
    /// Whether the winner was behind at three quarters of its time.
    has_late_change: bool,
    /// In real seconds: each tick, and the whole race with its set-up.
    ticks: Vec<f64>,
    duration: f64,
    /// How many ticks came before anyone finished.
    full_ticks: usize,
}

fn record(course: &Scene, count: usize, seed: u64, threads: Threads) -> Result<Record, SceneError> {
    let start = Instant::now();
    let mut race = HeadlessRace::numbered(course, count, seed, threads)?;
    let (mut leaders, mut ticks, mut winners_seconds) = (Vec::new(), Vec::new(), 0.0);
    let mut tick = Instant::now();
    while race.tick() {
        ticks.push(std::mem::replace(&mut tick, Instant::now()).elapsed().as_secs_f64());
        if race.finishers() == 0 {
            leaders.push(race.leader());
            winners_seconds = race.seconds();
        }
    }
    Ok(Record {
        finishers: race.finishers(),
        winners_seconds,
        seconds: race.seconds(),
        has_late_change: leaders[leaders.len() * 3 / 4] != race.leader(),
        ticks,
        duration: start.elapsed().as_secs_f64(),
        full_ticks: leaders.len(),
    })
}

fn span(values: impl Iterator<Item = f64> + Clone) -> String {
    format!("{:.0} to {:.0}", values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max))
}

fn print_outcomes(name: &str, course: &Scene, seeds: u64) -> Result<(), SceneError> {
    let all = |count: usize| -> Result<Vec<Record>, SceneError> {
        (0..seeds)
            .into_par_iter()
            .map(|seed| record(course, count, seed, Threads::new(1)))
            .collect()
    };
    let (pairs, classes, crowds) = (all(2)?, all(30)?, all(300)?);
    let finishers: usize = pairs.iter().chain(&classes).chain(&crowds).map(|it| it.finishers).sum();
    println!(
        "| `{name}` | {} | {} | {} | {}% |",
        332 * seeds as usize - finishers,
        span(classes.iter().map(|it| it.winners_seconds)),
        span(classes.iter().map(|it| it.seconds)),
        100 * classes.iter().filter(|it| it.has_late_change).count() as u64 / seeds,
    );
    Ok(())
}

fn print_speed(name: &str, course: &Scene) -> Result<(), SceneError> {
    let all = |count: usize| -> Result<Vec<Record>, SceneError> {
        // A thread can join only one pool, so each race gets its own.
        let timed =
            |seed| move || record(course, count, seed, Threads::default().including_caller());
        let joined = |seed| std::thread::scope(|scope| scope.spawn(timed(seed)).join());
        (0..TIMED_SEEDS).map(|seed| joined(seed).unwrap_or_else(|it| resume_unwind(it))).collect()
    };
    let (classes, crowds) = (all(30)?, all(1000)?);
    let sum = |value: fn(&Record) -> f64| classes.iter().map(value).sum::<f64>();
    let mean = |ticks: Vec<&f64>| 1e3 * ticks.iter().copied().sum::<f64>() / ticks.len() as f64;
    println!(
        "| `{name}` | {:.0} | {:.1} | {:.1} | {:.0} |",
        sum(|it| it.seconds) / sum(|it| it.duration),
        mean(crowds.iter().flat_map(|it| &it.ticks).collect()),
        mean(crowds.iter().flat_map(|it| &it.ticks[..it.full_ticks]).collect()),
        1e3 * crowds.iter().flat_map(|it| &it.ticks).copied().fold(0.0, f64::max),
    );
    Ok(())
}

fn main() -> Result<(), SceneError> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let seeds: u64 = words.iter().find_map(|word| word.parse().ok()).unwrap_or(200).max(1);
    let parts: Vec<&String> = words.iter().filter(|word| word.parse::<u64>().is_err()).collect();
    let is_asked = |part: &str| parts.is_empty() || parts.iter().any(|asked| *asked == part);
    let courses = BUILT_IN.iter().filter(|scene| scene.name.starts_with("race-"));
    let courses = courses.map(|it| Ok((it.name, Scene::parse(it.text, it.name)?)));
    let courses: Vec<(&str, Scene)> = courses.collect::<Result<_, SceneError>>()?;
    if is_asked("courses") {
        println!(
            "| Course | Did not finish | Winner of 30, s | Last of 30, s | Late change of lead |"
        );
        courses.iter().try_for_each(|(name, course)| print_outcomes(name, course, seeds))?;
    }
    if is_asked("speed") {
        println!(
            "| Course | 30: times real time | 1,000: ms a tick | Until the first finishes | Dearest |"
        );
        courses.iter().try_for_each(|(name, course)| print_speed(name, course))?;
    }
    Ok(())
}
