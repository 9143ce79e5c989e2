//! The impacts within an island, in time order. Those of one instant are a wave, and are solved
//! together. The contacts that this leaves approaching form the next wave.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::math::DVec2;

use super::{
    Island, IslandBody, Surroundings,
    body::both,
    contacts::{Contact, Obstacle},
    wall_contacts::WallContact,
};
use crate::physics::{
    Bounce, SolverBody, Work,
    components::bounce::MESSAGES_PER_TICK,
    contact::{
        self, Constraints, PairImpact, Response, Traction, WaveContact, rolling_arms, solve_wave,
        wake_speed,
    },
    speed_limit::{clamp_speed, top_speed},
    tolerances::SPENT_WAVE,
    walls::{StepContext, impact::message},
};

/// In a sixtieth of a second an island takes this many impacts, and the second number for each body.
/// Further contacts close with no rebound.
const MOST_IMPACTS: [f64; 2] = [4096.0, 16.0];
/// Of those, so many may be of lossy contacts that were already closed. It is enough for a blow to
/// pass down a long row, and a blow dies out in a heap.
const MOST_PASSED_ON: f64 = 2048.0;
/// A contact that is solved together with others counts as so many of these.
const SHARED_COST: usize = 4;
/// A wave may take so many iterations when there is no work to spare, and when there is.
const WAVE_ITERATIONS: [u32; 2] = [12, 20_000];

/// An impact that is yet to be reported, with its bodies. Its time is from the start of the tick.
#[derive(Clone, Copy)]
pub(crate) enum Impact {
    Pair([u32; 2], PairImpact),
    Wall(u32, Bounce),
}

#[derive(Default)]
pub(crate) struct Impacts {
    pub done: Vec<Impact>,
    left: usize,
    passes_left: usize,
    /// The bits of a time, which sort as it does, and a contact that closes then.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// By body, where its contacts start among `adjacent`.
    starts: Vec<u32>,
    adjacent: Vec<u32>,
    wave: Vec<u32>,
    /// By body: in how many of the wave's contacts it is.
    shares: Vec<u32>,
    shared: Vec<WaveContact>,
    /// A slower approach is the tail of endless waves.
    least_approach: f64,
}

impl Impacts {
    pub(super) fn start_tick(&mut self, bodies: usize, sixtieths: f64) {
        self.left = ((MOST_IMPACTS[0] + MOST_IMPACTS[1] * bodies as f64) * sixtieths) as usize;
        self.passes_left = (MOST_PASSED_ON * sixtieths) as usize;
    }

    fn index(&mut self, contacts: &[Contact], bodies: usize) {
        let ends =
            |contact: &Contact| contact.bodies.into_iter().filter(|&it| it != Constraints::WALL);
        self.shares.resize(bodies, 0);
        self.starts.clear();
        self.starts.resize(bodies + 1, 0);
        contacts.iter().flat_map(ends).for_each(|body| self.starts[body as usize] += 1);
        (1..=bodies).for_each(|body| self.starts[body] += self.starts[body - 1]);
        self.adjacent.resize(self.starts[bodies] as usize, 0);
        for (index, contact) in (0..).zip(contacts) {
            for body in ends(contact) {
                self.starts[body as usize] -= 1;
                self.adjacent[self.starts[body as usize] as usize] = index;
            }
        }
    }
}

/// What a contact would do at its closing time, if it were alone.
struct Verdict {
    /// In the world's frame.
    normal: DVec2,
    approach: f64,
    parting: f64,
    wall: Option<(contact::Contact, Response)>,
}

impl Island {
    /// Takes the impacts up to a time in a step of this `duration`, and says whether there were any.
    pub(super) fn take_impacts(
        &mut self,
        until: f64,
        duration: f64,
        around: &mut Surroundings,
    ) -> bool {
        let context = around.context;
        self.impacts.queue.clear();
        self.impacts.least_approach = 0.0;
        (0..self.contacts.candidates.len())
            .for_each(|place| self.schedule(self.contacts.candidates[place], until, context));
        if self.impacts.queue.is_empty() {
            return false;
        }
        self.is_disturbed = true;
        self.impacts.index(&self.contacts.all, self.bodies.len());
        while let Some(now) = self.next_wave(context) {
            let Some(left) = self.impacts.left.checked_sub(self.impacts.wave.len()) else {
                around.diagnostics.fallbacks.dropped_impacts += 1;
                break;
            };
            self.impacts.left = left;
            self.strike_wave(now, around);
            for place in 0..self.impacts.wave.len() {
                let bodies = self.contacts.all[self.impacts.wave[place] as usize].bodies;
                for body in bodies.into_iter().filter(|&body| body != Constraints::WALL) {
                    self.predict_again(body as usize, [now, until, duration], context);
                }
            }
        }
        let (all, candidates) = (&self.contacts.all, &mut self.contacts.candidates);
        candidates.extend((0..).zip(all).filter(|(_, it)| it.is_deflected).map(|(index, _)| index));
        candidates.sort_unstable();
        candidates.dedup();
        true
    }

    /// Queues a contact if it closes by a time, and fast enough for an impact.
    #[inline]
    fn schedule(&mut self, index: u32, until: f64, context: &StepContext) {
        let contact = &self.contacts.all[index as usize];
        if contact.closing_time <= until
            && self.may_strike(contact, context)
            && self.judge(contact, context).is_some()
        {
            self.impacts.queue.push(Reverse((contact.closing_time.to_bits(), index)));
        }
    }

    /// A quick test, which most lasting contacts fail.
    #[inline]
    fn may_strike(&self, contact: &Contact, context: &StepContext) -> bool {
        if !contact.is_lasting || contact.restitution >= 1.0 {
            return true;
        }
        if let Some(wall) =
            contact.is_with_wall().then(|| &self.contacts.walls[contact.source as usize])
        {
            return self.impacts.passes_left > 0 || context.surface(wall.piece).is_spring();
        }
        let [a, b] = both(&self.bodies, contact.bodies);
        let velocity =
            || (a.velocity - b.velocity) + (a.acceleration - b.acceleration) * contact.closing_time;
        self.impacts.passes_left > 0
            && contact.is_blow(-contact.normal.dot(velocity()), context.span)
    }

    fn predict_again(
        &mut self,
        body: usize,
        [now, until, duration]: [f64; 3],
        context: &StepContext,
    ) {
        if std::mem::take(&mut self.impacts.shares[body]) == 0 {
            return;
        }
        for place in self.impacts.starts[body]..self.impacts.starts[body + 1] {
            let index = self.impacts.adjacent[place as usize];
            let contact = &mut self.contacts.all[index as usize];
            let obstacle = Obstacle::of(contact, &self.bodies, &self.contacts.walls);
            let first = &self.bodies[contact.bodies[0] as usize];
            if contact.is_lasting && !contact.is_rigid {
                let path = obstacle.sees(first).later(now);
                let pressing = obstacle.pressing(first, &path, contact.normal);
                contact.is_lasting = contact.is_slow(
                    contact.normal.dot(path.velocity),
                    &path,
                    pressing,
                    context.span,
                );
            }
            contact.predict(first, &obstacle, now, duration);
            contact.is_deflected = true;
            self.schedule(index, until, context);
        }
    }

    /// Fills the wave with the contacts that close next, and returns its time.
    fn next_wave(&mut self, context: &StepContext) -> Option<f64> {
        let mut wave = std::mem::take(&mut self.impacts.wave);
        let mut now = None;
        wave.clear();
        while let Some(&Reverse((time, index))) = self.impacts.queue.peek()
            && now.is_none_or(|now| now == time)
        {
            self.impacts.queue.pop();
            let contact = &self.contacts.all[index as usize];
            let is_current = contact.closing_time.to_bits() == time && wave.last() != Some(&index);
            if is_current
                && self.may_strike(contact, context)
                && self.judge(contact, context).is_some()
            {
                now = Some(time);
                wave.push(index);
            }
        }
        // A spring sets a velocity, which no solve can share out. The others wait for the next wave.
        let is_spring = |index: &u32| {
            self.wall_of(*index).is_some_and(|wall| context.surface(wall.piece).is_spring())
        };
        if let Some(time) = now.filter(|_| wave.iter().any(is_spring)) {
            let others: Vec<u32> = wave.extract_if(.., |index| !is_spring(index)).collect();
            self.impacts.queue.extend(others.into_iter().map(|index| Reverse((time, index))));
        }
        self.impacts.wave = wave;
        now.map(f64::from_bits)
    }

    fn wall_of(&self, index: u32) -> Option<&WallContact> {
        let contact = &self.contacts.all[index as usize];
        contact.is_with_wall().then(|| &self.contacts.walls[contact.source as usize])
    }

    /// `None` if it closes too slowly for an impact, and so is left to the forces.
    fn judge(&self, contact: &Contact, context: &StepContext) -> Option<Verdict> {
        let (body, time, tick) =
            (&self.bodies[contact.bodies[0] as usize], contact.closing_time, context.span);
        let obstacle = Obstacle::of(contact, &self.bodies, &self.contacts.walls);
        let path = obstacle.sees(body).later(time);
        let normal =
            if time == 0.0 { contact.normal } else { obstacle.separation(path.position).normal };
        let (approach, pressing) =
            (-normal.dot(path.velocity), obstacle.pressing(body, &path, normal));
        let is_slow = |speed: f64| {
            speed <= self.impacts.least_approach || contact.is_slow(speed, &path, pressing, tick)
        };
        let is_spring =
            matches!(obstacle, Obstacle::Wall(wall) if context.surface(wall.piece).is_spring());
        let may_throw =
            (is_spring || contact.restitution > 1.0) && !contact.has_struck && is_slow(-approach);
        let rebounds = !is_slow(approach) && !is_slow(contact.restitution * approach);
        if !(rebounds || may_throw || (!is_slow(approach) && (is_spring || !contact.is_lasting))) {
            return None;
        }
        let normal = obstacle.turned(normal, time);
        let mut verdict = Verdict { normal, approach, parting: 0.0, wall: None };
        match obstacle {
            Obstacle::Body(..) if rebounds => verdict.parting = contact.restitution * approach,
            Obstacle::Body(..) if may_throw => {
                verdict.parting = wake_speed(pressing, contact.restitution, tick)
            }
            Obstacle::Body(..) => {}
            Obstacle::Wall(&WallContact { piece, .. }) => {
                let (solver_body, time) = (
                    SolverBody {
                        work: self.account.work.map(|_| Work::default()),
                        ..body.solver_body_at(time)
                    },
                    self.time + time,
                );
                let wall_velocity = context.walls.surface_velocity(
                    piece,
                    time,
                    (solver_body.position, body.hitbox),
                    normal,
                );
                let touch = contact::Contact { piece, normal, pressing, wall_velocity, time };
                let response = context.respond(&solver_body, &touch);
                verdict.approach = touch.approach(solver_body.velocity);
                (verdict.parting, verdict.wall) =
                    (response.parting(&touch), Some((touch, response)));
            }
        }
        (verdict.parting > 0.0 || !is_slow(verdict.approach)).then_some(verdict)
    }

    fn strike_wave(&mut self, now: f64, around: &mut Surroundings) {
        let (context, mut wave) = (around.context, std::mem::take(&mut self.impacts.wave));
        let ends =
            |contact: &Contact| contact.bodies.into_iter().filter(|&it| it != Constraints::WALL);
        let contacts = || wave.iter().map(|&index| &self.contacts.all[index as usize]);
        contacts().flat_map(ends).for_each(|body| self.impacts.shares[body as usize] += 1);
        let passed_on = contacts().filter(|it| it.is_lasting && it.restitution < 1.0).count();
        let is_first = self.impacts.least_approach == 0.0;
        let verdicts = contacts().take_while(|_| is_first).filter_map(|it| self.judge(it, context));
        let least_approach = SPENT_WAVE * verdicts.map(|it| it.approach).fold(0.0, f64::max);

        // The contacts that share a body stay at the front, in their order.
        let mut shared = 0;
        for place in 0..wave.len() {
            let index = wave[place];
            let is_spring =
                self.wall_of(index).is_some_and(|wall| context.surface(wall.piece).is_spring());
            let is_alone = ends(&self.contacts.all[index as usize])
                .all(|body| self.impacts.shares[body as usize] == 1);
            if is_spring || is_alone {
                self.strike_alone(index, now, context);
            } else {
                wave.swap(shared, place);
                shared += 1;
            }
        }
        self.impacts.passes_left = self
            .impacts
            .passes_left
            .saturating_sub(passed_on + SHARED_COST * shared * usize::from(passed_on > 0));
        if shared > 0 {
            self.strike_together(&wave[..shared], now, around);
        }
        self.impacts.least_approach = self.impacts.least_approach.max(least_approach);
        self.impacts.wave = wave;
    }

    /// The common impact, which has a closed form.
    fn strike_alone(&mut self, index: u32, now: f64, context: &StepContext) {
        let contact = self.contacts.all[index as usize];
        let Some(verdict) = self.judge(&contact, context) else { return };
        let mut impact = self.unstruck(&contact, verdict.normal, now);
        let mut friction_work = 0.0;
        if let Some((_, response)) = &verdict.wall {
            (impact.after[0], impact.surface_speeds[1][0]) =
                (response.velocity, response.surface_speeds[1]);
            friction_work =
                response.friction_work / self.bodies[contact.bodies[0] as usize].inverse_mass;
        } else {
            let [a, b] = both(&self.bodies, contact.bodies);
            let (masses, traction) =
                ([a.inverse_mass, b.inverse_mass], Traction::of_world(context.settings));
            let traction =
                if verdict.parting > 0.0 { traction } else { Traction { grip: 0.0, ..traction } };
            impact.solve([a.rotor, b.rotor], masses, verdict.parting, traction);
            let limit =
                context.settings.runaway_limit(contact.restitution, || top_speed(impact.before));
            impact.after = impact.after.map(|velocity| clamp_speed(velocity, limit));
            friction_work += impact.friction_work(masses);
        }
        self.account.note_friction(friction_work);
        self.record(index, &verdict, &impact, context);
        for (side, body) in contact.bodies.into_iter().enumerate() {
            self.deflect(body, (impact.after[side], impact.surface_speeds[1][side]), now, context);
        }
    }

    fn strike_together(&mut self, wave: &[u32], now: f64, around: &mut Surroundings) {
        let (context, (mut bodies, mut numbers)) =
            (around.context, std::mem::take(&mut self.subproblem));
        let contacts = || wave.iter().map(|&index| &self.contacts.all[index as usize]);
        numbers.clear();
        numbers.extend(contacts().flat_map(|it| it.bodies).filter(|&it| it != Constraints::WALL));
        numbers.sort_unstable();
        numbers.dedup();
        bodies.clear();
        for body in numbers.iter().map(|&body| &self.bodies[body as usize]) {
            bodies.add_body(body.inverse_mass, body.path().velocity_at(now), body.rotor);
        }
        let number =
            |body: u32| numbers.binary_search(&body).map_or(Constraints::WALL, |it| it as u32);
        let mut shared = std::mem::take(&mut self.impacts.shared);
        shared.clear();
        let verdicts =
            contacts().filter_map(|contact| Some((contact, self.judge(contact, context)?)));
        shared.extend(
            verdicts
                .map(|(contact, verdict)| self.wave_contact(contact, &verdict, number, context)),
        );

        let affordable = (0.5 * self.spare_work / shared.len() as f64) as u32;
        let result = solve_wave(
            &mut bodies,
            &shared,
            affordable.clamp(WAVE_ITERATIONS[0], WAVE_ITERATIONS[1]),
        );
        self.spare_work -= f64::from(result.convergence.iterations) * shared.len() as f64;
        around.diagnostics.iterations += u64::from(result.convergence.iterations);
        self.account.note_friction(result.friction_work);

        let arrivals =
            numbers.iter().map(|&body| self.bodies[body as usize].path().velocity_at(now));
        let highest = contacts().map(|contact| contact.restitution).fold(0.0, f64::max);
        let limit = context.settings.runaway_limit(highest, || top_speed(arrivals));
        let solved = |body: u32| {
            (clamp_speed(bodies.velocity(number(body)), limit), bodies.surface_speed(number(body)))
        };
        for (&index, constraint) in wave.iter().zip(&bodies.contacts) {
            let contact = self.contacts.all[index as usize];
            if let Some(verdict) =
                self.judge(&contact, context).filter(|_| constraint.impulse.normal > 0.0)
            {
                let [a, b] = contact.bodies.map(solved);
                let mut impact = self.unstruck(&contact, verdict.normal, now);
                (impact.after, impact.surface_speeds[1], impact.is_shared) =
                    ([a.0, b.0], [a.1, b.1], true);
                self.record(index, &verdict, &impact, context);
            }
        }
        numbers.iter().for_each(|&body| self.deflect(body, solved(body), now, context));
        (self.subproblem, self.impacts.shared) = ((bodies, numbers), shared);
    }

    fn wave_contact(
        &self,
        contact: &Contact,
        verdict: &Verdict,
        number: impl Fn(u32) -> u32,
        context: &StepContext,
    ) -> WaveContact {
        let (bodies, body) = (contact.bodies.map(number), &self.bodies[contact.bodies[0] as usize]);
        if let Some((touch, response)) = &verdict.wall {
            let solver_body = body.solver_body_at(contact.closing_time);
            return WaveContact::on_wall(
                bodies[0],
                &solver_body,
                touch,
                response,
                context.traction(touch.piece),
            );
        }
        let side = |body: &IslandBody| (body.rotor, body.hitbox.radius);
        WaveContact {
            bodies,
            normal: verdict.normal,
            wall_velocity: DVec2::ZERO,
            approach: verdict.approach,
            parting: verdict.parting,
            traction: Traction::of_world(context.settings),
            arms: rolling_arms([side(body), side(&self.bodies[contact.bodies[1] as usize])]),
            whole_restitution: None,
        }
    }

    /// An impact that has changed nothing yet. A wall stands still in it.
    fn unstruck(&self, contact: &Contact, normal: DVec2, now: f64) -> PairImpact {
        let sides = contact.bodies.map(|body| self.bodies.get(body as usize));
        let paths = sides.map(|body| body.map(|it| it.path().later(now)).unwrap_or_default());
        let surface_speeds = sides.map(|body| body.map_or(0.0, |it| it.rotor.surface_speed));
        let motions = paths.map(|path| (path.position, path.velocity));
        PairImpact::new(self.time + now, normal, contact.restitution, motions, surface_speeds)
    }

    /// Comes before the bodies are given the outcome of the `impact`.
    fn record(
        &mut self,
        index: u32,
        verdict: &Verdict,
        impact: &PairImpact,
        context: &StepContext,
    ) {
        let contact = &mut self.contacts.all[index as usize];
        let body = &self.bodies[contact.bodies[0] as usize];
        if contact.closing_time > 0.0 {
            contact.move_plane_to_closing(
                body,
                &Obstacle::of(contact, &self.bodies, &self.contacts.walls),
            );
        }
        (contact.has_struck, contact.is_lasting) =
            (true, verdict.parting == 0.0 || contact.is_rigid);
        let is_active = |(touch, response): &(contact::Contact, Response)| {
            touch.wall_velocity != DVec2::ZERO || response.applied.is_launched
        };
        self.account.is_driven |=
            contact.restitution > 1.0 || verdict.wall.as_ref().is_some_and(is_active);
        let after = impact.after.map(|velocity| context.settings.within_speed_limit(velocity));
        let done = match verdict.wall {
            None => Some(Impact::Pair(contact.bodies, PairImpact { after, ..*impact })),
            Some((touch, mut response)) => {
                response.applied.is_shared = impact.is_shared;
                let mut solver_body =
                    SolverBody { velocity: after[0], ..body.solver_body_at(contact.closing_time) };
                solver_body.rotor.surface_speed = impact.surface_speeds[1][0];
                let bounce = message(context, &solver_body, &touch, &response, impact.before[0]);
                bounce.map(|bounce| {
                    Impact::Wall(contact.bodies[0], Bounce { time: impact.time, ..bounce })
                })
            }
        };
        if self.impacts.done.len() < MESSAGES_PER_TICK {
            self.impacts.done.extend(done);
        }
    }

    fn deflect(
        &mut self,
        body: u32,
        (velocity, surface_speed): (DVec2, f64),
        now: f64,
        context: &StepContext,
    ) {
        let Some(body) = self.bodies.get_mut(body as usize) else { return };
        let allowed = context.settings.within_speed_limit(velocity);
        self.account.note_impact(body, now, [velocity, allowed], surface_speed);
        body.deflect(allowed - body.path().velocity_at(now), surface_speed, now);
    }
}
