//! The impacts of one instant. The contacts that are approached are solved together, and those that
//! this leaves approaching form the next wave.

use bevy::math::DVec2;

use super::{
    group::{Group, Other, Party, Touch},
    meeting::{PairImpact, exchange},
    report::Impact,
};
use crate::physics::{
    Bounce, Mover, Work,
    contact::{Blow, Budget, Constraints, Contact, Response, Traction, Unsolved},
    contact::{comes_to_rest, solve_wave, wake_speed},
    geometry::Facet,
    speed_limit::clamp_speed,
    walls::{StepContext, impact},
};

/// Waves whose approach has fallen to this share of the first are taken to go on without end.
const SPENT: f64 = 1e-7;
/// So are those that have looked at contacts this many times, and more in a larger group.
const LEAST_WORK: usize = 100_000;
const MOST_WORK: usize = 2_000_000;
/// What a contact in a wave costs beside one that is only looked at.
const BLOW_WORK: usize = 8;
/// A lasting contact on a curve ends a leg this far askew, in radians, and is still one.
const ASKEW: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Waves {
    /// Each with whether it is its contact's first.
    impacts: Vec<(Impact, bool)>,
    /// The energy that friction added.
    pub rubbing: f64,
    /// What the latest run spent of its budgets.
    pub effort: usize,
    now: f64,
    runaway_limit: f64,
    /// Indices of touches.
    wave: Vec<usize>,
    /// By touch.
    has_struck: Vec<bool>,
    /// By party: in how many of the wave's touches it is, and its number among the `bodies`.
    shares: Vec<u32>,
    numbers: Vec<u32>,
    bodies: Constraints,
    blows: Vec<Blow>,
}

/// What a contact would do if it were alone.
struct Verdict {
    parting: f64,
    is_silent: bool,
}

impl Waves {
    /// Changes the parties' velocities until no contact is approached.
    pub fn run(
        &mut self,
        group: &mut Group,
        context: &StepContext,
        now: f64,
    ) -> Result<(), Unsolved> {
        (self.now, self.rubbing, self.runaway_limit) = (now, 0.0, group.runaway_limit(context));
        self.solve(group, context)?;
        group.clamp_speeds(self.runaway_limit);
        Ok(())
    }

    fn solve(&mut self, group: &mut Group, context: &StepContext) -> Result<(), Unsolved> {
        let (count, limit) = (group.touches.len(), self.speed_limit(context));
        self.impacts.clear();
        self.has_struck.clear();
        self.has_struck.resize(count, false);
        self.shares.resize(group.parties.len(), 0);
        self.numbers.resize(group.parties.len(), 0);
        let work = (LEAST_WORK + 16 * count * count).min(MOST_WORK);
        let (mut budget, mut first) = (Budget(work), None);
        loop {
            let fastest = self.find_wave(group, context, first.is_none());
            self.effort = work - budget.0;
            if self.wave.is_empty() {
                return Ok(());
            }
            // At a K above 1, waves would otherwise gain speed without bound.
            if fastest > 4.0 * limit && first.is_some() {
                group.clamp_speeds(limit);
                continue;
            }
            if fastest < SPENT * *first.get_or_insert(fastest)
                || budget.spend(count + BLOW_WORK * self.wave.len()).is_err()
                || self.is_dead(group, context)
                || self.strike(group, context, &mut budget).is_err()
            {
                let mut last = Budget(work);
                let outcome = self.collapse(group, context, &mut last);
                self.effort = 2 * work - budget.0 - last.0;
                return outcome;
            }
        }
    }

    fn speed_limit(&self, context: &StepContext) -> f64 {
        self.runaway_limit.min(context.settings.max_speed)
    }

    pub fn impacts(&self) -> impl Iterator<Item = &Impact> {
        self.impacts.iter().map(|(impact, _)| impact)
    }

    /// Returns its fastest approach. The first also has what throws off a body that only lies on it.
    fn find_wave(&mut self, group: &Group, context: &StepContext, is_first: bool) -> f64 {
        let mut fastest = 0.0f64;
        self.wave.clear();
        for (index, touch) in group.touches.iter().enumerate() {
            let velocity = touch.velocity(&group.parties);
            let (approach, grazing) = (-touch.normal.dot(velocity), Facet::grazing_speed(velocity));
            if approach > grazing
                || (is_first && approach >= -grazing && throws(touch, &group.parties, context))
            {
                fastest = fastest.max(approach);
                self.wave.push(index);
            }
        }
        // A spring sets a velocity, which no solve can share out.
        let is_spring = |index: &usize| group.touches[*index].is_spring(context);
        if self.wave.iter().any(is_spring) {
            self.wave.retain(is_spring);
        }
        fastest
    }

    /// Whether nothing in the group rebounds, so that the waves' limit can be had at once.
    fn is_dead(&self, group: &Group, context: &StepContext) -> bool {
        let is_dead = |touch: &Touch| {
            touch.restitution(&group.parties, context) == 0.0 && !touch.is_spring(context)
        };
        self.has_struck.contains(&true) && group.touches.iter().all(is_dead)
    }

    fn strike(
        &mut self,
        group: &mut Group,
        context: &StepContext,
        budget: &mut Budget,
    ) -> Result<(), Unsolved> {
        let Group { parties, touches, .. } = group;
        let ends = |index: &usize| [Some(touches[*index].party), touches[*index].partner()];
        self.wave.iter().flat_map(ends).flatten().for_each(|party| self.shares[party] = 0);
        self.wave.iter().flat_map(ends).flatten().for_each(|party| self.shares[party] += 1);
        let mut shared = 0;
        for place in 0..self.wave.len() {
            let index = self.wave[place];
            let is_spring = touches[index].is_spring(context);
            if is_spring || ends(&index).into_iter().flatten().all(|party| self.shares[party] == 1)
            {
                self.strike_alone(index, &touches[index], parties, context);
            } else {
                self.wave[shared] = index;
                shared += 1;
            }
        }
        self.wave.truncate(shared);
        if shared == 0 { Ok(()) } else { self.strike_together(group, context, budget, true) }
    }

    fn strike_alone(
        &mut self,
        index: usize,
        touch: &Touch,
        parties: &mut [Party],
        context: &StepContext,
    ) {
        let before = touch.sides(parties, |party| party.mover.velocity);
        let Verdict { parting, is_silent } = judge(touch, parties, context);
        let rotors = touch.sides(parties, |party| party.mover.rotor);
        let unturned = |after| PairImpact {
            rims: [rotors.map(|rotor| rotor.rim); 2],
            ..PairImpact::new(touch.normal, before, after)
        };
        let impact = match touch.other {
            Other::Wall(_) => {
                let (response, _) = respond(touch, parties, context);
                self.rubbing += response.friction_work / parties[touch.party].inverse_mass;
                let rims = response.rims.map(|rim| [rim, 0.0]);
                PairImpact { rims, ..unturned([response.velocity, DVec2::ZERO]) }
            }
            Other::Party { .. } => {
                let masses = touch.sides(parties, |party| party.inverse_mass);
                let approach = touch.normal.dot(before[1] - before[0]);
                let impact = if approach > 0.0 {
                    let grip = if is_silent { 0.0 } else { touch.traction.grip };
                    let law = (touch.normal, parting / approach);
                    PairImpact::between(
                        (before, rotors),
                        masses,
                        law,
                        Traction { grip, ..touch.traction },
                    )
                } else {
                    let stopped = exchange(before, masses, touch.normal, 0.0, 0.0);
                    let impulse = touch.normal * parting / (masses[0] + masses[1]);
                    unturned([stopped[0] + impulse * masses[0], stopped[1] - impulse * masses[1]])
                };
                self.rubbing +=
                    if touch.traction.friction > 0.0 { impact.rubbing(masses) } else { 0.0 };
                impact
            }
        };
        self.note(index, touch, (parties, context), impact, is_silent);
        for (side, party) in [Some(touch.party), touch.partner()].into_iter().flatten().enumerate()
        {
            let mover = &mut parties[party].mover;
            (mover.velocity, mover.rotor.rim) = (impact.after[side], impact.rims[1][side]);
        }
    }

    /// Solves the touches of the wave as one. Unless it `rebounds`, none parts.
    fn strike_together(
        &mut self,
        Group { parties, touches, .. }: &mut Group,
        context: &StepContext,
        budget: &mut Budget,
        rebounds: bool,
    ) -> Result<(), Unsolved> {
        self.bodies.clear();
        self.blows.clear();
        self.numbers.fill(Constraints::WALL);
        for touch in self.wave.iter().map(|&index| &touches[index]) {
            let bodies = touch.bodies(|index| {
                let (Party { mover, inverse_mass, .. }, number) =
                    (&parties[index], &mut self.numbers[index]);
                if *number == Constraints::WALL {
                    *number = self.bodies.add_body(*inverse_mass, mover.velocity, mover.rotor);
                }
                *number
            });
            if rebounds && let Other::Wall(_) = touch.other {
                let ((response, contact), mover) =
                    (respond(touch, parties, context), &parties[touch.party].mover);
                self.blows.push(Blow::on_wall(
                    bodies[0],
                    mover,
                    &contact,
                    &response,
                    touch.traction,
                ));
                continue;
            }
            let parting = if rebounds { judge(touch, parties, context).parting } else { 0.0 };
            self.blows.push(Blow {
                bodies,
                normal: touch.normal,
                wall_velocity: if touch.belt == 0.0 {
                    DVec2::ZERO
                } else {
                    touch.normal.perp() * touch.belt
                },
                approach: -touch.normal.dot(touch.velocity(parties)),
                parting,
                friction: touch.traction.friction,
                turning: touch.turning(parties, parting > 0.0),
                whole_restitution: None,
                impulse: 0.0,
            });
        }
        self.rubbing += solve_wave(&mut self.bodies, &mut self.blows, budget)?;
        for place in 0..self.wave.len() {
            let (index, blow) = (self.wave[place], self.blows[place]);
            if blow.impulse > 0.0 && (rebounds || !self.has_struck[index]) {
                let after = blow.bodies.map(|body| self.bodies.velocity(body));
                let touch = &touches[index];
                let before = touch.sides(parties, |party| party.mover.velocity);
                let rims = [
                    touch.sides(parties, |party| party.mover.rotor.rim),
                    blow.bodies.map(|body| self.bodies.rim(body)),
                ];
                let impact = PairImpact {
                    rims,
                    is_shared: true,
                    ..PairImpact::new(touch.normal, before, after)
                };
                let is_silent = judge(touch, parties, context).is_silent;
                self.note(index, touch, (parties, context), impact, is_silent);
            }
        }
        self.hand_over(parties);
        Ok(())
    }

    /// The limit of endless waves: the bodies that push on each other go on together.
    fn collapse(
        &mut self,
        group: &mut Group,
        context: &StepContext,
        budget: &mut Budget,
    ) -> Result<(), Unsolved> {
        self.impacts.retain(|&(_, is_first)| is_first);
        self.wave.clear();
        self.wave.extend(0..group.touches.len());
        self.strike_together(group, context, budget, false)?;
        // Friction may have closed a contact again.
        if self.blows.iter().any(|blow| blow.friction > 0.0) {
            self.blows.iter_mut().for_each(|blow| (blow.friction, blow.turning) = (0.0, None));
            solve_wave(&mut self.bodies, &mut self.blows, budget)?;
            self.hand_over(&mut group.parties);
        }
        Ok(())
    }

    fn hand_over(&self, parties: &mut [Party]) {
        for (party, &number) in parties.iter_mut().zip(&self.numbers) {
            if number != Constraints::WALL {
                party.mover.velocity = self.bodies.velocity(number);
                party.mover.rotor.rim = self.bodies.rim(number);
            }
        }
    }

    /// Comes before the parties are given the outcome of the `impact`.
    fn note(
        &mut self,
        index: usize,
        touch: &Touch,
        (parties, context): (&[Party], &StepContext),
        impact: PairImpact,
        is_silent: bool,
    ) {
        let is_first = !std::mem::replace(&mut self.has_struck[index], true);
        if is_silent {
            return;
        }
        let after = impact.after.map(|velocity| clamp_speed(velocity, self.speed_limit(context)));
        let slots = touch.sides(parties, |party| party.slot);
        let impact = match touch.other {
            Other::Party { restitution, .. } => {
                let positions = touch.sides(parties, |party| party.mover.position);
                Some(Impact::Pair(
                    slots,
                    PairImpact { time: self.now, restitution, positions, after, ..impact },
                ))
            }
            Other::Wall(_) => {
                let (mut response, contact) = respond(touch, parties, context);
                response.applied.is_shared = impact.is_shared;
                let mut mover = Mover { velocity: after[0], ..parties[touch.party].mover };
                mover.rotor.rim = impact.rims[1][0];
                impact::message(context, &mover, &contact, &response, impact.before[0])
                    .map(|bounce| Impact::Wall(slots[0], Bounce { time: self.now, ..bounce }))
            }
        };
        self.impacts.extend(impact.map(|impact| (impact, is_first)));
    }
}

/// For a touch with a wall.
fn respond(touch: &Touch, parties: &[Party], context: &StepContext) -> (Response, Contact) {
    let Other::Wall(wall) = &touch.other else { unreachable!("two bodies have no wall") };
    let party = &parties[touch.party];
    let mover = Mover { work: Some(Work::default()), ..party.mover };
    let contact = impact::facet_contact(context, &mover, wall, touch.normal, party.acceleration);
    (context.respond(&mover, &contact), contact)
}

/// What closes a touch between two bodies. Those that bear each other share an acceleration, which
/// hides it.
fn pressing(touch: &Touch, parties: &[Party], is_bond: bool) -> f64 {
    let [a, b] = touch.sides(parties, |party| party.mover.pull.length());
    touch.pressing(parties).max(if is_bond { a.max(b) } else { 0.0 })
}

fn judge(touch: &Touch, parties: &[Party], context: &StepContext) -> Verdict {
    let Other::Party { restitution, is_bond, .. } = touch.other else {
        let (response, contact) = respond(touch, parties, context);
        return Verdict { parting: response.parting(&contact), is_silent: response.is_silent };
    };
    let approach = -touch.normal.dot(touch.velocity(parties));
    let rests = |speed| is_slow(touch, parties, context, speed);
    let parting = if !rests(approach) && !rests(restitution * approach) {
        restitution * approach
    } else if restitution > 1.0 {
        wake_speed(pressing(touch, parties, is_bond), restitution, context.span)
    } else {
        0.0
    };
    Verdict { parting, is_silent: rests(approach) && parting == 0.0 }
}

/// Whether a touch that opens or closes at this `speed` is a lasting contact.
pub(super) fn is_slow(touch: &Touch, parties: &[Party], context: &StepContext, speed: f64) -> bool {
    let velocity = touch.velocity(parties);
    let (restitution, pressing, is_bond) = match touch.other {
        Other::Party { restitution, is_bond, .. } => {
            (restitution, pressing(touch, parties, is_bond), is_bond)
        }
        Other::Wall(_) => {
            let (response, contact) = respond(touch, parties, context);
            (response.restitution, contact.pressing, true)
        }
    };
    let is_curved = touch.facet().is_some_and(|facet| facet.curvature() != 0.0);
    let askew = if is_bond && is_curved { ASKEW * velocity.length() } else { 0.0 };
    speed <= Facet::grazing_speed(velocity) + askew
        || comes_to_rest(speed, pressing, restitution, context.span)
}

fn throws(touch: &Touch, parties: &[Party], context: &StepContext) -> bool {
    let can_throw = match touch.other {
        Other::Party { restitution, .. } => restitution > 1.0,
        Other::Wall(wall) => {
            context.surface(wall.piece).can_throw() || parties[touch.party].mover.restitution > 1.0
        }
    };
    can_throw && judge(touch, parties, context).parting > 0.0
}
