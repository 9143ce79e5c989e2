use bevy::prelude::default;

use super::round::*;
use crate::app::{catalogue, mode::Mode};
use crate::physics::geometry::direction;
use crate::scene::BUILT_IN;
use crate::scene::{
    Scene,
    game::{Level, Plan},
};

fn levels() -> impl Iterator<Item = (&'static str, Scene, Level)> {
    let levels = catalogue::of(Mode::Play).filter_map(|entry| {
        let scene = Scene::load(entry.built_in.name, &[]).unwrap();
        Some((entry.built_in.name, scene, entry.scene.rules.level()?.clone()))
    });
    let levels: Vec<_> = levels.collect();
    assert_eq!(
        levels.len(),
        BUILT_IN.iter().filter(|scene| scene.name.starts_with("level-")).count()
    );
    levels.into_iter()
}

fn outcome(scene: &Scene, level: &Level, plan: &Plan) -> Outcome {
    play(scene, level, plan, |_| {}).unwrap()
}

#[test]
fn every_solution_keeps_to_the_limits_and_wins_three_stars() {
    assert!(levels().count() >= 18);
    for (name, scene, level) in levels() {
        let solution = level.solution.as_ref().unwrap();
        assert!(
            name.starts_with("level-")
                && !level.hint.is_empty()
                && level.forbids(solution).is_none(),
            "{name}"
        );
        assert_eq!(outcome(&scene, &level, solution), Outcome::Won { stars: 3 }, "{name}");
        assert_eq!(
            Scene::parse(&scene.to_toml().unwrap(), name).unwrap().rules.level(),
            Some(&level)
        );
    }
}

#[test]
fn doing_nothing_never_wins() {
    for (name, scene, level) in levels() {
        assert!(matches!(outcome(&scene, &level, &default()), Outcome::Lost(_)), "{name}");
    }
}

#[test]
fn a_hand_can_hit_each_solution() {
    for (name, scene, level) in levels() {
        let exact = level.solution.clone().unwrap();
        let mut shaky = Vec::new();
        for sign in [-1.0, -0.5, 0.5, 1.0] {
            shaky.extend(
                exact
                    .heading
                    .map(|heading| Plan { heading: Some(heading + 0.5 * sign), ..exact.clone() }),
            );
            shaky.extend(
                exact
                    .restitution
                    .map(|k| Plan { restitution: Some(k + 0.01 * sign), ..exact.clone() }),
            );
            shaky.extend(
                exact
                    .reverse_angle
                    .map(|angle| Plan { reverse_angle: Some(angle + 2.0 * sign), ..exact.clone() }),
            );
        }
        for slip in (0..8).map(|eighth| direction(45.0 * f64::from(eighth)) * 0.02) {
            // Each wall is off as a whole, and by either end alone.
            for (wall, ends) in
                (0..exact.walls.len()).flat_map(|wall| [0..2, 0..1, 1..2].map(|ends| (wall, ends)))
            {
                let mut plan = exact.clone();
                plan.walls[wall][ends].iter_mut().for_each(|end| *end += slip);
                shaky.push(plan);
            }
            let targets = exact
                .targets
                .iter()
                .map(|&(time, target)| (time + 5.0 * slip.x, target + 5.0 * slip))
                .collect();
            shaky.extend(level.lead.then(|| Plan { targets, ..exact.clone() }));
        }
        assert!(!shaky.is_empty());
        for plan in shaky {
            assert_eq!(
                outcome(&scene, &level, &plan),
                Outcome::Won { stars: 3 },
                "{name}: {plan:?}"
            );
        }
    }
}

#[test]
fn the_speed_rises_and_the_preview_shortens_through_each_chapter() {
    let mut last = ("", 0.0, 0.0);
    for (name, scene, level) in levels() {
        let mut fastest = 0.0f64;
        let watch = |simulation: &crate::Simulation| {
            fastest = simulation.bodies().map(|body| body.velocity.length()).fold(fastest, f64::max)
        };
        play(&scene, &level, level.solution.as_ref().unwrap(), watch).unwrap();
        let this = (name.split('-').nth(1).unwrap(), fastest, level.preview);
        assert!(
            this.0 != last.0 || (this.1 > last.1 && (level.shot.is_none() || this.2 < last.2)),
            "{name}: {this:?} after {last:?}"
        );
        last = this;
    }
}

#[test]
fn stars_count_the_gems_and_a_wheel_must_turn_the_right_way() {
    let judged = |gem_height: f64, sense: &str| {
        let text = format!(
            "level = {{}}\nball = [{{ position = [-2, 0], velocity = [3, 0], look = 'wheel' }}]
            gem = [{{ region = [-1, -0.1, -0.9, 0.1] }}, {{ region = [0, {gem_height}, 0.1, 1] }}]
            goal = [{{ region = [2, -1, 3, 1], sense = '{sense}' }}]"
        );
        outcome(&Scene::parse(&text, "test").unwrap(), &default(), &default())
    };
    assert_eq!(
        [judged(-1.0, "clockwise"), judged(0.5, "clockwise")],
        [3, 2].map(|stars| Outcome::Won { stars })
    );
    assert_eq!(judged(-1.0, "counter-clockwise"), Outcome::Lost(Loss::WrongWay));
}

/// Of a level's own solution, which may be to do nothing.
fn verdict(text: &str) -> Outcome {
    let scene = Scene::parse(text, "test").unwrap();
    let level = scene.rules.level().unwrap().clone();
    outcome(&scene, &level, &level.solution.clone().unwrap_or_default())
}

#[test]
fn zones_that_one_tick_crosses_act_in_time_order() {
    let shot = |heading: u32, [first, second]: [&str; 2]| {
        verdict(&format!(
            "level.shot = 60\nsolution.heading = {heading}\nball = [{{ position = [{}, 0], radius = 0.05 }}]
            {first} = [{{ region = [0.2, -0.1, 0.3, 0.1] }}]\n{second} = [{{ region = [-0.3, -0.1, -0.2, 0.1] }}]",
            if heading == 270 { 0.5 } else { -0.5 }
        ))
    };
    let [won, lost] = [Outcome::Won { stars: 3 }, Outcome::Lost(Loss::Hazard)];
    assert_eq!([270, 90].map(|heading| shot(heading, ["hazard", "goal"])), [lost, won]);
    assert_eq!([270, 90].map(|heading| shot(heading, ["goal", "hazard"])), [won, lost]);
    // A gem behind the goal comes too late.
    assert_eq!(
        [270, 90].map(|heading| shot(heading, ["gem", "goal"])),
        [won, Outcome::Won { stars: 1 }]
    );
}

#[test]
fn a_wheel_is_judged_as_it_enters_and_not_as_its_tick_ends() {
    let judged = |sense: &str| {
        verdict(&format!(
            "level = {{}}\nball = [{{ position = [2.3, 0], velocity = [60, 0], look = 'wheel' }}]
            goal = [{{ region = [2.5, -1, 2.6, 1], sense = '{sense}' }}]"
        ))
    };
    assert_eq!(
        ["clockwise", "counter-clockwise"].map(judged),
        [Outcome::Won { stars: 3 }, Outcome::Lost(Loss::WrongWay)]
    );
}

#[test]
fn the_top_of_a_throw_is_no_stop_but_lying_on_the_floor_is() {
    let thrown_over = |left: f64| {
        verdict(&format!(
            "world = {{ gravity = [0, -15], restitution = 0.3 }}\nlevel.shot = 5\nsolution.heading = 0
            ball = [{{ position = [0, 0], radius = 0.05 }}]\ngoal = [{{ region = [{left}, -1.2, 1, -1] }}]"
        ))
    };
    assert_eq!(
        [-0.3, 0.5].map(thrown_over),
        [Outcome::Won { stars: 3 }, Outcome::Lost(Loss::Stopped)]
    );
}

#[test]
fn a_ball_has_not_stopped_while_it_waits_at_a_gate_and_has_on_a_hinge_at_rest() {
    let stopped = Outcome::Lost(Loss::Stopped);
    for (wall, expected) in [
        ("opens_at = 3", Outcome::Won { stars: 3 }),
        ("closes_at = 0.01", stopped),
        ("hinge = { inertia = 1, damping = 1 }", stopped),
    ] {
        let text = format!(
            "world = {{ gravity = [0, -10], restitution = 0 }}
            level = {{}}
            ball = [{{ position = [0, 1] }}]
            goal = [{{ region = [-1, -2, 1, -1] }}]
            wall = [{{ points = [[-1, 0], [1, 0]], {wall} }}]"
        );
        let scene = Scene::parse(&text, "test").unwrap();
        assert_eq!(outcome(&scene, scene.rules.level().unwrap(), &default()), expected, "{wall}");
    }
}
