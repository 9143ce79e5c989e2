//! The forces with which walls bear a body that lies, slides or rolls on them.
//!
//! The forces are worked out after a tick, from all the other forces on the body. So they are the
//! same whether the body moved alone or in an island, or slept. The contact solver finds them, with
//! accelerations in place of velocities.

use std::cmp::Reverse;

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};

use super::{StepContext, WallIndex};
use crate::physics::{
    Acceleration, BodySettings, CollisionLayers, Hitbox, Inertia, Mass, Motion, Obstacle, Position,
    Restitution, Rotor, SettingParts, SolverBody, Spin, Threads, Velocity,
    contact::{Constraints, ContactConstraint, Goal, WALL, comes_to_rest},
    exact_sum::exact_sum,
    geometry::{Bounds, Separation},
    tolerances::{BEARING_GAP, EQUAL_NORMAL, LEAST_SLIP, SAME_NORMAL},
};

/// This is enough for a wedge of about a degree.
const MOST_ITERATIONS: u32 = 2000;
/// A slip or a spin counts as this many times the accelerations, so that nothing can stop it at once.
const UNSTOPPABLE: f64 = 1e3;

/// What a query must fetch for a body's loads.
#[derive(QueryData)]
pub(crate) struct LoadedBody {
    pub entity: Entity,
    pub mass: &'static Mass,
    pub position: &'static Position,
    velocity: &'static Velocity,
    pub applied_acceleration: &'static Acceleration,
    pub hitbox: &'static Hitbox,
    restitution: Option<&'static Restitution>,
    settings: SettingParts<'static>,
    layers: Option<&'static CollisionLayers>,
    rotation: (Option<&'static Inertia>, Option<&'static Spin>),
}

/// The force of another body, in newtons.
#[derive(Clone, Copy)]
pub(crate) struct Push {
    pub force: DVec2,
    /// Its torque over the radius.
    pub turning: f64,
}

/// A wall that a body touches.
#[derive(Clone, Copy)]
pub(crate) struct Load {
    pub obstacle: Obstacle,
    pub point: DVec2,
    pub normal: DVec2,
    /// The wall's force on the body, in newtons.
    pub force: DVec2,
    piece: u32,
    gap: f64,
    /// The number of its constraint, if it may bear the body.
    constraint: Option<usize>,
}

/// Its buffers serve one body after another.
#[derive(Default)]
pub(crate) struct LoadSolver {
    constraints: Constraints,
    loads: Vec<Load>,
}

impl WallIndex {
    /// A result of `true` means only that a wall is near.
    #[inline]
    pub fn may_bear(&self, position: DVec2, hitbox: &Hitbox) -> bool {
        !self.is_open(&Bounds::around(position, hitbox.half_size() * (1.0 + BEARING_GAP)))
    }
}

impl LoadedBodyItem<'_, '_> {
    /// The body as the solver has it, with drag and the `pushes` added to its acceleration.
    fn solver_body(&self, pushes: &[Push], context: &StepContext) -> SolverBody {
        let (world, motion) = (context.settings, Motion::new(self.position.0, self.velocity.0));
        let settings = BodySettings::of(self.settings, world);
        let force = [0, 1].map(|axis| exact_sum(pushes.iter().map(|push| push.force[axis])));
        let resistance = motion.velocity * settings.drag
            + motion.velocity.normalize_or_zero() * world.cloth_deceleration();
        let acceleration =
            self.applied_acceleration.0 + DVec2::from(force) / self.mass.0 - resistance;
        let restitution = self.restitution.map_or(world.restitution, |own| own.0);
        SolverBody {
            rotor: Rotor::of(self.rotation, self.hitbox, world),
            ring: context.walls.ring_of(self.entity),
            ..SolverBody::new(
                motion,
                acceleration,
                self.hitbox.on(self.layers),
                restitution,
                settings,
            )
        }
    }
}

impl LoadSolver {
    /// The walls that a body touches as a tick ends, when other bodies give it these `pushes`.
    /// `hinge_acceleration` gives a hinged wall's, in radians per second squared.
    pub fn solve(
        &mut self,
        context: &StepContext,
        loaded: &LoadedBodyItem,
        pushes: &[Push],
        hinge_acceleration: impl Fn(Entity) -> f64,
    ) -> &[Load] {
        let body = loaded.solver_body(pushes, context);
        self.find_touches(context.walls, &body);
        self.constraints.clear();
        let contacts = &mut self.constraints.contacts;
        for load in &mut self.loads {
            // Of coincident walls, the last added acts.
            let is_shielded =
                contacts.iter().any(|it| it.normal.abs_diff_eq(load.normal, EQUAL_NORMAL));
            let turning = load.obstacle.entity().map_or(0.0, &hinge_acceleration);
            if let Some(own) =
                load.support(context, &body, !pushes.is_empty(), turning).filter(|_| !is_shielded)
            {
                load.constraint = Some(contacts.len());
                contacts.push(own);
            }
        }
        if !contacts.is_empty() {
            self.balance(context, &body, pushes, loaded.mass.0);
        }
        // An entrance is no wall unless it holds the body back.
        self.loads
            .retain(|it| it.force != DVec2::ZERO || !matches!(it.obstacle, Obstacle::Portal(_)));
        // A rod is one thing with two sides.
        self.loads.dedup_by(|other, kept| {
            let is_rod = (other.obstacle, kept.obstacle) == (Obstacle::Rope, Obstacle::Rope);
            if is_rod {
                let force = other.force + kept.force;
                *kept = Load { force, ..if force.dot(kept.normal) > 0.0 { *kept } else { *other } };
            }
            is_rod
        });
        &self.loads
    }

    /// Lists each surface that `body` touches once, the last added first.
    fn find_touches(&mut self, walls: &WallIndex, body: &SolverBody) {
        let SolverBody { position, hitbox, .. } = *body;
        let reach = BEARING_GAP * hitbox.inradius();
        self.loads.clear();
        let area = Bounds::around(position, hitbox.half_size() + reach);
        walls.search_all(body.ring, area, 0.0, 0.0, |piece| {
            let Separation { gap, normal } = walls.separation(piece, 0.0, position, hitbox);
            if gap > reach || walls.lets_through(piece, 0.0, position, hitbox) {
                return;
            }
            let (obstacle, point) = (
                walls.owner(piece).0,
                walls.piece_at(piece, 0.0).contact_point(position, hitbox, normal),
            );
            self.loads.push(Load {
                obstacle,
                point,
                normal,
                force: DVec2::ZERO,
                piece,
                gap,
                constraint: None,
            });
        });
        // Beside a joint, the end of the next piece is within reach too, and is no further surface.
        self.loads.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(b.piece.cmp(&a.piece)));
        let mut kept = 0;
        for index in 0..self.loads.len() {
            let load = self.loads[index];
            let covers = |nearer: &Load| {
                nearer.obstacle == load.obstacle
                    && nearer.normal.dot(load.normal) > 1.0 - SAME_NORMAL
            };
            if !self.loads[..kept].iter().any(covers) {
                self.loads.swap(kept, index);
                kept += 1;
            }
        }
        self.loads.truncate(kept);
        self.loads.sort_unstable_by_key(|load| Reverse(load.piece));
    }

    /// Gives the loads the forces that keep `body` out of the walls.
    fn balance(&mut self, context: &StepContext, body: &SolverBody, pushes: &[Push], mass: f64) {
        let (constraints, rotor) = (&mut self.constraints, body.rotor);
        let needs = constraints.contacts.iter().map(|it| it.least_speed.abs());
        let unstoppable = UNSTOPPABLE * needs.fold(body.applied_acceleration.length(), f64::max);
        let sign = |speed: f64| if speed.abs() > LEAST_SLIP { speed.signum() } else { 0.0 };
        let spin = unstoppable * sign(rotor.surface_speed);
        for load in &self.loads {
            if let Some(number) = load.constraint {
                let slip = load.normal.perp_dot(load.relative_velocity(context.walls, body))
                    - rotor.surface_speed;
                constraints.contacts[number].wall_speed -= unstoppable * sign(slip) + spin;
            }
        }
        // The torques on a body that lies still in a pile are known to balance.
        let is_still = body.velocity == DVec2::ZERO && rotor.surface_speed == 0.0;
        let inertia = if is_still && !pushes.is_empty() { 0.0 } else { rotor.inertia };
        let turning = exact_sum(pushes.iter().map(|push| push.turning)) / mass;
        let surface_speed = if inertia > 0.0 { spin + turning / inertia } else { 0.0 };
        constraints.add_body(
            1.0,
            body.applied_acceleration,
            Rotor { inertia, surface_speed, turned: 0.0 },
        );
        let cloth = context.settings.cloth_deceleration();
        constraints
            .cloth_impulses
            .extend((cloth > 0.0 && body.velocity == DVec2::ZERO).then_some(cloth));
        constraints.solve(Goal::exact(MOST_ITERATIONS), &Threads::new(1));
        for load in &mut self.loads {
            load.force = load
                .constraint
                .map_or(DVec2::ZERO, |number| constraints.contacts[number].linear_impulse() * mass);
        }
    }
}

impl Load {
    fn relative_velocity(&self, walls: &WallIndex, body: &SolverBody) -> DVec2 {
        body.velocity
            - walls.surface_velocity(self.piece, 0.0, body.position, body.hitbox, self.normal)
    }

    /// What the wall asks of the acceleration of `body`, unless that is only passing or hopping.
    fn support(
        &self,
        context: &StepContext,
        body: &SolverBody,
        is_pressed: bool,
        angular_acceleration: f64,
    ) -> Option<ContactConstraint> {
        let (Self { piece, normal, gap, .. }, SolverBody { position, hitbox, .. }) = (*self, *body);
        let (walls, mut curvature) = (context.walls, 0.0);
        walls.piece_at(piece, 0.0).facets(hitbox, &mut |facet| {
            if facet.spans(position)
                && facet.separation(position).normal.abs_diff_eq(normal, EQUAL_NORMAL)
            {
                curvature = facet.curvature();
            }
        });
        // A box touches with a corner. A circle's own turning does not move it off the wall.
        let point = position + hitbox.contact_offset(normal) + normal * hitbox.radius;
        let velocity = body.velocity - walls.velocity(piece, 0.0, point);
        let carried = walls.moving.motion(piece).map_or(DVec2::ZERO, |motion| {
            let coriolis = velocity.perp() * (2.0 * motion.spin.to_radians());
            motion.acceleration(point, angular_acceleration) + coriolis
        });
        let least = normal.dot(carried) - curvature * normal.perp_dot(velocity).powi(2);

        let pressing = body.applied_acceleration.length().max(least);
        let landing = (normal.dot(velocity).powi(2) + 2.0 * pressing * gap.max(0.0)).sqrt();
        // A body under others does not hop, whatever its K.
        let is_lossy =
            is_pressed || context.surface(piece).restitution_with(body.restitution) < 1.0;
        let traction = context.traction(piece, &body.settings);
        comes_to_rest(landing, pressing, is_lossy, context.span).then(|| ContactConstraint {
            bodies: [0, WALL],
            normal,
            least_speed: least,
            wall_speed: normal.perp_dot(carried),
            friction: traction.friction,
            rolling_resistance: traction.rolling_resistance,
            arms: [1.0, 0.0],
            ..default()
        })
    }
}
