//! A game that can be played again for a video, with its pauses and its slow motion.

use std::sync::Arc;

use bevy::prelude::*;

use crate::app::feel::Cue;
use crate::scene::SceneError;

#[derive(Clone)]
pub(crate) struct Film {
    /// Puts the game in the world of a headless view.
    pub set_up: Arc<dyn Fn(&mut World) -> Result<(), SceneError> + Send + Sync>,
    pub seconds: f64,
    pub timing: Timing,
    /// The sounds that no tick makes, each with its time in the film.
    pub cues: Vec<(f64, Cue)>,
}

/// The stretches in which a film does not run at the simulation's pace. They are in time order, and
/// do not overlap.
#[derive(Clone, Default)]
pub(crate) struct Timing(pub Vec<Stretch>);

/// From the simulated time `start`, so many `simulated` seconds take so many `filmed` ones.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub start: f64,
    pub simulated: f64,
    pub filmed: f64,
}

impl Timing {
    /// The simulated time that is shown at this time of the film.
    pub fn simulated(&self, filmed: f64) -> f64 {
        self.0.iter().fold(filmed, |time, stretch| {
            let share = ((time - stretch.start) / stretch.filmed).clamp(0.0, 1.0);
            time - share * (stretch.filmed - stretch.simulated)
        })
    }

    /// The latest time of the film that shows this simulated time.
    pub fn filmed(&self, simulated: f64) -> f64 {
        let delay = |stretch: &Stretch| match simulated - stretch.start {
            ..0.0 => 0.0,
            age if age >= stretch.simulated => stretch.filmed - stretch.simulated,
            age => age * (stretch.filmed / stretch.simulated - 1.0),
        };
        simulated + self.0.iter().map(delay).sum::<f64>()
    }
}

#[test]
fn a_film_holds_slows_and_goes_on() {
    let stretch = |start, simulated, filmed| Stretch { start, simulated, filmed };
    let timing = Timing(vec![stretch(0.0, 0.0, 3.0), stretch(2.0, 1.0, 4.0)]);
    assert_eq!(timing.simulated(1.5), 0.0);
    for (filmed, simulated) in [(3.0, 0.0), (4.0, 1.0), (7.0, 2.5), (10.0, 4.0)] {
        assert_eq!((timing.simulated(filmed), timing.filmed(simulated)), (simulated, filmed));
    }
}
