//! What a player picks between boards.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::scene::placement::Random;

pub(crate) const OFFERED: usize = 3;

/// The order of the variants decides what a seed offers, and their names are stored in files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Upgrade {
    Springy,
    Heavy,
    Wide,
    Twin,
    Backspin,
    Seek,
    Sight,
    Spare,
    Net,
    Blast,
    Spark,
    Flywheel,
    Prisms,
    Fission,
    Echo,
}

impl Upgrade {
    pub const ALL: [Self; 15] = {
        use Upgrade::*;
        [
            Springy, Heavy, Wide, Twin, Backspin, Seek, Sight, Spare, Net, Blast, Spark, Flywheel,
            Prisms, Fission, Echo,
        ]
    };

    /// How many times it can be taken.
    pub fn most(self) -> u32 {
        match self {
            Self::Springy | Self::Wide | Self::Backspin | Self::Sight | Self::Heavy => 2,
            _ => 3,
        }
    }
}

/// A run's upgrades, in the order in which they were taken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Upgrades(pub Vec<Upgrade>);

impl Upgrades {
    pub fn level(&self, upgrade: Upgrade) -> u32 {
        (self.0.iter().filter(|&&taken| taken == upgrade).count() as u32).min(upgrade.most())
    }

    /// What `upgrade` adds, at `step` for each level.
    pub fn bonus(&self, upgrade: Upgrade, step: f64) -> f64 {
        step * f64::from(self.level(upgrade))
    }

    /// In metres.
    pub(super) fn ball_radius(&self) -> f64 {
        0.16 + self.bonus(Upgrade::Wide, 0.08)
    }

    pub(super) fn offer(&self, random: &mut Random) -> Vec<Upgrade> {
        let mut all = Upgrade::ALL;
        all.shuffle(random);
        all.into_iter().filter(|&it| self.level(it) < it.most()).take(OFFERED).collect()
    }
}
