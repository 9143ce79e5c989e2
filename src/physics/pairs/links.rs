//! The lasting contacts that carry over from one tick to the next.

use bevy::{math::DVec2, prelude::*};

/// A lasting contact, with the force that it bore. Starting from that force is what lets a deep
/// pile stand firm, so it is part of the simulation's state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    /// A [`BodyId`](crate::physics::BodyId): between two bodies, the lower one.
    pub body: u64,
    pub partner: Partner,
    /// On `body`, in newtons.
    pub force: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Partner {
    Body(u64),
    /// A piece of the wall index.
    Wall(u32),
}

impl Link {
    /// A link between two bodies, where `force` acts on the first.
    #[inline]
    pub fn between(a: u64, b: u64, force: DVec2) -> Self {
        let force = if a < b { force } else { -force };
        Self { body: a.min(b), partner: Partner::Body(a.max(b)), force }
    }
}

/// Their order means nothing.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Links {
    pub all: Vec<Link>,
}

const NONE: u32 = u32::MAX;

/// The last slice's links, arranged for looking up by body.
#[derive(Default)]
pub(super) struct LinkTable {
    links: Vec<Link>,
    /// Chains of links whose bodies' ids end in the same bits.
    heads: Vec<u32>,
    next: Vec<u32>,
}

impl LinkTable {
    /// Takes over `links`, and leaves it empty for the new ones.
    pub fn take(&mut self, links: &mut Links, bodies: usize) {
        self.links.clear();
        std::mem::swap(&mut self.links, &mut links.all);
        self.heads.clear();
        self.next.clear();
        if !self.links.is_empty() {
            self.heads.resize(bodies.next_power_of_two(), NONE);
            let mask = self.heads.len() - 1;
            self.next.extend((0..).zip(&self.links).map(|(index, link)| {
                std::mem::replace(&mut self.heads[link.body as usize & mask], index)
            }));
        }
    }

    #[inline]
    fn of(&self, body: u64) -> impl Iterator<Item = &Link> {
        let head = self.heads.get(body as usize & self.heads.len().wrapping_sub(1));
        std::iter::successors(head, |&&index| self.next.get(index as usize))
            .map_while(|&index| self.links.get(index as usize))
            .filter(move |link| link.body == body)
    }

    #[inline]
    pub fn holds_a_body(&self, body: u64) -> bool {
        self.of(body).any(|link| matches!(link.partner, Partner::Body(_)))
    }

    #[inline]
    pub fn force(&self, body: u64, partner: Partner) -> DVec2 {
        self.of(body).find(|link| link.partner == partner).map_or(DVec2::ZERO, |link| link.force)
    }

    /// The force on `a` from `b`.
    #[inline]
    pub fn force_between(&self, a: u64, b: u64) -> DVec2 {
        let force = self.force(a.min(b), Partner::Body(a.max(b)));
        if a < b { force } else { -force }
    }
}
