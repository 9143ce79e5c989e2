//! Times checkpoints, casts, and what an app's search for bad values adds to a tick.

use std::{hint::black_box, time::Instant};

use bevy::{ecs::system::SystemState, prelude::*};
use rebond::{Scene, prelude::*};

/// In microseconds.
fn median(rounds: usize, mut timed: impl FnMut() -> f64) -> f64 {
    let mut times: Vec<f64> = (0..rounds).map(|_| timed()).collect();
    times.sort_by(f64::total_cmp);
    times[rounds / 2]
}

fn microseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    1e6 * start.elapsed().as_secs_f64()
}

/// With a square metre for each body.
fn swarm(count: u32, world: &str) -> Result<Scene> {
    let side = f64::from(count).sqrt();
    let text = format!(
        "world = {{ size = [{side}, {side}], {world} }}
        swarm = [{{ count = {count}, speed = 2 }}]
        wall = [{{ center = [0, 0], radius = 1, hits = 50 }}]"
    );
    Ok(Scene::parse(&text, "bench")?)
}

fn checkpoints() -> Result {
    println!(
        "| 1,000 bodies | Save, µs | Restore, µs | Restore after 10 are despawned, µs |\n|---|--:|--:|--:|"
    );
    let pile = "ball_collisions = true, gravity = [0, -9.81], restitution = 0.2, friction = 0.3";
    for (name, world) in [("gas", "ball_collisions = true"), ("pile", pile)] {
        let mut simulation = Simulation::new(&swarm(1000, world)?)?;
        simulation.run(900);
        let save = median(301, || {
            simulation.run(1);
            microseconds(|| Checkpoint::save(simulation.world_mut()))
        });
        let [restore, respawn] = [0, 10].map(|lost| {
            median(301, || {
                let checkpoint = Checkpoint::save(simulation.world_mut());
                simulation.run(1);
                let gone: Vec<_> = simulation.bodies().take(lost).map(|body| body.entity).collect();
                gone.into_iter().for_each(|body| _ = simulation.world_mut().despawn(body));
                microseconds(|| checkpoint.restore(simulation.world_mut()))
            })
        });
        println!("| {name} | {save:.0} | {restore:.0} | {respawn:.0} |");
    }
    Ok(())
}

fn casts() -> Result {
    println!(
        "\n| Bodies | First ray after a tick, ms | Ray, µs | Circle, µs | Point, µs |\n|--:|--:|--:|--:|--:|"
    );
    for count in [1_000, 10_000, 100_000, 1_000_000] {
        let mut simulation = Simulation::new(&swarm(count, "")?)?;
        let mut state = SystemState::<SpatialQuery>::new(simulation.world_mut());
        let all = SpatialQueryFilter::default();
        let mut first = [0.0; 9];
        for time in &mut first {
            simulation.run(1);
            let space = state.get(simulation.world())?;
            *time =
                microseconds(|| space.cast_ray(DVec2::X * 2.0, DVec2::ONE, f64::INFINITY, &all));
        }
        first.sort_by(f64::total_cmp);
        let (space, first) = (state.get(simulation.world())?, first[first.len() / 2] / 1e3);
        let starts = (0..10_000).map(f64::from).map(|step| {
            let shares = DVec2::new(0.754_877_666 * step, 0.569_840_291 * step).fract() - 0.5;
            (shares * f64::from(count).sqrt(), DVec2::from_angle(step))
        });
        let each = |query: &dyn Fn(DVec2, DVec2) -> bool| {
            median(5, || microseconds(|| starts.clone().filter(|it| query(it.0, it.1)).count()))
                / 1e4
        };
        let ray = each(&|from, way| space.cast_ray(from, way, f64::INFINITY, &all).is_some());
        let circle = each(&|from, way| {
            space.cast_shape(default(), from, way, f64::INFINITY, &all).is_some()
        });
        let point = each(&|from, _| space.point_intersections(from, &all).is_empty());
        println!("| {count} | {first:.2} | {ray:.2} | {circle:.2} | {point:.2} |");
    }
    Ok(())
}

fn checks() -> Result {
    println!("\n| 100,000 bodies in an app | Tick, ms | Unchecked, ms |\n|---|--:|--:|");
    for (name, world) in [("swarm", ""), ("gas", "ball_collisions = true")] {
        let mut times = Vec::new();
        for plugin in [PhysicsPlugin::default(), PhysicsPlugin::default().unchecked()] {
            let mut app = App::new();
            swarm(100_000, world)?.spawn(app.add_plugins(plugin).world_mut())?;
            times.push(median(101, || {
                app.world_mut().resource_mut::<Messages<Bounce>>().clear();
                microseconds(|| app.world_mut().run_schedule(FixedUpdate)) / 1e3
            }));
        }
        println!("| {name} | {:.2} | {:.2} |", times[0], times[1]);
    }
    Ok(())
}

fn main() -> Result {
    checkpoints()?;
    casts()?;
    checks()
}
