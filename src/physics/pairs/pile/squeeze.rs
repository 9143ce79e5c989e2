//! Tells a crowd that moving walls have left too little room from one that is only jolted. Its
//! bodies are eased apart, and where that does not help, some are crushed.

use bevy::math::DVec2;

use super::{body::Body, contact::parting_normal, finish::Ending};
use crate::physics::{
    exact_sum::{Quantum, exact_sum},
    geometry::Bounds,
    walls::StepContext,
};

/// Overlaps are eased to this share of the depth that crushes.
pub(super) const EASED: f64 = 0.6;
/// A squeeze is real if this many rounds leave this share of the deepest overlap.
const ROUNDS: usize = 24;
const STUBBORN: f64 = 0.95;
/// A tick looks at pairs this many times. What is left then waits for the next.
const MOST_WORK: usize = 4_000_000;
/// Overlaps that add up to this many radii take the room of one body.
const ONE_BODY: f64 = 12.0;

#[derive(Default)]
pub(super) struct Squeeze {
    /// Places among the outcomes, of bodies that are near each other.
    pub pairs: Vec<[usize; 2]>,
    /// The pairs that are too deep, each with its depth as a share of a radius.
    deep: Vec<(f64, [usize; 2])>,
    shifts: Vec<DVec2>,
}

impl Squeeze {
    /// Says whether any pair was deeper than `crush_depth`.
    pub fn relieve(
        &mut self,
        outcomes: &mut [Ending],
        bodies: &mut [Body],
        crush_depth: f64,
        context: &StepContext,
    ) -> bool {
        let widest = bodies.iter().map(|body| body.hitbox.inradius()).fold(0.0, f64::max);
        let (quantum, mut last) = (Quantum::new(widest, 64), f64::INFINITY);
        for round in 0..(MOST_WORK / (self.pairs.len() + 1)).max(4 * ROUNDS) {
            self.measure(outcomes, bodies, crush_depth, quantum);
            let Some(deepest) = self.deep.iter().map(|deep| deep.0).reduce(f64::max) else {
                return round > 0;
            };
            if round % ROUNDS == 0 && deepest > STUBBORN * std::mem::replace(&mut last, deepest) {
                self.crush(outcomes, bodies, crush_depth);
                last = f64::INFINITY;
            }
            let walls = context.walls.at(context.span);
            for (outcome, shift) in outcomes.iter_mut().zip(&self.shifts) {
                let (hitbox, place) =
                    (bodies[outcome.index as usize].hitbox, &mut outcome.end.position);
                // A short step cannot take it through a wall.
                let wanted = *place + shift.clamp_length_max(0.4 * hitbox.inradius());
                let is_open = context.walls.is_open(&Bounds::around(wanted, hitbox.half_size()));
                *place = match is_open || *shift == DVec2::ZERO {
                    true => wanted,
                    false => walls.way_out(wanted, hitbox).unwrap_or(*place),
                };
            }
        }
        true
    }

    fn measure(
        &mut self,
        outcomes: &[Ending],
        bodies: &[Body],
        crush_depth: f64,
        quantum: Quantum,
    ) {
        self.deep.clear();
        self.shifts.clear();
        self.shifts.resize(outcomes.len(), DVec2::ZERO);
        for &pair in &self.pairs {
            let [a, b] = pair.map(|place| &bodies[outcomes[place].index as usize]);
            let offset = outcomes[pair[0]].end.position - outcomes[pair[1]].end.position;
            let size = a.hitbox.inradius().min(b.hitbox.inradius());
            let depth = -a.hitbox.plus(b.hitbox).separation(offset).gap / size;
            if depth > EASED * crush_depth && !(a.is_crushed || b.is_crushed) {
                let shift =
                    parting_normal([a, b], offset) * (0.3 * size * (depth - EASED * crush_depth));
                let shift = shift.map(|part| quantum.round(part));
                self.shifts[pair[0]] += shift;
                self.shifts[pair[1]] -= shift;
                self.deep.extend((depth > crush_depth).then_some((depth, pair)));
            }
        }
    }

    fn crush(&mut self, outcomes: &[Ending], bodies: &mut [Body], crush_depth: f64) {
        let indices = |pair: [usize; 2]| pair.map(|place| outcomes[place].index as usize);
        let excess = exact_sum(self.deep.iter().map(|deep| deep.0 - crush_depth));
        let mut count = 1 + (excess / ONE_BODY) as usize;
        self.deep.sort_by_key(|&(depth, pair)| {
            (depth.to_bits(), indices(pair).map(|index| bodies[index].id).into_iter().max())
        });
        while let Some((_, pair)) = self.deep.pop().filter(|_| count > 0) {
            let [a, b] = indices(pair);
            if !(bodies[a].is_crushed || bodies[b].is_crushed) {
                // The lighter goes, and of equals, the later.
                let rank = |index: usize| (bodies[index].inverse_mass, bodies[index].id);
                let victim = if rank(b) > rank(a) { b } else { a };
                (bodies[victim].is_crushed, count) = (true, count - 1);
            }
        }
    }
}
