//! The lab: it explains bounces and turns, plots, and runs the lessons' exhibits and questions.

pub(crate) mod chart;
pub(crate) mod code;
pub(crate) mod collision;
mod diagram;
pub(crate) mod events;
mod exhibit;
pub(crate) mod explain;
pub(crate) mod mistakes;
pub(crate) mod quiz;
mod scratch;
pub(crate) mod series;
pub(crate) mod speeds;
pub(crate) mod survey;
pub(crate) mod table;
pub(crate) mod vectors;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{
    files::activity,
    history::tracks,
    mode::Mode,
    session::{
        FrameSystems, PassSystems, SceneLoaded,
        playback::{self, Playback},
    },
    tools::commands::Command,
};
use crate::physics::{Hitbox, Ledger};
use crate::scene::{
    Presentation,
    gas::Gauge,
    lesson::{Page, Quantity},
    tick::{Tick, TickSystems},
};

/// With no more bodies than this, the lab takes notes while it is closed, so that it opens on them.
const FEW_BODIES: usize = 200;

#[derive(Resource, Default)]
pub(crate) struct Lab {
    pub is_open: bool,
    pub page: Page,
    pub dialect: code::Dialect,
    /// The latest plot, which its tab returns to.
    pub quantity: Quantity,
    /// The width of a bin in the latest histogram of speeds.
    pub speed_bin: f64,
}

impl Lab {
    /// The page on show.
    pub fn shown(&self) -> Option<Page> {
        self.is_open.then_some(self.page)
    }
}

/// The part that watches the ticks.
pub(crate) fn observe(app: &mut App) {
    let record = events::record.in_set(TickSystems::Observe).after(tracks::end_tick);
    let watch = quiz::watch
        .run_if(quiz::is_running)
        .after(TickSystems::Observe)
        .before(TickSystems::Referee);
    app.init_resource::<Lab>()
        .init_resource::<events::Events>()
        .init_resource::<quiz::Quiz>()
        .add_systems(Tick, (record, watch));
}

pub(crate) fn plugin(app: &mut App) {
    activity::register::<quiz::Quiz>(app);
    app.add_plugins(observe)
        .init_resource::<vectors::Vectors>()
        .add_message::<chart::Chart>()
        .add_systems(
            OnEnter(Mode::Learn),
            (open_for_lesson, quiz::open.after(playback::play_at_normal_speed)),
        )
        .add_systems(OnExit(Mode::Learn), close)
        .add_systems(Update, quiz::set_up.before(FrameSystems::Edit))
        .add_systems(OnEnter(Mode::Play), close)
        .add_systems(
            Update,
            (forget_events.run_if(on_message::<SceneLoaded>), keep_ledger)
                .chain()
                .after(FrameSystems::Game)
                .before(FrameSystems::Simulate),
        )
        .add_systems(
            Update,
            (diagram::draw, collision::draw_names, exhibit::draw, vectors::draw)
                .chain()
                .in_set(FrameSystems::DrawTools),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (obey, diagram::pick, vectors::drag).chain().in_set(PassSystems::Intercept),
        );
}

fn obey(
    mut commands: MessageReader<Command>,
    mode: Res<State<Mode>>,
    mut lab: ResMut<Lab>,
    mut events: ResMut<events::Events>,
    mut playback: ResMut<Playback>,
) {
    for command in commands.read().filter(|_| *mode != Mode::Play) {
        match command {
            Command::ToggleLab => lab.is_open ^= true,
            Command::Explain => {
                lab.page = lab
                    .shown()
                    .filter(|page| matches!(page, Page::Wheel | Page::Impact))
                    .unwrap_or(Page::Bounce);
                (lab.is_open, events.is_armed, playback.paused) = (true, true, false);
            }
            _ => {}
        }
    }
}

/// The lab is open for a lesson only if that asks.
fn open_for_lesson(shown: Res<Presentation>, mut lab: ResMut<Lab>) {
    let page = shown.lesson.as_ref().and_then(|lesson| lesson.page);
    (lab.is_open, lab.page) = (page.is_some(), page.unwrap_or(lab.page));
}

fn close(mut lab: ResMut<Lab>, mut quiz: ResMut<quiz::Quiz>) {
    (lab.is_open, *quiz) = (false, default());
}

fn forget_events(mut events: ResMut<events::Events>, mut lab: ResMut<Lab>) {
    (*events, lab.speed_bin) = default();
}

/// The gauge comes and goes with it.
pub(crate) fn keep_ledger(world: &mut World, bodies: &mut QueryState<&Hitbox>) {
    let is_wanted = world.resource::<Lab>().is_open
        || world.resource::<quiz::Quiz>().stage == quiz::Stage::Running
        || bodies.query(world).count() <= FEW_BODIES;
    if !is_wanted {
        world.remove_resource::<Ledger>();
        world.remove_resource::<Gauge>();
        return;
    }
    world.init_resource::<Gauge>();
    if !world.contains_resource::<Ledger>() {
        Ledger::open(world);
    }
}
