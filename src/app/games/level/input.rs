//! What the keys and the pointer do in a level: aim, place walls, and lead.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    game::LevelGame,
    round::{Round, record_move},
};
use crate::app::{
    play::{
        Phase, Play, PlayRequest,
        input::{AIM_STEP, REACH, place_under},
    },
    session::Attempt,
    tools::{
        commands::Command,
        pointer::{Pointer, PointerEvent},
        steering::Steering,
    },
    view::camera::Viewpoint,
};
use crate::physics::{Clock, Velocity, WorldSettings};
use crate::scene::game::Plan;

#[derive(SystemParam)]
pub(super) struct Player<'w> {
    view: Res<'w, Viewpoint>,
    settings: Res<'w, WorldSettings>,
    attempt: Res<'w, Attempt>,
    game: ResMut<'w, LevelGame>,
    play: Play<'w>,
}

pub(super) fn follow_keys(
    mut commands: MessageReader<Command>,
    play: Play,
    mut game: ResMut<LevelGame>,
) {
    for &command in commands.read().filter(|_| play.phase() == Phase::Ready) {
        match command {
            Command::Undo => _ = game.plan.walls.pop(),
            Command::Step | Command::StepBack if game.level.shot.is_some() => {
                let turn = if command == Command::Step { AIM_STEP } else { -AIM_STEP };
                game.plan.heading = Some((game.plan.heading.unwrap_or(0.0) + turn) % 360.0);
            }
            _ => {}
        }
    }
}

/// The round records the player's moves and plays them back, so that a solution replays exactly.
pub(super) fn aim_and_record(
    pointer: Res<Pointer>,
    clock: Res<Clock>,
    mut steering: ResMut<Steering>,
    mut player: Player,
    round: Option<ResMut<Round>>,
) {
    if let Some(at) = pointer.hover.filter(|&at| player.game.last_hover.replace(at) != Some(at)) {
        player.aim(at);
    }
    let (Some(mut round), now) = (round, clock.seconds(&player.settings)) else { return };
    steering.0.take().into_iter().for_each(|input| round.record(now, input));
    let is_leading = player.game.level.lead && player.play.phase() == Phase::Running;
    if let Some(at) = pointer.hover.filter(|_| is_leading) {
        record_move(&mut round.targets, now, player.place(at));
    }
}

pub(super) fn follow_strokes(pointer: Res<Pointer>, mut player: Player) {
    for &stroke in &pointer.events {
        match stroke {
            PointerEvent::Press(at) => player.press(at),
            PointerEvent::Drag(at) => player.drag(at),
            PointerEvent::Release(at) => player.release(at),
            PointerEvent::Cancel => player.cancel(),
        }
    }
}

impl Player<'_> {
    fn place(&self, at: Vec2) -> DVec2 {
        place_under(at, &self.view, &self.settings)
    }

    fn is_ready(&self) -> bool {
        self.play.phase() == Phase::Ready
    }

    fn can_build(&self) -> bool {
        self.is_ready() && self.game.level.walls > 0
    }

    fn aim(&mut self, at: Vec2) {
        let can_aim = self.is_ready() && self.game.level.shot.is_some();
        if let Some(ball) = self.attempt.scene.balls.first().filter(|_| can_aim) {
            let heading = Velocity(self.view.lens.world(at) - ball.motion.position).heading();
            self.game.plan.heading = Some((heading * 10.0).round() / 10.0);
        }
    }

    /// The sketch, if it is long enough to count.
    fn drawn_wall(&self) -> Option<[DVec2; 2]> {
        let is_long = |[from, to]: &[DVec2; 2]| self.view.lens.points(from.distance(*to)) > REACH;
        self.game.sketch.filter(|wall| self.can_build() && is_long(wall))
    }

    fn press(&mut self, at: Vec2) {
        let (dot, can_build) = ([self.place(at); 2], self.can_build());
        self.game.was_ready = self.is_ready();
        let game = &mut *self.game;
        game.sketch = can_build.then(|| take_wall(&mut game.plan, &self.view, at).unwrap_or(dot));
        game.other_walls.clone_from(&game.plan.walls);
        // A finger cannot hover, so its first touch must already lead.
        let only_leads = game.level.lead && game.level.shot.is_none() && game.level.walls == 0;
        match self.play.phase() {
            Phase::Ready if only_leads => self.play.request(PlayRequest::Go),
            Phase::Over => self.play.request(PlayRequest::Retry),
            _ => {}
        }
    }

    fn drag(&mut self, at: Vec2) {
        self.aim(at);
        let Some([from, _]) = self.game.sketch.filter(|_| self.can_build()) else { return };
        let to = from + (self.place(at) - from).clamp_length_max(self.game.level.wall_length);
        self.game.sketch = Some([from, to]);
        // The wall is in the plan at once, so that the preview follows the pointer.
        let walls = self.game.other_walls.iter().copied().chain(self.drawn_wall()).collect();
        self.game.plan = self.game.level.confine(&Plan { walls, ..self.game.plan.clone() });
    }

    fn release(&mut self, at: Vec2) {
        self.drag(at);
        let level = &self.game.level;
        let starts = level.shot.is_some() || (level.lead && self.drawn_wall().is_none());
        self.game.sketch = None;
        if std::mem::take(&mut self.game.was_ready) && starts {
            self.play.request(PlayRequest::Go);
        }
    }

    fn cancel(&mut self) {
        self.game.was_ready = false;
        if self.game.sketch.take().is_some() && self.can_build() {
            self.game.plan.walls = std::mem::take(&mut self.game.other_walls);
        }
    }
}

/// Takes up the player's wall that is under the pointer: by an end to move that, or else to remove it.
fn take_wall(plan: &mut Plan, view: &Viewpoint, at: Vec2) -> Option<[DVec2; 2]> {
    let distance = |wall: &[DVec2; 2]| {
        let [from, to] = wall.map(|end| view.lens.screen(end));
        at.distance(
            from.lerp(to, ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)),
        )
    };
    let [from, to] = plan.walls.remove(plan.walls.iter().position(|wall| distance(wall) < REACH)?);
    [[from, to], [to, from]]
        .into_iter()
        .find(|[_, held]| view.lens.screen(*held).distance(at) < 1.5 * REACH)
}
