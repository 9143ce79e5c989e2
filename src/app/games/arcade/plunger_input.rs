//! Pulling the plunger with a key, the mouse or a finger, and drawing it.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Event, Key},
};

use super::{launcher::Launcher, plunger::Plunger, rules::Arcade};
use crate::app::{
    play::{Phase, Play, PlayRequest, input::REACH},
    session::playback::Playback,
    tools::pointer::{Pointer, PointerEvent},
    view::{
        camera::{Viewpoint, screen_direction},
        canvas::Canvas,
        palette::{blend, colors, faded},
    },
};

const KEYS: [Key; 2] = [Key::Space, Key::ArrowDown];
/// Holding for this many seconds pulls it all the way, and so does a drag of this many points.
const FULL_SECONDS: f64 = 1.0;
const FULL_DRAG: f32 = 110.0;
const COILS: u8 = 9;

/// What holds the plunger.
#[derive(Clone, Copy)]
pub(super) enum Grip {
    Key,
    /// A press that has not moved pulls as a key does.
    Press(Vec2),
    Drag(Vec2),
}

pub(super) fn pull(
    mut contexts: EguiContexts,
    pointer: Res<Pointer>,
    time: Res<Time<Real>>,
    playback: Res<Playback>,
    mut play: Play,
    mut arcade: ResMut<Arcade>,
    mut grip: Local<Option<Grip>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let Launcher::Plunger(plunger) = &mut arcade.launcher else { return Ok(()) };
    if context.current_pass_index() > 0 {
        return Ok(());
    }
    let is_new_key = |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if KEYS.contains(key));
    let (events, is_key_down) =
        context.input(|it| (it.events.clone(), KEYS.iter().any(|&key| it.key_down(key))));
    if events.iter().any(is_new_key) && !context.egui_wants_keyboard_input() {
        grip.get_or_insert(Grip::Key);
    }
    let mut pull = plunger.pull.unwrap_or(0.0);
    let mut is_let_go = matches!(*grip, Some(Grip::Key)) && !is_key_down;
    for &stroke in &pointer.events {
        match (stroke, *grip) {
            (PointerEvent::Press(at), None) => *grip = Some(Grip::Press(at)),
            (PointerEvent::Drag(at), Some(Grip::Press(from))) if at.distance(from) < REACH => {}
            (PointerEvent::Drag(at), Some(Grip::Press(from) | Grip::Drag(from))) => {
                *grip = Some(Grip::Drag(from));
                pull = f64::from((from - at).dot(screen_direction(plunger.forward)) / FULL_DRAG);
            }
            (PointerEvent::Release(_), Some(Grip::Press(_) | Grip::Drag(_))) => is_let_go = true,
            (PointerEvent::Cancel, _) => *grip = None,
            _ => {}
        }
    }
    if play.phase() != Phase::Ready
        || playback.is_held
        || events.contains(&Event::WindowFocused(false))
    {
        *grip = None;
    }
    if let Some(Grip::Key | Grip::Press(_)) = *grip {
        pull += time.delta_secs_f64() / FULL_SECONDS;
    }
    plunger.pull = grip.map(|_| pull.clamp(0.0, 1.0));
    if grip.take_if(|_| is_let_go).is_some() {
        play.request(PlayRequest::Go);
    }
    plunger.is_held = grip.is_some();
    Ok(())
}

/// Draws the head, the spring, and an arrow that grows with the pull.
pub(super) fn draw(view: Res<Viewpoint>, arcade: Res<Arcade>, mut canvas: ResMut<Canvas>) {
    let Launcher::Plunger(plunger @ Plunger { forward, ball_radius, .. }) = arcade.launcher else {
        return;
    };
    let (pull, radius) = (plunger.pull.unwrap_or(0.0), view.lens.points(ball_radius));
    let (ahead, ball) = (radius * screen_direction(forward), view.lens.screen(plunger.seat(pull)));
    let (head, foot) = (ball - 1.4 * ahead, view.lens.screen(plunger.seat(1.0)) - 3.0 * ahead);
    let color = blend(colors().warning, colors().reversal, pull as f32);
    let coil = |step: u8| {
        let side = if step.is_multiple_of(2) { 0.8 } else { -0.8 };
        head.lerp(foot, f32::from(step) / f32::from(COILS)) + side * ahead.perp()
    };
    (0..COILS).for_each(|step| canvas.line(coil(step), coil(step + 1), 2.0, colors().wall));
    for (end, color) in [(foot, colors().wall), (head, color)] {
        canvas.line(end - 0.8 * ahead.perp(), end + 0.8 * ahead.perp(), 0.7 * radius, color);
    }
    if plunger.is_held {
        let from = view.lens.screen(plunger.rest) + 2.0 * ahead;
        let to = |pull: f32| from + (2.0 + 20.0 * pull) * ahead;
        canvas.line(from, to(1.0), 0.6 * radius, faded(colors().text, 0.15));
        canvas.arrow(from, to(pull as f32), 0.6 * radius, color);
    }
}
