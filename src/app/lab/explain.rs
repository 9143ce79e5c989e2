//! A bounce or a turn, step by step, worked out with the simulation's own laws.

use bevy::math::DVec2;

use crate::physics::{
    Bounce, Law, Surface, contact, reverses, speed_limit::LEAST_RUNAWAY_SPEED,
    systems::wheel_reversal::TurnTest, turn_angle,
};

/// A bounce, with the settings that held for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Impact {
    pub bounce: Bounce,
    pub law: Law,
    pub friction: f64,
    pub max_speed: f64,
    pub source: Source,
    pub surface: Surface,
    /// Between two bodies, the other's share of their mass.
    pub share: Option<f64>,
    /// If the body rotates.
    pub rotation: Option<Rotation>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rotation {
    pub inertia: f64,
    pub radius: f64,
    pub grip: f64,
}

/// Where a bounce's K came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    World,
    Body,
    Wall,
    Rope,
    Mean([f64; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub rule: Rule,
    pub before: DVec2,
    pub after: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    /// Takes away the velocity of what it met.
    Relative(DVec2),
    Rebound(Law, f64),
    /// Takes up to `grip` from the motion along the wall.
    Friction {
        coefficient: f64,
        grip: f64,
    },
    /// Where a surface turns, friction gives the change along it that is `wanted` to end the `slip`,
    /// up to a `limit`.
    Traction {
        slip: f64,
        wanted: f64,
        limit: f64,
    },
    /// Too slow for another hop, it loses its motion across the wall.
    Rest,
    /// Gives back the wall's velocity.
    Absolute(DVec2),
    /// Of the change in the relative velocity, it takes this share.
    Share(f64),
    Spring([Option<f64>; 2]),
    Limit(f64),
    /// One of several contacts at one instant, which are solved as one.
    Together,
    /// What no formula gives: a stop in a wedge, or the toss of a body that lay on a trampoline.
    Other,
}

impl Impact {
    /// The steps from the velocity before to the velocity after, by the rules that were applied.
    pub fn steps(&self) -> Vec<Step> {
        let Bounce { normal, velocity_before: first, other_velocity: other, applied, .. } =
            self.bounce;
        if applied.is_shared {
            return vec![Step {
                rule: Rule::Together,
                before: first,
                after: self.bounce.velocity_after,
            }];
        }
        let lands = applied.rule == contact::Rule::Land;
        let (law, restitution) =
            if lands { (Law::Normal, 0.0) } else { (self.law, self.bounce.restitution) };
        let (relative, mut velocity, mut steps) = (first - other, first, Vec::new());
        let mut step = |applies: bool, rule: Rule, after: &dyn Fn(DVec2) -> DVec2| {
            if applies
                && (after(velocity) != velocity
                    || matches!(
                        rule,
                        Rule::Rebound(..) | Rule::Relative(_) | Rule::Traction { .. }
                    ))
            {
                steps.push(Step { rule, before: velocity, after: after(velocity) });
                velocity = after(velocity);
            }
        };
        step(other != DVec2::ZERO || self.share.is_some(), Rule::Relative(other), &|_| relative);
        let rule = if lands { Rule::Rest } else { Rule::Rebound(law, restitution) };
        step(true, rule, &|_| law.rebound(relative, normal, restitution, 0.0));
        let grip = -self.friction * (1.0 + restitution) * relative.dot(normal);
        step(
            grip > 0.0 && applied.friction_impulse.is_none(),
            Rule::Friction { coefficient: self.friction, grip },
            &|_| law.rebound(relative, normal, restitution, self.friction),
        );
        if let Some([slip, wanted, limit]) =
            applied.friction_impulse.map(|numbers| numbers.map(f64::from))
        {
            let [wanted, limit] = [wanted, limit].map(|change| change / self.share.unwrap_or(1.0));
            step(true, Rule::Traction { slip, wanted, limit }, &|velocity| {
                velocity + normal.perp() * wanted.max(-limit).min(limit)
            });
        }
        step(applied.rule == contact::Rule::Rest, Rule::Rest, &|velocity| {
            velocity.reject_from_normalized(normal)
        });
        match self.share {
            Some(share) => {
                step(true, Rule::Share(share), &|velocity| first + (velocity - relative) * share)
            }
            None => step(true, Rule::Absolute(other), &|velocity| velocity + other),
        }
        let spring = Rule::Spring([self.surface.launch_vx, self.surface.launch_vy]);
        step(applied.is_launched, spring, &|velocity| self.surface.launch(velocity));
        step(true, Rule::Limit(self.max_speed), &|velocity| {
            velocity.clamp_length_max(self.max_speed)
        });
        let (after, speed) = (self.bounce.velocity_after, self.bounce.velocity_after.length());
        let is_runaway = speed > 0.999 * LEAST_RUNAWAY_SPEED;
        step(is_runaway, Rule::Limit(speed), &|velocity| {
            if velocity.length() > speed * (1.0 + 1e-6) {
                velocity.clamp_length_max(speed)
            } else {
                velocity
            }
        });
        let before = velocity;
        let rounding =
            applied.friction_impulse.map_or(0.0, |[slip, ..]| 1e-6 * f64::from(slip.abs() + 1.0));
        if !before.abs_diff_eq(after, 1e-9 * (1.0 + first.length()) + rounding) {
            steps.push(Step { rule: Rule::Other, before, after });
        }
        steps
    }

    /// The rotation, if the textbook's formula gives the change along the surface: off a wall.
    pub fn textbook_rotation(&self) -> Option<Rotation> {
        self.rotation
            .filter(|_| self.share.is_none() && self.bounce.applied.rule != contact::Rule::Land)
    }

    /// The angles that the way in and the way out make with the normal, in degrees.
    pub fn angles(&self) -> [Option<f64>; 2] {
        let Bounce { normal, velocity_before, velocity_after, .. } = self.bounce;
        [-velocity_before, velocity_after]
            .map(|way| (way.length() > 1e-9).then(|| way.angle_to(normal).abs().to_degrees()))
    }
}

/// A wheel's reversal test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn {
    pub test: TurnTest,
    /// In degrees, as is the limit.
    pub angle: f64,
    pub limit: f64,
    pub reverses: bool,
}

impl Turn {
    /// `None` if it came to a stop, which is no turn.
    pub fn new(test: TurnTest, limit: f64) -> Option<Self> {
        let [f0, f1, f2] =
            [test.f1 - test.v1, test.f1, test.f1 + test.v2].map(|point| point.extend(0.0));
        Some(Self {
            test,
            angle: turn_angle(f0, f1, f2)?,
            limit,
            reverses: reverses(f0, f1, f2, limit),
        })
    }
}

#[cfg(test)]
pub(super) mod tests {
    use bevy::{ecs::system::SystemState, prelude::default};

    use super::*;
    use crate::Simulation;
    use crate::app::lab::events::Witness;
    use crate::scene::Scene;

    pub fn impacts(text: &str, ticks: u32) -> Vec<Impact> {
        let mut simulation = Simulation::new(&Scene::parse(text, "test").unwrap()).unwrap();
        let mut witness = SystemState::<Witness>::new(simulation.world_mut());
        let mut impacts = Vec::new();
        for _ in 0..ticks {
            let bounces: Vec<Bounce> = simulation.tick().copied().collect();
            let witness = witness.get(simulation.world()).unwrap();
            impacts.extend(bounces.iter().filter_map(|bounce| witness.impact(bounce)));
        }
        impacts
    }

    /// Between them they take every step there is.
    pub fn all_kinds() -> Vec<Impact> {
        let bodies = "ball = [
            { position = [-2, 1], velocity = [4, 0] },
            { position = [0, 1], velocity = [-1, 1], mass = 3, restitution = 0.3 },
            { position = [2.5, 0], velocity = [-2, 0], box = [0.3, 0.2] },
        ]
        wall = [
            { points = [[-3, -1], [-2, -2]], restitution = 1.6 },
            { points = [[2, -1.9], [3, -1.9]], launch_vy = 6 },
            { points = [[-0.5, -0.5], [0.5, -0.5]], spin = 80, friction = 0.4 },
        ]";
        [
            "restitution = 0.7, friction = 0.05",
            "restitution = 0.9, law = 'whole', max_speed = 7",
            "restitution = 0.9, friction = 0.2, inertia = 'disc', grip = 0.5",
        ]
        .iter()
        .flat_map(|world| {
            impacts(
                &format!(
                    "world = {{ gravity = [0, -9.81], ball_collisions = true, {world} }}\n{bodies}"
                ),
                900,
            )
        })
        .collect()
    }

    #[test]
    fn a_bounce_off_a_wall_at_45_degrees_has_the_textbook_numbers() {
        let text = "ball = [{ position = [2, 0], velocity = [-5, 0] }]\nwall = [{ points = [[-1, 1], [1, -1]] }]";
        let impact = impacts(text, 30)[0];
        let [Step { rule, before, after }] = impact.steps()[..] else { panic!() };
        assert_eq!(
            (rule, before, impact.source),
            (Rule::Rebound(Law::Normal, 1.0), DVec2::new(-5.0, 0.0), Source::World)
        );
        assert!(after.abs_diff_eq(DVec2::new(0.0, 5.0), 1e-12));
        assert!(impact.angles().iter().all(|angle| (angle.unwrap() - 45.0).abs() < 1e-9));
    }

    #[test]
    fn k_comes_from_the_wall_before_the_body_and_is_a_mean_between_bodies() {
        let text = "world.ball_collisions = true
            ball = [{ position = [0, 0], velocity = [5, 0], restitution = 0.8 }, { position = [-1.5, 0], mass = 9 }]
            wall = [{ points = [[1, -1], [1, 1]], restitution = 1.2 }]";
        let impacts = impacts(text, 40);
        assert_eq!(
            [impacts[0].source, impacts[1].source],
            [Source::Wall, Source::Mean([0.8, 1.0])]
        );
        assert_eq!(impacts[1].share, Some(0.9));
    }

    #[test]
    fn the_formulas_alone_reach_the_simulations_answer() {
        let mut rules = std::collections::HashSet::new();
        for impact in all_kinds() {
            let Bounce { restitution, velocity_before, velocity_after, normal, .. } = impact.bounce;
            let was_lying = restitution > 1.0 && velocity_before.dot(normal).abs() < 0.01;
            if !was_lying && velocity_after != DVec2::ZERO {
                assert!(impact.steps().iter().all(|step| step.rule != Rule::Other), "{impact:?}");
                rules.extend(impact.steps().iter().map(|step| std::mem::discriminant(&step.rule)));
            }
        }
        assert_eq!(rules.len(), 10);
    }

    #[test]
    fn a_runaway_is_explained_by_the_speed_limit() {
        let text = "world.restitution = 2\nball = [{ position = [2, 0], velocity = [80, 0] }]";
        let rules: Vec<Rule> = impacts(text, 1)[0].steps().iter().map(|step| step.rule).collect();
        assert_eq!(rules, [Rule::Rebound(Law::Normal, 2.0), Rule::Limit(100.0)]);
    }

    #[test]
    fn a_turn_has_its_angle_and_verdict() {
        let test =
            TurnTest { f1: default(), v1: DVec2::X * 2.0, v2: DVec2::new(-1.0, 3f64.sqrt()) };
        let [sharp, gentle] = [119.0, 121.0].map(|limit| Turn::new(test, limit).unwrap());
        assert!((sharp.angle - 120.0).abs() < 1e-12 && sharp.reverses && !gentle.reverses);
    }
}
