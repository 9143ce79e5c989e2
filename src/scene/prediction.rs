//! A question that a lesson asks before it runs, and what is then measured.

use super::{
    Scene,
    cause::{Cause, cause},
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Prediction {
    pub question: String,
    /// Without choices, the pupil gives a number, which is compared with the measure.
    pub choices: Vec<String>,
    /// The right choice, counting from 1.
    pub answer: Option<usize>,
    pub measure: Option<Measure>,
    /// The name of the one body that is measured.
    pub body: Option<String>,
    /// The counter that is measured, counting from 0.
    pub counter: usize,
    /// How long the scene runs.
    pub seconds: f64,
    pub tolerance: Tolerance,
    pub explanation: String,
    pub set_up: Setup,
}

/// How far off a number may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tolerance {
    /// An amount in the measure's unit.
    Amount(f64),
    /// A percentage of the measured value.
    Percent(f64),
}

/// What a question changes in the scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Setup {
    pub restitution: Option<f64>,
    /// The masses of the first balls.
    pub masses: Vec<f64>,
    pub thermostat: Option<f64>,
    /// Where the pistons go once the scene runs.
    pub piston: Option<f64>,
    /// Whether the dividers are taken out once the scene runs.
    pub opens: bool,
}

impl Setup {
    /// The lesson's scene with the question's changes, before it runs.
    pub fn applied_to(&self, lesson: &Scene) -> Scene {
        let Self { restitution, thermostat, ref masses, .. } = *self;
        let (thermostat, masses) = (thermostat.map(Some), masses.clone());
        Parameters { restitution, thermostat, masses }.applied_to(lesson.clone())
    }
}

/// Values for the things that questions change.
pub(crate) struct Parameters {
    restitution: Option<f64>,
    thermostat: Option<Option<f64>>,
    masses: Vec<f64>,
}

impl Parameters {
    /// The scene's own values for everything that its questions change.
    pub fn of(scene: &Scene) -> Self {
        let setups = || scene.presentation.predictions().iter().map(|it| &it.set_up);
        let mass_count = setups().map(|it| it.masses.len()).max().unwrap_or(0);
        let sets_restitution = setups().any(|it| it.restitution.is_some());
        let sets_thermostat = setups().any(|it| it.thermostat.is_some());
        Self {
            restitution: sets_restitution.then_some(scene.world.restitution),
            thermostat: sets_thermostat.then_some(scene.rules.experiment.thermostat),
            masses: scene.balls.iter().take(mass_count).map(|ball| ball.kind.mass).collect(),
        }
    }

    pub fn applied_to(&self, mut scene: Scene) -> Scene {
        scene.world.restitution = self.restitution.unwrap_or(scene.world.restitution);
        let thermostat = &mut scene.rules.experiment.thermostat;
        *thermostat = self.thermostat.unwrap_or(*thermostat);
        scene.balls.iter_mut().zip(&self.masses).for_each(|(ball, mass)| ball.kind.mass = *mass);
        scene
    }
}

impl Default for Prediction {
    fn default() -> Self {
        Self {
            question: String::new(),
            choices: Vec::new(),
            answer: None,
            measure: None,
            body: None,
            counter: 0,
            seconds: 3.0,
            tolerance: Tolerance::Percent(5.0),
            explanation: String::new(),
            set_up: Setup::default(),
        }
    }
}

impl Prediction {
    pub fn accepts(&self, guess: f64, measured: f64) -> bool {
        let tolerance = match self.tolerance {
            Tolerance::Amount(amount) => amount,
            Tolerance::Percent(percent) => 0.01 * percent * measured.abs(),
        };
        (guess - measured).abs() <= tolerance + 1e-6
    }
}

pub(super) fn not_a_choice() -> Cause {
    cause!(
        "answer",
        "must be the number of one of the choices, counting from 1. For a question that is answered with a number, give a measure instead."
    )
}

/// For several bodies, a position or a velocity is that of their centre of mass, a height or a speed
/// is the mean, and the other measures are sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    X,
    Y,
    /// The distance from the floor to the body's bottom.
    Height,
    Vx,
    Vy,
    Speed,
    Px,
    Py,
    Kinetic,
    Bounces,
    Temperature,
    Pressure,
    Inside,
    Entered,
}

impl Measure {
    pub const WORDS: [(&str, Self); 14] = [
        ("x", Self::X),
        ("y", Self::Y),
        ("height", Self::Height),
        ("vx", Self::Vx),
        ("vy", Self::Vy),
        ("speed", Self::Speed),
        ("px", Self::Px),
        ("py", Self::Py),
        ("kinetic", Self::Kinetic),
        ("bounces", Self::Bounces),
        ("temperature", Self::Temperature),
        ("pressure", Self::Pressure),
        ("inside", Self::Inside),
        ("entered", Self::Entered),
    ];

    pub fn needs_counter(self) -> bool {
        matches!(self, Self::Inside | Self::Entered)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerance_is_an_amount_or_a_percentage_and_is_saved_as_it_was_given() {
        for (written, most) in [("10", 10.0), ("\"10%\"", 20.0)] {
            let text = format!(
                "lesson.text = 'a'\nprediction = [{{ question = 'b', measure = 'x', tolerance = {written} }}]"
            );
            let scene = Scene::parse(&text, "a").unwrap();
            let accepts = |guess| scene.presentation.predictions()[0].accepts(guess, -200.0);
            assert!(accepts(most - 200.0) && !accepts(most - 199.9));
            assert!(scene.to_toml().unwrap().contains(&format!("tolerance = {written}\n")));
        }
    }
}
