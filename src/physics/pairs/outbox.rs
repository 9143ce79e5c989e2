//! Counts the impacts of a crowd, and collects their messages.

use bevy::{ecs::entity::Entity, math::DVec2};

use super::{
    meeting::{PairImpact, exchange},
    member::{Member, Mode},
};
use crate::physics::{
    Bounce, Obstacle, Work, bounce::MESSAGES_PER_TICK, ledger::kinetic, sensor::Entry,
    walls::Flight,
};

#[derive(Default)]
pub(super) struct Outbox {
    messages: Vec<Bounce>,
    /// The simulated time at which the current slice starts.
    pub start: f64,
    pub crushed: Vec<Entity>,
    pub entries: Vec<Entry>,
    /// If the flight is tallying.
    pub work: Work,
}

impl Outbox {
    /// Counts a bounce, whose time is from the start of the slice, and keeps its message.
    #[inline]
    pub fn send(&mut self, member: &mut Member, bounce: Bounce) {
        member.bounces += 1;
        if self.messages.len() < MESSAGES_PER_TICK {
            self.messages.push(Bounce {
                body: member.entity,
                time: self.start + bounce.time,
                ..bounce
            });
        }
    }

    #[inline]
    pub fn send_pair(&mut self, members: &mut [Member], slots: [u32; 2], impact: &PairImpact) {
        let [a, b] = slots.map(|slot| &members[slot as usize]);
        let offsets =
            [a.hitbox.contact_offset(impact.normal), b.hitbox.contact_offset(-impact.normal)];
        // The middle of a box's side is not the point of contact, unless it is the smaller side.
        let side = |member: &Member| impact.normal.perp().abs().dot(member.hitbox.core);
        let nearer = usize::from(side(b) < side(a));
        let point = impact.positions[nearer] + offsets[nearer];
        let others = [b.entity, a.entity];
        for (index, sign) in [1.0, -1.0].into_iter().enumerate() {
            let member = &mut members[slots[index] as usize];
            let bounce = Bounce {
                body: member.entity,
                other: Obstacle::Body(others[index]),
                time: impact.time,
                position: impact.positions[index],
                point,
                normal: impact.normal * sign,
                restitution: impact.restitution,
                velocity_before: impact.before[index],
                velocity_after: impact.after[index],
                other_velocity: impact.before[1 - index],
            };
            self.send(member, bounce);
        }
    }

    /// Where moving walls leave a member that drifts by this much. Notes it if they crush it.
    pub fn carry(&mut self, flight: &Flight, member: &Member, drift: DVec2) -> DVec2 {
        let carried = flight.carry(member.path.position, drift, member.hitbox, member.since);
        self.crushed.extend(carried.is_none().then_some(member.entity));
        carried.unwrap_or(member.path.position)
    }

    /// Notes the sensors that a member's path has entered by `time`.
    #[inline]
    pub fn sense_path(&mut self, flight: &Flight, member: &Member, time: f64) {
        if let Some(sensors) = flight.sensors {
            // One that waits has the velocity that it will go on with.
            let duration = if member.mode == Mode::Waiting { 0.0 } else { time - member.since };
            let leg = (&member.path, flight.start + member.since, duration.max(0.0));
            sensors.sweep(member.entity, leg, &mut self.entries);
        }
    }

    /// Enters a member's path up to `time`, where it is about to be given another.
    #[inline]
    pub fn tally_path(&mut self, flight: &Flight, member: &Member, time: f64) {
        if flight.is_tallying {
            self.work += member.work_until(flight, time);
        }
    }

    /// Enters an impact, whose velocities are not yet within the speed limit.
    pub fn tally_impact(&mut self, flight: &Flight, impact: &PairImpact, inverse_masses: [f64; 2]) {
        let energy =
            |[a, b]: [DVec2; 2]| kinetic(a) / inverse_masses[0] + kinetic(b) / inverse_masses[1];
        let smooth =
            energy(exchange(impact.before, inverse_masses, impact.normal, impact.restitution, 0.0));
        self.work.bounces += smooth - energy(impact.before);
        self.work.friction += energy(impact.after) - smooth;
        self.work.drag += energy(impact.after.map(|velocity| flight.within_speed_limit(velocity)))
            - energy(impact.after);
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Bounce> {
        self.messages.drain(..)
    }
}
