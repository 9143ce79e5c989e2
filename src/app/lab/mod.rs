//! The lab: it explains bounces and turns, plots, and runs the lessons' exhibits.

pub(crate) mod code;
mod diagram;
pub(crate) mod events;
mod exhibit;
pub(crate) mod explain;
pub(crate) mod mistakes;
pub(crate) mod series;
pub(crate) mod vectors;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{
    history::tracks,
    mode::Mode,
    session::{FrameSystems, PassSystems, SceneLoaded, playback::Playback},
    tools::commands::Command,
};
use crate::physics::{Hitbox, Ledger};
use crate::scene::{
    Presentation,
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
}

impl Lab {
    /// The page on show.
    pub fn shown(&self) -> Option<Page> {
        self.is_open.then_some(self.page)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Lab>()
        .init_resource::<events::Events>()
        .init_resource::<vectors::Vectors>()
        .add_systems(OnEnter(Mode::Learn), open_for_lesson)
        .add_systems(OnExit(Mode::Learn), close)
        .add_systems(OnEnter(Mode::Play), close)
        .add_systems(Tick, events::record.in_set(TickSystems::Observe).after(tracks::end_tick))
        .add_systems(
            Update,
            (forget_events.run_if(on_message::<SceneLoaded>), keep_ledger)
                .chain()
                .after(FrameSystems::Game)
                .before(FrameSystems::Simulate),
        )
        .add_systems(
            Update,
            (diagram::draw, exhibit::draw, vectors::draw).chain().in_set(FrameSystems::DrawTools),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (obey, diagram::pick, vectors::drag).chain().in_set(PassSystems::Intercept),
        );
}

fn obey(
    mut commands: MessageReader<Command>,
    mode: Res<State<Mode>>,
    (mut lab, mut events, mut playback): (ResMut<Lab>, ResMut<events::Events>, ResMut<Playback>),
) {
    for command in commands.read().filter(|_| *mode != Mode::Play) {
        match command {
            Command::ToggleLab => lab.is_open ^= true,
            Command::Explain => {
                lab.page = lab.shown().filter(|&page| page == Page::Wheel).unwrap_or(Page::Bounce);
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

fn close(mut lab: ResMut<Lab>) {
    lab.is_open = false;
}

fn forget_events(mut events: ResMut<events::Events>) {
    *events = default();
}

fn keep_ledger(world: &mut World, bodies: &mut QueryState<&Hitbox>) {
    let is_wanted = world.resource::<Lab>().is_open || bodies.query(world).count() <= FEW_BODIES;
    if !is_wanted {
        world.remove_resource::<Ledger>();
    } else if !world.contains_resource::<Ledger>() {
        Ledger::open(world);
    }
}
