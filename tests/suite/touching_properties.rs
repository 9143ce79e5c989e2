//! What holds in every crowd of bodies that touch, with masses up to 10,000 times apart.

use std::fmt::Write;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use rebond::prelude::*;

use crate::{random_scene::seeds, support::*};

const RADIUS: f64 = 0.1;

#[derive(Clone, Copy)]
struct Ball {
    /// The ball's index in the crowd as that was first made.
    name: usize,
    position: DVec2,
    velocity: DVec2,
    mass: f64,
}

#[derive(Clone)]
struct Crowd {
    world: String,
    balls: Vec<Ball>,
}

impl Crowd {
    /// Part of a close packing, some of it moving, and balls that fly at it. With gravity it starts on
    /// the floor of an arena 4 m high. Without, no wall is in reach.
    fn new(seed: u64, has_gravity: bool, friction: f64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let restitution = [0.0, 0.3, 0.8, 1.0][seed as usize % 4];
        let ratio = [1.0, 30.0, 1e4f64][seed as usize % 3];
        let (columns, rows) = [(3, 2), (4, 3), (5, 4), (8, 6)][random.random_range(0..4)];
        let mut places = Vec::new();
        for (column, row) in (0..columns * rows).map(|index| (index % columns, index / columns)) {
            let cell = DVec2::new(f64::from(2 * column + row % 2), f64::from(row) * 3f64.sqrt());
            let speed = if random.random_ratio(1, 4) { 1.0 } else { 0.0 };
            let velocity = DVec2::from_angle(random.random_range(0.0..6.3)) * speed;
            places.extend(random.random_ratio(7, 8).then_some((cell * RADIUS, velocity)));
        }
        places.push((DVec2::new(-0.6, 0.1), DVec2::new(3.0, 0.0)));
        places.push((DVec2::new(0.3, 1.6), DVec2::new(random.random_range(-0.5..0.5), -2.0)));
        let balls = places.into_iter().enumerate().map(|(name, (position, velocity))| Ball {
            name,
            position: position - DVec2::new(0.5, 1.9),
            velocity,
            mass: ratio.powf([0.0, 0.0, 0.5, 1.0][random.random_range(0..4)]),
        });
        let arena =
            if has_gravity { &format!("size = [16, 4], {EARTH}") } else { "size = [900, 900]" };
        let world =
            format!("{COLLIDING}, {arena}, restitution = {restitution}, friction = {friction}");
        Self { world, balls: balls.collect() }
    }

    fn varied(seed: u64) -> Self {
        Self::new(seed, seed % 5 < 3, if seed % 7 < 3 { 0.3 } else { 0.0 })
    }

    fn text(&self) -> String {
        let mut text = format!("world = {{ {} }}\nball = [\n", self.world);
        for Ball { name, position, velocity, mass } in &self.balls {
            let motion = format!("position = {position}, velocity = {velocity}");
            writeln!(text, "{{ name = '{name}', {motion}, mass = {mass}, radius = {RADIUS} }},")
                .unwrap();
        }
        text + "]\n"
    }

    /// Each ball's position and velocity after a second, by name.
    fn outcome(&self) -> Vec<[DVec2; 2]> {
        let end = run(&self.text(), 1.0);
        let mut balls: Vec<_> = end.bodies().collect();
        balls.sort_by_key(|ball| ball.name.parse::<usize>().unwrap());
        balls.iter().map(|ball| [ball.position, ball.velocity]).collect()
    }
}

/// Calls `check` after each tick of two seconds, with the simulation as it started.
fn watch(crowd: &Crowd, mut check: impl FnMut(&Simulation, &Simulation) -> Result<(), String>) {
    let (first, mut simulation) = (start(&crowd.text()), start(&crowd.text()));
    for tick in 0..120 {
        simulation.run(1);
        check(&first, &simulation)
            .unwrap_or_else(|fault| panic!("tick {tick}: {fault}\n{}", crowd.text()));
    }
}

fn total<T: std::iter::Sum>(simulation: &Simulation, term: impl Fn(&BodyState) -> T) -> T {
    simulation.bodies().map(|body| term(&body)).sum()
}

#[test]
fn momentum_is_kept() {
    for seed in seeds(24) {
        watch(&Crowd::new(seed, false, [0.0, 0.3][seed as usize / 12 % 2]), |first, now| {
            let [before, after] =
                [first, now].map(|state| total(state, |body| body.velocity * body.mass));
            let scale = total(first, |body| body.mass);
            (before.distance(after) < 1e-11 * scale)
                .then_some(())
                .ok_or(format!("{before} to {after}"))
        });
    }
}

/// Friction has a moment about a body's centre, which only spin could take up.
#[test]
fn angular_momentum_is_kept_with_no_friction() {
    for seed in seeds(24) {
        watch(&Crowd::new(seed, false, 0.0), |first, now| {
            let moment = |body: &BodyState| body.mass * body.position.perp_dot(body.velocity);
            let [before, after] = [first, now].map(|state| total(state, moment));
            let scale = total(first, |body| body.mass * RADIUS * body.velocity.length());
            ((before - after).abs() < 1e-3 * scale)
                .then_some(())
                .ok_or(format!("{before} to {after}"))
        });
    }
}

#[test]
fn energy_is_never_gained() {
    for seed in seeds(36) {
        watch(&Crowd::varied(seed), |first, now| {
            let ratio = energy(now) / energy(first);
            (ratio < 1.0 + 1e-9).then_some(()).ok_or(format!("{ratio} of the energy"))
        });
    }
}

#[test]
fn nothing_passes_through_anything() {
    for seed in seeds(36) {
        watch(&Crowd::varied(seed), |first, now| {
            let floor = -0.5 * settings(now).size.y + RADIUS - 1e-6;
            let is_contained = now.bodies().filter(|ball| ball.position.y > floor).count()
                == first.bodies().count();
            let gap = closest(now);
            (is_contained && gap > 1.5 * RADIUS).then_some(()).ok_or(format!("centres {gap} apart"))
        });
    }
}

#[test]
fn the_order_of_the_file_changes_nothing() {
    for seed in seeds(36) {
        let crowd = Crowd::varied(seed);
        let mut shuffled = crowd.clone();
        shuffled.balls.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        assert_eq!(crowd.outcome(), shuffled.outcome(), "{}", crowd.text());
    }
}

#[test]
fn a_mirrored_scene_gives_the_mirrored_result() {
    let flip = |vector: DVec2| DVec2::new(-vector.x, vector.y);
    for seed in seeds(36) {
        let crowd = Crowd::varied(seed);
        let mut mirrored = crowd.clone();
        for ball in &mut mirrored.balls {
            (ball.position, ball.velocity) = (flip(ball.position), flip(ball.velocity));
        }
        let seen: Vec<_> = mirrored.outcome().into_iter().map(|motion| motion.map(flip)).collect();
        assert_eq!(crowd.outcome(), seen, "{}", crowd.text());
    }
}

#[test]
fn a_distant_island_changes_nothing() {
    for seed in seeds(24) {
        let crowd = Crowd::varied(seed);
        let (mut both, count) = (crowd.clone(), crowd.balls.len());
        both.world = both.world.replace("[16, 4]", "[900, 4]");
        let alone = both.outcome();
        let far = Crowd::new(seed + 1, true, 0.0).balls.into_iter().map(|ball| Ball {
            name: count + ball.name,
            position: ball.position + DVec2::X * 256.0,
            ..ball
        });
        both.balls.splice(0..0, far);
        assert_eq!(alone, both.outcome()[..count], "{}", both.text());
    }
}
