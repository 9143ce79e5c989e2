//! Starts the effects that the view draws.

use bevy::{math::DVec2, prelude::*};

use super::{Cue, Hit};
use crate::app::{
    files::preferences::Preferences,
    session::SceneLoaded,
    view::{
        bodies,
        effects::{Burst, BurstKind, Effects, Flash, ImpactEffect},
        palette::colors,
        walls::SurfaceKind,
    },
};
use crate::physics::{BodyId, Obstacle, Wheel};
use crate::scene::{Appearance, Rules};

/// An impact at this speed, in metres per second, has half the strength that any can have.
const HALF_STRENGTH: f64 = 6.0;
/// A weaker impact makes no sparks, or a busy scene would be all sparks.
const MIN_SPARK_STRENGTH: f32 = 0.2;

/// Clears the effects when a scene opens, and holds them still under reduced motion.
pub(super) fn stop(
    preferences: Res<Preferences>,
    mut loaded: MessageReader<SceneLoaded>,
    mut effects: ResMut<Effects>,
) {
    if loaded.read().count() > 0 || preferences.reduces_motion {
        *effects = default();
    }
    effects.is_off = preferences.reduces_motion;
}

pub(super) fn start_for_hits(
    rules: Option<Res<Rules>>,
    bodies: Query<(&Appearance, &BodyId, Option<&Wheel>)>,
    mut hits: MessageReader<Hit>,
    mut effects: ResMut<Effects>,
) {
    for &Hit { bounce, speed, radius, surface, .. } in hits.read() {
        let Ok((appearance, &id, wheel)) = bodies.get(bounce.body) else { continue };
        let strength = (speed / (speed + HALF_STRENGTH)) as f32;
        let impact =
            ImpactEffect { place: bounce.point, normal: bounce.normal, strength, age: 0.0 };
        let own = bodies::color(appearance, id, wheel.map(|it| it.counter_clockwise));
        effects.squashes.insert(bounce.body, impact);
        if let Obstacle::Wall(wall) = bounce.other {
            if !rules.as_ref().is_some_and(|rules| rules.game_style().hides_flashes) {
                effects.flashes.insert(wall, Flash { color: own, age: 0.0 });
            }
            if matches!(surface, Some(SurfaceKind::Trampoline | SurfaceKind::Spring)) {
                effects.flexes.insert(wall, impact);
            }
        }
        if let Some(surface) = surface.filter(|_| strength > MIN_SPARK_STRENGTH) {
            let color = if surface == SurfaceKind::Plain { own } else { surface.color() };
            effects.add(Burst { kind: BurstKind::Impact, impact, radius, color });
        }
    }
}

pub(super) fn start_for_cues(mut cues: MessageReader<Cue>, mut effects: ResMut<Effects>) {
    for &cue in cues.read() {
        let (kind, place, color) = match cue {
            Cue::Shatter { place, color, .. } => (BurstKind::Shards, place, color),
            Cue::Spawn(place) => (BurstKind::Arrival, place, colors().accent),
            Cue::Drain(place) => (BurstKind::Departure, place, colors().drain),
            Cue::Goal(place) => (BurstKind::Impact, place, colors().cone),
            Cue::Removal(place) => (BurstKind::Impact, place, colors().reversal),
            Cue::Gem(place) => (BurstKind::Impact, place, colors().warning),
            Cue::Switch(place) => (BurstKind::Arrival, place, colors().gate),
            Cue::Passage { from, to } => {
                for (kind, place) in [(BurstKind::Departure, from), (BurstKind::Arrival, to)] {
                    let impact =
                        ImpactEffect { place, normal: DVec2::ZERO, strength: 0.4, age: 0.0 };
                    effects.add(Burst { kind, impact, radius: 0.0, color: colors().accent });
                }
                continue;
            }
            Cue::Gate { .. } | Cue::Score(..) | Cue::Combo(_) => continue,
            Cue::Countdown(_) | Cue::Win | Cue::Loss => continue,
        };
        let impact = ImpactEffect { place, normal: DVec2::ZERO, strength: 0.8, age: 0.0 };
        let radius = if let Cue::Shatter { radius, .. } = cue { radius } else { 0.0 };
        effects.add(Burst { kind, impact, radius, color });
    }
}
