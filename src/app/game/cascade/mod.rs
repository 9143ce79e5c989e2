//! Cascade in the window: it shows a run, paces its shots, and keeps it.

mod draw;
mod input;
mod pace;
pub(crate) mod runs;

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};
use bevy_egui::EguiPrimaryContextPass;

use super::progress::Progress;
use crate::app::{
    cascade::{
        board::Board,
        rehearsal::{self, Flight, Rehearsal},
        run::{Aim, Run, Stage},
        shot::{Event, Shot},
        upgrades::Upgrade,
    },
    feel::{Cue, TimedCue},
    files::store,
    history::History,
    session::{FrameSystems, PassSystems, Session, trace},
    view::camera::Viewpoint,
};
use crate::physics::{Clock, WallParts};
use crate::scene::{
    Scene,
    level::CascadeRules,
    tick::{Tick, TickSystems},
};
use runs::Runs;

/// How far ahead the rehearsal plays, in ticks.
const FORESIGHT: u32 = 30;
/// In seconds.
const LULL: f32 = 0.35;
/// The points of this many ticks pop up as one number.
const POP_UP_TICKS: u32 = 5;

pub(super) fn plugin(app: &mut App) {
    store::install_data::<Runs>(app, "cascade.toml");
    let is_on = || resource_exists::<Cascade>;
    app.add_systems(
        Tick,
        referee.run_if(is_on()).after(TickSystems::Referee).after(super::arcade::referee),
    )
    .add_systems(
        Update,
        (
            (follow_run, pace::follow_shot).chain().in_set(FrameSystems::Game),
            draw::draw.in_set(FrameSystems::DrawTools),
        )
            .run_if(is_on()),
    )
    .add_systems(
        EguiPrimaryContextPass,
        (input::obey_keys, input::follow_pointer).run_if(is_on()).in_set(PassSystems::Intercept),
    );
}

#[derive(Resource)]
pub(crate) struct Cascade {
    pub run: Run,
    pub board: Board,
    /// The one in the air, or the one that waits in the cannon.
    pub shot: Shot,
    pub is_hurried: bool,
    /// Whether this run has beaten a best score.
    pub is_record: bool,
    pub order: Option<Order>,
    cover: Scene,
    rehearsal: Rehearsal,
    /// The shot in the air, a little ahead of it.
    foresight: Option<Shot>,
    preview: (Option<Aim>, Vec<Flight>),
    /// How far the camera has closed in on this place, from 0 to 1.
    close_up: (DVec2, f64),
    /// The points that have yet to pop up.
    unshown: u64,
    /// For so many more seconds, a press was meant to hurry the last shot, and fires none.
    lull: f32,
    /// Blasts, sparks and charges, with their age in seconds.
    flashes: Vec<(Event, f32)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    Fire,
    Choose(Upgrade),
    /// To the run of this seed, or to a new one.
    Switch(Option<u32>),
}

pub(super) fn enter(world: &mut World, cover: &Scene, rules: CascadeRules) {
    let Ok(mut rehearsal) = Rehearsal::new() else { return };
    let runs = world.resource::<Runs>();
    let run = runs.resume(rules.seed.or(runs.latest()));
    let board = Board::of(&run);
    let mut cascade = Cascade {
        shot: rehearsal.begin(&run, &board),
        run,
        board,
        is_hurried: false,
        is_record: false,
        order: None,
        cover: cover.clone(),
        rehearsal,
        foresight: None,
        preview: default(),
        close_up: default(),
        unshown: 0,
        lull: 0.0,
        flashes: Vec::new(),
    };
    cascade.set_up(world);
    world.insert_resource(cascade);
}

pub(super) fn leave(world: &mut World) {
    if world.remove_resource::<Cascade>().is_some() {
        world.resource_mut::<Viewpoint>().fit();
    }
}

impl Cascade {
    /// The points of the shot in the air.
    pub fn pending(&self) -> u64 {
        if self.run.stage == Stage::Flying { self.shot.points } else { 0 }
    }

    pub fn score(&self) -> u64 {
        self.run.score().saturating_add(self.pending())
    }

    pub fn shots_left(&self) -> u32 {
        self.run.shots_left(&self.board, self.pending())
    }

    pub fn is_closing_in(&self) -> bool {
        self.close_up.1 > 0.0
    }

    /// Makes the world show the run as it stands, and keeps the run.
    fn set_up(&mut self, world: &mut World) {
        self.board = Board::of(&self.run);
        self.cover.rules.cascade = Some(CascadeRules { seed: Some(self.run.seed) });
        self.shot = rehearsal::begin(world, &self.run, &self.board, &self.cover);
        self.foresight = (self.run.stage == Stage::Flying).then(|| {
            let mut ahead = self.rehearsal.begin(&self.run, &self.board);
            (0..FORESIGHT).for_each(|_| drop(self.rehearsal.advance(&mut ahead)));
            ahead
        });
        (self.preview, self.is_hurried, self.unshown) = default();
        History::default().install(world);
        // Save and Copy link then give this run.
        world.resource_mut::<Session>().trial = Some(Arc::new(self.cover.clone()));
        world.resource_mut::<Runs>().keep(&self.run);
        let mut progress = world.resource_mut::<Progress>();
        for name in runs::score_names(self.run.seed) {
            if self.run.score() > progress.best(&name) {
                progress.record_score(&name, self.run.score());
                self.is_record = true;
            }
        }
        trace::cascade(&self.run, &self.board);
    }

    fn land(&mut self, world: &mut World) {
        self.run.land(&self.board, &self.shot);
        self.lull = LULL;
        world.write_message_batch((self.run.stage == Stage::Lost).then_some(Cue::Loss));
        self.set_up(world);
    }

    fn obey(&mut self, world: &mut World, order: Order) {
        match (order, self.run.stage) {
            (Order::Fire, Stage::Aiming) => self.run.fire(),
            (Order::Choose(upgrade), Stage::Choosing) => self.run.choose(Some(upgrade)),
            (Order::Switch(seed), _) => {
                (self.run, self.is_record) = (world.resource::<Runs>().resume(seed), false);
                // A page's address may still name the run before.
                world.resource_mut::<Session>().revision += 1;
            }
            _ => return,
        }
        self.set_up(world);
    }

    /// Gives sound and shape to what the referee has just done.
    fn announce(&mut self, world: &mut World, (shots, was_cleared): (u32, bool)) {
        let mut cues = Vec::new();
        for event in std::mem::take(&mut self.shot.events) {
            match event {
                Event::Scored(points) => self.unshown += points,
                Event::Crushed(wall) => cues.extend(
                    world.entity(wall).get_components::<WallParts>().ok().map(Cue::shatter),
                ),
                _ => self.flashes.push((event, 0.0)),
            }
        }
        let now = world.resource::<Clock>().seconds(world.resource());
        world.write_message_batch(cues.iter().map(|&shatter| TimedCue(now, shatter)));
        let (hit_at, place) = self.shot.last_hit;
        let is_calm = self.shot.ball_count() < 4 && hit_at == self.shot.ticks;
        if self.unshown > 0 && (is_calm || self.shot.ticks.is_multiple_of(POP_UP_TICKS)) {
            cues.extend([
                Cue::Score(place, std::mem::take(&mut self.unshown)),
                Cue::Combo(self.shot.combo),
            ]);
        }
        if self.shots_left() > shots {
            cues.push(Cue::Gem(draw::shot_place(self.shots_left() - 1)));
            self.flashes.push((Event::Blast(draw::shot_place(self.shots_left() - 1), 0.7), 0.0));
        }
        cues.extend((!was_cleared && self.shot.cleared.is_some()).then_some(Cue::Win));
        world.write_message_batch(cues);
    }
}

fn referee(world: &mut World) {
    world.resource_scope(|world, cascade: Mut<Cascade>| {
        let cascade = cascade.into_inner();
        let Some(ahead) = &mut cascade.foresight else { return };
        if ahead.cleared.is_none() && !ahead.is_over {
            cascade.rehearsal.advance(ahead);
        }
        let before = (cascade.shots_left(), cascade.shot.cleared.is_some());
        cascade.shot.referee(world);
        cascade.announce(world, before);
    });
}

fn follow_run(world: &mut World) {
    world.resource_scope(|world, cascade: Mut<Cascade>| {
        let cascade = cascade.into_inner();
        if cascade.run.stage == Stage::Flying && cascade.shot.is_over {
            cascade.land(world);
        }
        if let Some(order) = cascade.order.take() {
            cascade.obey(world, order);
        }
        let Cascade { run, board, preview, rehearsal, .. } = cascade;
        if run.stage == Stage::Aiming && preview.0 != Some(run.aim()) {
            *preview = (Some(run.aim()), rehearsal.preview(run, board).0);
        }
    });
}
