//! Measures the pressure on the chamber's sides: that of impacts, and that of bodies which lie there.

use bevy::{math::DVec2, platform::collections::HashMap, prelude::*};

use crate::physics::{
    BodyId, Bounce, Clock, Obstacle, Valid, WallParts, WorldSettings,
    body_collision::links::Links,
    exact_sum::exact_sum,
    walls::{LoadSolver, LoadedBody, Push, StepContext, WallIndex},
};
use crate::scene::gas::{Gauge, chamber, is_piston};

type Bodies<'w, 's> = Query<'w, 's, (&'static BodyId, LoadedBody), Valid>;

/// A body near a wall, with what else has acted on it in the tick.
struct Neighbour<'a> {
    entity: Entity,
    /// The forces from the bodies that it is in lasting contact with.
    pushes: Vec<Push>,
    /// Its impacts on the chamber's sides.
    impacts: Vec<&'a Bounce>,
}

pub(super) fn measure_pressure(
    settings: Res<WorldSettings>,
    clock: Res<Clock>,
    index: Res<WallIndex>,
    links: Res<Links>,
    bodies: Bodies,
    walls: Query<WallParts>,
    mut bounces: MessageReader<Bounce>,
    gauge: Option<ResMut<Gauge>>,
    mut solver: Local<LoadSolver>,
) {
    let Some(mut gauge) = gauge else { return bounces.clear() };
    let chamber = chamber(&settings, &walls);
    let is_side = |obstacle: Obstacle, position: DVec2, normal: DVec2| match obstacle {
        Obstacle::Border => position.x <= chamber.max.x,
        Obstacle::Wall(wall) => normal.x < 0.0 && walls.get(wall).is_ok_and(|it| is_piston(&it)),
        _ => false,
    };
    let (mut neighbours, mut impulses) = (near_walls(&bodies, &index, &links), Vec::new());
    for bounce in bounces.read().filter(|it| is_side(it.other, it.position, it.normal)) {
        if let Ok((id, body)) = bodies.get(bounce.body) {
            impulses.push(body.mass.0 * bounce.kick());
            neighbours.entry(id.0).and_modify(|it| it.impacts.push(bounce));
        }
    }

    let context = StepContext::new(settings.tick_seconds(), &settings, &index);
    let start = clock.seconds(&settings);
    for Neighbour { entity, pushes, impacts } in neighbours.values() {
        let Ok((_, body)) = bodies.get(*entity) else { continue };
        let loads = solver.solve(&context, &body, pushes, |_| 0.0);
        for load in loads.iter().filter(|load| is_side(load.obstacle, body.position.0, load.normal))
        {
            // A body that has landed in this tick has pressed on the side only since then.
            let landing = impacts.iter().rfind(|it| it.normal.abs_diff_eq(load.normal, 1e-9));
            let seconds = context.span - landing.map_or(0.0, |it| it.time - start);
            impulses.push(load.normal.dot(load.force) * seconds);
        }
    }
    let (size, impulse) = (chamber.size(), exact_sum(impulses.into_iter()));
    let pressure = impulse * settings.tick_rate / (2.0 * size.element_sum());
    *gauge = Gauge { pressure, area: size.element_product() };
}

/// The bodies that may be pressed against a wall, by their ids.
fn near_walls<'a>(
    bodies: &Bodies,
    index: &WallIndex,
    links: &Links,
) -> HashMap<u64, Neighbour<'a>> {
    let has_links = links.iter().next().is_some();
    let near = bodies.iter().filter(|(_, body)| {
        (has_links || body.applied_acceleration.0 != DVec2::ZERO)
            && index.may_bear(body.position.0, body.hitbox)
    });
    let neighbour = |entity| Neighbour { entity, pushes: Vec::new(), impacts: Vec::new() };
    let mut near: HashMap<_, _> = near.map(|(id, body)| (id.0, neighbour(body.entity))).collect();
    for link in links.iter() {
        for (id, force) in link.bodies.into_iter().zip([link.force, -link.force]) {
            // Only the force across a side counts, so a push's torque is left out.
            near.entry(id).and_modify(|it| it.pushes.push(Push { force, turning: 0.0 }));
        }
    }
    near
}
