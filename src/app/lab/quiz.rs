//! Takes the pupil through a lesson's predictions: ask, run, measure, compare.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::collision::Particle;
use crate::app::{
    edit::Edit,
    files::{Files, activity::Activity},
    history::{Moment, tracks::Tracks},
    session::{EditQueue, Session, playback::Playback},
};
use crate::physics::{BounceCount, Clock, WorldSettings, diagnostics::ledger::EnergyParts};
use crate::scene::{
    Presentation,
    counter::{Count, Tally},
    prediction::{Measure, Prediction, Setup},
};

#[derive(Resource, Clone, Default)]
pub(crate) struct Quiz {
    /// The index of the current question.
    pub index: usize,
    pub stage: Stage,
    /// The number that the pupil typed, or the number of their choice.
    pub guess: f64,
    /// The first answer to each question, by its index. A later one would not be a prediction.
    pub answers: BTreeMap<usize, Answer>,
    /// Whether the pupil has copied or saved the answers as they stand.
    pub is_handed_in: bool,
    is_set_up_due: bool,
    /// Whether the run has had a tick, so that a reset can be told from its start.
    has_begun: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Answer {
    pub guess: f64,
    pub measured: Option<f64>,
}

impl Answer {
    /// `None` if there was nothing to compare it with.
    pub fn is_right(self, prediction: &Prediction) -> Option<bool> {
        match prediction.answer {
            Some(choice) => Some(choice as f64 == self.guess),
            None => self.measured.map(|measured| prediction.accepts(self.guess, measured)),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Stage {
    /// There is no question, and the scene is the pupil's.
    #[default]
    Free,
    Asking,
    Running,
    /// The run is over. The number is the measurement, if one could be taken.
    Compared(Option<f64>),
}

impl Activity for Quiz {
    fn is_under_way(&self) -> bool {
        self.index > 0 || self.stage == Stage::Running || !self.answers.is_empty()
    }
}

impl Quiz {
    /// Forgets the answers, and asks the first question.
    pub fn start(&mut self) {
        self.answers.clear();
        self.ask(0);
    }

    pub fn ask(&mut self, index: usize) {
        (self.index, self.stage, self.is_set_up_due) = (index, Stage::Asking, true);
    }

    pub fn run(&mut self, guess: f64) {
        (self.stage, self.guess) = (Stage::Running, guess);
        (self.is_set_up_due, self.has_begun) = (true, false);
    }

    fn compare(&mut self, measured: Option<f64>) {
        self.stage = Stage::Compared(measured);
        self.is_handed_in &= self.answers.contains_key(&self.index);
        self.answers.entry(self.index).or_insert(Answer { guess: self.guess, measured });
    }
}

pub(super) fn open(
    shown: Res<Presentation>,
    mut quiz: ResMut<Quiz>,
    mut playback: ResMut<Playback>,
) {
    if !shown.predictions().is_empty() {
        quiz.start();
        playback.paused = true;
    }
}

/// Starts a question from the lesson as it was written, and locks the scene during the run, so
/// that the pupil's edits cannot change the answer.
pub(super) fn set_up(
    shown: Res<Presentation>,
    clock: Res<Clock>,
    mut quiz: ResMut<Quiz>,
    mut session: ResMut<Session>,
    mut edits: ResMut<EditQueue>,
    mut playback: ResMut<Playback>,
) {
    if quiz.stage == Stage::Running && quiz.has_begun && clock.ticks == 0 {
        (quiz.stage, playback.paused) = (Stage::Asking, true);
    }
    let is_running = quiz.stage == Stage::Running;
    session.is_locked = is_running;
    let is_due = std::mem::take(&mut quiz.is_set_up_due);
    let Some(prediction) = shown.predictions().get(quiz.index).filter(|_| is_due) else { return };
    let Setup { piston, opens, .. } = prediction.set_up;
    let moves = [piston.map(Edit::Piston), opens.then_some(Edit::Dividers { are_out: true })];
    let moves = moves.into_iter().flatten().filter(|_| is_running).collect();
    edits.start_from(prediction.set_up.applied_to(&session.opened), moves);
    playback.paused = !is_running;
}

/// A page asks before it is closed on answers that exist nowhere else.
pub(super) fn guard_answers(quiz: Res<Quiz>, mut files: ResMut<Files>) {
    files.has_unsaved_answers = !quiz.answers.is_empty() && !quiz.is_handed_in;
}

pub(super) fn is_running(quiz: Res<Quiz>) -> bool {
    quiz.stage == Stage::Running && !quiz.is_set_up_due
}

/// Pauses on the very tick that the question is about.
pub(super) fn watch(world: &mut World) {
    world.resource_mut::<Quiz>().has_begun = true;
    let all = world.resource::<Presentation>().predictions();
    let Some(prediction) = all.get(world.resource::<Quiz>().index) else { return };
    let last_tick =
        (prediction.seconds * world.resource::<WorldSettings>().tick_rate).round() as u64;
    if world.resource::<Clock>().ticks >= last_tick {
        let measured = measure(world, prediction);
        world.resource_mut::<Quiz>().compare(measured);
        world.resource_mut::<Playback>().paused = true;
    }
}

fn measure(world: &World, prediction: &Prediction) -> Option<f64> {
    let (settings, wanted) = (world.resource::<WorldSettings>(), prediction.body.as_deref());
    let mut query = world.try_query::<(EnergyParts, &BounceCount, Option<&Name>)>()?;
    let named =
        query.iter(world).filter(|(.., name)| wanted.is_none() || name.map(Name::as_str) == wanted);
    let (mut bodies, mut bounces, mut heights) = (Vec::new(), 0.0, 0.0);
    for (body @ (position, _, hitbox, ..), count, _) in named {
        bodies.push(Particle::of(body, settings));
        bounces += count.0 as f64;
        heights += position.0.y - hitbox.half_size().y + 0.5 * settings.size.y;
    }
    let (total, count) = (Particle::total(bodies.iter().copied()), bodies.len() as f64);
    let mean = |part: fn(&Particle) -> f64| bodies.iter().map(part).sum::<f64>() / count;
    let counted =
        |tally| Some(Count::take_in(world).get(prediction.counter)?.all(tally).sum::<u64>() as f64);
    Some(match prediction.measure? {
        Measure::Inside => counted(Tally::Inside)?,
        Measure::Entered => counted(Tally::Entered)?,
        _ if bodies.is_empty() => return None,
        Measure::X => total.position.x,
        Measure::Y => total.position.y,
        Measure::Height => heights / count,
        Measure::Vx => total.velocity.x,
        Measure::Vy => total.velocity.y,
        Measure::Speed => mean(|body| body.velocity.length()),
        Measure::Px => total.momentum().x,
        Measure::Py => total.momentum().y,
        Measure::Kinetic => total.energy,
        Measure::Bounces => bounces,
        Measure::Temperature => mean(|body| 0.5 * body.mass * body.velocity.length_squared()),
        Measure::Pressure => {
            let now = world.resource::<Moment>().now as f64;
            world.resource::<Tracks>().totals.pressure_and_area(now)?[0]
        }
    })
}

#[cfg(test)]
pub(super) mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    use crate::app::{
        history::{History, tests::open},
        lab::{self, Lab},
        session::{Notices, serve_requests},
    };
    use crate::scene::{BuiltIn, Scene};

    /// What each of a built-in lesson's questions measures, in turn.
    fn answers(name: &str) -> Vec<f64> {
        play(BuiltIn::named(name).unwrap().text).0
    }

    /// A world with no window, on the lesson that has this text.
    pub fn open_lesson(text: &str) -> World {
        let (mut world, history) = open(text);
        world.insert_resource(history);
        Session::begin(&mut world, Scene::parse(text, "test").unwrap());
        world.init_resource::<Lab>();
        world.init_resource::<Quiz>();
        world.init_resource::<EditQueue>();
        world.init_resource::<Notices>();
        world.init_resource::<Playback>();
        world
    }

    /// Runs a question until it pauses, and gives what it measures. `observe` sees each tick.
    pub fn answer(world: &mut World, index: usize, mut observe: impl FnMut(&World)) -> Option<f64> {
        world.resource_mut::<Quiz>().ask(index);
        world.resource_mut::<Quiz>().run(0.0);
        world.run_system_once(set_up).unwrap();
        serve_requests(world);
        world.run_system_once(lab::keep_ledger).unwrap();
        while !world.resource::<Playback>().paused {
            world.resource_scope(|world, mut history: Mut<History>| history.advance(world));
            watch(world);
            observe(world);
        }
        let Stage::Compared(measured) = world.resource::<Quiz>().stage else { panic!("{index}") };
        measured
    }

    fn play(text: &str) -> (Vec<f64>, World) {
        let mut world = open_lesson(text);
        let count = world.resource::<Presentation>().predictions().len();
        let all = (0..count).filter_map(|index| answer(&mut world, index, |_| {})).collect();
        assert_eq!(world.resource::<Session>().revision, 0);
        (all, world)
    }

    #[test]
    fn a_questions_set_up_reaches_neither_the_next_question_nor_the_saved_file() {
        let text = "lesson.text = 'a'\nball = [{ position = [2, 0], velocity = [2, 0] }]
            prediction = [{ question = 'b', measure = 'px', seconds = 1, restitution = 0.5, masses = [3] },
                { question = 'c', measure = 'px', seconds = 1 },
                { question = 'd', measure = 'px', seconds = 1, restitution = 0, masses = [5] }]";
        let (answers, mut world) = play(text);
        assert_eq!(answers, [-3.0, -2.0, 0.0]);
        world.insert_resource(State::new(crate::app::mode::Mode::Learn));
        let saved = crate::app::session::scene_to_save(&world).to_toml().unwrap();
        assert_eq!(saved, Scene::parse(text, "a").unwrap().to_toml().unwrap());
    }

    #[test]
    fn a_height_is_from_the_floor_to_the_bottom_of_the_body() {
        let text = "lesson.text = 'a'\nworld.gravity = [0, -10]\nball = [{ position = [0, 1] }]
            prediction = [{ question = 'b', measure = 'height', seconds = 0.5 }]";
        assert!((play(text).0[0] - (3.0 - 0.2 - 1.25)).abs() < 1e-12);
    }

    #[test]
    fn starting_a_question_again_leaves_no_spike_in_the_pressure() {
        let text = "lesson.text = 'a'\nswarm = [{ count = 2000, radius = 0.01, speed = 10 }]
            prediction = [{ question = 'b', measure = 'pressure', seconds = 2 },
                { question = 'c', measure = 'pressure', seconds = 1 }]";
        let (answers, world) = play(text);
        let now = world.resource::<Moment>().now as f64;
        let rows = lab::series::Series::of_gas(&world.resource::<Tracks>().totals, now).rows;
        assert!(rows.len() >= 9);
        for row in rows {
            assert!((row.values[1] / answers[0] - 1.0).abs() < 0.3, "{}", row.values[1]);
        }
    }

    #[track_caller]
    fn check(name: &str, expected: &[f64], tolerance: f64) {
        let measured = answers(name);
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs() + 1e-9;
        assert_eq!(measured.len(), expected.len());
        assert!(measured.iter().zip(expected).all(is_near), "{measured:?}");
    }

    #[test]
    fn the_lessons_on_collisions_measure_what_the_laws_of_conservation_say() {
        check("lesson-collisions", &[0.0, 1.0, 1.0, 1.5], 0.0);
        check("lesson-masses", &[1.5, 0.5, 3.0, 31.0, 314.0], 0.0);
        check("lesson-center-of-mass", &[0.0, 0.5, -0.5], 0.0);
    }

    #[test]
    fn the_lesson_on_speeds_ends_at_the_mean_of_maxwell_and_boltzmann() {
        let mean = std::f64::consts::PI.sqrt() / 2.0;
        check("lesson-speeds", &[0.5, mean], 0.015);
    }

    #[test]
    fn the_lesson_on_boyles_law_measures_n_kt_over_the_area() {
        // The virial correction for hard discs is twice their area fraction.
        let pressure = |energy: f64, area: f64| {
            energy / area * (1.0 + 2.0 * std::f64::consts::FRAC_PI_4 / area)
        };
        let expected = [pressure(6e3, 30.0), pressure(6e3, 15.0), pressure(12e3, 30.0)];
        check("lesson-boyle", &expected, 0.04);
    }

    #[test]
    fn the_lesson_on_diffusion_is_slow_at_first_and_even_at_last() {
        let [early, late] = answers("lesson-diffusion")[..] else { panic!() };
        assert!((150.0..300.0).contains(&early), "{early}");
        assert!((450.0..550.0).contains(&late), "{late}");
    }
}
