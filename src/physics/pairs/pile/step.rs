//! How many substeps a pile takes. Shorter ones make its springs stiffer.

use super::{body::Body, contact::STIFFNESS};
use crate::physics::{
    exact_sum::{Quantum, exact_sum},
    walls::StepContext,
};

const LEAST_PER_SECOND: f64 = 480.0;
/// In a sixtieth of a second, a pile takes at most this many substeps. A large one takes fewer, for
/// this many body substeps in all, but may always take the last number.
const MOST: f64 = 1024.0;
const MOST_IN_ALL: f64 = 4e6;
const ALWAYS: f64 = 64.0;

/// These are shares of a radius. How deep the most loaded contact may be before it hardens.
const LOAD_DEPTH: f64 = 0.08;
/// How deep a blow may drive a contact.
const BLOW_DEPTH: f64 = 0.2;
/// Where a moving wall is near, the same for a load and for the wall's blow. At the third depth a
/// contact gives way, so that a squeeze stores little energy.
const DRIVEN_LOAD_DEPTH: f64 = 0.015;
const RAM_DEPTH: f64 = 0.05;
const YIELD_DEPTH: f64 = 0.12;
/// An overlap that cannot be eased below this crushes a body.
const CRUSH_DEPTH: f64 = 0.05;
/// The share of a body's mass that one of its contacts has in a close packing.
const PACKED_SHARE: f64 = 1.0 / 6.5;

/// What the bodies and contacts ask of the substeps. Each value is the largest of its kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    /// A contact's force over its mass and size.
    load: f32,
    /// Its inverse mass over its size.
    frailty: f32,
    /// A body's weight in newtons, its mass, and the inverse of that.
    weight: f64,
    mass: f64,
    inverse_mass: f64,
    /// The square of an approach speed over a size, times the mass behind it.
    blow: f64,
    /// The same for a body's own speed.
    heft: f64,
    /// The same for a moving wall, if one is near.
    ram: Option<f64>,
    /// The acceleration of such a wall, which loads a pile as its weight does.
    shake: f64,
    spins: bool,
}

impl Demand {
    #[inline]
    pub fn note_body(&mut self, body: &Body) {
        self.weight = self.weight.max(body.weight / body.inverse_mass);
        self.spins |= body.rotor.rotates();
        self.mass = self.mass.max(body.inverse_mass.recip());
        self.inverse_mass = self.inverse_mass.max(body.inverse_mass);
        let size = body.hitbox.inradius();
        self.heft =
            self.heft.max(body.start.velocity.length_squared() / (size * size * body.inverse_mass));
    }

    #[inline]
    pub fn note_meeting(&mut self, approach: f32, [a, b]: [&Body; 2], size: f32) {
        let blow = f64::from(approach / size).powi(2) / a.inverse_mass.min(b.inverse_mass);
        self.blow = self.blow.max(blow);
    }

    pub fn note_wall(&mut self, approach: f64, body: &Body, moves: bool) {
        let blow = (approach.max(0.0) / body.hitbox.inradius()).powi(2);
        self.blow = self.blow.max(blow / body.inverse_mass);
        if moves {
            self.ram = Some(blow.max(self.ram.unwrap_or(0.0)));
        }
    }

    pub fn note_shake(&mut self, acceleration: f64) {
        self.shake = self.shake.max(acceleration);
    }

    #[inline]
    pub fn note_load(&mut self, force: f32, mass: f32, size: f32) {
        let frailty = (mass * size).recip();
        (self.frailty, self.load) = (self.frailty.max(frailty), self.load.max(force * frailty));
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            load: self.load.max(other.load),
            frailty: self.frailty.max(other.frailty),
            weight: self.weight.max(other.weight),
            mass: self.mass.max(other.mass),
            inverse_mass: self.inverse_mass.max(other.inverse_mass),
            blow: self.blow.max(other.blow),
            heft: self.heft.max(other.heft),
            spins: self.spins | other.spins,
            shake: self.shake.max(other.shake),
            ram: self.ram.into_iter().chain(other.ram).reduce(f64::max),
        }
    }

    /// How deep the hardest blow would go with one substep a second, as a share of a radius.
    fn blow_depth(&self, blow: f64) -> f64 {
        (blow * self.inverse_mass / (PACKED_SHARE * f64::from(STIFFNESS))).sqrt()
    }

    /// The substeps in a second that its loads ask for, and those that its blows do.
    fn rates(&self, bodies: &[Body]) -> [f64; 2] {
        let (load, frailty) = (f64::from(self.load), f64::from(self.frailty));
        let bearing = |load: f64, depth: f64| (load / (depth * f64::from(STIFFNESS))).sqrt();
        // Light bodies that go along with a heavy one may jam, and then must stop it.
        let excess = 1.0 - (self.mass * self.inverse_mass).recip();
        let blow = self.blow_depth(self.blow.max(self.heft * excess.max(0.0).powi(2))) / BLOW_DEPTH;
        let Some(ram) = self.ram else {
            return [bearing(load.max(self.weight * frailty), LOAD_DEPTH), blow];
        };
        // A squeeze has no bound on its force, and must not be taken for a load.
        let weight =
            exact_sum(bodies.iter().map(|body| (body.weight + self.shake) / body.inverse_mass));
        let column = (weight / (bodies.len() as f64).sqrt()).max(self.weight);
        let load = load.min(2.0 * weight * frailty).max(2.0 * column * frailty);
        [bearing(load, DRIVEN_LOAD_DEPTH), blow.max(self.blow_depth(ram * self.mass) / RAM_DEPTH)]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub count: u32,
    pub seconds: f64,
    pub per_second: f32,
    /// When the current one starts, in seconds from the start of the tick.
    pub time: f64,
    pub is_first: bool,
    pub tick: f64,
    pub friction: f32,
    pub rolling_resistance: f32,
    /// Whether any body rotates.
    pub spins: bool,
    /// The share of its velocity that drag leaves a body in a substep.
    pub coasting: f32,
    /// For forces, and for impulses and shifts.
    pub quantum: Quantum,
    pub fine_quantum: Quantum,
    /// Whether a moving wall is near.
    pub is_driven: bool,
    /// As shares of a radius.
    pub yield_depth: f32,
    pub crush_depth: f64,
    pub keeps_ledger: bool,
}

impl Step {
    pub fn new(
        demand: &Demand,
        bodies: &[Body],
        context: &StepContext,
        now: f64,
        keeps_ledger: bool,
    ) -> Self {
        let ([bearing, blow], span) = (demand.rates(bodies), (context.span - now).max(1e-12));
        let most = 60.0 * (MOST_IN_ALL / bodies.len() as f64).clamp(ALWAYS, MOST);
        let rate = bearing.max(blow).max(LEAST_PER_SECOND).min(most);
        let count = (rate * span - 1e-9).ceil().max(1.0);
        let seconds = span / count;
        // Too few substeps for a load leave it deeper, which is no squeeze.
        let sag = (bearing / most).powi(2).max(1.0);
        Self {
            count: count as u32,
            seconds,
            // The last moment of a tick would otherwise get springs far stiffer than the next tick's.
            per_second: seconds.recip().min(2.0 * rate) as f32,
            time: now,
            is_first: true,
            tick: context.span,
            friction: context.settings.friction as f32,
            rolling_resistance: context.settings.rolling_resistance as f32,
            spins: demand.spins,
            coasting: libm::exp(-context.settings.drag * seconds) as f32,
            quantum: Quantum::new(1e6 * demand.mass, 16),
            fine_quantum: Quantum::new(context.settings.runaway_speed().max(1.0) * demand.mass, 16),
            is_driven: demand.ram.is_some(),
            yield_depth: demand.ram.map_or(f32::MAX.sqrt(), |_| (YIELD_DEPTH * sag) as f32),
            crush_depth: CRUSH_DEPTH * sag,
            keeps_ledger,
        }
    }
}
