//! Playing a level or another game in the window. While one is on, the sandbox's controls are not.

pub(crate) mod arcade;
pub(crate) mod audit;
pub(crate) mod cascade;
mod draw;
mod gems;
mod input;
mod keys;
pub(crate) mod progress;
pub(crate) mod rally;
mod workshop;

use std::{collections::HashMap, sync::Arc};

use bevy::{math::DVec2, prelude::*, window::WindowFocused};
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{
    catalogue,
    feel::{self, Cue},
    files::{
        activity::{self, Activity},
        store,
    },
    history::{History, tracks::Tracks},
    language::tr,
    mode::Mode,
    round::{self, MOST_STARS, Outcome, Round},
    session::{
        FrameSystems, Notices, PassSystems, SceneLoaded, Session, Tone, playback::Playback, trace,
    },
    tools::{Toolbox, selection::Selection},
};
use crate::physics::Score;
use crate::scene::{
    BuiltIn, Scene,
    level::{Level, Plan},
    tick::{Tick, TickSystems},
};
use arcade::Arcade;
use progress::Progress;
use rally::Rally;
use workshop::{Workshop, edit_level, hold_level, leave_lesson, try_level};

pub(crate) fn plugin(app: &mut App) {
    round::add_referee(app.world_mut());
    store::install_data::<Progress>(app, "progress.toml");
    activity::register::<Game>(app);
    activity::register::<Round>(app);
    activity::register::<Rally>(app);
    activity::register::<Arcade>(app);
    let playing = || resource_exists::<Game>;
    app.add_plugins(cascade::plugin)
        .init_resource::<Requests>()
        .init_resource::<input::Hand>()
        .init_resource::<Plans>()
        .init_resource::<audit::Audit>()
        .add_systems(OnEnter(Mode::Play), enter)
        .add_systems(OnExit(Mode::Play), leave)
        .add_systems(OnEnter(Mode::Sandbox), hold_level)
        .add_systems(
            Tick,
            (
                rally::referee.run_if(resource_exists::<Rally>),
                arcade::referee.run_if(resource_exists::<Arcade>),
            )
                .chain()
                .after(TickSystems::Referee),
        )
        .add_systems(
            Tick,
            gems::announce.run_if(playing()).after(feel::FeelSystems).in_set(TickSystems::Observe),
        )
        .add_systems(
            Update,
            gems::hide_taken.after(FrameSystems::Simulate).before(FrameSystems::Draw),
        )
        .add_systems(
            Update,
            (
                pause_when_unseen.run_if(playing()),
                serve_requests,
                leave_lesson.run_if(in_state(Mode::Learn)),
                audit::forget.run_if(on_message::<SceneLoaded>),
                follow_plan.run_if(playing()),
                audit::replay_solution.run_if(not(in_state(Mode::Play))),
            )
                .chain()
                .in_set(FrameSystems::Game),
        )
        .add_systems(
            Update,
            (conclude, draw::draw).chain().run_if(playing()).in_set(FrameSystems::DrawTools),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (keys::obey, input::aim_and_lead, input::follow_strokes)
                .chain()
                .run_if(playing())
                .in_set(PassSystems::Intercept),
        );
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Game {
    /// As its author made it.
    pub scene: Arc<Scene>,
    pub plan: Plan,
    pub phase: Phase,
    pub is_paused: bool,
    /// Whether time has run in this attempt. An arcade game plans again before each serve.
    has_begun: bool,
    pub is_hint_shown: bool,
    /// Whether the rally that has just ended beat the best score.
    pub is_record: bool,
    /// Where the first body went in the last attempt.
    last_path: Vec<DVec2>,
    /// The plan that the world shows.
    shown_plan: Option<Plan>,
    /// Whether it is being tried from a [`Workshop`].
    pub is_trial: bool,
    /// What its stars or its best score are kept under.
    pub name: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    #[default]
    Planning,
    Running,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Request {
    /// Plays the level that is being made in the sandbox.
    Try,
    /// Takes the level to the sandbox.
    Edit,
    Go,
    Retry,
    RallyWall([DVec2; 2]),
}

#[derive(Resource, Default)]
pub(crate) struct Requests(pub Vec<Request>);

/// What the player had prepared for each level that was left, by a digest of the level's file.
#[derive(Resource, Default)]
struct Plans(HashMap<u32, Plan>);

/// The same in every release, for the same file.
fn digest(scene: &Scene) -> u32 {
    let mut digest = flate2::Crc::new();
    digest.update(scene.to_toml().unwrap_or_default().as_bytes());
    digest.sum()
}

impl Activity for Game {
    fn is_under_way(&self) -> bool {
        self.has_begun && self.phase != Phase::Over
    }
}

impl Activity for Round {}
impl Activity for Rally {}
impl Activity for Arcade {}

impl Game {
    /// It goes on at the player's word.
    pub fn pause(&mut self) {
        if self.phase == Phase::Running && !std::mem::replace(&mut self.is_paused, true) {
            trace::event("game-paused");
        }
    }

    /// A shot must be aimed first.
    pub fn can_go(&self) -> bool {
        let lacks_aim =
            self.level().is_some_and(|level| level.shot.is_some()) && self.plan.heading.is_none();
        self.phase == Phase::Planning && !lacks_aim
    }

    pub fn level(&self) -> Option<&Level> {
        self.scene.rules.level.as_ref()
    }

    /// Puts the world at the start, as the plan has it.
    fn set_up(&mut self, world: &mut World) {
        let attempt = self.level().map(|level| round::set_up(&self.scene, level, &self.plan));
        if attempt.as_ref().map_or(&*self.scene, |(scene, _)| scene).spawn(world).is_err() {
            // Only the player's walls can have taken a body's room.
            world.resource_mut::<Notices>().tell(Tone::Warning, tr!("refusal-squeezes"));
            return self.plan = self.shown_plan.clone().unwrap_or_default();
        }
        History::default().install(world);
        let seed = world.resource::<Time<Real>>().elapsed().as_nanos() as u64;
        if let Some((_, round)) = attempt {
            world.insert_resource(round);
        } else if let Some(rules) = self.scene.rules.rally {
            Rally::start(world, &self.scene, rules, seed);
        } else if let Some(rules) = self.scene.rules.arcade {
            let arcade = Arcade::start(world, rules, seed);
            world.insert_resource(arcade);
        }
        self.shown_plan = Some(self.plan.clone());
    }

    fn retry(&mut self, world: &World) {
        let first = world
            .resource::<Tracks>()
            .live
            .values()
            .next()
            .filter(|_| self.level().is_some_and(|level| !level.lead));
        if let Some((_, track)) = first.filter(|_| self.phase != Phase::Planning) {
            self.last_path = track.samples.iter().map(|sample| sample.value.position).collect();
        }
        (self.phase, self.is_paused, self.is_record, self.shown_plan) =
            (Phase::Planning, false, false, None);
        self.has_begun = false;
    }
}

/// Nobody is playing a game that is covered, that has just come back, or whose window is left.
fn pause_when_unseen(
    mut changes: MessageReader<WindowFocused>,
    mut loaded: MessageReader<SceneLoaded>,
    playback: Res<Playback>,
    mut game: ResMut<Game>,
) {
    let is_left = changes.read().last().is_some_and(|change| !change.focused);
    if loaded.read().count() > 0 || is_left || playback.is_held {
        game.pause();
    }
}

fn serve_requests(world: &mut World) {
    for request in std::mem::take(&mut world.resource_mut::<Requests>().0) {
        match request {
            Request::Try if Mode::current(world) != Mode::Play => try_level(world),
            Request::Edit if world.contains_resource::<Game>() => edit_level(world),
            Request::RallyWall(ends) => {
                world.try_resource_scope(|world, mut rally: Mut<Rally>| {
                    rally.draw_wall(world, ends)
                });
            }
            _ => {
                world.try_resource_scope(|world, mut game: Mut<Game>| match request {
                    Request::Go if game.can_go() => {
                        (game.phase, game.has_begun) = (Phase::Running, true)
                    }
                    Request::Retry => game.retry(world),
                    _ => {}
                });
            }
        }
    }
}

fn follow_plan(world: &mut World) {
    world.resource_scope(|world, mut game: Mut<Game>| {
        if game.shown_plan.as_ref() != Some(&game.plan) {
            game.set_up(world);
        }
        if world
            .get_resource_mut::<Arcade>()
            .is_some_and(|mut it| std::mem::take(&mut it.is_served))
        {
            game.phase = Phase::Planning;
        }
        let pace = world.get_resource::<Arcade>().map_or(1.0, Arcade::pace);
        let mut playback = world.resource_mut::<Playback>();
        (playback.paused, playback.speed) = (game.phase != Phase::Running || game.is_paused, pace);
    });
}

fn enter(world: &mut World) {
    let (scene, is_trial) =
        (world.resource::<Session>().played(), world.contains_resource::<Workshop>());
    world.resource_mut::<Selection>().items.clear();
    world.insert_resource(Toolbox::default());
    world.insert_resource(input::Hand::default());
    world.insert_resource(Requests::default());
    if let Some(rules) = scene.rules.cascade {
        return cascade::enter(world, &scene, rules);
    }
    let plan = world.resource_mut::<Plans>().0.remove(&digest(&scene)).unwrap_or_default();
    trace::plan(&plan);
    // The scene alone decides, so that every way of opening it leads to the same records.
    let name = catalogue::identify(&scene)
        .map_or_else(|| format!("scene-{:08x}", digest(&scene)), |it| it.built_in.name.into());
    world.insert_resource(Game { scene, plan, is_trial, name, ..default() });
}

fn leave(world: &mut World) {
    cascade::leave(world);
    world.remove_resource::<Round>();
    world.remove_resource::<Rally>();
    world.remove_resource::<Arcade>();
    world.remove_resource::<Workshop>();
    world.resource_mut::<Session>().trial = None;
    let mut playback = world.resource_mut::<Playback>();
    (playback.paused, playback.speed) = (false, 1.0);
    if let Some(game) = world.remove_resource::<Game>().filter(|game| game.plan != default()) {
        world.resource_mut::<Plans>().0.insert(digest(&game.scene), game.plan);
    }
}

/// Ends an attempt that the referee has decided, and keeps what it has won.
fn conclude(
    round: Option<Res<Round>>,
    rally: Option<Res<Rally>>,
    arcade: Option<Res<Arcade>>,
    score: Res<Score>,
    mut game: ResMut<Game>,
    mut progress: ResMut<Progress>,
    mut session: ResMut<Session>,
    mut cues: MessageWriter<Cue>,
    mut notices: ResMut<Notices>,
) {
    // Kept as it rises, so that leaving in the middle of a game loses nothing.
    let points = rally.as_ref().map(|rally| rally.score).or(arcade.as_ref().map(|_| score.0));
    if let Some(points) = points.filter(|&it| !game.is_trial && it > progress.best(&game.name)) {
        progress.record_score(&game.name, points);
        game.is_record = true;
    }
    let outcome = round.as_ref().and_then(|round| round.outcome);
    let has_lives = rally.is_none_or(|it| it.balls > 0) && arcade.is_none_or(|it| it.lives > 0);
    if game.phase != Phase::Running || (outcome.is_none() && has_lives) {
        return;
    }
    game.phase = Phase::Over;
    let stars = if let Some(Outcome::Won { stars }) = outcome { stars } else { 0 };
    cues.write(if stars > 0 || game.is_record { Cue::Win } else { Cue::Loss });
    trace::outcome(stars);
    if stars > 0 && !game.is_trial && BuiltIn::named(&game.name).is_some() {
        progress.record(&game.name, stars);
    }
    if let Some(round) = round.filter(|_| game.is_trial && stars == MOST_STARS) {
        let Round { targets, pointer, keys, .. } = round.clone();
        let solution = Plan { targets, pointer, keys, ..game.plan.clone() };
        if let Some(level) = &mut Arc::make_mut(&mut game.scene).rules.level {
            level.solution = Some(solution);
        }
        session.trial = Some(game.scene.clone());
        session.revision += 1;
        notices.tell(Tone::News, tr!("notice-solution-recorded"));
    }
}

#[cfg(test)]
mod tests;
