//! Sizes that suit a scene, for what is added to it.

use bevy::math::DVec2;

use crate::physics::WallShape;
use crate::scene::{Scene, fixture::Fixture};

/// The radii of a new body and of a new peg, as fractions of the span.
const BODY: f64 = 0.0375;
const PEG: f64 = 0.02;
/// A new body or peg copies the size of the scene's own, if that is within these multiples of the usual.
const BODY_RANGE: [f64; 2] = [0.25, 1.0];
const PEG_RANGE: [f64; 2] = [0.2, 2.0];

/// The height of one screen of an arena. It stays the same when the arena is made taller.
pub(super) fn span(arena: DVec2) -> f64 {
    arena.y.min(arena.x / 1.5)
}

/// The radius of what a click spawns, for a scene that does not say.
pub(super) fn body_radius(scene: &Scene) -> f64 {
    let emitted = scene.fixtures.iter().filter_map(|fixture| match fixture {
        Fixture::Emitter(emitter) => Some(emitter.kind),
        _ => None,
    });
    let kinds =
        scene.balls.iter().map(|ball| ball.kind).chain(scene.swarms.iter().map(|it| it.kind));
    let own = median(kinds.chain(emitted).map(|kind| kind.hitbox.shape().inradius()));
    let usual = BODY * span(scene.world.size);
    let [least, most] = BODY_RANGE.map(|share| two_digits(share * usual).max(0.001));
    own.map_or(most, |own| own.clamp(least, most))
}

/// The radius does not depend on the zoom.
pub(super) fn peg_radius<'a>(arena: DVec2, walls: impl Iterator<Item = &'a WallShape>) -> f64 {
    let usual = PEG * span(arena);
    let [least, most] = PEG_RANGE.map(|share| share * usual);
    let pegs = walls.filter_map(|shape| match *shape {
        WallShape::Circle { radius, arc: None, .. } => Some(radius),
        _ => None,
    });
    median(pegs.filter(|radius| (least..=most).contains(radius))).unwrap_or(two_digits(usual))
}

/// Rounds a number to two significant digits.
pub(super) fn two_digits(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn radii(text: &str) -> [f64; 2] {
        let scene = Scene::parse(text, "test").unwrap();
        let walls = scene.fixtures.iter().filter_map(Fixture::wall).map(|wall| &wall.shape);
        [body_radius(&scene), peg_radius(scene.world.size, walls)]
    }

    #[test]
    fn sizes_follow_the_arena_but_not_its_growing_taller() {
        assert_eq!(radii(""), [0.15, 0.08]);
        assert_eq!(radii("world.size = [12, 8]"), [0.3, 0.16]);
        assert_eq!(radii("world.size = [12, 80]"), [0.3, 0.16]);
    }

    #[test]
    fn sizes_follow_the_scenes_own_marbles_and_pegs_but_not_its_dust_or_rings() {
        let scene = |body, wall| {
            format!(
                "swarm = [{{ count = 1, radius = {body} }}]\nwall = [{{ center = [0, 0], radius = {wall} }}]"
            )
        };
        assert_eq!(radii(&scene(0.06, 0.05)), [0.06, 0.05]);
        assert_eq!(radii(&scene(0.001, 1.0)), [0.037, 0.08]);
    }
}
