//! Seeded random scenes, and a check that bodies keep out of walls, which shares no code with the physics.

use std::fmt::Write;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rebond::{Scene, SceneError, prelude::*};

/// More seeds make a longer search: `REBOND_SEEDS=5000 scripts/test properties`.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("REBOND_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// Starts the scene that `make` gives for each of the [`seeds`]. Only a few may lack the room to start.
pub fn started(usual: u64, make: impl Fn(u64) -> RandomScene) -> Vec<(RandomScene, Simulation)> {
    let all = seeds(usual).map(make).filter_map(|generated| {
        let simulation = generated.try_start(1).ok()?;
        Some((generated, simulation))
    });
    let all: Vec<_> = all.collect();
    assert!(4 * all.len() as u64 > 3 * seeds(usual).end, "only {} scenes started", all.len());
    all
}

pub struct RandomScene {
    random: Xoshiro256PlusPlus,
    /// Half of the scenes keep to a coarse grid, which gives many ties, tangents and exact corners.
    is_on_grid: bool,
    /// Whether anything may add energy.
    pub may_gain_energy: bool,
    pub text: String,
}

impl RandomScene {
    pub fn new(seed: u64, may_gain_energy: bool) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            random,
            is_on_grid: seed.is_multiple_of(2),
            may_gain_energy,
            text: format!("seed = {seed}\n"),
        }
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.random_range(0..options.len())]
    }

    fn number(&mut self, from: f64, to: f64) -> f64 {
        let number = self.random.random_range(from..to);
        if self.is_on_grid { (number * 2.0).round() / 2.0 } else { number }
    }

    fn point(&mut self) -> DVec2 {
        DVec2::new(self.number(-3.0, 3.0), self.number(-2.0, 2.0))
    }

    pub fn line(&mut self, line: impl std::fmt::Display) -> &mut Self {
        writeln!(self.text, "{line}").unwrap();
        self
    }

    /// Gives `key` one of these values, one time in `odds`.
    fn sometimes(&mut self, odds: u32, key: &str, values: &[f64]) {
        if self.random.random_ratio(1, odds) {
            let value = self.pick(values);
            self.line(format_args!("{key} = {value}"));
        }
    }

    fn restitution(&mut self, odds: u32) {
        let values = [0.0, 0.3, 0.7, 0.95, 1.0, 1.3, 4.0];
        self.sometimes(
            odds,
            "restitution",
            if self.may_gain_energy { &values } else { &values[..5] },
        );
    }

    pub fn world(&mut self) -> &mut Self {
        let gravity = self.pick(&["[0, 0]", "[0, -9.81]", "[0, -9.81]", "[3, -20]"]);
        let law = self.pick(&["normal", "whole"]);
        if self.may_gain_energy && self.pick(&[true, false]) {
            let target = self.point();
            self.line(format_args!("[seek]\ntarget = {target}\nstrength = 12"));
        }
        self.line(format_args!("[world]\ngravity = {gravity}\nlaw = '{law}'"));
        self.restitution(1);
        self.sometimes(3, "friction", &[0.05, 0.4, 2.0]);
        self.sometimes(4, "drag", &[0.1, 3.0]);
        self.sometimes(3, "tick_rate", &[10.0, 144.0]);
        self
    }

    pub fn walls(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.line("[[wall]]");
            let (a, b, c) = (self.point(), self.point(), self.point());
            let radius = self.number(0.3, 1.8);
            let (from, sweep) = (self.number(0.0, 4.0) * 90.0, self.number(0.5, 3.5) * 90.0);
            match self.pick(&[0, 0, 1, 2, 3]) {
                0 if a != b => self.line(format_args!("points = [{a}, {b}]")),
                1 if a != b => self.line(format_args!("points = [{a}, {b}, {c}]")),
                2 => self.line(format_args!("center = {a}\nradius = {radius}")),
                _ => self.line(format_args!(
                    "center = {a}\nradius = {radius}\narc = [{from}, {}]",
                    from + sweep
                )),
            };
            self.restitution(4);
            self.sometimes(6, "friction", &[0.0, 0.5]);
            if self.may_gain_energy {
                self.sometimes(6, "launch_vy", &[0.01, 5.0, -5.0]);
            }
        }
        self
    }

    /// Writes the keys for a hitbox of one of these radii, a mass and a K.
    pub fn kind(&mut self, radii: &[f64]) -> &mut Self {
        let (radius, other) = (self.pick(radii), self.pick(radii));
        match self.pick(&[true, true, false]) {
            true => self.line(format_args!("radius = {radius}")),
            false => self.line(format_args!("box = [{}, {}]", 2.0 * radius, 2.0 * other)),
        };
        self.sometimes(3, "mass", &[0.2, 5.0]);
        self.restitution(4);
        self
    }

    pub fn balls(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            let (position, velocity) =
                (self.point(), self.point() * self.pick(&[0.0, 1.0, 2.0, 20.0]));
            self.line(format_args!("[[ball]]\nposition = {position}\nvelocity = {velocity}"));
            self.kind(&[0.01, 0.1, 0.25]);
        }
        self
    }

    /// Writes a [`Self::world`] that mostly has friction, and has the keys of rotation.
    pub fn spinning_world(&mut self) -> &mut Self {
        let start = self.text.len();
        if !self.world().text[start..].contains("friction") {
            let friction = self.pick(&[0.0, 0.1, 0.3, 1.0]);
            self.line(format_args!("friction = {friction}"));
        }
        let inertia = self.pick(&["'none'", "'sphere'", "'hoop'", "0.05"]);
        self.line(format_args!("inertia = {inertia}"));
        self.sometimes(3, "grip", &[0.4, 1.0]);
        self.sometimes(3, "rolling_resistance", &[0.02, 0.5]);
        self
    }

    /// Adds keys to the latest wall.
    pub fn traction(&mut self) {
        self.sometimes(4, "grip", &[0.0, 1.0]);
        self.sometimes(4, "rolling_resistance", &[0.0, 0.1]);
        if self.may_gain_energy {
            self.sometimes(2, "belt", &[-3.0, 0.5]);
        }
    }

    /// Half of the balls hang on a string or a rod.
    pub fn spinning_ball(&mut self) {
        let (position, velocity) = (self.point() * 0.8, self.point() * self.pick(&[0.0, 1.0, 5.0]));
        self.line(format_args!("[[ball]]\nposition = {position}\nvelocity = {velocity}"));
        self.kind(&[0.05, 0.1, 0.25]);
        self.sometimes(2, "inertia", &[0.0, 0.5, 1.0]);
        self.sometimes(2, "spin", &[-2000.0, 90.0, 10_000.0]);
        let anchor = position + DVec2::new(self.number(-1.0, 1.0), self.number(0.5, 1.0));
        let restitution = self.pick(&[0.0, 0.5, 1.0]);
        match self.pick(&[0, 0, 0, 1, 2, 3]) {
            1 => self.line(format_args!("rod = {{ anchor = {anchor} }}")),
            2 => self.line(format_args!("string = {{ anchor = {anchor} }}")),
            3 => self.line(format_args!(
                "string = {{ anchor = {anchor}, length = 1.5, restitution = {restitution} }}"
            )),
            _ => self,
        };
    }

    #[track_caller]
    pub fn start(&self, threads: usize) -> Simulation {
        self.try_start(threads).unwrap_or_else(|error| panic!("{error}\n{}", self.text))
    }

    /// Fails for the few scenes whose walls leave a ball no room.
    fn try_start(&self, threads: usize) -> Result<Simulation, SceneError> {
        let scene = Scene::parse(&self.text, "random").unwrap();
        Simulation::with_threads(&scene, Threads::new(threads))
    }
}

/// Runs `ticks` ticks, and says if a body overlaps a wall, crosses one, or is no longer finite.
pub fn check_containment(simulation: &mut Simulation, ticks: u32) -> Result<(), String> {
    let mut query = simulation.world_mut().query::<&Wall>();
    let walls: Vec<WallShape> =
        query.iter(simulation.world()).map(|wall| wall.shape.clone()).collect();
    let edge = simulation.world().resource::<WorldSettings>().size * 0.5;
    let are_colliding = simulation.world().resource::<WorldSettings>().ball_collisions;
    for tick in 0..ticks {
        let before: Vec<DVec2> = simulation.bodies().map(|body| body.position).collect();
        let bounces: Vec<Bounce> = simulation.tick().copied().collect();
        if before.is_empty() || simulation.bodies().count() != before.len() {
            return Err(format!("tick {tick}: bodies are missing"));
        }
        for (body, from) in simulation.bodies().zip(before) {
            let fault = |what: &str| Err(format!("tick {tick}: {what}, from {from}: {body:?}"));
            if !body.position.is_finite() || !body.velocity.is_finite() {
                return fault("not finite");
            }
            if (body.position.abs() + body.hitbox.half_size() - edge).max_element() > 1e-6 {
                return fault("outside the arena");
            }
            if walls.iter().any(|wall| overlaps(wall, body.position, body.hitbox)) {
                return fault("in a wall");
            }
            if are_colliding {
                // A packed body slides round a wall's end with no bounce, so only its side can be told.
                if walls
                    .iter()
                    .any(|wall| side(wall, from, edge) != side(wall, body.position, edge))
                {
                    return fault("on the other side of a wall");
                }
                continue;
            }
            let stops = bounces.iter().filter(|bounce| bounce.body == body.entity);
            let route: Vec<DVec2> = [from]
                .into_iter()
                .chain(stops.map(|bounce| bounce.position))
                .chain([body.position])
                .collect();
            // A long step may have gone round a curve, so that its chord says nothing of its path.
            let is_straight = |step: &&[DVec2]| {
                step[0].distance(step[1]) < 8.0 * body.hitbox.half_size().min_element()
            };
            let mut steps = route.windows(2).filter(is_straight);
            if steps.any(|step| walls.iter().any(|wall| crosses(wall, step[0], step[1]))) {
                return fault("through a wall");
            }
        }
    }
    Ok(())
}

/// Which side of a wall a place is on, if the wall is a whole circle or crosses the arena.
fn side(wall: &WallShape, place: DVec2, edge: DVec2) -> Option<bool> {
    match *wall {
        WallShape::Circle { center, radius, arc: None } => Some(place.distance(center) < radius),
        WallShape::Polyline { ref points, .. } => match points[..] {
            [a, b] if a.x == -edge.x && b.x == edge.x => Some((b - a).perp_dot(place - a) > 0.0),
            _ => None,
        },
        _ => None,
    }
}

fn overlaps(wall: &WallShape, center: DVec2, hitbox: Hitbox) -> bool {
    let half = hitbox.half_size() - 1e-6;
    if let Hitbox::Box { .. } = hitbox {
        let corners = [half, half * DVec2::new(-1.0, 1.0), -half, half * DVec2::new(1.0, -1.0)];
        return (0..4)
            .any(|side| crosses(wall, center + corners[side], center + corners[(side + 1) % 4]));
    }
    match *wall {
        WallShape::Polyline { ref points, .. } => points.windows(2).any(|ends| {
            let along = ends[1] - ends[0];
            let share = ((center - ends[0]).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            center.distance(ends[0] + along * share) < half.x
        }),
        WallShape::Circle { center: middle, radius, arc } => {
            let mut tips = arc
                .iter()
                .flatten()
                .map(|angle| middle + DVec2::from_angle(angle.to_radians()) * radius);
            (on_arc(arc, center - middle) && (center.distance(middle) - radius).abs() < half.x)
                || tips.any(|tip| tip.distance(center) < half.x)
        }
        _ => unreachable!(),
    }
}

fn crosses(wall: &WallShape, from: DVec2, to: DVec2) -> bool {
    let step = to - from;
    match *wall {
        WallShape::Polyline { ref points, .. } => points.windows(2).any(|ends| {
            let splits = |start: DVec2, along: DVec2, [a, b]: [DVec2; 2]| {
                along.perp_dot(a - start) * along.perp_dot(b - start) < -1e-20
            };
            splits(from, step, [ends[0], ends[1]]) && splits(ends[0], ends[1] - ends[0], [from, to])
        }),
        WallShape::Circle { center, radius, arc } => {
            let offset = from - center;
            let (a, b, c) = (
                step.length_squared(),
                offset.dot(step),
                offset.length_squared() - radius * radius,
            );
            [-1.0, 1.0].into_iter().any(|sign| {
                let share = (-b + sign * (b * b - a * c).sqrt()) / a;
                (0.0..=1.0).contains(&share) && on_arc(arc, offset + step * share)
            })
        }
        _ => unreachable!(),
    }
}

fn on_arc(arc: Option<[f64; 2]>, offset: DVec2) -> bool {
    arc.is_none_or(|[from, to]| {
        (offset.to_angle().to_degrees() - from).rem_euclid(360.0) <= to - from
    })
}
