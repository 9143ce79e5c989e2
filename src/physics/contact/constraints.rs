//! Solves for the impulses of many contacts at once, to rounding, whatever the masses.
//!
//! It is a linear complementarity problem with bounds, solved by conjugate gradients on the rows
//! that are between their bounds (Polyak's method).

use bevy::math::DVec2;

use crate::physics::{
    Rotor,
    exact_sum::{Quantum, exact_sum},
    ledger::kinetic,
};

/// A speed is met when it is off by less than this share of the largest.
const TOLERANCE: f64 = 2e-14;

#[derive(Default)]
pub(crate) struct Constraints {
    bodies: Vec<Body>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Default)]
struct Body {
    inverse_mass: f64,
    /// Before any impulse.
    velocity: DVec2,
    impulse: DVec2,
    /// The same three for its rim.
    rim_give: f64,
    rim: f64,
    twist: f64,
}

/// Asks that one body move at `target` along `direction`, as seen from another, as far as an
/// impulse within `limits` can make it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Row {
    pub bodies: [u32; 2],
    pub direction: DVec2,
    /// How much the speed of each body's rim counts toward the target.
    pub levers: [f64; 2],
    pub target: f64,
    pub limits: [f64; 2],
    /// On the first body. A solve starts from it.
    pub impulse: f64,
    mass: f64,
    tolerance: f64,
    shortfall: f64,
    search: f64,
    response: f64,
    is_free: bool,
}

/// The work ran out, or the rows contradict each other.
#[derive(Debug)]
pub(crate) struct Unsolved;

/// How many more times a row may be worked on. Unlike a clock, it is the same on every machine.
pub(crate) struct Budget(pub usize);

impl Budget {
    pub fn spend(&mut self, rows: usize) -> Result<(), Unsolved> {
        self.0 = self.0.checked_sub(rows).ok_or(Unsolved)?;
        Ok(())
    }
}

impl Row {
    /// One that may push, and never pulls.
    pub fn pushing(bodies: [u32; 2], direction: DVec2, target: f64) -> Self {
        Self { bodies, direction, target, limits: [0.0, f64::INFINITY], ..Self::default() }
    }

    /// One that gives up to `grip` either way.
    pub fn gripping(bodies: [u32; 2], direction: DVec2, target: f64, grip: f64) -> Self {
        Self { bodies, direction, target, limits: [-grip, grip], ..Self::default() }
    }

    /// One that acts on surfaces which turn, and so on the slip.
    pub fn on_rims(self) -> Self {
        Self { levers: [-1.0; 2], ..self }
    }

    /// One that gives up to `most` against two bodies turning on each other. Each of its `arms` is
    /// the radius at which it acts, over that body's own.
    pub fn braking(bodies: [u32; 2], arms: [f64; 2], most: f64) -> Self {
        Self { levers: [arms[0], -arms[1]], ..Self::gripping(bodies, DVec2::ZERO, 0.0, most) }
    }

    fn lever(&self, [a, b]: [f64; 2]) -> f64 {
        self.levers[0] * a + self.levers[1] * b
    }

    /// Whether its bound forbids a change of this sign.
    fn is_blocked(&self, change: f64) -> bool {
        (change <= 0.0 && self.impulse <= self.limits[0])
            || (change >= 0.0 && self.impulse >= self.limits[1])
    }

    /// How far along its search it reaches a bound.
    fn room(&self) -> f64 {
        if self.search == 0.0 {
            return f64::INFINITY;
        }
        (self.limits[usize::from(self.search > 0.0)] - self.impulse) / self.search
    }
}

impl Constraints {
    /// The body that stands for every wall.
    pub const WALL: u32 = 0;

    pub fn clear(&mut self) {
        self.bodies.clear();
        self.bodies.push(Body::default());
        self.rows.clear();
    }

    /// Bodies are numbered from 1.
    pub fn add_body(&mut self, inverse_mass: f64, velocity: DVec2, rotor: Rotor) -> u32 {
        let (rim_give, rim) = (inverse_mass * rotor.give(), rotor.rim);
        self.bodies.push(Body { inverse_mass, velocity, rim_give, rim, ..Body::default() });
        self.bodies.len() as u32 - 1
    }

    /// With the impulses of the latest solve.
    #[inline]
    pub fn velocity(&self, body: u32) -> DVec2 {
        let Body { inverse_mass, velocity, impulse, .. } = self.bodies[body as usize];
        velocity + impulse * inverse_mass
    }

    #[inline]
    pub fn rim(&self, body: u32) -> f64 {
        let Body { rim_give, rim, twist, .. } = self.bodies[body as usize];
        rim + twist * rim_give
    }

    /// Multiplies a body's velocity relative to `frame`, before a solve. Returns the energy added.
    pub fn scale_velocity(&mut self, body: u32, factor: f64, frame: DVec2) -> f64 {
        let Body { velocity, inverse_mass, .. } = &mut self.bodies[body as usize];
        let before = std::mem::replace(velocity, frame + (*velocity - frame) * factor);
        (kinetic(*velocity) - kinetic(before)) / *inverse_mass
    }

    /// Multiplies the impulses of the latest solve.
    pub fn scale(&mut self, factor: f64) {
        for body in &mut self.bodies {
            (body.impulse, body.twist) = (body.impulse * factor, body.twist * factor);
        }
    }

    /// Makes the latest solve's outcome the start of the next, which needs new rows.
    pub fn commit(&mut self) {
        for body in &mut self.bodies {
            body.velocity += std::mem::take(&mut body.impulse) * body.inverse_mass;
            body.rim += std::mem::take(&mut body.twist) * body.rim_give;
        }
    }

    /// The kinetic energy that the latest solve adds.
    pub fn energy_gained(&self) -> f64 {
        let gain = |body: &Body| {
            body.impulse.dot(body.velocity + body.impulse * (0.5 * body.inverse_mass))
                + body.twist * (body.rim + body.twist * (0.5 * body.rim_give))
        };
        exact_sum(self.bodies[1..].iter().map(gain))
    }

    pub fn solve(&mut self, budget: &mut Budget) -> Result<(), Unsolved> {
        let mut fastest = 0.0f64;
        for row in &mut self.rows {
            let [a, b] = row.bodies.map(|body| &self.bodies[body as usize]);
            let travel =
                if row.direction == DVec2::ZERO { 0.0 } else { a.inverse_mass + b.inverse_mass };
            let turning = row.lever([row.levers[0] * a.rim_give, row.levers[1] * b.rim_give]);
            row.mass = (travel + turning).recip();
            row.impulse = row.impulse.max(row.limits[0]).min(row.limits[1]);
            let speed = a.velocity.abs().max(b.velocity.abs()).max_element();
            fastest = fastest.max(speed).max(row.target.abs());
            fastest = fastest.max((row.levers[0] * a.rim).abs()).max((row.levers[1] * b.rim).abs());
        }
        loop {
            budget.spend(self.rows.len())?;
            let noise = 4.0 * self.spread(|row| row.impulse).spacing();
            let mut is_solved = true;
            for index in 0..self.rows.len() {
                let [a, b] = self.rows[index].bodies.map(|body| self.velocity(body));
                let rims = self.rows[index].bodies.map(|body| self.rim(body));
                let row = &mut self.rows[index];
                row.tolerance = TOLERANCE * fastest + noise / row.mass;
                row.shortfall = row.target - row.direction.dot(a - b) - row.lever(rims);
                let (is_met, is_blocked) =
                    (row.shortfall.abs() <= row.tolerance, row.is_blocked(row.shortfall));
                is_solved &= is_met || is_blocked;
                // A contact at rest is taken in at once, so that a push crosses a row in one descent.
                row.is_free = (is_met || !is_blocked) && row.limits[0] < row.limits[1];
            }
            if is_solved {
                // Impulses that have grown until their rounding hides the fault solve nothing.
                let is_sound = |row: &Row| row.impulse == 0.0 || row.tolerance <= 1e-6 * fastest;
                return self.rows.iter().all(is_sound).then_some(()).ok_or(Unsolved);
            }
            self.descend(budget)?;
        }
    }

    /// Meets the free rows. One that reaches its bound on the way stays there.
    fn descend(&mut self, budget: &mut Budget) -> Result<(), Unsolved> {
        let mut last_error = f64::INFINITY;
        loop {
            let free = self.rows.iter().filter(|row| row.is_free);
            if free.clone().all(|row| row.shortfall.abs() <= 0.5 * row.tolerance) {
                return Ok(());
            }
            budget.spend(self.rows.len())?;
            let error = exact_sum(free.map(|row| row.shortfall * row.shortfall * row.mass));
            let memory = error / std::mem::replace(&mut last_error, error);
            for row in &mut self.rows {
                let search = row.shortfall * row.mass + row.search * memory;
                row.search = if row.is_free { search } else { 0.0 };
            }
            self.spread(|row| row.search);
            let mut room = f64::INFINITY;
            for row in &mut self.rows {
                let [a, b] = row.bodies.map(|body| &self.bodies[body as usize]);
                let change = a.impulse * a.inverse_mass - b.impulse * b.inverse_mass;
                row.response = row.direction.dot(change)
                    + row.lever([a.twist * a.rim_give, b.twist * b.rim_give]);
                room = room.min(row.room());
            }
            let stiffness = exact_sum(self.rows.iter().map(|row| row.search * row.response));
            let step = (error / stiffness.max(0.0)).min(room);
            if step * TOLERANCE > 1.0 && step != room || step.is_infinite() {
                return Err(Unsolved);
            }
            for row in &mut self.rows {
                row.shortfall -= step * row.response;
                if row.room() <= step {
                    row.impulse = row.limits[usize::from(row.search > 0.0)];
                    (row.is_free, last_error) = (false, f64::INFINITY);
                } else {
                    row.impulse += step * row.search;
                }
            }
        }
    }

    /// Gives each body the sum of its rows' impulses.
    fn spread(&mut self, impulse: impl Fn(&Row) -> f64) -> Quantum {
        let largest = self.rows.iter().map(|row| impulse(row).abs()).fold(0.0, f64::max);
        let quantum = Quantum::new(largest, self.rows.len());
        self.bodies.iter_mut().for_each(|body| (body.impulse, body.twist) = (DVec2::ZERO, 0.0));
        for row in &self.rows {
            for (body, lever) in row.bodies.into_iter().zip(row.levers) {
                self.bodies[body as usize].twist += quantum.round(lever * impulse(row));
            }
            let impulse = (row.direction * impulse(row)).map(|part| quantum.round(part));
            self.bodies[row.bodies[0] as usize].impulse += impulse;
            self.bodies[row.bodies[1] as usize].impulse -= impulse;
        }
        quantum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(bodies: &[(f64, f64)]) -> Constraints {
        let mut column = Constraints::default();
        column.clear();
        for &(mass, speed) in bodies {
            let body = column.add_body(mass.recip(), DVec2::Y * speed, Rotor::default());
            column.rows.push(Row::pushing([body, body - 1], DVec2::Y, 0.0));
        }
        column
    }

    #[test]
    fn a_light_body_stops_a_heavy_one_and_nothing_pulls() {
        let mut column = column(&[(1.0, 0.0), (1e4, -1.0), (1.0, 2.0)]);
        column.solve(&mut Budget(100)).unwrap();
        for (row, impulse) in column.rows.iter().zip([1e4, 1e4, 0.0]) {
            assert!((row.impulse - impulse).abs() < 1e-7, "{}", row.impulse);
        }
        assert!(column.velocity(2).length() < 1e-11);
        assert_eq!(column.velocity(3), DVec2::Y * 2.0);
    }

    #[test]
    fn bodies_at_rest_need_no_impulse() {
        assert!(column(&[(1.0, 0.0), (2.0, 0.0)]).solve(&mut Budget(100)).is_ok());
    }

    #[test]
    fn a_body_between_closing_walls_has_no_answer() {
        let mut column = column(&[(1.0, 0.0)]);
        column.rows.push(Row::pushing([1, Constraints::WALL], DVec2::NEG_Y, 1.0));
        assert!(column.solve(&mut Budget(usize::MAX)).is_err());
    }
}
