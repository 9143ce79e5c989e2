//! The table that makes a scene a lesson.

use bevy::prelude::default;

use super::whole;
use crate::scene::{Scene, SceneError, cause::cause, keys::LESSON, lesson::Lesson, table::Table};

pub(super) fn read(top: &Table, scene: &mut Scene) -> Result<(), SceneError> {
    if let Some(table) = top.table("lesson")? {
        let vectors = table.has(&["a", "b"]).then(default);
        scene.presentation.lesson = Some(whole(&table, &LESSON, Lesson { vectors, ..default() })?);
        table.refuse(scene.balls.is_empty().then_some("mistake"), || {
            cause!("needs-ball", "needs a [[ball]] for its ghost to start from")
        })?;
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
    Ok(())
}
