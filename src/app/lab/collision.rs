//! The conserved quantities of bodies, before and after an impact.

use bevy::{math::DVec2, prelude::*};

use super::Lab;
use crate::app::{
    language::{significant, tr},
    view::{context::DrawContext, interpolation::Drawn, palette::colors},
};
use crate::physics::{
    BodyId, Hitbox, Mass, Rotor, WorldSettings,
    diagnostics::ledger::{EnergyParts, kinetic},
};
use crate::scene::lesson::Page;

/// Names are drawn only up to this many bodies, since more would hide the world.
const NAMED_BODIES: usize = 12;

/// One body, or several as their centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Particle {
    pub mass: f64,
    pub position: DVec2,
    pub velocity: DVec2,
    /// The kinetic energy, in joules.
    pub energy: f64,
}

impl Particle {
    /// `turning` is the rotational energy per kilogram.
    pub fn new(mass: f64, position: DVec2, velocity: DVec2, turning: f64) -> Self {
        Self { mass, position, velocity, energy: mass * (kinetic(velocity) + turning) }
    }

    pub fn of(body: EnergyParts, settings: &WorldSettings) -> Self {
        let (position, velocity, hitbox, mass, turning, _) = body;
        Self::new(mass.0, position.0, velocity.0, Rotor::of(turning, hitbox, settings).kinetic())
    }

    pub fn momentum(&self) -> DVec2 {
        self.velocity * self.mass
    }

    pub fn total(all: impl IntoIterator<Item = Self>) -> Self {
        let sum = all.into_iter().fold(Self::default(), |sum, it| Self {
            mass: sum.mass + it.mass,
            position: sum.position + it.position * it.mass,
            velocity: sum.velocity + it.momentum(),
            energy: sum.energy + it.energy,
        });
        let mass = sum.mass.max(f64::MIN_POSITIVE);
        Self { position: sum.position / mass, velocity: sum.velocity / mass, ..sum }
    }
}

/// An impact between two bodies. The older body comes first in each array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Collision {
    pub bodies: [BodyId; 2],
    pub hitboxes: [Hitbox; 2],
    pub before: [Particle; 2],
    pub after: [Particle; 2],
    pub time: f64,
    pub restitution: f64,
    /// Whether a third contact took part of the momentum at that instant.
    pub is_shared: bool,
}

impl Collision {
    /// The impulse on the second body.
    pub fn impulse(&self) -> DVec2 {
        self.after[1].momentum() - self.before[1].momentum()
    }
}

pub(crate) fn name(id: BodyId, own: Option<&str>) -> String {
    own.map_or_else(|| format!("#{}", id.0), |name| name.chars().take(12).collect())
}

/// Names the bodies in the world, so that each row of the table can be found there.
pub(super) fn draw_names(
    DrawContext { mut canvas, view, .. }: DrawContext,
    lab: Res<Lab>,
    bodies: Query<(&BodyId, Option<&Name>, &Drawn, &Hitbox, &Mass)>,
) {
    if !matches!(lab.shown(), Some(Page::Bodies | Page::Impact)) || bodies.count() > NAMED_BODIES {
        return;
    }
    for (&id, own, drawn, hitbox, mass) in bodies.iter().sort::<&BodyId>() {
        let below = Vec2::Y * (view.lens.points(hitbox.half_size().y) + 13.0);
        let (name, mass) = (name(id, own.map(Name::as_str)), significant(mass.0, 3));
        let text = format!("{name} · {mass} {}", tr!("unit-mass"));
        canvas.label(view.lens.screen(drawn.0) + below, text, colors().text);
    }
}
