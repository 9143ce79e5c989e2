//! What makes a scene a lesson.

use bevy::math::DVec2;

use super::prediction::Prediction;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lesson {
    pub text: String,
    /// Something to try.
    pub task: String,
    /// The task for a touch screen, if that needs other words.
    pub touch_task: String,
    /// The page that the lab opens on.
    pub page: Option<Page>,
    /// A ghost starts with the first ball, and makes this mistake.
    pub mistake: Option<Mistake>,
    /// The tips of A and B.
    pub vectors: Option<[DVec2; 2]>,
    pub predictions: Vec<Prediction>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Page {
    #[default]
    Bounce,
    Wheel,
    Plot(Quantity),
    Ledger,
    Bodies,
    Impact,
    Gas(GasPlot),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum GasPlot {
    #[default]
    Speeds,
    Temperature,
    Pressure,
    /// Pressure against area.
    Boyle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Quantity {
    #[default]
    Height,
    Speed,
    Velocity,
    Spin,
    Energy,
    Momentum,
    Counts,
}

impl Page {
    pub const WORDS: [(&str, Self); 16] = [
        ("bounce", Self::Bounce),
        ("wheel", Self::Wheel),
        ("height", Self::Plot(Quantity::Height)),
        ("speed", Self::Plot(Quantity::Speed)),
        ("velocity", Self::Plot(Quantity::Velocity)),
        ("spin", Self::Plot(Quantity::Spin)),
        ("energy", Self::Plot(Quantity::Energy)),
        ("momentum", Self::Plot(Quantity::Momentum)),
        ("counts", Self::Plot(Quantity::Counts)),
        ("ledger", Self::Ledger),
        ("bodies", Self::Bodies),
        ("impact", Self::Impact),
        ("gas", Self::Gas(GasPlot::Speeds)),
        ("temperature", Self::Gas(GasPlot::Temperature)),
        ("pressure", Self::Gas(GasPlot::Pressure)),
        ("boyle", Self::Gas(GasPlot::Boyle)),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    Sinking,
    Tunnelling,
    NewVx,
    Acos,
}

impl Mistake {
    pub const WORDS: [(&str, Self); 4] = [
        ("sinking", Self::Sinking),
        ("tunnelling", Self::Tunnelling),
        ("new-vx", Self::NewVx),
        ("acos", Self::Acos),
    ];
}
