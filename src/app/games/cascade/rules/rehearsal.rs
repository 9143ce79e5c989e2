//! A shot that is played out of sight, to the same bits as in the window.

use bevy::{
    math::{DVec2, DVec3},
    prelude::*,
};

use super::{
    board::{Board, DRAIN_HEIGHT},
    run::Run,
    shot::Shot,
    shot_scene::shot_scene,
    upgrades::Upgrade,
};
use crate::Simulation;
use crate::physics::{BodyId, Bounce, Hitbox, Position, Threads, WorldSettings, reverses};
use crate::scene::{Scene, SceneError};

/// A preview goes on for this many ticks after its last bounce.
const TAIL: u32 = 14;
/// No preview is longer than this many ticks.
const LONGEST_PREVIEW: u32 = 300;

pub(crate) struct Rehearsal(Simulation);

/// Where one of the fired balls will go.
#[derive(Clone, Default)]
pub(crate) struct Flight {
    pub radius: f64,
    pub path: Vec<DVec2>,
    /// The place of each bounce, and whether the wheel reverses there.
    pub bounces: Vec<(DVec2, bool)>,
    ends_at: Option<u32>,
}

impl Rehearsal {
    pub fn new() -> Result<Self, SceneError> {
        Simulation::with_threads(&Scene::default(), Threads::new(1)).map(Self)
    }

    pub fn begin(&mut self, run: &Run, board: &Board) -> Shot {
        begin(self.0.world_mut(), run, board, &Scene::default())
    }

    /// Runs one tick, and gives its bounces.
    pub fn advance(&mut self, shot: &mut Shot) -> Vec<Bounce> {
        let bounces = self.0.tick().filter(|it| !it.applied.is_repeat).copied().collect();
        shot.referee(self.0.world_mut());
        shot.events.clear();
        bounces
    }

    /// What the player is shown, and the shot as far as that goes.
    pub fn preview(&mut self, run: &Run, board: &Board) -> (Vec<Flight>, Shot) {
        let mut shot = self.begin(run, board);
        let world = self.0.world_mut();
        let mut fired = world.query::<(&BodyId, Entity, &Position, &Hitbox)>();
        let flight = |(_, ball, at, hitbox): (_, _, &Position, &Hitbox)| {
            (ball, Flight { radius: hitbox.half_size().x, path: vec![at.0], ..default() })
        };
        let mut flights: Vec<_> = fired.iter(world).sort::<&BodyId>().map(flight).collect();
        let limit = world.resource::<WorldSettings>().reverse_angle;
        let is_on = |flight: &Flight, now: u32| now <= flight.ends_at.unwrap_or(LONGEST_PREVIEW);
        while !shot.is_over && flights.iter().any(|(_, flight)| is_on(flight, shot.ticks + 1)) {
            let mut bounces = self.advance(&mut shot);
            // A ball may reach the floor within the tick in which it is drained.
            bounces.retain(|bounce| bounce.position.y > DRAIN_HEIGHT);
            for (rank, (ball, flight)) in flights.iter_mut().enumerate() {
                // The other balls of a fan are shown to their first bounce, or the paths would be a tangle.
                let reach = if rank == 0 { 2 + 3 * run.upgrades.level(Upgrade::Sight) } else { 1 };
                for bounce in bounces.iter().filter(|bounce| bounce.body == *ball) {
                    if flight.ends_at.is_some() {
                        flight.ends_at = Some(0);
                        continue;
                    }
                    let [f0, f2] =
                        [-bounce.velocity_before, bounce.velocity_after].map(|it| it.extend(0.0));
                    flight.path.push(bounce.position);
                    flight.bounces.push((bounce.position, reverses(f0, DVec3::ZERO, f2, limit)));
                    if flight.bounces.len() == reach as usize {
                        flight.ends_at = Some(shot.ticks + TAIL);
                    }
                }
                match self.0.world().get::<Position>(*ball).filter(|_| is_on(flight, shot.ticks)) {
                    Some(position) => flight.path.push(position.0),
                    None => flight.ends_at = Some(0),
                }
            }
        }
        (flights.into_iter().map(|(_, flight)| flight).collect(), shot)
    }
}

/// Puts the board in `world`, with the balls on their way.
pub(crate) fn begin(world: &mut World, run: &Run, board: &Board, template: &Scene) -> Shot {
    // Spawning cannot fail, since nothing stands near the cannon. A shot with no ball would end at once.
    let _ = shot_scene(run, board, template).spawn(world);
    Shot::new(world, run, board)
}
