//! Starts the sparks, ripples, squashes and flexes that the view draws.

use bevy::{math::DVec2, prelude::*};

use super::{Cue, Hit};
use crate::app::{
    files::preferences::Preferences,
    session::SceneLoaded,
    view::{
        effects::{Burst, Dent, Effects},
        palette::colors,
        walls::SurfaceKind,
    },
};
use crate::physics::Obstacle;

/// An impact at this speed, in metres per second, has half the strength that any can have.
const HALF_STRENGTH: f64 = 6.0;
/// A weaker impact makes no sparks, or a busy scene would be all sparks.
const LEAST_FOR_SPARKS: f32 = 0.2;

pub(super) fn start(
    preferences: Res<Preferences>,
    (mut hits, mut cues, mut loaded): (
        MessageReader<Hit>,
        MessageReader<Cue>,
        MessageReader<SceneLoaded>,
    ),
    mut effects: ResMut<Effects>,
) {
    if loaded.read().count() > 0 || preferences.reduces_motion {
        *effects = default();
        hits.clear();
        return cues.clear();
    }
    for &Hit { bounce, speed, radius, surface } in hits.read() {
        let strength = (speed / (speed + HALF_STRENGTH)) as f32;
        let dent = Dent { place: bounce.point, normal: bounce.normal, strength, age: 0.0 };
        effects.squashes.insert(bounce.body, dent);
        if let (Obstacle::Wall(wall), Some(SurfaceKind::Trampoline | SurfaceKind::Spring)) =
            (bounce.other, surface)
        {
            effects.flexes.insert(wall, dent);
        }
        if let Some(surface) = surface.filter(|_| strength > LEAST_FOR_SPARKS) {
            effects.add(Burst { dent, radius, color: surface.color(), has_sparks: true });
        }
    }
    for &cue in cues.read() {
        let (place, radius, color) = match cue {
            Cue::Reversal { place, radius } => (place, radius, colors().reversal),
            Cue::Goal(place) => (place, 0.0, colors().cone),
            Cue::Removal(place) => (place, 0.0, colors().reversal),
            Cue::Gem(place) => (place, 0.0, colors().warning),
            Cue::Win | Cue::Loss => continue,
        };
        let dent = Dent { place, normal: DVec2::ZERO, strength: 0.8, age: 0.0 };
        effects.add(Burst {
            dent,
            radius,
            color,
            has_sparks: !matches!(cue, Cue::Reversal { .. }),
        });
    }
}
