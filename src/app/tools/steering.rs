//! Turns the keys, the mouse and fingers into the [`Input`] of flippers and paddles.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::{EguiContexts, egui::Key};

use super::pointer::{Pointer, in_arena};
use crate::app::{
    edit::Edit,
    mode::Mode,
    session::{EditQueue, playback::Playback},
    view::camera::Viewpoint,
};
use crate::physics::{Arrow, Control, Input, Wall, WallId, WorldSettings, walls::WallIndex};

const KEYS: [(Key, Arrow, DVec2); 4] = [
    (Key::ArrowLeft, Arrow::Left, DVec2::NEG_X),
    (Key::ArrowRight, Arrow::Right, DVec2::X),
    (Key::ArrowUp, Arrow::Up, DVec2::Y),
    (Key::ArrowDown, Arrow::Down, DVec2::NEG_Y),
];
/// A tap counts as held for this many seconds, so that it gives a flipper a whole swing.
const SHORTEST_PRESS: f64 = 0.1;
/// A key takes a paddle across the arena in this many seconds.
const CROSSING_SECONDS: f64 = 0.9;

/// The input of this frame, if it has changed. A game may take it, and otherwise it is an edit.
#[derive(Resource, Default)]
pub(crate) struct Steering(pub Option<Input>);

/// While this exists the player steers even though time stands still, as before a serve.
#[derive(Resource)]
pub(crate) struct SteersWhilePaused;

#[derive(Default)]
pub(super) struct InputState {
    /// The time until which each key counts as down.
    until: [f64; KEYS.len()],
    last_hover: Option<Vec2>,
}

pub(super) fn steer(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    time: Res<Time<Real>>,
    index: Res<WallIndex>,
    walls: Query<(&WallId, &Wall, &Control)>,
    current: Res<Input>,
    mode: Res<State<Mode>>,
    playback: Res<Playback>,
    while_paused: Option<Res<SteersWhilePaused>>,
    mut pointer: ResMut<Pointer>,
    mut steering: ResMut<Steering>,
    mut state: Local<InputState>,
) -> Result {
    pointer.is_view_locked = index.records.has_controls && *mode == Mode::Play;
    let context = contexts.ctx_mut()?;
    let is_live = playback.is_running() || (while_paused.is_some() && !playback.is_held);
    if !index.records.has_controls || !is_live || context.current_pass_index() > 0 {
        return Ok(());
    }
    let (mut input, now, mut heading) = (*current, time.elapsed_secs_f64(), DVec2::ZERO);
    // In the sandbox a press belongs to the tool.
    let side = |at| if view.lens.world(at).x < 0.0 { Arrow::Left } else { Arrow::Right };
    let sides = pointer.presses().map(side).chain(pointer.is_right_down().then_some(Arrow::Right));
    let sides: Vec<_> = sides.filter(|_| *mode == Mode::Play).collect();
    let has_keys = !context.egui_wants_keyboard_input();
    for ((key, arrow, direction), until) in KEYS.into_iter().zip(&mut state.until) {
        let is_down = has_keys && context.input(|it| it.key_down(key) || it.key_pressed(key));
        let is_pressed = is_down || sides.contains(&arrow);
        if is_pressed && !current.holds(arrow) {
            *until = now + SHORTEST_PRESS;
        }
        input.hold(arrow, is_pressed || now < *until);
        heading += direction * f64::from(is_down);
    }
    let paddles = walls.iter().filter(|(.., control)| matches!(control, Control::Follow { .. }));
    let paddle = paddles.min_by_key(|&(id, ..)| id).map(|(_, wall, _)| wall);
    let has_moved = std::mem::replace(&mut state.last_hover, pointer.hover) != pointer.hover;
    if let Some(paddle) = paddle {
        let step = heading * settings.size * time.delta_secs_f64().min(0.1) / CROSSING_SECONDS;
        let by_keys = (heading != DVec2::ZERO).then(|| paddle.shape.bounds().center() + step);
        let by_pointer =
            pointer.hover.filter(|_| has_moved).map(|at| in_arena(at, &view, &settings));
        // Rounding to the millimetre keeps a recorded solution short.
        let place =
            by_keys.or(by_pointer).map(|place| (place * 1000.0).round() / 1000.0 + DVec2::ZERO);
        input.pointer = place.or(input.pointer);
    }
    steering.0 = (input != *current).then_some(input);
    Ok(())
}

pub(super) fn apply(mut steering: ResMut<Steering>, mut edits: ResMut<EditQueue>) {
    steering.0.take().into_iter().for_each(|input| edits.steer(Edit::Input(input)));
}
