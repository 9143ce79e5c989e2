//! What an island knows of a body, and of a pair of bodies.

use bevy::{ecs::entity::Entity, math::DVec2};

use super::without_rounding;
use crate::physics::{
    BodySettings, Motion, Rotor, SolverBody, Teleported,
    contact::{Impulse, Ring},
    geometry::{Bounds, Path, RoundedBox},
    resistance::braked,
    sensors::Entries,
    tolerances::{FAT_MARGIN, SPECULATIVE_MARGIN, STEP_TRAVEL},
    walls::StepContext,
};

/// The fields that each contact reads come first, so that they share cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct IslandBody {
    /// The position as the step begins.
    pub position: DVec2,
    /// After an impact within the step, the body moves as if it had begun this far aside, with the
    /// new velocity.
    pub(super) offset: DVec2,
    pub velocity: DVec2,
    /// The acceleration that is expected in this step.
    pub(super) acceleration: DVec2,
    /// The area in which the body looks for contacts in this step.
    pub(super) reach: Bounds,
    pub hitbox: RoundedBox,
    pub rotor: Rotor,
    pub inverse_mass: f64,
    pub restitution: f64,
    pub applied_acceleration: DVec2,
    /// Whether another body presses on this one.
    pub is_loaded: bool,
    pub is_crushed: bool,
    /// Whether walls have stopped the body, because no way out from between them was found.
    pub is_trapped: bool,
    /// Whether the body has left its first fat bounds.
    pub has_outgrown_bounds: bool,
    /// Whether the body lies on a portal's entrance, and has no room at the exit.
    pub(super) is_held_by_portal: bool,
    /// Whether the body's move may cross an entrance, and is yet to be followed. None stops it until then.
    pub(super) is_near_portal: bool,
    /// Whether a hinged wall has left the body no room in its latest move.
    pub(super) is_wedged: bool,
    /// Whether a hinged wall has moved the body in this tick with no impulse, as it does to mend an overlap.
    pub(super) is_displaced: bool,
    pub ring: Option<Ring>,
    /// The deceleration by a table's cloth, which presses bodies together as weight does. Single
    /// precision keeps the body to six cache lines.
    pub(super) cloth: f32,
    pub settings: BodySettings,
    /// Every body that this one can touch within these bounds is among the island's pairs.
    pub fat_bounds: Bounds,
    /// The bounds of the positions at which the body has ended a step.
    visited: Bounds,
    /// The motion as the latest step began.
    pub(super) previous: Motion,
    /// The motion as the tick began.
    pub(super) start: Motion,
    pub(super) start_surface_speed: f64,
    pub id: u64,
    pub entity: Entity,
}

/// Two bodies of an island, and the force of the second on the first in the latest step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pair {
    pub bodies: [u32; 2],
    /// The force, in newtons.
    pub force: DVec2,
    pub rolling_force: f64,
}

impl Pair {
    #[inline]
    pub fn is_loaded(&self) -> bool {
        (self.force.x != 0.0) | (self.force.y != 0.0)
    }

    #[inline]
    pub(super) fn unload(&mut self) {
        (self.force, self.rolling_force) = (DVec2::ZERO, 0.0);
    }

    /// Splits the force into its parts, for a contact with this `normal`.
    #[inline]
    pub(super) fn force_along(&self, normal: DVec2) -> Impulse {
        let (push, tangent) = (normal.dot(self.force).max(0.0), normal.perp_dot(self.force));
        Impulse { normal: push, tangent, rolling: self.rolling_force }
    }
}

impl IslandBody {
    #[inline]
    pub fn new(
        body: &SolverBody,
        inverse_mass: f64,
        id: u64,
        entity: Entity,
        fat_bounds: Bounds,
        is_loaded: bool,
    ) -> Self {
        let SolverBody { position, velocity, hitbox, rotor, .. } = *body;
        Self {
            position,
            offset: DVec2::ZERO,
            velocity,
            acceleration: DVec2::ZERO,
            reach: Bounds::EMPTY,
            hitbox,
            rotor,
            inverse_mass,
            restitution: body.restitution,
            applied_acceleration: body.applied_acceleration,
            is_loaded,
            is_crushed: false,
            is_trapped: false,
            has_outgrown_bounds: false,
            is_held_by_portal: false,
            is_near_portal: false,
            is_wedged: false,
            is_displaced: false,
            ring: body.ring,
            cloth: 0.0,
            settings: body.settings,
            fat_bounds,
            visited: Bounds::between(position, position),
            previous: Motion::new(position, velocity),
            start: Motion::new(position, velocity),
            start_surface_speed: rotor.surface_speed,
            id,
            entity,
        }
    }

    #[inline]
    pub(super) fn size(&self) -> f64 {
        self.hitbox.inradius()
    }

    /// The square of the acceleration with which the body presses on those that hold it back.
    #[inline]
    pub(super) fn squared_weight(&self) -> f64 {
        self.applied_acceleration.length_squared().max(f64::from(self.cloth).powi(2))
    }

    /// The path from the start of the step.
    #[inline]
    pub(super) fn path(&self) -> Path {
        let Self { position, offset, velocity, acceleration, .. } = *self;
        Path { position: position + offset, velocity, acceleration }
    }

    /// The body's state at `time` into the step.
    pub(super) fn solver_body_at(&self, time: f64) -> SolverBody {
        let Path { position, velocity, .. } = self.path().later(time);
        let motion = Motion::new(position, velocity);
        let body = SolverBody::new(
            motion,
            self.applied_acceleration,
            self.hitbox,
            self.restitution,
            self.settings,
        );
        SolverBody { rotor: self.rotor, ring: self.ring, ..body }
    }

    /// Changes the body's motion from `time` into the step on.
    pub(super) fn deflect(&mut self, change: DVec2, surface_speed: f64, time: f64) {
        let size = self.velocity.abs().max(change.abs()).max_element();
        self.velocity = without_rounding(self.velocity + change, size);
        self.offset -= change * time;
        self.rotor.turned -= (surface_speed - self.rotor.surface_speed) * time;
        self.rotor.surface_speed = surface_speed;
    }

    #[inline]
    pub(super) fn free_acceleration(&self, duration: f64, context: &StepContext) -> DVec2 {
        match context.settings.cloth_friction > 0.0 && duration > 0.0 {
            true => (self.free_velocity(duration, context) - self.velocity) / duration,
            false => self.acceleration_in_air(duration, context),
        }
    }

    #[inline]
    fn acceleration_in_air(&self, duration: f64, context: &StepContext) -> DVec2 {
        match self.settings.drag > 0.0 {
            true => context
                .resistance(self.settings.drag, duration)
                .without_cloth()
                .acceleration(self.velocity, self.applied_acceleration),
            false => self.applied_acceleration,
        }
    }

    /// The velocity after a step in which the body touches nothing, not even the cloth.
    #[inline]
    pub(super) fn velocity_in_air(&self, duration: f64, context: &StepContext) -> DVec2 {
        self.velocity + self.acceleration_in_air(duration, context) * duration
    }

    /// The most impulse that the cloth gives the body in a step.
    pub(super) fn cloth_impulse(&self, duration: f64, context: &StepContext) -> f64 {
        context.resistance(self.settings.drag, duration).braking() / self.inverse_mass
    }

    /// The velocity after a step in which the body has no contact.
    #[inline]
    pub(super) fn free_velocity(&self, duration: f64, context: &StepContext) -> DVec2 {
        let in_air = self.velocity_in_air(duration, context);
        match context.settings.cloth_friction > 0.0 {
            true => braked(in_air, self.cloth_impulse(duration, context) * self.inverse_mass),
            false => in_air,
        }
    }

    /// Sets the body's `reach`, and returns whether that leaves its fat bounds.
    #[inline]
    pub(super) fn look_ahead(&mut self, duration: f64) -> bool {
        let margin = self.hitbox.half_size() + SPECULATIVE_MARGIN * self.size();
        self.reach = self.path().bounds(duration).grown(margin);
        !self.fat_bounds.contains(&self.reach)
    }

    /// New fat bounds, for a step of this `duration` and some of the time that is `remaining`.
    pub(super) fn wider_bounds(&self, duration: f64, remaining: f64) -> Bounds {
        let (path, size) = (self.path(), self.size());
        // One impact is soon followed by another, so looking far ahead would only add pairs.
        let ahead = remaining.min(duration + 4.0 * STEP_TRAVEL * size / path.velocity.length());
        let wanted = path.bounds(ahead).grown(self.hitbox.half_size() + 2.0 * FAT_MARGIN * size);
        self.fat_bounds.union(wanted.union(self.reach).in_single_precision())
    }

    /// Ends a step with the `solved` velocity. If a contact has acted, that velocity has this
    /// `weight` in the step's mean. Otherwise the body keeps to its parabola.
    #[inline]
    pub(super) fn advance(
        &mut self,
        solved: DVec2,
        surface_speed: f64,
        weight: f64,
        duration: f64,
        context: &StepContext,
    ) {
        let free = self.free_velocity(duration, context);
        self.previous = Motion::new(self.position, self.velocity);
        let weight = if solved == free { 0.5 } else { weight };
        let size = self.velocity.abs().max(free.abs()).max_element();
        let end =
            without_rounding(DVec2::X * surface_speed, size.max(self.rotor.surface_speed.abs())).x;
        let velocity = context.settings.within_speed_limit(without_rounding(solved, size));
        self.position += std::mem::take(&mut self.offset)
            + (self.velocity * (1.0 - weight) + velocity * weight) * duration;
        self.rotor.turned += (self.rotor.surface_speed * (1.0 - weight) + end * weight) * duration;
        (self.velocity, self.rotor.surface_speed) = (velocity, end);
        self.visited = self.visited.including(self.position);
    }

    /// The area that the body has covered in its latest move.
    pub(super) fn latest_move(&self) -> Bounds {
        Bounds::between(self.previous.position, self.position).grown(self.hitbox.half_size())
    }

    /// Notes the sensors that the body has passed in its latest move, which began at `time`.
    pub(super) fn sense_move(
        &self,
        time: f64,
        duration: f64,
        context: &StepContext,
        entries: &mut Entries,
    ) {
        let from = self.previous.position;
        let velocity = if duration > 0.0 { (self.position - from) / duration } else { DVec2::ZERO };
        context.sense(
            self.entity,
            self.hitbox,
            &Path::straight(from, velocity),
            time,
            duration,
            entries,
        );
    }

    /// Puts the body at a portal's exit. Its start goes with it, so that gravity has done no work on
    /// the way.
    pub(super) fn teleport(&mut self, passage: &Teleported) {
        let Teleported { to, velocity_after, .. } = *passage;
        self.start.position += to - self.position;
        (self.position, self.previous.position, self.velocity) = (to, to, velocity_after);
        self.visited = Bounds::between(to, to);
        self.fat_bounds =
            self.trail().grown(DVec2::splat(2.0 * FAT_MARGIN * self.size())).in_single_precision();
        (self.has_outgrown_bounds, self.is_loaded) = (true, false);
    }

    /// The area that the body has covered in the tick, or since it came out of a portal.
    pub fn trail(&self) -> Bounds {
        self.visited.including(self.position).grown(self.hitbox.half_size())
    }

    /// The square of the body's top speed in the `tick`, as a fraction of the speed that an
    /// acceleration of `weight` gives it in one tick, or in the `longest_step` if that is shorter.
    pub(super) fn squared_creep(&self, weight: DVec2, tick: f64, longest_step: f64) -> f64 {
        let drift = (self.position - self.start.position) / tick;
        let surface_speed = self.rotor.surface_speed.abs().max(self.start_surface_speed.abs());
        let surface_speed = if self.spins_freely() { 0.0 } else { surface_speed };
        let speeds =
            [self.velocity, drift, self.start.velocity].into_iter().map(DVec2::length_squared);
        let top = speeds.fold(surface_speed * surface_speed, f64::max);
        let falling = weight.length_squared() * tick.min(longest_step).powi(2);
        if top > 0.0 { top / falling } else { 0.0 }
    }

    /// Whether friction has left the spin unchanged.
    fn spins_freely(&self) -> bool {
        self.rotor.surface_speed == self.start_surface_speed
    }

    /// Puts the body back where it began, with no speed, so that the next tick repeats this one.
    pub(super) fn stay(&mut self, tick: f64) {
        (self.position, self.velocity) = (self.start.position, DVec2::ZERO);
        self.rotor.surface_speed = if self.spins_freely() { self.start_surface_speed } else { 0.0 };
        self.rotor.turned = self.rotor.surface_speed * tick;
    }
}

#[inline(always)]
pub(super) fn both(bodies: &[IslandBody], [a, b]: [u32; 2]) -> [&IslandBody; 2] {
    [&bodies[a as usize], &bodies[b as usize]]
}
