//! What the pointer does in a game: aim, place walls, and lead.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{Game, Phase, Request, Requests};
use crate::app::{
    round::Round,
    tools::pointer::{Pointer, Stroke, in_arena},
    view::camera::Viewpoint,
};
use crate::physics::{Clock, Velocity, WorldSettings};
use crate::scene::level::{Level, Plan};

/// In points: how near a wall's end a press must be, and the least drag that draws.
const REACH: f32 = 12.0;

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

#[derive(SystemParam)]
pub(super) struct Player<'w> {
    view: Res<'w, Viewpoint>,
    settings: Res<'w, WorldSettings>,
    hand: ResMut<'w, Hand>,
    game: ResMut<'w, Game>,
    requests: ResMut<'w, Requests>,
}

pub(super) fn aim_and_lead(
    pointer: Res<Pointer>,
    clock: Res<Clock>,
    mut player: Player,
    round: Option<ResMut<Round>>,
) {
    let Some(at) = pointer.hover else { return };
    if player.hand.last_hover.replace(at) != Some(at) {
        player.aim(at);
    }
    let game = &player.game;
    let leads = game.level().is_some_and(|level| level.lead) && game.phase == Phase::Running;
    if let Some(mut round) = round.filter(|_| leads && !game.is_paused) {
        let (now, target) = (clock.seconds(&player.settings), player.place(at));
        round.targets.pop_if(|(time, _)| *time == now);
        if round.targets.last().is_none_or(|&(_, last)| last != target) {
            round.targets.push((now, target));
        }
    }
}

pub(super) fn follow_strokes(mut pointer: ResMut<Pointer>, mut player: Player) {
    for stroke in std::mem::take(&mut pointer.strokes) {
        match stroke {
            Stroke::Press(_) if player.game.is_paused => player.game.is_paused = false,
            Stroke::Press(at) => player.press(at),
            Stroke::Drag(at) => player.drag(at),
            Stroke::Release(at) => player.release(at),
            Stroke::Cancel => player.cancel(),
        }
    }
}

impl Player<'_> {
    /// To the millimetre, so that a recorded solution is short.
    fn place(&self, at: Vec2) -> DVec2 {
        (in_arena(at, &self.view, &self.settings) * 1000.0).round() / 1000.0 + DVec2::ZERO
    }

    fn aim(&mut self, at: Vec2) {
        let game = &mut *self.game;
        let can_aim = game.level().is_some_and(|level| level.shot.is_some());
        if let Some(ball) =
            game.scene.balls.first().filter(|_| can_aim && game.phase == Phase::Planning)
        {
            let heading = Velocity(self.view.lens.world(at) - ball.motion.position).heading();
            game.plan.heading = Some((heading * 10.0).round() / 10.0);
        }
    }

    /// The longest wall that may be drawn now, if any may.
    fn wall_length(&self) -> Option<f64> {
        match (self.game.level(), self.game.phase) {
            (Some(level), Phase::Planning) if level.walls > 0 => Some(level.wall_length),
            (Some(_), _) | (_, Phase::Over) => None,
            (None, _) => self.game.scene.rules.rally.map(|rules| rules.wall_length),
        }
    }

    /// The sketch, if it is long enough to count.
    fn drawn_wall(&self) -> Option<[DVec2; 2]> {
        let is_long = |[from, to]: &[DVec2; 2]| self.view.lens.points(from.distance(*to)) > REACH;
        self.wall_length().and(self.hand.sketch).filter(is_long)
    }

    fn press(&mut self, at: Vec2) {
        let dot = [self.place(at); 2];
        self.hand.is_planning = self.game.phase == Phase::Planning;
        self.hand.sketch =
            self.wall_length().map(|_| take_wall(&mut self.game, &self.view, at).unwrap_or(dot));
        self.hand.others = self.game.plan.walls.clone();
        // A finger cannot hover, so its first touch must already lead.
        let only_leads = |level: &Level| level.lead && level.shot.is_none() && level.walls == 0;
        if self.hand.is_planning && self.game.level().is_some_and(only_leads) {
            self.requests.0.push(Request::Go);
        }
        if self.game.phase == Phase::Over && self.game.level().is_some() {
            self.requests.0.push(Request::Retry);
        }
    }

    fn drag(&mut self, at: Vec2) {
        self.aim(at);
        let Some(([from, _], longest)) = self.hand.sketch.zip(self.wall_length()) else { return };
        self.hand.sketch = Some([from, from + (self.place(at) - from).clamp_length_max(longest)]);
        if let Some(level) = self.game.level() {
            // It is in the plan at once, so that the preview follows the pointer.
            let walls = self.hand.others.iter().copied().chain(self.drawn_wall()).collect();
            self.game.plan = level.confine(&Plan { walls, ..self.game.plan.clone() });
        }
    }

    fn release(&mut self, at: Vec2) {
        self.drag(at);
        let (wall, level) = (self.drawn_wall(), self.game.level());
        self.hand.sketch = None;
        self.requests.0.extend(wall.filter(|_| level.is_none()).map(Request::RallyWall));
        let starts =
            level.is_none_or(|level| level.shot.is_some() || (level.lead && wall.is_none()));
        if std::mem::take(&mut self.hand.is_planning) && starts {
            self.requests.0.push(Request::Go);
        }
    }

    fn cancel(&mut self) {
        self.hand.is_planning = false;
        if self.hand.sketch.take().is_some() && self.wall_length().is_some() {
            self.game.plan.walls = std::mem::take(&mut self.hand.others);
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
