//! What a hit on a wall does, and what hits leave behind.

use bevy::prelude::*;

/// What a hit on a [`Wall`](crate::physics::Wall) does. Lying or sliding on it is no hit.
///
/// ```
/// use rebond::{Scene, physics::{Effects, Score}, prelude::*};
///
/// let scene = Scene::parse("ball = [{ position = [0, 0], velocity = [4, 0] }]", "shot")?;
/// let mut simulation = Simulation::new(&scene)?;
/// let effects = Effects::default().breaking_after(1).scoring(10).splitting_into(3);
/// let brick = Wall::rectangle(DVec2::X, DVec2::splat(0.5)).with_effects(effects);
/// let brick = simulation.world_mut().spawn(brick).id();
/// simulation.run(20);
/// assert!(simulation.world().get::<Wall>(brick).unwrap().is_broken());
/// assert_eq!((simulation.world().resource::<Score>().0, simulation.bodies().count()), (10, 3));
/// # Ok::<(), rebond::SceneError>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Effects {
    /// The wall breaks after this many hits. The last still bounces. The entity stays, to be
    /// repaired or despawned.
    pub hits: Option<u64>,
    /// How many of those it has taken.
    pub struck: u64,
    /// What each adds to the [`Score`].
    pub score: u64,
    /// Multiplies the body's size, as far as there is room. Its mass and velocity stay, until it
    /// has filled its room and stops.
    pub grow: f64,
    /// The body becomes so many, up to [`body_limit`](crate::physics::WorldSettings::body_limit). Each is a clone of its entity.
    pub split: u64,
    /// The body is [`Painted`] in this colour.
    pub paint: Option<[u8; 3]>,
}

impl Default for Effects {
    /// None at all.
    fn default() -> Self {
        Self { hits: None, struck: 0, score: 0, grow: 1.0, split: 1, paint: None }
    }
}

impl Effects {
    /// The wall breaks after this many hits.
    pub fn breaking_after(self, hits: u64) -> Self {
        Self { hits: Some(hits), ..self }
    }

    /// Each hit adds this to the score.
    pub fn scoring(self, score: u64) -> Self {
        Self { score, ..self }
    }

    /// Each hit multiplies the body's size by this.
    pub fn growing_by(self, grow: f64) -> Self {
        Self { grow, ..self }
    }

    /// Each hit makes this many bodies of one.
    pub fn splitting_into(self, split: u64) -> Self {
        Self { split, ..self }
    }

    /// Each hit paints the body, in sRGB.
    pub fn painting(self, color: [u8; 3]) -> Self {
        Self { paint: Some(color), ..self }
    }

    /// `None` for a wall that never breaks.
    pub fn hits_left(&self) -> Option<u64> {
        self.hits.map(|hits| hits.saturating_sub(self.struck))
    }

    /// Whether the wall has taken all its hits.
    pub fn is_broken(&self) -> bool {
        self.hits_left() == Some(0)
    }
}

/// What hits have scored so far.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
pub struct Score(pub u64);

/// The colour that a hit has given a body, in sRGB, for whatever draws it to take.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct Painted(pub [u8; 3]);
