//! The rules that make a scene a game.

use bevy::math::DVec2;

use super::race::RaceRules;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GameRules {
    Level(Box<Level>),
    Rally(RallyRules),
    Arcade(ArcadeRules),
    Cascade(CascadeRules),
    Race(Box<RaceRules>),
}

/// What the view leaves out for a game, because the game shows it or it would be in the way.
#[derive(Clone, Copy, Default)]
pub(crate) struct GameStyle {
    pub hides_labels: bool,
    pub hides_score: bool,
    pub hides_reversals: bool,
    /// Whether a wall that is hit keeps its own colour.
    pub hides_flashes: bool,
    /// Whether bricks fade as they wear, with no numbers on them.
    pub has_plain_bricks: bool,
}

impl GameRules {
    pub fn style(&self) -> GameStyle {
        let plain = GameStyle::default();
        match self {
            Self::Arcade(_) => GameStyle { hides_labels: true, hides_score: true, ..plain },
            Self::Race(_) => {
                GameStyle { hides_labels: true, hides_score: true, hides_flashes: true, ..plain }
            }
            Self::Cascade(_) => GameStyle {
                hides_labels: true,
                hides_reversals: true,
                hides_flashes: true,
                has_plain_bricks: true,
                ..plain
            },
            _ => plain,
        }
    }

    /// Whether plain text that is pasted or opened is meant for the game.
    pub fn takes_list(&self) -> bool {
        matches!(self, Self::Race(_))
    }
}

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
    /// Where the pointer that paddles follow goes, and which keys are held, in time order.
    pub pointer: Vec<(f64, DVec2)>,
    pub keys: Vec<(f64, u8)>,
}

impl Level {
    /// As much of `plan` as the player may use. The window and `rebond check` both apply this.
    pub fn confine(&self, plan: &Plan) -> Plan {
        let shorten = |&[from, to]: &[DVec2; 2]| match from.distance(to) > self.wall_length + 1e-6 {
            true => [from, from + (to - from).clamp_length_max(self.wall_length)],
            false => [from, to],
        };
        // One wall too many replaces the oldest, which is quicker than removing that first.
        let walls = &plan.walls[plan.walls.len().saturating_sub(self.walls)..];
        let k_and_range = plan.restitution.zip(self.choose_k);
        Plan {
            heading: self.shot.and(plan.heading),
            walls: walls.iter().map(shorten).collect(),
            restitution: k_and_range.map(|(k, [least, most])| k.max(least).min(most)),
            reverse_angle: plan.reverse_angle.filter(|_| self.choose_angle),
            targets: if self.lead { plan.targets.clone() } else { Vec::new() },
            pointer: plan.pointer.clone(),
            keys: plan.keys.clone(),
        }
    }

    /// The first key of `plan` that asks for more than the player may use.
    pub fn forbids(&self, plan: &Plan) -> Option<&'static str> {
        let allowed = self.confine(plan);
        let excesses = [
            ("heading", plan.heading != allowed.heading),
            ("walls", plan.walls != allowed.walls),
            ("restitution", plan.restitution != allowed.restitution),
            ("reverse_angle", plan.reverse_angle != allowed.reverse_angle),
            ("targets", plan.targets != allowed.targets),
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ArcadeRules {
    pub lives: u64,
    /// What each cleared board multiplies the pace by.
    pub speedup: f64,
    /// The whole width of the fan that a serve goes in, in degrees.
    pub spread: f64,
    /// Whether a cleared board starts with a new serve.
    pub serves_again: bool,
    /// With a plunger, the share of the serve's speed that the shortest pull gives.
    pub plunger: Option<f64>,
}

impl Default for ArcadeRules {
    fn default() -> Self {
        Self { lives: 3, speedup: 1.0, spread: 0.0, serves_again: false, plunger: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CascadeRules {
    /// Without a seed, the player's latest run goes on, or a new one begins.
    pub seed: Option<u32>,
}
