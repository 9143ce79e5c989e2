//! The built-in lessons' questions have the answers that theory gives.

use bevy::{math::DVec2, prelude::*};

use super::quiz::tests::{answer, open_lesson};
use crate::app::{catalogue, language::Language, mode::Mode};
use crate::physics::{Motion, Spin, Wheel};
use crate::scene::{BuiltIn, Presentation, Scene};

const G: f64 = 9.81;

/// What a pupil sees when a question's run pauses.
struct Outcome {
    measured: Option<f64>,
    /// The text of the choice that the lesson calls right.
    right_choice: Option<String>,
    /// How the bodies moved at each tick.
    path: Vec<Vec<Motion>>,
    world: World,
}

/// Answers a built-in lesson's question, counting from 1, and runs until it pauses.
fn run(name: &str, number: usize) -> Outcome {
    let (mut world, mut path) = (open_lesson(BuiltIn::named(name).unwrap().text), Vec::new());
    let measured = answer(&mut world, number - 1, |world| {
        path.push(Scene::of(world).balls.iter().map(|ball| ball.motion).collect())
    });
    let question = &world.resource::<Presentation>().predictions()[number - 1];
    let right_choice = question.answer.map(|answer| question.choices[answer - 1].clone());
    Outcome { measured, right_choice, path, world }
}

impl Outcome {
    #[track_caller]
    fn measures(self, expected: f64, tolerance: f64) -> Self {
        near(self.measured.unwrap(), expected, tolerance);
        self
    }

    #[track_caller]
    fn has_answer(self, choice: &str) -> Self {
        assert_eq!(self.right_choice.as_deref(), Some(choice));
        self
    }

    fn last(&self, body: usize) -> Motion {
        self.path.last().unwrap()[body]
    }

    fn track(&self, body: usize) -> impl Iterator<Item = Motion> {
        self.path.iter().map(move |motions| motions[body])
    }

    /// The y of each peak of a body's path.
    fn peaks(&self, body: usize) -> Vec<f64> {
        let turns = self.path.windows(2).map(|pair| (pair[0][body], pair[1][body]));
        let tops = turns.filter(|(a, b)| a.velocity.y > 0.0 && b.velocity.y <= 0.0);
        tops.map(|(it, _)| it.position.y + it.velocity.y.powi(2) / (2.0 * G)).collect()
    }

    /// The component of the only body that has one.
    fn only<C: Component + Clone>(&mut self) -> C {
        self.world.query::<&C>().single(&self.world).unwrap().clone()
    }
}

#[track_caller]
fn near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[test]
fn every_lesson_asks_a_question_and_explains_its_answer() {
    assert_eq!(catalogue::of(Mode::Learn).count(), 24);
    for lesson in catalogue::of(Mode::Learn) {
        let (name, questions) = (lesson.built_in.name, lesson.scene.presentation.predictions());
        assert!(!questions.is_empty(), "{name}");
        assert!(questions.iter().all(|it| !it.explanation.is_empty()), "{name}");
    }
}

#[test]
fn each_translation_has_the_same_formulas_and_no_title_has_any() {
    let formulas = |text: &str| {
        assert_eq!(text.matches('$').count() % 2, 0, "{text}");
        let mut all: Vec<_> =
            text.split('$').skip(1).step_by(2).map(|it| it.replace(',', ".")).collect();
        all.sort();
        all
    };
    for lesson in catalogue::of(Mode::Learn) {
        let message = format!("scene-{}", lesson.built_in.name);
        for (key, text) in lesson.texts() {
            let is_plain = ["name", "description", "label"].iter().any(|it| key.starts_with(it));
            assert!(!is_plain || formulas(text).is_empty(), "{message}.{key}");
            for language in [Language::Fr, Language::Ru] {
                let translation = language.say(&message, Some(&key), None).unwrap();
                assert_eq!(formulas(&translation), formulas(text), "{message}.{key}");
            }
        }
    }
}

#[test]
fn the_ball_slides_to_the_sum_of_the_two_vectors() {
    let outcome = run("lesson-vector", 1);
    let lesson = outcome.world.resource::<Presentation>().lesson.as_ref().unwrap();
    let [a, b] = lesson.vectors.unwrap();
    outcome.measures(a.y + b.y, 1e-3);
    let end = run("lesson-vector", 2).has_answer("Less than 4 m").last(0).position;
    near(end.distance(a + b), 0.0, 1e-3);
    near(end.length(), 7.25f64.sqrt(), 1e-3);
}

#[test]
fn each_part_of_a_velocity_goes_its_own_way() {
    run("lesson-velocity", 1).measures(3.0 * 1.2, 1e-9);
    let end = run("lesson-velocity", 2).measures(-2.0, 1e-9).last(0);
    near(end.velocity.x, -3.0, 1e-9);
    run("lesson-acceleration", 1).measures(-G * 0.5, 1e-9);
    run("lesson-acceleration", 2).measures(-3.0 + 2.0 * 3.0, 1e-9);
}

#[test]
fn a_seeker_circles_its_target_and_is_fastest_when_closest() {
    // With its energy and its angular momentum, 8 / r² + 5 r = 12 at the two turning points.
    let (closest, farthest) = ((1.0 + 21f64.sqrt()) / 5.0, 2.0);
    let orbit = run("lesson-seek", 1).has_answer("Circle it, and never arrive");
    let distances = || orbit.track(0).skip(180).map(|it| it.position.length());
    near(distances().fold(f64::MAX, f64::min), closest, 0.02);
    near(distances().fold(0.0, f64::max), farthest, 0.02);

    let lap = run("lesson-seek", 2).has_answer("Closest to the target");
    let fastest = lap.track(0).max_by(|a, b| a.velocity.length().total_cmp(&b.velocity.length()));
    near(fastest.unwrap().position.length(), closest, 0.02);
}

#[test]
fn the_particles_stay_spread_out_at_every_distance() {
    let cloud = run("lesson-particles", 1).has_answer("A wide, swirling cloud");
    let rings = cloud.path.last().unwrap().iter().map(|it| it.position.length().floor());
    for ring in [0.0, 1.0, 2.0] {
        assert!(rings.clone().filter(|it| *it == ring).count() > 40, "{ring}");
    }
}

#[test]
fn a_drop_comes_back_to_k_squared_times_its_height() {
    // The run ends on the tick nearest to the peak, and a ball falls 0.34 mm in half a tick.
    run("lesson-restitution", 1).measures(0.5 * 0.5 * 2.0, 3.4e-4);
    run("lesson-restitution", 2).measures(0.8 * 0.8 * 2.0, 3.4e-4);
}

#[test]
fn the_star_in_a_box_has_just_bounced_well_clear_of_the_slope() {
    let outcome = run("lesson-hitbox", 1).has_answer("Not touching it at all");
    assert_eq!(outcome.track(1).filter(|it| it.velocity.y > 0.0).count(), 1);
    let normal = DVec2::new(-2.0, 3.0).normalize();
    let distance = (outcome.last(1).position - DVec2::new(0.5, -2.3)).dot(normal);
    // The box's corner reaches this far toward the slope, and the star only 0.35 m.
    near(distance, DVec2::new(0.7, 0.35).dot(normal.abs()), 0.02);
}

#[test]
fn a_spring_repeats_its_height_and_a_trampoline_passes_it_at_the_tenth_bounce() {
    let (resting, sprung) = (-1.5, 6.0 * 6.0 / (2.0 * G));
    let spring = run("lesson-trampoline", 1).has_answer("1.8 m again").peaks(1);
    assert_eq!(spring.len(), 2);
    spring.iter().for_each(|peak| near(peak - resting, sprung, 1e-6));

    let peaks = run("lesson-trampoline", 2).has_answer("Yes, after about 10 bounces").peaks(0);
    for (count, peak) in (1..).zip(&peaks) {
        near(peak - resting, 0.3 * 1.21f64.powi(count), 1e-6);
    }
    assert_eq!(peaks.iter().position(|peak| peak - resting > sprung), Some(9));
}

#[test]
fn a_slope_turns_the_ball_up_and_keeps_the_part_along_it() {
    run("lesson-reflection", 1).measures(3.0, 1e-9);
    let end = run("lesson-reflection", 2).has_answer("It slides up the wall").last(0);
    near(end.velocity.distance(DVec2::new(-1.5, 1.5)), 0.0, 1e-9);
}

#[test]
fn the_ceiling_does_not_reverse_the_wheel_and_the_side_wall_does() {
    let mut ceiling = run("lesson-dot-product", 1).has_answer("Less than a right angle");
    near(ceiling.last(0).velocity.angle_to(DVec2::new(3.0, 1.5)).cos(), 0.6, 1e-9);
    let mut wall = run("lesson-dot-product", 2).has_answer("Only the right wall");
    assert_eq!([ceiling.only::<Wheel>().reversals, wall.only::<Wheel>().reversals], [0, 1]);
}

#[test]
fn a_real_wheel_skids_after_the_wall_and_keeps_three_sevenths_of_its_speed() {
    let mut skid = run("lesson-true-wheel", 1).has_answer("Still clockwise");
    assert!(skid.last(0).velocity.x < 0.0 && skid.only::<Spin>().rate < 0.0);
    let drop = 1.31009503835 - 0.65;
    let arriving = (2.0 * G * drop / 1.4).sqrt();
    run("lesson-true-wheel", 2)
        .has_answer("Less than half as fast")
        .measures(arriving * 3.0 / 7.0, 1e-4);
}

#[test]
fn the_race_goes_by_inertia_and_not_by_mass() {
    let speed = |kappa: f64| G / 82f64.sqrt() / (1.0 + kappa) * 4.5;
    let race = run("lesson-race", 1).has_answer("The sphere");
    for (body, kappa) in [0.4, 0.5, 1.0].into_iter().enumerate() {
        near(race.last(body).velocity.length(), speed(kappa), 1e-6);
    }
    run("lesson-race", 2).measures(speed(1.0), 1e-6);
}

#[test]
fn only_the_higher_ball_keeps_to_the_top_of_the_loop() {
    let outcome = run("lesson-loop", 1).has_answer("Only the green one");
    let [green, pink] = [0, 1].map(|body| {
        let places = outcome.track(body).map(|it| it.position - DVec2::new(2.2, -1.0));
        let upper_half = places.filter(|place| place.y > 0.0 && place.x > -1.0);
        upper_half.map(DVec2::length).fold(f64::MAX, f64::min)
    });
    near(green, 0.9, 1e-6);
    assert!(pink < 0.7, "{pink}");
}

#[test]
fn the_superball_comes_back_nearly_as_fast() {
    // Each bounce turns (v, √κ ω r) by an angle whose cosine is (1 − κ) / (1 + κ).
    let kept = (3.0 * (3.0f64 / 7.0).acos()).cos();
    run("lesson-superball", 1).has_answer("Back out, the way it came").measures(6.0 * kept, 1e-9);
}
