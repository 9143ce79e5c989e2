//! A scene's settings beyond its physics. Undo restores them, unlike its presentation.

use bevy::prelude::*;

use super::{
    game::{GameRules, GameStyle, Level},
    race::RaceRules,
};

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct Rules {
    /// Seeds the swarms and the emitters.
    pub seed: u64,
    pub follow: Follow,
    pub experiment: Experiment,
    pub game: Option<GameRules>,
}

impl Rules {
    pub fn level(&self) -> Option<&Level> {
        if let Some(GameRules::Level(level)) = &self.game { Some(level) } else { None }
    }

    pub fn race(&self) -> Option<&RaceRules> {
        if let Some(GameRules::Race(race)) = &self.game { Some(race) } else { None }
    }

    pub fn game_style(&self) -> GameStyle {
        self.game.as_ref().map(GameRules::style).unwrap_or_default()
    }
}

/// What the lab's apparatus does to the bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Experiment {
    pub is_on_one_line: bool,
    /// The temperature that the bodies are held at, as kT in joules.
    pub thermostat: Option<f64>,
}

/// What moves the seek target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Follow {
    #[default]
    Click,
    Cursor,
}

impl Follow {
    pub const WORDS: [(&str, Self); 2] = [("click", Self::Click), ("cursor", Self::Cursor)];
}
