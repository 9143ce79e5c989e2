//! The tables of a lesson, a level or a rally.

use std::fmt::{self, Write};

use bevy::math::DVec2;

use super::{Value, Writer, word};
use crate::scene::{
    Scene,
    lesson::{Mistake, Page},
    level::{Level, Plan},
};

impl Writer {
    pub(super) fn activities(&mut self, scene: &Scene) -> fmt::Result {
        let shown = &scene.presentation;
        if let Some(lesson) = &shown.lesson {
            writeln!(self, "\n[lesson]")?;
            self.key("text", &*lesson.text)?;
            self.unless("try", &*lesson.task, "")?;
            self.optional("lab", lesson.page.map(|page| word(&Page::WORDS, page)))?;
            let mistake = lesson.mistake.filter(|_| !scene.balls.is_empty());
            self.optional("mistake", mistake.map(|mistake| word(&Mistake::WORDS, mistake)))?;
            self.optional("a", lesson.vectors.map(|[a, _]| a))?;
            self.optional("b", lesson.vectors.map(|[_, b]| b))?;
        }
        if let Some(rules) = shown.rally.filter(|_| shown.level.is_none()) {
            writeln!(self, "\n[rally]")?;
            self.key("speedup", rules.speedup)?;
            self.key("wall_length", rules.wall_length)?;
            self.key("wall_seconds", rules.wall_seconds)?;
        }
        shown.level.as_ref().map_or(Ok(()), |level| self.level(level))
    }

    fn level(&mut self, level: &Level) -> fmt::Result {
        let usual = Level::default();
        writeln!(self, "\n[level]")?;
        self.unless("hint", &*level.hint, "")?;
        self.key("seconds", level.seconds)?;
        self.optional("needed", level.needed.map(|needed| needed as u64))?;
        self.optional("shot", level.shot)?;
        self.unless("preview", level.preview, usual.preview)?;
        self.unless("walls", level.walls as u64, 0)?;
        self.unless("wall_length", level.wall_length, usual.wall_length)?;
        self.optional("wall_restitution", level.wall_restitution)?;
        self.optional("choose_k", level.choose_k.map(DVec2::from))?;
        self.unless("choose_angle", level.choose_angle, false)?;
        self.unless("lead", level.lead, false)?;
        level.solution.as_ref().map_or(Ok(()), |plan| self.solution(plan))
    }

    fn solution(&mut self, plan: &Plan) -> fmt::Result {
        let row = |numbers: &[f64]| {
            format!(
                "[{}]",
                numbers
                    .iter()
                    .map(|number| number.toml().to_string())
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        };
        writeln!(self, "\n[solution]")?;
        self.optional("heading", plan.heading)?;
        self.optional("restitution", plan.restitution)?;
        self.optional("reverse_angle", plan.reverse_angle)?;
        self.list("walls", plan.walls.iter().map(|[from, to]| row(&[from.x, from.y, to.x, to.y])))?;
        self.list(
            "targets",
            plan.targets.iter().map(|&(time, target)| row(&[time, target.x, target.y])),
        )
    }
}
