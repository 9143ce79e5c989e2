//! Makes the scene of one race on a course, and puts its marbles on the start.

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, SeedableRng};

use super::generator;
use crate::physics::{BodyId, Hitbox, geometry::Bounds};
use crate::scene::{
    BodyKind, Role, Scene, SceneError, Swarm, Zone,
    cause::cause,
    error::Origin,
    fixture::Fixture,
    game::GameRules,
    limits,
    placement::Random,
    race::{RaceRules, marble_count},
};

/// Marbles that do not fit shrink until they cover this share of the start. A field of any size then
/// drains through a funnel in about the same time.
const COVERAGE: f64 = 0.4;
/// Where walls or a narrow start leave less room, they shrink further by this factor at a time.
const SHRINKING: f64 = 0.8;
const LEAST_SCALE: f64 = 0.04;
/// A new seed has this many values, which keeps it short enough to read out.
const SEEDS: u64 = 1_000_000_000;

pub(crate) fn fresh_seed() -> u64 {
    let now = web_time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Random::seed_from_u64(now.as_nanos() as u64).random_range(0..SEEDS)
}

/// The scene that holds all that decides one race: the `course`, its generated parts, and the `rules`.
pub(crate) fn race_scene(course: &Scene, mut rules: RaceRules) -> Scene {
    let (mut scene, seed) = (course.clone(), rules.seed.unwrap_or_default());
    let parts = rules.generated.take().map(|region| generator::generate(region, seed));
    scene.fixtures.extend(parts.into_iter().flatten());
    // A file lists its walls first, and a race must be the same when it is read back.
    scene.fixtures.sort_by_key(|fixture| fixture.wall().is_none());
    scene.rules.game = Some(GameRules::Race(Box::new(rules)));
    scene
}

/// A race's scene with its marbles, ready to spawn.
pub(super) struct LineUp {
    pub scene: Scene,
    pub hitbox: Hitbox,
    /// The body of each racer, in the list's order. Nothing else depends on that order.
    pub bodies: Vec<BodyId>,
}

impl LineUp {
    pub fn new(race: &Scene, rules: &RaceRules) -> Result<Self, SceneError> {
        race.check_room()?;
        let (count, seed) = (marble_count(&rules.entrants), rules.seed.unwrap_or_default());
        let reach = race.world.reach();
        let [low, high] = [rules.start.min, rules.start.max].map(|it| it.clamp(-reach, reach));
        let start = Bounds::between(low, high);
        let mut scene = race.clone();
        scene.rules.seed ^= seed;
        scene.fixtures.push(Fixture::Zone(Zone {
            region: rules.finish,
            role: Role::Goal,
            sense: None,
        }));
        let swarms = scene.swarms.iter().map(|swarm| swarm.count as u64).sum::<u64>();
        let first = scene.balls.last().map_or(0, |ball| ball.id.0 + 1) + swarms;

        let coverage = count as f64 * rules.kind.shape().area() / start.size().element_product();
        let roomy = (COVERAGE / coverage).sqrt().min(SHRINKING);
        let smaller = std::iter::successors(Some(roomy), |scale| Some(scale * SHRINKING));
        let least = LEAST_SCALE.max(limits::RADIUS.start() / rules.kind.shape().inradius());
        for scale in [1.0].into_iter().chain(smaller.take_while(|&scale| scale >= least)) {
            let kind = scaled(rules.kind, scale);
            scene.swarms.push(Swarm { count, region: Some(start), kind, ..default() });
            if scene.check_room().is_ok() {
                let bodies = shuffled((first..).take(count).map(BodyId).collect(), seed);
                return Ok(Self { scene, hitbox: kind.hitbox, bodies });
            }
            scene.swarms.pop();
        }
        let cause = cause!(
            "start-fit",
            "it has no room for {count} marbles. Make it larger, inside the arena and clear of walls.",
            count
        );
        Err(Origin::whole("[race]").error("start", cause))
    }
}

/// Fisher and Yates's shuffle. A library's may change between versions, and with it every link's winner.
fn shuffled(mut bodies: Vec<BodyId>, seed: u64) -> Vec<BodyId> {
    let mut random = Random::seed_from_u64(!seed);
    for last in (1..bodies.len()).rev() {
        bodies.swap(last, random.random_range(0..=last as u64) as usize);
    }
    bodies
}

/// The density stays, so that a field of any size weighs the same on a seesaw.
fn scaled(kind: BodyKind, scale: f64) -> BodyKind {
    let hitbox = match kind.hitbox {
        Hitbox::Circle { radius } => Hitbox::Circle { radius: radius * scale },
        Hitbox::Box { size } => Hitbox::Box { size: size * DVec2::splat(scale) },
    };
    BodyKind { hitbox, mass: kind.mass * scale * scale, ..kind }
}
