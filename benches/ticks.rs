//! Times a tick of each workload, at its own size and at ten times that, and counts its allocations.
//!
//! An argument picks workloads by name: `cargo bench --bench ticks -- gas`. `small` picks the scenes
//! of under 200 bodies, whose dearest tick is given, `sensors` a gas that is watched, and
//! `contacts` the piles with their contacts listed.

mod workloads;

use std::{
    alloc::{GlobalAlloc, Layout, System},
    hint::black_box,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Instant,
};

use bevy::prelude::{Entity, Query, With};
use rebond::{
    Scene, SceneError,
    physics::{Input, SolverDiagnostics},
    prelude::*,
};
use workloads::Workload;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Timing {
    bodies: usize,
    spawn_seconds: f64,
    /// The milliseconds of each tick, and of those in which not every body slept.
    ticks: Vec<f64>,
    awake_ticks: Vec<f64>,
    /// How many of the timed ticks allocated nothing.
    quiet_ticks: u64,
}

fn measure(workload: &Workload, scale: usize) -> Result<Timing, SceneError> {
    let text = (workload.scene)(scale);
    let (scene, has_paddle) = (Scene::parse(&text, workload.name)?, text.contains("follow"));
    let start = Instant::now();
    let mut simulation = Simulation::with_threads(&scene, Threads::default().including_caller())?;
    let spawn_seconds = start.elapsed().as_secs_f64();
    simulation.run(workload.warm_up);
    let (mut ticks, mut awake_ticks, mut quiet_ticks) = (Vec::new(), Vec::new(), 0);
    for tick in 0..workload.timed {
        // A world that has been lent out is searched for bad values, so only a paddle's is.
        if has_paddle {
            simulation.world_mut().resource_mut::<Input>().pointer =
                Some(DVec2::X * 20.0 * (tick as f64 / 40.0).sin());
        }
        let before = ALLOCATIONS.load(Relaxed);
        let milliseconds = time_ticks(&mut simulation, 1);
        quiet_ticks += u64::from(ALLOCATIONS.load(Relaxed) == before);
        let sleeping = simulation.world().resource::<SolverDiagnostics>().sleeping_bodies;
        ticks.push(milliseconds);
        awake_ticks.extend((sleeping < scene.body_count()).then_some(milliseconds));
    }
    Ok(Timing { bodies: scene.body_count(), spawn_seconds, ticks, awake_ticks, quiet_ticks })
}

/// The milliseconds that each of this many ticks takes.
fn time_ticks(simulation: &mut Simulation, ticks: u64) -> f64 {
    let start = Instant::now();
    simulation.run(ticks);
    1e3 * start.elapsed().as_secs_f64() / ticks as f64
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

/// A thread can join only one pool, so each run gets its own.
fn on_own_thread<T: Send>(run: impl FnOnce() -> T + Send) -> T {
    let result = std::thread::scope(|scope| scope.spawn(run).join());
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn growth(workload: &Workload) -> Result<(), SceneError> {
    let mut smaller: Option<f64> = None;
    for scale in [1, 10] {
        let Timing { bodies, spawn_seconds, ticks, mut awake_ticks, quiet_ticks } =
            on_own_thread(|| measure(workload, scale))?;
        let (tick, awake) = (mean(&ticks), awake_ticks.len());
        let growth =
            smaller.replace(tick).map_or(String::new(), |before| format!("{:.1}×", tick / before));
        awake_ticks.sort_by(f64::total_cmp);
        let spread = match (awake_ticks.get(awake / 2), awake_ticks.last()) {
            (Some(median), Some(dearest)) => format!("{median:.2} | {dearest:.2}"),
            _ => "|".to_owned(),
        };
        println!(
            "| {} | {bodies} | {spawn_seconds:.2} | {tick:.2} | {growth} | {awake} | {spread} | {quiet_ticks} of {} |",
            workload.name, workload.timed
        );
    }
    Ok(())
}

/// The three take turns, and each one's best counts.
fn sensors() -> Result<(), SceneError> {
    let [_, gas, ..] = &workloads::MAIN;
    let counter = "[[counter]]\nregion = [-2, -2, 2, 2]\nbins = 10";
    let mut times = [f64::INFINITY; 3];
    for _ in 0..10 {
        for (best, (more, has_sensor)) in
            times.iter_mut().zip([("", false), ("", true), (counter, false)])
        {
            let scene = Scene::parse(&((gas.scene)(1) + more), gas.name)?;
            *best = best.min(on_own_thread(|| {
                let mut simulation =
                    Simulation::with_threads(&scene, Threads::default().including_caller())?;
                if has_sensor {
                    simulation.world_mut().spawn(Sensor::rectangle(DVec2::splat(4.0)));
                }
                simulation.run(gas.warm_up);
                Ok::<_, SceneError>(time_ticks(&mut simulation, gas.timed))
            })?);
        }
    }
    let [plain, sensed, counted] = times;
    println!("\n| `gas`, ms a tick | With a sensor | With a counter |\n|--:|--:|--:|");
    let [sensed, counted] =
        [sensed, counted].map(|time| format!("{time:.2} ({:.2}×)", time / plain));
    println!("| {plain:.2} | {sensed} | {counted} |");
    Ok(())
}

/// The milliseconds of each tick of ten seconds. Every run is the same, so each is the best of five.
fn small_ticks(scene: &Scene) -> Result<Vec<f64>, SceneError> {
    let mut ticks = vec![f64::INFINITY; 600];
    for _ in 0..5 {
        let mut simulation = Simulation::with_threads(scene, Threads::new(1))?;
        for best in &mut ticks {
            *best = best.min(time_ticks(&mut simulation, 1));
        }
    }
    Ok(ticks)
}

fn list_each_contact(contacts: Contacts) {
    black_box(contacts.iter().map(|it| it.force.y).sum::<f64>());
}

fn list_by_body(contacts: Contacts, bodies: Query<Entity, With<Hitbox>>) {
    black_box(bodies.iter().flat_map(|body| contacts.of(body)).map(|it| it.force.y).sum::<f64>());
}

/// Times each pile as it is, and with its contacts listed in two ways. The three take turns tick by
/// tick, since a machine's speed drifts, and each tick's best counts.
fn contacts() -> Result<(), SceneError> {
    println!(
        "\n| 10,000 bodies | Ticks | Tick, ms | Each contact once | Each body's contacts |\n|---|--:|--:|--:|--:|"
    );
    for workload in &workloads::MAIN[2..] {
        let scene = Scene::parse(&(workload.scene)(1), workload.name)?;
        let (mut best, mut awake) =
            (vec![[f64::INFINITY; 3]; (workload.warm_up + workload.timed) as usize], 0);
        for _ in 0..5 {
            let watched = || Simulation::with_plugins(&scene, Threads::default(), ContactPlugin);
            let mut all = [Simulation::new(&scene)?, watched()?, watched()?];
            let readers = [
                None,
                Some(all[1].world_mut().register_system(list_each_contact)),
                Some(all[2].world_mut().register_system(list_by_body)),
            ];
            for (tick, best) in best.iter_mut().enumerate() {
                for ((simulation, reader), best) in all.iter_mut().zip(readers).zip(best) {
                    let start = Instant::now();
                    simulation.run(1);
                    let world = simulation.world_mut();
                    reader
                        .into_iter()
                        .for_each(|it| world.run_system(it).expect("it has the plugin"));
                    *best = best.min(1e3 * start.elapsed().as_secs_f64());
                }
                if all[0].world().resource::<SolverDiagnostics>().islands > 0 {
                    awake = tick + 1;
                }
            }
        }
        let settling = awake.min(workload.warm_up as usize);
        for (name, range) in
            [("landing", 0..settling), ("settling", settling..awake), ("asleep", awake..best.len())]
        {
            let ticks = &best[range];
            let [plain, once, by_body] =
                [0, 1, 2].map(|way| mean(&Vec::from_iter(ticks.iter().map(|it| it[way]))));
            let [once, by_body] = [once, by_body]
                .map(|it| format!("{:+.2} ({:.0}%)", it - plain, 100.0 * (it / plain - 1.0)));
            println!(
                "| `{}`, {name} | {} | {plain:.2} | {once} | {by_body} |",
                workload.name,
                ticks.len()
            );
        }
    }
    Ok(())
}

fn main() -> Result<(), SceneError> {
    let names: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |name: &str| names.is_empty() || names.iter().any(|chosen| chosen == name);
    println!(
        "| Workload | Bodies | Spawn, s | Tick, ms | Growth | Awake ticks | Their median, ms | Dearest, ms | Ticks with no allocation |"
    );
    println!("|---|{}", "--:|".repeat(8));
    let piles = [&workloads::DEEP, &workloads::RESTED, &workloads::LATTICE];
    let all = workloads::MAIN.iter().chain(piles).chain(&workloads::AWKWARD);
    all.filter(|workload| is_chosen(workload.name)).try_for_each(growth)?;
    if is_chosen("sensors") {
        sensors()?;
    }
    if is_chosen("contacts") {
        contacts()?;
    }
    if is_chosen("small") {
        println!(
            "\n| Small scene | Bodies | Mean tick, ms | Dearest tick, ms |\n|---|--:|--:|--:|"
        );
        for (name, text) in workloads::SMALL {
            let scene = Scene::parse(text, name)?;
            let ticks = small_ticks(&scene)?;
            let (mean, dearest) = (mean(&ticks), ticks.into_iter().fold(0.0, f64::max));
            println!("| {name} | {} | {mean:.2} | {dearest:.2} |", scene.body_count());
        }
    }
    Ok(())
}
