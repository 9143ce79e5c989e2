//! A race that runs with no window.

use std::sync::Arc;

use bevy::prelude::*;

use super::{line_up, list, referee::Referee};
use crate::physics::Threads;
use crate::scene::{
    Scene, SceneError,
    race::RaceRules,
    simulation::Simulation,
    tick::{Tick, TickSystems},
};

/// A race on the systems that the window runs. It is no part of the promised API.
pub struct HeadlessRace(Simulation);

impl HeadlessRace {
    pub(crate) fn new(scene: Arc<Scene>, threads: Threads) -> Result<Self, SceneError> {
        let mut simulation = Simulation::with_threads(&Scene::default(), threads)?;
        let world = simulation.world_mut();
        let referee = Referee::begin(world, scene)?;
        // The referee works within the tick, since a world that is lent out is searched for bad values.
        world.insert_resource(referee);
        world.resource_mut::<Schedules>().add_systems(Tick, observe.in_set(TickSystems::Referee));
        Ok(Self(simulation))
    }

    /// Lines up so many numbered marbles.
    pub fn numbered(
        course: &Scene,
        count: usize,
        seed: u64,
        threads: Threads,
    ) -> Result<Self, SceneError> {
        let own = course.rules.race().cloned().unwrap_or_default();
        let rules = RaceRules { entrants: list::numbered(count), seed: Some(seed), ..own };
        Self::new(Arc::new(line_up::race_scene(course, rules)), threads)
    }

    /// Runs one tick, unless the race is over. Says whether it did.
    pub fn tick(&mut self) -> bool {
        let goes_on = !self.referee().is_over;
        self.0.run(goes_on.into());
        goes_on
    }

    /// The simulated seconds so far.
    pub fn seconds(&self) -> f64 {
        self.referee().seconds
    }

    /// How many have crossed the line.
    pub fn finishers(&self) -> usize {
        self.referee().finishers
    }

    /// The index in the list of the racer that is first now.
    #[cfg_attr(not(any(test, feature = "bench-internals")), expect(dead_code))]
    pub fn leader(&self) -> usize {
        self.referee().order[0]
    }

    pub(crate) fn referee(&self) -> &Referee {
        self.0.world().resource()
    }
}

fn observe(world: &mut World) {
    world.resource_scope(|world, mut referee: Mut<Referee>| referee.observe(world));
}
