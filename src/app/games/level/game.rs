//! A level in the window: the player's plan, its attempts, and the stars that they win.

use std::{collections::HashMap, sync::Arc};

use bevy::{math::DVec2, prelude::*};

use super::round::{self, Outcome, Round};
use crate::app::{
    catalogue,
    feel::Cue,
    files::Document,
    history::tracks::{self, Tracks},
    language::tr,
    mode::Embedded,
    play::{
        self, Game, Phase,
        progress::{MOST_STARS, Progress},
    },
    session::{Attempt, Notices, Session, Tone},
    view::flow::HiddenZones,
};
use crate::scene::{
    BuiltIn, Scene,
    game::{GameRules, Level, Plan},
};

#[derive(Resource, Clone, Default)]
pub(crate) struct LevelGame {
    pub level: Level,
    pub plan: Plan,
    pub standing: Standing,
    pub is_hint_shown: bool,
    /// The steps of the first body's path in the last attempt.
    pub last_path: Vec<[DVec2; 2]>,
    /// The wall that is being drawn: its fixed end, and the one that follows the pointer.
    pub sketch: Option<[DVec2; 2]>,
    /// The player's other walls, while one is being drawn.
    pub other_walls: Vec<[DVec2; 2]>,
    /// Whether the press began before time ran. A press that asks for a retry must not also shoot.
    pub was_ready: bool,
    pub last_hover: Option<Vec2>,
    /// The plan that the world shows.
    shown_plan: Option<Plan>,
}

/// What the panel shows of the [`Round`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Standing {
    pub saved: usize,
    pub needed: usize,
    pub gems_taken: usize,
    pub gems: usize,
}

/// The plans of the levels that the player has left, by a digest of each level's file.
#[derive(Resource, Default)]
pub(super) struct Plans(HashMap<u32, Plan>);

impl Game for LevelGame {
    fn start(world: &mut World, scene: &Scene) -> Option<Self> {
        let level = scene.rules.level()?.clone();
        let plan = world.resource_mut::<Plans>().0.remove(&play::digest(scene)).unwrap_or_default();
        Some(Self { level, plan, ..default() })
    }

    fn retry(&mut self, world: &mut World) {
        let has_run = *world.resource::<State<Phase>>() != Phase::Ready;
        let first = world.resource::<Tracks>().live.values().next();
        if let Some((_, track)) = first.filter(|_| has_run && !self.level.lead) {
            let steps = tracks::steps(track.samples.iter());
            self.last_path = steps.map(|ends| ends.map(|end| end.value.position)).collect();
        }
        self.shown_plan = None;
    }

    fn can_go(&self) -> bool {
        self.level.shot.is_none() || self.plan.heading.is_some()
    }

    /// Puts the world at the start whenever the plan has changed.
    fn update(&mut self, world: &mut World) {
        if self.shown_plan.as_ref() == Some(&self.plan) {
            return;
        }
        let (scene, round) =
            round::set_up(&world.resource::<Attempt>().scene, &self.level, &self.plan);
        if play::spawn_afresh(world, &scene) {
            world.insert_resource(round);
            self.shown_plan = Some(self.plan.clone());
        } else {
            // Only the player's walls can have taken a body's room.
            self.plan = self.shown_plan.clone().unwrap_or_default();
        }
    }

    /// A gem that is hidden does not sound again, so this cannot wait for the end of the frame.
    fn tick(&mut self, world: &mut World) {
        hide_taken_gems(world);
    }

    fn judge(&mut self, world: &mut World, phase: Phase) -> Phase {
        hide_taken_gems(world);
        let Some(round) = world.get_resource::<Round>() else { return phase };
        let Round { saved, needed, gems, outcome, .. } = *round;
        self.standing = Standing { saved, needed, gems, gems_taken: round.collected.len() };
        if outcome.is_some() { Phase::Over } else { phase }
    }

    fn finish(&mut self, world: &mut World) -> Option<Cue> {
        let outcome = world.resource::<Round>().outcome;
        let stars = if let Some(Outcome::Won { stars }) = outcome { stars } else { 0 };
        debug!(stars, "outcome");
        match (stars, world.resource::<Attempt>().is_trial) {
            (0, _) => return Some(Cue::Loss),
            (MOST_STARS, true) => self.record_solution(world),
            (_, true) => {}
            (_, false) => keep_stars(world, stars),
        }
        Some(Cue::Win)
    }

    fn leave(self, world: &mut World) {
        world.remove_resource::<Round>();
        hide_taken_gems(world);
        let digest = play::digest(&world.resource::<Attempt>().scene);
        world.resource_mut::<Plans>().0.insert(digest, self.plan);
    }
}

impl LevelGame {
    fn record_solution(&self, world: &mut World) {
        let Round { targets, pointer, keys, .. } = world.resource::<Round>().clone();
        let solution = Some(Plan { targets, pointer, keys, ..self.plan.clone() });
        let level = Box::new(Level { solution, ..self.level.clone() });
        Arc::make_mut(&mut world.resource_mut::<Attempt>().scene).rules.game =
            Some(GameRules::Level(level));
        world.resource_mut::<Session>().revision += 1;
        world.resource_mut::<Notices>().tell(Tone::News, tr!("notice-solution-recorded"));
    }
}

fn hide_taken_gems(world: &mut World) {
    let taken = world.get_resource::<Round>().map(|round| round.collected.clone());
    world.resource_mut::<HiddenZones>().0 = taken.unwrap_or_default();
}

fn keep_stars(world: &mut World, stars: u8) {
    let next = world.resource::<Document>().built_in().and_then(catalogue::after);
    let next = next.filter(|_| !world.contains_resource::<Embedded>());
    let mut attempt = world.resource_mut::<Attempt>();
    attempt.next = next.map(|entry| entry.built_in);
    if let Some(level) = BuiltIn::named(&attempt.name) {
        world.resource_mut::<Progress>().record(level.name, stars);
    }
}
