//! One instant in a group of bodies that touch: its impacts, and then how each body goes on.

use super::{
    cluster::MOST_BODIES,
    cluster_leg::{LegSolver, take_back_gain},
    forest::Forest,
    group::{Group, Other, Party, Touch},
    impacts::{is_on_a_moving_wall, is_spent},
    meeting::relative_path,
    member::{BOND, Mode, girth, without_rounding},
    packing::Packing,
    space::Space,
    waves::{Waves, is_slow},
};
use crate::physics::{
    Motion, Mover,
    geometry::{Bounds, Facet, Path},
};

/// The deepest that a body may run into one whose path is settled, as a share of its radius.
const MOST_OVERRUN: f64 = 0.02;
/// The same for one that a pile has moved. To stop it makes those behind it overlap instead.
const MOST_PACKED_OVERRUN: f64 = 0.05;

/// A group that gets nowhere in this many tries is left to a pile, which always does.
const MOST_STALLS: u8 = 12;
/// So is one with a body whose groups have taken this much work in the tick, and more if it is large.
const MOST_EFFORT: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Instant {
    group: Group,
    waves: Waves,
    legs: LegSolver,
    /// Of the parties, as lasting contacts join them.
    forest: Forest,
    /// By party, whether it has a new path.
    is_renewed: Vec<bool>,
    overrunning: Vec<usize>,
    /// The roots of those that press on each other.
    pressed: Vec<usize>,
    /// The parties and the touches of one of these.
    parties: Vec<usize>,
    touches: Vec<Touch>,
    /// By slot. It is empty until the tick has had a group.
    efforts: Vec<usize>,
    /// Of all the groups that are larger than a cluster. They share a limit, as a packing breaks into many.
    large_effort: usize,
}

impl Instant {
    pub fn start_tick(&mut self) {
        self.efforts.clear();
        self.large_effort = 0;
    }

    /// Deals with all that touches the `seeds`, and returns how many bodies that was.
    pub fn resolve(
        &mut self,
        space: &mut Space,
        packing: &mut Packing,
        seeds: [u32; 2],
        now: f64,
    ) -> usize {
        self.group.gather(space, seeds, now);
        take_back_gain(&mut self.group, space, now);
        let count = self.group.parties.len();
        self.is_renewed.clear();
        self.is_renewed.resize(count, false);
        let members = self.group.parties.iter().map(|party| space.member(party.slot));
        let free = members.filter(|member| !member.is_settled());
        self.efforts.resize(space.members.len(), 0);
        let efforts = self.group.parties.iter().map(|party| self.efforts[party.slot as usize]);
        let is_stalled = free.clone().any(|member| member.stalls > MOST_STALLS)
            || efforts.max() > Some(MOST_EFFORT + (64 * count * count).min(2 * MOST_EFFORT))
            || (count > MOST_BODIES && self.large_effort > 8 * MOST_EFFORT);
        // In a gas, an impact beside a moving wall is only a coincidence, and a pile would cool it.
        let is_gas = space.context.settings.friction == 0.0
            && free.clone().all(|member| member.restitution >= 1.0 && !member.is_linked);
        let is_driven = !is_gas
            && free.clone().count() == count
            && count > 1
            && self.group.parties.iter().any(|Party { mover, .. }| {
                is_on_a_moving_wall(space.context, mover.position, mover.hitbox, now)
            });
        if free.clone().any(is_spent) {
            (0..count).for_each(|index| self.halt(space, index, now));
        } else if !(is_stalled || is_driven)
            && self.waves.run(&mut self.group, space.context, now).is_ok()
        {
            self.waves
                .impacts()
                .for_each(|impact| space.report.send_impact(space.context, space.members, impact));
            space.report.tally_rubbing(|| self.waves.rubbing);
            self.send_on(space, seeds, now);
            self.stop_overruns(space, now);
            self.bear(space, packing, now);
        } else {
            self.group.parties.iter().for_each(|party| packing.ask(space, party.slot));
        }
        let effort = std::mem::take(&mut self.waves.effort) + std::mem::take(&mut self.legs.effort);
        self.group.parties.iter().for_each(|party| self.efforts[party.slot as usize] += effort);
        self.large_effort += if count > MOST_BODIES { effort } else { 0 };

        let renewed = || self.group.parties.iter().zip(&self.is_renewed).filter(|(_, is)| **is);
        renewed().for_each(|(party, _)| _ = space.file(party.slot));
        for (party, _) in renewed().filter(|(party, _)| !packing.is_asked(party.slot)) {
            let is_later = |other: u32| {
                other > party.slot && self.group.index_of(other).is_some_and(|i| self.is_renewed[i])
            };
            space.predict(party.slot, |other| is_later(other) && !packing.is_asked(other));
        }
        count
    }

    fn halt(&mut self, space: &mut Space, index: usize, now: f64) {
        let slot = self.group.parties[index].slot;
        self.is_renewed[index] |= !space.member(slot).is_settled();
        space.halt(slot, now);
    }

    /// Gives a path of its own to each party whose old one no longer holds.
    fn send_on(&mut self, space: &mut Space, seeds: [u32; 2], now: f64) {
        let context = space.context;
        let speeds = self.group.parties.iter().map(|party| party.arrival.abs().max_element());
        let fastest = speeds.fold(0.0, f64::max);
        for (party, is_renewed) in self.group.parties.iter_mut().zip(&mut self.is_renewed) {
            let member = &space.members[party.slot as usize];
            let rim = party.mover.rotor.rim;
            let is_struck = party.mover.velocity != party.arrival || rim != party.arrival_rim;
            if is_struck {
                let velocity = without_rounding(party.mover.velocity, fastest);
                space.report.tally_change(
                    context,
                    member,
                    [party.arrival, velocity],
                    [party.arrival_rim, rim],
                );
                party.mover.velocity = context.settings.within_speed_limit(velocity);
            }
            if member.is_settled() {
                space.endings[party.slot as usize].velocity = party.mover.velocity;
                space.set_rim(party.slot, rim, now);
            } else if is_struck || member.is_linked || seeds == [party.slot; 2] {
                space.report.tally_path(context, member, now);
                let motion = Motion::new(party.mover.position, party.mover.velocity);
                space.redirect(party.slot, motion, rim, now);
                party.acceleration = space.member(party.slot).path.acceleration;
                *is_renewed = true;
            }
        }
    }

    /// A settled body takes an impact only at the end of the tick. Until then, what would run far
    /// into it waits, and so does it if it would run far into anything.
    fn stop_overruns(&mut self, space: &mut Space, now: f64) {
        let Group { parties, touches, .. } = &self.group;
        let context = space.context;
        self.overrunning.clear();
        for (touch, partner) in touches.iter().filter_map(|touch| Some((touch, touch.partner()?))) {
            let [a, b] = [touch.party, partner].map(|index| space.member(parties[index].slot));
            let overrun =
                |path: Path| -touch.normal.dot(path.velocity) * (a.until.min(b.until) - now);
            let size = a.smaller_radius(b);
            if (a.is_settled() || b.is_settled())
                && overrun(relative_path(a, b, now)) > MOST_OVERRUN * size
            {
                let sides = [(touch.party, a, 1.0), (partner, b, -1.0)].into_iter();
                let stops = sides.filter(|(_, member, sign)| {
                    // Only the end of a packed path is known to be clear of moving walls.
                    !member.is_settled()
                        || (sign * overrun(member.path) > MOST_PACKED_OVERRUN * size
                            && !context.walls.can_be_reached(member.reach(), context.span))
                });
                self.overrunning.extend(stops.map(|(index, ..)| index));
            }
        }
        while let Some(index) = self.overrunning.pop() {
            let slot = self.group.parties[index].slot;
            if space.member(slot).mode == Mode::Packed {
                space.cut_short(slot, now);
                self.is_renewed[index] = true;
            }
            self.halt(space, index, now);
        }
    }

    /// Sends on together the parties that would sink into each other on paths of their own.
    fn bear(&mut self, space: &mut Space, packing: &mut Packing, now: f64) {
        let Group { parties, touches, .. } = &mut self.group;
        let is_free = |index: usize| !space.member(parties[index].slot).is_settled();
        touches.retain(|touch| {
            let parting = touch.normal.dot(touch.velocity(parties));
            is_free(touch.party)
                && touch.partner().is_none_or(is_free)
                && is_slow(touch, parties, space.context, parting)
        });
        let pairs = touches.iter().filter_map(|touch| Some([touch.party, touch.partner()?]));
        self.forest.connect(parties.len(), pairs.map(|pair| pair.map(|index| index as u32)));
        let pressed = touches.iter().filter(|touch| {
            touch.partner().is_some()
                && touch.pressing(parties) > Facet::grazing_speed(touch.path(parties).acceleration)
        });
        self.pressed.clear();
        self.pressed.extend(pressed.map(|touch| self.forest.root(touch.party)));
        self.pressed.sort_unstable();
        self.pressed.dedup();

        while let Some(root) = self.pressed.pop() {
            let is_in = |index: &usize| self.forest.root(*index) == root;
            self.parties.clear();
            self.parties.extend((root..self.group.parties.len()).filter(is_in));
            self.touches.clear();
            self.touches.extend(self.group.touches.iter().filter(|touch| is_in(&touch.party)));
            let (all, own) = (&mut self.group.parties, (&self.parties[..], &self.touches[..]));
            let remaining = (space.context.span - now).max(0.0);
            let leg = Some(())
                .filter(|()| suits_a_cluster(all, own, space))
                .and_then(|()| self.legs.solve(all, own, space.context, remaining).ok());
            match leg {
                Some(duration) => {
                    self.legs.start(space, (all, own), now, duration);
                    self.parties.iter().for_each(|&index| self.is_renewed[index] = true);
                }
                None => self.parties.iter().for_each(|&index| packing.ask(space, all[index].slot)),
            }
        }
    }
}

fn suits_a_cluster(all: &[Party], (parties, touches): (&[usize], &[Touch]), space: &Space) -> bool {
    let is_clean = |touch: &Touch| match touch.other {
        Other::Wall(_) => true,
        Other::Party { index, facet, .. } => {
            let [a, b] = [touch.party, index].map(|index| all[index].mover.hitbox.inradius());
            facet.is_some() && touch.gap > -BOND * a.min(b)
        }
    };
    let is_out_of_reach = |&index: &usize| {
        let Mover { position, velocity, hitbox, .. } = all[index].mover;
        let area = Bounds::around(position, girth(hitbox) + velocity.abs() * space.context.span);
        !space.context.walls.can_be_reached(area, space.context.span)
    };
    parties.len() <= MOST_BODIES
        && touches.iter().all(is_clean)
        && parties.iter().all(is_out_of_reach)
}
