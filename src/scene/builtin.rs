//! The scenes that are embedded in the binary.

/// A scene that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuiltIn {
    /// What the command line calls it.
    pub name: &'static str,
    /// Its scene file.
    pub text: &'static str,
}

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(BuiltIn {
            name: $name,
            text: include_str!(concat!("../../assets/scenes/", $name, ".toml")),
        }),*]
    };
}

/// Every built-in scene.
pub const BUILT_IN: &[BuiltIn] = embed![
    "playground",
    "gravity",
    "ten-seekers",
    "k-row",
    "wheels",
    "half-pipe",
    "pool-break",
    "follow-and-draw",
    "backspin",
    "cradle-on-strings",
    "pendulum-wave",
    "sorting-line",
    "chain-reaction",
    "gas",
    "galton",
    "ball-pit",
    "fountain",
    "turning-ring",
    "swarm",
    "lesson-vector",
    "lesson-velocity",
    "lesson-acceleration",
    "lesson-seek",
    "lesson-particles",
    "lesson-restitution",
    "lesson-hitbox",
    "lesson-trampoline",
    "lesson-reflection",
    "lesson-dot-product",
    "lesson-true-wheel",
    "lesson-race",
    "lesson-loop",
    "lesson-superball",
    "lesson-mistake-sinking",
    "lesson-mistake-tunnelling",
    "lesson-mistake-new-vx",
    "lesson-mistake-acos",
    "level-bank-1",
    "level-bank-2",
    "level-bank-3",
    "level-bank-4",
    "level-bank-5",
    "level-bank-6",
    "level-bank-7",
    "level-engineer-1",
    "level-engineer-2",
    "level-engineer-3",
    "level-engineer-4",
    "level-engineer-5",
    "level-shepherd-1",
    "level-shepherd-2",
    "level-shepherd-3",
    "level-shepherd-4",
    "level-wheels-1",
    "level-wheels-2",
    "level-wheels-3",
    "level-wheels-4",
    "rally",
    "cascade",
    "welcome",
    "welcome-upright",
    "pinball",
    "breakout",
    "gas-lab",
    "lesson-collisions",
    "lesson-masses",
    "lesson-center-of-mass",
    "lesson-speeds",
    "lesson-boyle",
    "lesson-diffusion",
    "clip-rings",
    "clip-growth",
    "clip-race",
    "clip-splits",
    "race-pegs",
    "race-slalom",
    "race-windmills",
    "race-seesaws",
    "race-portals",
    "race-locks",
    "race-random",
];

impl BuiltIn {
    /// The scene with this name, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_IN.iter().find(|scene| scene.name.eq_ignore_ascii_case(name))
    }
}
