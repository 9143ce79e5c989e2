//! The parts of a scene that the simulation does not read.

use bevy::prelude::*;

use super::{BodyKind, lesson::Lesson, prediction::Prediction, sound::Sound};

/// The word that `follow` takes in place of a body's name.
pub(crate) const LEADER: &str = "leader";

/// A scene's title, and how the window shows and handles it.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct Presentation {
    pub title: Title,
    pub overlays: Overlays,
    pub color_by: ColorBy,
    pub palette: Palette,
    /// The name of the body that the camera follows, or [`LEADER`].
    pub follow: Option<String>,
    pub sound: Sound,
    /// What a click spawns, if the scene says.
    pub click: Option<BodyKind>,
    pub lesson: Option<Lesson>,
}

impl Presentation {
    pub fn predictions(&self) -> &[Prediction] {
        self.lesson.as_ref().map_or(&[], |lesson| &lesson.predictions)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Title {
    pub name: String,
    pub description: String,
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
    pub sleep: bool,
    pub tethers: bool,
    pub names: bool,
    /// Whether walls and zones go without their labels.
    pub clean: bool,
    pub momentum: bool,
    pub center_of_mass: bool,
    /// Whether the view moves with the centre of mass.
    pub follow_center: bool,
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

/// The colours of the arena and of the bodies that have none of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Palette {
    #[default]
    Night,
    Lagoon,
    Ember,
    Candy,
}

impl Palette {
    pub const WORDS: [(&str, Self); 4] = [
        ("night", Self::Night),
        ("lagoon", Self::Lagoon),
        ("ember", Self::Ember),
        ("candy", Self::Candy),
    ];
}

/// How a body is drawn, whatever its hitbox.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub(crate) struct Appearance {
    pub look: Look,
    /// The colour in sRGB. Without a colour, the body gets the palette's next one.
    pub color: Option<[u8; 3]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
