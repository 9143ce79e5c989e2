//! The `[race]` table.

use bevy::{math::DVec2, prelude::default};

use super::{bodies::kind, home};
use crate::physics::geometry::Bounds;
use crate::scene::{
    Scene, SceneError, cause::cause, game::GameRules, keys::*, race::RaceRules, table::Table,
};

pub(super) fn read(top: &Table, scene: &mut Scene) -> Result<(), SceneError> {
    top.exclusive("race", &["level", "rally", "arcade", "cascade", "lesson"])?;
    let Some(table) = top.table("race")? else { return Ok(()) };
    table.check_keys(RACE.names().chain(KIND.names()), home)?;
    let rules =
        RaceRules { kind: kind(&table, Some(&scene.world))?, ..RACE.read(&table, default())? };
    // An edit may shrink the arena, and every save must open.
    let arena = Bounds::around(DVec2::ZERO, scene.world.reach());
    if !arena.overlaps(&rules.finish) {
        table.warn(cause!(
            "finish-outside",
            "the finish is outside the arena, so nobody can reach it"
        ));
    }
    scene.rules.game = Some(GameRules::Race(Box::new(rules)));
    Ok(())
}
