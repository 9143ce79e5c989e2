//! Counts the impacts of a crowd, and collects their messages.

use std::ops::Range;

use bevy::{ecs::entity::EntityHashSet, math::DVec2};

use super::{swept_body::SweptBody, touches::touching_point};
use crate::physics::{
    Bounce, Obstacle, Teleported, Work,
    components::bounce::MESSAGES_PER_TICK,
    contact::{Applied, PairImpact},
    diagnostics::ledger::kinetic,
    tick_io::TickOutput,
    walls::{StepContext, for_each_wall_met},
};

#[derive(Default)]
pub(super) struct Report {
    pub output: TickOutput,
    keeps_ledger: bool,
    /// The ledger's entries, each with the slot of its body.
    work: Vec<(u32, Work)>,
    /// A strip senses only the bodies in these slots, since its neighbours sense the others.
    pub own_slots: Option<Range<u32>>,
}

impl Report {
    /// Empties the report for a tick that begins at `start`.
    pub fn open(&mut self, start: f64, keeps_ledger: bool) {
        (self.output.start, self.keeps_ledger) = (start, keeps_ledger);
        self.work.clear();
        self.output.bounces.clear();
        self.output.passages.clear();
        self.output.crushed.clear();
        self.output.entries.clear();
    }

    pub fn keeps_ledger(&self) -> bool {
        self.keeps_ledger
    }

    pub fn work(&self) -> Work {
        let mut sum = Work::default();
        self.work.iter().for_each(|entry| sum += entry.1);
        sum
    }

    pub fn close(&mut self) -> &mut TickOutput {
        self.output.work = self.keeps_ledger.then(|| self.work());
        &mut self.output
    }

    /// Drops the messages and entries of some `bodies`. `is_dropped` picks out their slots.
    pub fn drop_bodies(&mut self, bodies: &EntityHashSet, is_dropped: impl Fn(u32) -> bool) {
        if !bodies.is_empty() {
            self.output.bounces.retain(|bounce| !bodies.contains(&bounce.body));
            self.output.entries.retain(|body| !bodies.contains(&body));
            self.work.retain(|entry| !is_dropped(entry.0));
        }
    }

    pub fn send_wall(&mut self, context: &StepContext, body: &mut SweptBody, bounce: Bounce) {
        let (walls, hitbox) = (context.walls, body.hitbox);
        let bounce = Bounce { impulse: bounce.impulse / body.inverse_mass, ..bounce };
        for_each_wall_met(walls, bounce, hitbox, bounce.time, |bounce| self.send(body, bounce));
    }

    /// Counts a bounce, whose time is from the start of the tick, and keeps its message.
    #[inline]
    fn send(&mut self, body: &mut SweptBody, bounce: Bounce) {
        body.bounces += bounce.count() as u32;
        if self.output.bounces.len() < MESSAGES_PER_TICK {
            let time = self.output.start + bounce.time;
            self.output.bounces.push(Bounce { body: body.entity, time, ..bounce });
        }
    }

    /// Keeps the message of a `passage`, whose time is from the start of the tick.
    pub fn send_passage(&mut self, passage: Teleported) {
        if self.output.passages.len() < MESSAGES_PER_TICK {
            self.output
                .passages
                .push(Teleported { time: self.output.start + passage.time, ..passage });
        }
    }

    #[inline]
    pub fn send_pair(&mut self, bodies: &mut [SweptBody], slots: [u32; 2], impact: &PairImpact) {
        let [a, b] = slots.map(|slot| &bodies[slot as usize]);
        let point = touching_point(impact.positions, [a.hitbox, b.hitbox], impact.normal);
        let others = [b.entity, a.entity];
        for (index, sign) in [1.0, -1.0].into_iter().enumerate() {
            let body = &mut bodies[slots[index] as usize];
            let spin = |speed: f64| {
                if speed == 0.0 { 0.0 } else { (speed / body.hitbox.radius).to_degrees() }
            };
            let friction_impulse =
                impact.friction_impulse.map(|it| it.per_kilogram(body.inverse_mass));
            let bounce = Bounce {
                body: body.entity,
                other: Obstacle::Body(others[index]),
                time: impact.time,
                position: impact.positions[index],
                point,
                normal: impact.normal * sign,
                impulse: impact.impulse * sign,
                restitution: impact.restitution,
                velocity_before: impact.before[index],
                velocity_after: impact.after[index],
                other_velocity: impact.before[1 - index],
                spin_before: spin(impact.surface_speeds[0][index]),
                spin_after: spin(impact.surface_speeds[1][index]),
                applied: Applied {
                    is_shared: impact.is_shared,
                    friction_impulse,
                    ..Applied::BETWEEN_BODIES
                },
            };
            self.send(body, bounce);
        }
    }

    /// Notes the sensors that a body's path has entered by `time`.
    #[inline]
    pub fn sense_path(&mut self, slot: u32, context: &StepContext, body: &SweptBody, time: f64) {
        if self.own_slots.as_ref().is_none_or(|own| own.contains(&slot)) {
            let (duration, entries) = ((time - body.since).max(0.0), &mut self.output.entries);
            context.sense(body.entity, body.hitbox, &body.path, body.since, duration, entries);
        }
    }

    /// Works out an entry only if the ledger is open.
    #[inline]
    pub fn enter(&mut self, slot: u32, entry: impl FnOnce() -> Work) {
        if self.keeps_ledger {
            self.work.push((slot, entry()));
        }
    }

    /// Enters a body's path up to `time`, and then a `change` of its velocity and surface speed.
    /// The change counts as a bounce, apart from what the speed limit cuts.
    #[inline]
    pub fn tally_impact(
        &mut self,
        slot: u32,
        context: &StepContext,
        body: &SweptBody,
        time: f64,
        change: [DVec2; 2],
        surface_speeds: [f64; 2],
    ) {
        self.enter(slot, || {
            let [early, late] = surface_speeds;
            let turning = 0.5 * body.inertia * (late * late - early * early);
            let [before, after] = change.map(kinetic);
            let drag = kinetic(context.settings.within_speed_limit(change[1])) - after;
            let mut work = body.work_until(context, time);
            work += Work { bounces: after - before + turning, drag, ..Work::default() }
                * body.inverse_mass.recip();
            work
        });
    }
}
