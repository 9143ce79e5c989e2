//! A race in the life cycle of games: from the list, through the countdown, to the next race.

use std::{collections::BTreeSet, sync::Arc};

use bevy::prelude::*;

use super::{
    broadcast::{Broadcast, COUNTDOWN_SECONDS},
    form::EntryForm,
    line_up::{fresh_seed, race_scene},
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
use crate::scene::{Scene, race::RaceRules};

const SKIPPING_PACE: f64 = 10.0;
/// A longer frame, in seconds, takes only this much off the countdown.
const LONGEST_FRAME: f64 = 0.25;

#[derive(Resource, Clone)]
pub(crate) struct Race {
    /// The course as it was opened.
    course: Arc<Scene>,
    pub(super) broadcast: Broadcast,
    pub(super) form: EntryForm,
    pub(super) seed: u64,
    /// The form and the seed that the marbles were lined up for.
    lined_up: (EntryForm, u64),
    /// Why there can be no race as the form stands.
    pub(super) problem: Option<String>,
    /// The form as the user's resource last had it. It is `None` while the list is one that came with
    /// the scene, which must not replace the user's own.
    shared_form: Option<EntryForm>,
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
            shared_form: None,
            is_skipping: false,
            wanted_video: None,
            is_filming: false,
            has_cheered: false,
        }
    }

    /// Past winners stay out while a list is corrected. One that is typed into an empty field is new.
    pub(super) fn edit_list(&mut self, list: String) {
        if self.form.has_names() && !list.is_empty() {
            self.form.list = list;
        } else if self.form.has_names() {
            self.form = EntryForm { win: self.form.win, ..default() };
        } else {
            self.replace_list(list);
        }
    }

    pub(super) fn replace_list(&mut self, list: String) {
        self.shared_form.get_or_insert_default();
        self.form = EntryForm { list, left_out: default(), win: self.form.win };
    }

    /// Passes on what the user has changed here, or else takes what was changed on another course.
    fn share_form(&mut self, world: &mut World) {
        let (Some(shared), mut own) = (&mut self.shared_form, world.resource_mut::<EntryForm>())
        else {
            return;
        };
        if self.form != *shared {
            own.clone_from(&self.form);
        } else if *own != *shared {
            self.form.clone_from(&own);
        }
        shared.clone_from(&self.form);
    }

    /// The form for a race without this one's winners, if enough racers would be left.
    pub(super) fn form_without_winners(&self) -> Option<EntryForm> {
        let (referee, mut form) = (&self.broadcast.referee, self.form.clone());
        let winners = BTreeSet::from_iter(referee.winners().map(|it| referee.racers[it].entrant));
        form.left_out.extend(winners.into_iter().map(|it| referee.rules.entrants[it].clone()));
        form.entrants().is_ok().then_some(form)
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
            let scene = race_scene(&self.course, RaceRules { entrants, ..rules.clone() });
            Broadcast::begin(world, Arc::new(scene)).map_err(|error| scene_error(&error))
        };
        let begun = entrants.and_then(|all| begin(world, all));
        self.problem = begun.as_ref().err().cloned();
        if let Ok(broadcast) = begun.or_else(|_| begin(world, Vec::new())) {
            (self.broadcast, self.is_skipping, self.has_cheered) = (broadcast, false, false);
        }
        History::default().install(world);
        world.resource_mut::<Viewpoint>().fit();
        let mut attempt = world.resource_mut::<Attempt>();
        attempt.replay = None;
        attempt.generated = own.generated.map(|_| {
            Arc::new(race_scene(
                &self.broadcast.referee.replay(),
                RaceRules { generated: None, ..own },
            ))
        });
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
        let is_entered = self.form.has_names() && self.problem.is_none();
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
        let bare = RaceRules { entrants: Vec::new(), generated: None, seed: None, ..own.clone() };
        // This places only the bodies that the scene has opened with, and so cannot fail.
        let bare = Broadcast::begin(world, Arc::new(race_scene(scene, bare))).ok()?;
        let mut race =
            Self { seed: own.seed.unwrap_or_else(fresh_seed), ..Self::showing(course, bare) };
        if own.entrants.is_empty() {
            race.form = world.resource::<EntryForm>().clone();
            race.form.win = if own.win == default() { race.form.win } else { own.win };
            race.shared_form = Some(race.form.clone());
            world.insert_resource(race.form.clone());
        } else {
            race.form =
                EntryForm { list: list::write(&own.entrants), left_out: default(), win: own.win };
        }
        world.resource_mut::<Attempt>().runs_unattended = true;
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
        self.share_form(world);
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
        world.resource_mut::<Attempt>().has_result = self.broadcast.referee.is_over;
    }

    fn tick(&mut self, world: &mut World) {
        self.broadcast.referee.observe(world);
    }

    fn judge(&mut self, world: &mut World, phase: Phase) -> Phase {
        if self.broadcast.referee.decided_at.is_some()
            && !std::mem::replace(&mut self.has_cheered, true)
        {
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
            it if it.referee.slow_motion.is_on(it.referee.seconds) => slow_motion::PACE,
            _ => 1.0,
        }
    }

    fn finish(&mut self, world: &mut World) -> Option<Cue> {
        world.resource_mut::<Viewpoint>().fit();
        None
    }
}

#[cfg(test)]
impl Race {
    pub(crate) fn referee(&self) -> &super::referee::Referee {
        &self.broadcast.referee
    }

    pub(crate) fn followed(&self) -> Option<usize> {
        self.broadcast.followed()
    }

    pub(crate) fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }
}
