//! What a wall does to a body that meets it: bounce, come to rest, or be launched.

use bevy::{ecs::entity::Entity, math::DVec2};

use super::{Flight, Mover, index::WallFacet};
use crate::physics::{
    Bounce, Law, Obstacle,
    geometry::{Facet, SKIN},
};

/// At K of 1 or more, only a hop shorter than this share of a tick counts as lying still. It keeps
/// the hops in a tick well under the limit on legs.
const SHORTEST_HOP: f64 = 1.0 / 512.0;

/// A landing from less than this height, in metres, is the step between two facets and no impact.
const SILENT_DROP: f64 = 100.0 * SKIN;

/// A [`Bounce`] that does not yet know its body or its time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallImpact(Bounce);

impl WallImpact {
    pub fn bounce(&self) -> &Bounce {
        &self.0
    }

    pub fn message(self, body: Entity, time: f64) -> Bounce {
        Bounce { body, time, ..self.0 }
    }
}

/// How a body touches a piece of wall.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub piece: u32,
    pub normal: DVec2,
    /// The acceleration that brings the body back to the wall.
    pub pressing: f64,
    pub wall_velocity: DVec2,
    /// In seconds from the start of the tick. It matters only if the wall moves.
    pub time: f64,
}

impl Touch {
    /// How fast a body with this velocity closes on the wall.
    #[inline]
    pub fn approach(&self, velocity: DVec2) -> f64 {
        -self.normal.dot(velocity - self.wall_velocity)
    }
}

pub(crate) struct Response {
    pub velocity: DVec2,
    /// Whether the body stays on the wall.
    pub settles: bool,
    is_silent: bool,
}

/// Whether a body that leaves a surface at `speed` is to lie on it instead, when `pressing` is the
/// acceleration that brings it back.
pub(crate) fn comes_to_rest(speed: f64, pressing: f64, restitution: f64, tick: f64) -> bool {
    let hop = if restitution < 1.0 { tick } else { tick * SHORTEST_HOP };
    2.0 * speed <= pressing * hop
}

/// The speed at which a surface with K above 1 throws off a body that lies on it.
pub(crate) fn wake_speed(pressing: f64, restitution: f64, tick: f64) -> f64 {
    pressing * tick * (restitution - 1.0).max(4.0 * SHORTEST_HOP)
}

impl Flight<'_> {
    /// Bounces `mover`, which has just reached `wall` under `acceleration`.
    pub(super) fn strike(
        &self,
        mover: &mut Mover,
        wall: WallFacet,
        acceleration: DVec2,
    ) -> Option<WallImpact> {
        let separation = wall.facet.separation(mover.position);
        let (normal, before) = (separation.normal, mover.velocity);
        let touch = touch_facet(mover, &wall, normal, acceleration);
        let response = self.respond(mover, &touch);
        self.tally_friction(mover, &touch);
        mover.velocity = response.velocity;
        if response.settles || separation.gap < -SKIN {
            mover.position = wall.facet.snap(mover.position);
        }
        // Rocking in a hollow would otherwise go on for ever on rounding alone.
        let is_spent = mover.velocity.length_squared() < mover.pull.length() * SKIN;
        if response.settles && (is_spent || self.is_wedged(mover, normal, acceleration)) {
            mover.velocity = DVec2::ZERO;
        }
        (!response.is_silent).then(|| self.describe(mover, &touch, before))
    }

    /// Changes the velocity of `mover` as the wall that it touches does.
    pub(super) fn bounce(&self, mover: &mut Mover, touch: &Touch) -> Option<WallImpact> {
        let (before, response) = (mover.velocity, self.respond(mover, touch));
        self.tally_friction(mover, touch);
        mover.velocity = response.velocity;
        (!response.is_silent).then(|| self.describe(mover, touch, before))
    }

    /// Reports a bounce that has just changed the velocity of `mover` from `before`.
    pub fn describe(&self, mover: &Mover, touch: &Touch, before: DVec2) -> WallImpact {
        let &(other, surface): &(Obstacle, _) = self.walls.owner(touch.piece);
        let piece = self.walls.piece_at(touch.piece, touch.time);
        WallImpact(Bounce {
            body: Entity::PLACEHOLDER,
            other,
            time: 0.0,
            position: mover.position,
            point: piece.contact_point(mover.position, mover.hitbox, touch.normal),
            normal: touch.normal,
            restitution: surface.restitution.unwrap_or(mover.restitution),
            velocity_before: before,
            velocity_after: mover.velocity,
            other_velocity: touch.wall_velocity,
        })
    }

    /// The velocity after meeting a wall. The law acts on the velocity relative to the wall.
    pub fn respond(&self, mover: &Mover, touch: &Touch) -> Response {
        self.respond_with(mover, touch, self.friction(touch.piece))
    }

    pub fn friction(&self, piece: u32) -> f64 {
        self.walls.owner(piece).1.friction.unwrap_or(self.settings.friction)
    }

    pub(super) fn respond_with(&self, mover: &Mover, touch: &Touch, friction: f64) -> Response {
        let Touch { piece, normal, pressing, wall_velocity, .. } = *touch;
        let (surface, relative) = (self.walls.owner(piece).1, mover.velocity - wall_velocity);
        let restitution = surface.restitution.unwrap_or(mover.restitution);
        let tick = self.settings.tick_seconds();
        let grazing = Facet::grazing_speed(mover.velocity);
        let rests = |speed| speed <= grazing || comes_to_rest(speed, pressing, restitution, tick);

        let approach = touch.approach(mover.velocity);
        // A body that only lands keeps its sliding speed, under either law.
        let mut velocity = if rests(approach) {
            Law::Normal.rebound(relative, normal, 0.0, friction)
        } else {
            self.settings.law.rebound(relative, normal, restitution, friction)
        };
        let mut settles = rests(normal.dot(velocity));
        if settles {
            velocity -= normal * normal.dot(velocity);
            if restitution > 1.0 && pressing > 0.0 {
                velocity += normal * wake_speed(pressing, restitution, tick);
                settles = normal.dot(velocity) <= grazing;
            }
        }
        velocity += wall_velocity;
        if surface.is_spring() {
            let launched = DVec2::new(
                surface.launch_vx.unwrap_or(velocity.x),
                surface.launch_vy.unwrap_or(velocity.y),
            );
            let leaving = -touch.approach(launched);
            if leaving > grazing && !comes_to_rest(leaving, pressing, 1.0, tick) {
                (velocity, settles) = (launched, false);
            }
        }
        let is_negligible =
            approach <= grazing || approach * approach < 2.0 * pressing * SILENT_DROP;
        let velocity = self.within_speed_limit(velocity);
        Response { velocity, settles, is_silent: settles && is_negligible }
    }

    /// Whether a body that has settled on one wall is now settling on a facing one. The two would
    /// pass it back and forth without end, and the limit of that is a stop.
    fn is_wedged(&self, mover: &Mover, normal: DVec2, acceleration: DVec2) -> bool {
        let mut wedged = false;
        self.walls.touching(mover.position, mover.hitbox, |other, its_normal| {
            wedged |= its_normal.dot(normal) < 0.0
                && -its_normal.dot(mover.velocity) > Facet::grazing_speed(mover.velocity)
                && self
                    .respond(mover, &touch_facet(mover, &other, its_normal, acceleration))
                    .settles;
        });
        wedged
    }
}

/// How `mover`, under `acceleration`, touches a fixed wall.
pub(super) fn touch_facet(
    mover: &Mover,
    wall: &WallFacet,
    normal: DVec2,
    acceleration: DVec2,
) -> Touch {
    // A ramp can press a body against a wall that gravity alone would not, and so can a curve.
    let along = normal.perp_dot(mover.velocity);
    let pressing = (-normal.dot(mover.pull)).max(-normal.dot(acceleration))
        - wall.facet.curvature() * along * along;
    let (piece, pressing) = (wall.piece, pressing.max(0.0));
    Touch { piece, normal, pressing, wall_velocity: DVec2::ZERO, time: 0.0 }
}
