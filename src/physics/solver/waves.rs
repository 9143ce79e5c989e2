//! What a wave of impacts does: each contact alone where it shares no body, and the rest together.

use bevy::math::DVec2;

use super::{
    Environment, ITERATION_OVERHEAD, Island, IslandBody,
    body::both,
    contact::{Contact, ContactShape, WallContact},
    impacts::{Impact, cost},
};
use crate::physics::{
    Bounce, Motion, SolverBody, Work,
    contact::{
        self, PairImpact, Response, Traction, WALL, WaveContact, rolling_arms, solve_wave,
        wake_speed,
    },
    geometry::Path,
    speed_limit::{clamp_speed, top_speed},
    tolerances::{CONTACT_GAP, SPENT_WAVE},
    walls::{StepContext, impact::message},
};

/// A contact that is solved together with others counts as this many impacts passed on.
const SHARED_COST: usize = 4;
/// A wave may take this many iterations even with no work to spare.
const LEAST_WAVE_ITERATIONS: u32 = 12;
const MOST_WAVE_ITERATIONS: u32 = 20_000;

/// What a contact would do at its closing time, if it were alone.
pub(super) struct LoneImpact {
    /// The normal is in the world's frame.
    normal: DVec2,
    approach: f64,
    parting: f64,
    /// The response is that of a wall that does not yield.
    wall: Option<(contact::Contact, Response)>,
    /// The lever of a hinged wall, and its velocity at the contact.
    hinge: Option<(DVec2, DVec2)>,
}

impl Island {
    /// Gives `None` if the contact closes too slowly for an impact, and so is left to the forces.
    pub(super) fn lone_impact(
        &self,
        contact: &Contact,
        context: &StepContext,
    ) -> Option<LoneImpact> {
        let (body, obstacle) = contact.sides(&self.bodies, &self.contacts.walls);
        let (time, tick) = (contact.closing_time, context.span);
        let path = obstacle.relative_path(body).later(time);
        let normal =
            if time == 0.0 { contact.normal } else { obstacle.separation(path.position).normal };
        let approach = -normal.dot(path.velocity);
        let pressing = obstacle.pressing(body, &path, normal);
        let is_slow = |speed: f64| {
            speed <= self.impacts.least_approach || contact.is_slow(speed, &path, pressing, tick)
        };
        let is_spring = contact.is_spring;
        let may_throw = (is_spring || contact.restitution > 1.0)
            && !contact.has_had_impact
            && is_slow(-approach);
        let rebounds = !is_slow(approach) && !is_slow(contact.restitution * approach);
        if !(rebounds || may_throw || (!is_slow(approach) && (is_spring || !contact.is_lasting))) {
            return None;
        }
        let normal = obstacle.turned(normal, time, 1.0);
        let mut lone = LoneImpact { normal, approach, parting: 0.0, wall: None, hinge: None };
        match obstacle {
            ContactShape::Body(..) if rebounds => lone.parting = contact.restitution * approach,
            ContactShape::Body(..) if may_throw => {
                lone.parting = wake_speed(pressing, contact.restitution, tick)
            }
            ContactShape::Body(..) => {}
            ContactShape::Wall(wall) if wall.is_limit() => {}
            ContactShape::Wall(wall @ &WallContact { piece, .. }) => {
                let lever = wall.lever(body, normal, [time; 2]);
                let tip_speed =
                    || self.bodies[contact.bodies[1] as usize].path().velocity_at(time).x;
                let hinge_velocity = lever.map(|lever| lever * tip_speed());
                let work = self.account.work.map(|_| Work::default());
                let solver_body = SolverBody { work, ..body.solver_body_at(time) };
                let (position, time) = (solver_body.position, self.time + time);
                let wall_velocity = match hinge_velocity {
                    Some(own) => {
                        own + normal.perp() * context.walls.belt(piece, time, position, normal)
                    }
                    None => {
                        context.walls.surface_velocity(piece, time, position, body.hitbox, normal)
                    }
                };
                lone.hinge = lever.zip(hinge_velocity);
                let touch = contact::Contact { piece, normal, pressing, wall_velocity, time };
                let response = context.respond(&solver_body, &touch);
                lone.approach = touch.approach(solver_body.velocity);
                (lone.parting, lone.wall) = (response.parting(&touch), Some((touch, response)));
            }
        }
        (lone.parting > 0.0 || !is_slow(lone.approach)).then_some(lone)
    }

    pub(super) fn resolve_wave(&mut self, now: f64, env: &mut Environment) {
        let (context, mut wave) = (env.context, std::mem::take(&mut self.impacts.wave));
        let contacts = || wave.iter().map(|&index| &self.contacts.all[index as usize]);
        contacts().flat_map(Contact::ends).for_each(|body| self.impacts.shares[body as usize] += 1);
        let passed_on: usize = contacts().filter(|it| it.is_lasting && it.is_lossy).map(cost).sum();
        let is_first = self.impacts.least_approach == 0.0;
        let lone_impacts =
            contacts().take_while(|_| is_first).filter_map(|it| self.lone_impact(it, context));
        let least_approach = SPENT_WAVE * lone_impacts.map(|it| it.approach).fold(0.0, f64::max);

        // The contacts that share a body stay at the front, in their order.
        let mut shared = 0;
        for place in 0..wave.len() {
            let index = wave[place];
            let contact = &self.contacts.all[index as usize];
            // A hinged wall may have a limit to share the impact with.
            let is_alone = contact.ends().all(|body| {
                self.impacts.shares[body as usize] == 1 && (body as usize) < self.body_count()
            });
            if contact.is_spring || is_alone {
                self.resolve_alone(index, now, context);
            } else {
                wave.swap(shared, place);
                shared += 1;
            }
        }
        let passes = passed_on + SHARED_COST * shared * usize::from(passed_on > 0);
        self.impacts.passes_left = self.impacts.passes_left.saturating_sub(passes);
        self.impacts.left = self.impacts.left.saturating_sub(shared);
        self.impacts.has_dropped |= self.impacts.passes_left == 0;
        if shared > 0 {
            self.resolve_together(&wave[..shared], now, env);
        }
        self.impacts.least_approach = self.impacts.least_approach.max(least_approach);
        self.impacts.wave = wave;
    }

    /// Resolves an impact that shares no body, which has a closed form.
    fn resolve_alone(&mut self, index: u32, now: f64, context: &StepContext) {
        let contact = self.contacts.all[index as usize];
        let Some(lone) = self.lone_impact(&contact, context) else { return };
        let mut impact = self.unresolved_impact(&contact, lone.normal, now);
        let mut friction_work = 0.0;
        if let Some((_, response)) = &lone.wall {
            let inverse_mass = self.bodies[contact.bodies[0] as usize].inverse_mass;
            impact.after[0] = response.velocity;
            impact.impulse = (response.velocity - impact.before[0]) / inverse_mass;
            impact.surface_speeds[1][0] = response.surface_speeds[1];
            friction_work = response.friction_work / inverse_mass;
        } else {
            let [a, b] = both(&self.bodies, contact.bodies);
            let masses = [a.inverse_mass, b.inverse_mass];
            let traction = Traction::of_pair([&a.settings, &b.settings], context.settings);
            let traction =
                if lone.parting > 0.0 { traction } else { Traction { grip: 0.0, ..traction } };
            impact.solve([a.rotor, b.rotor], masses, lone.parting, traction);
            let limit =
                context.settings.runaway_limit(contact.restitution, || top_speed(impact.before));
            impact.after = impact.after.map(|velocity| clamp_speed(velocity, limit));
            friction_work += impact.friction_work(masses);
        }
        self.account.note_friction(friction_work);
        self.record(index, &lone, &impact, context);
        for (side, body) in contact.bodies.into_iter().enumerate() {
            self.deflect(body, impact.after[side], impact.surface_speeds[1][side], now, context);
        }
    }

    fn resolve_together(&mut self, wave: &[u32], now: f64, env: &mut Environment) {
        let context = env.context;
        let (mut bodies, mut numbers) = std::mem::take(&mut self.subproblem);
        let contacts = || wave.iter().map(|&index| &self.contacts.all[index as usize]);
        numbers.clear();
        numbers.extend(contacts().flat_map(Contact::ends));
        numbers.sort_unstable();
        numbers.dedup();
        bodies.clear();
        for body in numbers.iter().map(|&body| &self.bodies[body as usize]) {
            bodies.add_body(body.inverse_mass, body.path().velocity_at(now), body.rotor);
        }
        let number = |body: u32| numbers.binary_search(&body).map_or(WALL, |it| it as u32);
        let mut shared = std::mem::take(&mut self.impacts.shared);
        shared.clear();
        shared.extend(contacts().filter_map(|contact| self.wave_contact(contact, number, context)));
        let is_shared = shared.len() > 1;
        self.add_closed_limits(&numbers, now, context.span, &mut shared);

        let work_per_iteration = (shared.len() + ITERATION_OVERHEAD) as f64;
        let affordable = (0.5 * self.spare_work / work_per_iteration) as u32;
        let before = bodies.free_kinetic_energy();
        let iterations = affordable.clamp(LEAST_WAVE_ITERATIONS, MOST_WAVE_ITERATIONS);
        let result = solve_wave(&mut bodies, &mut shared, iterations);
        self.spare_work -= f64::from(result.convergence.iterations) * work_per_iteration;
        env.diagnostics.iterations += u64::from(result.convergence.iterations);
        self.account.note_friction(result.friction_work);
        if !result.convergence.is_exact {
            (self.is_exact, self.impacts.has_dropped) = (false, true);
            if shared.iter().all(|it| it.parting == it.approach && it.wall_velocity == DVec2::ZERO)
            {
                self.account.note_error(bodies.kinetic_energy() - before - result.friction_work);
            }
        }

        let arrivals =
            numbers.iter().map(|&body| self.bodies[body as usize].path().velocity_at(now));
        let highest = contacts().map(|contact| contact.restitution).fold(0.0, f64::max);
        let limit = context.settings.runaway_limit(highest, || top_speed(arrivals));
        let solved = |body: u32| {
            (clamp_speed(bodies.velocity(number(body)), limit), bodies.surface_speed(number(body)))
        };
        for ((&index, constraint), own) in wave.iter().zip(&bodies.contacts).zip(&shared) {
            let contact = self.contacts.all[index as usize];
            // A wall that takes no impulse still gets a message, as it does from a lone body.
            let is_repeat = constraint.impulse.normal <= 0.0;
            if let Some(mut lone) =
                self.lone_impact(&contact, context).filter(|_| !is_repeat || contact.is_with_wall)
            {
                if let Some((_, response)) = &mut lone.wall {
                    response.applied.is_repeat = is_repeat;
                }
                let [a, b] = contact.bodies.map(solved);
                let mut impact = self.unresolved_impact(&contact, lone.normal, now);
                (impact.after, impact.surface_speeds[1], impact.is_shared) =
                    ([a.0, b.0], [a.1, b.1], is_shared);
                impact.impulse = own.impulse;
                self.record(index, &lone, &impact, context);
            }
        }
        for &body in &numbers {
            let (velocity, surface_speed) = solved(body);
            self.deflect(body, velocity, surface_speed, now, context);
        }
        if numbers.last().is_some_and(|&last| last as usize >= self.body_count()) {
            self.follow_hinges();
        }
        (self.subproblem, self.impacts.shared) = ((bodies, numbers), shared);
    }

    fn wave_contact(
        &self,
        contact: &Contact,
        number: impl Fn(u32) -> u32,
        context: &StepContext,
    ) -> Option<WaveContact> {
        let lone = self.lone_impact(contact, context)?;
        let (bodies, body) = (contact.bodies.map(number), &self.bodies[contact.bodies[0] as usize]);
        if let Some((touch, response)) = &lone.wall {
            let body = body.solver_body_at(contact.closing_time);
            let traction = context.traction(touch.piece, &body.settings);
            let mut wave = WaveContact {
                bodies,
                ..WaveContact::on_wall(bodies[0], &body, touch, response, traction)
            };
            if let Some((lever, velocity)) = lone.hinge {
                (wave.lever, wave.wall_velocity) = (Some(lever), touch.wall_velocity - velocity);
            }
            return Some(wave);
        }
        let (normal, approach) = (lone.normal, lone.approach);
        if contact.is_with_wall {
            return Some(WaveContact { bodies, normal, approach, ..WaveContact::default() });
        }
        let other = &self.bodies[contact.bodies[1] as usize];
        let side = |body: &IslandBody| (body.rotor, body.hitbox.radius);
        Some(WaveContact {
            bodies,
            normal,
            approach,
            parting: lone.parting,
            traction: Traction::of_pair([&body.settings, &other.settings], context.settings),
            arms: rolling_arms([side(body), side(other)]),
            ..WaveContact::default()
        })
    }

    /// Adds to a `wave` the limits that its hinged walls stand on `now`, so that a wall that can go no
    /// further is as firm as any other. The wave's bodies have these `numbers` in the island.
    fn add_closed_limits(&self, numbers: &[u32], now: f64, tick: f64, wave: &mut Vec<WaveContact>) {
        for (place, &number) in (0..).zip(numbers) {
            let hinge = (number as usize).checked_sub(self.body_count()).map(|it| &self.hinges[it]);
            let (tip, bodies) = (&self.bodies[number as usize], [place, WALL]);
            for (x, normal) in hinge.into_iter().flat_map(|hinge| hinge.limits()) {
                // A limit that the wall is leaving would throw back all that the wall strikes.
                let Path { position, velocity, .. } = tip.path().later(now);
                let gap = normal.x * (position.x - x) + normal.dot(velocity).max(0.0) * tick;
                if gap <= CONTACT_GAP * tip.size()
                    && !wave.iter().any(|it| (it.bodies, it.normal) == (bodies, normal))
                {
                    wave.push(WaveContact { bodies, normal, ..WaveContact::default() });
                }
            }
        }
    }

    /// An impact that is not solved yet. A wall counts as standing still.
    fn unresolved_impact(&self, contact: &Contact, normal: DVec2, now: f64) -> PairImpact {
        let sides = contact.bodies.map(|body| self.bodies.get(body as usize));
        let paths = sides.map(|body| body.map(|it| it.path().later(now)).unwrap_or_default());
        let surface_speeds = sides.map(|body| body.map_or(0.0, |it| it.rotor.surface_speed));
        let motions = paths.map(|path| Motion::new(path.position, path.velocity));
        PairImpact::new(self.time + now, normal, contact.restitution, motions, surface_speeds)
    }

    /// Records an `impact`. It must run before the bodies get their new velocities.
    fn record(
        &mut self,
        index: u32,
        lone: &LoneImpact,
        impact: &PairImpact,
        context: &StepContext,
    ) {
        let contact = &mut self.contacts.all[index as usize];
        let (body, obstacle) = contact.sides(&self.bodies, &self.contacts.walls);
        if contact.closing_time > 0.0 {
            contact.move_plane_to_closing(body, &obstacle);
        }
        contact.has_had_impact = true;
        contact.is_lasting = lone.parting == 0.0 || contact.is_rigid;
        let is_active = |(touch, response): &(contact::Contact, Response)| {
            touch.wall_velocity != lone.hinge.map_or(DVec2::ZERO, |(_, own)| own)
                || response.applied.is_launched
        };
        self.account.is_driven |=
            contact.restitution > 1.0 || lone.wall.as_ref().is_some_and(is_active);
        let after = impact.after.map(|velocity| context.settings.within_speed_limit(velocity));
        let done = match lone.wall {
            None if contact.is_with_wall => None,
            None => Some(Impact::Pair(contact.bodies, PairImpact { after, ..*impact })),
            Some((touch, mut response)) => {
                response.applied.is_shared = impact.is_shared;
                let mut solver_body =
                    SolverBody { velocity: after[0], ..body.solver_body_at(contact.closing_time) };
                solver_body.rotor.surface_speed = impact.surface_speeds[1][0];
                let bounce = message(context, &solver_body, &touch, &response, impact.before[0]);
                let (time, impulse) = (impact.time, impact.impulse * body.inverse_mass);
                bounce.map(|bounce| {
                    Impact::Wall(contact.bodies[0], Bounce { time, impulse, ..bounce })
                })
            }
        };
        self.impacts.done.extend(done);
    }

    fn deflect(
        &mut self,
        body: u32,
        velocity: DVec2,
        surface_speed: f64,
        now: f64,
        context: &StepContext,
    ) {
        let Some(body) = self.bodies.get_mut(body as usize) else { return };
        let allowed = context.settings.within_speed_limit(velocity);
        self.account.note_impact(body, now, velocity, allowed, surface_speed);
        body.deflect(allowed - body.path().velocity_at(now), surface_speed, now);
    }
}
