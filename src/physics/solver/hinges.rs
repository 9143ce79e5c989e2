//! What each stage of an island's tick does to its hinged walls.

use bevy::{math::DVec2, prelude::*};

use super::{
    Environment, Island, IslandBody, hinge::IslandHinge, wall_clearance::keep_out_of_walls,
};
use crate::physics::{
    Motion, Rotor, SolverBody, WallMotion,
    contact::Constraints,
    geometry::{Bounds, RoundedBox},
    tolerances::{CAP_ROUNDING, CONTACT_GAP, HINGE_ANGLE, INSTANT},
    walls::{HingeView, StepContext},
};

/// A wall that leaves a body no room gives back these shares of its move, until there is room.
const YIELDS: [f64; 5] = [0.001, 0.01, 0.1, 0.3, 1.0];

/// What a hinged wall ends the tick with.
#[derive(Clone, Copy)]
pub(crate) struct HingeOutcome {
    pub wall: Entity,
    pub motion: WallMotion,
    pub motor_work: f64,
    /// In the last step, in radians per second squared.
    pub acceleration: f64,
}

impl Island {
    /// The number of real bodies.
    #[inline]
    pub(super) fn body_count(&self) -> usize {
        self.bodies.len() - self.hinges.len()
    }

    /// Each hinge, with its tip's number and its tip.
    pub(super) fn tips(&self) -> impl Iterator<Item = (&IslandHinge, u32, &IslandBody)> + Clone {
        let numbered = (self.body_count() as u32..).zip(&self.bodies[self.body_count()..]);
        self.hinges.iter().zip(numbered).map(|(hinge, (number, tip))| (hinge, number, tip))
    }

    /// The hinge that has this place among the moving walls, and its tip's number, if it is the island's.
    pub(super) fn tip_of(&self, wall: u32) -> Option<(&IslandHinge, u32)> {
        let place = self.hinges.binary_search_by_key(&wall, |hinge| hinge.number).ok()?;
        Some((&self.hinges[place], (self.body_count() + place) as u32))
    }

    /// Adds the hinged walls, in their order, once the bodies are there.
    pub fn add_hinges<'a>(&mut self, walls: impl Iterator<Item = HingeView<'a>>) {
        // A tip's tolerances are those of the bodies that it meets.
        let mut size = None;
        self.hinges.clear();
        for HingeView { number, entity, wall, motion, .. } in walls {
            let smallest = || self.bodies.iter().map(IslandBody::size).fold(wall.reach, f64::min);
            let hitbox = RoundedBox::new(DVec2::ZERO, *size.get_or_insert_with(smallest));
            let hinge = IslandHinge {
                number,
                hinge: wall.hinge,
                start: *motion,
                reach: wall.reach,
                motor_work: 0.0,
                acceleration: 0.0,
            };
            let start = Motion::new(DVec2::ZERO, DVec2::X * hinge.metres(motion.spin));
            let tip = SolverBody::new(start, DVec2::ZERO, hitbox, 0.0, default());
            let inverse_mass = wall.reach * wall.reach / wall.hinge.inertia;
            self.bodies.push(IslandBody::new(&tip, inverse_mass, 0, entity, Bounds::EMPTY, false));
            self.hinges.push(hinge);
        }
    }

    /// Gives what the tick has done to each hinged wall, and leaves the wall index as it was.
    pub fn finish_hinges(&self, context: &StepContext, outcomes: &mut Vec<HingeOutcome>) {
        for (hinge, _, tip) in self.tips() {
            let start = hinge.start;
            context
                .walls
                .moving
                .hinge(hinge.number)
                .inspect(|it| it.wall.set_swing(start.turned, start.spin));
            // Converting back and forth would let a steady rate drift.
            let spin = if tip.velocity == tip.start.velocity {
                start.spin
            } else {
                hinge.degrees(tip.velocity.x)
            };
            let turned = hinge.hinge.turn(start.turned, hinge.degrees(tip.position.x));
            let motion = WallMotion { turned, spin, ..start };
            let (motor_work, acceleration) = (hinge.motor_work, hinge.acceleration / hinge.reach);
            outcomes.push(HingeOutcome { wall: tip.entity, motion, motor_work, acceleration });
        }
    }

    /// Readies the hinged walls for the search for a step's contacts.
    pub(super) fn place_hinges(&mut self, context: &StepContext) {
        let first = self.body_count();
        for (hinge, tip) in self.hinges.iter().zip(&mut self.bodies[first..]) {
            tip.acceleration = DVec2::ZERO;
            hinge.place(tip.position.x, tip.velocity.x, self.time, context);
        }
    }

    /// The longest step in which no hinged wall turns too far among the bodies. A wall that would in the
    /// `shortest` is slowed.
    pub(super) fn longest_turn(&mut self, shortest: f64) -> f64 {
        let (first, mut longest) = (self.body_count(), f64::INFINITY);
        for (hinge, tip) in
            self.hinges.iter().zip(&mut self.bodies[first..]).take_while(|_| first > 0)
        {
            let most = HINGE_ANGLE * hinge.reach;
            if tip.velocity.x.abs() > most / shortest {
                (tip.velocity.x, self.impacts.has_dropped) =
                    ((most / shortest).copysign(tip.velocity.x), true);
            }
            longest = longest.min(most / tip.velocity.x.abs());
        }
        longest
    }

    /// The least weight of the end velocity in a step, for the hinges that check their walls well within
    /// it. Such a wall keeps its speed for only that long, whenever an impact gave it that.
    pub(super) fn weigh_hinges(&mut self, duration: f64) -> f64 {
        let (first, mut weight) = (self.body_count(), 0.5f64);
        for (hinge, tip) in self.hinges.iter().zip(&mut self.bodies[first..]) {
            // A swing that is too quick for the bodies to follow must die out, or it would hold them up.
            let swing = (hinge.hinge.inertia / hinge.hinge.spring).sqrt();
            let coasting =
                hinge.coasting(tip, duration).min(if first > 0 { swing } else { duration });
            if coasting < 0.5 * duration {
                (weight, tip.offset) = (weight.max(1.0 - coasting / duration), DVec2::ZERO);
            }
        }
        self.follow_hinges();
        weight
    }

    /// The time until a motor has brought its wall to its speed, or else the whole `duration`.
    pub(super) fn time_to_motor_speed(&self, duration: f64) -> f64 {
        let times = self.tips().filter_map(|(hinge, number, tip)| {
            // The latest solve has spread over the step what the motor would give at its full torque.
            let push = motor_push(&self.constraints, self.contacts.solved.len(), number);
            let time = push.abs() * hinge.reach / hinge.hinge.torque;
            hinge
                .lag(tip, duration)
                .filter(|lag| lag * push > 0.0 && time < (1.0 - CAP_ROUNDING) * duration)
                .map(|_| time)
        });
        times.map(|time| time.max(INSTANT)).fold(duration, f64::min)
    }

    /// Adds the tips and the motors to the constraints, after the bodies and the contacts.
    pub(super) fn constrain_hinges(&mut self, duration: f64, end_weight: f64) {
        for (hinge, tip) in self.hinges.iter().zip(&self.bodies[self.body_count()..]) {
            let (inverse_mass, free) = hinge.in_step(tip, duration, end_weight);
            let number = self.constraints.add_accelerated_body(
                inverse_mass,
                tip.velocity,
                DVec2::X * free,
                Rotor::default(),
            );
            self.constraints.contacts.extend(hinge.motor(number, duration));
            self.account.is_driven |= hinge.hinge.torque > 0.0 && hinge.hinge.motor != 0.0;
        }
    }

    /// Moves each hinged wall to where the latest solve takes it.
    pub(super) fn advance_hinges(&mut self, duration: f64, context: &StepContext) {
        let (first, solved) = (self.body_count(), &self.constraints);
        for ((hinge, tip), number) in
            self.hinges.iter_mut().zip(&mut self.bodies[first..]).zip(first as u32..)
        {
            let [before, after] = [tip.velocity.x, solved.velocity(number).x];
            let push = motor_push(solved, self.contacts.solved.len(), number);
            let speed = before.lerp(after, self.contacts.end_weight);
            let drag = -hinge.stiffness_and_damping()[1] * speed * duration;
            let [motor_work, damping_work] = [push, drag].map(|it| it * before.midpoint(after));
            hinge.motor_work += motor_work;
            // The residual would count for too much in a step that was cut short.
            if self.is_exact || duration > 0.25 * self.planned_duration {
                hinge.acceleration = (after - before) / duration;
            }
            self.account.note_hinge(motor_work, damping_work.min(0.0));
            tip.advance(DVec2::X * after, 0.0, self.contacts.end_weight, duration, context);
            // A wall that an impact within the step has set spinning waits for the next step's contacts.
            let from = tip.previous.position;
            if first > 0 && tip.position.distance(from) > 2.0 * HINGE_ANGLE * hinge.reach {
                (tip.position, self.impacts.has_dropped) = (from, true);
            }
        }
        self.sweep_hinges([self.time, self.time + duration], context);
    }

    /// Keeps each tip within its limits, and tells the wall index of its move between two `times`.
    pub(super) fn sweep_hinges(&mut self, [start, end]: [f64; 2], context: &StepContext) {
        let first = self.body_count();
        for (hinge, tip) in self.hinges.iter().zip(&mut self.bodies[first..]) {
            for (x, normal) in hinge.limits() {
                if normal.x * (tip.position.x - x) < 0.0 {
                    // The solver's residual must not leave the wall a speed that it cannot move by.
                    let is_pressed =
                        normal.x * (tip.previous.position.x - x) <= CONTACT_GAP * tip.size();
                    tip.velocity -=
                        normal * if is_pressed { normal.dot(tip.velocity).min(0.0) } else { 0.0 };
                    tip.position.x = x;
                }
            }
            let speed = if end > start {
                (tip.position.x - tip.previous.position.x) / (end - start)
            } else {
                0.0
            };
            hinge.place(tip.position.x, speed, end, context);
        }
    }

    /// Takes back the move of each hinged wall that has left a body no room, as far as that needs. Such
    /// a wall can always stop, and so never crushes.
    pub(super) fn free_wedged_bodies(&mut self, times: [f64; 2], env: &mut Environment) {
        let (context, count) = (env.context, self.body_count());
        if self.hinges.is_empty() {
            return;
        }
        for share in YIELDS {
            let (bodies, tips) = self.bodies.split_at_mut(count);
            let wedged = Vec::from_iter(
                bodies.iter().filter(|it| it.is_wedged).map(IslandBody::latest_move),
            );
            if wedged.is_empty() {
                return;
            }
            env.diagnostics.fallbacks.jams += u64::from(share == YIELDS[0]);
            for (hinge, tip) in self.hinges.iter().zip(tips) {
                let view = context.walls.moving.hinge(hinge.number);
                if view.is_some_and(|view| wedged.iter().any(|area| view.may_reach(area))) {
                    tip.position = tip.previous.position
                        + (tip.position - tip.previous.position) * (1.0 - share);
                    // A very short step has no room for rounding, and its wedge is no stall.
                    tip.velocity *=
                        1.0 - share * ((times[1] - times[0]) / self.planned_duration).min(1.0);
                }
            }
            self.sweep_hinges(times, context);
            for body in &mut self.bodies[..count] {
                body.is_wedged = false;
                keep_out_of_walls(body, body.previous.position, times, share < 1.0, context);
            }
        }
    }

    /// Whether a hinged wall coasts or is driven.
    pub(super) fn has_running_hinge(&self) -> bool {
        self.tips().any(|(hinge, _, tip)| hinge.runs(tip))
    }
}

/// The impulse that the motor of this `tip` has given. The motors follow so many `contacts`, in order.
fn motor_push(solved: &Constraints, contacts: usize, tip: u32) -> f64 {
    let motors = &solved.contacts[contacts..];
    let own = motors[motors.partition_point(|it| it.bodies[0] < tip)..].iter();
    own.take_while(|it| it.bodies[0] == tip).map(|it| it.normal.x * it.impulse.normal).sum()
}
