//! The life cycle that every game shares: its start, its phases, its score, its end and its best.
//!
//! A game is a resource that implements [`Game`]. Its plugin calls [`add_game`].

pub(crate) mod input;
mod phase;
pub(crate) mod progress;
mod trial;

use std::sync::Arc;

use bevy::{ecs::component::Mutable, prelude::*, window::WindowFocused};
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{
    catalogue,
    feel::{self, Cue},
    files::{
        activity::{self, Activity},
        progress_file,
    },
    history::History,
    language::tr,
    mode::Mode,
    session::{
        Attempt, FrameSystems, Notices, PassSystems, SceneLoaded, Session, Tone,
        playback::{Playback, play_at_normal_speed},
    },
    tools::{Toolbox, selection::Selection},
    view::flow::HiddenZones,
};
use crate::scene::{
    Scene,
    fixture::{FixtureId, Zone},
    flow::Arrivals,
    tick::{Tick, TickSystems},
};
pub(crate) use phase::{Phase, Play, PlayRequest};
use progress::Progress;
use trial::Trial;
pub(crate) use trial::TrialRequest;

pub(crate) trait Game: Resource + Component<Mutability = Mutable> + Sized {
    /// Sets the game up in `world`. `None` if `scene` is another game's.
    fn start(world: &mut World, scene: &Scene) -> Option<Self>;

    fn retry(&mut self, world: &mut World) {
        let scene = world.resource::<Attempt>().scene.clone();
        if let Some(fresh) = Self::start(world, &scene) {
            *self = fresh;
        }
    }

    /// Whether the player has done all that must come before time runs.
    fn can_go(&self) -> bool {
        true
    }

    /// Acts on the player's input, before each frame's ticks.
    fn update(&mut self, _: &mut World) {}

    /// Applies the rules after each tick.
    fn tick(&mut self, _: &mut World) {}

    /// Takes note of what the ticks have done, and gives the phase that follows `phase`.
    fn judge(&mut self, world: &mut World, phase: Phase) -> Phase;

    /// Simulated seconds for each real one.
    fn pace(&self) -> f64 {
        1.0
    }

    /// The points that count toward a best score.
    fn score(&self) -> u64 {
        0
    }

    /// The keys of the best scores that this attempt competes for. Only beating the first is a record.
    fn score_names(&self, attempt: &Attempt) -> Vec<String> {
        vec![attempt.name.clone()]
    }

    /// Keeps what the attempt has won now that it is over, and gives the sound of that.
    fn finish(&mut self, world: &mut World) -> Option<Cue> {
        Some(if world.resource::<Attempt>().is_record { Cue::Win } else { Cue::Loss })
    }

    /// Tidies up when the player goes to another scene or mode.
    fn leave(self, _: &mut World) {}
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct GameSystems;

pub(crate) fn plugin(app: &mut App) {
    progress_file::install::<Progress>(app, "progress");
    activity::register::<Attempt>(app);
    activity::register_state::<Phase>(app);
    let before_games = (phase::apply_pending, pause_when_unseen.run_if(in_state(Mode::Play)));
    let announce = announce_gems.run_if(resource_exists::<Attempt>).after(feel::FeelSystems);
    let resume = input::resume_on_press.run_if(in_state(Phase::Paused));
    let has_common_keys =
        |attempt: Option<Res<Attempt>>| attempt.is_some_and(|it| !it.is_turn_based);
    let keys = input::follow_common_keys.run_if(has_common_keys);
    app.add_plugins(trial::plugin)
        .add_sub_state::<Phase>()
        .add_message::<PlayRequest>()
        .init_resource::<progress::HasStoredGame>()
        .configure_sets(Update, GameSystems.in_set(FrameSystems::Game))
        .add_systems(
            Update,
            before_games
                .chain()
                .in_set(FrameSystems::Game)
                .after(trial::TrialSystems)
                .before(GameSystems),
        )
        .add_systems(
            EguiPrimaryContextPass,
            resume.after(PassSystems::Panel).before(PassSystems::Intercept),
        )
        .add_systems(EguiPrimaryContextPass, keys.in_set(PassSystems::Intercept))
        .add_systems(OnEnter(Mode::Play), begin_attempt)
        .add_systems(OnExit(Mode::Play), (end_attempt, play_at_normal_speed).after(GameSystems))
        .add_systems(Tick, announce.in_set(TickSystems::Observe));
}

/// Adds a game that the player can pause, retry, and leave to come back to.
pub(crate) fn add_game<G: Game + Clone>(app: &mut App) {
    activity::register_resource::<G>(app);
    add_life_cycle::<G>(app, false);
}

/// Adds a game that stores itself after each turn, and so is never paused or suspended. It reads
/// the keys itself.
pub(crate) fn add_turn_based_game<G: Game>(app: &mut App) {
    add_life_cycle::<G>(app, true);
}

fn add_life_cycle<G: Game>(app: &mut App, is_turn_based: bool) {
    let start = move |world: &mut World| start::<G>(world, is_turn_based);
    let tick = |world: &mut World| with_game(world, G::tick);
    let leave = |world: &mut World| {
        world.remove_resource::<G>().into_iter().for_each(|game| game.leave(world))
    };
    let is_played = || resource_exists::<G>;
    // A suspended game comes back with its resource, and so is not started again.
    let start = start.run_if(in_state(Mode::Play).and_then(not(is_played())));
    // Only one game is played at a time, so their order does not matter.
    let tick = tick.run_if(is_played()).in_set(GameSystems).ambiguous_with(GameSystems);
    let conclude = judge::<G>.run_if(is_played()).after(FrameSystems::Simulate);
    app.add_systems(Tick, tick.after(TickSystems::Referee))
        .add_systems(Update, (start, advance::<G>.run_if(is_played())).chain().in_set(GameSystems))
        .add_systems(Update, conclude.before(FrameSystems::Draw))
        .add_systems(OnExit(Mode::Play), leave.in_set(GameSystems));
}

/// Puts `scene` in the world with an empty history. If its bodies do not fit, the player is told.
pub(crate) fn spawn_afresh(world: &mut World, scene: &Scene) -> bool {
    let fits = scene.spawn(world).is_ok();
    match fits {
        true => History::default().install(world),
        false => world.resource_mut::<Notices>().tell(Tone::Warning, tr!("refusal-squeezes")),
    }
    fits
}

/// A seed that differs from one attempt to the next.
pub(crate) fn fresh_seed(world: &World) -> u64 {
    world.resource::<Time<Real>>().elapsed().as_nanos() as u64
}

/// A checksum of the scene's file, which is the same in every release.
pub(crate) fn digest(scene: &Scene) -> u32 {
    let mut digest = flate2::Crc::new();
    digest.update(scene.to_toml().unwrap_or_default().as_bytes());
    digest.sum()
}

impl Activity for Attempt {
    fn is_under_way(&self) -> bool {
        self.is_under_way
    }

    fn can_be_suspended(&self) -> bool {
        !self.is_trial && !self.is_turn_based
    }

    fn has_result(&self) -> bool {
        self.has_result
    }
}

fn begin_attempt(world: &mut World) {
    let is_trial = world.contains_resource::<Trial>();
    let scene = if is_trial {
        Arc::new(Scene::of(world))
    } else {
        world.resource::<Session>().opened.clone()
    };
    // The name depends on the scene alone, so every way of opening it leads to the same records.
    let name = catalogue::identify(&scene)
        .map_or_else(|| format!("scene-{:08x}", digest(&scene)), |it| it.built_in.name.into());
    world.insert_resource(Attempt { scene, name, is_trial, ..default() });
    world.insert_resource(Toolbox::default());
    world.resource_mut::<Selection>().items.clear();
    world.resource_mut::<Messages<PlayRequest>>().clear();
    world.resource_mut::<NextState<Phase>>().set(Phase::Ready);
}

fn end_attempt(world: &mut World) {
    world.remove_resource::<Attempt>();
    world.remove_resource::<Trial>();
}

/// A phase is entered outside this scope, so that an `OnEnter` system finds the game's resource.
fn with_game<G: Game, T>(world: &mut World, call: impl FnOnce(&mut G, &mut World) -> T) -> T {
    world.resource_scope(|world, game: Mut<G>| call(game.into_inner(), world))
}

fn start<G: Game>(world: &mut World, is_turn_based: bool) {
    let scene = world.resource::<Attempt>().scene.clone();
    if let Some(game) = G::start(world, &scene) {
        world.insert_resource(game);
        world.resource_mut::<Attempt>().is_turn_based = is_turn_based;
    }
}

/// Serves the player's requests, and sets the pace of this frame's ticks.
fn advance<G: Game>(world: &mut World) {
    for request in Vec::from_iter(world.resource_mut::<Messages<PlayRequest>>().drain()) {
        serve::<G>(world, request);
    }
    with_game(world, G::update);
    judge::<G>(world);
    let (phase, pace) = (Phase::current(world), world.resource::<G>().pace());
    let mut playback = world.resource_mut::<Playback>();
    playback.paused = phase != Phase::Running;
    playback.speed = pace;
}

fn serve<G: Game>(world: &mut World, request: PlayRequest) {
    match (request, Phase::current(world)) {
        _ if world.resource::<Attempt>().is_turn_based => {}
        (PlayRequest::Go, Phase::Ready | Phase::Paused) if world.resource::<G>().can_go() => {
            world.resource_mut::<Attempt>().is_under_way = true;
            Phase::Running.enter(world);
        }
        (PlayRequest::Pause, Phase::Running) => Phase::Paused.enter(world),
        (PlayRequest::Retry, _) => {
            with_game(world, G::retry);
            let mut attempt = world.resource_mut::<Attempt>();
            *attempt =
                Attempt { is_record: false, is_under_way: false, next: None, ..attempt.clone() };
            Phase::Ready.enter(world);
        }
        _ => {}
    }
}

fn judge<G: Game>(world: &mut World) {
    let before = Phase::current(world);
    let after = with_game(world, |game: &mut G, world| game.judge(world, before));
    with_game(world, |game: &mut G, world| keep_score(game, world));
    if after != before {
        after.enter(world);
        if after == Phase::Over {
            world.resource_mut::<Attempt>().is_under_way = false;
            let cue = with_game(world, G::finish);
            world.write_message_batch(cue);
        }
    }
}

/// A best score is kept as it rises, so that leaving in the middle of a game loses nothing.
fn keep_score(game: &impl Game, world: &mut World) {
    if world.resource::<Attempt>().is_trial {
        return;
    }
    for (rank, name) in game.score_names(world.resource()).into_iter().enumerate() {
        if game.score() > world.resource::<Progress>().best(&name) {
            world.resource_mut::<Progress>().record_score(&name, game.score());
            world.resource_mut::<Attempt>().is_record |= rank == 0;
        }
    }
}

/// Nobody is playing a game that is covered, that has just come back, or whose window has lost focus.
fn pause_when_unseen(
    mut focus_changes: MessageReader<WindowFocused>,
    mut loaded: MessageReader<SceneLoaded>,
    playback: Res<Playback>,
    attempt: Option<Res<Attempt>>,
    mut requests: MessageWriter<PlayRequest>,
) {
    let has_lost_focus = focus_changes.read().last().is_some_and(|change| !change.focused);
    let is_deserted = has_lost_focus && !attempt.is_some_and(|it| it.runs_unattended);
    if loaded.read().count() > 0 || is_deserted || playback.is_held {
        requests.write(PlayRequest::Pause);
    }
}

fn announce_gems(
    arrivals: Res<Arrivals>,
    taken_before: Res<HiddenZones>,
    zones: Query<(&FixtureId, &Zone)>,
    mut cues: MessageWriter<Cue>,
) {
    let is_taken =
        |id: &FixtureId| !taken_before.0.contains(id) && arrivals.gems().any(|it| it == *id);
    let taken = zones.iter().filter(|(id, _)| is_taken(id));
    cues.write_batch(taken.map(|(_, zone)| Cue::Gem(zone.center())));
}
