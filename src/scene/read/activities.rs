//! The tables that make a scene a lesson, a level or a rally.

use bevy::math::DVec2;

use super::{home, point};
use crate::scene::{
    Scene, SceneError,
    cause::cause,
    field::Field,
    lesson::{Lesson, Mistake, Page},
    level::{Level, Plan, RallyRules},
    limits,
    table::Table,
};

pub(super) const LESSON: &[&str] = &["text", "try", "lab", "mistake", "a", "b"];
pub(super) const LEVEL: &[&str] = &[
    "hint",
    "seconds",
    "needed",
    "shot",
    "preview",
    "walls",
    "wall_length",
    "wall_restitution",
    "choose_k",
    "choose_angle",
    "lead",
];
const SOLUTION: &[&str] = &["heading", "walls", "restitution", "reverse_angle", "targets"];
const RALLY: &[&str] = &["speedup", "wall_length", "wall_seconds"];

pub(super) fn read(top: &Table, scene: &mut Scene) -> Result<(), SceneError> {
    top.exclusive("rally", &["level", "lesson"])?;
    scene.presentation.lesson =
        top.table("lesson")?.map(|table| lesson(&table, scene)).transpose()?;
    scene.presentation.level = top.table("level")?.as_ref().map(level).transpose()?;
    scene.presentation.rally = top.table("rally")?.as_ref().map(rally).transpose()?;
    if let Some(table) = top.table("solution")? {
        let level = scene
            .presentation
            .level
            .as_mut()
            .ok_or_else(|| table.error(cause!("needs-level", "needs a [level] table")))?;
        level.solution = Some(solution(&table)?);
    }
    Ok(())
}

fn lesson(table: &Table, scene: &Scene) -> Result<Lesson, SceneError> {
    table.check_keys(&[LESSON], home)?;
    let mut lesson =
        Lesson { text: table.required("text", "\"A ball falls.\"")?.text()?, ..Lesson::default() };
    table.read("try", &mut lesson.task, Field::text)?;
    lesson.page = table.optional("lab", |field| field.word(&Page::WORDS))?;
    lesson.mistake = table.optional("mistake", |field| match scene.balls[..] {
        [] => {
            Err(field.error(cause!("needs-ball", "needs a [[ball]] for its ghost to start from")))
        }
        _ => field.word(&Mistake::WORDS),
    })?;
    if table.get("a")?.or(table.get("b")?).is_some() {
        lesson.vectors = Some([
            point(&table.required("a", "[2, 1]")?)?,
            point(&table.required("b", "[-1, 1]")?)?,
        ]);
    }
    Ok(lesson)
}

fn level(table: &Table) -> Result<Level, SceneError> {
    table.check_keys(&[LEVEL], home)?;
    let mut level = Level::default();
    table.read("hint", &mut level.hint, Field::text)?;
    table.numbers([
        ("seconds", &mut level.seconds, limits::LEVEL_SECONDS),
        ("preview", &mut level.preview, limits::PREVIEW_SECONDS),
        ("wall_length", &mut level.wall_length, limits::PLAYERS_WALL),
    ])?;
    level.needed =
        table.optional("needed", |field| match field.whole(limits::BODIES as u64)? {
            0 => {
                Err(field.error(cause!("needed", "must be 1 or more, or the level wins by itself")))
            }
            needed => Ok(needed as usize),
        })?;
    table.read("walls", &mut level.walls, |field| {
        Ok(field.whole(limits::PLAYERS_WALLS)? as usize)
    })?;
    table.read("choose_angle", &mut level.choose_angle, Field::boolean)?;
    table.read("lead", &mut level.lead, Field::boolean)?;
    level.wall_restitution = table.optional("wall_restitution", Field::restitution)?;
    level.choose_k =
        table.optional("choose_k", |field| {
            match field.numbers("[least, most]", limits::RESTITUTION)? {
                [least, most] if least <= most => Ok([least, most]),
                _ => Err(field
                    .error(cause!("smaller-first", "must be [least, most], the smaller first"))),
            }
        })?;
    level.shot = table.optional("shot", |field| match level.walls {
        0 => field.number(limits::MAX_SPEED),
        _ => Err(field.error(cause!(
            "shot-and-walls",
            "cannot go with walls, as both need a drag. Keep one of the two."
        ))),
    })?;
    Ok(level)
}

fn solution(table: &Table) -> Result<Plan, SceneError> {
    table.check_keys(&[SOLUTION], home)?;
    let mut plan = Plan {
        heading: table.optional("heading", |field| field.number(limits::ANGLE))?,
        restitution: table.optional("restitution", Field::restitution)?,
        reverse_angle: table
            .optional("reverse_angle", |field| field.number(limits::REVERSE_ANGLE))?,
        ..Plan::default()
    };
    table.read("walls", &mut plan.walls, |list| {
        let ends = |[x0, y0, x1, y1]: [f64; 4]| [DVec2::new(x0, y0), DVec2::new(x1, y1)];
        list.list("[[-1, 0, 1, 0]]", |item| {
            item.numbers("[x1, y1, x2, y2]", limits::COORDINATE).map(ends)
        })
    })?;
    table.read("targets", &mut plan.targets, |list| {
        let target = |[time, x, y]: [f64; 3]| (time, DVec2::new(x, y));
        let read = |item: &Field| item.numbers("[time, x, y]", limits::COORDINATE).map(target);
        match list.list("[[0.5, 1, 2]]", read)? {
            targets if targets.is_sorted_by_key(|&(time, _)| time) => Ok(targets),
            _ => Err(list.error(cause!("time-order", "must be in time order"))),
        }
    })?;
    Ok(plan)
}

fn rally(table: &Table) -> Result<RallyRules, SceneError> {
    table.check_keys(&[RALLY], home)?;
    let mut rules = RallyRules::default();
    table.numbers([
        ("speedup", &mut rules.speedup, 1.0..=2.0),
        ("wall_length", &mut rules.wall_length, limits::PLAYERS_WALL),
        ("wall_seconds", &mut rules.wall_seconds, limits::LEVEL_SECONDS),
    ])?;
    Ok(rules)
}
