//! The parts of a scene that the simulation does not read.

use bevy::prelude::*;

use super::{
    BodyKind,
    lesson::Lesson,
    level::{Level, RallyRules},
};

/// A scene's title, and how the window shows and handles it.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct Presentation {
    pub title: Title,
    pub seed: u64,
    pub follow: Follow,
    pub overlays: Overlays,
    pub color_by: ColorBy,
    /// What a click spawns, if the scene says.
    pub click: Option<BodyKind>,
    pub lesson: Option<Lesson>,
    pub level: Option<Level>,
    pub rally: Option<RallyRules>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Title {
    pub name: String,
    pub description: String,
}

/// What moves the seek target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Follow {
    #[default]
    Click,
    Cursor,
}

impl Follow {
    pub const WORDS: [(&str, Self); 2] = [("click", Self::Click), ("cursor", Self::Cursor)];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Overlays {
    pub hitboxes: bool,
    pub velocity: bool,
    pub acceleration: bool,
    pub trails: bool,
    pub contact: bool,
    pub wheels: bool,
    pub counts: bool,
    pub tethers: bool,
}

impl Overlays {
    /// Those of the `[view]` table, by key.
    pub fn switches(&mut self) -> [(&'static str, &mut bool); 7] {
        [
            ("hitboxes", &mut self.hitboxes),
            ("velocity", &mut self.velocity),
            ("acceleration", &mut self.acceleration),
            ("trails", &mut self.trails),
            ("contact", &mut self.contact),
            ("wheels", &mut self.wheels),
            ("counts", &mut self.counts),
        ]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ColorBy {
    #[default]
    Body,
    Speed,
}

impl ColorBy {
    pub const WORDS: [(&str, Self); 2] = [("body", Self::Body), ("speed", Self::Speed)];
}

/// How a body is drawn, whatever its hitbox.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Appearance {
    pub look: Look,
    /// In sRGB. Without one, the body takes its turn in the palette.
    pub color: Option<[u8; 3]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Look {
    #[default]
    Ball,
    Block,
    Star,
    Wheel,
    Track,
}

impl Look {
    pub const WORDS: [(&str, Self); 5] = [
        ("ball", Self::Ball),
        ("block", Self::Block),
        ("star", Self::Star),
        ("wheel", Self::Wheel),
        ("track", Self::Track),
    ];

    pub fn turns(self) -> bool {
        matches!(self, Self::Wheel | Self::Track)
    }
}
