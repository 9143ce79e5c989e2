//! A lesson's questions, and whether the scene has what each is about.

use bevy::prelude::default;

use super::whole;
use crate::physics::{Control, WallDefinition};
use crate::scene::{
    Scene, SceneError,
    cause::cause,
    error::{excerpt, suggestion},
    fixture::Fixture,
    keys::PREDICTION,
    limits,
    prediction::{Measure, Prediction, not_a_choice},
    table::Table,
};

const NAMES_OFFERED: usize = 12;

pub(super) fn read(top: &Table, scene: &mut Scene) -> Result<(), SceneError> {
    let mut all = Vec::new();
    top.each("prediction", |table| {
        if scene.presentation.lesson.is_none() {
            return Err(table.error(cause!("needs-lesson", "needs a [lesson] table")));
        }
        if all.len() == limits::PREDICTIONS {
            let limit = limits::PREDICTIONS;
            let cause = cause!("predictions", "takes the lesson past {limit} questions", limit);
            return Err(table.error(cause));
        }
        let prediction = whole(table, &PREDICTION, default())?;
        check_answer(table, &prediction)?;
        warn_of_missing_parts(table, &prediction, scene);
        all.push(prediction);
        Ok(())
    })?;
    if let Some(lesson) = &mut scene.presentation.lesson {
        lesson.predictions = all;
    }
    Ok(())
}

fn check_answer(table: &Table, prediction: &Prediction) -> Result<(), SceneError> {
    let Prediction { choices, answer, measure, .. } = prediction;
    if !choices.is_empty() {
        table.required("answer", "1")?;
    } else if answer.is_none() && measure.is_none() {
        table.required("measure", "\"speed\"")?;
    }
    table.refuse(answer.is_some_and(|it| it > choices.len()).then_some("answer"), not_a_choice)
}

/// These are only warnings, as a lesson whose parts were erased in the window must still open.
fn warn_of_missing_parts(table: &Table, prediction: &Prediction, scene: &Scene) {
    let Prediction { body, set_up, .. } = prediction;
    let walls = || scene.fixtures.iter().filter_map(Fixture::wall);
    let counters = scene.fixtures.iter().filter(|it| matches!(it, Fixture::Counter(_))).count();
    let names = scene.balls.iter().filter_map(|ball| ball.name.as_deref());
    let unknown = body.as_deref().filter(|body| names.clone().all(|name| name != *body));
    let has_names = names.clone().next().is_some();
    if let Some(typed) = unknown.filter(|_| has_names) {
        table.warn(cause!(
            "unknown-body",
            "no [[ball]] has the name \"{name}\". {advice}",
            name = excerpt(typed),
            advice = suggestion(typed, names.take(NAMES_OFFERED))
        ));
    }
    let is_piston = |wall: &WallDefinition| {
        matches!(wall.control, Some(Control::Piston { .. })) && !wall.is_broken()
    };
    let needs_counter = prediction.measure.is_some_and(Measure::needs_counter);
    let lacks = [
        ("body", unknown.is_some() && !has_names, "[[ball]], name"),
        ("masses", set_up.masses.len() > scene.balls.len(), "[[ball]]"),
        ("measure", needs_counter && prediction.counter >= counters, "[[counter]]"),
        ("piston", set_up.piston.is_some() && !walls().any(is_piston), "[[wall]], piston"),
        ("take_out", set_up.opens && !walls().any(|wall| wall.is_divider), "[[wall]], divider"),
    ];
    for (key, _, part) in lacks.into_iter().filter(|(_, is_missing, _)| *is_missing) {
        table.warn(cause!(
            "missing-part",
            "its {key} is about something that the scene lacks: {part}",
            key,
            part
        ));
    }
}
