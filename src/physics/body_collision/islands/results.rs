//! Holds what the solver has done, and puts it in place once no more islands merge.

use bevy::ecs::entity::EntityHashSet;

use super::{Islands, NONE, touching::TouchingPairs};
use crate::physics::{
    Motion, Rotor, Work,
    body_collision::space::CrowdInTick,
    geometry::Bounds,
    sensors::Entries,
    solver::{HingeOutcome, Impact, Island, IslandBody},
};

/// The solver's results, which are held back until no more islands merge.
#[derive(Default)]
pub(super) struct Results {
    pub final_states: Vec<FinalState>,
    pub hinges: Vec<HingeOutcome>,
    impacts: Vec<Impact>,
    pub entries: Entries,
    pub touching: TouchingPairs,
    work: Work,
    /// The bodies that have left their fat bounds, with all that they covered. One that has gone through
    /// portals comes once for each stretch.
    pub outgrown: Vec<(u32, Bounds)>,
}

pub(super) struct FinalState {
    pub slot: u32,
    pub motion: Motion,
    rotor: Rotor,
    is_crushed: bool,
}

impl Results {
    pub(super) fn clear(&mut self) {
        self.final_states.clear();
        self.hinges.clear();
        self.impacts.clear();
        self.entries.clear();
        self.touching.contacts().clear();
        self.outgrown.clear();
        self.work = Work::default();
    }

    /// Takes over what an `island` has done, whose bodies have these `slots`.
    pub(super) fn take(&mut self, island: &mut Island, slots: &[u32]) {
        for (body, &slot) in island.bodies.iter().zip(slots) {
            let motion = Motion::new(body.position, body.velocity);
            let IslandBody { rotor, is_crushed, .. } = *body;
            self.final_states.push(FinalState { slot, motion, rotor, is_crushed });
            self.outgrown.extend(body.has_outgrown_bounds.then(|| (slot, body.trail())));
        }
        self.outgrown.extend(
            island.earlier_trails.iter().map(|&(body, trail)| (slots[body as usize], trail)),
        );
        self.impacts.extend(island.impacts.done.drain(..).map(|impact| match impact {
            Impact::Pair(bodies, impact) => {
                Impact::Pair(bodies.map(|body| slots[body as usize]), impact)
            }
            Impact::Wall(body, bounce) => Impact::Wall(slots[body as usize], bounce),
            Impact::Passage(_) => impact,
        }));
        self.work += island.account.work.unwrap_or_default();
    }
}

impl Islands {
    /// Puts what the solver has done in place of what the event queue did.
    pub(super) fn commit(&mut self, space: &mut CrowdInTick) {
        let is_taken = |slot: u32| self.numbers[slot as usize] != NONE;
        let undone = space.history.iter().filter(|leg| is_taken(leg.slot));
        let undone: EntityHashSet =
            undone.map(|leg| space.bodies[leg.slot as usize].entity).collect();
        space.report.drop_bodies(&undone, is_taken);
        space.history.retain(|leg| !is_taken(leg.slot));
        for group in self.groups[..self.count].iter().filter(|group| group.slots.len() == 1) {
            space.bodies[group.slots[0] as usize].version = 0;
        }
        for &FinalState { slot, motion, rotor, is_crushed } in &self.results.final_states {
            let body = &mut space.bodies[slot as usize];
            body.end_tick(motion, rotor.surface_speed, space.context.span);
            if let Some(turned) = space.turned.get_mut(slot as usize) {
                *turned = rotor.turned;
            }
            space.report.output.crushed.extend(is_crushed.then_some(body.entity));
        }
        for impact in &self.results.impacts {
            match *impact {
                Impact::Pair(slots, ref impact) => {
                    space.report.send_pair(space.bodies, slots, impact)
                }
                Impact::Wall(slot, bounce) => {
                    space.report.send_wall(space.context, &mut space.bodies[slot as usize], bounce)
                }
                Impact::Passage(passage) => space.report.send_passage(passage),
            }
        }
        space.report.output.entries.append(&mut self.results.entries);
        space.report.enter(NONE, || self.results.work);
    }
}
