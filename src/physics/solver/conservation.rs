//! Corrects the energy and angular momentum of an island after an inexact solve.

use bevy::math::DVec2;

use super::{Environment, Island, IslandBody, narrow_phase::BODY_CHUNK};
use crate::physics::{
    Motion, Threads, WorldSettings, diagnostics::ledger::kinetic, exact_sum::exact_sum,
    tolerances::SPEED_ROUNDING,
};

/// A correction leaves this fraction of the kinetic energy of the bodies that are loaded or displaced.
/// Stopping a pile dead would keep its forces from their balance.
const LOADED_KEPT: f64 = 0.25;
/// The rest of the correction leaves this fraction of all the bodies' kinetic energy.
const ALL_KEPT: f64 = 0.99;

impl Island {
    /// Slows the bodies by any energy that the tick has gained in error.
    pub(super) fn remove_energy_gain(&mut self, env: &mut Environment) {
        if self.account.is_driven {
            return;
        }
        let gain = |body: &IslandBody| {
            let turning = 0.5
                * body.rotor.inertia
                * (body.rotor.surface_speed.powi(2) - body.start_surface_speed.powi(2));
            let work = body.applied_acceleration.dot(body.position - body.start.position);
            (kinetic(body.velocity) - kinetic(body.start.velocity) + turning - work)
                / body.inverse_mass
        };
        let gain = self.terms.sum(self.bodies.len(), |body| gain(&self.bodies[body]), env.threads);
        let gain =
            gain + exact_sum(self.tips().map(|(hinge, _, tip)| hinge.spring_gain(tip.position.x)));
        if gain <= 0.0 {
            return;
        }
        let left = self.slow_down(
            gain,
            |body| body.is_loaded || body.is_displaced,
            LOADED_KEPT,
            env.threads,
        );
        self.slow_down(left, |_| true, ALL_KEPT, env.threads);
        let first = |body: &IslandBody| kinetic(body.start.velocity) / body.inverse_mass;
        let kinetic =
            self.terms.sum(self.bodies.len(), |body| first(&self.bodies[body]), env.threads);
        env.diagnostics.fallbacks.energy_corrections += u64::from(gain > SPEED_ROUNDING * kinetic);
    }

    /// Takes some `energy` from the chosen bodies, and returns the part that they could not give.
    fn slow_down(
        &mut self,
        energy: f64,
        is_chosen: impl Fn(&IslandBody) -> bool + Sync,
        least_kept: f64,
        threads: &Threads,
    ) -> f64 {
        let mut sum = |term: &(dyn Fn(&IslandBody) -> f64 + Sync)| {
            let chosen =
                |body: &IslandBody| is_chosen(body).then(|| term(body) / body.inverse_mass);
            self.terms.sum_some(self.bodies.len(), |body| chosen(&self.bodies[body]), threads)
        };
        if energy == 0.0 {
            return 0.0;
        }
        // An island that touches no wall must keep its momentum.
        let shared = match self.is_near_walls {
            true => DVec2::ZERO,
            false => {
                DVec2::new(sum(&|body| body.velocity.x), sum(&|body| body.velocity.y))
                    / sum(&|_| 1.0)
            }
        };
        let kinetic = sum(&|body| kinetic(body.velocity - shared) + body.rotor.kinetic());
        let taken = energy.min((1.0 - least_kept) * kinetic);
        if taken > SPEED_ROUNDING * kinetic {
            let scale = (1.0 - taken / kinetic).sqrt();
            threads.for_each(self.bodies.chunks_mut(BODY_CHUNK), |bodies| {
                for body in bodies.iter_mut().filter(|body| is_chosen(body)) {
                    body.velocity = shared + (body.velocity - shared) * scale;
                    body.rotor.surface_speed *= scale;
                }
            });
        }
        energy - taken
    }

    /// Gives an island on which no torque acts from outside the angular momentum that it began with.
    pub(super) fn restore_angular_momentum(&mut self, settings: &WorldSettings) {
        if self.is_exact || self.is_near_walls || settings.cloth_friction > 0.0 {
            return;
        }
        let applied_acceleration = self.bodies[0].applied_acceleration;
        let has_friction = self.bodies.iter().any(|body| body.settings.friction > 0.0);
        // Friction, and any push on a box, has a moment about the centre that only spin can take up.
        let is_kept = |body: &IslandBody| {
            body.applied_acceleration == applied_acceleration
                && body.settings.drag == 0.0
                && (!has_friction && body.hitbox.is_circle() || body.rotor.rotates())
        };
        if !self.bodies.iter().all(is_kept) {
            return;
        }
        let sum = |term: &dyn Fn(&IslandBody) -> f64| {
            exact_sum(self.bodies.iter().map(|body| term(body) / body.inverse_mass))
        };
        let about_centre = |state: &dyn Fn(&IslandBody) -> (Motion, f64)| {
            let centre =
                DVec2::new(sum(&|it| state(it).0.position.x), sum(&|it| state(it).0.position.y))
                    / sum(&|_| 1.0);
            let momentum = sum(&|body| {
                let (Motion { position, velocity }, surface_speed) = state(body);
                (position - centre).perp_dot(velocity)
                    + body.rotor.inertia * body.hitbox.radius * surface_speed
            });
            (centre, momentum)
        };
        let (_, before) = about_centre(&|body| (body.start, body.start_surface_speed));
        let (centre, after) = about_centre(&|body| {
            (Motion::new(body.position, body.velocity), body.rotor.surface_speed)
        });
        let rate = (before - after) / sum(&|body| body.position.distance_squared(centre));
        for body in self.bodies.iter_mut().filter(|_| rate.is_finite()) {
            body.velocity += (body.position - centre).perp() * rate;
        }
    }
}
