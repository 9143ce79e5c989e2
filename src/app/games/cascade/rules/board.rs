//! A board: the pegs that a seed gives.

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, SeedableRng, seq::SliceRandom};

use super::{
    patterns::{self, Form, OPEN, SHELTERED},
    upgrades::{Upgrade, Upgrades},
};
use crate::physics::{Effects, WallDefinition, WallShape};
use crate::scene::placement::Random;

pub(crate) const BOARDS: usize = 8;
// These are in metres and seconds.
pub(crate) const ARENA: DVec2 = DVec2::new(9.0, 11.0);
pub(crate) const CANNON: DVec2 = DVec2::new(0.0, 4.75);
/// A ball whose centre falls to this height is gone, or is in the bucket.
pub(crate) const DRAIN_HEIGHT: f64 = -5.15;
pub(super) const GRAVITY: f64 = 7.0;
pub(super) const SPEED: f64 = 7.5;
pub(crate) const TARGET_RADIUS: f64 = 0.22;
pub(crate) const PRISM_RADIUS: f64 = 0.26;
const BRICK: DVec2 = DVec2::new(0.72, 0.35);
const NET_HEIGHT: f64 = -4.85;
/// The boards before this one have no bricks to hide behind.
const FIRST_SHELTERED: usize = 3;

pub(crate) const TARGET_COLOR: [u8; 3] = [0xff, 0x7a, 0x45];
pub(crate) const PRISM_COLOR: [u8; 3] = [0x5f, 0xe0, 0xa0];
pub(crate) const PEG_COLOR: [u8; 3] = [0x74, 0x80, 0xaa];
const BUMPER_COLOR: [u8; 3] = [0xa8, 0x94, 0xf4];
const NET_COLOR: [u8; 3] = [0x5f, 0xe0, 0xc8];

/// What one board of a run asks and gives, before upgrades.
struct Difficulty {
    targets: usize,
    target_hits: u64,
    /// The most hits that a plain peg takes. A brick takes one more.
    peg_hits: u64,
    prisms: usize,
    prism_hits: u64,
    split: u64,
}

#[rustfmt::skip]
const DIFFICULTIES: [Difficulty; BOARDS] = [
    Difficulty { targets: 8,  target_hits: 1,  peg_hits: 1,  prisms: 3, prism_hits: 1, split: 3 },
    Difficulty { targets: 10, target_hits: 2,  peg_hits: 1,  prisms: 4, prism_hits: 1, split: 3 },
    Difficulty { targets: 11, target_hits: 3,  peg_hits: 2,  prisms: 4, prism_hits: 2, split: 3 },
    Difficulty { targets: 12, target_hits: 5,  peg_hits: 2,  prisms: 5, prism_hits: 2, split: 3 },
    Difficulty { targets: 13, target_hits: 9,  peg_hits: 3,  prisms: 5, prism_hits: 2, split: 4 },
    Difficulty { targets: 14, target_hits: 15, peg_hits: 5,  prisms: 6, prism_hits: 3, split: 4 },
    Difficulty { targets: 15, target_hits: 28, peg_hits: 8,  prisms: 7, prism_hits: 3, split: 5 },
    Difficulty { targets: 16, target_hits: 50, peg_hits: 12, prisms: 8, prism_hits: 4, split: 6 },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Target,
    /// A peg that splits the ball.
    Prism,
    /// A bumper or the net, which scores nothing.
    Fitting,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Peg {
    pub role: Role,
    pub place: DVec2,
    pub(super) wall: WallDefinition,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Board {
    pub pegs: Vec<Peg>,
}

/// Gives each `purpose` its own stream of random numbers, so that no choice of the player's changes a later board.
pub(super) fn stream(seed: u32, purpose: usize) -> Random {
    Random::seed_from_u64(u64::from(seed) << 8 | purpose as u64)
}

impl Role {
    /// The points for each hit, before the multiplier.
    pub fn points(self) -> u64 {
        match self {
            Self::Plain | Self::Prism => 10,
            Self::Target => 50,
            Self::Fitting => 0,
        }
    }
}

impl Peg {
    fn new(role: Role, mut wall: WallDefinition, effects: Effects) -> Self {
        wall.color = match role {
            Role::Plain => Some(PEG_COLOR),
            Role::Target => Some(TARGET_COLOR),
            Role::Prism => Some(PRISM_COLOR),
            Role::Fitting => wall.color,
        };
        Self { role, place: wall.shape.center(), wall: WallDefinition { effects, ..wall } }
    }

    pub fn hits(&self) -> u64 {
        self.wall.effects.hits.unwrap_or(0)
    }
}

impl Board {
    /// The board with this `number`, from 0, in the run of `seed`.
    pub fn new(seed: u32, number: usize, upgrades: &Upgrades) -> Self {
        let level = |upgrade| upgrades.level(upgrade);
        let (mut open, mut sheltered, mut order) = (OPEN, SHELTERED, stream(seed, BOARDS));
        open.shuffle(&mut order);
        sheltered.shuffle(&mut order);
        let pattern =
            number.checked_sub(FIRST_SHELTERED).map_or_else(|| open[number], |it| sheltered[it]);
        let mut random = stream(seed, number);
        let mut spots = patterns::lay_out(pattern, &mut random);
        spots.shuffle(&mut random);

        let Difficulty { mut targets, target_hits, peg_hits, mut prisms, prism_hits, split } =
            DIFFICULTIES[number];
        prisms += 3 * level(Upgrade::Prisms) as usize;
        let breaking = |hits: u64| Effects::default().breaking_after(hits);
        let prism = breaking(prism_hits + 2 * u64::from(level(Upgrade::Echo)))
            .splitting_into(split + 2 * u64::from(level(Upgrade::Fission)));
        let peg = |(place, form): (DVec2, Form)| {
            let hits = random.random_range(peg_hits.div_ceil(2)..=peg_hits);
            match form {
                Form::Bumper => Peg::new(Role::Fitting, bumper(place), default()),
                Form::Brick(way) => Peg::new(Role::Plain, brick(place, way), breaking(hits + 1)),
                Form::Peg if targets > 0 => {
                    targets -= 1;
                    Peg::new(
                        Role::Target,
                        WallDefinition::circle(place, TARGET_RADIUS),
                        breaking(target_hits),
                    )
                }
                // The balls from a lower prism would have no pegs left below them.
                Form::Peg if prisms > 0 && place.y > -1.8 => {
                    prisms -= 1;
                    Peg::new(Role::Prism, WallDefinition::circle(place, PRISM_RADIUS), prism)
                }
                Form::Peg => {
                    Peg::new(Role::Plain, WallDefinition::circle(place, 0.18), breaking(hits))
                }
            }
        };
        let mut pegs: Vec<Peg> = spots.into_iter().map(peg).collect();
        if level(Upgrade::Net) > 0 {
            let hits = u64::from(level(Upgrade::Net)) * (number as u64 + 1);
            pegs.push(Peg::new(Role::Fitting, net(), breaking(hits)));
        }
        Self { pegs }
    }

    /// The points that breaking all of it gives, with no multiplier.
    pub fn worth(&self) -> u64 {
        self.pegs.iter().map(|peg| peg.hits() * peg.role.points()).sum()
    }

    /// The points for the shots that are left when the board is clear.
    pub fn bonus(&self, shots: u32) -> u64 {
        u64::from(shots) * self.worth().div_ceil(200) * 100
    }
}

fn brick(center: DVec2, way: DVec2) -> WallDefinition {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
    let points = corners.map(|corner| center + way.rotate(BRICK * DVec2::from(corner))).to_vec();
    WallDefinition::new(WallShape::Polyline { points, closed: true })
}

fn bumper(center: DVec2) -> WallDefinition {
    let mut bumper = WallDefinition::circle(center, 0.36);
    bumper.color = Some(BUMPER_COLOR);
    bumper.surface.restitution = Some(1.15);
    bumper
}

fn net() -> WallDefinition {
    let [from, to] = [-0.5, 0.5].map(|end| DVec2::new(end * ARENA.x, NET_HEIGHT));
    let mut net = WallDefinition::line(from, to);
    net.color = Some(NET_COLOR);
    net.surface.launch_vy = Some(9.5);
    net
}
