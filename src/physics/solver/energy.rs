//! An island's energy: what each cause has added to it.
//!
//! The rest of the solver only says what it has done. Whatever is not entered here shows as the
//! ledger's error.

use bevy::math::DVec2;

use super::{IslandBody, contact::Contact};
use crate::physics::{
    Motion, Teleported, Work, contact::Constraints, diagnostics::ledger::kinetic,
    walls::StepContext,
};

#[derive(Default)]
pub(crate) struct EnergyAccount {
    /// The work in this island's tick, while the ledger is open.
    pub work: Option<Work>,
    /// Whether a moving wall, a motor, a belt, a spring or a K above 1 may have added energy.
    pub is_driven: bool,
    /// The work of the forces along the normals, where K is not 1.
    pushes: f64,
}

impl EnergyAccount {
    pub fn open(&mut self, keeps_ledger: bool) {
        (self.work, self.is_driven, self.pushes) = (keeps_ledger.then(Work::default), false, 0.0);
    }

    /// Notes that an impact is about to give a body a velocity and a `surface_speed`. The speed
    /// limit cuts the `given` velocity to the `allowed` one.
    pub(super) fn note_impact(
        &mut self,
        body: &IslandBody,
        time: f64,
        given: DVec2,
        allowed: DVec2,
        surface_speed: f64,
    ) {
        if let Some(work) = &mut self.work {
            let before = body.rotor.surface_speed;
            let turning =
                0.5 * body.rotor.inertia * (surface_speed * surface_speed - before * before);
            let bounces = kinetic(given) - kinetic(body.path().velocity_at(time)) + turning;
            let drag = kinetic(allowed) - kinetic(given);
            *work += Work { bounces, drag, ..Work::default() } * body.inverse_mass.recip();
        }
    }

    /// Takes out of the bounces some `energy` that an impact has added by mistake.
    pub(super) fn note_error(&mut self, energy: f64) {
        self.work.iter_mut().for_each(|work| work.bounces -= energy);
    }

    pub(super) fn note_friction(&mut self, friction: f64) {
        self.work.iter_mut().for_each(|work| *work += Work::friction_in_impact(friction));
    }

    /// Enters each impulse times the mean speed along it. It must run before the `bodies` get their
    /// new velocities. The `contacts` are those that were `solved`.
    pub(super) fn note_solve<'a>(
        &mut self,
        bodies: &[IslandBody],
        contacts: impl Iterator<Item = &'a Contact>,
        solved: &Constraints,
        context: &StepContext,
    ) {
        let Some(work) = &mut self.work else { return };
        let mean = |index: u32| match bodies.get(index as usize) {
            Some(body) => (
                body.velocity.midpoint(solved.velocity(index)),
                body.rotor.surface_speed.midpoint(solved.surface_speed(index)),
            ),
            None => (DVec2::ZERO, 0.0),
        };
        let [mut friction, mut lossy, mut elastic] = [0.0f64; 3];
        for (contact, Contact { restitution, .. }) in solved.contacts.iter().zip(contacts) {
            let ([(a, spin_a), (b, spin_b)], impulse) = (contact.bodies.map(mean), contact.impulse);
            let b = contact.second_velocity(b);
            let slip = contact.normal.perp_dot(a - b) - (spin_a + spin_b);
            let roll = contact.arms[0] * spin_a - contact.arms[1] * spin_b;
            friction += impulse.tangent * slip + impulse.rolling * roll;
            let pushes =
                if self.is_driven || *restitution < 1.0 { &mut lossy } else { &mut elastic };
            *pushes += impulse.normal * contact.normal.dot(a - b);
        }
        // Where friction locks, its loss and the pushes' gain are large, and only their sum is real.
        let returned = if self.is_driven { 0.0 } else { (lossy + elastic).min(-friction).max(0.0) };
        work.friction += friction + returned;
        lossy -= returned;
        // An elastic contact may pass energy on to a lossy one. Any that it loses itself is an error.
        self.pushes += lossy + elastic.min(-lossy).max(0.0);
        for (index, body) in (0..).zip(bodies) {
            let velocity = solved.velocity(index);
            let allowed = context.settings.within_speed_limit(velocity);
            work.drag += (kinetic(allowed) - kinetic(velocity)) / body.inverse_mass;
        }
    }

    /// Notes that the `bodies` have taken a step of this `duration`, which was `solved`.
    pub(super) fn note_step(
        &mut self,
        bodies: &[IslandBody],
        solved: &Constraints,
        duration: f64,
        end_weight: f64,
        context: &StepContext,
    ) {
        let Some(work) = &mut self.work else { return };
        for (index, body) in (0..).zip(bodies).filter(|(_, body)| !body.is_crushed) {
            let Motion { position, velocity } = body.previous;
            let applied = body.applied_acceleration;
            let (step, seek) = (body.position - position, applied - body.settings.gravity);
            let friction = -context.settings.cloth_deceleration() * step.length();
            let resistance = context.resistance(body.settings.drag, duration);
            let drag = resistance.without_cloth().acceleration(velocity, applied) - applied;
            // A stop within a step is an impact, which comes sooner than halfway through.
            let change = body.velocity - velocity;
            let sudden = change - change.clamp_length_max(applied.length() * duration);
            let is_lossy = body.restitution < 1.0 || self.is_driven;
            let bounces =
                if is_lossy { (0.5 - end_weight) * duration * applied.dot(sudden) } else { 0.0 };
            // A wall gives its own speed to a body that the solve has let sink in, and so does work.
            let given = body.velocity - context.settings.within_speed_limit(solved.velocity(index));
            let wall_work = if self.is_driven { given.dot(body.velocity) } else { 0.0 };
            self.pushes += (bounces + wall_work) / body.inverse_mass;
            *work += Work {
                friction: friction * resistance.damping,
                seek: seek.dot(step),
                drag: drag.dot(step),
                ..Work::default()
            } * body.inverse_mass.recip();
        }
    }

    pub(super) fn note_hinge(&mut self, motor_work: f64, damping_work: f64) {
        if let Some(work) = &mut self.work {
            *work += Work { bounces: motor_work, friction: damping_work, ..Work::default() };
        }
    }

    pub(super) fn note_passage(&mut self, body: &IslandBody, passage: &Teleported) {
        if let Some(work) = &mut self.work {
            work.edits += body.settings.gravity.dot(passage.from - passage.to) / body.inverse_mass;
        }
    }

    /// Notes that the `bodies` have moved to make room for an added one.
    pub(super) fn note_added(&mut self, bodies: &[IslandBody]) {
        if let Some(work) = &mut self.work {
            let lift = |body: &IslandBody| {
                body.settings.gravity.dot(body.start.position - body.position) / body.inverse_mass
            };
            work.edits += bodies.iter().map(lift).sum::<f64>();
        }
    }

    /// Ends the tick's account. An island at rest has been put back as it began, and so has done no
    /// work.
    pub(super) fn close(&mut self, is_at_rest: bool) {
        if let Some(work) = &mut self.work {
            // If nothing drives the island, a gain from the pushes is an error.
            work.bounces += self.pushes;
            work.bounces = if self.is_driven { work.bounces } else { work.bounces.min(0.0) };
            *work = if is_at_rest { Work::default() } else { *work };
        }
    }
}
