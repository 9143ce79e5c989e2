//! What makes a scene a level, or a rally.

use bevy::math::DVec2;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Level {
    pub hint: String,
    /// The time allowed.
    pub seconds: f64,
    /// How many bodies must reach a goal. Without it, all must.
    pub needed: Option<usize>,
    /// The player aims the first body, which leaves at this speed.
    pub shot: Option<f64>,
    /// How many seconds of its path are shown beforehand.
    pub preview: f64,
    /// How many straight walls the player may place, how long each, and with what K of its own.
    pub walls: usize,
    pub wall_length: f64,
    pub wall_restitution: Option<f64>,
    /// The player may set the world's K within this range.
    pub choose_k: Option<[f64; 2]>,
    pub choose_angle: bool,
    /// The seek target follows the player's pointer.
    pub lead: bool,
    pub solution: Option<Plan>,
}

impl Default for Level {
    fn default() -> Self {
        Self {
            hint: String::new(),
            seconds: 10.0,
            needed: None,
            shot: None,
            preview: 0.0,
            walls: 0,
            wall_length: 2.0,
            wall_restitution: None,
            choose_k: None,
            choose_angle: false,
            lead: false,
            solution: None,
        }
    }
}

/// All that a player does in one attempt. The default is to do nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    pub heading: Option<f64>,
    pub walls: Vec<[DVec2; 2]>,
    pub restitution: Option<f64>,
    pub reverse_angle: Option<f64>,
    /// When the seek target goes where, in time order.
    pub targets: Vec<(f64, DVec2)>,
}

impl Level {
    /// The key of a solution that goes beyond what the player may use, if there is one.
    pub fn forbids(&self, plan: &Plan) -> Option<&'static str> {
        let is_too_long = |[from, to]: &[DVec2; 2]| from.distance(*to) > self.wall_length + 1e-6;
        let is_offered =
            |k: f64| self.choose_k.is_some_and(|[least, most]| (least..=most).contains(&k));
        let excesses = [
            ("heading", plan.heading.is_some() && self.shot.is_none()),
            ("walls", plan.walls.len() > self.walls || plan.walls.iter().any(is_too_long)),
            ("restitution", !plan.restitution.is_none_or(is_offered)),
            ("reverse_angle", plan.reverse_angle.is_some() && !self.choose_angle),
            ("targets", !plan.targets.is_empty() && !self.lead),
        ];
        excesses.into_iter().find(|&(_, is_excess)| is_excess).map(|(key, _)| key)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RallyRules {
    /// What each stage multiplies the speed by.
    pub speedup: f64,
    pub wall_length: f64,
    pub wall_seconds: f64,
}

impl Default for RallyRules {
    fn default() -> Self {
        Self { speedup: 1.12, wall_length: 2.6, wall_seconds: 2.0 }
    }
}
