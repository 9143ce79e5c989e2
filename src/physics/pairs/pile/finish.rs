//! The end of a pile's tick: its bodies' paths, its impacts, and the contacts that bear a load.

use bevy::math::{DVec2, Vec4};

use super::{
    PART, Pile,
    body::Body,
    contact::{Contact, DEEPEST_AT_REST},
    part::Part,
    squeeze::EASED,
    step::Step,
};
use crate::physics::{
    Motion, Rotor, Work,
    exact_sum::exact_sum,
    geometry::{Bounds, Path},
    ledger::kinetic,
    pairs::{links::Link, member::Mode, space::Space},
    walls::{StepContext, WallIndex, carry},
};

/// A pile lies still when each body is slower than its pull would make it in this share of a tick.
const STILL: f64 = 0.003;
/// The same for a body that only creeps.
const CREEP: f64 = 0.05;
/// Springs would ring for minutes. So a loaded body that is slower than its pull would make it in
/// this many seconds loses speed, at this rate per second.
const CALM_SECONDS: f64 = 0.03;
const SETTLING: f64 = 8.0;

/// A body that the pile has moved.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub index: u32,
    pub end: Motion,
    rotor: Rotor,
    is_calm: bool,
}

impl Pile {
    pub(super) fn finish(
        &mut self,
        space: &mut Space,
        step: &Step,
        now: f64,
        must_move: impl Fn(u32) -> bool,
    ) {
        let (context, count) = (space.context, self.bodies.len().div_ceil(PART));
        // Easing a squeeze may push a body into one that nothing has touched so far.
        let moves_all = step.is_driven && self.is_tight(step);
        self.outcomes.clear();
        let grains = self.parts[..count].iter().flat_map(|part| &part.grains);
        for (index, ((body, &state), grain)) in
            (0..).zip(self.bodies.iter().zip(&self.states[0].travel).zip(grains))
        {
            let is_creeping = step.spins && creeps(body, state, step);
            if moves_all
                || is_creeping
                || grain.is_touched
                || must_move(body.slot)
                || space.member(body.slot).is_in_cluster()
            {
                let end = body.motion(state);
                let rotor = match step.spins {
                    true => {
                        let turned =
                            self.parts[index as usize / PART].turned[index as usize % PART];
                        Rotor {
                            turned: turned.into(),
                            ..body.rotor_with(self.states[0].rims[index as usize])
                        }
                    }
                    false => body.rotor,
                };
                let is_calm = (grain.is_loaded || is_creeping)
                    && end.velocity.length_squared() < (CALM_SECONDS * body.weight).powi(2);
                self.outcomes.push(Ending { index, end, rotor, is_calm });
            }
        }
        let is_held = self.parts[..count].iter().any(|part| part.walls.have_acted);
        if is_held && !step.is_driven {
            self.settle(context.span - now);
        } else if !is_held && context.settings.drag == 0.0 {
            self.restore_momentum(context.span - now);
            if context.settings.friction == 0.0
                || self.bodies.iter().all(|body| body.rotor.rotates())
            {
                self.restore_angular_momentum();
            }
        }
        let mut is_disturbed = self.keep_out_of_walls(space, now);
        is_disturbed |= step.is_driven && self.make_room(step, context);

        let parts = &mut self.parts[..count];
        space.threads.for_each(parts.iter_mut(), |part| {
            link(part, &self.bodies, &self.states[0].travel, step)
        });
        let is_still = now == 0.0
            && !is_disturbed
            && !parts.iter().any(|part| part.is_hardening)
            && self
                .outcomes
                .iter()
                .all(|outcome| is_still(&self.bodies[outcome.index as usize], outcome, step));
        if is_still {
            self.stand_still(space);
        } else {
            parts.iter().for_each(|part| space.links.extend_from_slice(&part.links));
        }
        self.hand_over(space, now);
    }

    /// Takes speed from the calm bodies, but not what they share across the pull: a whole pile may
    /// be sliding.
    fn settle(&mut self, seconds: f64) {
        self.calm.clear();
        self.calm.extend(self.outcomes.iter().filter(|outcome| outcome.is_calm).map(|outcome| {
            outcome.end.velocity.extend(1.0) / self.bodies[outcome.index as usize].inverse_mass
        }));
        let momentum = sum(self.calm.iter().map(|terms| terms.truncate()));
        let shared = momentum / exact_sum(self.calm.iter().map(|terms| terms.z));
        let loss = -libm::expm1(-SETTLING * seconds);
        for outcome in self.outcomes.iter_mut().filter(|outcome| outcome.is_calm) {
            let body = &self.bodies[outcome.index as usize];
            let kept = shared.reject_from_normalized(body.pull / body.weight);
            outcome.end.velocity -= (outcome.end.velocity - kept) * loss;
            if outcome.rotor.rim != body.rotor.rim
                && outcome.rotor.rim.abs() < CALM_SECONDS * body.weight
            {
                outcome.rotor.rim *= 1.0 - loss;
            }
        }
    }

    /// Undoes what single precision has done to the momentum of a pile that no wall touches.
    fn restore_momentum(&mut self, seconds: f64) {
        let all =
            self.outcomes.iter().map(|outcome| (&self.bodies[outcome.index as usize], outcome.end));
        let lost = |(body, end): (&Body, Motion)| {
            (body.start.velocity + body.pull * seconds - end.velocity) / body.inverse_mass
        };
        let mass = exact_sum(all.clone().map(|(body, _)| body.inverse_mass.recip()));
        let change = sum(all.map(lost)) / mass;
        self.outcomes.iter_mut().for_each(|outcome| outcome.end.velocity += change);
    }

    /// The same for what moving bodies apart has done to its turning, if one pull acts on all.
    fn restore_angular_momentum(&mut self) {
        let all =
            self.outcomes.iter().map(|outcome| (&self.bodies[outcome.index as usize], outcome.end));
        if all.clone().zip(all.clone().skip(1)).any(|((a, _), (b, _))| a.pull != b.pull) {
            return;
        }
        let mass = exact_sum(all.clone().map(|(body, _)| body.inverse_mass.recip()));
        let starts = all.clone().map(|(body, _)| (body.start, body.inverse_mass.recip()));
        let ends = all.map(|(body, end)| (end, body.inverse_mass.recip()));
        let ((_, before, _), (centre, after, inertia)) =
            (turning(starts, mass), turning(ends, mass));
        let spun = exact_sum(self.outcomes.iter().map(|outcome| {
            let Body { rotor, hitbox, inverse_mass, .. } = &self.bodies[outcome.index as usize];
            rotor.inertia * hitbox.radius * (outcome.rotor.rim - rotor.rim) / inverse_mass
        }));
        for Ending { end, .. } in self.outcomes.iter_mut().filter(|_| inertia > 0.0) {
            end.velocity += (end.position - centre).perp() * ((before - after - spun) / inertia);
        }
    }

    /// Says whether a moving wall has taken the place of any body.
    fn keep_out_of_walls(&mut self, space: &mut Space, now: f64) -> bool {
        let (context, mut is_disturbed) = (space.context, false);
        for Ending { index, end, .. } in &mut self.outcomes {
            let body = &mut self.bodies[*index as usize];
            let (start, hitbox) = (body.start.position, body.hitbox);
            let area = Bounds::between(start, end.position).grown(hitbox.half_size());
            if context.walls.is_open(&area) {
                continue;
            }
            if context.walls.moving.top_speed(area).is_some() {
                let carried = carry(context, start, end.position - start, hitbox, now);
                body.is_crushed |= carried.is_none();
                end.position = carried.unwrap_or(start);
                is_disturbed |= !context.walls.at(context.span).has_room(start, hitbox);
            } else {
                end.position = clear_of_fixed_walls(context.walls, body, end.position);
            }
        }
        is_disturbed
    }

    fn is_tight(&self, step: &Step) -> bool {
        let parts = &self.parts[..self.bodies.len().div_ceil(PART)];
        parts.iter().flat_map(Part::contacts).any(|contact| {
            let (gap, _) =
                contact.separation(&self.bodies, contact.relative(&self.states[0].travel));
            f64::from(-gap / contact.size) > EASED * step.crush_depth
        })
    }

    /// Says whether it was needed.
    fn make_room(&mut self, step: &Step, context: &StepContext) -> bool {
        let place =
            |index: u32| self.outcomes.binary_search_by_key(&index, |outcome| outcome.index).ok();
        let contacts =
            self.parts[..self.bodies.len().div_ceil(PART)].iter().flat_map(Part::contacts);
        let pairs = contacts.filter(Contact::is_primary).map(|contact| contact.bodies);
        self.squeeze.pairs.clear();
        self.squeeze.pairs.extend(pairs.filter_map(|[a, b]| Some([place(a)?, place(b)?])));
        self.squeeze.relieve(&mut self.outcomes, &mut self.bodies, step.crush_depth, context)
    }

    /// Puts back the places and the forces that it came with, so that the next tick repeats this one.
    fn stand_still(&mut self, space: &mut Space) {
        for outcome in &mut self.outcomes {
            let body = &self.bodies[outcome.index as usize];
            outcome.end = Motion::new(body.start.position, DVec2::ZERO);
            if !spins_freely(body, outcome) {
                outcome.rotor = Rotor { rim: 0.0, ..body.rotor };
            }
        }
        let parts = &self.parts[..self.bodies.len().div_ceil(PART)];
        for contact in parts.iter().flat_map(Part::contacts).filter(|contact| contact.is_primary())
        {
            let [a, b] = contact.bodies.map(|index| self.bodies[index as usize].id);
            let force = space.table.force_between(a, b);
            space.links.extend((force != DVec2::ZERO).then(|| Link::between(a, b, force)));
        }
    }

    fn hand_over(&mut self, space: &mut Space, now: f64) {
        let context = space.context;
        let per_second = (context.span - now).max(1e-12).recip();
        for &Ending { index, end, rotor, .. } in &self.outcomes {
            let body = &self.bodies[index as usize];
            space.report.tally_path(context, &space.members[body.slot as usize], now);
            space.report.enter(|| work(body, (end, rotor), context));
            let drift = (end.position - body.start.position) * per_second;
            let member = space.place(body.slot, Motion::new(body.start.position, drift), now);
            (member.mode, member.until, member.ends_early) = (Mode::Packed, context.span, false);
            member.pile = self.number;
            member.rim = rotor.rim;
            let entity = member.entity;
            if rotor.rotates() {
                // Its path turns it evenly, at the speed that it ends with.
                space.turned[body.slot as usize] += rotor.turned - rotor.rim / per_second;
            }
            space.report.crushed.extend(body.is_crushed.then_some(entity));
            space.endings[body.slot as usize] = end;
        }
        match self.has_filed_leashes {
            true => self.bodies.iter().for_each(|body| _ = space.file(body.slot)),
            false => self.strays().for_each(|slot| _ = space.file(slot)),
        }

        let parts = &self.parts[..self.bodies.len().div_ceil(PART)];
        let mut work = Work { friction: self.jolts.rubbing, ..Work::default() };
        parts.iter().for_each(|part| work += part.work);
        space.report.enter(|| Work { bounces: -work.total(), ..work });
        self.jolts.impacts.sort_by_key(|impact| impact.time().to_bits());
        for impact in self.jolts.impacts.drain(..) {
            // A body that keeps its own path will have its own impacts.
            if space.member(impact.slot()).mode == Mode::Packed {
                space.report.send_impact(context, space.members, &impact);
            }
        }
    }
}

fn sum(terms: impl Iterator<Item = DVec2> + Clone) -> DVec2 {
    DVec2::new(exact_sum(terms.clone().map(|term| term.x)), exact_sum(terms.map(|term| term.y)))
}

/// The centre of some bodies of this total `mass`, and their angular momentum and inertia about it.
fn turning(bodies: impl Iterator<Item = (Motion, f64)> + Clone, mass: f64) -> (DVec2, f64, f64) {
    let centre = sum(bodies.clone().map(|(motion, mass)| motion.position * mass)) / mass;
    let arms = bodies.map(|(motion, mass)| (motion.position - centre, motion.velocity, mass));
    let momentum =
        exact_sum(arms.clone().map(|(arm, velocity, mass)| mass * arm.perp_dot(velocity)));
    (centre, momentum, exact_sum(arms.map(|(arm, _, mass)| mass * arm.length_squared())))
}

/// Whether it rolls very slowly, as in a hollow of the pile. Nothing would stop it, or let the pile sleep.
fn creeps(body: &Body, state: Vec4, step: &Step) -> bool {
    let speeds = [body.start.velocity, body.motion(state).velocity].map(DVec2::length_squared);
    body.rotor.rim != 0.0
        && speeds.iter().all(|&speed| speed < (CREEP * step.tick * body.weight).powi(2))
}

/// Whether it spins, and no friction has got at that.
fn spins_freely(body: &Body, ending: &Ending) -> bool {
    ending.rotor.rim == body.rotor.rim && body.rotor.rim != 0.0
}

fn is_still(body: &Body, ending: &Ending, step: &Step) -> bool {
    let end = ending.end;
    let drift = (end.position - body.start.position) / step.tick;
    let most = (STILL * step.tick * body.weight).powi(2);
    [drift, end.velocity, body.start.velocity].iter().all(|speed| speed.length_squared() < most)
        && (spins_freely(body, ending)
            || ending.rotor.rim.powi(2).max(body.rotor.rim.powi(2)) < most)
}

/// All of a body's change in energy that is not its pull's is entered as a bounce's.
fn work(body: &Body, (end, rotor): (Motion, Rotor), context: &StepContext) -> Work {
    let step = end.position - body.start.position;
    let bounces = kinetic(end.velocity) - kinetic(body.start.velocity) - body.pull.dot(step)
        + (rotor.kinetic() - body.rotor.kinetic());
    let seek = (body.pull - context.settings.gravity).dot(step);
    Work { bounces, seek, ..Work::default() } * body.inverse_mass.recip()
}

fn link(part: &mut Part, bodies: &[Body], states: &[Vec4], step: &Step) {
    let (mut links, mut is_hardening) = (std::mem::take(&mut part.links), false);
    links.clear();
    part.contacts().filter(|contact| contact.spring > 0.0 && contact.is_primary()).for_each(
        |contact| {
            let (gap, normal) = contact.separation(bodies, contact.relative(states));
            let hardening = contact.hardening(gap, step);
            is_hardening |= hardening > 1.0 && -gap > DEEPEST_AT_REST * contact.size;
            let force = normal * (contact.spring * hardening) + normal.perp() * contact.shear;
            let [a, b] = contact.bodies.map(|index| bodies[index as usize].id);
            links.push(Link::between(a, b, force.as_dvec2()));
        },
    );
    (part.links, part.is_hardening) = (links, is_hardening);
}

/// However hard a pile pushes, a body ends clear of every wall, and on the side where it began.
fn clear_of_fixed_walls(walls: &WallIndex, body: &Body, wanted: DVec2) -> DVec2 {
    let (start, hitbox, fixed) = (body.start.position, body.hitbox, walls.fixed());
    let path = Path::straight(start, wanted - start);
    fixed
        .pushed_clear(wanted, hitbox)
        .filter(|&clear| fixed.in_sight(start, clear, hitbox))
        .unwrap_or_else(|| {
            walls
                .sweep(&path, 1.0, (hitbox, None), None)
                .map_or(start, |(time, _)| path.position_at(time))
        })
}
