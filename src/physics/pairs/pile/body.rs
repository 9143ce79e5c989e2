//! What a pile knows of a body, apart from its state.

use bevy::math::{DVec2, Vec4, Vec4Swizzles};

use super::step::Step;
use crate::physics::{
    Motion, Mover, Rotor,
    geometry::{Bounds, RoundedBox},
    pairs::member::{FAST, Member, girth},
    walls::{Ring, StepContext},
};

#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub start: Motion,
    /// As it starts.
    pub rotor: Rotor,
    pub ring: Option<Ring>,
    pub pull: DVec2,
    pub hitbox: RoundedBox,
    pub inverse_mass: f64,
    pub restitution: f64,
    /// The size of its pull.
    pub weight: f64,
    /// While it keeps within this, all that it can touch is known.
    pub leash: Bounds,
    pub id: u64,
    pub slot: u32,
    pub has_strayed: bool,
    pub is_crushed: bool,
}

/// Every body's state, at the start of a substep or at its end.
#[derive(Default)]
pub(super) struct States {
    /// How far each has moved, and its velocity.
    pub travel: Vec<Vec4>,
    /// The speed of its rim. Only a pile in which something rotates keeps these up.
    pub rims: Vec<f32>,
}

/// Where a member is expected to stay from `now` on, rounded as the grid has it.
#[inline]
pub(crate) fn leash(member: &Member, context: &StepContext, now: f64, margin: f64) -> Bounds {
    let here = || Bounds::around(member.path.position_at(now - member.since), girth(member.hitbox));
    let tight = if member.is_fast(context.span) { here() } else { member.reach() };
    tight.grown(DVec2::splat(margin)).in_single_precision()
}

impl Body {
    #[inline]
    pub fn new(slot: u32, member: &Member, context: &StepContext, now: f64, margin: f64) -> Self {
        let Member { pull, hitbox, inverse_mass, restitution, id, .. } = *member;
        let (position, velocity) = member.motion_at(context, now);
        Self {
            start: Motion::new(position, velocity),
            rotor: Rotor { turned: 0.0, ..member.rotor_at(context, now) },
            ring: member.ring,
            pull,
            hitbox,
            inverse_mass,
            restitution,
            weight: pull.length(),
            leash: leash(member, context, now, margin),
            id,
            slot,
            has_strayed: false,
            is_crushed: false,
        }
    }

    #[inline]
    pub fn first_state(&self) -> Vec4 {
        state(DVec2::ZERO, self.start.velocity)
    }

    #[inline]
    pub fn motion(&self, state: Vec4) -> Motion {
        Motion::new(self.start.position + state.xy().as_dvec2(), state.zw().as_dvec2())
    }

    /// What springs have added to its speed between two states.
    pub fn push(&self, before: Vec4, after: Vec4, step: &Step) -> f64 {
        let free = (before.zw() + self.pull.as_vec2() * step.seconds as f32) * step.coasting;
        after.zw().distance(free).into()
    }

    pub fn mover(&self, motion: Motion, rim: f32) -> Mover {
        let mover = Mover::new(motion, self.pull, self.hitbox, self.restitution);
        Mover { rotor: self.rotor_with(rim), ring: self.ring, ..mover }
    }

    /// A rim that nothing has changed keeps all its digits.
    #[inline]
    pub fn rotor_with(&self, rim: f32) -> Rotor {
        if rim == self.rotor.rim as f32 {
            self.rotor
        } else {
            Rotor { rim: rim.into(), ..self.rotor }
        }
    }

    /// How far its centre may move within the leash.
    #[inline]
    pub fn slack(&self) -> Bounds {
        let Bounds { min, max } = self.leash.grown(-self.hitbox.half_size());
        Bounds { min: min - self.start.position, max: max - self.start.position }
    }

    /// Widens the leash to where it is heading for so many `seconds`, and returns the old one.
    pub fn let_out(&mut self, state: Vec4, seconds: f64) -> Bounds {
        let Motion { position, velocity } = self.motion(state);
        let ahead = (velocity * seconds).clamp_length_max(FAST * self.hitbox.inradius());
        let wider = Bounds::between(position, position + ahead).grown(girth(self.hitbox));
        let wider = self.leash.union(wider.in_single_precision());
        std::mem::replace(&mut self.leash, wider)
    }
}

/// Single precision is enough for the short way that a body goes in a tick.
#[inline]
pub(super) fn state(displacement: DVec2, velocity: DVec2) -> Vec4 {
    Vec4::from((displacement.as_vec2(), velocity.as_vec2()))
}
