//! Counts the impacts of a crowd, and collects their messages.

use bevy::{ecs::entity::Entity, math::DVec2};

use super::{
    meeting::PairImpact,
    member::{Member, Mode},
};
use crate::physics::{
    Bounce, Obstacle, Work,
    bounce::MESSAGES_PER_TICK,
    contact::Applied,
    geometry::Path,
    ledger::kinetic,
    sensor::Entries,
    walls::{StepContext, carry, for_each_wall_met},
};

#[derive(Default)]
pub(super) struct Report {
    pub messages: Vec<Bounce>,
    /// The simulated time at which the tick starts.
    pub start: f64,
    pub crushed: Vec<Entity>,
    pub entries: Entries,
    /// While the ledger is open.
    pub work: Option<Work>,
}

/// An impact that is yet to be reported, with its bodies' slots.
#[derive(Clone, Copy)]
pub(super) enum Impact {
    Pair([u32; 2], PairImpact),
    Wall(u32, Bounce),
}

impl Impact {
    /// Of its first body.
    pub fn slot(&self) -> u32 {
        match *self {
            Self::Pair([slot, _], _) | Self::Wall(slot, _) => slot,
        }
    }

    pub fn time(&self) -> f64 {
        match self {
            Self::Pair(_, impact) => impact.time,
            Self::Wall(_, bounce) => bounce.time,
        }
    }
}

impl Report {
    /// Forgets all that it holds.
    pub fn open(&mut self, start: f64, keeps_ledger: bool) {
        (self.start, self.work) = (start, keeps_ledger.then(Work::default));
        self.messages.clear();
        self.crushed.clear();
        self.entries.clear();
    }

    pub fn send_impact(&mut self, context: &StepContext, members: &mut [Member], impact: &Impact) {
        match impact {
            Impact::Pair(slots, impact) => self.send_pair(members, *slots, impact),
            Impact::Wall(slot, bounce) => {
                self.send_wall(context, &mut members[*slot as usize], *bounce)
            }
        }
    }

    pub fn send_wall(&mut self, context: &StepContext, member: &mut Member, bounce: Bounce) {
        let (walls, hitbox) = (context.walls, member.hitbox);
        for_each_wall_met(walls, bounce, hitbox, bounce.time, |bounce| self.send(member, bounce));
    }

    /// Counts a bounce, whose time is from the start of the tick, and keeps its message.
    #[inline]
    fn send(&mut self, member: &mut Member, bounce: Bounce) {
        member.bounces += bounce.count() as u32;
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
            let spin =
                |rim: f64| if rim == 0.0 { 0.0 } else { (rim / member.hitbox.radius).to_degrees() };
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
                spin_before: spin(impact.rims[0][index]),
                spin_after: spin(impact.rims[1][index]),
                applied: Applied { is_shared: impact.is_shared, ..Applied::BETWEEN_BODIES }
                    .with_rub(impact.rub, member.inverse_mass),
            };
            self.send(member, bounce);
        }
    }

    /// Where moving walls leave a member that waits. Notes it if they crush it.
    pub fn carry(&mut self, context: &StepContext, member: &Member) -> DVec2 {
        let start = member.path.position;
        let carried = carry(context, start, DVec2::ZERO, member.hitbox, member.since);
        self.crushed.extend(carried.is_none().then_some(member.entity));
        let end = carried.unwrap_or(start);
        let bounces = context.settings.gravity.dot(start - end) / member.inverse_mass;
        self.enter(|| Work { bounces, ..Work::default() });
        end
    }

    /// Notes the sensors that a member's path has entered by `time`.
    #[inline]
    pub fn sense_path(&mut self, context: &StepContext, member: &Member, time: f64) {
        if context.sensors.is_some() {
            // One that waits has the velocity that it will go on with.
            let still = Path::straight(member.path.position, DVec2::ZERO);
            let path = if member.mode == Mode::Waiting { &still } else { &member.path };
            let leg = (path, member.since, (time - member.since).max(0.0));
            context.sense((member.entity, member.hitbox), leg, &mut self.entries);
        }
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

    /// Enters a sudden change of velocity and spin, all but the speed limit's part as a bounce's.
    #[inline]
    pub fn tally_change(
        &mut self,
        context: &StepContext,
        member: &Member,
        change: [DVec2; 2],
        rims: [f64; 2],
    ) {
        self.enter(|| {
            let turning = 0.5 * member.inertia * (rims[1] * rims[1] - rims[0] * rims[0]);
            let [before, after] = change.map(kinetic);
            let drag = kinetic(context.settings.within_speed_limit(change[1])) - after;
            Work { bounces: after - before + turning, drag, ..Work::default() }
                * member.inverse_mass.recip()
        });
    }

    /// Moves friction's part of such changes to its own entry.
    #[inline]
    pub fn tally_rubbing(&mut self, energy: impl FnOnce() -> f64) {
        self.enter(|| {
            let friction = energy();
            Work { friction, bounces: -friction, ..Work::default() }
        });
    }
}
