//! Solves for a cluster's forces directly, whatever the masses. Each of its bodies then follows a
//! parabola until something changes.

use bevy::math::DVec2;

use super::{
    cluster::Bond,
    group::{Group, Other, Party, Touch},
    member::{INSTANT, Mode, without_rounding},
    space::Space,
};
use crate::physics::{
    Motion, Rotor,
    contact::{Budget, Constraints, Row, Turning, Unsolved},
    exact_sum::exact_sum,
    geometry::{Facet, Path, SKIN},
    ledger::kinetic,
    walls::StepContext,
};

/// What solving a leg may take for each body. A cluster that needs more is left to a pile.
const WORK_PER_BODY: usize = 3000;
/// The most that one leg turns along a curve, in radians.
const LEG_ANGLE: f64 = 0.02;
/// Friction needs the loads, and the loads depend on it. They agree within this many rounds, or nearly.
const FRICTION_ROUNDS: usize = 24;
/// A slower slip, in metres per second, is none.
const STUCK: f64 = 1e-9;
/// The solve's rounding grows with the ratio of the masses, up to this.
const ROUNDING: f64 = 1e3;

/// Some of a group's parties, by index, and the lasting contacts among them.
type Own<'a> = (&'a [usize], &'a [Touch]);

/// Finds the constant forces that keep a cluster's contacts closed over a leg.
///
/// It solves for the mean velocities, with each normal as it is halfway. A push then does no work,
/// so a frictionless cluster keeps its energy on curves too.
#[derive(Default)]
pub(super) struct LegSolver {
    bodies: Constraints,
    /// By touch.
    forces: Vec<DVec2>,
    /// One for each row after the pushes.
    holds: Vec<Hold>,
    /// What it has spent of its budgets.
    pub effort: usize,
}

/// Friction or rolling resistance in a touch.
struct Hold {
    touch: usize,
    coefficient: f64,
    /// The slip or the rolling that it resists.
    speed: f64,
}

impl LegSolver {
    /// Sets the parties' accelerations, and returns how long they hold.
    pub fn solve(
        &mut self,
        all: &mut [Party],
        own: Own,
        context: &StepContext,
        remaining: f64,
    ) -> Result<f64, Unsolved> {
        let (parties, touches) = own;
        let mut budget = Budget(WORK_PER_BODY * parties.len());
        parties
            .iter()
            .for_each(|&index| (all[index].acceleration, all[index].rim_gain) = (DVec2::ZERO, 0.0));
        let turns = |all: &[Party], touch: &Touch| {
            touch.facet().is_some_and(|facet| facet.curvature() != 0.0)
                && !touch.path(all).is_still()
        };
        let least = |all: &[Party], limit: fn(&Touch, &Path) -> f64| {
            touches.iter().map(|touch| limit(touch, &touch.path(all))).fold(remaining, f64::min)
        };
        let mut duration = least(all, time_to_turn);
        for pass in 0..4 {
            self.solve_forces(all, own, context, duration.max(INSTANT), &mut budget)?;
            let allowed = least(all, time_to_turn).min(least(all, time_to_leave));
            let allowed =
                touches.iter().map(|touch| time_to_hold(touch, all)).fold(allowed, f64::min);
            let is_settled = pass > 0 && allowed >= 0.9 * duration;
            duration = duration.min(allowed);
            if is_settled || !touches.iter().any(|touch| turns(all, touch)) {
                break;
            }
        }
        self.effort += WORK_PER_BODY * parties.len() - budget.0;
        for &index in parties {
            let Party { mover, acceleration, rim_gain, .. } = &mut all[index];
            // No contact resists so slow a creep, which would go on for ever.
            if *acceleration == DVec2::ZERO && mover.velocity.length() < STUCK {
                mover.velocity = DVec2::ZERO;
            }
            if *rim_gain == 0.0 && mover.rotor.rim.abs() < STUCK {
                mover.rotor.rim = 0.0;
            }
        }
        let free =
            parties.iter().map(|&index| time_to_new_facet(all, index, own, context, duration));
        Ok(free.fold(duration, f64::min))
    }

    fn solve_forces(
        &mut self,
        all: &mut [Party],
        (parties, touches): Own,
        context: &StepContext,
        duration: f64,
        budget: &mut Budget,
    ) -> Result<(), Unsolved> {
        // What is solved for is the acceleration, which is twice the change in mean velocity over
        // the duration. Velocities go into the targets, where they do not drown a short leg's forces.
        let free = |party: &Party| {
            context.free_acceleration(party.mover.velocity, party.mover.pull, duration)
        };
        self.bodies.clear();
        let mut strongest = 0.0f64;
        for party in parties.iter().map(|&index| &all[index]) {
            self.bodies.add_body(
                party.inverse_mass,
                free(party),
                Rotor { rim: 0.0, ..party.mover.rotor },
            );
            strongest = strongest.max(free(party).length());
        }
        let number = |index: usize| parties.partition_point(|&known| known < index) as u32 + 1;
        for touch in touches {
            let path = touch.path(all);
            let halfway = path.position.midpoint(path.position_at(duration));
            let normal =
                touch.facet().map_or(touch.normal, |facet| facet.separation(halfway).normal);
            // Rounding in a gap or a speed would take a large force to mend in a short leg.
            let gap = if touch.gap > SKIN { touch.gap } else { 0.0 };
            let parting = touch.normal.dot(path.velocity);
            let parting = if parting > Facet::grazing_speed(path.velocity) { parting } else { 0.0 };
            let drift = parting + (normal - touch.normal).dot(path.velocity);
            let target = -2.0 * (gap / duration + drift) / duration;
            self.bodies.rows.push(Row::pushing(touch.bodies(number), normal, target));
        }
        self.rub(all, touches, duration, budget)?;

        for &index in parties {
            let acceleration = self.bodies.velocity(number(index));
            all[index].acceleration = without_rounding(acceleration, ROUNDING * strongest);
            let rim_gain = DVec2::X * self.bodies.rim(number(index));
            all[index].rim_gain = without_rounding(rim_gain, ROUNDING * strongest).x;
        }
        let force = |row: &Row| row.direction * row.impulse;
        let (pushes, grips) = self.bodies.rows.split_at(touches.len());
        self.forces.clear();
        self.forces.extend(pushes.iter().map(force));
        self.forces.iter_mut().zip(grips).for_each(|(sum, row)| *sum += force(row));
        Ok(())
    }

    /// Solves the pushes together with Coulomb friction.
    fn rub(
        &mut self,
        all: &[Party],
        touches: &[Touch],
        duration: f64,
        budget: &mut Budget,
    ) -> Result<(), Unsolved> {
        let count = touches.len();
        if !touches.iter().any(|touch| touch.traction.acts()) {
            return self.bodies.solve(budget);
        }
        self.holds.clear();
        for (index, touch) in touches.iter().enumerate() {
            let Row { bodies, direction, .. } = self.bodies.rows[index];
            let mut row = Row::gripping(bodies, direction.perp(), 0.0, 0.0);
            if touch.turning(all, false).is_some() {
                // With no slip on average over the leg, rolling round a curve does no work.
                let drift = (direction - touch.normal).perp_dot(touch.velocity(all));
                row = row.on_rims();
                row.target = -2.0 * drift / duration;
            }
            self.hold(
                row,
                Hold { touch: index, coefficient: touch.traction.friction, speed: touch.slip(all) },
            );
        }
        for (index, touch) in touches.iter().enumerate() {
            if let Some((Turning { rolling_resistance, arms, .. }, speed, _)) = rolling(touch, all)
            {
                let row = Row::braking(self.bodies.rows[index].bodies, arms, 0.0);
                self.hold(row, Hold { touch: index, coefficient: rolling_resistance, speed });
            }
        }
        for _ in 0..FRICTION_ROUNDS {
            self.bodies.solve(budget)?;
            let (pushes, grips) = self.bodies.rows.split_at_mut(count);
            let tolerance = 1e-10 * pushes.iter().map(|row| row.impulse).fold(0.0, f64::max);
            let mut agree = true;
            for (hold, row) in self.holds.iter().zip(grips) {
                let grip = hold.coefficient * pushes[hold.touch].impulse;
                let was_spent = row.limits.contains(&row.impulse);
                row.limits = match hold.speed {
                    slip if slip.abs() > STUCK => [-grip.copysign(slip); 2],
                    _ => [-grip, grip],
                };
                let excess = row.impulse.abs() - grip;
                agree &= if was_spent { excess.abs() } else { excess } <= tolerance;
            }
            if agree {
                return Ok(());
            }
        }
        self.bodies.solve(budget)
    }

    /// At first all that is still is held fast, which for a cluster at rest is mostly the answer.
    fn hold(&mut self, mut row: Row, hold: Hold) {
        let most =
            if hold.coefficient > 0.0 && hold.speed.abs() <= STUCK { f64::INFINITY } else { 0.0 };
        row.limits = [-most, most];
        self.bodies.rows.push(row);
        self.holds.push(hold);
    }

    /// Sends the parties along the leg that was just solved.
    pub fn start(&self, space: &mut Space, (all, own): (&[Party], Own), now: f64, duration: f64) {
        let (context, (parties, touches)) = (space.context, own);
        let rubs = touches.iter().any(|touch| touch.traction.acts());
        for party in parties.iter().map(|&index| &all[index]) {
            space.report.tally_path(context, &space.members[party.slot as usize], now);
            let motion = Motion::new(party.mover.position, party.mover.velocity);
            let member = space.place(party.slot, motion, now);
            (member.path, member.mode, member.is_linked) =
                (party.path(), Mode::InCluster { rubs }, true);
            (member.rim, member.rim_gain) = (party.mover.rotor.rim, party.rim_gain);
            member.ends_early = duration < context.span - now;
            member.until = if member.ends_early { now + duration } else { context.span };
        }
        let bonds = touches.iter().zip(&self.forces).filter_map(|(touch, &force)| {
            let slots = [touch.party, touch.partner()?].map(|index| all[index].slot);
            Some(Bond { slots, force })
        });
        space.clusters.add(
            parties.iter().map(|&index| all[index].slot),
            bonds,
            space.members.len(),
        );
    }
}

/// On a curve, pushes do no work only over a whole leg. This slows the clusters in a `group` by what
/// they have gained in legs that are cut short `now`.
pub(super) fn take_back_gain(group: &mut Group, space: &Space, now: f64) {
    let is_in_cluster = |party: &&Party| space.member(party.slot).is_in_cluster();
    let borne = || group.parties.iter().filter(is_in_cluster);
    let work = |party: &Party| space.member(party.slot).work_until(space.context, now);
    let gain = exact_sum(borne().map(work).map(|work| work.bounces + work.friction));
    // A belt does give energy.
    if gain <= 0.0 || group.touches.iter().any(|touch| touch.belt != 0.0) {
        return;
    }
    let sum = |term: &dyn Fn(&Party) -> f64| {
        exact_sum(borne().map(|party| term(party) / party.inverse_mass))
    };
    let momentum = DVec2::new(sum(&|party| party.arrival.x), sum(&|party| party.arrival.y));
    let is_held = group.touches.iter().any(|touch| touch.partner().is_none());
    let shared = if is_held { DVec2::ZERO } else { momentum / sum(&|_| 1.0) };
    let share = gain / sum(&|party| kinetic(party.arrival - shared) + party.mover.rotor.kinetic());
    if share > 1e-13 {
        for party in
            group.parties.iter_mut().filter(|party| space.member(party.slot).is_in_cluster())
        {
            party.mover.velocity =
                shared + (party.arrival - shared) * (1.0 - share).max(0.0).sqrt();
            party.mover.rotor.rim *= (1.0 - share).max(0.0).sqrt();
        }
    }
}

/// When something that starts at `speed`, and `gain`s so much in a second, has gone `distance`.
fn time_to_go(distance: f64, speed: f64, gain: f64) -> f64 {
    let time = 2.0 * distance / (speed + (speed * speed + 2.0 * gain * distance).sqrt());
    if time > 0.0 { time } else { f64::INFINITY }
}

/// When a touch, whose relative motion is `path`, has turned as far as one leg may.
fn time_to_turn(touch: &Touch, path: &Path) -> f64 {
    let curvature = touch.facet().map_or(0.0, |facet| facet.curvature().abs());
    time_to_go(LEG_ANGLE / curvature, path.velocity.length(), path.acceleration.length())
}

/// When it slides off its facet.
fn time_to_leave(touch: &Touch, path: &Path) -> f64 {
    let Some(facet) = touch.facet() else { return f64::INFINITY };
    let times = [touch.normal.perp(), -touch.normal.perp()].map(|tangent| {
        let (speed, gain) = (tangent.dot(path.velocity), tangent.dot(path.acceleration));
        time_to_go(facet.distance_to_end(path.position, tangent), speed, gain)
    });
    times[0].min(times[1])
}

/// When its slip or its rolling stops, so that what resists that turns round.
fn time_to_hold(touch: &Touch, all: &[Party]) -> f64 {
    let stop = |speed: f64, gain: f64| match speed.abs() > STUCK && speed * gain < 0.0 {
        true => speed / -gain,
        false => f64::INFINITY,
    };
    let [a, b] = touch.sides(all, |party| party.rim_gain);
    let slip_gain = touch.normal.perp_dot(touch.path(all).acceleration) - (a + b);
    let rubs = touch.traction.friction > 0.0 && touch.facet().is_some();
    let slipping = if rubs { stop(touch.slip(all), slip_gain) } else { f64::INFINITY };
    rolling(touch, all).map_or(slipping, |(_, speed, gain)| slipping.min(stop(speed, gain)))
}

/// If a touch resists rolling: how, the speed of that rolling, and what it gains in a second.
fn rolling(touch: &Touch, all: &[Party]) -> Option<(Turning, f64, f64)> {
    let turning = touch.turning(all, false).filter(|turning| turning.rolling_resistance > 0.0)?;
    let relative = |[a, b]: [f64; 2]| turning.arms[0] * a - turning.arms[1] * b;
    let speed = relative(touch.sides(all, |party| party.mover.rotor.rim));
    Some((turning, speed, relative(touch.sides(all, |party| party.rim_gain))))
}

/// When a party meets a wall that it is not on yet, or another side of a box that it is on.
fn time_to_new_facet(
    all: &[Party],
    index: usize,
    (_, touches): Own,
    context: &StepContext,
    mut duration: f64,
) -> f64 {
    let (path, hitbox) = (all[index].path(), all[index].mover.hitbox);
    let own = || touches.iter().filter(|touch| touch.party == index);
    if !path.is_still() {
        context.walls.search_with(
            all[index].mover.ring,
            path.bounds(duration).grown(hitbox.half_size()),
            |piece, _| {
                context.walls.piece(piece).facets(hitbox, &mut |facet| {
                    let is_ridden = own().any(|touch| match touch.other {
                        Other::Wall(wall) => {
                            wall.facet == facet || wall.facet.shares_circle_with(&facet)
                        }
                        Other::Party { .. } => false,
                    });
                    if !is_ridden {
                        let is_solid = |&time: &f64| {
                            !context.walls.lets_through(piece, path.position_at(time), hitbox)
                        };
                        duration =
                            facet.first_hit(&path, duration).filter(is_solid).unwrap_or(duration);
                    }
                });
            },
        );
    }
    for touch in own() {
        let Some(partner) = touch.partner() else { continue };
        hitbox.plus(all[partner].mover.hitbox).facets(DVec2::ZERO, &mut |facet| {
            if touch.facet() != Some(facet) {
                duration = facet.first_hit(&touch.path(all), duration).unwrap_or(duration);
            }
        });
    }
    duration
}
