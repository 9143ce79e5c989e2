//! A run between its shots. This is what is stored.

use std::ops::RangeInclusive;

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    board::{self, BOARDS, Board, CANNON, GRAVITY, Peg, Role, SPEED},
    bucket::Bucket,
    upgrades::{Upgrade, Upgrades},
};

const SHOTS: u32 = 7;
/// The first extra shot takes this share of the board's worth.
const FIRST_EXTRA: f64 = 0.5;
/// The furthest that the cannon turns from straight down, in degrees.
const WIDEST_TILT: f64 = 88.0;
pub(crate) const REVERSE_ANGLES: RangeInclusive<f64> = 20.0..=160.0;
/// A hit counts once more for each of these that K does not exceed.
const CRUSHING_KS: [f64; 2] = [0.55, 0.3];
/// The seeds from here on are those of the days since 1970.
pub(crate) const FIRST_DAY: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Aim {
    /// In degrees from straight down, toward +x.
    pub tilt: f64,
    pub restitution: f64,
    pub reverse_angle: f64,
}

impl Default for Aim {
    fn default() -> Self {
        Self { tilt: 20.0, restitution: 0.75, reverse_angle: 90.0 }
    }
}

impl Aim {
    /// The tilt of the flatter arc that passes through `place`, or else of the one that comes nearest.
    pub fn tilt_toward(place: DVec2) -> f64 {
        let (way, square) = (place - CANNON, SPEED * SPEED);
        let spare = square * square - GRAVITY * (GRAVITY * way.x * way.x + 2.0 * way.y * square);
        libm::atan2(GRAVITY * way.x, spare.max(0.0).sqrt() - square).to_degrees()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    #[default]
    Aiming,
    /// A run that is left now plays the same shot again.
    Flying,
    Choosing,
    Won,
    Lost,
}

/// A file may hold any values, so no method may fail on them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Run {
    pub seed: u32,
    pub stage: Stage,
    pub upgrades: Upgrades,
    pub(super) board: usize,
    /// The score of the boards before this one, and of this one.
    banked: u64,
    pub points: u64,
    pub fired: u32,
    /// The shots that the bucket has given back on this board.
    caught: u32,
    /// During a shot, this is where the bucket was when the shot was fired.
    pub bucket: Bucket,
    /// The hits that each peg has taken.
    struck: Vec<u64>,
    aim: Aim,
}

/// What a shot has done by its end.
pub(crate) struct Landing {
    /// The hits that each peg has now taken.
    pub struck: Vec<u64>,
    pub points: u64,
    pub is_caught: bool,
    pub bucket: Bucket,
}

/// What a board's points have earned.
pub(crate) struct Earnings {
    pub shots: u32,
    /// The progress toward the next extra shot, from 0 to 1.
    pub share: f64,
}

impl Run {
    pub fn new(seed: u32) -> Self {
        Self { seed, ..default() }
    }

    pub fn lay_out(&self) -> Board {
        Board::new(self.seed, self.board(), &self.upgrades)
    }

    /// The number of the board, from 0.
    pub fn board(&self) -> usize {
        self.board.min(BOARDS - 1)
    }

    pub fn score(&self) -> u64 {
        self.banked.saturating_add(self.points)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Won | Stage::Lost)
    }

    pub fn has_begun(&self) -> bool {
        self.board > 0 || self.fired > 0
    }

    pub fn struck(&self, peg: usize) -> u64 {
        self.struck.get(peg).copied().unwrap_or(0)
    }

    /// Simulated seconds for each real one.
    pub fn pace(&self) -> f64 {
        0.9 + 0.06 * self.board() as f64
    }

    pub fn restitutions(&self) -> RangeInclusive<f64> {
        0.2..=[0.8, 0.95, 1.05][self.upgrades.level(Upgrade::Springy) as usize]
    }

    pub fn aim(&self) -> Aim {
        let within =
            |value: f64, range: RangeInclusive<f64>| value.max(*range.start()).min(*range.end());
        Aim {
            tilt: within(self.aim.tilt, -WIDEST_TILT..=WIDEST_TILT),
            restitution: within(self.aim.restitution, self.restitutions()),
            reverse_angle: within(self.aim.reverse_angle, REVERSE_ANGLES),
        }
    }

    pub fn take_aim(&mut self, aim: Aim) {
        if self.stage == Stage::Aiming {
            self.aim = aim;
            self.aim = self.aim();
        }
    }

    /// The K up to which a hit counts once more, and once more again.
    pub fn crushing_ks(&self) -> [f64; 2] {
        CRUSHING_KS
            .map(|k| ((k + self.upgrades.bonus(Upgrade::Springy, 0.15)) * 100.0).round() / 100.0)
    }

    /// How many hits each one counts for. What a bounce does not give back goes into the peg.
    pub fn damage(&self) -> u64 {
        let crushes = self.crushing_ks().into_iter().filter(|&k| self.aim().restitution <= k);
        1 + crushes.count() as u64 + u64::from(self.upgrades.level(Upgrade::Heavy))
    }

    /// `pending` is the points of the shot in the air. Each extra shot costs twice as much as the last.
    pub fn earnings(&self, board: &Board, pending: u64) -> Earnings {
        let steps =
            self.points.saturating_add(pending) as f64 / (FIRST_EXTRA * board.worth() as f64) + 1.0;
        let shots = (steps as u64).ilog2();
        Earnings { shots, share: steps / (1u64 << shots) as f64 - 1.0 }
    }

    pub fn shots_left(&self, board: &Board, pending: u64) -> u32 {
        let given = SHOTS + self.upgrades.level(Upgrade::Spare) * 2;
        let spent = self.fired.saturating_sub(self.caught);
        (given + self.earnings(board, pending).shots).saturating_sub(spent)
    }

    pub fn targets_left(&self, board: &Board) -> usize {
        let pegs = board.pegs.iter().enumerate();
        pegs.filter(|&(index, peg)| peg.role == Role::Target && self.struck(index) < peg.hits())
            .count()
    }

    pub fn fire(&mut self) {
        if self.stage == Stage::Aiming {
            (self.stage, self.fired) = (Stage::Flying, self.fired.saturating_add(1));
        }
    }

    /// Ends a shot.
    pub fn land(&mut self, board: &Board, landing: Landing) {
        (self.struck, self.bucket) = (landing.struck, landing.bucket);
        self.points = self.points.saturating_add(landing.points);
        self.caught = self.caught.saturating_add(landing.is_caught.into());
        self.stage = match (self.targets_left(board), self.shots_left(board, 0)) {
            (0, spare) => {
                self.banked = self.banked.saturating_add(board.bonus(spare));
                if self.board() + 1 == BOARDS { Stage::Won } else { Stage::Choosing }
            }
            (_, 0) => Stage::Lost,
            _ => Stage::Aiming,
        };
        self.regrow_prism(board);
    }

    /// Mends one prism when all are broken, or the last targets would have to be hit one by one.
    fn regrow_prism(&mut self, board: &Board) {
        let all = |role| board.pegs.iter().enumerate().filter(move |(_, peg)| peg.role == role);
        let stands = |&(index, peg): &(usize, &Peg)| self.struck(index) < peg.hits();
        let target =
            all(Role::Target).find(stands).filter(|_| !all(Role::Prism).any(|it| stands(&it)));
        let Some(above) = target.map(|(_, peg)| peg.place + 1.5 * DVec2::Y) else { return };
        let distance = |(_, peg): &(usize, &Peg)| peg.place.distance(above);
        if let Some((index, peg)) =
            all(Role::Prism).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        {
            self.struck[index] = peg.hits() - 1;
        }
    }

    pub fn offer(&self) -> Vec<Upgrade> {
        self.upgrades.offer(&mut board::stream(self.seed, BOARDS + 1 + self.board()))
    }

    /// Goes on to the next board.
    pub fn choose(&mut self, upgrade: Option<Upgrade>) {
        if self.stage == Stage::Choosing {
            self.upgrades.0.extend(upgrade);
            *self = Self {
                board: self.board() + 1,
                banked: self.score(),
                upgrades: std::mem::take(&mut self.upgrades),
                aim: self.aim,
                bucket: self.bucket,
                ..Self::new(self.seed)
            };
        }
    }
}
