//! Turns the pointer and the keys into edits.

pub(crate) mod arrange;
pub(crate) mod commands;
pub(crate) mod dispatch;
mod egui_input;
mod erase;
pub(crate) mod gates;
mod grips;
mod handles;
pub(crate) mod hinges;
pub(crate) mod key_cursor;
mod keys;
mod label;
mod measure;
mod mechanism;
pub(crate) mod outline;
mod pan;
mod pick;
pub(crate) mod placing;
pub(crate) mod pointer;
mod portals;
mod readout;
pub(crate) mod repeat;
pub(crate) mod reshape;
mod seek_target;
mod select;
pub(crate) mod selection;
mod sizing;
pub(crate) mod sketch;
mod snap;
mod solids;
pub(crate) mod spawner;
pub(crate) mod steering;
mod tie;
mod touch;
pub(crate) mod typing;

use std::sync::LazyLock;

use bevy::{
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
};
use bevy_egui::EguiPrimaryContextPass;
use egui_phosphor::regular as icon;

use crate::app::{
    language::{Phrase, phrase},
    mode::Mode,
    session::{FrameSystems, PassSystems, SceneLoaded},
    view::walls::SurfaceKind,
};
use crate::scene::fixture::Role;

/// What the left button does in the world. Each tool has a row in [`TOOLS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(Reflect))]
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
    Mechanism,
    Erase,
    Pan,
    Ruler,
    Protractor,
}

/// The toolbar, the keys, Help and the schedule all read this table. Help keeps its order.
pub(crate) static TOOLS: LazyLock<Vec<ToolRow>> = LazyLock::new(|| {
    let selecting = (select::run, select::show_grips);
    let mechanisms = (tie::run, mechanism::run);
    vec![
        row(Tool::Spawn, phrase!("tool-spawn"), icon::TENNIS_BALL, "1", 0, 0, spawner::run),
        row(Tool::Select, phrase!("tool-select"), icon::CURSOR, "2", 0, 1, selecting),
        row(Tool::Line, phrase!("tool-line"), icon::LINE_SEGMENT, "3", 1, 0, sketch::run),
        row(Tool::Freehand, phrase!("tool-freehand"), icon::SCRIBBLE, "4", 1, 1, sketch::run),
        row(Tool::Box, phrase!("tool-box"), icon::RECTANGLE, "5", 1, 2, sketch::run),
        row(Tool::Circle, phrase!("tool-circle"), icon::CIRCLE, "6", 1, 3, sketch::run),
        row(Tool::Arc, phrase!("tool-arc"), icon::CIRCLE_NOTCH, "7", 1, 4, sketch::run),
        row(Tool::Emitter, phrase!("tool-emitter"), icon::SHOWER, "8", 2, 0, sketch::run),
        row(Tool::Zone, phrase!("tool-zone"), icon::TRAY_ARROW_DOWN, "9", 2, 1, sketch::run),
        row(Tool::Erase, phrase!("tool-erase"), icon::ERASER, "0", 4, 0, erase::run),
        row(Tool::Mechanism, phrase!("tool-mechanism"), icon::WRENCH, "X", 2, 2, mechanisms),
        row(Tool::Counter, phrase!("tool-counter"), icon::CHART_BAR, "K", 3, 2, sketch::run),
        row(Tool::Label, phrase!("tool-label"), icon::TEXT_T, "Y", 3, 3, label::run),
        row(Tool::Pan, phrase!("tool-pan"), icon::HAND, "D", 4, 1, pan::run),
        row(Tool::Ruler, phrase!("tool-ruler"), icon::RULER, "U", 3, 0, measure::run),
        row(Tool::Protractor, phrase!("tool-protractor"), icon::ANGLE, "O", 3, 1, measure::run),
    ]
});

pub(crate) struct ToolRow {
    pub tool: Tool,
    /// The tip of this phrase says how to use the tool.
    name: Phrase,
    pub icon: &'static str,
    key: &'static str,
    /// The toolbar sorts its buttons by group, and then by their position in the group.
    pub group: u8,
    pub position: u8,
    /// Makes the system that runs while the tool is chosen.
    system: Box<dyn Fn() -> ScheduleConfigs<ScheduleSystem> + Send + Sync>,
}

fn row<M>(
    tool: Tool,
    name: Phrase,
    icon: &'static str,
    key: &'static str,
    group: u8,
    position: u8,
    system: impl IntoScheduleConfigs<ScheduleSystem, M> + Copy + Send + Sync + 'static,
) -> ToolRow {
    let is_chosen = move |toolbox: Res<Toolbox>| toolbox.tool == tool;
    let system = Box::new(move || system.run_if(is_chosen));
    ToolRow { tool, name, icon, key, group, position, system }
}

impl Tool {
    pub fn name(self) -> Phrase {
        commands::Command::Use(self).name()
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
    /// The surface of the walls that are drawn next.
    pub surface: SurfaceKind,
    /// The role of the zones that are drawn next.
    pub role: Role,
    pub mechanism: Mechanism,
}

impl Toolbox {
    /// The tip of this phrase says what a click or a drag does now.
    pub fn hint(&self) -> Phrase {
        match (self.tool, self.mechanism) {
            (Tool::Mechanism, Mechanism::String | Mechanism::Rod) => phrase!("tool-tie"),
            (Tool::Mechanism, other) => Mechanism::NAMED[other as usize].1,
            (tool, _) => tool.name(),
        }
    }
}

/// What the mechanism tool makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mechanism {
    #[default]
    String,
    Rod,
    Hinge,
    Gate,
    Switch,
    Portal,
}

impl Mechanism {
    pub const NAMED: [(Self, Phrase); 6] = [
        (Self::String, phrase!("rope-string")),
        (Self::Rod, phrase!("rope-rod")),
        (Self::Hinge, phrase!("tool-hinge")),
        (Self::Gate, phrase!("tool-gate")),
        (Self::Switch, phrase!("tool-switch")),
        (Self::Portal, phrase!("tool-portal")),
    ];

    fn is_rope(self) -> bool {
        matches!(self, Self::String | Self::Rod)
    }
}

pub(crate) fn plugin(app: &mut App) {
    for row in TOOLS.iter() {
        let system = (row.system)().after(label::finish_on_command).before(label::show_field);
        let system = system.run_if(not(in_state(Mode::Play))).in_set(PassSystems::UseTools);
        app.add_systems(EguiPrimaryContextPass, system);
    }
    // A game has its own uses for the arrows.
    let key_cursor = key_cursor::read.run_if(not(in_state(Mode::Play)));
    let input =
        (typing::end_typing, pointer::read_pointer, key_cursor, keys::read_keys, steering::steer);
    let editing =
        (label::finish_on_command, label::show_field, seek_target::move_target, placing::place)
            .chain()
            .run_if(not(in_state(Mode::Play)));
    let commands = (
        steering::apply,
        dispatch::run_commands,
        cancel_gestures,
        editing,
        select::move_view,
        pointer::end_step_on_release,
    );
    let previews = (
        selection::draw,
        pick::draw_hover,
        select::draw.run_if(not(in_state(Mode::Play))),
        repeat::draw,
        placing::draw,
        sketch::draw,
        tie::draw,
        mechanism::draw,
        measure::draw,
        spawner::draw,
    );
    let drawing = (spawner::adopt_scene_defaults, selection::resolve, previews.chain());
    app.add_plugins(egui_input::plugin)
        .init_resource::<pointer::Pointer>()
        .init_resource::<typing::Typing>()
        .init_resource::<Toolbox>()
        .init_resource::<steering::Steering>()
        .init_resource::<spawner::Spawner>()
        .init_resource::<sketch::Sketch>()
        .init_resource::<label::Draft>()
        .init_resource::<select::ActiveDrag>()
        .init_resource::<placing::Placing>()
        .init_resource::<repeat::Repeating>()
        .init_resource::<tie::Tie>()
        .init_resource::<mechanism::Gesture>()
        .init_resource::<measure::Instruments>()
        .init_resource::<selection::Selection>()
        .init_resource::<dispatch::UiState>()
        .add_message::<commands::Command>()
        .add_message::<selection::Select>()
        .configure_sets(
            Update,
            FrameSystems::Draw.run_if(|ui_state: Res<dispatch::UiState>| !ui_state.is_gallery_open),
        )
        .add_systems(Update, (label::discard, placing::put_back).run_if(on_message::<SceneLoaded>))
        .add_systems(EguiPrimaryContextPass, placing::claim_presses.in_set(PassSystems::Intercept))
        .add_systems(Update, dispatch::suspend_playback.in_set(FrameSystems::Game))
        .add_systems(EguiPrimaryContextPass, input.chain().in_set(PassSystems::ReadInput))
        .add_systems(EguiPrimaryContextPass, commands.chain().in_set(PassSystems::UseTools))
        .add_systems(Update, drawing.chain().in_set(FrameSystems::DrawTools));
}

/// Cancels a drag when the tool changes. The old tool would otherwise resume that drag later.
fn cancel_gestures(
    toolbox: Res<Toolbox>,
    mut spawner: ResMut<spawner::Spawner>,
    mut sketch: ResMut<sketch::Sketch>,
    mut drag: ResMut<select::ActiveDrag>,
    mut tie: ResMut<tie::Tie>,
    mut gesture: ResMut<mechanism::Gesture>,
    mut last: Local<Tool>,
) {
    if std::mem::replace(&mut *last, toolbox.tool) != toolbox.tool {
        spawner.cancel();
        (*sketch, *drag, *tie, *gesture) = default();
    }
}
