//! Counts the impacts of a crowd, and collects their messages.

use bevy::{ecs::entity::Entity, math::DVec2};

use super::{
    meeting::{PairImpact, exchange},
    member::{Member, Mode},
};
use crate::physics::{
    Bounce, Obstacle, Work,
    bounce::MESSAGES_PER_TICK,
    contact::Applied,
    ledger::kinetic,
    sensor::Entry,
    walls::{StepContext, carry},
};

#[derive(Default)]
pub(super) struct Report {
    pub messages: Vec<Bounce>,
    /// The simulated time at which the current slice starts.
    pub start: f64,
    pub crushed: Vec<Entity>,
    pub entries: Vec<Entry>,
    /// While the ledger is open.
    pub work: Option<Work>,
}

impl Report {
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
                applied: Applied::BETWEEN_BODIES,
            };
            self.send(member, bounce);
        }
    }

    /// Where moving walls leave a member that drifts by this much. Notes it if they crush it.
    pub fn carry(&mut self, context: &StepContext, member: &Member, drift: DVec2) -> DVec2 {
        let carried = carry(context, member.path.position, drift, member.hitbox, member.since);
        self.crushed.extend(carried.is_none().then_some(member.entity));
        carried.unwrap_or(member.path.position)
    }

    /// Notes the sensors that a member's path has entered by `time`.
    #[inline]
    pub fn sense_path(&mut self, context: &StepContext, member: &Member, time: f64) {
        // One that waits has the velocity that it will go on with.
        let duration = if member.mode == Mode::Waiting { 0.0 } else { time - member.since };
        let leg = (&member.path, context.start + member.since, duration.max(0.0));
        context.sense(member.entity, leg, &mut self.entries);
    }

    /// Enters a member's path up to `time`, where it is about to be given another.
    #[inline]
    pub fn tally_path(&mut self, context: &StepContext, member: &Member, time: f64) {
        self.enter(|| member.work_until(context, time));
    }

    /// Works out an entry only if the ledger is open.
    #[inline]
    pub fn enter(&mut self, entry: impl FnOnce() -> Work) {
        if let Some(work) = &mut self.work {
            *work += entry();
        }
    }

    /// Enters an impact, whose velocities are not yet within the speed limit.
    #[inline]
    pub fn tally_impact(
        &mut self,
        context: &StepContext,
        impact: &PairImpact,
        inverse_masses: [f64; 2],
    ) {
        let Some(work) = &mut self.work else { return };
        let energy =
            |[a, b]: [DVec2; 2]| kinetic(a) / inverse_masses[0] + kinetic(b) / inverse_masses[1];
        let smooth =
            energy(exchange(impact.before, inverse_masses, impact.normal, impact.restitution, 0.0));
        work.bounces += smooth - energy(impact.before);
        work.friction += energy(impact.after) - smooth;
        work.drag +=
            energy(impact.after.map(|velocity| context.settings.within_speed_limit(velocity)))
                - energy(impact.after);
    }
}
