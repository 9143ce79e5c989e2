//! A run in the window: its shots, their pace, and storing it after each.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};

use super::{
    close_up::{self, CloseUp},
    rules::{
        board::{ARENA, Board},
        rehearsal::{self, Flight, Rehearsal},
        run::{Aim, Run, Stage},
        shot::{Event, Shot},
        upgrades::Upgrade,
    },
    runs::{self, Runs},
};
use crate::app::{
    feel::{Cue, TimedCue},
    files::preferences::Preferences,
    history::History,
    play::{Game, Phase},
    session::{Attempt, Session},
    view::{camera::Viewpoint, flow::HiddenZones},
};
use crate::physics::{Clock, WallParts, WorldSettings};
use crate::scene::{
    Scene,
    fixture::{FixtureId, Zone},
    game::{CascadeRules, GameRules},
};

pub(super) const SHOTS_IN_A_ROW: u32 = 9;
const LOOKAHEAD_TICKS: u32 = 30;
const GRACE_SECONDS: f32 = 0.35;
/// More balls than this are a crowd, whose hits sound only once in this many ticks.
const CALM_BALLS: usize = 4;
const CROWD_NOTE_TICKS: u32 = 4;
const HURRIED_PACE: f64 = 3.0;
/// A shot hurries by itself after this many ticks.
const LONG_SHOT_TICKS: u32 = 720;

#[derive(Resource)]
pub(crate) struct Cascade {
    pub run: Run,
    pub board: Board,
    /// The shot in the air, or the one that waits in the cannon.
    pub shot: Shot,
    pub is_hurried: bool,
    pub next_move: Option<Move>,
    /// The seeds and the boards of the player's other unfinished runs, the latest first.
    pub other_runs: Vec<(u32, usize)>,
    rehearsal: Rehearsal,
    /// A copy of the shot in the air, which the rehearsal plays a little ahead of it.
    lookahead: Option<Shot>,
    pub preview: (Option<Aim>, Vec<Flight>),
    pub(super) close_up: CloseUp,
    /// For this long a press fires nothing, since it was meant to hurry the last shot.
    pub grace_seconds: f32,
    /// Blasts, sparks, charges and catches, with their age in seconds.
    pub flashes: Vec<(Event, f32)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Move {
    Fire,
    Choose(Upgrade),
    /// Goes to the run of this seed, or to a new one.
    Switch(Option<u32>),
}

impl Game for Cascade {
    fn start(world: &mut World, scene: &Scene) -> Option<Self> {
        let Some(GameRules::Cascade(rules)) = scene.rules.game else { return None };
        let (mut rehearsal, runs) = (Rehearsal::new().ok()?, world.resource::<Runs>());
        let run = runs.resume(rules.seed.or(runs.latest()));
        let board = run.lay_out();
        let mut cascade = Self {
            shot: rehearsal.begin(&run, &board),
            run,
            board,
            is_hurried: false,
            next_move: None,
            other_runs: Vec::new(),
            rehearsal,
            lookahead: None,
            preview: default(),
            close_up: default(),
            grace_seconds: 0.0,
            flashes: Vec::new(),
        };
        cascade.set_up(world);
        Some(cascade)
    }

    fn update(&mut self, world: &mut World) {
        let seconds = world.resource::<Time<Real>>().delta_secs();
        self.grace_seconds -= seconds;
        let reduces_motion = world.resource::<Preferences>().reduces_motion;
        self.close_up.advance(seconds.into(), &mut world.resource_mut(), reduces_motion);
        // Under reduced motion the bucket waits for the shot.
        if self.run.stage == Stage::Aiming && !reduces_motion {
            let rate = self.run.pace() * world.resource::<WorldSettings>().tick_rate;
            self.run.bucket = self.run.bucket.after(f64::from(seconds) * rate);
        }
        // A move waits for the next frame, so that the landed shot's score is kept first.
        if self.run.stage == Stage::Flying && self.shot.is_over {
            self.land(world);
        } else if let Some(chosen) = self.next_move.take() {
            self.make_move(world, chosen);
        }
        let Self { run, board, preview, rehearsal, .. } = self;
        if run.stage == Stage::Aiming && preview.0 != Some(run.aim()) {
            *preview = (Some(run.aim()), rehearsal.preview(run, board).0);
        }
        let others = world.resource::<Runs>().all().filter(|it| it.seed != run.seed);
        self.other_runs = others.map(|run| (run.seed, run.board())).collect();
    }

    fn tick(&mut self, world: &mut World) {
        let Some(ahead) = &mut self.lookahead else { return };
        if ahead.cleared.is_none() && !ahead.is_over {
            self.rehearsal.advance(ahead);
        }
        let (shots, was_cleared) = (self.shots_left(), self.shot.cleared.is_some());
        self.shot.referee(world);
        self.close_up.follow(&self.shot, self.lookahead.as_ref());
        self.announce(world, shots, was_cleared);
    }

    fn judge(&mut self, _: &mut World, _: Phase) -> Phase {
        match self.run.stage {
            Stage::Aiming | Stage::Choosing => Phase::Ready,
            Stage::Flying => Phase::Running,
            Stage::Won | Stage::Lost => Phase::Over,
        }
    }

    fn pace(&self) -> f64 {
        let is_clearing = self.lookahead.as_ref().is_some_and(|ahead| ahead.cleared.is_some());
        if self.close_up.is_on() {
            close_up::PACE
        } else if !is_clearing && (self.is_hurried || self.shot.ticks > LONG_SHOT_TICKS) {
            HURRIED_PACE
        } else {
            self.run.pace()
        }
    }

    fn score(&self) -> u64 {
        self.run.score()
    }

    fn score_names(&self, _: &Attempt) -> Vec<String> {
        runs::score_names(self.run.seed).collect()
    }

    /// A win has already sounded, when the last target broke.
    fn finish(&mut self, _: &mut World) -> Option<Cue> {
        (self.run.stage == Stage::Lost).then_some(Cue::Loss)
    }

    fn leave(self, world: &mut World) {
        world.resource_mut::<Viewpoint>().fit();
        world.insert_resource(HiddenZones::default());
    }
}

impl Cascade {
    /// The points of the shot in the air.
    pub fn pending(&self) -> u64 {
        if self.run.stage == Stage::Flying { self.shot.points } else { 0 }
    }

    pub fn shown_score(&self) -> u64 {
        self.run.score().saturating_add(self.pending())
    }

    pub fn shots_left(&self) -> u32 {
        self.run.shots_left(&self.board, self.pending()) + u32::from(self.shot.is_caught)
    }

    /// Makes the world show the run as it stands, and keeps the run.
    fn set_up(&mut self, world: &mut World) {
        self.board = self.run.lay_out();
        // Save and Copy link then give this run.
        let scene = &mut world.resource_mut::<Attempt>().into_inner().scene;
        let rules = CascadeRules { seed: Some(self.run.seed) };
        Arc::make_mut(scene).rules.game = Some(GameRules::Cascade(rules));
        let scene = scene.clone();
        self.shot = rehearsal::begin(world, &self.run, &self.board, &scene);
        // The bucket stands where the drain would be drawn.
        let drain = world.query_filtered::<&FixtureId, With<Zone>>().iter(world).copied().collect();
        world.insert_resource(HiddenZones(drain));
        self.lookahead = (self.run.stage == Stage::Flying).then(|| {
            let mut ahead = self.rehearsal.begin(&self.run, &self.board);
            (0..LOOKAHEAD_TICKS).for_each(|_| drop(self.rehearsal.advance(&mut ahead)));
            ahead
        });
        self.close_up.follow(&self.shot, self.lookahead.as_ref());
        (self.preview, self.is_hurried) = default();
        History::default().install(world);
        world.resource_mut::<Runs>().keep(&self.run);
        let (run, board) = (&self.run, self.run.board());
        debug!(seed = run.seed, board, stage = run.stage as u8, score = run.score(), "cascade");
    }

    fn land(&mut self, world: &mut World) {
        self.run.land(&self.board, self.shot.landing());
        self.grace_seconds = GRACE_SECONDS;
        self.set_up(world);
    }

    fn make_move(&mut self, world: &mut World, chosen: Move) {
        match (chosen, self.run.stage) {
            (Move::Fire, Stage::Aiming) => self.run.fire(),
            (Move::Choose(upgrade), Stage::Choosing) => self.run.choose(Some(upgrade)),
            (Move::Switch(seed), _) => {
                self.run = world.resource::<Runs>().resume(seed);
                world.resource_mut::<Attempt>().is_record = false;
                // A page's address may still name the run before.
                world.resource_mut::<Session>().revision += 1;
            }
            _ => return,
        }
        self.set_up(world);
    }

    /// Gives sound and shape to what the referee has just done.
    fn announce(&mut self, world: &mut World, shots: u32, was_cleared: bool) {
        let (mut cues, mut points) = (Vec::new(), 0);
        for event in std::mem::take(&mut self.shot.events) {
            match event {
                Event::Scored(more) => points += more,
                Event::Crushed(wall) => cues.extend(
                    world.entity(wall).get_components::<WallParts>().ok().map(Cue::shatter),
                ),
                _ => self.flashes.push((event, 0.0)),
            }
        }
        let now = world.resource::<Clock>().seconds(world.resource());
        world.write_message_batch(cues.iter().map(|&shatter| TimedCue(now, shatter)));
        // In a crowd the numbers would bury the board, so only the shot's total is shown.
        let is_calm = self.shot.ball_count() <= CALM_BALLS;
        let is_in_the_way = self.close_up.is_on() && self.shot.cleared.is_none();
        cues.extend(
            (points > 0 && is_calm && !is_in_the_way)
                .then_some(Cue::Score(self.shot.last_hit.1, points)),
        );
        if points > 0 && (is_calm || self.shot.ticks.is_multiple_of(CROWD_NOTE_TICKS)) {
            cues.push(Cue::Combo(self.shot.combo));
        }
        if self.shots_left() > shots {
            cues.push(Cue::Gem(shot_place(self.shots_left() - 1)));
            self.flashes.push((Event::Blast(shot_place(self.shots_left() - 1), 0.7), 0.0));
        }
        cues.extend(self.close_up.beat().map(Cue::Combo));
        cues.extend((!was_cleared && self.shot.cleared.is_some()).then_some(Cue::Win));
        world.write_message_batch(cues);
    }
}

/// The place of the mark for the spare shot with this `rank`, from 0.
pub(super) fn shot_place(rank: u32) -> DVec2 {
    let cell = DVec2::new(f64::from(rank % SHOTS_IN_A_ROW), -f64::from(rank / SHOTS_IN_A_ROW));
    ARENA * DVec2::new(-0.5, 0.5) + DVec2::new(0.4, -0.4) + 0.38 * cell
}
