//! The forces with which walls bear a body that lies, slides or rolls on them.
//!
//! The forces are worked out from all the other forces on the body, once it has moved and before the
//! wall index advances. So they are the same whether the body moved alone or in an island, or slept.
//! The contact solver finds them, with accelerations in place of velocities.

use bevy::{math::DVec2, prelude::*};

use super::{
    StepContext, WallIndex,
    loaded_body::{LoadedBodyItem, Push},
};
use crate::physics::{
    Hitbox, Obstacle, Rotor, SolverBody, Threads,
    contact::{Constraints, ContactConstraint, Goal, WALL, comes_to_rest},
    exact_sum::exact_sum,
    geometry::{Bounds, Piece, Separation},
    tolerances::{
        BEARING_GAP, EQUAL_NORMAL, LEAST_SLIP, RESIDUAL_APPROACH, RIDING_GAP, SAME_NORMAL,
        SHARP_DEPTH, TOUCH,
    },
};

/// This is enough for a wedge of about a degree.
const MOST_ITERATIONS: u32 = 2000;
/// A slip or a spin counts as this many times the accelerations, so that nothing can stop it at once.
const UNSTOPPABLE: f64 = 1e3;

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
        !self.is_open(&Bounds::around(position, hitbox.half_size() * (1.0 + RIDING_GAP)))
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
        self.find_touches(context, &body, !pushes.is_empty());
        self.constraints.clear();
        let contacts = &mut self.constraints.contacts;
        for load in &mut self.loads {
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
        // An entrance is no wall unless it holds the body back. Nor is a body in flight on a wall, though
        // a tick may end just as it passes one.
        self.loads.retain(|it| {
            let travel = it.normal.dot(it.relative_velocity(context, &body)).abs() * context.span;
            let is_passing = matches!(it.obstacle, Obstacle::Portal(_))
                || travel > RESIDUAL_APPROACH * body.hitbox.inradius();
            it.force != DVec2::ZERO || !is_passing
        });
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

    /// Lists each surface that `body` touches once.
    fn find_touches(&mut self, context: &StepContext, body: &SolverBody, is_pressed: bool) {
        let (walls, now) = (context.walls, context.span);
        let SolverBody { position, hitbox, .. } = *body;
        let reach =
            |is_rough: bool| hitbox.inradius() * if is_rough { RIDING_GAP } else { BEARING_GAP };
        self.loads.clear();
        let area = Bounds::around(position, hitbox.half_size() + reach(is_pressed));
        walls.search_all(body.ring, area, now, 0.0, |piece| {
            let Separation { gap, normal } = walls.separation(piece, now, position, hitbox);
            let is_rough = is_pressed && walls.moving.motion(piece).is_some();
            if gap > reach(is_rough) || walls.lets_through(piece, now, position, hitbox) {
                return;
            }
            let (obstacle, posed) = (walls.owner(piece).0, walls.piece_at(piece, now));
            if meets_only_a_corner(&posed, body, normal) {
                return;
            }
            let point = posed.contact_point(position, hitbox, normal);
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
        let offset = |it: &Load| {
            it.normal
                .perp_dot(it.point - position - hitbox.contact_offset(it.normal))
                .abs()
                .max(TOUCH)
        };
        let by_offset =
            |a: &Load, b: &Load| offset(a).total_cmp(&offset(b)).then(b.piece.cmp(&a.piece));
        // Beside a joint, the end of the next piece is within reach too, and is no further surface.
        self.loads.sort_unstable_by(|a, b| {
            a.gap.max(TOUCH).total_cmp(&b.gap.max(TOUCH)).then(by_offset(a, b))
        });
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
        // Of level walls, the first bears all: that nearest the middle of the body, and then the last added.
        self.loads.sort_unstable_by(by_offset);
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
                let slip = load.normal.perp_dot(load.relative_velocity(context, body))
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
    fn relative_velocity(&self, context: &StepContext, body: &SolverBody) -> DVec2 {
        body.velocity
            - context.walls.surface_velocity(
                self.piece,
                context.span,
                body.position,
                body.hitbox,
                self.normal,
            )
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
        let (walls, now, mut curvature) = (context.walls, context.span, 0.0);
        walls.piece_at(piece, now).facets(hitbox, &mut |facet| {
            if facet.spans(position)
                && facet.separation(position).normal.abs_diff_eq(normal, EQUAL_NORMAL)
            {
                curvature = facet.curvature();
            }
        });
        // A box touches with a corner. A circle's own turning does not move it off the wall.
        let point = position + hitbox.contact_offset(normal) + normal * hitbox.radius;
        let velocity = body.velocity - walls.velocity(piece, now, point);
        let carried = walls.moving.motion(piece).map_or(DVec2::ZERO, |motion| {
            let coriolis = velocity.perp() * (2.0 * motion.spin.to_radians());
            motion.acceleration(now, point, angular_acceleration) + coriolis
        });
        let least = normal.dot(carried) - curvature * normal.perp_dot(velocity).powi(2);

        let pressing = body.applied_acceleration.length().max(least);
        let landing = (normal.dot(velocity).powi(2)
            + 2.0 * pressing * gap.clamp(0.0, BEARING_GAP * hitbox.inradius()))
        .sqrt();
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

/// Whether a box meets a segment only at a corner, as it does at each seam of a tiled wall beside it.
fn meets_only_a_corner(piece: &Piece, body: &SolverBody, normal: DVec2) -> bool {
    let Piece::Segment { ends, .. } = *piece else { return false };
    let [a, b] = ends.map(|end| normal.perp_dot(end - body.position));
    let edge = normal.perp().abs().dot(body.hitbox.core) - SHARP_DEPTH;
    !body.hitbox.is_circle() && (a.min(b) > edge || a.max(b) < -edge)
}
