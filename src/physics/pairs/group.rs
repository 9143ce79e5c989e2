//! The bodies that touch at one instant, with each other and with walls.

use bevy::math::DVec2;

use super::{
    meeting::mean_restitution,
    member::{BOND, Member},
    space::Space,
};
use crate::physics::{
    Motion, Mover,
    contact::{Constraints, Traction, Turning},
    geometry::{Bounds, Facet, Path, RoundedBox, Separation, TOUCH},
    speed_limit::{clamp_speed, top_speed},
    walls::{StepContext, WallFacet, WallTouches},
};

#[derive(Default)]
pub(super) struct Group {
    pub parties: Vec<Party>,
    pub touches: Vec<Touch>,
    /// By slot. It is right only if that party has the slot.
    indices: Vec<u32>,
    found: Vec<u32>,
}

/// A body in a group.
#[derive(Clone, Copy)]
pub(super) struct Party {
    pub slot: u32,
    pub mover: Mover,
    pub inverse_mass: f64,
    /// The velocity and the acceleration that it came with.
    pub arrival: DVec2,
    pub acceleration: DVec2,
    /// The same for its rim.
    pub arrival_rim: f64,
    pub rim_gain: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// An index among the parties.
    pub party: usize,
    pub other: Other,
    /// Toward `party`.
    pub normal: DVec2,
    pub gap: f64,
    pub traction: Traction,
    /// The speed of a wall's surface along the tangent.
    pub belt: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Other {
    Wall(WallFacet),
    Party {
        index: usize,
        /// Of the two hitboxes added together, round this one's centre. A deep overlap has none.
        facet: Option<Facet>,
        restitution: f64,
        /// Whether both were in lasting contact until now.
        is_bond: bool,
    },
}

impl Touch {
    pub fn partner(&self) -> Option<usize> {
        match self.other {
            Other::Party { index, .. } => Some(index),
            Other::Wall(_) => None,
        }
    }

    pub fn facet(&self) -> Option<Facet> {
        match self.other {
            Other::Party { facet, .. } => facet,
            Other::Wall(wall) => Some(wall.facet),
        }
    }

    pub fn restitution(&self, parties: &[Party], context: &StepContext) -> f64 {
        match self.other {
            Other::Party { restitution, .. } => restitution,
            Other::Wall(wall) => {
                context.surface(wall.piece).restitution_with(parties[self.party].mover.restitution)
            }
        }
    }

    pub fn is_spring(&self, context: &StepContext) -> bool {
        matches!(self.other, Other::Wall(wall) if context.surface(wall.piece).is_spring())
    }

    /// The first party's velocity as the other sees it.
    #[inline]
    pub fn velocity(&self, parties: &[Party]) -> DVec2 {
        let velocity = |index: usize| parties[index].mover.velocity;
        velocity(self.party) - self.partner().map_or(DVec2::ZERO, velocity)
    }

    /// The speed of one touching point against the other, along the tangent.
    pub fn slip(&self, parties: &[Party]) -> f64 {
        let [a, b] = self.sides(parties, |party| party.mover.rotor.rim);
        self.normal.perp_dot(self.velocity(parties)) - self.belt - (a + b)
    }

    /// A value for each side. A wall has the default.
    #[inline]
    pub fn sides<T: Default>(&self, parties: &[Party], value: impl Fn(&Party) -> T) -> [T; 2] {
        let partner = self.partner().map(|index| value(&parties[index]));
        [value(&parties[self.party]), partner.unwrap_or_default()]
    }

    pub fn turning(&self, parties: &[Party], rebounds: bool) -> Option<Turning> {
        let other = self.partner().map(|index| &parties[index].mover);
        Turning::new(&parties[self.party].mover, other, self.traction, rebounds)
    }

    /// The first party's motion as the other sees it.
    pub fn path(&self, parties: &[Party]) -> Path {
        let path = |index: usize| parties[index].path();
        path(self.party).seen_from(&self.partner().map(path).unwrap_or_default())
    }

    /// The acceleration that closes it.
    pub fn pressing(&self, parties: &[Party]) -> f64 {
        let path = self.path(parties);
        let flat = -self.normal.dot(path.acceleration);
        self.facet().map_or(flat, |facet| facet.pressing(&path, self.normal))
    }

    /// Its bodies' numbers among constraints, given each party's.
    pub fn bodies(&self, mut number: impl FnMut(usize) -> u32) -> [u32; 2] {
        [number(self.party), self.partner().map_or(Constraints::WALL, number)]
    }
}

impl Party {
    pub fn path(&self) -> Path {
        let Mover { position, velocity, .. } = self.mover;
        Path { position, velocity, acceleration: self.acceleration }
    }
}

impl Group {
    /// Finds all that is joined `now` to the `seeds`. Those touch each other, however rounding has
    /// placed them.
    pub fn gather(&mut self, space: &Space, seeds: [u32; 2], now: f64) {
        self.parties.clear();
        self.touches.clear();
        self.indices.resize(space.members.len(), 0);
        seeds.into_iter().for_each(|slot| _ = self.join(space, slot, now));
        let mut index = 0;
        while let Some(&Party { slot, mover, .. }) = self.parties.get(index) {
            let member = space.member(slot);
            for &mate in space.clusters.mates(slot, member) {
                self.join(space, mate, now);
            }
            if !member.is_settled() {
                self.touch_walls(index, member, space.context);
            }
            self.found.clear();
            let area = Bounds::around(mover.position, mover.hitbox.half_size());
            space.grid.search(&area, |other| self.found.push(other));
            while let Some(other) = self.found.pop() {
                let is_done = self.index_of(other).is_some_and(|known| known <= index);
                let partner = space.member(other);
                if !(is_done || member.is_settled_with(partner)) && member.meets(partner) {
                    self.touch_body(index, other, [slot, other] == seeds, space, now);
                }
            }
            index += 1;
        }
    }

    /// The fastest that its impacts may send a body off, where a K above 1 could run away.
    pub fn runaway_limit(&self, context: &StepContext) -> f64 {
        let restitution = |touch: &Touch| touch.restitution(&self.parties, context);
        let launches = self.touches.iter().filter_map(|touch| match touch.other {
            Other::Wall(wall) => {
                Some(context.surface(wall.piece).launch(self.parties[touch.party].arrival))
            }
            Other::Party { .. } => None,
        });
        let highest = self.touches.iter().map(restitution).fold(0.0, f64::max);
        let arrivals = self.parties.iter().map(|party| party.arrival);
        context.settings.runaway_limit(highest, || top_speed(arrivals.chain(launches)))
    }

    pub fn clamp_speeds(&mut self, limit: f64) {
        for Party { mover, .. } in &mut self.parties {
            mover.velocity = clamp_speed(mover.velocity, limit);
        }
    }

    pub fn index_of(&self, slot: u32) -> Option<usize> {
        let index = self.indices[slot as usize] as usize;
        self.parties.get(index).is_some_and(|party| party.slot == slot).then_some(index)
    }

    fn join(&mut self, space: &Space, slot: u32, now: f64) -> usize {
        self.index_of(slot).unwrap_or_else(|| {
            let (member, motion) = (space.member(slot), space.motion(slot, now));
            let Motion { position, velocity } = motion;
            let rotor = member.rotor_at(space.context, now);
            self.indices[slot as usize] = self.parties.len() as u32;
            self.parties.push(Party {
                slot,
                mover: Mover { position, velocity, rotor, ..member.mover() },
                inverse_mass: member.inverse_mass,
                arrival: velocity,
                acceleration: member.path.acceleration,
                arrival_rim: rotor.rim,
                rim_gain: 0.0,
            });
            self.parties.len() - 1
        })
    }

    fn touch_walls(&mut self, party: usize, member: &Member, context: &StepContext) {
        let reach = if member.is_linked { BOND * member.hitbox.inradius() } else { TOUCH };
        let mover = &self.parties[party].mover;
        let touches = WallTouches::within(reach, context.walls, mover);
        self.touches.extend(touches.iter().map(|touch| Touch {
            party,
            other: Other::Wall(touch.wall),
            normal: touch.normal,
            gap: touch.gap,
            traction: context.traction(touch.wall.piece),
            belt: context.walls.belt(touch.wall.piece, 0.0, mover.position, touch.normal),
        }));
    }

    fn touch_body(&mut self, party: usize, slot: u32, is_seed: bool, space: &Space, now: f64) {
        let (a, b) = (space.member(self.parties[party].slot), space.member(slot));
        let (shape, position) = (a.hitbox.plus(b.hitbox), self.parties[party].mover.position);
        let rough = position - b.path.position_at(now - b.since);
        if !is_seed && !shape.shrunk(-0.05 * shape.inradius()).contains(rough) {
            return;
        }
        let offset = position - space.motion(slot, now).position;
        let is_bond = a.is_linked && b.is_linked;
        // A body that slides round a curve is not quite on the parabola that foretold the meeting.
        let reach = if is_bond || is_seed { BOND * a.smaller_radius(b) } else { TOUCH };
        let nearest = nearest_facet(shape, offset, reach);
        let separation = nearest.map_or_else(|| shape.separation(offset), |nearest| nearest.1);
        if nearest.is_some() || separation.gap < -TOUCH || (is_seed && !is_bond) {
            let (index, facet) = (self.join(space, slot, now), nearest.map(|nearest| nearest.0));
            let restitution = space.context.settings.acting_restitution(
                mean_restitution(a.restitution, b.restitution),
                [party, index].map(|index| self.parties[index].arrival),
            );
            self.touches.push(Touch {
                party,
                other: Other::Party { index, facet, restitution, is_bond },
                normal: separation.normal,
                gap: separation.gap,
                traction: Traction::of_world(space.context.settings),
                belt: 0.0,
            });
        }
    }
}

fn nearest_facet(shape: RoundedBox, offset: DVec2, reach: f64) -> Option<(Facet, Separation)> {
    let mut nearest: Option<(Facet, Separation)> = None;
    shape.facets(DVec2::ZERO, &mut |facet| {
        if let Some(separation) = facet.touch(reach, offset)
            && nearest.is_none_or(|(_, known)| separation.gap < known.gap)
        {
            nearest = Some((facet, separation));
        }
    });
    nearest
}
