//! What the sandbox's keys mean in a game.

use bevy::prelude::*;

use super::{Game, Phase, Request, Requests};
use crate::app::{
    catalogue,
    files::{Document, FileRequest, Files},
    round::{Outcome, Round},
    tools::commands::Command,
};

/// In degrees, for each press of an arrow key.
const NUDGE: f64 = 0.5;

pub(super) fn obey(
    mut commands: MessageReader<Command>,
    round: Option<Res<Round>>,
    document: Res<Document>,
    mut game: ResMut<Game>,
    mut requests: ResMut<Requests>,
    mut files: ResMut<Files>,
) {
    let has_won = round.is_some_and(|round| matches!(round.outcome, Some(Outcome::Won { .. })));
    let can_aim = game.level().is_some_and(|level| level.shot.is_some());
    for &command in commands.read() {
        match (command, game.phase) {
            (Command::TogglePause, Phase::Planning) => requests.0.push(Request::Go),
            (Command::TogglePause, Phase::Running) => game.is_paused ^= true,
            (Command::TogglePause, Phase::Over) => {
                match document
                    .built_in()
                    .and_then(catalogue::after)
                    .filter(|_| has_won && !game.is_trial)
                {
                    Some(next) => files.request(FileRequest::OpenBuiltIn(next.built_in)),
                    None => requests.0.push(Request::Retry),
                }
            }
            (Command::Reset, _) => requests.0.push(Request::Retry),
            (Command::Undo, Phase::Planning) => drop(game.plan.walls.pop()),
            (Command::Step | Command::StepBack, Phase::Planning) if can_aim => {
                let nudge = if command == Command::Step { NUDGE } else { -NUDGE };
                game.plan.heading = Some((game.plan.heading.unwrap_or(0.0) + nudge) % 360.0);
            }
            _ => {}
        }
    }
}
