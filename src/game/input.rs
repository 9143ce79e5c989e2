//! What the pointer and the keys do in a game: aim, place walls, and lead.

use bevy::{math::DVec2, prelude::*};

use super::{
    Game, Request, Requests, Stage,
    rally::Rally,
    round::{Outcome, Round},
};
use crate::{
    catalogue,
    files::{Document, FileRequest},
    physics::{Clock, Velocity, WorldSettings},
    tools::{
        commands::Command,
        pointer::{Pointer, Stroke, in_arena},
    },
    view::camera::Viewpoint,
};

/// In points: how near a wall's end a press must be, and the least drag that draws.
const REACH: f32 = 12.0;
/// In degrees, for each press of an arrow key.
const NUDGE: f64 = 0.5;

#[derive(Resource, Default)]
pub(super) struct Hand {
    /// The wall that is being drawn: its fixed end, and the one that follows the pointer.
    pub sketch: Option<[DVec2; 2]>,
    /// The player's other walls, while one is drawn.
    others: Vec<[DVec2; 2]>,
    /// Whether the press began while planning. One that asks for a retry must not also shoot.
    is_planning: bool,
    last_hover: Option<Vec2>,
}

pub(super) fn obey(
    mut commands: MessageReader<Command>,
    round: Option<Res<Round>>,
    (mut game, mut requests, mut document): (ResMut<Game>, ResMut<Requests>, ResMut<Document>),
) {
    let has_won = round.is_some_and(|round| matches!(round.outcome, Some(Outcome::Won { .. })));
    let can_aim = game.level().is_some_and(|level| level.shot.is_some());
    for &command in commands.read() {
        match (command, game.stage) {
            (Command::TogglePause, Stage::Planning) => requests.0.push(Request::Go),
            (Command::TogglePause, Stage::Running) => game.is_paused ^= true,
            (Command::TogglePause, Stage::Over) => {
                match catalogue::after(&document).filter(|_| has_won && !game.is_trial()) {
                    Some(next) => document.request(FileRequest::OpenBuiltIn(next.built_in)),
                    None => requests.0.push(Request::Retry),
                }
            }
            (Command::Reset, _) => requests.0.push(Request::Retry),
            (Command::Undo, Stage::Planning) => drop(game.plan.walls.pop()),
            (Command::Step | Command::StepBack, Stage::Planning) if can_aim => {
                let nudge = if command == Command::Step { NUDGE } else { -NUDGE };
                game.plan.heading = Some((game.plan.heading.unwrap_or(0.0) + nudge) % 360.0);
            }
            _ => {}
        }
    }
}

pub(super) fn point(
    (view, settings, clock): (Res<Viewpoint>, Res<WorldSettings>, Res<Clock>),
    (rally, mut round): (Option<Res<Rally>>, Option<ResMut<Round>>),
    (mut pointer, mut hand): (ResMut<Pointer>, ResMut<Hand>),
    (mut game, mut requests): (ResMut<Game>, ResMut<Requests>),
) {
    let scene = game.scene.clone();
    let level = scene.presentation.level.clone().unwrap_or_default();
    let place = |at: Vec2| (in_arena(at, &view, &settings) * 1000.0).round() / 1000.0 + DVec2::ZERO;
    let aim = |game: &mut Game, at: Vec2| {
        if let Some(ball) =
            scene.balls.first().filter(|_| level.shot.is_some() && game.stage == Stage::Planning)
        {
            game.plan.heading = Some(
                (Velocity(view.lens.world(at) - ball.position).heading() * 10.0).round() / 10.0,
            );
        }
    };
    let moved_to = pointer
        .hover
        .filter(|_| std::mem::replace(&mut hand.last_hover, pointer.hover) != pointer.hover);
    moved_to.into_iter().for_each(|at| aim(&mut game, at));
    if let Some((round, at)) = round
        .as_mut()
        .zip(pointer.hover)
        .filter(|_| level.lead && game.stage == Stage::Running && !game.is_paused)
    {
        let now = clock.seconds(&settings);
        round.targets.pop_if(|(time, _)| *time == now);
        if round.targets.last().is_none_or(|&(_, target)| target != place(at)) {
            round.targets.push((now, place(at)));
        }
    }

    let longest = rally.as_ref().map_or(level.wall_length, |rally| rally.rules.wall_length);
    for stroke in std::mem::take(&mut pointer.strokes) {
        let draws = if rally.is_some() {
            game.stage != Stage::Over
        } else {
            level.walls > 0 && game.stage == Stage::Planning
        };
        match stroke {
            Stroke::Press(_) if game.is_paused => game.is_paused = false,
            Stroke::Press(at) => {
                hand.is_planning = game.stage == Stage::Planning;
                hand.sketch =
                    draws.then(|| take_wall(&mut game, &view, at).unwrap_or([place(at); 2]));
                hand.others = game.plan.walls.clone();
                if game.stage == Stage::Over && rally.is_none() {
                    requests.0.push(Request::Retry);
                }
            }
            Stroke::Drag(at) | Stroke::Release(at) => {
                if let Some([from, to]) = &mut hand.sketch {
                    *to = *from + (place(at) - *from).clamp_length_max(longest);
                }
                aim(&mut game, at);
                let wall = hand
                    .sketch
                    .filter(|[from, to]| draws && view.lens.points(from.distance(*to)) > REACH);
                if draws && rally.is_none() && hand.sketch.is_some() {
                    // It is in the plan at once, so that the preview follows the pointer. One too
                    // many replaces the oldest, which is quicker than removing that first.
                    let mut walls: Vec<_> = hand.others.iter().copied().chain(wall).collect();
                    game.plan.walls = walls.split_off(walls.len().saturating_sub(level.walls));
                }
                if matches!(stroke, Stroke::Release(_)) {
                    hand.sketch = None;
                    requests.0.extend(wall.filter(|_| rally.is_some()).map(Request::RallyWall));
                    let starts =
                        rally.is_some() || level.shot.is_some() || (level.lead && wall.is_none());
                    if std::mem::take(&mut hand.is_planning) && starts {
                        requests.0.push(Request::Go);
                    }
                }
            }
            Stroke::Cancel => {
                hand.is_planning = false;
                if hand.sketch.take().is_some() && draws {
                    game.plan.walls = std::mem::take(&mut hand.others);
                }
            }
        }
    }
}

/// Takes up the player's wall that is under the pointer: by an end to move that, or else to remove it.
fn take_wall(game: &mut Game, view: &Viewpoint, at: Vec2) -> Option<[DVec2; 2]> {
    let distance = |wall: &[DVec2; 2]| {
        let [from, to] = wall.map(|end| view.lens.screen(end));
        at.distance(
            from.lerp(to, ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)),
        )
    };
    let [from, to] =
        game.plan.walls.remove(game.plan.walls.iter().position(|wall| distance(wall) < REACH)?);
    [[from, to], [to, from]]
        .into_iter()
        .find(|[_, held]| view.lens.screen(*held).distance(at) < 1.5 * REACH)
}
