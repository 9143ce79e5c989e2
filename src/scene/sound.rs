//! What a scene's bounces play.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sound {
    /// Without a melody, each surface has its own noise.
    pub melody: Option<Tune>,
    pub instrument: Instrument,
    /// A bounce is silent within this many seconds of a note of the melody.
    pub gap: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tune {
    Scale,
    OdeToJoy,
    FurElise,
    Korobeiniki,
}

impl Tune {
    pub const WORDS: [(&str, Self); 4] = [
        ("scale", Self::Scale),
        ("ode-to-joy", Self::OdeToJoy),
        ("fur-elise", Self::FurElise),
        ("korobeiniki", Self::Korobeiniki),
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Instrument {
    #[default]
    Piano,
    Marimba,
    Harp,
    MusicBox,
}

impl Instrument {
    pub const WORDS: [(&str, Self); 4] = [
        ("piano", Self::Piano),
        ("marimba", Self::Marimba),
        ("harp", Self::Harp),
        ("music-box", Self::MusicBox),
    ];
}
