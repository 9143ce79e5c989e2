//! A race in the life cycle of games: from the list, through the countdown, to the next race.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    broadcast::{Broadcast, COUNTDOWN_SECONDS},
    form::Form,
    line_up::{fresh_seed, settle},
    list, slow_motion,
};
use crate::app::{
    feel::Cue,
    history::History,
    language::{Language, scene_error},
    picture::video::Aspect,
    play::{Game, Phase},
    session::{Attempt, playback::Playback},
    view::camera::Viewpoint,
};
use crate::scene::{
    Scene,
    game::GameRules,
    race::{RaceRules, marble_count},
};

const SKIPPING_PACE: f64 = 10.0;
/// A longer frame, in seconds, takes only this much off the countdown.
const LONGEST_FRAME: f64 = 0.25;

#[derive(Resource, Clone)]
pub(crate) struct Race {
    /// The course as it was opened.
    course: Arc<Scene>,
    pub(super) broadcast: Broadcast,
    pub(super) form: Form,
    pub(super) seed: u64,
    /// The form and the seed that the marbles were lined up for.
    lined_up: (Form, u64),
    /// Why there can be no race as the form stands.
    pub(super) problem: Option<String>,
    /// The list that came with the scene. It does not replace the user's own.
    scenes_list: Option<String>,
    pub(super) is_skipping: bool,
    pub(super) wanted_video: Option<Aspect>,
    pub(super) is_filming: bool,
    /// Whether the fanfare for the winners has sounded.
    has_cheered: bool,
}

impl Race {
    /// A race that is only to be shown.
    pub(super) fn showing(course: Arc<Scene>, broadcast: Broadcast) -> Self {
        let seed = broadcast.referee.seed();
        Self {
            course,
            broadcast,
            form: default(),
            seed,
            lined_up: (default(), seed),
            problem: None,
            scenes_list: None,
            is_skipping: false,
            wanted_video: None,
            is_filming: false,
            has_cheered: false,
        }
    }

    pub(super) fn set_list(&mut self, list: String) {
        self.form = Form { list, left_out: default(), ..self.form.clone() };
    }

    /// The form for a race without this one's winners, if enough racers would be left.
    pub(super) fn form_without_winners(&self) -> Option<Form> {
        let (referee, (form, _)) = (&self.broadcast.referee, &self.lined_up);
        let (entrants, mut form) = (form.entrants().ok()?, form.clone());
        let winners =
            referee.winners().filter_map(|racer| entrants.get(referee.racers[racer].entrant));
        form.left_out.extend(winners.map(|&(index, _)| index));
        let rest = Vec::from_iter(form.entrants().ok()?.into_iter().map(|(_, entrant)| entrant));
        (marble_count(&rest) >= 2 && self.form == self.lined_up.0).then_some(form)
    }

    /// Puts the marbles on the start. A form that cannot be raced leaves the start empty.
    fn line_up(&mut self, world: &mut World, restitution_changes: Vec<(f64, f64)>) {
        self.lined_up = (self.form.clone(), self.seed);
        let own = self.course.rules.race().cloned().unwrap_or_default();
        let rules = RaceRules {
            seed: Some(self.seed),
            win: self.form.win,
            restitution_changes,
            ..own.clone()
        };
        let entrants = self.form.entrants().map_err(|cause| Language::current().explain(&cause));
        let begin = |world: &mut World, entrants| {
            let settled = settle(&self.course, RaceRules { entrants, ..rules.clone() });
            Broadcast::begin(world, Arc::new(settled)).map_err(|error| scene_error(&error))
        };
        let begun =
            entrants.and_then(|all| begin(world, all.into_iter().map(|(_, it)| it).collect()));
        self.problem = begun.as_ref().err().cloned();
        if let Ok(broadcast) = begun.or_else(|_| begin(world, Vec::new())) {
            (self.broadcast, self.is_skipping, self.has_cheered) = (broadcast, false, false);
        }
        History::default().install(world);
        world.resource_mut::<Viewpoint>().fit();
        let replay = self.broadcast.referee.replay();
        let mut attempt = world.resource_mut::<Attempt>();
        // The sandbox gets the generated parts, to build on.
        if own.generated.is_some() && !attempt.is_trial {
            let course = RaceRules { generated: None, ..own };
            let mut scene = replay;
            scene.rules.game = Some(GameRules::Race(Box::new(course)));
            attempt.scene = Arc::new(scene);
        }
        attempt.replay = None;
    }

    /// Lines up again, with K as the user has left it.
    fn line_up_anew(&mut self, world: &mut World) {
        let k = self.broadcast.referee.restitution();
        self.line_up(
            world,
            Vec::from_iter((k != self.course.world.restitution).then_some((0.0, k))),
        );
    }

    fn count_down(&mut self, world: &mut World) {
        let seconds = world.resource::<Time<Real>>().delta_secs_f64().min(LONGEST_FRAME);
        let shown = |broadcast: &Broadcast| broadcast.countdown.map(|left| left.ceil() as u32);
        let before = shown(&self.broadcast);
        self.broadcast.count_down(seconds);
        self.broadcast.countdown.get_or_insert(COUNTDOWN_SECONDS.into());
        let after = shown(&self.broadcast).filter(|&after| Some(after) != before);
        world.write_message_batch(after.map(Cue::Countdown));
    }

    /// A course that nobody has been entered for is saved and linked as a course.
    fn keep_replay(&self, world: &mut World) {
        let (referee, mut attempt) = (&self.broadcast.referee, world.resource_mut::<Attempt>());
        let is_entered = self.form.has_names() && self.problem.is_none() && !attempt.is_trial;
        let kept = attempt.replay.as_ref().and_then(|replay| replay.rules.race());
        if (is_entered || self.broadcast.countdown.is_some())
            && kept.is_none_or(|kept| kept.restitution_changes != referee.rules.restitution_changes)
        {
            attempt.replay = Some(Arc::new(referee.replay()));
        }
    }
}

impl Game for Race {
    fn start(world: &mut World, scene: &Scene) -> Option<Self> {
        let (own, course) = (scene.rules.race()?, Arc::new(scene.clone()));
        let empty = settle(scene, RaceRules { entrants: Vec::new(), ..own.clone() });
        let mut race = Self::showing(course, Broadcast::begin(world, Arc::new(empty)).ok()?);
        race.scenes_list = Some(list::write(&own.entrants)).filter(|list| !list.is_empty());
        race.form = world.resource::<Form>().clone();
        if let Some(list) = race.scenes_list.clone() {
            race.set_list(list);
        }
        if race.scenes_list.is_some() || own.win != default() {
            race.form.win = own.win;
        }
        race.line_up(world, own.restitution_changes.clone());
        Some(race)
    }

    fn retry(&mut self, world: &mut World) {
        self.seed = fresh_seed();
        self.line_up_anew(world);
    }

    fn can_go(&self) -> bool {
        self.problem.is_none()
    }

    fn update(&mut self, world: &mut World) {
        if self.scenes_list.as_ref() != Some(&self.form.list)
            && *world.resource::<Form>() != self.form
        {
            world.insert_resource(self.form.clone());
        }
        let (form, seed) = &self.lined_up;
        if self.broadcast.countdown.is_none() && (form, *seed) != (&self.form, self.seed) {
            self.line_up_anew(world);
        }
        let is_running = **world.resource::<State<Phase>>() == Phase::Running;
        if is_running && self.problem.is_none() && !world.resource::<Playback>().is_held {
            self.count_down(world);
        }
        self.broadcast.referee.prepare_tick(world);
        self.keep_replay(world);
    }

    fn tick(&mut self, world: &mut World) {
        self.broadcast.observe(world);
    }

    fn judge(&mut self, world: &mut World, phase: Phase) -> Phase {
        if self.broadcast.decided_at.is_some() && !std::mem::replace(&mut self.has_cheered, true) {
            world.write_message(Cue::Win);
        }
        match phase {
            _ if self.problem.is_some() => Phase::Ready,
            _ if self.broadcast.referee.is_over => Phase::Over,
            _ => phase,
        }
    }

    fn pace(&self) -> f64 {
        match &self.broadcast {
            broadcast if !broadcast.has_started() => 0.0,
            _ if self.is_skipping => SKIPPING_PACE,
            it if it.slow_motion.is_on(it.referee.seconds) => slow_motion::PACE,
            _ => 1.0,
        }
    }

    fn finish(&mut self, world: &mut World) -> Option<Cue> {
        world.resource_mut::<Viewpoint>().fit();
        None
    }
}
