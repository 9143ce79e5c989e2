//! The tables that make a scene a lesson, a level, or another game.

use bevy::prelude::default;

use super::whole;
use crate::scene::{
    Scene, SceneError,
    cause::cause,
    keys::*,
    lesson::Lesson,
    level::{GameRules, Level},
    table::Table,
};

pub(super) fn read(top: &Table, scene: &mut Scene) -> Result<(), SceneError> {
    top.exclusive("rally", &["level", "lesson"])?;
    top.exclusive("arcade", &["level", "rally"])?;
    // Its boards come from the seed, and would replace all of these.
    let replaced = [
        "ball",
        "swarm",
        "wall",
        "emitter",
        "drain",
        "goal",
        "hazard",
        "gem",
        "seek",
        "counter",
        "label",
        "experiment",
    ];
    top.exclusive("cascade", &[&replaced[..], &["level", "rally", "arcade", "lesson"]].concat())?;
    if let Some(table) = top.table("cascade")? {
        scene.rules.game = Some(GameRules::Cascade(whole(&table, &CASCADE, default())?));
    }
    if let Some(table) = top.table("arcade")? {
        scene.rules.game = Some(GameRules::Arcade(whole(&table, &ARCADE, default())?));
    }
    if let Some(table) = top.table("lesson")? {
        let vectors = table.has(&["a", "b"]).then(default);
        scene.presentation.lesson = Some(whole(&table, &LESSON, Lesson { vectors, ..default() })?);
        table.refuse(scene.balls.is_empty().then_some("mistake"), || {
            cause!("needs-ball", "needs a [[ball]] for its ghost to start from")
        })?;
    }
    if let Some(table) = top.table("level")? {
        let level: Level = whole(&table, &LEVEL, default())?;
        table.refuse((level.needed == Some(0)).then_some("needed"), || {
            cause!("needed", "must be 1 or more, or the level wins by itself")
        })?;
        table.refuse((level.walls > 0).then_some("shot"), || {
            cause!(
                "shot-and-walls",
                "cannot go with walls, as both need a drag. Keep one of the two."
            )
        })?;
        scene.rules.game = Some(GameRules::Level(Box::new(level)));
    }
    // The window saves a lesson that has been made a game with both tables, so such a file opens.
    if let Some((lesson, game)) =
        top.table("lesson")?.zip(["level", "arcade"].into_iter().find(|game| top.has(&[game])))
    {
        lesson.warn(cause!(
            "lesson-in-game",
            "is not shown, since [{game}] makes the scene a game. For the lesson, remove [{game}].",
            game
        ));
    }
    if let Some(table) = top.table("rally")? {
        scene.rules.game = Some(GameRules::Rally(whole(&table, &RALLY, default())?));
    }
    if let Some(table) = top.table("solution")? {
        let Some(GameRules::Level(level)) = &mut scene.rules.game else {
            return Err(table.error(cause!("needs-level", "needs a [level] table")));
        };
        level.solution = Some(whole(&table, &SOLUTION, default())?);
    }
    Ok(())
}
