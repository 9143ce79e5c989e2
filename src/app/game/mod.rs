//! Playing a level or a rally in the window. While one is on, the sandbox's controls are not.

pub(crate) mod audit;
mod draw;
mod gems;
mod input;
mod keys;
pub(crate) mod progress;
pub(crate) mod rally;

use std::{collections::HashMap, hash::BuildHasher, sync::Arc};

use bevy::{math::DVec2, platform::hash::FixedHasher, prelude::*, window::WindowFocused};
use bevy_egui::EguiPrimaryContextPass;

use crate::{
    app::{
        feel::{self, Cue},
        files::{Document, host, store},
        history::{History, tracks::Tracks},
        lab::Lab,
        language::tr,
        round::{self, MOST_STARS, Outcome, Round},
        session::{
            FrameSystems, InPlay, PassSystems, SceneLoaded, Session, Tone, playback::Playback,
            trace,
        },
        tools::{Toolbox, selection::Selection},
    },
    physics::walls::refresh_walls,
    scene::{
        Presentation, Scene,
        level::{Level, Plan},
        snapshot::Snapshot,
        tick::{Tick, TickSystems},
    },
};
use progress::Progress;
use rally::Rally;

pub(crate) fn plugin(app: &mut App) {
    round::add_referee(app.world_mut());
    store::install::<Progress>(
        app,
        host::folders().data.map(|folder| folder.join("progress.toml")),
    );
    let playing = resource_exists::<Game>;
    app.init_resource::<Requests>()
        .init_resource::<input::Hand>()
        .init_resource::<Plans>()
        .init_resource::<audit::Audit>()
        .add_systems(
            Tick,
            rally::referee.run_if(resource_exists::<Rally>).after(TickSystems::Referee),
        )
        .add_systems(
            Tick,
            gems::announce.run_if(playing).after(feel::FeelSystems).in_set(TickSystems::Observe),
        )
        .add_systems(
            Update,
            gems::hide_taken.after(FrameSystems::Simulate).before(FrameSystems::Draw),
        )
        .add_systems(
            Update,
            (
                notice_scene,
                pause_on_leaving.run_if(playing),
                serve_requests,
                audit::forget,
                audit::replay_solution.run_if(not(playing)),
            )
                .chain()
                .in_set(FrameSystems::Game),
        )
        .add_systems(
            Update,
            (conclude, draw::draw).chain().run_if(playing).in_set(FrameSystems::DrawTools),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (keys::obey, input::aim_and_lead, input::follow_strokes)
                .chain()
                .run_if(playing)
                .in_set(PassSystems::Intercept),
        );
}

#[derive(Resource)]
pub(crate) struct Game {
    /// As its author made it.
    pub scene: Arc<Scene>,
    pub plan: Plan,
    pub stage: Stage,
    pub is_paused: bool,
    pub is_hint_shown: bool,
    /// Whether the rally that has just ended beat the best score.
    pub is_record: bool,
    /// Where the first body went in the last attempt.
    last_path: Vec<DVec2>,
    /// The plan that the world shows.
    staged: Option<Plan>,
    /// The sandbox that it is being tried from.
    workshop: Option<Workshop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Planning,
    Running,
    Over,
}

struct Workshop {
    snapshot: Snapshot,
    history: History,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Request {
    /// Plays the scene that has just been opened, if it is a game.
    Enter,
    /// Ends any game, since the sandbox is back.
    Leave,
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
struct Plans(HashMap<u64, Plan>);

fn digest(scene: &Scene) -> u64 {
    FixedHasher.hash_one(scene.to_toml().ok())
}

impl Game {
    /// A shot must be aimed first.
    pub fn can_go(&self) -> bool {
        let lacks_aim =
            self.level().is_some_and(|level| level.shot.is_some()) && self.plan.heading.is_none();
        self.stage == Stage::Planning && !lacks_aim
    }

    fn new(scene: Arc<Scene>, workshop: Option<Workshop>) -> Self {
        let (plan, last_path, staged) = default();
        Self {
            scene,
            plan,
            stage: Stage::Planning,
            is_paused: false,
            is_hint_shown: false,
            is_record: false,
            last_path,
            staged,
            workshop,
        }
    }

    pub fn level(&self) -> Option<&Level> {
        self.scene.presentation.level.as_ref()
    }

    pub fn is_trial(&self) -> bool {
        self.workshop.is_some()
    }

    /// Puts the world at the start, as the plan has it.
    fn restage(&mut self, world: &mut World) {
        let staged = self.level().map(|level| round::stage(&self.scene, level, &self.plan));
        if staged.as_ref().map_or(&*self.scene, |(scene, _)| scene).spawn(world).is_err() {
            // Only the player's walls can have taken a body's room.
            world.resource_mut::<Session>().tell(Tone::Warning, tr!("refusal-squeezes"));
            return self.plan = self.staged.clone().unwrap_or_default();
        }
        History::default().install(world);
        if let Some((_, round)) = staged {
            world.insert_resource(round);
        } else if let Some(rules) = self.scene.presentation.rally {
            Rally::start(
                world,
                &self.scene,
                rules,
                world.resource::<Time<Real>>().elapsed().as_nanos() as u64,
            );
        }
        self.staged = Some(self.plan.clone());
    }

    fn retry(&mut self, world: &World) {
        let first = world
            .resource::<Tracks>()
            .live
            .values()
            .next()
            .filter(|_| self.level().is_some_and(|level| !level.lead));
        if let Some((_, track)) = first.filter(|_| self.stage != Stage::Planning) {
            self.last_path = track.samples.iter().map(|sample| sample.value.position).collect();
        }
        (self.stage, self.is_paused, self.is_record, self.staged) =
            (Stage::Planning, false, false, None);
    }
}

fn notice_scene(mut loaded: MessageReader<SceneLoaded>, mut requests: ResMut<Requests>) {
    if let Some(news) = loaded.read().last() {
        requests.0 = vec![if news.is_resumed { Request::Leave } else { Request::Enter }];
    }
}

/// Nobody is playing a game whose window has lost the focus.
fn pause_on_leaving(mut changes: MessageReader<WindowFocused>, mut game: ResMut<Game>) {
    let is_left = changes.read().last().is_some_and(|change| !change.focused);
    if is_left && game.stage == Stage::Running {
        game.is_paused = true;
        trace::event("game-paused");
    }
}

fn serve_requests(world: &mut World) {
    for request in std::mem::take(&mut world.resource_mut::<Requests>().0) {
        match request {
            Request::Enter => {
                if leave(world).is_some() {
                    world.resource_mut::<Playback>().paused = false;
                }
                let scene = world.resource::<Session>().start.clone();
                enter(world, scene, None);
            }
            Request::Leave => {
                let is_making_level = world.resource::<Presentation>().level.is_some();
                if leave(world).is_some() || is_making_level {
                    world.resource_mut::<Playback>().paused = is_making_level;
                }
            }
            Request::Try if !world.contains_resource::<Game>() => {
                let workshop = Workshop {
                    snapshot: Snapshot::of(world),
                    history: std::mem::take(&mut *world.resource_mut::<History>()),
                };
                enter(world, Arc::new(Scene::of(world)), Some(workshop));
            }
            Request::Edit => edit(world),
            Request::RallyWall(ends) => {
                world.try_resource_scope(|world, mut rally: Mut<Rally>| {
                    rally.draw_wall(world, ends)
                });
            }
            Request::Go | Request::Retry | Request::Try => {
                world.try_resource_scope(|world, mut game: Mut<Game>| match request {
                    Request::Go if game.can_go() => game.stage = Stage::Running,
                    Request::Retry => game.retry(world),
                    _ => {}
                });
            }
        }
    }
    world.try_resource_scope(|world, mut game: Mut<Game>| {
        if game.staged.as_ref() != Some(&game.plan) {
            game.restage(world);
        }
        let mut playback = world.resource_mut::<Playback>();
        (playback.paused, playback.speed) = (game.stage != Stage::Running || game.is_paused, 1.0);
    });
}

fn enter(world: &mut World, scene: Arc<Scene>, workshop: Option<Workshop>) {
    if scene.presentation.level.is_some() || scene.presentation.rally.is_some() {
        world.resource_mut::<Selection>().items.clear();
        world.resource_mut::<Lab>().is_open = false;
        world.insert_resource(Toolbox::default());
        world.insert_resource(input::Hand::default());
        world.insert_resource(InPlay(scene.clone()));
        let plan = world.resource_mut::<Plans>().0.remove(&digest(&scene)).unwrap_or_default();
        trace::plan(&plan);
        world.insert_resource(Game { plan, ..Game::new(scene, workshop) });
    }
}

fn leave(world: &mut World) -> Option<Game> {
    world.remove_resource::<InPlay>();
    world.remove_resource::<Round>();
    world.remove_resource::<Rally>();
    let game = world.remove_resource::<Game>()?;
    if game.plan != Plan::default() {
        world.resource_mut::<Plans>().0.insert(digest(&game.scene), game.plan.clone());
    }
    Some(game)
}

/// The sandbox stays paused, so that the bodies are still where the level starts them.
fn edit(world: &mut World) {
    let Some(Game { scene, workshop, .. }) = leave(world) else { return };
    match workshop {
        Some(Workshop { snapshot, history }) => {
            snapshot.restore(world);
            history.install(world);
        }
        None => {
            let _ = scene.spawn(world);
            History::default().install(world);
        }
    }
    world.resource_mut::<Presentation>().level = scene.presentation.level.clone();
    world.resource_mut::<Playback>().paused = true;
    refresh_walls(world);
}

/// Ends an attempt that the referee has decided, and keeps what it has won.
fn conclude(
    (round, rally, document): (Option<Res<Round>>, Option<Res<Rally>>, Res<Document>),
    (mut game, mut progress, mut session): (ResMut<Game>, ResMut<Progress>, ResMut<Session>),
    (mut cues, mut in_play): (MessageWriter<Cue>, ResMut<InPlay>),
) {
    let built_in = document.built_in().filter(|_| !game.is_trial()).map(|scene| scene.name);
    // Kept as it rises, so that leaving in the middle of a rally loses nothing.
    if let Some(rally) =
        rally.as_ref().filter(|rally| built_in.is_some() && rally.score > progress.best_rally)
    {
        (progress.best_rally, game.is_record) = (rally.score, true);
    }
    let outcome = round.as_ref().and_then(|round| round.outcome);
    if game.stage != Stage::Running
        || (outcome.is_none() && rally.is_none_or(|rally| rally.balls > 0))
    {
        return;
    }
    game.stage = Stage::Over;
    let stars = if let Some(Outcome::Won { stars }) = outcome { stars } else { 0 };
    cues.write(if stars > 0 || game.is_record { Cue::Win } else { Cue::Loss });
    trace::outcome(stars);
    if let Some(name) = built_in.filter(|_| stars > 0) {
        progress.record(name, stars);
    }
    if let Some(round) = round.filter(|_| game.is_trial() && stars == MOST_STARS) {
        let solution = Plan { targets: round.targets.clone(), ..game.plan.clone() };
        Arc::make_mut(&mut game.scene)
            .presentation
            .level
            .iter_mut()
            .for_each(|level| level.solution = Some(solution.clone()));
        in_play.0 = game.scene.clone();
        session.revision += 1;
        session.tell(Tone::News, tr!("notice-solution-recorded"));
    }
}

#[cfg(test)]
mod tests;
