//! A run of neighbouring bodies with their contacts, which one thread can move alone.

use bevy::math::{DVec2, IVec3, Vec2, Vec2Swizzles, Vec3, Vec4, Vec4Swizzles};

use super::{
    PART,
    body::{Body, States},
    contact::{Contact, SHEAR},
    jolts::Jolt,
    lanes::{Lanes, Outlet},
    step::{Demand, Step},
    wall_contact::WallContacts,
};
use crate::physics::{
    Work,
    ledger::kinetic,
    pairs::links::{Link, LinkTable},
    walls::StepContext,
};

/// A contact takes a share of its bodies' mass if it is this near to closing, as a share of a radius.
const NEAR: f32 = 0.1;
/// Directions are counted in whole parts of this, so that their sums are exact.
const UNIT: f32 = 4096.0;
/// A body flies only if it is faster than its pull makes it in this many substeps. Each change between
/// a spring's rule and the parabola adds a little energy, which would keep a slower one hopping.
const HOP: f32 = 8.0;

#[derive(Default)]
pub(super) struct Part {
    first: usize,
    /// To be made into contacts.
    pub pairs: Vec<[u32; 2]>,
    rounds: Lanes,
    /// Contacts in which a body is a box.
    boxes: Vec<Contact>,
    pub walls: WallContacts,
    pub demand: Demand,
    /// By body of its own.
    pub grains: Vec<Grain>,
    /// Each substep leaves those of its bodies at zero.
    forces: Vec<DVec2>,
    twists: Vec<f64>,
    /// How far each rim has gone.
    pub turned: Vec<f32>,
    crowding: Vec<IVec3>,

    /// Left by a substep for one thread to deal with.
    pub jolts: Vec<Jolt>,
    pub strays: Vec<u32>,
    /// What friction and drag have done, while the ledger is open.
    pub work: Work,
    pub links: Vec<Link>,
    /// Whether a contact is still getting shallower.
    pub is_hardening: bool,
}

/// What each substep needs of a body.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// Its slack: the low corner, then the high one negated.
    slack: Vec4,
    pull: Vec2,
    inverse_mass: f32,
    rim_give: f32,
    /// Whether another body has acted on it: at all, and in the latest substep.
    pub is_touched: bool,
    pub is_loaded: bool,
}

fn slack(body: &Body) -> Vec4 {
    let slack = body.slack();
    Vec4::from((slack.min.as_vec2(), -slack.max.as_vec2()))
}

impl Part {
    /// Gives a pair to the part of each of its bodies, with that body first.
    #[inline]
    pub fn deal(parts: &mut [Self], [a, b]: [u32; 2], mut give: impl FnMut(&mut Self, [u32; 2])) {
        let (low, high) = (a.min(b), a.max(b));
        give(&mut parts[low as usize / PART], [low, high]);
        if low as usize / PART != high as usize / PART {
            give(&mut parts[high as usize / PART], [high, low]);
        }
    }

    /// The `bodies` are its own, from the index `first` on.
    pub fn take_bodies(&mut self, first: usize, bodies: &[Body], context: &StepContext, now: f64) {
        (self.first, self.work, self.demand) = (first, Work::default(), Demand::default());
        self.pairs.clear();
        self.grains.clear();
        self.grains.extend(bodies.iter().map(|body| Grain {
            slack: slack(body),
            pull: body.pull.as_vec2(),
            inverse_mass: body.inverse_mass as f32,
            rim_give: (body.inverse_mass * body.rotor.give()) as f32,
            is_touched: false,
            is_loaded: false,
        }));
        self.forces.resize(2 * PART, DVec2::ZERO);
        self.twists.resize(2 * PART, 0.0);
        self.turned.clear();
        self.turned.resize(bodies.len(), 0.0);
        self.walls.clear();
        for (index, body) in (first as u32..).zip(bodies) {
            self.demand.note_body(body);
            self.walls.look_around(index, body, context, now, &mut self.demand);
        }
    }

    /// Makes the contacts, and fills in its own bodies' `compliances`.
    pub fn take_pairs(
        &mut self,
        bodies: &[Body],
        table: &LinkTable,
        compliances: &mut [f32],
        context: &StepContext,
    ) {
        self.rounds.clear();
        self.boxes.clear();
        self.crowding.clear();
        self.crowding.resize(compliances.len() + 1, IVec3::ZERO);
        let shear = if context.settings.friction > 0.0 { SHEAR } else { 0.0 };
        for index in 0..self.pairs.len() {
            let pair = self.pairs[index];
            let [a, b] = pair.map(|index| &bodies[index as usize]);
            let mut contact = Contact::new(pair, [a, b], context.span);
            let (gap, normal) = contact.separation(bodies, Vec4::ZERO);
            let approach = normal.dot((b.start.velocity - a.start.velocity).as_vec2()).max(0.0);
            if gap < NEAR * contact.size + approach * context.span as f32 {
                let force = table.force_between(a.id, b.id).as_vec2();
                contact.spring = normal.dot(force).max(0.0);
                contact.shear = if shear > 0.0 { normal.perp_dot(force) } else { 0.0 };
                self.demand.note_meeting(approach, [a, b], contact.size);
                let spread = |d: Vec2| Vec3::new(d.x * d.x, d.y * d.y, d.x * d.y) * UNIT;
                let share = (spread(normal) + spread(normal.perp()) * shear).as_ivec3();
                for index in pair.map(|index| (index as usize).wrapping_sub(self.first)) {
                    self.crowding[index.min(compliances.len())] += share;
                }
            }
            self.add(&contact, [a, b]);
        }
        for ((compliance, crowding), grain) in
            compliances.iter_mut().zip(&self.crowding).zip(&self.grains)
        {
            // The largest eigenvalue of the sum of the contacts' directions.
            let Vec3 { x: xx, y: yy, z: xy } = crowding.as_vec3() / UNIT;
            let most = 0.5 * (xx + yy) + Vec2::new(0.5 * (xx - yy), xy).length();
            *compliance = (most + 0.25).max(2.0) * grain.inverse_mass;
        }
    }

    #[inline]
    fn add(&mut self, contact: &Contact, [a, b]: [&Body; 2]) {
        match a.hitbox.is_circle() && b.hitbox.is_circle() {
            true => self.rounds.push(contact),
            false => self.boxes.push(*contact),
        }
    }

    /// Shares each body's mass among its contacts, so that together they cannot overshoot.
    pub fn weigh(&mut self, compliances: &[f32]) {
        let mut weigh = |contact: &Contact| {
            let mass = mass(contact.bodies, compliances);
            self.demand.note_load(contact.spring, mass, contact.size);
            mass
        };
        self.rounds.set_masses(&mut weigh);
        self.boxes.iter_mut().for_each(|contact| contact.mass = weigh(contact));
    }

    pub fn add_late(&mut self, pair: [u32; 2], bodies: &[Body], compliances: &[f32], tick: f64) {
        let own = pair.map(|index| &bodies[index as usize]);
        self.add(&Contact { mass: mass(pair, compliances), ..Contact::new(pair, own, tick) }, own);
    }

    /// Takes in a body's new leash.
    pub fn follow(&mut self, index: u32, body: &Body, context: &StepContext, now: f64) {
        self.grains[index as usize - self.first].slack = slack(body);
        self.walls.look_again(index, body, context, now);
    }

    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.rounds.iter().chain(self.boxes.iter().copied())
    }

    /// Takes its own bodies through a substep, from everybody's states `before` it.
    pub fn advance(
        &mut self,
        bodies: &[Body],
        states: &States,
        (after, rims): (&mut [Vec4], &mut [f32]),
        step: &Step,
        context: &StepContext,
    ) {
        match (step.friction > 0.0, step.rolling_resistance > 0.0) {
            (true, _) | (_, true) if step.spins => self.press::<true, true>(bodies, states, step),
            (true, _) => self.press::<true, false>(bodies, states, step),
            (false, _) => self.press::<false, false>(bodies, states, step),
        }
        let before = &states.travel;
        let (seconds, own) = (step.seconds as f32, &before[self.first..]);
        let rows = self.grains.iter_mut().zip(&mut self.forces).zip(own.iter().zip(&mut *after));
        for (index, ((grain, force), (before, after))) in (self.first as u32..).zip(rows) {
            // Each vector holds x and y twice: for the displacement, and for the velocity.
            let force = std::mem::take(force).as_vec2().xyxy();
            let is_free = force.cmpeq(Vec4::ZERO);
            grain.is_loaded = !is_free.all();
            grain.is_touched |= grain.is_loaded;
            let gain = (grain.pull.xyxy() + force * grain.inverse_mass) * seconds;
            let velocity = (before.zwzw() + gain) * step.coasting;
            // A body in flight keeps to its parabola, and so to its energy.
            let flies = is_free & velocity.abs().cmpgt(gain.abs() * HOP);
            let moved =
                before.xyxy() + Vec4::select(flies, velocity - gain * 0.5, velocity) * seconds;
            *after = Vec4::from((moved.xy(), velocity.zw()));
            if (moved * Vec4::new(1.0, 1.0, -1.0, -1.0)).cmplt(grain.slack).any() {
                self.strays.push(index);
            }
        }
        if step.keeps_ledger && step.coasting < 1.0 {
            let own = after.iter().zip(&bodies[self.first..]);
            let left: f64 =
                own.map(|(state, body)| kinetic(state.zw().as_dvec2()) / body.inverse_mass).sum();
            self.work.drag += left * (1.0 - f64::from(step.coasting).powi(-2));
        }
        if step.spins {
            let rows = self.grains.iter().zip(&mut self.twists).zip(&states.rims[self.first..]);
            for (rim, ((grain, twist), before)) in rims.iter_mut().zip(rows) {
                *rim = before + std::mem::take(twist) as f32 * grain.rim_give * seconds;
            }
        }
        self.work.friction +=
            self.walls.hold(bodies, before, (after, rims, self.first), step, context);
        for (turned, rim) in self.turned.iter_mut().zip(rims).take_while(|_| step.spins) {
            *turned += *rim * seconds;
        }
    }

    fn press<const RUBS: bool, const SPINS: bool>(
        &mut self,
        bodies: &[Body],
        states: &States,
        step: &Step,
    ) {
        let sums = self.forces.first_chunk_mut().zip(self.twists.first_chunk_mut());
        let Some((forces, twists)) = sums else { return };
        let mut outlet = Outlet { forces, twists, jolts: &mut self.jolts, rubbing: 0.0 };
        self.rounds.act::<RUBS, SPINS>(states, step, &mut outlet);
        for contact in &mut self.boxes {
            let relative = contact.relative(&states.travel);
            let speeds = (relative.zw(), contact.bodies.map(|index| states.rims[index as usize]));
            let effect =
                contact.act::<RUBS, SPINS>(contact.separation(bodies, relative), speeds, step);
            let force = effect.force.as_dvec2().map(|part| step.quantum.round(part));
            outlet.add(contact.places(), force);
            outlet.twist(contact.places(), effect.twists, step);
            outlet.jolts.extend(Jolt::new(contact, Jolt::urgency(&effect)));
            outlet.rubbing += f64::from(effect.rubbing);
        }
        self.work.friction += outlet.rubbing * step.seconds;
    }
}

#[inline]
fn mass([a, b]: [u32; 2], compliances: &[f32]) -> f32 {
    (compliances[a as usize] + compliances[b as usize]).recip()
}
