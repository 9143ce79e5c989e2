//! Casts and intersections, checked against a brute-force search that shares no code with the physics.

use bevy::{ecs::system::SystemState, prelude::*};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rebond::prelude::*;

use crate::{random_scene::seeds, support::*};

type Shape = (DVec2, f64);

fn to_segment(point: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
}

fn to_wall(wall: &WallShape, shape @ (core, radius): Shape, at: DVec2) -> f64 {
    let corners =
        [[1., 1.], [-1., 1.], [-1., -1.], [1., -1.]].map(|it| at + core * DVec2::from(it));
    let to_point = |point: DVec2| gap(shape, (DVec2::ZERO, 0.0), point - at);
    match wall {
        WallShape::Polyline { points, .. } => {
            let of_segment = |&[a, b]: &[DVec2; 2]| {
                let sides = corners.map(|corner| (b - a).perp_dot(corner - a) > 0.0);
                let crosses = sides.contains(&!sides[0])
                    && ((a.midpoint(b) - at).abs() - core).cmplt(0.5 * (b - a).abs()).all();
                let nearest = corners.map(|corner| to_segment(corner, [a, b]) - radius);
                if crosses {
                    -1.0
                } else {
                    nearest.into_iter().fold(to_point(a).min(to_point(b)), f64::min)
                }
            };
            points.array_windows().map(of_segment).fold(f64::INFINITY, f64::min)
        }
        &WallShape::Circle { center, radius: size, .. } => {
            let furthest = corners.map(|it| it.distance(center)).into_iter().fold(0.0, f64::max);
            (to_point(center) - size).max(size - furthest - radius)
        }
        _ => unreachable!(),
    }
}

/// The gap to each thing on the `mask`.
fn gaps(
    world: &mut World,
    mask: LayerMask,
) -> impl Fn(Shape, DVec2) -> Vec<(Obstacle, f64)> + use<> {
    let is_on = |layers: Option<&CollisionLayers>| {
        layers.copied().unwrap_or_default().memberships.intersects(mask)
    };
    let walls: Vec<_> = (world.query::<(Entity, &Wall, &Surface)>().iter(world))
        .filter(|(_, wall, surface)| !wall.is_broken() && is_on(Some(&surface.layers)))
        .map(|(entity, wall, _)| (entity, wall.current_shape().into_owned()))
        .collect();
    let bodies: Vec<_> =
        (world.query::<(Entity, &Position, &Hitbox, Option<&CollisionLayers>)>().iter(world))
            .filter(|(.., layers)| is_on(*layers))
            .map(|(entity, position, &hitbox, _)| (entity, position.0, rounded(hitbox)))
            .collect();
    let has_border = is_on(None);
    move |shape, at| {
        let walls = walls.iter().map(|(it, wall)| (Obstacle::Wall(*it), to_wall(wall, shape, at)));
        let bodies = bodies
            .iter()
            .map(|&(it, place, own)| (Obstacle::Body(it), gap(shape, own, place - at)));
        let border = (DVec2::new(10.0, 8.0) - at.abs() - shape.0 - shape.1).min_element();
        walls.chain(bodies).chain(has_border.then_some((Obstacle::Border, border))).collect()
    }
}

fn random_world(random: &mut Xoshiro256PlusPlus) -> Simulation {
    let mut text = String::from(
        "world.size = [20, 16]
        swarm = [{ count = 15, radius = 0.3, speed = 3 }, { count = 15, box = [0.7, 0.3], speed = 3, layers = [1] }]\n",
    );
    for extra in [
        "",
        "spin = 50",
        "layers = [1]",
        "hits = 1\nstruck = 1",
        "slide = [1, 2]",
        "follow = 'both'",
    ]
    .repeat(3)
    {
        let [x, y, a, b] = [8.0, 6.0, 2.0, 2.0].map(|most| random.random_range(-most..most));
        text += &match random.random() {
            true => {
                format!("[[wall]]\ncenter = [{x}, {y}]\nradius = {}\n{extra}\n", 0.1 + f64::abs(a))
            }
            false => format!(
                "[[wall]]\npoints = [[{x}, {y}], [{}, {y}], [{}, {}]]\n{extra}\n",
                x + a,
                x + b,
                y + a
            ),
        };
    }
    run(&text, 0.4)
}

#[test]
fn casts_and_intersections_agree_with_brute_force() {
    let mut hits = 0;
    for seed in seeds(12) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut simulation = random_world(&mut random);
        let mask = [LayerMask::ALL, LayerMask::DEFAULT, LayerMask::layer(1)][seed as usize % 3];
        let (world, filter) = (simulation.world_mut(), SpatialQueryFilter::from_mask(mask));
        let (gaps, mut state) = (gaps(world, mask), SystemState::<SpatialQuery>::new(world));
        let space = state.get(world).unwrap();
        let shapes = [
            None,
            Some(Hitbox::Circle { radius: 0.4 }),
            Some(Hitbox::Box { size: DVec2::new(0.5, 0.9) }),
        ];
        for (turn, hitbox) in shapes.repeat(40).into_iter().enumerate() {
            let shape = hitbox.map_or((DVec2::ZERO, 0.0), rounded);
            let origin = DVec2::from([9.0, 7.0].map(|most| random.random_range(-most..most)));
            let way = match turn % 4 {
                0 => DVec2::AXES[turn / 4 % 2],
                _ => DVec2::from_angle(random.random_range(0.0..6.3)),
            };
            let (mut found, hit) = match hitbox {
                None => (
                    space.point_intersections(origin, &filter),
                    space.cast_ray(origin, 3.0 * way, 9.0, &filter),
                ),
                Some(it) => (
                    space.shape_intersections(it, origin, &filter),
                    space.cast_shape(it, origin, way, 9.0, &filter),
                ),
            };
            let touched = gaps(shape, origin).into_iter().filter(|(_, gap)| *gap <= 0.0);
            let mut expected: Vec<_> = touched.filter_map(|(it, _)| it.entity()).collect();
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "seed {seed}, turn {turn}");

            // A step as long as the least gap can pass nothing.
            let least = |far: f64| {
                gaps(shape, origin + way * far).iter().map(|it| it.1).fold(9.0, f64::min)
            };
            let mut steps = std::iter::successors(Some(0.0), |&far| Some(far + least(far)));
            let end = steps.find(|&far| far > 9.0 || least(far) < 1e-9).filter(|&far| far <= 9.0);
            assert_eq!(hit.is_some(), end.is_some(), "seed {seed}, turn {turn}: {hit:?} {end:?}");
            let Some((hit, end)) = hit.zip(end) else { continue };
            near(hit.distance, end, 1e-6);
            let own =
                |shape, at| gaps(shape, at).into_iter().find(|it| it.0 == hit.obstacle).unwrap().1;
            assert!(own(shape, origin + way * end) < 1e-6);
            if end > 0.0 {
                near(own((DVec2::ZERO, 0.0), hit.point), 0.0, 1e-6);
                near(own(shape, origin + way * hit.distance + hit.normal * 1e-4), 1e-4, 1e-6);
                hits += 1;
            }
        }
    }
    assert!(hits > 600, "{hits}");
}

#[test]
fn a_ray_goes_on_from_a_hit_and_passes_what_is_excluded_or_gone() {
    let balls = ["position = [0, 0]", "position = [1, 0]"];
    let mut simulation = run(&scene("open = true", &balls, &["points = [[2, -1], [2, 1]]"]), 0.1);
    let [own, other] = [0, 1].map(|id| body(&simulation, id).entity);
    let (world, filter) = (simulation.world_mut(), SpatialQueryFilter::default().excluding(own));
    let mut state = SystemState::<SpatialQuery>::new(world);
    let mut cast = |world: &World, from, way| {
        state
            .get(world)
            .unwrap()
            .cast_ray(from, way, f64::INFINITY, &filter)
            .map(|hit| hit.distance)
    };
    near(cast(world, DVec2::ZERO, DVec2::X).unwrap(), 0.8, 1e-15);
    world.despawn(other);
    assert_eq!(cast(world, DVec2::ZERO, DVec2::X), Some(2.0));
    for (from, way) in
        [(2.0 * DVec2::X, DVec2::NEG_X), (DVec2::NAN, DVec2::X), (DVec2::X, DVec2::ZERO)]
    {
        assert_eq!(cast(world, from, way), None);
    }
}
