//! A lasting contact, and the table that looks one up by its bodies.

use bevy::math::DVec2;

use crate::physics::storage::chains::Chains;

/// A lasting contact, with the force that it bore. Starting from that force is what lets a deep
/// pile stand firm, so it is part of the simulation's state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    /// The two [`BodyId`](crate::physics::BodyId)s, the lower first.
    pub bodies: [u64; 2],
    /// The force on the first body, in newtons.
    pub force: DVec2,
    /// The force against the first body's rolling, in newtons at the smaller radius that turns.
    pub rolling_force: f64,
}

impl Link {
    /// Makes a link from the forces on the first of two bodies.
    #[inline]
    pub fn between([a, b]: [u64; 2], force: DVec2, rolling_force: f64) -> Self {
        let sign = if a < b { 1.0 } else { -1.0 };
        let bodies = [a.min(b), a.max(b)];
        Self { bodies, force: force * sign, rolling_force: rolling_force * sign }
    }

    /// The linear and the rolling force on the body with this `id`.
    #[inline]
    pub fn on(&self, id: u64) -> (DVec2, f64) {
        let sign = if id == self.bodies[0] { 1.0 } else { -1.0 };
        (self.force * sign, self.rolling_force * sign)
    }
}

/// The last tick's links, arranged for looking up by body.
#[derive(Default)]
pub(super) struct LinkTable {
    links: Vec<Link>,
    by_body: Chains,
    by_partner: Chains,
}

impl LinkTable {
    /// Takes over `links`, and leaves it empty for the new ones.
    pub fn take(&mut self, links: &mut Vec<Link>) {
        self.links.clear();
        std::mem::swap(&mut self.links, links);
        self.by_body.fill(self.links.iter().map(|link| link.bodies[0]));
        self.by_partner.fill(self.links.iter().map(|link| link.bodies[1]));
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    #[inline]
    pub fn holds(&self, body: u64) -> bool {
        !self.links.is_empty()
            && (self.by_body.of(body).any(|index| self.links[index].bodies[0] == body)
                || self.by_partner.of(body).any(|index| self.links[index].bodies[1] == body))
    }

    #[inline]
    pub fn between(&self, ids: [u64; 2]) -> Option<Link> {
        self.following(&mut 0, ids)
    }

    /// As [`Self::between`], but it first tries the link at `next`, and moves that past the one that
    /// it finds. Pairs tend to come in the order that they had in the last tick.
    #[inline]
    pub fn following(&self, next: &mut usize, [a, b]: [u64; 2]) -> Option<Link> {
        let ids = [a.min(b), a.max(b)];
        let is_wanted =
            |index: &usize| self.links.get(*index).is_some_and(|link| link.bodies == ids);
        let index =
            Some(*next).filter(is_wanted).or_else(|| self.by_body.of(ids[0]).find(is_wanted))?;
        *next = index + 1;
        Some(self.links[index])
    }
}
