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
    /// Between two bodies, this is the other body's fraction of their total mass.
    pub share: Option<f64>,
    /// Only an impact on a hinged wall has this.
    pub lever: Option<Lever>,
    /// Only a body that can rotate has this.
    pub rotation: Option<Rotation>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rotation {
    pub inertia: f64,
    pub radius: f64,
    pub grip: f64,
}

/// A body of this `mass` strikes a wall with this moment of `inertia`. The `arm` is that of the normal
/// about the pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lever {
    pub mass: f64,
    pub arm: f64,
    pub inertia: f64,
}

impl Lever {
    /// In kg·m/s, with no friction. `approach` is the closing speed.
    pub fn impulse(&self, restitution: f64, approach: f64) -> f64 {
        (1.0 + restitution) * approach / (1.0 / self.mass + self.arm * self.arm / self.inertia)
    }
}

/// Where a bounce's K came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    World,
    Body,
    Wall,
    Rope,
    /// The entrance of a portal whose exit has no room.
    Portal,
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
    /// Subtracts the velocity of the wall or of the other body.
    Relative(DVec2),
    Rebound(Law, f64),
    /// Reduces the tangential speed by up to `grip`.
    Friction {
        coefficient: f64,
        grip: f64,
    },
    /// With spin, friction changes the tangential speed by `wanted`, which ends the `slip`.
    /// The change is at most `limit`.
    Traction {
        slip: f64,
        wanted: f64,
        limit: f64,
    },
    /// Removes the normal velocity of a body that is too slow to bounce.
    Rest,
    /// Adds the wall's velocity back.
    Absolute(DVec2),
    /// The body takes this fraction of the change in relative velocity.
    Share(f64),
    Spring([Option<f64>; 2]),
    Limit(f64),
    /// Several simultaneous contacts were solved together.
    Together,
    /// A hinged wall gives way, at this K.
    Lever(Lever, f64),
    /// The impact was solved together with a hinge's limit, or with friction that turns the wall.
    Hinge,
    /// No formula applies, as when a wedge stops a body or a trampoline tosses a resting one.
    Other,
}

impl Impact {
    /// The steps from the velocity before to the velocity after, by the rules that were applied.
    pub fn steps(&self) -> Vec<Step> {
        let Bounce { normal, other_velocity: other, applied, .. } = self.bounce;
        let (first, last) = (self.bounce.velocity_before, self.bounce.velocity_after);
        if applied.is_shared {
            return vec![Step { rule: Rule::Together, before: first, after: last }];
        }
        if let Some(lever) = self.lever {
            return self.lever_steps(lever);
        }
        let lands = applied.rule == contact::Rule::Land;
        let (law, restitution) =
            if lands { (Law::Normal, 0.0) } else { (self.law, self.bounce.restitution) };
        let (relative, mut velocity, mut steps) = (first - other, first, Vec::new());
        // A step that changes nothing is left out, unless its numbers are needed.
        let mut step = |rule: Rule, apply: &dyn Fn(DVec2) -> DVec2| {
            let (before, after) = (velocity, apply(velocity));
            let is_needed =
                matches!(rule, Rule::Rebound(..) | Rule::Relative(_) | Rule::Traction { .. });
            if is_needed || after != before {
                steps.push(Step { rule, before, after });
                velocity = after;
            }
        };
        if other != DVec2::ZERO || self.share.is_some() {
            step(Rule::Relative(other), &|_| relative);
        }
        let rule = if lands { Rule::Rest } else { Rule::Rebound(law, restitution) };
        step(rule, &|_| law.rebound(relative, normal, restitution, 0.0));
        let grip = -self.friction * (1.0 + restitution) * relative.dot(normal);
        if let Some([slip, wanted, limit]) = applied.friction_impulse.map(|it| it.map(f64::from)) {
            let [wanted, limit] = [wanted, limit].map(|change| change / self.share.unwrap_or(1.0));
            let change = normal.perp() * wanted.max(-limit).min(limit);
            step(Rule::Traction { slip, wanted, limit }, &|v| v + change);
        } else if grip > 0.0 {
            let rule = Rule::Friction { coefficient: self.friction, grip };
            step(rule, &|_| law.rebound(relative, normal, restitution, self.friction));
        }
        if applied.rule == contact::Rule::Rest {
            step(Rule::Rest, &|v| v.reject_from_normalized(normal));
        }
        match self.share {
            Some(share) => step(Rule::Share(share), &|v| first + (v - relative) * share),
            None => step(Rule::Absolute(other), &|v| v + other),
        }
        if applied.is_launched {
            let spring = Rule::Spring([self.surface.launch_vx, self.surface.launch_vy]);
            step(spring, &|v| self.surface.launch(v));
        }
        step(Rule::Limit(self.max_speed), &|v| v.clamp_length_max(self.max_speed));
        let speed = last.length();
        if speed > 0.999 * LEAST_RUNAWAY_SPEED {
            let is_cut = |v: DVec2| v.length() > speed * (1.0 + 1e-6);
            step(Rule::Limit(speed), &|v| if is_cut(v) { v.clamp_length_max(speed) } else { v });
        }
        let rounding =
            applied.friction_impulse.map_or(0.0, |[slip, ..]| 1e-6 * f64::from(slip.abs() + 1.0));
        if !velocity.abs_diff_eq(last, 1e-9 * (1.0 + first.length()) + rounding) {
            steps.push(Step { rule: Rule::Other, before: velocity, after: last });
        }
        steps
    }

    fn lever_steps(&self, lever: Lever) -> Vec<Step> {
        let Bounce { normal, other_velocity: other, restitution, applied, .. } = self.bounce;
        let (first, last) = (self.bounce.velocity_before, self.bounce.velocity_after);
        let restitution = if applied.rule == contact::Rule::Rebound { restitution } else { 0.0 };
        let before = first - other;
        let after = before + normal * lever.impulse(restitution, -before.dot(normal)) / lever.mass;
        if !(after + other).abs_diff_eq(last, 1e-6 * (1.0 + first.length())) {
            return vec![Step { rule: Rule::Hinge, before: first, after: last }];
        }
        let steps = [
            Step { rule: Rule::Relative(other), before: first, after: before },
            Step { rule: Rule::Lever(lever, restitution), before, after },
            Step { rule: Rule::Absolute(other), before: after, after: last },
        ];
        steps[if other == DVec2::ZERO { 1..2 } else { 0..3 }].to_vec()
    }

    /// Gives the rotation if the textbook's formula for the tangential impulse applies.
    pub fn textbook_rotation(&self) -> Option<Rotation> {
        self.rotation.filter(|_| {
            self.share.is_none()
                && self.lever.is_none()
                && self.bounce.applied.rule != contact::Rule::Land
        })
    }

    /// The angles of incidence and of reflection, in degrees.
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
    /// The angle and the limit are in degrees.
    pub angle: f64,
    pub limit: f64,
    pub reverses: bool,
}

impl Turn {
    /// Gives `None` if the wheel stopped, since that is no turn.
    pub fn new(test: TurnTest, limit: f64) -> Option<Self> {
        let [f0, f1, f2] =
            [test.f1 - test.v1, test.f1, test.f1 + test.v2].map(|point| point.extend(0.0));
        let (angle, reverses) = (turn_angle(f0, f1, f2)?, reverses(f0, f1, f2, limit));
        Some(Self { test, angle, limit, reverses })
    }
}

pub(super) fn turn_test(bounce: &Bounce) -> TurnTest {
    TurnTest { f1: bounce.position, v1: bounce.velocity_before, v2: bounce.velocity_after }
}

#[cfg(test)]
pub(super) mod tests {
    use bevy::{ecs::system::SystemState, prelude::default};

    use super::*;
    use crate::Simulation;
    use crate::app::lab::events::EventContext;
    use crate::scene::Scene;

    const LEVER: &str = "ball = [{ position = [0.4, 0.4], velocity = [0.5, -1], mass = 2 }]
        wall = [{ points = [[-1, 0], [1, 0]], restitution = 0.5, hinge = { inertia = 0.75 } }]";

    pub fn impacts(text: &str, ticks: u32) -> Vec<Impact> {
        let mut simulation = Simulation::new(&Scene::parse(text, "test").unwrap()).unwrap();
        let mut context = SystemState::<EventContext>::new(simulation.world_mut());
        let mut impacts = Vec::new();
        for _ in 0..ticks {
            let bounces: Vec<Bounce> = simulation.tick().copied().collect();
            let context = context.get(simulation.world()).unwrap();
            impacts.extend(bounces.iter().filter_map(|bounce| context.impact(bounce)));
        }
        impacts
    }

    /// Together these impacts use every rule.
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
        let worlds = [
            "restitution = 0.7, friction = 0.05",
            "restitution = 0.9, law = 'whole', max_speed = 7",
            "restitution = 0.9, friction = 0.2, inertia = 'disc', grip = 0.5",
        ];
        let common = "gravity = [0, -9.81], ball_collisions = true";
        let scene = |world| format!("world = {{ {common}, {world} }}\n{bodies}");
        let turning = LEVER.replace("restitution", "spin = 10, restitution");
        [
            worlds.map(|world| impacts(&scene(world), 900)).concat(),
            impacts(LEVER, 40),
            impacts(&turning, 40),
        ]
        .concat()
    }

    #[test]
    fn a_bounce_off_a_wall_at_45_degrees_has_the_textbook_numbers() {
        let text = "ball = [{ position = [2, 0], velocity = [-5, 0] }]\nwall = [{ points = [[-1, 1], [1, -1]] }]";
        let impact = impacts(text, 30)[0];
        let [Step { rule, before, after }] = impact.steps()[..] else { panic!() };
        assert_eq!(rule, Rule::Rebound(Law::Normal, 1.0));
        assert_eq!((before, impact.source), (DVec2::new(-5.0, 0.0), Source::World));
        assert!(after.abs_diff_eq(DVec2::new(0.0, 5.0), 1e-12));
        assert!(impact.angles().iter().all(|angle| (angle.unwrap() - 45.0).abs() < 1e-9));
    }

    #[test]
    fn k_comes_from_the_wall_before_the_body_and_is_a_mean_between_bodies() {
        let text = "world.ball_collisions = true
            ball = [{ position = [0, 0], velocity = [5, 0], restitution = 0.8 }, { position = [-1.5, 0], mass = 9 }]
            wall = [{ points = [[1, -1], [1, 1]], restitution = 1.2 }]";
        let impacts = impacts(text, 40);
        assert_eq!(impacts[0].source, Source::Wall);
        assert_eq!(impacts[1].source, Source::Mean([0.8, 1.0]));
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
        assert_eq!(rules.len(), 11);
    }

    #[test]
    fn a_hinged_wall_takes_its_share_of_a_bounce_under_either_law() {
        for law in ["normal", "whole"] {
            let impact = impacts(&format!("world.law = '{law}'\n{LEVER}"), 40)[0];
            let [Step { rule: Rule::Lever(lever, 0.5), after, .. }] = impact.steps()[..] else {
                panic!("{impact:?}")
            };
            // J = 1.5 × 1 / (1/2 + 0.5²/0.75) = 1.8, and the ball has 2 kg.
            assert!((lever.arm - 0.5).abs() < 1e-6 && (after.y + 0.1).abs() < 1e-6, "{after}");
        }
        let limited = LEVER.replace("inertia = 0.75", "inertia = 0.75, limits = [0, 20]");
        let rule = impacts(&limited, 40)[0].steps()[0].rule;
        assert!(matches!(rule, Rule::Hinge | Rule::Together), "{rule:?}");
    }

    #[test]
    fn a_portal_with_no_room_at_its_exit_is_where_k_comes_from() {
        let text = "ball = [{ position = [0, 0.5], velocity = [1, -2] }]
            portal = [{ from = [[-1, 0], [1, 0]], to = [[-1, 2], [1, 2]] }]";
        let impact = impacts(text, 30)[0];
        assert_eq!(impact.source, Source::Portal);
        assert!(impact.steps().iter().all(|step| step.rule != Rule::Other), "{impact:?}");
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
