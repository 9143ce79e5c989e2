//! The tables that make a scene a game: their keys, and how they are read and written.

use std::fmt::{self, Write};

use super::{KIND, Key, Keys, Value, forms::*, key};
use crate::scene::{
    BodyKind, SceneError,
    cause::{Cause, cause},
    field::Field,
    game::{ArcadeRules, CascadeRules, GameRules, Level, Plan, RallyRules},
    limits::*,
    race::{End, RaceRules},
    table::Table,
};

pub(crate) const GAME_TABLES: [&str; 6] =
    ["level", "solution", "rally", "arcade", "cascade", "race"];

pub(crate) const LEVEL: Keys<Level> = Keys(&[
    key!("hint", hint, Field::text),
    key!("seconds", seconds, Field::number(LEVEL_SECONDS), always),
    key!("needed", needed, count(1.0..=BODIES as f64)),
    key!("shot", shot, Field::number(MAX_SPEED)),
    key!("preview", preview, Field::number(0.0..=20.0)),
    key!("walls", walls, count(0.0..=100.0)),
    key!("wall_length", wall_length, Field::number(PLAYERS_WALL)),
    key!("wall_restitution", wall_restitution, Field::restitution),
    key!("choose_k", choose_k, k_range),
    key!("choose_angle", choose_angle, Field::boolean),
    key!("lead", lead, Field::boolean),
]);

pub(crate) const SOLUTION: Keys<Plan> = Keys(&[
    key!("heading", heading, Field::number(ANGLE)),
    key!("restitution", restitution, Field::restitution),
    key!("reverse_angle", reverse_angle, Field::number(REVERSE_ANGLE)),
    key!("walls", walls, walls),
    key!("targets", targets, targets),
    key!("pointer", pointer, targets),
    key!("keys", keys, presses),
]);

pub(crate) const RALLY: Keys<RallyRules> = Keys(&[
    key!("speedup", speedup, Field::number(1.0..=2.0), always),
    key!("wall_length", wall_length, Field::number(PLAYERS_WALL), always),
    key!("wall_seconds", wall_seconds, Field::number(LEVEL_SECONDS), always),
]);

pub(crate) const ARCADE: Keys<ArcadeRules> = Keys(&[
    key!("lives", lives, whole_number(1.0..=99.0), always),
    key!("speedup", speedup, Field::number(1.0..=2.0)),
    key!("spread", spread, Field::number(0.0..=360.0)),
    key!("serve_again", serves_again, Field::boolean),
    key!("plunger", plunger, Field::number(FRACTION)),
]);

pub(crate) const CASCADE: Keys<CascadeRules> = Keys(&[key!("seed", seed, run_number)]);

/// Its table also has the keys of a body.
pub(crate) const RACE: Keys<RaceRules> = Keys(&[
    key!("start", start, region, required "[-2, 1, 2, 2]"),
    key!("finish", finish, region, required "[-3, -2, 3, -1.5]"),
    key!("generated", generated, region),
    key!("winner", win.end, Field::word of End),
    key!("winners", win.places, positive_count(1.0..=RACERS as f64)),
    key!("seed", seed, seed),
    key!("names", entrants, entrants),
    key!("restitution_changes", restitution_changes, restitution_changes),
]);

/// Says where a key goes that was put in the wrong table.
type Home = fn(&str) -> Option<Cause>;

pub(crate) fn read_game(top: &Table, home: Home) -> Result<Option<GameRules>, SceneError> {
    top.exclusive("rally", &["level", "lesson"])?;
    top.exclusive("arcade", &["level", "rally"])?;
    // Cascade's boards come from the seed, and would replace all of these.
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
    let game = [
        CASCADE.read_table(top, "cascade", home)?.map(GameRules::Cascade),
        ARCADE.read_table(top, "arcade", home)?.map(GameRules::Arcade),
        RALLY.read_table(top, "rally", home)?.map(GameRules::Rally),
        read_level(top, home)?.map(Box::new).map(GameRules::Level),
    ];
    Ok(game.into_iter().flatten().next())
}

fn read_level(top: &Table, home: Home) -> Result<Option<Level>, SceneError> {
    let Some((table, level)) = top.table("level")?.zip(LEVEL.read_table(top, "level", home)?)
    else {
        let no_level =
            |table: Table| Err(table.error(cause!("needs-level", "needs a [level] table")));
        return top.table("solution")?.map_or(Ok(None), no_level);
    };
    table.refuse((level.needed == Some(0)).then_some("needed"), || {
        cause!("needed", "must be 1 or more, or the level wins by itself")
    })?;
    table.refuse((level.walls > 0).then_some("shot"), || {
        cause!("shot-and-walls", "cannot go with walls, as both need a drag. Keep one of the two.")
    })?;
    Ok(Some(Level { solution: SOLUTION.read_table(top, "solution", home)?, ..level }))
}

pub(crate) fn write_game(out: &mut dyn Write, game: &GameRules) -> fmt::Result {
    match game {
        GameRules::Level(level) => {
            LEVEL.write_table(out, "[level]", level)?;
            level.solution.iter().try_for_each(|plan| SOLUTION.write_table(out, "[solution]", plan))
        }
        GameRules::Rally(rules) => RALLY.write_table(out, "[rally]", rules),
        GameRules::Arcade(rules) => ARCADE.write_table(out, "[arcade]", rules),
        GameRules::Cascade(rules) => CASCADE.write_table(out, "[cascade]", rules),
        GameRules::Race(rules) => {
            RACE.write_table(out, "[race]", rules)?;
            KIND.write(out, &rules.kind, &BodyKind::plain(rules.kind.hitbox))
        }
    }
}
