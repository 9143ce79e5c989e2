//! Times a tick of each workload, at its own size and at ten times that, and counts its allocations.
//!
//! An argument picks workloads by name: `cargo bench --bench ticks -- gas`. `small` picks the scenes
//! of under 200 bodies, whose dearest tick is given.

mod workloads;

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Instant,
};

use rebond::{Scene, SceneError, physics::Input, prelude::*};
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
    tick_milliseconds: f64,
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
    let (start, mut quiet_ticks) = (Instant::now(), 0);
    for tick in 0..workload.timed {
        // A world that has been lent out is searched for bad values, so only a paddle's is.
        if has_paddle {
            simulation.world_mut().resource_mut::<Input>().pointer =
                Some(DVec2::X * 20.0 * (tick as f64 / 40.0).sin());
        }
        let before = ALLOCATIONS.load(Relaxed);
        simulation.run(1);
        quiet_ticks += u64::from(ALLOCATIONS.load(Relaxed) == before);
    }
    let tick_milliseconds = 1e3 * start.elapsed().as_secs_f64() / workload.timed as f64;
    Ok(Timing { bodies: scene.body_count(), spawn_seconds, tick_milliseconds, quiet_ticks })
}

/// The milliseconds of each tick of ten seconds. Every run is the same, so each is the best of five.
fn small_ticks(scene: &Scene) -> Result<Vec<f64>, SceneError> {
    let mut ticks = vec![f64::INFINITY; 600];
    for _ in 0..5 {
        let mut simulation = Simulation::with_threads(scene, Threads::new(1))?;
        for best in &mut ticks {
            let start = Instant::now();
            simulation.run(1);
            *best = best.min(1e3 * start.elapsed().as_secs_f64());
        }
    }
    Ok(ticks)
}

fn main() -> Result<(), SceneError> {
    let names: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen =
        |workload: &&Workload| names.is_empty() || names.iter().any(|name| name == workload.name);
    println!("| Workload | Bodies | Spawn, s | Tick, ms | Growth | Ticks with no allocation |");
    println!("|---|--:|--:|--:|--:|--:|");
    let all = workloads::MAIN.iter().chain([&workloads::RESTED]).chain(&workloads::AWKWARD);
    for workload in all.filter(is_chosen) {
        let mut smaller: Option<f64> = None;
        for scale in [1, 10] {
            // A thread can join only one pool, so each run gets its own.
            let timing =
                std::thread::scope(|scope| scope.spawn(|| measure(workload, scale)).join());
            let Timing { bodies, spawn_seconds, tick_milliseconds, quiet_ticks } =
                timing.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            let growth =
                smaller.replace(tick_milliseconds).map(|before| tick_milliseconds / before);
            let growth = growth.map_or(String::new(), |growth| format!("{growth:.1}×"));
            println!(
                "| {} | {bodies} | {spawn_seconds:.2} | {tick_milliseconds:.2} | {growth} | {quiet_ticks} of {} |",
                workload.name, workload.timed
            );
        }
    }
    if names.is_empty() || names.iter().any(|name| name == "small") {
        println!(
            "\n| Small scene | Bodies | Mean tick, ms | Dearest tick, ms |\n|---|--:|--:|--:|"
        );
        for (name, text) in workloads::SMALL {
            let scene = Scene::parse(text, name)?;
            let ticks = small_ticks(&scene)?;
            let (mean, dearest) = (
                ticks.iter().sum::<f64>() / ticks.len() as f64,
                ticks.into_iter().fold(0.0, f64::max),
            );
            println!("| {name} | {} | {mean:.2} | {dearest:.2} |", scene.body_count());
        }
    }
    Ok(())
}
