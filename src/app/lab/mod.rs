//! The lab explains bounces and turns, draws plots, and runs the lessons' demos and questions.

pub(crate) mod chart;
pub(crate) mod code;
pub(crate) mod collision;
mod diagram;
pub(crate) mod events;
pub(crate) mod explain;
pub(crate) mod gas_readings;
#[cfg(test)]
mod lesson_tests;
mod mistake_demo;
pub(crate) mod mistakes;
pub(crate) mod quiz;
mod scratch;
pub(crate) mod series;
pub(crate) mod speeds;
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

/// Up to this many bodies, the lab records while it is closed, so that it opens with data.
const FEW_BODIES: usize = 200;

#[derive(Resource, Default)]
pub(crate) struct Lab {
    pub is_open: bool,
    pub page: Page,
    pub dialect: code::Dialect,
    /// The Plots tab returns to this quantity.
    pub quantity: Quantity,
    /// The width of a bin in the latest histogram of speeds.
    pub speed_bin: f64,
}

impl Lab {
    pub fn shown(&self) -> Option<Page> {
        self.is_open.then_some(self.page)
    }
}

/// Adds the systems that run in each tick. They need no window.
pub(crate) fn observe(app: &mut App) {
    let record = events::record.in_set(TickSystems::Observe).after(tracks::end_tick);
    let watch = quiz::watch
        .run_if(quiz::is_running)
        .after(TickSystems::Observe)
        .before(TickSystems::Referee);
    app.init_resource::<Lab>()
        .init_resource::<events::EventLog>()
        .init_resource::<quiz::Quiz>()
        .add_systems(Tick, (record, watch));
}

pub(crate) fn plugin(app: &mut App) {
    let open_quiz = quiz::open.after(playback::play_at_normal_speed);
    activity::register::<quiz::Quiz>(app);
    app.add_plugins(observe)
        .init_resource::<vectors::Vectors>()
        .add_message::<chart::Chart>()
        .add_systems(OnEnter(Mode::Learn), (open_for_lesson, open_quiz))
        .add_systems(OnExit(Mode::Learn), close)
        .add_systems(Update, (quiz::set_up, quiz::guard_answers).before(FrameSystems::Edit))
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
            (diagram::draw, collision::draw_names, mistake_demo::draw, vectors::draw)
                .chain()
                .in_set(FrameSystems::DrawTools),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (handle_commands, diagram::pick, vectors::drag).chain().in_set(PassSystems::Intercept),
        );
}

fn handle_commands(
    mut commands: MessageReader<Command>,
    mode: Res<State<Mode>>,
    mut lab: ResMut<Lab>,
    mut events: ResMut<events::EventLog>,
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
                (lab.is_open, events.pauses_on_next, playback.paused) = (true, true, false);
            }
            _ => {}
        }
    }
}

/// Opens the lab if the lesson names a page, and closes it otherwise.
fn open_for_lesson(shown: Res<Presentation>, mut lab: ResMut<Lab>) {
    let page = shown.lesson.as_ref().and_then(|lesson| lesson.page);
    (lab.is_open, lab.page) = (page.is_some(), page.unwrap_or(lab.page));
}

fn close(mut lab: ResMut<Lab>, mut quiz: ResMut<quiz::Quiz>) {
    (lab.is_open, *quiz) = (false, default());
}

fn forget_events(mut events: ResMut<events::EventLog>, mut lab: ResMut<Lab>) {
    (*events, lab.speed_bin) = default();
}

/// Keeps the ledger and the pressure gauge only while they are needed or cheap.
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
