//! Players that measure the balance of the game.

use rand::RngExt;

use super::{
    board::{self, Board, Role},
    rehearsal::Rehearsal,
    run::{Aim, Run, Stage},
    shot::Shot,
    upgrades::Upgrade,
};
use crate::scene::{SceneError, placement::Random};

/// How a bot aims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    /// It aims anywhere, and leaves K and the reverse angle alone.
    Random,
    /// As a person does: it tries a few targets and prisms, and knows only what the preview shows.
    Previewing,
    /// It plays each try to its end.
    Searching,
}

/// A player of Cascade, for `benches/cascade.rs`.
#[derive(Clone, Copy, Debug)]
pub struct Bot {
    /// How it aims.
    pub skill: Skill,
    /// The K that it keeps to, if it does not choose for each shot.
    pub restitution: Option<f64>,
    /// The reverse angle that it keeps to, likewise.
    pub reverse_angle: Option<f64>,
    /// The place in [`Bot::upgrades`] of the only one that it takes, whatever is offered. Past
    /// the end it takes none. Without this, it takes one of the offer at random.
    pub only: Option<usize>,
}

/// How a run went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// The shots that each cleared board took.
    pub shots: Vec<u32>,
    /// The boards that it cleared, and the share of the next one's targets.
    pub progress: f64,
    /// Whether it cleared every board.
    pub is_won: bool,
    /// Its score.
    pub score: u64,
    /// The most balls that were in the air at once.
    pub most_balls: usize,
    /// How long its shots took to watch, with none hurried.
    pub seconds: f64,
}

impl Bot {
    /// A bot that makes every choice itself.
    pub fn new(skill: Skill) -> Self {
        Self { skill, restitution: None, reverse_angle: None, only: None }
    }

    /// The upgrades' names.
    #[cfg(feature = "bench-internals")]
    pub fn upgrades() -> Vec<String> {
        Upgrade::ALL.iter().map(|upgrade| format!("{upgrade:?}")).collect()
    }

    /// Plays a whole run.
    pub fn play(&self, seed: u32) -> Result<Record, SceneError> {
        let (mut run, mut record) = (Run::new(seed), Record::default());
        let (mut rehearsal, mut random) = (Rehearsal::new()?, board::stream(seed, 255));
        while !run.is_over() {
            let board = run.lay_out();
            while run.stage == Stage::Aiming {
                self.shoot(&mut run, &board, &mut rehearsal, &mut random, &mut record);
            }
            let targets = board.pegs.iter().filter(|peg| peg.role == Role::Target).count();
            record.progress += 1.0 - run.targets_left(&board) as f64 / targets as f64;
            record.shots.extend((run.stage != Stage::Lost).then_some(run.fired));
            let offer = run.offer();
            let offered = offer[random.random_range(0..offer.len())];
            run.choose(self.only.map_or(Some(offered), |only| Upgrade::ALL.get(only).copied()));
        }
        Ok(Record { is_won: run.stage == Stage::Won, score: run.score(), ..record })
    }

    /// Plays the board with this `number` with its one upgrade. Gives the shots left, less the targets left.
    #[cfg(feature = "bench-internals")]
    pub fn margin(&self, seed: u32, number: usize) -> Result<f64, SceneError> {
        let mut run = Run::new(seed);
        run.board = number.min(board::BOARDS - 1);
        run.upgrades = super::upgrades::Upgrades(Vec::from_iter(
            self.only.and_then(|it| Upgrade::ALL.get(it).copied()),
        ));
        let (mut rehearsal, mut random) = (Rehearsal::new()?, board::stream(seed, 255));
        let board = run.lay_out();
        while run.stage == Stage::Aiming {
            self.shoot(&mut run, &board, &mut rehearsal, &mut random, &mut Record::default());
        }
        let spare = f64::from(run.shots_left(&board, 0));
        Ok(spare - run.targets_left(&board) as f64)
    }

    fn shoot(
        &self,
        run: &mut Run,
        board: &Board,
        rehearsal: &mut Rehearsal,
        random: &mut Random,
        record: &mut Record,
    ) {
        let tries = match self.skill {
            Skill::Random => 1,
            Skill::Previewing => 8,
            Skill::Searching => 16,
        };
        let tried = (0..tries).map(|_| {
            let mut run = run.clone();
            run.take_aim(self.choose_aim(&run, board, random));
            let merit = match self.skill {
                Skill::Random => 0.0,
                Skill::Previewing => merit(&run, board, &rehearsal.preview(&run, board).1, 1.5),
                Skill::Searching => merit(&run, board, &play_out(&run, board, rehearsal).0, 0.0),
            };
            (merit, run.aim())
        });
        if let Some((_, aim)) = tried.max_by(|a, b| a.0.total_cmp(&b.0)) {
            run.take_aim(aim);
        }
        run.fire();
        let (shot, most_balls) = play_out(run, board, rehearsal);
        record.most_balls = record.most_balls.max(most_balls);
        record.seconds += f64::from(shot.ticks) / 60.0 / run.pace();
        run.land(board, shot.landing());
    }

    fn choose_aim(&self, run: &Run, board: &Board, random: &mut Random) -> Aim {
        let mut aim = Aim { tilt: random.random_range(-80.0..80.0), ..Aim::default() };
        if self.skill != Skill::Random {
            let pegs = board.pegs.iter().enumerate().filter(|&(index, peg)| {
                matches!(peg.role, Role::Target | Role::Prism) && run.struck(index) < peg.hits()
            });
            let places: Vec<_> = pegs.map(|(_, peg)| peg.place).collect();
            let place = places[random.random_range(0..places.len())];
            aim.tilt = Aim::tilt_toward(place) + random.random_range(-2.5..2.5);
            let [crushing, _] = run.crushing_ks();
            let is_tough = run.board() > 0 && random.random();
            aim.restitution = if is_tough { crushing } else { *run.restitutions().end() };
        }
        if self.skill == Skill::Searching {
            aim.reverse_angle = random.random_range(40.0..140.0);
        }
        aim.restitution = self.restitution.unwrap_or(aim.restitution);
        aim.reverse_angle = self.reverse_angle.unwrap_or(aim.reverse_angle);
        aim
    }
}

/// Plays a shot to its end, and gives it with the most balls that were in the air.
pub(super) fn play_out(run: &Run, board: &Board, rehearsal: &mut Rehearsal) -> (Shot, usize) {
    let (mut shot, mut most_balls) = (rehearsal.begin(run, board), 0);
    while !shot.is_over {
        rehearsal.advance(&mut shot);
        most_balls = most_balls.max(shot.ball_count());
    }
    (shot, most_balls)
}

/// The worth of a shot, counted in targets. A hit on a prism counts as `promise` targets.
fn merit(run: &Run, board: &Board, shot: &Shot, promise: f64) -> f64 {
    let gain = |(index, (peg, struck)): (usize, (&board::Peg, u64))| {
        let dealt = struck.saturating_sub(run.struck(index)) as f64;
        match peg.role {
            Role::Target => {
                (dealt + f64::from(dealt > 0.0 && struck == peg.hits())) / peg.hits() as f64
            }
            Role::Prism => promise * dealt,
            _ => 0.0,
        }
    };
    let gains: f64 = board.pegs.iter().zip(shot.struck()).enumerate().map(gain).sum();
    gains + shot.points as f64 / board.worth() as f64 + shot.cleared.map_or(0.0, |_| 100.0)
}
