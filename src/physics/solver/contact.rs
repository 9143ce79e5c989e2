//! One contact of an island: its state in a step, its shape, and when it closes.

use bevy::math::DVec2;

use super::IslandBody;
use crate::physics::{
    contact::{WALL, comes_to_rest},
    geometry::{Facet, Path, RoundedBox, Separation, direction, time_of_impact},
    tolerances::{RESIDUAL_APPROACH, SEAM_OVERLAP, SKIN, TOUCH},
};

/// Two bodies, or a body and a wall, that touch or may come to in this step.
#[derive(Clone, Copy, Default)]
pub(super) struct Contact {
    /// The second is [`WALL`] for a rope, and for a wall that has no hinge.
    pub bodies: [u32; 2],
    /// Whether the first body meets anything but another body.
    pub is_with_wall: bool,
    /// The index among the island's pairs, or among its contacts with walls.
    pub source: u32,
    /// Whether the two touch as the step begins.
    pub is_closed: bool,
    /// Whether the contact is closed, and opens or closes too slowly to count as a flight or an impact.
    pub is_lasting: bool,
    /// Whether the contact came into the step with a force.
    pub is_loaded: bool,
    /// Whether the contact is between two bodies, of which one bears a load.
    pub is_in_pile: bool,
    /// Whether K is below 1, or friction in a pile takes what a K of 1 leaves. Small bounces then end.
    pub is_lossy: bool,
    pub is_curved: bool,
    pub has_had_impact: bool,
    /// Whether the contact is with a wall that sets a velocity.
    pub is_spring: bool,
    /// Whether the contact is a rod's, and so cannot open.
    pub is_rigid: bool,
    /// Whether two boxes meet only at their corners, so that the contact's plane means nothing.
    pub is_seam: bool,
    /// Whether an impact in this step has changed the path of one of its bodies.
    pub is_deflected: bool,
    /// `normal` and `gap` give the contact's plane, as seen from where the bodies began the step.
    pub normal: DVec2,
    pub gap: f64,
    pub size: f64,
    pub restitution: f64,
    /// When the contact next closes, in seconds into the step, or infinity if it does not.
    pub closing_time: f64,
}

/// A facet as it stands at the start of the step, and how it moves where it is nearest to a body.
#[derive(Clone, Copy)]
pub(super) struct WallContact {
    pub body: u32,
    pub piece: u32,
    pub facet: Facet,
    pub separation: Separation,
    pub velocity: DVec2,
    pub acceleration: DVec2,
    /// In radians a second.
    pub spin: f64,
    /// Whether the wall moves whatever pushes it.
    pub moves: bool,
    pub hinge: Option<HingeSide>,
    /// How far impacts within the step have moved a hinged wall, as a body's offset says.
    pub offset: DVec2,
    /// The contact is pressed closed by at least this acceleration.
    pub least_pressing: f64,
}

/// A hinged wall's side of a contact.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct HingeSide {
    /// The number of the wall's tip among the bodies.
    pub tip: u32,
    /// The wall's velocity at a circle's centre, or where a box touches, for each metre a second of the tip.
    pub lever: DVec2,
    pub reach: f64,
    /// Whether the wall's end meets a box's side, so that the normal does not turn with the wall.
    pub is_at_end: bool,
    /// The angle that impacts within the step have added, and the angular acceleration.
    pub angle: [f64; 2],
}

impl WallContact {
    /// The piece of a contact between a hinged wall's tip and one of its limits.
    pub const LIMIT: u32 = u32::MAX;

    /// The contact of a `body` at `position` with a facet that stands still.
    #[inline]
    pub fn fixed(body: u32, piece: u32, facet: Facet, position: DVec2) -> Self {
        let [velocity, acceleration, offset] = [DVec2::ZERO; 3];
        let separation = facet.separation(position);
        Self {
            body,
            piece,
            facet,
            separation,
            velocity,
            acceleration,
            offset,
            spin: 0.0,
            moves: false,
            hinge: None,
            least_pressing: 0.0,
        }
    }

    #[inline]
    pub fn is_limit(&self) -> bool {
        self.piece == Self::LIMIT
    }

    /// Takes the motion of a hinged wall from its tip, which is among the `bodies`.
    pub fn follow_hinge(&mut self, bodies: &[IslandBody]) {
        let Some(side) = &mut self.hinge else { return };
        let tip = &bodies[side.tip as usize];
        let [offset, speed, acceleration] =
            [tip.offset, tip.velocity, tip.acceleration].map(|it| it.x);
        (self.offset, self.velocity) = (side.lever * offset, side.lever * speed);
        self.acceleration = side.lever * acceleration + self.velocity.perp() * (speed / side.reach);
        if !side.is_at_end {
            (self.spin, side.angle) =
                (speed / side.reach, [offset, acceleration].map(|it| it / side.reach));
        }
    }

    /// The [lever](crate::physics::contact::ContactConstraint::lever) of a hinged wall, halfway between the
    /// body's places at two `times` of the step. The `normal` is in the world's frame.
    pub fn lever(&self, body: &IslandBody, normal: DVec2, times: [f64; 2]) -> Option<DVec2> {
        let side = self.hinge?;
        let travel = |time: f64| match side.is_at_end {
            _ if time == 0.0 => DVec2::ZERO,
            true => self.offset + self.velocity * time,
            false => body.path().position_at(time) - body.position,
        };
        let shift = travel(times[0]).midpoint(travel(times[1])) - normal * body.hitbox.radius;
        Some(side.lever + shift.perp() / side.reach)
    }

    /// The path of `body` in the wall's own frame.
    #[inline]
    pub fn relative_path(&self, body: &IslandBody) -> Path {
        let Path { position, velocity, acceleration } = body.path();
        let velocity = velocity - self.velocity;
        let coriolis = velocity.perp() * (2.0 * self.spin);
        Path {
            position: position - self.offset,
            velocity,
            acceleration: acceleration - self.acceleration - coriolis,
        }
    }

    /// How far the facet has turned at `time` into the step, in radians.
    #[inline]
    fn angle(&self, time: f64) -> f64 {
        let added = self
            .hinge
            .map(|HingeSide { angle: [offset, gain], .. }| offset + 0.5 * gain * time * time);
        added.map_or(self.spin * time, |added| self.spin * time + added)
    }

    /// The acceleration that would bring `body` back to the wall, if that did not hold it.
    pub fn pressing(&self, body: &IslandBody, normal: DVec2) -> f64 {
        let path = self.relative_path(body);
        let acceleration = path.acceleration - body.acceleration + body.applied_acceleration;
        self.facet.pressing(&Path { acceleration, ..path }, normal).max(self.least_pressing)
    }
}

/// The geometry of a contact, from the first body's point of view.
#[derive(Clone, Copy)]
pub(super) enum ContactShape<'a> {
    /// The Minkowski sum of the two hitboxes, centred on the second body.
    Body(RoundedBox, &'a IslandBody),
    Wall(&'a WallContact),
}

impl ContactShape<'_> {
    /// The path of `body` relative to the shape.
    #[inline]
    pub fn relative_path(&self, body: &IslandBody) -> Path {
        match self {
            Self::Body(_, other) => body.path().seen_from(&other.path()),
            Self::Wall(wall) => wall.relative_path(body),
        }
    }

    #[inline]
    pub fn separation(&self, point: DVec2) -> Separation {
        match self {
            Self::Body(shape, _) => shape.separation(point),
            Self::Wall(wall) => wall.facet.separation(point),
        }
    }

    /// Converts a direction from the shape's frame to the world's, once the shape has made this `share`
    /// of its turn up to `time` into the step.
    #[inline]
    pub fn turned(&self, direction: DVec2, time: f64, share: f64) -> DVec2 {
        match self {
            Self::Wall(wall) if wall.angle(time) != 0.0 => {
                let (sin, cos) = libm::sincos(share * wall.angle(time));
                DVec2::new(cos, sin).rotate(direction)
            }
            _ => direction,
        }
    }

    /// How far impacts within the step have moved the two apart.
    #[inline]
    pub fn offset(&self, body: &IslandBody) -> DVec2 {
        match self {
            Self::Body(_, other) => body.offset - other.offset,
            Self::Wall(wall) => body.offset - wall.offset,
        }
    }

    /// The acceleration that closes a contact. Loaded bodies accelerate together, so their weight
    /// stands in.
    #[inline]
    pub fn pressing(&self, body: &IslandBody, path: &Path, normal: DVec2) -> f64 {
        let weight = |body: &IslandBody| {
            if body.is_loaded { body.squared_weight() } else { 0.0 }
        };
        match self {
            Self::Body(_, other) => {
                (-normal.dot(path.acceleration)).max(weight(body).max(weight(other)).sqrt())
            }
            Self::Wall(wall) => wall.pressing(body, normal).max(weight(body).sqrt()),
        }
    }

    fn time_of_impact(&self, path: &Path, duration: f64, size: f64) -> Option<f64> {
        match self {
            Self::Body(shape, _) => time_of_impact(path, *shape, duration)
                .filter(|&time| !is_seam(*shape, path.position_at(time), size)),
            Self::Wall(wall) => wall.facet.first_hit(path, duration),
        }
    }
}

/// Whether two boxes that are `offset` apart meet only at their corners.
#[inline]
pub(crate) fn is_seam(shape: RoundedBox, offset: DVec2, size: f64) -> bool {
    shape.radius == 0.0 && (offset.abs() - shape.core).min_element() > -SEAM_OVERLAP * size
}

impl Contact {
    /// `is_in_pile` says whether either body bears a load, and `friction` gives the bodies' own.
    #[inline]
    pub fn new(
        bodies: [u32; 2],
        source: usize,
        separation: Separation,
        size: f64,
        restitution: f64,
        is_in_pile: bool,
        friction: impl FnOnce() -> f64,
    ) -> Self {
        let is_damped_by_friction = is_in_pile && restitution == 1.0 && friction() > 0.0;
        Self {
            bodies,
            source: source as u32,
            is_lossy: restitution < 1.0 || is_damped_by_friction,
            is_in_pile,
            normal: separation.normal,
            gap: separation.gap,
            size,
            restitution,
            closing_time: f64::INFINITY,
            ..Self::default()
        }
    }

    /// The first body, and the shape that it meets.
    #[inline]
    pub fn sides<'a>(
        &self,
        bodies: &'a [IslandBody],
        walls: &'a [WallContact],
    ) -> (&'a IslandBody, ContactShape<'a>) {
        let body = &bodies[self.bodies[0] as usize];
        match bodies.get(self.bodies[1] as usize).filter(|_| !self.is_with_wall) {
            Some(other) => (body, ContactShape::Body(body.hitbox.plus(other.hitbox), other)),
            None => (body, ContactShape::Wall(&walls[self.source as usize])),
        }
    }

    /// The contact's bodies, with the tip of a hinged wall.
    #[inline]
    pub fn ends(&self) -> impl Iterator<Item = u32> + use<> {
        self.bodies.into_iter().filter(|&body| body != WALL)
    }

    /// Whether a `speed` across the contact is too low for a hop or a bounce.
    #[inline]
    pub fn is_slow(&self, speed: f64, path: &Path, pressing: f64, tick: f64) -> bool {
        speed <= Facet::grazing_speed(path.velocity)
            || comes_to_rest(speed, pressing, self.is_lossy, tick)
    }

    /// Whether a lasting contact between bodies may rebound from this `approach`.
    #[inline]
    pub fn may_rebound(&self, approach: f64, tick: f64) -> bool {
        let is_residual =
            self.is_loaded && self.is_lossy && approach * tick <= RESIDUAL_APPROACH * self.size;
        !is_residual && (approach > 0.0 || self.restitution > 1.0)
    }

    /// Finds whether the contact is lasting, given the gap up to which it counts as `closed`.
    #[inline]
    pub fn classify(&mut self, body: &IslandBody, obstacle: &ContactShape, closed: f64, tick: f64) {
        self.is_closed = self.gap <= closed;
        if self.is_closed {
            let path = obstacle.relative_path(body);
            let parting = self.normal.dot(path.velocity);
            let speed = if self.is_loaded { parting } else { parting.abs() };
            // Most contacts are clearly slow, and this test needs no square root.
            let is_plain = body.is_loaded
                && self.is_lossy
                && 2.0 * speed <= body.applied_acceleration.abs().max_element() * tick;
            self.is_lasting = is_plain
                || self.is_slow(speed, &path, obstacle.pressing(body, &path, self.normal), tick);
        }
    }

    /// Finds when the contact closes, between `now` and the end of the step. A lasting one closes
    /// `now`.
    #[inline]
    pub fn predict(&mut self, body: &IslandBody, obstacle: &ContactShape, now: f64, duration: f64) {
        self.closing_time = now;
        if self.is_lasting {
            return;
        }
        let path = obstacle.relative_path(body).later(now);
        let Separation { gap, normal } = obstacle.separation(path.position);
        let is_touching = match obstacle {
            ContactShape::Body(shape, _) => {
                gap <= TOUCH && !is_seam(*shape, path.position, self.size)
            }
            ContactShape::Wall(wall) => wall.facet.touch(TOUCH, path.position).is_some(),
        };
        if !(is_touching && -normal.dot(path.velocity) > Facet::grazing_speed(path.velocity)) {
            let delay = obstacle.time_of_impact(&path, duration - now, self.size);
            self.closing_time += delay.unwrap_or(f64::INFINITY);
        }
    }

    /// Sets the contact's plane to the one on which it closes.
    pub fn move_plane_to_closing(&mut self, body: &IslandBody, obstacle: &ContactShape) {
        let path = obstacle.relative_path(body);
        let point = path.position_at(self.closing_time);
        let Separation { gap, normal } = obstacle.separation(point);
        self.gap = gap.max(0.0) + normal.dot(path.position - obstacle.offset(body) - point);
        (self.normal, self.is_curved) = (normal, false);
    }
}

/// The separation of two bodies as they stand, or `None` if they meet only at a seam.
#[inline(always)]
pub(super) fn separation(a: &IslandBody, b: &IslandBody) -> Option<Separation> {
    let (shape, offset) = (a.hitbox.plus(b.hitbox), a.position - b.position);
    if a.is_crushed || b.is_crushed {
        return None;
    }
    let separation = shape.separation(offset);
    if offset.abs().max_element() <= SKIN {
        return Some(Separation { normal: tie_break_normal(a, b), ..separation });
    }
    (separation.gap > TOUCH || !is_seam(shape, offset, a.size().min(b.size())))
        .then_some(separation)
}

/// Bodies on one spot have nothing but their ids to tell them apart.
#[cold]
fn tie_break_normal(a: &IslandBody, b: &IslandBody) -> DVec2 {
    (direction(137.5 * a.id as f64) - direction(137.5 * b.id as f64)).normalize_or(DVec2::Y)
}
