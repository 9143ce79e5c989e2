//! Turns the pointer and the keys into edits.

pub(crate) mod commands;
mod feed;
mod grab;
mod keys;
mod label;
mod measure;
pub(crate) mod obey;
mod pick;
pub(crate) mod pointer;
pub(crate) mod reshape;
pub(crate) mod selection;
pub(crate) mod sketch;
mod snap;
mod solids;
pub(crate) mod spawner;
mod steering;
mod tie;
mod touch;
mod typing;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::app::{
    language::{Phrase, phrase},
    mode::Mode,
    session::{FrameSystems, PassSystems},
    view::walls::SurfaceKind,
};
use crate::scene::fixture::Role;
pub(crate) use keys::SHORTCUTS;

/// What the left button does in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Spawn,
    Select,
    Line,
    Freehand,
    Box,
    Circle,
    Arc,
    Emitter,
    Zone,
    Counter,
    Label,
    Tie,
    Erase,
    Pan,
    Ruler,
    Protractor,
}

impl Tool {
    /// Its name, whose tip says how to use it.
    pub const fn name(self) -> Phrase {
        match self {
            Self::Spawn => phrase!("tool-spawn"),
            Self::Select => phrase!("tool-select"),
            Self::Line => phrase!("tool-line"),
            Self::Freehand => phrase!("tool-freehand"),
            Self::Box => phrase!("tool-box"),
            Self::Circle => phrase!("tool-circle"),
            Self::Arc => phrase!("tool-arc"),
            Self::Emitter => phrase!("tool-emitter"),
            Self::Zone => phrase!("tool-zone"),
            Self::Counter => phrase!("tool-counter"),
            Self::Label => phrase!("tool-label"),
            Self::Tie => phrase!("tool-tie"),
            Self::Erase => phrase!("tool-erase"),
            Self::Pan => phrase!("tool-pan"),
            Self::Ruler => phrase!("tool-ruler"),
            Self::Protractor => phrase!("tool-protractor"),
        }
    }

    pub fn draws_walls(self) -> bool {
        matches!(self, Self::Line | Self::Freehand | Self::Box | Self::Circle | Self::Arc)
    }

    pub fn sketches(self) -> bool {
        self.draws_walls() || matches!(self, Self::Emitter | Self::Zone | Self::Counter)
    }
}

#[derive(Resource, Default)]
pub(crate) struct Toolbox {
    pub tool: Tool,
    /// Of the walls that are drawn next.
    pub surface: SurfaceKind,
    /// Of the zones that are drawn next.
    pub role: Role,
    /// Whether the string tool makes rods.
    pub ties_rods: bool,
}

fn using(tool: Tool) -> impl Fn(Res<Toolbox>) -> bool {
    move |toolbox| toolbox.tool == tool
}

pub(crate) fn plugin(app: &mut App) {
    let tools = (
        spawner::spawn_by_hand.run_if(using(Tool::Spawn)),
        grab::grab_by_hand.run_if(using(Tool::Select)),
        sketch::sketch_by_hand.run_if(|toolbox: Res<Toolbox>| toolbox.tool.sketches()),
        label::label_by_hand,
        tie::tie_by_hand.run_if(using(Tool::Tie)),
        pick::erase_by_hand.run_if(using(Tool::Erase)),
        pointer::pan_by_hand.run_if(using(Tool::Pan)),
        measure::measure_by_hand.run_if(using(Tool::Ruler).or_else(using(Tool::Protractor))),
    );
    let marks = (
        selection::draw,
        pick::draw_hover,
        grab::draw,
        sketch::draw,
        tie::draw,
        measure::draw,
        spawner::draw_aim,
    );
    app.add_plugins(feed::plugin)
        .init_resource::<pointer::Pointer>()
        .init_resource::<typing::Typing>()
        .init_resource::<Toolbox>()
        .init_resource::<spawner::Spawner>()
        .init_resource::<sketch::Sketch>()
        .init_resource::<label::Draft>()
        .init_resource::<grab::Grab>()
        .init_resource::<tie::Tie>()
        .init_resource::<measure::Instruments>()
        .init_resource::<selection::Selection>()
        .init_resource::<obey::Sheets>()
        .add_message::<commands::Command>()
        .configure_sets(
            Update,
            FrameSystems::Draw.run_if(|sheets: Res<obey::Sheets>| !sheets.is_gallery_open),
        )
        .add_systems(Update, obey::hold_time.in_set(FrameSystems::Game))
        .add_systems(
            EguiPrimaryContextPass,
            (
                (typing::end_typing, pointer::read_pointer, keys::read_keys, steering::steer)
                    .chain()
                    .in_set(PassSystems::ReadInput),
                (
                    obey::obey,
                    drop_gestures,
                    (tools, pointer::move_seek_target).run_if(not(in_state(Mode::Play))),
                    pointer::end_step_on_release,
                )
                    .chain()
                    .in_set(PassSystems::UseTools),
            ),
        )
        .add_systems(
            Update,
            (spawner::adopt_scene_defaults, selection::resolve, marks.chain())
                .chain()
                .in_set(FrameSystems::DrawTools),
        );
}

/// A tool that is put down in the middle of a drag would otherwise go on with it later.
fn drop_gestures(
    toolbox: Res<Toolbox>,
    mut spawner: ResMut<spawner::Spawner>,
    mut sketch: ResMut<sketch::Sketch>,
    mut grab: ResMut<grab::Grab>,
    mut tie: ResMut<tie::Tie>,
    mut last: Local<Tool>,
) {
    if std::mem::replace(&mut *last, toolbox.tool) != toolbox.tool {
        spawner.cancel();
        (*sketch, *grab, *tie) = default();
    }
}
