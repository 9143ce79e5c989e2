//! What a scene lays down beyond its physics. Unlike its presentation, undo takes it back.

use bevy::prelude::*;

use super::level::{ArcadeRules, CascadeRules, Level, RallyRules};

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct Rules {
    /// For swarms and emitters.
    pub seed: u64,
    pub follow: Follow,
    pub experiment: Experiment,
    pub level: Option<Level>,
    pub rally: Option<RallyRules>,
    pub arcade: Option<ArcadeRules>,
    pub cascade: Option<CascadeRules>,
}

impl Rules {
    pub fn is_game(&self) -> bool {
        self.level.is_some() || self.rally.is_some() || self.is_table()
    }

    /// Whether it is a game of quick hits, where the names of things would only be in the way.
    pub fn is_table(&self) -> bool {
        self.arcade.is_some() || self.cascade.is_some()
    }
}

/// What the lab's apparatus does to the bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Experiment {
    pub is_on_one_line: bool,
    /// The temperature that they are held at, as kT in joules.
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
