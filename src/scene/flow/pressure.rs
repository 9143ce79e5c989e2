//! Measures the pressure on the chamber's sides: that of impacts, and that of bodies which lie there.

use bevy::{ecs::query::QueryData, math::DVec2, platform::collections::HashMap, prelude::*};

use crate::physics::{
    Acceleration, BodyId, BodySettings, Bounce, Clock, CollisionLayers, Hitbox, Inertia, Mass,
    Motion, Obstacle, Position, Restitution, Rotor, SettingParts, SolverBody, Spin, Valid,
    Velocity, WallParts, WorldSettings,
    body_collision::links::Links,
    exact_sum::exact_sum,
    geometry::Bounds,
    tolerances::BEARING_GAP,
    walls::{StepContext, WallIndex, loads},
};
use crate::scene::gas::{Gauge, chamber, is_piston};

#[derive(QueryData)]
pub(super) struct PressingBody {
    entity: Entity,
    id: &'static BodyId,
    position: &'static Position,
    velocity: &'static Velocity,
    applied_acceleration: &'static Acceleration,
    mass: &'static Mass,
    hitbox: &'static Hitbox,
    restitution: Option<&'static Restitution>,
    settings: SettingParts<'static>,
    layers: Option<&'static CollisionLayers>,
    rotation: (Option<&'static Inertia>, Option<&'static Spin>),
}

/// A body near a wall, with what else has acted on it in the tick.
struct Neighbour<'a> {
    entity: Entity,
    /// The forces from the bodies that it is in lasting contact with, in newtons.
    forces: Vec<DVec2>,
    /// Its impacts on the chamber's sides.
    impacts: Vec<&'a Bounce>,
}

pub(super) fn measure_pressure(
    settings: Res<WorldSettings>,
    clock: Res<Clock>,
    index: Res<WallIndex>,
    links: Res<Links>,
    bodies: Query<PressingBody, Valid>,
    walls: Query<WallParts>,
    mut bounces: MessageReader<Bounce>,
    gauge: Option<ResMut<Gauge>>,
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
        if let Ok(body) = bodies.get(bounce.body) {
            impulses.push(body.mass.0 * bounce.kick());
            neighbours.entry(body.id.0).and_modify(|it| it.impacts.push(bounce));
        }
    }

    let context = StepContext::new(settings.tick_seconds(), &settings, &index);
    let start = clock.seconds(&settings);
    for Neighbour { entity, forces, impacts } in neighbours.values() {
        let Ok(body) = bodies.get(*entity) else { continue };
        let solver_body = body.solver_body(forces, &context);
        let loads = loads(&context, &solver_body, !forces.is_empty());
        for load in loads.filter(|load| is_side(load.obstacle, solver_body.position, load.normal)) {
            // A body that has landed in this tick has pressed on the side only since then.
            let landing = impacts.iter().rfind(|it| it.normal.abs_diff_eq(load.normal, 1e-9));
            let seconds = context.span - landing.map_or(0.0, |it| it.time - start);
            impulses.push(body.mass.0 * load.force * seconds);
        }
    }
    let (size, impulse) = (chamber.size(), exact_sum(impulses.into_iter()));
    let pressure = impulse * settings.tick_rate / (2.0 * size.element_sum());
    *gauge = Gauge { pressure, area: size.element_product() };
}

/// The bodies that may be pressed against a wall, by their ids.
fn near_walls<'a>(
    bodies: &Query<PressingBody, Valid>,
    index: &WallIndex,
    links: &Links,
) -> HashMap<u64, Neighbour<'a>> {
    let has_links = links.iter().next().is_some();
    let is_near = |body: &PressingBodyItem| {
        let reach = body.hitbox.half_size() * (1.0 + BEARING_GAP);
        (has_links || body.applied_acceleration.0 != DVec2::ZERO)
            && !index.is_open(&Bounds::around(body.position.0, reach))
    };
    let neighbour = |entity| Neighbour { entity, forces: Vec::new(), impacts: Vec::new() };
    let mut near: HashMap<_, _> =
        bodies.iter().filter(is_near).map(|body| (body.id.0, neighbour(body.entity))).collect();
    for link in links.iter() {
        for (id, force) in link.bodies.into_iter().zip([link.force, -link.force]) {
            near.entry(id).and_modify(|it| it.forces.push(force));
        }
    }
    near
}

impl PressingBodyItem<'_, '_> {
    /// The body as the solver has it, with these `forces` added to its acceleration.
    fn solver_body(&self, forces: &[DVec2], context: &StepContext) -> SolverBody {
        let force = [0, 1].map(|axis| exact_sum(forces.iter().map(|force| force[axis])));
        let applied_acceleration = self.applied_acceleration.0 + DVec2::from(force) / self.mass.0;
        let restitution = self.restitution.map_or(context.settings.restitution, |own| own.0);
        let motion = Motion::new(self.position.0, self.velocity.0);
        SolverBody {
            rotor: Rotor::of(self.rotation, self.hitbox, context.settings),
            ring: context.walls.ring_of(self.entity),
            ..SolverBody::new(
                motion,
                applied_acceleration,
                self.hitbox.on(self.layers),
                restitution,
                BodySettings::of(self.settings, context.settings),
            )
        }
    }
}
